"""Comparing the times of two indexes, which may differ in type, zone and precision."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import search_nearest
from neurolab_ro.series.time_axis.date_parsing import check_no_missing_time, dates_from_packed_numbers
from neurolab_ro.series.time_axis.dates import as_times, is_dated, is_numeric, is_time, numbers_of
from neurolab_ro.series.time_axis.grid import MAX_ROUNDING, NUMBER_ROUNDING_SHARE
from neurolab_ro.series.time_axis.jitter import MAX_JITTER
from neurolab_ro.series.time_axis.zones import localise, only_one_has_a_zone, zone_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

HALF_A_DAY = pd.Timedelta(hours=12)
"""Times that are further apart never match, however long the step is: the 1st is not the 31st."""

ROWS_FOR_MEDIAN_STEP = 1000
"""The step of an index is estimated from at most this many rows, which bounds the work."""

NOT_FOUND = -1
"""`look_up` gives this place for a time that it does not find."""


def instants(index: pd.Index) -> pd.Index:
    """Return the times at which periods begin. Any other index is returned as it is."""
    if not isinstance(index, pd.PeriodIndex):
        return index
    return pd.DatetimeIndex(index.asfreq("us", how="start").asi8.view("datetime64[us]"))


def in_form_of(template: pd.Index, times: pd.Index) -> pd.Index:
    """Give times the name and the type of another index, and its precision if that loses nothing."""
    if isinstance(template, pd.PeriodIndex):
        periods = pd.PeriodIndex.from_ordinals(times.as_unit("us").asi8, freq="us")
        return periods.asfreq(template.freq).rename(template.name)
    if isinstance(template, pd.DatetimeIndex | pd.TimedeltaIndex):
        with suppress(ValueError):  # The times may lie past 2262, where nanoseconds end.
            converted = times.as_unit(template.unit)
            if np.array_equal(converted.as_unit(times.unit).asi8, times.asi8):
                times = converted
    return times.rename(template.name)


def join_indexes(first: pd.Index, second: pd.Index) -> pd.Index:
    """Return one index followed by another, under the name of the first."""
    # Nanoseconds end in 2262, so the first index gives them up if the second cannot be held in them.
    if getattr(first, "unit", None) == "ns" and getattr(second, "unit", "ns") != "ns":
        second = in_form_of(first, second)
        first = first.as_unit(second.unit)
    return first.append(second).rename(first.name)


def make_comparable(index: pd.Index, reference: pd.Index) -> pd.Index | None:
    """Convert an index so that it compares with `instants(reference)`, or return None if it cannot."""
    times = as_times(index)
    if is_dated(reference):
        dates = dates_from_packed_numbers(times)
        if dates is not None:
            times = dates
    if not is_time(times) or _kind_of_times(times) != _kind_of_times(reference):
        return None
    if not is_dated(reference):
        return times
    if isinstance(reference, pd.PeriodIndex) and isinstance(times, pd.DatetimeIndex):
        local_times = times.tz_localize(None)
        periods = in_form_of(reference, local_times)
        return instants(periods) if periods.is_unique else local_times
    if isinstance(reference, pd.DatetimeIndex) and isinstance(times, pd.PeriodIndex):
        return _dates_within(times, reference)
    if only_one_has_a_zone(times, reference):
        return None
    return instants(times) if zone_of(reference) is None else times.tz_convert(reference.tz)


def look_up(times: pd.Index, wanted: pd.Index, tolerance: Any) -> Indices:
    """Return the place of each wanted time among rising times, or NOT_FOUND if none is within tolerance."""
    if is_numeric(times):
        time_values = numbers_of(times)
        wanted_values = numbers_of(wanted)
    else:
        unit = "ns" if times.unit == wanted.unit == "ns" else "us"
        time_values = times.as_unit(unit).asi8
        wanted_values = wanted.as_unit(unit).asi8
        tolerance = tolerance / pd.Timedelta(1, unit)
    places = search_nearest(time_values, wanted_values)
    distances = np.abs(time_values[places] - wanted_values)
    return np.where(distances <= tolerance, places, NOT_FOUND)


def rows_at(name: str, index: pd.Index, wanted: pd.Index, purpose: str, jitter: Any = None) -> Indices | None:
    """Return the rows of an index that have the wanted times, or None if its times are of another kind.

    A wanted time that is missing or repeated is refused. The message calls the index's owner `name`, and
    `purpose` says who needs the time, as in "the forecast needs". `jitter` is how far the wanted times may be
    early or late, if that is known.
    """
    times = make_comparable(index, wanted)
    if times is None:
        check_zones(name, index, wanted)
        return None
    check_no_missing_time(times)
    order = times.argsort()
    rising = times[order]
    wanted_times = instants(wanted)
    places = look_up(rising, wanted_times, _matching_tolerance(rising, wanted_times, jitter))
    is_missing = places == NOT_FOUND
    if is_missing.any():
        raise InputError(
            f"{name} has no row for {_format_first(wanted[is_missing])}, which {purpose}. Its times run from "
            f"{_format_first(index[order[:1]])} to {_format_first(index[order[-1:]])}. Give a row for each "
            "time, or pass only the values, to have them taken in order."
        )
    is_repeated = rising.duplicated(keep=False)[places]
    if is_repeated.any():
        raise InputError(
            f"{name} has two rows for {_format_first(wanted[is_repeated])}. Drop or average the repeats."
        )
    return order[places]


def check_zones(name: str, index: pd.Index, reference: pd.Index) -> None:
    """Refuse dates without a time zone beside dates with one, since the hour that they mean is unknown."""
    if not (is_dated(index) and is_dated(reference) and only_one_has_a_zone(index, reference)):
        return
    if zone_of(index) is None:
        raise InputError(
            f"The times of {name} have no time zone, and the series' are in {zone_of(reference)}. "
            "Give them their zone with tz_localize."
        )
    raise InputError(
        f"The times of {name} are in {zone_of(index)}, and the series' have no time zone. "
        "Convert them to the series' clock, and drop the zone with tz_localize(None)."
    )


def _kind_of_times(index: pd.Index) -> str:
    if is_dated(index):
        return "dates"
    return "durations" if index.dtype.kind == "m" else "numbers"


def _dates_within(periods: pd.PeriodIndex, reference: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Return a date in each period, placed as the reference's last date is within its own period.

    If that date is the last day of its period, so is each result. Otherwise each is as far from the start.
    """
    one_day = pd.Timedelta(days=1).as_unit("us")
    example = reference[-1:].tz_localize(None)
    example_period = in_form_of(periods, example)
    period_start = instants(example_period)[0]
    last_day = instants(example_period + 1)[0] - one_day
    if example[0] == last_day and last_day > period_start:
        dates = instants(periods + 1) - one_day
    else:
        dates = instants(periods) + (example[0] - period_start)
    return localise(dates, reference.tz)


def _matching_tolerance(times: pd.Index, wanted: pd.Index, jitter: Any) -> Any:
    """Return how far apart two times may be and still match. That is far less than a step of either index."""
    steps = []
    for index in (times, wanted):
        first_times = pd.Series(index[:ROWS_FOR_MEDIAN_STEP].unique())
        median_step = first_times.diff().abs().median()
        if pd.notna(median_step):  # An index with a single time has no step.
            steps.append(median_step)
    if is_numeric(times):
        limits = [NUMBER_ROUNDING_SHARE * step for step in steps]
        if jitter is not None:
            limits.append(jitter)
        return min(limits, default=0)
    limits = [MAX_JITTER * step for step in steps]
    limits.append(MAX_ROUNDING if jitter is None else min(jitter, HALF_A_DAY))
    return min(limits)


def _format_first(times: pd.Index) -> str:
    """Return the first of some times, as pandas prints it in a table."""
    return times[:1].astype(str)[0]
