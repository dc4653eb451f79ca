"""Learning automata, which are agents that try actions at random and repeat those that are rewarded."""

import math
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.stream import Sample, SampleFunctions, Stream
from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import bind, kernel
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.online import Online
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.neurons import sigmoid
from neurolab_ro.rules.reward_penalty import LinearRewardPenalty, RewardPenalty
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array, Function, Seed
from neurolab_ro.utils.validation import (
    check_choice,
    check_integer,
    check_number,
    check_random_state,
    check_table,
)


class _Loop(NamedTuple):
    """A rule that is bound to its network, and the compiled step that runs it."""

    stream: Stream
    step: Function


class LearningAutomaton(Online):
    """An agent with no input, which learns a probability p for each of n `actions` by reward and penalty.

        after a reward:   Δp = α·(chosen − p)
        after a penalty:  Δp = β·((1 − chosen)/(n − 1) − p)

    This is `rules.LinearRewardPenalty`. `chosen` is 1 for the action taken and 0 for the others, α is the
    `rate`, and β is the `penalty`. A reward between 0 and 1 mixes the two changes. `random_state` seeds the
    choice of actions.

    With β = 0 the agent settles on one action, which is the best if α is small enough. With β = α it favours
    the best, but never settles (Narendra and Thathachar, 1989).

    >>> player = LearningAutomaton(3, random_state=0)
    >>> _ = player.learn(lambda action: action == 2, steps=1000)
    >>> player.probabilities.round(2)
    array([0., 0., 1.])
    """

    structural_settings = ("actions", "random_state")

    def __init__(self, actions: int, rate: float = 0.02, penalty: float = 0.0, random_state: Seed = 0):
        self.actions = actions
        self.rate = rate
        self.penalty = penalty
        self.random_state = random_state
        self._check_rates()
        self.probabilities = np.full(check_integer("actions", actions, 2), 1 / actions)
        self.rng = check_random_state(random_state)

    def learn(self, reward: Callable[[int], float], steps: int = 1000) -> Array:
        """Act `steps` times, and return the probabilities after each step, as a row each.

        `reward(action)` must answer with a number from 0 to 1.
        """
        self._check_rates()
        self.probabilities = _check_probabilities(self.probabilities)
        p = self.probabilities
        learn_from = self._cached_loop(self._build_loop, len(p), self.rate, self.penalty).step
        history = np.empty((check_integer("steps", steps, 0), len(p)))
        for step in self._range_with_progress(steps, "step"):
            action = _draw_action(p, self.rng.random())
            earned = _check_reward(reward(action))
            learn_from(action, earned, p, history, step)
        return history

    def _check_rates(self) -> None:
        check_number("rate", self.rate, "[0, 1]")
        check_number("penalty", self.penalty, "[0, 1]")

    def _build_loop(self) -> _Loop:
        """Bind the rule to a layer whose only input is 1, so that its weights are the probabilities."""
        network = Network(1, [Dense(len(self.probabilities), bias=False, start="zeros")])
        stream = Stream(network, LinearRewardPenalty(self.rate, self.penalty), self.rng, state={})
        stream.sample.x[0] = 1.0
        table = np.zeros((1, 1))
        step = bind(
            _choice_step(stream.functions.learn),
            stream.sample,
            stream.setting("reinforcement"),
            examples=(0, 0.0, self.probabilities, table, 0),  # These stand for the step's other arguments.
        )
        return _Loop(stream, step)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the agent. Where a file does not record `actions`, the probabilities tell their number."""
        return super().from_saved({"actions": np.size(saved["probabilities"])} | saved)


class AssociativeAutomaton(Online):
    """An agent that learns by reward and penalty which actions are best for each input.

    `network` is a layer of `outputs` sigmoid neurons, with `inputs` inputs. Each neuron gives the probability
    that its action is 1 rather than 0. They learn by `rules.RewardPenalty`, with its `rate` and `penalty`,
    from a critic of your own. `random_state` seeds the choice of actions.

    With `scale`, the rule sees inputs that are standardised over all the rows so far. `network` and the
    critic always see the rows in their own units.

    >>> player = AssociativeAutomaton(1, random_state=0)
    >>> _ = player.learn(lambda x, action: action[0] == (x[0] > 0), [-1, 1], epochs=200)
    >>> player.network([-1, 1]).round().ravel()
    array([0., 1.])
    """

    structural_settings = ("inputs", "outputs", "random_state")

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
        self.inputs = inputs
        self.outputs = outputs
        self.rate = rate
        self.penalty = penalty
        self.random_state = random_state
        self.scale = scale
        self._check_settings()
        self.network = Network(check_integer("inputs", inputs), [Dense(outputs, sigmoid, start="zeros")])
        self.rng = check_random_state(random_state)
        self.statistics: ColumnStatistics | None = None

    def learn(self, reward: Callable[[Array, Array], float], x: ArrayLike, epochs: int = 100) -> Array:
        """Act on each row of x, `epochs` times over, and return the mean reward of each epoch.

        `reward(row, action)` must answer with a number from 0 to 1.
        """
        rows = check_table("x", x, self.network.inputs).copy()
        if not len(rows):
            raise InputError("x has no rows. Give at least one sample.")
        if [type(place.layer) for place in self.network.wiring.places] != [Dense]:
            raise PartError("network must stay a single layer of sigmoid neurons.")
        self._check_settings()
        layer = check_weights(self.network).layers[0]
        biases = len(layer.bias)
        scaling = self._update_scaling(rows, has_bias=biases > 0)
        scaled_rows = check_table("x", scaling.apply(rows), layer.inputs)

        # The rule trains a copy of the layer, whose weights w and b give the same outputs for scaled rows.
        loop = self._cached_loop(self._build_loop, self.network, self.rate, self.penalty)
        w = loop.stream.sample.layer.w
        b = loop.stream.sample.layer.b
        w[:] = layer.weights * scaling.spread
        b[:] = layer.bias + (layer.weights @ scaling.centre)[:biases]

        mean_rewards = np.zeros(check_integer("epochs", epochs, 0))
        for epoch in self._range_with_progress(epochs, "epoch"):
            mean_rewards[epoch] = self._run_epoch(loop, reward, rows, scaled_rows)
            if not np.isfinite(loop.stream.network.parameters).all():
                raise DivergenceError(f"The weights overflowed in epoch {epoch + 1}. Lower the rate.")
            layer.weights = w / scaling.spread
            layer.bias = b - (layer.weights @ scaling.centre)[:biases]
        return mean_rewards

    def _run_epoch(self, loop: _Loop, reward: Function, rows: Array, scaled_rows: Array) -> float:
        """Act on each row and learn from its reward. Return the mean reward."""
        action = loop.stream.sample.d
        noise = self.rng.random((len(rows), len(action)))
        total_reward = 0.0
        loop.step(scaled_rows, noise, 0, 0.0)  # The first action has no reward before it to learn from.
        for next_row, row in enumerate(rows, start=1):
            earned = _check_reward(reward(row, action.copy()))
            loop.step(scaled_rows, noise, next_row, earned)
            total_reward += earned
        return total_reward / len(rows)

    def _check_settings(self) -> None:
        check_number("rate", self.rate, "[0, inf)")
        check_number("penalty", self.penalty, "[0, 1]")
        check_choice("scale", self.scale, [True, False])

    def _build_loop(self) -> _Loop:
        """Bind the rule to a copy of the network."""
        stream = Stream(deepcopy(self.network), RewardPenalty(self.rate, self.penalty), self.rng, state={})
        table = np.zeros((1, 1))
        step = bind(
            _associative_step(stream.functions),
            stream.sample,
            stream.setting("reinforcement"),
            examples=(table, table, 0, 0.0),  # These stand for the step's other arguments.
        )
        return _Loop(stream, step)

    def _update_scaling(self, rows: Array, has_bias: bool) -> Scaling:
        """Return the scaling for these rows and all before them. Only a neuron with a bias can be centred."""
        if not (self.scale and has_bias):
            return Scaling.none(rows)
        if self.statistics is None:
            self.statistics = ColumnStatistics.of(rows)
        else:
            self.statistics = self.statistics.including(rows)
        return self.statistics.standard()

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the agent. A file without `scale` holds one that does not scale its inputs."""
        network = saved["network"]
        defaults = {"inputs": network.inputs, "outputs": network.outputs, "scale": False}
        fields = saved.get("statistics")  # A file keeps them as a plain tuple.
        statistics = None if fields is None else ColumnStatistics(*fields)
        return super().from_saved(defaults | saved | {"statistics": statistics})


def _check_probabilities(probabilities: ArrayLike) -> Array:
    """Return the probabilities of the actions as a new flat array, provided that they are valid."""
    p = np.array(probabilities, dtype=float).ravel()
    if len(p) < 2 or not (p.min() >= 0 and math.isclose(p.sum(), 1)):
        raise InputError(f"probabilities must be two or more, none negative, that sum to 1, not {p}.")
    return p


def _check_reward(reward: Any) -> float:
    """Return a reward as a float, provided that it is one number from 0 to 1."""
    try:
        value = float(reward.item() if isinstance(reward, np.ndarray) else reward)
        if 0 <= value <= 1:
            return value
    except (TypeError, ValueError):
        pass
    raise InputError(f"A reward must be one number from 0 (penalty) to 1 (reward), not {reward!r}.")


@kernel
def _draw_action(p: Array, noise: float) -> int:
    """Cut [0, 1) into pieces of the lengths p, and return the piece in which the uniform `noise` falls."""
    for action in range(len(p) - 1):
        noise -= p[action]
        if noise < 0:
            return action
    return len(p) - 1


@cache
def _choice_step(learn: Function) -> Function:
    """Return the compiled step of a `LearningAutomaton`, whose rule runs in `learn`."""

    def step(
        sample: Sample, reinforcement: Array, action: int, reward: float, p: Array, history: Array, n: int
    ) -> None:
        """Change the probabilities p after this action and its reward, and record them in row n."""
        weights = sample.layer.w[:, 0]
        copy(p, weights)
        clear(sample.d)
        sample.d[action] = 1.0
        reinforcement[0] = reward
        learn(sample)
        copy(weights, p)
        copy(weights, history[n])

    return kernel(step)


@cache
def _associative_step(functions: SampleFunctions) -> Function:
    """Return the compiled step of an `AssociativeAutomaton`, which responds and learns by these functions."""
    respond, learn = functions

    def step(sample: Sample, reinforcement: Array, rows: Array, noise: Array, n: int, reward: float) -> None:
        """Learn from the reward for row n − 1, and then draw the actions for row n into the target d."""
        if n > 0:
            reinforcement[0] = reward
            learn(sample)
        if n < len(rows):
            copy(rows[n], sample.x)
            respond(sample)
            for j in range(len(sample.d)):
                sample.d[j] = 1.0 if noise[n, j] < sample.layer.y[j] else 0.0

    return kernel(step)
