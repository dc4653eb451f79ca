"""Checking the data that a user gives to a forecaster, and keeping it as a record of experiments."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.columns import Columns
from neurolab_ro.forecast.experiment import Experiment, explicit_times
from neurolab_ro.series.time_axis.dates import (
    in_time_order,
    in_time_order_together,
    index_of,
    is_dated,
    is_explicit_time_index,
)
from neurolab_ro.series.time_axis.matching import check_zones, rows_at
from neurolab_ro.series.time_axis.season_clocks import wrap_negative_times
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.data import is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

MIN_MATCHING_ROWS = 8
"""Rows without times are recognised only if this many equal the fitted ones. Fewer could match by chance."""
MAX_STARTS_TO_TRY = 1000
"""At most this many places are tried for such a match, which keeps the search short if values repeat."""


class OutputsAndInputs(NamedTuple):
    """The outputs and the inputs of one experiment."""

    y: Any
    u: Any


@dataclass(frozen=True, eq=False)
class Record:
    """The experiments that a forecaster learns from. It forecasts from the end of the last one."""

    outputs: Columns
    inputs: Columns
    experiments: list[Experiment]

    @classmethod
    def from_data(cls, y: Any, u: Any) -> Self:
        """Check the user's outputs y and inputs u, which may be lists of experiments, and record them."""
        if y is None:
            raise InputError("y is None. Pass the series to forecast first, and then any inputs.")
        pairs = [OutputsAndInputs(*in_time_order_together(pair.y, pair.u)) for pair in pair_experiments(y, u)]
        outputs = Columns.from_values("y", pairs[0].y)
        inputs = Columns.from_inputs([pair.u for pair in pairs])
        empty_record = cls(outputs, inputs, experiments=[])
        tables = [empty_record.read(pair.y, pair.u) for pair in pairs]
        indexes = [index_of(pair.y) for pair in pairs]
        return replace(empty_record, experiments=_lay_out_experiments(tables, indexes))

    @property
    def lengths(self) -> list[int]:
        """Return the number of rows in each experiment."""
        return [len(experiment.y) for experiment in self.experiments]

    @property
    def timeline(self) -> Timeline | None:
        """Return the timeline of the last experiment, which a forecast continues."""
        return self.experiments[-1].timeline

    @property
    def shares_calendar(self) -> bool:
        """Return whether every experiment has dates on the same kind of grid."""
        for experiment in self.experiments:
            if self.timeline is None or experiment.timeline is None:
                return False
            if not experiment.timeline.shares_calendar(self.timeline):
                return False
        return True

    def read_experiment(self, y: Any, u: Any) -> Experiment:
        """Check other rows of the same outputs and inputs, and return them as an experiment."""
        y, u = in_time_order_together(y, u)
        tables = self.read(y, u)
        experiment = Experiment.from_tables(tables.y, tables.u, index_of(y), self.timeline)
        self._check_time_step(experiment.timeline)
        return experiment

    def read(self, y: Any, u: Any) -> OutputsAndInputs:
        """Check simultaneous outputs and inputs, and return them as two tables in time order."""
        y, u = in_time_order_together(y, u)
        y_table = self.outputs.read("y", y)
        if y_table.size == 0:
            raise InputError("y is empty. Give at least one row.")
        u = _inputs_at_times_of(y, u)
        u_table = self.read_inputs("u", u, len(y_table), reason=f"y has {len(y_table)}")
        return OutputsAndInputs(y_table, u_table)

    def read_inputs(self, name: str, u: Any, rows: int, reason: str, gaps: bool = True) -> Array:
        """Check inputs that must have this many rows, and return them as a table.

        Error messages call the inputs by `name`, and give the `reason` why so many rows are needed.
        """
        if self.inputs.count == 0:
            if u is not None and np.size(u) > 0:
                raise InputError(f"This model was fitted without inputs, so leave {name} out.")
            return np.empty((rows, 0))
        if u is None:
            raise InputError(f"This model has inputs, and {name} is missing. Give {rows} rows of them.")
        table = self.inputs.read(name, u, gaps)
        if len(table) != rows:
            raise InputError(f"{name} has {len(table)} rows, but {reason}. Give {rows} rows.")
        return table

    def read_future_inputs(self, u_future: Any, steps: int) -> Array:
        """Check the inputs of the next `steps` rows. If they have times, the rows are picked by those."""
        u_future = in_time_order(u_future)
        index = index_of(u_future)
        has_times = index is not None and len(index) > 0 and is_explicit_time_index(index)
        if has_times and self.inputs.count > 0 and self.timeline is not None:
            future_times = self.timeline.future(steps)
            tolerance = self.timeline.grid.tolerance
            rows = rows_at("u_future", index, future_times, "the forecast needs", tolerance)
            if rows is not None:
                u_future = u_future.iloc[rows]
        return self.read_inputs("u_future", u_future, steps, f"{steps} steps were asked for", gaps=False)

    def season_clock(self, experiment: Experiment, rows: Indices, period: float) -> Array:
        """Return the time t of these rows, such that `season_slot(t, period)` is their place in the season.

        The rows may lie outside the experiment. t is 0 at the first row of the last experiment, and is
        never negative. An experiment without dates counts rows from its own start.
        """
        if experiment.timeline is None:
            return wrap_negative_times(np.asarray(rows, dtype=float), period)
        return experiment.timeline.season_clock(rows, period, self.timeline)

    def find_start_row(self, y: Array, index: pd.Index | None) -> int | None:
        """Return the row of the last experiment at which y begins, or None if that cannot be told.

        The times in the index are tried first, and then the values. The row is negative if y begins before
        that experiment does.
        """
        if self.timeline is not None:
            times = explicit_times(index)
            rows = None if times is None else self.timeline.rows(times[:2])
            if rows is not None:
                return int(rows[0])
        return _find_matching_values(y, self.experiments[-1].y)

    def _check_time_step(self, timeline: Timeline | None) -> None:
        """Raise an error if these dates have a step that none of the fitted experiments has."""
        if timeline is None or self.timeline is None:
            return
        if not (is_dated(self.timeline.index) and is_dated(timeline.index)):
            return
        check_zones("y", timeline.index, self.timeline.index)
        for experiment in self.experiments:
            if experiment.timeline is not None and timeline.has_step_of(experiment.timeline):
                return
        raise InputError(
            f"The rows of y are {timeline.shortest_step} apart, and the model was fitted on "
            f"rows {self.timeline.shortest_step} apart. Resample y to that step."
        )


def pair_experiments(y: Any, u: Any) -> list[OutputsAndInputs]:
    """Return the outputs and the inputs of each experiment, whether the user gave one or a list of them."""
    if not is_several(y):
        if is_several(u):
            raise InputError(
                "u is a list of arrays, which means several experiments. Stack inputs as columns."
            )
        return [OutputsAndInputs(y, u)]
    if u is None:
        return [OutputsAndInputs(outputs, None) for outputs in y]
    if not is_several(u) or len(u) != len(y):
        raise InputError(f"y is a list of {len(y)} experiments, so u must be a list of {len(y)} too.")
    return [OutputsAndInputs(outputs, inputs) for outputs, inputs in zip(y, u, strict=True)]


def _lay_out_experiments(tables: list[OutputsAndInputs], indexes: list[pd.Index | None]) -> list[Experiment]:
    """Return an experiment for each pair of tables, at the times of its index.

    The longest experiment shows the calendar best. A shorter one borrows that calendar if its times are of
    the same type, and its index states no frequency of its own.
    """
    longest = int(np.argmax([len(table.y) for table in tables]))
    reference = Experiment.from_tables(tables[longest].y, tables[longest].u, indexes[longest])
    experiments = []
    for k, (table, index) in enumerate(zip(tables, indexes, strict=True)):
        if k == longest:
            experiments.append(reference)
            continue
        has_same_type = index is not None and index.dtype == reference.index.dtype
        has_own_frequency = getattr(index, "freq", None) is not None
        preferred_grid = reference.timeline if has_same_type and not has_own_frequency else None
        experiments.append(Experiment.from_tables(table.y, table.u, index, preferred_grid))
    return experiments


def _inputs_at_times_of(y: Any, u: Any) -> Any:
    """Return the rows of u at the times of y. Inputs with no times of their own are returned as they are."""
    y_index = index_of(y)
    u_index = index_of(u)
    if y_index is None or u_index is None:
        return u
    if y_index.equals(u_index) or not is_explicit_time_index(u_index):
        return u
    rows = rows_at("u", u_index, y_index, "y has")
    if rows is None:
        raise InputError("y and u have different indexes. Align them, so that each row is one time.")
    return u.iloc[rows]


def _find_matching_values(y: Array, fitted_y: Array) -> int | None:
    """Return the first row from which `fitted_y` holds the same values as y, or None if there is none."""
    first_measured = int(np.isnan(y[:, 0]).argmin())
    possible_starts = np.flatnonzero(fitted_y[first_measured:, 0] == y[first_measured, 0])
    rows_needed = min(len(y), MIN_MATCHING_ROWS)
    for start in possible_starts[:MAX_STARTS_TO_TRY]:
        overlap = fitted_y[start : start + len(y)]
        if len(overlap) >= rows_needed and np.array_equal(overlap, y[: len(overlap)], equal_nan=True):
            return int(start)
    return None
