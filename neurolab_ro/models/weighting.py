"""Examples whose rows count unequally, as the argument `sample_weight` of `fit` says."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.core.rule import Rule, check_takes_sample_weights
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_array

MAX_SAMPLE_WEIGHT = 1e15
"""A weight counts samples, and no data has more. Far larger ones would overflow in a sum of squares."""


def check_sample_weight(sample_weight: Any, count: int, what: str = "rows") -> Array:
    """Return a weight for each of `count` rows or sequences. None is negative, and some are positive."""
    weights = check_array("sample_weight", sample_weight)
    if weights.shape != (count,):
        raise InputError(
            f"sample_weight has shape {weights.shape}. Give a flat list, with a number for each of the "
            f"{count} {what}."
        )
    if weights.min() < 0 or not 0 < weights.max() <= MAX_SAMPLE_WEIGHT:
        raise InputError(
            f"Each number in sample_weight must lie between 0 and {MAX_SAMPLE_WEIGHT:g}, and not all "
            "may be zero."
        )
    return weights


class Examples(NamedTuple):
    """Inputs x, targets d, and a positive weight for each row. Without weights, all rows count alike."""

    x: Array
    d: Array
    sample_weight: Array | None = None

    @classmethod
    def weighted(cls, x: Array, d: Array, sample_weight: Any) -> Self:
        """Check a user's weights, and leave out the rows whose weight is zero."""
        if sample_weight is None:
            return cls(x, d)
        weights = check_sample_weight(sample_weight, len(x))
        return cls(x, d, weights).select(weights > 0)

    def select(self, is_chosen: Flags) -> Self:
        """Return the rows that are flagged."""
        weights = None if self.sample_weight is None else self.sample_weight[is_chosen]
        return type(self)(self.x[is_chosen], self.d[is_chosen], weights)

    @property
    def repeats(self) -> float:
        """How many samples a row stands for, on average.

        It is at least 1. Weights that sum to 1 would otherwise make all the data count as a single sample,
        which the weight decay would outweigh.
        """
        return 1.0 if self.sample_weight is None else max(float(np.mean(self.sample_weight)), 1.0)

    def weigh(self, data: Data, rule: Rule, is_stream: bool = False) -> Data:
        """Return the data of these rows with their weights, provided that the rule heeds them.

        A table's weights are scaled to a mean of 1. A stream's stay as they are, so that one piece can count
        for more than another.
        """
        if self.sample_weight is None:
            return data
        check_takes_sample_weights(rule)
        if is_stream:
            return replace(data, sample_weights=self.sample_weight)
        return replace(data.with_weights(self.sample_weight), repeats=self.repeats)
