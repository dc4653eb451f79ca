"""This collects the words of dates in any language, from the Unicode locale data that Babel carries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import Locale, localedata
from babel.dates import tokenize_pattern
from babel.units import format_unit

from neurolab_ro.io.reader.cells.words import normalize_name

COMMON_LANGUAGES = (
    "en", "ro", "pl", "ru", "uk", "de", "fr", "es", "it", "pt", "nl", "cs", "hu", "sv", "tr", "zh"
)  # fmt: skip
"""A single cell is recognised in these languages. Loading all the others takes about a second, so they are
tried only on a whole column or header that nothing else explains."""
SHORTEST_ABBREVIATION = 3
"""A month's name may be cut to this many letters, as in Jan."""
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
ROMAN_NUMERALS = {numeral: number for number, numeral in enumerate(_NUMERALS, 1)}
"""Months and quarters are also written as these Roman numerals, as in 15 I 2020."""

_TOKEN = re.compile(r"\d+|[^\d\s.,/\\\-–_'’:;()°]+")
_CONTEXTS = ("format", "stand-alone")
_WIDTHS = ("wide", "abbreviated")
"""The locale data spells each name as in a date and as it stands alone, in full and abbreviated."""
_UNIT_WORDS = {
    "quarter": ("q", "qtr"),
    "month": ("m",),
    "week": ("w", "wk", "cw"),
    "day of year": ("doy",),
    "half": ("h", "s", "sem", "semester", "semestrul", "polrocze", "полугодие"),
}
"""These mark the periods in codes such as 2020M01 and 2020-S1. The locale data does not hold them."""
_OTHER_FILLERS = ("st", "nd", "rd", "th", "of", "at", "t", "fy", "r", "roku", "anul", "г", "года")
_OTHER_MONTHS = {"de": {"mrz": 3}}  # German spreadsheets abbreviate March so.


class Language(NamedTuple):
    """These are the words that a language uses in dates."""

    months: dict[str, int]
    """This gives the number of the month for each name and abbreviation."""
    units: dict[str, str]
    """This gives the unit, such as "quarter", that a word or a letter stands for."""
    fillers: frozenset[str]
    """These words add nothing to a date, like "th" and "of" in "15th of January"."""
    weekdays: frozenset[str]


class MonthWords(NamedTuple):
    """Most words name one month, which `numbers` gives. The `shared` words occur in several months' names."""

    numbers: dict[str, int]
    shared: set[str]


def split_tokens(text: str) -> list[str]:
    """Return the numbers and words in a text.

    >>> split_tokens("Trim. II/2020")
    ['trim', 'ii', '2020']
    """
    return _TOKEN.findall(normalize_name(text))


def languages(every: bool = False) -> Iterator[Language]:
    """Yield the common languages and then, if asked, every other. Each is loaded when its turn comes."""
    yield from map(_load_language, COMMON_LANGUAGES)
    if every:
        codes = [code for code in sorted(localedata.locale_identifiers()) if "_" not in code]
        yield from map(_load_language, [*codes, "sr_Latn"])


@cache
def _load_language(code: str) -> Language:
    """Collect the words of the language that has this code, such as "ro"."""
    locale = Locale.parse(code)
    month_words = _month_words(locale)
    months = month_words.numbers | _OTHER_MONTHS.get(code, {})
    fillers = _filler_words(locale) | month_words.shared
    weekdays = set()
    for names in _name_lists(locale.days):
        for name in names.values():
            weekdays.update(split_tokens(name))
    return Language(months, _unit_words(locale), frozenset(fillers), frozenset(weekdays))


def _filler_words(locale: Locale) -> set[str]:
    """Return the words that a language puts among the numbers of a date, and that say nothing about it."""
    fillers = set(_OTHER_FILLERS) | _unit_names(locale, "year") | _unit_names(locale, "month")
    for width in ("long", "medium"):
        for role, text in tokenize_pattern(locale.date_formats[width].pattern):
            if role == "chars":  # This is literal text in the format, and not a field.
                fillers.update(split_tokens(str(text)))
    for names in _name_lists(locale.quarters):
        if all(any(map(_is_numeral, split_tokens(name))) for name in names.values()):
            for name in names.values():
                fillers.update(_words_without_numerals(name))  # These include the endings of 1st and 2nd.
    return fillers


def _unit_words(locale: Locale) -> dict[str, str]:
    """Return the unit that each word for a week, a quarter or another part of a year stands for."""
    units = dict.fromkeys(_unit_names(locale, "week"), "week")
    for names in _name_lists(locale.quarters):
        # The word for a quarter is the one that the names of all four have in common.
        words_of_each = [_words_without_numerals(name) for name in names.values()]
        units.update(dict.fromkeys(set.intersection(*words_of_each), "quarter"))
    for unit, words in _UNIT_WORDS.items():
        units.update(dict.fromkeys(words, unit))
    return units


def _month_words(locale: Locale) -> MonthWords:
    """Return each word, or start of a word, that names one month, and the words that several months share."""
    months_by_word = defaultdict(set)
    months_by_prefix = defaultdict(set)
    for names in _name_lists(locale.months):
        for month, name in names.items():
            for word in _words_without_numerals(name):
                months_by_word[word].add(month)
                for length in range(SHORTEST_ABBREVIATION, len(word)):
                    months_by_prefix[word[:length]].add(month)
    candidates = months_by_prefix | months_by_word
    numbers = {word: min(months) for word, months in candidates.items() if len(months) == 1}
    shared = {word for word, months in months_by_word.items() if len(months) > 1}
    return MonthWords(numbers, shared)


def _words_without_numerals(name: str) -> set[str]:
    return {token for token in split_tokens(name) if not _is_numeral(token)}


def _name_lists(names: localedata.LocaleDataDict) -> list[dict[int, str]]:
    """Return every spelling of the months, quarters or weekdays, each as their names by number."""
    return [dict(names[context][width]) for context in _CONTEXTS for width in _WIDTHS]


def _unit_names(locale: Locale, unit: str) -> set[str]:
    """Return the word for a unit of time, in the singular and the plural."""
    phrases = [format_unit(count, f"duration-{unit}", "long", locale=locale) for count in (1, 2)]
    return {token for phrase in phrases for token in split_tokens(phrase) if not token.isdecimal()}


def _is_numeral(token: str) -> bool:
    return token.isdecimal() or token in ROMAN_NUMERALS
