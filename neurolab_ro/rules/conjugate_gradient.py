"""Møller's scaled conjugate gradient, which is the method of conjugate gradients without a line search."""

import math
from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import StopReason
from neurolab_ro.core.loops.gradient_epochs import Evaluation, Objective
from neurolab_ro.core.rule import Epochs, Task
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

FLOAT32_SIGMA = 1e-3
"""In float32, the difference of two gradients that lie closer than this is mostly rounding."""
MIN_DAMPING = 1e-15
"""λ never falls below this, so that it cannot shrink to zero."""
MAX_DAMPING = 1e100
"""If λ passes this and no step has helped, training stops."""
GOOD_AGREEMENT = 0.75
"""λ falls if the error falls by at least this share of what the parabola predicts (Møller, 1993)."""
POOR_AGREEMENT = 0.25
"""λ rises if the error falls by less than this share of what the parabola predicts (Møller, 1993)."""
DAMPING_DECREASE = 0.25
"""λ is multiplied by this after a step that the parabola has predicted well."""
WORST_AGREEMENT = -10.0
"""A worse agreement counts as this, so that one failure makes the next step at most 12 times shorter."""


@dataclass(frozen=True)
class ScaledConjugateGradient(GradientRule):
    """Each step goes to the bottom of a parabola along the direction p. Then p turns, so as not to undo it.

        Δw = −(pᵀg) / (pᵀHp + λ·pᵀp) · p      p ← β·p − g_new      β = g_newᵀ(g − g_new) / pᵀg

    g is the gradient before the step, g_new is the gradient after it, and H is the Hessian. The curvature
    pᵀHp comes from a second gradient, taken at the distance `sigma` along p. So H is never formed, and memory
    grows only with the number of weights.

    λ starts at `damping`. Like Levenberg–Marquardt's μ, it rises when the parabola predicts badly, and falls
    when it predicts well (Møller, 1993). There is no rate to choose. An epoch is one accepted step on all the
    rows. `GradientRule` explains `loss` and `weight_decay`.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, ScaledConjugateGradient(), [0, 1, 2], [1, 3, 5], epochs=2)
    >>> net.parameters.round(4)
    array([2., 1.])
    """

    sigma: float = 5e-5
    damping: float = 5e-7

    takes_noise = False  # It compares the loss at two points, which must be that of the same network.

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("sigma", self.sigma, "(0, inf)")
        check_number("damping", self.damping, f"[{MIN_DAMPING}, {MAX_DAMPING}]")

    def epochs(self, task: Task) -> Epochs:
        """Step along p in each epoch, and then choose the next p. A step needs all the weights at once."""
        w = task.network.parameters
        objective = Objective(task, self)
        free_weights = np.count_nonzero(objective.free)
        current = objective(w)
        p = task.keep("p", -current.gradient)
        damping = task.keep("damping", float(self.damping))
        steps = task.keep("steps", 0)
        while True:
            yield current.report | {"damping": float(damping)}
            if not objective.is_at(w):  # A callback has changed the weights.
                current = objective(w)
                p[:] = -current.gradient
            g = current.gradient
            if p.dot(g) >= 0:  # The direction no longer leads downhill.
                p[:] = -g

            after_step = self._step(objective, w, p, current, damping)
            if after_step is None:
                p[:] = -g
                damping[...] = self.damping
                return StopReason.MU_MAX
            steps += 1

            g_new = after_step.gradient
            if steps % free_weights == 0:  # N weights have only N conjugate directions, so p starts afresh.
                p[:] = -g_new
            else:
                beta = g_new.dot(g - g_new) / p.dot(g)
                p[:] = beta * p - g_new
            current = after_step

    def _step(
        self, objective: Objective, w: Array, p: Array, current: Evaluation, damping: Array
    ) -> Evaluation | None:
        """Move w along p, and return the objective there. Return None if no λ lets the objective fall.

        `damping` holds λ, which is changed in place.
        """
        length = math.sqrt(p.dot(p))
        if not 0 < length < math.inf:
            return None
        direction = p / length  # With a direction of length 1, the equation's pᵀp is 1.
        slope = direction.dot(current.gradient)
        sigma = max(self.sigma, FLOAT32_SIGMA) if w.dtype == np.float32 else self.sigma
        nearby = objective(w + sigma * direction)
        curvature = direction.dot(nearby.gradient - current.gradient) / sigma
        if curvature + damping <= 0:  # The parabola opens downward, and this λ turns it over.
            damping[...] = -2 * curvature

        while damping <= MAX_DAMPING:
            distance = -slope / (curvature + damping)
            trial_weights = w + distance * direction
            if np.array_equal(trial_weights, w):  # The step is lost in rounding.
                break
            trial = objective(trial_weights)
            predicted_fall = abs(0.5 * slope * distance)
            agreement = (current.value - trial.value) / predicted_fall
            damping[...] = _adapted_damping(float(damping), curvature, agreement)
            if trial.value < current.value:
                w[:] = trial_weights
                return trial
        return None


def _adapted_damping(damping: float, curvature: float, agreement: float) -> float:
    """Return the next λ. `agreement` is the actual fall of the error divided by the predicted fall."""
    if agreement >= GOOD_AGREEMENT:
        return max(DAMPING_DECREASE * damping, MIN_DAMPING)
    if agreement >= POOR_AGREEMENT:
        return damping
    if math.isnan(agreement) or agreement < WORST_AGREEMENT:
        agreement = WORST_AGREEMENT
    return damping + (curvature + damping) * (1 - agreement)
