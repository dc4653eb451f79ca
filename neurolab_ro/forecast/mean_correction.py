"""Correcting the networks' prediction so that it becomes the mean of the series.

The networks predict the mean ŵ of the transformed series, w = g(y). Inverting the transform does not give the
mean of y, because g is curved. With e as the error in w, the mean is:

    square root:  mean(y) = ŵ² + var(e)
    logarithm:    mean(y) = exp(ŵ) · mean(exp(e))        (Duan's smearing estimate, 1983)
    any other:    mean(y) ≈ the mean of g⁻¹(ŵ + sd(e)) and g⁻¹(ŵ − sd(e)), at the present level

Clipping the outliers also takes something from the mean, if most of them lie on one side. That is added back.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.error_scale import ErrorScale
from neurolab_ro.forecast.evaluation.column_statistics import largest_magnitude, sum_by_group
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors, variance_growth
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array, Indices

RECENT_ROWS = 24
"""The errors are rescaled to the level of this many last rows, if their size depends on the level."""


@dataclass(frozen=True, eq=False)
class MeanCorrection:
    """The correction mean = factor · prediction + shift.

    Both arrays have a row for each step ahead, and a column for each output. Later steps use the last row.
    """

    factor: Array
    shift: Array

    @classmethod
    def identity(cls, outputs: int) -> Self:
        """Return the correction that changes nothing."""
        return cls(factor=np.ones((1, outputs)), shift=np.zeros((1, outputs)))

    @classmethod
    def fit(cls, split: TimeSplit, errors: HeldOutErrors, scale: ErrorScale) -> Self:
        """Estimate the correction from the networks' errors, by the equations above."""
        clipped_amounts = split.raw_y[errors.is_included] - split.y[errors.is_included]
        clipping_bias = _clipping_bias(clipped_amounts)
        transform = split.target_transform.kind
        if transform == "none":
            return cls(factor=np.ones_like(clipping_bias), shift=clipping_bias)

        # This unit turns an error in z into an error in w, at the present level of the series.
        recent_levels = errors.single_steps.levels[-RECENT_ROWS:]
        unit = split.target_transform.outputs.spread * scale.level_factor(recent_levels).mean(axis=0)
        one_step = _one_step_errors_in_w(errors.single_steps, scale, unit)
        multi_step = [_multi_step_errors_in_w(run_errors, scale, unit) for run_errors in errors.multi_step]
        added_variance = variance_growth(one_step, multi_step)

        if transform == "sqrt":
            variance = np.nanmean(one_step.errors**2, axis=0) + added_variance
            return cls(factor=np.ones_like(variance), shift=variance + clipping_bias)
        if transform != "log":
            deviation = np.sqrt(np.nanmean(one_step.errors**2, axis=0) + added_variance)
            w = split.target_transform.function.forward(recent_levels.mean(axis=0))
            inverse = split.target_transform.function.inverse
            shift = (inverse(w + deviation) + inverse(w - deviation)) / 2 - inverse(w)
            return cls(factor=np.ones_like(shift), shift=shift + clipping_bias)
        # The error that accumulates is close to Gaussian, and for such an e, mean(exp(e)) = exp(var(e) / 2).
        smearing = np.nanmean(np.exp(one_step.errors), axis=0)
        factor = smearing * np.exp(added_variance / 2)
        return cls(factor=factor, shift=np.zeros_like(factor) + clipping_bias)

    def apply(self, predictions: Array, ahead: Indices) -> Array:
        """Return the means for predictions in the user's units that lie so many steps ahead, from 0."""
        rows = ahead.clip(max=len(self.factor) - 1)
        return predictions * self.factor[rows] + self.shift[rows]


def _one_step_errors_in_w(one_step: RunErrors, scale: ErrorScale, unit: Array) -> RunErrors:
    """Return the one-step errors in the units of w, without their mean and their one-off extremes."""
    errors = one_step.errors * unit / scale.level_factor(one_step.levels)
    centred_errors = errors - np.nanmean(errors, axis=0)
    return replace(one_step, errors=winsorise(centred_errors, row_count=len(errors)))


def _multi_step_errors_in_w(run_errors: RunErrors, scale: ErrorScale, unit: Array) -> RunErrors:
    """Return the errors along longer runs in the units of w, without their mean and their one-off extremes.

    The mean is taken at each step ahead. It is a trend that the networks missed, which the refit mends.
    """
    ahead = run_errors.runs.ahead
    sums = sum_by_group(np.nan_to_num(run_errors.errors), ahead)
    counts = sum_by_group(~np.isnan(run_errors.errors), ahead)
    mean_by_step = sums / counts.clip(1)
    centred_errors = run_errors.errors - mean_by_step[ahead]

    errors = centred_errors * unit / scale.level_factor(run_errors.levels)
    row_count = len(np.unique(run_errors.runs.rows))
    return replace(run_errors, errors=winsorise(errors, row_count))


def winsorise(errors: Array, row_count: int) -> Array:
    """Cut the errors of the few worst of so many rows, which are one-off events, down to the next worst."""
    unchanged_share = max(1 - thresholds.ONE_OFF_EVENTS / row_count, 0.5)
    limit = np.nanquantile(np.abs(errors), unchanged_share, axis=0)
    return errors.clip(-limit, limit)


def _clipping_bias(clipped_amounts: Array) -> Array:
    """Return what clipping took from a row on average, as far as that can be expected to go on.

    Of n equal outliers the share 1 − 2/n counts, so that one or two typing errors, however large, add
    nothing, while frequent large orders are nearly all added back. For unequal amounts x, n is (Σx)² / Σx².
    """
    x = clipped_amounts / largest_magnitude(clipped_amounts)
    effective_count = np.nansum(x, axis=0) ** 2 / np.nansum(x**2, axis=0).clip(1)
    recurring_share = 1 - thresholds.ONE_OFF_EVENTS / effective_count.clip(thresholds.ONE_OFF_EVENTS)
    return np.nanmean(clipped_amounts, axis=0, keepdims=True) * recurring_share
