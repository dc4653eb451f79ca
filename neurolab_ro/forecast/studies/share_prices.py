"""Read the price tables of several shares, and line them up by date."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

import pandas as pd

from neurolab_ro.series.time_axis.dates import as_times
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

PRICE_COLUMNS = ["open", "high", "low", "close"]
HIGH = PRICE_COLUMNS.index("high")
CLOSE = PRICE_COLUMNS.index("close")


class Quotes(NamedTuple):
    """The prices on the days on which all shares were quoted."""

    dates: pd.DatetimeIndex
    prices: Array
    """Its axes are the day, the share, and the kind of price in the order of `PRICE_COLUMNS`."""


def read_quotes(shares: Mapping[str, pd.DataFrame], end: Any) -> Quotes:
    """Return the shares' prices up to the date `end`, or all of them if that is None."""
    dates, prices = _align(shares)
    if end is not None:
        day_count = count_days("end", end, dates, "right")
        dates = dates[:day_count]
        prices = prices[:day_count]
    is_bad_day = (prices <= 0).any(axis=(1, 2))
    if is_bad_day.any():
        raise InputError(f"A price on {dates[is_bad_day][0]} is not positive. Drop that day.")
    return Quotes(dates, prices)


def count_days(name: str, when: Any, dates: pd.DatetimeIndex, side: Literal["left", "right"]) -> int:
    """Return how many dates come before the start ("left") or the end ("right") of the time `when`.

    The two differ because "2009" means a whole year. A time with no zone is read on the clock of the prices.
    `name` is the argument that an error should name.
    """
    try:
        if isinstance(when, str) and ":" in when:  # A time of day is a moment, and may name its zone.
            when = pd.Timestamp(when)
        if not isinstance(when, datetime):
            when = str(when)
        elif when.tzinfo and dates.tz:
            when = when.astimezone(dates.tz).replace(tzinfo=None)
        else:
            when = when.replace(tzinfo=None)
        return int(dates.tz_localize(None).get_slice_bound(when, side))
    except (TypeError, ValueError, KeyError):
        raise InputError(f"{name} must be a date such as '2009-01-31', not {when!r}.") from None


def _align(shares: Mapping[str, pd.DataFrame]) -> Quotes:
    """Keep the days that every share has. They keep the times and the zone of the first share."""
    if not isinstance(shares, Mapping) or not shares:
        raise InputError("shares must be a dict with a table of prices for each name.")
    tables = [_read_price_table(name, table) for name, table in shares.items()]
    keys = _matching_keys(tables)
    keyed_tables = [table.set_axis(key) for table, key in zip(tables, keys, strict=True)]
    joined = pd.concat(keyed_tables, axis=1, join="inner").sort_index()

    rows_of_first_share = keys[0].get_indexer(joined.index)
    dates = tables[0].index[rows_of_first_share]
    prices = check_table("The prices", joined).reshape(len(joined), len(shares), len(PRICE_COLUMNS))
    return Quotes(dates, prices)


def _matching_keys(tables: list[pd.DataFrame]) -> list[pd.DatetimeIndex]:
    """Return, for each table, the times by which its rows are matched with those of the others.

    Daily prices are matched by their local dates, because exchanges close at different times. If a table has
    several rows a day, the moments themselves are matched, in UTC.
    """
    local_dates = [table.index.tz_localize(None).normalize() for table in tables]
    if all(dates.is_unique for dates in local_dates):
        return local_dates
    return [table.index.tz_convert(None) if table.index.tz else table.index for table in tables]


def _read_price_table(name: str, table: Any) -> pd.DataFrame:
    """Return one share's rows that have all four prices, on a DatetimeIndex."""
    prices = pd.DataFrame(table).rename(columns=lambda label: str(label).lower())
    if not set(PRICE_COLUMNS).issubset(prices.columns):
        raise InputError(f"{name} needs the columns {', '.join(PRICE_COLUMNS)}, and one row for each date.")
    index = as_times(prices.index)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex) or index.hasnans or not index.is_unique:
        raise InputError(
            f"{name} needs one row for each date, with the dates as its index. If they are a column, use "
            "table.set_index(pd.to_datetime(column))."
        )
    return prices.set_axis(index)[PRICE_COLUMNS].dropna()
