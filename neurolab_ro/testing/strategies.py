"""Hypothesis strategies. Their numbers are short decimals, so a counter-example can be worked by hand.

A size is a whole number, or a pair (least, most).
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

Size = int | tuple[int, int]


def sizes(name: str, size: Size, least: int = 1) -> st.SearchStrategy[int]:
    """The whole numbers that a size allows."""
    low, high = size if isinstance(size, tuple | list) else (size, size)
    return st.integers(check_integer(name, low, least), check_integer(name, high, low))


@st.composite
def arrays(draw: st.DrawFn, *shape: Size) -> Array:
    """Arrays of tenths between −1 and 1, with a size for each axis."""
    sides = [draw(sizes("Each side", side, 0)) for side in shape]
    tenths = draw(st.lists(st.integers(-10, 10), min_size=prod(sides), max_size=prod(sides)))
    return np.reshape(tenths, sides) / 10


class Separable(NamedTuple):
    """Samples `x` with classes `d`, and a plane that separates them: d = 1 where weights·x + bias > 0."""

    x: Array
    d: Array
    weights: Array
    """Of unit length."""
    bias: float
    margin: float
    """The distance from the plane to the nearest sample."""


@st.composite
def separable_sets(
    draw: st.DrawFn,
    samples: Size = (2, 20),
    inputs: Size = (1, 4),
    margin: float = 0.1,
    bipolar: bool = False,
) -> Separable:
    """Two classes, 0 (or −1, if `bipolar`) and 1, both present, each at least `margin` from a plane."""
    x = draw(arrays(draw(sizes("samples", samples, 2)), draw(sizes("inputs", inputs))))
    normal, bias = draw(arrays(x.shape[1])), float(draw(arrays())) / 2
    normal[0] += not normal.any()
    normal /= np.linalg.norm(normal)
    height = x @ normal + bias
    side = np.where(height >= 0, 1.0, -1.0)
    if (side == side[0]).all():
        side[-1] *= -1
    # A sample that is too near the plane, or on the wrong side of it, moves out to the margin.
    x += np.outer(side * np.maximum(check_number("margin", margin, "(0, inf)") - side * height, 0), normal)
    d = side if bipolar else (side + 1) / 2
    return Separable(x, d, normal, bias, float(np.abs(x @ normal + bias).min()))


@st.composite
def patterns(draw: st.DrawFn, count: Size = (1, 4), length: Size = (4, 16), bipolar: bool = True) -> Array:
    """Different patterns of ±1, or else of 0 and 1, a row each: what an associative memory stores."""
    width, rows = draw(sizes("length", length)), draw(sizes("count", count))
    if rows > 2**width:
        raise InputError(
            f"There are not {rows} different patterns of length {width}. Allow longer ones only."
        )
    codes = draw(st.lists(st.integers(0, 2**width - 1), min_size=rows, max_size=rows, unique=True))
    bits = np.array([[code >> k & 1 for k in range(width)] for code in codes], dtype=float)
    return 2 * bits - 1 if bipolar else bits


@st.composite
def networks(draw: st.DrawFn, layers: Sequence[Layer] | None = None, inputs: Size = (1, 3)) -> Network:
    """Networks of the given layers, with weights between −1 and 1. By default, tanh and then linear."""
    if layers is None:
        layers = [Dense(draw(st.integers(1, 3)), tanh), Dense(draw(st.integers(1, 2)), linear)]
    network = Network(draw(sizes("inputs", inputs)), layers, random_state=0)
    network.parameters = draw(arrays(len(network.parameters)))
    for layer in network.layers:
        if isinstance(layer.description, Symmetric):
            layer.weights = np.tril(layer.weights) + np.tril(layer.weights).T
    return network


@st.composite
def series(draw: st.DrawFn, length: Size = (20, 100), period: Size = (2, 12)) -> Array:
    """Time series that add a level, a trend, a repeating season and noise. Any of them may be absent."""
    t = np.arange(draw(sizes("length", length)))
    (level, trend, noise), season = draw(arrays(3)), draw(arrays(draw(sizes("period", period))))
    shocks = np.random.default_rng(draw(st.integers(0, 1000))).normal(size=len(t))
    return (10 * level + trend * t / 10 + season[t % len(season)] + noise * shocks).round(2)
