"""Choosing the lags and the trend of the networks. Linear models are quick to fit, so they try them first.

The order of a design is the number of recent outputs that it reads.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.member import Design, Lags
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags

MIN_EXAMPLES = 3
"""A design is tried only if it has at least this many rows to learn from."""
ROUNDING_ERROR = 1e-14
"""This is added to the mean square error of a fit, so that exact fits tie and have a logarithm."""


class _ScoredDesign(NamedTuple):
    design: Design
    features: Features
    validation_error: float


@dataclass(frozen=True)
class Search:
    """The designs that the user's settings leave open. Lags that are None are to be chosen."""

    y_lags: Lags | None
    u_lags: tuple[Lags | None, ...]
    """This holds the lags of each input."""
    trends: tuple[str, ...]
    dead_times: tuple[int, ...] = ()
    """This holds the dead time of each input."""
    period: float = 1
    """This is the number of rows in the main season, or 1 if there is none."""
    periods: tuple[float, ...] = ()
    """These are all the seasons that were given or that show in the data, with the shortest first."""
    cycle: int | None = None
    """This is the length of a cycle whose phase drifts. It is read through lags, and never subtracted."""
    has_direct_networks: bool = False
    is_plant: bool = False
    """This says whether the series is all a response to its inputs. `transform_selection` decides it."""

    @property
    def longest_given_lag(self) -> int:
        """Return the longest lag that the user asked for, and at least 1."""
        given_lags = [lags for lags in (self.y_lags, *self.u_lags) if lags]
        return max([1, *map(max, given_lags)])

    @property
    def has_given_y_lags(self) -> bool:
        """Return whether the user has fixed the lags of the outputs, so that the equation is theirs."""
        return self.y_lags is not None

    @property
    def season_period(self) -> float:
        """Return the rows in the main season, or 1. A long cycle has lags as a season does, but is none."""
        return self.period if self.cycle is None else 1

    @property
    def has_firm_season(self) -> bool:
        """Return whether a season was given, is the calendar's, or is subtracted.

        One that merely shows in the data is less sure. A chaotic oscillation can keep its phase for a while.
        """
        return self.period > 1 and len(self.periods) > 0

    def may_act_at_once(self, k: int) -> bool:
        """Return whether the present value of input k may be used."""
        lags = self.u_lags[k]
        return lags is None or 0 in lags

    def suited_to(self, split: TimeSplit, rows: Flags) -> Self:
        """Return the same search, with only the trend "level" if these rows are just noise around a level.

        A few validation runs cannot tell the trends apart on such a series, and a network that follows the
        noise would carry a chance slope far into the future.
        """
        trend_is_open = len(self.trends) > 1 and not split.has_inputs
        if trend_is_open and is_noise_around_a_level(split.scaled.z[rows]):
            return replace(self, trends=("level",))
        return self

    def make_design(
        self, split: TimeSplit, trend: str, order: int, seasonal: bool = False, skip_dead_time: bool = True
    ) -> Design:
        """Return the design of this trend and order. Any lags that the user gave replace the order's.

        With `seasonal`, it also reads the outputs of one season ago. With `skip_dead_time`, the lags of each
        input begin at its dead time, and otherwise at 0.
        """
        u_lags = [self._input_lags(split, k, order, skip_dead_time) for k in range(len(self.u_lags))]
        if self.y_lags is None:
            y_lags = self._output_lags(order, seasonal)
            level_lags = self._level_lags(split)
        else:
            y_lags = self.y_lags
            level_lags = self.y_lags
        return Design(trend, y_lags, tuple(u_lags), () if trend == "level" else level_lags)

    def _input_lags(self, split: TimeSplit, k: int, order: int, skip_dead_time: bool) -> Lags:
        given_lags = self.u_lags[k]
        if given_lags is not None:
            return given_lags
        if split.target_transform.is_constant_input[k] and self.y_lags != ():
            return ()
        first_lag = self.dead_times[k] if skip_dead_time else 0
        if not self.is_plant:
            order = min(order, thresholds.MAX_INPUT_ORDER)
        return tuple(range(first_lag, first_lag + order + 1))

    def _output_lags(self, order: int, seasonal: bool) -> Lags:
        lags = set(range(1, order + 1))
        if seasonal:
            season_length = round(self.period)
            lags.update([season_length, season_length + 1])
        return tuple(sorted(lags))

    def _level_lags(self, split: TimeSplit) -> Lags:
        limit = thresholds.PLANT_LEVEL_LAGS if self.is_plant else thresholds.LEVEL_LAGS
        available = max(split.training_size - 1, 1)
        return tuple(range(1, min(limit, available) + 1))

    def orders(self, split: TimeSplit) -> list[int]:
        """Return the orders for which there are training rows enough. The order 1 is always among them."""
        signals = split.y.shape[1] + np.count_nonzero(~split.target_transform.is_constant_input)
        # The rows count for less when they are spread over many experiments.
        effective_rows = split.training_size / len(split.segments) ** 0.5
        offered: tuple[int, ...] = thresholds.ORDERS
        if self.is_plant:
            offered = thresholds.PLANT_ORDERS
        elif self.has_direct_networks and split.target_transform.seasons:
            offered = thresholds.ORDERS_BESIDE_DIRECT
        orders = []
        for order in offered:
            if order == 1 or thresholds.MIN_ROWS_PER_LAG * order * signals <= effective_rows:
                orders.append(order)
        return orders

    def allows_seasonal_lags(self, split: TimeSplit) -> bool:
        """Return whether a season is left to the lags, and there are rows enough to read a season back."""
        if split.target_transform.seasons:
            return False
        rows_per_experiment = split.training_size / len(split.segments)
        has_enough_rows = rows_per_experiment > 2 * self.period + thresholds.ROWS_BEYOND_TWO_SEASONS
        return 1 < self.period <= thresholds.MAX_SEASONAL_LAG and has_enough_rows

    def trial_error(
        self,
        split: TimeSplit,
        measure: Callable[[TimeSplit, Array], float] = TimeSplit.rms_error,
        max_order: int | None = None,
    ) -> float:
        """Return a quick estimate of the validation error that the split's target transform allows.

        It is the lowest error among one linear model for each trend, and the mean of those models.
        """
        if max_order is None:
            max_order = thresholds.MAX_TRIAL_ORDER
        order = max(order for order in self.orders(split) if order <= max_order)
        seasonal = self.allows_seasonal_lags(split)
        predictions = []
        for trend in self.trends:
            design = self.make_design(split, trend, order, seasonal)
            if _has_enough_examples(split, design):
                predictions.append(Features(split, design).run_linear_part(split.validation_runs))
        if not predictions:
            return np.inf
        predictions.append(np.mean(predictions, axis=0))
        return min(measure(split, z) for z in predictions)

    def best_designs(self, split: TimeSplit) -> list[Design]:
        """Return, for each trend, the design whose linear model does best. The best of all comes first.

        A plant's output rarely wanders, so there a trend is kept only if it does as well as the first.
        """
        winners = [self._best_design(split, trend) for trend in self.trends]
        if self.is_plant:
            error_to_beat = winners[0].validation_error
            winners = [winner for winner in winners if winner.validation_error <= error_to_beat]
        winners.sort(key=lambda winner: winner.validation_error)
        return [winner.design for winner in winners]

    def _best_design(self, split: TimeSplit, trend: str) -> _ScoredDesign:
        """Return the design of this trend whose order and dead times do best."""
        seasonal = self.allows_seasonal_lags(split)
        skipping_options = [True, False] if any(self.dead_times) else [True]
        designs = []
        for order, skip in product(self.orders(split), skipping_options):
            design = self.make_design(split, trend, order, seasonal, skip)
            if not _has_enough_examples(split, design):  # Gaps may leave too few rows for the seasonal lags.
                design = self.make_design(split, trend, order, seasonal=False, skip_dead_time=skip)
            if design not in designs:
                designs.append(design)
        usable = [design for design in designs if _has_enough_examples(split, design)]
        if not usable:
            raise InputError(
                f"Too few training rows follow {designs[0].depth} measured ones, which these lags "
                "need. Give more rows, fill some gaps, or use shorter lags."
            )
        return self._best_of(split, [self._try_design(split, design) for design in usable])

    def _try_design(self, split: TimeSplit, design: Design) -> _ScoredDesign:
        features = Features(split, design, make_stable=False)
        error = split.rms_error(features.run_linear_part(split.validation_runs))
        return _ScoredDesign(design, features, _size_penalty(split, design) * error)

    def _best_of(self, split: TimeSplit, entries: list[_ScoredDesign]) -> _ScoredDesign:
        """Return the entry that does best on validation and, except for a plant, in its one-step fit."""
        costs = np.log([entry.validation_error for entry in entries])
        if not self.is_plant:
            common_rows = split.example_rows(max(entry.design.depth for entry in entries))
            for k, entry in enumerate(entries):
                residuals = entry.features.linear_errors(common_rows)
                fit_error = _size_penalty(split, entry.design) * np.sqrt(
                    np.mean(residuals**2) + ROUNDING_ERROR
                )
                costs[k] += thresholds.FIT_WEIGHT * np.log(fit_error)
        return entries[int(np.argmin(costs))]


def _size_penalty(split: TimeSplit, design: Design) -> float:
    """Return a factor for the design's errors. As in Akaike's criterion, the smaller design wins a tie."""
    return 1 + design.count_features(outputs=split.y.shape[1]) / split.training_size


def _has_enough_examples(split: TimeSplit, design: Design) -> bool:
    return len(split.example_rows(design.depth)) >= MIN_EXAMPLES


def is_noise_around_a_level(z: Array) -> bool:
    """Return whether there are many rows, and neither of two tests finds that they depend on each other.

    The first test is of the autocorrelation at lag 1. The second is Nyblom's, which finds a level that moves
    slowly: the running sum of the departures from the mean then strays far from zero.
    """
    if len(z) < thresholds.MIN_ROWS_TO_SHOW_NOISE:
        return False
    departures = np.nan_to_num(z - np.nanmean(z, axis=0))
    sum_of_squares = np.sum(departures**2, axis=0)
    sum_of_lagged_products = np.sum(departures[1:] * departures[:-1], axis=0)
    is_correlated = (
        sum_of_lagged_products > thresholds.AUTOCORRELATION_LIMIT / np.sqrt(len(z)) * sum_of_squares
    )
    running_sums = departures.cumsum(axis=0)
    level_moves = np.mean(running_sums**2, axis=0) > thresholds.NYBLOM_LIMIT * sum_of_squares
    return not (is_correlated | level_moves).any()
