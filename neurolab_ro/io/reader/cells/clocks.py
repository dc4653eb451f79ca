"""Times of day, their zones, and the small errors that spreadsheets and loggers leave in them."""

import re
from datetime import timedelta, timezone
from typing import NamedTuple
from zoneinfo import available_timezones

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.words import option
from neurolab_ro.series.time_axis.zones import wall_clock, zone_with_clock
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MINUTE = 60
HOUR = 60 * MINUTE
HOURS = 24
DAY = HOURS * HOUR
NOON = 12
ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "msk": 3},
}
ROUND_STEPS = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10, 15, 20, 30])
ROUND_STEPS = np.r_[
    ROUND_STEPS, MINUTE * ROUND_STEPS[ROUND_STEPS >= 1], HOUR * np.array([1, 2, 3, 4, 6, 8, 12, 24])
]
"""The steps, in seconds, at which people record."""
JITTER = 0.025
LARGEST_JITTER = 2 * MINUTE
"""A time may miss its step by this share, up to two minutes. Dragging hours down a spreadsheet adds about
4 ms a row, or 80 s in 20,000 rows."""

_CLOCK = (
    r"(?P<hour>\d\d?|\d{3,5}(?=:\d\d:))(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?)?"
    r"h? ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>z|utc|msk|[a-z]{2,3}t)?"
    r" ?(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
)
_WHOLE_CLOCK = re.compile(_CLOCK, re.IGNORECASE)
_CLOCK_IN_DATE = re.compile(
    r"""(?:[ Tt_]|^)(
        \d\d?(?:
            :\d\d[\d:.,]*                                    # 9:30, 9:30:15.5
          | \.\d\d(?:\.\d\d)?$                               # 9.30, which only at the end is no date
          | h(?:\d\d)?                                       # 9h, 9h30
          | (?<=\d-\d\d.\d\d)$ | (?<=\d[-./]\d{4}[ ]\d\d)$   # a bare hour after a full date
          | (?=[ ]?[AaPp][Mm]\b)                             # 9 AM
        )
        (?:[ ]?[AaPp]\.?[Mm]\b\.?)?
        (?:[ ]?(?:[Zz]\b|[A-Z]{3,4}\b|utc|gmt))?             # the zone's name
        (?:[ ]?[-+]\d\d?(?::?\d\d)?(?!\S))?                  # its offset
    )""",
    re.VERBOSE,
)
_PACKED = re.compile(
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[ T_:]"
    r"(?:(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?|(?P<clock>\d\d?:[\d:.]+))(?P<zone>Z?|[-+][\d:]+)"
)


class DayAndClock(NamedTuple):
    day: str
    clock: str


class Clock(NamedTuple):
    """The `seconds` since midnight and the zone's `offset` from UTC, in seconds. NaN is unknown."""

    seconds: float
    offset: float


def split_clock(cell: str) -> DayAndClock:
    """A date, and the clock time in it.

    >>> split_clock("1/13/2020 1:30 PM")
    DayAndClock(day='1/13/2020', clock='1:30 PM')
    """
    if cell[: len("20200115")].isdecimal() and (packed := _PACKED.fullmatch(cell)):
        clock = packed["clock"] or ":".join(filter(None, packed.group("hour", "minute", "second")))
        return DayAndClock("-".join(packed.group("year", "month", "day")), clock + packed["zone"])
    found = _CLOCK_IN_DATE.search(cell)
    if found is None or (found.start() == 0 and ":" not in found[1]):
        return DayAndClock(cell, "")
    return DayAndClock(cell[: found.start()] + cell[found.end() :], found[1])


def clock_of(text: str) -> Clock:
    """Read a time such as 9:30, 09.30.00, 1:30 PM or 02:30+01:00. Of 09:00-10:00 the start is read."""
    found = _WHOLE_CLOCK.fullmatch(text.strip())
    if found is None:
        return Clock(np.nan, np.nan)
    hour = int(found["hour"])
    minute = int(found["minute"] or 0)
    second = float((found["second"] or "0").replace(",", "."))
    if found["half"]:
        hour = hour % NOON + (NOON if found["half"][0] in "pP" else 0)
    seconds = hour * HOUR + minute * MINUTE + second
    if minute >= MINUTE or second > MINUTE:
        seconds = np.nan

    offset = HOUR * ZONE_HOURS.get((found["zone"] or "").lower(), np.nan)
    if found["sign"]:
        size = HOUR * int(found["zone_hours"]) + MINUTE * int(found["zone_minutes"] or 0)
        offset = size if found["sign"] == "+" else -size
    return Clock(seconds, offset) if not abs(offset) >= DAY else Clock(np.nan, np.nan)


def is_clock(cell: str) -> bool:
    start = start_of_interval(cell)
    return not start.removesuffix("h").isdecimal() and not np.isnan(clock_of(start).seconds)


def start_of_interval(cell: str) -> str:
    """The start of an interval such as 09:00-09:15 or 09 - 10. Any other cell is left as it is."""
    found = re.fullmatch(r"(\d\d?(?::\d\d)?) ?[-–] ?\d\d?(?::\d\d)?", cell.strip())
    return found[1] if found else cell.strip()


def with_offsets(local: pd.DatetimeIndex, offsets: Array, notes: list[str]) -> pd.DatetimeIndex:
    """Local times in a zone that has the given offsets from UTC, so that the local clock is kept."""
    if (local == local.normalize()).all():  # a day's value belongs to that day, whatever the zone
        return local
    instants = (local - pd.to_timedelta(offsets.astype(np.int64), "s")).tz_localize("UTC")
    if np.ptp(offsets) == 0:
        return instants.tz_convert(timezone(timedelta(seconds=offsets[0])))

    name = zone_with_clock(instants, wall_clock(local))
    if name == "UTC":
        notes.append(f"The offsets fit no zone, so the times are in UTC. Name one with {option('zone')}.")
    else:
        notes.append(f"The clock changes as in {name}. Name another zone with {option('zone')}.")
    return instants.tz_convert(name)


def in_zone(times: pd.Index, zone: str) -> pd.DatetimeIndex:
    """The times in the zone that the user named. An hour that occurs twice is told apart by its order."""
    if zone not in available_timezones():
        raise InputError(f"there is no time zone {zone!r}. Give a name such as Europe/Bucharest.")
    if not isinstance(times, pd.DatetimeIndex):
        raise InputError(f"its times are not dates, so they have no zone. Leave {option('zone')} out.")
    if times.tz is not None:
        return times.tz_convert(zone)
    is_first = ~times.duplicated(keep="last" if times[0] > times[-1] else "first")
    zoned = times.tz_localize(zone, ambiguous=is_first, nonexistent="NaT")
    if zoned.hasnans:
        raise InputError(
            f"the clocks of {zone} skipped {times[zoned.isna()][0]}, so these are not its local times. "
            f"Leave {option('zone')} out."
        )
    return zoned


def without_jitter(times: pd.Index, notes: list[str]) -> pd.Index:
    """Times such as 00:59:59.997 moved onto the round steps that all of them nearly keep to."""
    if times.dtype.kind not in "mM" or len(times) <= 2:
        return times
    steps = np.abs(_steps(times))
    steps = steps[steps > 0]
    if len(steps) == 0 or (steps.min() == steps.max() and steps[0] % 1 == 0):
        return times
    step = ROUND_STEPS[np.abs(np.log(ROUND_STEPS / np.median(steps))).argmin()]
    if not (steps % step).any():
        return times
    local = times.tz_localize(None) if isinstance(times, pd.DatetimeIndex) else times
    for grid in min(step, HOUR), min(step, MINUTE), min(step, 1):
        shifts = local.round(pd.Timedelta(seconds=grid)) - local
        largest = abs(shifts).max().total_seconds()
        if 0 < largest <= min(JITTER * step, LARGEST_JITTER):
            rounded = times + shifts
            rounded_steps = _steps(rounded) / step
            if np.allclose(rounded_steps, rounded_steps.round(), rtol=0):
                notes.append(f"The times were rounded to even steps, each by at most {largest:.2g} s.")
                return rounded
    return times


def _steps(times: pd.Index) -> Array:
    """The seconds from each time to the next."""
    return (times[1:] - times[:-1]).total_seconds().to_numpy()
