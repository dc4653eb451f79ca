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

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.series.seasons import bridged, held
from neurolab_ro.utils.types import Array, Flags, Indices

THRESHOLD = 5.0
"""How many standard deviations a mark must reach. Gaussian noise does so once in two million rows."""
BOUND = 2.0
"""A bounded outlier is left this many standard deviations from the value that was expected."""
EXPLAINED_SHARE = 0.75
"""The share of the two squared errors that the mark must explain. A lasting jump scores one half."""
PROMINENCE = 0.25
"""The share of its size by which an outlier must pass both neighbours. The edge of a step passes one only."""
FEWEST_ROWS = 16
"""Fewer values than this do not show what an ordinary error is."""
FEW_ERRORS = 20
"""Fewer errors than this give a rough idea of their size, so the threshold rises in proportion."""
MOST_ROWS = 20_000
"""The predictor learns from at most this many rows, which is ample for its few weights."""
ROWS_FOR_A_LAG = 15
MOST_LAGS = 10
RECENT_ROWS = 24
"""A mark is also compared with this many errors before it, because the noise may have grown."""
LEFT_OVER = 0.15
"""After a pair of outliers, the next value may be off the expected path by this share of their size."""
ABSURD = 4.0
"""A value is absurd if it passes the range of the series by this many times that range's width."""
FEWEST_PEAKS = 6
SMALLEST_ERROR = 1e-3
"""As a share of the range. It keeps rounding errors from counting as outliers in a series with no noise."""
NORMAL_80_PERCENT = 1.28
"""Four fifths of Gaussian values lie within this many standard deviations of their mean."""
FIRST_GUESS = 3.0
"""The predictor does not learn from values that lie this many typical steps from their neighbours."""
SPARSE_SHARE = 0.3
"""A series that rests at its lowest value this often is sparse, as the demand for a spare part is."""
FEWEST_EVENTS = 10
"""A sparse series must have this many other values before any of them can be called unusual."""


class Outliers(NamedTuple):
    """What a detector found. Each array has an entry for each row of the series."""

    found: Flags
    """The outliers. The last row is among them if it looks like one, though no later row confirms it."""
    bounded: Array
    """The series with each outlier pulled in to the edge of the ordinary values."""
    bounded_at_first_sight: Array
    """The same, as it looked while each row was the newest, when a spike and a jump still look alike."""
    bounded_at_second_sight: Array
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

    @classmethod
    def fitted(cls, y: Array, causes: Array, periods: Sequence[float]) -> Self | None:
        """Learn what is ordinary in this series. The result is None if the series is too short or flat."""
        y = y[-MOST_ROWS:]
        causes = causes[-MOST_ROWS:]
        missing = np.isnan(y)
        measured = y[~missing]
        if len(measured) < FEWEST_ROWS // 2 or np.ptp(measured) == 0:
            return None
        knee = _knee(measured)
        compressed = _compress(bridged(y[:, None])[:, 0], knee)
        centre = float(np.median(compressed))
        spread = _range_without_extremes(compressed)
        x = (compressed - centre) / spread

        seasons = tuple(round(period) for period in periods if period > 1)
        lags = _lags(len(y), seasons)
        standing_out = _stand_out(x, seasons)
        rows = np.arange(lags[-1], len(x))
        doubted = missing | standing_out
        rows = rows[~doubted[rows[:, None] - np.r_[0, lags]].any(axis=1)]
        if len(rows) < 2 * (len(lags) + causes.shape[1] + 1):
            return None
        regressors = np.column_stack([x[rows[:, None] - lags], causes[rows], np.ones(len(rows))])
        weights = np.linalg.lstsq(regressors, x[rows], rcond=1e-7)[0]
        typical_error = robust_deviation(x[rows] - regressors @ weights)
        typical_error *= max(FEW_ERRORS / (len(rows) - len(weights)), 1)

        events = x[~missing & (y > measured.min())]
        if len(events) < (1 - SPARSE_SHARE) * len(measured):
            if len(events) < FEWEST_EVENTS:
                return None
            typical_error = max(typical_error, robust_deviation(events - x.min()) / 2)
        return cls(
            knee=knee,
            centre=centre,
            spread=spread,
            lowest=float(measured.min()),
            seasons=seasons,
            lags=lags,
            lag_weights=weights[: len(lags)],
            cause_weights=weights[len(lags) : -1],
            bias=float(weights[-1]),
            usual_causes=_usual_causes(causes, standing_out),
            known_causes=np.array([causes.min(axis=0), causes.max(axis=0)]),
            credible=_credible(y, standing_out),
            typical_error=max(typical_error, SMALLEST_ERROR),
        )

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
        large = np.abs(errors[: len(x)]) > THRESHOLD * self.typical_error / 2
        for t in np.flatnonzero(large & may_be_outlier).tolist():
            if excess[t] or not errors[t] or self._recurs(x, t, errors[t]):
                continue
            deviation = max(self.typical_error, robust_deviation(errors[max(t - RECENT_ROWS, 0) : t]))
            is_surprise = abs(errors[t - 1]) < THRESHOLD * deviation < abs(errors[t])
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
                reading[:depth] = early.bounded[::-1][:depth]
        x = self._scale(y[:known])
        excess = x - self._scale(outliers.bounded[:known])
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
            filled = held(x[:, None])[:, 0]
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


def robust_deviation(errors: Array) -> float:
    """A standard deviation that ignores the largest fifth of the errors.

    >>> round(robust_deviation(np.array([1.28] * 9 + [1000])), 2)
    1.0
    """
    if not len(errors):
        return 0.0
    place = 4 * len(errors) // 5
    return float(np.partition(np.abs(errors), place)[place]) / NORMAL_80_PERCENT


def _single(errors: Array, mark: Array, values: Array, deviation: float) -> list[float]:
    """The size ω of the outlier that two successive errors show, or nothing if they show none.

    `values` holds the suspect with its two neighbours.
    """
    mark = mark[:2]
    size = float((mark @ errors) / (mark @ mark))
    explained = size**2 * (mark @ mark)
    if explained < (THRESHOLD * deviation) ** 2 or explained < EXPLAINED_SHARE * (errors @ errors):
        return []
    return [size] if _passes_its_neighbours(values, size) else []


def _pair(errors: Array, mark: Array, values: Array, deviation: float) -> list[float]:
    """The sizes of two outliers in a row, or nothing unless the third value is back on the expected path."""
    first = float(errors[0])
    second = float(errors[1] - mark[1] * first)
    left_over = errors[2] - mark[1] * second - mark[2] * first
    smaller = min(first, second, key=abs)
    are_alike = first * second > 0 and abs(smaller) > 2 * THRESHOLD * deviation
    if are_alike and abs(left_over) < LEFT_OVER * abs(smaller) and _passes_its_neighbours(values, smaller):
        return [first, second]
    return []


def _passes_its_neighbours(values: Array, size: float) -> bool:
    """Whether the inner values lie beyond the first and the last, in the direction of this size."""
    leads = (values[1:-1, None] - values[[0, -1]]) / size
    return bool(np.nanmin(leads) > PROMINENCE)


def _credible(y: Array, standing_out: Flags) -> Array:
    """The lowest and the highest value that an unusual cause could bring, if enough peaks have shown that."""
    if np.count_nonzero(standing_out) < FEWEST_PEAKS:
        return np.array([-np.inf, np.inf])
    ordered = np.sort(y[~np.isnan(y)])
    low = ordered[2]  # the two most extreme values on each side may be the very outliers
    high = ordered[-3]
    return np.array([low - ABSURD * (high - low), high + ABSURD * (high - low)])


def _knee(values: Array) -> float | None:
    """Where the scale of a skewed series turns logarithmic, or None for a series that is not skewed."""
    if values.min() < 0:
        return None
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9])
    is_skewed = high - middle > 2 * (middle - low)
    return float(np.median(values[values > 0])) / 2 if is_skewed else None


def _compress(y: Array, knee: float | None) -> Array:
    return y if knee is None else np.arcsinh(y / knee)


def _range_without_extremes(values: Array) -> float:
    """The range of the middle nine tenths of the values, or the whole range if those are all equal."""
    low, high = np.quantile(values, [0.05, 0.95])
    return float(high - low) or float(np.ptp(values))


def _lags(rows: int, seasons: Sequence[int]) -> Indices:
    """The latest few lags, and those of each season that is short enough to be learned from so many rows."""
    lags = set(range(1, min(rows // ROWS_FOR_A_LAG + 1, MOST_LAGS) + 1))
    for season in seasons:
        if rows > 3 * season:
            lags |= {season, season + 1}
    return np.array(sorted(lags))


def _stand_out(x: Array, seasons: Sequence[int]) -> Flags:
    """A first guess at the outliers: values far from the median of five neighbours, unless they recur."""
    mirrored = np.pad(x, 2, mode="reflect")
    departure = x - np.median(sliding_window_view(mirrored, 5), axis=1)
    standing_out = np.abs(departure) > FIRST_GUESS * robust_deviation(np.diff(x))
    for season in seasons:
        if season < len(x):
            earlier = departure[:-season]
            later = departure[season:]
            standing_out[season:] &= earlier * later <= later**2 / 3
            standing_out[:-season] &= earlier * later <= earlier**2 / 3
    return standing_out


def _usual_causes(causes: Array, standing_out: Flags) -> Array:
    """The range of each cause on the ordinary rows.

    If the peaks of the series come when a cause is large, as floods come with rain, then only the middle of
    that cause's range is usual.
    """
    ordinary = causes[~standing_out]
    usual = np.array([ordinary.min(axis=0), ordinary.max(axis=0)])
    if causes.size and standing_out.any():
        distance = np.abs(causes - np.median(causes, axis=0))
        gap = distance[standing_out].mean(axis=0) - distance.mean(axis=0)
        standard_error = distance.std(axis=0) / np.sqrt(standing_out.sum())
        explains_peaks = gap > FIRST_GUESS * standard_error
        usual[:, explains_peaks] = np.quantile(ordinary, [0.25, 0.75], axis=0)[:, explains_peaks]
    return usual
