"""These functions put times in a time zone, from the offsets in a file or from a name that the user gives."""

from datetime import timedelta, timezone
from functools import cache
from zoneinfo import available_timezones

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import option_hint
from neurolab_ro.series.time_axis.zones import wall_clock, zone_with_clock
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


def localize_by_offsets(local: pd.DatetimeIndex, offsets: Array, notes: list[str]) -> pd.DatetimeIndex:
    """Put local times in a zone that has the given `offsets` from UTC, so that the local clock is kept."""
    if (local == local.normalize()).all():  # A day's value belongs to that day, whatever the zone.
        return local
    instants = (local - pd.to_timedelta(offsets.astype(np.int64), "s")).tz_localize("UTC")
    if np.ptp(offsets) == 0:
        return instants.tz_convert(timezone(timedelta(seconds=offsets[0])))

    name = zone_with_clock(instants, wall_clock(local))
    if name == "UTC":
        notes.append(
            f"The offsets fit no zone, so the times are in UTC. Name one with {option_hint('zone')}."
        )
    else:
        notes.append(f"The clock changes as in {name}. Name another zone with {option_hint('zone')}.")
    return instants.tz_convert(name)


@cache
def _zone_names() -> set[str]:
    """Return the names of all zones. Listing them reads hundreds of files, so it is done once."""
    return available_timezones()


def localize_in_zone(times: pd.Index, zone: str) -> pd.DatetimeIndex:
    """Put the times in the zone that the user named. An hour that occurs twice is told apart by its order."""
    if zone not in _zone_names():
        raise InputError(f"there is no time zone {zone!r}. Give a name such as Europe/Bucharest.")
    if not isinstance(times, pd.DatetimeIndex):
        raise InputError(f"its times are not dates, so they have no zone. Leave {option_hint('zone')} out.")
    if times.tz is not None:
        return times.tz_convert(zone)
    is_newest_first = times[0] > times[-1]
    # Of the two hours with the same name, the earlier is still in summer time.
    is_earlier = ~times.duplicated(keep="last" if is_newest_first else "first")
    zoned = times.tz_localize(zone, ambiguous=is_earlier, nonexistent="NaT")
    if zoned.hasnans:
        raise InputError(
            f"the clocks of {zone} skipped {times[zoned.isna()][0]}, so these are not its local times. "
            f"Leave {option_hint('zone')} out."
        )
    return zoned
