"""The words of dates in any language, from the Unicode locale data that Babel carries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import Locale, localedata
from babel.dates import tokenize_pattern
from babel.units import format_unit

from neurolab_ro.io.reader.cells.words import folded

COMMON = ("en", "ro", "pl", "ru", "uk", "de", "fr", "es", "it", "pt", "nl", "cs", "hu", "sv", "tr", "zh")
"""The languages in which a single cell is recognised. Loading all the others takes about a second, so they
are tried only on a whole column or header that nothing else explains."""
SHORTEST_ABBREVIATION = 3
ROMAN = {
    numeral: number
    for number, numeral in enumerate(
        ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"), 1
    )
}

_TOKEN = re.compile(r"\d+|[^\d\s.,/\\\-–_'’:;()°]+")
_CONTEXTS = ("format", "stand-alone")
_WIDTHS = ("wide", "abbreviated")
_UNIT_WORDS = {
    "quarter": ("q", "qtr"),
    "month": ("m",),
    "week": ("w", "wk", "cw"),
    "day of year": ("doy",),
    "half": ("h", "s", "sem", "semester", "semestrul", "polrocze", "полугодие"),
}
"""The marks of periods in codes such as 2020M01 and 2020-S1, which the locale data does not hold."""
_OTHER_FILLERS = ("st", "nd", "rd", "th", "of", "at", "t", "fy", "r", "roku", "anul", "г", "года")
_OTHER_MONTHS = {"de": {"mrz": 3}}  # as spreadsheets abbreviate it


class Language(NamedTuple):
    """The `months` by name, the `units` that words such as "quarter" mean, and words that add nothing."""

    months: dict[str, int]
    units: dict[str, str]
    fillers: frozenset[str]
    weekdays: frozenset[str]


def tokens_of(text: str) -> list[str]:
    """The numbers and words in a text.

    >>> tokens_of("Trim. II/2020")
    ['trim', 'ii', '2020']
    """
    return _TOKEN.findall(folded(text))


def languages(every: bool = False) -> Iterator[Language]:
    """The common languages and then, if asked, every other. Each is loaded when its turn comes."""
    yield from map(_language, COMMON)
    if every:
        codes = [code for code in sorted(localedata.locale_identifiers()) if "_" not in code]
        yield from map(_language, [*codes, "sr_Latn"])


@cache
def _language(code: str) -> Language:
    locale = Locale.parse(code)
    fillers = set(_OTHER_FILLERS)
    for width in "long", "medium":
        for role, text in tokenize_pattern(locale.date_formats[width].pattern):
            if role == "chars":
                fillers.update(tokens_of(str(text)))
    fillers.update(_unit_names(locale, "year") | _unit_names(locale, "month"))

    months, shared = _month_names(locale)
    fillers.update(shared)
    units = dict.fromkeys(_unit_names(locale, "week"), "week")
    for names in _name_lists(locale.quarters):
        words = [{token for token in tokens_of(name) if not _is_numeral(token)} for name in names.values()]
        units.update(dict.fromkeys(set.intersection(*words), "quarter"))
        if all(any(map(_is_numeral, tokens_of(name))) for name in names.values()):
            fillers.update(*words)  # the endings of ordinal numbers
    for unit, words_of_unit in _UNIT_WORDS.items():
        units.update(dict.fromkeys(words_of_unit, unit))

    weekdays = {
        token for names in _name_lists(locale.days) for name in names.values() for token in tokens_of(name)
    }
    return Language(months | _OTHER_MONTHS.get(code, {}), units, frozenset(fillers), frozenset(weekdays))


def _month_names(locale: Locale) -> tuple[dict[str, int], set[str]]:
    """Each word, or start of a word, that names one month; and the words that several months' names share."""
    whole = defaultdict(set)
    starts = defaultdict(set)
    for names in _name_lists(locale.months):
        for month, name in names.items():
            for word in tokens_of(name):
                if not _is_numeral(word):
                    whole[word].add(month)
                    for length in range(SHORTEST_ABBREVIATION, len(word)):
                        starts[word[:length]].add(month)
    months = {word: min(found) for word, found in (starts | whole).items() if len(found) == 1}
    return months, {word for word, found in whole.items() if len(found) > 1}


def _name_lists(names: localedata.LocaleDataDict) -> list[dict[int, str]]:
    return [dict(names[context][width]) for context in _CONTEXTS for width in _WIDTHS]


def _unit_names(locale: Locale, unit: str) -> set[str]:
    """The word for a unit of time, in the singular and the plural."""
    phrases = [format_unit(count, f"duration-{unit}", "long", locale=locale) for count in (1, 2)]
    return {token for phrase in phrases for token in tokens_of(phrase) if not token.isdecimal()}


def _is_numeral(token: str) -> bool:
    return token.isdecimal() or token in ROMAN
