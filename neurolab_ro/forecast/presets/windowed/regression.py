"""Recursive and direct forecasts by a regressor that sees a window of the series."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.forecast.presets.windowed.window_estimator import WindowEstimator, clone_or_default
from neurolab_ro.models import MLPRegressor
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.series.user_series import check_series
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer, check_table

HIDDEN_NEURONS = 5
"""The default regressor has this many hidden neurons. More would need a longer series to learn from."""
RECENT_SHARE = 0.25
"""To find a trend, this share of the values, at the end, is compared with the earlier ones."""
TREND_SHIFT = 1.5
"""A trend moves the recent mean by more than this many earlier deviations. A line moves it by 2.3."""


@also_called(inputs="y_lags", outputs="horizon")
@dataclass(eq=False)
class WindowForecaster(WindowEstimator):
    """A regressor that maps the last `y_lags` values of a series to the next `horizon` values.

    - `y_lags`, also called `inputs`, is the length of the window.
    - `horizon`, also called `outputs`, is the number of values that the regressor predicts at once. With 1,
      a long forecast is *recursive*: each prediction joins the window for the next. With a horizon as long as
      the forecast it is *direct*: every step has an output neuron of its own.
    - `stride` is the number of rows from one training window to the next.
    - `regressor` is any scikit-learn regressor. By default it is a small MLP, which `random_state` seeds.
    - `trend="level"` shows the regressor the values themselves, and a network then stays near the range that
      it knows. With "change" it sees and predicts departures from the window's mean, and so can follow a
      trend. By default `trend_` is "change" if the last quarter of the series has moved away from the rest.

    A gap in the last window is filled by its own prediction.

    >>> fibonacci = [1, 1, 2, 3, 5, 8, 13]
    >>> WindowForecaster.linear(2).fit(fibonacci).forecast(3).mean.round(3)
    array([21., 34., 55.])
    """

    horizon: int = 1
    stride: int = 1
    regressor: Any = None
    trend: str | None = None

    @classmethod
    def linear(cls, *arguments: Any, **settings: Any) -> Self:
        """Return a single linear neuron, which is an autoregression: y(t) = b + Σ wₖ·y(t − k).

        The arguments are the class's own, as in `linear(9)` or `linear(y_lags=9, horizon=3)`.
        """
        neuron = MLPRegressor(hidden=(), rule=LevenbergMarquardt(), random_state=0)
        defaults: dict[str, Any] = {"regressor": neuron, "trend": "level"}
        return cls(*arguments, **(defaults | settings))

    def _fit_values(self, values: Array) -> None:
        """Fit the regressor to the windows and the values after them, measured from each window's offset."""
        check_choice("trend", self.trend, ["level", "change", None])
        horizon = check_integer("horizon", self.horizon)
        x, d = self._training_examples(values, horizon, self.stride)
        default = MLPRegressor(HIDDEN_NEURONS, random_state=self.random_state)
        regressor = clone_or_default("regressor", self.regressor, default)
        trend = self.trend
        if trend is None:
            trend = "change" if _has_trend(values) else "level"

        offsets = _window_offsets(x, trend)
        targets = d - offsets
        if horizon == 1:
            targets = targets[:, 0]  # scikit-learn's regressors expect a single target as a flat array.
        self.estimator_ = regressor.fit(x - offsets, targets)
        self.trend_ = trend

    def predict(self, x: Any) -> np.ndarray:
        """Return the `horizon` values after each row of x, which is a window with its oldest value first."""
        estimator = self.estimator_
        x = check_table("x", x, self.y_lags)
        offsets = _window_offsets(x, self.trend_)
        predicted = estimator.predict(x - offsets).reshape(len(x), -1) + offsets
        return predicted if self.horizon > 1 else predicted[:, 0]

    def _forecast_values(self, values: Array, steps: int) -> Array:
        """Predict `horizon` values at a time, and slide the window over them, until there are enough."""
        window = self._last_window(values)
        blocks = []
        for _ in range(0, steps, self.horizon):
            block = self._predict_after(window)
            blocks.append(block)
            window = np.concatenate([window, block])[-self.y_lags :]
        return np.concatenate(blocks)[:steps]

    def _last_window(self, values: Array) -> Array:
        """Return the last `y_lags` values. Each gap since the last full window is filled by a prediction."""
        filled = check_series(values, self.y_lags).copy()
        predictable_rows = self._rows_after_full_windows(filled)
        if not len(predictable_rows):
            raise InputError(
                f"y has no {self.y_lags} values in a row. Fill its gaps, or use shorter windows."
            )
        for row in range(predictable_rows[-1], len(filled)):
            if np.isnan(filled[row]):
                filled[row] = self._predict_after(filled[row - self.y_lags : row])[0]
        return filled[-self.y_lags :]

    def _predict_after(self, window: Array) -> Array:
        """Return the `horizon` values after a single window."""
        return self.predict(window.reshape(1, -1)).ravel()

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild a saved model. One whose file names no trend saw the values themselves."""
        if "trend" not in saved["settings"]:
            saved["settings"]["trend"] = "level"
            saved["learned"]["trend_"] = "level"
        return super().from_saved(saved)


def _has_trend(values: Array) -> bool:
    """Return whether the mean of the last values lies far from that of the earlier ones."""
    measured = values[~np.isnan(values)]
    earlier_count = int((1 - RECENT_SHARE) * len(measured))
    earlier = measured[:earlier_count]
    recent = measured[earlier_count:]
    shift = abs(recent.mean() - earlier.mean())
    return bool(shift > TREND_SHIFT * earlier.std())


def _window_offsets(x: Array, trend: str) -> Array:
    """Return, as a column, the number that is subtracted from each window and from the values after it."""
    if trend == "change":
        return x.mean(axis=1, keepdims=True)
    return np.zeros((len(x), 1))
