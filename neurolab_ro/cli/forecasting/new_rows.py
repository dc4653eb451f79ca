"""Tell which of a file's rows a saved model already knows, and refuse a file that revises them."""

import numpy as np
import pandas as pd

from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.record import MIN_MATCHING_ROWS, Record
from neurolab_ro.forecast.studies.future_inputs import count_rows_to_last_value, format_time
from neurolab_ro.series.time_axis.dates import is_explicit_time_index
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags, Indices

ROUNDING_TOLERANCE = 1e-9
"""Two values that differ by this share are the same. A spreadsheet keeps only 15 digits of a number."""
MIN_DISTINCT_SHARE = 0.95
"""If this share of a series' values are distinct, even one value is unlikely to come again by chance."""
MIN_MATCHING_SHARE = 0.75
"""Values without times are the known history, perhaps revised, if more than this share agree with it."""


def has_times(index: pd.Index) -> bool:
    """Return whether an index holds times. A column of times has a name, even if it counts from 0."""
    return is_explicit_time_index(index) or index.name is not None


def count_known_rows(record: Record, y: pd.DataFrame, u: pd.DataFrame, is_timed: bool) -> int:
    """Return how many of the file's first rows are not later than the model's last row.

    The rows are placed by their times if both the model and the file have them, and else by their values.
    """
    known = record.experiments[-1]
    if is_timed:
        rows = _rows_by_time(known, y.index)
    else:
        measured_y = y.to_numpy()[: count_rows_to_last_value(y)]
        rows = _find_first_row(known.y, measured_y) + np.arange(len(y))
    is_shared = (rows >= 0) & (rows < len(known.y))
    if is_shared.any():
        _refuse_revisions(record, y[is_shared], u[is_shared], rows[is_shared])
    return int(np.count_nonzero(rows < len(known.y)))


def _rows_by_time(known: Experiment, times: pd.Index) -> Indices:
    """Return the model's row for each of the file's times. Rows after its last one are numbered on."""
    rows = None if known.timeline is None else known.timeline.rows(times)
    if rows is None:
        raise InputError(
            f"The file's times, from {format_time(times, 0)} to {format_time(times, -1)}, do not fall on the "
            f"model's, which end at {format_time(known.index, -1)} and go on with "
            f"{format_time(known.future_index(1), 0)}. Read the file with the options of the first run, such "
            "as --resample or --zone, or leave --from out to fit anew."
        )
    return rows


def _find_first_row(known_y: Array, y: Array) -> int:
    """Return the row of the known series at which values without times begin.

    They may be the whole history, perhaps revised, or may repeat its last rows. Otherwise they are all new.
    """
    if len(y) == 0:
        return len(known_y)
    if _begins_alike(known_y[:, 0], y[:, 0]):
        return 0
    values_are_distinct = len(np.unique(known_y[:, 0])) >= MIN_DISTINCT_SHARE * len(known_y)
    for start in np.flatnonzero(_are_same(known_y[:, 0], y[0, 0])):
        overlap = known_y[start : start + len(y)]
        is_long_and_varied = len(overlap) >= MIN_MATCHING_ROWS and len(np.unique(overlap[:, 0])) > 2
        reaches_the_end = start + len(y) >= len(known_y)
        is_whole_history = start == 0
        is_beyond_chance = is_whole_history or values_are_distinct or is_long_and_varied
        if reaches_the_end and is_beyond_chance and _are_same(overlap, y[: len(overlap)]).all():
            return int(start)
    return len(known_y)


def _begins_alike(known_values: Array, values: Array) -> bool:
    """Return whether most of the values are those that the known series has at the same rows.

    Its commonest value, such as the zero of sparse sales, is not counted, since it matches by chance.
    """
    count = min(len(known_values), len(values))
    distinct, frequencies = np.unique(known_values, return_counts=True)
    is_telling = ~_are_same(known_values[:count], distinct[frequencies.argmax()])
    matches = _are_same(known_values[:count], values[:count])[is_telling]
    is_as_long = len(values) >= len(known_values)
    has_enough_rows = len(matches) >= MIN_MATCHING_ROWS or (is_as_long and len(matches) > 0)
    return bool(has_enough_rows and matches.mean() > MIN_MATCHING_SHARE)


def _are_same(first: Array, second: Array) -> Flags:
    return np.isclose(first, second, rtol=ROUNDING_TOLERANCE, atol=0, equal_nan=True)


def _refuse_revisions(record: Record, y: pd.DataFrame, u: pd.DataFrame, rows: Indices) -> None:
    """Stop if the file gives the model's `rows` other values than it has. An empty cell revises nothing."""
    known = record.experiments[-1]
    tables = record.read(y, None if u.empty else u)
    given = np.hstack([tables.y, tables.u])
    held = np.hstack([known.y[rows], known.u[rows]])
    is_revised = ~np.isnan(given) & ~_are_same(given, held)
    if not is_revised.any():
        return
    row, column = np.argwhere(is_revised)[0]
    name = [*record.outputs.labels("y"), *record.inputs.labels("u")][column]
    old_value = "no value" if np.isnan(held[row, column]) else f"{held[row, column]:.10g}"
    raise InputError(
        f"The file revises {is_revised.sum():,} value(s) that the model knows. At "
        f"{format_time(known.index, rows[row])}, {name} is {given[row, column]:.10g} and the model has "
        f"{old_value}. Leave --from out to fit anew on the revised history, or give only the rows after "
        f"{format_time(known.index, -1)}."
    )
