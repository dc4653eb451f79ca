"""This finds the numbers, such as −999, that instruments write where they have no value."""

import re
from collections.abc import Sequence

import numpy as np

from neurolab_ro.io.reader.cells.messages import option_hint
from neurolab_ro.io.reader.cells.words import cell_text
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

NO_CODES = "none"
"""A user gives this mark to say that every number in the file is a real value."""
USUAL_CODES = (
    *(-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -9999.99, -99999, -999999, -32768),
    *(99.99, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999),
)
"""Instruments and archives commonly use these codes."""
POSSIBLE_CODE = re.compile(r"-[1-9]00+|-([1-8])\1\1+|-9\.9+|-127|999?")
"""These codes are also plausible as real values: round or repeated digits, and a failed thermometer's
−127."""
MIN_REPEATS = 3
MIN_LEVELS = 10
"""A possible code must repeat, among values that vary. A column of a few set levels may well hold −100."""
MIN_POSITIVE_CODE_RATIO = 5
"""A positive code is at least this many times any real value, since real values do have long upper tails."""


def without_gap_codes(values: Array, name: str, missing: Sequence[str], notes: list[str]) -> Array:
    """Put NaN in place of the codes that the user named, and of those that no real value comes near."""
    for mark in missing:
        digits = mark.strip().replace(",", ".").replace("−", "-")
        # Only a plain number is a code. The mark "3 B" names that cell, and not every 3.
        if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", digits):
            values = np.where(values == float(digits), np.nan, values)
    if NO_CODES in missing or np.isnan(values).all():
        return values
    for find_extreme in (np.nanmin, np.nanmax):
        extreme = float(find_extreme(values))
        while _is_code(extreme, values, name):
            is_coded = values == extreme
            values = np.where(is_coded, np.nan, values)
            notes.append(
                f"Under {name}, {cell_text(extreme)} was read as a gap, {is_coded.sum():,} time(s). "
                f"If it is a real value, pass {option_hint('missing', NO_CODES)}."
            )
            extreme = float(find_extreme(values))
    return values


def _is_code(extreme: float, values: Array, name: str) -> bool:
    """Return whether a column's lowest or highest value marks a gap. If that is in doubt, ask the user."""
    is_usual_code = extreme in USUAL_CODES
    if not is_usual_code and not POSSIBLE_CODE.fullmatch(cell_text(extreme)):
        return False
    real_values = values[(values != extreme) & ~np.isnan(values) & ~np.isin(values, USUAL_CODES)]
    if len(real_values) == 0 or not _is_far(extreme, real_values):
        return False

    rows = np.flatnonzero(values == extreme)
    if is_usual_code:
        is_certain = extreme < 0 or len(rows) > 1  # A single 99.99 or 9999 may well be one large sale.
    else:
        if len(rows) < MIN_REPEATS or len(np.unique(real_values)) < MIN_LEVELS:
            return False
        comes_in_runs = np.mean(np.diff(rows) == 1) >= 1 / 2  # An instrument stays broken for a while.
        is_certain = extreme < 0 and bool(comes_in_runs)
    if is_certain:
        return True
    code = cell_text(extreme)
    how_often = "once" if len(rows) == 1 else f"{len(rows):,} times"
    raise InputError(
        f"{code} occurs {how_often} under {name}, far from every other value. If it marks a gap, pass "
        f"{option_hint('missing', code)}. If it is a real value, pass {option_hint('missing', NO_CODES)}."
    )


def _is_far(extreme: float, real_values: Array) -> bool:
    """Return whether a value is many times the others, or the only negative one, or far below them."""
    if extreme > 0:
        largest = np.abs(real_values).max()
        return bool(largest > 0 and extreme > MIN_POSITIVE_CODE_RATIO * largest)
    lowest = real_values.min()
    return bool(lowest >= 0 or extreme < lowest - np.ptp(real_values))
