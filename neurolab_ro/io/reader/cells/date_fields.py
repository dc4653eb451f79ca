"""Taking one written date apart into its fields, before their order is known."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from neurolab_ro.io.reader.cells.clocks import split_clock
from neurolab_ro.io.reader.cells.languages import (
    COMMON,
    ROMAN,
    SHORTEST_ABBREVIATION,
    Language,
    languages,
    tokens_of,
)
from neurolab_ro.io.reader.cells.numbers import without_flag

YEAR_DIGITS = 4
YEARS = range(1500, 2200)
"""The whole numbers that are taken for years when nothing else says that they are."""
PERIODS_A_YEAR = {"year": 1, "half": 2, "quarter": 4, "month": 12, "week": 53, "day of year": 366}
MARKS = {"half": "H", "quarter": "Q", "month": "M", "week": "W", "day of year": "doy", "part": ""}
"""How each part of a year is marked in a date such as 2020 Q1."""
LONGEST_MONTH = 31
ANNUAL_AVERAGE = 13
"""Labour statistics give a year's average as its month M13."""
LONGEST_DATE = 60
"""No date has more characters than this."""
FEWEST_NAMES = 3
"""Among hundreds of languages, nearly any short word names a month. Three different ones are no accident."""
MOST_EXAMPLES = 100
"""Months and weekdays combine in 84 ways. A column with more choices of words holds no dates."""

DAY_SHAPES = ("Ynn", "nnY", "nnn", "nmY", "mnY", "Ymn", "nmn", "mnn")
_MONTH_SHAPES = ("Ym", "mY", "mn", "nm")
_RANGE = re.compile(r"(?<=.{8}) (?:-|–|to) (?=.{8})")
_SPLIT_YEAR = re.compile(r"(?<!\S)(?:FY ?)?(\d{4}) ?[-–/] ?(\d\d|\d{4})(?!\S)")


class Fields(NamedTuple):
    """The numbers in a date, and the `shape` that has a letter for each.

    Y is a year in full, m is a month given by its name, and n is any other number. The `unit` is "day", one
    of PERIODS_A_YEAR, or "part" for a number beside a year that may count months, quarters, weeks or days.
    """

    shape: str
    numbers: tuple[int, ...]
    unit: str


class PartOfYear(NamedTuple):
    """A month, a quarter or the like, in no year in particular. The `unit` is as in Fields."""

    unit: str
    number: int


def start_of(cell: str) -> str:
    """A cell without its flag, and of a range such as "2020-01-05 - 2020-01-11" only the start."""
    return without_flag(_RANGE.split(cell, maxsplit=1)[0])


def with_first_years(texts: Sequence[str]) -> list[str] | None:
    """The texts with only the first of their two years, if each has a split year such as 2018/19.

    >>> with_first_years(["2018/19 Apr", "Q1 2019-2020"]), with_first_years(["2011-12"])
    (['2018 Apr', 'Q1 2019'], None)
    """
    endings = set()
    for text in texts:
        found = _SPLIT_YEAR.search(text)
        if found is None or not str(int(found[1]) + 1).endswith(found[2]):
            return None
        endings.add(int(found[2]))
    may_be_a_month = len(endings) == 1 and max(endings) <= PERIODS_A_YEAR["month"]
    return None if may_be_a_month or not texts else [_SPLIT_YEAR.sub(r"\1", text) for text in texts]


def fields_of(text: str, language: Language) -> Fields | None:
    """The fields of a date that has no clock time, or None if the text is no date in this language."""
    tokens = tokens_of(without_flag(text))
    fields = _fields(tokens, language)
    if fields is None and tokens and tokens[0] in language.weekdays:  # in Spanish, "mar" is also Tuesday
        return _fields(tokens[1:], language)
    return fields


def _fields(tokens: list[str], language: Language) -> Fields | None:
    shape = ""
    numbers = []
    marks = []
    others = []
    for token in tokens:
        if token.isdecimal() and len(token) <= YEAR_DIGITS:
            shape += "Y" if len(token) == YEAR_DIGITS else "n"
            numbers.append(int(token))
        elif token in language.months or token in ROMAN:
            shape += "m"
            numbers.append(language.months.get(token) or ROMAN[token])
        elif token in language.units:
            marks.append(token)
        elif token not in language.fillers:
            others.append(token)

    if shape in DAY_SHAPES and all(
        word in language.fillers or word in language.weekdays for word in marks + others
    ):
        return Fields(shape, tuple(numbers), "day")
    if others:
        return None
    if marks:
        return _numbered_period(shape.replace("m", "n"), numbers, language.units[marks[-1]], tokens)
    if shape in _MONTH_SHAPES:
        is_roman = any(token in ROMAN for token in tokens)  # which may also count quarters
        if is_roman and "Y" not in shape:
            return None
        return Fields(shape, tuple(numbers), "part" if is_roman else "month")
    if shape in ("Yn", "nY"):
        return Fields(shape, tuple(numbers), "part")
    if shape == "nn" and len(tokens) == 2:
        return Fields(shape, tuple(numbers), "month")
    if shape == "Y" or (shape == "YY" and numbers[1] == numbers[0] + 1):
        return Fields("Y", (numbers[0],), "year")
    return None


def _numbered_period(shape: str, numbers: list[int], unit: str, tokens: list[str]) -> Fields | None:
    """A period such as 2020Q1, "week 3, 2020" or "Q1 20"."""
    if shape == "nn" and unit == "quarter":
        year_is_first = tokens[0].isdecimal() and len(tokens[0]) == 2
        shape = "Yn" if year_is_first else "nY"
    if shape not in ("Yn", "nY"):
        return None
    if unit == "month" and numbers[shape.index("n")] == ANNUAL_AVERAGE:
        return Fields("Y", (numbers[shape.index("Y")],), "year")
    if "kw" in tokens:  # a quarter in Polish, and a week in German
        unit = "part"
    return Fields(shape, tuple(numbers), unit)


def fields_of_all(texts: Sequence[str]) -> list[Fields | None]:
    """The fields of a column's distinct dates, in the language that explains the most of them."""
    examples = {tuple(_words(text)): text for text in texts}  # one date for each choice of words
    best = next(languages())
    most = 0
    for number, language in enumerate(languages(every=len(examples) <= MOST_EXAMPLES)):
        found = [fields for text in examples.values() if (fields := fields_of(text, language))]
        if number >= len(COMMON) and len(examples) < FEWEST_NAMES:
            is_spelled_out = any(len(word) > SHORTEST_ABBREVIATION for words in examples for word in words)
            found = [fields for fields in found if fields.unit == "quarter" and is_spelled_out]
        understood = len(found)
        if understood > most:
            best = language
            most = understood
        if understood == len(examples):
            break
    return [fields_of(text, best) or _in_a_common_language(text) for text in texts]


def _words(text: str) -> list[str]:
    return [token for token in tokens_of(text) if not token.isdecimal()]


def _in_a_common_language(text: str) -> Fields | None:
    for language in languages():
        fields = fields_of(text, language)
        if fields is not None or not _words(text):
            return fields
    return None


@lru_cache(4096)
def is_date(cell: str) -> bool:
    """Whether a cell has the shape of a date. It need not be a real one.

    >>> [is_date(cell) for cell in ("15.01.2020", "2020Q1", "ianuarie 2020", "дек.22", "1.5", "Store 12")]
    [True, True, True, True, False, False]
    """
    if len(cell) > LONGEST_DATE or not re.search(r"\d\d", cell):
        return False
    text = _SPLIT_YEAR.sub(r"\1", cell) if _words(cell) and with_first_years([cell]) else cell
    text = split_clock(start_of(text)).day
    if not _words(text) and not re.fullmatch(r"'?\d+( ?[-/._] ?\d+){1,2}\.?[ ,]*|\d+ \d+ \d{4} ?", text):
        return False
    fields = _in_a_common_language(text)
    if fields is None or fields.shape == "nn":  # 15-24 may be an age, and only a whole column can tell
        return False
    if fields.shape == "nnn":  # 01.00.00 is a clock time
        return fields.numbers[1] > 0 and max(fields.numbers) < 100
    return True


def parts_of_year(cells: Sequence[str], every_language: bool = False) -> list[PartOfYear | None]:
    """For cells such as "Jan", "Q2" or "IV", which name a part of any year, the unit and number of each."""
    best: list[PartOfYear | None] = [None] * len(cells)
    for language in languages(every_language):
        parts = [_part_of_year(cell, language) for cell in cells]
        if parts.count(None) < best.count(None):
            best = parts
        if None not in best:
            break
    return best


def _part_of_year(cell: str, language: Language) -> PartOfYear | None:
    if len(cell) > LONGEST_DATE or not _words(cell):
        return None
    fields = fields_of(f"{YEARS[0]} {without_flag(cell)}", language)
    if fields is None or fields.shape not in ("Yn", "Ym"):
        return None
    number = fields.numbers[1]
    return PartOfYear(fields.unit, number) if 1 <= number <= PERIODS_A_YEAR.get(fields.unit, number) else None
