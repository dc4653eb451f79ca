"""This reads a wide table in which each row is a series, such as a table of countries by years."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.kinds import parse_year
from neurolab_ro.io.reader.cells.messages import option_hint
from neurolab_ro.io.reader.cells.words import (
    cell_text,
    distinct_names,
    normalize_heading,
    normalize_name,
    tidy_label,
)
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.io.reader.layouts.stacking import DEFAULT_SERIES_NAME
from neurolab_ro.io.reader.layouts.wide_headers import WideHeader
from neurolab_ro.io.reader.tables.columns import Columns, Name
from neurolab_ro.io.reader.tables.rows import drop_rows, keep_matching
from neurolab_ro.utils.errors import InputError

MAX_SERIES = 5000
"""More rows than this are slow to turn into columns, and nobody means to read them all."""


def transpose_rows(
    sheet: Sheet, header: WideHeader, names: Sequence[Name], where: Mapping[Name, Any]
) -> Sheet:
    """Return a table with a column for each row that matches `where`. It answers to the row's labels."""
    positions = [position for position in header.label_positions if sheet.cells[position].notna().any()]
    for position in positions[:-1]:  # An outer label is written only where it changes.
        if pd.notna(sheet.cells[position].iloc[0]):
            sheet.cells[position] = sheet.cells[position].ffill()
    key_parts = _split_keys(sheet, positions)
    keep_matching(Columns(sheet), where)
    if not names and not where:
        _drop_final_total(sheet, positions)
    labels = sheet.cells[positions + key_parts].map(tidy_label)
    if len(labels) > MAX_SERIES:
        labels = _named_rows(labels, names)

    series_names = []
    for shown_name, row in zip(_row_names(labels[positions]), labels.to_numpy().tolist(), strict=True):
        all_labels = " ".join(row[: len(positions)])
        series_names.append(distinct_names([shown_name, *row, all_labels]) or [DEFAULT_SERIES_NAME])
    times = np.array(list(header.times.values()), dtype=object)
    values = sheet.cells.loc[labels.index, list(header.times)].to_numpy().T
    table = pd.DataFrame(np.column_stack([times, values]), index=times, dtype=object)
    time_name = "year" if all(map(parse_year, times)) else "period"
    sheet.notes.append("The times run across the columns, so each row was read as a series.")
    return Sheet(table, [[time_name], *series_names], sheet.style, sheet.notes, is_padded=True)


def _named_rows(labels: pd.DataFrame, names: Sequence[Name]) -> pd.DataFrame:
    """Return the labels of the rows that the user named, in a table with too many rows to read them all."""
    is_named = labels.map(normalize_name).isin([normalize_name(name) for name in names]).any(axis=1)
    if not 0 < is_named.sum() <= MAX_SERIES:
        raise InputError(
            f"it has {len(labels):,} series. Choose with {option_hint('column')} or {option_hint('where')}."
        )
    return labels[is_named]


def _drop_final_total(sheet: Sheet, label_positions: list[int]) -> None:
    """Skip a last row that is called Total, since it sums the others."""
    row_count = len(sheet.cells)
    if row_count <= 1 or not label_positions:
        return
    last_label = sheet.cells[label_positions[0]].iloc[-1]
    if normalize_heading(last_label) == "total":
        drop_rows(sheet, np.arange(row_count) == row_count - 1, "of totals")


def _split_keys(sheet: Sheet, positions: list[int]) -> list[int]:
    """Add a column for each part of a key such as "NR,RO" under "unit,geo\\time". Return their positions."""
    added = []
    for position in positions:
        headings = re.sub(r"\\.*", "", "".join(sheet.names[position])).split(",")
        parts = sheet.cells[position].map(cell_text).str.split(",", expand=True)
        if len(headings) == parts.shape[1] > 1:
            for name, part in zip(headings, parts, strict=True):
                added.append(sheet.cells.shape[1])
                sheet.cells[added[-1]] = parts[part].fillna("").astype(object)
                sheet.names.append([name.strip()])
    return added


def _row_names(labels: pd.DataFrame) -> list[str]:
    """Return a name for each row: one label that tells it from the others, or else several joined."""
    words_before_codes = sorted(labels, key=lambda position: labels[position].str.isdecimal().all())
    for position in words_before_codes:
        if labels[position].is_unique:
            return list(labels[position])
    chosen: list[int] = []
    distinct_rows = 1
    for position in words_before_codes:
        count = len(labels[[*chosen, position]].drop_duplicates())
        if count > distinct_rows:
            chosen.append(position)
            distinct_rows = count
    return [", ".join(row) for row in labels[chosen].to_numpy().tolist()]
