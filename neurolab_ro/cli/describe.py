"""The command `neurolab-ro describe`, which prints and draws the statistics of a series."""

from pathlib import Path
from typing import Any

import click

from neurolab_ro.cli.reading import file_options, read_input
from neurolab_ro.cli.result_files import ResultFiles, out_option

RESULT_NAMES = ("indicators.csv", "overview.png", "decomposition.png")
DOTS_PER_INCH = 120
"""The figures are saved at this resolution. A higher one gives sharper pictures and larger files."""


@click.command()
@file_options
@click.option(
    "--kind",
    type=click.Choice(["interval", "moment"]),
    default="interval",
    help="Say whether each value is a flow over an interval, or a stock at a moment.",
)
@click.option(
    "--period",
    type=click.IntRange(1),
    help="A season has this many rows; give 1 for no season. By default it is found.",
)
@click.option(
    "--model",
    type=click.Choice(["additive", "multiplicative", "mixed"]),
    help="Say how the trend, the season and the residual make up the series.",
)
@click.option(
    "--trend",
    type=click.Choice(["constant", "linear", "quadratic", "cubic", "exponential"]),
    help="Give the trend this shape.",
)
@click.option(
    "--parts", type=click.IntRange(1), default=1, help="Give the mean indicators of this many sub-periods."
)
@out_option(default="description")
def describe(
    file: Path | None,
    kind: str,
    period: int | None,
    model: str | None,
    trend: str | None,
    parts: int,
    out: Path,
    **reading_options: Any,
) -> None:
    """Print and draw the statistics of the series in FILE, or of the bundled oxygen series."""
    result_files = ResultFiles(out, RESULT_NAMES, file)
    result_files.check()

    from neurolab_ro import series

    y = read_input(file, **reading_options).iloc[:, 0]
    description = series.describe(y, kind=kind, period=period, model=model, trend=trend, parts=parts)
    click.echo(f"\n{description}\n")
    result_files.write(_file_contents(description))


def _file_contents(description: Any) -> dict[str, bytes]:
    """Return the bytes of each result file by its name. A series that has no decomposition gets no figure."""
    from neurolab_ro.plots.display import to_png

    # The indicators' columns have names of two levels, which are joined to make one line of headers.
    headers = [" ".join(levels).strip() for levels in description.indicators]
    contents = {
        "indicators.csv": description.indicators.to_csv(header=headers, index_label="time").encode(),
        "overview.png": to_png(description.plot(), DOTS_PER_INCH),
    }
    if description.decomposition:
        contents["decomposition.png"] = to_png(description.decomposition.plot(), DOTS_PER_INCH)
    return contents
