"""These functions take a written date apart into its numbers, before their order is known."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from neurolab_ro.io.reader.cells.clocks import split_clock
from neurolab_ro.io.reader.cells.languages import (
    COMMON_LANGUAGES,
    ROMAN_NUMERALS,
    SHORTEST_ABBREVIATION,
    Language,
    languages,
    split_tokens,
)
from neurolab_ro.io.reader.cells.numbers import without_flag

YEAR_DIGITS = 4
PLAUSIBLE_YEARS = range(1500, 2200)
"""These whole numbers are taken for years when nothing else says that they are."""
PERIODS_PER_YEAR = {"year": 1, "half": 2, "quarter": 4, "month": 12, "week": 53, "day of year": 366}
"""A year has at most this many periods of each unit."""
MONTHS_PER_YEAR = PERIODS_PER_YEAR["month"]
CENTURY = 100
"""A century has this many years, so a year that is written with two digits is less than this."""
CACHED_CELLS = 4096
"""The same cells are examined at several steps, so the answers for this many are remembered."""
PERIOD_MARKS = {"half": "H", "quarter": "Q", "month": "M", "week": "W", "day of year": "doy", "part": ""}
"""This gives the mark of each part of a year, in a date such as 2020 Q1."""
LONGEST_MONTH = 31
ANNUAL_AVERAGE = 13
"""Labour statistics give a year's average as its month M13."""
LONGEST_DATE = 60
"""No date has more characters than this."""
MIN_FOREIGN_NAMES = 3
"""Among hundreds of languages, nearly any short word names a month. Three different ones are no accident."""
MAX_WORD_COMBINATIONS = 100
"""Months and weekdays combine in 84 ways. A column with more choices of words holds no dates."""

DAY_SHAPES = ("Ynn", "nnY", "nnn", "nmY", "mnY", "Ymn", "nmn", "mnn")
"""The date of a day has one of these shapes, whose letters `DateFields` explains."""
_MONTH_SHAPES = ("Ym", "mY", "mn", "nm")
_DATE_WITHOUT_WORDS = re.compile(r"'?\d+( ?[-/._] ?\d+){1,2}\.?[ ,]*|\d+ \d+ \d{4} ?")
"""This matches two or three numbers with the separators of a date between them."""
_RANGE = re.compile(r"(?<=.{8}) (?:-|–|to) (?=.{8})")
"""This matches the dash or the "to" between two dates."""
_SPLIT_YEAR = re.compile(r"(?<!\S)(?:FY ?)?(\d{4}) ?[-–/] ?(\d\d|\d{4})(?!\S)")
"""This matches a year that spans two calendar years, such as 2018/19 or FY 2018-2019."""


class DateFields(NamedTuple):
    """These are the `numbers` in a date, and the `shape` that has a letter for each.

    Y is a year in full, m is a month given by its name, and n is any other number. So "15 Jan 2020" has the
    shape "nmY". The `unit` is "day", one of PERIODS_A_YEAR, or "part" for a number beside a year that may
    count months, quarters, weeks or days.
    """

    shape: str
    numbers: tuple[int, ...]
    unit: str


class PartOfYear(NamedTuple):
    """This is a month, a quarter or the like, in no year in particular. The `unit` is as in `DateFields`."""

    unit: str
    number: int


def start_of_range(cell: str) -> str:
    """Return a cell without its flag. Of a range such as "2020-01-05 - 2020-01-11", return the start."""
    return without_flag(_RANGE.split(cell, maxsplit=1)[0])


def with_first_years(texts: Sequence[str]) -> list[str] | None:
    """Shorten each split year such as 2018/19 to its first year. Return None unless every text has one.

    >>> with_first_years(["2018/19 Apr", "Q1 2019-2020"]), with_first_years(["2011-12"])
    (['2018 Apr', 'Q1 2019'], None)
    """
    endings = set()
    for text in texts:
        match = _SPLIT_YEAR.search(text)
        if match is None:
            return None
        next_year = int(match[1]) + 1
        if not str(next_year).endswith(match[2]):
            return None
        endings.add(int(match[2]))
    may_be_a_month = len(endings) == 1 and max(endings) <= MONTHS_PER_YEAR
    if may_be_a_month or not texts:
        return None
    return [_SPLIT_YEAR.sub(r"\1", text) for text in texts]


def parse_date_fields(text: str, language: Language) -> DateFields | None:
    """Return the fields of a date without a clock time, or None if it is no date in this language."""
    tokens = split_tokens(without_flag(text))
    fields = _fields_from_tokens(tokens, language)
    if fields is None and tokens and tokens[0] in language.weekdays:  # In Spanish, "mar" is also Tuesday.
        return _fields_from_tokens(tokens[1:], language)
    return fields


def _fields_from_tokens(tokens: list[str], language: Language) -> DateFields | None:
    """Sort a date's tokens into numbers and words, and tell from them whether it is a day or a period."""
    shape = ""
    numbers = []
    unit_words = []
    unknown_words = []
    for token in tokens:
        if token.isdecimal() and len(token) <= YEAR_DIGITS:
            shape += "Y" if len(token) == YEAR_DIGITS else "n"
            numbers.append(int(token))
        elif token in language.months:
            shape += "m"
            numbers.append(language.months[token])
        elif token in ROMAN_NUMERALS:
            shape += "m"
            numbers.append(ROMAN_NUMERALS[token])
        elif token in language.units:
            unit_words.append(token)
        elif token not in language.fillers:
            unknown_words.append(token)

    words = unit_words + unknown_words
    if shape in DAY_SHAPES and all(word in language.fillers or word in language.weekdays for word in words):
        return DateFields(shape, tuple(numbers), "day")
    if unknown_words:
        return None
    if unit_words:
        unit = language.units[unit_words[-1]]
        return _period_with_unit(shape.replace("m", "n"), numbers, unit, tokens)
    return _period_without_unit(shape, numbers, tokens)


def _period_without_unit(shape: str, numbers: list[int], tokens: list[str]) -> DateFields | None:
    """Return the fields of a period such as "Jan 2020", 2020-3, 01/20 or 2020."""
    if shape in _MONTH_SHAPES:
        is_roman = any(token in ROMAN_NUMERALS for token in tokens)  # Roman numerals may also count quarters.
        if is_roman and "Y" not in shape:
            return None
        return DateFields(shape, tuple(numbers), "part" if is_roman else "month")
    if shape in ("Yn", "nY"):
        return DateFields(shape, tuple(numbers), "part")
    if shape == "nn" and len(tokens) == 2:
        return DateFields(shape, tuple(numbers), "month")
    if shape == "Y" or (shape == "YY" and numbers[1] == numbers[0] + 1):
        return DateFields("Y", (numbers[0],), "year")
    return None


def _period_with_unit(shape: str, numbers: list[int], unit: str, tokens: list[str]) -> DateFields | None:
    """Return the fields of a period such as 2020Q1, "week 3, 2020" or "Q1 20"."""
    if shape == "nn" and unit == "quarter":
        year_is_first = tokens[0].isdecimal() and len(tokens[0]) == 2
        shape = "Yn" if year_is_first else "nY"
    if shape not in ("Yn", "nY"):
        return None
    if unit == "month" and numbers[shape.index("n")] == ANNUAL_AVERAGE:
        return DateFields("Y", (numbers[shape.index("Y")],), "year")
    if "kw" in tokens:  # This is a quarter in Polish, and a week in German.
        unit = "part"
    return DateFields(shape, tuple(numbers), unit)


def parse_all_date_fields(texts: Sequence[str]) -> list[DateFields | None]:
    """Return the fields of a column's distinct dates, in the language that explains the most of them."""
    language = _best_language(texts)
    return [parse_date_fields(text, language) or _fields_in_common_language(text) for text in texts]


def _best_language(texts: Sequence[str]) -> Language:
    """Return the first language in which the largest number of these texts are dates."""
    # Dates with the same words are understood in the same languages, so one of them stands for all.
    examples = {tuple(_words(text)): text for text in texts}
    best_language = next(languages())
    best_count = 0
    for rank, language in enumerate(languages(every=len(examples) <= MAX_WORD_COMBINATIONS)):
        attempts = [parse_date_fields(text, language) for text in examples.values()]
        understood = [fields for fields in attempts if fields is not None]
        if rank >= len(COMMON_LANGUAGES) and len(examples) < MIN_FOREIGN_NAMES:
            # So few words may fit a rare language by chance, unless they spell out "quarter".
            is_spelled_out = any(len(word) > SHORTEST_ABBREVIATION for words in examples for word in words)
            understood = [fields for fields in understood if fields.unit == "quarter" and is_spelled_out]
        if len(understood) > best_count:
            best_language = language
            best_count = len(understood)
        if best_count == len(examples):
            break
    return best_language


def _words(text: str) -> list[str]:
    return [token for token in split_tokens(text) if not token.isdecimal()]


def _fields_in_common_language(text: str) -> DateFields | None:
    """Return the fields of a date in the first of the common languages that understands it."""
    for language in languages():
        fields = parse_date_fields(text, language)
        if fields is not None or not _words(text):
            return fields
    return None


@lru_cache(CACHED_CELLS)
def is_date(cell: str) -> bool:
    """Return whether a cell has the shape of a date. It need not be a real one.

    >>> [is_date(cell) for cell in ("15.01.2020", "2020Q1", "ianuarie 2020", "дек.22", "1.5", "Store 12")]
    [True, True, True, True, False, False]
    """
    if len(cell) > LONGEST_DATE or not re.search(r"\d\d", cell):
        return False
    text = cell
    if _words(cell) and with_first_years([cell]):
        text = _SPLIT_YEAR.sub(r"\1", cell)
    text = split_clock(start_of_range(text)).day
    if not _words(text) and not _DATE_WITHOUT_WORDS.fullmatch(text):
        return False
    fields = _fields_in_common_language(text)
    if fields is None or fields.shape == "nn":  # 15-24 may be an age, and only a whole column can tell.
        return False
    if fields.shape == "nnn":  # 01.00.00 is a clock time.
        return fields.numbers[1] > 0 and max(fields.numbers) < CENTURY
    return True


def parts_of_year(cells: Sequence[str], every_language: bool = False) -> list[PartOfYear | None]:
    """Return the part of a year that each cell names, such as "Jan", "Q2" or "IV", or else None.

    All the cells are read in one language, the one that explains the most of them.
    """
    best: list[PartOfYear | None] = [None] * len(cells)
    for language in languages(every_language):
        parts = [_part_of_year(cell, language) for cell in cells]
        if parts.count(None) < best.count(None):
            best = parts
        if None not in best:
            break
    return best


def _part_of_year(cell: str, language: Language) -> PartOfYear | None:
    """Read a cell as a part of a year, by writing some year before it and reading the two as a date."""
    if len(cell) > LONGEST_DATE or not _words(cell):
        return None
    fields = parse_date_fields(f"{PLAUSIBLE_YEARS[0]} {without_flag(cell)}", language)
    if fields is None or fields.shape not in ("Yn", "Ym"):
        return None
    number = fields.numbers[1]
    is_too_high = fields.unit in PERIODS_PER_YEAR and number > PERIODS_PER_YEAR[fields.unit]
    if number < 1 or is_too_high:
        return None
    return PartOfYear(fields.unit, number)
