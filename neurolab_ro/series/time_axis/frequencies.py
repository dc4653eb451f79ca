"""The calendar that a pandas index states in its `freq`."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import (
    Calendar,
    Elapsed,
    Repeating,
    check_date_in_range,
    search_nearest,
)
from neurolab_ro.series.time_axis.units import COMMON_YEAR, DAY
from neurolab_ro.series.time_axis.zones import from_wall_clock, wall_clock, wall_clock_of
from neurolab_ro.utils.types import Indices

SAMPLE_SPAN = 6 * COMMON_YEAR
"""A frequency's pattern is read from a sample of its times that lasts about this long."""

MIN_SAMPLE_STEPS = 3
"""The sample has at least this many steps, however long they are."""

MAX_SAMPLE_STEPS = 400
"""The sample has at most this many steps. More would show a longer pattern, and take longer to compute."""

MARGIN_GROWTH = 4
"""A search that missed some times is repeated with a margin this many times as wide."""

SPAN_PER_MARGIN = 10
"""The margin then also gains one position for every so many that the times span."""


@dataclass(frozen=True)
class Frequency(Calendar):
    """A calendar that steps by a pandas offset, such as `BusinessDay` or `MonthEnd`.

    The offset is kept as the `name` of its class and its `settings`, which a file can hold. Position 0 is the
    time at which the local clock shows `origin`.
    """

    name: str
    settings: dict[str, Any]
    origin: int

    @classmethod
    def through(cls, time: pd.Timestamp, offset: pd.offsets.BaseOffset) -> Self:
        """Return the calendar that passes through this time and steps by this offset."""
        return cls(type(offset).__name__, _plain_settings(offset), wall_clock_of(time))

    @cached_property
    def offset(self) -> pd.offsets.BaseOffset:
        """Return the pandas offset, rebuilt from its name and its settings."""
        settings = dict(self.settings)
        if "offset" in settings:
            settings["offset"] = pd.Timedelta(seconds=settings["offset"]).to_pytimedelta()
        if self.name not in pd.offsets.__all__:
            raise ValueError(f"pandas has no frequency {self.name}")
        return getattr(pd.offsets, self.name)(**settings)

    @cached_property
    def sample(self) -> pd.DatetimeIndex:
        """Return enough of the calendar's times to show its pattern."""
        two_steps = self._walk(self.offset, 2)[-1] - self.origin
        steps = np.clip(2 * SAMPLE_SPAN // two_steps, MIN_SAMPLE_STEPS, MAX_SAMPLE_STEPS)
        return from_wall_clock(self._walk(self.offset, steps), None)

    @property
    def mean_step(self) -> float:
        """Return the mean time from one position to the next, in microseconds."""
        return float(np.diff(wall_clock(self.sample)).mean())

    @property
    def has_holidays(self) -> bool:
        return isinstance(self.offset, pd.offsets.BusinessDay | pd.offsets.BusinessHour)

    @property
    def spacing(self) -> pd.Timedelta:
        return (self.sample[1:] - self.sample[:-1]).min()

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the time at each position, by walking from the origin in both directions."""
        steps_ahead = int(positions.max(initial=0))
        steps_back = -int(positions.min(initial=0))
        if steps_ahead >= len(self.sample):
            check_date_in_range(self.origin + (steps_ahead + 1) * self.mean_step)
        before_origin = self._walk(-self.offset, steps_back)[1:]
        from_origin = self._walk(self.offset, steps_ahead)
        clock = np.concatenate([before_origin[::-1], from_origin])
        return from_wall_clock(clock[positions + steps_back], zone)

    def nearest_positions(self, index: pd.Index) -> Indices:
        """Estimate the positions from the mean step, and widen the search until it covers the index."""
        clock = wall_clock(index)
        first, last = ((clock[[0, -1]] - self.origin) / self.mean_step).astype(int)
        margin = 2
        while True:
            positions = np.arange(first - margin, last + margin)
            candidates = wall_clock(self.times(positions, None))
            if candidates[0] <= clock[0] and clock[-1] <= candidates[-1]:
                return positions[search_nearest(candidates, clock)]
            margin = MARGIN_GROWTH * margin + (last - first) // SPAN_PER_MARGIN

    def nominal_times(self, index: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """Return the times as they are, because an index that has a `freq` is exact."""
        return index

    def _walk(self, offset: pd.offsets.BaseOffset, steps: int) -> Indices:
        """Return the clock at the origin, and after each of so many steps of an offset."""
        if steps == 0:
            return np.array([self.origin])
        start = pd.Timestamp(np.datetime64(self.origin, "us"))
        if offset.n < 0 and isinstance(offset, pd.offsets.BusinessHour):
            # Going back, pandas names an opening hour by the closing hour of the day before. Adding zero
            # steps rolls that forward to the opening hour.
            times = [start + offset * count + offset * 0 for count in range(steps + 1)]
            return np.array([wall_clock_of(time) for time in times])
        return wall_clock(pd.date_range(start, periods=steps + 1, freq=offset, unit="us"))


def calendar_from_freq(index: pd.Index) -> Calendar | None:
    """Return the calendar of an index's `freq`, or None if it has none that a model file could keep."""
    offset = getattr(index, "freq", None)
    if offset is None or offset.n < 1 or not _can_be_saved(offset):
        return None
    if isinstance(offset, pd.offsets.Day) and isinstance(index, pd.DatetimeIndex):
        return Repeating.through(index[0], offset.n * DAY)
    if isinstance(offset, pd.offsets.Tick | pd.offsets.Day):  # A tick is a fixed duration, such as an hour.
        return Elapsed.through(index[0], pd.Timedelta(offset.nanos))
    return Frequency.through(index[-1], offset)


def _can_be_saved(offset: pd.offsets.BaseOffset) -> bool:
    """Return False for a user's own class of offset, and for a `DateOffset` that holds a dateutil object."""
    kind = type(offset)
    if kind is pd.DateOffset:
        return all(isinstance(value, int | float) for value in offset.kwds.values())
    return kind is getattr(pd.offsets, kind.__name__, None)


def _plain_settings(offset: pd.offsets.BaseOffset) -> dict[str, Any]:
    """Return the arguments that rebuild an offset, as values that a file can hold."""
    settings = {"n": offset.n, "normalize": offset.normalize}
    for name, value in offset.kwds.items():
        if name in ("start", "end"):
            settings[name] = [time.strftime("%H:%M") for time in value]
        elif name == "offset":
            if value:
                settings[name] = value.total_seconds()
        elif name not in ("calendar", "holidays"):
            settings[name] = value
    # A custom offset obeys its NumPy business-day calendar, so the weekdays and holidays are taken from that.
    business_days = offset.kwds.get("calendar")
    if business_days is not None:
        settings["weekmask"] = "".join("1" if is_open else "0" for is_open in business_days.weekmask)
        settings["holidays"] = [str(day) for day in business_days.holidays]
    return settings
