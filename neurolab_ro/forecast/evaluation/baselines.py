"""Simple forecasts that a network must beat to be worth its trouble."""

from dataclasses import replace

import numpy as np

from neurolab_ro.forecast.member import Features
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.utils.types import Array


def naive_forecasts(y: Array, runs: Runs, period: float) -> dict[str, Array]:
    """Along the runs: the last value, the mean of all before the origin, and the value a season earlier."""
    filled, last = interpolate_gaps(y), runs.rows - runs.ahead - 1
    means = np.nancumsum(y, axis=0) / np.cumsum(~np.isnan(y), axis=0).clip(1)
    forecasts = {"persistence": filled[last], "mean": means[last]}
    if 1 < (season := round(period)) <= runs.origins.min():
        forecasts["seasonal naive"] = filled[last + 1 - season + runs.ahead % season]
    return forecasts


def linear(study: TimeSplit, search: Search, *wanted: Runs) -> list[Array]:
    """Along each set of runs: a linear AR or ARX model of the untreated series, of the best order."""
    plain = TimeSplit.of(study.stretches, study.parts, study.horizon, "none", 1, "standard")
    (design,) = replace(search, y_lags=None, u_lags=None, trends=("level",)).best(plain)
    network = Features(plain, design).closed().network
    return [plain.in_units(plain.rows.run(network, runs), runs) for runs in wanted]
