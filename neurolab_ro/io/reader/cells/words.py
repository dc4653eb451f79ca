"""Comparing the words in a table, and the pieces that the reader's messages share."""

import re
import unicodedata
from collections.abc import Iterable

SHOWN_CHARACTERS = 40
"""A message quotes this much of a cell, which is enough to find it."""
LONGEST_NAME = 120
"""A name is listed whole, so that it can be copied, unless it is longer than a line."""
SHOWN_NAMES = 40
"""A message lists this many names, which fill a few lines of a terminal."""

CALENDAR_HEADINGS = {
    "year": "year|years|yr|yy|yyyy|an|anul|ani|rok|lata|год|годы|jahr|annee|ano|anno",
    "quarter": "quarter|yearquarter|yearqtr|qtr|trimestrul?|trimestre|kwartal|квартал|quartal",
    "month": "month|yearmonth|yyyymm|mon?|mm|luna|luni|miesiac|месяц|monat|mois|mes|mese",
    "week": "week|yearweek|yyyyww|isoweek|wk|kw|saptamana|tydzien|неделя|woche|semaine|semana",
    "day": "day|dy|dd|doy|day of year|dayofyear|zi|ziua|dzien|день|tag|jour|dia",
    "hour": "hour|hr|hh|ora|godzina|godz|час|stunde|heure|hora",
    "minute": "minute|min|minut|minuta|mn|mm|минута",
    "second": "second|sec|ss",
}
"""The names of columns that hold one part of a date, as `heading` spells them."""
TIME_HEADING = "date|time|timestamp|datetime|year|yr|timp|anul|czas|rok|дата|время|год|datum|zeit|fecha"
"""The names that only a column of times has."""
PERIOD_HEADING = "|".join(
    [TIME_HEADING, "data|period|perioada|perioade|okres|период|periode|periodo"]
    + [CALENDAR_HEADINGS[part] for part in ("year", "quarter", "month", "week", "day")]
)
"""The names that a column of dates often has. "Data" is Polish and Romanian for "date"."""

_TOTAL = re.compile(
    r"\b((sub)?totals?|totale|totaal|sum|suma|summe|razem|ogolem|итого|всего|gesamt|insgesamt"
    r"|mean|average|avg|medi[ae]|srednia|среднее|annual|ytd)\b"
)
_COMMENT = re.compile(r"[ \t]*(#(?![A-Z/0]+[!?]?(\W|$))|%|//)")  # but #N/A and #DIV/0! are gaps


def folded(name: object) -> str:
    """A name without its case, its diacritics or its spare spaces.

    >>> folded(" Zamknięcie  (ZŁ) ")
    'zamkniecie (zl)'
    """
    letters = unicodedata.normalize("NFKD", str(name)).casefold().replace("ł", "l")
    kept = [letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf")]
    return " ".join("".join(kept).split())


def heading(name: object) -> str:
    """A column's name as plain words.

    >>> heading("#Day_of_Year:")
    'day of year'
    """
    return folded(name).replace("_", " ").strip("#:. ")


def is_heading(name: object, pattern: str) -> bool:
    """Whether a name is one of those in `pattern`, perhaps with a remark in brackets after it."""
    return re.fullmatch(rf"({pattern})( ?[(\[].*)?", heading(name)) is not None


def mentions(name: object, pattern: str) -> bool:
    """Whether any word of a name is one of those in `pattern`."""
    return re.search(rf"\b({pattern})\b", heading(name)) is not None


def is_total(cell: object) -> bool:
    """Whether a cell labels a row that sums or averages other rows."""
    return isinstance(cell, str) and _TOTAL.search(folded(cell)) is not None


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def text_of(cell: object) -> str:
    """A cell as its file shows it: a whole number has no decimals, and an empty cell has no text."""
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    return str(cell).strip()


def tidy(cell: object) -> str:
    """A name or a label with single spaces, and with its accents stored as a keyboard gives them."""
    return unicodedata.normalize("NFC", " ".join(text_of(cell).split()))


def place_of(line: object) -> str:
    """Where a row of a sheet came from: a line, or in a table that was turned, the column of its time."""
    return f"the column {line}" if isinstance(line, str) else f"line {line}"


def quoted(cell: object) -> str:
    return repr(text_of(cell)[:SHOWN_CHARACTERS])


def listed(names: Iterable[object], separator: str = ", ") -> str:
    texts = [text_of(name)[:LONGEST_NAME] for name in names]
    if len(texts) > SHOWN_NAMES:
        texts = [*texts[:SHOWN_NAMES], "…"]
    return separator.join(texts)


def option(name: str, value: str = "") -> str:
    """How to give a setting, in Python and on the command line."""
    flag = "--" + name.replace("_", "-")
    return f"{name}={value!r} ({flag} {value})" if value else f"{name}= ({flag})"


def where_option(column: str, value: str) -> str:
    """How to choose the rows of one series, in Python and on the command line."""
    condition = f"{column}={value}"
    if not re.fullmatch(r"[\w=.,-]+", condition):
        condition = f'"{condition}"'
    literal = value if re.fullmatch("0|[1-9][0-9]*", value) else repr(value)
    return f"where={{{column!r}: {literal}}} (--where {condition})"


WITHOUT_TIMES = f"if the rows are in order, oldest first, and none is left out, pass {option('time', 'none')}"
"""The last way out of a message about times, with the conditions under which it is safe."""
