"""What a tape holds. An instruction applies one operation to runs of numbers in the tape's memory:

    for each offset of the outer table:
        for each offset of the table of rows:
            for i in range(length):
                out[i·out_stride] = operation(a[i·a_stride], b[i·b_stride])

Any array with any strides fits that pattern, since the tables simply list where each run begins.
"""

from typing import Any, NamedTuple

import numpy as np

# These work on whole vectors.
COPY = 0
ADD = 1
SUBTRACT = 2
MULTIPLY = 3
CHAIN = 4
"""a·b, but 0 wherever a is 0, even if b is infinite. The chain rule multiplies by it, with the gradient as a."""
DIVIDE = 5
MAXIMUM = 6
MINIMUM = 7
LESS = 8
LESS_EQUAL = 9
EQUAL = 10
ABSOLUTE = 11
SQRT = 12
FLOOR = 13
EXP = 14
TANH = 15
EXPIT = 16

# These work on one number at a time.
MOVE = 17
"""COPY for any strides."""
RUNNING_MAXIMUM = 18
"""MAXIMUM for any strides."""
LOG = 19
LOG1P = 20
EXPM1 = 21
POWER = 22
SIN = 23
COS = 24
ARCTAN = 25
ERF = 26
NOISE = 27
LOOKUP = 28
"""out = b[a], where b is the first of `limit` rows that lie `jump` apart."""
SCATTER = 29
"""out[a] += b, which is the gradient of LOOKUP."""

# These have loops of their own.
TRANSPOSE = 30
PRODUCT = 31
"""out = Σ a·b, summed over the offsets of a third table, `depth`."""

_FIELDS = (
    *("operation", "accumulates"),  # If it accumulates, the result is added to `out`.
    *("out", "a", "b"),  # Where the three arrays begin at the first time step,
    *("out_step", "a_step", "b_step"),  # and how much later they begin at each further one.
    *("length", "out_stride", "a_stride", "b_stride"),
    *(
        "outer",
        "outer_count",
        "rows",
        "row_count",
        "depth",
        "depth_count",
    ),  # Where each table is, and its size.
    *("limit", "jump"),
)
INSTRUCTION = np.dtype((np.record, [(name, np.int64) for name in _FIELDS]))

STAGE = np.dtype((np.record, [(name, np.int64) for name in ("start", "stop", "direction")]))
"""A run of instructions. With a `direction` of 1 or −1 it is repeated for each time step, in that order."""


class Tape(NamedTuple):
    """Instructions, and the memory that they work on."""

    instructions: Any
    stages: Any
    tables: Any
    memory: Any
