"""This finds the formulas in a workbook that no spreadsheet program has calculated.

Scripts write such workbooks. calamine gives those cells as empty or as 0, which would pass for data.
"""

import re
import zipfile
from typing import Any, NamedTuple
from xml.etree import ElementTree

from neurolab_ro.io.reader.cells.numbers import UNCALCULATED
from neurolab_ro.utils.errors import InputError

XLSX_WORKBOOK = "xl/workbook.xml"
ODS_CONTENT = "content.xml"
"""Both kinds of workbook are zip archives, and these entries tell them apart."""
ALPHABET_LENGTH = 26

_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)'
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
"""This matches a cell such as <c r="B7"><f>A7*2</f><v>3</v>. Its groups are the fields of a `Formula`."""


class Formula(NamedTuple):
    """A cell with a formula has an address such as B7, some XML attributes, and perhaps a stored value."""

    column_letters: bytes
    row_number: bytes
    attributes: bytes
    value: bytes


def mark_uncalculated(rows: list[list[Any]], archive: zipfile.ZipFile, sheet_name: str) -> None:
    """Write UNCALCULATED in the cells of an .xlsx sheet whose formulas have no value. Refuse such an .ods."""
    if ODS_CONTENT in archive.namelist():
        _refuse_uncalculated_ods(archive)
    if XLSX_WORKBOOK not in archive.namelist():
        return
    formulas = [Formula(*groups) for groups in _FORMULA_CELL.findall(_sheet_xml(archive, sheet_name))]
    asks_for_calculation = b'fullCalcOnLoad="1"' in archive.read(XLSX_WORKBOOK)
    has_placeholders = asks_for_calculation and all(formula.value in (b"", b"0") for formula in formulas)
    for formula in formulas:
        gives_text = b't="str"' in formula.attributes  # An empty text is a real result.
        if (has_placeholders or not formula.value) and not gives_text:
            _mark_cell(rows, int(formula.row_number), _column_number(formula.column_letters))


def _refuse_uncalculated_ods(archive: zipfile.ZipFile) -> None:
    for tag in re.findall(rb"<table:table-cell [^>]*table:formula=[^>]*/>", archive.read(ODS_CONTENT)):
        if b"value" not in tag:
            raise InputError(
                "it has a formula whose value is not stored. Open the workbook in a spreadsheet "
                "program, let it calculate, and save it again."
            )


def _column_number(letters: bytes) -> int:
    """Return the number of a spreadsheet's column: A is 1, Z is 26, and AA is 27."""
    number = 0
    for letter in letters:
        number = ALPHABET_LENGTH * number + letter - ord("A") + 1
    return number


def _mark_cell(rows: list[list[Any]], row_number: int, column_number: int) -> None:
    """Mark a cell, counted from 1, as uncalculated. The sheet grows if the cell lies beyond it."""
    while len(rows) < row_number:
        rows.append([])
    row = rows[row_number - 1]
    while len(row) < column_number:
        row.append(None)
    row[column_number - 1] = UNCALCULATED


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    """Return a sheet's XML. The workbook gives the sheet's identifier, and a list of relations its file."""
    sheets = ElementTree.fromstring(archive.read(XLSX_WORKBOOK)).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    identifier = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(relation.attrib["Target"] for relation in relations if relation.get("Id") == identifier)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
