"""How far inputs lie from prototypes: what every layer that responds to nearness starts from.

`squared_distances` and `closest` are for a layer's or a rule's compiled functions, and check nothing.
The others are for Python, and take many inputs at once.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, kernel
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

BLOCK = 32_768
"""About how many distances are held at a time."""
TILE = 128


def squared_distances(weights: Array, x: Array, v: Array) -> None:
    """vⱼ = |x − wⱼ|², for each row wⱼ of the weights. Four sums at a time keep the processor busy."""
    for j in range(0, len(v) - 3, 4):
        a = b = c = d = 0.0
        for i in range(len(x)):
            a += (x[i] - weights[j, i]) ** 2
            b += (x[i] - weights[j + 1, i]) ** 2
            c += (x[i] - weights[j + 2, i]) ** 2
            d += (x[i] - weights[j + 3, i]) ** 2
        v[j], v[j + 1], v[j + 2], v[j + 3] = a, b, c, d
    for j in range(len(v) - len(v) % 4, len(v)):
        a = 0.0
        for i in range(len(x)):
            a += (x[i] - weights[j, i]) ** 2
        v[j] = a


def index_of_smallest(v: Array) -> int:
    """The index of the smallest of some distances, which are never negative; of equals, the first."""
    least, winner = _rank(v[0]), len(v) - 1
    for j in range(len(v)):
        least = min(least, _rank(v[j]))
    for j in range(len(v)):
        winner = min(winner, j if _rank(v[j]) == least else len(v))
    return winner


def _rank(distance: float) -> Any:
    """Its bits as an integer. They have the same order, and a search among integers vectorises."""
    return np.float64(distance).view(np.int64)


def _checked(weights: Array, x: Array) -> list[Array]:
    if x.ndim != 2 or weights.ndim != 2 or x.shape[1] != weights.shape[1]:
        raise InputError(f"x has shape {x.shape} and the prototypes {weights.shape}. Give both one width.")
    return [np.require(array, np.float64, ("C", "W", "A")) for array in (weights, x)]


def _finite(squares: Array) -> Array:
    if not np.isfinite(squares.max(initial=0)):
        raise InputError("x lies so far from the prototypes that its distance overflows. Scale it.")
    return squares


def distance_blocks(weights: Array, x: Array) -> Iterator[Array]:
    """The squared distances of a few rows of x at a time, as tables of shape (rows, prototypes)."""
    weights, x = _checked(weights, x)
    for piece in split_rows(len(x), min(BLOCK // len(weights), WORK_PER_CALL // weights.size)):
        block = np.empty((piece.stop - piece.start, len(weights)))
        _fill(weights, x[piece], block)
        yield _finite(block)


def nearest_prototypes(weights: Array, x: Array) -> tuple[Indices, Array]:
    """For each row of x, the nearest prototype and its squared distance.

    >>> nearest_prototypes(np.array([[0.0], [10.0]]), np.array([[1.0], [7.0]]))
    (array([0, 1]), array([1., 9.]))
    """
    weights, x = _checked(weights, x)
    winners, squares, tile = (
        np.zeros(len(x), dtype=np.intp),
        np.empty(len(x)),
        np.empty((x.shape[1] + 1, TILE)),
    )
    for piece in split_rows(len(x), max(WORK_PER_CALL // weights.size, TILE)):
        _find_nearest(weights, x[piece], tile, winners[piece], squares[piece])
    return winners, _finite(squares)


@kernel
def _find_nearest(weights: Array, x: Array, tile: Array, winners: Indices, squares: Array) -> None:
    """Some rows at a time are turned into columns, so that the loops are long however few the inputs are."""
    sums = tile[-1]
    for start in range(0, len(x), TILE):
        won, least = winners[start : start + TILE], squares[start : start + TILE]
        for t in range(len(won)):
            least[t] = np.inf
            for i in range(x.shape[1]):
                tile[i, t] = x[start + t, i]
        for j in range(len(weights)):
            for t in range(len(won)):
                sums[t] = 0.0
            for i in range(x.shape[1]):
                weight = weights[j, i]
                for t in range(len(won)):
                    sums[t] += (tile[i, t] - weight) ** 2
            for t in range(len(won)):
                won[t] = j if sums[t] < least[t] else won[t]
                least[t] = sums[t] if sums[t] < least[t] else least[t]


@kernel
def _fill(weights: Array, x: Array, block: Array) -> None:
    for t in range(len(x)):
        squared_distances(weights, x[t], block[t])
