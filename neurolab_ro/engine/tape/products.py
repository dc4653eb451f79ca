"""Choosing how to compute a sum of products, by estimating the cycles that each way would take.

One loop becomes the vectors, and must move through `b` one number at a time. Along it, either

- the result moves too, and `a` stands still, as in W·x for all lanes;
- all three move, as in attention, where each lane has its own two matrices; or
- the result stands still, so that the vector is summed at the end, as in a convolution's gradient.

An operand that lies the wrong way for a choice is first *packed*: copied so that it lies the right way.
"""

import math
from typing import NamedTuple

from neurolab_ro.engine.tape.loops import OUT, A, Axis, B, Nest, count
from neurolab_ro.engine.tape.memory import Geometry
from neurolab_ro.engine.tape.simd import SQUARE, TILE_ROWS, VECTOR_BYTES

# These are rough numbers of cycles. Only their ratios matter.
TERM_WITH_ONE_VECTOR = TILE_ROWS
TERM_WITH_MANY_VECTORS = 1.3 * TILE_ROWS
TERM_OF_ONE_ROW = 2
START_OF_TILE = 25
STORED_ROW = 4
SUMMED_ROW = 12
TRANSPOSED_NUMBER = 0.4
MOVED_NUMBER = 3

NEAREST_CACHE_BYTES = 32_768
SLOWER_CACHE = 2.5
"""Vectors that do not fit in the nearest cache take about this many times as long to load."""

SINGLE = Axis(1, (1, 0, 1))
"""The vector of a statement that has no loop to spare for one."""


class Way(NamedTuple):
    """A way to compute a product: its nest, the loop that becomes the vectors, and what that costs."""

    nest: Nest
    vector: Axis
    cycles: float


class Roles(NamedTuple):
    """The other loops of a product. The `rows` share the vectors of `b`, and `depth` is summed over."""

    outer: list[Axis]
    rows: list[Axis]
    depth: list[Axis]


def roles(nest: Nest, vector: Axis) -> Roles:
    """Sort the loops other than the vector."""
    found = Roles([], [], [])
    for axis in nest.without(vector):
        if axis.strides[OUT] == 0:
            found.depth.append(axis)
        elif axis.strides[B] == 0:
            found.rows.append(axis)
        else:
            found.outer.append(axis)
    return found


def cheapest_way(nests: list[Nest], geometry: Geometry, is_in_circle: bool) -> Way:
    """Return the best way, among nests that all compute the same product."""
    ways = []
    for original in nests:
        for nest in (original, original.select(OUT, B, A)):
            for vector in [*nest.axes, SINGLE]:
                out_stride, a_stride, b_stride = vector.strides
                if b_stride != 0 and (out_stride == 1 or (out_stride == 0 and a_stride != 0)):
                    cycles = _product_cycles(nest, vector, geometry)
                    for operand in operands_to_pack(vector):
                        is_packed_once = is_in_circle and not nest.varying[operand]
                        cycles += _packing_cycles(nest, vector, operand) / (
                            geometry.steps if is_packed_once else 1
                        )
                    ways.append(Way(nest, vector, cycles))
    return min(ways, key=lambda way: way.cycles)


def operands_to_pack(vector: Axis) -> list[int]:
    """Return the operands whose numbers do not lie side by side along this loop."""
    return [operand for operand in (A, B) if vector.strides[operand] not in (0, 1)]


def _product_cycles(nest: Nest, vector: Axis, geometry: Geometry) -> float:
    outer, rows, depth = roles(nest, vector)
    vectors = math.ceil(vector.length / geometry.vector_width)
    tiles = math.ceil(count(rows) / TILE_ROWS) * count(outer)
    term = TERM_WITH_MANY_VECTORS if vector.strides[A] else TERM_WITH_ONE_VECTOR
    is_summed = vector.strides[OUT] == 0
    if vector.strides[A] and not _rows_stay_in_the_cache(rows, depth, vectors):
        term *= SLOWER_CACHE
    if count(rows) == 1 and not vector.strides[A]:
        term = TERM_OF_ONE_ROW
    ending = START_OF_TILE + min(count(rows), TILE_ROWS) * (SUMMED_ROW if is_summed else STORED_ROW)
    endings = min(vectors, 2) if is_summed and not vector.is_time else vectors
    return tiles * (vectors * count(depth) * term + endings * ending)


def _rows_stay_in_the_cache(rows: list[Axis], depth: list[Axis], vectors: int) -> bool:
    """Tell whether a tile's rows of `a` are short, or overlap as those of a sliding window do."""
    depth_strides = {axis.strides[A] for axis in depth}
    overlap = any(axis.strides[A] in depth_strides for axis in rows)
    return overlap or TILE_ROWS * count(depth) * vectors * VECTOR_BYTES <= NEAREST_CACHE_BYTES


def _packing_cycles(nest: Nest, vector: Axis, operand: int) -> float:
    moving = [axis for axis in nest.axes if axis.strides[operand] != 0]
    can_transpose = fits_a_square(vector) and any(
        axis.strides[operand] == 1 and fits_a_square(axis) for axis in moving
    )
    return count(moving) * (TRANSPOSED_NUMBER if can_transpose else MOVED_NUMBER)


def fits_a_square(axis: Axis) -> bool:
    """Tell whether a loop is always long enough to be transposed in squares."""
    return axis.length >= SQUARE and not axis.is_time
