"""This reads a table of examples, in which each row stands alone and no column is the time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.datasets.example_layout import open_sheet
from neurolab_ro.io.reader.cells.kinds import cell_kind
from neurolab_ro.io.reader.cells.words import is_total
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.io.reader.tables.gap_codes import NO_CODES, without_gap_codes
from neurolab_ro.io.reader.tables.number_columns import has_number_type, refuse_thousands_points
from neurolab_ro.io.reader.tables.rows import drop_rows, keep_matching
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath

MAX_STRAY_SHARE = 0.05
"""Among numbers, up to this share of other cells are slips. With more, as in 2, 4, "5more", all are words."""
WORD_GAP = re.compile(r"NA|<NA>|#?[Nn]/[Aa]|NaN|nan|NULL|null|\?")
"""Programs write these for a missing word. Other marks for gaps, such as x, - and None, may be real words."""


class ExampleFile:
    """The table in a text file, a workbook or a .mat file. Its columns are indexed by line number.

    `known_name` is the name of any column, which shows where the header is. The columns in `text_names` are
    kept as they are written. The other settings are those of `read_table`.
    """

    def __init__(
        self,
        path: FilePath,
        known_name: str,
        text_names: Sequence[str] = (),
        *,
        where: Mapping[Name, Any] | None = None,
        decimal: str | None = None,
        missing: Sequence[str] = (),
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> None:
        self.path = Path(path)
        with self._naming_the_file():
            self._sheet = open_sheet(self.path, known_name, text_names, decimal, encoding, sheet)
            self._sheet.cells = self._sheet.cells.dropna(how="all")
            self._columns = Columns(self._sheet, missing)
            self._drop_totals_and_headers()
            keep_matching(self._columns, where or {})
        self.names = self._columns.labels

    def find(self, name: str) -> str:
        """Return the name of the column that the user means, by any spelling or by its position from 1."""
        with self._naming_the_file():
            return self.names[self._columns.position_of(name)]

    def values(self, name: str) -> pd.Series:
        """Return a column as numbers if it holds numbers, and otherwise as text. Gaps are NaN."""
        return self.numbers(name) if self._holds_numbers(self.names.index(name)) else self.texts(name)

    def numbers(self, name: str) -> pd.Series:
        """Return a column as numbers. A cell that is neither a number nor a gap is an error."""
        with self._naming_the_file():
            written = self._columns.numbers(self.names.index(name))
            values = without_gap_codes(written, name, self._columns.missing, self._sheet.notes)
            if not np.isnan(values).all():
                refuse_thousands_points(values, name, self._sheet.style)
        return pd.Series(values, self._sheet.cells.index, name=name)

    def texts(self, name: str) -> pd.Series:
        """Return a column as text without spare spaces, with NaN for its gaps."""
        texts = self._columns.texts(self.names.index(name))
        marks = [text for text in texts.dropna().unique() if WORD_GAP.fullmatch(text)]
        if not marks or NO_CODES in self._columns.missing:
            return texts
        self._sheet.notes.append(
            f"Under {name}, {marks[0]} was read as a gap. If it is a real value, pass --missing {NO_CODES}."
        )
        return texts.mask(texts.isin(marks))

    def summary(self) -> str:
        """Return the sentence that gives the size of the table."""
        return f"Read {len(self._sheet.cells):,} rows and {len(self.names):,} columns from {self.path.name}."

    def notes(self) -> list[str]:
        """Return the sentences that say what was skipped or assumed in the columns that have been read."""
        return list(dict.fromkeys(self._sheet.notes))

    def _holds_numbers(self, position: int) -> bool:
        """Return whether a column is meant as numbers, though it may have a few bad cells."""
        if has_number_type(self._sheet.cells[position]):
            return True
        if self._columns.kinds[position] != "number":
            return False
        kinds = self._columns.texts(position).dropna().map(cell_kind)
        stray_count = (~kinds.isin(["number", "gap"])).sum()
        return bool(stray_count <= max(1, MAX_STRAY_SHARE * len(kinds)))

    def _drop_totals_and_headers(self) -> None:
        """Skip the rows that repeat the header, and a last row of totals.

        A word such as "average" may be a real value, so it marks a total only in a row that has gaps.
        """
        sheet = self._sheet
        is_name = [sheet.cells[position].isin(names) for position, names in enumerate(sheet.names) if names]
        if is_name:
            drop_rows(sheet, np.all(is_name, axis=0), "that repeat the header")
        first_cells = sheet.cells[0]
        last_row = sheet.cells.iloc[-1]
        is_lone_word = (first_cells == last_row[0]).sum() == 1
        if is_total(last_row[0]) and is_lone_word and last_row.hasnans:
            drop_rows(sheet, sheet.cells.index == last_row.name, "of totals")

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        """Put the file's name before the reader's messages, which begin in lower case."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path.name}: {error}") from None
