"""Training: ask the rule for one epoch after another, until there is a reason to stop.

Nothing here changes a weight. That happens inside `rule.epochs`, and `_Run._loop` is what calls it.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from copy import deepcopy
from functools import partial
from numbers import Integral
from time import perf_counter
from typing import Any

import numpy as np

from neurolab_ro.core.advice.evidence import collect_evidence
from neurolab_ro.core.advice.outcome import TrueLoss, findings_from_losses, findings_with_cause
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.loops.own_epochs import epochs_of
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Rule, Task, check_takes_noise, check_takes_sample_weights
from neurolab_ro.core.stopping import EarlyStopping, Limits, has_diverged
from neurolab_ro.engine.threads import one_blas_thread_for
from neurolab_ro.engine.wiring import check_finite
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_integer, check_random_state, is_all_finite

Callback = Callable[[Network, History], object]
"""A function to call after each epoch. A method `before_training(task, history)` is called first."""
SLOW_MEASURE_SECONDS = 3.0
"""If the first report takes longer than this, an interrupted run does not measure its final loss."""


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
    sample_weight: Any = None,
    shuffle: bool = False,
    random_state: Seed = 0,
    callbacks: Iterable[Callback] = (),
    progress: bool = True,
) -> History:
    """Change the network's weights by `rule`, on inputs `x` and, with a teacher, targets `d`.

    Nothing is scaled or split, and samples come in order unless `shuffle` is set. `layer` picks the only
    layer that learns. For a network with memory, `where` flags the targets that count. `sample_weight` says
    how much each row counts in the loss, for the gradient rules and Levenberg–Marquardt.

    Training stops at the first of these:

    - `epochs` have passed, or an epoch ends after `time_limit` seconds;
    - the trained network's loss is down to `goal`;
    - the gradient of a batch rule is shorter than `min_grad`;
    - a `callback(network, history)` returns True, or you press Ctrl-C;
    - with `validation=(x, d)`, `patience` epochs bring no new best validation loss. The network then always
      ends on its best weights.

    Where more epochs would not help, the history's `advice` names the cause. A second call with the same rule
    continues the first, with its momentum, schedules and random numbers, unless the weights were changed in
    between. Divergence restores the last finite weights and raises DivergenceError.

    >>> from neurolab_ro import Network, layers, neurons, rules
    >>> net = Network(1, [layers.Dense(1, neurons.linear)], random_state=0)
    >>> history = train(net, rules.LevenbergMarquardt(), [0, 1, 2], [1, 3, 5])
    >>> net.parameters.round(6), str(history.stop_reason)
    (array([2., 1.]), 'min_grad')
    """
    task = prepare_task(network, rule, x, d, layer=layer, shuffle=shuffle, random_state=random_state)
    if where is not None:
        if isinstance(rule, SampleRule) or not rule.supervised:
            raise InputError(f"{type(rule).__name__} cannot leave targets out. Use a gradient rule.")
        task.data = task.data.only(where)
    if sample_weight is not None:
        check_takes_sample_weights(rule)
        task.data = task.data.with_weights(sample_weight)
    validation_data = None if validation is None else _check_validation(network, rule, validation)
    limits = Limits(epochs, goal, min_grad, time_limit)

    history = _Run(task, rule, limits, validation_data, patience, callbacks).complete(progress)

    if isinstance(random_state, Integral):
        network.learning |= {"seed": int(random_state), "rng": task.rng}
    if rule.supervised and history.stop_reason is not StopReason.GOAL:
        evidence = collect_evidence(task, rule, history)
        history.diagnose_later(partial(findings_with_cause, evidence))
    return history


class _Run:
    """One call of `train`, from the first report to the finished history."""

    def __init__(
        self,
        task: Task,
        rule: Rule,
        limits: Limits,
        validation: Data | None,
        patience: int,
        callbacks: Iterable[Callback],
    ) -> None:
        self.task = task
        self.rule = rule
        self.limits = limits
        self.callbacks = [callbacks] if callable(callbacks) else list(callbacks)
        self.history = History()
        self.report: Report = {}
        self.weights = task.network.parameters
        self.first_weights = self.weights.copy()
        self.last_finite_weights = self.weights.copy()
        self.rows_in_epoch = 0
        self.is_slow_to_measure = False
        self.true_loss = TrueLoss(task, rule)
        self.early_stopping = None if validation is None else EarlyStopping(task, rule, validation, patience)

    def _loop(self, reports: Epochs, bar: Progress) -> StopReason:
        """Run epochs, and return why they ended. `reports` is the generator that `rule.epochs` gave."""
        self.task.rows_done = partial(self._show_rows, bar)
        began = perf_counter()
        self.report = next(reports)  # The first report gives the loss before any change.
        self.is_slow_to_measure = perf_counter() - began > SLOW_MEASURE_SECONDS
        self._begin()
        began = perf_counter()
        while True:
            reason = self.limits.reason_to_stop(
                self.report, self.history, self.true_loss.after, self.early_stopping
            )
            if reason is not None:
                return reason

            self.rows_in_epoch = 0
            self.report = next(reports)  # Here the rule runs one epoch, and changes the weights.

            loss = self.report["loss"]
            if has_diverged(self.task, self.rule, loss, self.history):
                return StopReason.DIVERGED
            is_perfect = loss == 0 and np.array_equal(self.last_finite_weights, self.weights)
            self.last_finite_weights[:] = self.weights
            self._record()
            self.history.seconds = perf_counter() - began
            bar.advance(loss=loss)
            if self.callbacks and self._a_callback_says_stop():
                return StopReason.CALLBACK
            if is_perfect:
                return StopReason.GOAL

    def _show_rows(self, bar: Progress, rows: int) -> None:
        self.rows_in_epoch += rows
        bar.show_share(self.rows_in_epoch / len(self.task.data.x))

    def complete(self, progress: bool) -> History:
        """Run the loop, leave the network with usable weights however that ends, and return the history."""
        history = self.history
        name = type(self.rule).__name__
        self.task.network.learning = {}
        largest_product = len(self.weights) ** 2 * max(len(self.weights), len(self.task.data.x))
        with one_blas_thread_for(largest_product), np.errstate(all="ignore"):
            try:
                with (
                    Progress(name, self.limits.epochs, "epoch", shown=progress) as bar,
                    closing(epochs_of(self.rule, self.task)) as reports,
                ):
                    history.stop_reason = self._loop(reports, bar)
            except StopIteration as stop:  # The rule's generator has returned, perhaps with a reason.
                history.stop_reason = stop.value or StopReason.FINISHED
            except KeyboardInterrupt:
                history.stop_reason = StopReason.INTERRUPTED
            finally:
                if history.stop_reason is StopReason.DIVERGED or not is_all_finite(self.weights):
                    self.weights[:] = self.last_finite_weights
                    self.task.state = {}
            if history.stop_reason is StopReason.DIVERGED:
                message = f"{name} diverged in epoch {history.epochs + 1}: {self.rule.advice(self.task)}"
                raise DivergenceError(message, history)
            self._finish()
        return history

    def _begin(self) -> None:
        self.history.initial_loss = self.report["loss"]
        if not math.isfinite(self.report["loss"]):
            raise InputError(
                "The loss is not finite before any training. Scale the data, and check that each neuron, "
                "each layer and the loss are defined for every input, and do not overflow."
            )
        if self.early_stopping:
            self.history.initial_validation_loss = self.early_stopping.validate(self.history, 0)
        for callback in self.callbacks:
            if hasattr(callback, "before_training"):
                callback.before_training(self.task, self.history)

    def _record(self) -> None:
        if self.early_stopping:
            self.report["validation_loss"] = self.early_stopping.validate(
                self.history, self.history.epochs + 1
            )
            self.report |= self.early_stopping.further_figures
        for name, value in self.report.items():
            self.history.records.setdefault(name, []).append(value)

    def _a_callback_says_stop(self) -> bool:
        """Call every callback. Only True stops a run, so that one may return whatever its last call did."""
        answers = [callback(self.task.network, self.history) for callback in self.callbacks]
        return any(answer is True or answer is np.True_ for answer in answers)

    def _finish(self) -> None:
        """Leave what a second run needs to continue, go back to the best weights, and measure them."""
        self.task.network.learning = {
            "rule": repr(self.rule),
            "layer": self.task.layer,
            "weights": self.weights.copy(),
            "state": self.task.state,
        }
        is_unchanged = self.first_weights.tobytes() == self.weights.tobytes()
        if self.early_stopping:
            self.weights[:] = self.early_stopping.best_weights
        # Ctrl-C may come before the first report. After it, nobody wants to wait for another pass over the
        # data.
        is_in_a_hurry = self.history.stop_reason is StopReason.INTERRUPTED and self.is_slow_to_measure
        if self.report and not is_in_a_hurry:
            as_reported = self.last_finite_weights.tobytes() == self.weights.tobytes()
            self.history.final_loss = self.true_loss.at_the_end(self.report, self.history, as_reported)
            self.history.findings = findings_from_losses(self.task, self.rule, self.history, is_unchanged)


def train_task(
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
    """Do what `train` does, for a checked task within a larger job, which Ctrl-C should end as a whole."""
    limits = Limits(epochs, goal, min_grad, time_limit)
    history = _Run(task, rule, limits, validation, patience, callbacks).complete(progress)
    if history.stop_reason is StopReason.INTERRUPTED:
        raise KeyboardInterrupt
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
    _check_arguments(network, rule, d)
    if layer is not None:
        count = len(network.wiring.places)
        if check_integer("layer", layer, -count) >= count:
            raise InputError(f"layer is {layer}, but the network's layers are 0 to {count - 1}.")
        layer %= count
    last_run = _run_to_resume(network, rule, layer)
    if isinstance(random_state, Integral) and last_run.get("seed") == random_state:
        random_state = deepcopy(last_run["rng"])  # Starting afresh would repeat the last run's shuffles.
    rng = check_random_state(random_state)
    return Task(network, rule.data(network, x, d), layer, shuffle, rng, last_run.get("state", {}))


def _check_arguments(network: Network, rule: Rule, d: Any) -> None:
    if not isinstance(network, Network):
        raise PartError(f"The first argument must be a Network, not {network!r}.")
    if isinstance(rule, type):
        raise PartError(f"{rule!r} is not a rule with its settings. Call it: {rule.__name__}(...).")
    if not isinstance(rule, Rule):
        raise PartError(f"{rule!r} is not a rule with its settings. Take one from neurolab_ro.rules.")
    name = type(rule).__name__
    if rule.supervised and d is None:
        raise InputError(f"{name} learns from a teacher. Pass the targets d after x.")
    if d is not None and not rule.supervised:
        raise InputError(f"{name} learns without a teacher and would ignore the targets. Leave d out.")
    check_takes_noise(rule, network)
    check_finite(network.parameters)


def _check_validation(network: Network, rule: Rule, validation: Any) -> Data:
    """Return the validation set. Without a teacher it may be the inputs alone, or the pair (inputs, None)."""
    is_pair = isinstance(validation, tuple | list) and len(validation) == 2
    if rule.supervised:
        if not is_pair or validation[1] is None:
            raise InputError("validation must be a pair: validation=(inputs, targets).")
        return rule.data(network, validation[0], validation[1], "validation ")
    x = validation[0] if is_pair and validation[1] is None else validation
    return rule.data(network, x, None, "validation ")


def _run_to_resume(network: Network, rule: Rule, layer: int | None) -> dict[str, Any]:
    """Return what the last run left, if it used this rule on this layer and ended on these weights."""
    last_run = network.learning
    last_weights = last_run.get("weights")
    if not isinstance(last_weights, np.ndarray) or last_weights.tobytes() != network.parameters.tobytes():
        return {}
    is_same_task = last_run.get("rule") == repr(rule) and last_run.get("layer") == layer
    return last_run if is_same_task and isinstance(last_run.get("state"), dict) else {}
