"""Reading two-state patterns in one compiled pass, for `layers/patterns.py`."""

from typing import NamedTuple

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.types import Array


class ValueCounts(NamedTuple):
    """How many of some values are 0, −1 and 1."""

    zeros: int
    minus_ones: int
    ones: int


@kernel
def fill_signs(values: Array, signs: Array) -> ValueCounts:
    """Set `signs` to +1 where a value is 1 and to −1 elsewhere, and count the values of each kind."""
    zeros = 0
    minus_ones = 0
    ones = 0
    for i in range(len(values)):
        value = values[i]
        zeros += 1 if value == 0 else 0
        minus_ones += 1 if value == -1 else 0
        ones += 1 if value == 1 else 0
        signs[i] = 1.0 if value == 1 else -1.0
    return ValueCounts(zeros, minus_ones, ones)
