"""Cutting a large instruction into two that write different numbers, so that two threads can run them."""

from typing import NamedTuple

from neurolab_ro.engine.tape import instructions as codes
from neurolab_ro.engine.tape.loops import OUT, Axis, Nest, count
from neurolab_ro.engine.tape.memory import Geometry
from neurolab_ro.engine.tape.simd import TILE_ROWS

LARGE_PRODUCT = 1_000_000
LARGE_ARRAY = 50_000
"""So many multiplications, or so many numbers, take 5 to 10 µs. Handing less to a thread gains nothing."""


class Work(NamedTuple):
    """An instruction's loops: the one that is its run, and those of each of its tables."""

    nest: Nest
    run: Axis
    tables: dict[str, list[Axis]]


def halved(work: Work, fields: dict[str, int], geometry: Geometry) -> tuple[Work, Work] | None:
    """Return the two halves of an instruction, or None if it is small or has no loop to cut."""
    operation = fields["operation"]
    loops = [axis for axes in work.tables.values() for axis in axes]
    size = count([*loops, work.run]) * (fields["limit"] if operation == codes.TRANSPOSE else 1)
    if size < (LARGE_PRODUCT if operation == codes.PRODUCT else LARGE_ARRAY):
        return None

    # A half is made of whole tiles and whole vectors. The loop over time is not cut, since its length varies.
    choices = [
        (
            axis,
            TILE_ROWS
            if any(axis is row for row in work.tables["rows"]) and operation == codes.PRODUCT
            else 1,
        )
        for axis in loops
    ]
    if operation != codes.TRANSPOSE:
        choices.append((work.run, geometry.vector_width))
    choices = [
        (axis, unit)
        for axis, unit in choices
        if axis.strides[OUT] != 0 and not axis.is_time and axis.length >= 2 * unit
    ]
    if not choices:
        return None
    # Cutting the outermost loop lets each thread stay with its own half of the arrays.
    axis, unit = max(choices, key=lambda choice: abs(choice[0].strides[OUT]))
    middle = round(axis.length / 2 / unit) * unit
    return _part(work, axis, 0, middle), _part(work, axis, middle, axis.length)


def _part(work: Work, cut: Axis, start: int, stop: int) -> Work:
    """Return the work in which one loop runs only from `start` up to `stop`."""

    def shortened(axis: Axis) -> Axis:
        return axis._replace(length=stop - start) if axis is cut else axis

    starts = tuple(
        offset + start * stride for offset, stride in zip(work.nest.starts, cut.strides, strict=True)
    )
    tables = {name: [shortened(axis) for axis in axes] for name, axes in work.tables.items()}
    return Work(work.nest._replace(starts=starts), shortened(work.run), tables)
