"""Fast ways to find how far inputs lie from prototypes, which are the rows of a matrix of weights.

`squared_distances` and `index_of_smallest` are for the compiled functions of a layer or a rule, and check
nothing. `distance_blocks` and `nearest_prototypes` are called from Python, with many inputs at once.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, kernel
from neurolab_ro.engine.vectors import aligned_empty
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

DISTANCES_PER_BLOCK = 32_768
"""About this many distances are held at a time, so that the memory needed does not grow with the data."""
ROWS_PER_TILE = 128
"""The search for the nearest prototypes takes this many rows together. It is the inner loops' length."""
SUMS_AT_ONCE = 4
"""`squared_distances` builds this many sums side by side, so that no addition waits for the one before."""


def squared_distances(weights: Array, x: Array, v: Array) -> None:
    """Set vⱼ = |x − wⱼ|² for each row wⱼ of the weights."""
    for j in range(0, len(v) - (SUMS_AT_ONCE - 1), SUMS_AT_ONCE):
        last = j + SUMS_AT_ONCE - 1
        first_sum = 0.0
        second_sum = 0.0
        third_sum = 0.0
        last_sum = 0.0
        for i in range(len(x)):
            first_sum += (x[i] - weights[j, i]) ** 2
            second_sum += (x[i] - weights[j + 1, i]) ** 2
            third_sum += (x[i] - weights[j + 2, i]) ** 2
            last_sum += (x[i] - weights[last, i]) ** 2
        v[j] = first_sum
        v[j + 1] = second_sum
        v[j + 2] = third_sum
        v[last] = last_sum
    left_over = len(v) % SUMS_AT_ONCE
    for j in range(len(v) - left_over, len(v)):
        total = 0.0
        for i in range(len(x)):
            total += (x[i] - weights[j, i]) ** 2
        v[j] = total


def index_of_smallest(v: Array) -> int:
    """Return the index of the smallest of some distances, which are never negative. A tie goes to the first.

    One loop finds the smallest value and another finds its place, because each of those vectorises.
    """
    smallest = _as_integer(v[0])
    for j in range(len(v)):
        smallest = min(smallest, _as_integer(v[j]))
    winner = len(v) - 1
    for j in range(len(v)):
        candidate = j if _as_integer(v[j]) == smallest else len(v)
        winner = min(winner, candidate)
    return winner


def _as_integer(distance: float) -> Any:
    """Return a distance's bits as an integer. The order is the same, and integers are searched faster."""
    return np.float64(distance).view(np.int64)


def distance_blocks(weights: Array, x: Array) -> Iterator[Array]:
    """Yield the squared distances of a few rows of x at a time, as tables of shape (rows, prototypes)."""
    weights, x = _checked_tables(weights, x)
    rows_per_block = min(DISTANCES_PER_BLOCK // len(weights), WORK_PER_CALL // weights.size)
    for rows in split_rows(len(x), rows_per_block):
        block = np.empty((rows.stop - rows.start, len(weights)))
        _fill_block(weights, x[rows], block)
        _refuse_overflow(block)
        yield block


@kernel
def _fill_block(weights: Array, x: Array, block: Array) -> None:
    for t in range(len(x)):
        squared_distances(weights, x[t], block[t])


class Nearest(NamedTuple):
    """For each row of some inputs, the index of the nearest prototype and the squared distance to it."""

    winners: Indices
    squared_distances: Array


def nearest_prototypes(weights: Array, x: Array) -> Nearest:
    """Return the nearest prototype to each row of x, and its squared distance. A tie goes to the first.

    >>> nearest_prototypes(np.array([[0.0], [10.0]]), np.array([[1.0], [7.0]]))
    Nearest(winners=array([0, 1]), squared_distances=array([1., 9.]))
    """
    weights, x = _checked_tables(weights, x)
    winners = np.zeros(len(x), dtype=np.intp)
    distances = np.empty(len(x))
    tile = aligned_empty((x.shape[1] + 1) * ROWS_PER_TILE).reshape(-1, ROWS_PER_TILE)
    rows_per_call = max(WORK_PER_CALL // weights.size, ROWS_PER_TILE)
    for rows in split_rows(len(x), rows_per_call):
        _find_nearest(weights, x[rows], tile, winners[rows], distances[rows])
    _refuse_overflow(distances)
    return Nearest(winners, distances)


@kernel
def _find_nearest(weights: Array, x: Array, tile: Array, winners: Indices, distances: Array) -> None:
    """Fill `winners` and `distances`, for one tile of rows at a time.

    The rows are copied into the tile's columns, so that the inner loops are long however few the inputs are.
    The tile's last row holds their squared distances from the prototype that is being tried.
    """
    sums = tile[-1]
    for start in range(0, len(x), ROWS_PER_TILE):
        best_prototype = winners[start : start + ROWS_PER_TILE]
        best_distance = distances[start : start + ROWS_PER_TILE]
        rows = len(best_prototype)
        for t in range(rows):
            best_distance[t] = np.inf
            for i in range(x.shape[1]):
                tile[i, t] = x[start + t, i]
        for j in range(len(weights)):
            for t in range(rows):
                sums[t] = 0.0
            for i in range(x.shape[1]):
                weight = weights[j, i]
                for t in range(rows):
                    sums[t] += (tile[i, t] - weight) ** 2
            for t in range(rows):
                best_prototype[t] = j if sums[t] < best_distance[t] else best_prototype[t]
                best_distance[t] = sums[t] if sums[t] < best_distance[t] else best_distance[t]


def _checked_tables(weights: Array, x: Array) -> list[Array]:
    """Return both tables in the form that the loops are compiled for, provided that their widths agree."""
    if x.ndim != 2 or weights.ndim != 2 or x.shape[1] != weights.shape[1]:
        raise InputError(f"x has shape {x.shape} and the prototypes {weights.shape}. Give both one width.")
    return [_as_compiled(weights), _as_compiled(x)]


def _as_compiled(table: Array) -> Array:
    is_ready = table.dtype == np.float64 and table.flags.carray  # That flag means contiguous and writable.
    return table if is_ready else np.array(table, dtype=np.float64, order="C")


def _refuse_overflow(distances: Array) -> None:
    if not np.isfinite(distances.max(initial=0)):
        raise InputError("x lies so far from the prototypes that its distance overflows. Scale it.")
