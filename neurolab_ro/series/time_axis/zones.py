"""Time zones: reading the local clock, going back from it, and keeping a zone in a model file."""

import re
import zoneinfo
from datetime import UTC, timedelta, timezone, tzinfo

import numpy as np
import pandas as pd

from neurolab_ro.utils.types import Indices

# Times are counted in microseconds from 1970, since nanoseconds reach only from 1677 to 2262.
SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

FAMILIAR_ZONES = (
    *("Europe/London", "Europe/Berlin", "Europe/Bucharest", "America/New_York", "America/Chicago"),
    *("America/Denver", "America/Los_Angeles", "America/Santiago", "Australia/Sydney", "Pacific/Auckland"),
)
"""Many zones keep the same clock. These names are tried first, so that a result bears a known one."""

SavedZone = str | tuple[float, str | None] | None
"""A zone's name, or the seconds and the name of a fixed offset."""


def zone_of(index: pd.Index) -> tzinfo | None:
    return getattr(index, "tz", None)


def wall_clock(index: pd.DatetimeIndex) -> Indices:
    """What the local clock shows at each time, in microseconds from 1970."""
    return index.tz_localize(None).as_unit("us").asi8


def wall_clock_of(time: pd.Timestamp) -> int:
    return int(time.tz_localize(None).as_unit("us").to_numpy().astype(np.int64))


def from_wall_clock(clock: Indices, zone: tzinfo | None) -> pd.DatetimeIndex:
    """The times at which the local clock shows these values.

    A time that the clock jumps over becomes the moment of the jump. One that it shows twice is the first.
    """
    naive = pd.DatetimeIndex(clock.astype("datetime64[us]"))
    if zone is None:
        return naive
    return naive.tz_localize(zone, ambiguous=np.ones(len(naive), dtype=bool), nonexistent="shift_forward")


def zone_with_clock(times: pd.DatetimeIndex, clock: Indices) -> str:
    """A zone in which the local clock shows these values at these times, or UTC if there is none."""
    offsets = clock - wall_clock(times.tz_convert(UTC))
    changes = np.flatnonzero(np.diff(offsets))[:2]
    telling = np.concatenate([[0, -1], changes, changes + 1])
    for name in (*FAMILIAR_ZONES, *sorted(zoneinfo.available_timezones())):
        zone = zoneinfo.ZoneInfo(name)
        if not np.array_equal(wall_clock(times[telling].tz_convert(zone)), clock[telling]):
            continue
        if np.array_equal(wall_clock(times.tz_convert(zone)), clock):
            return name
    return "UTC"


def zone_to_saved(index: pd.Index) -> SavedZone:
    """The zone of an index as plain values, whichever library's object it is."""
    zone = zone_of(index)
    if zone is None:
        return None
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)  # zoneinfo's word, and pytz's
    if name:
        return name
    offset = zone.utcoffset(None)
    if offset is not None:
        return offset.total_seconds(), zone.tzname(None)
    if name := _name_in_path(str(zone)):
        return name
    # The machine's own zone has no name, so it is known by its clock in the past and in the coming year.
    times = index.append(pd.date_range(index[-1], periods=366, freq="24h"))
    return zone_with_clock(times, wall_clock(times))


def zone_from_saved(saved: str | tuple[float, str | None]) -> tzinfo | None:
    """The zone that was saved, or None if its name means nothing.

    Format version 1 holds whatever the zone object printed as, such as "tzoffset('IST', 19800)".
    """
    if not isinstance(saved, str):
        return _fixed_offset(*saved)
    if saved == "tzutc()":
        return UTC
    if found := re.fullmatch(r"tzoffset\((?:None|'(.*)'), (-?[\d.]+)\)", saved):
        return _fixed_offset(float(found[2]), found[1])
    if found := re.fullmatch(r"pytz\.FixedOffset\((-?\d+)\)", saved):
        return timezone(timedelta(minutes=int(found[1])))
    if saved == "tzfile('/etc/localtime')":
        saved = "tzlocal()"
    try:
        return pd.DatetimeTZDtype(tz=_name_in_path(saved) or saved).tz
    except (LookupError, ValueError, TypeError, OSError):
        return None


def _fixed_offset(seconds: float, name: str | None) -> tzinfo:
    unnamed = timezone(timedelta(seconds=seconds))
    if name in (None, unnamed.tzname(None)):
        return unnamed
    return timezone(timedelta(seconds=seconds), str(name))


def _name_in_path(printed: str) -> str | None:
    """The name in a dateutil zone, which prints as "tzfile('/usr/share/zoneinfo/Europe/London')"."""
    found = re.fullmatch(r"tzfile\('(?:.*zoneinfo[/\\]+)?(\w[^']*)'\)", printed)
    return re.sub(r"\\+", "/", found[1]) if found else None
