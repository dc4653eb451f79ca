"""Fit fresh copies of any forecaster and forecast with them, one after another or in parallel.

Backtests, sweeps and forecasts of many series all come down to a list of such jobs. The list goes through
joblib, so `n_jobs`, or `joblib.parallel_config(backend="dask")`, spreads the work and changes no result.
"""

from copy import deepcopy
from time import perf_counter
from typing import Any, NamedTuple

from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.utils.errors import InputError, NeurolabError, PartError
from neurolab_ro.utils.progress import Progress


class Job(NamedTuple):
    """A request to fit a copy of `model` to y and u, and to forecast the `steps` rows that follow."""

    label: str
    """An error in this job begins with this text, such as "Origin 100"."""
    model: Any
    y: Any
    steps: int
    u: Any = None
    u_future: Any = None
    level: float = DEFAULT_LEVEL


class JobResult(NamedTuple):
    """The forecast that a job made, with two facts about the fit."""

    forecast: Forecast
    period: float
    """The model used a season of this many rows. It is 1 if the model used no season."""
    seconds: float
    """The fit and the forecast together took this long."""


def is_forecaster(model: Any) -> bool:
    """Return whether this object is a forecaster, fitted or not. A class is not one until it is called."""
    if isinstance(model, type):
        return False
    return all(hasattr(model, method) for method in ("get_params", "fit", "forecast"))


def forecasts_classes(model: Any) -> bool:
    """Return whether this is a forecaster that predicts classes in place of values."""
    return getattr(model, "forecasts_classes", False)


def check_forecaster(model: Any, has_inputs: bool = False) -> None:
    """Refuse a model that is not a forecaster, or that is offered inputs and cannot take them."""
    if not is_forecaster(model):
        raise PartError(
            f"{model!r} is not a forecaster. Give one such as nl.NARX(), or wrap a regressor in "
            "forecast.WindowForecaster(regressor=...)."
        )
    if has_inputs and not getattr(model, "takes_inputs", True):
        raise InputError(f"A {type(model).__name__} takes no inputs. Leave u out, or use nl.NARX().")


def unfitted_copy(model: Any) -> Any:
    """Return a new model with the same settings.

    The settings are copied too, so that fitting the new model cannot advance the user's random generator.
    """
    settings = deepcopy(model.get_params(deep=False))
    return type(model)(**settings)


def run_job(job: Job) -> JobResult:
    """Fit a copy of the job's model and forecast with it. The job's own model does not change."""
    start_time = perf_counter()
    try:
        model = unfitted_copy(job.model).fit(job.y, job.u)
        forecast = model.forecast(job.steps, job.u_future, job.level)
    except NeurolabError as error:
        raise type(error)(f"{job.label}: {error.args[0]}") from None
    return JobResult(forecast, model.period_, perf_counter() - start_time)


def run_jobs(jobs: list[Job], n_jobs: int | None) -> list[JobResult]:
    """Run the jobs in `n_jobs` processes, with a progress bar, and return their results in order."""
    from joblib import Parallel, delayed

    parallel = Parallel(n_jobs, return_as="generator")
    with Progress("Fitting", len(jobs), "fit") as bar:
        results = parallel(delayed(run_job)(job) for job in jobs)
        return list(bar.over(results))
