"""This finds a table of examples in a file: a row of names, and then one example in each row.

The reader of series finds its table by the numbers in it. Examples may hold no numbers at all, and their
columns may be called 0, 1, 2, so here the header is found by a name that is known to be in it.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from neurolab_ro.io.reader.cells.kinds import count_numbers, majority_kind
from neurolab_ro.io.reader.cells.words import is_comment, normalize_name, tidy_label
from neurolab_ro.io.reader.files.checks import check_file
from neurolab_ro.io.reader.files.decoding import decode_text
from neurolab_ro.io.reader.files.grids import Grid, Row, Sheet, pad_row, skipped_note
from neurolab_ro.io.reader.files.matlab import matlab_sheet
from neurolab_ro.io.reader.files.separators import find_separator
from neurolab_ro.io.reader.files.text_files import TextGrid
from neurolab_ro.io.reader.files.workbooks import is_workbook, open_worksheet
from neurolab_ro.io.reader.layouts.tall import tall_sheet
from neurolab_ro.utils.errors import InputError

SAMPLE_ROWS = 100
"""The header is looked for in this many rows, and as many below it show what the columns hold."""


def open_sheet(
    path: Path,
    known_name: str,
    text_names: Sequence[str],
    decimal: str | None,
    encoding: str | None,
    worksheet_name: str | None,
) -> Sheet:
    """Return the table that has a column called `known_name`. The columns in `text_names` stay text."""
    check_file(path)
    if path.suffix.lower() == ".mat":
        return matlab_sheet(path)
    content = path.read_bytes()
    if is_workbook(path, content):
        worksheet = open_worksheet(content, worksheet_name)
        sheet = _find_table(worksheet.grid, known_name, text_names, decimal)
        sheet.notes += worksheet.notes
        return sheet
    grid = TextGrid(decode_text(content, encoding), decimal)
    if not any(count_numbers(grid.texts(row)) for row in grid.examples):
        # The grid chose its separator by the lines with digits, which say little in a table of words.
        lines = [grid.line(row) for row in range(min(SAMPLE_ROWS, len(grid))) if grid.line(row).strip()]
        grid.separator = find_separator(lines, lines, decimal)
    return _find_table(grid, known_name, text_names, decimal)


def _find_table(grid: Grid, known_name: str, text_names: Sequence[str], decimal: str | None) -> Sheet:
    """Return the table under the header with the known name. Without one, let the numbers show the table."""
    written_rows = [row for row in range(min(SAMPLE_ROWS, len(grid))) if any(grid.texts(row))]
    top_rows = [row for row in written_rows if not _is_one_phrase(grid.texts(row))]
    if not top_rows or all(len(grid.texts(row)) == 1 for row in written_rows):  # The table has one column.
        top_rows = written_rows
    if len(written_rows) < 2:
        raise InputError("it has no table of examples. Give a row for each, with its inputs and its class.")
    width = mode(len(grid.texts(row)) for row in reversed(top_rows))
    full_rows = [row for row in top_rows if len(grid.texts(row)) >= width]
    header = _row_with_name(grid, full_rows, known_name)
    if header is not None:
        return _sheet_under(grid, header, grid.texts(header), text_names, decimal)
    if count_numbers(grid.texts(full_rows[-1])) > 0:
        return tall_sheet(grid, decimal, list(text_names), as_text=False)

    # In a table of words, the first row holds names unless its words come again below it.
    first = full_rows[0]
    recurring_count = sum(_recurs(grid, first, position) for position in range(width))
    if recurring_count > width / 2:
        return _sheet_under(grid, first - 1, [""] * width, text_names, decimal)
    return _sheet_under(grid, first, grid.texts(first), text_names, decimal)


def _is_one_phrase(cells: Row) -> bool:
    """Return whether a row has no number and nothing after its first cell, like a title or a footnote."""
    return not any(cells[1:]) and count_numbers(cells) == 0


def _row_with_name(grid: Grid, rows: list[int], name: str) -> int | None:
    """Return the first of these rows that has this name above a column, or None if there is none."""
    if name.isdecimal():  # This may be the position of a column, and any row of data may hold that number.
        return None
    wanted = normalize_name(name)
    for row in rows:
        cells = [normalize_name(cell) for cell in grid.texts(row)]
        is_commented_out = is_comment(grid.line(row)) and cells[0] != "#"  # Row numbers may be called #.
        if wanted in cells and not is_commented_out:
            return None if _recurs(grid, row, cells.index(wanted)) else row
    return None


def _recurs(grid: Grid, row: int, position: int) -> bool:
    """Return whether a cell comes again in its column, as a value does and a name does not."""
    cells = grid.texts(row)
    others = [other for other in _rows_below(grid, row) if other != cells and len(other) > position]
    return any(other[position] == cells[position] for other in others)


def _rows_below(grid: Grid, row: int) -> list[Row]:
    return [grid.texts(other) for other in range(row + 1, min(row + 1 + SAMPLE_ROWS, len(grid)))]


def _sheet_under(
    grid: Grid, header: int, names: Row, text_names: Sequence[str], decimal: str | None
) -> Sheet:
    """Return the table under the row `header`, whose columns have these names."""
    sample = [pad_row(row, len(names)) for row in _rows_below(grid, header)]
    kinds = [majority_kind(row[position] for row in sample) for position in range(len(names))]
    rows = _data_rows(grid, header, kinds)
    wanted_as_text = set(map(normalize_name, text_names))
    for position, name in enumerate(names):
        if normalize_name(name) in wanted_as_text:
            kinds[position] = "text"

    sheet = grid.to_sheet(rows, kinds, grid.number_style(decimal))
    sheet.names = [[tidy_label(name)] if name else [] for name in names]
    above = [grid.line(row) for row in range(rows.start) if row != header]
    below = [grid.line(row) for row in range(rows.stop, len(grid))]
    sheet.notes += skipped_note(above, "before the data") + skipped_note(below, "after the data")
    return sheet


def _data_rows(grid: Grid, header: int, kinds: list[str]) -> range:
    """Return the rows from the first example to the last, without a row of units or any footnotes."""

    def is_example(row: int) -> bool:
        cells = grid.texts(row)
        number_cells = [cell for cell, kind in zip(cells, kinds, strict=False) if kind == "number"]
        has_words_for_numbers = majority_kind(number_cells) == "text" and count_numbers(cells) == 0
        is_footnote = len(kinds) > 1 and _is_one_phrase(cells)
        is_short = len(cells) <= len(kinds) / 2
        is_blank = not "".join(cells).strip("-–—")  # A row of units may have only dashes.
        return not (has_words_for_numbers or is_footnote or is_short or is_blank)

    below = range(header + 1, len(grid))
    first = next(filter(is_example, below), None)
    if first is None:
        raise InputError("it has no rows under its header. Give a row for each example.")
    last = next(filter(is_example, reversed(below)))
    return range(first, last + 1)
