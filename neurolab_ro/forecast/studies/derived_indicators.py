"""Forecast an indicator that is computed from other series, such as revenue from price and quantity."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.forecast.studies.combining import combine
from neurolab_ro.forecast.studies.jobs import check_forecaster, forecasts_classes, unfitted_copy
from neurolab_ro.series.time_axis.dates import in_time_order
from neurolab_ro.series.user_series import insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer, check_table


def double_forecast(primary: Any, derive: Callable[..., Any], steps: int, model: Any = None) -> pd.DataFrame:
    """Forecast a derived indicator `steps` rows ahead, in both possible orders.

    `primary` is a table of measured series, and `derive(*columns)` computes the indicator from its columns.
    Each series is forecast by a copy of `model`, which is NARX by default.

    The result has the columns "forecast, then derive", "derive, then forecast" and their "mean". Where the
    first two disagree, trust neither much.
    """
    steps = check_integer("steps", steps)
    if model is None:
        model = NARX(horizon=steps)
    check_forecaster(model)
    if forecasts_classes(model):
        raise InputError(
            "An indicator is derived from values, and a ClassForecaster predicts only their classes. "
            "Use a WindowForecaster or nl.NARX()."
        )
    if not callable(derive):
        raise InputError("derive must be a function of the columns, such as lambda a, b: a * b.")
    primary = insert_gaps(in_time_order(primary))
    times = primary.index if isinstance(primary, pd.Series | pd.DataFrame) else None
    past = pd.DataFrame(check_table("primary", primary, gaps=True), times)

    derived_first = _forecast_mean(model, _derive_indicator(derive, past), steps)

    future = pd.DataFrame({column: _forecast_mean(model, past[column], steps) for column in past})
    # An indicator such as a growth rate needs earlier rows, so it is derived from the past and the future.
    past_and_future = pd.concat([past, future])
    forecast_first = _derive_indicator(derive, past_and_future).iloc[-steps:]

    both = pd.DataFrame({"forecast, then derive": forecast_first, "derive, then forecast": derived_first})
    return both.assign(mean=combine(both))


def _forecast_mean(model: Any, y: pd.Series, steps: int) -> pd.Series:
    """Return the expected values after y, according to a copy of the model that is fitted to y."""
    return unfitted_copy(model).fit(y).forecast(steps).mean


def _derive_indicator(derive: Callable[..., Any], table: pd.DataFrame) -> pd.Series:
    """Call the user's function with the columns of the table, and check that it gives a value a row."""
    columns = [table[name] for name in table]
    indicator = check_table("The derived indicator", derive(*columns), 1, gaps=True)
    if len(indicator) != len(table):
        raise InputError("derive must give one value for each row.")
    return pd.Series(indicator[:, 0], table.index)
