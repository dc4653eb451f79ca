"""Naming a table's columns from the rows above it, which may hold groups, names and units."""

import re
from itertools import pairwise
from typing import NamedTuple

from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, is_comment, is_heading, tidy
from neurolab_ro.io.reader.files.grids import SPACES, WIDE_SPACES, Grid, Row, kind
from neurolab_ro.io.reader.files.separators import PHRASE, Span, column_spans, nearest_column, spans_of, split

HEADER_ROWS = 30
"""A header is looked for this far above the data."""

_RULE = re.compile(r"[-=_*+|:;,\s]*[-=_*]{2}[-=_*+|:;,\s]*")
_COMMENT_MARKS = re.compile(r"^\s*[#%/]+")


class HeaderRow(NamedTuple):
    """The `cells` of the grid's `row`. It `is_placed` if only their positions showed their columns."""

    row: int
    cells: Row
    is_comment: bool
    is_placed: bool = False


class Header(NamedTuple):
    """The `names` that each column answers to, the one to show first; and the `rows` that they came from."""

    names: list[list[str]]
    rows: list[int]


def numbers_the_columns(cells: Row) -> bool:
    """Whether a row is like "1,2,3", "A,1,2", ",0,1" or "Column1,Column2"."""
    numbers = [re.sub("^Column ?", "", cell) for cell in cells if cell and not re.fullmatch("[A-ZА-Я]", cell)]
    counts = [[str(start + step) for step in range(len(numbers))] for start in (0, 1)]
    return bool(numbers) and numbers in counts and (len(numbers) > 1 or len(cells) > 1 or numbers == ["0"])


def find_header(
    grid: Grid, first: int, examples: list[Row], kinds: list[str], key: int, is_timed: bool
) -> Header:
    """The header above the row `first`, in a table whose rows are like the `examples`."""
    needed = [
        place for place, usual in enumerate(kinds) if usual == "number" and not (is_timed and place == key)
    ]
    if len(needed) > 1 and needed[0] == 0:  # row numbers have no name
        needed = needed[1:]
    block = _block(_candidates(grid, first, examples, kinds), needed)
    named = [row for row in block if not numbers_the_columns(row.cells)] or block
    width = max([len(kinds), *(len(row.cells) for row in named)])
    rows = [[tidy(cell) for cell in row.cells] + [""] * (width - len(row.cells)) for row in named]
    if not rows:
        return Header([[] for _ in range(width)], [])

    is_wrapped = sum(row.is_placed for row in named) > 1
    spread = rows if is_wrapped else _with_groups_spread(rows)
    main = spread[_main_row(rows, needed, key)]
    shown = [main[place] for place in needed]
    is_joined = is_wrapped or len(set(shown)) < len(shown) or not all(shown)
    names = []
    for place in range(width):
        own = list(dict.fromkeys(row[place] for row in spread if row[place].strip("-–—")))
        joined = " ".join(own)
        label = joined if is_joined and place in needed else main[place]
        pairs = [f"{upper} {lower}" for upper, lower in pairwise(own)]
        names.append([name for name in dict.fromkeys([label, *own, joined, *pairs]) if name])
    # A row with numbers under the names may be data that was not understood, so it counts as skipped.
    used = [row.row for row in named if row is named[0] or "number" not in map(kind, row.cells)]
    return Header(names, used)


def _fills(cells: Row, needed: list[int]) -> bool:
    """Whether a row has something above most of the columns that need a name."""
    return 2 * sum(place < len(cells) and bool(cells[place]) for place in needed) > len(needed)


def _block(candidates: list[HeaderRow], needed: list[int]) -> list[HeaderRow]:
    """The rows that make up the header: the nearest that names most columns, and those joined to it."""
    block: list[HeaderRow] = []
    for candidate in reversed(candidates):
        if block and (not any(candidate.cells) or candidate.is_comment > block[0].is_comment):
            break
        names_groups = bool(block) and any(candidate.cells[1:]) and len(candidate.cells) > 2
        if _fills(candidate.cells, needed) or names_groups:
            block.insert(0, candidate)
        elif block and candidate.is_comment:
            break
    if len(block) > 1 and block[-1].is_comment and len(block[-1].cells) <= 2:
        return block[-1:]  # any comment of a word or two would fit so narrow a table
    return block


def _main_row(rows: list[Row], needed: list[int], key: int) -> int:
    """The row with the names: the one that calls the time column a time, or else the first full one."""
    full = [place for place, row in enumerate(rows) if _fills(row, needed)] or [0]
    for place in full:
        if is_heading(rows[place][key], PERIOD_HEADING):
            return place
    if len(rows[0]) == 1:  # a title looks like a name here, so take the last row that is no unit
        return max((place for place in full if not re.match(r"[(\[]|-$", rows[place][0])), default=0)
    return full[0]


def _with_groups_spread(rows: list[Row]) -> list[Row]:
    """A group's name stands above its first column, merged or not. Write it above the others too."""
    spread = [list(row) for row in rows]
    for upper, lower in reversed(list(pairwise(spread))):
        for place in range(1, len(upper)):
            names_the_time = place == 1 and is_heading(upper[0], PERIOD_HEADING)
            if not upper[place] and lower[place] and not names_the_time and (place > 1 or lower[0]):
                upper[place] = upper[place - 1]
    return spread


def _candidates(grid: Grid, first: int, examples: list[Row], kinds: list[str]) -> list[HeaderRow]:
    """The rows above the data, each split into the table's columns. Ruled lines are left out."""
    width = len(kinds)
    is_spaced = grid.separator in (SPACES, WIDE_SPACES)
    columns = (
        column_spans([grid.line(row) for row in grid.examples], grid.separator, width) if is_spaced else None
    )
    counts_rows = examples[0][0] in ("0", "1") and all(example[0].isdigit() for example in examples)
    candidates = []
    for row in range(max(first - HEADER_ROWS, 0), first):
        line = grid.line(row)
        if _RULE.fullmatch(line) or line.lower().startswith(("sep=", "```")):
            continue
        commented = is_comment(line)
        if commented:
            line = _COMMENT_MARKS.sub(lambda marks: " " * len(marks[0]), line)
        if is_spaced:
            candidates.append(_spaced_row(HeaderRow(row, [], commented), line, kinds, columns, counts_rows))
            continue
        cells = split(line, grid.separator) if commented else grid.texts(row)
        if len(cells) == width - 1 > 0 and counts_rows and kinds[-1] != "gap":
            cells = ["", *cells]  # as R writes it
        candidates.append(HeaderRow(row, cells, commented))
    return candidates


def _spaced_row(
    row: HeaderRow, line: str, kinds: list[str], columns: list[Span] | None, counts_rows: bool
) -> HeaderRow:
    """A header line of a text that is separated by spaces, in which a name may hold spaces too."""
    width = len(kinds)
    words = split(line, SPACES)
    phrases = PHRASE.findall(line.expandtabs())
    spans = spans_of(line, PHRASE)
    leaves_first_out = columns is not None and width > 2 and bool(spans) and spans[0].start >= columns[1].end
    if not leaves_first_out:
        for cells in words, phrases:
            if len(cells) == width:
                return row._replace(cells=cells)
        if len(words) == width - 1 and ("clock" in kinds or counts_rows or columns is None):
            unnamed = kinds.index("clock") if "clock" in kinds else 0
            return row._replace(cells=[*words[:unnamed], "", *words[unnamed:]])
    if columns is None or not phrases:
        return row
    if len(phrases) == 1 and (line[0] != " " or sum(spans[0].overlap(column) > 0 for column in columns) > 1):
        return row  # a title
    cells = [""] * width
    for phrase, span in zip(phrases, spans, strict=True):
        covered = [place for place, column in enumerate(columns) if span.overlap(column) > 0]
        if len(covered) <= 1:
            covered = [nearest_column(span, columns)]
        parts = phrase.split() if len(phrase.split()) == len(covered) else [phrase] * len(covered)
        for place, part in zip(covered, parts, strict=True):
            cells[place] = f"{cells[place]} {part}".strip()
    return row._replace(cells=cells, is_placed=True)
