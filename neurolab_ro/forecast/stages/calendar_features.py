"""The features that tell a direct network when the predicted row is, and what earlier years did then."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from neurolab_ro.forecast.direct.averages import delayed, trailing_mean
from neurolab_ro.forecast.direct.history import Examples, History
from neurolab_ro.forecast.direct.layout import DAYS_IN_A_YEAR, MAX_YEARS_BACK, ONE_DAY, YEAR_TOLERANCE
from neurolab_ro.forecast.stages.features import Feature, columns_for_known_rows
from neurolab_ro.series.time_axis.units import DAYS_IN_A_WEEK
from neurolab_ro.utils.types import Array, Indices

MAX_SLOTS_FOR_FLAGS = 12
"""A season of up to this many slots has a flag for each. A longer one has sines and cosines."""
HARMONICS = 4
"""This many pairs of a sine and a cosine describe a season. More can draw a sharper shape."""
MAX_YEAR_HARMONICS = 3
"""The year has one pair for each year that the series covers, up to this many."""
NEIGHBOUR_CYCLES = 2
"""A day was unusual by as much as it differed from the same weekday in so many weeks on each side."""
MIN_SMOOTHING_ROWS = 3
LONG_SMOOTHING_CYCLES = 4
"""The course of earlier years is smoothed over one season, or three rows, and over four seasons."""


@dataclass(frozen=True)
class Calendar(Feature):
    """The place of the predicted row in each season, such as its hour, its weekday and its time of year."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        layout = history.layout
        table = []
        for period in layout.periods:
            slot_count = round(period)
            slots = history.slots[period]
            if slot_count <= MAX_SLOTS_FOR_FLAGS:
                table.append(np.eye(slot_count)[slots])
            elif slot_count != DAYS_IN_A_WEEK * layout.shortest_cycle:
                table.append(_waves(np.arange(slot_count) / slot_count, HARMONICS)[slots])
            elif history.times is not None:  # This is a week of days, each of which has many rows.
                table.append(np.eye(DAYS_IN_A_WEEK)[history.times.day_of_week])

        years = int(history.fitted_rows / layout.rows_per_year + YEAR_TOLERANCE)
        if history.times is not None and years > 0:
            time_of_year = history.times.day_of_year.to_numpy() / DAYS_IN_A_YEAR
            table.append(_waves(time_of_year, min(years, MAX_YEAR_HARMONICS)))
        if not table:
            return []
        features: np.ndarray = np.hstack(table, dtype=np.float32)
        return [features[examples.rows]]


def _waves(phase: Array, harmonics: int) -> Array:
    """Return the sines and cosines that go round 1, 2, … times as the phase goes from 0 to 1."""
    angles = 2 * np.pi * phase[:, None] * np.arange(1, harmonics + 1)
    return np.hstack([np.sin(angles), np.cos(angles)])


@dataclass(frozen=True)
class Holidays(Feature):
    """Whether the predicted row, or one beside it, has one of the forecaster's `holidays` or `dates`."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        if not history.layout.special_days:
            return []
        kinds = history.special_days.shape[1] // len(history.layout.special_day_shifts)
        any_kind = history.special_days[:, :kinds].max(axis=1)
        return [history.special_days[examples.rows], *columns_for_known_rows(any_kind, history, examples)]


@dataclass(frozen=True)
class EarlierYears(Feature):
    """How the series moved from the origin to the predicted row in earlier years, and which days stood out.

    This finds a yearly season from a single earlier year, and holidays that nobody has named.
    """

    def columns(self, history: History, examples: Examples) -> list[Array]:
        layout = history.layout
        cycle = layout.longest_cycle
        years = min(int((history.fitted_rows - 2 * cycle) / layout.rows_per_year), MAX_YEARS_BACK)
        if history.times is None or years < 1:
            return []

        # Whole weeks keep the weekday, and whole years keep the date.
        weeks_back = np.round(np.arange(1, years + 1) * DAYS_IN_A_YEAR / DAYS_IN_A_WEEK)
        times = history.times
        same_weekday = _rows_at(times, [times - pd.Timedelta(weeks=weeks) for weeks in weeks_back], history)
        same_date = _rows_at(times, [times - pd.DateOffset(years=k + 1) for k in range(years)], history)

        rows = examples.rows
        short_window = max(cycle, MIN_SMOOTHING_ROWS)
        long_window = LONG_SMOOTHING_CYCLES * cycle + 1
        short_course = _mean_then(_centred_mean(history.z, short_window), same_weekday)
        long_course = _mean_then(_centred_mean(history.z, long_window), same_weekday)
        short_at_origin = delayed(short_course, short_window // 2)[examples.last_known]
        long_at_origin = delayed(long_course, long_window // 2)[examples.last_known]

        values = _median_then(history.raw_z, same_weekday)
        baselines = (
            values[history.chains[layout.periods[-1]].recent_rows].mean(axis=1) if layout.periods else values
        )
        surprises = _surprises(history.raw_z, cycle)
        table = np.column_stack(
            [
                values[rows] - baselines[examples.latest_in_slot()],
                short_course[rows] - short_at_origin,
                long_course[rows] - long_at_origin,
                short_at_origin - long_at_origin,
                _median_then(surprises, same_weekday)[rows],
                _median_then(surprises, same_date)[rows],
            ]
        )
        # Far enough ahead, the rows around the same time last year are not all known at the origin.
        latest_row_read = np.maximum(same_weekday[rows, 0], same_date[rows, 0]) + long_window // 2
        table[latest_row_read >= examples.origins] = 0
        return [np.nan_to_num(table)]


def _rows_at(times: pd.DatetimeIndex, earlier: list[pd.DatetimeIndex], history: History) -> Indices:
    """Return the row at each of the earlier times, with a column for each year. It is −1 if there is none."""
    clock = np.maximum.accumulate(times.to_numpy())  # The clock goes back once when summer time ends.
    half_row = (ONE_DAY * (history.layout.days_per_row or 1) / 2).to_timedelta64()
    wanted = np.column_stack([year.to_numpy() for year in earlier])
    rows = np.searchsorted(clock, wanted - half_row).clip(max=len(clock) - 1)
    return np.where(np.abs(clock[rows] - wanted) <= half_row, rows, -1)


def _mean_then(x: Array, earlier_rows: Indices) -> Array:
    """Return the mean of x over each row's earlier years, or NaN if it has none."""
    is_known = earlier_rows >= 0
    counts = is_known.sum(axis=1)
    totals = np.where(is_known, x[earlier_rows], 0).sum(axis=1)
    return np.where(counts > 0, totals / counts.clip(1), np.nan)


def _median_then(x: Array, earlier_rows: Indices) -> Array:
    """Return the median of x over each row's earlier years, or NaN if it has none."""
    is_known = earlier_rows >= 0
    ordered = np.sort(np.where(is_known, x[earlier_rows], np.nan), axis=1)  # NaN is sorted last.
    counts = is_known.sum(axis=1)
    rows = np.arange(len(x))
    return (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2


def _centred_mean(x: Array, window: int) -> Array:
    rows_of_window_end = (np.arange(len(x)) + window // 2).clip(max=len(x) - 1)
    return trailing_mean(x, window)[rows_of_window_end]


def _surprises(z: Array, cycle: int) -> Array:
    """Return each value less the median of its slot in the cycles around it."""
    offsets = cycle * np.arange(-NEIGHBOUR_CYCLES, NEIGHBOUR_CYCLES + 1)
    neighbours = (np.arange(len(z))[:, None] + offsets).clip(0, len(z) - 1)
    return z - np.sort(z[neighbours], axis=1)[:, NEIGHBOUR_CYCLES]
