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
PLAIN_WINDOW = 5
"""The rows in the moving average of a series that has no season."""


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition:
    """The parts of a series, each with its rows. Those made from the moving average are NaN at both ends."""

    y: Any
    model: str
    shape: str
    average: Array
    factors: Array
    """The season at each of its rows, counted from the series' first."""
    timeline: Timeline | None = None
    """The dates that the season follows. Without them it counts rows."""

    @cached_property
    def curve(self) -> Trend:
        """The trend as a function of the row number, fitted to the adjusted series."""
        return fit_trend(np.asarray(self.adjusted), self.shape)

    @property
    def trend(self) -> Any:
        return with_index_of(self.y, self.curve(np.arange(len(self.y))))

    @property
    def trend_cycle(self) -> Any:
        """The centred moving average: the trend and the cycle together."""
        return with_index_of(self.y, self.average)

    @property
    def cycle(self) -> Any:
        trend = self.trend
        if self.model != "multiplicative":
            return self.average - trend
        if trend.min() <= 0:
            raise InputError(f"The {self.shape} trend passes zero, so it cannot divide. Try 'exponential'.")
        return self.average / trend

    @property
    def season(self) -> Any:
        return with_index_of(self.y, self._season(0, len(self.y)))

    @property
    def residual(self) -> Any:
        y, expected = np.ravel(self.y), self._joined(self.average, 0)
        return with_index_of(self.y, y / expected if self.model == "multiplicative" else y - expected)

    @property
    def adjusted(self) -> Any:
        """The series without its season."""
        y, season = np.ravel(self.y), self._season(0, len(self.y))
        return with_index_of(self.y, y - season if self.model == "additive" else y / season)

    def forecast(self, steps: int) -> Any:
        """The trend continued, with the season put back. The cycle has no fixed length and is left out."""
        rows = len(self.y)
        return with_future_index(
            self.y, self._joined(self.curve(rows + np.arange(check_integer("steps", steps))), rows)
        )

    def to_frame(self) -> pd.DataFrame:
        parts = {name: np.asarray(getattr(self, name)) for name in ("trend", "cycle", "season", "residual")}
        return pd.DataFrame({"series": check_series(self.y), **parts}, as_times(sorted_index(self.y)))

    def plot(self) -> "Figure":
        """The series with its trend, and the other parts below it."""
        from neurolab_ro.plots.statistics import components

        return components(self)

    def _season(self, start: int, rows: int) -> Array:
        return self.factors[_slots(self.timeline, start, rows, len(self.factors))]

    def _joined(self, level: Array, start: int) -> Array:
        season = self._season(start, len(level))
        return level + season if self.model == "additive" else level * season

    def __repr__(self) -> str:
        return f"y = {MODELS[self.model]}, with T = {self.curve} at row t"


def decompose(y: Any, period: int, model: str = "additive", trend: str = "linear") -> Decomposition:
    """Split a series whose season lasts `period` rows, or 1 if it has none.

        "additive": y = T + C + S + R      "multiplicative": y = T·C·S·R      "mixed": y = (T + C)·S + R

    A moving average over one season leaves the trend T and the cycle C. The season S is the mean departure
    from that average at each point of the season, and C its departure from a curve of the shape `trend`.
    With dates, a day, a week or a year follows the local clock and the calendar.
    Each row's parts use later rows too: this describes the past, and must not prepare a model's inputs.

    >>> decompose([1, 4, 3, 6, 5, 8], period=2).forecast(2).round(9)
    array([ 7., 10.])
    """
    check_choice("model", model, MODELS)
    check_choice("trend", trend, DEGREES)
    y, period = insert_gaps(y), check_integer("period", period)
    values = check_series(y, 2 * period if period > 1 else PLAIN_WINDOW)
    if model != "additive" and np.fmin.reduce(values) <= 0:
        raise InputError(f"A {model} model needs positive values. Use model='additive'.")
    average = centred_average(interpolate_gaps(values[:, None])[:, 0], period if period > 1 else PLAIN_WINDOW)
    departure = values - average if model == "additive" else values / average
    timeline = timeline_of(y) if index_of(y) is not None and is_dated(as_times(y.index)) else None
    means = _means_by_slot(departure, timeline, period)
    if timeline and np.isnan(means).any():  # Some date only ever fell on a closed day, so rows are counted.
        timeline = None
        means = _means_by_slot(departure, timeline, period)
    if np.isnan(means).any():
        raise InputError(f"Row {np.isnan(means).argmax()} of the season is never measured. Fill some gaps.")
    factors = means - means.mean() if model == "additive" else means / means.mean()
    return Decomposition(with_index_of(y, values.copy()), model, trend, average, factors, timeline)


def _slots(timeline: Timeline | None, start: int, rows: int, period: int) -> Indices:
    """The place in the season of so many rows from `start` on."""
    if timeline is None:
        return np.tile(np.roll(np.arange(period), -start), rows // period + 1)[:rows]
    return timeline.season_clock(start + np.arange(rows), period).astype(np.intp) % period


def _means_by_slot(values: Array, timeline: Timeline | None, period: int) -> Array:
    """The mean of the values in each slot of the season, or NaN if it has none."""
    sums = np.zeros(period)
    counts = np.zeros(period)
    _add_by_slot(values, _slots(timeline, 0, len(values), period), sums, counts)
    return sums / np.where(counts > 0, counts, np.nan)


@kernel
def _add_by_slot(values: Array, slots: Indices, sums: Array, counts: Array) -> None:
    for row in range(len(values)):
        if not np.isnan(values[row]):
            sums[slots[row]] += values[row]
            counts[slots[row]] += 1
