"""Real-time recurrent learning (Williams and Zipser, 1989): the weights change after every row.

The Jacobian of the outputs is carried forward in time by `sensitivities`, so no past has to be stored. The
same loop serves any rule that learns from one row's Jacobian and errors.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.loops.gradient_descent import Descent
from neurolab_ro.core.loops.gradient_epochs import WeightUpdater
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.loops.sensitivities import Sensitivities, sensitivity_loop
from neurolab_ro.core.rule import Epochs
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_binding import Samples, Workspace
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Indices

MAX_SENSITIVITIES = 50_000_000
"""So many derivatives fill 400 MB for each step that is remembered."""
MAX_ROWS_PER_CALL = 5000
"""This bounds the table of outputs, and that of the schedules, that one call needs."""


@cache
def rtrl_loop(differentiate: Function, learn_from_row: Function) -> Function:
    """Return the loop that finds each row's [J | e] and learns from it at once.

    The loop fills y with the outputs before each update, and returns the summed loss.
    """

    def learn(
        rows: Indices,
        samples: Samples,
        workspace: Workspace,
        sensitivities: Sensitivities,
        jacobian: Array,
        learner: Any,
        y: Array,
    ) -> float:
        total_loss = 0.0
        for n in range(len(rows)):
            differentiate(rows[n : n + 1], samples, workspace, sensitivities, jacobian)
            copy(workspace.signals.output, y[n])
            total_loss += learn_from_row(learner, n, jacobian, y[n], samples.d[rows[n]])
        return total_loss

    return kernel(learn)


class RealTimeLearner:
    """A network and its data, bound to `rtrl_loop`.

    `learn_from_row(learner, n, jacobian, y, d)` changes the weights for the n-th row, and returns its loss.
    `jacobian` is [J | e], and `learner` is whatever the rule hands to `learn`.
    """

    def __init__(self, runner: StepwiseRunner, learn_from_row: Function) -> None:
        wiring = runner.wiring
        remembered = {recurrence.signal for recurrence in wiring.recurrences}
        if len(remembered) * wiring.parameter_count > MAX_SENSITIVITIES:
            raise InputError("This network is too large for real-time learning. Use rules.BPTT.")
        self.runner = runner
        self.sensitivities = Sensitivities.of(runner)
        self.jacobian = np.empty((wiring.outputs, wiring.parameter_count + 1))
        self.loop = rtrl_loop(sensitivity_loop(runner.forward, runner.backward), learn_from_row)

    def learn(self, rows: Indices, learner: Any) -> tuple[float, Array]:
        """Learn from the rows. Return their summed loss, and the outputs before each update."""
        runner = self.runner
        y = np.empty((len(rows), len(self.jacobian)))
        loss = self.loop(
            rows, runner.samples, runner.workspace, self.sensitivities, self.jacobian, learner, y
        )
        return loss, y


class _GradientStep(NamedTuple):
    """What a step of gradient descent works on."""

    descent: Descent
    table: Array
    d_y: Array
    gradient: Array
    rows: Indices
    loss_arrays: Any


@cache
def _gradient_step(differentiate_loss: Function, update: Function) -> Function:
    """Return the `learn_from_row` of gradient descent, whose gradient is g = Σₖ ∂E/∂yₖ · dyₖ/dw."""

    def learn_from_row(step: _GradientStep, n: int, jacobian: Array, y: Array, d: Array) -> float:
        clear(step.d_y)
        loss = differentiate_loss(y, d, step.d_y, step.rows[n], step.loss_arrays)
        for k in range(len(y)):
            d_output = step.d_y[k]
            for i in range(len(step.gradient)):
                step.gradient[i] += d_output * jacobian[k, i]
        update(step.descent, step.gradient, 1, step.table, n)
        return loss

    return learn_from_row


class RealTimeDescent:
    """A gradient rule that updates the weights after every row, on the exact gradient through time."""

    def __init__(self, updater: WeightUpdater) -> None:
        self.updater = updater
        self.runner = StepwiseRunner(updater.wiring, updater.weights, updater.task.data)
        self.error = self.runner.output_error(updater.loss)
        self.learner = RealTimeLearner(self.runner, _gradient_step(self.error.differentiate, updater.update))
        self.recent = self.learner.sensitivities.recent
        self.d_y = np.zeros(updater.wiring.outputs)
        self.gradient = np.zeros(len(updater.weights))

    def learn(self, rows: Indices) -> tuple[float, Array]:
        """Learn from the rows. Return their summed loss, and the outputs before each update."""
        table = self.updater.scheduler.take(len(rows))
        step = _GradientStep(self.updater.descent, table, self.d_y, self.gradient, rows, self.error.arrays)
        return self.learner.learn(rows, step)

    def epochs(self) -> Epochs:
        """Learn from all rows, again and again. Report the mean loss before the updates."""
        task = self.updater.task
        rows_per_call = min(self.learner.sensitivities.rows_per_call(self.runner), MAX_ROWS_PER_CALL)
        yield self.updater.first_report(self.runner)
        while True:
            self.runner.reseed()
            total_loss = 0.0
            for rows in task.batches(1 if task.observer else rows_per_call):
                loss, _ = self.learn(rows)
                total_loss += loss
                if task.observer:
                    task.observer({"rows": rows})
            yield self.updater.score.report(total_loss, self.runner)

    def resume(self, state: Array, recent: Array) -> Array:
        """Learn from all rows as the sequel of a stream, and return the outputs before each update.

        `state` and `recent` are the stream's state and sensitivities, and are brought up to date in place.
        """
        self.runner.samples.sequence_at[:] = -1  # No sequence begins here, so nothing is reset.
        self.runner.state[:] = state
        self.recent[:] = recent
        _, y = self.learn(self.runner.data.order())
        state[:] = self.runner.state
        recent[:] = np.roll(self.recent, -len(y), axis=0)  # The next piece counts its rows from 0 again.
        return y
