"""Choosing the columns of a sheet by name, by place or by what they hold, and reading their values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.numbers import (
    TRUTHS,
    as_numbers,
    is_gap,
    refuse_thousands_points,
    unreadable_cell,
)
from neurolab_ro.io.reader.cells.words import (
    folded,
    is_heading,
    is_total,
    listed,
    option,
    quoted,
    text_of,
    tidy,
    where_option,
)
from neurolab_ro.io.reader.files.grids import Sheet, kind, usual_kind
from neurolab_ro.io.reader.tables.gap_codes import without_codes
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

Name = str | int

EXAMPLE_CELLS = 40
"""This many cells show what a column holds."""
LABEL_GAPS = ("x", "none")
"""These mark a gap among numbers. In a column of their own, they are labels."""
FIRST_ROWS = 1000
"""This many rows show whether a column behaves like times."""


class Columns:
    """A sheet's columns, by place: their labels, and what they hold."""

    def __init__(self, sheet: Sheet, missing: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.missing = missing
        firsts = [names[0] if names else "" for names in sheet.names]
        counts = Counter(firsts)
        self.labels = [
            f"column {number}" if not name else f"{name} ({number})" if counts[name] > 1 else name
            for number, name in enumerate(firsts, 1)
        ]

    @cached_property
    def kinds(self) -> list[str]:
        """What most of each column's cells hold: a kind of cell, or "truth" for true and false."""
        return [self._kind(self.sheet.cells[place]) for place in range(len(self.labels))]

    def of_kind(self, *kinds: str) -> list[int]:
        return [place for place, usual in enumerate(self.kinds) if usual in kinds]

    def cells(self, place: int) -> pd.Series:
        return self.sheet.cells[place].rename(self.labels[place])

    def twins(self, place: int) -> list[int]:
        """The columns with the same name and kind as this one, as in tables that stand side by side."""
        names = self.sheet.names
        if not names[place]:
            return [place]
        return [other for other in self.of_kind(self.kinds[place]) if names[other][-1:] == names[place][-1:]]

    def examples(self, place: int) -> list[str]:
        """The first distinct cells of a column, without its totals and repeated headers."""
        cells = self.sheet.cells[place].iloc[:FIRST_ROWS].dropna().unique()[:EXAMPLE_CELLS]
        texts = [text_of(cell) for cell in cells]
        return [text for text in texts if text and not is_total(text) and text not in self.sheet.names[place]]

    def is_called(self, place: int, pattern: str) -> bool:
        return any(is_heading(name, pattern) for name in self.sheet.names[place][:1])

    def place(self, name: Name) -> int:
        """The column that has this name, exactly or but for case and diacritics; or this place, from 1."""
        matches: list[int] = []
        if isinstance(name, str):
            for spelled in str, folded:
                for names in [[label] for label in self.labels], self.sheet.names:
                    places = [place for place, own in enumerate(names) if spelled(name) in map(spelled, own)]
                    if len(places) == 1:
                        return places[0]
                    matches = matches or places
        if not matches and re.fullmatch("[0-9]{1,6}", str(name)) and 1 <= int(name) <= len(self.labels):
            return int(name) - 1
        raise self._not_found(name, matches)

    def numbers(self, place: int) -> Array:
        """A column's numbers as they are written, with no code such as −999 taken for a gap."""
        return as_numbers(self.cells(place), self.sheet.style, self.sheet.notes, self.missing)

    def first_numbers(self, place: int) -> Array:
        """The numbers in a column's first rows, without the gaps; none if some cell is not a number."""
        cells = self.cells(place).iloc[:FIRST_ROWS]
        try:
            values = as_numbers(cells, self.sheet.style, [])
        except InputError:
            return np.empty(0)
        return values[~np.isnan(values)]

    def steps(self, place: int) -> Array:
        """The differences down a column's first rows, signed so that it rises. They are −1 if it cannot."""
        steps = np.diff(self.first_numbers(place))
        return steps * np.sign(steps.sum()) if steps.sum() else np.array([-1.0])

    def values(self, place: int) -> Array | pd.Categorical:
        """A column as it goes into the result: numbers, 1 and 0 for true and false, or else categories."""
        label = self.labels[place]
        if self.kinds[place] in ("number", "gap"):
            values = without_codes(self.numbers(place), label, self.missing, self.sheet.notes)
            if np.isnan(values).all():
                raise InputError(f"{label} has no values. Choose another with {option('column')}.")
            refuse_thousands_points(values, label, self.sheet.style)
            return values
        texts = self.texts(place)
        if self.kinds[place] == "truth":
            truths = texts.map(lambda text: TRUTHS.get(text.lower(), text), na_action="ignore")
            return as_numbers(truths.astype(object), self.sheet.style, self.sheet.notes, self.missing)
        return pd.Categorical(texts)

    def texts(self, place: int) -> pd.Series:
        """A column's cells as text, with NaN for the empty ones. "NA" and "None" may be real labels."""
        codes, distinct = pd.factorize(self.sheet.cells[place])
        texts = [tidy(cell) for cell in distinct]
        known = [text if text and text not in self.missing else np.nan for text in texts]
        column = np.array([*known, np.nan], dtype=object)[codes]
        return pd.Series(column, self.sheet.cells.index, object, self.labels[place])

    def all_but(self, spent: Sequence[int]) -> list[int]:
        """Every column that holds something, apart from those that are already used."""
        places = [place for place, usual in enumerate(self.kinds) if place not in spent and usual != "gap"]
        if not set(places) & set(self.of_kind("number", "truth")):
            raise self._none_left()
        counters = [place for place in places if self._only_counts(place) and len(places) > 1]
        empty = [place for place in self.of_kind("gap") if self.sheet.names[place]]
        if counters or empty:
            self.sheet.notes.append(
                f"Left out what is empty or only counts the rows: {self._listed(counters + empty)}."
            )
        return [place for place in places if place not in counters]

    def the_only_series(self, spent: Sequence[int]) -> int:
        """The one column of numbers that is not already used."""
        free = [place for place in self.of_kind("number") if place not in spent]
        free = free or [place for place in self.of_kind("truth") if place not in spent]
        free = [place for place in free if not self._only_counts(place)] or free
        if not free:
            raise self._none_left()
        if len(free) == 1:
            return free[0]
        message = f"it has several columns of numbers: {self._listed(free)}. Choose with {option('column')}."
        if self.sheet.style.separator == "," and len(self.labels) == 2 and not any(self.sheet.names):
            message += (
                f" If each line is one number with a decimal comma, pass {option('decimal', ',')}. If the "
                "commas mark thousands, delete them."
            )
        raise InputError(message)

    def _kind(self, cells: pd.Series) -> str:
        if cells.dtype.kind in "fiu":
            return "number" if cells.notna().any() else "gap"
        marks = {mark.strip().lower() for mark in self.missing}
        for examples in cells.iloc[:: len(cells) // EXAMPLE_CELLS + 1], cells:
            written = [text_of(cell) for cell in examples.dropna().iloc[:FIRST_ROWS]]
            written = [text for text in written if text.lower() not in marks]
            texts = [text for text in written if not is_gap(text)]
            if texts and all(text.lower() in TRUTHS for text in texts):
                return "truth"
            if len(set(texts)) == 1 and kind(texts[0]) == "number" and examples is not cells:
                continue
            if len({text for text in texts if kind(text) == "number"}) == 1 and "text" in map(kind, texts):
                return "text"  # such as 0 for no holiday, and a letter for each kind of holiday
            if texts:
                return usual_kind(texts)
        return "text" if any(text.lower() in LABEL_GAPS for text in written) else "gap"

    def _only_counts(self, place: int) -> bool:
        return place == 0 and self.kinds[0] == "number" and bool((self.steps(0) == 1).all())

    def _not_found(self, name: Name, matches: list[int]) -> InputError:
        if matches:
            return InputError(
                f"several columns answer to {name!r}: {self._listed(matches, ' | ')}. Give one of these."
            )
        for place in self.of_kind("text"):
            for text in self.texts(place).dropna().unique():
                if folded(text) == folded(name):
                    return InputError(
                        f"{quoted(text)} is not a column, but a label under {self.labels[place]}. "
                        f"Choose its rows with {where_option(self.labels[place], text)}."
                    )
        return InputError(
            f"no column is called {name!r}. They are {self._listed(range(len(self.labels)))}. Give a name, "
            f"or a place from 1. If the letters look wrong, set {option('encoding')}."
        )

    def _none_left(self) -> InputError:
        for place in reversed(self.of_kind("text")):
            texts = self.texts(place).dropna()
            words = (line for line, text in texts.items() if kind(text) == "text")
            if texts.str.match(r"\W*\d").any() and (line := next(words, None)) is not None:
                return unreadable_cell(line, texts[texts.index == line].iloc[0], texts.name)
        return InputError(
            f"no column of numbers is left. If the time is the series, pass {option('time', 'none')}."
        )

    def _listed(self, places: Iterable[int], separator: str = ", ") -> str:
        return listed((self.labels[place] for place in places), separator)


def require_numbers(table: pd.DataFrame, file: str) -> None:
    """Refuse a table that has a column of labels where a series is needed."""
    for name, column in table.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            labels = list(column.dropna().unique())
            example = next((label for label in labels if kind(label) != "number"), "")
            raise InputError(
                f"{file}: {name} holds labels such as {quoted(example)}, and numbers are needed. Choose a "
                f"column of numbers, or write each label as a column of 1 and 0. To keep only the rows with "
                f"this label, pass {where_option(str(name), example)}. If it marks a gap, name it with "
                f"{option('missing')}."
            )
