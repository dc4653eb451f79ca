"""Making a `History` from the user's rows, with scalings that were learned from the rows before them."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.history import History, SlotChain
from neurolab_ro.forecast.direct.layout import Layout
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.series.gaps import forward_fill, interpolate_gaps
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.series.seasons import season_slot
from neurolab_ro.utils.types import Array, Flags, Indices

MIN_UNIT_SHARE = 1e-6
"""The unit is at least this share of the series' own spread, so that rounding errors are not magnified."""


@dataclass(frozen=True, eq=False)
class Units:
    """The scalings of one output and of the inputs, and the number of rows that they were learned from."""

    output: Scaling
    spread: float
    """This is the standard deviation of the scaled output, and at least 1."""
    inputs: Scaling
    special_days: Array
    """The counts of special days are divided by these."""
    rows: int


@dataclass(eq=False)
class DirectSeries:
    """A segment under the forecaster's function g, with its calendar. It may end in rows to be predicted."""

    layout: Layout
    w: Array
    """This is g(y) − offset with the outliers clipped, and with NaN at the gaps and in the future."""
    raw_w: Array
    offset: Array
    """This is the immediate effect of the inputs. The networks learn only what they do besides."""
    u: Array
    slots: dict[float, Indices]
    chains: dict[float, SlotChain]
    times: pd.DatetimeIndex | None
    special_days: Array
    """These are the counts of each kind of special day in each row, then after it, and then before it."""

    @classmethod
    def create(cls, layout: Layout, record: Record, segment: Segment, transform: TargetTransform) -> Self:
        """Lay out a segment of the record's last experiment. The transform's seasons are not subtracted."""
        slots = {period: season_slot(segment.season_times(period), period) for period in layout.periods}
        chains = {period: SlotChain.from_slots(slots[period]) for period in layout.periods}
        times = layout.times(record, segment.first_row + np.arange(len(segment.y)))
        raw_y = np.where(np.isnan(segment.y), np.nan, segment.raw_y)  # A dropped outlier stays dropped.
        offset = transform.effect_of_inputs(segment.u)
        w = transform.function.forward(segment.y) - offset
        raw_w = transform.function.forward(raw_y) - offset
        special_days = np.empty((len(w), 0))
        if layout.special_days and times is not None:
            count = partial(layout.special_days.count_in_rows, times, layout.whole_days_per_row)
            special_days = np.hstack([count(shift) for shift in layout.special_day_shifts])
        return cls(layout, w, raw_w, offset, forward_fill(segment.u), slots, chains, times, special_days)

    def without_special_days(self, first_row: int = 0) -> Self:
        """Return the same series as if no day from this row on were special."""
        special_days = self.special_days.copy()
        special_days[first_row:] = 0
        return replace(self, special_days=special_days)

    @property
    def is_special(self) -> Flags:
        """Return which rows lie on a special day. A row of a week or more never counts as one."""
        kinds = self.special_days.shape[1] // len(self.layout.special_day_shifts)
        has_special_day = self.special_days[:, :kinds].sum(axis=1) > 0
        return has_special_day & (self.layout.whole_days_per_row == 1)

    def fit_units(self, output: int, rows: int) -> Units:
        """Learn the scalings from the first `rows` rows."""
        w = self.w[:rows, output]
        size = np.nanmax(np.abs(w))  # Dividing by this first keeps the squares of huge values finite.
        rough_scaling = Scaling(np.array(np.nanmean(w)), size if size > 0 else np.array(1.0))
        u = interpolate_gaps(self.u[:rows]) if self.u.size else self.u[:rows]
        input_scaling = Scaling(np.median(u, axis=0), _spread_or_infinity(u))
        units = Units(rough_scaling, 1.0, input_scaling, _spread_or_infinity(self.special_days[:rows]), rows)

        history = self.history(output, units)
        departures = history.departures()[self.layout.longest_cycle : rows]
        spread = history.z[:rows].std()
        # The mean size ignores rare large departures, and the RMS size is ruled by them. This lies between.
        unit = (np.mean(np.abs(departures)) + np.sqrt(np.mean(departures**2))) / 2
        unit = max(unit, MIN_UNIT_SHARE * spread) if spread > 0 else 1
        scaling = Scaling(rough_scaling.centre, unit * rough_scaling.spread)
        return replace(units, output=scaling, spread=max(spread / unit, 1))

    def history(self, output: int, units: Units) -> History:
        """Return one output with everything scaled, and with its gaps filled."""
        z = self._fill_gaps(units.output.apply(self.w[:, output]))
        raw_z = self._fill_gaps(units.output.apply(self.raw_w[:, output]))
        return History(
            layout=self.layout,
            z=z,
            raw_z=self._without_typing_errors(raw_z, z),
            spread=units.spread,
            u=np.nan_to_num(units.inputs.apply(self.u)),
            special_days=self.special_days / units.special_days,
            slots=self.slots,
            chains=self.chains,
            times=self.times,
            fitted_rows=units.rows,
        )

    def _without_typing_errors(self, raw_z: Array, z: Array) -> Array:
        """Return the raw values, with those that lie too far outside the range of z so far pulled in."""
        lowest_so_far = np.minimum.accumulate(z)
        highest_so_far = np.maximum.accumulate(z)
        width = highest_so_far - lowest_so_far
        excess = np.maximum(raw_z - highest_so_far, lowest_so_far - raw_z)
        is_believed = self.is_special & (excess <= thresholds.MAX_SPECIAL_DAY_EXCESS * width)
        allowed_excess = thresholds.MAX_TARGET_EXCESS * width
        clipped = raw_z.clip(lowest_so_far - allowed_excess, highest_so_far + allowed_excess)
        return np.where(is_believed, raw_z, clipped)

    def _fill_gaps(self, z: Array) -> Array:
        """Fill each gap with the last value in its slot of the longest season, or else interpolate it."""
        if self.layout.periods:
            previous = self.chains[self.layout.periods[-1]].previous
            source = np.where(np.isnan(z), previous, np.arange(len(z)))
            # Following the links of the links doubles their length, so this crosses a gap of any length.
            for _ in range(len(z).bit_length()):
                source = source[source]
            z = z[source]
        return interpolate_gaps(z)


def _spread_or_infinity(values: Array) -> Array:
    """Return each column's standard deviation. That of a constant is infinity, which scales it to zero."""
    return np.where(np.ptp(values, axis=0) > 0, Scaling.standard(values).spread, np.inf)
