"""Gradient descent: online, in mini-batches, or on the whole batch.

Backpropagation finds the gradient g = ∂E/∂w of every weight. A `GradientRule` then turns each weight's g
into its change Δw. Read `online_loop` first, and then `weight_update`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neurolab_ro.core.loops.bptt import output_gradient
from neurolab_ro.core.loops.runner import StepwiseRunner, make_runner
from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.loss import CROSS_ENTROPY, LOSSES, attach_loss
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Rule, Task, arithmetic_advice
from neurolab_ro.engine.compilation import RepeatedKernel, cached_kernel, jitable, kernel
from neurolab_ro.engine.generated import argument_names, tuple_of
from neurolab_ro.engine.layer_binding import Samples, Workspace, advance, present
from neurolab_ro.engine.rule_binding import bind_change
from neurolab_ro.engine.vectors import clear
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function, Indices
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

SMALL_BATCH = 16
SMALL_WORK = 12_000
"""A batch of fewer rows, or of fewer rows times weights, is faster sample by sample than as a block."""
BATCHES_PER_TABLE = 256
"""The schedules are evaluated for so many mini-batches at a time."""
PROBABILITY_TOLERANCE = 1e-6
"""Targets count as probabilities if each row's sum is this near to 1."""


class Descent(NamedTuple):
    """The weights, and what a gradient rule keeps about them from one update to the next."""

    weights: Array
    running: Any
    """The rule's own arrays, such as the previous change for momentum."""
    updates: Array
    """The number of updates so far, as its only entry."""
    weight_decay: float
    frozen: Indices
    frozen_values: Array


@cache
def online_loop(
    forward: Function, backward: Function, differentiate_loss: Function, update: Function
) -> Function:
    """Return the loop of backpropagation. It updates the weights after every `batch_size` rows."""

    def learn(
        rows: Indices, samples: Samples, workspace: Workspace, descent: Descent, batch_size: int, table: Array
    ) -> float:
        signals = workspace.signals
        gradients = workspace.gradients
        total_loss = 0.0
        batch_start = 0
        for n in range(len(rows)):
            # The row is put on the network's input, and each layer in turn computes its output.
            present(samples, rows[n], signals)
            forward(workspace.forward_arrays)

            # The signals' gradients start from zero, while the weights' go on adding up over the batch.
            # The error at the output gives ∂E/∂y there. For the squared error it is y − d.
            clear(gradients.of_signals)
            total_loss += differentiate_loss(signals.output, samples.d[rows[n]], gradients.output)

            # The backward pass hands that down from layer to layer, and adds ∂E/∂w to gradients.weights.
            backward(workspace.backward_arrays)
            advance(signals)  # In a network with memory, one time step passes.

            # At the end of a batch, the rule turns each weight's gradient into its change.
            rows_in_batch = n + 1 - batch_start
            if rows_in_batch == batch_size or n == len(rows) - 1:
                update(descent, gradients.weights, rows_in_batch, table, batch_start)
                batch_start = n + 1
        return total_loss

    return kernel(learn)


@cache
def weight_update(change: Function, setting_count: int) -> Function:
    """Return the step that changes every weight by the rule's `change`, and clears the summed gradient.

    The settings, such as the rate, are in a `row` of the scheduler's `table`, or in its only row. `change` is
    the rule's function behind a small adapter, which passes on just the values that the function names.
    """
    as_tuple = tuple_of(setting_count)

    def update(descent: Descent, summed_gradient: Array, batch_size: int, table: Array, row: int) -> None:
        w = descent.weights
        descent.updates[0] += 1
        n = descent.updates[0]
        settings = as_tuple(table[min(row, len(table) - 1)])
        share = min(1.0 / batch_size, 1.0)  # Without `min`, the compiler divides again for every weight.
        for i in range(len(w)):
            g = summed_gradient[i] * share + descent.weight_decay * w[i]
            w[i] += change(g, w[i], n, i, descent.running, settings)
            summed_gradient[i] = 0.0
        # Putting the frozen weights back is faster than testing every weight in the loop above.
        for k in range(len(descent.frozen)):
            w[descent.frozen[k]] = descent.frozen_values[k]

    return update


@dataclass(frozen=True)
class GradientRule(Rule):
    """A rule that follows the gradient. A subclass gives a static method `change`, which returns one Δw.

    `change` names any of these:

    - `g`, the weight's gradient, as a mean over the batch, and `w`, the weight;
    - the rule's own fields, each of which may be a schedule;
    - `n`, the number of this update, from 1;
    - the arrays that `running` lists, and `i`, the weight's index in them.

    The gradient is that of ½Σe², or of the cross-entropy, plus ½·weight_decay·Σw² over weights and biases.
    A field `batch_size` sets the rows for each update. If it is None or missing, every update uses all rows.
    In a network with memory, the gradient goes back in time to the first row of the batch.

    >>> from neurolab_ro import layers, train
    >>> @dataclass(frozen=True)
    ... class SignDescent(GradientRule):
    ...     rate: float = 0.25
    ...     @staticmethod
    ...     def change(g, rate):
    ...         return -rate * np.sign(g)
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, SignDescent(), [2], [4], epochs=3)
    >>> net.parameters
    array([0.75, 0.75])
    """

    loss: str = field(default="squared", kw_only=True)
    weight_decay: float = field(default=0.0, kw_only=True)

    running: ClassVar[tuple[str, ...]] = ()
    """The names of the arrays that `change` keeps up to date. Each has a value a weight, at first 0."""
    change: ClassVar[Any] = None

    def __post_init__(self) -> None:
        check_choice("loss", self.loss, LOSSES)
        check_number("weight_decay", self.weight_decay, "[0, inf)")
        batch_size = getattr(self, "batch_size", None)
        if batch_size is not None:
            check_integer("batch_size", batch_size)

    def epochs(self, task: Task) -> Epochs:
        """Choose the loop by the size of a batch."""
        batch_size = getattr(self, "batch_size", None)
        updater = WeightUpdater(task, self)
        if batch_size is None or batch_size >= max(len(task.data.x), 2):
            return _whole_batch_epochs(updater)
        if batch_size == 1:
            return _online_epochs(updater, batch_size)
        is_small = batch_size < SMALL_BATCH or batch_size * len(task.network.parameters) < SMALL_WORK
        if (is_small or task.observer) and not task.network.wiring.recurrences:
            return _online_epochs(updater, batch_size)
        return _mini_batch_epochs(updater, batch_size)

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        """Return the checked data. Cross-entropy needs probabilities, both as outputs and as targets."""
        data = network.data(x, d, prefix)
        if LOSSES[self.loss] is CROSS_ENTROPY:
            if not (network.layers[-1].gives_probabilities and network.wiring.gives_output(-1)):
                raise PartError(
                    "Cross-entropy compares probabilities. End the network with layers.Softmax()."
                )
            if data.d.min() < 0 or np.abs(data.d.sum(axis=1) - 1).max() > PROBABILITY_TOLERANCE:
                raise InputError(
                    f"For cross-entropy each row of {prefix}d must be probabilities, as [0, 1, 0]."
                )
        return data

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        wiring, loss = attach_loss(task.network.wiring, self.loss)
        runner = make_runner(wiring, task.network.parameters, data)
        terms = loss.terms(data)
        return lambda: runner.loss(loss) / terms

    def advice(self, task: Task) -> str:
        change = type(self).change
        return super().advice(task) + ("" if change is None else arithmetic_advice(change))


class WeightUpdater:
    """A gradient rule on a task: its `update` step, the `descent` that this changes, and its settings."""

    def __init__(self, task: Task, rule: GradientRule) -> None:
        if rule.change is None:
            raise PartError(f"{type(rule).__name__} needs a static method change, which returns one Δw.")
        task.data.require_targets()
        self.task = task
        self.rule = rule
        self.wiring, self.loss = attach_loss(task.network.wiring, rule.loss)
        self.terms = self.loss.terms(task.data)
        self.differentiate_loss = output_gradient(self.loss.value, self.loss.derivative)

        change = jitable(type(rule).change)
        fields = rule.get_params()
        settings = tuple(name for name in argument_names(change) if name in fields)
        self.scheduler = Scheduler(task, rule, settings)
        self.update = weight_update(bind_change(change, settings, rule.running), len(settings))

        self.weights = task.network.parameters
        running = tuple(task.keep(name, np.zeros(len(self.weights))) for name in rule.running)
        updates = task.keep("updates", [0.0])
        frozen = np.nonzero(~task.free())[0]
        self.descent = Descent(
            self.weights, running, updates, float(rule.weight_decay), frozen, self.weights[frozen]
        )


def _online_epochs(updater: WeightUpdater, batch_size: int) -> Epochs:
    """Run `online_loop` over all rows, again and again. Report the mean loss before the updates."""
    task = updater.task
    runner = StepwiseRunner(updater.wiring, updater.weights, task.data)
    loop = RepeatedKernel(
        online_loop(runner.forward, runner.backward, updater.differentiate_loss, updater.update)
    )

    def learn(rows: Indices) -> float:
        table = updater.scheduler.take(len(rows))
        return loop.call(rows, runner.samples, runner.workspace, updater.descent, int(batch_size), table)

    learn(np.arange(0))  # This compiles the loop before the run's time is counted.
    measure = updater.rule.measure(task, task.data)
    task.current_loss = lambda rows: measure()
    batches_per_call = 1 if task.observer else runner.rows_per_call // batch_size + 1
    yield {"loss": measure()}
    while True:
        total_loss = 0.0
        for rows in task.batches(batch_size * batches_per_call):
            total_loss += learn(rows)
            if task.observer:
                task.observer({"rows": rows, "buffers": runner.buffers})
        yield {"loss": total_loss / updater.terms}


def _mini_batch_epochs(updater: WeightUpdater, batch_size: int) -> Epochs:
    """Find each batch's gradient in one go, as matrix products or through time, and then update."""
    task = updater.task
    runner = make_runner(updater.wiring, updater.weights, task.data)
    update = RepeatedKernel(cached_kernel(updater.update))
    yield {"loss": runner.loss(updater.loss) / updater.terms}
    while True:
        total_loss = 0.0
        for rows in task.batches(batch_size * BATCHES_PER_TABLE):
            batches = split_rows(len(rows), batch_size)
            table = updater.scheduler.take(len(rows), [batch.start for batch in batches])
            for k, batch in enumerate(batches):
                loss, summed_gradient = runner.gradient(updater.loss, rows[batch])
                update.call(updater.descent, summed_gradient, batch.stop - batch.start, table, k)
                total_loss += loss
                if task.observer:
                    task.observer({"rows": rows[batch]})
        yield {"loss": total_loss / updater.terms}


def _whole_batch_epochs(updater: WeightUpdater) -> Epochs:
    """Take one step an epoch, on the gradient of all rows. Report the loss after the step."""
    task = updater.task
    objective = Objective(task, updater.rule)
    update = cached_kernel(updater.update)
    descent = updater.descent._replace(weight_decay=0.0)  # The objective's gradient includes the decay.
    while True:
        evaluation = objective(updater.weights)
        yield evaluation.report
        if not objective.is_at(updater.weights):  # A callback has changed them.
            evaluation = objective(updater.weights)
        table = updater.scheduler.take(len(task.data.x), [0])
        update(descent, evaluation.gradient, 1, table, 0)
        if task.observer:
            task.observer({"rows": task.data.order()})


class Evaluation(NamedTuple):
    """What is descended, as a mean over the samples; its gradient; and the report for the history."""

    value: float
    gradient: Array
    report: Report


class Objective:
    """A task's loss and gradient over all its rows, as a function of the weights."""

    def __init__(self, task: Task, rule: GradientRule) -> None:
        wiring, self.loss = attach_loss(task.network.wiring, rule.loss)
        self.weight_decay = rule.weight_decay
        self.free = task.free()
        self.runner = make_runner(wiring, task.network.parameters.copy(), task.data)
        self.rows = len(task.data.x)
        self.terms = self.loss.terms(task.data)

    def __call__(self, w: Array) -> Evaluation:
        self.runner.parameters[:] = w
        total_loss, summed_gradient = self.runner.gradient(self.loss)
        free_weights = w * self.free
        gradient = summed_gradient * self.free / self.rows + self.weight_decay * free_weights
        decay_term = 0.5 * self.weight_decay * free_weights.dot(free_weights)
        value = self.loss.scale * total_loss / self.rows + decay_term
        # The history's gradient is that of the loss which the history shows.
        length = math.sqrt(gradient.dot(gradient)) * self.rows / (self.loss.scale * self.terms)
        return Evaluation(value, gradient, {"loss": total_loss / self.terms, "gradient": length})

    def is_at(self, w: Array) -> bool:
        """Tell whether the last evaluation was at these weights."""
        return np.array_equal(self.runner.parameters, w)
