"""Fit fresh copies of any forecaster and forecast with them, one after another or in parallel.

Backtests, sweeps and forecasts of many series all come down to a list of such jobs. The list goes through
joblib, so `n_jobs`, or `joblib.parallel_config(backend="dask")`, spreads the work and changes no result.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from time import perf_counter
from typing import Any, NamedTuple

from neurolab_ro.forecast.evaluation.verdict import Verdict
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
    steps: int | None
    """None stands for the horizon that the fitted model has chosen."""
    u: Any = None
    u_future: Any = None
    level: Any = DEFAULT_LEVEL


class JobResult(NamedTuple):
    """The forecast that a job made, with some facts about the fit."""

    forecast: Forecast
    period: float
    """The model used a season of this many rows. It is 1 if the model used no season."""
    seconds: float
    """The fit and the forecast together took this long."""
    verdict: Verdict | None
    """This is None for a model that does not judge itself, such as a windowed one."""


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


def default_steps(fitted_model: Any) -> int:
    """Return the number of steps to forecast if the user gives none, which is usually a season."""
    if hasattr(fitted_model, "backtest_steps"):  # A windowed forecaster chooses no horizon.
        return fitted_model.backtest_steps
    return fitted_model.horizon_


def fit_and_forecast(job: Job) -> JobResult:
    """Fit a copy of the job's model and forecast with it. The job's own model does not change."""
    start_time = perf_counter()
    model = unfitted_copy(job.model).fit(job.y, job.u)
    steps = default_steps(model) if job.steps is None else job.steps
    forecast = model.forecast(steps, job.u_future, job.level)
    seconds = perf_counter() - start_time
    return JobResult(forecast, model.period_, seconds, getattr(model, "verdict_", None))


def run_job(job: Job) -> JobResult:
    """Do as `fit_and_forecast` does, and begin any error with the job's label."""
    try:
        return fit_and_forecast(job)
    except NeurolabError as error:
        raise type(error)(f"{job.label}: {error.args[0]}") from None


def run_jobs(jobs: list[Job], n_jobs: int | None) -> list[JobResult]:
    """Run the jobs in `n_jobs` processes, with a progress bar, and return their results in order."""
    with Progress("Fitting", len(jobs), "fit") as bar:
        return list(bar.over(map_in_parallel(run_job, jobs, n_jobs)))


def map_in_parallel(
    function: Callable[[Any], Any], items: Iterable[Any], n_jobs: int | None
) -> Iterator[Any]:
    """Yield the function's result for each item in order. joblib sends quick calls to a worker in batches."""
    from joblib import Parallel, delayed

    parallel = Parallel(n_jobs, return_as="generator")
    return parallel(delayed(function)(item) for item in items)
