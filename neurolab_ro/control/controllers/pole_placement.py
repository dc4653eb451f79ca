"""Pole placement: the poles of the closed loop are chosen, and the controller that gives them is solved for.

Every polynomial here is in the delay z⁻¹, and its constant term comes first. The model is A·y = B·u.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polysub
from scipy.linalg import convolution_matrix

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.model_based import HorizonBased
from neurolab_ro.control.linear import Linearised, frequency_response, polynomial_from_poles
from neurolab_ro.control.robustness import candidate_poles, first_robust_setting, margin_used
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

DEFAULT_POLE = 0.6
"""A double pole here covers nine tenths of a step within seven samples."""

OBSERVER_POLE = 0.5
"""The observer's poles lie here by default if the model has noise. Poles at 0 would pass on more of it."""

FAST_POLE_RADIUS = 0.9
"""A pole of the model counts as fast if it lies within this radius, and to the left of `OBSERVER_POLE`."""

RANK_TOLERANCE = 1e-10
"""A singular value of the Sylvester matrix counts as zero below this share of the largest one."""

DIFFERENCE = np.array([1.0, -1.0])
"""This is the polynomial Δ = 1 − z⁻¹."""


class RST(NamedTuple):
    """The three polynomials of the control law R·Δu = T·r − S·y."""

    r: Array
    s: Array
    t: Array


@dataclass(eq=False)
class PolePlacement(HorizonBased):
    """An RST controller with integral action, designed at each step for the `model` linearised there.

        R·Δu = T·r − S·y,    where R and S solve    A·Δ·R + B·S = A_poles·A_observer

    A_poles has the roots `poles`, which shape the response to the reference. No zero is cancelled.

    A_observer holds the closed loop's other poles, which the reference does not excite. They all lie at
    `observer`, and a higher value passes on less noise. With "plant" they are the plant's own poles, as in
    Dahlin's controller. With None they are 0 for a model without noise. For a model with noise they are then
    0.5, except that its fast poles stay where they are, since moving them would only amplify its errors.

    By default `poles` is (0.6, 0.6), if that loop is robust. Dead time or a slow plant often forbids it. The
    observer is then "plant", and the poles are the quickest that are robust.

    The law reads the reference `horizon` steps ahead, and the input stays within `limits`.
    """

    poles: Sequence[complex] = None  # type: ignore[assignment]
    observer: float | Literal["plant"] | None = None

    def _complete_settings(self) -> None:
        super()._complete_settings()
        self._check_observer()
        if self.poles is None:
            self._choose_poles()
        self.dynamics_ = polynomial_from_poles(self.poles)
        max_poles = self.model.order + self.model.reach
        if len(self.poles) > max_poles:
            raise InputError(f"This model has room for {max_poles} poles. Give no more.")

    def _check_observer(self) -> None:
        if self.observer == "plant":
            if not all(linear.is_stable for linear in self.model.operating_points):
                raise InputError(
                    "An unstable plant's own poles cannot stay. Give a number as observer, or None."
                )
        elif self.observer is not None:
            check_number("observer", self.observer, "[0, 1)")

    def _default_horizon(self) -> int:
        """Return the delay, or a step more if a zero of an identified model spreads the first response."""
        model = self.model
        if model.noise:
            return min(model.lookahead, model.delay + 1)
        return model.delay

    def _choose_poles(self) -> None:
        """Set the default `poles`. If they are not robust, leave the plant's own poles in the loop."""
        self.poles = (DEFAULT_POLE, DEFAULT_POLE)
        stable_points = [linear for linear in self.model.operating_points if linear.is_stable]
        if self.observer is None and not all(self._is_robust(linear) for linear in stable_points):
            self.observer = "plant"
        if self.observer != "plant":
            return

        count = max(self.model.order, 2)  # With fewer poles than the plant has, quick noise is amplified.

        def control_sensitivity(linear: Linearised, pole: float) -> np.ndarray:
            dynamics = polynomial_from_poles([pole] * count)
            law = _design_with_plant_poles(linear, dynamics)
            return frequency_response(law.s, dynamics)

        pole = first_robust_setting(self.model, candidate_poles(DEFAULT_POLE), control_sensitivity)
        self.poles = (pole,) * count

    def _is_robust(self, linear: Linearised) -> bool:
        """Return whether the present poles keep the margins, and stay stable when limits lower the gain."""
        try:
            law = self._design_for(linear, polynomial_from_poles(self.poles))
        except DivergenceError:
            return False
        delta_r = np.convolve(law.r, DIFFERENCE)
        controller_response = frequency_response(law.s, delta_r)
        control_sensitivity = controller_response / (1 + controller_response * linear.response)
        if margin_used(self.model, linear, control_sensitivity) > 1:
            return False

        # By the circle criterion, no limit of the input can keep an oscillation going if the real part of
        # (A·Δ·R + B·S) / A is positive at every frequency.
        characteristic = np.convolve(linear.denominator, delta_r) + np.convolve(linear.numerator, law.s)
        ratio = frequency_response(characteristic, linear.denominator)
        return bool(ratio.real.min() > 0)

    def design(self, ys: Sequence[float], us: Sequence[float]) -> RST:
        """Return the polynomials R, S and T for the model linearised at these past outputs and inputs."""
        linear = self.model.linearise(ys, us)
        is_running = bool(self.ys_)
        if is_running:
            gain = linear.gain if self.observer == "plant" else float(linear.b.sum())
            self._check_gain(gain)
        return self._design_for(linear, self.dynamics_)

    def _design_for(self, linear: Linearised, dynamics: Array) -> RST:
        """Return the law for a linear model, where `dynamics` is A_poles."""
        if self.observer == "plant":
            return _design_with_plant_poles(linear, dynamics)
        return _solve_diophantine(linear, dynamics, self._observer_polynomial(linear))

    def _observer_polynomial(self, linear: Linearised) -> Array:
        """Return A_observer, for any setting of `observer` but "plant"."""
        count = len(linear.a) + len(linear.b) - len(self.poles)
        if self.observer is not None:
            return polynomial_from_poles([float(self.observer)] * count)
        if not self.model.noise:
            return polynomial_from_poles([0.0] * count)

        fast_poles = []
        for pole in linear.poles:
            if pole.real < OBSERVER_POLE and abs(pole) < FAST_POLE_RADIUS:
                fast_poles.append(pole)
        if len(fast_poles) > count:
            fast_poles = []
        other_poles = [OBSERVER_POLE] * (count - len(fast_poles))
        return polynomial_from_poles(fast_poles + other_poles)

    def _start(self, y: float) -> None:
        self.references_ = [y] * self._history_length()
        self.clipping_errors_ = [0.0] * len(self.poles)

    def _operating_point(self) -> tuple[list[float], list[float]]:
        """Return the outputs and the inputs at which the model is linearised.

        If the law's coefficients moved with the noise of the measurements that they multiply, the products
        would not average to zero, and a slow loop would keep an offset. Such a loop therefore takes the
        newest measurement that its law no longer reads.
        """
        order = self.model.order
        us = [self.us_[0], *self.us_[: self.model.reach - 1]]  # The last input stands in for the coming one.
        if self.observer == "plant" and self.model.noise:
            return [self.ys_[order + 1]] * order, us
        return self.ys_[:order], us

    def _decide(self, r: Reference, y: float) -> float:
        """Design the law for the present operating point, and apply it."""
        self.references_ = [r[-1], *self.references_[:-1]]
        ys, us = self._operating_point()
        law = self.design(ys, us)

        # R begins with 1, so Δu(t) = T·r − S·y − r₁·Δu(t − 1) − r₂·Δu(t − 2) − …
        past_moves = -np.diff(self.us_[: len(law.r)])  # The sign is turned since the newest input is first.
        reference_term = law.t @ self.references_[: len(law.t)]
        feedback_term = law.s @ self.ys_[: len(law.s)]
        u = float(self.us_[0] + reference_term - feedback_term - law.r[1:] @ past_moves)

        if self.observer == "plant":
            # Remembering what the limits cut off makes this internal model control, which they cannot upset.
            u += float(self.dynamics_[1:] @ self.clipping_errors_)
            self.clipping_errors_ = [self._clip(u) - u, *self.clipping_errors_[:-1]]
        return u


def _solve_diophantine(linear: Linearised, dynamics: Array, observer: Array) -> RST:
    """Solve A·Δ·R + B·S = A_poles·A_observer, where `dynamics` is A_poles and `observer` is A_observer.

    Comparing the coefficients of both sides gives linear equations, whose matrix is the Sylvester matrix.
    """
    a = np.convolve(linear.denominator, DIFFERENCE)
    b = linear.numerator
    r_length = len(b) - 1
    s_length = len(a) - 1

    # B is scaled to the size of A, so that the plant's units do not affect the rank.
    b_scale = np.abs(b).max()
    if b_scale == 0:
        b_scale = 1
    sylvester = np.hstack([convolution_matrix(a, r_length), convolution_matrix(b / b_scale, s_length)])
    characteristic = np.convolve(dynamics, observer)
    solution, _, rank, _ = np.linalg.lstsq(sylvester, characteristic, RANK_TOLERANCE)
    if rank < len(sylvester):
        raise DivergenceError(
            "A pole and a zero of the model cancel, so it cannot be moved. Lower the order."
        )

    reference_gain = dynamics.sum() / b.sum()  # This gives the closed loop a steady gain of 1.
    return RST(r=solution[:r_length], s=solution[r_length:] / b_scale, t=reference_gain * observer)


def _design_with_plant_poles(linear: Linearised, dynamics: Array) -> RST:
    """Return the law for A_observer = A, where `dynamics` is A_poles.

    With S = T = k·A, the polynomial A divides both sides of the equation, which leaves Δ·R = A_poles − k·B.
    """
    b = linear.numerator
    k = dynamics.sum() / b.sum()  # This gives the closed loop a steady gain of 1.
    delta_r = polysub(dynamics, k * b)
    r = np.cumsum(delta_r)[:-1]  # A running sum divides a polynomial by Δ.
    return RST(r=r, s=k * linear.denominator, t=k * linear.denominator)
