"""An observer estimates a plant's true outputs, and a lasting disturbance, from noisy measurements.

In this file x is the observer's state, P is its covariance, and F is the matrix that moves x one step on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve_discrete_are

from neurolab_ro.control.linear import UNIT_DELAY, Linearised, z_minus
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.robustness import first_robust_setting
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

DRIFT_FRACTIONS = 0.5 ** np.arange(24)
"""Each drift that is tried is half of the last, down to about a ten-millionth of the first."""


@dataclass(eq=False)
class Observer:
    """An extended Kalman filter for a plant that differs from its model f by a slowly changing offset.

        y(t + 1) = f(past outputs, past inputs) + offset

    The `state` holds the latest outputs, newest first, and then the offset. Its `covariance` is in units of
    the noise's variance. At each step, the offset is assumed to wander by `drift` times the noise.

    The noise is normally taken to be in the measurements, which are therefore filtered. If the observer
    `believes` the measurements, the noise is taken to be in the plant, and only the offset is estimated.
    """

    state: Array
    covariance: Array
    drift: float
    believes: bool = False

    @classmethod
    def at_rest(cls, model: PlantModel, y: float, u: float, drift: float, believes: bool = False) -> Self:
        """Return an observer for a plant that the input u has held at the output y."""
        offset = y - model(y, u)
        state = np.append(np.full(model.order, y), offset)
        covariance = np.zeros((len(state), len(state)))
        if believes:
            covariance[-1, -1] = 1  # The offset comes from one measurement, and is as uncertain as that.
        return cls(state, covariance, drift, believes)

    @property
    def outputs(self) -> list[float]:
        """These are the estimates of the latest outputs, newest first."""
        return self.state[:-1].tolist()

    @property
    def offset(self) -> float:
        """This is the estimate of the offset."""
        return float(self.state[-1])

    def update(self, model: PlantModel, us: Sequence[float], y: float) -> None:
        """Update the estimates with the measurement y, which followed the inputs `us`."""
        size = model.order + 1
        if self.state.shape != (size,) or self.covariance.shape != (size, size):
            raise InputError("This observer was made for a model of another order. Reset the controller.")
        model.place(self.state, us)
        prediction, slopes = model.function.linearised()
        if self.believes:
            _update_offset(self.state, self.covariance, prediction, float(self.drift), float(y))
        else:
            _kalman_step(self.state, self.covariance, prediction, slopes, float(self.drift), float(y))


def _push_output(state: Array, newest: float) -> None:
    """Move the outputs one place back in time, and put `newest` first. The offset stays in the last place."""
    for i in range(len(state) - 2, 0, -1):
        state[i] = state[i - 1]
    state[0] = newest


@kernel
def _update_offset(state: Array, covariance: Array, prediction: float, drift: float, y: float) -> None:
    """Take y as it is, and estimate the offset by a scalar Kalman filter."""
    variance = covariance[-1, -1] + drift**2
    gain = variance / (variance + 1)
    covariance[-1, -1] = gain  # The new variance is (1 − gain)·variance, which equals the gain.
    state[-1] += gain * (y - prediction - state[-1])
    _push_output(state, y)


def _multiply_by_transition(vector: Array, slopes: Array) -> None:
    """Multiply a vector by F, in place. The first row of F has the model's `slopes`, and 1 for the offset."""
    newest = vector[-1]
    for i in range(len(vector) - 1):
        newest += slopes[i] * vector[i]
    _push_output(vector, newest)


def _predict(state: Array, covariance: Array, prediction: float, slopes: Array, drift: float) -> None:
    """Move the state one step on. Add the offset's drift to P, and then replace P by F·P·Fᵀ."""
    _push_output(state, prediction + state[-1])
    covariance[-1, -1] += drift**2
    for column in range(len(state)):
        _multiply_by_transition(covariance[:, column], slopes)
    for row in range(len(state)):
        _multiply_by_transition(covariance[row, :], slopes)


def _correct(state: Array, covariance: Array, y: float) -> None:
    """Correct the state by the measurement y.

        Lᵢ = P₀ᵢ / (P₀₀ + 1),    xᵢ ← xᵢ + Lᵢ·(y − x₀),    Pᵢⱼ ← Pᵢⱼ − Lᵢ·P₀ⱼ

    L is the Kalman gain. Every row of P needs row 0 as it was, so the loops run backward.
    """
    innovation = y - state[0]
    innovation_variance = covariance[0, 0] + 1
    last = len(state) - 1
    for i in range(last, -1, -1):
        gain = covariance[0, i] / innovation_variance
        state[i] += gain * innovation
        for j in range(last, i - 1, -1):
            covariance[i, j] -= gain * covariance[0, j]
            covariance[j, i] = covariance[i, j]


@kernel
def _kalman_step(
    state: Array, covariance: Array, prediction: float, slopes: Array, drift: float, y: float
) -> None:
    _predict(state, covariance, prediction, slopes, drift)
    _correct(state, covariance, y)


def robust_drift(model: PlantModel, law: Callable[[Linearised], Array], max_drift: float) -> float:
    """Return the highest drift, up to `max_drift`, that is robust when u = −K·x acts on the estimates.

    `law(linear)` gives K at an operating point.
    """
    law_responses = {linear: _law_response(linear, law(linear)) for linear in model.operating_points}

    def control_sensitivity(linear: Linearised, drift: float) -> np.ndarray:
        """Return Q. A measurement makes an innovation, which corrects the estimates, which move the input."""
        estimated = [*range(len(linear.a)), -1]  # These are the outputs and the offset. Inputs are known.
        transition = linear.transition[np.ix_(estimated, estimated)]
        gain = _steady_kalman_gain(transition, drift)
        # A correction comes back in the later predictions of y through the first row of (z·I − F)⁻¹·F.
        resolvent = np.linalg.inv(z_minus(transition))
        innovation_response = 1 / (1 + resolvent[:, 0] @ transition @ gain)
        return law_responses[linear][:, estimated] @ gain * innovation_response

    return first_robust_setting(model, max_drift * DRIFT_FRACTIONS, control_sensitivity)


def _law_response(linear: Linearised, feedback: Array) -> np.ndarray:
    """Return K·(I − (F − G·K)·z⁻¹)⁻¹, the input's frequency response to a change of the estimates."""
    delayed_loop = UNIT_DELAY[:, None, None] * linear.closed_loop(feedback)
    return feedback @ np.linalg.inv(np.eye(len(feedback)) - delayed_loop)


def _steady_kalman_gain(transition: Array, drift: float) -> Array:
    """Return the gain to which the filter converges at one operating point, from the Riccati equation."""
    measurement_column = np.eye(len(transition))[:, :1]  # Only the newest output is measured.
    measurement_variance = np.eye(1)
    drift_column = drift * transition[:, -1]
    drift_covariance = np.outer(drift_column, drift_column)
    covariance = solve_discrete_are(transition.T, measurement_column, drift_covariance, measurement_variance)
    return covariance[0] / (covariance[0, 0] + 1)
