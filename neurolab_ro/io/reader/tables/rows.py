"""Choosing a sheet's rows, and putting those of the result in order."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.words import (
    WITHOUT_TIMES,
    folded,
    is_total,
    listed,
    option,
    quoted,
    tidy,
    where_option,
)
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.utils.errors import InputError

LONGER_PERIODS = "for longer periods, such as years among months"
MOST_TOTALS = 1 / 3
"""Totals are fewer than the rows that they sum. A label that is commoner than this names a series."""
FEWEST_SUMMED = 5
"""It takes this many rows to show that another is their sum, or is out of place among them."""
STRAY_STEPS = 20
"""A time that is out of place, and this many usual steps beyond all the others, is a slip of the pen."""
AUTUMN_MONTHS = (4, 10, 11)
NIGHT_HOURS = (1, 2, 3)
"""When clocks are put back, in either hemisphere, so that an hour occurs twice."""


def keep_matching(columns: Columns, where: Mapping[Name, Any]) -> list[int]:
    """Keep the rows that have the given value in each given column, and return those columns' places."""
    sheet = columns.sheet
    places = []
    for name, wanted in where.items():
        place = columns.place(name)
        texts = columns.texts(place)
        if pd.notna(texts.iloc[0]) and texts.dropna().is_unique:
            texts = texts.ffill()  # each label is written once, at the top of its rows
        found = list(texts.dropna().unique())
        exact = tidy(wanted)
        matching = [exact] if exact in found else [text for text in found if _same(text, wanted)]
        if not matching:
            raise InputError(f"no row has {quoted(wanted)} under {texts.name}. It holds {listed(found)}.")
        is_kept = texts.isin(matching).to_numpy()
        sheet.notes.append(
            f"Kept the {is_kept.sum():,} of {len(texts):,} rows where {texts.name} is {matching[0]}."
        )
        sheet.cells = sheet.cells[is_kept]
        places.append(place)
    return places


def _same(text: str, wanted: object) -> bool:
    """Whether a label is the wanted one in another spelling. As codes, "1.10" and "1.1" differ."""
    try:
        number = float(str(wanted))
        return float(text) == number and (number.is_integer() or not isinstance(wanted, str))
    except ValueError:
        return folded(text) == folded(wanted)


def drop_rows(sheet: Sheet, is_dropped: np.ndarray, reason: str) -> None:
    """Take some rows out of the sheet, and say so."""
    if is_dropped.all():
        raise InputError(f"it has only rows {reason}. Put the series in a column, one value a row.")
    if is_dropped.any():
        line = sheet.cells.index[is_dropped.argmax()]
        sheet.notes.append(f"Skipped {is_dropped.sum():,} row(s) {reason}, from line {line} on.")
        sheet.cells = sheet.cells[~is_dropped]


def _marked(cells: pd.Series, is_mark: Callable[[str], bool]) -> np.ndarray:
    """Which cells of a column are words that pass a test."""
    if cells.dtype.kind in "fiub":
        return np.zeros(len(cells), dtype=bool)
    words = [cell for cell in cells.unique() if isinstance(cell, str) and re.search(r"[^\W\d]", cell)]
    return cells.isin([word for word in words if is_mark(word)]).to_numpy()


def drop_totals_and_headers(columns: Columns, time_places: Sequence[int]) -> None:
    """Skip the rows among the data that sum others or repeat the header.

    In a table with times, a total has its label where the time belongs, or has no time. "Total" beside a
    real time is the name of a series. Without times, a total has its label in the first column.
    """
    sheet = columns.sheet
    for place in time_places or columns.of_kind("number")[:1]:
        names = set(sheet.names[place])
        drop_rows(sheet, _marked(sheet.cells[place], names.__contains__), "that repeat the header")
    is_total_row = np.zeros(len(sheet.cells), dtype=bool)
    for place in time_places:
        is_total_row |= _marked(sheet.cells[place], is_total)
    if time_places:
        has_no_time = sheet.cells[list(time_places)].isna().any(axis=1).to_numpy()
        for place in range(len(columns.labels)) if has_no_time.any() else ():
            is_total_row |= has_no_time & _marked(sheet.cells[place], is_total)
    else:
        for place in columns.of_kind("text", "number")[:1]:
            is_labelled = _marked(sheet.cells[place], is_total)
            if is_labelled.mean() <= MOST_TOTALS:
                is_total_row = is_labelled
    drop_rows(sheet, is_total_row, "of totals")


def drop_rows_of_other_tables(columns: Columns, time: int) -> None:
    """Of tables that stand side by side, skip the last rows, which only a longer one fills."""
    twins = columns.twins(time)
    if len(twins) > 1:
        end = min((twin for twin in twins if twin > time), default=len(columns.labels))
        is_empty = columns.sheet.cells[list(range(time, end))].isna().all(axis=1).to_numpy()
        drop_rows(columns.sheet, is_empty, "that only other tables fill")


def settle_blank_lines(sheet: Sheet, blanks: str | None) -> None:
    """Without times, nothing shows whether an empty line is a gap, which keeps the later rows in step."""
    is_blank = sheet.cells.index.isin(sheet.blank_lines)
    if is_blank.any() and blanks is None:
        raise InputError(
            f"line {sheet.cells.index[is_blank][0]} is empty, and there are no times to show what that "
            f"means. If a value is missing there, pass {option('blanks', 'gap')}. If not, pass "
            f"{option('blanks', 'skip')}."
        )
    if blanks == "skip":
        drop_rows(sheet, is_blank, "that are empty")


def without_final_sum(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """In a table without times, a last row that is the sum of all the others is a total without a label."""
    numbers = table.select_dtypes("number")
    if len(numbers) <= FEWEST_SUMMED or numbers.empty:
        return table
    last = numbers.iloc[-1].to_numpy()
    rest = numbers.iloc[:-1]
    stands_out = (np.abs(last) > 2 * rest.abs().max().to_numpy()).any()
    is_no_accident = stands_out and rest.nunique().max() >= FEWEST_SUMMED  # as in 1, 0, 1, 1, 3
    if is_no_accident and np.allclose(last, rest.sum().to_numpy(), rtol=1e-9):
        notes.append("Skipped the last row, which is the sum of the others.")
        return table.iloc[:-1]
    return table


def series_keys(columns: Columns, times: pd.Index, used: Sequence[int]) -> list[int]:
    """The columns that tell apart the rows which share a time, as Store does in a long table."""
    cells = columns.sheet.cells
    most_values = len(cells) / 2
    candidates = [place for place in range(len(columns.labels)) if place not in used]
    candidates = [place for place in candidates if 1 < cells[place].nunique(dropna=False) <= most_values]
    candidates.sort(key=lambda place: columns.kinds[place] == "number")
    keys: list[int] = []
    rows = pd.DataFrame({"time": times})
    repeats = times.duplicated().sum()
    for place in candidates:
        rows[place] = cells[place].to_numpy()
        remaining = rows.duplicated().sum()
        is_fraction = cells[place].dtype.kind == "f" and (cells[place].dropna() % 1).any()
        if remaining < repeats and not is_fraction:
            keys.append(place)
            repeats = remaining
        else:
            del rows[place]
    # A few times that were entered twice differ in any column, which does not make that column a key.
    has_only_labels = all(columns.kinds[key] != "number" for key in keys)
    is_long_table = has_only_labels or times.duplicated(keep=False).mean() > 1 / 2
    return keys if is_long_table and repeats < times.duplicated().sum() / 2 else []


def choice_of_series(columns: Columns, keys: list[int]) -> str:
    """The message that asks which series of a long table is wanted."""
    labels = [columns.texts(place).dropna() for place in keys]
    held = " and ".join(f"{own.name} ({listed(own.unique())})" for own in labels)
    example = where_option(str(labels[0].name), labels[0].iloc[0])
    return f"it holds a series for each {held}. Choose one, as with {example}."


def repeated_times(columns: Columns, times: pd.Index, keys: list[int]) -> InputError:
    """The error for times that occur more than once, with the way out that suits the cause."""
    if keys:
        return InputError(choice_of_series(columns, keys))
    repeated = times[times.duplicated()]
    line = columns.sheet.cells.index[times.duplicated().argmax()]
    cause = f"the time {repeated[:1].astype(str)[0]} occurs more than once, again on line {line}."
    if isinstance(repeated, pd.DatetimeIndex) and repeated.tz is None:
        in_autumn = repeated.month.isin(AUTUMN_MONTHS) & repeated.hour.isin(NIGHT_HOURS)
        if in_autumn.all():
            return InputError(
                f"{cause} If the clocks were put back then, name their zone, as with "
                f"{option('zone', 'Europe/Bucharest')}. Otherwise join the rows with "
                f"{option('repeats', 'mean')}."
            )
    return InputError(
        f"{cause} If the rows belong to one series, join them with {option('repeats', 'mean')}, sum, first "
        f"or last. If not, choose one series with {option('where')}, or other times with {option('time')}. "
        f"If the table is no time series, pass {option('time', 'none')}."
    )


def refuse_stray_time(times: pd.Index, lines: pd.Index) -> None:
    """Refuse a time such as 2002 among those of 2020, which sorting would move to an end without a word."""
    if times.is_monotonic_increasing or times.is_monotonic_decreasing or len(times) <= FEWEST_SUMMED:
        return
    for row in times.argmin(), times.argmax():
        rest = times.delete(row)
        if rest.is_unique and (rest.is_monotonic_increasing or rest.is_monotonic_decreasing):
            usual_step = pd.Series(abs(rest[1:] - rest[:-1])).median()
            if abs(rest - times[row]).min() > STRAY_STEPS * usual_step:
                raise InputError(
                    f"line {lines[row]} has the time {times[[row]].astype(str)[0]}, far from those of "
                    f"the rows around it. Mend it. Or, {WITHOUT_TIMES}."
                )


def joined(table: pd.DataFrame, repeats: str) -> pd.DataFrame:
    """One row for each time. A label is the first or the last of those that share the time."""
    groups = table.groupby(level=0)
    for_labels = "last" if repeats == "last" else "first"
    ways = {name: repeats if column.dtype.kind == "f" else for_labels for name, column in table.items()}
    return groups.agg(ways).where(groups.count() > 0)


def without_padding(table: pd.DataFrame, is_timed: bool, notes: list[str]) -> pd.DataFrame:
    """The rows from the first value to the last. Without times, the first rows stay, to keep the count."""
    has_value = table.select_dtypes("number").notna().any(axis=1).to_numpy()
    if not has_value.any():
        return table
    filled = np.flatnonzero(has_value)
    kept = table.iloc[filled[0] if is_timed else 0 : filled[-1] + 1]
    if len(kept) < len(table):
        notes.append(
            f"Left out {len(table) - len(kept):,} empty row(s) before the first value or after the last."
        )
    return kept
