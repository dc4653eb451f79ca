"""One experiment, laid out row by row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import (
    as_times,
    is_dated,
    is_explicit_time_index,
)
from neurolab_ro.series.time_axis.matching import check_zones
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags, Indices


@dataclass(frozen=True, eq=False)
class Experiment:
    """One stretch of time. A time that the index skips is a row of NaN; `wrong` marks dropped outliers."""

    y: Array
    u: Array
    timeline: Timeline | None
    wrong: Flags

    @classmethod
    def of(cls, y: Array, u: Array, index: pd.Index | None, like: Timeline | None = None) -> Self:
        """These rows, at the times of an index. They lie on the grid of `like` if they fit it."""
        timeline, rows = (None, np.arange(len(y))) if index is None else _laid_out(index, like)
        y = spread_out(y, rows)
        return cls(y, spread_out(u, rows), timeline, np.zeros(y.shape, dtype=bool))

    @property
    def index(self) -> pd.Index:
        return self.timeline.index if self.timeline else pd.RangeIndex(len(self.y))

    def future(self, steps: int) -> pd.Index:
        return (
            self.timeline.future(steps) if self.timeline else pd.RangeIndex(len(self.y), len(self.y) + steps)
        )

    def trusted(self) -> tuple[Array, Array]:
        """The outputs, with the wrong ones made gaps, and the inputs."""
        return np.where(self.wrong, np.nan, self.y), self.u

    def followed_by(self, y: Array, u: Array, index: pd.Index | None) -> Self:
        """With further rows, which an index places in time."""
        timeline, rows = self._continued(len(y), index)
        y = np.vstack([self.y, spread_out(y, rows)])
        u = np.vstack([self.u, spread_out(u, rows)])
        return type(self)(y, u, timeline, np.pad(self.wrong, [(0, rows[-1] + 1), (0, 0)]))

    def _continued(self, count: int, index: pd.Index | None) -> tuple[Timeline | None, Indices]:
        """The timeline with further rows, and how far past the present end each of those lies."""
        times = None if index is None else as_times(index)
        if self.timeline is None or times is None or not is_explicit_time_index(times):
            return self.timeline and self.timeline.extended(count), np.arange(count)
        check_zones("the new rows", times, self.index)
        longer = self.timeline.followed_by(times)
        if longer is None:
            following = self.future(2).astype(str)
            raise InputError(
                f"The new rows run from {times[0]} to {times[-1]}, but the next time is {following[0]}, "
                f"and then {following[1]}. Give rows that go on in that way, or fit a new model if the "
                "series now has other times."
            )
        timeline, rows = longer
        is_known = np.isfinite(self.y).sum(axis=1) > 0
        is_known[-1] = True  # The last row was given, even if it has no value.
        timeline.check_unchanged(np.flatnonzero(is_known), rows)
        return timeline, rows - len(self.y)


def _laid_out(index: pd.Index, like: Timeline | None) -> tuple[Timeline, Indices]:
    """An index on the grid of another timeline if it has dates that fit there, and else on its own."""
    placed = like.place(index) if like and is_dated(like.index) and is_dated(index) else None
    return placed or Timeline.of(index)


def spread_out(values: Array, rows: Indices) -> Array:
    """A table in which the values stand at the given rows, with NaN between them."""
    full = np.full((rows[-1] + 1, values.shape[1]), np.nan)
    full[rows] = values
    return full
