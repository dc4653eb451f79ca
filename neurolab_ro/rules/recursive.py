"""Gauss–Newton learning, one sample at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.loops.levenberg_marquardt import MAX_WEIGHTS
from neurolab_ro.core.loops.rtrl import RealTimeLearner
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.loss import SQUARED
from neurolab_ro.core.rule import Epochs, Rule, Task
from neurolab_ro.engine.compilation import WORK_PER_CALL
from neurolab_ro.engine.vectors import copy
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

WIND_UP = 100.0
"""Forgetting pauses while a weight's variance is so many times its least. Excited weights stay far below."""


@dataclass(frozen=True)
class RecursivePredictionError(Rule):
    """The recursive prediction-error method (Ljung and Söderström, 1983), with ψ = dy/dw.

        K = P·ψ / (λ + ψᵀ·P·ψ)      Δw = K·e      P ← (P − K·ψᵀ·P) / λ

    P starts as `uncertainty` times the identity, and is never let grow beyond that. λ is `forgetting`: below
    1, old samples fade. On a linear neuron this is recursive least squares. While the inputs tell nothing
    new, forgetting would wind P up until noise threw the weights, so it then pauses.
    """

    forgetting: float = 0.999
    uncertainty: float = 10.0

    def __post_init__(self) -> None:
        check_number("forgetting", self.forgetting, "(0, 1]")
        check_number("uncertainty", self.uncertainty, "(0, inf)")

    def epochs(self, task: Task) -> Epochs:
        w, free = task.network.parameters, task.free()
        if len(w) > MAX_WEIGHTS:
            raise InputError(
                f"This rule takes at most {MAX_WEIGHTS:,} weights, not {len(w):,}. Use rules.Adam."
            )
        steps, count = StepwiseRunner(task.network.wiring, w, task.data), task.data.count()
        learner = RealTimeLearner(steps, _learn_from_row)
        covariance = task.keep("P", np.diag(free * float(self.uncertainty)))
        least_variances = task.keep("least_variances", covariance.diagonal())
        state = (w, covariance, least_variances, np.empty(len(w)), np.empty(len(w)))
        settings = float(self.forgetting), float(self.uncertainty * free.sum())
        size = 1 if task.observer else min(WORK_PER_CALL // len(w) ** 2, 20_000)
        yield {"loss": steps.loss(SQUARED) / count}
        while True:
            total = 0.0
            for rows in task.batches(size):
                total += learner.learn(rows, (*state, *settings))[0]
                if task.observer:
                    task.observer({"rows": rows})
            yield {"loss": total / count}


def _absorb(
    row: Array, w: Array, p: Array, least: Array, spread: Array, start: Array, forgetting: float, most: float
) -> None:
    """One output's [ψ | e]. Its error is first corrected for what the step's earlier outputs have changed."""
    variance, trace, e = forgetting, 0.0, row[len(w)]
    for i in range(len(w)):
        total = 0.0
        for j in range(len(w)):
            total += p[i, j] * row[j]
        spread[i], variance, trace = total, variance + total * row[i], trace + p[i, i]
        e -= row[i] * (w[i] - start[i])
    forgets = trace < forgetting * most
    for i in range(len(w)):
        least[i] = min(least[i], p[i, i])
        if p[i, i] > WIND_UP * least[i]:
            forgets = False
    growth = 1 / forgetting if forgets else 1.0
    root = np.sqrt(variance)
    for i in range(len(w)):
        spread[i] /= root  # so that P stays exactly symmetric
    for i in range(len(w)):
        w[i] += spread[i] * e / root
        for j in range(len(w)):
            p[i, j] = (p[i, j] - spread[i] * spread[j]) * growth


def _learn_from_row(learner: Any, n: int, jacobian: Array, y: Array, d: Array) -> float:
    w, p, least, spread, start, forgetting, most = learner
    copy(w, start)
    loss = 0.0
    for k in range(len(jacobian)):
        loss += jacobian[k, len(w)] ** 2
        _absorb(jacobian[k], w, p, least, spread, start, forgetting if k == 0 else 1.0, most)
    return loss
