"""This holds the rows of a text. Single rows are split in Python, and the table by pandas' C parser."""

import io
import re
import warnings

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.kinds import cell_kind
from neurolab_ro.io.reader.cells.numbers import NumberStyle, detect_decimal_mark
from neurolab_ro.io.reader.cells.words import is_comment
from neurolab_ro.io.reader.files.grids import SPACE_SEPARATORS, SPACES, WIDE_SPACES, Row, Sheet, skipped_note
from neurolab_ro.io.reader.files.separators import (
    PROVISIONAL,
    Span,
    cell_pattern,
    column_spans,
    columns_under,
    example_rows,
    find_separator,
    find_spans,
    split_line,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

TITLE_LINES = 50
"""A title or a header is looked for this far down, when it is needed to tell the separator."""
NO_DECIMAL_MARK = "\x1e"
"""While the decimal mark is in doubt, pandas is given this one, so that it converts only whole numbers."""

_QUOTED_CELL = re.compile(rb'(?<![^,;\t|\n]) ?"(?:[^"]|""){0,2000}"(?=[,;\t|\n])')
"""This matches a whole cell in quotes, of up to 2,000 characters. Inside it, a quote is written twice."""
_MAYBE_COMMENT = re.compile(rb"(?m)^[ \t]*(?:#|%|//).*")


class TextGrid:
    """This is the `Grid` of a text. Its rows are its lines, but a quoted cell may run over several lines.

    The text is kept as UTF-8 bytes in `content`, and row i begins at the byte `starts[i]`. So a file of a
    million lines is not split into a million strings.
    """

    def __init__(self, text: str, decimal: str | None) -> None:
        self.content = _with_plain_line_ends(text).encode(errors="replace") + b"\n"
        line_ends = self._offsets_of("\n")
        ends_a_row = ~self._are_quoted(line_ends)
        self.starts = np.concatenate([[0], line_ends[ends_a_row] + 1])
        last_line_of_row = np.flatnonzero(ends_a_row) + 1
        self.line_numbers = np.concatenate([[1], last_line_of_row[:-1] + 1])

        self.examples = example_rows(self.line, len(self))
        first_lines = [self.line(row) for row in range(min(TITLE_LINES, len(self)))]
        example_lines = [self.line(row) for row in self.examples]
        self.separator = find_separator(first_lines, example_lines, decimal)

        lines_in_row = np.diff(self.line_numbers, append=len(line_ends) + 1)
        for row in np.flatnonzero(lines_in_row > 1):
            self._refuse_stray_quote(int(row))

    def __len__(self) -> int:
        return len(self.line_numbers)

    def line(self, row: int) -> str:
        return self.content[self.starts[row] : self.starts[row + 1] - 1].decode()

    def texts(self, row: int) -> Row:
        return split_line(self.line(row), self.separator)

    def values(self, row: int) -> Row:
        return self.texts(row)

    def number_style(self, decimal: str | None) -> NumberStyle:
        detected_mark = detect_decimal_mark(cell for row in self.examples for cell in self.texts(row))
        return NumberStyle(decimal, detected_mark, self.separator)

    def to_sheet(self, rows: range, kinds: list[str], style: NumberStyle) -> Sheet:
        """Return these rows as a table, without comments and empty lines. Clean numbers are already read."""
        width = len(kinds)
        content, comments = self._without_comments(rows, kinds)
        cells = self._parse_rows(content, rows, kinds, style)
        too_long = cells.pop(width).notna()
        if too_long.any():
            raise InputError(
                f"line {too_long.idxmax()} has more than the {width} cell(s) of the others. Mend it; a "
                "number that holds the separator needs quotes."
            )
        sheet = Sheet(cells, style=style, notes=skipped_note(comments, "of comments among the data"))
        if all(cells[position].hasnans for position in cells):
            self._drop_empty_lines(sheet, rows)
        if self.separator in SPACE_SEPARATORS and width > 2:
            self._align_short_rows(sheet)
        return sheet

    def _offsets_of(self, character: str) -> Indices:
        """Return the offset of every byte that is this character."""
        return np.flatnonzero(np.frombuffer(self.content, np.uint8) == ord(character))

    def _are_quoted(self, line_ends: Indices) -> np.ndarray:
        """Return for each line end whether it lies inside a quoted cell."""
        is_quoted = np.zeros(len(line_ends), dtype=bool)
        if b'"' not in self.content:
            return is_quoted
        quotes_before = np.searchsorted(self._offsets_of('"'), line_ends)
        if not (quotes_before % 2).any():  # Every quote is closed on its own line.
            return is_quoted
        for cell in _QUOTED_CELL.finditer(self.content):
            if b"\n" in cell[0]:
                start, stop = np.searchsorted(line_ends, cell.span())
                is_quoted[start:stop] = True
        return is_quoted

    def _refuse_stray_quote(self, row: int) -> None:
        """Refuse a row of several lines if they are rows themselves, between ditto marks or inch signs."""
        lines = self.line(row).replace('"', "").split("\n")
        first, *others = [split_line(line, self.separator) for line in lines]
        width = len(self.texts(row))
        if width <= 1 or len(first) < width:
            return
        if any(len(other) >= width and _are_alike(first, other) for other in others):
            raise InputError(
                f"line {self.line_numbers[row]} opens a quote that takes in the rows down to line "
                f'{self.line_numbers[row] + len(others)}. Delete the stray " marks.'
            )

    def _without_comments(self, rows: range, kinds: list[str]) -> tuple[bytes, list[str]]:
        """Return the bytes of these rows with each comment made an empty line, and the comments."""
        content = self.content[self.starts[rows.start] : self.starts[rows.stop]]
        comments = []

        def erase_if_comment(match: re.Match[bytes]) -> bytes:
            line = match[0].decode()
            # A full row may begin with a label such as "% of GDP".
            has_label = kinds[0] == "text" and len(split_line(line, self.separator)) == len(kinds)
            if has_label or not is_comment(line):
                return match[0]
            comments.append(line)
            return b""

        if b"#" in content or b"%" in content or b"//" in content:
            content = _MAYBE_COMMENT.sub(erase_if_comment, content)
        return content, comments

    def _parse_rows(self, content: bytes, rows: range, kinds: list[str], style: NumberStyle) -> pd.DataFrame:
        """Read the rows with pandas, which gets one more column to catch cells that should not be there."""
        separator = self.separator
        if separator in SPACE_SEPARATORS and (b"*" in content or b"rovisional" in content):
            content = re.sub(PROVISIONAL.encode(), b"", content)
        if separator == SPACES:
            separator = r"\s+"
        elif separator == WIDE_SPACES:
            content = re.sub(rb"(?m)^[ \t]+|[ \t]+$", b"", content)
            content = re.sub(rb"[ \t]{2,}", b"\t", content)
            separator = "\t"
        text_columns = [position for position, column_kind in enumerate(kinds) if column_kind != "number"]
        try:
            with warnings.catch_warnings(action="ignore"):  # A column may be numbers in only some chunks.
                cells = pd.read_csv(
                    io.BytesIO(content),
                    sep=separator,
                    names=range(len(kinds) + 1),
                    dtype=dict.fromkeys(text_columns, object),
                    decimal=style.user_mark or style.detected_mark or NO_DECIMAL_MARK,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    keep_default_na=False,
                    na_values=[""],
                    index_col=False,
                )
        except pd.errors.ParserError as error:
            raise self._bad_line_error(str(error), rows) from None
        if len(cells) != len(rows):
            raise self._bad_line_error("", rows)
        cells.index = pd.Index(self.line_numbers[rows.start : rows.stop])
        return cells

    def _bad_line_error(self, pandas_message: str, rows: range) -> InputError:
        """Return the error for the line that pandas names, or else for the first with an unclosed quote."""
        match = re.search(r"(line|row) (\d+)", pandas_message)
        if match:
            offset = int(match[2])
            if match[1] == "line":  # pandas counts lines from 1, and rows from 0.
                offset -= 1
            bad_row = min(rows.start + offset, rows[-1])
        else:
            unclosed_rows = (row for row in rows if self.line(row).count('"') % 2 == 1)
            bad_row = next(unclosed_rows, rows.start)
        return InputError(
            f"line {self.line_numbers[bad_row]} has too many cells or an unclosed quote. Mend that line."
        )

    def _drop_empty_lines(self, sheet: Sheet, rows: range) -> None:
        """Take the empty lines out of the sheet, except where they may be gaps.

        A line of bare separators stays, as a row of gaps. So does an empty line in a single column, unless
        the whole file is double-spaced.
        """
        is_empty = sheet.cells.isna().all(axis=1).to_numpy()
        lines = {
            sheet.cells.index[position]: self.line(rows[position]) for position in np.flatnonzero(is_empty)
        }
        dropped = {number for number, line in lines.items() if not line.strip(" ") or is_comment(line)}
        blank_lines = [number for number, line in lines.items() if not line]
        has_adjacent_rows = (~is_empty[1:] & ~is_empty[:-1]).any()
        is_double_spaced = len(blank_lines) > 1 and not has_adjacent_rows
        if sheet.cells.shape[1] == 1 and not is_double_spaced:
            sheet.blank_lines = blank_lines
        sheet.cells = sheet.cells.drop(list(dropped.difference(sheet.blank_lines)))

    def _align_short_rows(self, sheet: Sheet) -> None:
        """Put the cells of rows that lack some under the columns that they line up with."""
        width = sheet.cells.shape[1]
        short_lines = sheet.cells.index[sheet.cells[width - 1].isna()]
        if short_lines.empty:
            return
        columns = column_spans([self.line(row) for row in self.examples], self.separator, width)
        aligned_rows = []
        for number in short_lines:
            row = int(np.searchsorted(self.line_numbers, number))
            cells = _cells_by_column(self.line(row), self.separator, columns) if columns else None
            if cells is None:
                raise InputError(
                    f"line {number} has too few cells, and spaces do not show which. Write NA in each gap."
                )
            aligned_rows.append([cells.get(position, np.nan) for position in range(width)])
        sheet.cells = sheet.cells.astype(object)
        sheet.cells.loc[short_lines] = np.array(aligned_rows, dtype=object)
        sheet.is_padded = True


def _with_plain_line_ends(text: str) -> str:
    """Return the text with one kind of line end, and without the empty rows at its end."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    end_of_content = len(text.rstrip("\n\t ,;"))
    last_line_end = text.find("\n", end_of_content)
    return text if last_line_end < 0 else text[:last_line_end]


def _cells_by_column(line: str, separator: str, columns: list[Span]) -> dict[int, str] | None:
    """Return a line's cells by the column that each lies under, or None unless each has one to itself."""
    pattern = cell_pattern(separator)
    cells = {}
    for text, span in zip(pattern.findall(line), find_spans(line, pattern), strict=True):
        positions = columns_under(span, columns)
        if len(positions) != 1 or positions[0] in cells:
            return None
        cells[positions[0]] = text
    return cells


def _are_alike(first: Row, second: Row) -> bool:
    """Return whether two rows have a date in the same column, or else have numbers in the same columns."""
    pairs = {(cell_kind(one), cell_kind(other)) for one, other in zip(first, second, strict=False)}
    if ("date", "date") in pairs:
        return True
    has_number_over_text = ("number", "text") in pairs or ("text", "number") in pairs
    return ("number", "number") in pairs and not has_number_over_text
