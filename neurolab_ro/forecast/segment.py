"""A segment is a block of consecutive rows of one experiment, with its outliers already handled."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

SeasonClock = Callable[[Indices, float], Array]
"""Given some row numbers and a period, a season clock returns the times that place them in the season."""
OUTPUT_FIELDS = ("raw_y", "y", "y_when_newest", "y_one_row_later")
INPUT_FIELDS = ("raw_u", "u")


@dataclass(frozen=True, eq=False)
class Segment:
    """Consecutive rows of outputs y and inputs u, in the user's units.

    A sudden jump may be an outlier or a new level, and only the rows after it can tell which. A segment
    therefore holds several versions of y, one for each stage of knowledge. They differ only at outliers.
    """

    raw_y: Array
    """These are the outputs as the user gave them. Errors are always measured against these."""
    y: Array
    """These are the outputs that the networks learn from. An outlier may be clipped here, or made a gap."""
    y_when_newest: Array
    """This is each output as a forecast reads it while it is the newest row, with no later row known."""
    y_one_row_later: Array
    """This is each output as a forecast reads it when exactly one later row is known."""
    raw_u: Array
    """These are the inputs as the user gave them."""
    u: Array
    """These are the inputs that the networks learn from. A stray value may be clipped here."""
    clock: SeasonClock
    first_row: int = 0
    """This is the number of the segment's first row, among the rows that the clock counts."""

    @classmethod
    def from_raw(cls, y: Array, u: Array, clock: SeasonClock, first_row: int = 0) -> Self:
        """Return a segment in which no value is treated as an outlier."""
        return cls(
            raw_y=y, y=y, y_when_newest=y, y_one_row_later=y, raw_u=u, u=u, clock=clock, first_row=first_row
        )

    def season_times(self, period: float, by_calendar: bool = True) -> Array:
        """Return the time of each row for a season of this period, by the calendar or by counting rows."""
        rows = self.first_row + np.arange(len(self.y))
        if by_calendar:
            return self.clock(rows, period)
        return rows.astype(float)

    def with_outputs(self, y: Array) -> Self:
        """Return a copy in which the networks see these outputs, whichever row is the newest."""
        return replace(self, y=y, y_when_newest=y, y_one_row_later=y)

    def as_known_at(self, origin: int) -> Self:
        """Return a copy whose last two rows before the origin are as a forecast from there reads them."""
        y = self.y.copy()
        y[origin - 2] = self.y_one_row_later[origin - 2]
        y[origin - 1] = self.y_when_newest[origin - 1]
        return self.with_outputs(y)

    def slice_rows(self, begin: int, end: int | None = None) -> Self:
        """Return the rows from `begin` up to, but not including, `end`."""
        tables = {name: getattr(self, name)[begin:end] for name in OUTPUT_FIELDS + INPUT_FIELDS}
        return replace(self, first_row=self.first_row + begin, **tables)

    def with_future_inputs(self, u: Array) -> Self:
        """Return a longer segment, whose added rows have these inputs and NaN for their outputs."""
        unknown_y = np.full((len(u), self.y.shape[1]), np.nan)
        tables: dict[str, Any] = {}
        for name in OUTPUT_FIELDS:
            tables[name] = np.vstack([getattr(self, name), unknown_y])
        for name in INPUT_FIELDS:
            tables[name] = np.vstack([getattr(self, name), u])
        return replace(self, **tables)

    def forecast_origin(self) -> int:
        """Return the first row that a forecast must predict. It follows the last row that has no gap."""
        complete_rows = np.flatnonzero(~np.isnan(self.y).any(axis=1))
        if len(complete_rows) == 0:
            raise InputError("Every one of the starting rows has a gap. Give at least one whole row.")
        return int(complete_rows[-1]) + 1

    def count_clipped_inputs(self) -> Indices:
        """Return the number of values of each input that were clipped."""
        is_clipped = np.abs(self.u - self.raw_u) > 0  # Unlike !=, this is false at a gap.
        return np.count_nonzero(is_clipped, axis=0)

    def has_only_one_version(self) -> bool:
        """Return whether the networks see the raw inputs, and the same outputs whichever row is newest."""
        return (
            np.array_equal(self.y, self.y_when_newest, equal_nan=True)
            and np.array_equal(self.y, self.y_one_row_later, equal_nan=True)
            and np.array_equal(self.u, self.raw_u, equal_nan=True)
        )


def stack_inputs(segments: list[Segment]) -> Array:
    """Return the inputs that the networks learn from, with the segments placed end to end."""
    return np.concatenate([segment.u for segment in segments])


def stack_outputs(segments: list[Segment]) -> Array:
    """Return the outputs that the networks learn from, with the segments placed end to end."""
    return np.concatenate([segment.y for segment in segments])
