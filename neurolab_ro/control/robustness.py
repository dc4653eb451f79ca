"""How quick a controller's feedback may be, given that its model is not the plant.

Each design is judged by its control sensitivity Q, which is the frequency response from an error in the
measurement to the input. By the small-gain theorem, the loop is stable with every plant whose response
differs from the model's by less than 1/|Q| (Morari and Zafiriou, 1989). Q also tells how much the
measurement's noise shakes the input, which is called jitter here.
"""

from collections.abc import Callable

import numpy as np

from neurolab_ro.control.horizons import MAX_GAIN_RATIO
from neurolab_ro.control.linear import FREQUENCIES, UNIT_DELAY, Linearised
from neurolab_ro.control.model import PlantModel
from neurolab_ro.utils.types import Array

GAIN_ERROR = 0.5
"""The plant's gain may differ from the model's by this share, above all near a resonance."""

DELAY_ERROR = 0.5
"""The plant's dead time may differ from the model's by this many steps, since a model's is a whole number."""

MAX_JITTER = 0.02
"""Noise may give the input a standard deviation of this share of the input's range."""

POLE_SPEEDS = 0.8 ** np.arange(32)
"""Each pole that is tried is a fifth slower than the last, down to a thousandth of the first one's speed."""


def margin_used(model: PlantModel, linear: Linearised, q: np.ndarray) -> float:
    """Return the share of its stability margin, or of its allowed jitter if more, that a design uses up.

    `q` is the design's control sensitivity at the operating point `linear`. It is robust up to a share of 1.
    """
    loop_gain = np.max(np.abs(q) * _model_uncertainty(linear))
    return float(max(loop_gain, _jitter(model, linear, q) / MAX_JITTER))


def _model_uncertainty(linear: Linearised) -> Array:
    """Return how far the plant's response may lie from the model's, at each frequency."""
    error_from_delay = np.abs(1 - UNIT_DELAY**DELAY_ERROR)
    relative_error = np.hypot(GAIN_ERROR, error_from_delay)
    absolute_error = abs(linear.gain) / MAX_GAIN_RATIO
    return relative_error * np.abs(linear.response) + absolute_error


def _jitter(model: PlantModel, linear: Linearised, q: np.ndarray) -> float:
    """Return the standard deviation that noise gives the input, as a share of the input's range."""
    # The error one step ahead holds the noise of the new measurement, and of each one that the model sees.
    measurement_noise = model.noise / np.linalg.norm(linear.denominator)
    bandwidths = np.gradient(FREQUENCIES)
    noise_gain = np.sqrt(np.average(np.abs(q) ** 2, weights=bandwidths))
    low, high = model.limits
    return float(noise_gain * measurement_noise / (high - low))


def first_robust_setting(
    model: PlantModel, candidates: Array, control_sensitivity: Callable[[Linearised, float], np.ndarray]
) -> float:
    """Return the first of the `candidates` that is robust at every operating point, or the nearest to it.

    `control_sensitivity(linear, candidate)` gives Q. The candidates go from quick to slow. An unstable plant
    needs quick feedback, so it gets the first.
    """
    stable_points = [linear for linear in model.operating_points if linear.is_stable]
    worst_shares = []
    for candidate in candidates.tolist():
        shares = []
        for linear in stable_points:
            shares.append(margin_used(model, linear, control_sensitivity(linear, candidate)))
        worst_share = max(shares, default=0.0)
        if worst_share <= 1:
            return candidate
        worst_shares.append(worst_share)
    nearest = worst_shares.index(min(worst_shares))
    return float(candidates[nearest])


def candidate_poles(quickest: float) -> Array:
    """Return ever slower poles, from `quickest` toward 1. The speed of a pole p is 1 − p."""
    return 1 - (1 - quickest) * POLE_SPEEDS
