"""The contract for a neuron: its activation y = f(v), beside the derivative."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.engine.compilation import argument_names, caller, jitable, kernel
from neurolab_ro.engine.overriding import distance, is_library_code
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function
from neurolab_ro.utils.validation import check_array, check_number, keeps_its_type


@dataclass(frozen=True, repr=False)
class Neuron:
    """An activation function with its settings. Make one with `@neuron`.

    Call it on net inputs to get outputs, or with settings alone to get a neuron that has them.
    """

    function: Function
    slope: Function | None
    values: tuple[float, ...]
    active: tuple[float, float] | None

    def __post_init__(self) -> None:
        for name in ("__call__", "derivative", "function", "slope"):
            if distance(self, name) < distance(self, "functions"):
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
        if unknown := settings.keys() - self.settings.keys():
            raise InputError(f"{self.name} has no setting {min(unknown)!r}. It has {list(self.settings)}.")
        chosen = self.settings | settings
        values = tuple(_setting(self.function, name, value) for name, value in chosen.items())
        if v is None:
            return replace(self, values=values)
        return _evaluate(_value_at(jitable(self.function)), v, values)

    def derivative(self, v: ArrayLike) -> Array:
        """f′(v) for each net input."""
        return _evaluate(_slope_at(*self.functions(derivative=True)), v, self.values)

    def functions(self, derivative: bool = False) -> tuple[Function, Any]:
        """f(v, *values) and f′(v, y, *values) for compiled code. With `derivative`, f′ must exist."""
        if self.slope is None and derivative:
            raise PartError(
                f"The {self.name} neuron has no derivative, and this needs one. Use a smooth neuron such as "
                "tanh or sigmoid, or a rule that needs no derivative, such as Perceptron or LMS."
            )
        return jitable(self.function), self.slope and jitable(self.slope)

    def as_function(self) -> Function:
        """f(v) with the settings filled in, which lets a rule or a layer call this neuron."""
        return caller("v", ((self.function, ", ".join(["v", *map(repr, self.values)])),))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.name}({settings})" if self.values != _defaults(self.function) else self.name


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

    `derivative` takes v, the output y and the same settings; without it the neuron suits only rules that
    need none. `active` is the range of v over which a saturating neuron responds, for Nguyen–Widrow starts.

    >>> @neuron(derivative=lambda v, y: (1 - abs(y)) ** 2, active=(-2, 2))
    ... def softsign(v):
    ...     return v / (1 + abs(v))
    >>> softsign([1, 3]), softsign.derivative([1, 3])
    (array([0.5 , 0.75]), array([0.25  , 0.0625]))
    """

    def decorate(function: Function) -> Neuron:
        if not inspect.isfunction(function) or not inspect.isfunction(derivative or function):
            raise PartError("A neuron and its derivative must be written with def or lambda.")
        names, values = argument_names(function), _defaults(function)
        if len(values) != len(names) - 1:
            raise PartError(f"{function.__name__} must take v, and then only settings that have defaults.")
        if derivative and len(argument_names(derivative)) != len(names) + 1:
            expected = ", ".join(["v", "y", *names[1:]])
            raise PartError(f"The derivative of {function.__name__} must take ({expected}).")
        # The neuron takes the function's place in its module; pickle finds the functions through it.
        if function.__name__ != "<lambda>" and not _is_importable(function):
            if derivative and not _is_importable(derivative):
                derivative.__qualname__ = f"{function.__qualname__}.slope"
            function.__qualname__ += ".function"
        made = Neuron(function, derivative, values, active)
        object.__setattr__(made, "__doc__", function.__doc__)
        return made

    return decorate(function) if function else decorate


def _is_importable(function: Function) -> bool:
    return function.__globals__.get(function.__qualname__) is function


def _defaults(function: Function) -> tuple[float, ...]:
    name = f"A setting of {function.__name__}"
    return tuple(_setting(function, name, value) for value in function.__defaults__ or ())


def _setting(function: Function, name: str, value: Any) -> float:
    """A user's bool or whole number stays one. The built-in neurons take floats, and so compile only once."""
    if keeps_its_type(value) and not is_library_code(function.__code__):
        return bool(value) if isinstance(value, bool | np.bool_) else int(value)
    return check_number(name, value)


@cache
def _value_at(function: Function) -> Function:
    return _elementwise(lambda v, values: function(v, *values))


@cache
def _slope_at(function: Function, slope: Function) -> Function:
    return _elementwise(lambda v, values: slope(v, function(v, *values), *values))


def _elementwise(function: Function) -> Function:
    def apply(v: Array, values: tuple[float, ...], y: Array) -> None:
        for i in range(len(v)):
            y[i] = function(v[i], values)

    return kernel(apply)


def _evaluate(loop: Function, v: ArrayLike, values: tuple[float, ...]) -> Array:
    v = check_array("v", v)
    y = np.empty(v.shape)
    loop(v.reshape(-1), values, y.reshape(-1))
    return y[()]
