"""This names a tall table's columns from the rows above it, which may hold groups, names and units."""

import re
from itertools import pairwise
from typing import NamedTuple

from neurolab_ro.io.reader.cells.kinds import count_numbers
from neurolab_ro.io.reader.cells.words import (
    PERIOD_HEADING,
    distinct_names,
    is_comment,
    is_heading,
    tidy_label,
)
from neurolab_ro.io.reader.files.grids import SPACE_SEPARATORS, SPACES, Grid, Row, pad_row
from neurolab_ro.io.reader.files.separators import (
    PHRASE,
    Span,
    column_spans,
    columns_under,
    find_spans,
    nearest_column,
    split_line,
)
from neurolab_ro.io.reader.layouts.row_pattern import RowPattern, numbers_the_columns

HEADER_ROWS = 30
"""A header is looked for this far above the data."""

_RULED_LINE = re.compile(r"[-=_*+|:;,\s]*[-=_*]{2}[-=_*+|:;,\s]*")
"""This matches a ruled line, such as ----+----."""
_COMMENT_MARKS = re.compile(r"^\s*[#%/]+")


class HeaderRow(NamedTuple):
    """These are the `cells` of the grid's `row`, which may be a part of the header.

    It `is_aligned` if spaces separate its names, and only where they stand showed their columns.
    """

    row: int
    cells: Row
    is_comment: bool
    is_aligned: bool = False


class Header(NamedTuple):
    """A header gives the `names` that each column answers to, and the grid's `rows` that they came from.

    The first of a column's names is the one to show.
    """

    names: list[list[str]]
    rows: list[int]


def find_header(grid: Grid, first_data_row: int, pattern: RowPattern) -> Header:
    """Return the header above a table whose rows of data have this `pattern`."""
    value_columns = _value_columns(pattern)
    block = _header_block(_candidate_rows(grid, first_data_row, pattern), value_columns)
    if not block:
        return Header([[] for _ in pattern.kinds], [])
    header_rows = [row for row in block if not numbers_the_columns(row.cells)]
    if not header_rows:
        header_rows = block
    names = _column_names(header_rows, value_columns, pattern)
    # A row with numbers under the names may be data that was not understood, so it counts as skipped.
    used_rows = [header_rows[0].row]
    used_rows += [row.row for row in header_rows[1:] if count_numbers(row.cells) == 0]
    return Header(names, used_rows)


def _value_columns(pattern: RowPattern) -> list[int]:
    """Return the columns that a header must name, which are those of numbers that do not tell the time."""
    positions = [position for position, column_kind in enumerate(pattern.kinds) if column_kind == "number"]
    if pattern.is_timed:
        positions = [position for position in positions if position != pattern.key]
    if len(positions) > 1 and positions[0] == 0:  # The first may hold row numbers, which have no name.
        return positions[1:]
    return positions


def _column_names(
    header_rows: list[HeaderRow], value_columns: list[int], pattern: RowPattern
) -> list[list[str]]:
    """Return the names of each column: each of its cells in the header, and those cells joined.

    A column with "EUR" above "bid" answers to "EUR", "bid" and "EUR bid". The joined name is the one to show
    if one row of the header does not tell the columns apart.
    """
    longest_row = max(len(row.cells) for row in header_rows)
    width = max(len(pattern.kinds), longest_row)
    rows = [pad_row([tidy_label(cell) for cell in row.cells], width) for row in header_rows]
    main_row = _main_row(rows, value_columns, pattern.key)
    names_are_wrapped = sum(row.is_aligned for row in header_rows) > 1  # Each name runs over several lines.
    if not names_are_wrapped:
        rows = _with_groups_spread(rows)
    main_names = [rows[main_row][position] for position in value_columns]
    needs_joining = names_are_wrapped or len(set(main_names)) < len(main_names) or not all(main_names)

    names = []
    for position in range(width):
        cells = distinct_names(row[position] for row in rows if row[position].strip("-–—"))
        joined = " ".join(cells)
        label = joined if needs_joining and position in value_columns else rows[main_row][position]
        pairs = [f"{upper} {lower}" for upper, lower in pairwise(cells)]
        names.append(distinct_names([label, *cells, joined, *pairs]))
    return names


def _names_most(cells: Row, value_columns: list[int]) -> bool:
    """Return whether a row has something above most of the columns that need a name."""
    named = [position for position in value_columns if position < len(cells) and cells[position]]
    return len(named) > len(value_columns) / 2


def _header_block(candidates: list[HeaderRow], value_columns: list[int]) -> list[HeaderRow]:
    """Return the header's rows: the nearest to the data that names most columns, and those joined to it."""
    block: list[HeaderRow] = []
    for candidate in reversed(candidates):
        if block:
            is_comment_above_names = candidate.is_comment and not block[0].is_comment
            if is_comment_above_names or not any(candidate.cells):
                break
        names_groups = bool(block) and any(candidate.cells[1:]) and len(candidate.cells) > 2
        if _names_most(candidate.cells, value_columns) or names_groups:
            block.insert(0, candidate)
        elif block and candidate.is_comment:
            break
    if len(block) > 1 and block[-1].is_comment and len(block[-1].cells) <= 2:
        return block[-1:]  # Any comment of a word or two would fit so narrow a table.
    return block


def _main_row(rows: list[Row], value_columns: list[int], key: int) -> int:
    """Return which row has the names: the one that calls the key a time, or else the first full one."""
    full_rows = [index for index, row in enumerate(rows) if _names_most(row, value_columns)]
    if not full_rows:
        return 0
    for index in full_rows:
        if is_heading(rows[index][key], PERIOD_HEADING):
            return index
    if len(rows[0]) == 1:
        # Above a single column, a title looks like a name. Take the last row that is no unit.
        without_units = [index for index in full_rows if not re.match(r"[(\[]|-$", rows[index][0])]
        return max(without_units, default=0)
    return full_rows[0]


def _with_groups_spread(rows: list[Row]) -> list[Row]:
    """Write each group's name above all of its columns. The file has it only above the first."""
    spread = [list(row) for row in rows]
    for upper, lower in reversed(list(pairwise(spread))):
        for position in range(1, len(upper)):
            names_the_time = position == 1 and is_heading(upper[0], PERIOD_HEADING)
            if not upper[position] and lower[position] and not names_the_time and (position > 1 or lower[0]):
                upper[position] = upper[position - 1]
    return spread


def _candidate_rows(grid: Grid, first_data_row: int, pattern: RowPattern) -> list[HeaderRow]:
    """Return the rows above the data, each split into the table's columns. Ruled lines are left out."""
    width = len(pattern.kinds)
    is_spaced = grid.separator in SPACE_SEPARATORS
    columns = None
    if is_spaced:
        columns = column_spans([grid.line(row) for row in grid.examples], grid.separator, width)
    candidates = []
    for row in range(max(first_data_row - HEADER_ROWS, 0), first_data_row):
        line = grid.line(row)
        if _RULED_LINE.fullmatch(line) or line.lower().startswith(("sep=", "```")):
            continue
        is_commented = is_comment(line)
        if is_commented:  # Spaces take the place of the marks, so that the names stay above their columns.
            line = _COMMENT_MARKS.sub(lambda marks: " " * len(marks[0]), line)
        if is_spaced:
            candidates.append(_spaced_row(HeaderRow(row, [], is_commented), line, pattern, columns))
            continue
        cells = split_line(line, grid.separator) if is_commented else grid.texts(row)
        lacks_one_name = len(cells) == width - 1 and width > 1 and pattern.kinds[-1] != "gap"
        if lacks_one_name and _has_row_numbers(pattern):
            cells = ["", *cells]  # R writes nothing above its row numbers, not even a separator.
        candidates.append(HeaderRow(row, cells, is_commented))
    return candidates


def _has_row_numbers(pattern: RowPattern) -> bool:
    """Return whether the first column holds whole numbers that start from 0 or 1."""
    first_cells = [example[0] for example in pattern.examples]
    return first_cells[0] in ("0", "1") and all(cell.isdigit() for cell in first_cells)


def _spaced_row(row: HeaderRow, line: str, pattern: RowPattern, columns: list[Span] | None) -> HeaderRow:
    """Fill in the cells of a header line that is separated by spaces, where a name may hold spaces too.

    The words or phrases are the names if there is one for each column. Otherwise each goes to the column that
    it stands above. A line that fits in neither way gets no cells.
    """
    kinds = pattern.kinds
    width = len(kinds)
    words = split_line(line, SPACES)
    phrases = PHRASE.findall(line.expandtabs())
    spans = find_spans(line, PHRASE)
    starts_late = columns is not None and width > 2 and bool(spans) and spans[0].start >= columns[1].end
    if not starts_late:
        for cells in (words, phrases):
            if len(cells) == width:
                return row._replace(cells=cells)
        may_lack_a_name = "clock" in kinds or _has_row_numbers(pattern) or columns is None
        if len(words) == width - 1 and may_lack_a_name:
            unnamed = kinds.index("clock") if "clock" in kinds else 0
            return row._replace(cells=[*words[:unnamed], "", *words[unnamed:]])
    if columns is None or not phrases:
        return row
    is_title = len(phrases) == 1 and (line[0] != " " or len(columns_under(spans[0], columns)) > 1)
    if is_title:
        return row
    return row._replace(cells=_align_phrases(phrases, spans, columns), is_aligned=True)


def _align_phrases(phrases: list[str], spans: list[Span], columns: list[Span]) -> Row:
    """Return what stands above each column. A phrase above several is shared out, or else names them all."""
    cells = [""] * len(columns)
    for phrase, span in zip(phrases, spans, strict=True):
        positions = columns_under(span, columns)
        if not positions:
            positions = [nearest_column(span, columns)]
        words = phrase.split()
        for index, position in enumerate(positions):
            name = words[index] if len(words) == len(positions) else phrase
            cells[position] = f"{cells[position]} {name}".strip()
    return cells
