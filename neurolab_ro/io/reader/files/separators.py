"""These functions find what separates the cells of a text, and where the columns of an aligned text lie."""

import csv
import re
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from neurolab_ro.io.reader.cells.kinds import cell_kind
from neurolab_ro.io.reader.cells.numbers import is_number
from neurolab_ro.io.reader.cells.words import is_comment
from neurolab_ro.io.reader.files.grids import SPACE_SEPARATORS, SPACES, WIDE_SPACES, Row

NO_SEPARATOR = "\x1f"
"""This is the separator of a text that has one column. No text holds this character."""
EXAMPLE_ROWS = 60
"""This many rows show what a row of data looks like."""
CANDIDATE_ROWS = 10 * EXAMPLE_ROWS
"""The example rows are chosen from about this many, since some have no digits."""
MAX_COMMENT_RATIO = 4
"""Where lines such as "#1001,…" outnumber the others this many times, they are rows, not comments."""
LONGEST_LINE = 100_000
"""The csv module refuses cells that are much longer."""
PROVISIONAL = r"(?m)(?<=[\d*#]) +(\*|[Pp]rovisional) *$"
"""This matches the mark at the end of a row that is separated by spaces, where it would count as a cell."""
WORD = re.compile(r"\S+")
PHRASE = re.compile(r"\S+(?: \S+)*")
"""A phrase is a run of words with single spaces between them."""

DOUBTED = 0
NEUTRAL = 1
SUPPORTED = 2
"""These say how well a file's header and first column support a separator."""


class SeparatorScore(NamedTuple):
    """Separators are compared by the share of cells that they leave readable, and then by their support."""

    readable_share: float
    support: int


class Span(NamedTuple):
    """A cell or a column takes up the characters of a line from `start` up to, but not including, `end`."""

    start: int
    end: int

    def overlap(self, other: "Span") -> int:
        """Return how many characters the two share or, if none, minus the distance between them."""
        return min(self.end, other.end) - max(self.start, other.start)


def example_rows(line: Callable[[int], str], count: int) -> list[int]:
    """Return rows from all over a file that have digits and are not comments.

    The file has `count` rows, and `line` gives the text of each.
    """
    stride = count // CANDIDATE_ROWS + 1
    if stride % 2 == 0:  # In a double-spaced file, an even stride could meet only the empty lines.
        stride += 1
    candidates = range(0, count, stride)
    rows = [row for row in candidates if re.search(r"\d", line(row)) and not is_comment(line(row))]
    rows_with_hash = [row for row in candidates if re.match(r"#\w*\d[,;\t|]", line(row))]
    if len(rows_with_hash) > MAX_COMMENT_RATIO * len(rows):
        rows = rows_with_hash
    return rows[:: len(rows) // EXAMPLE_ROWS + 1]


def split_line(line: str, separator: str) -> Row:
    """Return the cells of a line. A separator inside quotes belongs to its cell."""
    line = line[:LONGEST_LINE].replace("\n", " ")
    if separator in SPACE_SEPARATORS:
        line = re.sub(PROVISIONAL, "", line)
    if separator == WIDE_SPACES:
        return PHRASE.findall(line)
    if separator == SPACES:
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_separator(first_lines: list[str], examples: list[str], decimal: str | None) -> str:
    """Return the tab, semicolon or bar that most lines have, or else what leaves the most cells readable."""
    if first_lines:
        declaration = re.fullmatch(r'"?sep=([,;|\t])"?\s*', first_lines[0])  # Excel understands this line.
        if declaration:
            return declaration[1]
    for separator in "\t;|":
        split_lines = sum(len(split_line(line.strip(" "), separator)) > 1 for line in examples)
        if split_lines > len(examples) / 2:
            return separator

    # The order of the candidates matters, because the first wins a tie.
    if not all("  " in line.strip() for line in examples):
        candidates = [",", NO_SEPARATOR, SPACES]
    elif _count_widths(examples, WIDE_SPACES) < _count_widths(examples, SPACES):
        candidates = [WIDE_SPACES, SPACES, ",", NO_SEPARATOR]
    else:
        candidates = [SPACES, WIDE_SPACES, ",", NO_SEPARATOR]
    titles = [line for line in first_lines if line.strip() and not is_number(line) and not is_comment(line)]
    return max(candidates, key=lambda separator: _score(separator, titles, examples, decimal))


def _count_widths(lines: list[str], separator: str) -> int:
    """Return how many different numbers of cells the lines have, when they are split at `separator`."""
    return len({len(split_line(line, separator)) for line in lines})


def _score(separator: str, titles: list[str], examples: list[str], decimal: str | None) -> SeparatorScore:
    """Score a separator on the example lines. The `titles` are the first lines, which may hold a header."""
    rows = [split_line(line, separator) for line in examples]
    rows = [row for row in rows if row]
    if not rows:
        return SeparatorScore(0.0, DOUBTED)
    shares = [fmean(cell_kind(cell) != "text" for cell in row) for row in rows]
    readable_share = median(shares)
    if separator == "," and decimal != "," and readable_share > 0:
        width = median(map(len, rows))
        header_widths = [len(split_line(title, separator)) for title in titles if title not in examples]
        if width > 1 and width in header_widths:
            # A header agrees, so labels with spaces in them do not count against the comma.
            return SeparatorScore(1.0, SUPPORTED)
    readable_widths = {len(row) for row, share in zip(rows, shares, strict=True) if share == 1}
    if max(readable_widths, default=1) == 1:
        return SeparatorScore(readable_share, NEUTRAL)

    # 1,5 may be one number or two. It is two if a header, or a first column that counts, says so.
    if titles:
        has_header = len(split_line(titles[0], separator)) > 1
        is_supported = has_header or _first_column_counts(rows, examples)
    else:
        is_supported = len(readable_widths) == 1
    return SeparatorScore(readable_share, SUPPORTED if is_supported and separator != decimal else DOUBTED)


def _first_column_counts(rows: list[Row], lines: list[str]) -> bool:
    """Return whether the rows begin with whole numbers that rise, and are not the thousands of 2,150."""
    numbers = [int(row[0]) for row in rows if re.fullmatch(r"\d{1,9}", row[0])]
    if len(numbers) <= 2 or not all(before < after for before, after in pairwise(numbers)):
        return False
    are_thousands = numbers[0] > 1 and all(re.fullmatch(r"\d{1,3},\d{3}", line) for line in lines)
    return not are_thousands


def cell_pattern(separator: str) -> re.Pattern[str]:
    """Return the pattern of one cell in a text that is separated by spaces."""
    return PHRASE if separator == WIDE_SPACES else WORD


def find_spans(line: str, pattern: re.Pattern[str]) -> list[Span]:
    """Return where each match of the pattern lies in a line, as an editor shows it."""
    return [Span(match.start(), match.end()) for match in pattern.finditer(line.expandtabs())]


def column_spans(lines: list[str], separator: str, width: int) -> list[Span] | None:
    """Return where the columns lie, or None unless the lines with `width` cells are padded to line up."""
    pattern = cell_pattern(separator)
    full_lines = [line for line in lines if len(pattern.findall(line)) == width]
    if not full_lines or not all(re.search(r"\S(  |\t)", line) for line in full_lines):
        return None
    spans_by_line = [find_spans(line, pattern) for line in full_lines]
    columns = []
    for cells in zip(*spans_by_line, strict=True):
        start = min(cell.start for cell in cells)
        end = max(cell.end for cell in cells)
        columns.append(Span(start, end))
    are_apart = all(left.end <= right.start for left, right in pairwise(columns))
    return columns if are_apart else None


def columns_under(cell: Span, columns: list[Span]) -> list[int]:
    """Return the positions of the columns that share some characters with a cell."""
    return [position for position, column in enumerate(columns) if cell.overlap(column) > 0]


def nearest_column(cell: Span, columns: list[Span]) -> int:
    """Return the position of the column that a cell overlaps most, or else lies nearest to."""
    return max(range(len(columns)), key=lambda position: cell.overlap(columns[position]))
