"""Simple forecasts that a network must beat to be worth its trouble."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.target_transform import Recipe
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.utils.types import Array


def naive_forecasts(y: Array, runs: Runs, period: float) -> dict[str, Array]:
    """Return the naive forecasts along the runs, by name.

    "persistence" repeats the last value before the origin, and "mean" repeats the mean of all values before
    it. "seasonal naive" repeats the last season, and is left out unless every run has a whole one behind it.
    """
    filled_y = interpolate_gaps(y)
    counts_so_far = np.cumsum(~np.isnan(y), axis=0)
    means_so_far = np.nancumsum(y, axis=0) / counts_so_far.clip(1)
    origins = runs.origin_rows
    forecasts = {"persistence": filled_y[origins - 1], "mean": means_so_far[origins - 1]}

    season_length = round(period)
    if 1 < season_length <= runs.origins.min():
        rows_in_last_season = origins - season_length + runs.ahead % season_length
        forecasts["seasonal naive"] = filled_y[rows_in_last_season]
    return forecasts


@dataclass(frozen=True, eq=False)
class LinearBaseline:
    """A linear autoregression (AR), or one with inputs (ARX), on the series with no transform or season."""

    name: str
    features: Features

    @classmethod
    def fit(cls, split: TimeSplit, search: Search) -> Self:
        """Fit the model on the training rows, with the lags that do best on the validation rows."""
        plain_split = TimeSplit.create(split.segments, split.parts, split.horizon, Recipe())
        free_search = replace(search, y_lags=None, u_lags=(None,) * len(search.u_lags), trends=("level",))
        design = free_search.best_designs(plain_split)[0]
        name = "linear ARX" if split.has_inputs else "linear AR"
        return cls(name, Features(plain_split, design))

    def predict(self, runs: Runs) -> Array:
        """Return the predictions along the runs, in the user's units."""
        return self.features.split.to_user_units(self.features.run_linear_part(runs), runs)
