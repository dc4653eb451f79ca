"""Local rules: those that change one layer, sample by sample, from the signals that the layer itself has.

This is how they run. The decorators that make them are in `decorators`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.layer import FORWARD, Layer, forward_of
from neurolab_ro.core.loops import copy
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import (
    Epochs,
    Rule,
    Scheduler,
    Task,
    arithmetic_advice,
    check_setting,
    needs_checked_indices,
)
from neurolab_ro.core.stepwise import WORK_PER_CALL
from neurolab_ro.engine.compilation import argument_names, caller, jitable, kernel, tuple_of
from neurolab_ro.engine.overriding import is_library_class, is_library_code, overrides
from neurolab_ro.engine.wiring import Buffers
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function, Indices
from neurolab_ro.utils.validation import keeps_its_type

SIGNALS = ("w", "x", "v", "y", "d", "e", "slope")
LAYER_SIGNALS = (*SIGNALS, "b", "noise")

Initialiser = Callable[..., ArrayLike]
Feed = tuple[Array, int, int, Array]  # all inputs; where row 0 starts in them; the step to the next; targets


@dataclass(frozen=True)
class LocalRule(Rule):
    """The base of what `@local_rule` and `@layer_rule` make."""

    function: ClassVar[Function]
    sees_layer: ClassVar[bool]
    initialisers: ClassVar[Mapping[str, Initialiser]]
    traced: ClassVar[tuple[str, ...]] = ()
    limits: ClassVar[Mapping[str, str]]
    numeric: ClassVar[tuple[str, ...]]
    """The settings that are real numbers, each of which may be a schedule."""

    def __post_init__(self) -> None:
        for name in self.numeric:
            check_setting(name, getattr(self, name), self.limits.get(name, "(-inf, inf)"))

    def real_settings(self) -> tuple[str, ...]:
        """The settings that arrive as floats. In a user's function, a bool or a whole number stays one."""
        if is_library_code(type(self).function.__code__):
            return self.numeric
        return tuple(name for name in self.numeric if not keeps_its_type(getattr(self, name)))

    def place(self, task: Task) -> int:
        """The index of the layer that learns."""
        places, name = task.network.wiring.places, type(self).__name__
        able = [k for k, place in enumerate(places) if place.parameters and not place.layer.frozen]
        if task.layer is None and len(able) > 1:
            raise PartError(f"{name} trains one layer, and layers {able} have weights. Choose with layer=.")
        task.free()
        k = able[0] if task.layer is None else task.layer
        layer = places[k]
        if layer.parameters.get("weights", (None, ()))[1] != (layer.layout.outputs, layer.inputs):
            raise PartError(
                f"{name} needs weights of shape (neurons, inputs), which layer {k} does not have."
            )
        neurons = layer.layout.outputs
        bias = layer.parameters.get("bias", (None, (0,)))[1]
        if bias not in ((0,), (neurons,)) or layer.layout.work.get("v", neurons) != neurons:
            raise PartError(
                f"{name} needs one bias and one v for each neuron, which layer {k} does not have."
            )
        if layer.layout.memory or any(place.feeds_back for place in places[:k]):
            raise PartError(f"{name} cannot train layer {k}, whose inputs depend on its own past outputs.")
        if self.supervised and k != len(places) - 1:
            raise PartError(
                f"{name} needs targets for the layer that it trains, and only the last layer has them. "
                "Train that one, or use Backprop."
            )
        return k

    def advice(self, task: Task) -> str:
        return super().advice(task) + arithmetic_advice(type(self).function)

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        return Learner(self, replace(task, state={}), data).loss

    def epochs(self, task: Task) -> Epochs:
        learner, order = Learner(self, task, task.data), task.data.order()
        runs = split_rows(len(order), 1 if task.observer else learner.rows_per_call)
        task.remeasure = learner.loss
        yield {"loss": learner.loss(task.glance)}
        while True:
            total, order = 0.0, task.order() if task.shuffle else order
            for run in runs:
                total += learner.learn(order[run])
                if task.observer:
                    task.observer({"rows": order[run], "x": learner.x[order[run.start]], **learner.signals})
            yield {"loss": total / learner.terms}


class Learner:
    """One layer and one rule, bound to a compiled loop. `x` holds the rows that reach the layer."""

    def __init__(self, rule: LocalRule, task: Task, data: Data) -> None:
        k, network = rule.place(task), task.network
        place, parameters = network.wiring.places[k], network.parameters
        network.wiring.check(parameters, data)
        if rule.supervised:
            data.require_targets()
        self.x, self.rng = received(network, k, data), task.rng
        self.feed: Feed = (self.x.ravel(), 0, place.inputs, data.d)
        self.terms = data.d.size if rule.supervised else self.x.size
        reals = rule.real_settings()
        self.clock = Scheduler(task, {name: getattr(rule, name) for name in reals}, rule)
        forward = forward_of(place.layer)
        function = jitable(type(rule).function, checked=needs_checked_indices(rule, place))
        names, outputs = argument_names(function), place.layout.outputs
        if not rule.supervised and ("d" in names or "e" in names):
            raise PartError(
                f"{type(rule).__name__} reads the target or the error, but it is derived from a rule without "
                "a teacher. Make it with @nl.local_rule or @nl.layer_rule."
            )
        # Without a net input, y serves as v. It cannot serve for a v that is a distance from a prototype.
        if "v" in names and "v" in place.signals and not (place.has("v") or hasattr(place.layer, "neuron")):
            raise PartError(
                f"{type(rule).__name__} reads v, which the forward function of "
                f"{type(place.layer).__name__} does not fill. Name it there, and fill it."
            )
        buffers = Buffers(parameters, np.zeros(network.wiring.signal_count), parameters[:0], parameters[:0])
        y = buffers.find("y", place)
        self.signals = {
            "w": buffers.find("weights", place),
            "b": buffers.find("bias", place) if "bias" in place.parameters else np.empty(0),
            "v": buffers.find("v", place) if place.has("v") else y,
            "y": y,
            "e": np.zeros(outputs),
            "slope": np.zeros(outputs),
        }
        self.rows_per_call = max(1, WORK_PER_CALL // (self.signals["w"].size + 10))
        slope, values = None, ()
        if "slope" in names:
            if not hasattr(place.layer, "neuron"):
                raise PartError(f"{type(rule).__name__} reads slope, but layer {k} has no neuron to give it.")
            if overrides(place.layer, *FORWARD) and _extends_a_built_in(place.layer):
                raise PartError(
                    f"{type(rule).__name__} reads slope, but layer {k} has its own forward, whose slope may "
                    "not be its neuron's. Put the function in a neuron, with @nl.neuron, or use Backprop."
                )
            slope, values = place.layer.neuron.functions(derivative=True)[1], place.layer.neuron.values
        self.width, self.needs_noise = outputs, "noise" in names and rule.sees_layer
        extras = {name: _extra(name, rule, task, k) for name in names if _is_extra(name, rule)}
        self.loop = _learning(
            forward, function, slope, rule.sees_layer, reals, tuple(extras), rule.supervised
        )
        layer = tuple(buffers.find(name, place) for name in argument_names(forward) if name != "x")
        masked = (parameters, network.wiring.absent) if len(network.wiring.absent) else None
        residue = None if rule.supervised else np.empty(place.inputs)
        self.bound = (layer, *self.signals.values(), values, tuple(extras.values()), residue, masked)
        self.signals |= extras

    def learn(self, rows: Indices) -> float:
        """Learn from the given rows, and return their summed error."""
        return self._learn(rows, self.feed, None)

    def slide(self, signal: Array, d: Array, y: Array) -> None:
        """Learn from a window that slides along a signal, and fill y with the outputs before each update.

        The window holds as many rows of the signal as the layer has inputs for, the newest first. With time
        reversed they lie side by side in memory, so no window has to be copied.
        """
        channels, last = signal.shape[1], len(d) - 1
        fits = signal.size == last * channels + self.x.shape[1]
        if not fits or not d.shape == y.shape == (last + 1, self.width):
            raise InputError(
                f"A layer of {self.x.shape[1]} inputs and {self.width} neurons cannot slide along a signal "
                f"of shape {signal.shape} with targets of shape {d.shape}. Make the filter again."
            )
        self._learn(np.arange(len(d)), (signal[::-1].flatten(), last * channels, -channels, d), y)

    def _learn(self, rows: Indices, feed: Feed, outputs: Array | None) -> float:
        noise = self.rng.random((len(rows), self.width)) if self.needs_noise else None
        return self.loop(rows, *feed, self.clock.take(len(rows)), noise, outputs, *self.bound)

    def loss(self, most: int | None = None) -> float:
        """The mean error, with nothing learned, over all rows or about `most` of them."""
        rows, idle = np.arange(0, len(self.x), -(-len(self.x) // most) if most else 1), np.empty((0, 0))
        fixed = (*self.feed, idle, idle if self.needs_noise else None, None, *self.bound)
        total = sum(self.loop(rows[run], *fixed) for run in split_rows(len(rows), self.rows_per_call))
        return total / (self.terms * len(rows) / len(self.x))


def _extends_a_built_in(layer: Layer) -> bool:
    return any(is_library_class(kind) and kind is not Layer for kind in type(layer).__mro__)


def _is_extra(name: str, rule: LocalRule) -> bool:
    return name not in (LAYER_SIGNALS if rule.sees_layer else SIGNALS) and name not in rule.real_settings()


def _extra(name: str, rule: LocalRule, task: Task, k: int) -> Any:
    """An array of the rule's running state, or a setting that is not a real number."""
    if name not in rule.initialisers:
        return getattr(rule, name)
    layer = task.network.layers[k]
    known = {"w": layer.weights, "layer": layer, **rule.get_params()}
    make = rule.initialisers[name]
    return task.keep(name, np.atleast_1d(make(*(known[argument] for argument in argument_names(make)))))


def received(network: Network, k: int, data: Data) -> Array:
    """What layer k receives. The layers below it do not learn, so this is computed once."""

    def stage(k: int) -> Array:
        if k == 0:
            return data.x
        below = network.before(k)
        states = np.ascontiguousarray(data.states[:, : len(below.wiring.sources)])
        return below.respond(Data(data.x, data.d[:, :0].copy(), data.lengths, states))

    bypass = network.wiring.bypass
    return np.hstack([stage(k), stage(bypass[0])]) if bypass and k == bypass[1] else stage(k)


@cache
def _learning(
    forward: Function,
    function: Function,
    derivative: Any,
    sees_layer: bool,
    numeric: tuple[str, ...],
    extras: tuple[str, ...],
    supervised: bool,
) -> Function:
    """The loop over samples for one kind of layer and one rule. With no row of settings, nothing learns.

    A branch on a flag set here, or on an argument that is None, is dropped before it costs time to compile.
    """
    others = (f"layer[{n}]" for n in range(len(argument_names(forward))))
    passed = ", ".join("x" if name == "x" else next(others) for name in argument_names(forward))
    respond = caller("x, layer", ((forward, passed),))
    sources = {name: f"settings[{n}]" for n, name in enumerate(numeric)}
    sources |= {name: f"extras[{n}]" for n, name in enumerate(extras)}
    named = ", ".join(sources.get(name, name) for name in argument_names(function))
    rule = caller("w, x, v, y, d, e, slope, b, noise, settings, extras", ((function, named),))
    unpack, needs_slope = tuple_of(len(numeric)), derivative is not None
    needs_noise = sees_layer and "noise" in argument_names(function)

    def learn(
        rows: Indices,
        inputs: Array,
        first: int,
        stride: int,
        targets: Array,
        table: Array,
        noise: Any,
        outputs: Any,
        layer: Any,
        w: Array,
        b: Array,
        v: Array,
        y: Array,
        e: Array,
        slope: Array,
        values: Any,
        extras: Any,
        residue: Any,
        masked: Any,
    ) -> float:
        total = 0.0
        for n in range(len(rows)):
            start = first + rows[n] * stride
            x, d = inputs[start : start + w.shape[1]], targets[rows[n]]
            respond(x, layer)
            if supervised:
                for j in range(len(y)):
                    e[j] = d[j] - y[j]
                    total += e[j] * e[j]
            else:
                total += _rebuilding_error(x, y, w, residue)
            if outputs is not None:
                copy(y, outputs[n])
            if not len(table):
                continue
            if needs_slope:
                for j in range(len(y)):
                    slope[j] = derivative(v[j], y[j], *values)
            settings = unpack(table[n if len(table) > 1 else 0])
            if sees_layer:
                rule(w, x, v, y, d, e, slope, b, noise[n] if needs_noise else y, settings, extras)
            else:
                for j in range(len(y)):
                    at = (v[j], y[j], d[j] if supervised else 0.0, e[j], slope[j], 0.0, 0.0, settings, extras)
                    for i in range(len(x)):
                        w[j, i] += rule(w[j, i], x[i], *at)
                    if len(b):
                        b[j] += rule(b[j], 1.0, *at)
            if masked is not None:
                for k in range(len(masked[1])):
                    masked[0][masked[1][k]] = 0.0
        return total

    return kernel(learn)


def _rebuilding_error(x: Array, y: Array, w: Array, residue: Array) -> float:
    """|x − Wᵀy|²: what principal components leave out, and a winning prototype's squared distance."""
    for i in range(len(x)):
        residue[i] = x[i]
    for j in range(len(y)):
        if y[j] != 0:
            output = y[j]
            for i in range(len(x)):
                residue[i] -= output * w[j, i]
    total = 0.0
    for i in range(len(x)):
        total += residue[i] * residue[i]
    return total
