"""The rows of a text. Single rows are split in Python, and the body of the table by pandas' C parser."""

import io
import re
import warnings

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.numbers import Style, decimal_mark
from neurolab_ro.io.reader.cells.words import is_comment
from neurolab_ro.io.reader.files.grids import SPACES, WIDE_SPACES, Row, Sheet, kind, skipped_note
from neurolab_ro.io.reader.files.separators import (
    PHRASE,
    PROVISIONAL,
    WORD,
    column_spans,
    example_rows,
    find_separator,
    nearest_column,
    spans_of,
    split,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

TITLE_LINES = 50
"""A title or a header is looked for this far down, when it is needed to tell the separator."""
NO_DECIMAL_MARK = "\x1e"
"""While the decimal mark is in doubt, pandas is given this one, so that it converts only whole numbers."""

_QUOTED_CELL = re.compile(rb'(?<![^,;\t|\n]) ?"(?:[^"]|""){0,2000}"(?=[,;\t|\n])')
_MAYBE_COMMENT = re.compile(rb"(?m)^[ \t]*(?:#|%|//).*")


class TextGrid:
    """A text whose rows are its lines, except that a quoted cell may run over several lines."""

    def __init__(self, text: str, decimal: str | None) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        last_line_end = text.find("\n", len(text.rstrip("\n\t ,;")))
        self.content = (text if last_line_end < 0 else text[:last_line_end]).encode(errors="replace") + b"\n"
        line_ends = self._places_of("\n")
        ends_a_row = ~self._are_quoted(line_ends)
        self.starts = np.r_[0, line_ends[ends_a_row] + 1]
        self.line_numbers = np.r_[1, np.flatnonzero(ends_a_row)[:-1] + 2]
        self.examples = example_rows(self.line, len(self))
        head = [self.line(row) for row in range(min(TITLE_LINES, len(self)))]
        self.separator = find_separator(head, [self.line(row) for row in self.examples], decimal)
        for row in np.flatnonzero(np.diff(np.r_[self.line_numbers, len(line_ends) + 1]) > 1):
            self._refuse_stray_quote(int(row))

    def __len__(self) -> int:
        return len(self.line_numbers)

    def line(self, row: int) -> str:
        return self.content[self.starts[row] : self.starts[row + 1] - 1].decode()

    def texts(self, row: int) -> Row:
        return split(self.line(row), self.separator)

    def values(self, row: int) -> Row:
        return self.texts(row)

    def style(self, decimal: str | None) -> Style:
        seen = decimal_mark(cell for row in self.examples for cell in self.texts(row))
        return Style(decimal, seen, self.separator)

    def cells(self, rows: range, kinds: list[str], style: Style) -> Sheet:
        """The clean columns of numbers are already numbers. Comments and empty lines are left out."""
        width = len(kinds)
        content, comments = self._without_comments(rows, kinds)
        cells = self._parsed(content, rows, kinds, style)
        too_long = cells.pop(width).notna()
        if too_long.any():
            raise InputError(
                f"line {too_long.idxmax()} has more than the {width} cell(s) of the others. Mend it; a "
                "number that holds the separator needs quotes."
            )
        sheet = Sheet(cells, style=style, notes=skipped_note(comments, "of comments among the data"))
        if all(cells[place].hasnans for place in cells):
            self._drop_empty_lines(sheet, rows)
        if self.separator in (SPACES, WIDE_SPACES) and width > 2:
            self._place_short_rows(sheet)
        return sheet

    def _places_of(self, character: str) -> Indices:
        return np.flatnonzero(np.frombuffer(self.content, np.uint8) == ord(character))

    def _are_quoted(self, line_ends: Indices) -> np.ndarray:
        """Which line ends lie inside a quoted cell."""
        is_quoted = np.zeros(len(line_ends), dtype=bool)
        if b'"' in self.content and (np.searchsorted(self._places_of('"'), line_ends) % 2).any():
            for cell in _QUOTED_CELL.finditer(self.content):
                if b"\n" in cell[0]:
                    is_quoted[slice(*np.searchsorted(line_ends, cell.span()))] = True
        return is_quoted

    def _refuse_stray_quote(self, row: int) -> None:
        """Refuse a row of several lines if they are rows themselves, between ditto marks or inch signs."""
        first, *others = [split(line, self.separator) for line in self.line(row).replace('"', "").split("\n")]
        width = len(self.texts(row))
        if len(first) >= width > 1 and any(
            len(other) >= width and _are_alike(first, other) for other in others
        ):
            raise InputError(
                f"line {self.line_numbers[row]} opens a quote that takes in the rows down to line "
                f'{self.line_numbers[row] + len(others)}. Delete the stray " marks.'
            )

    def _without_comments(self, rows: range, kinds: list[str]) -> tuple[bytes, list[str]]:
        """The bytes of these rows, with each comment made an empty line; and the comments."""
        content = self.content[self.starts[rows.start] : self.starts[rows.stop]]
        comments = []

        def blank(found: re.Match[bytes]) -> bytes:
            line = found[0].decode()
            is_label = kinds[0] == "text" and len(split(line, self.separator)) == len(kinds)  # "% of GDP"
            if is_label or not is_comment(line):
                return found[0]
            comments.append(line)
            return b""

        if b"#" in content or b"%" in content or b"//" in content:
            content = _MAYBE_COMMENT.sub(blank, content)
        return content, comments

    def _parsed(self, content: bytes, rows: range, kinds: list[str], style: Style) -> pd.DataFrame:
        """The rows as pandas reads them, with one more column to catch cells that should not be there."""
        separator = self.separator
        if separator in (SPACES, WIDE_SPACES) and (b"*" in content or b"rovisional" in content):
            content = re.sub(PROVISIONAL.encode(), b"", content)
        if separator == WIDE_SPACES:
            content = re.sub(rb"[ \t]{2,}", b"\t", re.sub(rb"(?m)^[ \t]+|[ \t]+$", b"", content))
        try:
            with warnings.catch_warnings(action="ignore"):  # a column may be numbers in only some chunks
                cells = pd.read_csv(
                    io.BytesIO(content),
                    sep={SPACES: r"\s+", WIDE_SPACES: "\t"}.get(separator, separator),
                    names=range(len(kinds) + 1),
                    dtype={place: object for place, usual in enumerate(kinds) if usual != "number"},
                    decimal=style.given or style.seen or NO_DECIMAL_MARK,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    keep_default_na=False,
                    na_values=[""],
                    index_col=False,
                )
        except pd.errors.ParserError as error:
            raise self._bad_line(str(error), rows) from None
        if len(cells) != len(rows):
            raise self._bad_line("", rows)
        cells.index = pd.Index(self.line_numbers[rows.start : rows.stop])
        return cells

    def _bad_line(self, complaint: str, rows: range) -> InputError:
        """The error for what pandas could not parse. It counts lines from 1, and rows from 0."""
        if found := re.search(r"(line|row) (\d+)", complaint):
            row = min(rows.start + int(found[2]) - (found[1] == "line"), rows[-1])
        else:
            row = next((row for row in rows if self.line(row).count('"') % 2), rows.start)
        return InputError(
            f"line {self.line_numbers[row]} has too many cells or an unclosed quote. Mend that line."
        )

    def _drop_empty_lines(self, sheet: Sheet, rows: range) -> None:
        """A line of bare separators stays, as a row of gaps. So may an empty line in a single column."""
        is_empty = sheet.cells.isna().all(axis=1).to_numpy()
        lines = {sheet.cells.index[place]: self.line(rows[place]) for place in np.flatnonzero(is_empty)}
        dropped = {number for number, line in lines.items() if not line.strip(" ") or is_comment(line)}
        blank = [number for number, line in lines.items() if not line]
        is_double_spaced = len(blank) > 1 and not (~is_empty[1:] & ~is_empty[:-1]).any()
        if sheet.cells.shape[1] == 1 and not is_double_spaced:
            sheet.blank_lines = blank
        sheet.cells = sheet.cells.drop(list(dropped.difference(sheet.blank_lines)))

    def _place_short_rows(self, sheet: Sheet) -> None:
        """Put the cells of rows that lack some under the columns that they line up with."""
        width = sheet.cells.shape[1]
        short = sheet.cells.index[sheet.cells[width - 1].isna()]
        if short.empty:
            return
        columns = column_spans([self.line(row) for row in self.examples], self.separator, width) or []
        pattern = PHRASE if self.separator == WIDE_SPACES else WORD
        placed = []
        for number in short:
            line = self.line(int(np.searchsorted(self.line_numbers, number)))
            spans = spans_of(line, pattern) if columns else []
            places = [nearest_column(span, columns) for span in spans]
            lines_up = [sum(span.overlap(column) > 0 for column in columns) == 1 for span in spans]
            if not columns or not all(lines_up) or len(set(places)) < len(places):
                raise InputError(
                    f"line {number} has too few cells, and spaces do not show which. Write NA in each gap."
                )
            texts = dict(zip(places, pattern.findall(line), strict=True))
            placed.append([texts.get(place, np.nan) for place in range(width)])
        sheet.cells = sheet.cells.astype(object)
        sheet.cells.loc[short] = np.array(placed, dtype=object)
        sheet.is_padded = True


def _are_alike(first: Row, second: Row) -> bool:
    """Whether two rows have a date in the same column, or else have numbers in the same columns."""
    pairs = {(kind(one), kind(other)) for one, other in zip(first, second, strict=False)}
    have_same_numbers = ("number", "number") in pairs and not pairs & {("number", "text"), ("text", "number")}
    return ("date", "date") in pairs or have_same_numbers
