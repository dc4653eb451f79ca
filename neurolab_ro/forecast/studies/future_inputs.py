"""Divide a table into the past, which has the series, and the future, which has only its inputs."""

from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from neurolab_ro.series import Timeline
from neurolab_ro.utils.errors import InputError

ROUNDING_SHARE = 0.1
"""A time such as 2020.083 is rounded, so it may differ from the exact one by this share of a step."""


class PastAndFuture(NamedTuple):
    """The series, its inputs so far, and the inputs of the forecast. Both are None if there are no inputs."""

    y: Any
    u: Any
    u_future: Any


def split_at_last_value(table: pd.DataFrame, steps: int | None) -> PastAndFuture:
    """Split the table after the last value of its first column, which is the series. The others are inputs.

    The future has `steps` rows. By default it ends with the last row that has any input.
    """
    series = table.iloc[:, 0]
    past_count = count_rows_to_last_value(series)
    if past_count == 0:
        raise InputError(f"{series.name} has no values. Fill them in, or name another column.")
    y = series.iloc[:past_count]
    if table.shape[1] == 1:
        return PastAndFuture(y, None, None)

    inputs = table.iloc[:, 1:]
    timeline, _ = Timeline.of(y.index)
    u_future = take_future_inputs(inputs.iloc[past_count:], timeline, str(y.name), steps)
    return PastAndFuture(y, inputs.iloc[:past_count], u_future)


def take_future_inputs(future: pd.DataFrame, past: Timeline, target: str, steps: int | None) -> pd.DataFrame:
    """Return the inputs of the `steps` times after the past, from the rows that have no value of `target`.

    By default they end with the last row that has any input.
    """
    if steps is None:
        # At least one step is asked for, so that a table with no future rows is told to add them.
        steps = max(count_rows_to_last_value(future), 1)
    times = past.future(steps)
    times_are_fractional = times.dtype.kind == "f"
    tolerance = ROUNDING_SHARE * (times[0] - past.index[-1]) if times_are_fractional else None
    _check_future(future, times, target, tolerance)
    return future.iloc[:steps].set_axis(times)


def count_rows_to_last_value(table: pd.DataFrame | pd.Series) -> int:
    """Return the number of rows up to and including the last that has any value."""
    has_value = table.notna().to_numpy()
    if has_value.ndim > 1:
        has_value = has_value.any(axis=1)
    rows_with_values = np.flatnonzero(has_value)
    if len(rows_with_values) == 0:
        return 0
    return int(rows_with_values[-1]) + 1


def _check_future(future: pd.DataFrame, times: pd.Index, target: str, tolerance: float | None) -> None:
    """Stop at the first of the forecast's times that has no row, or whose row lacks an input."""
    is_missing = future.isna().to_numpy()
    for step, time in enumerate(times):
        if step == len(future):
            _refuse(
                f"With inputs, each step needs a row of their future values: {len(times)} here, and the file "
                f"has {len(future)}. From {format_time(times, step)} on, add rows that have the inputs and "
                f"leave {target} empty",
                step,
            )
        row_time = future.index[step]
        is_on_time = row_time == time if tolerance is None else abs(row_time - time) < tolerance
        if not is_on_time and row_time > time:
            _refuse(f"The future inputs have no row for {format_time(times, step)}. Add that row", step)
        if not is_on_time:
            _refuse(
                f"The future inputs have a row for {format_time(future.index, step)}, but the next time of "
                f"{target} is {format_time(times, step)}. Remove that row",
                step,
            )
        if is_missing[step].any():
            names = " or ".join(str(name) for name in future.columns[is_missing[step]])
            _refuse(
                f"The future inputs have no value of {names} for {format_time(times, step)}. Fill that in",
                step,
            )


def _refuse(message: str, complete_steps: int) -> NoReturn:
    """Stop with this message. If some steps before the fault are complete, also offer to forecast those."""
    if complete_steps:
        message += f", or stop before it with steps={complete_steps} (--steps {complete_steps})"
    raise InputError(f"{message}.")


def format_time(times: pd.Index, position: int) -> str:
    """Return one of the times as a file would show it. A number gets its column's name: "Year 2020"."""
    text = times.astype(str)[position]
    times_are_numbers = times.dtype.kind in "iuf"
    if times_are_numbers:
        return f"{times.name or 'row'} {text}"
    return text
