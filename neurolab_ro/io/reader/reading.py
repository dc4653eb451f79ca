"""Reading series from users' files, step by step."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import in_zone, without_jitter
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, heading, listed
from neurolab_ro.io.reader.files.checks import check_file, decoded
from neurolab_ro.io.reader.files.grids import Grid, Sheet
from neurolab_ro.io.reader.files.matlab import matlab_sheet
from neurolab_ro.io.reader.files.text_files import TextGrid
from neurolab_ro.io.reader.files.workbooks import is_workbook, open_worksheet
from neurolab_ro.io.reader.layouts.tall import tall_sheet
from neurolab_ro.io.reader.layouts.wide import wide_sheet
from neurolab_ro.io.reader.layouts.wide_headers import find_wide_header
from neurolab_ro.io.reader.tables.columns import Columns, Name, require_numbers
from neurolab_ro.io.reader.tables.interleaved import refuse_interleaved
from neurolab_ro.io.reader.tables.rows import (
    LONGER_PERIODS,
    drop_rows,
    drop_rows_of_other_tables,
    drop_totals_and_headers,
    joined,
    keep_matching,
    refuse_stray_time,
    repeated_times,
    series_keys,
    settle_blank_lines,
    without_final_sum,
    without_padding,
)
from neurolab_ro.io.reader.times.dates import DateOptions
from neurolab_ro.io.reader.times.row_times import read_times
from neurolab_ro.io.reader.times.time_columns import AGES, TimeColumns, find_time_columns
from neurolab_ro.io.reader.times.time_parts import join_halves_of_day
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath
from neurolab_ro.utils.validation import check_choice

REPEATS = ("mean", "sum", "first", "last")
NO_TIME = "none"


class Request(NamedTuple):
    """The arguments of `read_table`, checked."""

    columns: list[Name | None]
    time: Name | None
    where: Mapping[Name, Any]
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
    """One column of a file, oldest value first. Without `column`, the file must have only one of numbers.

    Where the times run across the columns, `column` names a row. The options are those of `read_table`.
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
    """The columns of a text file, a workbook or a .mat file, indexed by time, oldest row first.

    A column is given by its name, in any case and with or without diacritics, or by its place, from 1. By
    default all are read. A None among `columns` is the only column of numbers that is not otherwise named.
    Labels become categories, true and false become 1 and 0, and gaps are NaN. Nothing is resampled.

    The `time` column is found if it is not given, and "none" just counts the rows. In a table that stacks
    several series, `where={"Store": 2}` keeps the rows of one.

    What the file leaves open is an error that names the option to settle it: the `decimal` mark, `day_first`
    or a `date_format` such as "%y-%m-%d", the time `zone`, further marks for `missing` values, whether the
    `blanks` in a table without times are each a "gap" or a line to "skip", and whether `repeats` of a time
    give their "mean", "sum", "first" or "last". `attrs["description"]` says what was read and skipped.
    """
    check_choice("decimal", decimal, [".", ",", None])
    check_choice("day_first", day_first, [True, False, None])
    check_choice("blanks", blanks, ["gap", "skip", None])
    check_choice("repeats", repeats, [*REPEATS, None])
    if not isinstance(where, Mapping | None):
        raise InputError(f"where must give a value for each column, as in {{'Store': 2}}, and not {where!r}.")
    request = Request(
        columns=[columns] if isinstance(columns, str | int) else list(() if columns is None else columns),
        time=time,
        where=where or {},
        decimal=decimal,
        dates=DateOptions(day_first, date_format),
        zone=zone,
        missing=[str(mark) for mark in ([missing] if np.isscalar(missing) else missing)],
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
    sheet, where = _open(path, request)
    columns = Columns(sheet, request.missing)
    used = keep_matching(columns, where)
    if request.time != NO_TIME and request.dates.date_format is None:
        used += join_halves_of_day(columns)
    named = [columns.place(name) for name in request.columns if name is not None]
    time_columns = _time_columns(columns, request, named, used)
    if time_columns is None:
        drop_totals_and_headers(columns, [])
        settle_blank_lines(sheet, request.blanks)
        times = pd.RangeIndex(len(sheet.cells))
    else:
        times = _times(columns, time_columns, request)
        used += time_columns.places
    if not times.is_unique:
        keys = series_keys(columns, times, [*used, *named])
        if request.repeats is None:
            raise repeated_times(columns, times, keys)
        used += keys

    places = _chosen(columns, request.columns, named, used)
    table = pd.DataFrame({columns.labels[place]: columns.values(place) for place in places}, times)
    if time_columns is not None and request.repeats is None:
        refuse_interleaved(columns, table, [*used, *places])
    table = _tidied(table, sheet, time_columns is not None, request.repeats)
    is_numeric = table.index.dtype.kind in "if"
    table.attrs["ages"] = is_numeric and re.search(AGES, heading(table.index.name)) is not None
    summary = _summary(table, path.name, time_columns is not None)
    table.attrs["description"] = " ".join([summary, *dict.fromkeys(sheet.notes)])
    return table


def _open(path: Path, request: Request) -> tuple[Sheet, Mapping[Name, Any]]:
    """The table with its series down the columns, and the conditions that its rows have yet to meet."""
    check_file(path)
    if path.suffix.lower() == ".mat":
        return matlab_sheet(path), request.where
    content = path.read_bytes()
    worksheet = open_worksheet(content, request.sheet) if is_workbook(path, content) else None
    grid: Grid = (
        worksheet.grid if worksheet else TextGrid(decoded(content, request.encoding), request.decimal)
    )

    sheet = None
    if header := find_wide_header(grid):
        names = [name for name in request.columns if name is not None]
        sheet = wide_sheet(grid, header, request.decimal, names, request.where)
    where = request.where if sheet is None else {}
    sheet = sheet or tall_sheet(
        grid, request.decimal, list(where), as_text=request.dates.date_format is not None
    )
    if worksheet is not None:
        sheet.notes += worksheet.notes
        sheet.origin = worksheet.origin or sheet.origin
    return sheet, where


def _time_columns(
    columns: Columns, request: Request, named: list[int], filtered: list[int]
) -> TimeColumns | None:
    """The columns of the time. One that chose the rows may be among them, as with where={"Year": 2020}."""
    if request.time == NO_TIME:
        return None
    given = None if request.time is None else columns.place(request.time)
    keys = [place for place in filtered if not columns.is_called(place, PERIOD_HEADING)]
    found = find_time_columns(columns, given, named, keys)
    if found is None and request.dates.date_format is not None:
        return TimeColumns(0, {})
    return found


def _times(columns: Columns, time_columns: TimeColumns, request: Request) -> pd.Index:
    """The time of each row that stays in the sheet."""
    sheet = columns.sheet
    if sheet.cells[time_columns.main].hasnans:
        sheet.cells = sheet.cells.dropna(how="all")
        drop_rows_of_other_tables(columns, time_columns.main)
    try:
        times = read_times(columns, time_columns, request.dates)
    except InputError:  # looking for totals in every file would slow the long and clean ones
        drop_totals_and_headers(columns, time_columns.places)
        times = read_times(columns, time_columns, request.dates)
    if times.hasnans:
        drop_rows(sheet, times.isna(), LONGER_PERIODS)
        times = times.dropna()
    times = without_jitter(times, sheet.notes)
    if request.zone is not None:
        times = in_zone(times, request.zone)
    refuse_stray_time(times, sheet.cells.index)
    return times


def _chosen(columns: Columns, wanted: list[Name | None], named: list[int], used: list[int]) -> list[int]:
    """The places of the columns to read, with the one that was left unnamed filled in."""
    if not wanted:
        return columns.all_but(used)
    places = [
        columns.the_only_series([*used, *named]) if name is None else columns.place(name) for name in wanted
    ]
    if len(set(places)) < len(places):
        raise InputError("a column is asked for twice. Name each once.")
    return places


def _tidied(table: pd.DataFrame, sheet: Sheet, is_timed: bool, repeats: str | None) -> pd.DataFrame:
    """The table in time order, with one row for each time."""
    if not table.index.is_monotonic_increasing:
        table = table.sort_index(kind="stable")
    if repeats is not None and not table.index.is_unique:
        count = len(table)
        table = joined(table, repeats)
        sheet.notes.append(
            f"Rows that share a time were joined by their {repeats}: {count:,} became {len(table):,}."
        )
    if sheet.is_padded:
        return without_padding(table, is_timed, sheet.notes)
    return table if is_timed else without_final_sum(table, sheet.notes)


def _summary(table: pd.DataFrame, file: str, is_timed: bool) -> str:
    first, last = table.index[[0, -1]].astype(str)
    span = f"{table.index.name} {first} to {last}" if is_timed else "in the file's order, with no times"
    gaps = int(table.select_dtypes("number").isna().to_numpy().sum())
    missing = f", {gaps:,} value(s) missing" if gaps else ""
    return f"Read {listed(table.columns)} from {file}: {len(table):,} rows, {span}{missing}."
