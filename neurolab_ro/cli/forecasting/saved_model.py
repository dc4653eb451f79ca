"""Forecast again with a saved model, after giving it the new rows in a file. Nothing is fitted."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import pandas as pd

from neurolab_ro.cli.compile_notice import announce_compilation
from neurolab_ro.cli.forecasting.model_columns import read_rows, refuse_inputs
from neurolab_ro.cli.forecasting.new_rows import count_known_rows, has_times
from neurolab_ro.cli.forecasting.request import BACKTEST, FORECAST, MODEL, REPORT, Request
from neurolab_ro.cli.forecasting.results import file_contents, forecast_and_print, print_early_end
from neurolab_ro.cli.reading import read_input, refuse_file_options
from neurolab_ro.forecast import Forecaster
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.studies.future_inputs import (
    count_rows_to_last_value,
    split_at_last_value,
    take_future_inputs,
)
from neurolab_ro.forecast.studies.jobs import is_forecaster
from neurolab_ro.io.model_file import load
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.series import Timeline
from neurolab_ro.utils.errors import InputError


def forecast_again(request: Request, path: Path) -> None:
    """Write a new forecast and report, and the model with the new rows, so that the next run can go on."""
    model = load(path)
    if not is_forecaster(model):
        raise InputError(
            f"{path} holds a {type(model).__name__}, which is not a forecaster. Name one that is."
        )
    names = [FORECAST, REPORT, MODEL] if isinstance(model, Forecaster) else [FORECAST, MODEL]
    stays_in_its_folder = (request.out / MODEL).resolve() == path.resolve()
    result_files = request.result_files(names, kept=[BACKTEST] if stays_in_its_folder else [])

    announce_compilation()
    u_future = None
    source = f"Loaded the model from {path.name}."
    if request.file is None:
        _check_needs_no_file(model, request, path)
    elif not hasattr(model, "record_"):  # A windowed forecaster may have been saved without its series.
        refuse_inputs(request.inputs)
        table = read_input(request.file, **request.reading_options)
        model.record_ = Record.from_data(split_at_last_value(table, None).y, None)
    else:
        y, u = read_rows(request.file, request, model.record_)
        source = f"{source} {y.attrs['description']}"
        click.echo(source)
        u_future = _add_new_rows(model, y, u, request.steps)
    result = forecast_and_print(model, request.steps, u_future, request.level)
    result_files.write(file_contents(model, result, source))


def _check_needs_no_file(model: Any, request: Request, path: Path) -> None:
    """Stop unless the model can forecast from the rows that it already has."""
    refuse_file_options(request.inputs, request.reading_options)
    if not hasattr(model, "record_"):
        raise InputError(f"{path} was saved without its series. Name a file that holds the whole series.")
    if model.record_.inputs.count > 0:
        raise InputError(f"{path} has inputs. Name a file that holds their future values.")


def _add_new_rows(model: Any, y: pd.DataFrame, u: pd.DataFrame, steps: int | None) -> pd.DataFrame | None:
    """Give the model the rows that it does not know yet, and return the inputs of the forecast, if any."""
    is_timed = has_times(model.record_.experiments[-1].index) and has_times(y.index)
    known_count = count_known_rows(model.record_, y, u, is_timed)
    past_count = max(count_rows_to_last_value(y), known_count)
    new_y = y.iloc[known_count:past_count]
    new_u = u.iloc[known_count:past_count]
    if not is_timed:
        new_y = new_y.reset_index(drop=True)
        new_u = new_u.reset_index(drop=True)
    if len(new_y) > 0:
        _update(model, new_y, None if new_u.empty else new_u)
    already_known = f", which knew {known_count:,} of the file's rows" if known_count else ""
    click.echo(f"Added {len(new_y):,} new row(s) to the model{already_known}.")
    if u.shape[1] == 0:
        return None

    series = model.record_.experiments[-1]
    future = u.iloc[past_count:]
    if not is_timed and len(future) > 0:
        future = future.set_axis(series.future_index(len(future)))
    timeline = series.timeline or Timeline.of(series.index).timeline
    u_future = take_future_inputs(future, timeline, join_names(y.columns), steps)
    print_early_end(future, u_future)
    return u_future


def _update(model: Any, y: pd.DataFrame, u: pd.DataFrame | None) -> None:
    """Add rows to a forecaster. A windowed one has no `update`, and only needs its series made longer."""
    if isinstance(model, Forecaster):
        model.update(y, u)
        return
    tables = model.record_.read(y, u)
    longer = model.record_.experiments[-1].with_new_rows(tables.y, tables.u, y.index)
    model.record_ = replace(model.record_, experiments=[longer])
