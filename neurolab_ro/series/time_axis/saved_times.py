"""A timeline's index and grid as the plain values of a model file, and back."""

from dataclasses import asdict
from datetime import UTC, timezone, tzinfo
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Elapsed, Numbers, Repeating
from neurolab_ro.series.time_axis.frequencies import Frequency
from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.months import Monthly
from neurolab_ro.series.time_axis.zones import DAY, zone_from_saved, zone_to_saved

CALENDARS = {kind.__name__: kind for kind in (Numbers, Elapsed, Repeating, Monthly, Frequency)}
MONTH_UNITS = ("MS", "ME", "BMS", "BME")
"""Format version 1 names these pandas frequencies, and "months", "B", "D", "ns", "number" and "period"."""


def times_to_saved(index: pd.Index, grid: Grid) -> dict[str, Any]:
    if isinstance(index, pd.PeriodIndex):
        times = index.asi8
        calendar = index.freqstr
    else:
        calendar = zone_to_saved(index)
        kept = index[:1] if isinstance(index, pd.RangeIndex) else index
        times = (kept if calendar is None else kept.tz_convert(None)).to_numpy()
    return {
        "times": times,
        "calendar": calendar,
        "name": None if index.name is None else str(index.name),
        "rows": len(index),
        "by": (type(grid.calendar).__name__, asdict(grid)),
    }


def index_from_saved(saved: dict[str, Any]) -> pd.Index:
    """The times that the file holds. They may be only the first of its rows."""
    index = pd.Index(saved["times"], name=saved["name"])
    calendar = saved["calendar"]
    if not calendar:
        return index
    if not isinstance(index, pd.DatetimeIndex):
        return pd.PeriodIndex.from_ordinals(saved["times"], freq=calendar, name=saved["name"])
    index = index.tz_localize(UTC)
    return index.tz_convert(zone_from_saved(calendar) or _lost_offset(index, saved["by"][0]))


def grid_from_saved(saved: dict[str, Any], index: pd.Index) -> Grid:
    kind, settings = saved["by"]
    if kind not in CALENDARS:
        return Grid(_calendar_of_version_1(kind, settings, index))
    return Grid(**settings | {"calendar": CALENDARS[kind](**settings["calendar"])})


def _calendar_of_version_1(unit: str, step: Any, index: pd.Index) -> Calendar:
    match unit:
        case "number":
            return Numbers(index[0].item(), step)
        case "ns":
            return Elapsed.through(index[0], pd.Timedelta(step))
        case "D":
            return Repeating.through(index[0], step * DAY)
        case "months":
            return Frequency.through(index[-1], pd.DateOffset(months=step))
    return Frequency.through(index[-1], pd.tseries.frequencies.to_offset(f"{step}{unit}"))


def _lost_offset(times: pd.DatetimeIndex, unit: str) -> tzinfo:
    """A zone for a file of version 1 that kept only the name of a fixed offset, such as "IST".

    The instants are known, and UTC gives them. But months and working days must begin on the right date,
    and for those the offset is the one that puts the times at midnight.
    """
    if unit not in (*MONTH_UNITS, "B", "months"):
        return UTC
    past_midnight = (times[0] - times[0].normalize()).to_pytimedelta()
    if not past_midnight:
        return UTC
    offsets = sorted([-past_midnight, pd.Timedelta(days=1).to_pytimedelta() - past_midnight], key=abs)
    frequency = pd.tseries.frequencies.to_offset("D" if unit == "months" else unit)
    fits = [sum(map(frequency.is_on_offset, times.tz_convert(timezone(offset)))) for offset in offsets]
    return timezone(offsets[int(np.argmax(fits))])
