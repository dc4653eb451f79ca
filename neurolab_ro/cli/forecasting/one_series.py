"""Fit a model to the one series in a file, forecast it, and perhaps backtest it."""

import warnings

import click

from neurolab_ro.cli.compile_notice import announce_compilation
from neurolab_ro.cli.forecasting.model_options import ModelOptions
from neurolab_ro.cli.forecasting.request import BACKTEST, FORECAST, MODEL, REPORT, Request
from neurolab_ro.cli.forecasting.results import file_contents, forecast_and_print, print_early_end
from neurolab_ro.cli.reading import read_input
from neurolab_ro.forecast import Backtest, Forecaster
from neurolab_ro.forecast.studies.future_inputs import PastAndFuture, split_at_last_value
from neurolab_ro.io.plain_csv import csv_bytes
from neurolab_ro.utils.errors import ExtrapolationWarning, InputError


def forecast_one_series(request: Request, options: ModelOptions, origins: int | None) -> None:
    """Write the forecast, the report and the model. With a number of `origins`, write a backtest too."""
    names = [FORECAST, REPORT, MODEL] if origins is None else [FORECAST, REPORT, MODEL, BACKTEST]
    result_files = request.result_files(names)
    table = read_input(request.file, request.inputs, **request.reading_options)
    data = split_at_last_value(table, request.steps)
    steps = request.steps
    if data.u_future is not None:
        steps = len(data.u_future)
        print_early_end(table.iloc[len(data.y) :], data.u_future)

    model = options.make_model(list(table.columns[1:]), horizon=steps)
    announce_compilation()
    model.fit(data.y, data.u)
    result = forecast_and_print(model, steps, data.u_future, request.level)
    contents = file_contents(model, result, table.attrs["description"])
    if origins is not None:
        backtest = _run_backtest(model, data, len(result), origins, request)
        click.echo(f"Backtest of {len(result)} steps. {backtest}\n")
        contents[BACKTEST] = csv_bytes(backtest.table)
    result_files.write(contents)


def _run_backtest(
    model: Forecaster, data: PastAndFuture, steps: int, origins: int, request: Request
) -> Backtest:
    """Backtest a model with the same settings. Of several levels, the first is checked."""
    level = request.level[0] if isinstance(request.level, list) else request.level
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ExtrapolationWarning)  # The errors show what that cost.
            return model.backtest(
                data.y, data.u, steps=steps, origins=origins, level=level, n_jobs=request.jobs
            )
    except InputError as error:
        raise InputError(
            f"The backtest failed, so nothing was written. {error} Lower --steps, or leave --backtest out."
        ) from None
