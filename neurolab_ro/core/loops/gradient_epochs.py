"""The epochs of a gradient rule: which of the loops of `gradient_descent.py` runs, and what it reports."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.core.attached_loss import attach_loss
from neurolab_ro.core.loops.gradient_descent import Descent, batch_loop, online_loop, weight_update
from neurolab_ro.core.loops.runner import Runner, StepwiseRunner, is_hand_written, make_runner, tape_runner
from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import squared
from neurolab_ro.core.rule import Epochs, Report, Task
from neurolab_ro.engine.blockwise import can_run_in_blocks
from neurolab_ro.engine.compilation import RepeatedKernel, cached_kernel, jitable
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.rule_binding import bind_change
from neurolab_ro.engine.single_precision import in_single_precision
from neurolab_ro.engine.tape.runner import TapeRunner
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from neurolab_ro.core.gradient_rule import GradientRule

SMALL_BATCH = 8
"""A batch of fewer rows is faster sample by sample than on a tape, whatever the size of the network."""
FEW_LAYERS = 3
FEW_ROWS = 1000
"""The online loop is compiled anew for each stack of layers, which takes seconds for more layers than these.
On so few rows, it would take thousands of epochs to win that time back."""


@dataclass(frozen=True)
class Sequences:
    """A `batch_size` that counts whole sequences, and not rows, as in `Adam(batch_size=Sequences(16))`.

    The gradient then goes back to the start of each sequence, however long that is.
    """

    count: int

    def __post_init__(self) -> None:
        check_integer("The number of sequences in a batch", self.count)

    def __repr__(self) -> str:
        return f"Sequences({self.count})"


def gradient_epochs(task: Task, rule: GradientRule) -> Epochs:
    """Choose the loop by the size of a batch."""
    updater = WeightUpdater(task, rule)
    batch_size = getattr(rule, "batch_size", None)
    if isinstance(batch_size, Sequences):
        if not task.network.state_size:
            raise InputError(
                f"{batch_size} needs a network with memory. For this one, give a number of rows."
            )
        return _mini_batch_epochs(updater, batch_size, updater.batch_runner())
    if batch_size is None or batch_size >= max(len(task.data.x), 2):
        return _whole_batch_epochs(updater)

    # The online loop sends no gradient back in time. That is right for one row, or if there is none to send.
    can_be_online = batch_size == 1 or not task.network.wiring.recurrences
    if can_be_online and (task.observer or _is_faster_online(task, updater.wiring, updater.loss, batch_size)):
        return _online_epochs(updater, batch_size)
    runner = updater.batch_runner()
    if can_be_online and not isinstance(runner, TapeRunner):
        return _online_epochs(updater, batch_size)
    return _mini_batch_epochs(updater, batch_size, runner)


def _is_faster_online(task: Task, wiring: Wiring, loss: Loss, batch_size: Any) -> bool:
    """Tell whether batches of this size are best taken sample by sample, by the layers' own functions."""
    if batch_size is None or isinstance(batch_size, Sequences) or (batch_size > 1 and wiring.recurrences):
        return False
    if len(wiring.places) > FEW_LAYERS and len(task.data.x) <= FEW_ROWS:
        return False
    return bool(batch_size < SMALL_BATCH) and is_hand_written(wiring, task.network.parameters, loss)


class Score:
    """Turns sums over some data into the history's figures: the mean loss and, for classes, the accuracy."""

    def __init__(self, loss: Loss, wiring: Wiring, data: Data) -> None:
        self.terms = loss.terms(data, wiring.output_shape)
        self.answers = loss.answers(data, wiring.output_shape) if loss.right_answers else 0

    def report(self, total_loss: float, runner: Any) -> Report:
        """Return the figures, and start the runner's count of right answers again."""
        report = {"loss": total_loss / self.terms}
        if self.answers:
            report["accuracy"] = float(runner.hits[0]) / self.answers
            runner.hits[0] = 0
        return report


class LossMeasure:
    """A function that gives a rule's loss on some data. After each call, `report` also holds the accuracy."""

    def __init__(self, task: Task, rule: GradientRule, data: Data) -> None:
        wiring, self.loss = attach_loss(task.network.wiring, rule.loss, data)
        weights = task.network.parameters
        # A runner of the same kind as the one that trains has nothing more to compile.
        if not _is_faster_online(task, wiring, self.loss, getattr(rule, "batch_size", None)):
            self.runner = tape_runner(wiring, weights, data) or make_runner(wiring, weights, data, self.loss)
        elif self.loss is squared and can_run_in_blocks(wiring) and not len(data.sample_weights):
            self.runner = make_runner(wiring, weights, data)
        else:
            self.runner = StepwiseRunner(wiring, weights, data)
        self.score = Score(self.loss, wiring, data)
        self.report: Report = {}

    def __call__(self) -> float:
        self.report = self.score.report(self.runner.loss(self.loss), self.runner)
        return self.report["loss"]


class WeightUpdater:
    """A gradient rule on a task: its `update` step, the `descent` that this changes, and its settings."""

    def __init__(self, task: Task, rule: GradientRule) -> None:
        if rule.change is None:
            raise PartError(f"{type(rule).__name__} needs a static method change, which returns one Δw.")
        task.data.require_targets()
        self.task = task
        self.rule = rule
        self.wiring, self.loss = attach_loss(task.network.wiring.in_training(task.rng), rule.loss, task.data)
        self.score = Score(self.loss, self.wiring, task.data)

        self.weights = task.network.parameters
        written = type(rule).change
        change = jitable(in_single_precision(written) if self.weights.dtype == np.float32 else written)
        fields = rule.get_params()
        settings = tuple(name for name in argument_names(change) if name in fields)
        self.scheduler = Scheduler(task, rule, settings, self.weights.dtype)
        self.update = weight_update(bind_change(change, settings, rule.running), len(settings))

        running = tuple(task.keep(name, np.zeros_like(self.weights)) for name in rule.running)
        updates = task.keep("updates", [0.0])
        frozen = np.nonzero(~task.free())[0]
        self.descent = Descent(
            self.weights,
            running,
            updates,
            rule.penalty,
            task.data.rows_per_target,
            frozen,
            self.weights[frozen],
        )

    def batch_runner(self) -> StepwiseRunner | TapeRunner:
        """Return a runner for batches: a tape if the layers all have equations."""
        arguments = (self.wiring, self.weights, self.task.data)
        return tape_runner(*arguments) or StepwiseRunner(*arguments)

    def first_report(self, runner: StepwiseRunner | TapeRunner | None = None) -> Report:
        """Measure the loss before any update, and leave the task a way to measure it again at the end."""
        if runner is not None and self.wiring.noise is None:
            self.task.current_loss = lambda rows: self.score.report(runner.loss(self.loss), runner)["loss"]
        else:
            measure = self.rule.measure(self.task, self.task.data)
            self.task.current_loss = lambda rows: measure()
        return {"loss": self.task.current_loss(None)}


def _online_epochs(updater: WeightUpdater, batch_size: int) -> Epochs:
    """Run `online_loop` over all rows, again and again. Report the mean loss before the updates."""
    task = updater.task
    runner = StepwiseRunner(updater.wiring, updater.weights, task.data)
    workspace = runner.workspace_for(updater.loss)
    differentiate_loss = runner.output_error(updater.loss).differentiate
    loop = RepeatedKernel(online_loop(runner.forward, runner.backward, differentiate_loss, updater.update))

    def learn(rows: Indices) -> float:
        table = updater.scheduler.take(len(rows))
        return loop.call(rows, runner.samples, workspace, updater.descent, int(batch_size), table)

    learn(np.arange(0))  # This compiles the loop before the run's time is counted.
    batches_per_call = 1 if task.observer else runner.rows_per_call // batch_size + 1
    yield updater.first_report()
    while True:
        runner.reseed()
        total_loss = 0.0
        for rows in task.batches(batch_size * batches_per_call):
            total_loss += learn(rows)
            if task.observer:
                task.observer({"rows": rows, "buffers": runner.buffers})
        yield updater.score.report(total_loss, runner)


class Batches(NamedTuple):
    """Some mini-batches in a row. Batch k is rows[bounds[k] : bounds[k + 1]]."""

    rows: Indices
    bounds: Indices


def _batches_of_an_epoch(task: Task, batch_size: int | Sequences, at_a_time: int) -> Iterator[Batches]:
    """Yield the batches of the next epoch, so many at a time."""
    if not isinstance(batch_size, Sequences):
        for rows in task.batches(batch_size * at_a_time):
            starts = np.arange(0, len(rows) + batch_size, batch_size)
            yield Batches(rows, np.minimum(starts, len(rows)))
        return
    lengths = task.data.lengths
    order = task.rng.permutation(len(lengths)) if task.shuffle else np.arange(len(lengths))
    order = order[lengths[order] > 0]
    for piece in split_rows(len(order), batch_size.count * at_a_time):
        starts = np.append(0, lengths[order[piece]].cumsum())
        yield Batches(task.data.rows_of(order[piece]), np.append(starts[: -1 : batch_size.count], starts[-1]))


def _largest_batch(data: Data, batch_size: int | Sequences) -> int:
    """Return the most rows that a batch can have."""
    if isinstance(batch_size, Sequences):
        return int(np.sort(data.lengths)[-batch_size.count :].sum())
    return int(batch_size)


def _mini_batch_epochs(
    updater: WeightUpdater, batch_size: int | Sequences, runner: StepwiseRunner | TapeRunner
) -> Epochs:
    """Run `batch_loop` over all batches, again and again. Report the mean loss before the updates."""
    task = updater.task
    most_rows = _largest_batch(task.data, batch_size)
    add_gradient, source, gradient, running = runner.batch_gradient(updater.loss, most_rows)
    loop = RepeatedKernel(batch_loop(add_gradient, updater.update))

    def learn(rows: Indices, bounds: Indices) -> float:
        table = updater.scheduler.take(len(rows), bounds[:-1])
        with running(len(rows)):
            return loop.call(rows, bounds, source, gradient, updater.descent, table)

    # This compiles the loop before the run's time is counted.
    loop.call(
        np.arange(0), np.arange(0), source, gradient, updater.descent, np.empty((0, 0), updater.weights.dtype)
    )
    batches_per_call = 1 if task.observer else runner.rows_per_call // most_rows + 1
    # A few rows in a fixed order are cut into batches only once, since that can take longer than learning
    # them.
    is_always_the_same = not task.shuffle and len(task.data.x) <= runner.rows_per_call
    fixed_batches = (
        list(_batches_of_an_epoch(task, batch_size, batches_per_call)) if is_always_the_same else []
    )
    yield updater.first_report(runner)
    while True:
        runner.reseed()
        total_loss = 0.0
        for rows, bounds in fixed_batches or _batches_of_an_epoch(task, batch_size, batches_per_call):
            total_loss += learn(rows, bounds)
            task.rows_done(len(rows))
            if task.observer:
                task.observer({"rows": rows})
        yield updater.score.report(total_loss, runner)


def _whole_batch_epochs(updater: WeightUpdater) -> Epochs:
    """Take one step an epoch, on the gradient of all rows. Report the loss after the step."""
    task = updater.task
    objective = Objective(task, updater.rule)
    update = RepeatedKernel(cached_kernel(updater.update))
    descent = updater.descent._replace(weight_decay=0.0)  # The objective's gradient includes the decay.
    while True:
        evaluation = objective(updater.weights)
        yield evaluation.report
        if not objective.is_at(updater.weights):  # A callback has changed them.
            evaluation = objective(updater.weights)
        table = updater.scheduler.take(len(task.data.x), [0])
        update.call(descent, evaluation.gradient, 1, table, 0)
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
        wiring, self.loss = attach_loss(task.network.wiring.in_training(task.rng), rule.loss, task.data)
        self.weight_decay = rule.penalty
        self.free = task.free()
        weights = task.network.parameters.copy()
        self.runner: Runner = tape_runner(wiring, weights, task.data) or make_runner(
            wiring, weights, task.data, self.loss
        )
        self.rows = len(task.data.x) / task.data.rows_per_target
        self.score = Score(self.loss, wiring, task.data)
        self.measure = None if wiring.noise is None else LossMeasure(task, rule, task.data)
        """With dropout, the history shows the loss of the whole network, and not of a random part of it."""

    def __call__(self, w: Array) -> Evaluation:
        self.runner.parameters[:] = w
        total_loss, summed_gradient = self.runner.gradient(self.loss)
        free_weights = w * self.free
        gradient = summed_gradient * self.free / self.rows + self.weight_decay * free_weights
        decay_term = 0.5 * self.weight_decay * free_weights.dot(free_weights)
        value = self.loss.scale * total_loss / self.rows + decay_term
        # The history's gradient is that of the loss which the history shows.
        length = math.sqrt(gradient.dot(gradient)) * self.rows / (self.loss.scale * self.score.terms)
        report = self.score.report(total_loss, self.runner) | {"gradient": length}
        if self.measure is not None:
            self.measure()
            report |= self.measure.report
        return Evaluation(value, gradient, report)

    def is_at(self, w: Array) -> bool:
        """Tell whether the last evaluation was at these weights."""
        return np.array_equal(self.runner.parameters, w)
