"""neurolab-ro describe: the statistics of a series, printed and drawn."""

from pathlib import Path
from typing import Any

import click

from neurolab_ro.cli.reading import file_options, read
from neurolab_ro.cli.results import Results

RESULTS = ("indicators.csv", "overview.png", "decomposition.png")
DOTS_PER_INCH = 120
TRENDS = ["constant", "linear", "quadratic", "cubic", "exponential"]


@click.command()
@file_options
@click.option(
    "--kind", type=click.Choice(["interval", "moment"]), default="interval", help="Flows, or stocks."
)
@click.option(
    "--period", type=click.IntRange(1), help="The rows in a season; 1 for none. Found if not given."
)
@click.option(
    "--model", type=click.Choice(["additive", "multiplicative", "mixed"]), help="How the parts join."
)
@click.option("--trend", type=click.Choice(TRENDS), help="The shape of the trend.")
@click.option("--parts", type=click.IntRange(1), default=1, help="Sub-periods for the mean indicators.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default="description", show_default=True
)
def describe(file: Path | None, out: Path, **options: Any) -> None:
    """Print and draw the statistics of the series in FILE, or of the bundled oxygen series."""
    results = Results(out, RESULTS, file)
    results.check()

    from neurolab_ro import series
    from neurolab_ro.plots.display import to_png

    settings = {name: options.pop(name) for name in ("kind", "period", "model", "trend", "parts")}
    found = series.describe(read(file, **options).iloc[:, 0], **settings)
    click.echo(f"\n{found}\n")
    labels = [" ".join(label).strip() for label in found.indicators]
    contents = {
        "indicators.csv": found.indicators.to_csv(header=labels, index_label="time").encode(),
        "overview.png": to_png(found.plot(), DOTS_PER_INCH),
    }
    if found.decomposition:
        contents["decomposition.png"] = to_png(found.decomposition.plot(), DOTS_PER_INCH)
    results.write(contents)
