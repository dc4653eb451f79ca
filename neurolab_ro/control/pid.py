"""The baseline: proportional, integral and derivative action."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.controller import Controller, Reference
from neurolab_ro.control.linear import UNIT_DELAY
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.robustness import strain
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer, check_number

MOST_SENSITIVITY = 1.4
"""This peak of the sensitivity means a gain margin of at least 3.5, and a phase margin of at least 41°."""
PROPORTIONAL_GAINS = np.r_[0, np.geomspace(0.02, 20, 25)]
INTEGRAL_GAINS = np.geomspace(1e-4, 1, 60)
"""The gains that `robust_pid` tries, each times the plant's own gain."""


@dataclass(eq=False)
class PID(Controller):
    """u = kp·e + ki·Σe − kd·Δy, with gains for one step and e = r(t + 1 + lead) − y(t).

    The derivative acts on the measurement, so a step of the reference gives no kick, and is smoothed by a
    filter with the pole `smoothing`. The sum stops growing where it would push u past a limit.

    >>> PID(kp=2, ki=0.5).step(1.0, y=0.0)
    2.5
    """

    kp: float = 1.0
    ki: float = 0.0
    kd: float = 0.0
    smoothing: float = 0.5
    lead: int = 0

    def __post_init__(self) -> None:
        self.kp, self.ki, self.kd = (check_number(name, getattr(self, name)) for name in ("kp", "ki", "kd"))
        self.smoothing, self.lead = (
            check_number("smoothing", self.smoothing, "[0, 1)"),
            check_integer("lead", self.lead, 0),
        )
        super().__post_init__()

    @property
    def preview(self) -> int:
        return 1 + self.lead

    def _begin(self, y: float) -> None:
        self.integral_, self.slope_ = self.us_[0], 0.0

    def _decide(self, r: Reference, y: float) -> float:
        return self.correct(r[self.lead] - y, y - self.ys_[1], 0.0)

    def correct(self, e: float, change: float, base: float) -> float:
        """`base` plus the three actions, for this error and this change of the measurement."""
        self.slope_ += (1 - self.smoothing) * (change - self.slope_)
        direct, (low, high) = base + self.kp * e - self.kd * self.slope_, self.limits_
        before = self.integral_
        self.integral_ = min(max(before + self.ki * e, min(before, low - direct)), max(before, high - direct))
        return direct + self.integral_


def robust_pid(model: PlantModel) -> PID:
    """The PI controller with the most integral action whose loop with a stable model keeps its margins.

    The integrated error after a load is 1/ki, so this is the robust one that removes a load best (Åström,
    Panagopoulos and Hägglund, 1998). The gains rise from zero, where the loop is stable, until a margin is
    used up at some operating point.
    """
    points = model.operating_points
    if not all(linear.is_stable and linear.gain for linear in points):
        raise InputError(
            "robust_pid needs a stable model whose output follows a steady input. For an unstable plant, "
            "use tune_pid or PolePlacement."
        )
    gain = max((linear.gain for linear in points), key=abs)

    def is_robust(kp: float, ki: float) -> bool:
        response = (kp + ki / (1 - UNIT_DELAY)) / gain
        for linear in points:
            sensitivity = 1 / (1 + response * linear.response)
            if (
                np.abs(sensitivity).max() > MOST_SENSITIVITY
                or strain(model, linear, response * sensitivity) > 1
            ):
                return False
        return True

    best_kp = 0.0
    best_ki = INTEGRAL_GAINS[0]
    for kp in PROPORTIONAL_GAINS:
        if not is_robust(kp, 0):
            break
        for ki in INTEGRAL_GAINS[best_ki < INTEGRAL_GAINS]:
            if not is_robust(kp, ki):
                break
            best_kp = kp
            best_ki = ki
    return PID(best_kp / gain, best_ki / gain, limits=model.limits)
