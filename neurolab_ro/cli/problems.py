"""The command that makes a sheet of problems to work by hand."""

from pathlib import Path

import click

from neurolab_ro.cli.result_files import ResultFiles

MAX_PROBLEMS = 1000
"""A worksheet has at most this many problems, so that a slip of the finger cannot start a very long run."""


@click.command()
@click.argument("topics", nargs=-1)
@click.option("--week", type=int, help="Take the topics of this week of the syllabus.")
@click.option("--list", "list_topics", is_flag=True, help="List the topics of each week, and make no sheet.")
@click.option(
    "--count",
    type=click.IntRange(1, MAX_PROBLEMS),
    help="Make this many problems. By default there are six, or one for each topic of the week.",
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
def problems(
    topics: tuple[str, ...],
    week: int | None,
    list_topics: bool,
    count: int | None,
    seed: int,
    form: str,
    answers: bool,
    out: str,
) -> None:
    """Make problems to work by hand, on TOPICS or for a week of the syllabus.

    The default topics are perceptron, lms, hebb, oja, competitive and backprop. --list shows them all.
    """
    from neurolab_ro.course import worksheet
    from neurolab_ro.course.problems import WEEKS

    if list_topics:
        for number, names in WEEKS.items():
            click.echo(f"Week {number:2}  {' '.join(names)}")
        return
    sheet = worksheet(topics, count, form, answers, seed, week)
    if out == "-":
        click.echo(sheet.encode(), nl=False)  # Bytes stay UTF-8 when they are piped into a file.
        return
    path = Path(out)
    result_files = ResultFiles(path.parent, [path.name], advice="Name another file with --out")
    result_files.write({path.name: sheet.encode()})
