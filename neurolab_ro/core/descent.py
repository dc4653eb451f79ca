"""Rules that follow the gradient: online, in mini-batches or on the whole batch.

Such a rule is one function, `change`, of a single weight's gradient. The loops here do the rest.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from typing import Any, ClassVar

import numpy as np

from neurolab_ro.core import loops
from neurolab_ro.core.loss import CROSS_ENTROPY, LOSSES, scoring
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Rule, Scheduler, Task, arithmetic_advice
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.engine.blockwise import engine
from neurolab_ro.engine.compilation import argument_names, caller, jitable, kernel, tuple_of
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

SMALL_BATCH, SMALL_WORK = 16, 12_000
"""Below so many rows, or rows times weights, a batch is faster sample by sample than as a block."""


@dataclass(frozen=True)
class GradientRule(Rule):
    """A rule that descends ½Σe², or the cross-entropy, plus ½·weight_decay·Σw² over weights and biases."""

    loss: str = field(default="squared", kw_only=True)
    weight_decay: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        check_choice("loss", self.loss, LOSSES)
        check_number("weight_decay", self.weight_decay, "[0, inf)")

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        data = network.data(x, d, prefix)
        if LOSSES[self.loss] is CROSS_ENTROPY:
            if not network.wiring.places[-1].layer.gives_probabilities:
                raise PartError(
                    "Cross-entropy compares probabilities. End the network with layers.Softmax()."
                )
            if data.d.min() < 0 or np.abs(data.d.sum(axis=1) - 1).max() > 1e-6:
                raise InputError(
                    f"For cross-entropy each row of {prefix}d must be probabilities, as [0, 1, 0]."
                )
        return data

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        wiring, loss = scoring(task.network.wiring, self.loss)
        runner, terms = engine(wiring, task.network.parameters, data), loss.terms(data)
        return lambda: runner.loss(loss) / terms


class Objective:
    """A task's loss and gradient over all its rows, at any weights, for whole-batch rules."""

    def __init__(self, task: Task, rule: GradientRule) -> None:
        wiring, self.loss = scoring(task.network.wiring, rule.loss)
        self.decay, self.free = rule.weight_decay, task.free()
        self.runner = engine(wiring, task.network.parameters.copy(), task.data)
        self.rows, self.terms = len(task.data.x), self.loss.terms(task.data)
        self.half = 1.0 if LOSSES[rule.loss] is CROSS_ENTROPY else 0.5

    def __call__(self, w: Array) -> tuple[float, Array, Report]:
        """The mean over samples of what is descended, its gradient, and the report for the history."""
        self.runner.parameters[:] = w
        total, summed = self.runner.gradient(self.loss)
        learned = w * self.free
        gradient = summed * self.free / self.rows + self.decay * learned
        value = self.half * total / self.rows + 0.5 * self.decay * learned.dot(learned)
        norm = math.sqrt(gradient.dot(gradient)) * self.rows / (self.half * self.terms)
        return value, gradient, {"loss": total / self.terms, "gradient": norm}


@dataclass(frozen=True)
class StepRule(GradientRule):
    """A gradient rule given by a static method `change`, which returns Δw for one weight.

    `change` names any of: `g`, the batch mean of the weight's gradient; `w`; the rule's own fields, each of
    which may be a schedule; `n`, the number of this update, from 1; and the arrays in `running`, with `i`,
    the weight's index in them. A field `batch_size` sets the rows per update; None, or no such field, means
    all. In a network with memory the gradient goes back in time to the first row of the batch.
    """

    running: ClassVar[tuple[str, ...]] = ()
    """The names of the arrays, one value a weight and zero at first, that `change` keeps up to date."""
    change: ClassVar[Function]

    def __post_init__(self) -> None:
        super().__post_init__()
        if getattr(self, "batch_size", None) is not None:
            check_integer("batch_size", getattr(self, "batch_size", None))

    def advice(self, task: Task) -> str:
        return super().advice(task) + arithmetic_advice(type(self).change)

    def epochs(self, task: Task) -> Epochs:
        batch, rows = getattr(self, "batch_size", None), len(task.data.x)
        stepper = Stepper(task, self)
        if batch is None or batch >= max(rows, 2):
            return stepper.whole_batch()
        recurrent = len(task.network.wiring.recurrences) > 0
        small = batch < SMALL_BATCH or batch * len(task.network.parameters) < SMALL_WORK
        if batch == 1 or (not recurrent and (small or task.observer)):
            return stepper.online(batch)
        return stepper.mini_batches(batch)


class Stepper:
    """One rule's updates on one task."""

    def __init__(self, task: Task, rule: StepRule) -> None:
        task.data.require_targets()
        self.task, self.rule = task, rule
        self.wiring, self.loss = scoring(task.network.wiring, rule.loss)
        self.weights = task.network.parameters
        change = jitable(type(rule).change)
        settings = {name: getattr(rule, name) for name in argument_names(change) if name in rule.get_params()}
        self.clock = Scheduler(task, settings, rule)
        self.update = _updating(change, tuple(settings), rule.running)
        fixed = np.flatnonzero(~task.free())
        running = tuple(task.keep(name, np.zeros(len(self.weights))) for name in rule.running)
        self.state = (
            running,
            task.keep("updates", [0.0]),
            float(rule.weight_decay),
            fixed,
            self.weights[fixed],
        )

    def whole_batch(self) -> Epochs:
        objective, rows = Objective(self.task, self.rule), len(self.task.data.x)
        self.state = (*self.state[:2], 0.0, *self.state[3:])  # the objective's gradient includes the decay
        while True:
            _, gradient, report = objective(self.weights)
            yield report
            if not np.array_equal(objective.runner.parameters, self.weights):  # a callback changed them
                gradient = objective(self.weights)[1]
            _compiled(self.update)((self.weights, gradient, *self.state), self.clock.take(rows, [0])[0], 1)
            if self.task.observer:
                self.task.observer({"rows": self.task.data.order()})

    def mini_batches(self, batch: int) -> Epochs:
        task, terms = self.task, self.loss.terms(self.task.data)
        runner = engine(self.wiring, self.weights, task.data)
        update = _compiled(self.update)
        yield {"loss": runner.loss(self.loss) / terms}
        while True:
            total = 0.0
            for many in task.batches(batch * 256):
                batches = split_rows(len(many), batch)
                table = self.clock.take(len(many), [piece.start for piece in batches])
                for piece, settings in zip(batches, cycle(table)):
                    loss, summed = runner.gradient(self.loss, many[piece])
                    update((self.weights, summed, *self.state), settings, piece.stop - piece.start)
                    total += loss
                    if task.observer:
                        task.observer({"rows": many[piece]})
            yield {"loss": total / terms}

    def online(self, batch: int) -> Epochs:
        task, terms = self.task, self.loss.terms(self.task.data)
        steps = Stepwise(self.wiring, self.weights, task.data)
        backward, d_layers = steps.reverse
        descend = loops.descending(steps.forward, backward, self.loss.value, self.loss.slope, self.update)
        network = (steps.feed, steps.ports, steps.layers, steps.gradients, d_layers)
        state = (self.weights, steps.buffers.d_parameters, *self.state)
        size = batch if task.observer else batch * (steps.rows_per_call // batch + 1)
        descend(
            np.arange(0), *network, int(batch), state, self.clock.take(0)
        )  # compile before the clock starts
        measure = self.rule.measure(task, task.data)
        task.remeasure = lambda most: measure()
        yield {"loss": measure()}
        while True:
            total = 0.0
            for rows in task.batches(size):
                total += descend(rows, *network, int(batch), state, self.clock.take(len(rows)))
                if task.observer:
                    task.observer({"rows": rows, "buffers": steps.buffers})
            yield {"loss": total / terms}


@cache
def _updating(change: Function, settings: tuple[str, ...], running: tuple[str, ...]) -> Function:
    """The function that applies `change` to every weight, and clears the summed gradient as it goes."""
    sources = {name: name for name in ("g", "w", "n", "i")}
    sources |= {name: f"settings[{k}]" for k, name in enumerate(settings)}
    sources |= {name: f"running[{k}]" for k, name in enumerate(running)}
    if unknown := [name for name in argument_names(change) if name not in sources]:
        raise PartError(f"change names {unknown[0]!r}, but can name only {', '.join(sources)}.")
    named = ", ".join(sources[name] for name in argument_names(change))
    call = caller("g, w, n, i, running, settings", ((change, named),))
    unpack = tuple_of(len(settings))

    def update(state: Any, row: Array, samples: int) -> None:
        w, summed, running, updates, decay, fixed, values = state
        updates[0] += 1
        n, settings = updates[0], unpack(row)
        share = min(1.0 / samples, 1.0)  # without `min`, the compiler divides once for every weight
        for i in range(len(w)):
            w[i] += call(summed[i] * share + decay * w[i], w[i], n, i, running, settings)
            summed[i] = 0.0
        for k in range(len(fixed)):
            w[fixed[k]] = values[k]

    return update


_compiled = cache(kernel)
