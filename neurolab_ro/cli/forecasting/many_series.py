"""Forecast every series of a long table, and write their forecasts, their verdicts and one report."""

import warnings

import click
import pandas as pd

from neurolab_ro.cli.compile_notice import announce_compilation
from neurolab_ro.cli.forecasting.model_options import ModelOptions
from neurolab_ro.cli.forecasting.request import BACKTEST, FORECAST, MODEL, REPORT, VERDICTS, Request
from neurolab_ro.cli.reading import check_target_and_inputs, read_columns
from neurolab_ro.forecast import FailedSeriesWarning, ManyForecasts, forecast_many
from neurolab_ro.io.plain_csv import csv_bytes

MIN_SERIES_FOR_PROCESSES = 50
"""Starting the workers takes about two seconds, in which fewer short series than this are fitted anyway."""
ALL_CORES = -1
"""This is joblib's name for one process on each core."""
MAX_PRINTED_FAILURES = 10
"""More failures than this would push the other findings off the screen."""


def forecast_each_series(request: Request, options: ModelOptions, by: list[str]) -> None:
    """Fit a model to each series that the columns `by` tell apart, and write the results."""
    assert request.file is not None  # The command has checked this.
    # No model takes the place of one that an earlier run saved, so that one stays, with its backtest.
    result_files = request.result_files([FORECAST, VERDICTS, REPORT], kept=[MODEL, BACKTEST])
    reading_options = dict(request.reading_options)
    column = reading_options.pop("column")
    table = read_columns(request.file, [column, *request.inputs], by=by, **reading_options)
    check_target_and_inputs(table.iloc[:, len(by) :], request.file)
    source = table.attrs["description"]
    click.echo(source)

    many = _fit_and_forecast(table, list(table.columns[: len(by)]), options, request)
    click.echo(f"\n{many}\n")
    _print_notes_and_failures(many)
    result_files.write(
        {
            FORECAST: csv_bytes(many.to_frame()),
            VERDICTS: csv_bytes(many.summary().reset_index(allow_duplicates=True)),
            REPORT: many.report(source).encode(),
        }
    )


def _fit_and_forecast(
    table: pd.DataFrame, keys: list[str], options: ModelOptions, request: Request
) -> ManyForecasts:
    """Forecast the series of a table that holds the `keys`, then the target, and then any inputs."""
    target, *inputs = table.columns[len(keys) :]
    horizon = request.steps
    if horizon is None and inputs:
        horizon = _count_future_rows(table, keys, target, inputs)
    jobs = request.jobs
    if jobs is None and len(table[keys].drop_duplicates()) >= MIN_SERIES_FOR_PROCESSES:
        jobs = ALL_CORES

    model = options.make_model(inputs, horizon)
    announce_compilation()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FailedSeriesWarning)  # The command prints the failures itself.
        return forecast_many(
            model,
            table.rename_axis(table.index.name or "row"),  # An index of numbers holds times if it has a name.
            request.steps,
            by=keys,
            column=target,
            inputs=inputs,
            level=request.level,
            n_jobs=jobs,
        )


def _count_future_rows(table: pd.DataFrame, keys: list[str], target: str, inputs: list[str]) -> int | None:
    """Return the most rows of future inputs that any series has, or None if no series has one."""
    rows = table.reset_index(drop=True)
    is_past = rows.groupby(keys, observed=True)[target].bfill().notna()
    is_future = ~is_past & rows[inputs].notna().any(axis=1)
    return int(rows[is_future].value_counts(keys).max()) if is_future.any() else None


def _print_notes_and_failures(many: ManyForecasts) -> None:
    """Say how many forecasts have notes, and name the first series that failed on the error stream."""
    noted_count = sum(1 for forecast in many.values() if forecast.notes)
    if noted_count:
        click.echo(f"The report and {VERDICTS} have notes on {noted_count:,} of the forecasts.")
    for name in list(many.failures)[:MAX_PRINTED_FAILURES]:
        click.echo(f"No forecast for {many.label(name)}: {many.failures[name]}", err=True)
    if len(many.failures) > MAX_PRINTED_FAILURES:
        click.echo(f"In all, {len(many.failures):,} series failed. {VERDICTS} lists them.", err=True)
