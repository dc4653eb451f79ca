"""This turns a wide table, whose times run across its columns, into one whose times run down its rows.

If each row is a series, as in a table of countries by years, the table is transposed (`transposing.py`). If
each row gives a part of the time, as in years by months, the rows are stacked into one series
(`stacking.py`).
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import MONTHS_PER_YEAR, with_first_years
from neurolab_ro.io.reader.cells.kinds import cell_kind, count_numbers, has_number_or_date, parse_year
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.words import (
    PERIOD_HEADING,
    cell_text,
    is_comment,
    normalize_name,
    tidy_label,
)
from neurolab_ro.io.reader.files.grids import SPACE_SEPARATORS, Grid, Row, Sheet, pad_row, skipped_note
from neurolab_ro.io.reader.layouts.stacking import DEFAULT_SERIES_NAME, stack_rows
from neurolab_ro.io.reader.layouts.transposing import transpose_rows
from neurolab_ro.io.reader.layouts.wide_headers import MIN_PERIODS, WideHeader
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.io.reader.tables.rows import keep_matching
from neurolab_ro.io.reader.times.rollover import after_rollover
from neurolab_ro.io.reader.times.time_parts import holds_parts_of_year, holds_years, numbered_unit
from neurolab_ro.utils.errors import InputError


def wide_sheet(
    grid: Grid, header: WideHeader, decimal: str | None, names: Sequence[Name], where: Mapping[Name, Any]
) -> Sheet | None:
    """Return the rows that match `where`, as a table with its times down the first column.

    Return None if the file is better read as it stands: its rows have times of their own, or `names` asks for
    one of the columns under the header.
    """
    if _asks_for_a_column(header, names):
        return _month_of_split_years(grid, header, decimal, names, where)
    sheet = _rows_under(grid, header, decimal)
    if sheet.cells.empty:
        return None
    columns = Columns(sheet)
    others = [position for position in range(len(sheet.names)) if position not in header.times]
    for position in others:
        if _completes_the_header(columns, position, header):
            keep_matching(columns, where)
            return stack_rows(columns, header, position)
    has_text_labels = False
    if header.label_positions:
        first_label = header.label_positions[0]
        if _holds_times(columns, first_label):
            return None
        has_text_labels = columns.kinds[first_label] == "text"
    if header.needs and not (names and has_text_labels):
        return None  # Months or hours alone are taken as times only if the user names a row.
    return transpose_rows(sheet, header, names, where)


def _asks_for_a_column(header: WideHeader, names: Sequence[Name]) -> bool:
    """Return whether the user named a column of the file as it stands, such as "Jan" or "2020"."""
    if not header.rows:  # Months without a header have only their positions.
        return any(name != DEFAULT_SERIES_NAME for name in names)
    headings = {
        normalize_name(cell)
        for position, cell in enumerate(header.cells)
        if position not in header.label_positions
    }
    return any(isinstance(name, str) and normalize_name(name) in headings for name in names)


def _month_of_split_years(
    grid: Grid, header: WideHeader, decimal: str | None, names: Sequence[Name], where: Mapping[Name, Any]
) -> Sheet | None:
    """Return one column of a table of years such as 2018/19 by months, in which January belongs to 2019.

    Return None for any other table.
    """
    months = list(header.times.values())
    if len(names) > 1 or where or "M1" not in months[1:-1] or len(header.label_positions) != 1:
        return None
    sheet = _rows_under(grid, header, decimal)
    columns = Columns(sheet)
    position = columns.position_of(names[0])
    years = with_first_years(list(columns.texts(header.label_positions[0]).fillna("")))
    if years is None or position not in header.times or not all(map(str.isdecimal, years)):
        return None
    month_numbers = np.array([int(month.removeprefix("M")) for month in months])
    is_in_second_year = after_rollover(np.zeros_like(month_numbers), month_numbers, MONTHS_PER_YEAR)
    month = header.times[position]
    years_later = 1 if is_in_second_year[months.index(month)] else 0
    times = [f"{int(year) + years_later} {month}" for year in years]
    sheet.cells = pd.DataFrame({0: times, 1: sheet.cells[position]})
    sheet.names = [["date"], sheet.names[position]]
    return sheet


def _rows_under(grid: Grid, header: WideHeader, decimal: str | None) -> Sheet:
    """Return the rows that have values under the times. Other lines are section titles and footers."""
    width = header.width
    rows = {}
    skipped = []
    for row in range(header.rows.stop, len(grid)):
        cells = _row_cells(grid, row, header)
        texts = ["" if cell is None else cell_text(cell) for cell in cells]
        is_remark = is_comment(grid.line(row)) and len(cells) < width
        if is_remark or not _is_series(texts, header):
            skipped.append(grid.line(row))
        elif "number" in map(cell_kind, texts[width:]):
            raise InputError(
                f"line {grid.line_numbers[row]} has more than the {width} cell(s) of the header. Mend it; a "
                "cell that holds the separator needs quotes."
            )
        else:
            filled = [cell if text else np.nan for cell, text in zip(cells[:width], texts, strict=False)]
            rows[grid.line_numbers[row]] = pad_row(filled, width, np.nan)
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=range(width), dtype=object)
    names = [[tidy_label(cell)] if cell else [] for cell in pad_row(header.cells, width)]

    notes = skipped_note([grid.line(row) for row in range(header.rows.start)], "before the data")
    notes += skipped_note(skipped, "that hold no values")
    used = [*header.times, *header.label_positions]
    unused = [cell for position, cell in enumerate(header.cells) if cell and position not in used]
    if unused:
        notes.append(f"Left out the columns that are not among the times: {join_names(unused)}.")
    return Sheet(table, names, grid.number_style(decimal), notes, is_padded=True)


def _is_series(texts: Row, header: WideHeader) -> bool:
    """Return whether a row has a number under the times, or marks of gaps, or at least several labels."""
    under_times = [texts[position] for position in header.times if position < len(texts)]
    if texts == header.cells:
        return False
    if any(under_times):
        kinds = set(map(cell_kind, under_times))
        return "number" in kinds or kinds == {"gap"}
    labels = [text for text in texts if text]
    return len(labels) > 1 or any(map(parse_year, labels))


def _row_cells(grid: Grid, row: int, header: WideHeader) -> list[Any]:
    """Return a row's cells. Where spaces separate them, the words of its label are put together again."""
    cells = list(grid.values(row))
    if grid.separator not in SPACE_SEPARATORS:
        return cells
    has_values = count_numbers(cells) >= MIN_PERIODS
    if header.needs:
        is_data = has_values or has_number_or_date(cells[:1])
        return cells if is_data else cells[:1]
    extra_cells = len(cells) - header.width
    has_label_column = min(header.times) > 0
    if extra_cells > 0 and has_label_column and count_numbers(cells[1 : extra_cells + 1]) == 0:
        return [" ".join(cells[: extra_cells + 1]), *cells[extra_cells + 1 :]]
    if extra_cells != 0 and has_values:
        raise InputError(
            f"line {grid.line_numbers[row]} does not have the {len(header.cells)} cells of the header. "
            "Name the column of labels, and write NA in each gap."
        )
    return cells


def _completes_the_header(columns: Columns, position: int, header: WideHeader) -> bool:
    """Return whether a column has the part of the time that the header lacks: the year, day or month."""
    if header.needs == "year":
        return holds_years(columns, position)
    if header.needs == "date":
        return columns.kinds[position] == "date"
    years = list(header.times.values())
    if position not in header.label_positions or not all(map(parse_year, with_first_years(years) or years)):
        return False
    return holds_parts_of_year(columns, position) or numbered_unit(columns, position) is not None


def _holds_times(columns: Columns, position: int) -> bool:
    """Return whether a column gives each row a time of its own."""
    column_kind = columns.kinds[position]
    is_named = column_kind == "number" and columns.is_called(position, f"{PERIOD_HEADING}|hour|t")
    return (is_named or column_kind in ("date", "clock")) and len(columns.examples(position)) > 1
