"""Finding what separates the cells of a text, and where the columns of an aligned text lie."""

import csv
import re
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from neurolab_ro.io.reader.cells.numbers import is_number
from neurolab_ro.io.reader.cells.words import is_comment
from neurolab_ro.io.reader.files.grids import SPACES, WIDE_SPACES, Row, kind

NOTHING = "\x1f"
"""The separator of a text that has one column. No text holds this character."""
EXAMPLES = 60
"""This many rows show what a row of data looks like."""
CANDIDATES = 10 * EXAMPLES
MOST_COMMENTED = 4
"""Where lines such as "#1001,…" outnumber the others this many times, they are rows, not comments."""
LONGEST_LINE = 100_000
"""The csv module refuses cells that are much longer."""
PROVISIONAL = r"(?m)(?<=[\d*#]) +(\*|[Pp]rovisional) *$"
"""The mark at the end of a row in a text that is separated by spaces, where it would count as a cell."""
WORD = re.compile(r"\S+")
PHRASE = re.compile(r"\S+(?: \S+)*")


class Span(NamedTuple):
    """The characters of a line that a cell or a column takes up."""

    start: int
    end: int

    def overlap(self, other: "Span") -> int:
        """How many characters the two share; if none, minus the distance between them."""
        return min(self.end, other.end) - max(self.start, other.start)


def example_rows(line: Callable[[int], str], count: int) -> list[int]:
    """Rows from all over a file that have digits and are no comments."""
    candidates = range(0, count, count // CANDIDATES + 1)
    if candidates.step % 2 == 0:  # in a double-spaced file, an even step could meet only the empty lines
        candidates = range(0, count, candidates.step + 1)
    rows = [row for row in candidates if re.search(r"\d", line(row)) and not is_comment(line(row))]
    numbered = [row for row in candidates if re.match(r"#\w*\d[,;\t|]", line(row))]
    if len(numbered) > MOST_COMMENTED * len(rows):
        rows = numbered
    return rows[:: len(rows) // EXAMPLES + 1]


def split(line: str, separator: str) -> Row:
    line = line[:LONGEST_LINE].replace("\n", " ")
    if separator in (SPACES, WIDE_SPACES):
        line = re.sub(PROVISIONAL, "", line)
    if separator == WIDE_SPACES:
        return PHRASE.findall(line)
    if separator == SPACES:
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_separator(head: list[str], examples: list[str], decimal: str | None) -> str:
    """A tab, semicolon or bar that most lines have; or else whatever leaves the most cells readable."""
    if head and (declared := re.fullmatch(r'"?sep=([,;|\t])"?\s*', head[0])):
        return declared[1]
    for mark in "\t;|":
        if 2 * sum(len(split(line.strip(" "), mark)) > 1 for line in examples) > len(examples):
            return mark
    titles = [line for line in head if line.strip() and not is_number(line) and not is_comment(line)]
    if not all("  " in line.strip() for line in examples):
        marks = [",", NOTHING, SPACES]
    elif _count_widths(examples, WIDE_SPACES) < _count_widths(examples, SPACES):
        marks = [WIDE_SPACES, SPACES, ",", NOTHING]
    else:
        marks = [SPACES, WIDE_SPACES, ",", NOTHING]
    return max(marks, key=lambda mark: _merit(mark, titles, examples, decimal))  # the first wins a tie


def _count_widths(lines: list[str], separator: str) -> int:
    return len({len(split(line, separator)) for line in lines})


def _merit(mark: str, titles: list[str], examples: list[str], decimal: str | None) -> tuple[float, int]:
    """The share of cells that a separator leaves readable, and how well the rest of the file supports it."""
    rows = [row for line in examples if (row := split(line, mark))]
    if not rows:
        return 0.0, 0
    shares = [fmean(kind(cell) != "text" for cell in row) for row in rows]
    widths = {len(row) for row, share in zip(rows, shares, strict=True) if share == 1}
    if mark == "," and decimal != "," and titles and median(shares) > 0:
        width = median(map(len, rows))
        if width > 1 and any(len(split(title, mark)) == width for title in titles if title not in examples):
            return 1.0, 2  # a header agrees, so labels with spaces in them do not count against the comma
    if max(widths, default=1) == 1:
        return median(shares), 1

    # 1,5 may be one number or two. It is two if a header, or a first column that counts, says so.
    counts = [int(row[0]) for row in rows if re.fullmatch(r"\d{1,9}", row[0])]
    is_counted = len(counts) > 2 and all(before < after for before, after in pairwise(counts))
    if is_counted and counts[0] > 1 and all(re.fullmatch(r"\d{1,3},\d{3}", line) for line in examples):
        is_counted = False  # these are thousands that grow
    has_header = bool(titles) and len(split(titles[0], mark)) > 1
    is_supported = (has_header or is_counted) if titles else len(widths) == 1
    return median(shares), 2 if is_supported and mark != decimal else 0


def spans_of(line: str, pattern: re.Pattern[str]) -> list[Span]:
    return [Span(*found.span()) for found in pattern.finditer(line.expandtabs())]


def column_spans(lines: list[str], separator: str, width: int) -> list[Span] | None:
    """Where the columns lie, if the full rows among these lines are padded so that their cells line up."""
    pattern = PHRASE if separator == WIDE_SPACES else WORD
    full = [line for line in lines if len(pattern.findall(line)) == width]
    if not full or not all(re.search(r"\S(  |\t)", line) for line in full):
        return None
    columns = zip(*(spans_of(line, pattern) for line in full), strict=True)
    spans = [Span(min(cell.start for cell in cells), max(cell.end for cell in cells)) for cells in columns]
    return spans if all(left.end <= right.start for left, right in pairwise(spans)) else None


def nearest_column(cell: Span, columns: list[Span]) -> int:
    return max(range(len(columns)), key=lambda place: cell.overlap(columns[place]))
