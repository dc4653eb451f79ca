"""Real times from whatever an index holds: date objects, text, Arrow dates or packed numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.zones import wall_clock, zone_with_clock
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

YEAR_DIGITS = r"(?:1[5-9]|2[01])\d\d"
MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
LOOKS_LIKE_A_DATE = re.compile(
    rf"(?<![\d.]){YEAR_DIGITS}(?![\d.])|\d+[-/.]\d+[-/.]\d+|^{YEAR_DIGITS}[01]\d(?:[0-3]\d)?(?:T\d+Z?)?$"
    rf"|^\d\d?\.{YEAR_DIGITS}$|\b{MONTH_NAME}[-/ .']+\d|\d[-/ .]+{MONTH_NAME}|^Q[1-4][-/ ']+\d\d$",
    re.IGNORECASE,
)
UTC_OFFSET = re.compile(r"(?<=\d)\s*(?:Z|[+-]\d\d(?::?\d\d)?)$")
QUARTERS = (r"(?P<year>\d{4})[-/ ]?Q(?P<quarter>[1-4])", r"Q(?P<quarter>[1-4])[-/ ]?(?P<year>\d{4})")
CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
LAYOUTS = (
    *("%Y%m", "%YM%m", "%m/%Y", "%m-%Y", "%m.%Y", "%b %Y", "%B %Y", "%b-%Y", "%Y %b", "%Y-%b"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
)
"""The ways to write a date that are read besides ISO 8601. Text with two readings is refused."""

PACKED_MONTHS = range(1500_01, 2199_13)
PACKED_DAYS = range(1500_01_01, 2199_12_32)


def index_of(values: Any) -> pd.Index | None:
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def is_dated(index: pd.Index | None) -> bool:
    return isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)


def is_time(index: pd.Index) -> bool:
    """Whether an index holds dates, durations or numbers, and so not plain labels."""
    return index.dtype.kind in "iufmM" or isinstance(index, pd.PeriodIndex)


def is_explicit_time_index(index: pd.Index) -> bool:
    """False for plain labels, and for pandas' default index, which only counts rows."""
    default = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
    return is_time(index) and not default


def as_times(index: pd.Index) -> pd.Index:
    """The index in pandas' own types if it holds times. Plain labels are returned as they are.

    >>> as_times(pd.Index(["2020Q4", "2021Q1"])).strftime("%d %B %Y").tolist()
    ['01 October 2020', '01 January 2021']
    """
    native = pd.RangeIndex | pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex | pd.MultiIndex
    if isinstance(index, native) or not len(index):
        return index
    if index.dtype.kind in "iuf":
        return _from_numbers(index)
    objects = pd.Index(index.to_numpy(dtype=object, na_value=None), dtype=object)
    match pd.api.types.infer_dtype(objects):
        case "date" | "datetime" | "datetime64":
            times = _from_objects(objects)
        case "period":
            times = pd.PeriodIndex(objects)
        case "timedelta" | "timedelta64":
            times = pd.TimedeltaIndex(objects)
        case "integer" | "floating" | "mixed-integer-float":
            times = _from_numbers(pd.Index(pd.to_numeric(objects)))
        case "string" | "mixed" | "mixed-integer":
            times = _from_text(objects)
        case _:
            times = None
    return index if times is None else times.rename(index.name)


def time_order(times: pd.Index) -> Indices | slice | None:
    """The rows from the oldest to the newest, or None if they need no sorting.

    Numbers are never sorted: falling ones may be ages or depths, which only the user can tell.
    """
    sortable = is_dated(times) or isinstance(times, pd.TimedeltaIndex)
    if not sortable or times.is_monotonic_increasing:
        return None
    check_present(times)
    if times.is_monotonic_decreasing:
        return slice(None, None, -1)  # A slice keeps the index's freq.
    return np.argsort(times.asi8, kind="stable")


def in_time_order(values: Any) -> Any:
    """A pandas object with real times as its index, the oldest first. Anything else is returned as it is."""
    index = index_of(values)
    if index is None:
        return values
    times = as_times(index)
    if times is not index:
        values = values.set_axis(times)
    order = time_order(times)
    return values if order is None else values.iloc[order]


def in_time_order_together(y: Any, u: Any) -> tuple[Any, Any]:
    """Both in time order. If only one has times, the other is row for row with it and is turned with it."""
    return in_time_order(_turned_with(y, u)), in_time_order(_turned_with(u, y))


def check_present(times: pd.Index) -> None:
    if times.hasnans:
        raise InputError(f"Row {times.isna().argmax()} has no time. Give it one, or drop it.")


def unpacked(numbers: pd.Index) -> pd.DatetimeIndex | None:
    """Whole numbers such as 202001 or 20200131 as dates, if every one of them is a date."""
    for span, layout in (PACKED_MONTHS, "%Y%m"), (PACKED_DAYS, "%Y%m%d"):
        if numbers.dtype.kind in "iu" and int(numbers.min()) in span and int(numbers.max()) in span:
            return _read(numbers.astype(str), layout)
    return None


def _turned_with(values: Any, other: Any) -> Any:
    """Values that have no times of their own, in the time order of the rows that they stand beside."""
    own = index_of(values)
    index = index_of(other)
    if values is None or index is None:
        return values
    order = time_order(as_times(index))
    if order is None or (own is not None and is_dated(as_times(own))):
        return values
    if not hasattr(values, "__len__") or len(values) != len(index):
        return values  # Whoever reads the two says what is wrong.
    if own is not None:
        return values if isinstance(own, pd.TimedeltaIndex) else values.set_axis(index)
    if isinstance(values, np.ndarray):
        return values[order]
    return [values[row] for row in np.arange(len(index))[order]]


def _from_numbers(index: pd.Index) -> pd.Index:
    """Numbers stay numbers, unless they jump as packed dates do from 202012 to 202101."""
    if not isinstance(index.dtype, np.dtype):
        check_present(index)
        index = pd.Index(index.to_numpy(dtype=index.dtype.numpy_dtype), name=index.name)
    dates = unpacked(index)
    if dates is None or len(np.unique(np.diff(index))) < 2:
        return index
    return dates.rename(index.name)


def _from_objects(objects: pd.Index) -> pd.DatetimeIndex:
    check_present(objects)
    zones = [getattr(time, "tzinfo", None) for time in objects]
    if all(zone is None for zone in zones):
        return pd.DatetimeIndex(objects.to_numpy().astype("datetime64[us]"))
    if None in zones:
        raise InputError(
            f"The time {objects[zones.index(None)]} has no time zone, and others have one. Give all the same."
        )
    instants = pd.to_datetime(objects, utc=True)
    clock = np.array([time.replace(tzinfo=None) for time in objects], dtype="datetime64[us]").astype(np.intp)
    if np.array_equal(wall_clock(instants.tz_convert(zones[-1])), clock):
        return instants.tz_convert(zones[-1])
    return instants.tz_convert(zone_with_clock(instants, clock))


def _from_text(objects: pd.Index) -> pd.DatetimeIndex | None:
    """The dates that text stands for, or None if most of it does not look like dates."""
    texts = pd.Index([str(label).strip() for label in objects], dtype=object)
    sample = texts[:: 1 + len(texts) // 1000]
    if np.mean([bool(LOOKS_LIKE_A_DATE.search(text)) for text in sample]) <= 0.5:
        return None
    check_present(objects)
    dates = _read_quarters_or_weeks(texts)
    if dates is None:
        dates = _read_iso(texts)
    if dates is not None:
        return dates
    layouts = [layout + clock for layout in LAYOUTS for clock in CLOCKS]
    fitting = [layout for layout in layouts if _read(texts[:1], layout) is not None]
    readings = [dates for layout in fitting if (dates := _read(texts, layout)) is not None]
    if not readings:
        raise InputError(
            f"The index looks like dates, but {_unreadable(texts, fitting)!r} cannot be read as one. Mend or "
            "drop that row, convert the index with pd.to_datetime(index, format=...), or pass the values."
        )
    if not readings[0].equals(readings[-1]):
        raise InputError(
            f"The dates in the index, such as {texts[(readings[0] != readings[-1]).argmax()]!r}, could have "
            "the day or the month first. Convert them with pd.to_datetime(index, dayfirst=True), or False."
        )
    return readings[0]


def _read_quarters_or_weeks(texts: pd.Index) -> pd.DatetimeIndex | None:
    """The first days of quarters such as 2020Q1, or of ISO weeks such as 2020-W05."""
    if re.fullmatch(r"\d{4}-?W\d\d", texts[0]):
        return _read(texts.str.replace("-", "") + "1", "%GW%V%u")
    for pattern in QUARTERS:
        if all(re.fullmatch(pattern, text, re.IGNORECASE) for text in texts):
            parts = texts.str.extract(pattern, re.IGNORECASE).astype(int)
            months = 12 * (parts["year"] - 1970) + 3 * (parts["quarter"] - 1)
            return pd.DatetimeIndex(months.to_numpy().astype("datetime64[M]").astype("datetime64[us]"))
    return None


def _read_iso(texts: pd.Index) -> pd.DatetimeIndex | None:
    if ":" not in texts[0] or not UTC_OFFSET.search(texts[0]):
        return _read(texts, "ISO8601")
    if not all(":" in text and UTC_OFFSET.search(text) for text in texts):
        return None
    if _read(texts.str.replace(UTC_OFFSET, "", regex=True), "ISO8601") is None:
        return None
    return _from_objects(pd.Index([pd.Timestamp(text) for text in texts], dtype=object))


def _read(texts: pd.Index, layout: str) -> pd.DatetimeIndex | None:
    try:
        dates = pd.to_datetime(texts, format=layout)
    except pd.errors.OutOfBoundsDatetime:  # pandas 2 reads no date before 1677, but NumPy reads ISO ones.
        return _read_with_numpy(texts) if layout == "ISO8601" else None
    except ValueError:
        return None
    return dates if isinstance(dates, pd.DatetimeIndex) and not dates.hasnans else None


def _read_with_numpy(texts: pd.Index) -> pd.DatetimeIndex | None:
    try:
        return pd.DatetimeIndex(np.array(texts, dtype="datetime64[us]"))
    except ValueError:
        return None


def _unreadable(texts: pd.Index, layouts: list[str]) -> str:
    """The first text that the best of the layouts fails on."""
    failures = [
        pd.to_datetime(texts, format=layout, errors="coerce", utc=True).isna()
        for layout in ("ISO8601", *layouts)
    ]
    return texts[min(failures, key=np.sum).argmax()]
