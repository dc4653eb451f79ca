"""The settings that say how a forecaster's data is split and transformed, and the checks on them."""

from dataclasses import dataclass

from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.target_transform import SCALINGS, TRANSFORMS
from neurolab_ro.forecast.time_split import PART_NAMES, TRAINING
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_number

DEFAULT_SPLIT = (0.6, 0.25, 0.15)
"""The first 60% of the rows are the training set, the next 25% the validation set, and the rest the test."""
SPLIT_TOLERANCE = 1e-6
"""The sum of the three shares may miss 1 by this much, which allows for rounding."""
MIN_ROWS = 10
"""A shorter series is refused, since it cannot give a few rows to each of the three parts."""
MIN_ROWS_AFTER_LAGS = 4
"""The training part must have this many rows beyond those that only fill the lags."""


@dataclass(kw_only=True, eq=False, repr=False)
class DataSettings:
    """The settings that concern the data, and not the networks. `Forecaster` explains each of them."""

    period: float | None = None
    horizon: int | None = None
    transform: str | None = None
    season: str | None = None
    scaling: str = "standard"
    clean: bool = False
    robust: bool | None = None
    split: tuple[float, float, float] = DEFAULT_SPLIT


def check_data_settings(settings: DataSettings, record: Record, search: Search) -> None:
    """Raise an error if a setting is invalid, or if the series is too short for the settings."""
    check_choice("transform", settings.transform, [*TRANSFORMS, None])
    check_choice("season", settings.season, ["remove", "lags", None])
    check_choice("scaling", settings.scaling, SCALINGS)
    check_choice("clean", settings.clean, [True, False])
    check_choice("robust", settings.robust, [True, False, None])
    if settings.horizon is not None:
        check_integer("horizon", settings.horizon)
    if settings.period not in (None, 1):
        check_number("period", settings.period, "[2, inf)")
    shares = _check_split(settings.split)
    _check_length(max(record.lengths), shares, _longest_lag(search), settings.period)


def _check_split(split: tuple[float, float, float]) -> Array:
    """Return the shares of the three parts as an array, or raise an error if they are invalid."""
    shares = check_array("split", split)
    has_three_shares = shares.shape == (len(PART_NAMES),)
    if not has_three_shares or shares.min() <= 0 or abs(shares.sum() - 1) > SPLIT_TOLERANCE:
        raise InputError("split must be three positive shares that sum to 1: training, validation and test.")
    return shares


def _longest_lag(search: Search) -> int:
    """Return the longest lag that the user asked for, and at least 1."""
    longest = 1
    for lags in (search.y_lags, search.u_lags):
        if lags:
            longest = max(longest, *lags)
    return longest


def _check_length(rows: int, shares: Array, longest_lag: int, period: float | None) -> None:
    """Raise an error if there are too few rows, and name the setting that needs the most."""
    rows_to_fill_every_part = int(1 / shares.min()) + 1
    training_rows_needed = longest_lag + MIN_ROWS_AFTER_LAGS
    rows_needed = {
        "a forecast": max(MIN_ROWS, rows_to_fill_every_part),
        f"lags up to {longest_lag}": int(training_rows_needed / shares[TRAINING]) + 1,
    }
    if period is not None:
        rows_needed[f"period={period}"] = int(2 * period) + 1
    reason = max(rows_needed, key=lambda reason: rows_needed[reason])
    if rows < rows_needed[reason]:
        raise InputError(f"y has {rows} rows, and at least {rows_needed[reason]} are needed for {reason}.")
