"""Writing a timeline's index, zone and grid as the plain values of a model file, and reading them back.

The saved dictionary has these keys, which never change:

    "times"      the times in UTC, or the ordinals of periods, or only the first number of a range
    "calendar"   the time zone of dates, or the frequency of periods
    "name"       the name of the index
    "rows"       the number of rows
    "by"         the name of the calendar's class, and the fields of the grid

In format version 1, "by" holds a unit and a step instead. The unit is one of `VERSION_1_MONTH_UNITS`, or
"months", "B", "D", "ns", "number" or "period".
"""

import re
from dataclasses import asdict
from datetime import UTC, timedelta, timezone, tzinfo
from typing import Any

import pandas as pd
from pandas.tseries.frequencies import to_offset

from neurolab_ro.series.time_axis.calendars import Calendar, Elapsed, Numbers, Repeating
from neurolab_ro.series.time_axis.frequencies import Frequency
from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.months import Monthly
from neurolab_ro.series.time_axis.units import DAY, DAYS_IN_A_LEAP_YEAR
from neurolab_ro.series.time_axis.zones import wall_clock, zone_of, zone_with_clock

CALENDARS = {kind.__name__: kind for kind in (Numbers, Elapsed, Repeating, Monthly, Frequency)}
"""Files know the calendars by the names of their classes and fields, so those names must not change."""

VERSION_1_MONTH_UNITS = ("MS", "ME", "BMS", "BME")
"""These are pandas' names for the first and last day of a month, and its first and last working day."""

SavedZone = str | tuple[float, str | None]
"""A zone is saved as its name. A fixed offset from UTC is saved as its seconds and its name."""


def times_to_saved(index: pd.Index, grid: Grid) -> dict[str, Any]:
    """Return the dictionary that a model file holds for an index and its grid."""
    zone_or_frequency = None
    if isinstance(index, pd.PeriodIndex):
        times = index.asi8
        zone_or_frequency = index.freqstr
    elif isinstance(index, pd.RangeIndex):
        times = index[:1].to_numpy()
    elif zone_of(index) is None:
        times = index.to_numpy()
    else:
        times = index.tz_convert(None).to_numpy()
        zone_or_frequency = _zone_to_saved(index)
    return {
        "times": times,
        "calendar": zone_or_frequency,
        "name": None if index.name is None else str(index.name),
        "rows": len(index),
        "by": (type(grid.calendar).__name__, asdict(grid)),
    }


def index_from_saved(saved: dict[str, Any]) -> pd.Index:
    """Return the times that the file holds. They may be those of only its first rows."""
    index = pd.Index(saved["times"], name=saved["name"])
    zone_or_frequency = saved["calendar"]
    if not zone_or_frequency:
        return index
    if not isinstance(index, pd.DatetimeIndex):
        return pd.PeriodIndex.from_ordinals(saved["times"], freq=zone_or_frequency, name=saved["name"])
    index = index.tz_localize(UTC)
    zone = _zone_from_saved(zone_or_frequency)
    if zone is None:
        unit, _ = saved["by"]
        zone = _guess_zone_of_version_1(index, unit)
    return index.tz_convert(zone)


def grid_from_saved(saved: dict[str, Any], index: pd.Index) -> Grid:
    """Return the grid that the file holds. `index` is what `index_from_saved` returned."""
    kind, settings = saved["by"]
    if kind not in CALENDARS:
        return Grid(_calendar_of_version_1(unit=kind, step=settings, index=index))
    calendar = CALENDARS[kind](**settings["calendar"])
    return Grid(**(settings | {"calendar": calendar}))


def _zone_to_saved(index: pd.DatetimeIndex) -> SavedZone:
    """Return the zone of an index as plain values, whichever library made the zone."""
    zone = index.tz
    # zoneinfo keeps a zone's name in `key`, and pytz keeps it in `zone`.
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if name:
        return name
    fixed_offset = zone.utcoffset(None)
    if fixed_offset is not None:
        return fixed_offset.total_seconds(), zone.tzname(None)
    name = _name_of_dateutil_zone(str(zone))
    if name:
        return name
    # The computer's own zone has no name, so it is recognised by its clock in the past and the coming year.
    coming_year = pd.date_range(index[-1], periods=DAYS_IN_A_LEAP_YEAR, freq="24h")
    times = index.append(coming_year)
    return zone_with_clock(times, wall_clock(times))


def _zone_from_saved(saved: SavedZone) -> tzinfo | None:
    """Return the zone that was saved, or None if its name means nothing.

    Format version 1 holds whatever the zone object printed as, such as "tzoffset('IST', 19800)".
    """
    if not isinstance(saved, str):
        seconds, name = saved
        return _fixed_offset(seconds, name)
    if saved == "tzutc()":
        return UTC
    dateutil_offset = re.fullmatch(r"tzoffset\((?:None|'(?P<name>.*)'), (?P<seconds>-?[\d.]+)\)", saved)
    if dateutil_offset:
        return _fixed_offset(float(dateutil_offset["seconds"]), dateutil_offset["name"])
    pytz_offset = re.fullmatch(r"pytz\.FixedOffset\((?P<minutes>-?\d+)\)", saved)
    if pytz_offset:
        return timezone(timedelta(minutes=int(pytz_offset["minutes"])))
    if saved == "tzfile('/etc/localtime')":
        saved = "tzlocal()"
    try:
        return pd.DatetimeTZDtype(tz=_name_of_dateutil_zone(saved) or saved).tz
    except (LookupError, ValueError, TypeError, OSError):
        return None


def _fixed_offset(seconds: float, name: str | None) -> tzinfo:
    """Return the zone that is always this many seconds ahead of UTC."""
    unnamed = timezone(timedelta(seconds=seconds))
    if name in (None, unnamed.tzname(None)):
        return unnamed
    return timezone(timedelta(seconds=seconds), str(name))


def _name_of_dateutil_zone(printed: str) -> str | None:
    """Return "Europe/London" for a zone that prints as "tzfile('/usr/share/zoneinfo/Europe/London')"."""
    match = re.fullmatch(r"tzfile\('(?:.*zoneinfo[/\\]+)?(?P<name>\w[^']*)'\)", printed)
    if match is None:
        return None
    return re.sub(r"\\+", "/", match["name"])  # A Windows path has backslashes.


def _calendar_of_version_1(unit: str, step: Any, index: pd.Index) -> Calendar:
    """Return the calendar for the unit and the step that a file of format version 1 holds."""
    match unit:
        case "number":
            return Numbers(index[0].item(), step)
        case "ns":
            return Elapsed.through(index[0], pd.Timedelta(step))
        case "D":
            return Repeating.through(index[0], step * DAY)
        case "months":
            return Frequency.through(index[-1], pd.DateOffset(months=step))
    return Frequency.through(index[-1], to_offset(f"{step}{unit}"))


def _guess_zone_of_version_1(times: pd.DatetimeIndex, unit: str) -> tzinfo:
    """Return a zone for a file of version 1 that kept only the name of a fixed offset, such as "IST".

    The instants are known, so UTC serves for most calendars. But months and working days must begin on the
    right date. For those, the offset is taken to be one that puts the times at midnight.
    """
    if unit not in (*VERSION_1_MONTH_UNITS, "B", "months"):
        return UTC
    past_midnight = (times[0] - times[0].normalize()).to_pytimedelta()
    if not past_midnight:
        return UTC
    frequency = to_offset("D" if unit == "months" else unit)

    def count_matching_dates(offset: timedelta) -> int:
        local_times = times.tz_convert(timezone(offset))
        return sum(frequency.is_on_offset(time) for time in local_times)

    # One offset lies west of UTC and one east of it. The smaller wins if both match equally well.
    offsets = sorted([-past_midnight, timedelta(days=1) - past_midnight], key=abs)
    return timezone(max(offsets, key=count_matching_dates))
