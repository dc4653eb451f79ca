"""One unbroken run of rows, as a forecaster reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

Clock = Callable[[Indices, float], Array]
"""Given some rows and a period, the times that place those rows in the season."""
OUTPUTS = ("given", "y", "newest", "second_newest")
INPUTS = ("given_u", "u")


@dataclass(frozen=True, eq=False)
class Stretch:
    """Outputs and inputs in the user's units. The tables of each differ only at outliers."""

    given: Array
    """The outputs as the user gave them. Errors are always measured against these."""
    y: Array
    """The outputs that the networks learn from. An outlier may be bounded here, or made a gap."""
    newest: Array
    """Each output as a forecast reads it while it is the newest row, and the next row is not yet known."""
    second_newest: Array
    """The same, while one more row is known."""
    given_u: Array
    u: Array
    """The inputs that the networks learn from, in which a stray value may be bounded."""
    clock: Clock
    first_row: int = 0
    """Where the stretch begins, in the rows that the clock counts."""

    def times(self, period: float, by_calendar: bool = True) -> Array:
        """The time of each row within a season of this period."""
        rows = self.first_row + np.arange(len(self.y))
        return self.clock(rows, period) if by_calendar else rows.astype(float)

    @classmethod
    def as_given(cls, y: Array, u: Array, clock: Clock, first_row: int = 0) -> Self:
        """A stretch in which every value is believed."""
        return cls(y, y, y, y, u, u, clock, first_row)

    def reading(self, y: Array) -> Self:
        """With these outputs for the networks, whichever row is the newest."""
        return replace(self, y=y, newest=y, second_newest=y)

    def cut(self, begin: int, end: int | None = None) -> Self:
        """The rows from `begin` up to `end`."""
        tables = {name: getattr(self, name)[begin:end] for name in OUTPUTS + INPUTS}
        return replace(self, first_row=self.first_row + begin, **tables)

    def continued(self, u: Array) -> Self:
        """With further rows, of which only the inputs are known."""
        unknown = np.full((len(u), self.y.shape[1]), np.nan)
        tables: dict[str, Any] = {name: np.vstack([getattr(self, name), unknown]) for name in OUTPUTS}
        tables |= {name: np.vstack([getattr(self, name), u]) for name in INPUTS}
        return replace(self, **tables)

    def measured_rows(self) -> int:
        """How many rows there are up to the last one without a gap."""
        seen = np.flatnonzero(~np.isnan(self.y).any(axis=1))
        if not len(seen):
            raise InputError("Every one of the starting rows has a gap. Give at least one whole row.")
        return int(seen[-1]) + 1

    def stray_inputs(self) -> Indices:
        """For each input, how many of its values were bounded."""
        return np.count_nonzero(np.abs(self.u - self.given_u) > 0, axis=0)
