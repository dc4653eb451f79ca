"""Several forecasts of the same values, made into one."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.forecast.refitting import Job, check_forecaster, fit_and_forecast, is_forecaster
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.series.time_axis.dates import in_time_order, in_time_order_together, is_explicit_time_index
from neurolab_ro.series.user_series import check_series, insert_gaps, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_table


def _paths(forecasts: Any) -> tuple[Array, Any]:
    """The forecasts as rows in time order, and the first that has an index, or else the first, as given."""
    if not np.iterable(forecasts) or isinstance(forecasts, pd.Series):
        raise InputError("Give the forecasts as a list, a dict or the columns of a DataFrame.")
    named = isinstance(forecasts, Mapping | pd.DataFrame)
    given = list(dict(forecasts).values() if named else forecasts)
    given = [each.mean if isinstance(each, Forecast) else each for each in given]
    if any(map(is_forecaster, given)):
        raise InputError("These are models. Give their forecasts, which each one's `forecast` returns.")
    if any(getattr(each, "ndim", 1) == 2 and each.shape[1] > 1 for each in given):
        raise InputError("A forecast has several outputs. Combine one output at a time, as a column of each.")
    indexed = [each for each in given if isinstance(each, pd.Series)]
    if indexed:
        given = [in_time_order_together(indexed[0], each)[1] for each in given]
    paths = [check_series(each, gaps=False, name="A forecast") for each in given]
    timed = [each.index for each in given if isinstance(each, pd.Series)]
    if len({len(path) for path in paths}) != 1 or not all(index.equals(timed[0]) for index in timed):
        raise InputError("Give one or more forecasts, all for the same times.")
    return np.array(paths), (indexed or given)[0]


def combine(forecasts: Any, method: str = "mean", weights: Any = None, window: int = 5) -> Any:
    """One forecast from a list, dict or DataFrame of them.

    - "mean": their mean, with `weights` if given. Errors of opposite sign cancel.
    - "median": at each step the middle one, which ignores a wild forecast.
    - "pooled": a line fitted, around each step, through the points of all forecasts at `window` steps.

    >>> combine([[1, 2], [3, 4], [50, 60]], "median"), combine([[1, 2], [3, 4]], weights=[3, 1])
    (array([3., 4.]), array([1.5, 2.5]))
    """
    check_choice("method", method, ["mean", "median", "pooled"])
    paths, first = _paths(forecasts)
    if isinstance(weights, Mapping | pd.Series) and isinstance(forecasts, Mapping | pd.DataFrame):
        if absent := [name for name in forecasts if name not in weights]:
            raise InputError(f"weights has none for {absent[0]!r}. Give one for each forecast.")
        weights = [weights[name] for name in forecasts]
    shares = np.ones(len(paths)) if weights is None else check_array("weights", weights)
    if shares.shape != (len(paths),) or shares.min() < 0 or not shares.any():
        raise InputError(f"weights must be {len(paths)} numbers, none negative and not all zero.")
    if method == "median":
        if weights is not None:
            raise InputError("The median takes no weights. Leave them out, or use the mean.")
        return with_index_of(first, np.median(paths, axis=0))
    mean = shares @ paths / shares.sum()
    width = (min(check_integer("window", window), len(mean)) - 1) // 2 * 2 + 1
    # With the same forecasts at every step, the line through all their points is that through their means.
    return with_index_of(first, savgol_filter(mean, width, 1) if method == "pooled" and width > 1 else mean)


def inverse_error_weights(actual: Any, forecasts: Any) -> Array:
    """Weights for `combine`, in proportion to 1/MSE on rows that are already past (Bates and Granger, 1969).

    Where both have times, the actual values are matched to the forecasts by time.

    >>> inverse_error_weights([0, 0], [[1, -1], [2, 2]])
    array([0.8, 0.2])
    """
    paths, first = _paths(forecasts)
    first, actual = in_time_order_together(first, actual)
    if _is_dated(actual) and _is_dated(first):
        if not actual.index.is_unique or not first.index.isin(actual.index).any():
            raise InputError(
                f"actual needs one value for each time of the forecasts, which begin at {first.index[0]}."
            )
        actual = actual.reindex(first.index)
    truth = check_series(actual, name="actual")
    if len(truth) != paths.shape[1]:
        raise InputError(
            f"actual has {len(truth)} rows and the forecasts {paths.shape[1]}. Give the same rows."
        )
    errors = np.nanmean((paths - truth) ** 2, axis=1)
    merits = errors.min() / errors if errors.min() else 1.0 * (errors == 0)
    return merits / merits.sum()


def _is_dated(values: Any) -> bool:
    return isinstance(values, pd.Series) and is_explicit_time_index(values.index)


def double_forecast(primary: Any, derive: Callable[..., Any], steps: int, model: Any = None) -> pd.DataFrame:
    """An indicator that `derive(*columns)` computes from the columns of `primary`, forecast in both orders.

    The result has the columns "forecast, then derive" and "derive, then forecast", and their mean. Each
    series is forecast by a copy of `model`, by default NARX. Where the two disagree, trust neither much.
    """
    steps = check_integer("steps", steps)
    model = NARX(horizon=steps) if model is None else model
    check_forecaster(model)
    if not callable(derive):
        raise InputError("derive must be a function of the columns, such as lambda a, b: a * b.")
    primary = insert_gaps(in_time_order(primary))
    times = primary.index if hasattr(primary, "iloc") else None
    frame = pd.DataFrame(check_table("primary", primary, gaps=True), times)

    def ahead(y: pd.Series) -> pd.Series:
        return fit_and_forecast(Job(model, y, steps)).forecast.mean

    def derived(columns: pd.DataFrame) -> pd.Series:
        values = check_table("The derived indicator", derive(*(columns[k] for k in columns)), 1, gaps=True)[
            :, 0
        ]
        if len(values) != len(columns):
            raise InputError("derive must give one value for each row.")
        return pd.Series(values, columns.index)

    second = ahead(derived(frame))
    future = pd.DataFrame({k: ahead(frame[k]) for k in frame})
    first = derived(pd.concat([frame, future])).iloc[-steps:]  # with the past, which a growth rate needs
    both = pd.DataFrame({"forecast, then derive": first, "derive, then forecast": second})
    return both.assign(mean=combine(both))
