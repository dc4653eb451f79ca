"""These are the two public functions, and the steps that lead from a file to their result."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, normalize_heading
from neurolab_ro.io.reader.files.checks import check_file
from neurolab_ro.io.reader.files.decoding import decode_text
from neurolab_ro.io.reader.files.grids import Grid, Sheet
from neurolab_ro.io.reader.files.matlab import matlab_sheet
from neurolab_ro.io.reader.files.text_files import TextGrid
from neurolab_ro.io.reader.files.workbooks import is_workbook, open_worksheet
from neurolab_ro.io.reader.layouts.tall import tall_sheet
from neurolab_ro.io.reader.layouts.wide import wide_sheet
from neurolab_ro.io.reader.layouts.wide_headers import find_wide_header
from neurolab_ro.io.reader.tables.columns import Columns, Name, require_numbers
from neurolab_ro.io.reader.tables.interleaved import refuse_interleaved
from neurolab_ro.io.reader.tables.long_tables import SeriesRows, longest_series, wide_table_error
from neurolab_ro.io.reader.tables.repeats import join_repeats, repeated_times_error, series_keys
from neurolab_ro.io.reader.tables.rows import (
    LONGER_PERIODS,
    drop_rows,
    drop_rows_of_other_tables,
    drop_totals_and_headers,
    handle_blank_lines,
    keep_matching,
    refuse_stray_time,
    without_final_sum,
    without_padding,
)
from neurolab_ro.io.reader.times.jitter import without_jitter
from neurolab_ro.io.reader.times.options import DateOptions
from neurolab_ro.io.reader.times.row_times import read_times
from neurolab_ro.io.reader.times.time_columns import AGE_HEADING, TimeColumns, find_time_columns
from neurolab_ro.io.reader.times.time_parts import join_am_pm
from neurolab_ro.io.reader.times.zones import localize_in_zone
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath
from neurolab_ro.utils.validation import check_choice

REPEATS = ("mean", "sum", "first", "last")
"""Rows that share a time can be joined in these ways."""
NO_TIME = "none"
"""The user gives this as the time column to say that the rows are only counted."""


class Request(NamedTuple):
    """These are the arguments of `read_table`, after they have been checked."""

    columns: list[Name | None]
    time: Name | None
    where: Mapping[Name, Any]
    by: list[Name]
    optional: Sequence[Name | None]
    decimal: str | None
    dates: DateOptions
    zone: str | None
    missing: list[str]
    blanks: str | None
    repeats: str | None
    encoding: str | None
    sheet: str | None


def read_series(
    path: FilePath, column: Name | None = None, time: Name | None = None, **options: Any
) -> pd.Series:
    """Read one column of a file as a pandas Series, oldest value first.

    Without `column`, the file must have only one column of numbers. Where the times run across the columns,
    `column` names a row. `time` and the other options are those of `read_table`.
    """
    table = read_table(path, [column], time, **options)
    require_numbers(table, Path(path).name)
    series = table.iloc[:, 0]
    series.attrs = table.attrs
    return series


def read_table(
    path: FilePath,
    columns: Sequence[Name | None] | None = None,
    time: Name | None = None,
    *,
    where: Mapping[Name, Any] | None = None,
    by: Sequence[Name] | Name = (),
    optional: Sequence[Name | None] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    date_format: str | None = None,
    zone: str | None = None,
    missing: Sequence[str] = (),
    blanks: str | None = None,
    repeats: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read the columns of a text file, a workbook or a .mat file, indexed by time, oldest row first.

    Labels become categories, true and false become 1 and 0, and gaps are NaN. Nothing is resampled. The
    result's `attrs["description"]` says what was read, skipped and assumed.

    These settings choose what is read:

    - `columns` gives each column by its name, in any case and with or without diacritics, or by its position
      from 1. By default all are read. A None among them is the only column of numbers not otherwise named.
    - `time` is the column of times. It is found if it is not given, and "none" just counts the rows.
    - `where` keeps the rows of one series in a table that stacks several, as in `where={"Store": 2}`.
    - `by` names the columns that tell such series apart, and keeps them all. These columns come first in the
      result, as text. The series follow one another, and each is in time order.
    - `optional` lists those of the `columns` that are left out if the file lacks them or they are empty.
    - `sheet` names a workbook's sheet. By default, the visible one with the most numbers is read.

    The others settle what a file leaves open. If one is needed, the error names it.

    - `decimal` is the decimal mark, "." or ",".
    - `day_first` says whether 01/02/2020 is the first of February.
    - `date_format` spells out any other dates, as in "%y-%m-%d".
    - `zone` names the time zone, such as "Europe/Bucharest".
    - `missing` lists further marks for gaps. With "none", no number such as −999 is taken for a gap.
    - `blanks` says whether an empty line in a table without times is a "gap" or a line to "skip".
    - `repeats` joins the rows that share a time by their "mean", "sum", "first" or "last".
    - `encoding` names the encoding of a text, such as "cp1250".
    """
    check_choice("decimal", decimal, [".", ",", None])
    check_choice("day_first", day_first, [True, False, None])
    check_choice("blanks", blanks, ["gap", "skip", None])
    check_choice("repeats", repeats, [*REPEATS, None])
    if not isinstance(where, Mapping | None):
        raise InputError(f"where must give a value for each column, as in {{'Store': 2}}, and not {where!r}.")
    if columns is None:
        columns = []
    elif isinstance(columns, str | int):
        columns = [columns]
    if isinstance(by, str | int):
        by = [by]
    gap_marks = [missing] if np.isscalar(missing) else missing
    request = Request(
        columns=list(columns),
        time=time,
        where=where or {},
        by=list(by),
        optional=optional,
        decimal=decimal,
        dates=DateOptions(day_first, date_format),
        zone=zone,
        missing=[str(mark) for mark in gap_marks],
        blanks=blanks,
        repeats=repeats,
        encoding=encoding,
        sheet=sheet,
    )
    try:
        return _read(Path(path), request)
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from None


def _read(path: Path, request: Request) -> pd.DataFrame:
    """Take a file through every step of the reader."""
    # Find the table, and keep the rows that were asked for.
    sheet, where = open_table(path, request)
    columns = Columns(sheet, request.missing)
    used = keep_matching(columns, where)  # This lists the columns that are used up, and so are not series.
    keys = [columns.position_of(name) for name in request.by]
    used += keys
    request = request._replace(columns=_without_absent(columns, request))

    # Find the time of each row.
    if request.time != NO_TIME and request.dates.date_format is None:
        used += join_am_pm(columns)
    named = [columns.position_of(name) for name in request.columns if name is not None]
    time_columns = _time_columns(columns, request, named, used)
    if time_columns is None and keys:  # Numbers that start again with each series show their order in one.
        time_columns = _time_columns(longest_series(columns, keys), request, named, used)
    is_timed = time_columns is not None
    if time_columns is None:
        drop_totals_and_headers(columns, [])
        handle_blank_lines(sheet, request.blanks)
        times = pd.RangeIndex(len(sheet.cells))
    else:
        times = _row_times(columns, time_columns, request)
        used += time_columns.positions

    # Read the values, and put them in time order.
    if keys:
        rows = SeriesRows.from_columns(columns, keys, times if is_timed else None, request.zone)
        table = _read_many_series(columns, rows, request, named, used)
    else:
        table = _read_one_series(columns, times, request, named, used, is_timed)

    # Say what was done.
    has_numeric_times = table.index.dtype.kind in "if"
    is_called_ages = re.search(AGE_HEADING, normalize_heading(table.index.name)) is not None
    table.attrs["ages"] = has_numeric_times and is_called_ages
    summary = _summary(table, path.name, is_timed)
    table.attrs["description"] = " ".join([summary, *dict.fromkeys(sheet.notes)])
    return table


def _without_absent(columns: Columns, request: Request) -> list[Name | None]:
    """Return the columns that were asked for, apart from the optional ones of which the file has no value."""
    present = [name for name in request.columns if name not in request.optional or columns.has_values(name)]
    return present if present else request.columns


def _read_one_series(
    columns: Columns, times: pd.Index, request: Request, named: list[int], used: list[int], is_timed: bool
) -> pd.DataFrame:
    """Return the wanted columns in time order, after checking that the rows are one series."""
    if not times.is_unique:
        keys = series_keys(columns, times, [*used, *named])
        if request.repeats is None:
            raise repeated_times_error(columns, times, keys)
        used = used + keys
    positions = _columns_to_read(columns, request, named, used)
    table = columns.table(positions, times)
    if is_timed and request.repeats is None:
        refuse_interleaved(columns, table, [*used, *positions])
    return _put_in_order(table, columns.sheet, is_timed, request.repeats)


def _read_many_series(
    columns: Columns, rows: SeriesRows, request: Request, named: list[int], used: list[int]
) -> pd.DataFrame:
    """Return the names of the series and the wanted columns, with one series after another."""
    used = used + rows.further_keys(columns, [*used, *named], request.repeats)
    positions = _columns_to_read(columns, request, named, used)
    return rows.arrange(columns.table(positions, rows.times), request.repeats, columns.sheet.notes)


def open_table(path: Path, request: Request) -> tuple[Sheet, Mapping[Name, Any]]:
    """Return the file's table, and the conditions of `where` that its rows have yet to meet."""
    check_file(path)
    if path.suffix.lower() == ".mat":
        return matlab_sheet(path), request.where
    content = path.read_bytes()
    if not is_workbook(path, content):
        text = decode_text(content, request.encoding)
        return _find_table(TextGrid(text, request.decimal), request)
    worksheet = open_worksheet(content, request.sheet)
    sheet, where = _find_table(worksheet.grid, request)
    sheet.notes += worksheet.notes
    if worksheet.origin is not None:
        sheet.origin = worksheet.origin
    return sheet, where


def _find_table(grid: Grid, request: Request) -> tuple[Sheet, Mapping[Name, Any]]:
    """Return the grid's table with its series down the columns, and the conditions that are left to meet.

    A wide table leaves none, because its rows are chosen before they become columns.
    """
    header = find_wide_header(grid)
    if header is not None:
        names = [name for name in request.columns if name is not None]
        sheet = wide_sheet(grid, header, request.decimal, names, request.where)
        if sheet is not None and request.by:
            raise wide_table_error()
        if sheet is not None:
            return sheet, {}
    as_text = request.dates.date_format is not None
    return tall_sheet(grid, request.decimal, [*request.where, *request.by], as_text), request.where


def _time_columns(
    columns: Columns, request: Request, named: list[int], filtered: list[int]
) -> TimeColumns | None:
    """Return the columns of the time, or None if the rows are only counted.

    One of the `filtered` columns, which chose the rows, may be among them, as with where={"Year": 2020}.
    """
    if request.time == NO_TIME:
        return None
    chosen = None if request.time is None else columns.position_of(request.time)
    keys = [position for position in filtered if not columns.is_called(position, PERIOD_HEADING)]
    time_columns = find_time_columns(columns, chosen, named, keys)
    if time_columns is None and request.dates.date_format is not None:
        return TimeColumns(0, {})
    return time_columns


def _row_times(columns: Columns, time_columns: TimeColumns, request: Request) -> pd.Index:
    """Return the time of each row, and skip the rows that have none of their own, such as totals."""
    sheet = columns.sheet
    if sheet.cells[time_columns.main].hasnans:
        sheet.cells = sheet.cells.dropna(how="all")
        drop_rows_of_other_tables(columns, time_columns.main)
    try:
        times = read_times(columns, time_columns, request.dates)
    except InputError:  # Looking for totals in every file would slow the long and clean ones.
        drop_totals_and_headers(columns, time_columns.positions)
        times = read_times(columns, time_columns, request.dates)
    if times.hasnans:
        drop_rows(sheet, times.isna(), LONGER_PERIODS)
        times = times.dropna()
    times = without_jitter(times, sheet.notes)
    if request.zone is not None and not request.by:  # Many series are put in the zone one by one.
        times = localize_in_zone(times, request.zone)
    refuse_stray_time(times, sheet.cells.index)
    return times


def _columns_to_read(columns: Columns, request: Request, named: list[int], used: list[int]) -> list[int]:
    """Return the positions of the columns to read, with the one that was left unnamed filled in."""
    if not request.columns:
        return columns.all_except(used)
    has_other_numbers = bool(set(columns.of_kind("number", "truth")) - {*used, *named})
    positions = []
    for name in request.columns:
        if name is not None:
            positions.append(columns.position_of(name))
        elif has_other_numbers or None not in request.optional:
            positions.append(columns.only_series([*used, *named]))
    if len(set(positions)) < len(positions):
        raise InputError("a column is asked for twice. Name each once.")
    return positions


def _put_in_order(table: pd.DataFrame, sheet: Sheet, is_timed: bool, repeats: str | None) -> pd.DataFrame:
    """Return the table in time order, with one row for each time, and without padding or a final sum."""
    if not table.index.is_monotonic_increasing:
        table = table.sort_index(kind="stable")
    if repeats is not None and not table.index.is_unique:
        count = len(table)
        table = join_repeats(table, repeats)
        sheet.notes.append(
            f"Rows that share a time were joined by their {repeats}: {count:,} became {len(table):,}."
        )
    if sheet.is_padded:
        return without_padding(table, is_timed, sheet.notes)
    return table if is_timed else without_final_sum(table, sheet.notes)


def _summary(table: pd.DataFrame, file: str, is_timed: bool) -> str:
    """Return the sentence that says which columns and times were read, and how many values are missing."""
    first, last = table.index[[table.index.argmin(), table.index.argmax()]].astype(str)
    span = f"{table.index.name} {first} to {last}" if is_timed else "in the file's order, with no times"
    gaps = int(table.select_dtypes("number").isna().to_numpy().sum())
    missing = f", {gaps:,} value(s) missing" if gaps else ""
    return f"Read {join_names(table.columns)} from {file}: {len(table):,} rows, {span}{missing}."
