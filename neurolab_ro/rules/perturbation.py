"""Learning by random search, which needs nothing but the error of the whole network."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Rule, Schedule, Task, check_setting
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

Cost = Callable[[Network, Array], float]
"""A cost is a function of the network and its inputs that says how badly the network does."""


@dataclass(frozen=True)
class WeightPerturbation(Rule):
    """All the weights change at random, and the change is undone if it made things worse (Matyas, 1965).

        w′ = w + σ·ξ      w ← w′ if E(w′) ≤ E(w)

    ξ holds a standard normal number for each weight, and σ is the `size`. An epoch is `tries` such trials. No
    derivative is needed, so any network will do. A tie is accepted, which lets step neurons drift across the
    flat parts of their error surface.

    E is the mean squared error. With `cost`, E is `cost(network, x)` and there are no targets. That may be
    any Python function that is 0 at best, and gives the same answer for the same weights.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(1, [layers.Dense(1, bias=False)], random_state=0)
    >>> rule = WeightPerturbation(cost=lambda net, x: abs(net(x).sum() - 6))
    >>> _ = train(unit, rule, [1, 2], epochs=50, random_state=0)
    >>> unit.parameters.round(1)
    array([2.])
    """

    size: float | Schedule = 0.3
    tries: int = 10
    cost: Cost | None = None

    def __post_init__(self) -> None:
        check_setting("size", self.size, "[0, inf)")
        check_integer("tries", self.tries)
        if self.cost is not None and not callable(self.cost):
            raise PartError(f"cost must be a function of the network and x, not {self.cost!r}.")

    @property
    def supervised(self) -> bool:  # type: ignore[override]
        """The rule needs targets unless it has a cost."""
        return self.cost is None

    def epochs(self, task: Task) -> Epochs:
        """Make `tries` trials in each epoch, and report the lowest error so far."""
        w = task.network.parameters
        is_free = task.free()
        measure_error = self.measure(task, task.data)
        scheduler = Scheduler(task, self, ["size"])
        best_weights = w.copy()
        best_error = measure_error()
        while True:
            yield {"loss": best_error}
            if not np.array_equal(best_weights, w):  # A callback has changed the weights.
                best_weights[:] = w
                best_error = measure_error()
            if best_error == 0:  # Nothing can be better.
                continue
            try:
                for _ in range(self.tries):
                    size = scheduler.take(len(task.data.x), offsets=[0]).item()
                    perturbation = size * task.rng.standard_normal(len(w))
                    np.add(best_weights, perturbation, out=w, where=is_free)
                    error = measure_error()
                    if error <= best_error:
                        best_weights[:] = w
                        best_error = error
            finally:  # Even after an error or Ctrl-C, the network is left with the best weights.
                w[:] = best_weights

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        """Return a function that gives E, at whatever weights the network then has."""
        if self.cost is None:
            return super().measure(task, data)
        x = data.x.copy()  # The user's function might change its argument.
        is_several_sequences = len(data.lengths) > 1
        return partial(_evaluate_cost, self.cost, task.network, data.split(x) if is_several_sequences else x)


def _evaluate_cost(cost: Cost, network: Network, x: Any) -> float:
    """Return the user's cost, provided that it is a number that is not negative."""
    try:
        value = cost(network, x)
    except DivergenceError:  # The trial has made a feedback loop unstable.
        return math.inf
    if not isinstance(value, Real) or value < 0:
        raise InputError(f"cost must return one number, 0 at best and never less, not {value!r}.")
    return float(value)
