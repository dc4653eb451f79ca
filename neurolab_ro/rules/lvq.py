"""In learning vector quantisation (LVQ), inputs attract the prototypes of their class and repel the others.

The network is a `layers.Competitive` and then a `layers.Dense`. The dense layer does not learn: it has a
weight of 1 from each prototype to its class. A target has a 1 in the column of its class (Kohonen, 1990).

In each `update`, row j of `weights` is prototype j, `classes[j]` is its class, and `v[j]` is its squared
distance from the input x. A prototype is correct if its class is that of the target d.
"""

import math
from dataclasses import dataclass

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.engine.distances import index_of_smallest
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.rules.updates import move_toward
from neurolab_ro.utils.types import Array, Indices


@dataclass(frozen=True)
class _LVQBase(SampleRule):
    """The three LVQ rules share this code, which checks the network and finds each prototype's class."""

    rate: float | Schedule = 0.05

    def __post_init__(self) -> None:
        for name, value in self.get_params().items():
            check_setting(name, value, "[0, 1]")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Competitive, Dense], "layers.Competitive and layers.Dense")

    def provide(self, task: Task) -> dict[str, Indices]:
        """Give `update` the `classes`. A prototype's class is the output to which its weight is largest."""
        k = self.choose_layer(task)
        prototypes = task.network.layers[k].size
        class_weights = task.network.layers[k + 1].weights[:, :prototypes]  # A bypass adds further columns.
        return {"classes": class_weights.argmax(axis=0)}


@dataclass(frozen=True)
class LVQ1(_LVQBase):
    """Only the prototype w that is nearest to the input x moves.

        Δw = +η·(x − w) if its class is correct      Δw = −η·(x − w) if it is not

    η is the `rate`. The network must end in a `layers.Competitive` and a `layers.Dense` (Kohonen, 1990).

    >>> from neurolab_ro import Network, train
    >>> net = Network(1, [Competitive(2), Dense(2, bias=False)])
    >>> net.layers[0].weights = [[0], [10]]
    >>> net.layers[1].weights = [[1, 0], [0, 1]]
    >>> _ = train(net, LVQ1(rate=0.5), [4], [[0, 1]], epochs=1)
    >>> net.layers[0].weights.ravel()
    array([-2., 10.])
    """

    @staticmethod
    def update(weights: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float) -> None:
        """Attract the winner if it is correct, and otherwise repel it."""
        winner = index_of_smallest(v)
        is_correct = d[classes[winner]] > 0
        move_toward(weights, winner, x, rate if is_correct else -rate)


@dataclass(frozen=True)
class LVQ21(_LVQBase):
    """LVQ2.1 moves the border between the two nearest prototypes, if just one of them is correct.

        Δw = +η·(x − w) for the correct one      Δw = −η·(x − w) for the other

    η is the `rate`. The input x must lie in a `window` around the border: the smaller of its two distances,
    divided by the larger, must exceed (1 − window)/(1 + window). Nothing holds the prototypes to their
    classes, so train only briefly, after LVQ1 (Kohonen, 1990).
    """

    window: float = 0.3

    @staticmethod
    def update(
        weights: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float, window: float
    ) -> None:
        """Do what LVQ3 does with ε = 0."""
        _move_two_nearest(weights, classes, x, v, d, rate, window, 0.0)


@dataclass(frozen=True)
class LVQ3(_LVQBase):
    """LVQ3 is LVQ2.1 with one addition, which holds the prototypes to their classes (Kohonen, 1990).

        Δw = ε·η·(x − w) for both of the two nearest prototypes, if both are correct

    ε is `epsilon`, and η is the `rate`. `LVQ21` explains the `window`.
    """

    window: float = 0.3
    epsilon: float = 0.2

    @staticmethod
    def update(
        weights: Array,
        classes: Indices,
        x: Array,
        v: Array,
        d: Array,
        rate: float,
        window: float,
        epsilon: float,
    ) -> None:
        """Move the two prototypes that are nearest to x."""
        _move_two_nearest(weights, classes, x, v, d, rate, window, epsilon)


def _move_two_nearest(
    w: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float, window: float, epsilon: float
) -> None:
    """Make the update of LVQ3."""
    winner = index_of_smallest(v)
    runner_up = _runner_up(v, winner)
    winner_is_correct = d[classes[winner]] > 0
    runner_up_is_correct = d[classes[runner_up]] > 0

    if winner_is_correct and runner_up_is_correct:
        move_toward(w, winner, x, epsilon * rate)
        move_toward(w, runner_up, x, epsilon * rate)
    elif winner_is_correct or runner_up_is_correct:
        ratio = (1 - window) / (1 + window)
        is_in_window = v[winner] > ratio**2 * v[runner_up]  # The ratio is squared because v is.
        if is_in_window:
            move_toward(w, winner, x, rate if winner_is_correct else -rate)
            move_toward(w, runner_up, x, rate if runner_up_is_correct else -rate)


def _runner_up(v: Array, winner: int) -> int:
    """Return the index of the second nearest prototype, or the winner's if there is no other."""
    runner_up = winner
    smallest_distance = math.inf
    for j in range(len(v)):
        if j != winner and v[j] < smallest_distance:
            runner_up = j
            smallest_distance = v[j]
    return runner_up
