"""The one kernel that runs every tape. `instructions.py` says what an instruction means."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import as_written, kernel
from neurolab_ro.engine.exponential import LN2, P1, P3, P5, Q2, Q4, Q6
from neurolab_ro.engine.primitives import address_of, unchecked
from neurolab_ro.engine.tape.instructions import (
    ABSOLUTE,
    ADD,
    ARCTAN,
    CHAIN,
    COPY,
    COS,
    DIVIDE,
    EQUAL,
    EXP,
    EXPIT_CHAIN,
    EXPM1,
    INSTRUCTION,
    LESS,
    LESS_EQUAL,
    LOG,
    LOG1P,
    LOOKUP,
    MAXIMUM,
    MINIMUM,
    MOVE,
    MULTIPLY,
    NOISE,
    POWER,
    PRODUCT,
    RELU_CHAIN,
    RUNNING_MAXIMUM,
    SCATTER,
    SIN,
    SQRT,
    STAGE,
    SUBTRACT,
    TANH,
    TANH_CHAIN,
    TRANSPOSE,
    Tape,
)
from neurolab_ro.engine.tape.simd import (
    COLUMNS,
    SQUARE,
    TILE_ROWS,
    Vector,
    add_multiples,
    add_products,
    largest_exponent,
    load,
    load_one,
    power_of_two,
    store,
    store_tile,
    total,
    transpose_square,
    vector_width,
    where,
    zero_tile,
)

LN2_HIGH = 0.693359375
LN2_LOW = -2.1219444005469057e-4
"""These add up to ln 2. The first has so few digits that its product with a whole number is exact."""
TANH_LIMIT = 40.0
"""Beyond half of this, tanh is 1 to within rounding."""
WORD = 0xFFFFFFFF
MIXER = 0x45D9F3B
HALF_WORD = 16
"""Folding a word's upper half into its lower and multiplying by MIXER turns a count into a random word."""


class _Run(NamedTuple):
    """The fields of an instruction that each of its runs needs. In a tuple, they stay in registers."""

    operation: int
    accumulates: int
    length: int
    out_stride: int
    a_stride: int
    b_stride: int


def run_stages(tape: Tape, first: int, stop: int, steps: int, seed: int) -> float:
    """Run the stages from `first` up to `stop`. `seed` chooses the random numbers, if the tape draws any."""
    tables = unchecked(tape.tables)
    memory = unchecked(tape.memory)
    for s in range(first, stop):
        stage = tape.stages[s]
        for n in range(steps if stage.direction else 1):
            t = steps - 1 - n if stage.direction < 0 else n
            for i in range(stage.start, stage.stop):
                instruction = tape.instructions[i]
                out = instruction.out + t * instruction.out_step
                a = instruction.a + t * instruction.a_step
                b = instruction.b + t * instruction.b_step
                if instruction.operation == PRODUCT:
                    _multiply(instruction, tables, memory, out, a, b)
                else:
                    _visit_runs(instruction, tables, memory, out, a, b, seed)
    return 0.0


def _visit_runs(instruction: Any, tables: Any, memory: Any, out: int, a: int, b: int, seed: int) -> None:
    """Apply an operation other than a product to each of its runs."""
    run = _Run(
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
                _apply_to_vectors(run, memory, out_run, a_run, b_run)
            elif run.operation == TRANSPOSE:
                _transpose(instruction, memory, out_run, a_run)
            else:
                _apply_to_numbers(instruction, memory, out_run, a_run, b_run, seed)


@as_written
def _apply_to_vectors(run: _Run, memory: Any, out: int, a: int, b: int) -> None:
    """Apply an operation to a run whose strides are 1 or 0. If the result's is 0, the run is summed."""
    operation = run.operation
    length = run.length
    i = 0
    while i < length:
        x = load(memory, a + i) if run.a_stride else load_one(memory, a)
        y = load(memory, b + i) if run.b_stride else load_one(memory, b)
        if operation == COPY:
            result = x
        elif operation == ADD:
            result = x + y
        elif operation == CHAIN:
            result = where(x, x * y, 0.0)
        elif operation == MULTIPLY:
            result = x * y
        elif operation == RELU_CHAIN:
            result = where(y <= 0.0, 0.0, x)
        elif operation == TANH_CHAIN:
            result = x * (1.0 - y * y)
        elif operation == EXPIT_CHAIN:
            result = x * (y * (1.0 - y))
        elif operation == SUBTRACT:
            result = x - y
        elif operation >= EXP:
            result = _exponential(operation, x)
        elif operation == DIVIDE:
            result = x / y
        elif operation == MAXIMUM:
            result = where(x == x, where(y < x, x, y), x)  # NaN wins, as it does in NumPy.
        elif operation == MINIMUM:
            result = where(x == x, where(x < y, x, y), x)
        elif operation == LESS:
            result = where(x < y, 1.0, 0.0)
        elif operation == LESS_EQUAL:
            result = where(x <= y, 1.0, 0.0)
        elif operation == EQUAL:
            result = where(x == y, 1.0, 0.0)
        elif operation == ABSOLUTE:
            result = abs(x)
        elif operation == SQRT:
            result = np.sqrt(x)
        else:
            result = np.floor(x)
        if run.out_stride == 0:
            memory[out] += total(result, length - i)
        else:
            if run.accumulates:
                result = result + load(memory, out + i)
            store(memory, out + i, result, length - i)
        i += vector_width(memory)


@as_written
def _exponential(operation: int, v: Vector) -> Vector:
    """Return exp, tanh or the logistic function of a vector, by the method of `engine/exponential.py`."""
    t = v * (1.0 if operation == EXP else 2.0 if operation == TANH else -1.0)
    highest = TANH_LIMIT if operation == TANH else (largest_exponent(v) + 1) * LN2
    lowest = -largest_exponent(v) * LN2
    t = where(highest < t, highest, where(t < lowest, lowest, t))
    k = np.floor(t * (1 / LN2) + 0.5)
    r = (t - k * LN2_HIGH) - k * LN2_LOW
    r2 = r * r
    q = 1.0 + r2 * (Q2 + r2 * (Q4 + r2 * Q6))
    p = r * (P1 + r2 * (P3 + r2 * P5))
    power = power_of_two(k)
    if operation == EXP:
        return power * ((q + p) / (q - p))
    if operation == TANH:
        return ((power - 1.0) * q + (power + 1.0) * p) / ((power + 1.0) * q + (power - 1.0) * p)
    return (q - p) / ((q - p) + power * (q + p))


@as_written
def _apply_to_numbers(instruction: Any, memory: Any, out: int, a: int, b: int, seed: int) -> None:
    """Apply an operation to a run with any strides, one number at a time."""
    operation = instruction.operation
    for i in range(instruction.length):
        target = out + i * instruction.out_stride
        source = b + i * instruction.b_stride
        x = memory[a + i * instruction.a_stride]
        if operation == MOVE:
            result = x
        elif operation >= LOOKUP:
            result = np.float32(np.nan)  # This is left if there is no such row.
            if -instruction.limit <= x < instruction.limit:
                shift = int(x + instruction.limit if x < 0 else x) * instruction.jump
                target += shift if operation == SCATTER else 0
                result = memory[source if operation == SCATTER else source + shift]
        elif operation == RUNNING_MAXIMUM:
            result = memory[source] if memory[source] > x or memory[source] != memory[source] else x
        elif operation == NOISE:
            word = (seed + target) & WORD
            word = ((word ^ (word >> HALF_WORD)) * MIXER) & WORD
            word = ((word ^ (word >> HALF_WORD)) * MIXER) & WORD
            result = np.float32(word ^ (word >> HALF_WORD)) / np.float32(WORD)
        elif operation == LOG:
            result = np.log(x)
        elif operation == LOG1P:
            result = np.log1p(x)
        elif operation == EXPM1:
            result = np.expm1(x)
        elif operation == POWER:
            result = x ** memory[source]
        elif operation == SIN:
            result = np.sin(x)
        elif operation == COS:
            result = np.cos(x)
        elif operation == ARCTAN:
            result = np.arctan(x)
        else:
            result = math.erf(x)
        memory[target] = memory[target] + result if instruction.accumulates else result


def _transpose(instruction: Any, memory: Any, out: int, a: int) -> None:
    """Transpose a matrix of `length` rows and `limit` columns. The last squares may overlap the others."""
    for i in range(0, instruction.length, SQUARE):
        row = min(i, instruction.length - SQUARE)
        for j in range(0, instruction.limit, SQUARE):
            column = min(j, instruction.limit - SQUARE)
            source = a + row * instruction.a_stride + column
            transpose_square(
                memory, source, instruction.a_stride, out + column * instruction.jump + row, instruction.jump
            )


@as_written
def _multiply(instruction: Any, tables: Any, memory: Any, out: int, a: int, b: int) -> None:
    """Sum a product one tile at a time: some rows of `a`, which all share one vector of `b`."""
    width = vector_width(memory)
    for first_row in range(0, instruction.row_count, TILE_ROWS):
        rows = instruction.rows + first_row * COLUMNS
        row_count = min(TILE_ROWS, instruction.row_count - first_row)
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
                    store(memory, 0, _one_row(tables, memory, a_run, b_run, term, last_term), width)
                elif instruction.a_stride:
                    while term < last_term:
                        vector = load(memory, b_run + tables[term + 2])
                        tile = add_products(tile, memory, a_run + tables[term + 1], tables, rows, vector)
                        term += COLUMNS
                    store_tile(memory, tile)
                else:
                    while term < last_term:
                        vector = load(memory, b_run + tables[term + 2])
                        tile = add_multiples(tile, memory, a_run + tables[term + 1], tables, rows, vector)
                        term += COLUMNS
                    store_tile(memory, tile)

                count = instruction.length - i
                out_run = out + tables[outer] + i * instruction.out_stride
                for r in range(row_count):
                    sums = load(memory, r * width)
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
    return Tape(np.zeros(0, INSTRUCTION), np.zeros(0, STAGE), np.zeros(0, np.int32), np.zeros(0, dtype))


compiled_stages = kernel(run_stages)


@cache
def interpreter_address(dtype: np.dtype) -> Any:
    """Return the address by which compiled code calls `run_stages`, for a memory of this type."""
    return address_of(compiled_stages, empty_tape(dtype), 0, 0, 0, 0)
