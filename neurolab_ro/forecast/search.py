"""Choosing the lags and the trend of the networks. Linear models are quick to fit, so they try them first.

The order of a design is the number of recent outputs that it reads.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.composition import linear_network
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.member import TRENDS, Design, Lags
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_choice, check_lags

ORDERS = (1, 2, 3, 4, 6, 9, 13, 20, 30)
"""These orders are tried on a series without inputs. Each is about half as large again as the one before."""
PLANT_ORDERS = (1, 2, 3, 4, 6, 9)
"""With inputs, only these are tried, since each input adds as many lags again."""
MAX_TRIAL_ORDER = 6
"""Target transforms are compared at one middling order, which is the largest allowed one up to this."""
MIN_ROWS_PER_LAG = 4
"""An order is tried only if it leaves this many training rows for each weight of the linear part."""
MIN_EXAMPLES = 3
"""A design is tried only if it has at least this many rows to learn from."""
LEVEL_LAGS = 36
PLANT_LEVEL_LAGS = 10
"""The level is smoothed over at most so many lags, without inputs and with them. More slow the runs."""
MAX_SEASONAL_LAG = 170
"""A longer season is not fed back, as its delay line would be slow. A week of hours, 168, just fits."""
ROWS_BEYOND_TWO_SEASONS = 8
"""Seasonal lags are tried only if the training rows exceed two seasons by more than this many."""
FIT_WEIGHT = 10
"""The one-step fit of a series counts this many times as much as a few overlapping validation runs."""
ROUNDING_ERROR = 1e-14
"""This is added to the mean square error of a fit, so that exact fits tie and have a logarithm."""
MIN_ROWS_TO_SHOW_NOISE = 48
"""With fewer rows, the tests for noise would often miss a level that does move."""
AUTOCORRELATION_LIMIT = 3.1
NYBLOM_LIMIT = 0.743
"""Of a thousand series of independent values, about one passes the first limit, and ten the second."""


class _ScoredDesign(NamedTuple):
    design: Design
    validation_error: float


@dataclass(frozen=True)
class Search:
    """The designs that the user's settings leave open. Lags that are None are to be chosen."""

    y_lags: Lags | None
    u_lags: Lags | None
    trends: tuple[str, ...]
    dead_times: tuple[int, ...] = ()
    """This holds the dead time of each input."""
    period: float = 1
    """This is the number of rows in a season, or 1 if there is none."""

    @classmethod
    def from_settings(cls, y_lags: Any, u_lags: Any, trend: str | None, has_inputs: bool) -> Self:
        """Check a user's settings, and return the search that they leave open."""
        check_choice("trend", trend, [*TRENDS, None])
        if y_lags is not None:
            y_lags = check_lags("y_lags", y_lags, 1)
        if not has_inputs:
            u_lags = None
        if u_lags is not None:
            u_lags = check_lags("u_lags", u_lags, 0)
        if u_lags == ():  # The setting u_lags=0 means the present input alone.
            u_lags = (0,)

        if y_lags == ():
            if not has_inputs or trend in ("change", "drift"):
                raise InputError(
                    "With no y_lags the model needs inputs and trend='level'. Give at least one lag."
                )
            trend = "level"
        return cls(y_lags, u_lags, trends=TRENDS if trend is None else (trend,))

    @property
    def has_inputs(self) -> bool:
        """Return whether the series has inputs. This is known once their dead times have been estimated."""
        return len(self.dead_times) > 0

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
        u_lags = []
        for dead_time in self.dead_times:
            first_lag = dead_time if skip_dead_time else 0
            recent_lags = tuple(range(first_lag, first_lag + order + 1))
            u_lags.append(recent_lags if self.u_lags is None else self.u_lags)

        if self.y_lags is None:
            y_lags = self._output_lags(order, seasonal)
            level_lags = self._level_lags(split)
        else:
            y_lags = self.y_lags
            level_lags = self.y_lags
        return Design(trend, y_lags, tuple(u_lags), () if trend == "level" else level_lags)

    def _output_lags(self, order: int, seasonal: bool) -> Lags:
        lags = set(range(1, order + 1))
        if seasonal:
            season_length = round(self.period)
            lags.update([season_length, season_length + 1])
        return tuple(sorted(lags))

    def _level_lags(self, split: TimeSplit) -> Lags:
        limit = PLANT_LEVEL_LAGS if self.has_inputs else LEVEL_LAGS
        available = max(split.training_size - 1, 1)
        return tuple(range(1, min(limit, available) + 1))

    def orders(self, split: TimeSplit) -> list[int]:
        """Return the orders for which there are training rows enough. The order 1 is always among them."""
        signals = split.y.shape[1] + len(self.dead_times)
        # The rows count for less when they are spread over many experiments.
        effective_rows = split.training_size / len(split.segments) ** 0.5
        orders = []
        for order in PLANT_ORDERS if self.has_inputs else ORDERS:
            if order == 1 or MIN_ROWS_PER_LAG * order * signals <= effective_rows:
                orders.append(order)
        return orders

    def allows_seasonal_lags(self, split: TimeSplit) -> bool:
        """Return whether there is a season, and there are rows enough for the lags of a whole season ago."""
        rows_per_experiment = split.training_size / len(split.segments)
        has_enough_rows = rows_per_experiment > 2 * self.period + ROWS_BEYOND_TWO_SEASONS
        return 1 < self.period <= MAX_SEASONAL_LAG and has_enough_rows

    def trial_error(
        self, split: TimeSplit, measure: Callable[[TimeSplit, Array], float] = TimeSplit.rms_error
    ) -> float:
        """Return a quick estimate of the validation error that the split's target transform allows.

        It is the lowest error among one linear model for each trend, and the mean of those models.
        """
        order = max(order for order in self.orders(split) if order <= MAX_TRIAL_ORDER)
        season_is_removed = split.target_transform.period != 1
        seasonal = not season_is_removed and self.allows_seasonal_lags(split)
        predictions = []
        for trend in self.trends:
            design = self.make_design(split, trend, order, seasonal)
            if _has_enough_examples(split, design):
                network = linear_network(Features(split, design))
                predictions.append(split.scaled.run(network, split.validation_runs))
        if not predictions:
            return np.inf
        predictions.append(np.mean(predictions, axis=0))
        return min(measure(split, z) for z in predictions)

    def best_designs(self, split: TimeSplit) -> list[Design]:
        """Return, for each trend, the design whose linear model does best.

        A plant's output rarely wanders, so with inputs a trend is kept only if it does as well as the first.
        """
        winners = [self._best_design(split, trend) for trend in self.trends]
        if self.has_inputs:
            error_to_beat = winners[0].validation_error
            winners = [winner for winner in winners if winner.validation_error <= error_to_beat]
        return [winner.design for winner in winners]

    def _best_design(self, split: TimeSplit, trend: str) -> _ScoredDesign:
        """Return the design of this trend that does best on validation and, with no inputs, in its fit.

        Each lag adds a little to the errors, as in Akaike's criterion, so the smaller design wins a tie.
        """
        designs = self._candidate_designs(split, trend)
        common_rows = split.example_rows(max(design.depth for design in designs))
        validation_errors = np.empty(len(designs))
        fit_errors = np.empty(len(designs))
        for k, design in enumerate(designs):
            features = Features(split, design, make_stable=False)
            size_penalty = 1 + design.size / split.training_size
            validation_errors[k] = size_penalty * split.score(linear_network(features))
            residuals = features.examples(common_rows).d
            fit_errors[k] = size_penalty * np.sqrt(np.mean(residuals**2) + ROUNDING_ERROR)

        fit_weight = 0 if self.has_inputs else FIT_WEIGHT
        costs = np.log(validation_errors) + fit_weight * np.log(fit_errors)
        best = int(np.argmin(costs))
        return _ScoredDesign(designs[best], validation_errors[best])

    def _candidate_designs(self, split: TimeSplit, trend: str) -> list[Design]:
        """Return each different design of this trend that has rows to learn from."""
        seasonal_options = [False, True] if self.allows_seasonal_lags(split) else [False]
        skipping_options = [True, False] if any(self.dead_times) else [True]
        designs = []
        for order, seasonal, skip in product(self.orders(split), seasonal_options, skipping_options):
            design = self.make_design(split, trend, order, seasonal, skip)
            if design not in designs:
                designs.append(design)
        usable = [design for design in designs if _has_enough_examples(split, design)]
        if not usable:
            raise InputError(
                f"Too few training rows follow {designs[0].depth} measured ones, which these lags need. "
                "Give more rows, fill some gaps, or use shorter lags."
            )
        return usable


def _has_enough_examples(split: TimeSplit, design: Design) -> bool:
    return len(split.example_rows(design.depth)) >= MIN_EXAMPLES


def is_noise_around_a_level(z: Array) -> bool:
    """Return whether there are many rows, and neither of two tests finds that they depend on each other.

    The first test is of the autocorrelation at lag 1. The second is Nyblom's, which finds a level that moves
    slowly: the running sum of the departures from the mean then strays far from zero.
    """
    if len(z) < MIN_ROWS_TO_SHOW_NOISE:
        return False
    departures = np.nan_to_num(z - np.nanmean(z, axis=0))
    sum_of_squares = np.sum(departures**2, axis=0)
    sum_of_lagged_products = np.sum(departures[1:] * departures[:-1], axis=0)
    is_correlated = sum_of_lagged_products > AUTOCORRELATION_LIMIT / np.sqrt(len(z)) * sum_of_squares
    running_sums = departures.cumsum(axis=0)
    level_moves = np.mean(running_sums**2, axis=0) > NYBLOM_LIMIT * sum_of_squares
    return not (is_correlated | level_moves).any()
