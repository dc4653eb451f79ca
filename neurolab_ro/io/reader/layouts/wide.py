"""Turning a table whose times run across its columns into one whose times run down its rows."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import MARKS, parts_of_year, with_first_years
from neurolab_ro.io.reader.cells.numbers import without_flag
from neurolab_ro.io.reader.cells.words import (
    PERIOD_HEADING,
    folded,
    heading,
    is_comment,
    is_total,
    listed,
    option,
    text_of,
    tidy,
)
from neurolab_ro.io.reader.files.grids import (
    SPACES,
    WIDE_SPACES,
    Grid,
    Row,
    Sheet,
    kind,
    skipped_note,
    year_in,
)
from neurolab_ro.io.reader.layouts.wide_headers import FEWEST_PERIODS, WideHeader
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.io.reader.tables.rows import drop_rows, keep_matching
from neurolab_ro.io.reader.times.calendars import MONTHS
from neurolab_ro.io.reader.times.rollover import after_the_turn
from neurolab_ro.io.reader.times.time_parts import holds_parts_of_year, holds_years, numbered_unit
from neurolab_ro.utils.errors import InputError

MOST_SERIES = 5000
"""More rows than this are slow to turn into columns, and nobody means to read them all."""
VALUE = "value"
"""The name of a series that has none, such as the one in a table of years by months."""

_SPAN_OF_YEARS = re.compile(r"\d{4} ?[-–] ?\d{4}")  # the label of a climate's normal values


def wide_sheet(
    grid: Grid, header: WideHeader, decimal: str | None, names: Sequence[Name], where: Mapping[Name, Any]
) -> Sheet | None:
    """The rows that match `where`, as a table with its times down the first column.

    It is None if the file is better read as it stands: its rows have times of their own, or `names` asks for
    one of the columns under the header.
    """
    if _asks_for_a_column(header, names):
        return _month_of_split_years(grid, header, decimal, names, where)
    sheet = _rows_under(grid, header, decimal)
    if sheet.cells.empty:
        return None
    columns = Columns(sheet)
    others = [place for place in range(len(sheet.names)) if place not in header.times]
    for place in others:
        if _completes_the_header(columns, place, header):
            keep_matching(columns, where)
            return _stacked(columns, header, place)
    first = header.label_places[:1]
    if any(_holds_times(columns, place) for place in first):
        return None
    if header.needs and not (names and any(columns.kinds[place] == "text" for place in first)):
        return None
    return _transposed(sheet, header, names, where)


def _asks_for_a_column(header: WideHeader, names: Sequence[Name]) -> bool:
    if not header.rows:  # months without a header, which have only their places
        return any(name != VALUE for name in names)
    headings = {folded(cell) for place, cell in enumerate(header.cells) if place not in header.label_places}
    return any(isinstance(name, str) and folded(name) in headings for name in names)


def _month_of_split_years(
    grid: Grid, header: WideHeader, decimal: str | None, names: Sequence[Name], where: Mapping[Name, Any]
) -> Sheet | None:
    """One column of a table of years such as 2018/19 by months, in which January belongs to 2019."""
    months = list(header.times.values())
    if len(names) > 1 or where or "M1" not in months[1:-1] or len(header.label_places) != 1:
        return None
    sheet = _rows_under(grid, header, decimal)
    columns = Columns(sheet)
    place = columns.place(names[0])
    years = with_first_years(list(columns.texts(header.label_places[0]).fillna("")))
    if years is None or place not in header.times or not all(map(str.isdecimal, years)):
        return None
    numbers = [int(month.removeprefix("M")) for month in months]
    is_later = after_the_turn(np.zeros(len(numbers), int), np.array(numbers), MONTHS)
    month = header.times[place]
    times = [f"{int(year) + is_later[months.index(month)]} {month}" for year in years]
    sheet.cells = pd.DataFrame({0: times, 1: sheet.cells[place]})
    sheet.names = [["date"], sheet.names[place]]
    return sheet


def _rows_under(grid: Grid, header: WideHeader, decimal: str | None) -> Sheet:
    """The rows that have values under the times. Other lines are section titles and footers."""
    width = max(max(header.times) + 1, len(header.cells))
    rows = {}
    skipped = []
    for row in range(header.rows.stop, len(grid)):
        cells = _aligned(grid, row, header)
        texts = ["" if cell is None else text_of(cell) for cell in cells]
        is_remark = is_comment(grid.line(row)) and len(cells) < width
        if is_remark or not _is_series(texts, header):
            skipped.append(grid.line(row))
        elif "number" in map(kind, texts[width:]):
            raise InputError(
                f"line {grid.line_numbers[row]} has more than the {width} cell(s) of the header. Mend it; a "
                "cell that holds the separator needs quotes."
            )
        else:
            filled = [cell if text else np.nan for cell, text in zip(cells[:width], texts, strict=False)]
            rows[grid.line_numbers[row]] = filled + [np.nan] * (width - len(filled))
    table = pd.DataFrame(list(rows.values()), list(rows), range(width), dtype=object)
    names = [[tidy(cell)] if cell else [] for cell in header.cells + [""] * (width - len(header.cells))]

    notes = skipped_note([grid.line(row) for row in range(header.rows.start)], "before the data")
    notes += skipped_note(skipped, "that hold no values")
    used = [*header.times, *header.label_places]
    if unused := [cell for place, cell in enumerate(header.cells) if cell and place not in used]:
        notes.append(f"Left out the columns that are not among the times: {listed(unused)}.")
    return Sheet(table, names, grid.style(decimal), notes, is_padded=True)


def _is_series(texts: Row, header: WideHeader) -> bool:
    """Whether a row has a number under the times, or marks of gaps, or at least several labels."""
    under_times = [texts[place] for place in header.times if place < len(texts)]
    if texts == header.cells:
        return False
    if any(under_times):
        kinds = set(map(kind, under_times))
        return "number" in kinds or kinds == {"gap"}
    return sum(map(bool, texts)) > 1 or any(map(year_in, texts))


def _aligned(grid: Grid, row: int, header: WideHeader) -> list[Any]:
    """A row's cells. Where spaces separate them, the words of its label are put together again."""
    cells = list(grid.values(row))
    if grid.separator not in (SPACES, WIDE_SPACES):
        return cells
    has_values = sum(kind(cell) == "number" for cell in cells) >= FEWEST_PERIODS
    extra = len(cells) - max(len(header.cells), max(header.times) + 1)
    if header.needs:
        return cells if (cells and kind(cells[0]) in ("number", "date")) or has_values else cells[:1]
    if extra > 0 and min(header.times) > 0 and "number" not in map(kind, cells[1 : extra + 1]):
        return [" ".join(cells[: extra + 1]), *cells[extra + 1 :]]
    if extra != 0 and has_values:
        raise InputError(
            f"line {grid.line_numbers[row]} does not have the {len(header.cells)} cells of the header. "
            "Name the column of labels, and write NA in each gap."
        )
    return cells


def _completes_the_header(columns: Columns, place: int, header: WideHeader) -> bool:
    """Whether a column has the part of the time that the header lacks: the year, the day, or the month."""
    if header.needs == "year":
        return holds_years(columns, place)
    if header.needs == "date":
        return columns.kinds[place] == "date"
    years = list(header.times.values())
    if place not in header.label_places or not all(map(year_in, with_first_years(years) or years)):
        return False
    return holds_parts_of_year(columns, place) or numbered_unit(columns, place) is not None


def _holds_times(columns: Columns, place: int) -> bool:
    usual = columns.kinds[place]
    is_named = usual == "number" and columns.is_called(place, f"{PERIOD_HEADING}|hour|t")
    return (is_named or usual in ("date", "clock")) and len(columns.examples(place)) > 1


def _stacked(columns: Columns, header: WideHeader, place: int) -> Sheet:
    """One series from a table whose rows and columns each give a part of the time."""
    sheet = columns.sheet
    labels = [
        _time_label(text, header, numbered_unit(columns, place)) for text in columns.texts(place).fillna("")
    ]
    drop_rows(sheet, np.array([not label for label in labels]), "that have no time of their own")
    labels = list(filter(None, labels))
    if header.needs:
        times = [f"{label} {part}" for label in labels for part in header.times.values()]
    else:
        times = [f"{year_in(year) or year} {label}" for label in labels for year in header.times.values()]

    cells = sheet.cells
    keys = [key for key in header.label_places if key != place and len(set(labels)) < len(labels)]
    stacked = [
        times,
        *(cells[key].ffill().to_numpy().repeat(len(header.times)) for key in keys),
        cells[list(header.times)].to_numpy().ravel(),
    ]
    table = pd.DataFrame(dict(enumerate(stacked)), cells.index.repeat(len(header.times)), dtype=object)
    names = [["date", *sheet.names[place]], *(sheet.names[key] for key in keys), [VALUE]]
    sheet.notes.append("The rows and the columns each give a part of the time, and were read as one series.")
    return Sheet(table, names, sheet.style, sheet.notes, is_padded=True)


def _time_label(text: str, header: WideHeader, unit: str | None) -> str:
    """A row's part of the time, ready to be joined to the header's. It is empty for a total or a remark."""
    text = without_flag(text).removesuffix(".0")
    if header.needs:
        is_span = _SPAN_OF_YEARS.fullmatch(text) and not with_first_years([text])
        is_time = re.search(r"\d{4}|\d[-/.]\w+[-/.]\d", text) and not is_span
        return text if is_time and not is_total(text) else ""
    if unit is not None and text.isdecimal():
        return MARKS[unit] + text
    return text if not is_total(text) and any(parts_of_year([text], every_language=True)) else ""


def _transposed(sheet: Sheet, header: WideHeader, names: Sequence[Name], where: Mapping[Name, Any]) -> Sheet:
    """A column for each row, which answers to the row's labels."""
    places = [place for place in header.label_places if sheet.cells[place].notna().any()]
    for place in places[:-1]:  # an outer label is written only where it changes
        if pd.notna(sheet.cells[place].iloc[0]):
            sheet.cells[place] = sheet.cells[place].ffill()
    key_parts = _split_keys(sheet, places)
    keep_matching(Columns(sheet), where)
    if not names and not where:
        _drop_final_total(sheet, places)
    labels = sheet.cells[places + key_parts].map(tidy)
    if len(labels) > MOST_SERIES:
        is_named = labels.map(folded).isin([folded(name) for name in names]).any(axis=1)
        if not 0 < is_named.sum() <= MOST_SERIES:
            raise InputError(
                f"it has {len(labels):,} series. Choose with {option('column')} or {option('where')}."
            )
        labels = labels[is_named]

    series_names = []
    for shown, row in zip(_telling_labels(labels[places]), labels.to_numpy().tolist(), strict=True):
        spellings = [shown, *row, " ".join(row[: len(places)])]
        series_names.append([name for name in dict.fromkeys(spellings) if name] or [VALUE])
    times = np.array(list(header.times.values()), dtype=object)
    values = sheet.cells.loc[labels.index, list(header.times)].to_numpy().T
    table = pd.DataFrame(np.column_stack([times, values]), times, dtype=object)
    time_name = "year" if all(map(year_in, times)) else "period"
    sheet.notes.append("The times run across the columns, so each row was read as a series.")
    return Sheet(table, [[time_name], *series_names], sheet.style, sheet.notes, is_padded=True)


def _drop_final_total(sheet: Sheet, places: list[int]) -> None:
    """A last row called Total sums the others. It is read only when it is asked for."""
    is_last = np.arange(len(sheet.cells)) == len(sheet.cells) - 1
    if len(sheet.cells) > 1 and any(heading(sheet.cells[place].iloc[-1]) == "total" for place in places[:1]):
        drop_rows(sheet, is_last, "of totals")


def _split_keys(sheet: Sheet, places: list[int]) -> list[int]:
    """Add a column for each part of a key such as "NR,RO" under "unit,geo\\time", and give their places."""
    added = []
    for place in places:
        headings = re.sub(r"\\.*", "", "".join(sheet.names[place])).split(",")
        parts = sheet.cells[place].map(text_of).str.split(",", expand=True)
        if len(headings) == parts.shape[1] > 1:
            for name, part in zip(headings, parts, strict=True):
                added.append(sheet.cells.shape[1])
                sheet.cells[added[-1]] = parts[part].fillna("").astype(object)
                sheet.names.append([name.strip()])
    return added


def _telling_labels(labels: pd.DataFrame) -> list[str]:
    """A name for each row: one label that tells it from the others, by choice no code, or else several."""
    ranked = sorted(labels, key=lambda place: labels[place].str.isdecimal().all())
    for place in ranked:
        if labels[place].is_unique:
            return list(labels[place])
    telling: list[int] = []
    told_apart = 1
    for place in ranked:
        count = len(labels[[*telling, place]].drop_duplicates())
        if count > told_apart:
            telling.append(place)
            told_apart = count
    return [", ".join(row) for row in labels[telling].to_numpy().tolist()]
