"""The PID controller has proportional, integral and derivative action. It is the others' baseline."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.controllers.base import Controller, Reference
from neurolab_ro.control.linear import UNIT_DELAY
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.robustness import margin_used
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer, check_number

MAX_SENSITIVITY = 1.4
"""This peak of the sensitivity means a gain margin of at least 3.5, and a phase margin of at least 41°."""

PROPORTIONAL_GAINS = np.concatenate([[0], np.geomspace(0.02, 20, 25)])
INTEGRAL_GAINS = np.geomspace(1e-4, 1, 60)
"""`robust_pid` tries these values of kp and ki for a plant whose gain is 1, and scales them for any other."""


@dataclass(eq=False)
class PID(Controller):
    """The input is the sum of a proportional, an integral and a derivative action.

        u = kp·e + ki·Σe − kd·Δy,    where e = r(t + 1 + lead) − y(t)

    The gains `kp`, `ki` and `kd` are for one time step. `lead` lets the controller look further ahead in the
    reference. The derivative acts on the measurement, so a step of the reference gives the input no kick. It
    passes through a filter whose pole is `smoothing`. The sum stops growing where it would push u past one of
    the `limits`, which is called anti-windup.

    >>> PID(kp=2, ki=0.5).step(1.0, y=0.0)
    2.5
    """

    kp: float = 1.0
    ki: float = 0.0
    kd: float = 0.0
    smoothing: float = 0.5
    lead: int = 0

    def _complete_settings(self) -> None:
        super()._complete_settings()
        self.kp = check_number("kp", self.kp)
        self.ki = check_number("ki", self.ki)
        self.kd = check_number("kd", self.kd)
        self.smoothing = check_number("smoothing", self.smoothing, "[0, 1)")
        self.lead = check_integer("lead", self.lead, 0)

    @property
    def preview(self) -> int:
        return 1 + self.lead

    def _start(self, y: float) -> None:
        self.integral_ = self.us_[0]  # The sum starts at the resting input, so the input does not jump.
        self.slope_ = 0.0

    def _decide(self, r: Reference, y: float) -> float:
        return self.correct(r[self.lead] - y, y - self.ys_[1], 0.0)

    def correct(self, e: float, change: float, base: float) -> float:
        """Return `base` plus the three actions, for the error e and this `change` of the measurement."""
        self.slope_ += (1 - self.smoothing) * (change - self.slope_)
        u_without_integral = base + self.kp * e - self.kd * self.slope_

        # The sum may move until u meets a limit. If u is already past that limit, the sum stays as it is.
        low, high = self.limits_
        integral_at_low = low - u_without_integral
        integral_at_high = high - u_without_integral
        integral = self.integral_ + self.ki * e
        if integral < integral_at_low and integral < self.integral_:
            integral = min(self.integral_, integral_at_low)
        elif integral > integral_at_high and integral > self.integral_:
            integral = max(self.integral_, integral_at_high)

        self.integral_ = integral
        return u_without_integral + integral


def robust_pid(model: PlantModel) -> PID:
    """Return the PI controller with the most integral action whose loop with a stable model is robust.

    The integrated error after a load is 1/ki, so this is the robust controller that removes a load best
    (Åström, Panagopoulos and Hägglund, 1998). The gains rise from zero, where the loop is stable, until a
    margin is used up at some operating point.
    """
    points = model.operating_points
    if not all(linear.is_stable and linear.gain != 0 for linear in points):
        raise InputError(
            "robust_pid needs a stable model whose output follows a steady input. For an unstable plant, "
            "use tune_pid or PolePlacement."
        )
    plant_gain = max((linear.gain for linear in points), key=abs)

    best_kp = 0.0
    best_ki = INTEGRAL_GAINS[0]
    for kp in PROPORTIONAL_GAINS:
        if not _is_robust(model, kp / plant_gain, 0):
            break
        higher_integral_gains = INTEGRAL_GAINS[best_ki < INTEGRAL_GAINS]
        for ki in higher_integral_gains:
            if not _is_robust(model, kp / plant_gain, ki / plant_gain):
                break
            best_kp = kp
            best_ki = ki
    return PID(best_kp / plant_gain, best_ki / plant_gain, limits=model.limits)


def _is_robust(model: PlantModel, kp: float, ki: float) -> bool:
    """Return whether a PI controller keeps its margins at each of the model's operating points."""
    controller_response = kp + ki / (1 - UNIT_DELAY)
    for linear in model.operating_points:
        sensitivity = 1 / (1 + controller_response * linear.response)
        if np.abs(sensitivity).max() > MAX_SENSITIVITY:
            return False
        if margin_used(model, linear, controller_response * sensitivity) > 1:
            return False
    return True
