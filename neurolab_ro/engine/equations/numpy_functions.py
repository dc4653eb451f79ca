"""NumPy's functions, written in terms of the operations of a graph. Importing this fills `FUNCTIONS`."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import Subscripts
from neurolab_ro.engine.equations.operations import LETTERS, Axes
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

ELEMENTWISE = (
    *("subtract", "divide", "absolute", "floor", "sqrt", "exp", "expm1", "log", "log1p"),
    *("tanh", "expit", "sin", "cos", "arctan", "erf"),
)
REARRANGING = (
    *(np.reshape, np.ravel, np.transpose, np.matrix_transpose, np.swapaxes, np.moveaxis, np.squeeze),
    *(np.expand_dims, np.atleast_1d, np.atleast_2d, np.broadcast_to, np.flip, np.fliplr, np.flipud, np.roll),
    *(np.split, np.array_split, np.hsplit, np.vsplit, np.tile, np.repeat, np.take, np.diagonal),
    sliding_window_view,
)


def _elementwise(operation: str, *values: Any) -> Symbol:
    return Symbol(operations.elementwise(operation, *(as_symbol(value).node for value in values)))


def _compare(operation: str, a: Any, b: Any) -> Symbol:
    return Symbol(_elementwise(operation, a, b).node, is_condition=True)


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
    return Symbol(node, chosen.is_condition and otherwise.is_condition)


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
    shift = without_gradient(np.maximum(a, b))
    return shift + np.log(np.exp(a - shift) + np.exp(b - shift))


def _sum(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Symbol:
    return Symbol(operations.reduce("einsum", a.node, axis, keepdims))


def _max(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Symbol:
    return Symbol(operations.reduce("max", a.node, axis, keepdims))


def _min(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return -_max(-a, axis, keepdims=keepdims)


def _mean(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Any:
    total = _sum(a, axis, keepdims=keepdims)
    return total * (total.size / a.size)


def _var(a: Symbol, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    deviations = a - _mean(a, axis, keepdims=True)
    total = _sum(deviations**2, axis, keepdims=keepdims)
    return total / (a.size / total.size - ddof)


def _norm(x: Symbol, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Any:
    is_of_vectors = x.ndim == 1 or isinstance(axis, int)
    if ord == 1 and is_of_vectors:
        return _sum(abs(x), axis, keepdims=keepdims)
    if ord is None or (ord == 2 and is_of_vectors):
        return np.sqrt(_sum(x**2, axis, keepdims=keepdims))
    raise Unsupported("Equations can use only the Euclidean norm, and the 1-norm of a vector.")


def _cumsum(a: Symbol, axis: int | None = None) -> Any:
    if axis is None:
        return _cumsum(a.flatten(), 0)
    up_to_here = np.triu(np.ones((a.shape[axis], a.shape[axis])))
    return np.swapaxes(np.swapaxes(a, axis, -1) @ up_to_here, axis, -1)  # type: ignore[call-overload]


def _diff(a: Any, *, axis: int = -1) -> Any:
    along_first_axis = np.swapaxes(a, axis, 0)
    return np.swapaxes(along_first_axis[1:] - along_first_axis[:-1], axis, 0)


def _einsum(subscripts: str, *values: Any, optimize: Any = None) -> Symbol:
    """Multiply the operands from left to right, and sum over each axis as soon as no later one has it."""
    nodes = [as_symbol(value).node for value in values]
    parsed = _parse_subscripts(subscripts, [len(node.shape) for node in nodes])
    if len(nodes) == 1:
        return Symbol(operations.einsum(parsed, *nodes))
    product = nodes[0]
    letters = parsed.operands[0]
    for k in range(1, len(nodes)):
        pair = (letters, parsed.operands[k])
        needed = parsed.result + "".join(parsed.operands[k + 1 :])
        letters = "".join(letter for letter in dict.fromkeys(needed) if letter in "".join(pair))
        product = operations.einsum(Subscripts(pair, letters), product, nodes[k])
    return Symbol(product)


def _parse_subscripts(text: str, ranks: list[int]) -> Subscripts:
    """Return the letters of each operand and of the result, with further letters in place of "..."."""
    left, arrow, result = text.replace(" ", "").partition("->")
    written = left.split(",")
    if len(written) != len(ranks):
        raise ValueError(
            f"The subscripts {text!r} are for {len(written)} arrays, but there are {len(ranks)}."
        )
    spare = "".join(letter for letter in LETTERS if letter not in text)
    unnamed = [rank - len(letters.replace("...", "")) for letters, rank in zip(written, ranks, strict=True)]
    leading = spare[: max(0, *unnamed)]
    operands = []
    for letters, count in zip(written, unnamed, strict=True):
        operands.append(letters.replace("...", leading[len(leading) - count :]))
    if not arrow:
        counts = Counter(letter for letter in left if letter in LETTERS)
        result = "..." + "".join(sorted(letter for letter in counts if counts[letter] == 1))
    result = result.replace("...", leading)
    if len(set(result)) < len(result) or not set(result) <= set("".join(operands)):
        raise ValueError(f"Each letter of the result in {text!r} must come once, and from an operand.")
    return Subscripts(tuple(operands), result)


def _matmul(a: Any, b: Any) -> Symbol:
    left = np.shape(a)
    right = np.shape(b)
    if not left or not right or left[-1] != right[max(len(right) - 2, 0)]:
        raise ValueError(
            f"An array of shape {left} cannot be multiplied by one of shape {right}: the first needs a "
            "column for each row of the second."
        )
    rows = "i" if len(left) > 1 else ""
    columns = "j" if len(right) > 1 else ""
    return _einsum(f"...{rows}k,...k{columns}->...{rows}{columns}", a, b)


def _tensordot(a: Any, b: Any, axes: Any = 2) -> Symbol:
    if isinstance(axes, int):
        axes = (range(-axes, 0), range(axes))
    left = list(LETTERS[: np.ndim(a)])
    right = list(LETTERS[len(left) : len(left) + np.ndim(b)])
    pairs = zip(
        normalize_axis_tuple(axes[0], len(left)), normalize_axis_tuple(axes[1], len(right)), strict=True
    )
    for left_axis, right_axis in pairs:
        if np.shape(a)[left_axis] != np.shape(b)[right_axis]:
            raise ValueError(
                f"Arrays of the shapes {np.shape(a)} and {np.shape(b)} do not fit in this product."
            )
        right[right_axis] = left[left_axis]
    return _einsum(f"{''.join(left)},{''.join(right)}", a, b)


def _dot(a: Any, b: Any) -> Any:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return a * b
    return _tensordot(a, b, (-1, max(np.ndim(b) - 2, 0)))


def _concatenate(arrays: Sequence[Any], axis: int | None = 0) -> Symbol:
    if axis is None:
        return _concatenate([np.ravel(array) for array in arrays])
    return Symbol(operations.concatenate([as_symbol(array).node for array in arrays], axis))


def _stack(arrays: Sequence[Any], axis: int = 0) -> Symbol:
    return _concatenate([np.expand_dims(array, axis) for array in arrays], axis)


def _hstack(arrays: Sequence[Any]) -> Symbol:
    parts = [np.atleast_1d(array) for array in arrays]
    return _concatenate(parts, axis=0 if parts[0].ndim == 1 else 1)


def _pad(array: Symbol, pad_width: Any, mode: str = "constant", *, constant_values: float = 0.0) -> Any:
    if mode in ("edge", "reflect", "symmetric", "wrap"):
        return array.rearranged(lambda positions: np.pad(positions, pad_width, mode))  # type: ignore[call-overload]
    if mode != "constant":
        raise Unsupported(f"Equations cannot pad in the mode {mode!r}. Pad with a constant.")
    for axis, widths in enumerate(np.broadcast_to(pad_width, (array.ndim, 2))):
        shapes = [(*array.shape[:axis], width, *array.shape[axis + 1 :]) for width in widths]
        before, after = (np.full(shape, float(constant_values)) for shape in shapes)
        array = _concatenate([before, array, after], axis)
    return array


def _diag(v: Any) -> Any:
    return np.eye(len(v)) * v if v.ndim == 1 else np.diagonal(v)


def _rearranging(function: Function, symbol: Symbol, *arguments: Any, **options: Any) -> Any:
    return symbol.rearranged(lambda positions: function(positions, *arguments, **options))


FUNCTIONS.update({name: partial(_elementwise, name) for name in ELEMENTWISE})
FUNCTIONS.update({function.__name__: partial(_rearranging, function) for function in REARRANGING})
FUNCTIONS.update(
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
    sign=lambda x: 1.0 * (x > 0) - (x < 0),
    heaviside=lambda x, at_zero: _where(x == 0, at_zero, x > 0),
    ceil=lambda x: -np.floor(-x),
    trunc=lambda x: _where(x < 0, np.ceil(x), np.floor(x)),
    floor_divide=lambda a, b: np.floor(a / b),
    remainder=lambda a, b: a - np.floor(a / b) * b,
    hypot=lambda a, b: np.sqrt(a * a + b * b),
    # Further functions of one number
    exp2=lambda x: np.exp(math.log(2) * x),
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
    logical_not=lambda x: _compare("equal", x, 0),
    logical_and=partial(_logical, "multiply"),
    logical_or=partial(_logical, "maximum"),
    logical_xor=lambda a, b: as_condition(a) != as_condition(b),
    invert=partial(_bitwise, "logical_not"),
    bitwise_and=partial(_bitwise, "logical_and"),
    bitwise_or=partial(_bitwise, "logical_or"),
    bitwise_xor=partial(_bitwise, "logical_xor"),
    where=_where,
    tril=lambda m, k=0: _where(np.tri(*m.shape[-2:], k, dtype=bool), m, 0),
    triu=lambda m, k=0: _where(np.tri(*m.shape[-2:], k - 1, dtype=bool), 0, m),
    # Along axes
    sum=_sum,
    max=_max,
    amax=_max,
    min=_min,
    amin=_min,
    mean=_mean,
    var=_var,
    std=lambda *arguments, **options: np.sqrt(_var(*arguments, **options)),
    norm=_norm,
    cumsum=_cumsum,
    diff=_diff,
    trace=lambda a: _sum(_rearranging(np.diagonal, a), -1),
    # Products
    einsum=_einsum,
    matmul=_matmul,
    dot=_dot,
    tensordot=_tensordot,
    inner=lambda a, b: _tensordot(a, b, (-1, -1)),
    vecdot=lambda a, b: _einsum("...k,...k", a, b),
    outer=lambda a, b: np.ravel(a)[:, None] * np.ravel(b),
    # Building arrays
    concatenate=_concatenate,
    append=lambda arr, values, axis=None: _concatenate([arr, values], axis),
    stack=_stack,
    hstack=_hstack,
    vstack=lambda arrays: _concatenate([np.atleast_2d(array) for array in arrays]),
    pad=_pad,
    diag=_diag,
    copy=lambda a: a,
    zeros_like=lambda a: np.zeros(a.shape),
    ones_like=lambda a: np.ones(a.shape),
    full_like=lambda a, fill_value: np.ones(a.shape) * fill_value,
    shape=lambda a: a.shape,
    ndim=lambda a: a.ndim,
    size=lambda a: a.size,
)
