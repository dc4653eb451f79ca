"""Rolling-origin backtests, which judge a forecaster by what it would have said in the past.

An origin is the first row that a forecast does not know. At each origin a fresh copy of the model is fitted
to the earlier rows, and its forecast is compared with the rows that really came.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation.baselines import naive_forecasts
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.studies.backtest_scores import Backtest, ClassBacktest
from neurolab_ro.forecast.studies.jobs import (
    DEFAULT_LEVEL,
    Job,
    JobResult,
    check_forecaster,
    forecasts_classes,
    run_jobs,
)
from neurolab_ro.series.measures import naive_error, usable_period
from neurolab_ro.series.seasons import find_period
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

DEFAULT_STEPS = 12
"""A backtest looks this far ahead if nothing else says how far. It is a year of monthly values."""
FIRST_ORIGIN_SHARE = 0.7
"""Origins that are only counted begin after this share of the rows, so that every fit has most of them."""


def backtest(
    model: Any,
    y: Any,
    u: Any = None,
    *,
    steps: int | None = None,
    origins: int | Iterable[int] = 10,
    level: float = DEFAULT_LEVEL,
    n_jobs: int | None = None,
) -> Backtest:
    """At each origin o, fit a fresh copy of the forecaster to rows [0:o] and forecast the next `steps`.

    - `y` and `u` are the series and its inputs. The inputs of the forecast rows are taken as known.
    - `steps` is by default the `horizon` of a NARX or temporal forecaster, 1 for classes, and otherwise 12.
    - `origins` lists the rows, or says how many to spread over the last 30% of the series.
    - `level` is the share of the true values that the intervals should hold.
    - `n_jobs` is the number of processes that share the fits.
    """
    check_forecaster(model, has_inputs=u is not None)
    level = check_number("level", level, "(0, 1)")
    record = Record.from_data(y, u)
    (result,) = backtest_each([model], record, choose_steps(model, steps), origins, level, n_jobs)
    return result


def choose_steps(model: Any, steps: int | None) -> int:
    """Return the number of steps that the user asked for, or else the model's default."""
    if steps is None:
        # A windowed forecaster has `backtest_steps`, because its horizon only counts its output neurons.
        steps = getattr(model, "backtest_steps", getattr(model, "horizon", None))
    if steps is None:
        return DEFAULT_STEPS
    return check_integer("steps", steps)


def backtest_each(
    models: list[Any], record: Record, steps: int, origins: Any, level: float, n_jobs: int | None
) -> list[Backtest]:
    """Backtest several models on the same origins. All their fits share one pool of processes."""
    if len(record.experiments) > 1:
        raise InputError("A backtest rolls along one series. Pass one experiment.")
    origin_rows = _choose_origins(record.experiments[0], steps, origins)

    jobs = []
    for model in models:
        for origin in origin_rows:
            jobs.append(_job_at_origin(model, record, origin, steps, level))
    all_results = run_jobs(jobs, n_jobs)

    backtests = []
    for k, model in enumerate(models):
        first_job = k * len(origin_rows)
        results = all_results[first_job : first_job + len(origin_rows)]
        backtests.append(_compare_with_truth(model, record, origin_rows, results, level))
    return backtests


def _choose_origins(series: Experiment, steps: int, origins: Any) -> list[int]:
    """Return the origins as row numbers in rising order, whether the user listed them or counted them."""
    row_count = len(series.y)
    last_origin = row_count - steps
    if last_origin < 1:
        raise InputError(f"y has {row_count} rows, too few to test a forecast of {steps} steps. Lower steps.")
    if not isinstance(origins, Iterable):
        origin_count = check_integer("origins", origins)
        first_origin = min(round(FIRST_ORIGIN_SHARE * row_count), last_origin)
        # Counting down makes a single origin the last possible one.
        origins = np.linspace(last_origin, first_origin, origin_count).astype(int)

    rows = sorted({check_integer("Each origin", origin, -row_count) for origin in origins})
    if not rows or rows[0] < 1 or rows[-1] > last_origin:
        raise InputError(
            f"With {row_count} rows and {steps} steps, origins must lie between 1 and {last_origin}."
        )
    if all(np.isnan(series.y[row : row + steps]).all() for row in rows):
        raise InputError("y has only gaps after these origins, so nothing can be scored. Give other origins.")
    return rows


def _job_at_origin(model: Any, record: Record, origin: int, steps: int, level: float) -> Job:
    """Return the job for one origin. It sees no output from that row on."""
    series = record.experiments[0]
    label = f"Origin {origin}"
    times = series.index[:origin] if series.timeline else None
    y = record.outputs.wrap_output(series.y[:origin], times)
    if not record.inputs.count:
        return Job(label, model, y, steps, level=level)

    u = record.inputs.wrap_output(series.u[:origin], times)
    # A forecast needs an input at every step, so a gap among those is filled along a straight line.
    filled_inputs = pd.DataFrame(series.u[: origin + steps]).interpolate().to_numpy()
    u_future = record.inputs.wrap_output(filled_inputs[origin:], None)
    return Job(label, model, y, steps, u, u_future, level)


def _compare_with_truth(
    model: Any, record: Record, origins: list[int], results: list[JobResult], level: float
) -> Backtest:
    """Gather one model's forecasts from all origins, and put the truth and the baselines beside them."""
    series = record.experiments[0]
    seconds = float(np.mean([result.seconds for result in results]))
    tables = []
    if forecasts_classes(model):
        classes = model.classes(series.y)
        for origin, result in zip(origins, results, strict=True):
            baselines = _class_baselines(classes[:origin])
            tables.append(_table_at_origin(record, origin, classes, result.forecast, baselines))
        return ClassBacktest(pd.concat(tables, ignore_index=True), seconds, level)

    period = _baseline_period(series, origins[0], results)
    for origin, result in zip(origins, results, strict=True):
        baselines = _value_baselines(series.y[:origin], len(result.forecast), period)
        tables.append(_table_at_origin(record, origin, series.y, result.forecast, baselines))
    past = series.y[: origins[0]]
    naive_errors = tuple(naive_error(column, usable_period(period, len(past))) for column in past.T)
    return Backtest(pd.concat(tables, ignore_index=True), seconds, level, naive_errors)


def _baseline_period(series: Experiment, first_origin: int, results: list[JobResult]) -> float:
    """Return the length of the season that the seasonal baseline uses at every origin.

    It is the period that most of the fitted models used. If they used none, it is the calendar's period, or
    else one that the values show. A model that misses the season is thus still compared with that baseline.
    """
    model_periods = Counter(result.period for result in results if result.period > 1)
    if model_periods:
        commonest_period, _ = model_periods.most_common(1)[0]
        return commonest_period
    calendar_periods = series.timeline.periods() if series.timeline else []
    if calendar_periods and calendar_periods[0] <= first_origin:
        return calendar_periods[0]
    found_period = find_period(series.y[:first_origin, 0])
    return found_period if found_period else 1


def _value_baselines(past: Array, steps: int, period: float) -> dict[str, Array]:
    """Return the naive forecasts of the `steps` rows after the past, by name."""
    origin = len(past)
    baselines = naive_forecasts(past, Runs.single_run(origin, origin + steps), period)
    if period > 1 and "seasonal naive" not in baselines:
        # Until a whole season has passed, the best that this baseline can do is to repeat the last value.
        baselines["seasonal naive"] = baselines["persistence"]
    return baselines


def _class_baselines(past_classes: Array) -> dict[str, Array]:
    """Return two naive forecasts of the next class: the last one, and the commonest one."""
    known_classes = past_classes[~np.isnan(past_classes)].astype(int)
    commonest_class = np.bincount(known_classes).argmax()
    return {"persistence": known_classes[-1:], "most frequent": np.array([commonest_class])}


def _table_at_origin(
    record: Record, origin: int, truth: Array, forecast: Forecast, baselines: dict[str, Array]
) -> pd.DataFrame:
    """Return the rows of `Backtest.table` for one origin. `truth` covers the whole series."""
    output_names = record.outputs.labels("y")
    steps = len(forecast)
    rows = np.arange(origin, origin + steps)
    times = record.experiments[0].index[rows]
    columns = {
        "origin": origin,
        "step": np.arange(1, steps + 1).repeat(len(output_names)),
        "output": output_names * steps,
        "time": times.repeat(len(output_names)),
    }
    tables = {
        "truth": truth[rows],
        "forecast": forecast.mean,
        "lower": forecast.lower,
        "upper": forecast.upper,
        **baselines,
    }
    for name, table in tables.items():
        columns[name] = np.ravel(table)  # The outputs of the first step come first, as in the labels above.
    return pd.DataFrame(columns)
