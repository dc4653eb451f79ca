"""Which values a series takes: whole counts, many zeros, or any real number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.utils.types import Array, Flags

SMALL_COUNT = 10
"""Whole numbers whose median is no more than this are too coarse to be treated as continuous."""
OFTEN = 0.05
"""Zeros in this share of the rows would fill the whole lower tail of a 90% interval."""


@dataclass(frozen=True, eq=False)
class Support:
    """Each array has an entry for each output."""

    is_count: Flags
    """Whether it counts something that happens only a few times in a row's span."""
    is_often_zero: Flags
    usual_positive: Array
    """The median of the values above zero, or 0 if there are none."""

    @classmethod
    def of(cls, y: Array) -> Self:
        is_whole = (np.isnan(y) | ((y >= 0) & (y == y.round()))).all(axis=0)
        is_small = np.nanmedian(y, axis=0) <= SMALL_COUNT
        usual_positive = [np.median(own[own > 0]) if (own > 0).any() else 0.0 for own in y.T]
        return cls(is_whole & is_small, np.mean(y == 0, axis=0) >= OFTEN, np.array(usual_positive))

    @classmethod
    def continuous(cls, outputs: int) -> Self:
        return cls(np.zeros(outputs, dtype=bool), np.zeros(outputs, dtype=bool), np.zeros(outputs))
