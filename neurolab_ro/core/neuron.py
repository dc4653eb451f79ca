"""The contract for a neuron: its activation y = f(v), beside the derivative."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.engine import elementwise
from neurolab_ro.engine.compilation import jitable
from neurolab_ro.engine.equations.neurons import derived_function, neuron_node
from neurolab_ro.engine.equations.symbol import Symbol
from neurolab_ro.engine.generated import Call, argument_names, caller
from neurolab_ro.engine.overriding import distance, is_library_code
from neurolab_ro.utils.errors import EquationError, InputError, PartError
from neurolab_ro.utils.types import Array, Function
from neurolab_ro.utils.validation import check_array, check_number, keeps_its_type


@dataclass(frozen=True, repr=False)
class Neuron:
    """An activation function with its settings. Make one with `@neuron`.

    Call it on net inputs to get outputs, or with settings alone to get a neuron that has them.
    """

    function: Function
    """The activation, f(v, *values)."""
    slope: Function | None
    """Its derivative, f′(v, y, *values), if one was written for it."""
    values: tuple[float, ...]
    """The values of the settings, in the order in which the two functions take them."""
    active: tuple[float, float] | None
    """The range of v over which a saturating neuron responds."""

    def __post_init__(self) -> None:
        for name in ("__call__", "derivative", "function", "slope"):
            if distance(self, name) < distance(self, "require_derivative"):
                raise PartError(
                    f"{type(self).__name__}.{name} would be ignored, since a network compiles the functions "
                    "that a neuron was made from. Write yours with @nl.neuron(derivative=...)."
                )

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def settings(self) -> dict[str, float]:
        return dict(zip(argument_names(self.function)[1:], self.values, strict=True))

    @overload
    def __call__(self, /, **settings: float) -> Self: ...
    @overload
    def __call__(self, v: ArrayLike, /, **settings: float) -> Array: ...
    def __call__(self, v: ArrayLike | None = None, /, **settings: float) -> Self | Array:
        for name in settings:
            if name not in self.settings:
                raise InputError(f"{self.name} has no setting {name!r}. It has {list(self.settings)}.")
        chosen = self.settings | settings
        values = tuple(_checked_setting(self.function, name, value) for name, value in chosen.items())
        if v is None:
            return replace(self, values=values)
        if isinstance(v, Symbol):  # A layer's equations are being read.
            node = neuron_node(self.name, self.function, self.slope, values, v.node, self._no_derivative())
            return Symbol(node)  # type: ignore[return-value]
        return elementwise.activations(self.function, check_array("v", v), values)

    def derivative(self, v: ArrayLike) -> Array:
        """Return f′(v) for each net input."""
        return elementwise.derivatives(
            self.function, self.require_derivative(), check_array("v", v), self.values
        )

    def require_derivative(self) -> Function:
        """Return the function f′(v, y, *values), or explain that this neuron has none."""
        if self.slope is not None:
            return self.slope
        try:
            version = jitable(self.function)
            if version is self.function:  # The compiler is off, and so keeps no versions.
                _derived.cache_clear()
            derived = _derived(version, self.function, self.values)
        except EquationError as error:
            raise EquationError(
                f"The {self.name} neuron has no derivative, and none could be found for it. Give it one, as "
                f"in @nl.neuron(derivative=...). {error}"
            ) from None
        if derived is None:
            raise PartError(self._no_derivative())
        return derived

    @property
    def has_derivative(self) -> bool:
        """Whether a derivative was written for the neuron, or can be found from its function."""
        try:
            self.require_derivative()
        except PartError:
            return False
        return True

    def _no_derivative(self) -> str:
        return (
            f"The {self.name} neuron has no derivative, and this needs one. Use a smooth neuron such as "
            "tanh or sigmoid, or a rule that needs no derivative, such as Perceptron or LMS."
        )

    def as_function(self) -> Function:
        """Return f(v) with the settings filled in, which lets a rule or a layer call this neuron."""
        arguments = ", ".join(["v", *map(repr, self.values)])
        return caller("v", (Call(self.function, arguments),))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle a built-in neuron as its name and its settings."""
        if is_library_code(self.function.__code__):
            return _built_in_neuron, (self.function.__module__, self.name, self.settings)
        return super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        if self.values == _default_values(self.function):
            return self.name
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.name}({settings})"


@overload
def neuron(function: Function, /) -> Neuron: ...
@overload
def neuron(
    *, derivative: Function | None = None, active: tuple[float, float] | None = None
) -> Callable[[Function], Neuron]: ...
def neuron(
    function: Function | None = None,
    /,
    *,
    derivative: Function | None = None,
    active: tuple[float, float] | None = None,
) -> Neuron | Callable[[Function], Neuron]:
    """Turn a function of the net input v into a neuron. Further arguments, with defaults, are settings.

    The derivative is found from the function, which may use arithmetic, `if`, and the elementwise functions
    of NumPy and `math`. You may also write it yourself: `derivative` takes v, the output y and the same
    settings. `active` is the range of v over which a saturating neuron responds, which Nguyen and Widrow's
    way of choosing the first weights needs.

    >>> @neuron
    ... def leaky(v, leak=0.1):
    ...     return v if v > 0 else leak * v
    >>> leaky.derivative([-2, 2])
    array([0.1, 1. ])
    >>> @neuron(derivative=lambda v, y: (1 - abs(y)) ** 2, active=(-2, 2))
    ... def softsign(v):
    ...     return v / (1 + abs(v))
    >>> softsign([1, 3]), softsign.derivative([1, 3])
    (array([0.5 , 0.75]), array([0.25  , 0.0625]))
    """

    def decorate(function: Function) -> Neuron:
        _check_signatures(function, derivative)
        values = _default_values(function)
        _let_pickle_find(function, derivative)
        made = Neuron(function, derivative, values, active)
        object.__setattr__(made, "__doc__", function.__doc__)
        return made

    return decorate(function) if function else decorate


def check_is_neuron(value: Any) -> None:
    """Refuse a layer's setting `neuron` unless it is one."""
    if not isinstance(value, Neuron):
        raise PartError(f"{value!r} is not a neuron. Use one such as neurons.tanh, or @nl.neuron.")


@lru_cache
def _derived(version: Function, function: Function, values: tuple[float, ...]) -> Function | None:
    """Return the derivative of a function. Its `version` changes whenever a variable that it reads does."""
    return derived_function(function.__name__, function, values)


def _built_in_neuron(module: str, name: str, settings: dict[str, float]) -> Neuron:
    original = getattr(import_module(module), name)
    return original if settings == original.settings else original(**settings)


def _check_signatures(function: Function, derivative: Function | None) -> None:
    if not inspect.isfunction(function) or not (derivative is None or inspect.isfunction(derivative)):
        raise PartError("A neuron and its derivative must be written with def or lambda.")
    settings = argument_names(function)[1:]
    if not argument_names(function) or len(function.__defaults__ or ()) != len(settings):
        raise PartError(f"{function.__name__} must take v, and then only settings that have defaults.")
    expected = ["v", "y", *settings]
    if derivative and len(argument_names(derivative)) != len(expected):
        raise PartError(f"The derivative of {function.__name__} must take ({', '.join(expected)}).")


def _let_pickle_find(function: Function, derivative: Function | None) -> None:
    """The neuron takes the function's name in its module, so pickle must reach the functions through it."""
    if function.__name__ == "<lambda>" or _is_importable(function):
        return
    if derivative and not _is_importable(derivative):
        derivative.__qualname__ = f"{function.__qualname__}.slope"
    function.__qualname__ += ".function"


def _is_importable(function: Function) -> bool:
    return function.__globals__.get(function.__qualname__) is function


def _default_values(function: Function) -> tuple[float, ...]:
    name = f"A setting of {function.__name__}"
    return tuple(_checked_setting(function, name, value) for value in function.__defaults__ or ())


def _checked_setting(function: Function, name: str, value: Any) -> float:
    """A user's bool or whole number stays one. The built-in neurons take floats, and so compile only once."""
    if keeps_its_type(value) and not is_library_code(function.__code__):
        return bool(value) if isinstance(value, bool | np.bool_) else int(value)
    return check_number(name, value)
