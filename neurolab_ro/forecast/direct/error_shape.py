"""Turning the three quantiles of the direct networks into a whole distribution.

Each error on the training examples is divided by the width that the networks gave on that side of the median.
Any quantile of a forecast is then the same quantile of those ratios, times the new width.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri as gaussian_quantile

from neurolab_ro.forecast.mean_correction import winsorise
from neurolab_ro.utils.types import Array

SHAPE_PROBABILITIES = (np.arange(100) + 0.5) / 100
"""The ratios are cut into this many equal groups, and the mean of each stands at its middle probability."""
MIN_WIDTH = 0.05
"""A width counts as at least this, in units of the typical departure from the baseline."""


@dataclass(frozen=True, eq=False)
class ErrorShape:
    """The quantiles of an error divided by its width, at `SHAPE_PROBABILITIES`."""

    ratios: Array
    widening: float = 1.0
    """The ratios are multiplied by this, since errors on new rows are larger than on the training rows."""

    @classmethod
    def fit(cls, ratios: Array, rows: int) -> Self:
        """Learn from the ratios of some examples, which were drawn from so many rows."""
        ordered = np.sort(winsorise(ratios, min(rows, len(ratios))))
        groups = np.arange(len(ordered)) * len(SHAPE_PROBABILITIES) // len(ordered)
        return cls(np.bincount(groups, ordered) / np.bincount(groups))

    def widened(self, widening: float) -> Self:
        """Return the same shape, with this widening."""
        return replace(self, widening=widening)

    def quantile(self, predicted: Array, probability: float) -> Array:
        """Return a quantile of z for each row of the networks' three quantiles."""
        ratio = np.interp(probability, SHAPE_PROBABILITIES, self.ratios - np.median(self.ratios))
        nearest_kept = np.clip(probability, SHAPE_PROBABILITIES[0], SHAPE_PROBABILITIES[-1])
        if nearest_kept != probability:  # Beyond the kept ratios, the tail goes on as a Gaussian one would.
            ratio *= gaussian_quantile(probability) / gaussian_quantile(nearest_kept)
        width = _width_above(predicted) if ratio > 0 else _width_below(predicted)
        return predicted[:, 1] + self.widening * ratio * width

    def equally_likely_values(self, predicted: Array, count: int) -> Array:
        """Return `count` values of z for each row, each standing for an equal share of the outcomes."""
        ratios = self.ratios.reshape(count, -1).mean(axis=1)
        above = _width_above(predicted)[:, None] * ratios.clip(min=0)
        below = _width_below(predicted)[:, None] * ratios.clip(max=0)
        return predicted[:, 1:2] + above + below


def error_ratios(predicted: Array, actual: Array) -> Array:
    """Return each error of the median, divided by the networks' width on that side. Gaps are left out."""
    errors = actual - predicted[:, 1]
    ratios = errors / np.where(errors > 0, _width_above(predicted), _width_below(predicted))
    return ratios[~np.isnan(ratios)]


def _width_below(predicted: Array) -> Array:
    return (predicted[:, 1] - predicted[:, 0]).clip(MIN_WIDTH)


def _width_above(predicted: Array) -> Array:
    return (predicted[:, 2] - predicted[:, 1]).clip(MIN_WIDTH)
