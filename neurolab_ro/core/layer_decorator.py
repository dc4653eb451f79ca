"""`@nl.layer`, which makes a class of layer from one function."""

import inspect
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, make_dataclass
from typing import Any, ClassVar, TypeAlias
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np
from numba import cloudpickle
from numpy.typing import ArrayLike

from neurolab_ro.core.equation_layer import PREVIOUS_OUTPUT, EquationLayer
from neurolab_ro.core.layer import Layout
from neurolab_ro.utils.errors import EquationError, PartError
from neurolab_ro.utils.types import Function, Shape
from neurolab_ro.utils.validation import check_array, check_integer

WrittenShape: TypeAlias = int | str | tuple[int | str, ...]
"""A shape in which a name may stand for a length."""

GIVEN_ARGUMENTS = ("x", "noise", "training")
"""A layer's function may name these without declaring them."""

_classes: WeakValueDictionary[str, type] = WeakValueDictionary()
"""Each class that `@layer` has made, by its `class_token`. A layer that is unpickled finds its class here."""


@dataclass(frozen=True)
class _DecoratedLayer(EquationLayer):
    """The base of the classes that `@layer` makes. Its shapes are written with the names of its settings."""

    written_shapes: ClassVar[Mapping[str, tuple[int | str, ...]]] = {}
    written_states: ClassVar[Mapping[str, tuple[int | str, ...] | None]] = {}
    first_values: ClassVar[Mapping[str, Any]] = {}
    equations: ClassVar[Any]
    class_token: ClassVar[str]

    def _shape(self, written: tuple[int | str, ...], input_shape: Shape) -> Shape:
        lengths = []
        for entry in written:
            if entry == "inputs":
                lengths.append(input_shape[-1])
            elif isinstance(entry, str):
                lengths.append(check_integer(entry, getattr(self, entry)))
            else:
                lengths.append(entry)
        return tuple(lengths)

    def shapes(self, input_shape: Shape) -> Mapping[str, Shape]:
        return {name: self._shape(written, input_shape) for name, written in self.written_shapes.items()}

    def layout_for(self, input_shape: Shape) -> Layout:
        """Find a shape for the states that were given none, by trying the likely ones."""
        errors = []
        for guess in self._likely_state_shapes(input_shape):
            states = {
                name: guess if written is None else self._shape(written, input_shape)
                for name, written in self.written_states.items()
            }
            try:
                return self._layout_with(input_shape, states)
            except EquationError as error:
                errors.append(error)
        raise errors[0]

    def _likely_state_shapes(self, input_shape: Shape) -> list[Shape]:
        """Return the layer's size first, then the input's shape, and then each length of a parameter."""
        lengths = [length for shape in self.shapes(input_shape).values() for length in shape]
        size = getattr(self, "size", None)
        if isinstance(size, int):
            lengths.insert(0, size)
        vectors = [(length,) for length in lengths]
        return list(dict.fromkeys([*vectors[:1], input_shape, *vectors, (1,)]))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle a class that cannot be imported, such as one made inside a function, with its code."""
        kind = type(self)
        is_importable = getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind
        if is_importable or "class_token" not in vars(kind):
            return super().__reduce_ex__(protocol)
        definition = (kind.equations, kind.written_shapes, kind.written_states, kind.first_values)
        return _unpickle, (kind.class_token, cloudpickle.dumps(definition)), vars(self)

    def __deepcopy__(self, memo: Any) -> "_DecoratedLayer":
        return self  # A description never changes.

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> Mapping[str, ArrayLike]:
        values = dict(super().initial_for(input_shape, rng))
        for name, first in self.first_values.items():
            shape = np.shape(values[name])
            given = check_array(f"The start of {name}", first(shape, rng) if callable(first) else first)
            try:
                values[name] = np.broadcast_to(given, shape)
            except ValueError:
                raise PartError(
                    f"The start of {name} has shape {given.shape}, but must have {shape}."
                ) from None
        return values


def layer(
    function: Function | None = None,
    /,
    *,
    state: Iterable[str] | Mapping[str, WrittenShape] = (),
    start: Mapping[str, Any] | None = None,
    **parameters: WrittenShape,
) -> Any:
    """Turn NumPy equations for one sample into a class of layer. The gradient is found for you.

    Each keyword names a parameter, and gives its shape. In a shape, "inputs" is the length of the input's
    last axis, and any other name is a setting of the layer. The function may name:

    - `x`, the input, and the parameters;
    - `h`, its own output at the time step before, and each further array that `state` lists. It then returns
      its output, followed by the next value of each of those. All start from zero;
    - `noise`, which holds random numbers between 0 and 1 in the shape of x, and `training`, which is a bool;
    - settings, with or without defaults.

    `state` may also be a dictionary of shapes. `start` gives some parameters their first values, each as
    numbers or as a function of (shape, rng). The others start small and random.

    >>> from neurolab_ro import Network
    >>> @layer(W=("size", "inputs"), U=("size", "size"), b=("size",))
    ... def elman(x, h, W, U, b):
    ...     return np.tanh(W @ x + U @ h + b)
    >>> net = Network(3, [elman(size=8)])
    >>> net, net.layers[0].U.shape
    (Network(3, [elman(size=8)]), (8, 8))
    """

    def decorate(function: Function) -> type:
        shapes = {name: _written_shape(name, shape) for name, shape in parameters.items()}
        return _make_class(function, shapes, _written_states(state), dict(start or {}))

    return decorate if function is None else decorate(function)


def _written_shape(name: str, shape: Any) -> tuple[int | str, ...]:
    entries = tuple(shape) if isinstance(shape, tuple | list) else (shape,)
    for entry in entries:
        is_length = isinstance(entry, int | np.integer) and not isinstance(entry, bool) and entry > 0
        if not is_length and not (isinstance(entry, str) and entry.isidentifier()):
            raise PartError(
                f"The shape of {name} holds {entry!r}. Each entry must be a positive whole number, "
                '"inputs" or the name of a setting. For four matrices in one, write (4, "size", "inputs").'
            )
    return entries


def _written_states(state: Any) -> dict[str, tuple[int | str, ...] | None]:
    if isinstance(state, Mapping):
        return {name: _written_shape(name, shape) for name, shape in state.items()}
    return dict.fromkeys([state] if isinstance(state, str) else state)


def _make_class(
    function: Function, shapes: dict[str, Any], states: dict[str, Any], start: dict[str, Any], token: str = ""
) -> type:
    """Return a frozen dataclass with the function's name and docstring, whose fields are its settings."""
    if not inspect.isfunction(function):
        raise PartError(f"A layer must be written with def or lambda, which {function!r} is not.")
    name = function.__name__.strip("<>")
    arguments = inspect.signature(function).parameters
    if PREVIOUS_OUTPUT in arguments and PREVIOUS_OUTPUT not in shapes:
        states = {PREVIOUS_OUTPUT: None} | states
    _check_names(name, function, shapes, states, start)

    fields = _settings(name, function, shapes, states)
    namespace = {
        "equations": staticmethod(function),
        "written_shapes": shapes,
        "written_states": states,
        "first_values": start,
        "class_token": token or uuid4().hex,
        "__doc__": function.__doc__,
    }
    made: Any = make_dataclass(name, fields, bases=(_DecoratedLayer,), namespace=namespace, frozen=True)
    made.__init__ = _explaining_missing_settings(made.__init__, name, [key for key, _, _ in fields])
    made.__module__ = function.__module__
    made.__qualname__ = function.__qualname__.rpartition("<locals>.")[2]
    _classes[made.class_token] = made
    return made


def _unpickle(token: str, definition: bytes) -> Any:
    """Return an empty layer of a class. In another process, the class must first be made again."""
    kind = _classes.get(token)
    if kind is None:
        function, shapes, states, start = pickle.loads(definition)
        kind = _make_class(function, shapes, states, start, token)
    return object.__new__(kind)


def _settings(
    name: str, function: Function, shapes: Mapping[str, Any], states: Mapping[str, Any]
) -> list[tuple[str, Any, Any]]:
    """Return a field for each setting. These are the names in the shapes, and the other arguments."""
    arguments = inspect.signature(function).parameters
    written = [entry for shape in [*shapes.values(), *states.values()] for entry in shape or ()]
    sizes = [entry for entry in written if isinstance(entry, str) and entry != "inputs"]
    others = [key for key in arguments if key not in (*GIVEN_ARGUMENTS, *shapes, *states)]
    required = []
    optional = []
    for key in dict.fromkeys([*sizes, *others]):
        is_taken = key in (*GIVEN_ARGUMENTS, *shapes, *states, *dir(_DecoratedLayer))
        if is_taken or key in ("equations", "class_token", "forward", "backward", "state"):
            raise PartError(f"{name} cannot have a setting called {key!r}. Give it another name.")
        if key in arguments and arguments[key].default is not inspect.Parameter.empty:
            optional.append((key, Any, field(default_factory=_constant(arguments[key].default))))
        else:
            required.append((key, Any, field()))
    return required + optional


def _constant(value: Any) -> Callable[[], Any]:
    return lambda: value


def _check_names(
    name: str,
    function: Function,
    shapes: Mapping[str, Any],
    states: Mapping[str, Any],
    start: Mapping[str, Any],
) -> None:
    """Refuse a function whose arguments do not match what the decorator says of it."""
    arguments = inspect.signature(function).parameters
    if any(argument.kind is not argument.POSITIONAL_OR_KEYWORD for argument in arguments.values()):
        raise PartError(f"{name} must name each of its arguments plainly, without *, ** or /.")
    if "x" not in arguments:
        raise PartError(f"{name} must call its input x. Its arguments are {', '.join(arguments)}.")
    for key in [*shapes, *states]:
        if key not in arguments:
            raise PartError(
                f"The decorator of {name} lists {key!r}, but {name} has no argument of that name."
            )
        if key in ("y", *GIVEN_ARGUMENTS) or (key in shapes and key in states):
            raise PartError(f"{name} gives the name {key!r} two meanings. Rename that parameter or state.")
    for key in start:
        if key not in shapes:
            raise PartError(f"start names {key!r}, but the parameters of {name} are {list(shapes)}.")


def _explaining_missing_settings(initialise: Function, name: str, settings: list[str]) -> Function:
    """Return a constructor that says what a forgotten argument may have been meant to be."""

    def construct(self: Any, *values: Any, **named: Any) -> None:
        try:
            initialise(self, *values, **named)
        except TypeError as error:
            raise PartError(
                f"{name} has the settings {settings}. Python says: {str(error).partition('() ')[2]}. An "
                "argument of its function is a setting unless it is x or h, or the decorator gives it a "
                "shape or lists it in state."
            ) from None

    construct.__signature__ = inspect.signature(initialise)  # type: ignore[attr-defined]
    return construct
