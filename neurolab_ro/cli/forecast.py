"""The command `neurolab-ro forecast`, which turns a file into a forecast, a report and a saved model."""

import warnings
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neurolab_ro.cli.reading import file_options, read_input, split_names
from neurolab_ro.cli.result_files import ResultFiles, model_bytes, out_option

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

MODELS = {
    "narx": "NARX",
    "classic": "NARX.classic",
    "tdnn": "TDNN",
    "fir": "FIR",
    "jordan": "Jordan",
    "elman": "Elman",
    "statespace": "StateSpace",
    "pipelined": "Pipelined",
}
"""Each choice of --model has this name in `neurolab_ro.forecast`, which is imported only when needed."""
RESULT_NAMES = ("forecast.csv", "report.html", "model.npz")
DEFAULT_LEVEL = 0.9
"""The intervals should hold this share of the true values, as they do by default in Python."""


@click.command()
@file_options
@click.option("--inputs", metavar="A,B", default="", help="These columns drive the series.")
@click.option(
    "--steps", type=click.IntRange(1), help="Forecast this many rows. By default it is a season, or 12."
)
@click.option(
    "--level",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=DEFAULT_LEVEL,
    show_default=True,
    help="The intervals should hold this share of the true values.",
)
@click.option(
    "--period",
    type=click.FloatRange(1),
    help="A season has this many rows; give 1 for no season. By default it is found.",
)
@click.option(
    "--hidden", type=click.IntRange(0), help="Use this many hidden neurons. By default the number is chosen."
)
@click.option("--clean", is_flag=True, help="Treat suspected outliers as gaps. By default they are kept.")
@click.option("--allow-negative", is_flag=True, help="Let a series that was never negative go below zero.")
@click.option(
    "--model",
    "model_name",
    type=click.Choice(list(MODELS)),
    default="narx",
    show_default=True,
    help="Fit this kind of network.",
)
@out_option(default="forecast")
def forecast(
    file: Path | None,
    inputs: str,
    steps: int | None,
    level: float,
    period: float | None,
    hidden: int | None,
    clean: bool,
    allow_negative: bool,
    model_name: str,
    out: Path,
    **reading_options: Any,
) -> None:
    """Forecast the series in FILE, or the bundled oxygen series.

    This writes forecast.csv, report.html and model.npz into the folder --out, where it replaces only its own
    unchanged results. With --inputs, the last rows that have inputs and no target are the future inputs.
    """
    result_files = ResultFiles(out, RESULT_NAMES, file)
    result_files.check()

    from neurolab_ro import ExtrapolationWarning
    from neurolab_ro.cli.compile_notice import announce_compilation
    from neurolab_ro.cli.future_inputs import split_at_last_value

    table = read_input(file, split_names(inputs), **reading_options)
    y, u, u_future = split_at_last_value(table, steps)
    if u_future is not None:
        steps = len(u_future)

    nonnegative = False if allow_negative else None
    model = _make_model(
        model_name, horizon=steps, period=period, hidden=hidden, clean=clean, nonnegative=nonnegative
    )
    announce_compilation()
    model.fit(y, u)
    if steps is None:
        steps = model.horizon_
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ExtrapolationWarning)  # The forecast prints it as a note.
        result = model.forecast(steps, u_future, level)

    _print_findings(model, result)
    result_files.write(_file_contents(model, result, table.attrs["description"]))


def _make_model(model_name: str, **options: Any) -> "Forecaster":
    """Return the named forecaster. An option that is None is left out, so the model keeps its own default."""
    import neurolab_ro.forecast

    constructor = attrgetter(MODELS[model_name])(neurolab_ro.forecast)
    settings = {name: value for name, value in options.items() if value is not None}
    return constructor(**settings)


def _print_findings(model: "Forecaster", result: "Forecast") -> None:
    """Print the conclusion about the model, any outliers, and the forecast."""
    from neurolab_ro.forecast import summary

    for part in [*summary.conclusion(model), *summary.outliers(model)]:
        click.echo(f"\n{summary.as_text(part)}")
    click.echo(f"\n{result}\n")


def _file_contents(model: "Forecaster", result: "Forecast", source: str) -> dict[str, bytes]:
    """Return the bytes of each result file by its name. `source` says where the series came from."""
    from neurolab_ro.plots.html_report import report

    csv_text = result.to_frame().to_csv(index_label="time", lineterminator="\n")
    return {
        "forecast.csv": csv_text.encode(),
        "report.html": report(model, result, source).encode(),
        "model.npz": model_bytes(model),
    }
