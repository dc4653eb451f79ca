"""Turning a function into a class of rule, whose fields are the function's settings."""

import inspect
from collections.abc import Collection, Mapping
from dataclasses import MISSING, field, make_dataclass
from typing import Any

import numpy as np

from neurolab_ro.engine.generated import argument_names, define
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Function

GRADIENT_SIGNALS = ("g", "w", "n")
DEFAULT_BATCH_SIZE = 32
"""A gradient rule that is made from a function has the same default as Adam."""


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
    name, arguments = _name_and_arguments(function)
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


def make_gradient_rule_class(base: type, function: Function, state: tuple[str, ...]) -> type:
    """Return the class of a gradient rule whose `change` calls the function, and stores its new state."""
    name, arguments = _name_and_arguments(function)
    if "g" not in arguments:
        raise PartError(
            f"{name} must call the weight's gradient g. Its arguments are {', '.join(arguments)}."
        )
    _check_state(name, dict.fromkeys(state, lambda: 0), arguments, GRADIENT_SIGNALS, ())
    settings = {
        key: argument for key, argument in arguments.items() if key not in (*GRADIENT_SIGNALS, *state)
    }
    _check_settings(name, settings, {}, taken={"i", *dir(base)} - {"weight_decay"})
    _check_results(name, function, state)

    values = ", ".join(f"{key}[i]" if key in state else key for key in arguments)
    lines = [f"results = rule_function({values})"]
    lines += [f"{key}[i] = results[{k}]" for k, key in enumerate(state, start=1)]
    lines.append("return results[0]" if state else "return results")
    change = define(", ".join([*arguments, "i"]), lines, {"rule_function": function})
    namespace = {
        "function": staticmethod(function),
        "change": staticmethod(change),
        "running": state,
        "numeric": tuple(key for key in settings if key != "batch_size"),
        "__doc__": function.__doc__,
    }
    if "weight_decay" in settings:
        namespace["penalty"] = 0.0  # The function applies the decay itself, so it is not added to g as well.
    fields = [(key, Any, _field(setting, key == "weight_decay")) for key, setting in settings.items()]
    if "batch_size" not in settings:
        fields.append(("batch_size", Any, field(default=DEFAULT_BATCH_SIZE)))
    rule_class = make_dataclass(name, fields, bases=(base,), namespace=namespace, frozen=True)
    rule_class.__module__ = function.__module__
    rule_class.__qualname__ = function.__qualname__
    return rule_class


def _name_and_arguments(function: Function) -> tuple[str, Mapping[str, inspect.Parameter]]:
    """Return a rule's name and its arguments, provided that it is a plain function."""
    if not inspect.isfunction(function):
        raise PartError(f"A rule must be written with def or lambda, which {function!r} is not.")
    name = function.__name__.strip("<>")
    arguments = inspect.signature(function).parameters
    if tuple(arguments) != argument_names(function):
        raise PartError(f"{name} must name each of its arguments plainly, without * or **.")
    return name, arguments


def _check_results(name: str, function: Function, state: tuple[str, ...]) -> None:
    """Try the function once, and refuse it if it does not return a change and a value for each state."""
    arguments = inspect.signature(function).parameters.values()
    trial = [
        np.float64(1) if argument.default is argument.empty else argument.default for argument in arguments
    ]
    try:
        with np.errstate(all="ignore"):
            results = function(*trial)
    except Exception:  # Any other mistake is explained, with its line, when the function is compiled.
        return
    count = len(results) if isinstance(results, tuple) else int(results is not None)
    if count != len(state) + 1:
        expected = ", and then the new ".join(["the change of the weight", *state])
        raise PartError(
            f"{name} must return {expected}, but it returns {count} values. List all that a weight keeps, as "
            "in "
            '@nl.gradient_rule(state=["s"]).'
        )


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


def _field(setting: inspect.Parameter, by_name_only: bool = False) -> Any:
    default = MISSING if setting.default is setting.empty else setting.default
    return field(default=default, kw_only=by_name_only)


def _is_numeric(setting: inspect.Parameter) -> bool:
    """Tell whether a setting is a real number, which may also be given as a schedule."""
    return not isinstance(setting.default, str | bool) and setting.annotation not in (int, "int")
