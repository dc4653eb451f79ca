"""Fitting a fresh copy of any forecaster and forecasting with it, as backtests and combinations do."""

from copy import deepcopy
from dataclasses import is_dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.forecast.results import Forecast
from neurolab_ro.series.time_axis.dates import in_time_order
from neurolab_ro.series.user_series import check_series, insert_gaps, sorted_index
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.model import Model


class PlainForecaster(Model):
    """A forecaster of one series with no inputs and no intervals, whose `forecast` is handed the series."""

    forecasts_classes = False


class PointForecast(Forecast):
    """The forecast of a model that gives no intervals. `lower` and `upper` are NaN."""

    def __repr__(self) -> str:
        return f"Forecast without intervals\n{self.to_frame()[['forecast']]}"


class Job(NamedTuple):
    """One forecast to make: of the `steps` rows after y, by a copy of `model` that is fitted to y and u."""

    model: Any
    y: Any
    steps: int
    u: Any = None
    u_future: Any = None
    level: float = 0.9


class Outcome(NamedTuple):
    forecast: Forecast
    period: float
    """The rows in the season that the model used, or 1 if it used none."""
    seconds: float


def is_forecaster(model: Any) -> bool:
    """Whether this is a forecaster with its settings, fitted or not."""
    return is_dataclass(type(model)) and hasattr(model, "fit") and hasattr(model, "forecast")


def check_forecaster(model: Any, has_inputs: bool = False) -> None:
    """Refuse a model that cannot forecast values, or that cannot take the inputs."""
    if not is_forecaster(model):
        raise PartError(
            f"{model!r} is not a forecaster. Give one such as nl.NARX(), or wrap a regressor in "
            "forecast.WindowForecaster(regressor=...)."
        )
    if not isinstance(model, PlainForecaster):
        return
    if model.forecasts_classes:
        raise InputError(
            "A ClassForecaster gives one class, not a path of values. To judge it, fit it to the earlier "
            "rows and compare model.one_step(y) with model.classes(y) on the later ones."
        )
    if has_inputs:
        raise InputError(f"A {type(model).__name__} takes no inputs. Leave u out, or use nl.NARX().")


def fit_and_forecast(job: Job) -> Outcome:
    """Do the job. Its model, and any random generator in that, stay as they are."""
    began = perf_counter()
    model = deepcopy(replace(job.model))
    if isinstance(model, PlainForecaster):
        forecast = _point_forecast(model, insert_gaps(in_time_order(job.y)), job)
        period = getattr(model, "period", 1)
    else:
        forecast = model.fit(job.y, job.u).forecast(job.steps, job.u_future, job.level)
        period = model.period_
    return Outcome(forecast, period, perf_counter() - began)


def _point_forecast(model: Any, y: Any, job: Job) -> Forecast:
    mean = model.fit(y).forecast(y, job.steps)
    past = pd.DataFrame({getattr(y, "name", None) or "y": check_series(y)}, sorted_index(y))
    time = mean.index if isinstance(mean, pd.Series) else pd.RangeIndex(len(past), len(past) + job.steps)
    unknown = mean * np.nan
    return PointForecast(mean=mean, lower=unknown, upper=unknown, level=job.level, time=time, past=past)
