"""Hebb's rule, and the ways to keep its weights from growing without end. η is the rate throughout."""

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.engine.exponential import fast_tanh
from neurolab_ro.utils.types import Array


def _unbounded(rule: Rule, task: Task) -> str:
    return "nothing limits these weights. Train for fewer epochs, use a bounded neuron, or use Oja's rule."


def _too_fast(rule: Rule, task: Task) -> str:
    return "rate·|x|² must stay well below 1. Lower the rate, scale the inputs, or use NormalisedSanger."


@local_rule(advice=_unbounded)
def Hebb(x: float, y: float, rate: float = 0.01) -> float:
    """A connection grows when its two ends are active together (Hebb, 1949).

        Δw = η·y·x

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
    """Hebb's rule on signals that saturate, so that no sample changes a weight by more than η.

        Δw = η·S(y)·S(x)      S(u) = tanh(gain·u)

    With a high gain it counts how often the two signs agree.
    """
    return rate * fast_tanh(gain * y) * fast_tanh(gain * x)


@local_rule(limits={"decay": "[0, 1]"}, advice=_unbounded)
def HebbWithDecay(w: float, x: float, y: float, rate: float = 0.01, decay: float = 0.01) -> float:
    """Hebb's rule with forgetting: each sample also takes away a share γ of the weight.

        Δw = η·y·x − γ·w

    While |y·x| ≤ 1, no weight grows past η/γ. A linear neuron's y has no such limit.
    """
    return rate * y * x - decay * w


@local_rule
def AntiHebb(x: float, y: float, rate: float = 0.01) -> float:
    """A connection weakens when its two ends are active together.

        Δw = −η·y·x

    A linear neuron falls silent for the inputs that it has seen, and still answers to what is new.
    """
    return -rate * y * x


@local_rule(advice=_too_fast)
def Oja(w: float, x: float, y: float, rate: float = 0.01) -> float:
    """Hebb's rule with a decay that keeps the weights at unit length.

        Δw = η·y·(x − y·w)

    A linear neuron turns toward the first principal component of centred inputs (Oja, 1982).
    """
    return rate * y * (x - y * w)


@local_rule(limits={"rate": "[0, 1]"})
def Instar(w: float, x: float, y: float, rate: float = 0.1) -> float:
    """The weights *into* an active neuron copy the input, which it learns to recognise (Grossberg).

        Δw = η·y·(x − w)

    It is meant for outputs between 0 and 1.
    """
    return rate * y * (x - w)


@local_rule(limits={"rate": "[0, 1]"})
def Outstar(w: float, x: float, d: float, rate: float = 0.1) -> float:
    """The weights *out of* an active input copy the pattern d, which it learns to recall (Grossberg).

        Δw = η·x·(d − w)

    It is meant for inputs between 0 and 1, such as a competitive layer gives, and a layer with no bias.
    """
    return rate * x * (d - w)


def _residue(w: Array) -> Array:
    """Room for the inputs and, last, the bias's input of 1."""
    return np.zeros(w.shape[1] + 1)


def _begin(residue: Array, x: Array, b: Array) -> None:
    for i in range(len(x)):
        residue[i] = x[i]
    residue[len(x)] = 1.0 if len(b) else 0.0


def _explain(w: Array, b: Array, j: int, y: float, residue: Array, rate: float) -> None:
    """Take neuron j's part out of the residue, and let it learn from what is left."""
    for i in range(w.shape[1]):
        residue[i] -= y * w[j, i]
        w[j, i] += rate * y * residue[i]
    if len(b):
        residue[-1] -= y * b[j]
        b[j] += rate * y * residue[-1]


@layer_rule(state={"residue": _residue}, untraced=["residue"], advice=_too_fast)
def Sanger(w: Array, b: Array, x: Array, y: Array, residue: Array, rate: float = 0.01) -> None:
    """Oja's rule for a layer: each neuron learns from what those before it leave unexplained.

        Δwⱼ = η·yⱼ·(x − y₁·w₁ − … − yⱼ·wⱼ)

    Linear neurons find the principal components of centred inputs, in order (Sanger, 1989).

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(2, [layers.Dense(2, bias=False)], random_state=0)
    >>> _ = train(net, Sanger(), [[0, 2], [0, -2], [1, 0], [-1, 0]], epochs=1000)
    >>> abs(net.layers[0].weights).round(2)
    array([[0., 1.],
           [1., 0.]])
    """
    _begin(residue, x, b)
    for j in range(len(y)):
        _explain(w, b, j, y[j], residue, rate)


@layer_rule(
    state={"residue": _residue, "power": lambda w: np.zeros(len(w))},
    untraced=["residue"],
    limits={"rate": "[0, 1]"},
)
def NormalisedSanger(
    w: Array, b: Array, x: Array, y: Array, residue: Array, power: Array, rate: float = 0.01
) -> None:
    """Sanger's rule with a rate for each neuron, so that weak components are learned as fast as strong ones.

        Δpⱼ = η·(yⱼ² − pⱼ)      ηⱼ = η / max(pⱼ, 2η·|rⱼ|²)

    pⱼ is the recent power of the neuron's output, and rⱼ what the neurons before it leave of x. The second
    term keeps one large sample from throwing the weights. The scale of the inputs makes no difference.
    """
    _begin(residue, x, b)
    for j in range(len(y)):
        power[j] += rate * (y[j] * y[j] - power[j])
        left = 0.0
        for i in range(len(residue)):
            left += residue[i] * residue[i]
        _explain(w, b, j, y[j], residue, rate / max(power[j], 2 * rate * left, 1e-300))
