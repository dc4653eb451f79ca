"""Levenberg–Marquardt training: a network's errors are handed to the solver in `core/least_squares.py`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.least_squares import Damping, Solver
from neurolab_ro.core.loops.runner import StepwiseRunner, make_runner
from neurolab_ro.core.losses import squared
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Task
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MAX_WEIGHTS = 4000
"""Memory grows with the square of the number of weights, and the time of a step with its cube."""


def suits_levenberg_marquardt(network: Network) -> bool:
    """Tell whether a network is small enough for this method, and has no layer that is random in training."""
    free_weights = int(np.count_nonzero(network.wiring.free()))
    return free_weights <= MAX_WEIGHTS and not network.wiring.noisy_layers


def levenberg_marquardt_epochs(
    task: Task, damping: Damping, weight_decay: float, adapt: Callable[[Solver, Task], Report]
) -> Epochs:
    """Take one accepted step of the solver in each epoch.

    `adapt` is called between the steps. It may change the solver's penalty, and adds to the report.
    """
    weights = task.network.parameters
    problem = NetworkErrors(task, rule_name=type(damping).__name__)
    samples = len(task.data.x) * task.data.repeats
    solver = Solver(problem, problem.weights[problem.free], damping, weight_decay * samples)
    mu = task.keep("mu", float(damping.mu))  # A second `train` goes on with the μ that the first reached.
    solver.mu = float(mu)
    while True:
        further_figures = adapt(solver, task)
        loss = solver.squared_error / problem.count
        yield {"loss": loss, "gradient": solver.gradient_norm(), "mu": solver.mu} | further_figures

        if (
            weights.tobytes() != problem.weights.astype(weights.dtype).tobytes()
        ):  # A callback has changed them.
            problem.weights[:] = weights
            solver.move_to(problem.weights[problem.free])
        if not solver.step():
            mu[...] = damping.mu
            return StopReason.MU_MAX
        weights[problem.free] = solver.w
        mu[...] = solver.mu


class NetworkErrors:
    """A network's errors on its data, as a function of the weights that are free to learn."""

    def __init__(self, task: Task, rule_name: str) -> None:
        is_free = task.free()
        self.free = np.flatnonzero(is_free)
        if len(self.free) > MAX_WEIGHTS:
            raise InputError(
                f"{rule_name} takes at most {MAX_WEIGHTS:,} weights, and this network has "
                f"{len(self.free):,}. Use a smaller network, or a rule such as rules.Backprop or rules.Adam."
            )
        self.columns = None if is_free.all() else is_free
        self.weights = task.network.parameters.astype(float)
        """The solver tries steps on this copy, so the network gets only accepted ones.

        It is always float64.
        """
        runner_for = StepwiseRunner if task.network.state_size else make_runner
        data = replace(task.data, sample_weights=task.data.sample_weights * task.data.repeats)
        self.runner = runner_for(task.network.wiring, self.weights, data)
        self.count = data.count() * data.repeats

    def squared_error(self, w: Array) -> float:
        self.weights[self.free] = w
        return self.runner.loss(squared)

    def blocks(self, w: Array) -> Iterator[Array]:
        self.weights[self.free] = w
        return self.runner.jacobian(self.columns)
