"""Turning statements about arrays into instructions, by choosing the loops that each one runs."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.tape import instructions as codes
from neurolab_ro.engine.tape import products
from neurolab_ro.engine.tape.halves import Work, halved
from neurolab_ro.engine.tape.instructions import INSTRUCTION, STAGE, Tape, new_mailbox
from neurolab_ro.engine.tape.loops import (
    OUT,
    A,
    Axis,
    B,
    Nest,
    count,
    dense_strides,
    joined,
    nest_of,
    offsets,
    placement,
)
from neurolab_ro.engine.tape.memory import Allocator, Geometry, View
from neurolab_ro.engine.tape.simd import COLUMNS, TILE_ROWS
from neurolab_ro.engine.vectors import aligned_zeros
from neurolab_ro.utils.types import Array, Indices

# These are rough numbers of cycles, like those in `products.py`.
START_OF_RUN = 8
VECTOR = 4
SUMMED_VECTOR = 12

FIELDS: tuple[str, ...] = INSTRUCTION.names or ()
ONE_AT_A_TIME = {codes.COPY: codes.MOVE, codes.MAXIMUM: codes.RUNNING_MAXIMUM}


class Statement(NamedTuple):
    """out = operation(a, b), for views of one shape. Where `out` is broadcast, the results are summed."""

    operation: int
    varies: bool
    """Whether it is carried out for every sample."""
    out: View
    a: View
    b: View
    accumulates: bool = False
    limit: int = 0
    jump: int = 0
    by_rows: int | None = None
    """The array, if any, whose copy with one sample after another is meant."""


class _Instruction(NamedTuple):
    fields: dict[str, int]
    timed_field: str | None
    """The count that is in proportion to the number of time steps, if there is one."""


class _Stage(NamedTuple):
    instructions: list[_Instruction]
    direction: int


@dataclass(frozen=True)
class Program:
    """All of a tape but its memory. Any number of tapes can be made from it."""

    geometry: Geometry
    fields: Indices
    """The fields of all instructions, in a row."""
    stages: Any
    tables: Any
    timed_counts: Indices
    """A row for each count that grows with the time steps: its place in `fields`, and its value for one."""
    size: int
    constants: dict[int, Array]
    has_halves: bool
    """Whether some instructions are large enough to share with a second thread."""

    def new_tape(self) -> Tape:
        """Return a tape with a memory of its own."""
        memory = aligned_zeros(self.size, self.geometry.dtype)
        with np.errstate(over="ignore"):  # A constant such as −1e300 is simply −∞ in float32.
            for offset, values in self.constants.items():
                memory[offset : offset + len(values)] = values
        return Tape(self.fields.copy().view(INSTRUCTION), self.stages, self.tables, memory, new_mailbox())


class Encoder:
    """Collects the instructions of one stage after another."""

    def __init__(self, allocator: Allocator) -> None:
        self.allocator = allocator
        self.geometry = allocator.geometry
        self._stages: list[_Stage] = []
        self._tables: list[Indices] = []
        self._table_starts: dict[tuple[Axis, ...], int] = {}
        self._table_size = 0
        self._has_halves = False
        self._can_be_halved = False
        self._packing_space: dict[tuple[int, int], int] = {}

    def add_stage(self, statements: list[Statement], direction: int) -> None:
        """Encode some statements. With a direction, they run for one time step after another."""
        self._stages.append(_Stage([], direction))
        for statement in statements:
            self._add(statement)

    @property
    def _is_in_circle(self) -> bool:
        return self._stages[-1].direction != 0

    def program(self) -> Program:
        """Return all that has been encoded."""
        values: list[list[int]] = []
        stages = []
        timed_counts = []
        for instructions, direction in self._stages:
            stages.append((len(values), len(values) + len(instructions), direction, 0))
            for fields, timed_field in instructions:
                if timed_field:
                    place = len(values) * len(FIELDS) + FIELDS.index(timed_field)
                    timed_counts.append((place, fields[timed_field] // self.geometry.steps))
                values.append([fields.get(name, 0) for name in FIELDS])
        return Program(
            self.geometry,
            np.array(values, dtype=np.int64).reshape(-1),
            np.array(stages, dtype=STAGE),
            np.concatenate([*self._tables, offsets([])]).astype(np.int32).reshape(-1),
            np.array(timed_counts, dtype=np.intp).reshape(-1, 2),
            self.allocator.size + self.geometry.vector_width,
            self.allocator.constants,
            self._has_halves,
        )

    def _add(self, statement: Statement) -> None:
        """Encode one statement. A product that sums over nothing is an ordinary multiplication."""
        # Two threads must never write the same number, as they could through overlapping windows.
        self._can_be_halved = statement.out.run() is not None and statement.operation != codes.SCATTER
        nest = self._nest(statement, statement.by_rows)
        is_summed = any(axis.strides[OUT] == 0 for axis in nest.axes)
        if statement.operation != codes.PRODUCT:
            self._add_elementwise(statement, nest)
        elif is_summed:
            nests = [nest]
            for operand, view in ((A, statement.a), (B, statement.b)):
                if view.buffer.by_rows is not None:
                    nests.append(self._nest(statement, operand))
            self._add_product(nests, statement.accumulates)
        else:
            self._add_elementwise(statement._replace(operation=codes.MULTIPLY), nest)

    def _nest(self, statement: Statement, by_rows: int | None) -> Nest:
        views = (statement.out, statement.a, statement.b)
        placements = [placement(view, self.geometry, k == by_rows) for k, view in enumerate(views)]
        steps, lanes = self.geometry[:2] if statement.varies else (1, 1)
        return nest_of(placements, (steps, *statement.out.shape, lanes), self._is_in_circle)

    def _add_elementwise(self, statement: Statement, nest: Nest) -> None:
        accumulates = statement.accumulates
        is_summed = any(axis.strides[OUT] == 0 for axis in nest.axes) and statement.operation != codes.MAXIMUM
        if is_summed and not accumulates:
            self._add_zeros(nest)
            accumulates = True
        self._add_runs(statement.operation, nest, accumulates, limit=statement.limit, jump=statement.jump)

    def _add_zeros(self, nest: Nest) -> None:
        """Clear a nest's result, so that sums can be added to it."""
        zero = self.allocator.zero.buffer.offset
        axes = [axis._replace(strides=(axis.strides[OUT], 0, 0)) for axis in nest.axes if axis.strides[OUT]]
        clearing = Nest(joined(axes), (nest.starts[OUT], zero, zero), (nest.step_strides[OUT], 0, 0))
        self._add_runs(codes.COPY, clearing, accumulates=False)

    def _add_runs(self, operation: int, nest: Nest, accumulates: bool, **fields: int) -> None:
        """Choose the loop that becomes the runs, and whether to take those as vectors or number by number."""
        if operation == codes.COPY and not accumulates and self._add_transposition(nest):
            return
        choices = []
        for axis in [*nest.axes, Axis(1, (1, 0, 0))]:
            runs = count(nest.without(axis))
            can_sum = axis.strides[OUT] == 0 and accumulates
            if (
                operation < codes.MOVE
                and (axis.strides[OUT] == 1 or can_sum)
                and not products.operands_to_pack(axis)
            ):
                vectors = math.ceil(axis.length / self.geometry.vector_width)
                choices.append(
                    (
                        runs * (START_OF_RUN + vectors * (SUMMED_VECTOR if can_sum else VECTOR)),
                        operation,
                        axis,
                    )
                )
            if operation >= codes.MOVE or operation in ONE_AT_A_TIME:
                cycles = runs * (START_OF_RUN + axis.length * products.MOVED_NUMBER)
                choices.append((cycles, ONE_AT_A_TIME.get(operation, operation), axis))
        _, chosen_operation, run = min(choices, key=lambda choice: choice[0])
        tables = _outer_and_rows(nest.without(run))
        self._append(nest, run, tables, operation=chosen_operation, accumulates=accumulates, **fields)

    def _add_transposition(self, nest: Nest) -> bool:
        """Encode a copy as a transposition, if it is one. Tell whether it was."""
        candidates = [axis for axis in nest.axes if products.fits_a_square(axis)]
        along_result = [axis for axis in candidates if axis.strides[OUT] == 1 and axis.strides[A] > 1]
        along_source = [axis for axis in candidates if axis.strides[A] == 1 and axis.strides[OUT] > 1]
        if not along_result or not along_source:
            return False
        columns = along_source[0]
        tables = _outer_and_rows(nest.without(along_result[0], columns))
        fields = {"operation": codes.TRANSPOSE, "limit": columns.length, "jump": columns.strides[OUT]}
        self._append(nest, along_result[0], tables, **fields)
        return True

    def _add_product(self, nests: list[Nest], accumulates: bool) -> None:
        """Encode a sum of products in the cheapest of its ways, after packing what that needs."""
        nest, vector, _ = products.cheapest_way(nests, self.geometry, self._is_in_circle)
        for operand in products.operands_to_pack(vector):
            nest, vector = self._pack(nest, vector, operand)
        tables = products.roles(nest, vector)._asdict()
        if vector.strides[OUT] == 1:
            self._append(nest, vector, tables, operation=codes.PRODUCT, accumulates=accumulates)
            return
        if not accumulates:
            self._add_zeros(nest)
        # Summing a vector is slow. So all the whole vectors of a long run first meet in one tile.
        width = self.geometry.vector_width
        whole_vectors = 0 if vector.is_time else vector.length // width
        if whole_vectors:
            depth = [*tables["depth"], Axis(whole_vectors, (0, width, width))]
            self._append(
                nest, vector._replace(length=width), tables | {"depth": depth}, operation=codes.PRODUCT
            )
        done = whole_vectors * width
        if done < vector.length:
            rest = nest._replace(starts=(nest.starts[OUT], nest.starts[A] + done, nest.starts[B] + done))
            self._append(rest, vector._replace(length=vector.length - done), tables, operation=codes.PRODUCT)

    def _pack(self, nest: Nest, vector: Axis, operand: int) -> tuple[Nest, Axis]:
        """Copy an operand so that it lies along the vector. Return the nest and the vector for that copy."""
        ordered = [*nest.without(vector), vector]
        moving = [axis for axis in ordered if axis.strides[operand] != 0]
        steps = iter(dense_strides(moving))
        new_strides = [next(steps) if axis.strides[operand] != 0 else 0 for axis in ordered]

        # The weights that a circle uses are packed once, before it. Any other copy is needed for a moment
        # only.
        is_packed_once = self._is_in_circle and not nest.varying[operand]
        purpose = (operand, count(moving))
        if is_packed_once or purpose not in self._packing_space:
            self._packing_space[purpose] = self.allocator.take(count(moving))
        start = self._packing_space.pop(purpose) if is_packed_once else self._packing_space[purpose]

        pairs = list(zip(ordered, new_strides, strict=True))
        axes = [axis._replace(strides=(stride, axis.strides[operand], 0)) for axis, stride in pairs if stride]
        copying = Nest(joined(axes), (start, nest.starts[operand], 0), (0, nest.step_strides[operand], 0))
        instructions = self._stages[-1].instructions
        first = len(instructions)
        self._add_runs(codes.COPY, copying, accumulates=False)
        if is_packed_once:
            self._stages[-2].instructions.extend(instructions[first:])
            del instructions[first:]

        def replaced(numbers: tuple[int, ...], number: int) -> tuple[int, ...]:
            return (*numbers[:operand], number, *numbers[operand + 1 :])

        axes = [axis._replace(strides=replaced(axis.strides, stride)) for axis, stride in pairs]
        return Nest(axes, replaced(nest.starts, start), replaced(nest.step_strides, 0), nest.varying), axes[
            -1
        ]

    def _append(self, nest: Nest, run: Axis, tables: dict[str, list[Axis]], **fields: int) -> None:
        """Add an instruction, given the loop that is its run and those of its tables. Halve a large one."""
        halves = halved(Work(nest, run, tables), fields, self.geometry) if self._can_be_halved else None
        if halves is None:
            self._append_whole(nest, run, tables, dict(fields))
            return
        self._has_halves = True
        self._stages[-1].instructions.append(_Instruction({"operation": codes.OFFER}, None))
        for number, half in enumerate(halves):
            self._append_whole(*half, fields | {"is_second_half": number})

    def _append_whole(
        self, nest: Nest, run: Axis, tables: dict[str, list[Axis]], fields: dict[str, int]
    ) -> None:
        fields["length"] = run.length
        for k, name in enumerate(("out", "a", "b")):
            fields[name] = nest.starts[k]
            fields[f"{name}_step"] = nest.step_strides[k]
            fields[f"{name}_stride"] = run.strides[k]
        timed_field = "length" if run.is_time else None
        for name, axes in tables.items():
            count_field = f"{name.removesuffix('s')}_count"
            fields[name] = self._table(sorted(axes, key=lambda axis: not axis.is_time))
            fields[count_field] = count(axes)
            if any(axis.is_time for axis in axes):
                timed_field = count_field
        self._stages[-1].instructions.append(_Instruction(fields, timed_field))

    def _table(self, axes: list[Axis]) -> int:
        """Return where the offsets of these loops lie among the tables. The last row fills out a tile."""
        key = tuple(axes)
        if key not in self._table_starts:
            table = offsets(axes)
            self._tables += [table, table[[-1] * (TILE_ROWS - 1)]]
            self._table_starts[key] = self._table_size
            self._table_size += (len(table) + TILE_ROWS - 1) * COLUMNS
        return self._table_starts[key]


def _outer_and_rows(axes: list[Axis]) -> dict[str, list[Axis]]:
    """Share out some loops between two tables, which are together much smaller than one would be."""
    split = 1 if len(axes) > 1 else 0
    return {"outer": axes[:split], "rows": axes[split:]}
