"""Comparing the times of two indexes, which may differ in type, zone and precision."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import nearest_of
from neurolab_ro.series.time_axis.dates import as_times, check_present, is_dated, is_time, unpacked
from neurolab_ro.series.time_axis.grid import JITTER, MOST_ROUNDING, PRINTED_ROUNDING
from neurolab_ro.series.time_axis.zones import zone_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

HALF_A_DAY = pd.Timedelta(hours=12)


def instants(index: pd.Index) -> pd.Index:
    """The times at which periods begin. Any other index is returned as it is."""
    if not isinstance(index, pd.PeriodIndex):
        return index
    return pd.DatetimeIndex(index.asfreq("us", how="start").asi8.view("datetime64[us]"))


def in_form_of(model: pd.Index, times: pd.Index) -> pd.Index:
    """Times with the name and the type of another index, and with its precision if that can hold them."""
    if isinstance(model, pd.PeriodIndex):
        periods = pd.PeriodIndex.from_ordinals(times.as_unit("us").asi8, freq="us")
        return periods.asfreq(model.freq).rename(model.name)
    if isinstance(model, pd.DatetimeIndex | pd.TimedeltaIndex):
        with suppress(ValueError):  # They may lie past 2262, where nanoseconds end.
            converted = times.as_unit(model.unit)
            if (converted.as_unit(times.unit).asi8 == times.asi8).all():
                times = converted
    return times.rename(model.name)


def comparable(index: pd.Index, model: pd.Index) -> pd.Index | None:
    """The times of an index as they compare with `instants(model)`, or None if they are of another kind."""
    times = as_times(index)
    if is_dated(model) and times.dtype.kind in "iu" and (dates := unpacked(times)) is not None:
        times = dates
    if not is_time(times) or _kind(times) != _kind(model):
        return None
    if not is_dated(model):
        return times
    if isinstance(model, pd.PeriodIndex) and isinstance(times, pd.DatetimeIndex):
        periods = in_form_of(model, times.tz_localize(None))
        return instants(periods) if periods.is_unique else times.tz_localize(None)
    if isinstance(model, pd.DatetimeIndex) and isinstance(times, pd.PeriodIndex):
        return _dates_in(times, model)
    if (zone_of(times) is None) != (zone_of(model) is None):
        return None
    return instants(times) if zone_of(model) is None else times.tz_convert(model.tz)


def look_up(times: pd.Index, wanted: pd.Index, tolerance: Any) -> Indices:
    """The place among rising times of the nearest to each wanted one, or −1 if it is beyond the tolerance."""
    if times.dtype.kind in "iuf":
        known = times.to_numpy(dtype=np.int64 if times.dtype.kind in "iu" else float)
        sought = wanted.to_numpy(dtype=np.int64 if wanted.dtype.kind in "iu" else float)
    else:
        unit = "ns" if times.unit == wanted.unit == "ns" else "us"
        known = times.as_unit(unit).asi8
        sought = wanted.as_unit(unit).asi8
        tolerance = tolerance / pd.Timedelta(1, unit)
    places = nearest_of(known, sought)
    return np.where(np.abs(known[places] - sought) <= tolerance, places, -1)


def rows_at(name: str, index: pd.Index, wanted: pd.Index, purpose: str, leeway: Any = None) -> Indices | None:
    """The rows of an index that have the wanted times, or None if its times are of another kind.

    A time that is missing is refused, with `purpose` saying who needs it. `leeway` is the jitter of the
    wanted times, if they are known to have any.
    """
    times = comparable(index, wanted)
    if times is None:
        check_zones(name, index, wanted)
        return None
    check_present(times)
    order = times.argsort()
    rising = times[order]
    places = look_up(rising, instants(wanted), _tolerance(rising, instants(wanted), leeway))
    if (places < 0).any():
        raise InputError(
            f"{name} has no row for {_shown(wanted[places < 0])}, which {purpose}. Its times run from "
            f"{_shown(index[order[:1]])} to {_shown(index[order[-1:]])}. Give a row for each time, or pass "
            "only the values, to have them taken in order."
        )
    repeated = rising.duplicated(keep=False)[places]
    if repeated.any():
        raise InputError(f"{name} has two rows for {_shown(wanted[repeated])}. Drop or average the repeats.")
    return order[places]


def check_zones(name: str, index: pd.Index, model: pd.Index) -> None:
    """Refuse dates without a time zone beside dates with one, since the hour that they mean is unknown."""
    if not (is_dated(index) and is_dated(model)) or (zone_of(index) is None) == (zone_of(model) is None):
        return
    if zone_of(index) is None:
        raise InputError(
            f"The times of {name} have no time zone, and the series' are in {zone_of(model)}. "
            "Give them their zone with tz_localize."
        )
    raise InputError(
        f"The times of {name} are in {zone_of(index)}, and the series' have no time zone. "
        "Convert them to the series' clock, and drop the zone with tz_localize(None)."
    )


def _kind(index: pd.Index) -> str:
    if is_dated(index):
        return "dates"
    return "durations" if index.dtype.kind == "m" else "numbers"


def _dates_in(periods: pd.PeriodIndex, model: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """A date in each period: its last day if the model's dates end such periods, and else its first."""
    last = model[-1:].tz_localize(None)
    own_period = in_form_of(periods, last)
    one_day = pd.Timedelta(days=1).as_unit("us")
    if instants(own_period)[0] < last[0] == instants(own_period + 1)[0] - one_day:
        dates = instants(periods + 1) - one_day
    else:
        dates = instants(periods) + (last[0] - instants(own_period)[0])
    return dates.tz_localize(model.tz, ambiguous=np.ones(len(dates), dtype=bool), nonexistent="shift_forward")


def _tolerance(times: pd.Index, wanted: pd.Index, leeway: Any) -> Any:
    """How far apart two times may be and still be the same: far less than a step of either index."""
    steps = [pd.Series(each[:1000].unique()).diff().abs().median() for each in (times, wanted)]
    steps = [step for step in steps if pd.notna(step)]
    if times.dtype.kind in "iuf":
        limits = [PRINTED_ROUNDING * step for step in steps]
        return min(limits if leeway is None else [*limits, leeway], default=0)
    # A day is never leeway: the 1st is not the 31st, however long the step is.
    most = MOST_ROUNDING if leeway is None else min(leeway, HALF_A_DAY)
    return min([most, *(JITTER * step for step in steps)])


def _shown(times: pd.Index) -> str:
    """The first of some times, as pandas prints it in a table."""
    return times[:1].astype(str)[0]
