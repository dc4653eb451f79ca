"""Print a forecast, and turn it into the contents of the result files."""

import warnings
from typing import Any

import click
import pandas as pd

from neurolab_ro.cli.forecasting.request import FORECAST, MODEL, REPORT
from neurolab_ro.cli.result_files import model_bytes
from neurolab_ro.forecast import Forecast, Forecaster, summary
from neurolab_ro.forecast.studies.future_inputs import count_rows_to_last_value, format_time
from neurolab_ro.forecast.studies.jobs import default_steps
from neurolab_ro.io.plain_csv import forecast_csv
from neurolab_ro.utils.errors import ExtrapolationWarning


def print_early_end(future: pd.DataFrame, u_future: pd.DataFrame) -> None:
    """Say so if the file's last rows are not forecast because they have no inputs."""
    if count_rows_to_last_value(future) == len(u_future) < len(future):
        last_time = format_time(u_future.index, len(u_future) - 1)
        click.echo(f"The forecast ends at {last_time}, because no later row has inputs.")


def forecast_and_print(model: Any, steps: int | None, u_future: pd.DataFrame | None, level: Any) -> Forecast:
    """Forecast with a fitted model. Print the conclusion about it, any outliers, and the forecast."""
    if steps is None:
        steps = default_steps(model) if u_future is None else len(u_future)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ExtrapolationWarning)  # The forecast prints it as a note.
        result = model.forecast(steps, u_future, level)
    if isinstance(model, Forecaster):
        for part in [*summary.conclusion(model), *summary.outliers(model)]:
            click.echo(f"\n{summary.as_text(part)}")
    click.echo(f"\n{result}\n")
    return result


def file_contents(model: Any, result: Forecast, source: str) -> dict[str, bytes]:
    """Return the bytes of each result file by its name. `source` says where the series came from.

    A windowed forecaster has no verdict, and so gets no report.
    """
    contents = {FORECAST: forecast_csv(result.to_frame())}
    if isinstance(model, Forecaster):
        from neurolab_ro.plots.html_report import report

        contents[REPORT] = report(model, result, source).encode()
    contents[MODEL] = model_bytes(model)
    return contents
