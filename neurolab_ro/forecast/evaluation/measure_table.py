"""The table of RMSE, MAE, MAPE, MASE and R² that a verdict and a backtest both give."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.measures import mae, mape, r2, rmse, scaled_mae
from neurolab_ro.utils.errors import InputError, UndefinedMeasureWarning
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

USERS_STACK_LEVEL = 3
"""A warning points at the user's line, which is two calls above the one that gives it."""


class Scored(NamedTuple):
    """Some actual values of one output, and the forecasts of them."""

    actual: Array
    forecast: Array


class MeasureTable(NamedTuple):
    """A column for each measure. Where one is undefined the table has NaN, and `notes` says why."""

    table: pd.DataFrame
    notes: list[str]

    def table_with_warnings(self) -> pd.DataFrame:
        """Return the table, after giving each note as a warning to the caller of a `measures` method."""
        for note in self.notes:
            warnings.warn(note, UndefinedMeasureWarning, stacklevel=USERS_STACK_LEVEL)
        return self.table


def tabulate_measures(scored: dict[str, Scored], naive_error: float) -> MeasureTable:
    """Return the measures with a row for each name in `scored`. MASE is the MAE divided by `naive_error`."""
    measures: dict[str, Callable[[Array, Array], float]] = {
        "RMSE": rmse,
        "MAE": mae,
        "MAPE": mape,
        "MASE": lambda actual, forecast: scaled_mae(actual, forecast, naive_error),
        "R2": r2,
    }
    columns = {}
    notes = []
    for name, measure in measures.items():
        column = []
        for pair in scored.values():
            try:
                column.append(measure(pair.actual, pair.forecast))
            except InputError as error:
                column.append(np.nan)
                if str(error) not in notes:
                    notes.append(str(error))
        columns[name] = column
    return MeasureTable(pd.DataFrame(columns, index=list(scored)), notes)


def check_output(output: int, output_count: int) -> int:
    """Return the number of a column of y, or raise an error if y has no such column."""
    output = check_integer("output", output, -output_count)
    if output >= output_count:
        raise InputError(f"output is {output}, but the last column of y is number {output_count - 1}.")
    return output
