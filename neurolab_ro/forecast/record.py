"""What a user measured, checked and laid out row by row; and results given back in the same form."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.series.time_axis.dates import (
    as_times,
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
from neurolab_ro.utils.validation import check_table


@dataclass(frozen=True)
class Columns:
    """The columns of y or of u: how many, their names if they had any, and whether they came as 1-D."""

    count: int
    names: list[Any] | None
    flat: bool

    @classmethod
    def of(cls, name: str, values: Any) -> Self:
        if values is None:
            return cls(0, None, False)
        given = values.columns if isinstance(values, pd.DataFrame) else [getattr(values, "name", None)]
        names = [label if isinstance(label, int | None) else str(label) for label in given]
        count = check_table(name, values, gaps=True).shape[1]
        return cls(count, None if index_of(values) is None else names, np.ndim(values) < 2)

    def labels(self, symbol: str) -> list[str]:
        """A name for each column: its own, or the symbol with a number."""
        plain = [symbol] if self.count == 1 else [f"{symbol}{k + 1}" for k in range(self.count)]
        return [
            own if isinstance(own, str) else other
            for own, other in zip(self.names or plain, plain, strict=True)
        ]

    def read(self, name: str, values: Any, gaps: bool = True) -> Array:
        """A table of these columns. Named ones are matched by name, in whatever order they come."""
        if isinstance(values, pd.DataFrame) and self.names and all(isinstance(n, str) for n in self.names):
            given = values.rename(columns=str)
            if absent := [label for label in self.names if label not in given]:
                raise InputError(f"{name} has no column {absent[0]!r}. The model was fitted on {self.names}.")
            values = values if list(given.columns) == self.names else given[self.names]
        return check_table(name, values, self.count, gaps)

    def wrap_output(self, values: Array, index: pd.Index | None) -> Any:
        """Values in the form in which these columns came: pandas given an index, and 1-D if they were."""
        if index is None:
            return values[:, 0] if self.flat else values
        if self.flat:
            return pd.Series(values[:, 0], index, name=self.names[0] if self.names else None)
        return pd.DataFrame(values, index, self.names)


@dataclass(frozen=True, eq=False)
class Record:
    """The experiments that a forecaster learns from. It forecasts from the end of the last."""

    outputs: Columns
    inputs: Columns
    experiments: list[Experiment]

    @classmethod
    def from_data(cls, y: Any, u: Any) -> Self:
        if y is None:
            raise InputError("y is None. Pass the series to forecast first, and then any inputs.")
        pairs = [in_time_order_together(*pair) for pair in paired(y, u)]
        record = cls(Columns.of("y", pairs[0][0]), Columns.of("u", pairs[0][1]), [])
        tables = [record.read(*pair) for pair in pairs]
        indexes = [index_of(outputs) for outputs, _ in pairs]

        # The longest experiment shows the calendar best, and shorter ones on the same clock borrow it.
        longest = max(range(len(pairs)), key=lambda k: len(tables[k][0]))
        model = Experiment.of(*tables[longest], indexes[longest])
        experiments = []
        for k, index in enumerate(indexes):
            same_clock = index is not None and index.dtype == model.index.dtype
            like = model.timeline if same_clock and getattr(index, "freq", None) is None else None
            experiments.append(model if k == longest else Experiment.of(*tables[k], index, like))
        return replace(record, experiments=experiments)

    def read_experiment(self, y: Any, u: Any) -> Experiment:
        """Other rows of the same outputs and inputs. Dates must have the step that the fitted ones have."""
        y, u = in_time_order_together(y, u)
        fitted = self.experiments[-1].timeline
        given = Experiment.of(*self.read(y, u), index_of(y), fitted)
        if fitted and given.timeline and is_dated(fitted.index) and is_dated(given.index):
            check_zones("y", given.index, fitted.index)
            if not any(
                each.timeline and given.timeline.has_step_of(each.timeline) for each in self.experiments
            ):
                raise InputError(
                    f"The rows of y are {given.timeline.shortest_step} apart, and the model was fitted on "
                    f"rows {fitted.shortest_step} apart. Resample y to that step."
                )
        return given

    def read(self, y: Any, u: Any) -> tuple[Array, Array]:
        """Simultaneous outputs and inputs in time order. Inputs with their own times are matched by them."""
        y, u = in_time_order_together(y, u)
        outputs = self.outputs.read("y", y)
        if not outputs.size:
            raise InputError("y is empty. Give at least one row.")
        own = index_of(y)
        other = index_of(u)
        if own is not None and other is not None and not own.equals(other) and is_explicit_time_index(other):
            rows = rows_at("u", other, own, "y has")
            if rows is None:
                raise InputError("y and u have different indexes. Align them, so that each row is one time.")
            u = u.iloc[rows]
        return outputs, self.read_inputs("u", u, len(outputs), f"y has {len(outputs)}")

    def read_inputs(self, name: str, u: Any, rows: int, because: str, gaps: bool = True) -> Array:
        if not self.inputs.count:
            if u is not None and np.size(u):
                raise InputError(f"This model was fitted without inputs, so leave {name} out.")
            return np.empty((rows, 0))
        if u is None:
            raise InputError(f"This model has inputs, and {name} is missing. Give {rows} rows of them.")
        inputs = self.inputs.read(name, u, gaps)
        if len(inputs) != rows:
            raise InputError(f"{name} has {len(inputs)} rows, but {because}. Give {rows} rows.")
        return inputs

    def future_inputs(self, u_future: Any, steps: int) -> Array:
        """The checked inputs of the next `steps` rows. If they have times, those rows are picked by them."""
        line = self.experiments[-1].timeline
        u_future = in_time_order(u_future)
        given = index_of(u_future)
        if self.inputs.count and line and given is not None and len(given) and is_explicit_time_index(given):
            rows = rows_at("u_future", given, line.future(steps), "the forecast needs", line.grid.tolerance)
            u_future = u_future if rows is None else u_future.iloc[rows]
        return self.read_inputs("u_future", u_future, steps, f"{steps} steps were asked for", gaps=False)

    @property
    def lengths(self) -> list[int]:
        """How many rows each experiment has."""
        return [len(each.y) for each in self.experiments]

    @property
    def shares_calendar(self) -> bool:
        """Whether every experiment has dates on the same kind of grid."""
        last = self.experiments[-1].timeline
        return all(
            last and each.timeline and each.timeline.shares_calendar(last) for each in self.experiments
        )

    def season_clock(self, experiment: Experiment, rows: Indices, period: float) -> Array:
        """The time t of these rows, such that `slot(t, period)` is their place in the season.

        The rows may lie outside the experiment. t is 0 at the first row of the last experiment, and is
        never negative. An experiment without dates counts rows from its own start.
        """
        if experiment.timeline is None:
            return wrap_negative_times(np.asarray(rows, dtype=float), period)
        return experiment.timeline.season_clock(rows, period, self.experiments[-1].timeline)

    def aligned_run(self, u: Any, y_start: Any) -> tuple[Any, Any]:
        """A simulation's inputs and first outputs in time order, with the inputs beginning where those do."""
        u = in_time_order(u)
        y_start = in_time_order(y_start)
        skipped = self._rows_before_the_run(index_of(u), index_of(y_start))
        return (u.iloc[skipped:] if skipped else u), y_start

    def run_index(self, of_u: pd.Index | None, of_start: pd.Index | None, rows: int) -> pd.Index | None:
        """The times of a simulation: those of its inputs, or else those of its first outputs, continued."""
        if self._rows_before_the_run(of_u, of_start):
            raise InputError("u begins before y_start. Cut u, so that both begin at the same time.")
        if of_u is not None or of_start is None:
            return of_u
        times = as_times(of_start)
        if not is_explicit_time_index(times):
            return pd.RangeIndex(rows)
        line = self._unbroken("y_start", times)
        return line.extended(rows - len(times)).index

    def _rows_before_the_run(self, of_u: pd.Index | None, of_start: pd.Index | None) -> int:
        """How many inputs come before the first output. Times that either skips or lacks are refused."""
        inputs = None if of_u is None else as_times(of_u)
        outputs = None if of_start is None else as_times(of_start)
        if outputs is not None and is_explicit_time_index(outputs) and len(outputs) > 1:
            self._unbroken("y_start", outputs)
        if inputs is None or len(inputs) < 2 or not is_explicit_time_index(inputs):
            return 0
        first = 0
        if outputs is not None and len(outputs) and is_explicit_time_index(outputs):
            rows = rows_at("u", inputs, outputs, "y_start has")
            first = 0 if rows is None else int(rows[0])
            if rows is not None and (np.diff(rows) > 1).any():
                raise InputError("u has rows between those of y_start. Give both the same step.")
        self._unbroken("u", inputs[first:])
        return first

    def _unbroken(self, name: str, times: pd.Index) -> Timeline:
        """The timeline of a simulation's rows, which may skip no time."""
        fitted = self.experiments[-1].timeline
        placed = fitted.place(times) if fitted else None
        line, rows = placed or Timeline.of(times)
        if rows[-1] >= len(times):
            skipped = line.index[np.argmax(rows != np.arange(len(rows)))]
            raise InputError(f"{name} has no row for {skipped}. A simulation needs one for every time.")
        return line

    def find_start_row(self, y: Array, index: pd.Index | None) -> int | None:
        """The row of the last experiment at which y begins, if its index or its values tell.

        The row is negative if y begins before that experiment does.
        """
        last = self.experiments[-1]
        if last.timeline and index is not None and is_explicit_time_index(times := as_times(index)):
            rows = last.timeline.rows(times[:2])
            if rows is not None:
                return int(rows[0])
        first = int(np.isnan(y[:, 0]).argmin())
        for start in np.flatnonzero(last.y[first:, 0] == y[first, 0])[:1000]:
            shared = last.y[start : start + len(y)]
            if len(shared) >= min(len(y), 8) and np.array_equal(shared, y[: len(shared)], equal_nan=True):
                return int(start)
        return None


def paired(y: Any, u: Any) -> list[tuple[Any, Any]]:
    """The outputs and inputs of each experiment."""
    if not is_several(y):
        if is_several(u):
            raise InputError(
                "u is a list of arrays, which means several experiments. Stack inputs as columns."
            )
        return [(y, u)]
    if u is not None and not (is_several(u) and len(u) == len(y)):
        raise InputError(f"y is a list of {len(y)} experiments, so u must be a list of {len(y)} too.")
    return list(zip(y, u or [None] * len(y), strict=True))
