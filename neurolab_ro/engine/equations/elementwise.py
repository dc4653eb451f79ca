"""NumPy's functions of single numbers, written in terms of the operations of a graph."""

import math
from functools import partial
from typing import Any

import numpy as np

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.symbol import (
    FUNCTIONS,
    Symbol,
    Unsupported,
    as_condition,
    as_symbol,
    without_gradient,
)
from neurolab_ro.utils.types import Function

MULTIPLIED_POWERS = range(2, 5)
"""These powers are computed by multiplying, which is many times faster than the general method."""

OPERATIONS = (
    *("subtract", "divide", "absolute", "floor", "sqrt", "exp", "expm1", "log", "log1p"),
    *("tanh", "expit", "sin", "cos", "arctan", "erf"),
)
"""A graph has an operation of the same name for each of these functions."""


def _elementwise(operation: str, *values: Any) -> Symbol:
    return Symbol(operations.elementwise(operation, *(as_symbol(value).node for value in values)))


def _compare(operation: str, a: Any, b: Any) -> Symbol:
    return Symbol(_elementwise(operation, a, b).node, bool)


def _logical(operation: str, a: Any, b: Any) -> Symbol:
    return _compare(operation, as_condition(a), as_condition(b))


def _arithmetic(operation: str, for_conditions: str, a: Any, b: Any) -> Symbol:
    """Apply an operation. For two conditions NumPy gives a condition, so that True + True is True."""
    if as_symbol(a).is_condition and as_symbol(b).is_condition:
        return _logical(for_conditions, a, b)
    return _elementwise(operation, a, b)


def _bitwise(name: str, *values: Any) -> Any:
    if not all(as_symbol(value).is_condition for value in values):
        raise Unsupported(
            "&, |, ^ and ~ combine conditions. Put each comparison in brackets: (a > 0) & (b > 0)."
        )
    return FUNCTIONS[name](*values)


def _where(condition: Any, chosen: Any, otherwise: Any) -> Symbol:
    chosen = as_symbol(chosen)
    otherwise = as_symbol(otherwise)
    node = operations.where(as_condition(condition).node, chosen.node, otherwise.node)
    return Symbol(node, np.promote_types(chosen.dtype, otherwise.dtype))


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, Symbol) and np.ndim(exponent) == 0:
        if exponent == 0:
            return np.ones(base.shape)
        if exponent == 1:
            return base
        if exponent == 1 / 2:
            return np.sqrt(base)
        if exponent in MULTIPLIED_POWERS:
            return _power(base, exponent - 1) * base
    return _elementwise("power", base, exponent)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low = min if a_min is None else a_min
    high = max if a_max is None else a_max
    raised = a if low is None else np.maximum(a, low)
    return raised if high is None else np.minimum(raised, high)


def _logaddexp(a: Any, b: Any) -> Any:
    """Return log(eᵃ + eᵇ) without overflow. `where` picks each operand once, for the slopes at a tie."""
    is_larger = _compare("less", b, a)
    larger = _where(is_larger, a, b)
    smaller = _where(is_larger, b, a)
    maximum = np.maximum(a, b)
    return _where(abs(maximum) == np.inf, maximum, larger + np.log1p(np.exp(smaller - larger)))


def _hypot(a: Any, b: Any) -> Any:
    """Return √(a² + b²). Both are scaled first, so that the squares neither overflow nor vanish."""
    largest = without_gradient(np.maximum(np.abs(a), np.abs(b)))
    scale = _where(largest == 0, 1, largest)
    length = scale * np.sqrt((a / scale) ** 2 + (b / scale) ** 2)
    return _where(np.isinf(a) | np.isinf(b), np.inf, length)


def _floor_divide(a: Any, b: Any) -> Any:
    """Round a / b down. Where it is a whole number only by rounding, as 1 / 0.1 is, NumPy gives one less."""
    quotient = np.floor(a / b)
    is_just_below_zero = (quotient == 0) & (np.sign(a) * np.sign(b) < 0)
    return _where(np.isinf(a) & np.not_equal(b, 0), np.nan, quotient - is_just_below_zero)


def _remainder(a: Any, b: Any) -> Any:
    quotient = _floor_divide(a, b)
    return _where(quotient == 0, a, a - quotient * b)


def _sign(x: Any) -> Any:
    return _where(x > 0, 1, _where(x < 0, -1, without_gradient(x)))  # Zero and NaN stay as they are.


ELEMENTWISE: dict[str, Function] = {name: partial(_elementwise, name) for name in OPERATIONS}
ELEMENTWISE.update(
    # Arithmetic
    add=partial(_arithmetic, "add", "maximum"),
    multiply=partial(_arithmetic, "multiply", "multiply"),
    maximum=partial(_arithmetic, "maximum", "maximum"),
    minimum=partial(_arithmetic, "minimum", "multiply"),
    negative=lambda x: _elementwise("multiply", -1, x),
    positive=lambda x: x,
    reciprocal=lambda x: 1 / x,
    square=lambda x: x * x,
    power=_power,
    float_power=_power,
    fabs=abs,
    clip=_clip,
    sign=_sign,
    heaviside=lambda x, at_zero: _where(np.equal(x, 0), at_zero, np.maximum(np.sign(x), 0)),
    ceil=lambda x: -np.floor(-x),
    trunc=lambda x: _where(x < 0, np.ceil(x), np.floor(x)),
    floor_divide=_floor_divide,
    remainder=_remainder,
    hypot=_hypot,
    # Further functions of one number
    exp2=lambda x: _elementwise("power", 2, x),
    log2=lambda x: np.log(x) / math.log(2),
    log10=lambda x: np.log(x) * math.log10(math.e),
    logaddexp=_logaddexp,
    tan=lambda x: np.sin(x) / np.cos(x),
    sinh=lambda x: (np.expm1(x) - np.expm1(-x)) / 2,
    cosh=lambda x: (np.exp(x) + np.exp(-x)) / 2,
    # Conditions
    less=partial(_compare, "less"),
    less_equal=partial(_compare, "less_equal"),
    greater=lambda a, b: _compare("less", b, a),
    greater_equal=lambda a, b: _compare("less_equal", b, a),
    equal=partial(_compare, "equal"),
    not_equal=lambda a, b: _compare("equal", _compare("equal", a, b), 0),
    isnan=lambda x: x != x,
    isinf=lambda x: abs(x) == np.inf,
    isfinite=lambda x: abs(x) < np.inf,
    logical_not=lambda x: _compare("equal", x, 0),
    logical_and=partial(_logical, "multiply"),
    logical_or=partial(_logical, "maximum"),
    logical_xor=lambda a, b: as_condition(a) != as_condition(b),
    invert=partial(_bitwise, "logical_not"),
    bitwise_and=partial(_bitwise, "logical_and"),
    bitwise_or=partial(_bitwise, "logical_or"),
    bitwise_xor=partial(_bitwise, "logical_xor"),
    where=_where,
)
