"""The command that makes a sheet of problems to work by hand."""

from pathlib import Path

import click

from neurolab_ro.cli.result_files import ResultFiles

MAX_PROBLEMS = 1000
"""A worksheet has at most this many problems, so that a slip of the finger cannot start a very long run."""
DEFAULT_PROBLEMS = 6
"""This many problems give one for each topic."""


@click.command()
@click.argument("topics", nargs=-1)
@click.option(
    "--count",
    type=click.IntRange(1, MAX_PROBLEMS),
    default=DEFAULT_PROBLEMS,
    show_default=True,
    help="Make this many problems.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="The same seed gives the same problems.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "latex"]),
    default="markdown",
    show_default=True,
    help="Write the sheet in this format.",
)
@click.option("--answers/--no-answers", default=True, help="Add worked answers, or leave them out.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="Write the sheet into this file. By default it is printed.",
)
def problems(topics: tuple[str, ...], count: int, seed: int, form: str, answers: bool, out: str) -> None:
    """Make problems to work by hand, on TOPICS: perceptron, lms, hebb, oja, competitive, backprop."""
    from neurolab_ro.course import worksheet

    sheet = worksheet(topics, count, form, answers, seed)
    if out == "-":
        click.echo(sheet.encode(), nl=False)  # Bytes stay UTF-8 when they are piped into a file.
        return
    path = Path(out)
    result_files = ResultFiles(path.parent, [path.name], advice="Name another file with --out")
    result_files.write({path.name: sheet.encode()})
