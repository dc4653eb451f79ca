"""Learning vector quantisation: prototypes with classes, drawn toward their own and pushed from others.

The network is a `layers.Competitive` and then a `layers.Dense` that stays as it is, with a weight of 1 from
each prototype to its class. Targets have a 1 in the column of the class (Kohonen, 1990).
"""

from dataclasses import dataclass
from math import inf

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.engine.distances import index_of_smallest
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.rules.competitive import move
from neurolab_ro.utils.types import Array, Indices


@dataclass(frozen=True)
class _Quantising(SampleRule):
    rate: float | Schedule = 0.05

    def __post_init__(self) -> None:
        for name, value in self.get_params().items():
            check_setting(name, value, "[0, 1]")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Competitive, Dense], "layers.Competitive and layers.Dense")

    def provide(self, task: Task) -> dict[str, Indices]:
        classes = task.network.layers[-1].weights[:, : task.network.layers[-2].size]
        return {"classes": classes.argmax(axis=0)}


@dataclass(frozen=True)
class LVQ1(_Quantising):
    """Only the winner moves: Δw = +η·(x − w) if its class is right, and −η·(x − w) if it is wrong."""

    @staticmethod
    def update(weights: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float) -> None:
        winner = index_of_smallest(v)
        move(weights, winner, x, rate if d[classes[winner]] > 0 else -rate)


@dataclass(frozen=True)
class LVQ21(_Quantising):
    """LVQ2.1 moves the border. If just one of the two nearest is right, it is drawn in and the other pushed.

    That happens only near the border, where the ratio of their distances exceeds (1 − window)/(1 + window).
    Nothing holds the prototypes to their classes, so train only briefly, after LVQ1.
    """

    window: float = 0.3

    @staticmethod
    def update(
        weights: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float, window: float
    ) -> None:
        _move_two(weights, classes, x, v, d, rate, window, 0.0)


@dataclass(frozen=True)
class LVQ3(_Quantising):
    """LVQ2.1, and if both of the two nearest are right, both are drawn in at `epsilon` times the rate."""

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
        _move_two(weights, classes, x, v, d, rate, window, epsilon)


def _move_two(
    w: Array, classes: Indices, x: Array, v: Array, d: Array, rate: float, window: float, epsilon: float
) -> None:
    first = second = index_of_smallest(v)
    least = inf
    for j in range(len(v)):
        if j != first and v[j] < least:
            second, least = j, v[j]
    first_right, second_right = d[classes[first]] > 0, d[classes[second]] > 0
    if first_right and second_right:
        move(w, first, x, epsilon * rate)
        move(w, second, x, epsilon * rate)
    elif first_right != second_right and v[first] > ((1 - window) / (1 + window)) ** 2 * v[second]:
        move(w, first, x, rate if first_right else -rate)
        move(w, second, x, rate if second_right else -rate)
