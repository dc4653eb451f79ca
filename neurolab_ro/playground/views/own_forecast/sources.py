"""Where the series comes from: a file that was uploaded, or a bundled series until there is one."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from neurolab_ro.playground.views.own_forecast.menus import reword
from neurolab_ro.utils.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

STAND_IN = "neurolab-ro-upload"
"""On the disk, an upload has this name and never the one that the browser gave."""
PLAIN_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,5}")
"""The reader tells some formats by their suffix, so that is kept if it is as plain as this."""
READER_OPTIONS = ("time", "day_first", "decimal", "blanks", "repeats")


class Example:
    """The bundled series of airline passengers. No menu about reading applies to it."""

    name = "the airline example"
    labels = ()
    numbers = ()

    def read(self, _choices: Mapping[str, Any]) -> "pd.DataFrame":
        """Return the series as a table with a description."""
        from neurolab_ro import datasets

        table = datasets.airline().to_frame("passengers")
        table.attrs["description"] = (
            "This is a bundled example: international airline passengers, in thousands, for each month of "
            "1949–1960 (series G of Box and Jenkins)."
        )
        return table


class Upload:
    """A file that is kept in memory. It lies in a temporary folder only while it is being read."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.content = content
        self.list_columns(decimal=None)

    def list_columns(self, decimal: str | None) -> None:
        """Note the `labels` of the columns, and which hold `numbers`. That may depend on the decimal mark."""
        from neurolab_ro.io.reader.listing import list_columns

        with self._on_disk() as path:
            self.labels, self.numbers = list_columns(path, decimal)

    def read(self, choices: Mapping[str, Any]) -> "pd.DataFrame":
        """Return the chosen column as a table with a description, just as the forecast command reads it."""
        from neurolab_ro.io.preparing import check_even_steps, prepare_times, suggest_step
        from neurolab_ro.io.reader import read_series

        with self._on_disk() as path:
            series = read_series(path, choices["column"], **{name: choices[name] for name in READER_OPTIONS})
        table = series.to_frame()
        table.attrs = series.attrs | {
            "description": series.attrs["description"].replace(path.name, self.name)
        }
        step = suggest_step(table.index) if choices["resample"] and len(table) > 1 else None
        try:
            table = prepare_times(table, self.name, choices["ages"], step)
            check_even_steps(table.index)
        except InputError as error:
            raise InputError(f"{self.name}: {reword(str(error))}") from None
        return table

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        """Yield the path of a copy of the file. An error about that copy speaks of the user's own name."""
        suffix = PurePath(self.name).suffix
        with TemporaryDirectory() as folder:
            path = Path(folder) / (STAND_IN + suffix if PLAIN_SUFFIX.fullmatch(suffix) else STAND_IN)
            path.write_bytes(self.content)
            try:
                yield path
            except InputError as error:
                raise InputError(reword(str(error)).replace(path.name, self.name)) from None
