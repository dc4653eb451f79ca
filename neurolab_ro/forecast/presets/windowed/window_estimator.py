"""What the forecasters that are one estimator over a sliding window have in common."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from neurolab_ro.forecast.presets.windowed.base import PointForecaster
from neurolab_ro.series.user_series import check_series
from neurolab_ro.series.windowing import windows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer

MIN_WINDOWS = 2
"""An estimator needs at least two examples to see anything vary."""


@dataclass(eq=False)
class WindowEstimator(PointForecaster):
    """A forecaster whose estimator sees the last `y_lags` values of the series."""

    y_lags: int = 4

    @property
    def depth_(self) -> int:
        """Return how many rows must come before the first prediction."""
        return self.y_lags

    def predict(self, x: Any) -> np.ndarray:
        """Return what follows each row of x, which is a window with its oldest value first."""
        raise NotImplementedError

    def _one_step_values(self, values: Array) -> Array:
        check_series(values, self.y_lags + 1)
        predicted = np.full(len(values), np.nan)
        earlier_values = values[:-1]  # No row follows a window that ends with the last value.
        x, _ = windows(earlier_values, self.y_lags, 0)
        if len(x):
            answers = self.predict(x).reshape(len(x), -1)
            predicted[self._rows_after_full_windows(earlier_values)] = answers[:, 0]
        return predicted

    def _rows_after_full_windows(self, values: Array) -> Indices:
        """Return the number of each row that comes right after a window with no gap."""
        gaps_in_window = np.convolve(np.isnan(values), np.ones(self.y_lags), "valid")
        return np.flatnonzero(gaps_in_window == 0) + self.y_lags

    def _training_examples(self, values: Array, horizon: int, stride: int = 1) -> tuple[Array, Array]:
        """Return the windows x that have no gap, and the `horizon` values d that follow each."""
        x, d = windows(values, check_integer("y_lags", self.y_lags), horizon, stride)
        if len(x) < MIN_WINDOWS:
            raise InputError(
                f"y gives {len(x)} windows without a gap. Give more rows, or use shorter windows."
            )
        return x, d


def clone_or_default(name: str, estimator: Any, default: Any) -> Any:
    """Return an unfitted copy of the estimator in the setting `name`, or the default if that is None."""
    if estimator is None:
        return default
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise PartError(f"{name} must be an estimator such as models.{default!r}, not {estimator!r}.")
    return clone(estimator)
