"""What the interpreter does to one run of numbers: either on whole vectors, or number by number."""

import math
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import as_written
from neurolab_ro.engine.exponential import LN2, P1, P3, P5, Q2, Q4, Q6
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
    EXPIT,
    EXPIT_CHAIN,
    EXPM1,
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
    RELU_CHAIN,
    RUNNING_MAXIMUM,
    SCATTER,
    SIN,
    SQRT,
    SUBTRACT,
    TANH,
    TANH_CHAIN,
)
from neurolab_ro.engine.tape.simd import (
    Vector,
    floor,
    largest_exponent,
    load,
    load_one,
    power_of_two,
    sqrt,
    store,
    total,
    vector_width,
    where,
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


class Run(NamedTuple):
    """The fields of an instruction that each of its runs needs. In a tuple, they stay in registers."""

    operation: int
    accumulates: int
    length: int
    out_stride: int
    a_stride: int
    b_stride: int


@as_written
def apply_to_vectors(run: Run, memory: Any, out: int, a: int, b: int) -> None:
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
            result = sqrt(x)
        else:
            result = floor(x)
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
    sign = -1.0 if operation == EXPIT else 1.0
    t = v * (2.0 if operation == TANH else sign)
    highest = TANH_LIMIT if operation == TANH else (largest_exponent(v) + 1) * LN2
    lowest = -largest_exponent(v) * LN2
    t = where(highest < t, highest, where(t < lowest, lowest, t))
    k = floor(t * (1 / LN2) + 0.5)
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
def apply_to_numbers(instruction: Any, memory: Any, out: int, a: int, b: int, seed: int) -> None:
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
                shift = np.int64(x + instruction.limit if x < 0 else x) * instruction.jump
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
