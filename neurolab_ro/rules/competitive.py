"""Competitive learning: the winner moves toward the input, alone or with its neighbours."""

from math import inf
from typing import Any

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.engine.exponential import fast_exp
from neurolab_ro.layers.competitive import Competitive as CompetitiveLayer
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array

REACH = 3.0
"""How many radii from the winner Kohonen's neighbourhood ends. It has fallen to 1% there."""


def move(w: Array, j: int, x: Array, fraction: float) -> None:
    """Move prototype j a fraction of the way to x. A negative fraction pushes it away."""
    for i in range(len(x)):
        w[j, i] += fraction * (x[i] - w[j, i])


def _competing(layer: Any) -> Any:
    if not isinstance(layer.description, CompetitiveLayer):
        raise PartError(
            f"This rule needs the distances and places of a layers.Competitive, which {layer} is not. "
            "Use that layer, or train this one with rules.Instar."
        )
    return layer


def _advice(rule: Any, task: Any) -> str:
    return "the prototypes overshoot their inputs. Keep the rate between 0 and 1, and scale huge inputs."


@layer_rule(
    state={"share": lambda layer: np.ones(_competing(layer).size)},
    limits={"rate": "[0, 1]", "conscience": "[0, 1]", "memory": "[1, inf)"},
    advice=_advice,
)
def Competitive(
    w: Array,
    x: Array,
    v: Array,
    share: Array,
    rate: float = 0.1,
    conscience: float = 0.0,
    memory: float = 20.0,
) -> None:
    """The winner moves toward the input, and no other neuron moves (Rumelhart and Zipser, 1985).

        Δwₖ = η·(x − wₖ)      k has the smallest (1 − c + c·sⱼ)·|x − wⱼ|²

    A neuron that starts far from the data never wins: it is dead. The conscience c handicaps those that
    win often (DeSieno, 1988). sⱼ is a neuron's share of the recent wins, 1 being fair, and "recent" is about
    `memory` wins for each neuron. As in frequency-sensitive learning (Ahalt and others, 1990) the handicap
    multiplies, so it suits inputs of any scale. At c = 0 the nearest wins; at c = 1 none stays dead.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Competitive(2)])
    >>> net.layers[0].weights = [[0], [10]]
    >>> _ = train(net, Competitive(rate=0.5), [4], epochs=1)
    >>> net.parameters
    array([ 2., 10.])
    """
    winner, least = 0, inf
    for j in range(len(v)):
        handicapped = (1 - conscience + conscience * share[j]) * v[j]
        if handicapped < least:
            winner, least = j, handicapped
    move(w, winner, x, rate)
    kept = 1 - 1 / (memory * len(v))
    for j in range(len(v)):
        share[j] *= kept
    share[winner] += 1 / memory


@layer_rule(
    state={"places": lambda layer: _competing(layer).positions.T, "h": lambda w: np.zeros(len(w))},
    untraced=["places"],
    limits={"rate": "[0, 1]", "radius": "[0, inf)"},
    advice=_advice,
)
def Kohonen(
    w: Array, x: Array, y: Array, places: Array, h: Array, rate: float = 0.1, radius: float = 1.0
) -> None:
    """The winner takes its neighbours along, so that neighbours come to stand for similar inputs.

        Δwⱼ = η·hⱼ·(x − wⱼ)      hⱼ = exp(−rⱼ² / 2σ²)

    rⱼ is how far neuron j sits from the winner on the map, and σ is the radius. Beyond 3σ, hⱼ is zero. A
    wide radius orders the map and a narrow one fits it, so give a schedule that shrinks (Kohonen, 1982).

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Competitive(3)])
    >>> net.layers[0].weights = [[0], [10], [20]]
    >>> _ = train(net, Kohonen(rate=0.5, radius=1), [4], epochs=1)
    >>> net.parameters.round(2)
    array([ 2.  ,  8.18, 18.92])
    """
    across = up = 0.0
    for j in range(len(y)):  # only the winner's y is not zero
        across += y[j] * places[0, j]
        up += y[j] * places[1, j]
    steepness, edge = 0.5 / max(radius * radius, 1e-9), (REACH * radius) ** 2
    for j in range(len(y)):
        r2 = (places[0, j] - across) ** 2 + (places[1, j] - up) ** 2
        h[j] = fast_exp(-steepness * r2) if r2 <= edge + 1e-9 else 0.0
    for j in range(len(y)):
        if h[j] > 0:
            move(w, j, x, rate * h[j])
