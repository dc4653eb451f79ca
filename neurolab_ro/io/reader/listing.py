"""List the columns of a file, so that a user can choose among them before any is read."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neurolab_ro.io.reader.reading import Request, open_table
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.times.options import DateOptions
from neurolab_ro.io.reader.times.time_columns import find_time_columns
from neurolab_ro.utils.errors import InputError


class Listing(NamedTuple):
    """The `labels` of all columns, and of those that hold `numbers`, with the likely series first."""

    labels: list[str]
    numbers: list[str]
    series_count: int
    """This many of the columns of numbers are likely to be series, and not times or row numbers."""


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
    likely_series = _likely_series(columns)
    numbers = sorted(columns.of_kind("number", "truth"), key=lambda position: position not in likely_series)
    series_count = len(set(numbers) & set(likely_series))
    return Listing(columns.labels, [columns.labels[position] for position in numbers], series_count)


def _likely_series(columns: Columns) -> list[int]:
    """Return the columns that neither hold the times nor count the rows, or none if that is in doubt."""
    with suppress(InputError):
        times = find_time_columns(columns, None, [], [])
        return columns.all_except([] if times is None else times.positions)
    return []
