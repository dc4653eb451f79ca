"""The statements of a tape in the order in which they run, and the memory that their arrays can share."""

from collections import defaultdict
from typing import NamedTuple

from neurolab_ro.engine.tape.encoding import Encoder, Program, Statement
from neurolab_ro.engine.tape.memory import UNPLACED, Allocator, Buffer

BEFORE = 0
INSIDE = 1
AFTER = 2
"""The parts of a stage. What is inside its circle runs for each time step, and the rest for all at once."""


class _Passage(NamedTuple):
    """Some statements. With a `direction` of 1 or −1, they are repeated for each time step, in that order."""

    statements: list[Statement]
    direction: int


class _Lifetime(NamedTuple):
    """The numbers of the first and the last statement during which a buffer's numbers are needed."""

    first: int
    last: int


class Script:
    """Collects the statements of one stage after another, and then makes a program of them."""

    def __init__(self, allocator: Allocator) -> None:
        self.allocator = allocator
        self._passages: list[_Passage] = []
        self._parts: list[list[Statement]] = [[], [], []]

    def add(self, statement: Statement, part: int) -> None:
        """Add a statement to a part of the present stage."""
        if 0 not in statement.out.shape:
            self._parts[part].append(statement)

    def end_stage(self, direction: int = 0) -> int:
        """Close the present stage, whose circle runs in this direction. Return the tape's stages so far."""
        before, inside, after = self._parts
        if (
            inside
        ):  # The passage before a circle is kept even if it is empty, since operands are packed there.
            self._passages += [_Passage(before, 0), _Passage(inside, direction), _Passage(after, 0)]
        elif before or after:
            self._passages.append(_Passage(before + after, 0))
        self._parts = [[], [], []]
        return len(self._passages)

    def program(self) -> Program:
        """Give every buffer its place, and encode the statements."""
        self._place_buffers()
        encoder = Encoder(self.allocator)
        for statements, direction in self._passages:
            encoder.add_stage(statements, direction)
        return encoder.program()

    def _place_buffers(self) -> None:
        """Let each buffer take over the memory that was given up last, which is still in the cache."""
        starting = defaultdict(list)
        ending = defaultdict(list)
        for buffer, lifetime in self._lifetimes().items():
            starting[lifetime.first].append(buffer)
            ending[lifetime.last].append(buffer)
        free_offsets: dict[int, list[int]] = defaultdict(list)
        for number in sorted({*starting, *ending}):
            for buffer in starting[number]:
                count = self.allocator.numbers_in(buffer)
                buffer.offset = (
                    free_offsets[count].pop() if free_offsets[count] else self.allocator.take(count)
                )
            for buffer in ending[number]:
                free_offsets[self.allocator.numbers_in(buffer)].append(buffer.offset)

    def _lifetimes(self) -> dict[Buffer, _Lifetime]:
        """Return the lifetime of each buffer that has no place yet.

        A buffer that is used only inside one circle needs room for just one time step, and is shrunk to that.
        Any other that a circle uses is needed for as long as the circle runs.
        """
        uses: dict[Buffer, list[int]] = defaultdict(list)
        circles: dict[int, _Lifetime] = {}
        number = 0
        for statements, direction in self._passages:
            whole = _Lifetime(number, number + len(statements) - 1)
            for statement in statements:
                if direction:
                    circles[number] = whole
                for view in (statement.out, statement.a, statement.b):
                    if view.buffer.offset == UNPLACED:
                        uses[view.buffer].append(number)
                number += 1

        lifetimes = {}
        for buffer, (first, *others) in uses.items():
            last = max(others, default=first)
            if first in circles and circles[first] == circles.get(last):
                buffer.step_stride = 0
            else:
                first = circles[first].first if first in circles else first
                last = circles[last].last if last in circles else last
            lifetimes[buffer] = _Lifetime(first, last)
        return lifetimes
