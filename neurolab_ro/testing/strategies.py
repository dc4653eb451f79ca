"""Hypothesis strategies, which generate arrays, training sets, networks and series for property tests.

Their numbers are short decimals, so that a counter-example can be worked through by hand. Wherever they take
a size, that is a whole number or a pair (minimum, maximum).
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.network import Network
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

Size = int | tuple[int, int]

TENTHS_IN_ONE = 10
"""Numbers are drawn as whole numbers of tenths, which Hypothesis shrinks toward 0."""
MAX_HIDDEN = 3
"""The default network has at most so many hidden neurons, which is few enough to follow by hand."""
MAX_LEVEL = 10
"""The level of a series lies between minus and plus this."""
MAX_TREND = 0.1
"""The trend of a series rises or falls by at most so much in a step."""
MAX_NOISE_SEED = 1000
"""The noise of a series comes from a seed up to this, so that Hypothesis has just one number to shrink."""


def sizes(name: str, size: Size, minimum: int = 1) -> st.SearchStrategy[int]:
    """Generate the whole numbers that a size allows. A size below `minimum` is refused, under this name."""
    if not isinstance(size, tuple | list):
        size = (size, size)
    low, high = size
    return st.integers(check_integer(name, low, minimum), check_integer(name, high, low))


def tenths(limit: int) -> st.SearchStrategy[float]:
    """Generate the multiples of 0.1 between −limit and limit."""
    max_count = limit * TENTHS_IN_ONE
    return st.integers(-max_count, max_count).map(lambda count: count / TENTHS_IN_ONE)


@st.composite
def arrays(draw: st.DrawFn, *shape: Size) -> Array:
    """Generate arrays of tenths between −1 and 1. Give a size for each axis."""
    lengths = [draw(sizes("Each side", size, minimum=0)) for size in shape]
    count = prod(lengths)
    whole_numbers = st.integers(-TENTHS_IN_ONE, TENTHS_IN_ONE)
    entries = draw(st.lists(whole_numbers, min_size=count, max_size=count))
    return np.reshape(entries, lengths) / TENTHS_IN_ONE


class Separable(NamedTuple):
    """Samples `x` with classes `d`, and a plane that separates them: d = 1 where weights·x + bias > 0."""

    x: Array
    d: Array
    weights: Array
    """The plane's normal vector, which has length 1."""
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
    """Generate training sets of two linearly separable classes, with `samples` rows of `inputs` numbers.

    Both classes are present, and every sample lies at least `margin` from the plane between them. The classes
    are 0 and 1, or −1 and 1 if `bipolar` is set.
    """
    margin = check_number("margin", margin, "(0, inf)")
    sample_count = draw(sizes("samples", samples, minimum=2))
    input_count = draw(sizes("inputs", inputs))
    x = draw(arrays(sample_count, input_count))

    weights = draw(arrays(input_count))
    if not weights.any():
        weights[0] = 1.0
    weights /= np.linalg.norm(weights)
    bias = float(draw(arrays())) / 2

    signed_distances = x @ weights + bias
    sides = np.where(signed_distances >= 0, 1.0, -1.0)
    if (sides == sides[0]).all():
        sides[-1] = -sides[-1]  # The last sample then makes up the other class.

    # A sample that is too near the plane, or on the wrong side of it, moves out to the margin.
    shortfalls = np.maximum(margin - sides * signed_distances, 0)
    x += np.outer(sides * shortfalls, weights)

    d = sides if bipolar else np.where(sides > 0, 1.0, 0.0)
    smallest_distance = np.abs(x @ weights + bias).min()
    return Separable(x, d, weights, bias, float(smallest_distance))


@st.composite
def patterns(draw: st.DrawFn, count: Size = (1, 4), length: Size = (4, 16), bipolar: bool = True) -> Array:
    """Generate `count` different patterns of `length` units, one in each row, for an associative memory.

    The units are −1 or 1. If `bipolar` is false, they are 0 or 1.
    """
    unit_count = draw(sizes("length", length))
    pattern_count = draw(sizes("count", count))
    possible_patterns = 2**unit_count
    if pattern_count > possible_patterns:
        raise InputError(
            f"There are not {pattern_count} different patterns of length {unit_count}. "
            "Allow longer ones only."
        )
    # Each pattern is drawn as a whole number, whose binary digits are its units.
    any_code = st.integers(0, possible_patterns - 1)
    codes = draw(st.lists(any_code, min_size=pattern_count, max_size=pattern_count, unique=True))
    bits = np.empty((pattern_count, unit_count))
    for row, code in enumerate(codes):
        for unit in range(unit_count):
            bits[row, unit] = (code // 2**unit) % 2
    return 2 * bits - 1 if bipolar else bits


@st.composite
def networks(draw: st.DrawFn, layers: Sequence[Any] | None = None, inputs: Size = (1, 3)) -> Network:
    """Generate networks of the given `layers`, with all weights between −1 and 1, the frozen ones included.

    `layers` may hold whatever `Network` takes. By default it is a tanh layer and then a linear one. `inputs`
    is the number of inputs, unless the list begins with a network, which has its own.
    """
    if layers is None:
        hidden_size = draw(st.integers(1, MAX_HIDDEN))
        output_size = draw(st.integers(1, 2))
        layers = [Dense(hidden_size, tanh), Dense(output_size, linear)]
    if isinstance(layers, Sequence) and layers and isinstance(layers[0], Network):
        inputs = layers[0].inputs
    network = Network(draw(sizes("inputs", inputs)), layers, random_state=0)
    network.parameters = draw(arrays(len(network.parameters)))
    for layer in network.layers:
        if isinstance(layer.description, Symmetric):
            lower_triangle = np.tril(layer.weights)
            layer.weights = lower_triangle + lower_triangle.T
    return network


@st.composite
def series(draw: st.DrawFn, length: Size = (20, 100), period: Size = (2, 12)) -> Array:
    """Generate time series of `length` values, rounded to two decimals.

    Each is the sum of a level, a trend, a season that repeats after `period` steps, and Gaussian noise. Any
    of the four may be zero.
    """
    t = np.arange(draw(sizes("length", length)))
    level = MAX_LEVEL * draw(tenths(1))
    trend = MAX_TREND * draw(tenths(1)) * t
    noise_size = draw(tenths(1))
    one_period = draw(arrays(draw(sizes("period", period))))
    season = one_period[t % len(one_period)]
    rng = np.random.default_rng(draw(st.integers(0, MAX_NOISE_SEED)))
    noise = noise_size * rng.normal(size=len(t))
    return (level + trend + season + noise).round(2)
