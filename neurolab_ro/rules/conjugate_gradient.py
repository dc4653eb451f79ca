"""Conjugate gradients without a line search."""

import math
from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.loops.gradient_descent import GradientRule, Objective
from neurolab_ro.core.rule import Epochs, Task
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

MIN_DAMPING, MAX_DAMPING = 1e-15, 1e100


@dataclass(frozen=True)
class ScaledConjugateGradient(GradientRule):
    """Go to the bottom of a parabola along the direction p, then turn so as not to undo that step.

        Δw = −(pᵀg) / (pᵀHp + λ·pᵀp) · p      p ← β·p − g_new      β = g_newᵀ(g − g_new) / pᵀg

    The curvature pᵀHp comes from a second gradient, a distance `sigma` along p, so the Hessian H is never
    formed and memory grows only with the number of weights. λ starts at `damping`; like Levenberg–Marquardt's
    μ, it rises when the parabola predicts badly and falls when it predicts well (Møller, 1993). There is no
    rate to choose. An epoch is one accepted step on all the rows.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, ScaledConjugateGradient(), [0, 1, 2], [1, 3, 5], epochs=2)
    >>> net.parameters.round(4)
    array([2., 1.])
    """

    sigma: float = 5e-5
    damping: float = 5e-7

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("sigma", self.sigma, "(0, inf)")
        check_number("damping", self.damping, f"[{MIN_DAMPING}, {MAX_DAMPING}]")

    def epochs(self, task: Task) -> Epochs:
        objective, w = Objective(task, self), task.network.parameters
        cycle = np.count_nonzero(objective.free)
        value, g, report = objective(w)
        p, damping, steps = (
            task.keep("p", -g),
            task.keep("damping", float(self.damping)),
            task.keep("steps", 0),
        )
        while True:
            yield report | {"damping": float(damping)}
            if not np.array_equal(objective.runner.parameters, w):  # a callback changed them
                value, g, report = objective(w)
                p[:] = -g
            if p.dot(g) >= 0:  # no longer downhill
                p[:] = -g
            if not (accepted := self._step(objective, w, p, value, g, damping)):
                p[:], damping[...] = -g, self.damping
                return StopReason.MU_MAX
            value, g_new, report = accepted
            steps += 1
            beta = g_new.dot(g - g_new) / p.dot(g) if steps % cycle else 0.0  # N weights have N directions
            p[:], g = beta * p - g_new, g_new

    def _step(
        self, objective: Objective, w: Array, p: Array, value: float, g: Array, damping: Array
    ) -> tuple[float, Array, dict[str, float]] | None:
        """Move w along p, raising λ until the objective falls. Returns the objective there, if it does."""
        if not 0 < (length := math.sqrt(p.dot(p))) < math.inf:
            return None
        unit = p / length
        slope = unit.dot(g)
        curvature = unit.dot(objective(w + self.sigma * unit)[1] - g) / self.sigma
        if curvature + damping <= 0:  # the parabola opens downward: turn it over
            damping[...] = -2 * curvature
        while damping <= MAX_DAMPING:
            distance = -slope / (curvature + damping)
            trial = w + distance * unit
            if np.array_equal(trial, w):
                break
            reached = objective(trial)
            achieved = (value - reached[0]) / abs(0.5 * slope * distance)  # as a share of the predicted fall
            if achieved >= 0.75:
                damping[...] = max(float(damping) / 4, MIN_DAMPING)
            elif not achieved >= 0.25:  # or NaN
                damping += (curvature + damping) * (1 - np.fmax(achieved, -10))
            if reached[0] < value:
                w[:] = trial
                return reached
        return None
