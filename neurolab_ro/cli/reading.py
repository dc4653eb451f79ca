"""The options that say how to read a file, which every command that takes one shares."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

FILLED_SHARE = 0.9
"""The step that a message suggests for resampling is at least as long as this share of the file's steps."""
CALENDAR_STEPS = {
    "s": "1s",
    "min": "1min",
    "10min": "10min",
    "h": "1h",
    "D": "1D",
    "W": "7D",
    "MS": "31D",
    "QS": "92D",
}
"""The steps that may be suggested for dates, and the longest that each can be."""

_OPTIONS = [
    click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option("--column", metavar="NAME", help="The column, or row, that holds the series."),
    click.option("--time", metavar="NAME", help="The column that holds the times, or none."),
    click.option(
        "--where", metavar="NAME=VALUE", multiple=True, help="Keep only the rows that have this value."
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if it is in doubt."),
    click.option("--day-first/--month-first", default=None, help="How to read 01/02/2020."),
    click.option("--date-format", metavar="FORMAT", help="How the dates are written, such as %y-%m-%d."),
    click.option("--zone", metavar="NAME", help="The time zone, such as Europe/Bucharest."),
    click.option("--missing", metavar="MARK", multiple=True, help="A further mark for a missing value."),
    click.option("--blanks", type=click.Choice(["gap", "skip"]), help="What an empty line means."),
    click.option("--repeats", type=click.Choice(["mean", "sum", "first", "last"]), help="Join equal times."),
    click.option("--ages/--no-ages", default=None, help="Whether the times are ages, which run backward."),
    click.option("--resample", metavar="STEP", help="Average over even steps: a number, or D, W, MS, …"),
    click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1250."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet. By default the fullest."),
]


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the argument FILE and the options that `read` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read(file: Path | None, inputs: Sequence[str] = (), **options: Any) -> "pd.DataFrame":
    """The series and then its inputs, having said what was read. With no file, the bundled oxygen series.

    The times must run forward in even steps.
    """
    import neurolab_ro as nl

    if file is None:
        if inputs or any(value not in (None, ()) for value in options.values()):
            raise click.UsageError("Those options describe a file. Name the file too.")
        table = nl.datasets.oxygen().to_frame()
        table.attrs["description"] = (
            "The bundled oxygen series: δ¹⁸O of deep-sea sediments, 866 values, one every 3,000 years "
            "(the LR04 stack of Lisiecki and Raymo, 2005)."
        )
    else:
        table = _read_file(file, inputs, **options)
    click.echo(table.attrs["description"])
    return table


def _read_file(
    file: Path,
    inputs: Sequence[str],
    column: str | None,
    where: Sequence[str],
    ages: bool | None,
    resample: str | None,
    **options: Any,
) -> "pd.DataFrame":
    from neurolab_ro.io.reader import read_table
    from neurolab_ro.io.reader.tables.columns import require_numbers

    table = read_table(file, [column, *inputs], where=_conditions(where), **options)
    require_numbers(table, file.name)
    sentences = [table.attrs["description"]]
    if _runs_backward(table, ages):
        times = (0 - table.index).rename(f"−{table.index.name or 'row'}")
        table = table.set_axis(times)[::-1]
        sentences.append("Ages became negative times, so the oldest value comes first.")
    if resample:
        from neurolab_ro import series

        table = series.resample(table, resample)
        empty = table.iloc[:, 0].isna().sum()
        sentences.append(f"Averaged over steps of {resample}: {len(table):,} rows, {empty} empty.")
    _check_steps(table.index)
    table.attrs["description"] = " ".join(sentences)
    return table


def _conditions(where: Sequence[str]) -> dict[str | int, str]:
    """The value that each --where asks for, by the name of its column."""
    conditions: dict[str | int, str] = {}
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise click.UsageError(f"--where takes a column and a value, as in Store=2, and not {condition}.")
        if name in conditions:
            raise click.UsageError(f"--where names {name} twice. Give one value for each column.")
        conditions[name] = value
    return conditions


def _runs_backward(table: "pd.DataFrame", ages: bool | None) -> bool:
    """Whether the times are ages. Where their name suggests so, the user must say."""
    from neurolab_ro.utils.errors import InputError

    name = table.index.name
    if ages is None and table.attrs["ages"]:
        raise InputError(
            f"{name} looks like an age, which runs backward in time. Pass --ages to put the oldest value "
            "first, or --no-ages to keep this order."
        )
    if ages and table.index.dtype.kind not in "if":
        raise InputError(f"Ages are numbers, and {name} holds dates. Leave --ages out.")
    return bool(ages)


def _check_steps(times: "pd.Index") -> None:
    """Refuse uneven times, with advice in the command's own terms."""
    from neurolab_ro.series.time_axis.timeline import Timeline, UnevenTimesError
    from neurolab_ro.utils.errors import InputError

    if len(times) < 2:
        return
    try:
        Timeline.of(times)
    except UnevenTimesError as error:
        raise InputError(
            f"{error.cause} Average over even steps with --resample {_suitable_step(times)}. Or, if the rows "
            "are in order, oldest first, and their spacing does not matter, pass --time none."
        ) from None


def _suitable_step(times: "pd.Index") -> str:
    """A step that is long enough for most steps to hold a value."""
    import pandas as pd

    step = times.diff().to_series().quantile(FILLED_SHARE)
    if times.dtype.kind in "if":
        return f"{float(f'{step:.2g}'):g}"
    return next((name for name, longest in CALENDAR_STEPS.items() if step <= pd.Timedelta(longest)), "YS")
