"""Compares a hand-written derivative with the slope that central differences measure.

    ∂f/∂xᵢ ≈ (f(x + h·uᵢ) − f(x − h·uᵢ)) / 2h

Here h is a small step, and uᵢ is the vector with a 1 in place i and zeros elsewhere.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array, Flags

STEP = 1e-6
"""This is h. A larger step would measure curvature too, and a smaller one would magnify rounding errors."""
RELATIVE_TOLERANCE = 1e-4
"""A derivative may differ from the measured slope by this share of the slope."""
ABSOLUTE_TOLERANCE = 1e-7
"""It may also differ by this much times 1 + |f|, since the rounding errors grow with f."""
MIN_SHIFT = 0.005
"""A nearby point lies at least so far off in each coordinate, which is far more than h."""
MAX_SHIFT = 0.02
"""It lies at most so far off, which is well short of the next tenth, where the next corner may be."""
DIRECTIONS = 2
"""A wrong entry shows in nearly every random direction. A second one guards against bad luck."""

ScalarFunction = Callable[[Array], float]
Gradient = Callable[[Array], Array]


class Mismatch(NamedTuple):
    """An entry of a gradient that is wrong: its position, the value that was claimed, and the true slope."""

    position: int
    claimed: float
    measured: float


class _Comparison(NamedTuple):
    """The claimed and the measured gradient at one point, and a flag for each entry in which they differ."""

    claimed: Array
    measured: Array
    differs: Flags


def find_mismatch(function: ScalarFunction, gradient: Gradient, point: Array) -> Mismatch | None:
    """Return the first entry in which `gradient` is not the slope of `function` at this point, or None.

    On a corner or a jump, such as relu has at 0, there is no slope to measure. So a mismatch counts only if
    it is also found at a nearby point, or if the claimed value is not even finite.
    """
    here = _compare(function, gradient, point)
    if not here.differs.any():
        return None
    nearby = _compare(function, gradient, near(point))
    for i in np.flatnonzero(here.differs):
        if nearby.differs[i] or not np.isfinite(here.claimed[i]):
            return Mismatch(int(i), here.claimed[i], here.measured[i])
    return None


def near(point: Array) -> Array:
    """Return a point close by, which does not lie on the same corners and jumps."""
    return point + np.random.default_rng(0).uniform(MIN_SHIFT, MAX_SHIFT, len(point))


def agrees_in_some_directions(function: ScalarFunction, gradient: Gradient, point: Array) -> bool:
    """Compare a gradient with the slopes along a few random directions, which is quick for any size."""
    directions = np.random.default_rng(0).uniform(-1, 1, (len(point), DIRECTIONS))

    def along(steps: Array) -> float:
        return function(point + directions @ steps)

    def slopes(steps: Array) -> Array:
        return gradient(point + directions @ steps) @ directions

    return find_mismatch(along, slopes, np.zeros(DIRECTIONS)) is None


def _compare(function: ScalarFunction, gradient: Gradient, point: Array) -> _Comparison:
    """Measure the slope along each axis, and compare it with the claimed gradient."""
    measured = np.empty(len(point))
    for i in range(len(point)):
        step = STEP * (np.arange(len(point)) == i)
        rise = function(point + step) - function(point - step)
        measured[i] = rise / (2 * STEP)
    claimed = gradient(point)
    tolerance = ABSOLUTE_TOLERANCE * (1 + abs(function(point)))
    agrees = np.isclose(claimed, measured, rtol=RELATIVE_TOLERANCE, atol=tolerance)
    return _Comparison(claimed, measured, differs=~agrees)
