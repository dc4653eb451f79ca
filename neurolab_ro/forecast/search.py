"""Choosing what the networks look at. Linear parts are quick to fit, so they try the lags first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro.forecast.member import TRENDS, Design, Features
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_choice, check_lags

ORDERS = (1, 2, 3, 4, 6, 9, 13, 20, 30)
PLANT_ORDERS = (1, 2, 3, 4, 6, 9)
REACH = 36
LONGEST_SEASONAL_LAG = 170
LONGEST_DEAD_TIME = 100
EXTREME_SHARE = 0.02
"""In the search for dead times, the outputs' range is taken without this share of the values at each end."""
FIT_WEIGHT = 10
"""How much more the one-step fit of a series says about its lags than a few overlapping validation runs."""
FEWEST_ROWS_TO_SHOW_NOISE = 48
"""With fewer rows, the tests for noise would often miss a level that does move."""
CHANCE_CORRELATION = 3.1
CHANCE_NYBLOM = 0.743
"""Of a thousand series of independent values, about one passes the first limit, and ten the second."""

Lags = tuple[int, ...]


def is_noise_around_a_level(z: Array) -> bool:
    """Whether there are many rows, and neither of two tests finds that a row depends on those before it.

    The first test is of the autocorrelation at lag 1. The second is Nyblom's, which finds a level that moves
    slowly: the running sum of the departures from the mean then strays far from zero.
    """
    if len(z) < FEWEST_ROWS_TO_SHOW_NOISE:
        return False
    departures = np.nan_to_num(z - np.nanmean(z, axis=0))
    sum_of_squares = np.sum(departures**2, axis=0)
    lag_one = np.sum(departures[1:] * departures[:-1], axis=0)
    is_correlated = lag_one > CHANCE_CORRELATION / np.sqrt(len(z)) * sum_of_squares
    level_moves = np.mean(departures.cumsum(axis=0) ** 2, axis=0) > CHANCE_NYBLOM * sum_of_squares
    return not (is_correlated | level_moves).any()


def dead_times(split: TimeSplit) -> tuple[int, ...]:
    """For each input, the lag at which its effect on the outputs begins.

    Inputs and outputs are prewhitened, which leaves what their own past does not explain, and correlated. The
    effect begins where the run of significant lags that leads up to the strongest one does.
    """
    data, longest = split.scaled, min(split.training_size // 4, LONGEST_DEAD_TIME)
    own = range(1, min(split.training_size // 15, 6) + 2)
    rows = data.example_rows(split.is_training, 1)[-20_000:]

    def prewhiten(values: Array) -> Array:
        past = np.column_stack([data.lag_matrix(values, own, rows), np.ones(len(rows))])
        rest = values[rows] - past @ np.linalg.lstsq(past, values[rows], 1e-9)[0]
        return rest / (np.linalg.norm(rest, axis=0) + 1e-6)

    if not data.u.size:
        return ()
    # One typing error would outweigh all the other rows and show a dead time of its own, so it is cut down.
    low, high = np.quantile(data.interpolated_z[rows], [EXTREME_SHARE, 1 - EXTREME_SHARE], axis=0)
    margin = np.where(high > low, (high - low) / 2, np.inf)
    effects = prewhiten(data.interpolated_z.clip(low - margin, high + margin))
    found = []
    for k in range(data.u.shape[1]):
        cause = prewhiten(data.u[:, [k]])[:, 0]
        strength = [np.abs(cause[: len(rows) - lag] @ effects[lag:]).max() for lag in range(longest + 1)]
        lag = int(np.argmax(strength))
        bar = max(2 / np.sqrt(len(rows)), 0.05 * strength[lag])
        if strength[lag] < 3.5 / np.sqrt(len(rows)):
            lag = 0
        while lag and strength[lag - 1] > bar:
            lag -= 1
        found.append(lag)
    return tuple(found)


@dataclass(frozen=True)
class Search:
    """The designs that the user's settings leave open. Lags that are None are to be chosen."""

    y_lags: Lags | None
    u_lags: Lags | None
    trends: tuple[str, ...]
    delays: tuple[int, ...] = ()
    """Each input's dead time."""
    period: float = 1

    @classmethod
    def of(cls, y_lags: Any, u_lags: Any, trend: str | None, driven: bool) -> Self:
        """From a user's settings."""
        check_choice("trend", trend, [*TRENDS, None])
        y_lags = None if y_lags is None else check_lags("y_lags", y_lags, 1)
        u_lags = None if u_lags is None or not driven else check_lags("u_lags", u_lags, 0) or (0,)
        if y_lags == () and (not driven or trend in ("change", "drift")):
            raise InputError(
                "With no y_lags the model needs inputs and trend='level'. Give at least one lag."
            )
        trends = (trend,) if trend else ("level",) if y_lags == () else TRENDS
        return cls(y_lags, u_lags, trends)

    def suited_to(self, split: TimeSplit, rows: Flags) -> Self:
        """The same search, with only the trend "level" if these rows are just noise around a level.

        A few validation runs cannot tell the trends apart on such a series, and a network that follows the
        noise would carry a chance slope far into the future.
        """
        is_open = len(self.trends) > 1 and not split.has_inputs
        if is_open and is_noise_around_a_level(split.scaled.z[rows]):
            return replace(self, trends=("level",))
        return self

    def design(
        self, split: TimeSplit, trend: str, order: int, seasonal: bool = False, early: bool = False
    ) -> Design:
        """`order` recent lags of everything; if `early`, the inputs' begin before their dead times."""
        y_lags, u_lags = tuple(range(1, order + 1)), []
        if seasonal:
            y_lags = tuple(sorted({*y_lags, round(self.period), round(self.period) + 1}))
        for delay in self.delays:
            chosen = tuple(range(0 if early else delay, (0 if early else delay) + order + 1))
            u_lags.append(chosen if self.u_lags is None else self.u_lags)
        reach = tuple(range(1, min(REACH if not self.delays else 10, max(split.training_size, 2) - 1) + 1))
        if self.y_lags is not None:
            y_lags = reach = self.y_lags
        return Design(trend, y_lags, tuple(u_lags), () if trend == "level" else reach)

    def orders(self, split: TimeSplit) -> list[int]:
        """Those that leave at least four training rows for each lag."""
        width = split.y.shape[1] + len(self.delays)
        orders = PLANT_ORDERS if self.delays else ORDERS
        return [
            p for p in orders if p == 1 or 4 * p * width <= split.training_size / len(split.segments) ** 0.5
        ]

    def seasonal(self, split: TimeSplit) -> bool:
        """Whether there are rows enough for the lags of a whole season ago."""
        return (
            1 < self.period <= LONGEST_SEASONAL_LAG
            and split.training_size / len(split.segments) > 2 * self.period + 8
        )

    def probe(
        self, split: TimeSplit, measure: Callable[[TimeSplit, Array], float] = TimeSplit.rms_error
    ) -> float:
        """The validation error that the split's target transform allows, judged on one middling order."""
        order = max(p for p in self.orders(split) if p <= 6)
        seasonal = split.target_transform.period == 1 and self.seasonal(split)
        designs = [self.design(split, trend, order, seasonal) for trend in self.trends]
        paths = [_trial(split, design) for design in designs if len(split.example_rows(design.depth)) >= 3]
        if not paths:
            return np.inf
        return min(measure(split, z) for z in [*paths, np.mean(paths, axis=0)])

    def best(self, split: TimeSplit) -> list[Design]:
        """For each trend, the design whose linear part does best on validation and, with no inputs, in fit.

        A plant's output rarely wanders, so with inputs another trend must beat "level" to be kept.
        """
        found = [self._best(split, trend) for trend in self.trends]
        return [design for error, design in found if not self.delays or error <= found[0][0]]

    def _best(self, split: TimeSplit, trend: str) -> tuple[float, Design]:
        """Each lag adds a little to the error, as in Akaike's criterion, so the smaller wins a tie."""
        seasons = [False, True] if self.seasonal(split) else [False]
        starts = [False, True] if any(self.delays) else [False]
        every = [
            self.design(split, trend, p, s, e) for p in self.orders(split) for s in seasons for e in starts
        ]
        designs = [design for design in dict.fromkeys(every) if len(split.example_rows(design.depth)) >= 3]
        if not designs:
            raise InputError(
                f"Too few training rows follow {every[0].depth} measured ones, which these lags need. "
                "Give more rows, fill some gaps, or use shorter lags."
            )
        shared = split.example_rows(max(design.depth for design in designs))
        errors, fits = np.empty((2, len(designs)))
        for k, design in enumerate(designs):
            features, price = Features(split, design, trial=True), 1 + design.size / split.training_size
            errors[k] = price * split.rms_error(
                split.scaled.run(features.closed().network, split.validation_runs)
            )
            fits[k] = price * np.sqrt(np.mean(features.examples(shared)[1] ** 2) + 1e-14)
        best = int(np.argmin(np.log(errors) + (0 if self.delays else FIT_WEIGHT) * np.log(fits)))
        return errors[best], designs[best]


def _trial(split: TimeSplit, design: Design) -> Array:
    return split.scaled.run(Features(split, design).closed().network, split.validation_runs)
