"""Choosing the target transform: which season to subtract, and whether to take a root or a logarithm.

Each choice has a default. A quick linear model is fitted under the default and under each alternative, and an
alternative wins only if its validation error is clearly lower.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.period_candidates import CandidatePeriods, find_candidate_periods
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.segment import Segment, stack_inputs, stack_outputs
from neurolab_ro.forecast.time_split import TEST, TimeSplit, has_moving_input
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.series.outlier_fitting import SPARSE_SHARE
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

MARGIN = 1.3
"""An alternative replaces the default only if its validation error is this many times smaller."""
MARGIN_WITH_INPUTS = 1.1
"""With inputs the transform has a smaller margin, since only the few rows with a promotion tell it apart."""
MIN_DEFAULT_HORIZON = 12
"""By default the horizon is one season, but at least this many steps, so that a trend has time to show."""
MAX_DEFAULT_HORIZON = 100
"""A longer season gives a default horizon of this many steps. Longer runs would be fewer, or cost more."""


class Selection(NamedTuple):
    """The data under the chosen transform, and the search for lags, which has been told of the season."""

    split: TimeSplit
    search: Search


@dataclass(frozen=True, eq=False)
class TransformSelector:
    """Chooses the target transform for one version of the data, such as that with its outliers clipped."""

    settings: DataSettings
    segments: list[Segment]
    parts: Indices
    candidates: CandidatePeriods

    @classmethod
    def create(cls, settings: DataSettings, record: Record, segments: list[Segment], parts: Indices) -> Self:
        """Return a selector that tries the seasons which the settings, the calendar or the data suggest."""
        return cls(settings, segments, parts, find_candidate_periods(settings, record, segments, parts))

    def with_segments(self, segments: list[Segment]) -> Self:
        """Return a selector that tries the same seasons on another version of the data."""
        return replace(self, segments=segments)

    def select(self, search: Search) -> Selection:
        """Choose the season to subtract, and then the function to apply."""
        if self.candidates.first_is_expected:
            search = replace(search, period=self.candidates.periods[0])
        default_transform, *other_transforms = self._transforms_to_try()
        validation_error = cache(search.trial_error)

        by_period = [self.make_split(default_transform, period) for period in self._periods_to_try()]
        split = _choose(by_period[0], by_period[1:], validation_error, MARGIN)
        period = split.target_transform.period

        by_transform = [self.make_split(transform, period) for transform in other_transforms]
        margin = MARGIN_WITH_INPUTS if split.has_inputs else MARGIN
        split = _choose(split, by_transform, validation_error, margin)
        if period > 1:
            search = replace(search, period=period)
        return Selection(split, search)

    def make_split(self, transform: str = "none", period: float = 1) -> TimeSplit:
        """Return the data under this transform and this season. By default it is only scaled."""
        horizon = self._horizon()
        return TimeSplit.create(self.segments, self.parts, horizon, transform, period, self.settings.scaling)

    def _periods_to_try(self) -> list[float]:
        """Return the periods that may be subtracted, with the default first. A period of 1 is no season."""
        periods = self.candidates.periods
        if self.settings.season == "lags" or not periods:
            return [1.0]
        if self.settings.season == "remove":
            return periods
        if self.candidates.first_is_expected:
            return [*periods, 1.0]
        return [1.0, *periods]

    def _transforms_to_try(self) -> list[str]:
        """Return the names of the transforms that may be used, with the default first.

        Without inputs the default is the square root, which steadies a variance that grows with the level.
        """
        lowest = self._lowest_output()
        if self.settings.transform == "log" and lowest <= 0:
            raise InputError(f"transform='log' needs positive values, and y holds {lowest:g}. Use 'sqrt'.")
        if self.settings.transform is not None:
            return [self.settings.transform]

        is_before_test = self.parts != TEST
        if lowest < 0 or _has_many_zeros(stack_outputs(self.segments)[is_before_test]):
            return ["none"]
        if not has_moving_input(self.segments, self.parts):
            return ["sqrt", "none", "log"] if lowest > 0 else ["sqrt", "none"]

        # A plant's inputs add to its output. A promotion, or a season, may multiply a series instead.
        has_binary_input = _has_binary_column(stack_inputs(self.segments)[is_before_test])
        may_be_multiplicative = has_binary_input or self.candidates.first_is_expected
        return ["none", "log"] if lowest > 0 and may_be_multiplicative else ["none"]

    def _lowest_output(self) -> float:
        """Return the lowest value that the transform must take. Only dropped outliers do not count."""
        if self.settings.clean:
            return float(np.nanmin(stack_outputs(self.segments)))
        return min(np.nanmin(segment.raw_y) for segment in self.segments)

    def _horizon(self) -> int:
        """Return the user's horizon. The default is a whole experiment with inputs, and else a season."""
        if self.settings.horizon is not None:
            return self.settings.horizon
        if has_moving_input(self.segments, self.parts):
            return max(len(segment.y) for segment in self.segments)
        longest_period = max(self.candidates.periods, default=1)
        return int(np.clip(round(longest_period), MIN_DEFAULT_HORIZON, MAX_DEFAULT_HORIZON))


def _choose(
    default: TimeSplit, alternatives: list[TimeSplit], error: Callable[[TimeSplit], float], margin: float
) -> TimeSplit:
    """Return the best alternative if its error is `margin` times below the default's, or else the default."""
    if not alternatives:
        return default
    best_alternative = min(alternatives, key=error)
    if margin * error(best_alternative) < error(default):
        return best_alternative
    return default


def _has_many_zeros(y: Array) -> bool:
    """Return whether zeros are common in any output.

    No transform then steadies the variance, and each of them makes the mean harder to find.
    """
    is_sparse = np.mean(y == 0, axis=0) >= SPARSE_SHARE
    value_types = ValueTypes.from_outputs(y)
    is_count_near_zero = value_types.is_count & value_types.is_often_zero
    return bool((is_sparse | is_count_near_zero).any())


def _has_binary_column(u: Array) -> bool:
    """Return whether any input takes exactly two values, as the flag for a promotion does."""
    for column in u.T:
        distinct_values = np.unique(column[~np.isnan(column)])
        if len(distinct_values) == 2:
            return True
    return False
