"""Numbers and gaps as people write them in tables."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.words import listed, mentions, option, place_of, quoted
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

UNCALCULATED = "=formula"
"""What stands in a workbook's cell whose formula has no stored value."""
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
DECISIVE_LEAD = 100
"""Once this many more cells prove one decimal mark than the other, the rest are not examined."""
THOUSAND = 1000
APART = 10
"""Two groups of values whose medians differ by this factor are unlikely to be on one scale."""
RARE = 1 / 4
"""A mark in more than this share of a column's cells is a habit, and has its usual meaning."""
LEAP = 5
"""A change of this many usual steps is out of character for a series."""
TEMPERATURE_WORDS = r"temp|temperatur\w*|температура|kelvins?|^t$|tmin|tmax|tavg|sst"
"""Under a name with such a word, 290K is in kelvins."""

_GAP = re.compile(
    r"|n/?a|n\.a\.|n/?d|b\.d\.|brak|н/д|nan|nat|<na>|null|none|missing|x|\[[a-z]\]|[-–—]{1,3}|\.{1,3}|…|\?|\*+"
    r"|:( ?@?[a-z]{1,3})?|#n/[ad]|#н/д|#nv|#[\w/]+[!?]"
)
_FOOTNOTE = r"[*†‡]+|[⁰¹²³⁴-⁹ᵃ-ᶻ⁽⁾]+\)?|\[[^\]]{1,20}\]|\((?:[^\W\d_]{1,12}\.?|\d)\)|(?<= )\d\)|[a-z]\)"
_STATUS = (  # as statistics offices mark estimates and breaks
    r"(?<= )[bcdefinpruvz]{1,3}|(?<=[\d ])[eprfEPRF]|(?<= )(?i:prov|prel|est|rev|proj|forecast)[a-z]*\.?"
)
_FLAG = re.compile(rf"(?<=[^\s(])\s*(?:{_FOOTNOTE}|{_STATUS})$")
_CURRENCY = re.compile(r"[$€£¥₽₹]|\s*(%|zł|lei|руб\.?|PLN|RON|EUR|USD|GBP|CHF)$|^(PLN|RON|EUR|USD|GBP|CHF) ")
_UNIT = re.compile(
    r"(?<=\d)(?: ?(?:°[CF]?|[kMG]?Wh?|m?V|mA|[mck]?m|[mk]?g|[hk]?Pa|m?bar|pp[mb]|m?s|Hz|m/s|km/h|dB)| K)$"
)
_POWERS = {
    **dict.fromkeys(["k", "K", "tys.", "тыс.", "mii"], 3),
    **dict.fromkeys(["M", "mln", "млн", "mil."], 6),
    **dict.fromkeys(["B", "bn", "mld", "млрд"], 9),
    "T": 12,
}
_MULTIPLIER = re.compile(rf"(?<=\d) ?({'|'.join(map(re.escape, _POWERS))})$")
_NEGATIVE = re.compile(r"\(\s*\d.*\)|\d[\d., ]*-|- \d.*")
_MARK = re.compile(r"^(\W*\(\W*\d.*\))|(%)|\d ?([KMBT])$")
BRACKETS, PERCENT, ENDING = range(1, 4)
"""The groups of that pattern."""
_ADVICE = {
    BRACKETS: "Brackets may mean a loss or a doubt. Write it with a minus sign, or without brackets.",
    PERCENT: "Write all the values as percentages, or all as fractions.",
    ENDING: "Its letter may mean thousands or millions, or be a flag. Write the number in full.",
}
_IN_DOUBT = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    group = f"[ '’{thousands}]"
    whole = rf"(\d{{1,3}}({group}\d{{2,3}})*{group}\d{{3}}|\d+)"
    return re.compile(rf"[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


class Spelling(NamedTuple):
    """A cell taken apart. "<1.5K e" has the digits 1.5, the power 3 and the flag e, and is a limit."""

    digits: str
    power: int = 0
    unit: str = ""
    flag: str = ""
    is_limit: bool = False


class Style(NamedTuple):
    """What is known about a file's decimal mark: the one `given`, the one `seen`, and its separator."""

    given: str | None = None
    seen: str | None = None
    separator: str = ","


def without_flag(cell: str) -> str:
    """A cell without the footnote or the status letters at its end.

    >>> [without_flag(cell) for cell in ("2019 (p)", "2091 e", "5.1*", "(5)")]
    ['2019', '2091', '5.1', '(5)']
    """
    return _FLAG.sub("", cell.strip())


def spelling_of(cell: str) -> Spelling:
    cell = cell.strip()
    if _NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell):
        return Spelling(cell)
    text = without_flag(cell)
    flag = cell[len(text) :].strip()
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    text = re.sub(r"^=?[\"']|\"$", "", " ".join(text.split()))  # how spreadsheets force a text
    text = _CURRENCY.sub("", text).strip()
    if _NEGATIVE.fullmatch(text):
        text = "-" + text.strip("()- ")
    unit = ""
    power = 0
    if found := _UNIT.search(text):
        unit = found[0].strip()
        text = text[: found.start()]
    elif found := _MULTIPLIER.search(text):
        power = _POWERS[found[1]]
        text = text[: found.start()]
    is_limit = re.match(r"< ?\d", text) is not None
    return Spelling(text.lstrip("< ") if is_limit else text, power, unit, flag, is_limit)


def is_gap(cell: str) -> bool:
    cell = cell.strip().lower()
    return _GAP.fullmatch(cell) is not None or _GAP.fullmatch(without_flag(cell)) is not None


def is_number(cell: str) -> bool:
    digits = spelling_of(cell).digits
    return cell == UNCALCULATED or any(pattern.fullmatch(digits) for pattern in _NUMBER.values())


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the cells prove, if any does. 1,234 proves nothing.

    >>> decimal_mark(["1,234", "0,5"]), decimal_mark(["1,234,567"]), decimal_mark(["1,234"])
    (',', '.', None)
    """
    lead = 0
    for cell in cells:
        digits = spelling_of(cell).digits
        if not _IN_DOUBT.fullmatch(digits):
            lead += bool(_NUMBER["."].fullmatch(digits)) - bool(_NUMBER[","].fullmatch(digits))
        if abs(lead) > DECISIVE_LEAD:
            break
    if lead == 0:
        return None
    return "." if lead > 0 else ","


def as_numbers(cells: pd.Series, style: Style, notes: list[str], missing: Iterable[str] = ()) -> Array:
    """A column's values, with NaN for its gaps. A cell that is already a number stays that number.

    The column's index holds the line numbers. What the user should know is added to `notes`.
    """
    if cells.dtype.kind in "fiu":
        values = cells.to_numpy(float)
    else:
        codes, distinct = pd.factorize(cells.to_numpy(object))
        known = _values_of(distinct, str(cells.name), style, notes, missing)
        values = np.append(known, np.nan)[codes]  # an empty cell has the code −1
        marks = np.array([*map(_mark_of, distinct), 0], dtype=np.int8)[codes]
        if marks.any():
            _refuse_odd_marks(cells, values, marks)
    unreadable = np.isinf(values)
    if unreadable.any():
        row = unreadable.argmax()
        raise unreadable_cell(cells.index[row], cells.iloc[row], cells.name)
    return values


def _mark_of(cell: object) -> int:
    """BRACKETS, PERCENT or ENDING for a cell that has such a mark, and otherwise 0."""
    found = _MARK.search(cell) if isinstance(cell, str) else None
    return (found.lastindex or 0) if found else 0


def _refuse_odd_marks(cells: pd.Series, values: Array, marks: np.ndarray) -> None:
    """Refuse a mark that only some cells have, if its usual meaning puts them far from the others."""
    is_known = np.isfinite(values) & (values != 0)
    sizes = np.abs(values[is_known])
    marks = marks[is_known]
    for mark, advice in _ADVICE.items():
        has_mark = marks == mark
        if has_mark.all() or not has_mark.any():
            continue
        is_rare = has_mark.mean() <= RARE
        if mark == BRACKETS:
            leaps = np.abs(np.diff(values[is_known]))[has_mark[1:] != has_mark[:-1]]
            is_odd = is_rare and leaps.min() > LEAP * np.abs(np.diff(sizes)).mean()
        elif mark == PERCENT:
            is_odd = np.median(sizes[has_mark]) > APART * np.median(sizes[~has_mark])
        else:
            is_odd = is_rare and sizes[has_mark].min() > THOUSAND * sizes[~has_mark].max()
        if is_odd:
            odd = cells[is_known][has_mark]
            raise InputError(
                f"{place_of(odd.index[0])} has {quoted(odd.iloc[0])} under {cells.name}, unlike the values "
                f"around it. {advice} Or, to make it a gap, name it with {option('missing')}."
            )


def unreadable_cell(line: int, cell: object, name: object) -> InputError:
    if cell == UNCALCULATED:
        return InputError(
            f"{place_of(line)} has a formula under {name} whose value is not stored. Open the workbook in "
            "a spreadsheet program, let it calculate, and save it again."
        )
    return InputError(
        f"{place_of(line)} has {quoted(cell)} under {name}, where a number belongs. "
        f"Write it as a plain number or, if it marks a gap, name it with {option('missing')}."
    )


def _values_of(cells: np.ndarray, name: str, style: Style, notes: list[str], missing: Iterable[str]) -> Array:
    """The value of each distinct cell: NaN for a gap, and infinity for what cannot be read."""
    marks = {mark.strip().lower() for mark in missing}
    values = np.full(len(cells), np.nan)
    spellings = {}
    for place, cell in enumerate(cells):
        if not isinstance(cell, str):
            values[place] = cell
        elif cell.strip().lower() not in marks and not is_gap(cell):
            spellings[place] = spelling_of(cell)

    digits = [spelling.digits for spelling in spellings.values()]
    has_numbers = not np.isnan(values).all()
    mark = style.given or decimal_mark(digits) or style.seen
    mark = mark or _likely_mark(digits, name, style.separator, values[~np.isnan(values)])
    plain = str.maketrans(dict.fromkeys(",. '’", "") | {mark: "."})
    has_one_unit = len({spelling.unit for spelling in spellings.values()}) == 1
    all_end_in_k = all(cells[place].endswith("K") for place in spellings)
    is_temperature = mentions(name, TEMPERATURE_WORDS) or (all_end_in_k and mentions(name, "k"))
    for place, spelling in spellings.items():
        if is_temperature and (spelling.unit == "K" or spelling.power == _POWERS["K"]):
            spelling = spellings[place] = spelling._replace(unit="", power=0)
        elif spelling.unit == "K" and not has_one_unit:  # kelvins would be written in every cell
            spelling = spellings[place] = spelling._replace(unit="", power=_POWERS["K"])
        # "5 kg" cannot stand beside "500 g". A lone s is the flag for an office's own estimate.
        is_comparable = has_one_unit or spelling.unit in ("", "s")
        if has_numbers and "%" in cells[place]:  # a spreadsheet keeps 5% as 0.05
            is_comparable = False
        if is_comparable and _NUMBER[mark].fullmatch(spelling.digits):
            values[place] = _value(spelling, spelling.digits.translate(plain))
        else:
            values[place] = np.inf
    notes.extend(_remarks(list(spellings.values()), name))
    return values


def _value(spelling: Spelling, digits: str) -> float:
    """A value below a limit is taken as half of the limit, as is usual for measurements too small to tell."""
    if spelling.power and "e" not in digits.lower():
        value = float(f"{digits}e{spelling.power}")  # exact, which a product is not
    else:
        value = float(digits) * 10**spelling.power
    return value / 2 if spelling.is_limit else value


def _remarks(spellings: list[Spelling], name: str) -> list[str]:
    remarks = []
    if flags := sorted({spelling.flag for spelling in spellings if spelling.flag}):
        remarks.append(f"Dropped the flags under {name} ({listed(flags)}), and kept their values.")
    if limits := [spelling.digits for spelling in spellings if spelling.is_limit]:
        remarks.append(f"Under {name}, a value such as <{limits[0]} was read as half of its limit.")
    if any(spelling.power for spelling in spellings):
        remarks.append(f"Under {name}, endings such as K and M were read as thousands and millions.")
    if {spelling.power for spelling in spellings} == {_POWERS["K"]}:
        remarks.append("If K means kelvins, add (K) to the column's name.")
    return remarks


def _likely_mark(digits: list[str], name: str, separator: str, typed: Array) -> str:
    """The decimal mark of a column in which no cell proves one, or an error if either is likely.

    The `typed` cells of the column are already numbers, and show its scale.
    """
    in_doubt = [text for text in digits if _IN_DOUBT.fullmatch(text)]
    if not in_doubt:
        return "."
    as_decimals = np.median([abs(float(text.replace(",", "."))) for text in in_doubt])
    wholes = [abs(float(text)) for text in digits if re.fullmatch(r"-?[1-9]\d{0,2}", text)]
    crosses_a_thousand = bool(wholes) and np.median(wholes) > APART * as_decimals  # 987, then 1.031
    if "," in in_doubt[0]:
        is_clear = separator == "," and crosses_a_thousand
    else:
        has_hundreds = any(re.fullmatch(r"-?\d{3}", text) for text in digits)  # 950, but 45.000
        is_clear = separator != ";" and not crosses_a_thousand and not has_hundreds
    is_off_scale = len(typed) > 0 and np.median(np.abs(typed)) > APART * as_decimals
    if is_clear and not is_off_scale:
        return "."
    raise _decimals_or_thousands(in_doubt[0], name)


def refuse_thousands_points(values: Array, name: str, style: Style) -> None:
    """Refuse a column like 950, 990, 1.031, even where other cells prove that points are decimal points."""
    if style.given or style.seen != "." or not THOUSAND / 2 <= np.nanmax(values) < THOUSAND:
        return
    small = values[values < APART]
    large = values[values >= APART]
    has_only_hundreds = large.min() >= THOUSAND / 2 and not (large % 1).any()
    has_only_thousands = len(small) > 1 and 1 <= small.min() <= small.max() < 2 and (small % 1).any()
    if has_only_hundreds and has_only_thousands and np.allclose(small, small.round(3), rtol=0):
        raise _decimals_or_thousands(f"{small.max():.3f}", name)


def _decimals_or_thousands(example: str, name: str) -> InputError:
    decimals, thousands = (",", ".") if "," in example else (".", ",")
    return InputError(
        f"{example} under {name} may have decimals or thousands. If it means "
        f"{re.sub('[.,]', '', example)}, pass {option('decimal', thousands)}. "
        f"If it has three decimals, pass {option('decimal', decimals)}."
    )
