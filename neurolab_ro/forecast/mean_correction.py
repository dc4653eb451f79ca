"""From the networks' prediction to the mean of the series.

The networks predict the mean of the transformed series, w = g(y). Undoing the transform does not give the
mean of y, because g is curved. With e the error in w:

    square root:  mean(y) = ŵ² + var(e)
    logarithm:    mean(y) = exp(ŵ) · mean(exp(e))        (Duan's smearing estimate, 1983)

Bounding the outliers also takes something from the mean, if most of them lie on one side. That is added back.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.forecast.error_scale import ErrorScale
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors, variance_growth
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array, Indices

RECENT_ROWS = 24
"""The errors are rescaled to the level of this many last rows, if their size depends on the level."""
FLUKES = 2
"""What happened only this often, such as a typing error, is not expected to go on, and moves no mean."""


@dataclass(frozen=True, eq=False)
class MeanCorrection:
    """mean = factor · prediction + shift, with a row for each step ahead. Later steps use the last row."""

    factor: Array
    shift: Array

    @classmethod
    def none(cls, outputs: int) -> Self:
        return cls(np.ones((1, outputs)), np.zeros((1, outputs)))

    @classmethod
    def measured(cls, study: TimeSplit, errors: HeldOutErrors, scale: ErrorScale) -> Self:
        excess = _mean_excess(study.given[errors.known] - study.y[errors.known])
        transform = study.treatment.kind
        if transform == "none":
            return cls(np.ones_like(excess), excess)

        single = errors.single_steps
        unit = study.treatment.outputs.spread * scale.by_level(single.levels[-RECENT_ROWS:]).mean(axis=0)
        first = single.errors * unit / scale.by_level(single.levels)
        first = _without_flukes(first - np.nanmean(first, axis=0), len(first))
        later = [
            _without_flukes(
                _centred(each) * unit / scale.by_level(each.levels), len(np.unique(each.runs.rows))
            )
            for each in errors.runs
        ]
        growth = variance_growth(single, first, [each.runs for each in errors.runs], later)
        if transform == "sqrt":
            return cls(np.ones_like(growth), np.nanmean(first**2, axis=0) + growth + excess)
        # The part of the error that builds up is close to Gaussian, for which mean(exp(e)) = exp(var(e) / 2).
        factor = np.nanmean(np.exp(first), axis=0) * np.exp(growth / 2)
        return cls(factor, np.zeros_like(growth) + excess)

    def apply(self, predictions: Array, ahead: Indices) -> Array:
        """The means for predictions in the user's units, which lie so many steps ahead, counted from 0."""
        rows = ahead.clip(max=len(self.factor) - 1)
        return predictions * self.factor[rows] + self.shift[rows]


def _without_flukes(errors: Array, rows: int) -> Array:
    """The errors on so many rows, with those of the worst `FLUKES` rows cut down to the size of the next."""
    limit = np.nanquantile(np.abs(errors), max(1 - FLUKES / rows, 0.5), axis=0)
    return errors.clip(-limit, limit)


def _centred(along: RunErrors) -> Array:
    """The errors less their mean at each step ahead. That mean is a missed trend, which the refit mends."""
    ahead = along.runs.ahead
    seen = ~np.isnan(along.errors)
    sums = np.column_stack([np.bincount(ahead, own) for own in np.nan_to_num(along.errors).T])
    counts = np.column_stack([np.bincount(ahead, own) for own in seen.T])
    return along.errors - (sums / counts.clip(1))[ahead]


def _mean_excess(excess: Array) -> Array:
    """What bounding took from a row on average, as far as that can be expected to go on.

    Of n equal outliers the share 1 − 2/n counts, so that one or two typing errors, however large, add
    nothing, while frequent large orders are nearly all added back. For unequal ones, n is (Σx)² / Σx².
    """
    largest = np.nanmax(np.abs(excess), axis=0).clip(1e-300)
    relative = excess / largest
    effective_number = np.nansum(relative, axis=0) ** 2 / np.nansum(relative**2, axis=0).clip(1)
    share = 1 - FLUKES / effective_number.clip(FLUKES)
    return np.nanmean(excess, axis=0, keepdims=True) * share
