"""`@local_rule` and `@layer_rule`, which turn one function into a rule that `sample_by_sample` runs.

The function's arguments that are not signals become the rule's settings.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Task, check_setting
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.rule_classes import make_rule_class
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Function

SIGNALS = ("w", "x", "v", "y", "d", "e", "slope")
LAYER_SIGNALS = (*SIGNALS, "b", "noise")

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

    Its other arguments are settings, each a number or a schedule. `limits` gives a setting's interval, as
    "[0, 1)". `advice(rule, task)` gives the message for a run that diverges.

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
        attributes = _attributes(advice, sees_layer=False)
        return make_rule_class(LocalRule, function, SIGNALS, {}, limits or {}, attributes)

    return decorate(function) if function else decorate


def layer_rule(
    function: Function | None = None,
    /,
    *,
    state: Mapping[str, Function] | None = None,
    untraced: Collection[str] = (),
    limits: Mapping[str, str] | None = None,
    advice: Advice | None = None,
) -> Any:
    """Make a rule from a function that sees the whole layer for one sample, and changes it in place.

    It names the same signals as a local rule, now as arrays: `w` is (neurons, inputs). `b` is the bias,
    which is empty if there is none, and `noise` holds one fresh uniform number in [0, 1) for each neuron.

    `state` names the arrays that the rule keeps between samples. Each comes with a function that gives its
    first value, and may name `w`, `layer` and the settings. A trace shows the state, except for the names in
    `untraced`. A setting whose default is text or a bool, or that is annotated as int, cannot be a schedule.
    Any other is a number or a schedule.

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
    initialisers = dict(state or {})

    def decorate(function: Function) -> type[LocalRule]:
        traced = tuple(name for name in initialisers if name not in untraced)
        attributes = _attributes(advice, sees_layer=True, traced=traced)
        return make_rule_class(LocalRule, function, LAYER_SIGNALS, initialisers, limits or {}, attributes)

    return decorate(function) if function else decorate


def _attributes(advice: Advice | None, **attributes: Any) -> dict[str, Any]:
    return attributes if advice is None else attributes | {"advice": advice}


@dataclass(frozen=True)
class LocalRule(SampleRule):
    """The sample rule that the two decorators make. Its layer needs a row of weights for each neuron."""

    function: ClassVar[Function]
    sees_layer: ClassVar[bool]
    """Whether `function` changes the whole layer. Otherwise it returns the change of one weight."""
    initialisers: ClassVar[Mapping[str, Function]]
    """For each array of state, the function that gives its first value."""
    limits: ClassVar[Mapping[str, str]]
    numeric: ClassVar[tuple[str, ...]]

    def __post_init__(self) -> None:
        for name in self.numeric:
            check_setting(name, getattr(self, name), self.limits.get(name, "(-inf, inf)"))

    def written_function(self) -> Function:
        return type(self).function

    def changes_one_weight(self) -> bool:
        return not self.sees_layer

    def numeric_settings(self) -> tuple[str, ...]:
        return self.numeric

    def choose_layer(self, task: Task) -> int:
        """Return the layer that learns, provided that it has all the signals of a local rule."""
        k = super().choose_layer(task)
        check_layer_suits(self, task, k)
        return k

    def provide(self, task: Task) -> Mapping[str, Any]:
        """Return the rule's state, as the last run left it or else from its initialisers."""
        if not self.initialisers:
            return {}
        layer = task.network.layers[self.choose_layer(task)]
        known = {"w": layer.weights, "layer": layer, **self.get_params()}
        state = {}
        for name, initialiser in self.initialisers.items():
            arguments = [known[argument] for argument in argument_names(initialiser)]
            state[name] = task.keep(name, np.atleast_1d(initialiser(*arguments)))
        return state


def check_layer_suits(rule: SampleRule, task: Task, k: int) -> None:
    """Refuse layer k if it lacks the signals that a local rule reads, or its inputs depend on its outputs."""
    wiring = task.network.wiring
    name = type(rule).__name__
    _check_shapes(name, wiring.places[k], k)
    if wiring.places[k].layout.memory or wiring.is_in_a_loop(k):
        raise PartError(f"{name} cannot train layer {k}, whose inputs depend on its own past outputs.")
    if rule.supervised and not wiring.gives_output(k):
        raise PartError(
            f"{name} needs targets for the layer that it trains, and only the last layer has them. "
            "Train that one, or use Backprop."
        )


def _check_shapes(rule: str, place: Place, k: int) -> None:
    """Refuse a layer that has not a row of weights, and at most one bias and one v, for each neuron."""
    neurons = place.layout.outputs
    shapes = {name: span.shape for name, span in place.parameters.items()}
    if shapes.get("weights") != (neurons, place.inputs):
        raise PartError(f"{rule} needs weights of shape (neurons, inputs), which layer {k} does not have.")
    if shapes.get("bias", (0,)) not in ((0,), (neurons,)) or place.layout.work.get("v", neurons) != neurons:
        raise PartError(f"{rule} needs one bias and one v for each neuron, which layer {k} does not have.")
