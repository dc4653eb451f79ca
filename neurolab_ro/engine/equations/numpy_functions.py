"""NumPy's functions, written in terms of the operations of a graph. Importing this fills `FUNCTIONS`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.elementwise import ELEMENTWISE
from neurolab_ro.engine.equations.operations import Axes
from neurolab_ro.engine.equations.products import PRODUCTS
from neurolab_ro.engine.equations.symbol import (
    FUNCTIONS,
    HOW_TO_INDEX,
    ONLY_MOVING,
    Symbol,
    Unsupported,
    as_condition,
    as_symbol,
    symbols_in,
)

PADDING_BY_COPIES = ("edge", "reflect", "symmetric", "wrap")


def _sum(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Symbol:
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


def _any(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Symbol:
    return Symbol(_max(as_condition(a), axis, keepdims=keepdims).node, bool)


def _all(a: Symbol, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return ~_any(a == 0, axis, keepdims=keepdims)


def _cumsum(a: Any, axis: int | None = None) -> Any:
    """Add to each number the one before it, then the sum two before it, then four before, and so on."""
    if axis is None:
        return _cumsum(a.flatten(), 0)
    sums = np.swapaxes(a, axis, 0)
    reach = 1
    while reach < len(sums):
        sums = np.concatenate([sums[:reach], sums[reach:] + sums[:-reach]])
        reach *= 2
    return np.swapaxes(sums, axis, 0).copy()


def _diff(a: Any, n: int = 1, axis: int = -1) -> Any:
    differences = np.swapaxes(a, axis, 0)
    for _ in range(n):
        differences = differences[1:] - differences[:-1]
    return np.swapaxes(differences, axis, 0)


def _concatenate(arrays: Sequence[Any], axis: int | None = 0) -> Symbol:
    if axis is None:
        return _concatenate([np.ravel(array) for array in arrays])
    return Symbol(operations.concatenate([as_symbol(array).node for array in arrays], axis))


def _stack(arrays: Sequence[Any], axis: int = 0) -> Symbol:
    return _concatenate([np.expand_dims(array, axis) for array in arrays], axis)


def _hstack(arrays: Sequence[Any]) -> Symbol:
    parts = [np.atleast_1d(array) for array in arrays]
    return _concatenate(parts, axis=0 if parts[0].ndim == 1 else 1)


def _pad(array: Any, pad_width: Any, mode: Any = "constant", *, constant_values: Any = 0.0) -> Any:
    if mode in PADDING_BY_COPIES:
        return array.rearranged(lambda positions: np.pad(positions, pad_width, mode)).copy()
    if mode != "constant" or np.ndim(constant_values):
        raise Unsupported(f"Equations can pad only with one constant, or in the modes {PADDING_BY_COPIES}.")
    for axis, widths in enumerate(np.broadcast_to(pad_width, (array.ndim, 2))):
        shapes = [(*array.shape[:axis], width, *array.shape[axis + 1 :]) for width in widths]
        before, after = (np.full(shape, float(constant_values)) for shape in shapes)
        array = _concatenate([before, array, after], axis)
    return array


def _diag(v: Any) -> Any:
    return np.where(np.eye(len(v), dtype=bool), v, 0) if v.ndim == 1 else np.diagonal(v)


def _lower_triangle(shape: Sequence[int], k: int) -> Any:
    """Flag the entries up to the k-th diagonal. As in NumPy, a vector stands for a square of equal rows."""
    return np.tri(shape[-2:][0], shape[-1], k, dtype=bool)


def _rearranging(name: str, array: Any, *arguments: Any, **options: Any) -> Any:
    """Apply one of the functions that only move numbers."""
    settings = [*arguments, *options.values()]
    if name.startswith("atleast") and settings:
        raise Unsupported(f"Give np.{name} one array at a time.")
    if symbols_in(settings):
        raise Unsupported(HOW_TO_INDEX)
    if "out" in options or any(isinstance(value, str) and value.upper() in ("A", "K") for value in settings):
        raise Unsupported(f'Equations can use np.{name}, but not with out, or with the order "A" or "K".')
    function = getattr(np, name, sliding_window_view)
    return array.rearranged(lambda positions: function(positions, *arguments, **options))


FUNCTIONS.update(ELEMENTWISE | PRODUCTS)
FUNCTIONS.update({name: partial(_rearranging, name) for name in ONLY_MOVING})
FUNCTIONS.update(
    # Along axes
    sum=_sum,
    max=_max,
    amax=_max,
    min=_min,
    amin=_min,
    mean=_mean,
    var=_var,
    std=lambda a, axis=None, *, ddof=0, keepdims=False: np.sqrt(_var(a, axis, ddof=ddof, keepdims=keepdims)),
    any=_any,
    all=_all,
    norm=_norm,
    cumsum=_cumsum,
    diff=_diff,
    trace=lambda a: _sum(np.diagonal(a), -1),
    # Building arrays
    concatenate=_concatenate,
    append=lambda arr, values, axis=None: _concatenate([arr, values], axis),
    stack=_stack,
    hstack=_hstack,
    vstack=lambda arrays: _concatenate([np.atleast_2d(array) for array in arrays]),
    pad=_pad,
    diag=_diag,
    tril=lambda m, k=0: np.where(_lower_triangle(m.shape, k), m, 0),
    triu=lambda m, k=0: np.where(_lower_triangle(m.shape, k - 1), 0, m),
    copy=lambda a: a,
    zeros_like=lambda a: np.zeros(a.shape),
    ones_like=lambda a: np.ones(a.shape),
    full_like=lambda a, fill_value: np.ones(a.shape) * fill_value,
    shape=lambda a: a.shape,
    ndim=lambda a: a.ndim,
    size=lambda a: a.size,
)
