"""These are the phrases that the reader's error messages and notes share."""

import re
from collections.abc import Iterable

from neurolab_ro.io.reader.cells.words import cell_text

SHOWN_CHARACTERS = 40
"""A message quotes this much of a cell, which is enough to find it."""
LONGEST_NAME = 120
"""A name is listed whole, so that it can be copied, unless it is longer than a line."""
SHOWN_NAMES = 40
"""A message lists this many names, which fill a few lines of a terminal."""


def describe_location(line: object) -> str:
    """Say where a row came from: a line or, in a table that was transposed, the column of its time."""
    return f"the column {line}" if isinstance(line, str) else f"line {line}"


def quote_cell(cell: object) -> str:
    """Return the beginning of a cell, in quotes."""
    return repr(cell_text(cell)[:SHOWN_CHARACTERS])


def join_names(names: Iterable[object], separator: str = ", ") -> str:
    """Return the names as one text, which is cut short if they are very many."""
    texts = [cell_text(name)[:LONGEST_NAME] for name in names]
    if len(texts) > SHOWN_NAMES:
        texts = [*texts[:SHOWN_NAMES], "…"]
    return separator.join(texts)


def option_hint(name: str, value: str = "") -> str:
    """Show how to give a setting, in Python and on the command line.

    >>> option_hint("blanks", "gap")
    "blanks='gap' (--blanks gap)"
    """
    flag = "--" + name.replace("_", "-")
    if value:
        return f"{name}={value!r} ({flag} {value})"
    return f"{name}= ({flag})"


def where_hint(column: str, value: str) -> str:
    """Show how to choose the rows of one series, in Python and on the command line."""
    condition = _as_one_argument(f"{column}={value}")
    literal = value if re.fullmatch("0|[1-9][0-9]*", value) else repr(value)
    return f"where={{{column!r}: {literal}}} (--where {condition})"


def by_hint(columns: list[str]) -> str:
    """Show how to ask for all the series that these columns tell apart, in Python and on the command line."""
    return f"by={columns!r} (--by {_as_one_argument(','.join(columns))})"


def _as_one_argument(text: str) -> str:
    """Return the text, in quotes if a shell would need them."""
    return text if re.fullmatch(r"[\w=.,-]+", text) else f'"{text}"'


NO_TIMES_ADVICE = (
    f"if the rows are in order, oldest first, and none is left out, pass {option_hint('time', 'none')}"
)
"""A message about times ends with this advice, which says when it is safe to do without them."""
