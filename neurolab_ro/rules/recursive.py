"""The recursive prediction-error method, which is Gauss–Newton learning from one sample at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.loops.levenberg_marquardt import MAX_WEIGHTS
from neurolab_ro.core.loops.rtrl import RealTimeLearner
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.losses import squared
from neurolab_ro.core.rule import Epochs, Rule, Task
from neurolab_ro.engine.compilation import WORK_PER_CALL
from neurolab_ro.engine.vectors import copy
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

MAX_VARIANCE_GROWTH = 100.0
"""Forgetting pauses while a weight's variance is so many times the smallest that it has had. The variance of
a weight that the inputs keep exciting stays far below that."""
MAX_ROWS_PER_CALL = 20_000
"""Even for a tiny network, the compiled loop returns after so many rows, so that Ctrl-C is noticed."""


class Estimate(NamedTuple):
    """The weights, how uncertain they are, and what else the method needs from one sample to the next."""

    weights: Array
    covariance: Array
    """This is P. Its diagonal holds the variance of each weight."""
    smallest_variances: Array
    """This holds the smallest variance that each weight has had."""
    forgetting: float
    max_trace: float
    """This is the sum of the first variances, which forgetting must not take P beyond."""
    gain: Array
    """This is room for K."""
    scaled_gain: Array
    """This is room for K·√S."""
    weights_before: Array
    """This is room for the weights at which the present sample's outputs were computed."""


@dataclass(frozen=True)
class RecursivePredictionError(Rule):
    """Each sample corrects the weights as far as they are still uncertain (Ljung and Söderström, 1983).

        S = λ + ψᵀ·P·ψ      K = P·ψ / S      Δw = K·e      P ← (P − K·S·Kᵀ) / λ

    e is the error d − y, and ψ = dy/dw is the gradient of the output. P is the covariance of the weights, S
    is the variance of the prediction error, and K is the gain. On a linear neuron this is recursive least
    squares.

    P starts as `uncertainty` times the identity, and its trace never grows beyond that start. λ is
    `forgetting`: below 1, old samples fade. While the inputs tell nothing new, forgetting would make P grow
    until noise caused huge steps. That is called wind-up, and forgetting pauses to prevent it.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(1, [layers.Dense(1, bias=False, start="zeros")])
    >>> _ = train(unit, RecursivePredictionError(forgetting=1, uncertainty=1), [2], [5], epochs=1)
    >>> unit.parameters
    array([2.])
    """

    forgetting: float = 0.999
    uncertainty: float = 10.0

    def __post_init__(self) -> None:
        check_number("forgetting", self.forgetting, "(0, 1]")
        check_number("uncertainty", self.uncertainty, "(0, inf)")

    def epochs(self, task: Task) -> Epochs:
        """Let the loop of real-time learning find each row's ψ and e, and hand them to `_learn_from_row`."""
        estimate = self._estimate(task)
        runner = StepwiseRunner(task.network.wiring, estimate.weights, task.data)
        learner = RealTimeLearner(runner, _learn_from_row)
        targets = task.data.count()
        rows_per_call = min(WORK_PER_CALL // estimate.covariance.size, MAX_ROWS_PER_CALL)
        yield {"loss": runner.loss(squared) / targets}
        while True:
            total_loss = 0.0
            for rows in task.batches(1 if task.observer else rows_per_call):
                loss, _ = learner.learn(rows, estimate)
                total_loss += loss
                if task.observer:
                    task.observer({"rows": rows})
            yield {"loss": total_loss / targets}

    def _estimate(self, task: Task) -> Estimate:
        """Return the estimate to start from, with the covariance that the last run left if there was one."""
        w = task.network.parameters
        # A weight that may not learn has no variance, and so it gets no gain.
        first_variances = np.where(task.free(), float(self.uncertainty), 0.0)
        if len(w) > MAX_WEIGHTS:
            raise InputError(
                f"This rule takes at most {MAX_WEIGHTS:,} weights, not {len(w):,}. Use rules.Adam."
            )
        covariance = task.keep("P", np.diag(first_variances))
        smallest_variances = task.keep("least_variances", covariance.diagonal())
        max_trace = float(self.uncertainty * np.count_nonzero(first_variances))
        return Estimate(
            weights=w,
            covariance=covariance,
            smallest_variances=smallest_variances,
            forgetting=float(self.forgetting),
            max_trace=max_trace,
            gain=np.empty(len(w)),
            scaled_gain=np.empty(len(w)),
            weights_before=np.empty(len(w)),
        )


def _learn_from_row(estimate: Estimate, n: int, jacobian: Array, y: Array, d: Array) -> float:
    """Learn from one sample's outputs in turn, and return its Σe².

    Row k of `jacobian` belongs to output k. It holds ψ, and then e as one more column. The loop also passes
    the sample's number n, its outputs y and its targets d, which this method does not need.
    """
    w = estimate.weights
    copy(w, estimate.weights_before)
    loss = 0.0
    for k in range(len(jacobian)):
        psi = jacobian[k]
        e = jacobian[k, len(w)]
        loss += e * e

        # The sample's earlier outputs have changed the weights, and so this output's error too.
        for i in range(len(w)):
            e -= psi[i] * (w[i] - estimate.weights_before[i])
        forgetting = estimate.forgetting if k == 0 else 1.0  # The past fades just once for each sample.

        error_variance = _find_gain(estimate, psi, forgetting)
        for i in range(len(w)):
            w[i] += estimate.gain[i] * e
        _update_covariance(estimate, error_variance, forgetting)
    return loss


def _find_gain(estimate: Estimate, psi: Array, forgetting: float) -> float:
    """Set the gain K = P·ψ / S, and return S = λ + ψᵀ·P·ψ."""
    covariance = estimate.covariance
    gain = estimate.gain
    error_variance = forgetting
    for i in range(len(gain)):
        total = 0.0
        for j in range(len(gain)):
            total += covariance[i, j] * psi[j]
        gain[i] = total
        error_variance += psi[i] * total
    for i in range(len(gain)):
        gain[i] /= error_variance
    return error_variance


def _update_covariance(estimate: Estimate, error_variance: float, forgetting: float) -> None:
    """Set P ← (P − K·S·Kᵀ) / λ. The division is left out while it would wind P up."""
    covariance = estimate.covariance
    growth = 1 / forgetting if _may_forget(estimate, forgetting) else 1.0

    # K·S·Kᵀ is computed as (K·√S)·(K·√S)ᵀ, so that rounding leaves P exactly symmetric.
    scaled_gain = estimate.scaled_gain
    error_deviation = np.sqrt(error_variance)
    for i in range(len(scaled_gain)):
        scaled_gain[i] = estimate.gain[i] * error_deviation
    for i in range(len(scaled_gain)):
        for j in range(len(scaled_gain)):
            covariance[i, j] = (covariance[i, j] - scaled_gain[i] * scaled_gain[j]) * growth


def _may_forget(estimate: Estimate, forgetting: float) -> bool:
    """Bring the smallest variances up to date, and tell whether P still has room to grow."""
    smallest_variances = estimate.smallest_variances
    trace = 0.0
    is_wound_up = False
    for i in range(len(smallest_variances)):
        variance = estimate.covariance[i, i]
        trace += variance
        smallest_variances[i] = min(smallest_variances[i], variance)
        if variance > MAX_VARIANCE_GROWTH * smallest_variances[i]:
            is_wound_up = True
    return trace < forgetting * estimate.max_trace and not is_wound_up
