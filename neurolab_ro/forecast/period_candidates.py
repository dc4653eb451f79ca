"""Finding the seasons of a series, from the user's settings, the calendar and the data."""

from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.time_split import TEST, has_moving_input, segments_before
from neurolab_ro.series.cycles import find_cycle
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.seasons import centred_average, find_period, season_p_value, season_slot
from neurolab_ro.series.time_axis.units import DAYS_IN_A_WEEK
from neurolab_ro.utils.types import Array, Indices

MIN_ROWS_IN_A_DAY = 24
MINUTES_IN_A_DAY = 1440
"""Without dates, a season of at least 24 rows, each of which could last whole minutes, may be a day."""


class CandidatePeriods(NamedTuple):
    """The periods of the seasons that are worth trying, with the most likely one first."""

    periods: list[float]
    first_is_expected: bool
    """This says whether the user asked for a season, or the calendar has one that shows in the data."""
    shown: tuple[float, ...] = ()
    """These are all the seasons that were given or that show in the data, with the shortest first."""
    cycle: int | None = None
    """This is the length of a cycle whose phase may drift, if the data show one and no season is expected."""


def find_candidate_periods(
    settings: DataSettings, record: Record, segments: list[Segment], parts: Indices
) -> CandidatePeriods:
    """Return the user's seasons, or else those of the calendar and those that the data suggest.

    The test rows play no part in this.
    """
    given = settings.given_periods()
    if given == ():
        return CandidatePeriods([], first_is_expected=False)
    before_test = segments_before(TEST, segments, parts)
    if given is not None:
        is_exact = np.iterable(settings.period)
        shown = given if is_exact else _with_longer_seasons(given[0], record, before_test)
        return CandidatePeriods([given[0]], first_is_expected=True, shown=shown)

    has_inputs = has_moving_input(segments, parts)
    significance = (
        thresholds.SEASON_SIGNIFICANCE_WITH_INPUTS if has_inputs else thresholds.SEASON_SIGNIFICANCE
    )
    calendar_periods = _calendar_periods(record)
    significant = [period for period in calendar_periods if _p_value(before_test, period) < significance]
    insignificant = [period for period in calendar_periods if period not in significant]
    data_periods = _data_periods(before_test[0], calendar_periods) if len(segments) == 1 else []

    likely = significant[:1] + data_periods
    shown = _with_longer_seasons(likely[0], record, before_test) if likely else ()
    periods = likely + significant[1:] + insignificant
    user_expects_season = settings.season is not None and len(periods) > 0
    first_is_expected = len(significant) > 0 or user_expects_season
    may_have_cycle = len(segments) == 1 and not has_inputs and not first_is_expected
    cycle = find_cycle(before_test[0].y[:, 0]) if may_have_cycle else None
    return CandidatePeriods(periods, first_is_expected, shown, cycle)


def _calendar_periods(record: Record, longest: float | None = None) -> list[float]:
    """Return the periods of the calendar, such as a week, that fit more than twice into the data."""
    if record.timeline is None:
        return []
    if len(record.experiments) > 1 and not record.shares_calendar:
        return []
    periods = record.timeline.periods() if longest is None else record.timeline.periods(longest)
    return [period for period in periods if 2 * period < max(record.lengths)]


def _data_periods(segment: Segment, calendar_periods: list[float]) -> list[float]:
    """Return a list with the period of the first output. It is empty if none shows or the calendar has it."""
    period = find_period(segment.y[:, 0])
    if not period or any(abs(period - calendar_period) < 1 for calendar_period in calendar_periods):
        return []
    if any(_repeats_with(column, period) for column in segment.u.T):  # The series only follows that input.
        return []
    day, leftover = divmod(period, DAYS_IN_A_WEEK)
    if leftover == 0 and _may_be_a_day(day) and _p_value([segment], day) < thresholds.SEASON_SIGNIFICANCE:
        return [float(day)]  # The week is found again as a longer season around this one.
    return [float(period)]


def _repeats_with(u: Array, period: int) -> bool:
    """Return whether an input moves, and does almost the same in every period."""
    u = interpolate_gaps(u)
    u = (u - u.mean()) / np.ptp(u)
    slots = season_slot(np.arange(len(u)), period)
    slot_means = np.bincount(slots, u) / np.bincount(slots)
    return bool(slot_means[slots].var() > thresholds.REPEATING_INPUT_SHARE * u.var())


def _may_be_a_day(period: float) -> bool:
    return period >= MIN_ROWS_IN_A_DAY and MINUTES_IN_A_DAY % period == 0


def _with_longer_seasons(period: float, record: Record, segments: list[Segment]) -> tuple[float, ...]:
    """Return this period, and each longer one that adds to it, as the week may add to the day."""
    longer_periods = _calendar_periods(record, thresholds.LONGEST_FURTHER_SEASON)
    if not longer_periods and _may_be_a_day(period):
        longer_periods = [DAYS_IN_A_WEEK * period]
    periods = [period]
    for longer in longer_periods:
        if (
            longer > 2 * periods[-1]
            and _p_value(segments, longer, periods[-1]) < thresholds.SEASON_SIGNIFICANCE
        ):
            periods.append(longer)
    return tuple(periods)


def _p_value(segments: list[Segment], period: float, shorter_period: float = 1) -> float:
    """Return the p-value of the season in the output that shows it most clearly.

    A shorter season is taken out first, by testing one mean for each of its cycles.
    """
    stride = round(shorter_period)
    times = [segment.season_times(period)[::stride] / stride for segment in segments]
    p_values = []
    for output in range(segments[0].y.shape[1]):
        columns = [segment.y[:, output] for segment in segments]
        if stride > 1:
            columns = [centred_average(interpolate_gaps(y), shorter_period)[::stride] for y in columns]
        p_values.append(season_p_value(columns, times, period / stride))
    return min(p_values)
