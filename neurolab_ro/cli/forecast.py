"""neurolab-ro forecast: from a file to a forecast, a report and a saved model."""

import warnings
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from neurolab_ro.cli.reading import file_options, read
from neurolab_ro.cli.results import Results

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

MODELS = {"narx": "NARX", "classic": "NARX.classic"} | {
    name.lower(): f"forecast.{name}" for name in ("TDNN", "FIR", "Jordan", "Elman", "StateSpace", "Pipelined")
}
RESULTS = ("forecast.csv", "report.html", "model.npz")
SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command()
@file_options
@click.option("--inputs", metavar="A,B", default="", help="Columns that drive the series.")
@click.option("--steps", type=click.IntRange(1), help="How far ahead. By default a season, or 12.")
@click.option("--level", type=SHARE, default=0.9, show_default=True, help="The share that intervals hold.")
@click.option(
    "--period", type=click.FloatRange(1), help="The rows in a season; 1 for none. Found if not given."
)
@click.option("--hidden", type=click.IntRange(0), help="The hidden neurons. Chosen if not given.")
@click.option("--clean", is_flag=True, help="Treat suspected outliers as gaps. By default they are kept.")
@click.option("--allow-negative", is_flag=True, help="Let a series that was never negative go below zero.")
@click.option("--model", "kind", type=click.Choice(list(MODELS)), default="narx", show_default=True)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default="forecast", show_default=True
)
def forecast(
    file: Path | None,
    inputs: str,
    steps: int | None,
    level: float,
    period: float | None,
    hidden: int | None,
    clean: bool,
    allow_negative: bool,
    kind: str,
    out: Path,
    **reading: Any,
) -> None:
    """Forecast the series in FILE, or the bundled oxygen series.

    Writes forecast.csv, report.html and model.npz into the folder --out, where it replaces only its own
    unchanged results. With --inputs, the last rows that have inputs and no target are the future inputs.
    """
    results = Results(out, RESULTS, file)
    results.check()

    import neurolab_ro as nl
    from neurolab_ro.cli.future import split_at_last_value
    from neurolab_ro.cli.notice import say_if_compiling
    from neurolab_ro.forecast import summary

    names = [name for name in inputs.split(",") if name.strip()]
    table = read(file, names, **reading)
    y, u, u_future = split_at_last_value(table, steps)
    if u_future is not None:
        steps = len(u_future)
    options = {"horizon": steps, "period": period, "hidden": hidden}
    settings = {name: value for name, value in options.items() if value is not None}
    if allow_negative:
        settings["nonnegative"] = False
    model = attrgetter(MODELS[kind])(nl)(clean=clean, **settings)
    say_if_compiling()
    model.fit(y, u)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", nl.ExtrapolationWarning)  # the forecast prints it as a note
        result = model.forecast(steps or model.horizon_, u_future, level)
    for part in [*summary.conclusion(model), *summary.outliers(model)]:
        click.echo(f"\n{summary.as_text(part)}")
    click.echo(f"\n{result}\n")
    results.write(_contents(model, result, table.attrs["description"]))


def _contents(model: "Forecaster", result: "Forecast", source: str) -> dict[str, bytes]:
    """What each of the result files holds."""
    from neurolab_ro.plots.html_report import report

    with TemporaryDirectory() as folder:
        saved = Path(folder) / "model.npz"
        model.save(saved)
        return {
            "forecast.csv": result.to_frame().to_csv(index_label="time", lineterminator="\n").encode(),
            "report.html": report(model, result, source).encode(),
            "model.npz": saved.read_bytes(),
        }
