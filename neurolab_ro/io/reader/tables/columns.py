"""This chooses the columns of a sheet by name, by position or by what they hold, and reads their values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.kinds import cell_kind, majority_kind
from neurolab_ro.io.reader.cells.messages import join_names, option_hint, quote_cell, where_hint
from neurolab_ro.io.reader.cells.numbers import TRUTH_VALUES, is_gap
from neurolab_ro.io.reader.cells.words import cell_text, is_heading, is_total, normalize_name, tidy_label
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.io.reader.tables.gap_codes import without_gap_codes
from neurolab_ro.io.reader.tables.number_columns import (
    has_number_type,
    parse_numbers,
    refuse_thousands_points,
    unreadable_cell_error,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

Name = str | int
"""A user gives a column by its name, or by its position counted from 1."""

EXAMPLE_CELLS = 40
"""This many cells show what a column holds."""
LABEL_GAPS = ("x", "none")
"""These mark a gap among numbers. In a column of their own, they are labels."""
FIRST_ROWS = 1000
"""This many rows show whether a column behaves like times."""


class Columns:
    """This class answers questions about a sheet's columns, each given by its position from 0.

    `labels` holds a distinct name to show for each column. `missing` holds the user's own marks for gaps.
    """

    def __init__(self, sheet: Sheet, missing: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.missing = missing
        self.labels = _distinct_labels(sheet.names)

    @cached_property
    def kinds(self) -> list[str]:
        """Return what most of each column's cells hold: a kind of cell, or "truth" for true and false."""
        return [self._column_kind(self.sheet.cells[position]) for position in range(len(self.labels))]

    def of_kind(self, *kinds: str) -> list[int]:
        """Return the positions of the columns that are of any of these kinds."""
        return [position for position, column_kind in enumerate(self.kinds) if column_kind in kinds]

    def cells(self, position: int) -> pd.Series:
        """Return a column's cells as they stand in the sheet, under its label."""
        return self.sheet.cells[position].rename(self.labels[position])

    def namesakes(self, position: int) -> list[int]:
        """Return the columns with this one's name and kind. Tables that stand side by side have several."""
        names = self.sheet.names
        if not names[position]:
            return [position]
        return [
            other for other in self.of_kind(self.kinds[position]) if names[other][-1:] == names[position][-1:]
        ]

    def examples(self, position: int) -> list[str]:
        """Return the first distinct cells of a column, without its totals and repeated headers."""
        cells = self.sheet.cells[position].iloc[:FIRST_ROWS].dropna().unique()[:EXAMPLE_CELLS]
        texts = [cell_text(cell) for cell in cells]
        return [
            text for text in texts if text and not is_total(text) and text not in self.sheet.names[position]
        ]

    def is_called(self, position: int, pattern: str) -> bool:
        """Return whether the first of a column's names is one of those in `pattern`."""
        return any(is_heading(name, pattern) for name in self.sheet.names[position][:1])

    def position_of(self, name: Name) -> int:
        """Return the position of the column that the user means.

        An exact name comes first, then a name in another case or without diacritics, then a number from 1.
        """
        ambiguous: list[int] = []
        if isinstance(name, str):
            for matches in self._matches(name):
                if len(matches) == 1:
                    return matches[0]
                if not ambiguous:
                    ambiguous = matches
        if ambiguous:
            raise InputError(
                f"several columns answer to {name!r}: {self._join_labels(ambiguous, ' | ')}. Give one of "
                "these."
            )
        if re.fullmatch("[0-9]{1,6}", str(name)) and 1 <= int(name) <= len(self.labels):
            return int(name) - 1
        raise self._not_found_error(name)

    def _matches(self, name: str) -> Iterator[list[int]]:
        """Yield the columns that answer to a name, for each way of comparing from the strictest on."""
        labels_alone = [[label] for label in self.labels]
        for normalize in (str, normalize_name):
            wanted = normalize(name)
            for names_by_column in (labels_alone, self.sheet.names):
                yield [
                    position
                    for position, names in enumerate(names_by_column)
                    if wanted in map(normalize, names)
                ]

    def numbers(self, position: int) -> Array:
        """Return a column's numbers as they are written, with no code such as −999 taken for a gap."""
        return parse_numbers(self.cells(position), self.sheet.style, self.sheet.notes, self.missing)

    def first_numbers(self, position: int) -> Array:
        """Return the numbers in a column's first rows, without gaps. If a cell is no number, return none."""
        cells = self.cells(position).iloc[:FIRST_ROWS]
        try:
            values = parse_numbers(cells, self.sheet.style, [])
        except InputError:
            return np.empty(0)
        return values[~np.isnan(values)]

    def steps(self, position: int) -> Array:
        """Return the differences down a column's first rows, signed so that the column rises overall.

        A column that ends where it began runs neither way, and gives the single step −1.
        """
        steps = np.diff(self.first_numbers(position))
        direction = np.sign(steps.sum())
        if direction == 0:
            return np.array([-1.0])
        return direction * steps

    def values(self, position: int) -> Array | pd.Categorical:
        """Return a column as it goes into the result: numbers, 1 and 0 for true and false, or categories."""
        label = self.labels[position]
        if self.kinds[position] in ("number", "gap"):
            values = without_gap_codes(self.numbers(position), label, self.missing, self.sheet.notes)
            if np.isnan(values).all():
                raise InputError(f"{label} has no values. Choose another with {option_hint('column')}.")
            refuse_thousands_points(values, label, self.sheet.style)
            return values
        texts = self.texts(position)
        if self.kinds[position] == "truth":
            truths = texts.map(lambda text: TRUTH_VALUES.get(text.lower(), text), na_action="ignore")
            return parse_numbers(truths.astype(object), self.sheet.style, self.sheet.notes, self.missing)
        return pd.Categorical(texts)

    def table(self, positions: Sequence[int], times: pd.Index) -> pd.DataFrame:
        """Return the values of these columns under their labels, with the time of each row as the index."""
        return pd.DataFrame({self.labels[position]: self.values(position) for position in positions}, times)

    def has_values(self, name: Name | None) -> bool:
        """Return whether a column answers to this name and is not empty. With no name, that is assumed."""
        if name is None:
            return True
        is_found = not isinstance(name, str) or any(self._matches(name))
        return is_found and self.kinds[self.position_of(name)] != "gap"

    def texts(self, position: int) -> pd.Series:
        """Return a column's cells as text, with NaN for the empty ones. "NA" may be a real label."""
        codes, distinct = pd.factorize(self.sheet.cells[position])
        texts = [tidy_label(cell) for cell in distinct]
        texts_or_gaps = [text if text and text not in self.missing else np.nan for text in texts]
        column = np.array([*texts_or_gaps, np.nan], dtype=object)[codes]  # An empty cell has the code −1.
        return pd.Series(column, index=self.sheet.cells.index, dtype=object, name=self.labels[position])

    def all_except(self, used: Sequence[int]) -> list[int]:
        """Return every column that holds something, apart from row numbers and those already `used`."""
        positions = [
            position
            for position, column_kind in enumerate(self.kinds)
            if position not in used and column_kind != "gap"
        ]
        if not set(positions) & set(self.of_kind("number", "truth")):
            raise self._no_numbers_error()
        counters = [position for position in positions if self._is_counter(position) and len(positions) > 1]
        empty = [position for position in self.of_kind("gap") if self.sheet.names[position]]
        if counters or empty:
            self.sheet.notes.append(
                f"Left out what is empty or only counts the rows: {self._join_labels(counters + empty)}."
            )
        return [position for position in positions if position not in counters]

    def only_series(self, used: Sequence[int]) -> int:
        """Return the one column of numbers that is not already `used`. Refuse if there are several."""
        candidates = [position for position in self.of_kind("number") if position not in used]
        if not candidates:
            candidates = [position for position in self.of_kind("truth") if position not in used]
        if len(candidates) > 1:
            candidates = [position for position in candidates if not self._is_counter(position)]
        if not candidates:
            raise self._no_numbers_error()
        if len(candidates) == 1:
            return candidates[0]
        labels = self._join_labels(candidates)
        message = f"it has several columns of numbers: {labels}. Choose with {option_hint('column')}."
        if self.sheet.style.separator == "," and len(self.labels) == 2 and not any(self.sheet.names):
            message += (
                f" If each line is one number with a decimal comma, pass {option_hint('decimal', ',')}. If "
                "the commas mark thousands, delete them."
            )
        raise InputError(message)

    def _column_kind(self, cells: pd.Series) -> str:
        """Return what a column holds, judged by a sample of its cells if that shows enough."""
        if has_number_type(cells):
            return "number" if cells.notna().any() else "gap"
        sample = cells.iloc[:: len(cells) // EXAMPLE_CELLS + 1]
        texts = [text for text in self._written_texts(sample) if not is_gap(text)]
        is_one_number = len(set(texts)) == 1 and cell_kind(texts[0]) == "number"
        if not texts or is_one_number:
            written = self._written_texts(cells)
            texts = [text for text in written if not is_gap(text)]
            if not texts:
                return "text" if any(text.lower() in LABEL_GAPS for text in written) else "gap"

        if all(text.lower() in TRUTH_VALUES for text in texts):
            return "truth"
        distinct_numbers = {text for text in texts if cell_kind(text) == "number"}
        if len(distinct_numbers) == 1 and "text" in map(cell_kind, texts):
            return "text"  # For example, 0 may mean no holiday, and a letter each kind of holiday.
        return majority_kind(texts)

    def _written_texts(self, cells: pd.Series) -> list[str]:
        """Return the first cells that are neither empty nor among the user's marks for gaps."""
        gap_marks = {mark.strip().lower() for mark in self.missing}
        texts = [cell_text(cell) for cell in cells.dropna().iloc[:FIRST_ROWS]]
        return [text for text in texts if text.lower() not in gap_marks]

    def _is_counter(self, position: int) -> bool:
        """Return whether a column is the first, and only numbers the rows."""
        return position == 0 and self.kinds[0] == "number" and bool((self.steps(0) == 1).all())

    def _not_found_error(self, name: Name) -> InputError:
        """Return the error for a name that no column has. It may be the label of some rows instead."""
        for position in self.of_kind("text"):
            for text in self.texts(position).dropna().unique():
                if normalize_name(text) == normalize_name(name):
                    return InputError(
                        f"{quote_cell(text)} is not a column, but a label under {self.labels[position]}. "
                        f"Choose its rows with {where_hint(self.labels[position], text)}."
                    )
        return InputError(
            f"no column is called {name!r}. They are {self._join_labels(range(len(self.labels)))}. Give a "
            f"name, or a place from 1. If the letters look wrong, set {option_hint('encoding')}."
        )

    def _no_numbers_error(self) -> InputError:
        """Return the error for a table without numbers. It names a bad cell, if that is the cause."""
        for position in reversed(self.of_kind("text")):
            texts = self.texts(position).dropna()
            has_numbers = texts.str.match(r"\W*\d").any()
            if not has_numbers:
                continue
            for line, text in texts.items():
                if cell_kind(text) == "text":
                    return unreadable_cell_error(line, text, texts.name)
        return InputError(
            f"no column of numbers is left. If the time is the series, pass {option_hint('time', 'none')}."
        )

    def _join_labels(self, positions: Iterable[int], separator: str = ", ") -> str:
        return join_names((self.labels[position] for position in positions), separator)


def _distinct_labels(names_by_column: list[list[str]]) -> list[str]:
    """Return a label for each column: its first name, with its number if that name is missing or shared."""
    first_names = [names[0] if names else "" for names in names_by_column]
    counts = Counter(first_names)
    labels = []
    for number, name in enumerate(first_names, 1):
        if not name:
            labels.append(f"column {number}")
        elif counts[name] > 1:
            labels.append(f"{name} ({number})")
        else:
            labels.append(name)
    return labels


def require_numbers_or_categories(table: pd.DataFrame, file: str) -> None:
    """Refuse a table that has a column of numbers with stray words, which would pass for categories."""
    mixed = [name for name, column in table.items() if _has_stray_words(column)]
    require_numbers(table[mixed], file)


def _has_stray_words(column: pd.Series) -> bool:
    """Return whether a column was read as labels, although it seems to be meant as numbers.

    One number may stand among real labels, as where 0 means no holiday and a letter each kind of holiday.
    """
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return False
    numbers = [label for label in column.cat.categories if cell_kind(label) == "number"]
    word_count = column.count() - column.isin(numbers).sum()
    return len(numbers) > 1 or (len(numbers) == 1 and word_count == 1)


def require_numbers(table: pd.DataFrame, file: str) -> None:
    """Refuse a table that has a column of labels where a series is needed."""
    for name, column in table.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            labels = list(column.dropna().unique())
            example = next((label for label in labels if cell_kind(label) != "number"), "")
            raise InputError(
                f"{file}: {name} holds labels such as {quote_cell(example)}, and numbers are needed. Choose "
                "a column of numbers, or write each label as a column of 1 and 0. To keep only the rows "
                f"with this label, pass {where_hint(str(name), example)}. If it marks a gap, name it with "
                f"{option_hint('missing')}."
            )
