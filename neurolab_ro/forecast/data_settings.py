"""The settings that say how a forecaster's data is split and transformed, and the checks on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stages.functions import NAMED_FUNCTIONS, Function
from neurolab_ro.forecast.target_transform import SCALINGS
from neurolab_ro.forecast.time_split import PART_NAMES, TRAINING, assign_parts
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_number

DEFAULT_SPLIT = (0.6, 0.25, 0.15)
"""The first 60% of the rows are the training set, the next 25% the validation set, and the rest the test."""
SPLIT_TOLERANCE = 1e-6
"""The sum of the three shares may miss 1 by this much, which allows for rounding."""
MIN_ROWS_AFTER_LAGS = 3
"""The training part must have this many rows beyond those that only fill the lags."""


@dataclass(kw_only=True, eq=False, repr=False)
class DataSettings:
    """The settings that concern the data, and not the networks. `Forecaster` explains each of them."""

    period: float | Sequence[float] | None = None
    horizon: int | None = None
    holidays: str | None = None
    dates: Any = None
    transform: str | Function | None = None
    season: str | None = None
    scaling: str = "standard"
    clean: bool = False
    robust: bool | None = None
    split: tuple[float, float, float] = DEFAULT_SPLIT

    def special_days(self) -> SpecialDays:
        """Return the days that `holidays` and `dates` name."""
        return SpecialDays.from_settings(self.holidays, self.dates)

    def given_periods(self) -> tuple[float, ...] | None:
        """Return the seasons that `period` names, the shortest first, or None if they are to be found."""
        if self.period is None:
            return None
        is_list = np.iterable(self.period) and not isinstance(self.period, str)
        entries: list = list(self.period) if is_list else [self.period]  # type: ignore[arg-type]
        periods = {check_number("period", entry, "[2, inf)") for entry in entries if entry != 1}
        return tuple(sorted(map(float, periods)))


def check_data_settings(settings: DataSettings, record: Record, search: Search) -> None:
    """Raise an error if a setting is invalid, or if the series is too short for the settings."""
    if not isinstance(settings.transform, Function):
        check_choice("transform", settings.transform, [*NAMED_FUNCTIONS, None])
    check_choice("season", settings.season, ["remove", "lags", None])
    check_choice("scaling", settings.scaling, SCALINGS)
    check_choice("clean", settings.clean, [True, False])
    check_choice("robust", settings.robust, [True, False, None])
    if settings.horizon is not None:
        check_integer("horizon", settings.horizon)
    shares = _check_split(settings.split)
    _check_length(max(record.lengths), shares, search.longest_given_lag, settings.given_periods())


def rows_needed_for(period: float) -> int:
    """Return the fewest rows that can show a season, which are more than two of its cycles."""
    return int(2 * period) + 1


def _check_split(split: tuple[float, float, float]) -> Array:
    """Return the shares of the three parts as an array, or raise an error if they are invalid."""
    shares = check_array("split", split)
    has_three_shares = shares.shape == (len(PART_NAMES),)
    if not has_three_shares or shares.min() <= 0 or abs(shares.sum() - 1) > SPLIT_TOLERANCE:
        raise InputError("split must be three positive shares that sum to 1: training, validation and test.")
    return shares


def _check_length(rows: int, shares: Array, longest_lag: int, periods: tuple[float, ...] | None) -> None:
    """Raise an error if there are too few rows, and name the setting that needs the most."""
    fills_every_part = len(np.unique(assign_parts([rows], tuple(shares)))) == len(PART_NAMES)
    rows_to_fill_every_part = 0 if fills_every_part else int(1 / shares.min()) + 1
    training_rows_needed = longest_lag + MIN_ROWS_AFTER_LAGS
    rows_needed = {
        "a forecast": thresholds.MIN_ROWS if rows < thresholds.MIN_ROWS else rows_to_fill_every_part,
        # The number of training rows is rounded, so half a row less is enough.
        f"lags up to {longest_lag}": int((training_rows_needed - 0.5) / shares[TRAINING]) + 1,
    }
    if periods:
        rows_needed[f"period={periods[-1]:g}"] = rows_needed_for(periods[-1])
    reason = max(rows_needed, key=lambda reason: rows_needed[reason])
    if rows < rows_needed[reason]:
        raise InputError(f"y has {rows} rows, and at least {rows_needed[reason]} are needed for {reason}.")
