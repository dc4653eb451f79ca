"""The rows of a worksheet. python-calamine reads the cells, and each keeps its type."""

import datetime
import io
import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import HOUR, MINUTE
from neurolab_ro.io.reader.cells.numbers import UNCALCULATED, Style
from neurolab_ro.io.reader.cells.words import folded, listed, option, text_of
from neurolab_ro.io.reader.files.checks import check_size
from neurolab_ro.io.reader.files.grids import Row, Sheet
from neurolab_ro.io.reader.files.separators import example_rows
from neurolab_ro.utils.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How workbooks begin: .xlsx and .ods as zip archives, and .xls as a compound file."""
MAC_ORIGIN = "1904-01-01"
LETTERS = 26

_XLS_DATE_MODE = re.compile(rb"\x22\x00\x02\x00([\x00\x01])\x00")
_FORMULA = re.compile(
    rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)'
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)


class WorkbookGrid:
    """A worksheet whose cells are numbers, texts or None. Dates are texts in ISO order."""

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
        return ["" if cell is None else text_of(cell) for cell in self.rows[row]]

    def values(self, row: int) -> list[Any]:
        return self.rows[row]

    def style(self, decimal: str | None) -> Style:
        return Style(given=decimal)

    def cells(self, rows: range, kinds: list[str], style: Style) -> Sheet:
        cells = pd.DataFrame(self.rows[rows.start : rows.stop], self.line_numbers[rows], dtype=object)
        cells = cells.reindex(columns=range(len(kinds))).fillna(np.nan)
        blank_lines = list(cells.index[cells.isna().all(axis=1)])
        return Sheet(cells.infer_objects(), style=style, blank_lines=blank_lines)


class Worksheet(NamedTuple):
    """A sheet's `grid`, the day that its bare day numbers count from if that is unusual, and `notes`."""

    grid: WorkbookGrid
    origin: str | None
    notes: list[str]


def is_workbook(path: Path, content: bytes) -> bool:
    """Some web sites call their text files .xls, so the content decides where the name cannot."""
    return content.startswith(SIGNATURES) or path.suffix.lower() in (".xlsx", ".xlsm", ".ods")


def open_worksheet(content: bytes, sheet: str | None) -> Worksheet:
    """The named sheet, or else the visible one that holds the most numbers."""
    try:
        return _worksheet(content, sheet)
    except InputError:
        raise
    except Exception as error:  # a damaged archive can fail in any of the parsers beneath
        raise InputError(f"it cannot be read as a workbook ({error}). Save its table again, alone.") from None


def _worksheet(content: bytes, wanted: str | None) -> Worksheet:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive is not None:
        check_size(sum(entry.file_size for entry in archive.infolist()))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = (
        visible
        if wanted is None
        else [sheet.name for sheet in sheets if folded(sheet.name) == folded(wanted)]
    )
    if not names:
        raise InputError(f"it has no sheet {wanted!r}. Its sheets are {listed(book.sheet_names)}.")

    has_merges = archive is None or "content.xml" not in archive.namelist()  # calamine has none for .ods
    rows = {
        name: _rows(book.get_sheet_by_name(name, load_merged_cells=has_merges), has_merges) for name in names
    }
    if archive is not None:
        for name in names:
            _mark_uncalculated(rows[name], archive, name)
    name = max(names, key=lambda name: _count_numbers(rows[name]))
    notes = []
    if len(visible) > 1:
        notes.append(f"This is the sheet {name}, of {listed(visible)}. Choose with {option('sheet')}.")
    origin = MAC_ORIGIN if _counts_from_1904(content, archive) else None
    return Worksheet(WorkbookGrid(rows[name]), origin, notes)


def _rows(sheet: Any, has_merges: bool) -> list[list[Any]]:
    """A sheet's cells. One that is merged down a column stands for each row that it covers."""
    rows = [list(map(_plain, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _plain(cell: Any) -> float | str | None:
    if isinstance(cell, str):
        return cell.strip() or None
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        return float(cell)
    if isinstance(cell, datetime.timedelta):
        hours, seconds = divmod(cell.total_seconds(), HOUR)
        return f"{hours:02.0f}:{seconds // MINUTE:02.0f}:{seconds % MINUTE:06.3f}"
    return str(cell)


def _count_numbers(rows: list[list[Any]]) -> int:
    """How many cells are numbers or dates, or texts that begin as those do."""
    cells = (cell for row in rows for cell in row if cell is not None)
    return sum(isinstance(cell, float) or cell[0].isdigit() or cell == UNCALCULATED for cell in cells)


def _counts_from_1904(content: bytes, archive: zipfile.ZipFile | None) -> bool:
    """Calamine allows for the old Mac calendar in cells that are typed as dates, but does not say so."""
    if archive is None:
        mode = _XLS_DATE_MODE.search(content)
        return mode is not None and mode[1] == b"\x01"
    parts = [archive.read(name) for name in ("xl/workbook.xml", "content.xml") if name in archive.namelist()]
    return any(re.search(rb'date1904="(1|true)"|null-date [^>]*"1904-', part) for part in parts)


def _mark_uncalculated(rows: list[list[Any]], archive: zipfile.ZipFile, name: str) -> None:
    """Mark the formulas that no spreadsheet program has calculated, which calamine gives as empty or as 0."""
    if "content.xml" in archive.namelist():
        for tag in re.findall(rb"<table:table-cell [^>]*table:formula=[^>]*/>", archive.read("content.xml")):
            if b"value" not in tag:
                raise InputError(
                    "it has a formula whose value is not stored. Open the workbook in a spreadsheet "
                    "program, let it calculate, and save it again."
                )
    if "xl/workbook.xml" not in archive.namelist():
        return
    formulas = _FORMULA.findall(_sheet_xml(archive, name))
    asks_for_calculation = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    has_placeholders = asks_for_calculation and all(value in (b"", b"0") for *_, value in formulas)
    for letters, number, attributes, value in formulas:
        gives_empty_text = b't="str"' in attributes
        if (has_placeholders or not value) and not gives_empty_text:
            column = 0
            for letter in letters:
                column = LETTERS * column + letter - ord("A") + 1
            rows.extend([] for _ in range(int(number) - len(rows)))
            row = rows[int(number) - 1]
            row.extend([None] * (column - len(row)))
            row[column - 1] = UNCALCULATED


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    identifier = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(relation.attrib["Target"] for relation in relations if relation.get("Id") == identifier)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
