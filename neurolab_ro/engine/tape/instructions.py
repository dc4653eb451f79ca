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
"""a·b, but 0 wherever a is 0, even if b is infinite. In the chain rule, a is the gradient."""
RELU_CHAIN = 5
TANH_CHAIN = 6
EXPIT_CHAIN = 7
"""These multiply a by the slope of a neuron, whose net input (relu) or output (the others) is b."""
DIVIDE = 8
MAXIMUM = 9
MINIMUM = 10
LESS = 11
LESS_EQUAL = 12
EQUAL = 13
ABSOLUTE = 14
SQRT = 15
FLOOR = 16
EXP = 17
TANH = 18
EXPIT = 19

# These work on one number at a time.
MOVE = 20
"""COPY for any strides."""
RUNNING_MAXIMUM = 21
"""MAXIMUM for any strides."""
LOG = 22
LOG1P = 23
EXPM1 = 24
POWER = 25
SIN = 26
COS = 27
ARCTAN = 28
ERF = 29
NOISE = 30
LOOKUP = 31
"""out = b[a], where b is the first of `limit` rows that lie `jump` apart."""
SCATTER = 32
"""out[a] += b, which is the gradient of LOOKUP."""

# These have loops of their own.
TRANSPOSE = 33
PRODUCT = 34
"""out = Σ a·b, summed over the offsets of a third table, `depth`."""

OFFER = 35
"""This offers the instruction after the next to a second thread, as `second_core.py` explains."""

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
    "is_second_half",
)
INSTRUCTION = np.dtype((np.record, [(name, np.int64) for name in _FIELDS]))

STAGE = np.dtype((np.record, [(name, np.int64) for name in ("start", "stop", "direction", "time_step")]))
"""A run of instructions. With a `direction` of 1 or −1 it is repeated for each time step, in that order."""


class Tape(NamedTuple):
    """Instructions, and the memory that they work on."""

    instructions: Any
    stages: Any
    tables: Any
    memory: Any
    mailbox: Any
    """The numbers through which the interpreter and a second thread speak."""


STATUS = 0
INSTRUCTION_NUMBER = 1
TIME_STEP = 2
SEED = 3
CLOSED = 4
"""These are the entries of a mailbox."""
IDLE = 0
OFFERED = 1
TAKEN = 2
"""These are the values of its status."""


def new_mailbox() -> Any:
    """Return a mailbox in which nothing is on offer."""
    return np.zeros(CLOSED + 1, np.int64)
