"""Numbers such as −999 that instruments write where they have no value."""

import re
from collections.abc import Sequence

import numpy as np

from neurolab_ro.io.reader.cells.words import option, text_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

NO_CODES = "none"
"""The mark that a user gives to say that every number in the file is a real value."""
USUAL_CODES = (
    *(-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -9999.99, -99999, -999999, -32768),
    *(99.99, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999),
)
POSSIBLE_CODE = re.compile(r"-[1-9]00+|-([1-8])\1\1+|-9\.9+|-127|999?")
"""Codes that are also plausible as real values: round or repeated digits, and a failed thermometer's −127."""
FEWEST_REPEATS = 3
FEWEST_LEVELS = 10
"""A possible code must repeat, among values that vary. A column of a few set levels may well hold −100."""
FAR_ABOVE = 5
"""A positive code is at least this many times any real value, since real values do have long upper tails."""


def without_codes(values: Array, name: str, missing: Sequence[str], notes: list[str]) -> Array:
    """The values with NaN for the codes that the user named, and for those that no real value comes near."""
    for mark in missing:
        digits = mark.strip().replace(",", ".").replace("−", "-")  # "3 B" names that cell, and not every 3
        if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", digits):
            values = np.where(values == float(digits), np.nan, values)
    if NO_CODES in missing or np.isnan(values).all():
        return values
    for find_extreme in np.nanmin, np.nanmax:
        while _is_code(extreme := float(find_extreme(values)), values, name):
            is_coded = values == extreme
            values = np.where(is_coded, np.nan, values)
            notes.append(
                f"Under {name}, {text_of(extreme)} was read as a gap, {is_coded.sum():,} time(s). "
                f"If it is a real value, pass {option('missing', NO_CODES)}."
            )
    return values


def _is_code(extreme: float, values: Array, name: str) -> bool:
    """Whether a column's lowest or highest value marks a gap."""
    is_usual = extreme in USUAL_CODES
    if not is_usual and not POSSIBLE_CODE.fullmatch(text_of(extreme)):
        return False
    rest = values[(values != extreme) & ~np.isnan(values) & ~np.isin(values, USUAL_CODES)]
    if len(rest) == 0:
        return False
    if extreme > 0:
        is_far = extreme > FAR_ABOVE * np.abs(rest).max() > 0
    else:
        is_far = rest.min() >= 0 or extreme < rest.min() - np.ptp(rest)
    if not is_far:
        return False

    rows = np.flatnonzero(values == extreme)
    if is_usual:
        if extreme < 0 or len(rows) > 1:  # a single 99.99 or 9999 may well be one large sale
            return True
    elif len(rows) < FEWEST_REPEATS or len(np.unique(rest)) < FEWEST_LEVELS:
        return False
    elif extreme < 0 and np.mean(np.diff(rows) == 1) >= 1 / 2:  # in runs, as when an instrument is broken
        return True
    code = text_of(extreme)
    how_often = "once" if len(rows) == 1 else f"{len(rows):,} times"
    raise InputError(
        f"{code} occurs {how_often} under {name}, far from every other value. If it marks a gap, "
        f"pass {option('missing', code)}. If it is a real value, pass {option('missing', NO_CODES)}."
    )
