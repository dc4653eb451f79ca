"""These functions turn a column of cells into numbers, and refuse a column whose meaning is in doubt."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import describe_location, join_names, option_hint, quote_cell
from neurolab_ro.io.reader.cells.numbers import (
    AMBIGUOUS_NUMBER,
    BASE,
    NUMBER_PATTERNS,
    POWERS_OF_TEN,
    UNCALCULATED,
    NumberParts,
    NumberStyle,
    detect_decimal_mark,
    is_gap,
    split_number,
)
from neurolab_ro.io.reader.cells.words import mentions
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

THOUSAND = 1000
SCALE_FACTOR = 10
"""Two groups of values whose medians differ by this factor are unlikely to be on one scale."""
MAX_RARE_SHARE = 1 / 4
"""A symbol in more than this share of a column's cells is a habit, and has its usual meaning."""
JUMP_STEPS = 5
"""A change of this many average steps is out of character for a series."""
GROUP_DIGITS = 3
"""A thousands separator is followed by this many digits."""
TEMPERATURE_WORDS = r"temp|temperatur\w*|температура|kelvins?|^t$|tmin|tmax|tavg|sst"
"""Under a name with such a word, 290K is in kelvins."""

NO_SYMBOL = 0
BRACKETS = 1
PERCENT = 2
LETTER = 3
_SYMBOL = re.compile(r"^(\W*\(\W*\d.*\))|(%)|\d ?([KMBT])$")
"""This finds the symbols in (5), 5% and 5K. The three codes above are the numbers of its groups."""
_SYMBOL_ADVICE = {
    BRACKETS: "Brackets may mean a loss or a doubt. Write it with a minus sign, or without brackets.",
    PERCENT: "Write all the values as percentages, or all as fractions.",
    LETTER: "Its letter may mean thousands or millions, or be a flag. Write the number in full.",
}


def has_number_type(cells: pd.Series) -> bool:
    """Return whether a column already holds floats or integers, so that no text is left to read."""
    return cells.dtype.kind in "fiu"


def parse_numbers(
    cells: pd.Series, style: NumberStyle, notes: list[str], missing: Iterable[str] = ()
) -> Array:
    """Return a column's values, with NaN for its gaps. A cell that is already a number stays that number.

    The column's index holds the line numbers, and `missing` holds the user's own marks for gaps. What the
    user should know is added to `notes`.
    """
    if has_number_type(cells):
        values = cells.to_numpy(float)
    else:
        # Each distinct cell is read once. An empty cell has the code −1, which picks the appended item.
        codes, distinct = pd.factorize(cells.to_numpy(object))
        distinct_values = _parse_distinct_cells(distinct, str(cells.name), style, notes, missing)
        values = np.append(distinct_values, np.nan)[codes]
        symbols = np.array([*map(_find_symbol, distinct), NO_SYMBOL], dtype=np.int8)[codes]
        if symbols.any():
            _refuse_doubtful_symbols(cells, values, symbols)
    is_unreadable = np.isinf(values)
    if is_unreadable.any():
        row = is_unreadable.argmax()
        raise unreadable_cell_error(cells.index[row], cells.iloc[row], cells.name)
    return values


def _parse_distinct_cells(
    cells: np.ndarray, name: str, style: NumberStyle, notes: list[str], missing: Iterable[str]
) -> Array:
    """Return the value of each cell: NaN for a gap, and infinity for what cannot be read."""
    gap_marks = {mark.strip().lower() for mark in missing}
    values = np.full(len(cells), np.nan)
    written = {}
    for position, cell in enumerate(cells):
        if not isinstance(cell, str):
            values[position] = cell
        elif cell.strip().lower() not in gap_marks and not is_gap(cell):
            written[position] = split_number(cell)

    stored_numbers = values[~np.isnan(values)]
    digits = [parts.digits for parts in written.values()]
    mark = style.user_mark or detect_decimal_mark(digits) or style.detected_mark
    if mark is None:
        mark = _likely_decimal_mark(digits, name, style.separator, stored_numbers)
    # This table deletes the thousands separators, and makes the decimal mark a point.
    to_python_digits = str.maketrans(dict.fromkeys(",. '’", "") | {mark: "."})

    has_one_unit = len({parts.unit for parts in written.values()}) == 1
    all_end_in_k = all(cells[position].endswith("K") for position in written)
    is_temperature = mentions(name, TEMPERATURE_WORDS) or (all_end_in_k and mentions(name, "k"))
    for position in written:
        parts = _interpret_k(written[position], is_temperature, has_one_unit)
        written[position] = parts
        # "5 kg" cannot stand beside "500 g". A lone s is the flag for an office's own estimate.
        is_comparable = has_one_unit or parts.unit in ("", "s")
        if len(stored_numbers) > 0 and "%" in cells[position]:  # A spreadsheet stores 5% as 0.05.
            is_comparable = False
        if is_comparable and NUMBER_PATTERNS[mark].fullmatch(parts.digits):
            values[position] = _value(parts, parts.digits.translate(to_python_digits))
        else:
            values[position] = np.inf
    notes.extend(_notes_on_spelling(list(written.values()), name))
    return values


def _interpret_k(parts: NumberParts, is_temperature: bool, has_one_unit: bool) -> NumberParts:
    """Decide whether the K of a number means kelvins or thousands."""
    if is_temperature and (parts.unit == "K" or parts.power == POWERS_OF_TEN["K"]):
        return parts._replace(unit="", power=0)
    if parts.unit == "K" and not has_one_unit:  # Kelvins would be written in every cell.
        return parts._replace(unit="", power=POWERS_OF_TEN["K"])
    return parts


def _value(parts: NumberParts, digits: str) -> float:
    """Return the value of a number, whose `digits` are written as Python reads them.

    A value below a limit is taken as half of the limit, as is usual for measurements too small to tell.
    """
    if parts.power != 0 and "e" not in digits.lower():
        value = float(
            f"{digits}e{parts.power}"
        )  # This is rounded once, and a product would be rounded twice.
    else:
        value = float(digits) * BASE**parts.power
    return value / 2 if parts.is_limit else value


def _notes_on_spelling(numbers: list[NumberParts], name: str) -> list[str]:
    """Return the notes that tell the user how flags, limits and endings such as K were read."""
    flags = sorted({parts.flag for parts in numbers if parts.flag})
    limits = [parts.digits for parts in numbers if parts.is_limit]
    powers = {parts.power for parts in numbers}
    notes = []
    if flags:
        notes.append(f"Dropped the flags under {name} ({join_names(flags)}), and kept their values.")
    if limits:
        notes.append(f"Under {name}, a value such as <{limits[0]} was read as half of its limit.")
    if any(powers):
        notes.append(f"Under {name}, endings such as K and M were read as thousands and millions.")
    if powers == {POWERS_OF_TEN["K"]}:
        notes.append("If K means kelvins, add (K) to the column's name.")
    return notes


def _find_symbol(cell: object) -> int:
    """Return BRACKETS, PERCENT or LETTER for a cell that has such a symbol, and otherwise NO_SYMBOL."""
    match = _SYMBOL.search(cell) if isinstance(cell, str) else None
    if match is None or match.lastindex is None:
        return NO_SYMBOL
    return match.lastindex


def _refuse_doubtful_symbols(cells: pd.Series, values: Array, symbols: np.ndarray) -> None:
    """Refuse a symbol that only some cells have, if its usual meaning puts them far from the others."""
    is_compared = np.isfinite(values) & (values != 0)
    for symbol, advice in _SYMBOL_ADVICE.items():
        has_symbol = symbols[is_compared] == symbol
        if has_symbol.all() or not has_symbol.any():
            continue
        if _stand_apart(values[is_compared], has_symbol, symbol):
            doubtful = cells[is_compared][has_symbol]
            raise InputError(
                f"{describe_location(doubtful.index[0])} has {quote_cell(doubtful.iloc[0])} under "
                f"{cells.name}, unlike the values around it. {advice} Or, to make it a gap, name it with "
                f"{option_hint('missing')}."
            )


def _stand_apart(values: Array, has_symbol: np.ndarray, symbol: int) -> bool:
    """Return whether the values that were written with a symbol lie far from those that were not."""
    sizes = np.abs(values)
    if symbol == PERCENT:
        return bool(np.median(sizes[has_symbol]) > SCALE_FACTOR * np.median(sizes[~has_symbol]))
    if has_symbol.mean() > MAX_RARE_SHARE:
        return False
    if symbol == LETTER:
        return bool(sizes[has_symbol].min() > THOUSAND * sizes[~has_symbol].max())
    sign_changes = has_symbol[1:] != has_symbol[:-1]
    jumps = np.abs(np.diff(values))[sign_changes]
    average_step = np.abs(np.diff(sizes)).mean()
    return bool(jumps.min() > JUMP_STEPS * average_step)


def _likely_decimal_mark(digits: list[str], name: str, separator: str, stored_numbers: Array) -> str:
    """Return the decimal mark of a column in which no cell proves one. Refuse it if either is likely.

    The `stored_numbers` are the cells of the column that a workbook stores as numbers. They show its scale.
    """
    ambiguous = [text for text in digits if AMBIGUOUS_NUMBER.fullmatch(text)]
    if not ambiguous:
        return "."
    size_as_decimals = np.median([abs(float(text.replace(",", "."))) for text in ambiguous])
    much_larger = SCALE_FACTOR * size_as_decimals
    integers = [abs(float(text)) for text in digits if re.fullmatch(r"-?[1-9]\d{0,2}", text)]
    crosses_a_thousand = bool(integers) and np.median(integers) > much_larger  # 987 is followed by 1.031.
    if "," in ambiguous[0]:
        is_clear = separator == "," and crosses_a_thousand
    else:
        has_hundreds = any(re.fullmatch(r"-?\d{3}", text) for text in digits)  # 950 stands beside 45.000.
        is_clear = separator != ";" and not crosses_a_thousand and not has_hundreds
    is_off_scale = len(stored_numbers) > 0 and np.median(np.abs(stored_numbers)) > much_larger
    if is_clear and not is_off_scale:
        return "."
    raise _decimals_or_thousands_error(ambiguous[0], name)


def refuse_thousands_points(values: Array, name: str, style: NumberStyle) -> None:
    """Refuse a column like 950, 990, 1.031, even where other cells prove that points are decimal points."""
    if style.user_mark is not None or style.detected_mark != ".":
        return
    if not THOUSAND / 2 <= np.nanmax(values) < THOUSAND:
        return
    small = values[values < SCALE_FACTOR]
    large = values[values >= SCALE_FACTOR]
    large_are_hundreds = large.min() >= THOUSAND / 2 and not (large % 1).any()
    small_may_be_thousands = len(small) > 1 and 1 <= small.min() <= small.max() < 2 and (small % 1).any()
    small_have_three_decimals = np.allclose(small, small.round(GROUP_DIGITS), rtol=0)
    if large_are_hundreds and small_may_be_thousands and small_have_three_decimals:
        raise _decimals_or_thousands_error(f"{small.max():.3f}", name)


def _decimals_or_thousands_error(example: str, name: str) -> InputError:
    """Return the error that asks whether a number such as 1,234 has decimals or thousands."""
    written_mark = "," if "," in example else "."
    other_mark = "." if written_mark == "," else ","
    return InputError(
        f"{example} under {name} may have decimals or thousands. If it means "
        f"{re.sub('[.,]', '', example)}, pass {option_hint('decimal', other_mark)}. "
        f"If it has three decimals, pass {option_hint('decimal', written_mark)}."
    )


def unreadable_cell_error(line: int, cell: object, name: object) -> InputError:
    """Return the error for a cell that should be a number and is not."""
    if cell == UNCALCULATED:
        return InputError(
            f"{describe_location(line)} has a formula under {name} whose value is not stored. Open the "
            "workbook in a spreadsheet program, let it calculate, and save it again."
        )
    return InputError(
        f"{describe_location(line)} has {quote_cell(cell)} under {name}, where a number belongs. "
        f"Write it as a plain number or, if it marks a gap, name it with {option_hint('missing')}."
    )
