"""The stand-in for an array. It has a shape and no numbers, and records what is done to it."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import Node, computed, constant
from neurolab_ro.utils.types import Function, Shape

FUNCTIONS: dict[str, Function] = {}
"""For the name of each of NumPy's functions that equations may use, what it does to symbols."""

decide_branch: ContextVar[Callable[[Node], bool] | None] = ContextVar("decide_branch", default=None)
"""While a neuron is read, this says which way each `if` goes. In other equations, `if` is refused."""

_METHODS = (
    *("sum", "mean", "var", "std", "max", "min", "cumsum", "dot", "clip", "trace", "copy"),
    *("ravel", "squeeze", "swapaxes", "repeat", "take", "diagonal"),
)
"""These methods of an array do what NumPy's function of the same name does."""


class Unsupported(TypeError):
    """Equations have done something that cannot be recorded."""


class Symbol(NDArrayOperatorsMixin):
    """An array whose numbers are not known yet. NumPy hands every operation on it back to this class.

    `is_condition` marks the result of a comparison, whose ones and zeros stand for True and False.
    """

    dtype = np.dtype(float)

    def __init__(self, node: Node, is_condition: bool = False) -> None:
        self.node = node
        self.is_condition = is_condition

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
        if "out" in options:
            raise Unsupported("An array cannot be changed in place. Write a = a + b, and not a += b or out=.")
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        return _find(name)(*operands, **options)

    def __array_function__(self, function: Function, types: Any, arguments: Any, options: Any) -> Any:
        return _find(function.__name__)(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return lambda *arguments, **options: FUNCTIONS[name](self, *arguments, **options)
        if not name.startswith("_") and hasattr(np.ndarray, name):
            raise Unsupported(f"Equations cannot use .{name}. {_WHAT_IS_SUPPORTED}")
        raise AttributeError(f"An array has no attribute {name!r}.")

    def rearranged(self, function: Function) -> Any:
        """Return the result of a function that only moves the numbers: one symbol, or a list of them."""
        moved = operations.rearrange(self.node, function)
        if isinstance(moved, list):
            return [Symbol(node, self.is_condition) for node in moved]
        return Symbol(moved, self.is_condition)

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return self.rearranged(lambda positions: positions.reshape(*shape, **options))

    def transpose(self, *axes: Any) -> Any:
        return self.rearranged(lambda positions: positions.transpose(*axes))

    def flatten(self) -> Any:
        return self.reshape(-1)

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def mT(self) -> Any:
        return self.rearranged(np.matrix_transpose)

    def astype(self, dtype: Any) -> Any:
        """Return the numbers as floats, as conditions, or cut to whole numbers, which can be indices."""
        kind = np.dtype(dtype).kind
        if kind == "b":
            return self != 0
        if kind == "f" or self.is_condition:
            return Symbol(self.node)
        return FUNCTIONS["trunc"](self)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Symbol) and not index.is_condition:
            return Symbol(operations.lookup(self.node, index.node))
        parts = index if isinstance(index, tuple) else (index,)
        if any(isinstance(part, Symbol) for part in parts):
            raise Unsupported(
                "An index that depends on the data can only choose whole rows, as in table[x.astype(int)]. "
                "To choose by a condition, write np.where(condition, a, b)."
            )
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
    __index__ = __float__

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        raise Unsupported(
            "This needs a plain array, but the numbers are not known while the equations are read. Use "
            f"NumPy's own functions, and leave out np.array. {_BUILD_AN_ARRAY}"
        )

    # `a += b` gives the name a to a new symbol, just as `a = a + b` does.
    __iadd__ = NDArrayOperatorsMixin.__add__
    __isub__ = NDArrayOperatorsMixin.__sub__
    __imul__ = NDArrayOperatorsMixin.__mul__
    __itruediv__ = NDArrayOperatorsMixin.__truediv__
    __ipow__ = NDArrayOperatorsMixin.__pow__
    __imatmul__ = NDArrayOperatorsMixin.__matmul__
    __iand__ = NDArrayOperatorsMixin.__and__
    __ior__ = NDArrayOperatorsMixin.__or__


_BUILD_AN_ARRAY = "To build an array from parts, use np.stack, np.concatenate or np.where."
_WHAT_IS_SUPPORTED = (
    "They may use arithmetic, @, np.einsum, elementwise functions such as np.exp, sums, means, maxima, "
    "np.where, slices, reshapes, transposes and np.concatenate. For anything else, write a subclass of "
    "nl.Layer with its own forward and backward."
)


def _find(name: str) -> Function:
    if name not in FUNCTIONS:
        raise Unsupported(f"Equations cannot use np.{name}. {_WHAT_IS_SUPPORTED}")
    return FUNCTIONS[name]


def as_symbol(value: Any) -> Symbol:
    """Return a symbol as it is, and numbers as a constant."""
    if isinstance(value, Symbol):
        return value
    return Symbol(constant(value), is_condition=np.asarray(value).dtype == bool)


def as_condition(value: Any) -> Symbol:
    """Return ones where the value is true, which any number but zero is."""
    symbol = as_symbol(value)
    condition: Symbol = symbol if symbol.is_condition else symbol != 0
    return condition


def without_gradient(value: Any) -> Any:
    """Return the same numbers, which the backward pass then treats as constants."""
    if not isinstance(value, Symbol):
        return value
    node = computed("copy", [value.node], value.shape) if value.node.operation == "view" else value.node
    return Symbol(computed("without_gradient", [node], value.shape))
