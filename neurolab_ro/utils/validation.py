"""Checks on what users pass. Compiled loops check nothing, so everything goes through here first."""

import math
import sys
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed

MAX_LAG = 1_000_000


def check_integer(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """`value` as an int, provided that it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > most:
        raise InputError(f"{name} is {value:,}, and the limit is {most:,}.")
    return int(value)


def check_number(name: str, value: Any, interval: str = "(-inf, inf)") -> float:
    """`value` as a float, provided that it lies in an interval written like "[0, 1)"."""
    low, high = map(float, interval[1:-1].split(","))
    given = float(value) if isinstance(value, float | Real) else math.nan
    above = given >= low if interval[0] == "[" else given > low
    below = given <= high if interval[-1] == "]" else given < high
    if not (above and below):
        raise InputError(f"{name} must be a number in {interval}, not {value!r}.")
    return given


def keeps_its_type(value: Any) -> bool:
    """Whether a setting is a bool or a whole number, and compiled code can hold it as one."""
    return isinstance(value, bool | np.bool_ | int | np.integer) and abs(int(value)) <= sys.maxsize


def check_choice(name: str, value: Any, choices: Iterable[Any]) -> None:
    """Refuse a value that is not among the choices."""
    choices = list(choices)
    if not isinstance(value, str | bool | None) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_lags(name: str, lags: Any, least: int) -> tuple[int, ...]:
    """Lags in rising order: 3 means 1, 2 and 3, and a list is exact."""
    if not isinstance(lags, Iterable):
        return tuple(range(1, check_integer(name, lags, 0, MAX_LAG) + 1))
    return tuple(sorted({check_integer(f"Each of {name}", lag, least, MAX_LAG) for lag in lags}))


def check_random_state(random_state: Seed) -> np.random.Generator:
    """The source of random numbers for a `random_state` argument."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31))
    if not isinstance(random_state, np.random.Generator | None):
        check_integer("random_state", random_state, 0)
    return np.random.default_rng(random_state)


def check_array(name: str, values: Any, gaps: bool = False) -> Array:
    """`values` as a contiguous float64 array of finite numbers; with `gaps`, NaN is allowed too."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and hasattr(values, "to_numpy"):
            array = values.to_numpy(na_value=np.nan)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give each the same columns.") from None
    if array.dtype.kind not in "fiub":
        strays = (v for v in np.asarray(values, dtype=object).flat if not isinstance(v, Real | np.bool_))
        stray = next((v for v in strays if not (gaps and _is_missing(v))), array)
        if stray is not array or array.dtype.kind != "O":
            shown = stray if stray is not array else array.dtype
            raise InputError(f"{name} must hold real numbers, but it holds {shown!r}. Convert or drop that.")
    if np.ma.is_masked(values):
        array = np.ma.filled(values.astype(float), np.nan)
    array = np.require(array, np.float64, ("C", "W", "A"))
    if not np.isfinite(array).all():
        bad = np.atleast_1d(np.isinf(array) if gaps else ~np.isfinite(array))
        if bad.any():
            what = "infinity" if np.isinf(np.atleast_1d(array)[bad][0]) else "NaN"
            raise InputError(f"{name} holds {what} in row {np.argwhere(bad)[0, 0]}. Fill or drop such rows.")
    return array


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType"


def check_table(name: str, values: Any, columns: int | None = None, gaps: bool = False) -> Array:
    """`values` with one sample a row. A flat array is one column, or one row if it has `columns` values."""
    array = check_array(name, values, gaps)
    if array.ndim < 2:
        one_row = columns not in (None, 1) and array.size == columns
        array = array.reshape((1, -1) if one_row else (-1, 1))
    if array.ndim > 2:
        raise InputError(f"{name} has shape {array.shape}, but must be a table with one sample a row.")
    if columns is not None and array.shape[1] != columns:
        hint = " It looks transposed." if len(array) == columns else ""
        raise InputError(
            f"{name} has shape {np.shape(values)}, but (samples, {columns}) is needed: a row a sample.{hint}"
        )
    return array
