"""Combine several forecasts of the same values into one, whose errors partly cancel."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

from neurolab_ro.forecast.presets.windowed.classification import ClassForecast
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.studies.jobs import is_forecaster
from neurolab_ro.series.time_axis.dates import in_time_order_together, is_explicit_time_index
from neurolab_ro.series.user_series import check_series, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_choice, check_integer


class StackedForecasts(NamedTuple):
    """Several forecasts of the same times, in one table."""

    values: Array
    """Each row is one forecast, in time order."""
    template: Any
    """Results take the form of this forecast. It is the first that has an index, or else the first."""


def combine(forecasts: Any, method: str = "mean", weights: Any = None, window: int = 5) -> Any:
    """Return one forecast that is made from a list, a dict or a DataFrame of them. `method` says how.

    - "mean" takes their mean, in which errors of opposite sign cancel. `weights` may give each a weight.
    - "median" takes the middle one at each step, and so ignores a wild forecast.
    - "pooled" fits a line around each step, through the points of all forecasts at `window` steps.

    >>> combine([[1, 2], [3, 4], [50, 60]], "median"), combine([[1, 2], [3, 4]], weights=[3, 1])
    (array([3., 4.]), array([1.5, 2.5]))
    """
    check_choice("method", method, ["mean", "median", "pooled"])
    stacked = _stack(forecasts)
    checked_weights = _check_weights(weights, forecasts, len(stacked.values))
    if method == "median":
        if weights is not None:
            raise InputError("The median takes no weights. Leave them out, or use the mean.")
        return with_index_of(stacked.template, np.median(stacked.values, axis=0))

    window = check_integer("window", window)
    combined = checked_weights @ stacked.values / checked_weights.sum()
    if method == "pooled":
        # Every step has the same forecasts, so the line through all their points is that through their means.
        combined = _smooth_by_local_lines(combined, window)
    return with_index_of(stacked.template, combined)


def inverse_error_weights(actual: Any, forecasts: Any) -> Array:
    """Return weights for `combine` that favour the forecasts which did well on rows that are already past.

        wₖ = (1 / MSEₖ) / Σⱼ (1 / MSEⱼ)

    MSEₖ is the mean squared error of forecast k against the `actual` values (Bates and Granger, 1969). If
    both have times, they are matched by time. If some forecasts were exact, they share all the weight.

    >>> inverse_error_weights([0, 0], [[1, -1], [2, 2]])
    array([0.8, 0.2])
    """
    stacked = _stack(forecasts)
    truth = _align_actual_values(actual, stacked.template)
    steps = stacked.values.shape[1]
    if len(truth) != steps:
        raise InputError(f"actual has {len(truth)} rows and the forecasts {steps}. Give the same rows.")

    mean_squared_errors = np.nanmean((stacked.values - truth) ** 2, axis=1)
    smallest_error = mean_squared_errors.min()
    if smallest_error == 0:
        weights = np.where(mean_squared_errors == 0, 1.0, 0.0)
    else:
        weights = smallest_error / mean_squared_errors  # These are at most 1, so they cannot overflow.
    return weights / weights.sum()


def _stack(forecasts: Any) -> StackedForecasts:
    """Check the user's forecasts, and put them in one table in time order."""
    if not np.iterable(forecasts) or isinstance(forecasts, pd.Series):
        raise InputError("Give the forecasts as a list, a dict or the columns of a DataFrame.")
    if isinstance(forecasts, Mapping | pd.DataFrame):
        forecasts = dict(forecasts).values()
    paths = [_predicted_values(forecast) for forecast in forecasts]

    indexed_paths = [path for path in paths if isinstance(path, pd.Series)]
    if indexed_paths:
        # A plain array has no times, so its rows are taken to be in the order of the first Series.
        paths = [in_time_order_together(indexed_paths[0], path)[1] for path in paths]
    rows = [check_series(path, gaps=False, name="A forecast") for path in paths]

    lengths = {len(row) for row in rows}
    indexes = [path.index for path in paths if isinstance(path, pd.Series)]
    if len(lengths) != 1 or not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("Give one or more forecasts, all for the same times.")
    template = indexed_paths[0] if indexed_paths else paths[0]
    return StackedForecasts(np.array(rows), template)


def _predicted_values(forecast: Any) -> Any:
    """Return the values of one forecast, which the user gave as a Forecast or as the values themselves."""
    if is_forecaster(forecast):
        raise InputError("These are models. Give their forecasts, which each one's `forecast` returns.")
    if isinstance(forecast, ClassForecast):
        raise InputError(
            "One forecast is a class, and an average of class numbers is not a class. Combine forecasts of "
            "values, such as those of a WindowForecaster."
        )
    values = forecast.mean if isinstance(forecast, Forecast) else forecast
    if getattr(values, "ndim", 1) == 2 and values.shape[1] > 1:
        raise InputError("A forecast has several outputs. Combine one output at a time, as a column of each.")
    return values


def _check_weights(weights: Any, forecasts: Any, count: int) -> Array:
    """Return a weight for each of the `count` forecasts. Named weights are matched to forecasts by name."""
    if weights is None:
        return np.ones(count)
    if isinstance(weights, Mapping | pd.Series) and isinstance(forecasts, Mapping | pd.DataFrame):
        for name in forecasts:
            if name not in weights:
                raise InputError(f"weights has none for {name!r}. Give one for each forecast.")
        weights = [weights[name] for name in forecasts]
    checked = check_array("weights", weights)
    if checked.shape != (count,) or checked.min() < 0 or not checked.any():
        raise InputError(f"weights must be {count} numbers, none negative and not all zero.")
    return checked


def _smooth_by_local_lines(values: Array, window: int) -> Array:
    """Replace each value by that of a least-squares line through the `window` values around it."""
    width = min(window, len(values))
    if width % 2 == 0:
        width -= 1  # Only a window of odd width has a middle.
    if width <= 1:
        return values
    return savgol_filter(values, width, polyorder=1)


def _align_actual_values(actual: Any, forecast: Any) -> Array:
    """Return the actual values in time order. If both have times, only the forecast's times are taken."""
    forecast, actual = in_time_order_together(forecast, actual)
    if _has_times(actual) and _has_times(forecast):
        if not actual.index.is_unique or not forecast.index.isin(actual.index).any():
            raise InputError(
                f"actual needs one value for each time of the forecasts, which begin at {forecast.index[0]}."
            )
        actual = actual.reindex(forecast.index)
    return check_series(actual, name="actual")


def _has_times(values: Any) -> bool:
    return isinstance(values, pd.Series) and is_explicit_time_index(values.index)
