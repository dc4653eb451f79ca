"""The outlier detector, which goes through a series in time order and tests each large prediction error.

outlier_signatures.py explains the tests, and outlier_fitting.py makes a detector. `find` judges a value by at
most the two rows after it. It also reports how the value looked before those rows came, so a forecaster that
uses the detector can be tested without seeing the future.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.outlier_signatures import (
    MIN_PROMINENCE,
    OUTLIER_THRESHOLD,
    match_outlier_pair,
    match_single_outlier,
    robust_deviation,
)
from neurolab_ro.utils.types import Array, Flags, Indices

CLIP_DEVIATIONS = 2.0
"""A clipped outlier is left this many standard deviations from the value that was expected."""

RECENT_ROWS = 24
"""An error is also compared with this many errors before it, because the noise may have grown."""

RECURRING_SHARE = 1 / 3
"""A peak is seasonal, and so no outlier, if one of more than this share of its size lies a season away."""


class Outliers(NamedTuple):
    """What a detector found. Each array has an entry for each row of the series."""

    found: Flags
    """This flags the outliers. The last row is flagged if it looks like one, though nothing confirms it."""
    clipped: Array
    """This is the series with each outlier pulled in to the edge of the ordinary values."""
    clipped_when_newest: Array
    """This is each value as it was clipped while it was the newest, when a spike and a jump look alike."""
    clipped_one_row_later: Array
    """This is each value as it was clipped one row later, when the first of a pair is not yet known."""


class PredictionErrors(NamedTuple):
    """The predictor's errors. Both arrays run on past the end of the series, to make room for a signature."""

    errors: Array
    """An error that cannot be computed is zero here."""
    is_known: Flags
    """This is false at gaps, past the end, and in the first rows, which have too short a past."""


def compress(y: Array, knee: float | None) -> Array:
    """Return asinh(y / knee), which is linear below the knee and logarithmic above it, or y for no knee."""
    return y if knee is None else np.arcsinh(y / knee)


@dataclass(frozen=True, eq=False)
class OutlierDetector:
    """A linear predictor of one series, together with the size of its ordinary errors.

        x = (compress(y, knee) − centre) / spread
        prediction of x(t) = Σₖ lag_weightsₖ·x(t − lagsₖ) + cause_weights·causes(t) + bias

    A skewed series has a knee, so that it is judged on a nearly logarithmic scale, where its long tail is
    ordinary. *Causes* are columns that may explain the series, such as a plant's delayed inputs. A value is
    no outlier while a cause is unusual, unless it is beyond belief: a promotion explains a peak in sales.
    """

    knee: float | None
    centre: float
    spread: float
    lowest: float
    """This is the lowest value of the series. Clipping never pushes a value below it."""
    seasons: tuple[int, ...]
    """These are the lengths of the series' seasons, in rows."""
    lags: Indices
    lag_weights: Array
    cause_weights: Array
    bias: float
    usual_causes: Array
    """The first row holds the lowest usual value of each cause, and the second holds the highest."""
    known_causes: Array
    """The first row holds the lowest value that each cause has ever had, and the second holds the highest."""
    credible: Array
    """These are the lowest and the highest value of the series that even an unusual cause can explain."""
    typical_error: float
    """This is the robust standard deviation of the predictor's errors, in the units of x."""

    def find(self, y: Array, causes: Array) -> Outliers:
        """Find the outliers of a series. Each is judged by the rows up to the one after it or its pair."""
        x = self._scale(y)
        prediction_errors = self._prediction_errors(x, causes)
        may_be_outlier = prediction_errors.is_known[: len(x)] & ~self._is_explained_by_causes(y, causes)
        # The error at an outlier can be as small as half the threshold, if the next error holds the rest.
        is_large = np.abs(prediction_errors.errors[: len(x)]) > OUTLIER_THRESHOLD * self.typical_error / 2

        scan = _Scan(self, x, prediction_errors, may_be_outlier)
        for t in np.flatnonzero(is_large & may_be_outlier).tolist():
            scan.examine(t)

        clipped = self._subtract_excess(y, x, scan.excess)
        return Outliers(
            found=scan.excess != 0,
            clipped=clipped,
            clipped_when_newest=self._subtract_excess(y, x, scan.excess_when_newest),
            clipped_one_row_later=np.where(scan.begins_a_pair, y, clipped),
        )

    def find_with_hindsight(self, y: Array, causes: Array, known: int) -> Outliers:
        """Do as `find` does, but let the first `known` rows be judged by one another, in either direction.

        That finds outliers among the first rows, which have no past. It also clears the first of several
        peaks that come a season apart.
        """
        outliers = self.find(y, causes)
        clipped_versions = (outliers.clipped, outliers.clipped_when_newest, outliers.clipped_one_row_later)

        longest_lag = self.lags[-1]
        has_causes = causes.shape[1] > 0
        if not has_causes and known > 2 * longest_lag:
            backward = self._find_backward(y[:known], causes[:known])
            outliers.found[:longest_lag] = backward.found[:longest_lag]
            for version in clipped_versions:
                version[:longest_lag] = backward.clipped[:longest_lag]

        x = self._scale(y[:known])
        excess = x - self._scale(outliers.clipped[:known])
        for t in np.flatnonzero(outliers.found[:known]).tolist():
            if excess[t] != 0 and self.is_seasonal_peak(x, t, excess[t], direction=1):
                outliers.found[t] = False
                for version in clipped_versions:
                    version[t] = y[t]
        return outliers

    def is_seasonal_peak(self, x: Array, t: int, size: float, direction: int) -> bool:
        """Return whether a similar peak lies a season earlier (direction −1) or later (direction 1)."""
        for season in self.seasons:
            other = t + direction * season
            if not 0 < other < len(x) - 1:
                continue
            other_height = x[other] - (x[other - 1] + x[other + 1]) / 2
            height = x[t] - x[t - 1] if t > 0 else size
            if other_height / size > RECURRING_SHARE and abs(other_height) > abs(height) / 2:
                return True
        return False

    def _find_backward(self, y: Array, causes: Array) -> Outliers:
        """Find the outliers of the reversed series, and return the result in the original order.

        A stationary series obeys the same linear law backward as forward. Only a drift changes its sign, and
        the bias is corrected for that.
        """
        y = y[::-1]
        causes = causes[::-1]
        errors = self._prediction_errors(self._scale(y), causes).errors
        drift = np.median(errors[self.lags[-1] : len(y)])
        outliers = replace(self, bias=self.bias + drift).find(y, causes)
        return Outliers._make(array[::-1] for array in outliers)

    def _is_explained_by_causes(self, y: Array, causes: Array) -> Flags:
        """Flag the rows with an unusual cause, unless the value is far beyond what such causes bring."""
        lowest_usual, highest_usual = self.usual_causes
        lowest_known, highest_known = self.known_causes
        lowest_credible, highest_credible = self.credible
        has_unusual_cause = ((causes < lowest_usual) | (causes > highest_usual)).any(axis=1)
        has_known_causes = ((causes >= lowest_known) & (causes <= highest_known)).all(axis=1)
        is_incredible = (y < lowest_credible) | (y > highest_credible)
        return has_unusual_cause & ~(has_known_causes & is_incredible)

    def _scale(self, y: Array) -> Array:
        return (compress(y, self.knee) - self.centre) / self.spread

    def _subtract_excess(self, y: Array, x: Array, excess: Array) -> Array:
        """Return the series in its own units, after an excess has been taken off its scaled values x."""
        rows = np.flatnonzero(excess)
        compressed = (x[rows] - excess[rows]) * self.spread + self.centre
        values = compressed if self.knee is None else self.knee * np.sinh(compressed)
        floor = np.minimum(y[rows], self.lowest)
        clipped = y.copy()
        clipped[rows] = np.maximum(values, floor)
        return clipped

    def _prediction_errors(self, x: Array, causes: Array) -> PredictionErrors:
        """Predict each scaled value from the ones before it, and return the errors."""
        n = len(x)
        longest_lag = self.lags[-1]
        errors = np.full(n + longest_lag + 2, np.nan)
        if n > longest_lag:
            predicted = causes[longest_lag:] @ self.cause_weights + self.bias
            filled = forward_fill(x)
            for lag, weight in zip(self.lags, self.lag_weights, strict=True):
                predicted += weight * filled[longest_lag - lag : n - lag]
            errors[longest_lag:n] = x[longest_lag:] - predicted
            # After two missing values in a row, the prediction is too stale to judge by.
            follows_long_gap = np.isnan(x[:-2]) & np.isnan(x[1:-1])
            errors[2:n][follows_long_gap] = np.nan
        is_known = ~np.isnan(errors)
        return PredictionErrors(np.where(is_known, errors, 0), is_known)


class _Scan:
    """The state of one pass through a scaled series x.

    The *excess* of a row is what clipping takes off its value. When an outlier is found, its signature is
    subtracted from the errors, so that it does not make the next rows look like outliers too.
    """

    def __init__(
        self, detector: OutlierDetector, x: Array, prediction_errors: PredictionErrors, may_be_outlier: Flags
    ) -> None:
        self.detector = detector
        self.x = x
        self.errors = prediction_errors.errors
        self.error_is_known = prediction_errors.is_known
        self.may_be_outlier = may_be_outlier

        self.signature = np.zeros(max(detector.lags[-1], 2) + 1)  # The test for a pair reads three entries.
        self.signature[0] = 1
        self.signature[detector.lags] = -detector.lag_weights

        self.excess = np.zeros(len(x))
        self.excess_when_newest = np.zeros(len(x))
        self.begins_a_pair = np.zeros(len(x), dtype=bool)

    def examine(self, t: int) -> None:
        """Decide whether row t is an outlier, alone or as the first of a pair, and record the result."""
        error = self.errors[t]
        is_second_of_pair = self.excess[t] != 0
        if is_second_of_pair or error == 0 or self.detector.is_seasonal_peak(self.x, t, error, direction=-1):
            return
        recent_errors = self.errors[max(t - RECENT_ROWS, 0) : t]
        deviation = max(self.detector.typical_error, robust_deviation(recent_errors))

        is_sudden = self._is_sudden(t, deviation)
        if is_sudden:
            self.excess_when_newest[t] = _excess_of(error, deviation)

        if self.error_is_known[t + 1]:
            sizes = match_single_outlier(
                self.errors[t : t + 2], self.signature, self.x[t - 1 : t + 2], deviation
            )
        else:  # No next row can confirm it, so the first impression stands.
            sizes = [error] if is_sudden else []
        if is_sudden and not sizes:
            sizes = self._match_pair(t, deviation)
            self.begins_a_pair[t] = len(sizes) > 0

        for row, size in enumerate(sizes, start=t):
            self.excess[row] = _excess_of(size, deviation)
            self._subtract_signature(row, size)

    def _is_sudden(self, t: int, deviation: float) -> bool:
        """Return whether row t looks like an outlier before any later row is known."""
        threshold = OUTLIER_THRESHOLD * deviation
        is_first_large_error = abs(self.errors[t - 1]) < threshold < abs(self.errors[t])
        if not is_first_large_error:
            return False
        prominence = (self.x[t] - self.x[t - 1]) / self.errors[t]
        return bool(np.isnan(prominence) or prominence >= MIN_PROMINENCE)  # It is NaN just after a gap.

    def _match_pair(self, t: int, deviation: float) -> list[float]:
        """Return the sizes of outliers at rows t and t + 1, or an empty list if they are no such pair."""
        after_pair = t + 2
        if not (self.error_is_known[after_pair] and self.may_be_outlier[t + 1]):
            return []
        errors = self.errors[t : after_pair + 1]
        values = self.x[t - 1 : after_pair + 1]
        return match_outlier_pair(errors, self.signature, values, deviation)

    def _subtract_signature(self, row: int, size: float) -> None:
        """Take the effect of an outlier of this size out of the errors from its row on."""
        affected = slice(row, row + len(self.signature))
        self.errors[affected] -= np.where(self.error_is_known[affected], size * self.signature, 0)


def _excess_of(size: float, deviation: float) -> float:
    """Return the part of an outlier that lies beyond the edge of the ordinary values."""
    return size - np.sign(size) * CLIP_DEVIATIONS * deviation
