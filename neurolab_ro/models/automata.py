"""Learning automata: agents that try actions at random, and repeat those that are rewarded."""

import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.exponential import fast_logistic
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.online import Online, dot
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.neurons import sigmoid
from neurolab_ro.rules.reinforcement import reinforce
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import (
    check_choice,
    check_integer,
    check_number,
    check_random_state,
    check_table,
)


class LearningAutomaton(Online):
    """Non-associative reward-penalty: it has no input, only a probability p for each of n actions.

        after a reward:   Δp = α·(chosen − p)
        after a penalty:  Δp = β·((1 − chosen)/(n − 1) − p)

    `chosen` is 1 for the action taken and 0 for the others; α is the `rate` and β the `penalty`. A reward
    between 0 and 1 mixes the two. With β = 0 it settles on one action, the best if α is small enough; with
    β = α it favours the best but never settles (Narendra and Thathachar, 1989).

    >>> player = LearningAutomaton(3, random_state=0)
    >>> _ = player.learn(lambda action: action == 2, steps=1000)
    >>> player.probabilities.round(2)
    array([0., 0., 1.])
    """

    def __init__(self, actions: int, rate: float = 0.02, penalty: float = 0.0, random_state: Seed = 0):
        self.probabilities = np.full(check_integer("actions", actions, 2), 1 / actions)
        self.rate, self.penalty = (
            check_number("rate", rate, "[0, 1]"),
            check_number("penalty", penalty, "[0, 1]"),
        )
        self.rng = check_random_state(random_state)

    def learn(self, reward: Callable[[int], float], steps: int = 1000) -> Array:
        """Act `steps` times; `reward(action)` answers from 0 to 1. Returns the probabilities after each."""
        p = self.probabilities = np.array(self.probabilities, dtype=float).ravel()
        if len(p) < 2 or not (p.min() >= 0 and math.isclose(p.sum(), 1)):
            raise InputError(f"probabilities must be two or more, none negative, that sum to 1, not {p}.")
        rate = check_number("rate", self.rate, "[0, 1]")
        penalty = check_number("penalty", self.penalty, "[0, 1]")
        path = np.empty((check_integer("steps", steps, 0), len(p)))
        for n in self._counted(steps, "step"):
            action = _choose(p, self.rng.random())
            _shift(p, action, _graded(reward(action)), rate, penalty)
            path[n] = p
        return path


class AssociativeAutomaton(Online):
    """Associative reward-penalty with a critic of your own: which action is best depends on the input.

    `network` is a layer of sigmoid neurons. Each gives the probability that its action is 1 rather than 0,
    and learns as in `rules.AssociativeRewardPenalty`. It learns from inputs that are standardised over all
    the rows so far, unless `scale` is off. `network` and `reward` always see the rows in their own units.

    >>> player = AssociativeAutomaton(1, random_state=0)
    >>> _ = player.learn(lambda x, action: action[0] == (x[0] > 0), [-1, 1], epochs=200)
    >>> player.network([-1, 1]).round().ravel()
    array([0., 1.])
    """

    def __init__(
        self,
        inputs: int,
        outputs: int = 1,
        rate: float = 0.5,
        penalty: float = 0.05,
        random_state: Seed = 0,
        *,
        scale: bool = True,
    ) -> None:
        self.network = Network(check_integer("inputs", inputs), [Dense(outputs, sigmoid, start="zeros")])
        self.rate, self.penalty = (
            check_number("rate", rate, "[0, inf)"),
            check_number("penalty", penalty, "[0, 1]"),
        )
        self.rng = check_random_state(random_state)
        check_choice("scale", scale, [True, False])
        self.scale = scale
        self.statistics: ColumnStatistics | None = None

    def learn(self, reward: Callable[[Array, Array], float], x: ArrayLike, epochs: int = 100) -> Array:
        """Act on each row; `reward(row, action)` answers from 0 to 1. Returns each epoch's mean reward."""
        rows = check_table("x", x, self.network.inputs).copy()
        if not len(rows):
            raise InputError("x has no rows. Give at least one sample.")
        if [type(place.layer) for place in self.network.wiring.places] != [Dense]:
            raise PartError("network must stay a single layer of sigmoid neurons.")
        rate = check_number("rate", self.rate, "[0, inf)")
        penalty = check_number("penalty", self.penalty, "[0, 1]")
        layer = check_weights(self.network).layers[0]
        scaling = self._scaling(rows, has_bias=len(layer.bias) > 0)
        scaled = check_table("x", scaling.apply(rows), layer.inputs)
        w = layer.weights * scaling.spread
        b = layer.bias + (layer.weights @ scaling.centre)[: len(layer.bias)]
        y, action = np.empty((2, len(w)))
        means = np.zeros(check_integer("epochs", epochs, 0))
        for epoch in self._counted(epochs, "epoch"):
            total = 0.0
            for row, z, noise in zip(rows, scaled, self.rng.random((len(rows), len(w))), strict=True):
                _fire(w, b, z, noise, y, action)
                earned = _graded(reward(row, action.copy()))
                _reinforce(w, b, z, y, action, earned, rate, penalty)
                total += earned
            if not (np.isfinite(w).all() and np.isfinite(b).all()):
                raise DivergenceError(f"The weights overflowed in epoch {epoch + 1}. Lower the rate.")
            layer.weights = w / scaling.spread
            layer.bias = b - (layer.weights @ scaling.centre)[: len(b)]
            means[epoch] = total / len(rows)
        return means

    def _scaling(self, rows: Array, has_bias: bool) -> Scaling:
        """The scaling for these rows and all before them. Only a neuron with a bias can be centred."""
        if not (self.scale and has_bias):
            return Scaling.none(rows)
        if self.statistics is None:
            self.statistics = ColumnStatistics.of(rows)
        else:
            self.statistics = self.statistics.including(rows)
        return self.statistics.standard()

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file keeps `statistics` as a plain tuple. An agent in one without `scale` scales nothing."""
        fields = saved.get("statistics")
        statistics = None if fields is None else ColumnStatistics(*fields)
        return super().from_saved({"scale": False} | saved | {"statistics": statistics})


def _graded(reward: Any) -> float:
    """A reward as a float, provided that it is one number from 0 to 1."""
    try:
        if 0 <= (value := float(reward.item() if isinstance(reward, np.ndarray) else reward)) <= 1:
            return value
    except (TypeError, ValueError):
        pass
    raise InputError(f"A reward must be one number from 0 (penalty) to 1 (reward), not {reward!r}.")


@kernel
def _choose(p: Array, noise: float) -> int:
    for action in range(len(p) - 1):
        noise -= p[action]
        if noise < 0:
            return action
    return len(p) - 1


@kernel
def _shift(p: Array, action: int, reward: float, rate: float, penalty: float) -> None:
    for k in range(len(p)):
        chosen = 1.0 if k == action else 0.0
        p[k] += rate * reward * (chosen - p[k]) + penalty * (1 - reward) * (
            (1 - chosen) / (len(p) - 1) - p[k]
        )


@kernel
def _fire(w: Array, b: Array, x: Array, noise: Array, y: Array, action: Array) -> None:
    for j in range(len(y)):
        y[j] = fast_logistic(dot(w[j], x) + (b[j] if len(b) else 0.0))
        action[j] = 1.0 if noise[j] < y[j] else 0.0


_reinforce = kernel(reinforce)
