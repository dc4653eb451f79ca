"""Finding which values a series takes: small whole counts, many zeros, or any real number."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.utils.types import Array, Flags

SMALL_COUNT = 10
"""Whole numbers whose median is no more than this are too coarse to be treated as continuous."""
FREQUENT_ZERO_SHARE = 0.05
"""Zeros in this share of the rows would fill the whole lower tail of a 90% interval."""
NEAR_ZERO_SHARE = 0.1
"""If zeros are common, a lower bound under this share of the width or of a typical value becomes zero."""


class Quantiles(NamedTuple):
    """The two bounds of an interval, and the median between them."""

    lower: Array
    median: Array
    upper: Array


@dataclass(frozen=True, eq=False)
class ValueTypes(HasRenamedFields):
    """The kind of values that each output takes. Each array has an entry for each output."""

    is_count: Flags
    """This says whether the output counts something that happens only a few times in each row."""
    is_often_zero: Flags
    positive_median: Array
    """This is the median of the values above zero, or 0 if there are none."""

    RENAMED_FIELDS: ClassVar = {"usual_positive": "positive_median"}

    @classmethod
    def from_outputs(cls, y: Array) -> Self:
        """Find the kind of values in each column of y. Gaps are allowed."""
        is_whole_number = (y >= 0) & (y == y.round())
        has_only_whole_numbers = (is_whole_number | np.isnan(y)).all(axis=0)
        is_small = np.array([np.median(column[~np.isnan(column)]) <= SMALL_COUNT for column in y.T])
        return cls(
            is_count=has_only_whole_numbers & is_small,
            is_often_zero=np.mean(y == 0, axis=0) >= FREQUENT_ZERO_SHARE,
            positive_median=np.array([_positive_median(column) for column in y.T]),
        )

    @classmethod
    def continuous(cls, outputs: int) -> Self:
        """Describe this many outputs that may each take any real value."""
        return cls(
            is_count=np.zeros(outputs, dtype=bool),
            is_often_zero=np.zeros(outputs, dtype=bool),
            positive_median=np.zeros(outputs),
        )

    def round_counts(self, values: Array) -> Array:
        """Return the values, with those of the outputs that are small counts made whole."""
        return np.where(self.is_count, values.round(), values)

    def suit(self, interval: Quantiles) -> Quantiles:
        """Return the interval with whole numbers for counts, and with a lower bound near zero moved to zero.

        Where zeros are common, a bound just above them would miss every one, and so cover far too little.
        """
        lower, median, upper = interval
        near_zero_limit = NEAR_ZERO_SHARE * np.maximum(upper - lower, self.positive_median)
        is_near_zero = (lower > 0) & (lower < near_zero_limit)
        lower = np.where(self.is_often_zero & is_near_zero, 0, lower)
        return Quantiles(self.round_counts(lower), self.round_counts(median), self.round_counts(upper))


def _positive_median(values: Array) -> float:
    positive_values = values[values > 0]
    if len(positive_values) == 0:
        return 0.0
    return float(np.median(positive_values))
