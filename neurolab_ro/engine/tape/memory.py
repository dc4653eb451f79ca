"""Where the numbers of a tape lie.

A tape works on `steps` × `lanes` samples at a time. An array that varies from sample to sample is laid out as

    [step, *its own axes, lane]

The lanes lie side by side, so that any operation on one sample is an operation on vectors, however the sample
is sliced or transposed. Each lane is another sequence or, without memory, just another row. With one lane, the
vectors run along the array's own last axis instead.
"""

import math
from dataclasses import dataclass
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
    step_stride: int
    lanes: int
    """This is 1 if all lanes share the same numbers."""
    is_written: bool = False
    """Whether a statement has filled it yet. The first one overwrites it, and later ones add to it."""
    by_rows: int | None = None
    """Where the same numbers lie one sample after another, if they came into the tape that way."""

    def view(self, shape: Shape) -> "View":
        """Return the whole array in this shape."""
        return View(self, shape, Strides(0, contiguous_steps(shape)))


class View(NamedTuple):
    """Some of a buffer's numbers. The strides count the numbers of one sample, whatever the lanes."""

    buffer: Buffer
    shape: Shape
    strides: Strides

    def broadcast_to(self, shape: Shape) -> "View":
        """Return the view repeated along the axes that it lacks, or that have the length 1."""
        if shape == self.shape:
            return self
        steps = [
            step if length > 1 else 0 for step, length in zip(self.strides.steps, self.shape, strict=True)
        ]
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

    def covers_its_buffer(self) -> bool:
        """Tell whether the view holds every number of its buffer, and is only repeated by broadcasting."""
        covered = 1
        for step, length in sorted(zip(self.strides.steps, self.shape, strict=True)):
            if step != 0 and length > 1:
                if step != covered:
                    return False
                covered *= length
        return covered == self.buffer.size


def contiguous_steps(shape: Shape) -> tuple[int, ...]:
    """Return the strides of an array that lies in memory row by row."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class Allocator:
    """Hands out a tape's memory, and remembers the constants that must be in it from the start."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.size = TILE_ROWS * geometry.vector_width  # A product's tile is put at the very start.
        self.constants: dict[int, Array] = {}
        self._constant_offsets: dict[bytes, int] = {}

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

    def buffer(self, size: int, varies: bool) -> Buffer:
        """Return a new buffer. One that varies has room for every sample."""
        if not varies:
            return Buffer(self.take(size), size, step_stride=0, lanes=1)
        steps, lanes, _ = self.geometry
        return Buffer(self.take(steps * size * lanes), size, size * lanes, lanes)

    def constant(self, values: Array) -> View:
        """Return a view of these numbers. Equal constants share their memory."""
        key = values.tobytes()
        if key not in self._constant_offsets:
            self._constant_offsets[key] = self.take(values.size)
            self.constants[self._constant_offsets[key]] = values.ravel()
        return Buffer(self._constant_offsets[key], values.size, step_stride=0, lanes=1).view(values.shape)

    def number(self, value: float) -> View:
        """Return a view of a single constant."""
        return self.constant(np.array(value, dtype=float))
