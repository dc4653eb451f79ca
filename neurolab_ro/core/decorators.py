"""`@local_rule` and `@layer_rule`: a function becomes a rule whose fields are the function's settings."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import field, make_dataclass
from typing import Any

from neurolab_ro.core.local import LAYER_SIGNALS, SIGNALS, Initialiser, LocalRule
from neurolab_ro.core.rule import Task
from neurolab_ro.engine.compilation import argument_names
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Function

Advice = Callable[[Any, Task], str]


def local_rule(
    function: Function | None = None,
    /,
    *,
    limits: Mapping[str, str] | None = None,
    advice: Advice | None = None,
) -> Any:
    """Make a rule from a function that returns the change of one weight.

    It names any of `w` (the weight), `x` (its input), `v` (the neuron's net input), `y` (its output),
    `d` (its target), `e` (d − y) and `slope` (f′(v)). Reading `d` or `e` makes it supervised. All changes
    use the values from before the update, and the bias is a weight with x = 1.

    Other arguments are settings: numbers, or schedules. `limits` gives a setting's interval, as "[0, 1)";
    `advice(rule, task)` gives the message for a run that diverges.

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> @local_rule
    ... def hebb(x, y, rate=0.1):
    ...     return rate * y * x
    >>> unit = Network(2, [layers.Dense(1, neurons.linear, bias=False)])
    >>> unit.layers[0].weights = [1, 0]
    >>> _ = train(unit, hebb(rate=0.5), [[2, 1]], epochs=1)
    >>> unit.layers[0].weights
    array([[3., 1.]])
    """

    def decorate(function: Function) -> type[LocalRule]:
        return _rule_class(function, False, {}, limits, advice)

    return decorate(function) if function else decorate


def layer_rule(
    function: Function | None = None,
    /,
    *,
    state: Mapping[str, Initialiser] | None = None,
    untraced: Collection[str] = (),
    limits: Mapping[str, str] | None = None,
    advice: Advice | None = None,
) -> Any:
    """Make a rule from a function that sees the whole layer for one sample, and changes it in place.

    It names the same signals as a local rule, now as arrays: `w` is (neurons, inputs). `b` is the bias,
    empty if there is none, and `noise` holds one fresh uniform number in [0, 1) for each neuron.

    `state` names the arrays that the rule keeps between samples. Each comes with a function that gives its
    first value, and may name `w`, `layer` and the settings. A setting whose default is text or a bool, or
    that is annotated as int, cannot be a schedule; any other is a number or a schedule. A trace shows the
    state, except for the names in `untraced`.

    >>> import numpy as np
    >>> from neurolab_ro import Network, layers, neurons, train
    >>> @layer_rule(state={"seen": lambda: 0.0})
    ... def running_mean(w, x, seen):
    ...     seen += 1
    ...     w += (x - w) / seen[0]
    >>> unit = Network(1, [layers.Dense(1, neurons.linear, bias=False)])
    >>> _ = train(unit, running_mean(), [1, 2, 6], epochs=1)
    >>> unit.layers[0].weights.round(9)
    array([[3.]])
    """

    def decorate(function: Function) -> type[LocalRule]:
        made = _rule_class(function, True, state or {}, limits, advice)
        made.traced = tuple(name for name in made.initialisers if name not in untraced)
        return made

    return decorate(function) if function else decorate


def _rule_class(
    function: Function,
    sees_layer: bool,
    state: Mapping[str, Initialiser],
    limits: Mapping[str, str] | None,
    advice: Advice | None,
) -> type[LocalRule]:
    if not inspect.isfunction(function):
        raise PartError(f"A rule must be written with def or lambda, which {function!r} is not.")
    name, arguments = function.__name__.strip("<>"), inspect.signature(function).parameters
    if tuple(arguments) != argument_names(function):
        raise PartError(f"{name} must name each of its arguments plainly, without * or **.")
    if unused := state.keys() - arguments.keys():
        raise PartError(f"{name} keeps the state {min(unused)!r}, but has no argument of that name.")
    signals = LAYER_SIGNALS if sees_layer else SIGNALS
    settings = [a for a in arguments.values() if a.name not in signals and a.name not in state]
    _check_options(name, [setting.name for setting in settings], state, limits or {})
    namespace = {
        "function": staticmethod(function),
        "sees_layer": sees_layer,
        "supervised": "d" in arguments or "e" in arguments,
        "initialisers": dict(state),
        "limits": {"rate": "[0, inf)", **(limits or {})},
        "numeric": tuple(setting.name for setting in settings if _is_numeric(setting)),
        "__doc__": function.__doc__,
    }
    if taken := [s.name for s in settings if s.name in namespace or hasattr(LocalRule, s.name)]:
        raise PartError(f"{name} cannot have a setting called {taken[0]!r}. Give it another name.")
    if advice:
        namespace["advice"] = advice
    fields = [(s.name, Any, field() if s.default is s.empty else field(default=s.default)) for s in settings]
    made = make_dataclass(name, fields, bases=(LocalRule,), namespace=namespace, frozen=True)
    made.__module__, made.__qualname__ = function.__module__, function.__qualname__
    return made


def _check_options(
    name: str, settings: list[str], state: Mapping[str, Initialiser], limits: Mapping[str, str]
) -> None:
    if stray := limits.keys() - settings:
        raise PartError(f"{name} has limits for {min(stray)!r}, but no setting of that name.")
    known = ["w", "layer", *settings]
    for kept, make in state.items():
        if kept in LAYER_SIGNALS:
            raise PartError(f"{name} cannot keep a state called {kept!r}, which is a signal. Rename it.")
        if not inspect.isfunction(make) or not set(argument_names(make)) <= set(known):
            raise PartError(
                f"The state {kept!r} of {name} needs a function that gives its first value, as "
                f"lambda w: np.zeros(w.shape). It may name {', '.join(known)}."
            )


def _is_numeric(setting: inspect.Parameter) -> bool:
    return not isinstance(setting.default, str | bool) and setting.annotation not in (int, "int")
