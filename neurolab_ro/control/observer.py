"""Estimating a plant's true outputs, and a lasting disturbance, from noisy measurements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve_discrete_are

from neurolab_ro.control.linear import UNIT_DELAY, Linearised
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.robustness import quickest_robust
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


@dataclass(eq=False)
class Observer:
    """An extended Kalman filter. Its `state` is the latest outputs, and then an offset that f lacks.

    The offset is taken to wander by `drift` times the noise at each step. That noise is in the measurement,
    which is therefore filtered. If the observer `believes` the measurements, the noise is in the plant, and
    only the offset is estimated. The `covariance` is in units of the noise's variance.
    """

    state: Array
    covariance: Array
    drift: float
    believes: bool = False

    @classmethod
    def at_rest(cls, model: PlantModel, y: float, u: float, drift: float, believes: bool = False) -> Self:
        """For a plant that u has held at y."""
        state = np.r_[np.full(model.order, y), y - model(y, u)]
        covariance = np.zeros((len(state), len(state)))
        if believes:
            covariance[-1, -1] = 1  # the offset comes from one measurement, and is as uncertain as that
        return cls(state, covariance, drift, believes)

    @property
    def outputs(self) -> list[float]:
        """The estimates of the latest outputs, newest first."""
        return self.state[:-1].tolist()

    @property
    def offset(self) -> float:
        return float(self.state[-1])

    def update(self, model: PlantModel, us: Sequence[float], y: float) -> None:
        """Take in the measurement that followed the inputs `us`."""
        size = model.order + 1
        if self.state.shape != (size,) or self.covariance.shape != (size, size):
            raise InputError("This observer was made for a model of another order. Reset the controller.")
        model.place(self.state, us)
        value, slopes = model.function.linearised()
        if self.believes:
            _update_offset(self.state, self.covariance, value, float(self.drift), float(y))
        else:
            _filter(self.state, self.covariance, value, slopes, float(self.drift), float(y))


@kernel
def _update_offset(state: Array, covariance: Array, value: float, drift: float, y: float) -> None:
    """Take y as it is, and move the offset by a Kalman filter of its own."""
    variance = covariance[-1, -1] + drift**2
    gain = variance / (variance + 1)
    covariance[-1, -1] = gain
    state[-1] += gain * (y - value - state[-1])
    for i in range(len(state) - 2, 0, -1):
        state[i] = state[i - 1]
    state[0] = y


def _advance(vector: Array, slopes: Array) -> None:
    """Multiply a vector by F, in place."""
    newest = vector[-1]
    for i in range(len(vector) - 1):
        newest += slopes[i] * vector[i]
    for i in range(len(vector) - 2, 0, -1):
        vector[i] = vector[i - 1]
    vector[0] = newest


def _predict(state: Array, covariance: Array, value: float, slopes: Array, drift: float) -> None:
    """Move the state a step on, and the covariance P to F·P·Fᵀ, where F has the model's `slopes`."""
    for i in range(len(state) - 2, 0, -1):
        state[i] = state[i - 1]
    state[0] = value + state[-1]
    covariance[-1, -1] += drift**2
    for i in range(len(state)):
        _advance(covariance[:, i], slopes)
    for i in range(len(state)):
        _advance(covariance[i, :], slopes)


def _correct(state: Array, covariance: Array, y: float) -> None:
    """Share the prediction's error out over the state. Row 0 is needed by all, so it changes last."""
    error = y - state[0]
    variance = covariance[0, 0] + 1
    for i in range(len(state) - 1, -1, -1):
        gain = covariance[0, i] / variance
        state[i] += gain * error
        for j in range(len(state) - 1, i - 1, -1):
            covariance[i, j] -= gain * covariance[0, j]
            covariance[j, i] = covariance[i, j]


@kernel
def _filter(state: Array, covariance: Array, value: float, slopes: Array, drift: float, y: float) -> None:
    _predict(state, covariance, value, slopes, drift)
    _correct(state, covariance, y)


def robust_drift(model: PlantModel, law: Callable[[Linearised], Array], most: float) -> float:
    """The highest drift, up to `most`, that is safe when the law u = −K·x acts on the filter's estimates.

    `law` gives K for an operating point. Each drift that is tried is half of the last.
    """
    # The answer of the input to a change of the estimates, K·(I − (F − G·K)/z)⁻¹, at each frequency.
    reactions = {}
    for linear in model.operating_points:
        feedback = law(linear)
        loop = np.eye(len(feedback)) - UNIT_DELAY[:, None, None] * linear.closed_loop(feedback)
        reactions[linear] = feedback @ np.linalg.inv(loop)

    def q(linear: Linearised, drift: float) -> np.ndarray:
        estimated = np.r_[: len(linear.a), -1]  # the past inputs are known
        transition = linear.transition[np.ix_(estimated, estimated)]
        gain = _steady_gain(transition, drift)
        lag = np.linalg.inv(np.eye(len(gain)) / UNIT_DELAY[:, None, None] - transition)
        innovation = 1 / (1 + lag[:, 0] @ transition @ gain)
        return reactions[linear][:, estimated] @ gain * innovation

    return quickest_robust(model, most / 2.0 ** np.arange(24), q)


def _steady_gain(transition: Array, drift: float) -> Array:
    """The gain to which the filter converges at one operating point, from the Riccati equation."""
    measured = np.eye(len(transition))[:, :1]
    wander = drift * transition[:, -1]
    covariance = solve_discrete_are(transition.T, measured, np.outer(wander, wander), np.eye(1))
    return covariance[0] / (covariance[0, 0] + 1)
