"""One NARX network: a stable linear part, plus hidden neurons that learn what it leaves.

    z(t) = a·r(t) + b + Σⱼ cⱼ·f(wⱼ·r(t) + bⱼ)        r(t) = [u(t − k) …, z(t − k) …]

The linear part a is the network's bypass. Since tanh is bounded, the closed loop cannot explode unless the
linear part does, and that is never allowed.

The weights are learned in open loop, on features that suit the series' trend: the lags themselves, or their
departures from a smoothed level. Features are linear in r, so they then fold into the weights above.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.forecast.linear import ridge, stabilised
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.layers import DelayLine, Dense, Feedback
from neurolab_ro.utils.types import Array, Indices

TRENDS = ("level", "change", "drift")
SMOOTHINGS = np.array([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0])


@dataclass(frozen=True)
class Design:
    """What a network looks at. `u_lags` has the lags of each input.

    With the trend "level" it predicts the value itself, and so returns to the range that it knows. With
    "change" it predicts the departure from a level smoothed over the lags in `reach`, and so can stay at new
    heights; with "drift" that departure has a mean, which carries a trend on.
    """

    trend: str
    y_lags: tuple[int, ...]
    u_lags: tuple[tuple[int, ...], ...]
    reach: tuple[int, ...] = ()

    @cached_property
    def all_u_lags(self) -> tuple[int, ...]:
        return tuple(sorted({lag for lags in self.u_lags for lag in lags})) or (0,)

    @property
    def size(self) -> int:
        return len(self.y_lags) + sum(map(len, self.u_lags))

    @property
    def depth(self) -> int:
        """How many rows must pass before the features are filled."""
        return max(*self.y_lags, *self.all_u_lags, 1)


@dataclass(eq=False)
class Member:
    """A closed-loop network, how it was made, and its share in the ensemble's forecast."""

    network: Network
    design: Design
    hidden: int
    error: float = np.inf
    """On the validation runs, as a share of the series' range."""
    weight: float = 1.0
    closed_loop: int = 0
    """The length of the runs on which it was last trained; 0 if only in open loop."""
    history: History | None = None

    @property
    def y_lags(self) -> tuple[int, ...]:
        return self.network.layers[1].lags

    @property
    def u_lags(self) -> tuple[int, ...]:
        return self.network.layers[0].lags if self.network.inputs else ()

    def feedback(self) -> Array:
        """The linear part's weights on its own past: (outputs, lags, outputs)."""
        outputs, last = self.network.outputs, self.network.layers[-1]
        return last.weights[:, -outputs * len(self.y_lags) :].reshape(outputs, -1, outputs)


class Features:
    """A design's features on a split's training rows, and the linear part that they give.

    A `trial` saves the cost of making that part stable.
    """

    def __init__(self, split: TimeSplit, design: Design, linear: bool = True, trial: bool = False) -> None:
        self.split, self.design, self.outputs = split, design, split.y.shape[1]
        self.rows = split.example_rows(design.depth)
        level = self._level()
        self.y_lags = tuple(sorted({*design.y_lags, *level})) or (1,)
        regressors = self.regressors(self.rows)
        anchor, self.basis = self._maps(level, regressors.shape[1])
        features, rest = regressors @ self.basis.T, split.scaled.z[self.rows] - regressors @ anchor.T
        self.centre = features.mean(axis=0) * (linear and design.trend != "change")
        self.spread = np.ones(len(self.basis))
        self.weights, self.bias = anchor, np.zeros(self.outputs)
        if linear:
            self.spread = np.sqrt(np.mean((features - self.centre) ** 2, axis=0))
            self.spread[self.spread < 1e-7] = np.inf
            mean = rest.mean(axis=0) * (design.trend != "change")
            weights = anchor + self._unscaled(ridge((features - self.centre) / self.spread, rest - mean))
            start = len(design.all_u_lags) * split.scaled.u.shape[1]
            if not trial:
                weights[:, start:] = stabilised(weights[:, start:], self.y_lags, design.trend != "level")
            self.weights = weights
            if design.trend != "change":
                self.bias = (split.scaled.z[self.rows] - regressors @ weights.T).mean(axis=0)

    def regressors(self, rows: Indices) -> Array:
        """r(t) for each row, as the closed network's delay lines give it."""
        data = self.split.scaled
        return np.hstack(
            [
                data.lag_matrix(data.u, self.design.all_u_lags, rows),
                data.lag_matrix(data.interpolated_z, self.y_lags, rows),
            ]
        )

    def examples(self, rows: Indices) -> tuple[Array, Array]:
        """The scaled features at the rows, and what the linear part leaves of their targets."""
        regressors = self.regressors(rows)
        rest = self.split.scaled.z[rows] - regressors @ self.weights.T - self.bias
        return (regressors @ self.basis.T - self.centre) / self.spread, rest

    def _level(self) -> dict[int, float]:
        """Each lag's weight in the level: exponential smoothing, at the rate that best predicts a step."""
        reach, data, rows = self.design.reach, self.split.scaled, self.rows[-2000:]
        if self.design.trend == "level":
            return {}
        kernels = (1 - SMOOTHINGS[:, None]) ** np.arange(len(reach))
        kernels[kernels < 0.01] = 0
        kernels /= kernels.sum(axis=1, keepdims=True)
        past = data.lag_matrix(data.interpolated_z, reach, rows).reshape(len(rows), len(reach), -1)
        errors = data.z[rows, None] - kernels @ past
        errors -= errors.mean(axis=0) * (self.design.trend == "drift")
        best = kernels[np.einsum("tko,tko->k", errors, errors).argmin()]
        return {lag: weight for lag, weight in zip(reach, best, strict=True) if weight}

    def _maps(self, level: dict[int, float], size: int) -> tuple[Array, Array]:
        """The matrices that turn the regressors into each output's level, and into the features."""
        design, unit, inputs = self.design, np.eye(size), self.split.scaled.u.shape[1]
        taps = unit[len(design.all_u_lags) * inputs :].reshape(len(self.y_lags), self.outputs, size)
        anchor = np.tensordot([level.get(lag, 0.0) for lag in self.y_lags], taps, 1)
        chosen = [
            design.all_u_lags.index(lag) * inputs + k for k, own in enumerate(design.u_lags) for lag in own
        ]
        departures = taps[[self.y_lags.index(lag) for lag in design.y_lags]] - anchor
        return anchor, np.vstack([unit[chosen], departures.reshape(-1, size)])

    def _unscaled(self, weights: Array) -> Array:
        """Weights on the scaled features as weights on the regressors."""
        return weights / self.spread @ self.basis

    def closed(self, learner: Network | None = None, gain: Any = 1.0) -> Member:
        """The closed-loop network: the linear part, plus `gain` times the answer of `learner`."""
        design, used = self.design, (self.basis != 0).any(axis=0) | (self.weights != 0).any(axis=0)
        delays = [DelayLine(design.all_u_lags), Feedback(self.y_lags, self.outputs)]
        inputs = self.split.scaled.u.shape[1]
        if learner is None:
            network = Network(inputs, [*delays, _dense(self.outputs, used)], random_state=0)
            network.parameters = np.r_[self.weights.ravel(), self.bias]
            return Member(network, design, 0)
        first, last = learner.layers
        size, bypass = first.size, bool(learner.wiring.bypass) or bool(self.weights.any())
        seen = np.r_[np.ones(size, dtype=bool), used if bypass else used[:0]]
        stack = [*delays, _dense(size, used, first.neuron), _dense(self.outputs, seen)]
        network, gain = Network(inputs, stack, bypass=bypass, random_state=0), np.reshape(gain, (-1, 1))
        hidden, output = network.layers[2:]
        direct = gain * last.weights[:, size:] if learner.wiring.bypass else np.zeros((1, len(self.basis)))
        hidden.weights = self._unscaled(first.weights)
        hidden.bias = first.bias - first.weights @ (self.centre / self.spread)
        joined = np.hstack([gain * last.weights[:, :size], self.weights + self._unscaled(direct)])
        output.weights = joined[:, : len(seen)]
        output.bias = self.bias + gain[:, 0] * last.bias - direct @ (self.centre / self.spread)
        return Member(network, design, size)

    def around(self, learner: Network, gain: Array) -> Network:
        """The same for a learner of any layers. They see the features through a layer that does not learn."""
        *inner, last = (view.description for view in learner.layers)
        delays = [DelayLine(self.design.all_u_lags), Feedback(self.y_lags, self.outputs)]
        stack = [*delays, Dense(len(self.basis), frozen=True), *inner, last]
        network = Network(self.split.scaled.u.shape[1], stack, bypass=True, random_state=0)
        seen, output = (
            [self._unscaled(np.eye(len(self.basis))), -self.centre / self.spread],
            learner.layers[-1],
        )
        joined = [np.hstack([gain[:, None] * output.weights, self.weights]), self.bias + gain * output.bias]
        hidden = learner.parameters[: -output.weights.size - output.bias.size]
        network.parameters = np.concatenate([values.ravel() for values in (*seen, hidden, *joined)])
        return network


def _dense(size: int, used: Array, neuron: Neuron = Dense.neuron) -> Dense:
    return Dense(size, neuron, start="zeros", mask=None if used.all() else np.tile(used, (size, 1)))
