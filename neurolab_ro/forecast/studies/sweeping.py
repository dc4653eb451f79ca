"""A grid search over a forecaster's settings, in which every combination is judged by a backtest."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.studies.backtest_scores import ClassBacktest
from neurolab_ro.forecast.studies.backtesting import backtest_each, choose_steps
from neurolab_ro.forecast.studies.jobs import (
    DEFAULT_LEVEL,
    check_forecaster,
    forecasts_classes,
    unfitted_copy,
)
from neurolab_ro.utils.errors import InputError


def sweep(
    model: Any,
    settings: Mapping[str, Sequence[Any]],
    y: Any,
    u: Any = None,
    *,
    steps: int | None = None,
    origins: int | Iterable[int] = 5,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Backtest every combination of the settings' values on the same origins, and rank the combinations.

    `settings` gives each name a list of values, as {"hidden": [5, 10]}. A name such as "rule__rate" reaches a
    setting of a part. The other arguments are those of `backtest`.

    The result has a row for each combination, the best first, with its "rmse", "coverage" and "seconds". A
    model of classes has "error_rate" in place of the first two. The best of many is flattered by the rows
    that chose it, so judge it on later ones.
    """
    check_forecaster(model, has_inputs=u is not None)
    combinations = _all_combinations(settings)
    models = [unfitted_copy(model).set_params(**combination) for combination in combinations]
    record = Record.from_data(y, u)
    results = backtest_each(models, record, choose_steps(model, steps), origins, DEFAULT_LEVEL, n_jobs)

    rows = []
    for combination, result in zip(combinations, results, strict=True):
        if isinstance(result, ClassBacktest):
            scores = {"error_rate": result.error_rate}
        else:
            scores = {"rmse": result.rmse, "coverage": result.coverage}
        rows.append({**combination, **scores, "seconds": result.seconds})
    ranking_column = "error_rate" if forecasts_classes(model) else "rmse"
    return pd.DataFrame(rows).sort_values(ranking_column, kind="stable")


def _all_combinations(settings: Any) -> list[dict[str, Any]]:
    """Return every way of choosing one value for each setting."""
    if not isinstance(settings, Mapping) or not all(map(_is_list_of_values, settings.values())):
        raise InputError("Give each setting a list of values to try, as {'hidden': [5, 10]}.")
    combinations = []
    for values in itertools.product(*settings.values()):
        combinations.append(dict(zip(settings, values, strict=True)))
    return combinations


def _is_list_of_values(values: Any) -> bool:
    return isinstance(values, list | tuple | range | np.ndarray) and len(values) > 0
