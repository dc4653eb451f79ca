"""Checks on what users pass. Compiled loops check nothing, so everything goes through here first."""

import math
import sys
from collections.abc import Iterable
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed

MAX_LAG = 1_000_000
"""A longer lag is surely a slip, and its delay line would take a long time to fill."""
SEED_LIMIT = 2**31
"""A seed that is drawn at random is below this, so that it fits in a 32-bit integer."""
SHORT_ARRAY = 10_000
"""Up to this length, BLAS takes a dot product without waking its other threads."""


def check_integer(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """Return `value` as an int, provided that it is a whole number from `least` to `most`."""
    if type(value) is int and least <= value <= most:  # This is the usual case, and the quickest to test.
        return value
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > most:
        raise InputError(f"{name} is {value:,}, and the limit is {most:,}.")
    return int(value)


class _Interval(NamedTuple):
    low: float
    high: float
    includes_low: bool
    includes_high: bool


@lru_cache
def _read_interval(text: str) -> _Interval:
    low, high = text[1:-1].split(",")
    return _Interval(float(low), float(high), includes_low=text[0] == "[", includes_high=text[-1] == "]")


def check_number(name: str, value: Any, interval: str = "(-inf, inf)") -> float:
    """Return `value` as a float, provided that it lies in an interval that is written like "[0, 1)"."""
    low, high, includes_low, includes_high = _read_interval(interval)
    number = float(value) if isinstance(value, float | Real) else math.nan
    is_above = number >= low if includes_low else number > low
    is_below = number <= high if includes_high else number < high
    if not (is_above and is_below):
        raise InputError(f"{name} must be a number in {interval}, not {value!r}.")
    return number


def keeps_its_type(value: Any) -> bool:
    """Tell whether a setting is a bool or a whole number that compiled code can hold as one."""
    return isinstance(value, bool | np.bool_ | int | np.integer) and abs(int(value)) <= sys.maxsize


def check_choice(name: str, value: Any, choices: Iterable[Any]) -> None:
    """Refuse a value that is not among the choices."""
    choices = list(choices)
    if not isinstance(value, str | bool | None) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_lags(name: str, lags: Any, least: int) -> tuple[int, ...]:
    """Return the lags in rising order. The number 3 means 1, 2 and 3, and a list is taken as it is."""
    if not isinstance(lags, Iterable):
        longest = check_integer(name, lags, 0, MAX_LAG)
        return tuple(range(1, longest + 1))
    return tuple(sorted({check_integer(f"Each of {name}", lag, least, MAX_LAG) for lag in lags}))


def check_random_state(random_state: Seed) -> np.random.Generator:
    """Return the source of random numbers that a `random_state` argument stands for."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(SEED_LIMIT))
    if not isinstance(random_state, np.random.Generator | None):
        check_integer("random_state", random_state, 0)
    return np.random.default_rng(random_state)


def is_all_finite(array: Array) -> bool:
    """Tell whether an array holds no NaN and no infinity."""
    # A finite sum of squares proves it, and on a short array that is several times faster to find.
    if array.size <= SHORT_ARRAY and math.isfinite(np.vdot(array, array)):
        return True
    return bool(np.isfinite(array).all())


def check_array(name: str, values: Any, gaps: bool = False, dtype: Any = np.float64) -> Array:
    """Return `values` as a contiguous float array of finite numbers. With `gaps`, NaN is allowed too."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and hasattr(values, "to_numpy"):
            array = values.to_numpy(na_value=np.nan)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give each the same columns.") from None
    if array.dtype.kind not in "fiub":
        _refuse_other_than_numbers(name, values, array.dtype, gaps)
    if isinstance(values, np.ma.MaskedArray):
        array = np.ma.filled(values.astype(float), np.nan)
    if array.dtype != dtype or not array.flags.carray:  # That flag means contiguous and writable.
        array = (
            np.array(array, dtype=dtype, order="C") if dtype == np.float64 else _narrowed(name, array, dtype)
        )
    if not is_all_finite(array):
        _refuse_non_finite(name, np.atleast_1d(array), gaps)
    return array


def _narrowed(name: str, array: Array, dtype: Any) -> Array:
    """Return an array in a type of fewer bits, provided that its numbers fit."""
    try:
        with np.errstate(over="raise"):
            return np.array(array, dtype=dtype, order="C")
    except FloatingPointError:
        raise InputError(f"{name} holds numbers too large for {np.dtype(dtype)}. Scale it.") from None


def _refuse_other_than_numbers(name: str, values: Any, dtype: np.dtype, gaps: bool) -> None:
    """Refuse an array of text or dates. An array of Python objects passes if they are all numbers."""
    for value in np.asarray(values, dtype=object).flat:
        is_missing = value is None or type(value).__name__ == "NAType"
        if not isinstance(value, Real | np.bool_) and not (gaps and is_missing):
            raise InputError(f"{name} must hold real numbers, but it holds {value!r}. Convert or drop that.")
    if dtype.kind != "O":
        raise InputError(f"{name} must hold real numbers, but it holds {dtype!r}. Convert or drop that.")


def _refuse_non_finite(name: str, array: Array, gaps: bool) -> None:
    is_refused = np.isinf(array) if gaps else ~np.isfinite(array)
    if is_refused.any():
        what = "infinity" if np.isinf(array[is_refused][0]) else "NaN"
        row = np.argwhere(is_refused)[0, 0]
        raise InputError(f"{name} holds {what} in row {row}. Fill or drop such rows.")


def check_table(
    name: str, values: Any, columns: int | None = None, gaps: bool = False, dtype: Any = np.float64
) -> Array:
    """Return `values` with one sample a row. A flat array is one column, or one row of `columns` values."""
    array = check_array(name, values, gaps, dtype)
    if array.ndim < 2:
        is_one_row = columns not in (None, 1) and array.size == columns
        array = array.reshape((1, -1) if is_one_row else (-1, 1))
    if array.ndim > 2:
        raise InputError(f"{name} has shape {array.shape}, but must be a table with one sample a row.")
    if columns is not None and array.shape[1] != columns:
        hint = " It looks transposed." if len(array) == columns else ""
        raise InputError(
            f"{name} has shape {np.shape(values)}, but (samples, {columns}) is needed, "
            f"with one sample a row.{hint}"
        )
    return array
