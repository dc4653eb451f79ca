"""The stand-in for an array. It has a shape and no numbers, and records what is done to it."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import Node, computed, constant
from neurolab_ro.utils.types import Function, Shape

FUNCTIONS: dict[str, Function] = {}
"""For the name of each of NumPy's functions that equations may use, what it does to symbols."""
ONLY_MOVING = (
    *("reshape", "ravel", "transpose", "matrix_transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims"),
    *("atleast_1d", "atleast_2d", "broadcast_to", "flip", "fliplr", "flipud", "roll", "tile", "repeat"),
    *("split", "array_split", "hsplit", "vsplit", "take", "diagonal", "sliding_window_view"),
)
"""These functions only move numbers, and so keep their type."""

decide_branch: ContextVar[Callable[[Node], bool] | None] = ContextVar("decide_branch", default=None)
"""While a neuron is read, this says which way each `if` goes. In other equations, `if` is refused."""

_METHODS = (
    *("sum", "mean", "var", "std", "max", "min", "cumsum", "dot", "trace", "any", "all"),
    *("ravel", "squeeze", "swapaxes", "repeat", "take", "diagonal"),
)
"""These methods of an array do what NumPy's function of the same name does."""
_FROM_SUBMODULES = (np.linalg.norm, sliding_window_view)
"""Other functions of submodules are refused. Some, such as np.linalg.trace, differ from their namesakes."""
_KNOW_CONDITIONS = ("where", "add", "multiply", "invert", "bitwise_", "logical_")
"""The functions whose names begin like this are given conditions as they are. The others get 0 and 1."""
_MAKE_FRACTIONS = ("reciprocal", "full_like", "pad")
"""Given whole numbers, NumPy cuts the fractions off the results of these functions."""
_COUNTING = ("add", "subtract", "negative")
"""A neuron works on single numbers, for which True + True is 2. For arrays it is True."""
_TYPES = {"b": np.dtype(bool), "i": np.dtype(int), "u": np.dtype(int), "f": np.dtype(float)}


class Unsupported(TypeError):
    """Equations have done something that cannot be recorded."""


class Symbol(NDArrayOperatorsMixin):
    """An array whose numbers are not known yet. NumPy hands every operation on it back to this class.

    A tape holds only floats. The `dtype` says whether they stand for floats, whole numbers or conditions.
    """

    def __init__(self, node: Node, dtype: DTypeLike = float) -> None:
        self._node: Node | None = node
        self.dtype = _TYPES[np.dtype(dtype).kind]
        self._relatives: list[Symbol] = []
        """The symbols that would share their memory if they were arrays, as a slice and its array do."""

    @property
    def node(self) -> Node:
        """The node that gives this array's numbers."""
        if self._node is None:
            raise Unsupported(
                "This array shares its numbers with one that was changed in place. Write a = a + b there, "
                "and not a += b."
            )
        return self._node

    @property
    def is_condition(self) -> bool:
        return self.dtype.kind == "b"

    @property
    def shape(self) -> Shape:
        return self.node.shape

    @property
    def ndim(self) -> int:
        return len(self.node.shape)

    @property
    def size(self) -> int:
        return self.node.size

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("A single number has no length.")
        return self.shape[0]

    def __iter__(self) -> Iterator["Symbol"]:
        return iter([self[k] for k in range(len(self))])

    def __repr__(self) -> str:
        return f"<an array of shape {self.shape}, whose numbers are not known while the equations are read>"

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        if "out" not in options:
            return _call(ufunc, name, operands, options)
        [target, *_] = options.pop("out")
        if not isinstance(target, Symbol):
            raise Unsupported("This array cannot be changed in place. Write a = a + b, and not a += b.")
        options.pop("axes", None)  # NumPy adds this to a @= b.
        return target._overwritten(as_symbol(_call(ufunc, name, operands, options)))

    def __array_function__(self, function: Function, types: Any, arguments: Any, options: Any) -> Any:
        name = function.__name__
        if getattr(np, name, None) is not function and function not in _FROM_SUBMODULES:
            name = f"{function.__module__.removeprefix('numpy.')}.{name}"
        return _call(function, name, arguments, options)

    def _overwritten(self, result: "Symbol") -> "Symbol":
        """Carry out `a += b`. Every other name of this array sees the change, and its slices are spoiled."""
        if not self.shape or decide_branch.get() is not None:
            return result  # A single number never changes: its name moves on to the result.
        if result.shape != self.shape:
            raise ValueError(f"An array of shape {self.shape} cannot hold a result of shape {result.shape}.")
        for relative in self._relatives:
            relative._node = None
        self._relatives = []
        self._node = result.node
        return self

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return lambda *arguments, **options: getattr(np, name)(self, *arguments, **options)
        if not name.startswith("_") and hasattr(np.ndarray, name):
            raise Unsupported(f"Equations cannot use .{name}. {_WHAT_IS_SUPPORTED}")
        raise AttributeError(f"An array has no attribute {name!r}.")

    def rearranged(self, function: Function) -> Any:
        """Return the result of a function that only moves the numbers: one symbol, or a list of them."""
        moved = operations.rearrange(self.node, function)
        if isinstance(moved, list):
            return [self._relative(node) for node in moved]
        return self._relative(moved)

    def _relative(self, node: Node) -> "Symbol":
        """Return the symbol of some of this one's numbers."""
        symbol = Symbol(node, self.dtype)
        if symbol.shape:
            self._relatives = self._relatives or [self]
            self._relatives.append(symbol)
            symbol._relatives = self._relatives
        return symbol

    def copy(self) -> "Symbol":
        return Symbol(self.node, self.dtype)

    def reshape(self, *shape: Any, order: str = "C") -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape, order=order)  # type: ignore[call-overload]

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return np.clip(self, min, max)

    def transpose(self, *axes: Any) -> Any:
        return self.rearranged(lambda positions: positions.transpose(*axes))

    def flatten(self) -> Any:
        return self.reshape(-1).copy()

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def mT(self) -> Any:
        return self.rearranged(np.matrix_transpose)

    def astype(self, dtype: Any) -> Any:
        """Return the numbers as floats, as conditions, or cut to whole numbers, which can be indices."""
        if np.dtype(dtype) not in (bool, np.int32, np.int64, np.float32, np.float64):
            raise Unsupported(f"Equations cannot make numbers of {np.dtype(dtype)}. Use float, int or bool.")
        kind = np.dtype(dtype).kind
        if kind == "b":
            return as_condition(self).copy()
        if kind == "i" and self.dtype.kind == "f":
            return Symbol(FUNCTIONS["trunc"](self).node, dtype)
        return Symbol(self.node, dtype)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Symbol) and index.dtype.kind == "i":
            return Symbol(operations.lookup(self.node, index.node), self.dtype)
        parts = index if isinstance(index, tuple) else (index,)
        if any(isinstance(part, Symbol) for part in parts):
            raise Unsupported(HOW_TO_INDEX)
        return self.rearranged(lambda positions: positions[index])

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise Unsupported(f"An array cannot be changed in place. {_BUILD_AN_ARRAY}")

    def __bool__(self) -> bool:
        decide = decide_branch.get()
        if decide is None:
            raise Unsupported(
                "Python's if, while, and, or, max and min need the numbers, which are not known while the "
                "equations are read. Use np.where(condition, a, b), &, |, np.maximum or np.minimum."
            )
        return decide(as_condition(self).node)

    def __float__(self) -> NoReturn:
        raise Unsupported(
            "This needs a plain number, but the numbers are not known while the equations are read. Use "
            f"NumPy's functions in place of float, int and those of math. {_BUILD_AN_ARRAY}"
        )

    __int__ = __float__

    def __round__(self, digits: Any = None) -> NoReturn:
        raise Unsupported("Equations cannot use round. np.floor(a + 0.5) gives the nearest whole number.")

    def __index__(self) -> NoReturn:
        raise Unsupported(
            f"A length, a position or an axis cannot depend on the data. {HOW_TO_INDEX} For the larger of "
            "two arrays, write np.maximum(a, b), and not np.max(a, b)."
        )

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        if self.dtype.kind == "i":
            raise Unsupported(f"{HOW_TO_INDEX} For one-hot rows, write x[:, None] == np.arange(n).")
        raise Unsupported(
            "This needs a plain array, but the numbers are not known while the equations are read. Use "
            f"NumPy's own functions, and leave out np.array. {_BUILD_AN_ARRAY}"
        )


HOW_TO_INDEX = (
    "An index that depends on the data can only choose whole rows of an input or a parameter, as in "
    "table[x.astype(int)]. To choose by a condition, write np.where(condition, a, b)."
)
_BUILD_AN_ARRAY = "To build an array from parts, use np.stack, np.concatenate or np.where."
_WHAT_IS_SUPPORTED = (
    "They may use arithmetic, @, np.einsum, elementwise functions such as np.exp, sums, means, maxima, "
    "np.where, slices, reshapes, transposes and np.concatenate. For anything else, write a subclass of "
    "nl.Layer with its own forward and backward."
)


def _call(function: Function, name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    """Do to symbols what one of NumPy's functions would do to arrays."""
    if name not in FUNCTIONS:
        raise Unsupported(f"Equations cannot use np.{name}. {_WHAT_IS_SUPPORTED}")
    symbols = symbols_in([*arguments, *options.values()])
    if name in ONLY_MOVING or all(symbol.dtype.kind == "f" for symbol in symbols):
        return _record(name, arguments, options)
    if name in _COUNTING and decide_branch.get() is not None:
        return _record(name, _each_symbol(_as_floats, arguments), options)

    # Conditions and whole numbers have many special cases. So NumPy itself is asked for the result's type.
    options_with_zeros = {key: _each_symbol(_as_zeros, value) for key, value in options.items()}
    with np.errstate(all="ignore"):
        example = function(*_each_symbol(_as_zeros, arguments), **options_with_zeros)
    if not isinstance(example, np.ndarray | np.generic):
        return _record(name, arguments, options)
    if not name.startswith(_KNOW_CONDITIONS):
        arguments = _each_symbol(_as_floats, arguments)
    result = _record(name, arguments, options)
    dtype = _TYPES[example.dtype.kind]
    if isinstance(result, Symbol) and dtype.kind == "i" and name not in _MAKE_FRACTIONS:
        return Symbol(result.node, dtype)
    return result if result.dtype == dtype else result.astype(dtype)


def _record(name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    """Call an entry of `FUNCTIONS`. Refuse any argument that it does not know, since none may be ignored."""
    try:
        result = FUNCTIONS[name](*arguments, **options)
    except TypeError:
        try:
            inspect.signature(FUNCTIONS[name]).bind(*arguments, **options)
        except TypeError as error:
            raise Unsupported(
                f"Equations can use np.{name}, but not with these arguments: {error}."
            ) from None
        raise
    return result.copy() if arguments and result is arguments[0] else result


def symbols_in(value: Any) -> list[Symbol]:
    if isinstance(value, list | tuple):
        return [symbol for item in value for symbol in symbols_in(item)]
    return [value] if isinstance(value, Symbol) else []


def _each_symbol(replace: Callable[[Symbol], Any], value: Any) -> Any:
    """Return a value with each symbol replaced, also within lists and tuples."""
    if isinstance(value, list | tuple):
        items = [_each_symbol(replace, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return replace(value) if isinstance(value, Symbol) else value


def _as_floats(symbol: Symbol) -> Symbol:
    return Symbol(symbol.node)


def _as_zeros(symbol: Symbol) -> Any:
    return np.zeros(symbol.shape, symbol.dtype)


def as_symbol(value: Any) -> Symbol:
    """Return a symbol as it is, and numbers as a constant."""
    if isinstance(value, Symbol):
        return value
    return Symbol(constant(value), np.asarray(value).dtype)


def as_condition(value: Any) -> Symbol:
    """Return ones where the value is true, which any number but zero is."""
    symbol = as_symbol(value)
    condition: Symbol = symbol if symbol.is_condition else FUNCTIONS["not_equal"](symbol, 0)
    return condition


def without_gradient(value: Any) -> Any:
    """Return the same numbers, which the backward pass then treats as constants."""
    if not isinstance(value, Symbol):
        return value
    node = computed("copy", [value.node], value.shape) if value.node.operation == "view" else value.node
    return Symbol(computed("without_gradient", [node], value.shape))
