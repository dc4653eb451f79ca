"""The classical decomposition of a series into trend, cycle, season and residual."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.seasons import centred_average
from neurolab_ro.series.time_axis.dates import as_times, index_of, is_dated
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.series.trends import DEGREES, Trend, fit_trend
from neurolab_ro.series.user_series import (
    check_series,
    insert_gaps,
    sorted_index,
    timeline_of,
    with_future_index,
    with_index_of,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_choice, check_integer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MODELS = {"additive": "T + C + S + R", "multiplicative": "T·C·S·R", "mixed": "(T + C)·S + R"}
"""Each model joins the trend T, the cycle C, the season S and the residual R by this formula."""

WINDOW_WITHOUT_SEASON = 5
"""The moving average of a series with no season spans this many rows. More would give a smoother cycle."""


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition:
    """The parts of a series, as `decompose` returns them.

    Each part has a value for each row of the series. Those that come from the moving average, which are
    `trend_cycle`, `cycle` and `residual`, are NaN at both ends.
    """

    y: Any
    model: str
    """This is "additive", "multiplicative" or "mixed"."""
    shape: str
    """This is the shape of the trend, such as "linear"."""
    average: Array
    """This is the centred moving average of the series."""
    factors: Array
    """This holds the season's value in each of its slots, beginning with that of the series' first row."""
    timeline: Timeline | None = None
    """The season follows these dates. Without them it counts rows."""

    @cached_property
    def curve(self) -> Trend:
        """Return the trend as a function of the row number, fitted to the seasonally adjusted series."""
        return fit_trend(np.asarray(self.adjusted), self.shape)

    @property
    def trend(self) -> Any:
        """Return the trend T at each row."""
        return with_index_of(self.y, self.curve(np.arange(len(self.y))))

    @property
    def trend_cycle(self) -> Any:
        """Return the centred moving average, which holds the trend and the cycle together."""
        return with_index_of(self.y, self.average)

    @property
    def cycle(self) -> Any:
        """Return the cycle C, which is the departure of the moving average from the trend."""
        trend = self.trend
        if self.model != "multiplicative":
            return self.average - trend
        if trend.min() <= 0:
            raise InputError(f"The {self.shape} trend passes zero, so it cannot divide. Try 'exponential'.")
        return self.average / trend

    @property
    def season(self) -> Any:
        """Return the season S at each row."""
        return with_index_of(self.y, self._season_from(0, len(self.y)))

    @property
    def residual(self) -> Any:
        """Return the residual R, which is what the moving average and the season leave unexplained."""
        y = np.ravel(self.y)
        expected = self._put_season_back(self.average, first_row=0)
        residual = y / expected if self.model == "multiplicative" else y - expected
        return with_index_of(self.y, residual)

    @property
    def adjusted(self) -> Any:
        """Return the seasonally adjusted series, which is the series without its season."""
        y = np.ravel(self.y)
        season = self._season_from(0, len(y))
        adjusted = y - season if self.model == "additive" else y / season
        return with_index_of(self.y, adjusted)

    def forecast(self, steps: int) -> Any:
        """Continue the trend and the season for `steps` rows. The cycle is irregular, and is left out."""
        first_row = len(self.y)
        future_rows = first_row + np.arange(check_integer("steps", steps))
        forecast = self._put_season_back(self.curve(future_rows), first_row)
        return with_future_index(self.y, forecast)

    def to_frame(self) -> pd.DataFrame:
        """Return a table with the series and its four parts as columns."""
        columns = {"series": check_series(self.y)}
        for part in ("trend", "cycle", "season", "residual"):
            columns[part] = np.asarray(getattr(self, part))
        return pd.DataFrame(columns, as_times(sorted_index(self.y)))

    def plot(self) -> "Figure":
        """Draw the series with its trend, and the other parts below it."""
        from neurolab_ro.plots.statistics import components

        return components(self)

    def _season_from(self, first_row: int, count: int) -> Array:
        return self.factors[_slots_of_rows(self.timeline, first_row, count, len(self.factors))]

    def _put_season_back(self, level: Array, first_row: int) -> Array:
        season = self._season_from(first_row, len(level))
        return level + season if self.model == "additive" else level * season

    def __repr__(self) -> str:
        return f"y = {MODELS[self.model]}, with T = {self.curve} at row t"


def decompose(y: Any, period: int, model: str = "additive", trend: str = "linear") -> Decomposition:
    """Split a series into trend, cycle, season and residual. The season lasts `period` rows; 1 means none.

    `model` says how the parts are joined:

        "additive": y = T + C + S + R      "multiplicative": y = T·C·S·R      "mixed": y = (T + C)·S + R

    A moving average over one season leaves the trend T and the cycle C. The season S is the mean departure
    from that average at each point of the season. T is a curve of the shape `trend`, as in `fit_trend`, and C
    is the departure of the average from it. If the series has dates, a day, a week or a year follows the
    local clock and the calendar.

    Each row's parts use later rows too. So this describes the past, and must not prepare a model's inputs.

    >>> decompose([1, 4, 3, 6, 5, 8], period=2).forecast(2).round(9)
    array([ 7., 10.])
    """
    check_choice("model", model, MODELS)
    check_choice("trend", trend, DEGREES)
    y = insert_gaps(y)
    period = check_integer("period", period)
    has_season = period > 1
    values = check_series(y, 2 * period if has_season else WINDOW_WITHOUT_SEASON)
    if model != "additive" and np.fmin.reduce(values) <= 0:  # fmin skips gaps.
        raise InputError(f"A {model} model needs positive values. Use model='additive'.")

    average = centred_average(interpolate_gaps(values), period if has_season else WINDOW_WITHOUT_SEASON)
    departures = values - average if model == "additive" else values / average

    has_dates = index_of(y) is not None and is_dated(as_times(y.index))
    timeline = timeline_of(y) if has_dates else None
    means = _mean_of_each_slot(departures, timeline, period)
    if has_dates and np.isnan(means).any():  # Some date only ever fell on a closed day, so rows are counted.
        timeline = None
        means = _mean_of_each_slot(departures, timeline, period)
    if np.isnan(means).any():
        raise InputError(f"Row {np.isnan(means).argmax()} of the season is never measured. Fill some gaps.")

    # The factors are normalised, so that the season adds nothing to the level over one whole period.
    factors = means - means.mean() if model == "additive" else means / means.mean()
    return Decomposition(with_index_of(y, values.copy()), model, trend, average, factors, timeline)


def _slots_of_rows(timeline: Timeline | None, first_row: int, count: int, period: int) -> Indices:
    """Return the slot in the season of each of `count` rows, from `first_row` on."""
    if timeline is None:
        one_season = (first_row + np.arange(period)) % period
        return np.tile(one_season, count // period + 1)[:count]
    t = timeline.season_clock(first_row + np.arange(count), period)
    return t.astype(np.intp) % period


def _mean_of_each_slot(values: Array, timeline: Timeline | None, period: int) -> Array:
    """Return the mean of the values in each slot of the season, or NaN for a slot that has none."""
    slots = _slots_of_rows(timeline, 0, len(values), period)
    sums = np.zeros(period)
    counts = np.zeros(period)
    _sum_by_slot(values, slots, sums, counts)
    return sums / np.where(counts > 0, counts, np.nan)


@kernel
def _sum_by_slot(values: Array, slots: Indices, sums: Array, counts: Array) -> None:
    """Add each measured value to the sum of its slot, and count it."""
    for row in range(len(values)):
        if not np.isnan(values[row]):
            sums[slots[row]] += values[row]
            counts[slots[row]] += 1
