"""The training loop: run a rule's epochs until there is a reason to stop."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from copy import deepcopy
from functools import partial
from numbers import Integral
from time import perf_counter
from typing import Any

import numpy as np

from neurolab_ro.core.diagnosis import gather
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.local import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.outcome import TrueLoss, explain, observe
from neurolab_ro.core.rule import Epochs, Report, Rule, Task
from neurolab_ro.core.sample_rules import SampleRule
from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.engine.wiring import check_finite
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

Callback = Callable[[Network, History], object]
"""Called after each epoch. If it has a method `before_training(task, history)`, that is called first."""

EXPLOSION = 1e12
"""A supervised loss this many times its first value has diverged, though it may still be finite."""


def train(
    network: Network,
    rule: Rule,
    x: Any,
    d: Any = None,
    *,
    epochs: int = 1000,
    goal: float | None = None,
    min_grad: float = 1e-7,
    time_limit: float | None = None,
    validation: Any = None,
    patience: int = 6,
    layer: int | None = None,
    where: Any = None,
    shuffle: bool = False,
    random_state: Seed = 0,
    callbacks: Iterable[Callback] = (),
    progress: bool = True,
) -> History:
    """Change the network's weights by `rule`, on inputs `x` and, with a teacher, targets `d`.

    Nothing is scaled or split, and samples come in order unless `shuffle` is set. `layer` picks the only
    layer that learns. Training stops after `epochs`; when the loss is down to `goal`; when the norm of its
    gradient is below `min_grad` (batch rules); after the epoch in which `time_limit` seconds pass; when a
    `callback(network, history)` returns True; or on Ctrl-C. With `validation=(x, d)` it also stops after
    `patience` epochs without a new best validation loss, and always ends on the best weights.

    The history's `final_loss` is the trained network's, and `goal` is met only when that is down to it. Where
    more epochs would not help, the history's `advice` names the cause.

    For a network with memory, `where` flags the targets that count; the others only fill their places.

    A second call with the same rule continues the first, with its momentum, schedules and random numbers,
    unless the weights were changed in between. Divergence restores the last finite weights and raises
    DivergenceError.

    >>> from neurolab_ro import Network, layers, neurons, rules
    >>> net = Network(1, [layers.Dense(1, neurons.linear)], random_state=0)
    >>> history = train(net, rules.LevenbergMarquardt(), [0, 1, 2], [1, 3, 5])
    >>> net.parameters.round(6), str(history.stop_reason)
    (array([2., 1.]), 'min_grad')
    """
    task = prepare_task(network, rule, x, d, layer=layer, shuffle=shuffle, random_state=random_state)
    if where is not None:
        if isinstance(rule, LocalRule | SampleRule) or not rule.supervised:
            raise InputError(f"{type(rule).__name__} cannot leave targets out. Use a gradient rule.")
        task.data = task.data.only(where)
    if validation is not None:
        pair = isinstance(validation, tuple | list) and len(validation) == 2
        if rule.supervised and (not pair or validation[1] is None):
            raise InputError("validation must be a pair: validation=(inputs, targets).")
        given = validation if pair and (rule.supervised or validation[1] is None) else (validation, None)
        validation = rule.data(network, given[0], given[1], "validation ")
    history = run(
        task,
        rule,
        epochs=epochs,
        goal=goal,
        min_grad=min_grad,
        time_limit=time_limit,
        validation=validation,
        patience=patience,
        callbacks=callbacks,
        progress=progress,
    )
    if isinstance(random_state, Integral):
        network.learning |= {"seed": int(random_state), "rng": task.rng}
    if rule.supervised and history.stop_reason is not StopReason.GOAL:
        evidence = gather(network.wiring, network.parameters, task.data, history, task.layer)
        history.diagnose_later(partial(explain, evidence))
    return history


def prepare_task(
    network: Network,
    rule: Rule,
    x: Any,
    d: Any,
    *,
    layer: int | None = None,
    shuffle: bool = False,
    random_state: Seed = 0,
) -> Task:
    """Check that the network, the rule and the data fit together, and pick up the last run's state."""
    if not isinstance(network, Network):
        raise PartError(f"The first argument must be a Network, not {network!r}.")
    if not isinstance(rule, Rule):
        hint = (
            f"Call it: {rule.__name__}(...)" if isinstance(rule, type) else "Take one from neurolab_ro.rules"
        )
        raise PartError(f"{rule!r} is not a rule with its settings. {hint}.")
    name, count = type(rule).__name__, len(network.wiring.places)
    if rule.supervised and d is None:
        raise InputError(f"{name} learns from a teacher. Pass the targets d after x.")
    if d is not None and not rule.supervised:
        raise InputError(f"{name} learns without a teacher and would ignore the targets. Leave d out.")
    if layer is not None and check_integer("layer", layer, -count) >= count:
        raise InputError(f"layer is {layer}, but the network's layers are 0 to {count - 1}.")
    check_finite(network.parameters)
    chosen = None if layer is None else layer % count
    last = _run_to_resume(network, rule, chosen)
    rng = check_random_state(random_state)
    if isinstance(random_state, Integral) and last.get("seed") == random_state:
        rng = check_random_state(
            deepcopy(last["rng"])
        )  # starting afresh would repeat the last run's shuffles
    return Task(network, rule.data(network, x, d), chosen, shuffle, rng, last.get("state", {}))


def _run_to_resume(network: Network, rule: Rule, layer: int | None) -> dict[str, Any]:
    """What the last run left, if it used this rule on this layer and ended on these weights.

    `Task.keep` checks the shape of each array in the rule's state.
    """
    last = network.learning
    resumes = (
        last.get("rule") == repr(rule)
        and last.get("layer") == layer
        and np.array_equal(last.get("weights", ()), network.parameters)
        and isinstance(last.get("state"), dict)
    )
    return last if resumes else {}


def run(
    task: Task,
    rule: Rule,
    *,
    epochs: int = 1000,
    goal: float | None = None,
    min_grad: float = 1e-7,
    time_limit: float | None = None,
    validation: Data | None = None,
    patience: int = 6,
    callbacks: Iterable[Callback] = (),
    progress: bool = True,
) -> History:
    """`train`, for a task that is already checked."""
    epochs, min_grad = check_integer("epochs", epochs, 0), check_number("min_grad", min_grad, "[0, inf)")
    goal = -math.inf if goal is None else check_number("goal", goal, "[0, inf)")
    time_limit = math.inf if time_limit is None else check_number("time_limit", time_limit, "[0, inf]")
    callbacks = [callbacks] if callable(callbacks) else list(callbacks)
    network, weights, history = task.network, task.network.parameters, History()
    first = weights.copy()
    finite = weights.copy()
    true_loss = TrueLoss(task, rule)
    stopper = (
        None
        if validation is None
        else _EarlyStop(task, rule, validation, check_integer("patience", patience))
    )
    network.learning = {}

    report: Report = {}

    def reason_to_stop(report: Report) -> StopReason | None:
        if report["loss"] <= goal and true_loss.after(report) <= goal:
            return StopReason.GOAL
        if report.get("gradient", math.inf) < min_grad:
            return StopReason.MIN_GRAD
        if stopper and stopper.has_run_out(history):
            return StopReason.VALIDATION
        if history.epochs >= epochs:
            return StopReason.EPOCHS
        return StopReason.TIME_LIMIT if history.seconds >= time_limit else None

    def loop(reports: Epochs, bar: Progress) -> StopReason:
        nonlocal report
        report = next(reports)
        history.initial_loss = report["loss"]
        if not math.isfinite(report["loss"]):
            raise InputError(
                "The loss is not finite before any training. Scale the data, and check that each neuron "
                "and layer is defined for every input."
            )
        if stopper:
            history.initial_validation_loss = stopper.check(history, 0)
        for callback in callbacks:
            if hasattr(callback, "before_training"):
                callback.before_training(task, history)
        began = perf_counter()
        while not (reason := reason_to_stop(report)):
            report = next(reports)
            if _has_diverged(task, rule, report["loss"], history):
                return StopReason.DIVERGED
            settled = report["loss"] == 0 and np.array_equal(finite, weights)
            finite[:] = weights
            if stopper:
                report["validation_loss"] = stopper.check(history, history.epochs + 1)
            for name, value in report.items():
                history.records.setdefault(name, []).append(value)
            history.seconds = perf_counter() - began
            bar.advance(loss=report["loss"])
            if callbacks and any([_is_true(callback(network, history)) for callback in callbacks]):  # noqa: C419
                return StopReason.CALLBACK
            if settled:
                return StopReason.GOAL
        return reason

    with (
        one_blas_thread(),
        np.errstate(all="ignore"),
        Progress(type(rule).__name__, epochs, "epoch", shown=progress) as bar,
    ):
        try:
            with closing(rule.epochs(task)) as reports:
                history.stop_reason = loop(reports, bar)
        except StopIteration as stop:
            history.stop_reason = stop.value or StopReason.FINISHED
        except KeyboardInterrupt:
            history.stop_reason = StopReason.INTERRUPTED
        finally:
            if history.stop_reason is StopReason.DIVERGED or not np.isfinite(weights).all():
                weights[:], task.state = finite, {}
        if history.stop_reason is StopReason.DIVERGED:
            message = f"{type(rule).__name__} diverged in epoch {history.epochs + 1}: {rule.advice(task)}"
            raise DivergenceError(message, history)
        network.learning = {
            "rule": repr(rule),
            "layer": task.layer,
            "weights": weights.copy(),
            "state": task.state,
        }
        unchanged = np.array_equal(first, weights)
        if stopper:
            weights[:] = stopper.weights
        if report:  # Ctrl-C may come before the first one
            as_reported = np.array_equal(finite, weights)
            history.final_loss = true_loss.at_the_end(report, history, as_reported)
            history.findings = observe(task, rule, history, unchanged)
    return history


def train_task(task: Task, rule: Rule, **options: Any) -> History:
    """`run` within a larger job, such as a fit or a grid search, which Ctrl-C should end as a whole."""
    history = run(task, rule, **options)
    if history.stop_reason is StopReason.INTERRUPTED:
        raise KeyboardInterrupt
    return history


def _is_true(answer: object) -> bool:
    """Only True stops a run, so that a callback may return whatever its last call did."""
    return answer is True or answer is np.True_


def _has_diverged(task: Task, rule: Rule, loss: float, history: History) -> bool:
    if not (math.isfinite(loss) and np.isfinite(task.network.parameters).all()):
        return True
    exploded = rule.supervised and loss > EXPLOSION * history.initial_loss
    return exploded and loss > EXPLOSION * max(1.0, float(np.nanmean(task.data.d**2)))


class _EarlyStop:
    """Keeps the weights with the lowest validation loss so far."""

    def __init__(self, task: Task, rule: Rule, data: Data, patience: int) -> None:
        self.measure, self.patience, self.current = (
            rule.measure(task, data),
            patience,
            task.network.parameters,
        )
        self.best, self.weights = math.inf, self.current.copy()

    def check(self, history: History, epoch: int) -> float:
        loss = self.measure()
        if loss < self.best:
            self.best, self.weights[:], history.best_epoch = loss, self.current, epoch
        return loss

    def has_run_out(self, history: History) -> bool:
        return history.epochs - (history.best_epoch or 0) >= self.patience
