"""The exercises of lessons 13 to 19, on time series and forecasting."""

from typing import Any

import numpy as np
from scipy import stats

from neurolab_ro import forecast, series
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import ExerciseCollection
from neurolab_ro.course.exercises.reference_networks import (
    network_with,
)
from neurolab_ro.layers import DelayLine, Dense, Feedback
from neurolab_ro.utils.types import Array

NORMAL_QUANTILE = 1.96
"""Lesson 19 takes the 95% interval of a mean to be this many standard errors wide on each side."""

exercises = ExerciseCollection()


@exercises.by_hand("13.1", hint="Indices multiply, so take their geometric mean.")
def mean_index() -> Any:
    """Return the mean index of three levels, in per cent."""
    return series.mean_indicators([50, 80, 72])["index"]


@exercises.in_code(
    "13.2",
    case=lambda draw, n: {"y": draw.positives(n + 1)},
    hint="The base is the earlier of the two levels.",
)
def chained_rates(y: Array) -> Any:
    """Return the rate of each level against the one before it, in per cent. The first level has none."""
    rates = series.indicators(y)["chained", "rate"]
    return rates[1:]


@exercises.by_hand("14.1", hint="The two ends fall on the same part of the season, so each has half weight.")
def centred_mean() -> float:
    """Return the centred mean at the middle of five values, for a season of 4."""
    values = [2, 6, 4, 8, 20]
    padding = [0, 0, 0]  # A decomposition needs two whole seasons. These rows do not reach the middle one.
    return series.decompose(values + padding, period=4).trend_cycle[2]


def _draw_autocorrelation_case(draw: EasyNumbers, n: int) -> dict[str, Any]:
    """Return a series of different values, so that its variance is not zero, and a lag from 1 to n."""
    y = draw.rng.permutation(n + 2).astype(float)
    k = int(draw.rng.integers(1, n + 1))
    return {"y": y, "k": k}


@exercises.in_code(
    "14.2", case=_draw_autocorrelation_case, hint="Take the mean of the whole series away first."
)
def autocorrelation(y: Array, k: int) -> float:
    """Return the autocorrelation of y at the lag k."""
    return series.autocorrelation(y, k)[k]


@exercises.by_hand("15.1", hint="List the rows at which a pair of windows can start, beginning with row 0.")
def window_count() -> int:
    """Return how many examples a series of 20 values gives."""
    x, _ = series.windows(range(20), inputs=4, outputs=2, stride=3)
    return len(x)


@exercises.in_code(
    "15.2",
    case=lambda draw, n: {"window": draw.integers(n), "w": draw.integers(n) / 2, "steps": n + 1},
    hint="Each forecast becomes the newest value of the next window.",
)
def recursive(window: Array, w: Array, steps: int) -> Array:
    """Return `steps` forecasts of a linear neuron that is fed its own outputs, starting from the window."""
    bias = 0
    network = network_with(0, [Feedback(len(w)), Dense(1)], w, bias)
    no_inputs = np.empty((steps, 0))
    forecasts, _ = network.run(no_inputs, window)
    return forecasts


@exercises.by_hand("16.1", hint="The output at t = 1 answers the input at t = 0.")
def pulse_response() -> Array:
    """Return the outputs at t = 1, 2 and 3 after a single pulse at t = 0."""
    y = closed_loop(a=0.5, b=1, u=[2, 0, 0, 0])
    return y[1:]


@exercises.in_code(
    "16.2",
    case=lambda draw, n: {"a": draw.rate(), "b": draw.positives(), "u": draw.integers(n + 1)},
    hint="Row t of the result uses row t − 1 of u, and your own last output.",
)
def closed_loop(a: float, b: float, u: Any) -> Array:
    """Return y(t) = a·y(t − 1) + b·u(t − 1) for each row of u, beginning with 0."""
    bias = 0
    network = network_with(1, [DelayLine(1), Feedback(1), Dense(1)], b, a, bias)
    return network(u)


@exercises.by_hand(
    "17.1", hint="Count the hidden weights, the hidden biases, the output weights and the output bias."
)
def narx_parameter_count() -> int:
    """Return the number of weights and biases in a NARX with 3 lags of u and of y, and 20 hidden neurons."""
    network = Network(1, [DelayLine(3), Feedback(3), Dense(20), Dense(1)])
    return len(network.parameters)


@exercises.in_code(
    "17.2",
    case=lambda draw, n: {"actual": draw.integers(n), "forecast": draw.integers(n)},
    hint="Square, then average, then take the root.",
)
def rms_error(actual: Array, forecast: Array) -> float:
    """Return the root of the mean squared error."""
    return series.rmse(actual, forecast)


@exercises.by_hand("18.1", hint="The better forecast gets the larger weight.")
def weights_of_two_forecasts() -> Array:
    """Return the weights of two forecasts that miss by 1 and by 2, and so have squared errors of 1 and 4."""
    return forecast.inverse_error_weights(actual=[0], forecasts=[[1], [2]])


@exercises.in_code(
    "18.2",
    case=lambda draw, n: {"forecasts": draw.integers(2, n), "weights": draw.positives(2)},
    hint="Divide by the sum of the weights.",
)
def weighted(forecasts: Array, weights: Array) -> Array:
    """Return the weighted mean of the forecasts, which are the rows."""
    return forecast.combine(forecasts, weights=weights)


@exercises.by_hand("19.1", hint="Buying is one trade, and selling is another.")
def total_after_costs() -> float:
    """Return the total gain, in per cent, of holding a share on the middle two of four days."""
    returns = [1, -2, 3, 2]
    positions = [0, 1, 1, 0]
    cost_per_trade = 0.25
    trade_count = np.count_nonzero(np.diff(positions))
    return np.dot(positions, returns) - cost_per_trade * trade_count


@exercises.in_code(
    "19.2",
    case=lambda draw, n: {"gains": draw.integers(n + 1)},
    hint="The standard deviation of a sample divides by n − 1.",
)
def half_width(gains: Array) -> float:
    """Return half the width of the 95% interval for the mean gain."""
    return NORMAL_QUANTILE * stats.sem(gains)
