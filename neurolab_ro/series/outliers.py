"""Finding outliers: values that stand far from their neighbours and leave no trace after them.

An outlier of size ω at time t leaves a known mark on the errors e of a linear predictor. The error at t is ω.
The predictor then believes the outlier, so the error k steps later is −ω·aₖ, where aₖ is the weight of lag k.
From the first two of these errors, the least-squares size of the outlier is

    ω = (e(t) − a₁·e(t + 1)) / (1 + a₁²)

(Chang, Tiao and Chen, 1988). A value is an outlier if this mark is far above the errors before it, and
explains most of the two errors. A real jump, or a flood that recedes slowly, leaves errors of another shape.

Two outliers in a row are found too, if the third value is back on its path. No decision needs any later row,
so a forecaster can be tested with the detector honestly.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.outlier_signatures import (
    OUTLIER_THRESHOLD,
    PROMINENCE,
    _pair,
    _single,
    robust_deviation,
)
from neurolab_ro.utils.types import Array, Flags, Indices

BOUND = 2.0
"""A bounded outlier is left this many standard deviations from the value that was expected."""
RECENT_ROWS = 24
"""A mark is also compared with this many errors before it, because the noise may have grown."""


class Outliers(NamedTuple):
    """What a detector found. Each array has an entry for each row of the series."""

    found: Flags
    """The outliers. The last row is among them if it looks like one, though no later row confirms it."""
    clipped: Array
    """The series with each outlier pulled in to the edge of the ordinary values."""
    clipped_when_newest: Array
    """The same, as it looked while each row was the newest, when a spike and a jump still look alike."""
    clipped_one_row_later: Array
    """The same, one row later, when only the first of a pair of outliers is still in doubt."""


@dataclass(frozen=True, eq=False)
class OutlierDetector:
    """A linear predictor of one series, with the size of its ordinary errors.

    A skewed series is judged on a nearly logarithmic scale, asinh(y / knee), on which its long tail is
    ordinary. `causes` are columns that may explain the series, such as a plant's delayed inputs. A value is
    no outlier while a cause is unusual, unless it is absurd: a promotion explains a peak in sales.
    """

    knee: float | None
    centre: float
    spread: float
    lowest: float
    seasons: tuple[int, ...]
    lags: Indices
    lag_weights: Array
    cause_weights: Array
    bias: float
    usual_causes: Array
    """The lowest usual value of each cause in the first row, and the highest in the second."""
    known_causes: Array
    """The same for all the values that each cause has taken."""
    credible: Array
    """The lowest and the highest value that even an unusual cause can explain."""
    typical_error: float

    def find(self, y: Array, causes: Array) -> Outliers:
        """The outliers of a series, each judged by the rows up to the one after it, or after its pair."""
        x = self._scale(y)
        errors, usable = self._errors(x, causes)
        may_be_outlier = usable[: len(x)] & ~self._is_explained(y, causes)
        taps = np.r_[0, self.lags]
        mark = np.zeros(max(self.lags[-1], 2) + 1)
        mark[taps] = np.r_[1, -self.lag_weights]
        excess = np.zeros(len(x))
        at_first_sight = np.zeros(len(x))
        begins_a_pair = np.zeros(len(x), dtype=bool)

        # The error at an outlier can be as small as half its mark, if the next error holds the rest.
        large = np.abs(errors[: len(x)]) > OUTLIER_THRESHOLD * self.typical_error / 2
        for t in np.flatnonzero(large & may_be_outlier).tolist():
            if excess[t] or not errors[t] or self._recurs(x, t, errors[t]):
                continue
            deviation = max(self.typical_error, robust_deviation(errors[max(t - RECENT_ROWS, 0) : t]))
            is_surprise = abs(errors[t - 1]) < OUTLIER_THRESHOLD * deviation < abs(errors[t])
            if is_surprise and not (x[t] - x[t - 1]) / errors[t] < PROMINENCE:
                at_first_sight[t] = errors[t] - np.sign(errors[t]) * BOUND * deviation
            if usable[t + 1]:
                sizes = _single(errors[t : t + 2], mark, x[t - 1 : t + 2], deviation)
            else:
                sizes = [errors[t]] if at_first_sight[t] else []
            if not sizes and at_first_sight[t] and usable[t + 1 : t + 3].all() and may_be_outlier[t + 1]:
                sizes = _pair(errors[t : t + 3], mark, x[t - 1 : t + 3], deviation)
                begins_a_pair[t] = bool(sizes)
            for row, size in enumerate(sizes, start=t):
                excess[row] = size - np.sign(size) * BOUND * deviation
                errors[row + taps] -= size * mark[taps] * usable[row + taps]
        bounded = self._less(y, x, excess)
        return Outliers(
            excess != 0, bounded, self._less(y, x, at_first_sight), np.where(begins_a_pair, y, bounded)
        )

    def find_with_hindsight(self, y: Array, causes: Array, known: int) -> Outliers:
        """As `find`, but the first `known` rows may also be judged by one another, in either direction.

        That finds outliers among the first rows, which have no past. It also clears the first of several
        peaks that come a season apart.
        """
        outliers = self.find(y, causes)
        found, *readings = outliers
        depth = self.lags[-1]
        if not causes.shape[1] and known > 2 * depth:
            # A stationary series obeys the same linear law backward as forward, but for its drift.
            backward = slice(known - 1, None, -1)
            drift = np.median(self._errors(self._scale(y[backward]), causes[backward])[0][depth:known])
            early = replace(self, bias=self.bias + drift).find(y[backward], causes[backward])
            found[:depth] = early.found[::-1][:depth]
            for reading in readings:
                reading[:depth] = early.clipped[::-1][:depth]
        x = self._scale(y[:known])
        excess = x - self._scale(outliers.clipped[:known])
        for t in np.flatnonzero(found[:known]).tolist():
            if excess[t] and self._recurs(x, t, excess[t], direction=1):
                found[t] = False
                for reading in readings:
                    reading[t] = y[t]
        return outliers

    def _is_explained(self, y: Array, causes: Array) -> Flags:
        """Where a cause is unusual, unless the value is far beyond what such causes have brought before."""
        is_unusual = ((causes < self.usual_causes[0]) | (causes > self.usual_causes[1])).any(axis=1)
        is_known = ((causes >= self.known_causes[0]) & (causes <= self.known_causes[1])).all(axis=1)
        is_absurd = (y < self.credible[0]) | (y > self.credible[1])
        return is_unusual & ~(is_known & is_absurd)

    def _scale(self, y: Array) -> Array:
        return (_compress(y, self.knee) - self.centre) / self.spread

    def _less(self, y: Array, x: Array, excess: Array) -> Array:
        """The series in its own units, with some excess taken off the scaled values."""
        rows = np.flatnonzero(excess)
        compressed = (x[rows] - excess[rows]) * self.spread + self.centre
        values = compressed if self.knee is None else self.knee * np.sinh(compressed)
        result = y.copy()
        result[rows] = np.maximum(values, np.minimum(y[rows], self.lowest))
        return result

    def _errors(self, x: Array, causes: Array) -> tuple[Array, Flags]:
        """The predictor's errors, and which of them exist. Both run on past the end, with room for a mark."""
        depth = self.lags[-1]
        errors = np.full(len(x) + depth + 2, np.nan)
        if len(x) > depth:
            predicted = causes[depth:] @ self.cause_weights + self.bias
            filled = forward_fill(x[:, None])[:, 0]
            for lag, weight in zip(self.lags, self.lag_weights, strict=True):
                predicted += weight * filled[depth - lag : len(x) - lag]
            errors[depth : len(x)] = x[depth:] - predicted
            errors[2 : len(x)][np.isnan(x[:-2]) & np.isnan(x[1:-1])] = np.nan  # after a longer gap
        usable = ~np.isnan(errors)
        return np.where(usable, errors, 0), usable

    def _recurs(self, x: Array, t: int, size: float, direction: int = -1) -> bool:
        """Whether a peak of the same kind stands one season earlier, or with `direction=1` one later."""
        for season in self.seasons:
            other = t + direction * season
            if 0 < other < len(x) - 1:
                peak = x[other] - (x[other - 1] + x[other + 1]) / 2
                own_peak = x[t] - x[t - 1] if t else size
                if peak / size > 1 / 3 and abs(peak) > abs(own_peak) / 2:
                    return True
        return False


def _compress(y: Array, knee: float | None) -> Array:
    return y if knee is None else np.arcsinh(y / knee)
