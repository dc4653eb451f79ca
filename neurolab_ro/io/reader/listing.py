"""List the columns of a file, so that a user can choose among them before any is read."""

from pathlib import Path
from typing import NamedTuple

from neurolab_ro.io.reader.reading import Request, open_table
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.times.options import DateOptions
from neurolab_ro.utils.errors import InputError


class Listing(NamedTuple):
    """The `labels` of all columns, and of those that hold `numbers`."""

    labels: list[str]
    numbers: list[str]


def list_columns(path: Path, decimal: str | None = None) -> Listing:
    """Return the columns that `read_table` would find. A file with no column of numbers is refused."""
    request = Request(
        columns=[],
        time=None,
        where={},
        by=[],
        optional=(),
        decimal=decimal,
        dates=DateOptions(None, None),
        zone=None,
        missing=[],
        blanks=None,
        repeats=None,
        encoding=None,
        sheet=None,
    )
    try:
        sheet, _ = open_table(path, request)
        columns = Columns(sheet)
        columns.all_except([])  # If there are no numbers, this raises an error that says why.
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    numbers = [columns.labels[position] for position in columns.of_kind("number", "truth")]
    return Listing(columns.labels, numbers)
