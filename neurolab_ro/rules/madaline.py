"""Training signum neurons that have no targets of their own, by the principle of least disturbance.

When the network is wrong, change the neurons that are nearest to changing anyway: those with the smallest
|v|. Each takes a normalised LMS step toward its new answer t (Widrow and Lehr, 1990):

    Δw = η·(t − v)·x / |x|²
"""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.layers.committees import Vote
from neurolab_ro.layers.dense import Dense
from neurolab_ro.neurons import signum
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices

DOUBTERS = 6
"""Rule II tries every set of so many of the least sure neurons."""


def _persuade(weights: Array, bias: Array, j: int, x: Array, v: float, rate: float) -> None:
    """Move neuron j toward the answer that it did not give."""
    power = 1.0
    for i in range(len(x)):
        power += x[i] * x[i]
    step = rate * ((-1.0 if v >= 0 else 1.0) - v) / power
    for i in range(len(x)):
        weights[j, i] += step * x[i]
    bias[j] += step


@dataclass(frozen=True)
class _LeastDisturbance(SampleRule):
    rate: float | Schedule = 0.5

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, 2)")

    def _adalines(self, task: Task, k: int) -> int:
        place = task.network.wiring.places[k]
        layer = place.layer
        if not (isinstance(layer, Dense) and layer.neuron == signum and layer.bias and not place.frozen):
            raise PartError(
                f"{type(self).__name__} trains a Dense layer of signum neurons with biases, not {layer}."
            )
        return k


@dataclass(frozen=True)
class MadalineI(_LeastDisturbance):
    """Rule I, for a fixed vote: of the neurons that voted wrongly, change just enough to turn the vote."""

    def choose_layer(self, task: Task) -> int:
        return self._adalines(task, self.ending(task, [Dense, Vote], "layers.Dense and layers.Vote"))

    def provide(self, task: Task) -> dict[str, Any]:
        return dict(task.network.wiring.places[-1].layout.constants)

    @staticmethod
    def update(
        weights: Array,
        bias: Array,
        x: Array,
        v: Array,
        y: Array,
        d: Array,
        voters: int,
        needed: int,
        rate: float,
    ) -> None:
        for k in range(len(d)):
            members, wanted, ayes = range(k * voters, (k + 1) * voters), 1.0 if d[k] > 0 else -1.0, 0
            for j in members:
                ayes += y[j] > 0
            short = needed - ayes if wanted > 0 else ayes - needed + 1
            for j in members if short > 0 else range(0):
                rank = 0
                for other in members:
                    rank += y[other] != wanted and (abs(v[other]), other) < (abs(v[j]), j)
                if y[j] != wanted and rank < short:
                    _persuade(weights, bias, j, x, v[j], rate)


@dataclass(frozen=True)
class MadalineII(_LeastDisturbance):
    """Rule II, for any layers that follow: reverse neurons on trial, and adapt the first set that helps.

    Single neurons are tried first, the least sure first, then pairs, and so on. It trains the first layer,
    or the one that `layer=` names.
    """

    def choose_layer(self, task: Task) -> int:
        return self._adalines(task, task.network.wiring.first_backward if task.layer is None else task.layer)

    def provide(self, task: Task) -> dict[str, Any]:
        count = min(task.network.layers[self.choose_layer(task)].size, DOUBTERS)
        sets = np.array(sorted(range(1, 2**count), key=int.bit_count))  # bit r stands for the r-th least sure
        return {"sets": sets, "doubters": np.zeros(count, dtype=np.intp), "kept": np.zeros((2, count))}

    @staticmethod
    def update(
        weights: Array,
        bias: Array,
        x: Array,
        v: Array,
        output: Array,
        d: Array,
        forward: Function,
        forward_arrays: Any,
        sets: Indices,
        doubters: Indices,
        kept: Array,
        rate: float,
    ) -> None:
        before, helpful = _error(output, d), 0
        if before == 0:
            return
        _least_sure(v, doubters)
        for rank, j in enumerate(doubters):
            kept[0, rank], kept[1, rank] = v[j], bias[j]
        for trial in sets:
            for rank, j in enumerate(doubters):  # a bias that is far off reverses a neuron
                push = -2 * kept[0, rank] + (-1 if kept[0, rank] >= 0 else 1)
                bias[j] = kept[1, rank] + push * (trial >> rank & 1)
            forward(forward_arrays)
            if _error(output, d) < before:
                helpful = trial
                break
        for rank, j in enumerate(doubters):
            bias[j] = kept[1, rank]
        forward(forward_arrays)
        for rank, j in enumerate(doubters):
            if helpful >> rank & 1:
                _persuade(weights, bias, j, x, v[j], rate)


def _error(output: Array, d: Array) -> float:
    total = 0.0
    for k in range(len(d)):
        total += (d[k] - output[k]) ** 2
    return total


def _least_sure(v: Array, doubters: Indices) -> None:
    last = (-1.0, -1)
    for rank in range(len(doubters)):
        best = (inf, 0)
        for j in range(len(v)):
            if last < (abs(v[j]), j) < best:
                best = (abs(v[j]), j)
        doubters[rank], last = best[1], best
