"""Learning from one sample at a time, with no gradient: the loop of Hebb, Rosenblatt, Widrow and Kohonen.

Each sample is run forward, and the rule then changes one layer from the signals that this gave. Read
`sample_loop` first. If your rule is a `@local_rule`, `weight_by_weight` is where it is called.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neurolab_ro.core.loops.runner import layer_inputs
from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.rule import Epochs, Rule, Task, arithmetic_advice
from neurolab_ro.engine.compilation import RepeatedKernel, cached_kernel, jitable
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.responses import LayerSignals
from neurolab_ro.engine.rule_binding import NO_TABLE, RuleArguments, SampleBinding
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices
from neurolab_ro.utils.validation import keeps_its_type


@cache
def sample_loop(
    respond: Function, settings_at: Function, update: Function, supervised: bool, unsupervised_loss: Function
) -> Function:
    """Return the loop that presents the rows in turn, and sums their loss. It learns if `learns` is set."""

    def learn(
        rows: Indices,
        targets: Array,
        network: Any,
        layer: LayerSignals,
        arguments: RuleArguments,
        learns: bool,
    ) -> float:
        total_loss = 0.0
        for n in range(len(rows)):
            # The forward pass fills the layer's v and y. x is the layer's input, and d the row's target.
            x, d = respond(network, targets, rows[n], layer)

            # The error is the target less the output. Without a teacher, d is empty and there is no error.
            if supervised:
                for j in range(len(layer.e)):
                    layer.e[j] = d[j] - layer.output[j]
                    total_loss += layer.e[j] * layer.e[j]
            else:
                total_loss += unsupervised_loss(x, layer)

            # The rule changes the weights.
            if learns:
                update(x, d, layer, settings_at(arguments, n))
        return total_loss

    return learn


class NeuronSignals(NamedTuple):
    """What a local rule may know about the neuron that a weight belongs to."""

    v: float
    y: float
    d: float
    e: float
    slope: float


@cache
def weight_by_weight(change: Function) -> Function:
    """Return the `update` of a local rule, whose function `change` gives Δw for one weight.

    `change` is your function behind a small adapter. From w, x, `neuron` and `settings`, the adapter picks
    just the values that your function names.
    """

    def update(x: Array, d: Array, layer: LayerSignals, settings: Any) -> None:
        w = layer.w
        b = layer.b
        for j in range(len(layer.y)):
            target = d[j] if len(d) else 0.0
            neuron = NeuronSignals(layer.v[j], layer.y[j], target, layer.e[j], layer.slope[j])
            for i in range(len(x)):
                w[j, i] += change(w[j, i], x[i], neuron, settings)
            if len(b):
                b[j] += change(b[j], 1.0, neuron, settings)  # The bias is a weight whose input is 1.

    return update


def reconstruction_error(x: Array, layer: LayerSignals) -> float:
    """Return |x − Wᵀy|², which is one sample's loss without a teacher.

    It is what principal components leave out, and it is a winning prototype's squared distance.
    """
    residual = layer.scratch
    for i in range(len(x)):
        residual[i] = x[i]
    for j in range(len(layer.w)):
        y = layer.y[j]
        if y != 0:
            for i in range(len(x)):
                residual[i] -= y * layer.w[j, i]
    total = 0.0
    for i in range(len(x)):
        total += residual[i] * residual[i]
    return total


class SampleLoss(NamedTuple):
    """A function of (x, layer) that gives one sample's loss, and how many terms that is the sum of."""

    function: Function
    terms: int


@dataclass(frozen=True)
class SampleRule(Rule):
    """A rule that changes one layer after each sample. `@local_rule` and `@layer_rule` make one for you.

    A subclass gives a static method `update`, which changes the layer's parameters in place. It names any of:

    - whatever the layer's own `forward` may name, such as `x`, `y` and its parameters;
    - `w` and `b`, which are short for a dense layer's `weights` and `bias`, and `slope`, which is f′(v);
    - `output`, `d` and `e`: the whole network's answer, its target, and d − output;
    - `noise`, a fresh uniform number in [0, 1) for each neuron;
    - the rule's fields, each a number or a schedule, and the arrays from `provide`;
    - `forward` and `forward_arrays`, to run the network again with `forward(forward_arrays)`.

    >>> from neurolab_ro import Network, layers, train
    >>> @dataclass(frozen=True)
    ... class BiasOnly(SampleRule):
    ...     rate: float = 0.5
    ...     @staticmethod
    ...     def update(bias, e, rate):
    ...         bias += rate * e
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, BiasOnly(), [1], [8], epochs=2)
    >>> net.parameters
    array([0., 6.])
    """

    update: ClassVar[Any] = None
    traced: ClassVar[tuple[str, ...]] = ()
    """The further arrays, of the layer or from `provide`, that a trace shows."""

    def epochs(self, task: Task) -> Epochs:
        """Run `sample_loop` over all rows, again and again. Report the mean loss before the updates."""
        learner = SampleLearner(self, task)
        task.current_loss = learner.loss
        order = task.data.order()
        pieces = split_rows(len(order), 1 if task.observer else learner.rows_per_call)
        yield {"loss": learner.loss(task.initial_loss_rows)}
        while True:
            if task.shuffle:
                order = task.order()
            total_loss = 0.0
            for piece in pieces:
                total_loss += learner.learn(order[piece])
                if task.observer:
                    task.observer(learner.observation(order[piece]))
            yield {"loss": total_loss / (len(order) * learner.terms)}

    def choose_layer(self, task: Task) -> int:
        """Return the index of the layer that learns. Refuse a network that does not suit the rule."""
        places = task.network.wiring.places
        trainable = [k for k, place in enumerate(places) if place.parameters and not place.frozen]
        if task.layer is None and len(trainable) > 1:
            raise PartError(
                f"{type(self).__name__} trains one layer, and layers {trainable} have weights. "
                "Choose with layer=."
            )
        task.free()  # This explains why, if nothing can learn.
        return trainable[0] if task.layer is None else task.layer

    def ending(self, task: Task, kinds: list[type], wanted: str) -> int:
        """Return the index at which the network's last layers begin, if they are of these kinds."""
        wiring = task.network.wiring
        k = len(wiring.places) - len(kinds)
        last_layers = [place.layer for place in wiring.places[k:]]
        has_that_ending = k >= 0 and all(map(isinstance, last_layers, kinds)) and wiring.gives_output(-1)
        is_suitable = has_that_ending and _are_in_series(wiring.places[k:])
        if not is_suitable or wiring.places[k].frozen or task.layer not in (None, k):
            raise PartError(
                f"{type(self).__name__} trains a network that ends in {wanted}, not {task.network}."
            )
        return k

    def provide(self, task: Task) -> Mapping[str, Any]:
        """Return further arrays that `update` may name. One that outlasts a run comes from `task.keep`."""
        return {}

    def unsupervised_loss(self, inputs: int) -> SampleLoss:
        """Return the loss to report without a teacher, for a layer with so many inputs."""
        return SampleLoss(reconstruction_error, terms=inputs)

    def written_function(self) -> Function:
        """Return the function that the rule's author wrote."""
        if self.update is None:
            raise PartError(f"{type(self).__name__} needs a static method update, which changes the weights.")
        if hasattr(self.update, "__self__"):
            raise PartError(f"{type(self).__name__}.update must be a @staticmethod, without self.")
        return type(self).update

    def changes_one_weight(self) -> bool:
        """Tell whether that function returns the change of one weight. Otherwise it changes the layer."""
        return False

    def numeric_settings(self) -> tuple[str, ...]:
        """Return the names of the settings that are numbers or schedules."""
        return tuple(
            name for name, value in self.get_params().items() if isinstance(value, Real) or callable(value)
        )

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        return SampleLearner(self, replace(task, data=data, state={})).loss

    def advice(self, task: Task) -> str:
        return super().advice(task) + arithmetic_advice(self.written_function())


class SampleLearner:
    """A sample rule on a task, bound to its compiled loop."""

    def __init__(self, rule: SampleRule, task: Task) -> None:
        self.rule = rule
        self.task = task
        self.layer = rule.choose_layer(task)
        self.targets = _targets(rule, task.data)
        network = task.network
        inputs = None
        if _can_run_alone(rule, task, self.layer):
            # The layers before it do not learn, so what it receives is computed just once.
            inputs = layer_inputs(network.wiring, network.parameters, task.data, self.layer)
        self.binding = SampleBinding(rule, network.wiring, network.parameters, task.data, self.layer, inputs)
        self.rows_per_call = self.binding.rows_per_call

        real_settings = _real_settings(rule)
        self.scheduler = Scheduler(task, rule, real_settings)
        self.binding.bind_update(real_settings, rule.provide(task))
        self.others = tuple(self.binding.others.values())
        update = self.binding.update
        if rule.changes_one_weight():
            update = weight_by_weight(update)
        loss = rule.unsupervised_loss(self.binding.place.inputs)
        self.terms = network.outputs if rule.supervised else loss.terms
        self.plain_loop = sample_loop(
            self.binding.respond, self.binding.settings_at, update, rule.supervised, jitable(loss.function)
        )
        """The loop before it is compiled, which another loop may call."""
        self.loop = cached_kernel(self.plain_loop)
        self.repeated_loop = RepeatedKernel(self.loop)

    def learn(self, rows: Indices) -> float:
        """Learn from the given rows, and return their summed loss."""
        rows = np.ascontiguousarray(rows, dtype=np.intp)
        return self._learn(self.repeated_loop.call, rows, self.targets, self.binding.network)

    def _learn(self, loop: Function, rows: Indices, targets: Array, network: Any) -> float:
        layer = self.binding.signals
        noise = self.task.rng.random((len(rows), len(layer.y))) if self.binding.needs_noise else NO_TABLE
        arguments = RuleArguments(self.scheduler.take(len(rows)), noise, self.others)
        total_loss = loop(rows, targets, network, layer, arguments, True)
        self.binding.apply_masks()
        return total_loss

    def slide(self, signal: Array, d: Array, y: Array) -> None:
        """Learn from a window that slides along a signal, and fill y with the outputs before each update."""
        targets = d if self.rule.supervised else np.empty((len(d), 0))
        self._learn(self.loop, np.arange(len(d)), targets, self.binding.sliding_along(signal, d, y))

    def loss(self, about_rows: int | None = None) -> float:
        """Return the mean loss, with nothing learned, over all rows or about so many evenly spaced ones."""
        rows = self.task.data.order()
        if about_rows and self.binding.can_skip_rows:
            rows = rows[:: math.ceil(len(rows) / about_rows)].copy()
        arguments = RuleArguments(NO_TABLE, NO_TABLE, self.others)
        total_loss = 0.0
        for piece in split_rows(len(rows), self.rows_per_call):
            total_loss += self.loop(
                rows[piece], self.targets, self.binding.network, self.binding.signals, arguments, False
            )
        return total_loss / (len(rows) * self.terms)

    def observation(self, rows: Indices) -> dict[str, Any]:
        """Return the signals of the update that has just been made from this one row."""
        return {"rows": rows, "layer": self.layer} | self.binding.signals_by_name(rows[0])


def _are_in_series(places: list[Place]) -> bool:
    """Tell whether each layer's inputs begin with the outputs of the one before it."""
    return all(
        lower.signals["y"].where.start == upper.signals["x"].where.start for lower, upper in pairwise(places)
    )


def _targets(rule: SampleRule, data: Data) -> Array:
    """Return the targets, which have no columns for a rule without a teacher."""
    if rule.supervised:
        data.require_targets()
        return data.d
    if {"d", "e"} & set(argument_names(rule.written_function())):
        raise PartError(
            f"{type(rule).__name__} reads the target or the error, but it is derived from a rule without "
            "a teacher. Make it with @nl.local_rule or @nl.layer_rule."
        )
    return np.empty((len(data.x), 0))


def _can_run_alone(rule: SampleRule, task: Task, layer: int) -> bool:
    """Tell whether the rule needs nothing of the network but this layer, and its inputs never change."""
    wiring = task.network.wiring
    names = argument_names(rule.written_function())
    if wiring.places[layer].layout.memory or wiring.is_in_a_loop(layer) or "forward" in names:
        return False
    needs_the_answer = rule.supervised or "output" in names
    return wiring.gives_output(layer) or not needs_the_answer


def _real_settings(rule: SampleRule) -> tuple[str, ...]:
    """Return the settings that arrive as floats. In a user's function, a bool or a whole number stays one."""
    function = rule.written_function()
    names = [name for name in rule.numeric_settings() if name in argument_names(function)]
    if is_library_code(function.__code__):
        return tuple(names)
    return tuple(name for name in names if not keeps_its_type(getattr(rule, name)))
