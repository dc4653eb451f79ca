"""Divide a table into the past, which has the series, and the future, which has only its inputs."""

from typing import NamedTuple, NoReturn

import click
import numpy as np
import pandas as pd

from neurolab_ro.series import Timeline

ROUNDING_SHARE = 0.1
"""A time such as 2020.083 is rounded, so it may differ from the exact one by this share of a step."""


class PastAndFuture(NamedTuple):
    """The series, its inputs so far, and the inputs of the forecast. Both are None if there are no inputs."""

    y: pd.Series
    u: pd.DataFrame | None
    u_future: pd.DataFrame | None


def split_at_last_value(table: pd.DataFrame, steps: int | None) -> PastAndFuture:
    """Split the table after the last value of its first column, which is the series. The others are inputs.

    The future has `steps` rows. By default it ends with the last row that has any input.
    """
    past_count = _count_rows_to_last_value(table.iloc[:, :1])
    if past_count == 0:
        raise click.ClickException(f"{table.columns[0]} has no values. Name another column with --column.")
    y = table.iloc[:past_count, 0]
    inputs = table.iloc[:, 1:]
    if inputs.empty:
        return PastAndFuture(y, None, None)

    future = inputs.iloc[past_count:]
    future_count = steps
    if future_count is None:
        # At least one step is asked for, so that a file with no future rows is told to add them.
        future_count = max(_count_rows_to_last_value(future), 1)
    timeline, _ = Timeline.of(y.index)
    times = timeline.future(future_count)
    _check_future(future, times, y)
    if steps is None and future_count < len(future):
        last_time = _format_time(times, future_count - 1)
        click.echo(f"The forecast ends at {last_time}, because no later row has inputs.")
    u_future = future.iloc[:future_count].set_axis(times)
    return PastAndFuture(y, inputs.iloc[:past_count], u_future)


def _count_rows_to_last_value(table: pd.DataFrame) -> int:
    """Return the number of rows up to and including the last that has any value."""
    rows_with_values = np.flatnonzero(table.notna().any(axis=1))
    if len(rows_with_values) == 0:
        return 0
    return int(rows_with_values[-1]) + 1


def _check_future(future: pd.DataFrame, times: pd.Index, y: pd.Series) -> None:
    """Stop at the first of the forecast's times that has no row, or whose row lacks an input."""
    times_are_fractional = times.dtype.kind == "f"
    tolerance = ROUNDING_SHARE * (times[0] - y.index[-1]) if times_are_fractional else None
    is_missing = future.isna().to_numpy()
    for step, time in enumerate(times):
        if step == len(future):
            _refuse(
                f"With inputs, each step needs a row of their future values: {len(times)} here, and the file "
                f"has {len(future)}. From {_format_time(times, step)} on, add rows that have the inputs and "
                f"leave {y.name} empty",
                step,
            )
        row_time = future.index[step]
        is_on_time = row_time == time if tolerance is None else abs(row_time - time) < tolerance
        if not is_on_time and row_time > time:
            _refuse(f"The future inputs have no row for {_format_time(times, step)}. Add that row", step)
        if not is_on_time:
            _refuse(
                f"The future inputs have a row for {_format_time(future.index, step)}, but the next time of "
                f"{y.name} is {_format_time(times, step)}. Remove that row",
                step,
            )
        if is_missing[step].any():
            names = " or ".join(str(name) for name in future.columns[is_missing[step]])
            _refuse(
                f"The future inputs have no value of {names} for {_format_time(times, step)}. Fill that in",
                step,
            )


def _refuse(message: str, complete_steps: int) -> NoReturn:
    """Stop with this message. If some steps before the fault are complete, also offer to forecast those."""
    if complete_steps:
        message += f", or stop before it with --steps {complete_steps}"
    raise click.ClickException(f"{message}.")


def _format_time(times: pd.Index, position: int) -> str:
    """Return one of the times as a file would show it. A number gets its column's name: "Year 2020"."""
    text = times.astype(str)[position]
    times_are_numbers = times.dtype.kind in "iuf"
    if times_are_numbers:
        return f"{times.name or 'row'} {text}"
    return text
