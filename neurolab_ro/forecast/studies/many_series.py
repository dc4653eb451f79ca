"""Forecast many separate series with the same kind of model. A series that fails stops no other."""

import warnings
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.data_settings import rows_needed_for
from neurolab_ro.forecast.forecaster import MAX_STEPS, Forecaster
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.studies.future_inputs import PastAndFuture, split_at_last_value
from neurolab_ro.forecast.studies.jobs import (
    Job,
    JobResult,
    check_forecaster,
    fit_and_forecast,
    map_in_parallel,
    unfitted_copy,
)
from neurolab_ro.forecast.studies.long_tables import as_names, split_long_table
from neurolab_ro.forecast.studies.many_forecasts import ManyForecasts
from neurolab_ro.utils.data import is_several
from neurolab_ro.utils.errors import ExtrapolationWarning, InputError, NeurolabError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_integer, check_number

MIN_SERIES_FOR_TRIAL = 20
"""With this many series, one fit is a small share of the work, so the workers can wait for a trial fit."""

SeriesData: TypeAlias = PastAndFuture | pd.DataFrame
"""The data of one series is either split already, or is its rows of a long table."""


class FailedSeriesWarning(UserWarning):
    """Some of many series got no forecast. The result's `failures` says why."""


class _Request(NamedTuple):
    """What is asked of every series."""

    model: Any
    steps: int | None
    level: Any


class _Failure(NamedTuple):
    """Why a series got no forecast. The error itself is not kept, since it may not survive pickling."""

    message: str
    is_part_error: bool


def forecast_many(
    model: Any,
    series: Any,
    steps: int | None = None,
    *,
    u: Any = None,
    u_future: Any = None,
    by: Any = None,
    column: Hashable | None = None,
    time: Hashable | None = None,
    inputs: Any = None,
    level: Any = DEFAULT_LEVEL,
    n_jobs: int | None = None,
) -> ManyForecasts:
    """Fit a copy of the model to each series, and forecast its next `steps` values.

    `series` is a dict, a DataFrame's columns or a list. The result is a dict with the same keys, or with the
    places in the list. `u` and `u_future` are dicts with those keys too, or one table that all series share.

    With `by`, `series` is a long table, which has a row for each series and time:

    - `by` names the column, or the columns, that tell the series apart.
    - `column` holds the values. By default it is the only other column of numbers.
    - `time` holds the times. By default they are the index or the only column of dates. "none" counts rows.
    - `inputs` names the columns of inputs. A series' last rows with inputs and no value are its future.

    `steps` is by default the number of future rows, or else each model's horizon. The intervals should hold
    a share `level` of the true values, and `n_jobs` processes share the fits.

    A series that fails is left out, and is named in the result's `failures` and in one warning. If all of
    them fail, as they do with a bad setting, that is an error.
    """
    keys = as_names(by)
    input_names = as_names(inputs)
    check_forecaster(model, has_inputs=u is not None or bool(input_names))
    _check_request(steps, level, n_jobs)
    data: Mapping[Any, SeriesData]
    if keys:
        if u is not None or u_future is not None:
            raise InputError("With by, the inputs are columns of the table. Name them with inputs=.")
        data = split_long_table(series, keys, column, time, input_names)
    elif column is not None or time is not None or input_names:
        raise InputError("column, time and inputs describe a long table. Name its series' column with by=.")
    else:
        data = _pair_with_inputs(_by_name(series), u, u_future)

    request = _Request(model, steps, level)
    with Progress("Fitting", len(data), "series") as bar, warnings.catch_warnings():
        outcomes = list(bar.over(_try_all(request, list(data.values()), n_jobs)))
    many = _gather(dict(zip(data, outcomes, strict=True)), keys, model)
    if many.failures:
        message = f"{len(many.failures):,} of {len(data):,} series failed, and are listed in .failures."
        warnings.warn(f"{message} {_first_failure(many)}", FailedSeriesWarning, stacklevel=2)
    return many


def _check_request(steps: int | None, level: Any, n_jobs: int | None) -> None:
    """Refuse at once what would otherwise be refused after the fit of each series."""
    if steps is not None and check_integer("steps", steps) > MAX_STEPS:
        raise InputError(f"{steps:,} steps are more than the limit of {MAX_STEPS:,}.")
    levels = as_names(level)
    if not levels:
        raise InputError("level is empty. Give a share such as 0.9, or a list of them.")
    for share in levels:
        check_number("level", share, "(0, 1)")
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of processes, or −1 for all cores, and not {n_jobs!r}.")


def _by_name(series: Any) -> dict[Any, Any]:
    """Return the series under their keys, their columns' names or their places in a list."""
    if isinstance(series, pd.DataFrame) and not series.columns.is_unique:
        raise InputError("Two columns of series have the same name. Give each series its own.")
    series_by_name = {}
    if isinstance(series, Mapping | pd.DataFrame):
        series_by_name = dict(series.items())
    elif np.iterable(series):
        series_by_name = dict(enumerate(series))
    if not np.iterable(series) or any(np.isscalar(y) for y in series_by_name.values()):
        raise InputError("series must hold several series, as a dict or a list. Pass a single one as [y].")
    return series_by_name


def _pair_with_inputs(series: dict[Any, Any], u: Any, u_future: Any) -> dict[Any, PastAndFuture]:
    """Return each series with its own inputs. One that has an entry in neither dict has no inputs."""
    if (u is None) != (u_future is None):
        raise InputError("Give both u and u_future, which holds the inputs of the steps to forecast.")
    past_inputs = _for_each_series("u", u, series)
    future_inputs = _for_each_series("u_future", u_future, series)
    return {
        name: PastAndFuture(y, past_inputs.get(name), future_inputs.get(name)) for name, y in series.items()
    }


def _for_each_series(argument: str, inputs: Any, series: dict[Any, Any]) -> Mapping[Any, Any]:
    """Return the inputs by the names of the series, whether they came as a dict, a list or one table."""
    if is_several(inputs):
        inputs = dict(enumerate(inputs))
    if not isinstance(inputs, Mapping):
        return dict.fromkeys(series, inputs)
    has_strangers = any(name not in series for name in inputs)
    without_inputs = [name for name in series if name not in inputs]
    if has_strangers and without_inputs:  # This is more likely a misspelt key than a series without inputs.
        raise InputError(
            f"{argument} has no entry for the series {without_inputs[0]!r}, and has a key of no series. "
            "Give it the keys of series, or give one table for all."
        )
    return inputs


def _try_all(request: _Request, data: list[SeriesData], n_jobs: int | None) -> Iterator[JobResult | _Failure]:
    """Yield the outcome of each series in order.

    Of many series, the first are tried in this process until one succeeds. A bad setting is thus found before
    any worker starts, and the networks are compiled once and not in every worker.
    """
    try_series = partial(_try_series, request)
    tried = 0
    needs_trial = len(data) >= MIN_SERIES_FOR_TRIAL
    while needs_trial and tried < len(data):
        outcome = try_series(data[tried])
        yield outcome
        tried += 1
        needs_trial = isinstance(outcome, _Failure)
    if tried < len(data):
        yield from map_in_parallel(try_series, data[tried:], n_jobs)


def _try_series(request: _Request, data: SeriesData) -> JobResult | _Failure:
    """Return the forecast of one series, or else the reason why there is none."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ExtrapolationWarning)  # The forecast has it among its notes.
            return _forecast_series(request, data)
    except NeurolabError as error:
        return _Failure(str(error), isinstance(error, PartError))
    except Exception as error:  # An error of any kind must leave the other series their forecasts.
        return _Failure(f"{type(error).__name__}: {error}", is_part_error=False)


def _forecast_series(request: _Request, data: SeriesData) -> JobResult:
    """Fit a copy of the model to one series, and forecast. Its future inputs are checked before the fit."""
    steps = request.steps
    is_split = isinstance(data, PastAndFuture)
    y, u, u_future = data if is_split else split_at_last_value(data, steps)
    if steps is None and u_future is not None:
        steps = len(u_future)
    has_inputs = u is not None or u_future is not None
    if is_split and has_inputs:
        Record.from_data(y, u).read_future_inputs(u_future, steps or 1)

    model, notes = _without_settings_that_need_more_rows(request.model, len(y))
    result = fit_and_forecast(Job("", model, y, steps, u, u_future, request.level))
    if notes:
        result = result._replace(forecast=replace(result.forecast, notes=(*result.forecast.notes, *notes)))
    if not np.isfinite(np.asarray(result.forecast.mean, dtype=float)).all():
        raise InputError("The forecast is not finite. Look for extreme values, or try another model.")
    return result


def _without_settings_that_need_more_rows(model: Any, rows: int) -> tuple[Any, list[str]]:
    """Return the model without any season or special day that the series is too short for, and notes."""
    if not isinstance(model, Forecaster):
        return model, []
    changes: dict[str, Any] = {}
    notes = []
    periods = model.given_periods() or ()
    usable_periods = [period for period in periods if rows >= rows_needed_for(period)]
    if len(usable_periods) < len(periods):
        changes["period"] = usable_periods
        notes.append(
            f"The series is too short to show a season of {periods[-1]:g} rows, so that is left out."
        )
    direct = model.stages().direct
    if direct is not None and direct.always and rows < thresholds.MIN_ROWS_FOR_ANY_DIRECT:
        changes |= {"direct": False, "holidays": None, "dates": None}
        notes.append("The series is too short for direct networks and special days, so those are left out.")
    return (unfitted_copy(model).set_params(**changes) if changes else model), notes


def _gather(outcomes: dict[Any, JobResult | _Failure], keys: list[Hashable], model: Any) -> ManyForecasts:
    """Return the forecasts, verdicts and failures. Stop if every series failed."""
    many = ManyForecasts(names=list(outcomes), keys=keys, model=repr(model))
    for name, outcome in outcomes.items():
        if isinstance(outcome, _Failure):
            many.failures[name] = outcome.message
            continue
        many[name] = outcome.forecast
        if outcome.verdict is not None:
            many.verdicts[name] = outcome.verdict
    if many.failures and not many:
        are_part_errors = all(getattr(outcome, "is_part_error", False) for outcome in outcomes.values())
        error_type = PartError if are_part_errors else InputError
        raise error_type(f"No series could be forecast. {_first_failure(many)}")
    return many


def _first_failure(many: ManyForecasts) -> str:
    name, message = next(iter(many.failures.items()))
    return f"Series {name!r}: {message}"
