"""This holds the rows of a worksheet. python-calamine reads the cells, and each keeps its type."""

import datetime
import io
import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import SECONDS_PER_HOUR, SECONDS_PER_MINUTE
from neurolab_ro.io.reader.cells.messages import join_names, option_hint
from neurolab_ro.io.reader.cells.numbers import UNCALCULATED, NumberStyle
from neurolab_ro.io.reader.cells.words import cell_text, normalize_name
from neurolab_ro.io.reader.files.checks import check_size
from neurolab_ro.io.reader.files.formulas import ODS_CONTENT, XLSX_WORKBOOK, mark_uncalculated
from neurolab_ro.io.reader.files.grids import Row, Sheet
from neurolab_ro.io.reader.files.separators import example_rows
from neurolab_ro.utils.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""Workbooks begin with these bytes: .xlsx and .ods as zip archives, and .xls as a compound file."""
MAC_ORIGIN = "1904-01-01"
"""Workbooks from old Macintoshes count their days from this one."""

_XLS_DATE_MODE = re.compile(rb"\x22\x00\x02\x00([\x00\x01])\x00")
"""This matches the record of an .xls file that holds 1 if its days count from 1904, and otherwise 0."""


class WorkbookGrid:
    """This is the `Grid` of a worksheet. Its cells are numbers, texts or None, and dates are ISO texts."""

    separator = ","

    def __init__(self, rows: list[list[Any]]) -> None:
        self.rows = rows
        self.line_numbers = np.arange(1, len(rows) + 1)
        self.examples = example_rows(self.line, len(rows))

    def __len__(self) -> int:
        return len(self.rows)

    def line(self, row: int) -> str:
        return self.separator.join(self.texts(row)).strip(self.separator)

    def texts(self, row: int) -> Row:
        return ["" if cell is None else cell_text(cell) for cell in self.rows[row]]

    def values(self, row: int) -> list[Any]:
        return self.rows[row]

    def number_style(self, decimal: str | None) -> NumberStyle:
        return NumberStyle(user_mark=decimal)

    def to_sheet(self, rows: range, kinds: list[str], style: NumberStyle) -> Sheet:
        """Return these rows as a table, in which the empty rows stay and are listed as blank lines."""
        cells = pd.DataFrame(self.rows[rows.start : rows.stop], self.line_numbers[rows], dtype=object)
        cells = cells.reindex(columns=range(len(kinds))).fillna(np.nan)
        blank_lines = list(cells.index[cells.isna().all(axis=1)])
        return Sheet(cells.infer_objects(), style=style, blank_lines=blank_lines)


class Worksheet(NamedTuple):
    """A worksheet has its `grid`, the `origin` of its day numbers if that is unusual, and `notes`."""

    grid: WorkbookGrid
    origin: str | None
    notes: list[str]


def is_workbook(path: Path, content: bytes) -> bool:
    """Return whether a file is a workbook. Some sites call their texts .xls, so that name proves nothing."""
    return content.startswith(SIGNATURES) or path.suffix.lower() in (".xlsx", ".xlsm", ".ods")


def open_worksheet(content: bytes, sheet: str | None) -> Worksheet:
    """Open the named sheet, or else the visible one that holds the most numbers."""
    try:
        return _read_worksheet(content, sheet)
    except InputError:
        raise
    except Exception as error:  # A damaged archive can fail in any of the parsers beneath.
        raise InputError(f"it cannot be read as a workbook ({error}). Save its table again, alone.") from None


def _read_worksheet(content: bytes, wanted: str | None) -> Worksheet:
    """Read the sheets that may be wanted, and return the one with the most numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive is not None:
        check_size(sum(entry.file_size for entry in archive.infolist()))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if wanted is None:
        names = visible
    else:
        names = [sheet.name for sheet in sheets if normalize_name(sheet.name) == normalize_name(wanted)]
    if not names:
        raise InputError(f"it has no sheet {wanted!r}. Its sheets are {join_names(book.sheet_names)}.")

    rows_by_name = {name: _read_rows(book, name, archive) for name in names}
    name = max(names, key=lambda name: _count_numeric_cells(rows_by_name[name]))
    notes = []
    if len(visible) > 1:
        notes.append(
            f"This is the sheet {name}, of {join_names(visible)}. Choose with {option_hint('sheet')}."
        )
    origin = MAC_ORIGIN if _counts_from_1904(content, archive) else None
    return Worksheet(WorkbookGrid(rows_by_name[name]), origin, notes)


def _read_rows(book: Any, name: str, archive: zipfile.ZipFile | None) -> list[list[Any]]:
    """Return the cells of a sheet. A cell that is merged down a column stands in each row that it covers."""
    is_ods = archive is not None and ODS_CONTENT in archive.namelist()
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)  # calamine has no merges for .ods.
    rows = [list(map(_plain_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    merged_ranges = [] if is_ods else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merged_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    if archive is not None:
        mark_uncalculated(rows, archive, name)
    return rows


def _plain_cell(cell: Any) -> float | str | None:
    """Return a cell as a number or a text, or None if it is empty. A duration becomes a clock time."""
    if isinstance(cell, str):
        return cell.strip() or None
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        return float(cell)
    if isinstance(cell, datetime.timedelta):
        hours, seconds = divmod(cell.total_seconds(), SECONDS_PER_HOUR)
        return f"{hours:02.0f}:{seconds // SECONDS_PER_MINUTE:02.0f}:{seconds % SECONDS_PER_MINUTE:06.3f}"
    return str(cell)


def _count_numeric_cells(rows: list[list[Any]]) -> int:
    """Return how many cells are numbers or dates, or texts that begin as those do."""
    cells = (cell for row in rows for cell in row if cell is not None)
    return sum(isinstance(cell, float) or cell[0].isdigit() or cell == UNCALCULATED for cell in cells)


def _counts_from_1904(content: bytes, archive: zipfile.ZipFile | None) -> bool:
    """Return whether a workbook counts its days from 1904.

    calamine allows for that in cells that are typed as dates, but a bare day number needs the same care.
    """
    if archive is None:
        mode = _XLS_DATE_MODE.search(content)
        return mode is not None and mode[1] == b"\x01"
    parts = [archive.read(name) for name in (XLSX_WORKBOOK, ODS_CONTENT) if name in archive.namelist()]
    return any(re.search(rb'date1904="(1|true)"|null-date [^>]*"1904-', part) for part in parts)
