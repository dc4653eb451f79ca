"""The calendar that an index names itself, through its `freq`."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Elapsed, Repeating, check_reach, nearest_of
from neurolab_ro.series.time_axis.zones import DAY, from_wall_clock, wall_clock, wall_clock_of
from neurolab_ro.utils.types import Indices

SAMPLE_ROWS = 400
SAMPLE_YEARS = 12
"""A frequency's pattern is read off this many of its times, or these years of them if that is less."""


@dataclass(frozen=True)
class Frequency(Calendar):
    """A pandas offset, by its class's `name` and its `settings`. Position 0 is the local time `origin`."""

    name: str
    settings: dict[str, Any]
    origin: int

    @classmethod
    def through(cls, time: pd.Timestamp, offset: pd.offsets.BaseOffset) -> Self:
        settings = {"n": offset.n, "normalize": offset.normalize}
        for name, value in offset.kwds.items():
            settings |= _plain_settings(name, value)
        if workdays := offset.kwds.get("calendar"):  # It holds the weekmask and the holidays that count.
            settings["weekmask"] = "".join("1" if is_open else "0" for is_open in workdays.weekmask)
            settings["holidays"] = [str(day) for day in workdays.holidays]
        return cls(type(offset).__name__, settings, wall_clock_of(time))

    @cached_property
    def offset(self) -> pd.offsets.BaseOffset:
        settings = dict(self.settings)
        if "offset" in settings:
            settings["offset"] = pd.Timedelta(seconds=settings["offset"]).to_pytimedelta()
        if self.name not in pd.offsets.__all__:
            raise ValueError(f"pandas has no frequency {self.name}")
        return getattr(pd.offsets, self.name)(**settings)

    @property
    def has_holidays(self) -> bool:  # type: ignore[override]
        return isinstance(self.offset, pd.offsets.BusinessDay | pd.offsets.BusinessHour)

    @cached_property
    def sample(self) -> pd.DatetimeIndex:
        """Enough of its times to show its pattern."""
        step = self._walk(self.offset, 2)[-1] - self.origin
        count = np.clip(SAMPLE_YEARS * 365 * DAY // step, 3, SAMPLE_ROWS)
        return from_wall_clock(self._walk(self.offset, count), None)

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        ahead = int(positions.max(initial=0))
        behind = -int(positions.min(initial=0))
        if ahead >= len(self.sample):
            check_reach(self.origin + (ahead + 1) * self._mean_step)
        clock = np.concatenate([self._walk(-self.offset, behind)[:0:-1], self._walk(self.offset, ahead)])
        return from_wall_clock(clock[positions + behind], zone)

    def nearest(self, index: pd.Index) -> Indices:
        clock = wall_clock(index)
        first, last = ((clock[[0, -1]] - self.origin) / self._mean_step).astype(int)
        margin = 2
        while True:  # The mean step only estimates the positions. Each round looks four times as far.
            positions = np.arange(first - margin, last + margin)
            times = wall_clock(self.times(positions, None))
            if times[0] <= clock[0] and clock[-1] <= times[-1]:
                return positions[nearest_of(times, clock)]
            margin = 4 * margin + (last - first) // 10

    @property
    def spacing(self) -> pd.Timedelta:
        return (self.sample[1:] - self.sample[:-1]).min()

    def nominal(self, index: pd.DatetimeIndex) -> pd.DatetimeIndex:
        return index

    @property
    def _mean_step(self) -> float:
        return float(np.diff(wall_clock(self.sample)).mean())

    def _walk(self, offset: pd.offsets.BaseOffset, steps: int) -> Indices:
        """The origin, and the times that so many steps of an offset lead to."""
        start = pd.Timestamp(np.datetime64(self.origin, "us"))
        if not steps:
            return np.array([self.origin])
        # Going back from the opening hour, pandas names the closing hour of the day before.
        if offset.n < 0 and isinstance(offset, pd.offsets.BusinessHour):
            earlier = [start + offset * count + offset * 0 for count in range(steps + 1)]
            return np.array([wall_clock_of(time) for time in earlier])
        return wall_clock(pd.date_range(start, periods=steps + 1, freq=offset, unit="us"))


def own_calendar(index: pd.Index) -> Calendar | None:
    """The calendar of an index's `freq`, if it has one of pandas' own."""
    offset = getattr(index, "freq", None)
    if offset is None or offset.n < 1 or type(offset) is not getattr(pd.offsets, type(offset).__name__, None):
        return None
    if isinstance(offset, pd.offsets.Day) and isinstance(index, pd.DatetimeIndex):
        return Repeating.through(index[0], offset.n * DAY)
    if isinstance(offset, pd.offsets.Tick | pd.offsets.Day):
        return Elapsed.through(index[0], pd.Timedelta(offset.nanos))
    if not all(isinstance(value, int | float) for value in offset.kwds.values()) and _is_relative(offset):
        return None  # It holds an object of dateutil's, which no file can keep. Its days are learned.
    return Frequency.through(index[-1], offset)


def _is_relative(offset: pd.offsets.BaseOffset) -> bool:
    return type(offset) is pd.DateOffset


def _plain_settings(name: str, value: Any) -> dict[str, Any]:
    """One of an offset's settings in values that a file can hold."""
    match name:
        case "calendar" | "holidays":
            return {}
        case "start" | "end":
            return {name: [time.strftime("%H:%M") for time in value]}
        case "offset":
            return {name: value.total_seconds()} if value else {}
    return {name: value}
