"""These functions recognise numbers and gaps as people write them in the cells of a table."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

UNCALCULATED = "=formula"
"""This text stands in a workbook's cell whose formula has no stored value."""
TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
"""A column that holds only these words is read as these numbers."""
BASE = 10
"""Numbers are written in this base, so each digit multiplies their range by it."""
TWO_DIGITS = BASE**2
"""Dividing by this splits off the last two digits, such as the month of 202001 or the minutes of 930."""
DECISIVE_LEAD = 100
"""Once this many more cells prove one decimal mark than the other, the rest are not examined."""

_GAP = re.compile(
    r"|n/?a|n\.a\.|n/?d|b\.d\.|brak|н/д|nan|nat|<na>|null|none|missing|x|\[[a-z]\]|[-–—]{1,3}|\.{1,3}|…|\?|\*+"
    r"|:( ?@?[a-z]{1,3})?|#n/[ad]|#н/д|#nv|#[\w/]+[!?]"
)
"""This matches an empty cell, and marks such as NA, .., ? and #DIV/0! that stand for a missing value."""
_FOOTNOTE = r"[*†‡]+|[⁰¹²³⁴-⁹ᵃ-ᶻ⁽⁾]+\)?|\[[^\]]{1,20}\]|\((?:[^\W\d_]{1,12}\.?|\d)\)|(?<= )\d\)|[a-z]\)"
_STATUS = (  # Statistics offices mark estimates and breaks with these letters.
    r"(?<= )[bcdefinpruvz]{1,3}|(?<=[\d ])[eprfEPRF]|(?<= )(?i:prov|prel|est|rev|proj|forecast)[a-z]*\.?"
)
_FLAG = re.compile(rf"(?<=[^\s(])\s*(?:{_FOOTNOTE}|{_STATUS})$")
"""This matches what follows the value in 5.1*, 7.2 [r], 2019 (p) or 2091 e."""
_CURRENCY = re.compile(r"[$€£¥₽₹]|\s*(%|zł|lei|руб\.?|PLN|RON|EUR|USD|GBP|CHF)$|^(PLN|RON|EUR|USD|GBP|CHF) ")
"""This matches the sign or the code of a currency, and a per cent sign."""
_UNIT = re.compile(
    r"(?<=\d)(?: ?(?:°[CF]?|[kMG]?Wh?|m?V|mA|[mck]?m|[mk]?g|[hk]?Pa|m?bar|pp[mb]|m?s|Hz|m/s|km/h|dB)| K)$"
)
"""This matches a physical unit after a number."""
POWERS_OF_TEN = {
    **dict.fromkeys(["k", "K", "tys.", "тыс.", "mii"], 3),
    **dict.fromkeys(["M", "mln", "млн", "mil."], 6),
    **dict.fromkeys(["B", "bn", "mld", "млрд"], 9),
    "T": 12,
}
"""Each of these endings multiplies its number by ten to this power."""
_MULTIPLIER = re.compile(rf"(?<=\d) ?({'|'.join(map(re.escape, POWERS_OF_TEN))})$")
_NEGATIVE = re.compile(r"\(\s*\d.*\)|\d[\d., ]*-|- \d.*")
"""This matches the negative numbers of accountants: (5), 5- and - 5."""
AMBIGUOUS_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
"""This matches a number such as 1,234, whose mark may set off either decimals or thousands."""


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """Return the pattern of a number with these marks. Spaces and apostrophes may also group its digits."""
    group_mark = f"[ '’{thousands}]"
    integer = rf"(\d{{1,3}}({group_mark}\d{{2,3}})*{group_mark}\d{{3}}|\d+)"
    exponent = r"([eE][-+]?\d+)?"
    return re.compile(rf"[-+]?({integer}([{decimal}]\d*)?|[{decimal}]\d+){exponent}")


NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
"""This gives the pattern of a number for each decimal mark."""


class NumberParts(NamedTuple):
    """These are the parts of a number. "<1.5K e" has the digits 1.5, the power 3 and the flag e.

    It `is_limit`, because it only says that the value is less than 1,500.
    """

    digits: str
    power: int = 0
    unit: str = ""
    flag: str = ""
    is_limit: bool = False


class NumberStyle(NamedTuple):
    """This is what is known about how a file writes its numbers."""

    user_mark: str | None = None
    """This is the decimal mark that the user gave."""
    detected_mark: str | None = None
    """This is the decimal mark that the file's cells prove."""
    separator: str = ","
    """This stands between the cells. Semicolons often go with decimal commas."""


def without_flag(cell: str) -> str:
    """Return a cell without its flag, which is a footnote or the status letters at its end.

    >>> [without_flag(cell) for cell in ("2019 (p)", "2091 e", "5.1*", "(5)")]
    ['2019', '2091', '5.1', '(5)']
    """
    return _FLAG.sub("", cell.strip())


def split_number(cell: str) -> NumberParts:
    """Take a written number apart. If the cell is no number, its `digits` hold whatever is left of it.

    >>> parts = split_number("$1.5M e")
    >>> parts.digits, parts.power, parts.flag
    ('1.5', 6, 'e')
    """
    cell = cell.strip()
    if NUMBER_PATTERNS["."].fullmatch(cell) or NUMBER_PATTERNS[","].fullmatch(cell):
        return NumberParts(cell)
    text = without_flag(cell)
    flag = cell[len(text) :].strip()
    text = _with_plain_sign(text)

    unit = ""
    power = 0
    unit_match = _UNIT.search(text)
    multiplier_match = _MULTIPLIER.search(text)
    if unit_match:
        unit = unit_match[0].strip()
        text = text[: unit_match.start()]
    elif multiplier_match:
        power = POWERS_OF_TEN[multiplier_match[1]]
        text = text[: multiplier_match.start()]

    is_limit = re.match(r"< ?\d", text) is not None
    if is_limit:
        text = text.lstrip("< ")
    return NumberParts(text, power, unit, flag, is_limit)


def _with_plain_sign(text: str) -> str:
    """Return a number without quotes or a currency, and with an ordinary minus sign if it is negative."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    text = " ".join(text.split())
    text = re.sub(r"^=?[\"']|\"$", "", text)  # Spreadsheets write ="5" or '5 to keep a number as text.
    text = _CURRENCY.sub("", text).strip()
    if _NEGATIVE.fullmatch(text):
        return "-" + text.strip("()- ")
    return text


def is_gap(cell: str) -> bool:
    """Return whether a cell is empty or marks a missing value."""
    cell = cell.strip().lower()
    return _GAP.fullmatch(cell) is not None or _GAP.fullmatch(without_flag(cell)) is not None


def is_number(cell: str) -> bool:
    """Return whether a cell is a number with either decimal mark, or a formula that would give one."""
    digits = split_number(cell).digits
    return cell == UNCALCULATED or any(pattern.fullmatch(digits) for pattern in NUMBER_PATTERNS.values())


def detect_decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that most of the cells prove, if any does. 1,234 proves nothing.

    >>> [detect_decimal_mark(cells) for cells in (["1,234", "0,5"], ["1,234,567"], ["1,234"])]
    [',', '.', None]
    """
    points = 0
    commas = 0
    for cell in cells:
        digits = split_number(cell).digits
        if AMBIGUOUS_NUMBER.fullmatch(digits):
            continue
        if NUMBER_PATTERNS["."].fullmatch(digits):
            points += 1
        if NUMBER_PATTERNS[","].fullmatch(digits):
            commas += 1
        if abs(points - commas) > DECISIVE_LEAD:
            break
    if points == commas:
        return None
    return "." if points > commas else ","
