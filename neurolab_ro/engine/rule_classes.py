"""Turning a function into a class of rule, whose fields are the function's settings."""

import inspect
from collections.abc import Collection, Mapping
from dataclasses import field, make_dataclass
from typing import Any

from neurolab_ro.engine.generated import argument_names
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Function


def make_rule_class(
    base: type,
    function: Function,
    signals: Collection[str],
    state: Mapping[str, Function],
    limits: Mapping[str, str],
    attributes: Mapping[str, Any],
) -> Any:
    """Return a frozen dataclass, derived from `base`, that has the function's name and docstring.

    Each argument that is neither one of the `signals` nor `state` becomes a field. `attributes` are set on
    the class.
    """
    if not inspect.isfunction(function):
        raise PartError(f"A rule must be written with def or lambda, which {function!r} is not.")
    name = function.__name__.strip("<>")
    arguments = inspect.signature(function).parameters
    if tuple(arguments) != argument_names(function):
        raise PartError(f"{name} must name each of its arguments plainly, without * or **.")
    settings = {
        key: argument for key, argument in arguments.items() if key not in signals and key not in state
    }
    _check_state(name, state, arguments, signals, settings)
    namespace = {
        "function": staticmethod(function),
        "supervised": "d" in arguments or "e" in arguments,
        "initialisers": dict(state),
        "limits": {"rate": "[0, inf)", **limits},
        "numeric": tuple(key for key, setting in settings.items() if _is_numeric(setting)),
        "__doc__": function.__doc__,
        **attributes,
    }
    _check_settings(name, settings, limits, taken={*namespace, *dir(base)})
    fields = [(key, Any, _field(setting)) for key, setting in settings.items()]
    rule_class = make_dataclass(name, fields, bases=(base,), namespace=namespace, frozen=True)
    rule_class.__module__ = function.__module__
    rule_class.__qualname__ = function.__qualname__
    return rule_class


def _check_state(
    name: str,
    state: Mapping[str, Function],
    arguments: Collection[str],
    signals: Collection[str],
    settings: Collection[str],
) -> None:
    """Refuse state that the function does not take, or that has no way to start."""
    known = ["w", "layer", *settings]
    for key, initialiser in state.items():
        if key not in arguments:
            raise PartError(f"{name} keeps the state {key!r}, but has no argument of that name.")
        if key in signals:
            raise PartError(f"{name} cannot keep a state called {key!r}, which is a signal. Rename it.")
        if not inspect.isfunction(initialiser) or not set(argument_names(initialiser)) <= set(known):
            raise PartError(
                f"The state {key!r} of {name} needs a function that gives its first value, as "
                f"lambda w: np.zeros(w.shape). It may name {', '.join(known)}."
            )


def _check_settings(
    name: str, settings: Collection[str], limits: Mapping[str, str], taken: Collection[str]
) -> None:
    for key in limits:
        if key not in settings:
            raise PartError(f"{name} has limits for {key!r}, but no setting of that name.")
    for key in settings:
        if key in taken:
            raise PartError(f"{name} cannot have a setting called {key!r}. Give it another name.")


def _field(setting: inspect.Parameter) -> Any:
    return field() if setting.default is setting.empty else field(default=setting.default)


def _is_numeric(setting: inspect.Parameter) -> bool:
    """Tell whether a setting is a real number, which may also be given as a schedule."""
    return not isinstance(setting.default, str | bool) and setting.annotation not in (int, "int")
