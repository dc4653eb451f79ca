"""These functions choose a sheet's rows, and skip those that are not data, such as totals."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE, join_names, option_hint, quote_cell
from neurolab_ro.io.reader.cells.words import is_total, normalize_name, tidy_label
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.io.reader.tables.number_columns import has_number_type
from neurolab_ro.utils.errors import InputError

LONGER_PERIODS = "for longer periods, such as years among months"
"""This is the reason that a note gives for skipping the rows that sum shorter periods."""
MAX_TOTAL_SHARE = 1 / 3
"""Totals are fewer than the rows that they sum. A label that is commoner than this names a series."""
MIN_OTHER_ROWS = 5
"""It takes this many rows to show that another is their sum, or is out of place among them."""
SUM_TOLERANCE = 1e-9
"""A total may differ from the computed sum by this share, which allows only for floating-point rounding."""
STRAY_STEPS = 20
"""A time that is out of place, and this many usual steps beyond all the others, is a slip of the pen."""


def keep_matching(columns: Columns, where: Mapping[Name, Any]) -> list[int]:
    """Keep the rows that have the given value in each given column, and return those columns' positions."""
    sheet = columns.sheet
    positions = []
    for name, wanted in where.items():
        position = columns.position_of(name)
        texts = row_labels(columns, position)
        labels = list(texts.dropna().unique())
        if tidy_label(wanted) in labels:
            matching = [tidy_label(wanted)]
        else:
            matching = [label for label in labels if _is_same_label(label, wanted)]
        if not matching:
            raise InputError(
                f"no row has {quote_cell(wanted)} under {texts.name}. It holds {join_names(labels)}."
            )
        is_kept = texts.isin(matching).to_numpy()
        sheet.notes.append(
            f"Kept the {is_kept.sum():,} of {len(texts):,} rows where {texts.name} is {matching[0]}."
        )
        sheet.cells = sheet.cells[is_kept]
        positions.append(position)
    return positions


def row_labels(columns: Columns, position: int) -> pd.Series:
    """Return each row's label in a column that says which series the row belongs to."""
    texts = columns.texts(position)
    if pd.notna(texts.iloc[0]) and texts.dropna().is_unique:
        return texts.ffill()  # Each label is written once, at the top of its rows.
    return texts


def _is_same_label(text: str, wanted: object) -> bool:
    """Return whether a label is the wanted one in another spelling. As codes, "1.10" and "1.1" differ."""
    try:
        number = float(str(wanted))
        return float(text) == number and (number.is_integer() or not isinstance(wanted, str))
    except ValueError:
        return normalize_name(text) == normalize_name(wanted)


def drop_rows(sheet: Sheet, is_dropped: np.ndarray, reason: str) -> None:
    """Take some rows out of the sheet, and add a note that gives the `reason`."""
    if is_dropped.all():
        raise InputError(f"it has only rows {reason}. Put the series in a column, one value a row.")
    if is_dropped.any():
        line = sheet.cells.index[is_dropped.argmax()]
        sheet.notes.append(f"Skipped {is_dropped.sum():,} row(s) {reason}, from line {line} on.")
        sheet.cells = sheet.cells[~is_dropped]


def _are_total_labels(cells: pd.Series) -> np.ndarray:
    """Return for each cell of a column whether it is the label of a total."""
    if has_number_type(cells):
        return np.zeros(len(cells), dtype=bool)
    words = _words_among(cells.unique())
    return cells.isin([word for word in words if is_total(word)]).to_numpy()


def _words_among(cells: Iterable[object]) -> list[str]:
    """Return the cells that are texts with a letter in them."""
    return [cell for cell in cells if isinstance(cell, str) and re.search(r"[^\W\d]", cell)]


def drop_totals_and_headers(columns: Columns, time_positions: Sequence[int]) -> None:
    """Skip the rows among the data that sum others or repeat the header."""
    sheet = columns.sheet
    for position in time_positions or columns.of_kind("number")[:1]:
        is_header = sheet.cells[position].isin(_words_among(sheet.names[position])).to_numpy()
        drop_rows(sheet, is_header, "that repeat the header")
    if time_positions:
        is_total_row = _totals_among_times(columns, time_positions)
    else:
        is_total_row = _totals_without_times(columns)
    drop_rows(sheet, is_total_row, "of totals")


def _totals_among_times(columns: Columns, time_positions: Sequence[int]) -> np.ndarray:
    """Return which rows are totals. A total has its label where the time belongs, or has no time.

    "Total" beside a real time is the name of a series.
    """
    cells = columns.sheet.cells
    is_total_row = np.zeros(len(cells), dtype=bool)
    for position in time_positions:
        is_total_row |= _are_total_labels(cells[position])
    has_no_time = cells[list(time_positions)].isna().any(axis=1).to_numpy()
    if has_no_time.any():
        for position in range(len(columns.labels)):
            is_total_row |= has_no_time & _are_total_labels(cells[position])
    return is_total_row


def _totals_without_times(columns: Columns) -> np.ndarray:
    """Return which rows are totals, in a table without times. A total has its label in the first column."""
    cells = columns.sheet.cells
    positions = columns.of_kind("text", "number")
    if positions:
        is_labelled = _are_total_labels(cells[positions[0]])
        if is_labelled.mean() <= MAX_TOTAL_SHARE:
            return is_labelled
    return np.zeros(len(cells), dtype=bool)


def drop_rows_of_other_tables(columns: Columns, time: int) -> None:
    """Where tables stand side by side, skip the last rows, which only a longer one fills.

    The wanted table runs from its column of times, at the position `time`, to the next such column.
    """
    namesakes = columns.namesakes(time)
    if len(namesakes) > 1:
        end = min((other for other in namesakes if other > time), default=len(columns.labels))
        is_empty = columns.sheet.cells[list(range(time, end))].isna().all(axis=1).to_numpy()
        drop_rows(columns.sheet, is_empty, "that only other tables fill")


def handle_blank_lines(sheet: Sheet, blanks: str | None) -> None:
    """Keep or skip the empty lines of a table without times, as `blanks` says. Without it, ask.

    Nothing in such a table shows whether an empty line is a gap, which keeps the later rows in step.
    """
    is_blank = sheet.cells.index.isin(sheet.blank_lines)
    if is_blank.any() and blanks is None:
        raise InputError(
            f"line {sheet.cells.index[is_blank][0]} is empty, and there are no times to show what that "
            f"means. If a value is missing there, pass {option_hint('blanks', 'gap')}. If not, pass "
            f"{option_hint('blanks', 'skip')}."
        )
    if blanks == "skip":
        drop_rows(sheet, is_blank, "that are empty")


def without_final_sum(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the last row of a table without times if it is the sum of the others, a total without a label."""
    numbers = table.select_dtypes("number")
    if len(numbers) <= MIN_OTHER_ROWS or numbers.empty:
        return table
    last_row = numbers.iloc[-1].to_numpy()
    other_rows = numbers.iloc[:-1]
    stands_out = (np.abs(last_row) > 2 * other_rows.abs().max().to_numpy()).any()
    is_varied = other_rows.nunique().max() >= MIN_OTHER_ROWS  # In 1, 0, 1, 1, 3, the sum is an accident.
    if stands_out and is_varied and np.allclose(last_row, other_rows.sum().to_numpy(), rtol=SUM_TOLERANCE):
        notes.append("Skipped the last row, which is the sum of the others.")
        return table.iloc[:-1]
    return table


def is_monotonic(times: pd.Index) -> bool:
    """Return whether the times only rise or only fall, where some may be equal."""
    return bool(times.is_monotonic_increasing or times.is_monotonic_decreasing)


def refuse_stray_time(times: pd.Index, lines: pd.Index) -> None:
    """Refuse a time such as 2002 among those of 2020, which sorting would move to an end without a word."""
    if is_monotonic(times) or len(times) <= MIN_OTHER_ROWS:
        return
    for row in times.argmin(), times.argmax():
        other_times = times.delete(row)
        if other_times.is_unique and is_monotonic(other_times):
            usual_step = pd.Series(abs(other_times[1:] - other_times[:-1])).median()
            if abs(other_times - times[row]).min() > STRAY_STEPS * usual_step:
                raise InputError(
                    f"line {lines[row]} has the time {times[[row]].astype(str)[0]}, far from those of "
                    f"the rows around it. Mend it. Or, {NO_TIMES_ADVICE}."
                )


def without_padding(table: pd.DataFrame, is_timed: bool, notes: list[str]) -> pd.DataFrame:
    """Return the rows from the first value to the last.

    Without times, the empty rows at the start stay, so that the later ones keep their numbers.
    """
    has_value = table.select_dtypes("number").notna().any(axis=1).to_numpy()
    if not has_value.any():
        return table
    filled_rows = np.flatnonzero(has_value)
    start = filled_rows[0] if is_timed else 0
    trimmed = table.iloc[start : filled_rows[-1] + 1]
    if len(trimmed) < len(table):
        notes.append(
            f"Left out {len(table) - len(trimmed):,} empty row(s) before the first value or after the last."
        )
    return trimmed
