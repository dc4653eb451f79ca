"""These functions read a time of day, such as 9:30 PM, and separate it from its date."""

import re
from typing import NamedTuple

import numpy as np

SECONDS_PER_MINUTE = 60
MINUTES_PER_HOUR = 60
SECONDS_PER_HOUR = MINUTES_PER_HOUR * SECONDS_PER_MINUTE
HOURS_PER_DAY = 24
SECONDS_PER_DAY = HOURS_PER_DAY * SECONDS_PER_HOUR
MILLISECONDS_PER_SECOND = 1e3
MICROSECONDS_PER_SECOND = 1e6
NOON = 12
ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "msk": 3},
}
"""Each of these time zones is this many hours ahead of UTC."""

_CLOCK = (
    r"(?P<hour>\d\d?|\d{3,5}(?=:\d\d:))(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?)?"
    r"h? ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>z|utc|msk|[a-z]{2,3}t)?"
    r" ?(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
)
"""This matches the hour, minute and second, then AM or PM, the zone's name, and its offset from UTC."""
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
"""This finds a clock time in a longer text, without mistaking a part of the date for one."""
_PACKED = re.compile(
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[ T_:]"
    r"(?:(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?|(?P<clock>\d\d?:[\d:.]+))(?P<zone>Z?|[-+][\d:]+)"
)
"""This matches a date without separators and its time, such as 20200115T093000Z."""


class DayAndClock(NamedTuple):
    """A cell such as "2020-01-15 09:30" has these two parts. Either may be empty."""

    day: str
    clock: str


class Clock(NamedTuple):
    """A clock time has its `seconds` since midnight, and its zone's `offset` from UTC in seconds.

    Either is NaN if it is unknown.
    """

    seconds: float
    offset: float


def split_clock(cell: str) -> DayAndClock:
    """Separate a date from the clock time in it.

    >>> split_clock("1/13/2020 1:30 PM")
    DayAndClock(day='1/13/2020', clock='1:30 PM')
    """
    packed = _PACKED.fullmatch(cell)
    if packed:
        day = "-".join(packed.group("year", "month", "day"))
        clock = packed["clock"]
        if clock is None:
            clock = ":".join(field for field in packed.group("hour", "minute", "second") if field)
        return DayAndClock(day, clock + packed["zone"])
    match = _CLOCK_IN_DATE.search(cell)
    if match is None or (match.start() == 0 and ":" not in match[1]):
        return DayAndClock(cell, "")
    return DayAndClock(cell[: match.start()] + cell[match.end() :], match[1])


def parse_clock(text: str) -> Clock:
    """Read a time such as 9:30, 09.30.00, 1:30 PM or 02:30+01:00.

    >>> parse_clock("02:30+01:00")
    Clock(seconds=9000.0, offset=3600)
    """
    match = _WHOLE_CLOCK.fullmatch(text.strip())
    if match is None:
        return Clock(np.nan, np.nan)
    offset = _offset_from_utc(match)
    if abs(offset) >= SECONDS_PER_DAY:
        return Clock(np.nan, np.nan)
    fields = match.groupdict(default="0")
    hour = int(fields["hour"])
    minute = int(fields["minute"])
    second = float(fields["second"].replace(",", "."))
    if minute >= MINUTES_PER_HOUR or second > SECONDS_PER_MINUTE:
        return Clock(np.nan, offset)
    if match["half"]:
        hour %= NOON  # 12 AM is midnight.
        if match["half"][0] in "pP":
            hour += NOON
    return Clock(hour * SECONDS_PER_HOUR + minute * SECONDS_PER_MINUTE + second, offset)


def _offset_from_utc(match: re.Match[str]) -> float:
    """Return the seconds by which a matched clock time is ahead of UTC, or NaN if it does not say."""
    if match["sign"]:
        size = SECONDS_PER_HOUR * int(match["zone_hours"])
        if match["zone_minutes"]:
            size += SECONDS_PER_MINUTE * int(match["zone_minutes"])
        return size if match["sign"] == "+" else -size
    if match["zone"]:
        return SECONDS_PER_HOUR * ZONE_HOURS.get(match["zone"].lower(), np.nan)
    return np.nan


def is_clock(cell: str) -> bool:
    """Return whether a cell is a time of day, or an interval between two. A bare 9 or 9h is not."""
    start = start_of_interval(cell)
    return not start.removesuffix("h").isdecimal() and not np.isnan(parse_clock(start).seconds)


def start_of_interval(cell: str) -> str:
    """Return the start of an interval such as 09:00-09:15 or 09 - 10. Any other cell is left as it is."""
    match = re.fullmatch(r"(\d\d?(?::\d\d)?) ?[-–] ?\d\d?(?::\d\d)?", cell.strip())
    return match[1] if match else cell.strip()
