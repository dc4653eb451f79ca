"""One output of a series as the direct networks see it, and the examples that they learn from.

A season of m rows has m *slots*, such as the seven days of the week. The *baseline* for a row is the median
of the last few known values in its slot of the longest season. With no season, it is the last known value.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from neurolab_ro.forecast.direct.layout import Layout
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.utils.types import Array, Indices

BASELINE_CYCLES = 7
"""The baseline is the median of this many cycles. Fewer follow a change sooner, and more are steadier."""


@dataclass(eq=False)
class SlotChain:
    """Links each row to the latest earlier row in the same slot. A row with none links to itself."""

    previous: Indices

    @classmethod
    def from_slots(cls, slots: Indices) -> "SlotChain":
        """Link the rows that lie in these slots.

        >>> SlotChain.from_slots(np.array([0, 1, 0, 1, 1])).previous
        array([0, 1, 0, 1, 3])
        """
        rows_by_slot = np.argsort(slots, kind="stable")
        is_same_slot = np.diff(slots[rows_by_slot]) == 0
        previous = np.arange(len(slots))
        previous[rows_by_slot[1:][is_same_slot]] = rows_by_slot[:-1][is_same_slot]
        return cls(previous)

    @cached_property
    def recent_rows(self) -> Indices:
        """Return, for each row, itself and the rows before it in its slot, with the latest first.

        Near the start, where the cycles run out, the list begins again at the row itself.
        """
        own_rows = np.arange(len(self.previous))
        columns = [own_rows]
        for _ in range(BASELINE_CYCLES - 1):
            earlier = self.previous[columns[-1]]
            columns.append(np.where(earlier == columns[-1], own_rows, earlier))
        return np.column_stack(columns)

    def latest_before(self, rows: Indices, origins: Indices) -> Indices:
        """Return the latest row before each origin that shares the slot of each row, or else the last row."""
        latest = self.previous[rows]
        pending = np.flatnonzero(latest >= origins)
        while len(pending) > 0:
            earlier = self.previous[latest[pending]]
            latest[pending] = np.where(earlier == latest[pending], origins[pending] - 1, earlier)
            pending = pending[latest[pending] >= origins[pending]]
        return latest


@dataclass(eq=False)
class History:
    """A series, its inputs and its times, from its first row to the last that is to be predicted.

    The values are divided by their typical distance from the baseline, so that features have about unit size.
    """

    layout: Layout
    z: Array
    """These are the values, with outliers clipped and gaps filled. Only those before an origin are known."""
    raw_z: Array
    """These are the values with the gaps filled, and with only the wildest outliers clipped."""
    spread: float
    """This is the standard deviation of z, and at least 1."""
    u: Array
    """These are the standardised inputs, which are known for every row. Each is 0 at its usual value."""
    special_days: Array
    """These are the standardised counts of special days in, before and after each row."""
    slots: dict[float, Indices]
    """For each period, this is the slot of each row."""
    chains: dict[float, SlotChain]
    times: pd.DatetimeIndex | None
    """This is the local time of each row, or None if the series has no calendar."""
    fitted_rows: int
    """The networks learn from this many rows. It decides how far back the features reach."""
    _medians: dict[float, Array] = field(default_factory=dict)

    def with_other_future(self, origin: int) -> "History":
        """Return a history that differs from this one in every value from the row `origin` on."""
        change = np.where(np.arange(len(self.z)) >= origin, self.spread, 0)
        return replace(self, z=self.z + change, raw_z=self.raw_z + change, _medians={})

    def slot_medians(self, period: float) -> Array:
        """Return the median of each row and the few before it in its slot."""
        if period not in self._medians:
            ordered = np.sort(self.z[self.chains[period].recent_rows], axis=1)
            self._medians[period] = ordered[:, BASELINE_CYCLES // 2]
        return self._medians[period]

    def departures(self, period: float | None = None) -> Array:
        """Return each value less the median of the earlier ones in its slot of this or the longest season."""
        if not self.layout.periods:
            return np.diff(self.z, prepend=self.z[0])
        if period is None:
            period = self.layout.periods[-1]
        return self.z - self.slot_medians(period)[self.chains[period].previous]


@dataclass(eq=False)
class Examples:
    """Questions of the form: what is the value in this row, if only the rows before this origin are known?"""

    history: History
    origins: Indices
    rows: Indices
    _latest: dict[float, Indices] = field(default_factory=dict)

    @classmethod
    def along(cls, history: History, runs: Runs) -> "Examples":
        """Return an example for each step of each run."""
        return cls(history, runs.origin_rows, runs.rows)

    @cached_property
    def ahead(self) -> Indices:
        """Return how many steps each row lies past its origin, counted from 0."""
        return self.rows - self.origins

    @cached_property
    def last_known(self) -> Indices:
        """Return the row just before each origin."""
        return self.origins - 1

    def latest_in_slot(self, period: float | None = None) -> Indices:
        """Return the last known row in the slot of each row, by default of the longest season."""
        if not self.history.layout.periods:
            return self.last_known
        if period is None:
            period = self.history.layout.periods[-1]
        if period not in self._latest:
            self._latest[period] = self.history.chains[period].latest_before(self.rows, self.origins)
        return self._latest[period]

    @cached_property
    def baseline(self) -> Array:
        """Return the plain forecast of each row, which the networks learn to correct."""
        periods = self.history.layout.periods
        typical_values = self.history.slot_medians(periods[-1]) if periods else self.history.z
        return typical_values[self.latest_in_slot()]
