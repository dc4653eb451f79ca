"""Lays a trace out in aligned columns, as plain text for a terminal or as HTML for a notebook."""

import html
from itertools import zip_longest

from neurolab_ro.tracing.cells import ELLIPSIS, Cell, Row, format_cell

SHOWN_DIGITS = 4
"""A printed number has so many significant digits."""
SHOWN_NUMBERS = 8
"""A printed array shows at most so many numbers in each direction, and leaves out the middle ones."""
COLUMN_GAP = "  "
HTML_CELL_STYLE = "white-space: pre; font-family: monospace; vertical-align: top"

AlignedCell = list[str]
"""The lines of one cell. Each is as wide as its column, and the cells of a row have equally many."""
AlignedRow = list[AlignedCell]


def as_text(names: list[str], rows: list[Row | None], remarks: list[str]) -> str:
    """Return the named columns as plain text, followed by the remarks. A row that is None marks a gap."""
    header, *body = _align_table(names, rows)
    title = COLUMN_GAP.join(cell[0] for cell in header)
    lines = [title.rstrip(), "─" * len(title)]
    for row in body:
        for line_of_each_cell in zip(*row, strict=True):
            lines.append(COLUMN_GAP.join(line_of_each_cell).rstrip())
    return "\n".join(lines + remarks)


def as_html(names: list[str], rows: list[Row | None], remarks: list[str]) -> str:
    """Return what `as_text` does, as an HTML table and a paragraph."""
    header, *body = _align_table(names, rows)
    header_html = _html_row(header, "th")
    body_html = "".join(_html_row(row, "td") for row in body)
    remarks_html = html.escape(" ".join(remarks))
    return f"<table><thead>{header_html}</thead><tbody>{body_html}</tbody></table><p>{remarks_html}</p>"


def _html_row(row: AlignedRow, tag: str) -> str:
    cells = []
    for cell in row:
        text = html.escape("\n".join(cell).rstrip())
        cells.append(f'<{tag} style="{HTML_CELL_STYLE}">{text}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"


def _align_table(names: list[str], rows: list[Row | None]) -> list[AlignedRow]:
    """Return the header and then the rows, with every cell padded to its column's width and row's height."""
    table: list[list[Cell]] = []
    for row in rows:
        if row is None:
            table.append([[[ELLIPSIS]] for _ in names])
        else:
            table.append([format_cell(row, name, SHOWN_DIGITS, SHOWN_NUMBERS) for name in names])
    heights = [max(len(cell) for cell in cells) for cells in table]

    columns = []
    for k, name in enumerate(names):
        cells = [cells_of_row[k] for cells_of_row in table]
        columns.append(_align_column(name, cells, heights))
    return [list(aligned_row) for aligned_row in zip(*columns, strict=True)]


def _align_column(name: str, cells: list[Cell], heights: list[int]) -> list[AlignedCell]:
    """Return a column under its name, with its numbers below one another, and its vectors in brackets."""
    all_lines = [line for cell in cells for line in cell]
    number_widths = []
    for numbers_below_one_another in zip_longest(*all_lines, fillvalue=""):
        number_widths.append(max(len(number) for number in numbers_below_one_another))

    column = [[name]]
    for cell, height in zip(cells, heights, strict=True):
        lines = [_join_numbers(numbers, number_widths) for numbers in cell]
        blank_lines = [""] * (height - len(lines))
        column.append(lines + blank_lines)

    width = max(len(line) for lines in column for line in lines)
    pad = str.ljust if len(number_widths) > 1 else str.rjust  # Vectors align left, and single numbers right.
    return [[pad(line, width) for line in lines] for lines in column]


def _join_numbers(numbers: list[str], widths: list[int]) -> str:
    """Return one line of a cell. It may have fewer numbers than the longest line of its column."""
    text = " ".join(number.rjust(width) for number, width in zip(numbers, widths, strict=False))
    return f"[{text}]" if len(widths) > 1 else text
