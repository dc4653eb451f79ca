"""Which of a layer's functions run, and how they are made ready to compile.

What a user's subclass inherits never stands in for a function that the subclass has made its own.
"""

from __future__ import annotations

from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from neurolab_ro.engine.compilation import jitable
from neurolab_ro.engine.digests import only_rebinds
from neurolab_ro.engine.generated import Call, adapter, argument_names, caller, indexed
from neurolab_ro.engine.overriding import distance, is_library_class, is_library_code, overrides
from neurolab_ro.engine.tape import step_functions
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Function

if TYPE_CHECKING:
    from neurolab_ro.core.layer import Layer

SIZE_METHODS = ("layout", "__post_init__")
"""The methods that decide how large a layer's arrays are."""


class LayerFunction(NamedTuple):
    """One of a layer's functions, and those of its arguments that are functions too, such as the activation.

    These are fixed before compiling, so that they are inlined.
    """

    function: Function
    fixed: tuple[tuple[str, Function], ...]

    def other_arguments(self) -> tuple[str, ...]:
        """Return the names of the arguments that are not fixed."""
        fixed_names = {name for name, _ in self.fixed}
        return tuple(name for name in argument_names(self.function) if name not in fixed_names)


def forward_of(layer: Layer) -> Function:
    """Return the layer's `forward`, ready to compile, with the arguments that are functions filled in."""
    return jitable(_partial(forward_function(layer)))


def backward_of(layer: Layer) -> Function:
    """Return the layer's `backward` in the same form."""
    return jitable(_partial(backward_function(layer)))


def forward_function(layer: Layer) -> LayerFunction:
    """Return the layer's `forward`, checked."""
    if has_only_equations(layer):
        return LayerFunction(jitable(step_functions.forward), ())
    forward = _prepared(layer, "forward", "Write it as a static method that fills y.")
    if overrides(layer, "forward"):
        _check_users_forward(layer)
    return forward


def _check_users_forward(layer: Any) -> None:
    """Refuse two slips that would otherwise give wrong outputs in silence."""
    name = f"{type(layer).__name__}.forward"
    arguments = argument_names(layer.forward)
    if "y" in arguments and only_rebinds(layer.forward.__code__, "y"):
        raise PartError(f"{name} must fill y in place. Write y[:] = ..., since y = ... only moves the name.")
    has_settings = len(getattr(layer, "neuron_settings", ())) > 0
    if has_settings and "activation" in arguments and "neuron_settings" not in arguments:
        raise PartError(f"{name} would ignore its neuron's settings. Call activation(v, *neuron_settings).")


def backward_function(layer: Layer) -> LayerFunction:
    """Return the layer's `backward`, provided that it was written for its `forward`."""
    if has_only_equations(layer):
        return LayerFunction(jitable(step_functions.backward), ())
    if inherits_another_backward(layer):
        raise PartError(
            f"{type(layer).__name__} has no backward function for its own forward, and an inherited one "
            "would be another function's gradient. Give it one, or use a rule that needs no derivative."
        )
    advice = "No gradient can pass through it: give it one, or use a rule that needs no derivative."
    return _prepared(layer, "backward", advice)


def inherits_another_backward(layer: Layer) -> bool:
    """Tell whether the layer has a `backward` that is older than its `forward`."""
    has_backward = getattr(layer, "backward", None) is not None
    return has_backward and distance(layer, "forward") < distance(layer, "backward")


def _prepared(layer: Layer, name: str, advice: str) -> LayerFunction:
    """Check one of a layer's two functions, and return a copy that compiled code can call."""
    function = getattr(layer, name, None)
    if function is None:
        raise PartError(f"{type(layer).__name__} has no {name} function. {advice}")
    if hasattr(function, "__self__"):
        raise PartError(f"{type(layer).__name__}.{name} must be a @staticmethod, without self.")
    # The library's functions trust its own layouts. Under a user's layout, their indices are checked.
    checked = overrides(layer, *SIZE_METHODS)
    fixed = []
    for argument in argument_names(function):
        value = getattr(layer, argument, None)
        if isinstance(value, FunctionType):
            fixed.append((argument, jitable(value, checked)))
    return LayerFunction(jitable(function, checked), tuple(fixed))


@cache
def _partial(layer_function: LayerFunction) -> Function:
    """Return a function that takes only the arguments which are not fixed."""
    function, fixed = layer_function
    if not fixed:
        return function
    signature = ", ".join(layer_function.other_arguments())
    sources = {name: name for name in argument_names(function)}
    return adapter(signature, function, sources, **dict(fixed))


class Chained(NamedTuple):
    """A function that calls layers' functions in turn, and the names of the arrays that it needs for each."""

    function: Function
    names: tuple[tuple[str, ...], ...]


@cache
def chain(layer_functions: tuple[LayerFunction, ...]) -> Chained:
    """Chain these functions. The result takes one tuple, which holds a tuple of arrays for each."""
    calls = []
    functions = {}
    all_names = []
    for n, layer_function in enumerate(layer_functions):
        function, fixed = layer_function
        names = layer_function.other_arguments()
        sources = indexed(f"arrays[{n}]", names)
        for name, value in fixed:
            sources[name] = f"{name}_of_{n}"
            functions[sources[name]] = value
        calls.append(Call(function, ", ".join(sources[name] for name in argument_names(function))))
        all_names.append(names)
    return Chained(caller("arrays", tuple(calls), **functions), tuple(all_names))


def has_equations(layer: Layer) -> bool:
    """Tell whether the layer has equations that were written for its present functions and sizes."""
    if not hasattr(layer, "equations"):
        return False
    if is_library_class(type(layer)) or has_only_equations(layer):
        return True
    hand_written = ("forward", "backward", "activation", "derivative", *SIZE_METHODS)
    return distance(layer, "equations") <= distance(layer, *hand_written)


def has_only_equations(layer: Layer) -> bool:
    """Tell whether the layer has equations, and no `forward` that was written for them."""
    if not hasattr(layer, "equations"):
        return False
    return getattr(layer, "forward", None) is None or distance(layer, "equations") < distance(
        layer, "forward"
    )


def draws_noise(layer: Layer) -> bool:
    """Tell whether the layer's equations can behave differently in training, as those of dropout do."""
    equations = getattr(layer, "equations", None)
    return equations is not None and not {"noise", "training"}.isdisjoint(argument_names(equations))


def is_built_in(layer: Layer) -> bool:
    """Tell whether the layer and its neuron are both the library's own."""
    neuron = getattr(layer, "neuron", None)
    return is_library_class(type(layer)) and (neuron is None or is_library_code(neuron.function.__code__))


def is_batched(layer: Layer) -> bool:
    """Tell whether the layer has batched methods that were written for its present functions and sizes."""
    if not hasattr(layer, "forward_block"):
        return False
    if is_library_class(type(layer)):
        return True
    if distance(layer, "forward", "equations", *SIZE_METHODS) < distance(layer, "forward_block"):
        return False
    if distance(layer, "backward") < distance(layer, "backward_block"):
        return False
    is_resized = distance(layer, *SIZE_METHODS) < distance(layer, "backward_block")
    return not (is_resized and hasattr(layer, "backward_block"))


def fills_work_array(layer: Layer, name: str) -> bool:
    """Tell whether `forward` names a work array. A subclass's own may leave an inherited one at zero."""
    return not overrides(layer, "forward") or name in argument_names(forward_of(layer))
