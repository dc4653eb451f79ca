"""Where the numbers of a tape lie.

A tape works on `steps` × `lanes` samples at a time. An array that varies from sample to sample lies as

    [step, *its own axes, lane]

The lanes lie side by side, so that any operation on one sample is an operation on vectors, however the sample
is sliced or transposed. Each lane is another sequence or, without memory, just another row. With one lane,
the vectors run along the array's own last axis instead.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from neurolab_ro.engine.equations.graph import Strides
from neurolab_ro.engine.tape.simd import TILE_ROWS, VECTOR_BYTES
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape

ALIGNMENT = 16
"""Every array begins at a multiple of so many numbers, which is the start of a line of the cache."""
MAX_NUMBERS = 1_000_000_000
"""The limit on a tape's memory. Its tables hold offsets of 32 bits."""
UNPLACED = -1
"""This is the offset of a buffer that gets its place only when all statements are known."""


class Geometry(NamedTuple):
    """How many samples a tape takes at a time, and the type of its numbers."""

    steps: int
    lanes: int
    dtype: np.dtype

    @property
    def vector_width(self) -> int:
        return VECTOR_BYTES // self.dtype.itemsize


@dataclass(eq=False)
class Buffer:
    """The memory of one array."""

    offset: int
    size: int
    """How many numbers it holds for one sample."""
    varies: bool = False
    """Whether each sample has numbers of its own."""
    step_stride: int = 0
    lanes: int = 1
    written: list[range] = field(default_factory=list)
    """The runs of a sample's numbers that statements have filled. Later statements add to those."""
    by_rows: int | None = None
    """Where the same numbers lie one sample after another, if they enter or leave the tape that way."""

    def view(self, shape: Shape) -> "View":
        """Return the whole array in this shape."""
        return View(self, shape, Strides(0, contiguous_steps(shape)))

    def part(self, start: int, size: int) -> "Buffer":
        """Return the buffer that is a run of this one, which must already have its place."""
        written = [range(size)] if self.written else []
        return replace(self, offset=self.offset + start * self.lanes, size=size, written=written)

    def gaps(self) -> list[range]:
        """Return the runs that no statement has filled yet."""
        gaps = []
        start = 0
        for run in [*sorted(self.written, key=lambda run: run.start), range(self.size, self.size)]:
            if run.start > start:
                gaps.append(range(start, run.start))
            start = max(start, run.stop)
        return gaps


class View(NamedTuple):
    """Some of a buffer's numbers. The strides count the numbers of one sample, whatever the lanes."""

    buffer: Buffer
    shape: Shape
    strides: Strides

    def broadcast_to(self, shape: Shape) -> "View":
        """Return the view repeated along the axes that it lacks, or that have the length 1."""
        if shape == self.shape:
            return self
        pairs = zip(self.strides.steps, self.shape, strict=True)
        steps = [step if length > 1 else 0 for step, length in pairs]
        leading = [0] * (len(shape) - len(self.shape))
        return View(self.buffer, shape, Strides(self.strides.offset, (*leading, *steps)))

    def along(self, letters: str, lengths: dict[str, int]) -> "View":
        """Return the view with an axis for each key of `lengths`. Its present axes are called `letters`."""
        steps = dict.fromkeys(lengths, 0)
        for letter, step, length in zip(letters, self.strides.steps, self.shape, strict=True):
            steps[letter] += step if length > 1 else 0
        return View(self.buffer, tuple(lengths.values()), Strides(self.strides.offset, tuple(steps.values())))

    def part(self, axis: int, start: int, shape: Shape) -> "View":
        """Return the part of this shape that begins at `start` along an axis."""
        offset = self.strides.offset + start * self.strides.steps[axis]
        return View(self.buffer, shape, Strides(offset, self.strides.steps))

    def run(self) -> range | None:
        """Return the run of numbers that the view holds, or None if it has holes or overlaps itself."""
        covered = 1
        for step, length in sorted(zip(self.strides.steps, self.shape, strict=True)):
            if step != 0 and length != 1:
                if step != covered:
                    return None
                covered *= length
        return None if 0 in self.shape else range(self.strides.offset, self.strides.offset + covered)

    def is_same_as(self, other: "View") -> bool:
        """Tell whether two views of one shape hold the very same numbers."""
        if self.buffer is other.buffer:
            return self.strides == other.strides
        if UNPLACED in (self.buffer.offset, other.buffer.offset):
            return False
        starts = {view.buffer.offset + view.strides.offset * view.buffer.lanes for view in (self, other)}
        return len(starts) == 1 and self.strides.steps == other.strides.steps


def contiguous_steps(shape: Shape) -> tuple[int, ...]:
    """Return the strides of an array that lies in memory row by row."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class Allocator:
    """Hands out a tape's memory, and remembers the constants that must be in it from the start.

    With `reuses_memory`, a temporary array gives its memory up after its last use. The backward pass can then
    run only once after each forward pass.
    """

    def __init__(self, geometry: Geometry, reuses_memory: bool) -> None:
        self.geometry = geometry
        self.reuses_memory = reuses_memory
        self.size = 2 * TILE_ROWS * geometry.vector_width  # Each thread puts its tiles at the very start.
        self.constants: dict[int, Array] = {}
        self._constant_offsets: dict[bytes, int] = {}
        self.zero = self.number(0)

    def take(self, count: int) -> int:
        """Return the offset of so many new numbers."""
        offset = self.size
        self.size += math.ceil(count / ALIGNMENT) * ALIGNMENT
        if self.size > MAX_NUMBERS:
            raise InputError(
                f"This network needs more than {MAX_NUMBERS:,} numbers while it runs. Make its inputs or its "
                "layers smaller."
            )
        return offset

    def numbers_in(self, buffer: Buffer) -> int:
        """Return how much memory a buffer needs."""
        return buffer.size * buffer.lanes * (self.geometry.steps if buffer.step_stride else 1)

    def buffer(self, size: int, varies: bool, is_temporary: bool = True) -> Buffer:
        """Return a new buffer. One that varies has room for every sample."""
        lanes = self.geometry.lanes if varies else 1
        buffer = Buffer(UNPLACED, size, varies, size * lanes if varies else 0, lanes)
        if not (is_temporary and self.reuses_memory):
            buffer.offset = self.take(self.numbers_in(buffer))
        return buffer

    def states(self, size: int) -> Buffer:
        """Return a new buffer with room for the state at each time step, and after the last."""
        steps, lanes, _ = self.geometry
        return Buffer(self.take((steps + 1) * size * lanes), size, True, size * lanes, lanes)

    def constant(self, values: Array) -> View:
        """Return a view of these numbers. Equal constants share their memory."""
        key = values.tobytes()
        if key not in self._constant_offsets:
            self._constant_offsets[key] = self.take(values.size)
            self.constants[self._constant_offsets[key]] = values.ravel()
        return Buffer(self._constant_offsets[key], values.size).view(values.shape)

    def number(self, value: float) -> View:
        """Return a view of a single constant."""
        return self.constant(np.array(value, dtype=float))
