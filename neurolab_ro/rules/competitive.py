"""In competitive learning the winner moves toward the input, alone or with its neighbours.

These rules train a `layers.Competitive`. Each row wⱼ of its weights is a prototype, vⱼ = |x − wⱼ|² is that
prototype's squared distance from the input x, and yⱼ is 1 for the nearest prototype and 0 for all others.
"""

import math

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.core.network import LayerView
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.engine.exponential import fast_exp
from neurolab_ro.layers.competitive import Competitive as CompetitiveLayer
from neurolab_ro.rules.updates import move_toward
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array

CUTOFF_RADII = 3.0
"""Kohonen's neighbourhood ends so many radii from the winner. It has fallen to 1% there."""
MIN_SQUARED_RADIUS = 1e-9
"""A smaller σ² is raised to this, so that a radius of 0 causes no division by zero."""
CUTOFF_TOLERANCE = 1e-9
"""A neuron that sits exactly at the cutoff counts as inside it, despite rounding up to this size."""


def _check_competitive(layer: LayerView) -> LayerView:
    """Return the layer, provided that it is a `layers.Competitive`."""
    if not isinstance(layer.description, CompetitiveLayer):
        raise PartError(
            f"This rule needs the distances and places of a layers.Competitive, which {layer} is not. "
            "Use that layer, or train this one with rules.Instar."
        )
    return layer


def _overshoot_advice(rule: Rule, task: Task) -> str:
    return "the prototypes overshoot their inputs. Keep the rate between 0 and 1, and scale huge inputs."


@layer_rule(
    state={"share": lambda layer: np.ones(_check_competitive(layer).size)},
    limits={"rate": "[0, 1]", "conscience": "[0, 1]", "memory": "[1, inf)"},
    advice=_overshoot_advice,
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

        Δwₖ = η·(x − wₖ)      where the winner k has the smallest (1 − c + c·sⱼ)·|x − wⱼ|²

    η is the `rate`. A neuron that starts far from the data never wins, and is called dead. The `conscience` c
    prevents that by handicapping the neurons that win often (DeSieno, 1988). At c = 0 the nearest neuron
    wins, and at c = 1 none stays dead.

    sⱼ is neuron j's `share` of the recent wins, where 1 is a fair share. It remembers about `memory` wins for
    each neuron. As in frequency-sensitive learning (Ahalt and others, 1990) the handicap multiplies the
    distance, so it suits inputs of any scale.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Competitive(2)])
    >>> net.layers[0].weights = [[0], [10]]
    >>> _ = train(net, Competitive(rate=0.5), [4], epochs=1)
    >>> net.parameters
    array([ 2., 10.])
    """
    winner = 0
    smallest_distance = math.inf
    for j in range(len(v)):
        handicap = 1 - conscience + conscience * share[j]
        distance = handicap * v[j]
        if distance < smallest_distance:
            winner = j
            smallest_distance = distance

    move_toward(w, winner, x, rate)

    # All shares fade a little, and the winner gains what they lose. Their mean therefore stays at 1.
    decay = 1 - 1 / (memory * len(v))
    for j in range(len(v)):
        share[j] *= decay
    share[winner] += 1 / memory


@layer_rule(
    state={"places": lambda layer: _check_competitive(layer).positions.T, "h": lambda w: np.zeros(len(w))},
    untraced=["places"],
    limits={"rate": "[0, 1]", "radius": "[0, inf)"},
    advice=_overshoot_advice,
)
def Kohonen(
    w: Array, x: Array, y: Array, places: Array, h: Array, rate: float = 0.1, radius: float = 1.0
) -> None:
    """The winner takes its neighbours along, so that neighbours come to stand for similar inputs.

        Δwⱼ = η·hⱼ·(x − wⱼ)      hⱼ = exp(−rⱼ² / 2σ²)

    η is the `rate`, and h is the neighbourhood function. rⱼ is how far neuron j sits from the winner on the
    map, and σ is the `radius`. Beyond 3σ, hⱼ is zero. A wide radius orders the map, and a narrow one fits it
    to the data, so give a schedule that shrinks (Kohonen, 1982).

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Competitive(3)])
    >>> net.layers[0].weights = [[0], [10], [20]]
    >>> _ = train(net, Kohonen(rate=0.5, radius=1), [4], epochs=1)
    >>> net.parameters.round(2)
    array([ 2.  ,  8.18, 18.92])
    """
    _fill_neighbourhood(h, y, places, radius)
    for j in range(len(h)):
        if h[j] > 0:
            move_toward(w, j, x, rate * h[j])


def _fill_neighbourhood(h: Array, y: Array, places: Array, radius: float) -> None:
    """Set hⱼ = exp(−rⱼ² / 2σ²) for each neuron. Column j of `places` is its position: across, and then up."""
    # Only the winner's y is not zero, so these sums give the winner's position.
    winner_across = 0.0
    winner_up = 0.0
    for j in range(len(y)):
        winner_across += y[j] * places[0, j]
        winner_up += y[j] * places[1, j]

    steepness = 1 / (2 * max(radius**2, MIN_SQUARED_RADIUS))
    squared_cutoff = (CUTOFF_RADII * radius) ** 2 + CUTOFF_TOLERANCE
    for j in range(len(y)):
        r_squared = (places[0, j] - winner_across) ** 2 + (places[1, j] - winner_up) ** 2
        h[j] = fast_exp(-steepness * r_squared) if r_squared <= squared_cutoff else 0.0
