"""A statement as a nest of loops, each of which moves through three arrays: `out`, `a` and `b`."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from neurolab_ro.engine.tape.memory import Geometry, View, contiguous_steps
from neurolab_ro.engine.tape.simd import COLUMNS
from neurolab_ro.utils.types import Indices

OUT = 0
A = 1
B = 2
Three = tuple[int, ...]
"""A number for each of `out`, `a` and `b`."""


class Axis(NamedTuple):
    """One loop: how often it runs, and how far it moves each array."""

    length: int
    strides: Three
    is_time: bool = False
    """Whether it runs over the time steps. It is then shorter whenever the tape is given fewer of them."""


class Nest(NamedTuple):
    """The loops of a statement, where each array starts, and how much later it starts at each time step."""

    axes: list[Axis]
    starts: Three
    step_strides: Three
    varying: Three = (True,) * COLUMNS
    """Whether each array differs from one sample to the next."""

    def without(self, *axes: Axis) -> list[Axis]:
        """Return the other loops."""
        return [axis for axis in self.axes if not any(axis is removed for removed in axes)]

    def select(self, *columns: int) -> "Nest":
        """Return the nest with other arrays in the roles of `out`, `a` and `b`."""

        def selected(numbers: Three) -> Three:
            return tuple(numbers[column] for column in columns)

        axes = [axis._replace(strides=selected(axis.strides)) for axis in self.axes]
        return Nest(axes, selected(self.starts), selected(self.step_strides), selected(self.varying))


class Placement(NamedTuple):
    """A view as offsets in the memory: its start, and its strides over time, its own axes and the lanes."""

    start: int
    strides: tuple[int, ...]
    varies: bool


def placement(view: View, geometry: Geometry, by_rows: bool = False) -> Placement:
    """Return where a view lies. With `by_rows`, that is in the copy with one sample after another."""
    buffer = view.buffer
    offset, steps = view.strides
    if by_rows:
        assert buffer.by_rows is not None
        return Placement(buffer.by_rows + offset, (buffer.size * geometry.lanes, *steps, buffer.size), True)
    strides = (buffer.step_stride, *(step * buffer.lanes for step in steps), int(buffer.lanes > 1))
    return Placement(buffer.offset + offset * buffer.lanes, strides, buffer.varies)


def nest_of(placements: list[Placement], lengths: Iterable[int], is_in_circle: bool) -> Nest:
    """Return the loops over time, the arrays' own axes and the lanes, which have these lengths.

    In a circle, the interpreter itself goes through the time steps.
    """
    starts = tuple(place.start for place in placements)
    strides = list(zip(*(place.strides for place in placements), strict=True))
    axes = [Axis(length, strides[k], is_time=k == 0) for k, length in enumerate(lengths)]
    if is_in_circle:
        return Nest(joined(axes[1:]), starts, strides[0], tuple(place.varies for place in placements))
    return Nest(joined(axes), starts, (0,) * COLUMNS)


def joined(axes: list[Axis]) -> list[Axis]:
    """Return as few loops as possible. Two are one if the outer goes on just where the inner ends."""
    axes = [axis for axis in axes if axis.length > 1]
    for j, inner in enumerate(axes):
        ends = tuple(stride * inner.length for stride in inner.strides)
        for i, outer in enumerate(axes):
            if outer.strides == ends and i != j and not inner.is_time:
                axes[i] = Axis(outer.length * inner.length, inner.strides, outer.is_time)
                return joined(axes[:j] + axes[j + 1 :])
    return axes


def count(axes: Iterable[Axis]) -> int:
    """Return how often the innermost of these loops runs."""
    return math.prod(axis.length for axis in axes)


def offsets(axes: list[Axis]) -> Indices:
    """Return a row of three offsets for each pass through these loops. A loop over time must be the first."""
    table = np.zeros((1, COLUMNS), dtype=np.intp)
    for axis in axes:
        moves = np.arange(axis.length)[:, None] * axis.strides
        table = (table[:, None] + moves).reshape(-1, COLUMNS)
    return table


def dense_strides(axes: list[Axis]) -> tuple[int, ...]:
    """Return the strides of a new array that has an axis for each of these loops."""
    return contiguous_steps(tuple(axis.length for axis in axes))
