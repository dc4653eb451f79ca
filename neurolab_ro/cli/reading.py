"""The options that say how to read a file, and the reading itself, for every command that takes a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

STEP_QUANTILE = 0.9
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
"""These steps may be suggested for dates. Beside each is the longest time that it can last."""
OXYGEN_DESCRIPTION = (
    "The bundled oxygen series: δ¹⁸O of deep-sea sediments, 866 values, one every 3,000 years "
    "(the LR04 stack of Lisiecki and Raymo, 2005)."
)

_TABLE_OPTIONS = [
    click.option(
        "--where", metavar="NAME=VALUE", multiple=True, help="Keep only the rows that have this value."
    ),
    click.option(
        "--decimal", type=click.Choice([".", ","]), help="Give the decimal mark, if it is in doubt."
    ),
    click.option("--missing", metavar="MARK", multiple=True, help="This mark also means a missing value."),
    click.option("--encoding", metavar="NAME", help="Give the text's encoding, such as cp1250."),
    click.option(
        "--sheet", metavar="NAME", help="Read this sheet of a workbook. By default it is the fullest."
    ),
]
_FILE_OPTIONS = [
    click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option("--column", metavar="NAME", help="This column, or row, holds the series."),
    click.option("--time", metavar="NAME", help="This column holds the times. Give none to count rows."),
    click.option("--day-first/--month-first", default=None, help="Say how to read 01/02/2020."),
    click.option("--date-format", metavar="FORMAT", help="Say how the dates are written, such as %y-%m-%d."),
    click.option("--zone", metavar="NAME", help="Give the time zone, such as Europe/Bucharest."),
    click.option("--blanks", type=click.Choice(["gap", "skip"]), help="Say what an empty line means."),
    click.option(
        "--repeats",
        type=click.Choice(["mean", "sum", "first", "last"]),
        help="Say how to join rows that have the same time.",
    ),
    click.option(
        "--ages/--no-ages", default=None, help="Say whether the times are ages, which run backward."
    ),
    click.option("--resample", metavar="STEP", help="Average over even steps: a number, or D, W, MS, …"),
    *_TABLE_OPTIONS,
]


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the argument FILE and the options that `read_input` takes."""
    return with_options(command, _FILE_OPTIONS)


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command only the options that say how to read a table, and none about its times."""
    return with_options(command, _TABLE_OPTIONS)


def with_options(command: Callable[..., None], options: Sequence[Any]) -> Callable[..., None]:
    """Give a command these options, in this order."""
    for option in reversed(options):  # Decorators are applied from the last to the first.
        command = option(command)
    return command


def split_names(names: str) -> list[str]:
    """Return the names in an option such as --inputs A,B."""
    return [name for name in names.split(",") if name.strip()]


def read_input(file: Path | None, inputs: Sequence[str] = (), **options: Any) -> "pd.DataFrame":
    """Return a table of the series and then its inputs, and print what was read.

    The times must run forward in even steps. With no file, the table holds the bundled oxygen series.
    """
    if file is None:
        refuse_file_options(inputs, options)
        from neurolab_ro import datasets

        table = datasets.oxygen().to_frame()
        table.attrs["description"] = OXYGEN_DESCRIPTION
    else:
        table = _read_file(file, inputs, **options)
    click.echo(table.attrs["description"])
    return table


def refuse_file_options(inputs: Sequence[str], options: dict[str, Any]) -> None:
    """Stop if the user, who has named no file, gave any option that describes one."""
    has_options = any(value not in (None, ()) for value in options.values())
    if inputs or has_options:
        raise click.UsageError("Those options describe a file. Name the file too.")


def _read_file(file: Path, inputs: Sequence[str], column: str | None, **options: Any) -> "pd.DataFrame":
    """Read one series and its inputs, and check their values and their times."""
    table = read_columns(file, [column, *inputs], **options)
    check_target_and_inputs(table, file)
    _check_even_steps(table.index)
    return table


def read_columns(
    file: Path,
    columns: Sequence[str | None],
    where: Sequence[str],
    ages: bool | None,
    resample: str | None,
    by: Sequence[str] = (),
    **reader_options: Any,
) -> "pd.DataFrame":
    """Read the columns, turn ages into times and resample if asked, and say so in the description.

    With `by`, the table holds many series, and those columns come first.
    """
    from neurolab_ro.io.reader import read_table

    table = read_table(file, columns, where=parse_conditions(where), by=by, **reader_options)
    sentences = [table.attrs["description"]]
    if _times_are_ages(table, ages):
        times = 0 - table.index  # A minus sign alone would turn an age of 0.0 into −0.0.
        times = times.rename(f"−{table.index.name or 'row'}")
        table = table.set_axis(times)[::-1]
        sentences.append("Ages became negative times, so the oldest value comes first.")
    if resample:
        table = _resample(table, resample, list(table.columns[: len(by)]), file)
        empty_count = table.iloc[:, len(by)].isna().sum()
        sentences.append(f"Averaged over steps of {resample}: {len(table):,} rows, {empty_count} empty.")
    table.attrs["description"] = " ".join(sentences)
    return table


def check_target_and_inputs(table: "pd.DataFrame", file: Path) -> None:
    """Refuse a table unless its first column holds numbers, and each other holds numbers or categories."""
    from neurolab_ro.io.reader.tables.columns import require_numbers, require_numbers_or_categories

    require_numbers(table.iloc[:, :1], file.name)
    require_numbers_or_categories(table.iloc[:, 1:], file.name)


def _resample(table: "pd.DataFrame", step: str, keys: list[str], file: Path) -> "pd.DataFrame":
    """Average the values over even steps. Each series that the columns `keys` name is averaged apart."""
    import pandas as pd

    from neurolab_ro import series
    from neurolab_ro.io.reader.tables.columns import require_numbers

    value_names = [name for name in table if name not in keys]
    require_numbers(table[value_names], f"--resample averages the values of {file.name}")
    if not keys:
        return series.resample(table, step)
    groups = table.groupby(keys, sort=False, observed=True)[value_names]
    averages = {name: series.resample(rows, step) for name, rows in groups}
    return pd.concat(averages, names=keys).reset_index(keys)


def parse_conditions(where: Sequence[str]) -> dict[str | int, str]:
    """Return the value that each --where asks for, by the name of its column."""
    conditions: dict[str | int, str] = {}
    for condition in where:
        name, equals_sign, value = condition.partition("=")
        if not equals_sign:
            raise click.UsageError(f"--where takes a column and a value, as in Store=2, and not {condition}.")
        if name in conditions:
            raise click.UsageError(f"--where names {name} twice. Give one value for each column.")
        conditions[name] = value
    return conditions


def _times_are_ages(table: "pd.DataFrame", ages: bool | None) -> bool:
    """Return whether the user has called the times ages. If their name suggests ages, the user must say."""
    from neurolab_ro.utils.errors import InputError

    name = table.index.name
    if ages is None and table.attrs["ages"]:
        raise InputError(
            f"{name} looks like an age, which runs backward in time. Pass --ages to put the oldest value "
            "first, or --no-ages to keep this order."
        )
    if ages and not _are_numbers(table.index):
        raise InputError(f"Ages are numbers, and {name} holds dates. Leave --ages out.")
    return bool(ages)


def _check_even_steps(times: "pd.Index") -> None:
    """Refuse uneven times, with advice that names the command's own options."""
    from neurolab_ro.series.time_axis.timeline import Timeline, UnevenTimesError
    from neurolab_ro.utils.errors import InputError

    if len(times) < 2:
        return
    try:
        Timeline.of(times)
    except UnevenTimesError as error:
        raise InputError(
            f"{error.cause} Average over even steps with --resample {_suggest_step(times)}. Or, if the rows "
            "are in order, oldest first, and their spacing does not matter, pass --time none."
        ) from None


def _suggest_step(times: "pd.Index") -> str:
    """Return a step for --resample that is long enough for most of the new rows to hold a value."""
    import pandas as pd

    steps = times.diff().to_series()
    long_step = steps.quantile(STEP_QUANTILE)
    if _are_numbers(times):
        rounded_step = float(f"{long_step:.2g}")  # This keeps two significant digits.
        return f"{rounded_step:g}"
    for name, longest_duration in CALENDAR_STEPS.items():
        if long_step <= pd.Timedelta(longest_duration):
            return name
    return "YS"  # This is pandas' name for a step of one year.


def _are_numbers(times: "pd.Index") -> bool:
    """Return whether the times are integers or floats, and not dates."""
    return times.dtype.kind in "if"
