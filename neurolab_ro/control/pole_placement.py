"""Choosing the poles of the closed loop, and solving for the controller that gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.linalg import convolution_matrix

from neurolab_ro.control.controller import Aiming, Reference
from neurolab_ro.control.linear import Linearised, frequency_response
from neurolab_ro.control.robustness import quickest_robust, slower_poles, strain
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

POLE = 0.6
"""A double pole here covers nine tenths of a step within seven samples."""
DIFFERENCE = np.array([1.0, -1.0])
"""Δ, as a polynomial in the delay."""


def polynomial(poles: Sequence[complex]) -> Array:
    """The polynomial in the delay that has these stable poles."""
    if (
        np.ndim(poles) != 1
        or not (np.abs(poles) < 1).all()
        or np.iscomplexobj(found := np.atleast_1d(np.poly(poles)))
    ):
        raise InputError(
            f"poles must lie inside the unit circle, complex ones in pairs, and {poles!r} do not."
        )
    return found


class RST(NamedTuple):
    """The polynomials in the delay of the law R·Δu = T·r − S·y."""

    r: Array
    s: Array
    t: Array


@dataclass(eq=False)
class PolePlacement(Aiming):
    """An RST controller with integral action, for the model linearised at the present point.

        R·Δu = T·r − S·y      where      A·Δ·R + B·S = A_poles·A_observer

    No zero is cancelled. The closed loop's other poles lie at `observer`, and the reference does not excite
    them; a higher one passes less noise. With "plant" they are the plant's own, as in Dahlin's controller.
    With None they are 0 for a model without noise. For any other they are then 0.5, and the model's own fast
    poles stay where they are, since moving them would only amplify its errors.

    By default `poles` is (0.6, 0.6), if that loop is robust. Dead time or a slow plant often forbids it. The
    observer is then "plant", and the poles are the quickest that are robust.
    """

    poles: Sequence[complex] = None  # type: ignore[assignment]
    observer: float | Literal["plant"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.observer != "plant":
            check_number("observer", self.observer or 0, "[0, 1)")
        elif not all(linear.is_stable for linear in self.model.operating_points):
            raise InputError("An unstable plant's own poles cannot stay. Give a number as observer, or None.")
        if self.poles is None:
            self._choose_poles()
        self.dynamics_ = polynomial(self.poles)
        room = self.model.order + self.model.reach
        if len(self.poles) > room:
            raise InputError(f"This model has room for {room} poles. Give no more.")

    def _default_horizon(self) -> int:
        """The delay, and a step more where a zero of an identified model spreads the first response."""
        model = self.model
        return min(model.lookahead, model.delay + 1) if model.noise else model.delay

    def _choose_poles(self) -> None:
        self.poles = (POLE, POLE)
        points = [linear for linear in self.model.operating_points if linear.is_stable]
        if self.observer is None and not all(map(self._is_robust, points)):
            self.observer = "plant"
        if self.observer == "plant":
            count = max(self.model.order, 2)  # with fewer than the plant has, quick noise would be amplified

            def q(linear: Linearised, pole: float) -> np.ndarray:
                dynamics = polynomial([pole] * count)
                return frequency_response(self._solve(linear, dynamics).s, dynamics)

            self.poles = (quickest_robust(self.model, slower_poles(POLE), q),) * count

    def _is_robust(self, linear: Linearised) -> bool:
        """Whether the present poles keep the margins, and stay stable when limits lower the gain."""
        try:
            law = self._solve(linear, polynomial(self.poles))
        except DivergenceError:
            return False
        own = np.convolve(law.r, DIFFERENCE)
        feedback = frequency_response(law.s, own)
        if strain(self.model, linear, feedback / (1 + feedback * linear.response)) > 1:
            return False
        closed = np.convolve(linear.denominator, own) + np.convolve(linear.numerator, law.s)
        # By the circle criterion, no limit of the input can then keep an oscillation going.
        return bool(frequency_response(closed, linear.denominator).real.min() > 0)

    def _filter(self, linear: Linearised) -> Array:
        """A_observer, where it is not the plant's A."""
        spare = len(linear.a) + len(linear.b) - len(self.poles)
        if self.observer is not None or not self.model.noise:
            return polynomial([float(self.observer or 0)] * spare)
        fast = [pole for pole in linear.poles if pole.real < 0.5 and abs(pole) < 0.9]
        return polynomial(fast + [0.5] * (spare - len(fast)) if len(fast) <= spare else [0.5] * spare)

    def _solve(self, linear: Linearised, dynamics: Array) -> RST:
        b = linear.numerator
        scale = dynamics.sum() / b.sum()
        if self.observer == "plant":
            # A divides both sides, which leaves Δ·R = A_poles − scale·B. A running sum divides by Δ.
            r = np.cumsum(np.polynomial.polynomial.polysub(dynamics, scale * b))[:-1]
            return RST(r, scale * linear.denominator, scale * linear.denominator)
        a = np.convolve(linear.denominator, DIFFERENCE)
        size = np.abs(b).max() or 1
        sylvester = np.hstack([convolution_matrix(a, len(b) - 1), convolution_matrix(b / size, len(a) - 1)])
        observer = self._filter(linear)
        solution, _, rank, _ = np.linalg.lstsq(sylvester, np.convolve(dynamics, observer), 1e-10)
        if rank < len(sylvester):
            raise DivergenceError(
                "A pole and a zero of the model cancel, so it cannot be moved. Lower the order."
            )
        r, s = np.split(solution, [len(b) - 1])
        return RST(r, s / size, scale * observer)

    def design(self, ys: Sequence[float], us: Sequence[float]) -> RST:
        """R, S and T at this past, as polynomials in the delay."""
        linear = self.model.linearise(ys, us)
        if self.ys_:
            self._usable(linear.gain if self.observer == "plant" else float(linear.b.sum()))
        return self._solve(linear, self.dynamics_)

    def _begin(self, y: float) -> None:
        self.references_ = [y] * self._depth()
        self.cuts_ = [0.0] * len(self.poles)

    def _operating_point(self) -> tuple[list[float], list[float]]:
        """The outputs and inputs at which the model is linearised.

        If the law's coefficients moved with the noise of the measurements that they multiply, the products
        would not average to zero, and a slow loop would keep an offset. Such a loop therefore takes the
        newest measurement that its law no longer reads.
        """
        order = self.model.order
        inputs = [self.us_[0], *self.us_[: self.model.reach - 1]]
        if self.observer == "plant" and self.model.noise:
            return [self.ys_[order + 1]] * order, inputs
        return self.ys_[:order], inputs

    def _decide(self, r: Reference, y: float) -> float:
        self.references_ = [r[-1], *self.references_[:-1]]
        law = self.design(*self._operating_point())
        moves = -np.diff(self.us_[: len(law.r)])
        forward = law.t @ self.references_[: len(law.t)]
        feedback = law.s @ self.ys_[: len(law.s)]
        u = float(self.us_[0] + forward - feedback - law.r[1:] @ moves)
        if self.observer == "plant":
            # Remembering what the limits cut off makes this internal model control, which they cannot upset.
            u += float(self.dynamics_[1:] @ self.cuts_)
            self.cuts_ = [self._clipped(u) - u, *self.cuts_[:-1]]
        return u
