"""The one kernel that runs every tape. `instructions.py` says what an instruction means."""

from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.engine.compilation import as_written, kernel
from neurolab_ro.engine.primitives import (
    address_of,
    exchange,
    keep_loops_as_written,
    read_shared,
    smaller,
    unchecked,
    write_shared,
)
from neurolab_ro.engine.tape.elementwise import Run, apply_to_numbers, apply_to_vectors
from neurolab_ro.engine.tape.instructions import (
    CLOSED,
    IDLE,
    INSTRUCTION,
    INSTRUCTION_NUMBER,
    MOVE,
    OFFER,
    OFFERED,
    PRODUCT,
    SEED,
    STAGE,
    STATUS,
    TIME_STEP,
    TRANSPOSE,
    Tape,
    new_mailbox,
)
from neurolab_ro.engine.tape.simd import (
    COLUMNS,
    SQUARE,
    TILE_ROWS,
    Vector,
    add_multiples,
    add_products,
    load,
    load_one,
    store,
    store_tile,
    total,
    transpose_square,
    vector_width,
    where,
    zero_tile,
)

PATIENCE = 2_000_000
"""Looking into the mailbox so many times takes about a millisecond."""


def run_stages(tape: Tape, first: int, stop: int, steps: int, seed: int) -> float:
    """Run the stages from `first` up to `stop`. `seed` chooses the random numbers, if the tape draws any."""
    keep_loops_as_written()
    tables = unchecked(tape.tables)
    memory = unchecked(tape.memory)
    mailbox = unchecked(tape.mailbox)
    for s in range(first, stop):
        stage = tape.stages[s]
        for n in range(steps if stage.direction else 1):
            t = steps - 1 - n if stage.direction < 0 else n + stage.time_step
            for i in range(stage.start, stage.stop):
                instruction = tape.instructions[i]
                if instruction.operation == OFFER:
                    mailbox[INSTRUCTION_NUMBER] = i + 2
                    mailbox[TIME_STEP] = t
                    mailbox[SEED] = seed
                    write_shared(mailbox, STATUS, OFFERED)
                    continue
                if instruction.is_second_half and not exchange(mailbox, STATUS, OFFERED, IDLE):
                    _wait_for_the_helper(mailbox)
                    continue
                out = instruction.out + t * instruction.out_step
                a = instruction.a + t * instruction.a_step
                b = instruction.b + t * instruction.b_step
                if instruction.operation == PRODUCT:
                    _multiply(instruction, tables, memory, out, a, b)
                else:
                    _visit_runs(instruction, tables, memory, out, a, b, seed)
    return 0.0


def _wait_for_the_helper(mailbox: Any) -> None:
    """Wait until the other thread has run its half. If that takes long, the cores are busy, so dismiss it."""
    looks = 0
    while read_shared(mailbox, STATUS) != IDLE:
        looks += 1
    if looks > PATIENCE:
        write_shared(mailbox, CLOSED, 1)


def _visit_runs(instruction: Any, tables: Any, memory: Any, out: int, a: int, b: int, seed: int) -> None:
    """Apply an operation other than a product to each of its runs."""
    run = Run(
        instruction.operation,
        instruction.accumulates,
        instruction.length,
        instruction.out_stride,
        instruction.a_stride,
        instruction.b_stride,
    )
    first_row = instruction.rows
    last_row = first_row + instruction.row_count * COLUMNS
    outer = instruction.outer
    while outer < instruction.outer + instruction.outer_count * COLUMNS:
        out_start = out + tables[outer]
        a_start = a + tables[outer + 1]
        b_start = b + tables[outer + 2]
        outer += COLUMNS
        row = first_row
        while row < last_row:
            out_run = out_start + tables[row]
            a_run = a_start + tables[row + 1]
            b_run = b_start + tables[row + 2]
            row += COLUMNS
            if run.operation < MOVE:
                apply_to_vectors(run, memory, out_run, a_run, b_run)
            elif run.operation == TRANSPOSE:
                _transpose(instruction, memory, out_run, a_run)
            else:
                apply_to_numbers(instruction, memory, out_run, a_run, b_run, seed)


def _transpose(instruction: Any, memory: Any, out: int, a: int) -> None:
    """Transpose a matrix of `length` rows and `limit` columns. The last squares may overlap the others."""
    for i in range(0, instruction.length, SQUARE):
        row = smaller(i, instruction.length - SQUARE)
        for j in range(0, instruction.limit, SQUARE):
            column = smaller(j, instruction.limit - SQUARE)
            source = a + row * instruction.a_stride + column
            transpose_square(
                memory, source, instruction.a_stride, out + column * instruction.jump + row, instruction.jump
            )


@as_written
def _multiply(instruction: Any, tables: Any, memory: Any, out: int, a: int, b: int) -> None:
    """Sum a product one tile at a time: some rows of `a`, which all share one vector of `b`."""
    width = vector_width(memory)
    tile_at = instruction.is_second_half * TILE_ROWS * width
    for first_row in range(0, instruction.row_count, TILE_ROWS):
        rows = instruction.rows + first_row * COLUMNS
        row_count = smaller(TILE_ROWS, instruction.row_count - first_row)
        for g in range(instruction.outer_count):
            outer = instruction.outer + g * COLUMNS
            i = 0
            while i < instruction.length:
                a_run = a + tables[outer + 1] + i * instruction.a_stride
                b_run = b + tables[outer + 2] + i
                tile = zero_tile(memory)
                term = instruction.depth
                last_term = term + instruction.depth_count * COLUMNS
                if instruction.row_count == 1 and instruction.a_stride == 0:
                    store(memory, tile_at, _one_row(tables, memory, a_run, b_run, term, last_term), width)
                elif instruction.a_stride:
                    while term < last_term:
                        vector = load(memory, b_run + tables[term + 2])
                        tile = add_products(tile, memory, a_run + tables[term + 1], tables, rows, vector)
                        term += COLUMNS
                    store_tile(memory, tile_at, tile)
                else:
                    while term < last_term:
                        vector = load(memory, b_run + tables[term + 2])
                        tile = add_multiples(tile, memory, a_run + tables[term + 1], tables, rows, vector)
                        term += COLUMNS
                    store_tile(memory, tile_at, tile)

                count = instruction.length - i
                out_run = out + tables[outer] + i * instruction.out_stride
                for r in range(row_count):
                    sums = load(memory, tile_at + r * width)
                    target = out_run + tables[rows + r * COLUMNS]
                    if instruction.out_stride == 0:
                        memory[target] += total(sums, count)
                    else:
                        store(
                            memory,
                            target,
                            sums + load(memory, target) if instruction.accumulates else sums,
                            count,
                        )
                i += width


@as_written
def _one_row(tables: Any, memory: Any, a: int, b: int, term: int, last_term: int) -> Vector:
    """Sum a product that has a single row.

    With two sums in turn, an addition need not wait for the last one.
    """
    first_sum = load_one(memory, a + tables[term + 1]) * load(memory, b + tables[term + 2])
    second_sum = where(first_sum, 0.0, 0.0)
    term += COLUMNS
    while term < last_term:
        latest_sum = second_sum + load_one(memory, a + tables[term + 1]) * load(memory, b + tables[term + 2])
        second_sum = first_sum
        first_sum = latest_sum
        term += COLUMNS
    return first_sum + second_sum


def empty_tape(dtype: np.dtype) -> Tape:
    """Return a tape without instructions, whose arrays have the types of any other's."""
    return Tape(
        np.zeros(0, INSTRUCTION), np.zeros(0, STAGE), np.zeros(0, np.int32), np.zeros(0, dtype), new_mailbox()
    )


compiled_stages = kernel(run_stages)


@cache
def interpreter_address(dtype: np.dtype) -> Any:
    """Return the address by which compiled code calls `run_stages`, for a memory of this type."""
    return address_of(compiled_stages, empty_tape(dtype), 0, 0, 0, 0)
