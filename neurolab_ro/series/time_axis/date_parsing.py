"""Turning text, Python's date objects and numbers such as 202001 into pandas' dates."""

import re

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.units import EPOCH_YEAR, MONTHS_IN_A_QUARTER, MONTHS_IN_A_YEAR
from neurolab_ro.series.time_axis.zones import wall_clock, zone_with_clock
from neurolab_ro.utils.errors import InputError

YEAR_DIGITS = r"(?:1[5-9]|2[01])\d\d"
"""This pattern matches the years from 1500 to 2199."""

MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_PATTERNS = (
    rf"(?<![\d.]){YEAR_DIGITS}(?![\d.])",  # a year that is no part of a longer number
    r"\d+[-/.]\d+[-/.]\d+",  # 31/01/20
    rf"^{YEAR_DIGITS}[01]\d(?:[0-3]\d)?(?:T\d+Z?)?$",  # 202001, 20200131 or 20200131T0900
    rf"^\d\d?\.{YEAR_DIGITS}$",  # 01.2020
    rf"\b{MONTH_NAME}[-/ .']+\d",  # Jan 20
    rf"\d[-/ .]+{MONTH_NAME}",  # 31 Jan
    r"^Q[1-4][-/ ']+\d\d$",  # Q1 20
)
LOOKS_LIKE_A_DATE = re.compile("|".join(DATE_PATTERNS), re.IGNORECASE)

MAX_SAMPLED_LABELS = 1000
"""At most this many labels are examined to see if an index looks like dates, which bounds the work."""

UTC_OFFSET = re.compile(r"(?<=\d)\s*(?:Z|[+-]\d\d(?::?\d\d)?)$")
"""This pattern matches the "Z" or the "+02:00" with which a time may end."""

QUARTER_PATTERNS = (r"(?P<year>\d{4})[-/ ]?Q(?P<quarter>[1-4])", r"Q(?P<quarter>[1-4])[-/ ]?(?P<year>\d{4})")

DATE_FORMATS = (
    *("%Y%m", "%YM%m", "%m/%Y", "%m-%Y", "%m.%Y", "%b %Y", "%B %Y", "%b-%Y", "%Y %b", "%Y-%b"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
)
"""These ways to write a date are read besides ISO 8601. They use the codes of `strptime`."""

TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
"""Any of these may follow a date."""

PACKED_FORMATS = {"%Y%m": range(1500_01, 2199_13), "%Y%m%d": range(1500_01_01, 2199_12_32)}
"""A month or a day may be packed into one integer, if that lies in the range for the years 1500 to 2199."""


def check_no_missing_time(times: pd.Index) -> None:
    """Refuse an index in which some row has no time."""
    if times.hasnans:
        raise InputError(f"Row {times.isna().argmax()} has no time. Give it one, or drop it.")


def dates_from_packed_numbers(numbers: pd.Index) -> pd.DatetimeIndex | None:
    """Read integers such as 202001 or 20200131 as dates. Return None unless every one of them is a date."""
    if not pd.api.types.is_integer_dtype(numbers):
        return None
    for date_format, valid in PACKED_FORMATS.items():
        if int(numbers.min()) in valid and int(numbers.max()) in valid:
            return _parse(numbers.astype(str), date_format)
    return None


def dates_from_objects(objects: pd.Index) -> pd.DatetimeIndex:
    """Convert `date` and `datetime` objects. If their UTC offsets differ, find a zone that has them all."""
    check_no_missing_time(objects)
    zones = [getattr(time, "tzinfo", None) for time in objects]
    if all(zone is None for zone in zones):
        return pd.DatetimeIndex(objects.to_numpy().astype("datetime64[us]"))
    if None in zones:
        raise InputError(
            f"The time {objects[zones.index(None)]} has no time zone, and others have one. Give all the same."
        )
    times = pd.to_datetime(objects, utc=True)
    local_times = [time.replace(tzinfo=None) for time in objects]
    clock = np.array(local_times, dtype="datetime64[us]").astype(np.intp)
    in_last_zone = times.tz_convert(zones[-1])
    if np.array_equal(wall_clock(in_last_zone), clock):
        return in_last_zone
    return times.tz_convert(zone_with_clock(times, clock))


def dates_from_text(labels: pd.Index) -> pd.DatetimeIndex | None:
    """Return the dates that text stands for, or None if most of it does not look like dates."""
    texts = pd.Index([str(label).strip() for label in labels], dtype=object)
    if not _most_look_like_dates(texts):
        return None
    check_no_missing_time(labels)
    dates = _parse_quarters_or_weeks(texts)
    if dates is None:
        dates = _parse_iso(texts)
    if dates is None:
        dates = _parse_other_formats(texts)
    return dates


def _most_look_like_dates(texts: pd.Index) -> bool:
    stride = 1 + len(texts) // MAX_SAMPLED_LABELS
    sample = texts[::stride]
    matching = [text for text in sample if LOOKS_LIKE_A_DATE.search(text)]
    return len(matching) > len(sample) / 2


def _parse_quarters_or_weeks(texts: pd.Index) -> pd.DatetimeIndex | None:
    """Return the first days of quarters such as 2020Q1, or of ISO weeks such as 2020-W05."""
    if re.fullmatch(r"\d{4}-?W\d\d", texts[0]):
        mondays = texts.str.replace("-", "") + "1"
        return _parse(mondays, "%GW%V%u")
    for pattern in QUARTER_PATTERNS:
        if all(re.fullmatch(pattern, text, re.IGNORECASE) for text in texts):
            fields = texts.str.extract(pattern, re.IGNORECASE).astype(int)
            januaries = MONTHS_IN_A_YEAR * (fields["year"] - EPOCH_YEAR)
            months = januaries + MONTHS_IN_A_QUARTER * (fields["quarter"] - 1)
            return pd.DatetimeIndex(months.to_numpy().astype("datetime64[M]").astype("datetime64[us]"))
    return None


def _parse_iso(texts: pd.Index) -> pd.DatetimeIndex | None:
    """Read ISO 8601 text. Its offsets from UTC may change from row to row, as they do with summer time."""
    if not _has_utc_offset(texts[0]):
        return _parse(texts, "ISO8601")
    if not all(_has_utc_offset(text) for text in texts):
        return None
    without_offsets = texts.str.replace(UTC_OFFSET, "", regex=True)
    if _parse(without_offsets, "ISO8601") is None:
        return None
    return dates_from_objects(pd.Index([pd.Timestamp(text) for text in texts], dtype=object))


def _has_utc_offset(text: str) -> bool:
    # Only a time of day has an offset. The "-31" of "2020-01-31" is not one.
    return ":" in text and UTC_OFFSET.search(text) is not None


def _parse_other_formats(texts: pd.Index) -> pd.DatetimeIndex:
    """Try every listed format. Refuse text that none of them reads, or that two read differently."""
    all_formats = [date + time for date in DATE_FORMATS for time in TIME_FORMATS]
    candidates = [text_format for text_format in all_formats if _parse(texts[:1], text_format) is not None]
    attempts = [_parse(texts, text_format) for text_format in candidates]
    readings = [dates for dates in attempts if dates is not None]
    if not readings:
        unreadable = _first_unreadable(texts, candidates)
        raise InputError(
            f"The index looks like dates, but {unreadable!r} cannot be read as one. Mend or "
            "drop that row, convert the index with pd.to_datetime(index, format=...), or pass the values."
        )
    if not readings[0].equals(readings[-1]):
        ambiguous = texts[readings[0] != readings[-1]][0]
        raise InputError(
            f"The dates in the index, such as {ambiguous!r}, could have "
            "the day or the month first. Convert them with pd.to_datetime(index, dayfirst=True), or False."
        )
    return readings[0]


def _parse(texts: pd.Index, text_format: str) -> pd.DatetimeIndex | None:
    """Read all the texts in one format, or return None if any of them does not fit it."""
    try:
        dates = pd.to_datetime(texts, format=text_format)
    except pd.errors.OutOfBoundsDatetime:  # pandas 2 reads no date before 1677, but NumPy reads ISO ones.
        return _parse_with_numpy(texts) if text_format == "ISO8601" else None
    except ValueError:
        return None
    if not isinstance(dates, pd.DatetimeIndex) or dates.hasnans:
        return None
    return dates


def _parse_with_numpy(texts: pd.Index) -> pd.DatetimeIndex | None:
    try:
        return pd.DatetimeIndex(np.array(texts, dtype="datetime64[us]"))
    except ValueError:
        return None


def _first_unreadable(texts: pd.Index, formats: list[str]) -> str:
    """Return the first text that cannot be read in the format that reads the most of them."""
    failures = []
    for text_format in ("ISO8601", *formats):
        dates = pd.to_datetime(texts, format=text_format, errors="coerce", utc=True)
        failures.append(dates.isna())
    fewest_failures = min(failures, key=np.sum)
    return texts[fewest_failures.argmax()]
