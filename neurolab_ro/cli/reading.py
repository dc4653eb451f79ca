"""The options that say how to read a file, and the reading itself, for every command that takes a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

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
    from neurolab_ro.io.preparing import check_even_steps

    table = read_columns(file, [column, *inputs], **options)
    check_target_and_inputs(table, file)
    check_even_steps(table.index)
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
    from neurolab_ro.io.preparing import prepare_times
    from neurolab_ro.io.reader import read_table

    table = read_table(file, columns, where=parse_conditions(where), by=by, **reader_options)
    return prepare_times(table, file.name, ages, resample, key_count=len(by))


def check_target_and_inputs(table: "pd.DataFrame", file: Path) -> None:
    """Refuse a table unless its first column holds numbers, and each other holds numbers or categories."""
    from neurolab_ro.io.reader.tables.columns import require_numbers, require_numbers_or_categories

    require_numbers(table.iloc[:, :1], file.name)
    require_numbers_or_categories(table.iloc[:, 1:], file.name)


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
