"""Calendars: endless rising sequences of times, which are numbered by whole positions.

A calendar converts in both directions. `times` gives the time at each position, and `nearest_positions` gives
the position of each time. Two more calendars have files of their own, months.py and frequencies.py.
"""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import numbers_of
from neurolab_ro.series.time_axis.units import DAY, WEEK
from neurolab_ro.series.time_axis.zones import from_wall_clock, wall_clock, wall_clock_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

Unit = Literal["us", "ns"]

LAST_DATE = int(np.datetime64("9999-12-31", "us").astype(np.int64))
"""Python's dates end here, and with them pandas' printing and time zones."""

WORKING_WEEK_LENGTHS = (4, 5, 6)
"""In a week with this many open days, a whole day that is absent is taken for a holiday."""

DIGITS_BELOW_STEP = 10
"""A fractional time is rounded this many digits below its step, so that 0.30000000000000004 becomes 0.3."""


class Calendar:
    """The times at which a series can have a row. A calendar's fields are plain values that can be saved."""

    @property
    def has_pattern(self) -> bool:
        """Return whether it leaves out times, such as Sundays, that might still have a row now and then."""
        return False

    @property
    def has_holidays(self) -> bool:
        """Return whether it is a calendar of working days, some of which may be holidays."""
        return False

    @property
    def spacing(self) -> Any:
        """Return the shortest step from one position to the next, as a number or a Timedelta."""
        raise NotImplementedError

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the time at each position."""
        raise NotImplementedError

    def nearest_positions(self, index: pd.Index) -> Indices:
        """Return the position that is nearest to each time of a rising index."""
        raise NotImplementedError

    def nominal_times(self, index: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """Return the calendar's exact time for each of these times, which may be a little early or late."""
        return self.times(self.nearest_positions(index), index.tz)


@dataclass(frozen=True)
class Numbers(Calendar):
    """Evenly spaced numbers. The time at position k is origin + k·step."""

    origin: float
    step: float

    @property
    def spacing(self) -> float:
        return self.step

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the number at each position. Numbers have no zone."""
        values = self.origin + self.step * positions
        if isinstance(self.step, int):
            return pd.Index(values)
        decimals = DIGITS_BELOW_STEP - int(np.log10(self.step))
        return pd.Index(np.round(values, decimals))

    def nearest_positions(self, index: pd.Index) -> Indices:
        return np.rint((numbers_of(index) - self.origin) / self.step).astype(np.intp)


@dataclass(frozen=True)
class Elapsed(Calendar):
    """Equal steps of elapsed time, whatever the local clock does.

    The time at position k is origin + k·step, counted in `unit`. If `dated` is true, that is a date, counted
    from the start of 1970 in UTC. Otherwise it is a duration.
    """

    origin: int
    step: float
    unit: Unit
    dated: bool

    @classmethod
    def through(cls, time: pd.Timestamp | pd.Timedelta, step: pd.Timedelta) -> "Elapsed":
        """Return the calendar that passes through this time with this step."""
        time_has_nanoseconds = time.to_numpy() != time.as_unit("us").to_numpy()
        unit: Unit = "ns" if time_has_nanoseconds or step.nanoseconds > 0 else "us"
        origin = int(time.as_unit(unit).to_numpy().astype(np.int64))
        return cls(origin, step // pd.Timedelta(1, unit), unit, dated=isinstance(time, pd.Timestamp))

    @property
    def spacing(self) -> pd.Timedelta:
        return pd.Timedelta(np.timedelta64(round(self.step), self.unit))

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the date or the duration at each position."""
        latest = self.origin + self.step * int(positions.max(initial=0))
        if self.unit == "us":
            check_date_in_range(latest)
        elif latest > np.iinfo(np.int64).max:
            raise InputError("Times in nanoseconds end in the year 2262. Ask for fewer steps.")
        elapsed = self.step * positions
        if not isinstance(self.step, int):
            elapsed = np.rint(elapsed).astype(np.int64)
        ticks = self.origin + elapsed
        if not self.dated:
            return pd.TimedeltaIndex(ticks.view(f"timedelta64[{self.unit}]"))
        times = pd.DatetimeIndex(ticks.view(f"datetime64[{self.unit}]"))
        return times if zone is None else times.tz_localize(UTC).tz_convert(zone)

    def nearest_positions(self, index: pd.Index) -> Indices:
        ticks = index.as_unit(self.unit).asi8  # `asi8` is pandas' name for the times as 64-bit integers.
        return np.rint((ticks - self.origin) / self.step).astype(np.intp)


@dataclass(frozen=True)
class Repeating(Calendar):
    """Times on the local clock that repeat after whole days, such as each midnight or a week's opening hours.

    `length` is the length of one cycle, and `slots` holds the times within it. Both count microseconds, and
    the first cycle begins with 1970. For 09:00 and 15:00 every day, they are DAY and (9·HOUR, 15·HOUR).
    """

    length: int
    slots: tuple[int, ...]

    @classmethod
    def through(cls, time: pd.Timestamp, step: int) -> "Repeating":
        """Return the calendar through this time, with a step that is whole days or that divides a day."""
        length = max(step, DAY)
        first_slot = wall_clock_of(time) % step
        return cls(length, tuple(range(first_slot, length, step)))

    @property
    def has_pattern(self) -> bool:
        return bool(np.ptp(self._steps) > 0)

    @property
    def has_holidays(self) -> bool:
        if self.length != WEEK:
            return False
        open_days = np.unique(np.array(self.slots) // DAY)
        return len(open_days) in WORKING_WEEK_LENGTHS

    @property
    def spacing(self) -> pd.Timedelta:
        return pd.Timedelta(np.timedelta64(self._steps.min(), "us"))

    @property
    def times_of_day(self) -> Indices:
        """Return the different times of day that occur, in microseconds from midnight."""
        return np.unique(np.array(self.slots) % DAY)

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the time at each position. The positions run through the slots, cycle after cycle."""
        cycles, slot_numbers = np.divmod(positions, len(self.slots))
        last_cycle = int(cycles.max(initial=0))
        check_date_in_range(last_cycle * self.length + self.slots[-1])
        clock = cycles * self.length + np.array(self.slots)[slot_numbers]
        return from_wall_clock(clock, zone)

    def nearest_positions(self, index: pd.Index) -> Indices:
        """Return the nearest position to each time. It may belong to the cycle before or the cycle after."""
        cycles, time_in_cycle = np.divmod(wall_clock(index), self.length)
        last_of_previous_cycle = self.slots[-1] - self.length
        first_of_next_cycle = self.slots[0] + self.length
        candidates = np.array([last_of_previous_cycle, *self.slots, first_of_next_cycle])
        slot_numbers = search_nearest(candidates, time_in_cycle) - 1
        return cycles * len(self.slots) + slot_numbers

    @property
    def _steps(self) -> Indices:
        """Return the time from each slot to the next, and from the last to the first of the next cycle."""
        return np.diff([*self.slots, self.slots[0] + self.length])


def search_nearest(rising: np.ndarray, values: np.ndarray) -> Indices:
    """Return the place of the entry that is nearest to each value, by binary search in a rising array."""
    above = np.searchsorted(rising, values).clip(max=len(rising) - 1)
    below = (above - 1).clip(min=0)
    below_is_nearer = values - rising[below] < rising[above] - values
    return np.where(below_is_nearer, below, above)


def check_date_in_range(time: float) -> None:
    """Refuse a time, in microseconds from 1970, that no date can hold."""
    if time > LAST_DATE:
        raise InputError(
            "That many steps lead past the year 9999, where dates end. Ask for fewer, or pass only the "
            "series' values, so that rows are counted."
        )
