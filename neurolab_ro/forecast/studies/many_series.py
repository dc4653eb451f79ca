"""Forecast many separate series with the same kind of model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.studies.jobs import Job, check_forecaster, run_jobs
from neurolab_ro.utils.errors import InputError


def forecast_many(
    model: Any, series: Any, steps: int, *, level: float = DEFAULT_LEVEL, n_jobs: int | None = None
) -> dict[Any, Forecast]:
    """Fit a copy of the model to each series, and forecast its next `steps` values.

    `series` is a dict, a DataFrame's columns or a list. The result has the same keys, or the places in the
    list. The intervals should hold a share `level` of the true values, and `n_jobs` processes share the fits.
    """
    check_forecaster(model)
    if isinstance(series, Mapping | pd.DataFrame):
        series_by_name = dict(series.items())
    else:
        series_by_name = dict(enumerate(series))
    if any(np.isscalar(y) for y in series_by_name.values()):
        raise InputError("series must hold several series, as a dict or a list. Pass a single one as [y].")

    jobs = [Job(f"Series {name!r}", model, y, steps, level=level) for name, y in series_by_name.items()]
    results = run_jobs(jobs, n_jobs)
    return {name: result.forecast for name, result in zip(series_by_name, results, strict=True)}
