"""Learning from a critic, who says how good an answer was and never what it should have been."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Rule, Schedule, Task, check_setting
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


def reinforce(
    w: Array, b: Array, x: Array, y: Array, action: Array, reward: float, rate: float, penalty: float
) -> None:
    """Move each probability y toward its action after a reward, and toward the other after a penalty."""
    for j in range(len(y)):
        step = rate * (reward * (action[j] - y[j]) + penalty * (1 - reward) * (1 - action[j] - y[j]))
        for i in range(len(x)):
            w[j, i] += step * x[i]
        if len(b):
            b[j] += step


@layer_rule(state={"action": lambda w: np.zeros(len(w)), "reward": lambda: 0.0}, limits={"penalty": "[0, 1]"})
def AssociativeRewardPenalty(
    w: Array,
    b: Array,
    x: Array,
    y: Array,
    d: Array,
    noise: Array,
    action: Array,
    reward: Array,
    rate: float = 0.5,
    penalty: float = 0.05,
) -> None:
    """Sigmoid neurons fire at random, and hear only whether all of them were right.

        Δw = η·[r·(a − y) + λ·(1 − r)·(1 − a − y)]·x

    The action a is 1 with probability y, and otherwise 0. The critic alone sees the targets, 0 or 1, and
    gives r = 1 if the actions match them, else 0. λ is the `penalty` (Barto and Anandan, 1985). For a critic
    of your own, see `models.AssociativeAutomaton`.

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> gate = Network(2, [layers.Dense(1, neurons.sigmoid, start="zeros")])
    >>> x = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> _ = train(gate, AssociativeRewardPenalty(), x, [0, 1, 1, 1], random_state=0)
    >>> gate(x).round().ravel()
    array([0., 1., 1., 1.])
    """
    reward[0] = 1.0
    for j in range(len(y)):
        action[j] = 1.0 if noise[j] < y[j] else 0.0
        if (action[j] > 0.5) != (d[j] > 0.5):
            reward[0] = 0.0
    reinforce(w, b, x, y, action, reward[0], rate, penalty)


@dataclass(frozen=True)
class WeightPerturbation(Rule):
    """Shake all the weights at random, and undo the change if it made things worse.

        w′ = w + σ·ξ,  ξ ~ N(0, I);  w ← w′ if E(w′) ≤ E(w)

    σ is the `size`, and an epoch is that many `tries`. No derivative is needed, so any network will do. A tie
    is kept, which lets step neurons drift across their flat error surface (random search: Matyas, 1965).

    E is the mean squared error. With `cost`, E is `cost(network, x)` and there are no targets: any Python
    function that is 0 at best, and gives the same answer for the same weights.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(1, [layers.Dense(1, bias=False)], random_state=0)
    >>> rule = WeightPerturbation(cost=lambda net, x: abs(net(x).sum() - 6))
    >>> _ = train(unit, rule, [1, 2], epochs=50, random_state=0)
    >>> unit.parameters.round(1)
    array([2.])
    """

    size: float | Schedule = 0.3
    tries: int = 10
    cost: Callable[[Network, Array], float] | None = None

    def __post_init__(self) -> None:
        check_setting("size", self.size, "[0, inf)")
        check_integer("tries", self.tries)
        if self.cost is not None and not callable(self.cost):
            raise PartError(f"cost must be a function of the network and x, not {self.cost!r}.")

    @property
    def supervised(self) -> bool:  # type: ignore[override]
        return self.cost is None

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        if (cost := self.cost) is None:
            return super().measure(task, data)
        x: Any = data.x.copy()
        x = np.split(x, data.lengths.cumsum()[:-1]) if len(data.lengths) > 1 else x

        def measured() -> float:
            try:
                value = cost(task.network, x)
            except DivergenceError:  # the try made a feedback loop unstable
                return math.inf
            if not isinstance(value, Real) or value < 0:
                raise InputError(f"cost must return one number, 0 at best and never less, not {value!r}.")
            return float(value)

        return measured

    def epochs(self, task: Task) -> Epochs:
        weights, free, error = task.network.parameters, task.free(), self.measure(task, task.data)
        clock, rows = Scheduler(task, self, ["size"]), len(task.data.x)
        best, least = weights.copy(), error()
        while True:
            yield {"loss": least}
            if not np.array_equal(best, weights):  # a callback changed them
                best, least = weights.copy(), error()
            try:
                for _ in range(self.tries if least else 0):
                    size = clock.take(rows, [0])[0, 0]
                    weights[:] = best + size * task.rng.standard_normal(len(best)) * free
                    if (tried := error()) <= least:
                        best[:], least = weights, tried
            finally:
                weights[:] = best
