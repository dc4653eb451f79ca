"""This tells apart all the series of a long table, in which key columns such as Store name each row's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import (
    by_hint,
    describe_location,
    join_names,
    option_hint,
    quote_cell,
)
from neurolab_ro.io.reader.cells.words import normalize_name
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.tables.repeats import join_repeats, series_keys
from neurolab_ro.io.reader.tables.rows import row_labels
from neurolab_ro.io.reader.times.zones import localize_in_zone
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices


class SeriesRows(NamedTuple):
    """The series and the time of each row of a sheet."""

    labels: pd.DataFrame
    """This holds the key columns, as categories."""
    series: Indices
    """This numbers the series of each row, in the order in which the series first appear."""
    times: pd.Index

    @classmethod
    def from_columns(
        cls, columns: Columns, keys: list[int], times: pd.Index | None, zone: str | None
    ) -> Self:
        """Read the key columns at the positions `keys`. Without times, each series counts its own rows."""
        if len(set(keys)) < len(keys):
            raise InputError(f"{option_hint('by')} names a column twice. Name each once.")
        labels = pd.DataFrame({columns.labels[key]: _read_labels(columns, key) for key in keys})
        groups = labels.groupby(list(labels.columns), sort=False, observed=True)
        series = groups.ngroup().to_numpy()
        if times is None:
            times = pd.Index(groups.cumcount().to_numpy())
        elif zone is not None:
            times = _localize_each_series(times, series, zone)
        return cls(labels, series, times)

    def further_keys(self, columns: Columns, used: Sequence[int], repeats: str | None) -> list[int]:
        """Return any other columns that split the series. They are refused unless `repeats` joins the rows.

        A time that is merely entered twice is left in the table, so that it stops only its own series.
        """
        places = pd.Index(self._places())
        if places.is_unique:
            return []
        keys = series_keys(columns, places, used)
        if keys and repeats is None:
            others = [columns.labels[key] for key in keys]
            raise InputError(
                f"each {join_names(self.labels.columns, ' and ')} has a series for each "
                f"{join_names(others, ' and ')}. Pass {by_hint([*self.labels.columns, *others])}, or add "
                f"those series up with {option_hint('repeats', 'sum')}."
            )
        return keys

    def arrange(self, values: pd.DataFrame, repeats: str | None, notes: list[str]) -> pd.DataFrame:
        """Return the key columns and the values, with the series one after another, each in time order."""
        if any(name in self.labels for name in values):
            raise InputError(f"a column of {option_hint('by')} is also asked for as values. Name each once.")
        places = self._places()
        values = values.set_axis(places)
        if repeats is None or values.index.is_unique:
            rows = np.argsort(places, kind="stable")
            values = values.iloc[rows]
        else:
            _, rows = np.unique(places, return_index=True)
            values = join_repeats(values, repeats)
            notes.append(
                f"Rows that share a series and a time were joined by their {repeats}: {len(places):,} became "
                f"{len(values):,}."
            )
        parts = [self.labels.iloc[rows].reset_index(drop=True), values.reset_index(drop=True)]
        return pd.concat(parts, axis=1).set_axis(self.times[rows])

    def _places(self) -> Indices:
        """Return a number for each row that rises with its series, and within a series with its time."""
        time_ranks, distinct_times = pd.factorize(self.times, sort=True)
        return self.series * len(distinct_times) + time_ranks


def longest_series(columns: Columns, keys: list[int]) -> Columns:
    """Return the same columns with only the rows of the longest series."""
    labels = pd.DataFrame({key: row_labels(columns, key) for key in keys})
    series = labels.groupby(keys, dropna=False).ngroup()
    is_in_longest = (series == series.value_counts().idxmax()).to_numpy()
    sheet = replace(columns.sheet, cells=columns.sheet.cells[is_in_longest], notes=[])
    return Columns(sheet, columns.missing)


def _read_labels(columns: Columns, position: int) -> pd.Categorical:
    """Return the labels in a key column. Refuse a row that has none."""
    labels = row_labels(columns, position)
    if labels.hasnans:
        raise InputError(
            f"{describe_location(labels.isna().idxmax())} has nothing under {labels.name}, so it belongs to "
            "no series. Fill that in, or delete the row."
        )
    _note_other_spellings(labels, columns.sheet.notes)
    return pd.Categorical(labels)


def _note_other_spellings(labels: pd.Series, notes: list[str]) -> None:
    """Tell the user of two labels such as "North" and "north", which may be meant as one series."""
    first_spellings: dict[str, str] = {}
    for label in labels.unique():
        first_spelling = first_spellings.setdefault(normalize_name(label), label)
        if first_spelling != label:
            notes.append(
                f"Under {labels.name}, {quote_cell(first_spelling)} and {quote_cell(label)} were read as two "
                "series. If they are one, spell them alike."
            )
            return


def _localize_each_series(times: pd.Index, series: Indices, zone: str) -> pd.Index:
    """Put the times in a zone. Each series has its own two hours of one name when the clocks go back."""
    rows_by_series = list(pd.Series(series).groupby(series).indices.values())
    parts = [localize_in_zone(times[rows], zone) for rows in rows_by_series]
    original_order = np.argsort(np.concatenate(rows_by_series))
    return parts[0].append(parts[1:])[original_order]


def wide_table_error() -> InputError:
    """Return the error for a request to group the rows of a table whose times run across its columns."""
    return InputError(
        f"its times run across the columns, and {option_hint('by')} needs a row for each series and time. "
        f"Choose one series with {option_hint('column')}. In Python, forecast_many takes all the series that "
        "read_table gives without by."
    )
