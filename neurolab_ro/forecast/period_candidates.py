"""Finding the seasons that are worth trying, from the user's settings, the calendar and the data."""

from typing import NamedTuple

from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.time_split import TEST, has_moving_input, segments_before
from neurolab_ro.series.seasons import find_period, season_p_value
from neurolab_ro.utils.types import Indices

SEASON_SIGNIFICANCE = 0.05
"""The data show a season of the calendar if the p-value of its test is below this."""
SEASON_SIGNIFICANCE_WITH_INPUTS = 0.001
"""The level is stricter with inputs, since they may explain what looks like a weak season."""


class CandidatePeriods(NamedTuple):
    """The periods of the seasons that are worth trying, with the most likely one first."""

    periods: list[float]
    first_is_expected: bool
    """This says whether the user asked for a season, or the calendar has one that shows in the data."""


def find_candidate_periods(
    settings: DataSettings, record: Record, segments: list[Segment], parts: Indices
) -> CandidatePeriods:
    """Return the user's season, or else those of the calendar and one that the data suggest.

    The test rows play no part in this.
    """
    if settings.period == 1:
        return CandidatePeriods([], first_is_expected=False)
    if settings.period is not None:
        return CandidatePeriods([float(settings.period)], first_is_expected=True)

    before_test = segments_before(TEST, segments, parts)
    has_inputs = has_moving_input(segments, parts)
    calendar_periods = _calendar_periods(record)
    data_periods = []
    if len(segments) == 1 and not has_inputs:
        data_periods = _data_periods(before_test[0], calendar_periods)

    significance = SEASON_SIGNIFICANCE_WITH_INPUTS if has_inputs else SEASON_SIGNIFICANCE
    significant = [period for period in calendar_periods if _p_value(before_test, period) < significance]
    insignificant = [period for period in calendar_periods if period not in significant]
    periods = significant + data_periods + insignificant
    user_expects_season = settings.season is not None and len(periods) > 0
    return CandidatePeriods(periods, first_is_expected=len(significant) > 0 or user_expects_season)


def _calendar_periods(record: Record) -> list[float]:
    """Return the periods of the calendar, such as a week, that fit more than twice into the data."""
    if record.timeline is None:
        return []
    if len(record.experiments) > 1 and not record.shares_calendar:
        return []
    longest_experiment = max(record.lengths)
    return [period for period in record.timeline.periods() if 2 * period < longest_experiment]


def _data_periods(segment: Segment, calendar_periods: list[float]) -> list[float]:
    """Return a list with the period of the first output. It is empty if none shows or the calendar has it."""
    period = find_period(segment.y[:, 0])
    if not period or any(abs(period - calendar_period) < 1 for calendar_period in calendar_periods):
        return []
    return [float(period)]


def _p_value(segments: list[Segment], period: float) -> float:
    """Return the p-value of the season in the output that shows it most clearly."""
    times = [segment.season_times(period) for segment in segments]
    p_values = []
    for output in range(segments[0].y.shape[1]):
        columns = [segment.y[:, output] for segment in segments]
        p_values.append(season_p_value(columns, times, period))
    return min(p_values)
