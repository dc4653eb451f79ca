"""Turns a trace into a pandas DataFrame, which has a column for each single number."""

from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.tracing.cells import LABEL_COLUMNS, Row, format_label
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    import pandas as pd


def as_frame(names: list[str], rows: list[Row]) -> "pd.DataFrame":
    """Return the named columns of the rows. A column of arrays such as x becomes x[0], x[1] and so on."""
    import pandas as pd

    if not rows:
        return pd.DataFrame({})
    columns: dict[str, Any] = {}
    for name in names:
        if name in LABEL_COLUMNS:
            columns[name] = [format_label(row[name]) for row in rows]
        else:
            entries = [row.get(name) for row in rows]
            columns.update(_split_into_numbers(name, _stack_with_padding(entries)))
    return pd.DataFrame(columns)


def _stack_with_padding(entries: list[Array | None]) -> Array:
    """Stack arrays that may differ in size or be missing. NaN stands where a row has no such number."""
    largest_shape = np.max([entry.shape for entry in entries if entry is not None], axis=0)
    stacked = np.full((len(entries), *largest_shape), np.nan)
    for row, entry in enumerate(entries):
        if entry is not None:
            top_left_corner = tuple(slice(length) for length in entry.shape)
            stacked[row][top_left_corner] = entry
    return stacked


def _split_into_numbers(name: str, stacked: Array) -> dict[str, Array]:
    """Return a column for each index of the stacked arrays. An axis of length 1 is left out of the names."""
    shape = [length for length in stacked.shape[1:] if length != 1]
    flattened = stacked.reshape(len(stacked), -1)
    if not shape:
        return {name: flattened[:, 0]}
    columns = {}
    for position, index in enumerate(np.ndindex(*shape)):
        subscript = ",".join(str(i) for i in index)
        columns[f"{name}[{subscript}]"] = flattened[:, position]
    return columns
