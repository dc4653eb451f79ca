"""Calendars: endless rising sequences of times, numbered by whole positions."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.zones import DAY, WEEK, from_wall_clock, wall_clock, wall_clock_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

Unit = Literal["us", "ns"]

LAST_DATE = int(np.datetime64("9999-12-31", "us").astype(np.int64))
"""Python's dates end here, and with them pandas' printing and time zones."""

WORKING_WEEKS = (4, 5, 6)
"""With this many open days a week, a whole day that is absent is taken for a holiday."""


class Calendar:
    """The times at which a series can have a row. A calendar's fields are plain values that can be saved."""

    has_pattern = False
    """Whether it leaves out times, such as Sundays, at which a row might still occur now and then."""

    has_holidays = False
    """Whether it is one of working days."""

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """The time at each position."""
        raise NotImplementedError

    def nearest(self, index: pd.Index) -> Indices:
        """The position that is nearest to each time of a rising index."""
        raise NotImplementedError

    @property
    def spacing(self) -> Any:
        """The shortest step from one position to the next: a number or a Timedelta."""
        raise NotImplementedError

    def nominal(self, index: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """The calendar's own time for each of these, which may be a little early or late."""
        return self.times(self.nearest(index), index.tz)


@dataclass(frozen=True)
class Numbers(Calendar):
    """Evenly spaced numbers."""

    origin: float
    step: float

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        values = self.origin + self.step * positions
        if isinstance(self.step, int):
            return pd.Index(values)
        return pd.Index(np.round(values, 10 - int(np.log10(self.step))))  # 0.3, not 0.30000000000000004

    def nearest(self, index: pd.Index) -> Indices:
        values = index.to_numpy(dtype=np.int64 if index.dtype.kind in "iu" else float)
        return np.rint((values - self.origin) / self.step).astype(np.intp)

    @property
    def spacing(self) -> float:
        return self.step


@dataclass(frozen=True)
class Elapsed(Calendar):
    """Equal steps of elapsed time, whatever the local clock does. `origin` and `step` count in `unit`."""

    origin: int
    step: float
    unit: Unit
    dated: bool

    @classmethod
    def through(cls, time: pd.Timestamp | pd.Timedelta, step: pd.Timedelta) -> "Elapsed":
        """The calendar with this step that holds this time."""
        moment = time.to_numpy()
        fine = step.nanoseconds or moment != time.as_unit("us").to_numpy()
        unit: Unit = "ns" if fine else "us"
        origin = int(time.as_unit(unit).to_numpy().astype(np.int64))
        return cls(origin, step // pd.Timedelta(1, unit), unit, isinstance(time, pd.Timestamp))

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        latest = self.origin + self.step * int(positions.max(initial=0))
        if self.unit == "us":
            check_reach(latest)
        elif latest > np.iinfo(np.int64).max:
            raise InputError("Times in nanoseconds end in the year 2262. Ask for fewer steps.")
        elapsed = self.step * positions
        if not isinstance(self.step, int):
            elapsed = np.rint(elapsed).astype(np.int64)
        if not self.dated:
            return pd.TimedeltaIndex((self.origin + elapsed).view(f"timedelta64[{self.unit}]"))
        times = pd.DatetimeIndex((self.origin + elapsed).view(f"datetime64[{self.unit}]"))
        return times if zone is None else times.tz_localize(UTC).tz_convert(zone)

    def nearest(self, index: pd.Index) -> Indices:
        return np.rint((index.as_unit(self.unit).asi8 - self.origin) / self.step).astype(np.intp)

    @property
    def spacing(self) -> pd.Timedelta:
        return pd.Timedelta(np.timedelta64(round(self.step), self.unit))


@dataclass(frozen=True)
class Repeating(Calendar):
    """Times on the local clock that repeat after whole days: each midnight, or a week's opening hours.

    `slots` holds the times within one cycle of `length`. Both count microseconds, and cycles begin in 1970.
    """

    length: int
    slots: tuple[int, ...]

    @classmethod
    def through(cls, time: pd.Timestamp, step: int) -> "Repeating":
        """The calendar that holds this time, with a step that is whole days or that divides a day."""
        clock = wall_clock_of(time)
        length = max(step, DAY)
        return cls(length, tuple(range(clock % step, length, step)))

    @property
    def has_pattern(self) -> bool:  # type: ignore[override]
        return bool(np.ptp(self._steps))

    @property
    def has_holidays(self) -> bool:  # type: ignore[override]
        return self.length == WEEK and len(np.unique(np.array(self.slots) // DAY)) in WORKING_WEEKS

    @property
    def times_of_day(self) -> Indices:
        return np.unique(np.array(self.slots) % DAY)

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        cycles, slots = np.divmod(positions, len(self.slots))
        check_reach(int(cycles.max(initial=0)) * self.length + self.slots[-1])
        return from_wall_clock(cycles * self.length + np.array(self.slots)[slots], zone)

    def nearest(self, index: pd.Index) -> Indices:
        cycles, within = np.divmod(wall_clock(index), self.length)
        with_neighbours = np.array([self.slots[-1] - self.length, *self.slots, self.slots[0] + self.length])
        return cycles * len(self.slots) + nearest_of(with_neighbours, within) - 1

    @property
    def spacing(self) -> pd.Timedelta:
        return pd.Timedelta(np.timedelta64(self._steps.min(), "us"))

    @property
    def _steps(self) -> Indices:
        return np.diff([*self.slots, self.slots[0] + self.length])


def nearest_of(rising: np.ndarray, values: np.ndarray) -> Indices:
    """The place in a rising array of the entry that is nearest to each value."""
    above = np.searchsorted(rising, values).clip(max=len(rising) - 1)
    below = (above - 1).clip(min=0)
    return np.where(values - rising[below] < rising[above] - values, below, above)


def check_reach(latest: float) -> None:
    """Refuse a time, in microseconds from 1970, that no date can hold."""
    if latest > LAST_DATE:
        raise InputError(
            "That many steps lead past the year 9999, where dates end. Ask for fewer, or pass only the "
            "series' values, so that rows are counted."
        )
