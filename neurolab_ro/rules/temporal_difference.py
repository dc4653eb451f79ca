"""The two rules of an actor with a critic, for rewards that come long after the actions that earned them.

Each keeps an eligibility trace, which is a fading record of the recent steps. A weight changes in proportion
to its trace, and so a late reward reaches back to the steps that led to it. `models.ActorCritic` runs both.
"""

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.utils.types import Array

NEGLIGIBLE_TRACE = 1e-100
"""A smaller trace is set to zero, since processors are many times slower on the very smallest numbers."""

_TRACES = {"eligibility": lambda w: np.zeros(w.shape), "bias_eligibility": lambda w: np.zeros(len(w))}


def _next_trace(trace: float, value: float, decay: float) -> float:
    """Return λ·trace + (1 − λ)·value, where λ is the `decay`."""
    trace = decay * trace + (1 - decay) * value
    return trace if abs(trace) > NEGLIGIBLE_TRACE else 0.0


@layer_rule(state=_TRACES, untraced=["bias_eligibility"], limits={"decay": "[0, 1)"})
def TemporalDifference(
    w: Array,
    b: Array,
    x: Array,
    e: Array,
    eligibility: Array,
    bias_eligibility: Array,
    rate: float = 0.5,
    decay: float = 0.8,
) -> None:
    """TD(λ) teaches a linear neuron to predict the discounted reward to come (Sutton, 1988).

        δ = r + γ·p(x′) − p(x)      x̄ ← λ·x̄ + (1 − λ)·x      Δw = η·δ·x̄

    The neuron's output is the prediction p(x). Its target is d = r + γ·p(x′), which is the reward r plus the
    discounted prediction for the next input x′. The error e = d − y is therefore the TD error δ. The trace x̄
    is `eligibility`, η is the `rate`, and λ is the `decay`. With λ = 0 this is the LMS rule.

    The trace is a mean, as in Barto, Sutton and Anderson (1983). Books that leave out the factor 1 − λ have
    a rate that is smaller by that factor.

    In this example, the reward at the second step also raises the prediction for the first input:

    >>> from neurolab_ro import Network, layers, train
    >>> critic = Network(2, [layers.Dense(1, bias=False, start="zeros")])
    >>> _ = train(critic, TemporalDifference(rate=1, decay=0.5), [[1, 0], [0, 1]], [0, 1], epochs=1)
    >>> critic.parameters
    array([0.25, 0.5 ])
    """
    for j in range(len(w)):
        td_error = e[j]
        for i in range(len(x)):
            eligibility[j, i] = _next_trace(eligibility[j, i], x[i], decay)
            w[j, i] += rate * td_error * eligibility[j, i]
        if len(b):
            bias_eligibility[j] = _next_trace(bias_eligibility[j], 1.0, decay)
            b[j] += rate * td_error * bias_eligibility[j]


@layer_rule(state=_TRACES, untraced=["bias_eligibility"], limits={"decay": "[0, 1)"})
def AssociativeSearch(
    w: Array,
    b: Array,
    x: Array,
    d: Array,
    eligibility: Array,
    bias_eligibility: Array,
    rate: float = 1.0,
    decay: float = 0.9,
    reinforcement: float = 1.0,
) -> None:
    """A neuron repeats its recent actions if they turn out better than expected, and avoids them if worse.

        z ← λ·z + (1 − λ)·(a − ½)·x      Δw = η·δ·z

    The target d is the action a that was taken, which is 0 or 1. The trace z is `eligibility`, η is the
    `rate`, and λ is the `decay`. This is the associative search element of Barto, Sutton and Anderson (1983).

    δ is the `reinforcement`. `models.ActorCritic` sets it to the critic's TD error at every step. In
    `nl.train` it is a setting like any other, and its default rewards every action.

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> actor = Network(2, [layers.Dense(1, neurons.sigmoid, bias=False, start="zeros")])
    >>> punished = AssociativeSearch(decay=0.5, reinforcement=-1)
    >>> _ = train(actor, punished, [[1, 0], [0, 1]], [1, 0], epochs=1)
    >>> actor.parameters
    array([-0.375,  0.25 ])
    """
    for j in range(len(w)):
        direction = d[j] - 0.5
        for i in range(len(x)):
            eligibility[j, i] = _next_trace(eligibility[j, i], direction * x[i], decay)
            w[j, i] += rate * reinforcement * eligibility[j, i]
        if len(b):
            bias_eligibility[j] = _next_trace(bias_eligibility[j], direction, decay)
            b[j] += rate * reinforcement * bias_eligibility[j]
