"""These functions deal with rows that share a time, which may be several series or one with repeats."""

from collections.abc import Sequence

import pandas as pd

from neurolab_ro.io.reader.cells.messages import by_hint, join_names, option_hint, where_hint
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.utils.errors import InputError

AUTUMN_MONTHS = (4, 10, 11)
NIGHT_HOURS = (1, 2, 3)
"""Clocks are put back in these months and hours, in either hemisphere, so that an hour occurs twice."""


def series_keys(columns: Columns, times: pd.Index, used: Sequence[int]) -> list[int]:
    """Return the key columns, which tell apart the rows that share a time, as Store does in a long table.

    Each candidate in turn becomes a key if it leaves fewer rows alike.
    """
    cells = columns.sheet.cells
    keys: list[int] = []
    identities = pd.DataFrame({"time": times})
    repeated_count = times.duplicated().sum()
    duplicate_count = repeated_count
    for position in _key_candidates(columns, used):
        identities[position] = cells[position].to_numpy()
        remaining_count = identities.duplicated().sum()
        has_fractions = cells[position].dtype.kind == "f" and (cells[position].dropna() % 1).any()
        if remaining_count < duplicate_count and not has_fractions:
            keys.append(position)
            duplicate_count = remaining_count
        else:
            del identities[position]
    # A few times that were entered twice differ in any column, which does not make that column a key.
    has_only_labels = all(columns.kinds[key] != "number" for key in keys)
    is_long_table = has_only_labels or times.duplicated(keep=False).mean() > 1 / 2
    explains_most_repeats = duplicate_count < repeated_count / 2
    return keys if is_long_table and explains_most_repeats else []


def _key_candidates(columns: Columns, used: Sequence[int]) -> list[int]:
    """Return the unused columns whose values vary and recur. Those of numbers come last."""
    cells = columns.sheet.cells
    candidates = []
    for position in range(len(columns.labels)):
        if position not in used and 1 < cells[position].nunique(dropna=False) <= len(cells) / 2:
            candidates.append(position)
    return sorted(candidates, key=lambda position: columns.kinds[position] == "number")


def series_choice_message(columns: Columns, keys: list[int]) -> str:
    """Return the message that asks which series of a long table is wanted."""
    key_columns = [columns.texts(position).dropna() for position in keys]
    choices = " and ".join(f"{column.name} ({join_names(column.unique())})" for column in key_columns)
    example = where_hint(str(key_columns[0].name), key_columns[0].iloc[0])
    all_series = by_hint([str(column.name) for column in key_columns])
    return (
        f"it holds a series for each {choices}. Choose one, as with {example}. "
        f"To forecast them all, pass {all_series}."
    )


def repeated_times_error(columns: Columns, times: pd.Index, keys: list[int]) -> InputError:
    """Return the error for times that occur more than once, with the way out that suits the cause."""
    if keys:
        return InputError(series_choice_message(columns, keys))
    repeated = times[times.duplicated()]
    line = columns.sheet.cells.index[times.duplicated().argmax()]
    cause = f"the time {repeated[:1].astype(str)[0]} occurs more than once, again on line {line}."
    if isinstance(repeated, pd.DatetimeIndex) and repeated.tz is None:
        in_autumn = repeated.month.isin(AUTUMN_MONTHS) & repeated.hour.isin(NIGHT_HOURS)
        if in_autumn.all():
            return InputError(
                f"{cause} If the clocks were put back then, name their zone, as with "
                f"{option_hint('zone', 'Europe/Bucharest')}. Otherwise join the rows with "
                f"{option_hint('repeats', 'mean')}."
            )
    return InputError(
        f"{cause} If the rows belong to one series, join them with {option_hint('repeats', 'mean')}, sum, "
        f"first or last. If not, choose one series with {option_hint('where')}, or other times with "
        f"{option_hint('time')}. If the table is no time series, pass {option_hint('time', 'none')}."
    )


def join_repeats(table: pd.DataFrame, repeats: str) -> pd.DataFrame:
    """Return one row for each time, with the "mean", "sum", "first" or "last" of the numbers that share it.

    Labels cannot be added, so the first or the last is taken.
    """
    groups = table.groupby(level=0)
    for_labels = "last" if repeats == "last" else "first"
    methods = {name: repeats if column.dtype.kind == "f" else for_labels for name, column in table.items()}
    return groups.agg(methods).where(groups.count() > 0)  # The sum of nothing but gaps is a gap, and not 0.
