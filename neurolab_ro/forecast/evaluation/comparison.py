"""Comparing the networks' errors with those of simple forecasts on the same rows."""

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.evaluation.column_statistics import largest_magnitude, mean_by_group
from neurolab_ro.forecast.evaluation.significance import gain_is_significant
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.utils.types import Array

NETWORK = "network"
NAIVE_METHODS = ("persistence", "mean", "seasonal naive")
NEGLIGIBLE_ERROR = 1e-3
"""Errors below this share of the series' spread are as good as exact, so no baseline is better than them."""
MIN_SPREAD = 1e-9
"""This is added to the spread of each output, so that errors on a constant series can be divided by it."""
MIN_LOSS = 1e-12
"""This is added to each loss, so that two exact forecasts have a ratio of 1."""


class Comparison:
    """The errors of several methods along the same runs, up to `steps` steps ahead.

    `forecasts` holds each method's predictions along the runs, by name, and y holds the true values.
    """

    def __init__(self, y: Array, runs: Runs, forecasts: dict[str, Array], steps: int) -> None:
        truth = y[runs.rows]
        self.steps = steps
        self.is_scored = (runs.ahead < steps) & ~np.isnan(truth).any(axis=1)
        self.rows = runs.rows[self.is_scored]
        self.ahead = runs.ahead[self.is_scored]

        # The errors are kept as shares of each output's largest value, so that their squares cannot overflow.
        self.unit = largest_magnitude(y)
        self.errors = {}
        for method, predictions in forecasts.items():
            self.errors[method] = (truth - predictions)[self.is_scored] / self.unit

        # A loss is a mean squared error over all outputs. To give each output the same say, its errors are
        # divided by its spread, which is the RMS error of forecasting the mean.
        self.spread = _rms(self.errors["mean"]) + MIN_SPREAD
        self.losses = {}
        for method, errors in self.errors.items():
            self.losses[method] = float(np.mean((errors / self.spread) ** 2)) + MIN_LOSS

        self.best_naive = self._best_of([method for method in forecasts if method in NAIVE_METHODS])
        self.has_skill = (
            self.error_ratio(self.best_naive) < thresholds.CLEAR_GAIN and self._gain_is_significant()
        )

    def error_ratio(self, method: str) -> float:
        """Return the networks' RMS error as a multiple of this method's."""
        return float(np.sqrt(self.losses[NETWORK] / self.losses[method]))

    def beats_networks(self, method: str) -> bool:
        """Return whether this method did clearly better than the networks."""
        return self.error_ratio(method) > thresholds.CLEAR_LOSS and self.losses[NETWORK] > NEGLIGIBLE_ERROR**2

    def better_baseline(self) -> str | None:
        """Return the best of the methods that did clearly better than the networks, or None if none did."""
        best_method = self._best_of(list(self.losses))
        return best_method if self.beats_networks(best_method) else None

    def rms_errors(self) -> dict[str, Array]:
        """Return, for each method, the RMS error of each output in the user's units."""
        return {method: _rms(errors) * self.unit for method, errors in self.errors.items()}

    def rms_errors_by_horizon(self) -> dict[str, Array]:
        """Return the same errors as `rms_errors`, with a row for each step ahead."""
        tables = {}
        for method, errors in self.errors.items():
            mean_squares = mean_by_group(errors**2, self.ahead)
            tables[method] = np.sqrt(mean_squares) * self.unit
        return tables

    def _best_of(self, methods: list[str]) -> str:
        return min(methods, key=lambda method: self.losses[method])

    def _gain_is_significant(self) -> bool:
        network_errors = self.errors[NETWORK] / self.spread
        naive_errors = self.errors[self.best_naive] / self.spread
        return gain_is_significant(network_errors, naive_errors, self.rows, self.steps)


def _rms(errors: Array) -> Array:
    """Return the root mean square of each column."""
    return np.sqrt(np.mean(errors**2, axis=0))
