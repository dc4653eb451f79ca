"""These functions compare the words in a table, whatever their case and diacritics.

The patterns are regular expressions. They list a word in English, Romanian, Polish, Russian and some other
languages, as `normalize_heading` spells it.
"""

import math
import re
import unicodedata
from collections.abc import Iterable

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
"""These are the names of columns that hold one part of a date."""
TIME_HEADING = "date|time|timestamp|datetime|year|yr|timp|anul|czas|rok|дата|время|год|datum|zeit|fecha"
"""Only a column of times has one of these names."""
PERIOD_HEADING = "|".join(
    [TIME_HEADING, "data|period|perioada|perioade|okres|период|periode|periodo"]
    + [CALENDAR_HEADINGS[part] for part in ("year", "quarter", "month", "week", "day")]
)
"""A column of dates often has one of these names. "Data" is Polish and Romanian for "date"."""

_TOTAL = re.compile(
    r"\b((sub)?totals?|totale|totaal|sum|suma|summe|razem|ogolem|итого|всего|gesamt|insgesamt"
    r"|mean|average|avg|medi[ae]|srednia|среднее|annual|ytd)\b"
)
_COMMENT = re.compile(r"[ \t]*(#(?![A-Z/0]+[!?]?(\W|$))|%|//)")
"""This matches the start of a comment, but not #N/A or #DIV/0!, which are gaps."""


def normalize_name(name: object) -> str:
    """Return a name without its case, its diacritics or its spare spaces.

    >>> normalize_name(" Zamknięcie  (ZŁ) ")
    'zamkniecie (zl)'
    """
    # NFKD writes each accent as a character of its own. The stroke of the Polish ł is not an accent.
    decomposed = unicodedata.normalize("NFKD", str(name)).casefold().replace("ł", "l")
    # Unicode's category Mn holds the accents, and Cf holds invisible characters such as the soft hyphen.
    letters = [letter for letter in decomposed if unicodedata.category(letter) not in ("Mn", "Cf")]
    return " ".join("".join(letters).split())


def normalize_heading(name: object) -> str:
    """Return a column's name as plain words.

    >>> normalize_heading("#Day_of_Year:")
    'day of year'
    """
    return normalize_name(name).replace("_", " ").strip("#:. ")


def is_heading(name: object, pattern: str) -> bool:
    """Return whether a name is one of those in `pattern`, perhaps with a remark in brackets after it."""
    return re.fullmatch(rf"({pattern})( ?[(\[].*)?", normalize_heading(name)) is not None


def mentions(name: object, pattern: str) -> bool:
    """Return whether any word of a name is one of those in `pattern`."""
    return re.search(rf"\b({pattern})\b", normalize_heading(name)) is not None


def is_total(cell: object) -> bool:
    """Return whether a cell labels a row that sums or averages other rows."""
    return isinstance(cell, str) and _TOTAL.search(normalize_name(cell)) is not None


def is_comment(line: str) -> bool:
    """Return whether a line begins with #, % or //."""
    return _COMMENT.match(line) is not None


def cell_text(cell: object) -> str:
    """Return a cell as its file shows it: a whole number has no decimals, and an empty cell has no text."""
    if not isinstance(cell, float):
        return str(cell).strip()
    if math.isnan(cell):
        return ""
    return repr(float(cell)).removesuffix(".0")


def tidy_label(cell: object) -> str:
    """Return a name or a label with single spaces, and with its accents stored as a keyboard gives them."""
    return unicodedata.normalize("NFC", " ".join(cell_text(cell).split()))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Return the names in their order, without repeats and without empty ones."""
    return [name for name in dict.fromkeys(names) if name]
