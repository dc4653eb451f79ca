"""Choosing the target transform: which seasons to subtract, and whether to take a root or a logarithm.

Each choice has a default. A quick linear model is fitted under the default and under each alternative, and an
alternative wins only if its validation error is clearly lower.

A series with inputs is modelled in one of two ways. Most have a life of their own, with seasons and a trend,
to which the inputs only add. The output of a *plant*, such as a tank's level, is all a response to its
inputs.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.period_candidates import CandidatePeriods, find_candidate_periods
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.segment import Segment, stack_inputs, stack_outputs
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.forecast.target_transform import Recipe
from neurolab_ro.forecast.time_split import TEST, TimeSplit, has_moving_input, moving_inputs
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.series.outlier_fitting import SPARSE_SHARE
from neurolab_ro.series.time_axis.dates import is_dated
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices

CALENDAR_STEP = pd.Timedelta(hours=23)
"""Rows that lie a day or more apart are seldom those of a plant. A day may have only 23 hours."""


class Selection(NamedTuple):
    """The data under the chosen transform, and the search for lags, which has been told of the seasons."""

    split: TimeSplit
    search: Search


@dataclass(frozen=True, eq=False)
class TransformSelector:
    """Chooses the target transform for one version of the data, such as that with its outliers clipped."""

    settings: DataSettings
    segments: list[Segment]
    parts: Indices
    candidates: CandidatePeriods
    has_calendar_rows: bool
    """This says whether the rows have dates that lie a day or more apart."""

    @classmethod
    def create(cls, settings: DataSettings, record: Record, segments: list[Segment], parts: Indices) -> Self:
        """Return a selector that tries the seasons which the settings, the calendar or the data suggest."""
        candidates = find_candidate_periods(settings, record, segments, parts)
        timeline = record.timeline
        has_dates = timeline is not None and is_dated(timeline.index)
        has_calendar_rows = has_dates and timeline is not None and timeline.shortest_step >= CALENDAR_STEP
        return cls(settings, segments, parts, candidates, has_calendar_rows)

    def with_segments(self, segments: list[Segment]) -> Self:
        """Return a selector that tries the same seasons on another version of the data."""
        return replace(self, segments=segments)

    def plain_split(self) -> TimeSplit:
        """Return the data with nothing but scaling."""
        return self._make_split(Recipe(scaling=self.settings.scaling), is_plant=False)

    def select(self, search: Search) -> Selection:
        """Choose the transform and, if there are inputs and no season, whether the series is a plant's."""
        search = replace(search, periods=self.candidates.shown)
        if not has_moving_input(self.segments, self.parts) or self.candidates.first_is_expected:
            return self._select(replace(search, is_plant=False))

        plant = self._select(replace(search, is_plant=True))
        if search.has_given_y_lags:
            return plant
        ordinary = self._select(replace(search, is_plant=False))
        horizon = ordinary.split.horizon if self.has_calendar_rows else plant.split.horizon

        def error(selection: Selection) -> float:
            return selection.search.trial_error(replace(selection.split, horizon=horizon))

        if self.has_calendar_rows:
            return plant if thresholds.TRANSFORM_MARGIN * error(plant) < error(ordinary) else ordinary
        return ordinary if thresholds.TRANSFORM_MARGIN * error(ordinary) < error(plant) else plant

    def _select(self, search: Search) -> Selection:
        """Choose the first season to subtract, then the function to apply, and then any further seasons."""
        if self.candidates.first_is_expected:
            search = replace(search, period=self.candidates.periods[0])

        @cache
        def make_split(recipe: Recipe) -> TimeSplit:
            return self._make_split(recipe, search.is_plant)

        @cache
        def error(recipe: Recipe) -> float:
            return search.trial_error(make_split(recipe))

        default_function, *other_functions = self._functions_to_try(search.is_plant)
        recipe = Recipe(default_function, (), self._immediate_inputs(search), self.settings.scaling)
        by_season = [recipe._replace(periods=periods) for periods in self._seasons_to_try(search.is_plant)]
        recipe = _choose(by_season[0], by_season[1:], error, thresholds.TRANSFORM_MARGIN)

        by_function = [recipe._replace(function=function) for function in other_functions]
        has_inputs = has_moving_input(self.segments, self.parts)
        recipe = _choose(
            recipe,
            by_function,
            error,
            thresholds.TRANSFORM_MARGIN_WITH_INPUTS if has_inputs else thresholds.TRANSFORM_MARGIN,
        )

        if recipe.periods and recipe.periods == self.candidates.shown[:1]:
            for period in self.candidates.shown[1:]:
                with_period = recipe._replace(periods=(*recipe.periods, period))
                if np.iterable(self.settings.period) or error(with_period) < error(recipe):
                    recipe = with_period
        if recipe.periods:
            search = replace(search, period=recipe.periods[0])
        if recipe.periods and recipe.periods[0] not in search.periods:
            search = replace(search, periods=recipe.periods)
        if search.is_plant:
            search = replace(search, periods=())

        # A season that clearly helps when it is subtracted keeps its phase, and so is more than a cycle.
        fixed_periods = _choose(by_season[0], by_season[1:], error, thresholds.FIXED_PHASE_MARGIN).periods
        if self.candidates.cycle is not None and not recipe.periods and not fixed_periods:
            return self._with_cycle(make_split(recipe), search, self.candidates.cycle)
        return Selection(make_split(recipe), search)

    def _with_cycle(self, split: TimeSplit, search: Search, cycle: int) -> Selection:
        """Return the selection for a series that has a cycle of this length in place of a season."""
        if self.settings.horizon is None:
            split = replace(split, horizon=_within_horizon_limits(thresholds.CYCLES_IN_HORIZON * cycle))
        # The ordinary lags reach over a short cycle, and a long one gets lags as a season would.
        period = cycle if cycle > max(thresholds.ORDERS) else 1
        return Selection(split, replace(search, cycle=cycle, periods=(), period=period))

    def _make_split(self, recipe: Recipe, is_plant: bool) -> TimeSplit:
        return TimeSplit.create(self.segments, self.parts, self._horizon(is_plant), recipe)

    def _immediate_inputs(self, search: Search) -> tuple[int, ...]:
        """Return the numbers of the inputs whose immediate effect is subtracted along with the seasons."""
        if search.is_plant or search.has_given_y_lags:
            return ()
        moving = np.flatnonzero(moving_inputs(self.segments, self.parts)).tolist()
        return tuple(k for k in moving if search.may_act_at_once(k))

    def _seasons_to_try(self, is_plant: bool) -> list[tuple[float, ...]]:
        """Return each choice of a first season to subtract, with the default first. One choice is none."""
        seasons: list[tuple[float, ...]] = [(period,) for period in self.candidates.periods]
        if self.settings.season == "lags" or not seasons or is_plant:
            return [()]
        if self.settings.season == "remove":
            return seasons
        return [*seasons, ()] if self.candidates.first_is_expected else [(), *seasons]

    def _functions_to_try(self, is_plant: bool) -> list[str | Function]:
        """Return the functions that may be applied, with the default first.

        Except for a plant, the default is the square root, which steadies a variance that grows with the
        level.
        """
        lowest = self._lowest_output()
        if self.settings.transform == "log" and lowest <= 0:
            raise InputError(f"transform='log' needs positive values, and y holds {lowest:g}. Use 'sqrt'.")
        if self.settings.transform is not None:
            return [self.settings.transform]

        is_before_test = self.parts != TEST
        if lowest < 0 or _has_many_zeros(stack_outputs(self.segments)[is_before_test]):
            return ["none"]
        if not is_plant:
            return ["sqrt", "none", "log"] if lowest > 0 else ["sqrt", "none"]
        # A plant's inputs add to its output, but a switch may multiply it.
        has_binary_input = _has_binary_column(stack_inputs(self.segments)[is_before_test])
        return ["none", "log"] if lowest > 0 and has_binary_input else ["none"]

    def _lowest_output(self) -> float:
        """Return the lowest value that the transform must take. Only dropped outliers do not count."""
        if self.settings.clean:
            return float(np.nanmin(stack_outputs(self.segments)))
        return min(np.nanmin(segment.raw_y) for segment in self.segments)

    def _horizon(self, is_plant: bool) -> int:
        """Return the user's horizon. The default is a whole experiment for a plant, and else a season."""
        if self.settings.horizon is not None:
            return self.settings.horizon
        if is_plant:
            return max(len(segment.y) for segment in self.segments)
        longest_period = max([*self.candidates.periods, *self.candidates.shown, self.candidates.cycle or 1])
        return _within_horizon_limits(longest_period)


def _within_horizon_limits(steps: float) -> int:
    """Return the default horizon that is nearest to this number of steps."""
    return int(np.clip(round(steps), thresholds.MIN_DEFAULT_HORIZON, thresholds.MAX_DEFAULT_HORIZON))


def _choose(
    default: Recipe, alternatives: list[Recipe], error: Callable[[Recipe], float], margin: float
) -> Recipe:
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
    """Return whether any input takes exactly two values, as a switch does."""
    for column in u.T:
        distinct_values = np.unique(column[~np.isnan(column)])
        if len(distinct_values) == 2:
            return True
    return False
