"""Forecasts by two networks, one for the season of a series and one for the remainder."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.forecast.presets.windowed.base import PointForecaster
from neurolab_ro.forecast.presets.windowed.regression import WindowForecaster
from neurolab_ro.models import MLPRegressor
from neurolab_ro.series.smoothing import split_periodic
from neurolab_ro.series.user_series import check_series
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

WARM_UP_SEASONS = 2
"""`split_periodic` needs this many seasons to find the level, so they have no periodic part yet."""
MIN_EXTRA_ROWS = 4
"""A series needs this many rows besides the warm-up and both windows, so that there are examples to learn."""


class Components(NamedTuple):
    """The two parts that add up to a series, from the end of the warm-up on."""

    periodic: Array
    aperiodic: Array


@also_called(inputs="y_lags")
@dataclass(eq=False)
class SplitForecaster(PointForecaster):
    """One network forecasts the periodic part of a series, and another the changes of the aperiodic part.

    The parts are those of `series.split_periodic`, and their forecasts are added. The first network is a
    linear neuron that sees a whole season. A gap is filled by repeating the change of a season earlier.

    - `period` is the number of rows in a season.
    - `y_lags`, also called `inputs`, is the number of past changes that the second network sees.
    - `regressor` is the second network, and may be any scikit-learn regressor. By default it is a small MLP.
    - `random_state` seeds the linear neuron and the default regressor.
    """

    period: int
    y_lags: int = 3
    regressor: Any = None

    @property
    def depth_(self) -> int:
        """Return how many rows must come before the first prediction: the warm-up and the longer window."""
        rows_for_changes = self.y_lags + 1
        return WARM_UP_SEASONS * self.period + max(self.period, rows_for_changes)

    @property
    def period_(self) -> int:
        """Return the number of rows in the season that the model uses."""
        return self.period

    def _split(self, values: Array) -> Components:
        """Check that the series is long enough, fill its gaps, and split it."""
        period = check_integer("period", self.period, 2)
        y_lags = check_integer("y_lags", self.y_lags)
        warm_up_rows = WARM_UP_SEASONS * period
        check_series(values, warm_up_rows + period + y_lags + MIN_EXTRA_ROWS)
        periodic, aperiodic = split_periodic(_fill_gaps_by_season(values, period), period)
        return Components(periodic[warm_up_rows:], aperiodic[warm_up_rows:])

    def _fit_values(self, values: Array) -> None:
        """Fit one WindowForecaster to each part."""
        parts = self._split(values)
        neuron = MLPRegressor(hidden=(), random_state=self.random_state)
        periodic_model = WindowForecaster(self.period, regressor=neuron, trend="level")
        aperiodic_model = WindowForecaster(
            self.y_lags, regressor=self.regressor, trend="level", random_state=self.random_state
        )
        periodic_model.fit(parts.periodic)
        aperiodic_model.fit(np.diff(parts.aperiodic))
        self.periodic_ = periodic_model
        self.aperiodic_ = aperiodic_model

    def _one_step_values(self, values: Array) -> Array:
        """Add the predicted periodic part, the last aperiodic value, and its predicted change."""
        parts = self._split(values)
        predicted_changes = self.aperiodic_.one_step(np.diff(parts.aperiodic))
        # The first row after the warm-up has no change, so the predictions begin at the second.
        predicted_periodic = self.periodic_.one_step(parts.periodic)[1:]
        previous_aperiodic = parts.aperiodic[:-1]
        predicted = np.full(len(values), np.nan)
        predicted[-len(predicted_changes) :] = predicted_periodic + previous_aperiodic + predicted_changes
        return predicted

    def _forecast_values(self, values: Array, steps: int) -> Array:
        """Add the forecast periodic part, the last aperiodic value, and the sum of its forecast changes."""
        parts = self._split(values)
        future_periodic = self.periodic_.forecast_after(parts.periodic, steps)
        future_changes = self.aperiodic_.forecast_after(np.diff(parts.aperiodic), steps)
        return future_periodic + parts.aperiodic[-1] + future_changes.cumsum()


def _fill_gaps_by_season(values: Array, period: int) -> Array:
    """Return a copy in which each gap repeats the change of a season earlier.

    The first season has none before it. A gap there takes the value before it, or else the one after it.
    """
    filled = pd.Series(values).ffill().bfill().to_numpy(copy=True)
    for row in np.flatnonzero(np.isnan(values)):
        if row > period:
            filled[row] = filled[row - 1] + filled[row - period] - filled[row - period - 1]
    return filled
