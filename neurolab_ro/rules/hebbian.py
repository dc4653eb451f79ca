"""Hebb's rule, and the ways to keep its weights from growing without end.

In every equation here, w is a weight, x is its input, y is its neuron's output, and η is the `rate`.
"""

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.engine.exponential import fast_tanh
from neurolab_ro.rules.updates import squared_length
from neurolab_ro.utils.types import Array

MIN_DIVISOR = 1e-300
"""NormalisedSanger never divides by less than this, so that an input of zero causes no division by zero."""


def _growth_advice(rule: Rule, task: Task) -> str:
    return "nothing limits these weights. Train for fewer epochs, use a bounded neuron, or use Oja's rule."


def _rate_advice(rule: Rule, task: Task) -> str:
    return "rate·|x|² must stay well below 1. Lower the rate, scale the inputs, or use NormalisedSanger."


@local_rule(advice=_growth_advice)
def Hebb(x: float, y: float, rate: float = 0.01) -> float:
    """A connection grows when its two ends are active together (Hebb, 1949).

        Δw = η·y·x

    η is the `rate`, x is the connection's input, and y is its neuron's output.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(2, [layers.Dense(1, bias=False)])
    >>> unit.parameters = [1, 0]
    >>> _ = train(unit, Hebb(rate=0.5), [[2, 1]], epochs=1)
    >>> unit.parameters
    array([3., 1.])
    """
    return rate * y * x


@local_rule(limits={"gain": "(0, inf)"})
def SignalHebb(x: float, y: float, rate: float = 0.01, gain: float = 1.0) -> float:
    """This is Hebb's rule on signals that saturate, so that no sample changes a weight by more than η.

        Δw = η·tanh(g·y)·tanh(g·x)

    η is the `rate`, and g is the `gain`. With a high gain, the rule counts how often the signs of the input x
    and the output y agree.
    """
    return rate * fast_tanh(gain * y) * fast_tanh(gain * x)


@local_rule(limits={"decay": "[0, 1]"}, advice=_growth_advice)
def HebbWithDecay(w: float, x: float, y: float, rate: float = 0.01, decay: float = 0.01) -> float:
    """This is Hebb's rule with forgetting: each sample also takes away a share of the weight.

        Δw = η·y·x − γ·w

    η is the `rate`, and γ is the `decay`. While |y·x| ≤ 1, no weight grows past η/γ. The output y of a linear
    neuron has no such limit.
    """
    return rate * y * x - decay * w


@local_rule
def AntiHebb(x: float, y: float, rate: float = 0.01) -> float:
    """A connection weakens when its two ends are active together.

        Δw = −η·y·x

    η is the `rate`. A linear neuron falls silent for the inputs that it has seen, and still answers to what
    is new.
    """
    return -rate * y * x


@local_rule(advice=_rate_advice)
def Oja(w: float, x: float, y: float, rate: float = 0.01) -> float:
    """This is Hebb's rule with a decay that keeps the weights at unit length.

        Δw = η·y·(x − y·w)

    η is the `rate`. A linear neuron turns toward the first principal component of centred inputs (Oja, 1982).
    """
    return rate * y * (x - y * w)


@local_rule(limits={"rate": "[0, 1]"})
def Instar(w: float, x: float, y: float, rate: float = 0.1) -> float:
    """The weights *into* an active neuron copy the input x, which it learns to recognise (Grossberg).

        Δw = η·y·(x − w)

    η is the `rate`. The rule is meant for outputs y between 0 and 1.
    """
    return rate * y * (x - w)


@local_rule(limits={"rate": "[0, 1]"})
def Outstar(w: float, x: float, d: float, rate: float = 0.1) -> float:
    """The weights *out of* an active input copy the target d, which it learns to recall (Grossberg).

        Δw = η·x·(d − w)

    η is the `rate`. The rule is meant for inputs x between 0 and 1, such as a competitive layer gives, and
    for a layer with no bias.
    """
    return rate * x * (d - w)


def _empty_residue(w: Array) -> Array:
    """Return an array with a place for each input and, last, one for the bias's input."""
    return np.zeros(w.shape[1] + 1)


@layer_rule(state={"residue": _empty_residue}, untraced=["residue"], advice=_rate_advice)
def Sanger(w: Array, b: Array, x: Array, y: Array, residue: Array, rate: float = 0.01) -> None:
    """This is Oja's rule for a layer: each neuron learns from what those before it leave unexplained.

        Δwⱼ = η·yⱼ·rⱼ      rⱼ = x − y₁·w₁ − … − yⱼ·wⱼ

    η is the `rate`, wⱼ holds the weights of neuron j, and rⱼ is the `residue` of the input x. Linear neurons
    find the principal components of centred inputs, in order (Sanger, 1989).

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(2, [layers.Dense(2, bias=False)], random_state=0)
    >>> _ = train(net, Sanger(), [[0, 2], [0, -2], [1, 0], [-1, 0]], epochs=1000)
    >>> abs(net.layers[0].weights).round(2)
    array([[0., 1.],
           [1., 0.]])
    """
    _start_residue(residue, x, b)
    for j in range(len(y)):
        _deflate_and_learn(w, b, j, y[j], residue, rate)


@layer_rule(
    state={"residue": _empty_residue, "power": lambda w: np.zeros(len(w))},
    untraced=["residue"],
    limits={"rate": "[0, 1]"},
)
def NormalisedSanger(
    w: Array, b: Array, x: Array, y: Array, residue: Array, power: Array, rate: float = 0.01
) -> None:
    """This is Sanger's rule with a rate for each neuron, so that it learns weak components as fast as strong.

        Δpⱼ = η·(yⱼ² − pⱼ)      ηⱼ = η / max(pⱼ, 2η·|r|²)

    η is the `rate`, and ηⱼ takes its place in Sanger's rule for neuron j. pⱼ is the recent `power` of that
    neuron's output, and r is the `residue` that the neurons before it leave of x. The second term of the
    maximum keeps one large sample from causing a huge step. The scale of the inputs makes no difference.
    """
    _start_residue(residue, x, b)
    for j in range(len(y)):
        power[j] += rate * (y[j] * y[j] - power[j])
        divisor = max(power[j], 2 * rate * squared_length(residue), MIN_DIVISOR)
        _deflate_and_learn(w, b, j, y[j], residue, rate / divisor)


def _start_residue(residue: Array, x: Array, b: Array) -> None:
    """Set r = x. Its last entry is the bias's input, which is 1 if the layer has biases."""
    for i in range(len(x)):
        residue[i] = x[i]
    residue[len(x)] = 1.0 if len(b) else 0.0


def _deflate_and_learn(w: Array, b: Array, j: int, y: float, residue: Array, rate: float) -> None:
    """Take neuron j's part out of the residue, r ← r − y·wⱼ, and then change the neuron by Δwⱼ = η·y·r."""
    for i in range(w.shape[1]):
        residue[i] -= y * w[j, i]
        w[j, i] += rate * y * residue[i]
    if len(b):
        residue[-1] -= y * b[j]
        b[j] += rate * y * residue[-1]
