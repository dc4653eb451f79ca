"""Time zones: reading the local clock, going back from it to a time, and finding the zone that has it."""

import zoneinfo
from datetime import UTC, tzinfo

import numpy as np
import pandas as pd

from neurolab_ro.utils.types import Indices

FAMILIAR_ZONES = (
    "Europe/London",
    "Europe/Berlin",
    "Europe/Bucharest",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "America/Santiago",
    "Australia/Sydney",
    "Pacific/Auckland",
)
"""Many zones keep the same clock. These are tried first, so that the result has a well-known name."""


def zone_of(index: pd.Index) -> tzinfo | None:
    """Return the time zone of an index, or None if it has none."""
    return getattr(index, "tz", None)


def only_one_has_a_zone(first: pd.Index, second: pd.Index) -> bool:
    """Return whether one index has a time zone and the other has none, so that they cannot be compared."""
    return (zone_of(first) is None) != (zone_of(second) is None)


def wall_clock(index: pd.DatetimeIndex) -> Indices:
    """Return what the local clock shows at each time, in microseconds from 1970."""
    return index.tz_localize(None).as_unit("us").asi8


def wall_clock_of(time: pd.Timestamp) -> int:
    """Return what the local clock shows at one time, in microseconds from 1970."""
    return int(time.tz_localize(None).as_unit("us").to_numpy().astype(np.int64))


def from_wall_clock(clock: Indices, zone: tzinfo | None) -> pd.DatetimeIndex:
    """Return the times at which the local clock shows these values."""
    times = pd.DatetimeIndex(clock.astype("datetime64[us]"))
    return times if zone is None else localise(times, zone)


def localise(times: pd.DatetimeIndex, zone: tzinfo | None) -> pd.DatetimeIndex:
    """Give a zone to times that have none. A zone of None takes their zone away instead.

    When summer time begins, the clock jumps over an hour, and a time in that hour becomes the moment of the
    jump. When it ends, the clock shows an hour twice, and the first of the two is meant.
    """
    is_summer_time = np.ones(len(times), dtype=bool)
    return times.tz_localize(zone, ambiguous=is_summer_time, nonexistent="shift_forward")


def zone_with_clock(times: pd.DatetimeIndex, clock: Indices) -> str:
    """Return the name of a zone whose clock shows these values at these times, or "UTC" if there is none."""
    offsets = clock - wall_clock(times.tz_convert(UTC))
    before_changes = np.flatnonzero(np.diff(offsets))[:2]
    # The two ends, and the rows around the first changes of offset, rule out most zones at little cost.
    probes = np.concatenate([[0, -1], before_changes, before_changes + 1])
    for name in (*FAMILIAR_ZONES, *sorted(zoneinfo.available_timezones())):
        zone = zoneinfo.ZoneInfo(name)
        if not np.array_equal(wall_clock(times[probes].tz_convert(zone)), clock[probes]):
            continue
        if np.array_equal(wall_clock(times.tz_convert(zone)), clock):
            return name
    return "UTC"
