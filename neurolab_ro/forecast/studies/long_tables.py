"""Split a long table, which has a row for each series and time, into a table for each series."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import as_times, is_dated, is_integer, is_time
from neurolab_ro.utils.errors import InputError

NO_TIME = "none"
"""The user gives this as the time column to say that the rows of each series are only counted."""


def as_names(names: Any) -> list[Hashable]:
    """Return the names of columns as a list, whether the user gave none, one or several."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]


def split_long_table(
    table: Any, keys: list[Hashable], column: Hashable | None, time: Hashable | None, inputs: list[Hashable]
) -> dict[Any, pd.DataFrame]:
    """Return each series' target and inputs in time order, under its value of the `keys`.

    With several keys, a series' name is a tuple. The series keep the order in which they first appear.
    """
    _check_columns(table, keys, column, time, inputs)
    if time is None:
        time = _find_time_column(table, [*keys, column, *inputs])
    if column is None:
        column = _only_column_of_numbers(table, [*keys, time, *inputs])
    if not pd.api.types.is_numeric_dtype(table[column]):
        raise InputError(
            f"{column} must hold numbers. Convert it with pd.to_numeric, or name another column."
        )

    values = table[[column, *inputs]]
    values.attrs = {}  # pandas would copy these notes at every step of every series.
    if time != NO_TIME:
        values = values.set_axis(_read_times(table, time))
    tables = {}
    for name, rows in _rows_of_each_series(table, keys).items():
        own_rows = values.take(rows)
        if time != NO_TIME and is_time(own_rows.index):
            tables[name] = own_rows.sort_index(kind="stable")
        else:
            tables[name] = own_rows.reset_index(drop=True)
    return tables


def _check_columns(
    table: Any, keys: list[Hashable], column: Hashable | None, time: Hashable | None, inputs: list[Hashable]
) -> None:
    """Refuse a table that is empty or lacks one of the named columns, and a column that is named twice."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError("With by, series must be a DataFrame that has a row for each series and time.")
    names = [name for name in [*keys, column, *inputs] if name is not None]
    if time not in (None, NO_TIME):
        names.append(time)
    all_names = list(table.columns)
    for name in names:
        if all_names.count(name) != 1:
            raise InputError(
                f"The table must have one column {name!r}, and its columns are {all_names}. If that is a "
                "level of the index, call reset_index() first."
            )
        if names.count(name) > 1:
            raise InputError(f"{name!r} is named twice among by, column, time and inputs. Name each once.")


def _find_time_column(table: pd.DataFrame, used: list[Hashable]) -> Hashable | None:
    """Return None if the index holds the times, and otherwise the only column of dates."""
    index = table.index
    only_numbers_rows = is_integer(index) and index.name is None
    if not only_numbers_rows and is_time(_distinct_as_times(index)):
        return None
    dated = [name for name in table.columns if name not in used and is_dated(pd.Index(table[name]))]
    if len(dated) != 1:
        raise InputError(
            f"Say which of the columns {list(table.columns)} holds the times, with time=. If the rows of "
            "each series are in order, oldest first, and none is left out, pass time='none'."
        )
    return dated[0]


def _only_column_of_numbers(table: pd.DataFrame, used: list[Hashable]) -> Hashable:
    """Return the one column of numbers that is not `used` for something else."""
    candidates = [name for name in table.select_dtypes("number").columns if name not in used]
    if len(candidates) != 1:
        raise InputError(f"Say which column to forecast, with column=. Those of numbers are {candidates}.")
    return candidates[0]


def _read_times(table: pd.DataFrame, time: Hashable | None) -> pd.Index:
    """Return the time of each row, from the named column or else from the index."""
    written = table.index if time is None else pd.Index(table[time])
    return _distinct_as_times(written)


def _distinct_as_times(written: pd.Index) -> pd.Index:
    """Convert each distinct time once. All the series together then show how their dates are written."""
    codes, distinct = pd.factorize(written, use_na_sentinel=False)
    return as_times(distinct).take(codes).rename(written.name)


def _rows_of_each_series(table: pd.DataFrame, keys: list[Hashable]) -> dict[Any, np.ndarray]:
    """Return the positions of each series' rows. Refuse a row that names no series."""
    for key in keys:
        if table[key].hasnans:
            row = table[key].isna().argmax()
            raise InputError(f"Row {row} has no {key}, so it belongs to no series. Fill it in, or drop it.")
    labels = table[keys].reset_index(drop=True)
    series_of_row = labels.groupby(keys, sort=False, observed=True).ngroup()
    rows_by_number = series_of_row.groupby(series_of_row).indices
    distinct_labels = labels.drop_duplicates().itertuples(index=False, name=None)
    names = [label if len(keys) > 1 else label[0] for label in distinct_labels]
    return {name: rows_by_number[number] for number, name in enumerate(names)}
