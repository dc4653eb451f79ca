"""Planning several inputs ahead, within the limits."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import toeplitz

from neurolab_ro.control.controller import HALVINGS, ModelBased, Reference
from neurolab_ro.control.horizons import comes_to_rest, horizons, moves_the_wrong_way, settling_time
from neurolab_ro.control.linear import Linearised
from neurolab_ro.control.observer import Observer, robust_drift
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

SHORTEST_VIEW = 10
"""How many steps beyond the dead time are judged at least: the default of Clarke, Mohtadi and Tuffs."""
PENALTY = 1e-3
"""The default price of a move, as a share of its mean squared effect. It only keeps the plan well posed."""
LEAST_PENALTY = 1e-12
"""Moves that show only after the horizon would be undetermined with no price at all."""
MOST_DRIFT = 0.1
"""The observer's drift, unless the loop needs a lower one to be robust."""
EXACT_DRIFT = 1e8
"""The original law takes each error wholly for a change of the offset, which is a drift without bound."""


@dataclass(eq=False)
class Predictive(ModelBased):
    """Generalised predictive control (Clarke, Mohtadi and Tuffs, 1987). At each step it minimises

        Σ (r − y)² from `n1` to `n2` steps ahead + penalty·Σ Δu² over the next `nu` inputs

    within the limits, and applies the first input. The model is linearised along the last step's plan. By
    default `penalty` is a thousandth of the mean square of the step response there, and more in proportion
    where the default `n2` has to be long.

    By default `n2` reaches past the dead time, past any first move the wrong way, and as much further as the
    loop needs to come to rest. An `Observer` filters the measurements and finds any lasting disturbance, so
    no offset stays. Its `drift` is by default the highest that keeps the loop robust and the input calm.
    With an exact model and an `n2` of your own this is the original law, which filters nothing.
    """

    n1: int = 1
    n2: int = None  # type: ignore[assignment]
    nu: int = 7
    penalty: float | None = None
    drift: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("nu", self.nu)
        first = max(check_integer("n1", self.n1), self.model.delay)
        check_number("penalty", self.penalty or 0, "[0, inf)")
        self.preview_: int | None = None
        if self.n2 is None:
            self.preview_ = max(first + SHORTEST_VIEW - 1, self.model.lookahead + self.nu)
            self.n2 = self._shortest_n2(self.preview_)
        check_integer("n2", self.n2, first)
        if self.drift is None and not self._is_original():
            self.drift = robust_drift(self.model, lambda linear: self._feedback(linear, self.n2), MOST_DRIFT)
        elif self.drift is None:
            self.drift = MOST_DRIFT
        check_number("drift", self.drift, "(0, inf)")

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        controller = super().from_saved(saved)
        if controller.ys_ and controller._is_original():  # the observer in an older file does not say so
            controller.observer_.believes = True
            controller.observer_.drift = EXACT_DRIFT
        return controller

    def _is_original(self) -> bool:
        return not self.model.noise and self.preview_ is None

    def _shortest_n2(self, least: int) -> int:
        points = [linear for linear in self.model.operating_points if linear.is_stable]
        for linear in filter(moves_the_wrong_way, points):
            least = max(least, settling_time(linear))  # a shorter plan would exploit the first move
        for n2 in horizons(least):
            if all(comes_to_rest(linear, self._feedback(linear, n2)) for linear in points):
                return n2
        return least

    def _penalty(self, response: Array) -> float:
        """The price of a move, given the step response over the steps that are judged."""
        mean_square = float(response @ response / min(len(response), self.preview_ or len(response)))
        return (
            PENALTY * mean_square if self.penalty is None else max(self.penalty, LEAST_PENALTY * mean_square)
        )

    def _feedback(self, linear: Linearised, n2: int) -> Array:
        """K of the law u = −K·x that this controller is at one operating point, away from the limits."""
        count = min(self.nu, n2)
        judged = slice(self.n1 - 1, None)
        response = linear.step_response(n2)
        dynamic_matrix = toeplitz(response, np.zeros(count))[judged]
        curvature = dynamic_matrix.T @ dynamic_matrix + self._penalty(response[judged]) * np.eye(count)
        first_move = (np.linalg.pinv(curvature) @ dynamic_matrix.T)[0]
        last_input = np.eye(len(linear.transition))[len(linear.a)]
        with_input_held = linear.free_response(n2) + np.outer(response, last_input)
        return first_move @ with_input_held[judged] - last_input

    @property
    def preview(self) -> int:
        """A default `n2` may be far longer than `nu` moves can follow, and the rest is not read."""
        return min(self.n2, self.preview_ or self.n2)

    def _begin(self, y: float) -> None:
        drift = EXACT_DRIFT if self._is_original() else self.drift
        self.observer_ = Observer.at_rest(self.model, y, self.us_[0], drift, self._is_original())
        self.plan_ = np.full(self.n2, self.us_[0])
        self.moves_ = np.eye(min(self.nu, self.n2)) - np.eye(min(self.nu, self.n2), k=-1)

    def _decide(self, r: Reference, y: float) -> float:
        self.observer_.update(self.model, self.us_, y)
        state, plan, moves, count = self.observer_.state, self.plan_, self.moves_, len(self.moves_)
        if plan.shape != (self.n2,) or moves.shape != (count, count) or count > self.n2:
            raise InputError("The plan does not fit the horizons n2 and nu. Call reset after changing them.")
        r = [*r, *[r[-1]] * (self.n2 - len(r))]
        plan[:-1] = plan[1:].copy()
        path, slopes = self.model.predict(state[:-1].tolist(), self.us_, plan, state[-1], count)
        gap, slopes = (r - path)[self.n1 - 1 :], slopes[self.n1 - 1 :]
        response = slopes.sum(axis=1)
        self._usable(float(np.sqrt(response @ response / len(gap))))
        penalty = self._penalty(response)
        curvature = slopes.T @ slopes + penalty * moves.T @ moves
        downhill = gap @ slopes - penalty * moves.T @ (moves @ (plan[:count] - self.us_[0]))
        change = np.linalg.solve(curvature, downhill)
        _confine(curvature, downhill, self.limits_[0] - plan, self.limits_[1] - plan, change)

        def cost(inputs: Array, outputs: Array) -> float:
            errors, steps = (r - outputs)[self.n1 - 1 :], moves @ (inputs[:count] - self.us_[0])
            return float(errors @ errors + penalty * steps @ steps)

        before, whole_change = cost(plan, path), change.take(np.arange(self.n2), mode="clip")
        for share in HALVINGS:  # on a curved model the whole change may overshoot
            trial = plan + share * whole_change
            if cost(trial, self.model.predict(state[:-1].tolist(), self.us_, trial, state[-1])[0]) <= before:
                plan[:] = trial
                break
        return float(plan[0])


@kernel
def _confine(curvature: Array, downhill: Array, low: Array, high: Array, change: Array) -> None:
    """The least of a quadratic within limits: set each input in turn to its best, until all rest."""
    for _ in range(20_000):
        moved = size = 0.0
        for i in range(len(change)):
            pull = downhill[i]
            for j in range(len(change)):
                pull -= curvature[i, j] * change[j]
            best = min(max(change[i] + pull / curvature[i, i], low[i]), high[i])
            moved, size, change[i] = moved + abs(best - change[i]), size + abs(best), best
        if moved <= 1e-8 * size:
            break
