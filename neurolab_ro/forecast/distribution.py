"""The whole distribution of a forecast, from which any quantile and any number of sample paths follow.

The closed-loop networks and the direct ones each give every quantile. The forecast's quantile is the weighted
mean of those two, which is called Vincent averaging.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr as gaussian_probability

from neurolab_ro.forecast.direct.prediction import DirectPrediction
from neurolab_ro.forecast.error_dependence import ErrorDependence
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL, IntervalModel, value_quantiles
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.value_types import Quantiles, ValueTypes
from neurolab_ro.utils.errors import DivergenceError
from neurolab_ro.utils.types import Array, Indices

FULL_WIDENING_LEVEL = 0.8
"""An interval of this level or more is widened fully for a doubt, and a narrower one in proportion."""
PATH_SCORES = np.linspace(0, 3, 25)[1:]
"""A path is read from the quantiles at so many Gaussian standard deviations on each side, and no further."""


@dataclass(frozen=True, eq=False)
class ClosedLoopErrors:
    """All that is needed to put an interval around a prediction of the closed-loop networks."""

    interval_model: IntervalModel
    target_transform: TargetTransform
    offset: Array
    ahead: Indices
    """This counts the steps of each row past the last row with no gap, from 0."""
    floor: Array
    value_types: ValueTypes

    def interval_around(self, z: Array, level: float) -> Quantiles:
        """Return the median and the bounds around the predictions z, in the user's units."""
        predictions = self.target_transform.inverse_transform(z, self.offset)
        errors = self.interval_model.error_quantiles(self.ahead, predictions, level)
        return value_quantiles(errors, z, self.target_transform, self.offset, self.floor, self.value_types)


@dataclass(frozen=True, eq=False)
class Distribution:
    """The distribution of each output at each step. The results have a row for each step."""

    closed_loop: ClosedLoopErrors
    z: Array
    """This is the closed-loop networks' prediction."""
    direct: DirectPrediction | None
    direct_shares: Array
    """This is the direct networks' share in each of the first rows, which are those that they predict."""
    scenarios: list[Array]
    """These are other futures z that the newest rows allow. The intervals cover them too."""
    margin: Array
    """This is added to each side of an interval, where an input or a special day is new to the model."""
    dependence: ErrorDependence

    def plain_interval(self, level: float) -> Quantiles:
        """Return the median and the bounds, before they are widened for any doubt."""
        interval = self.closed_loop.interval_around(self.z, level)
        if self.direct is None:
            return interval
        return mix_intervals(
            interval, self.direct.interval(level), self.direct_shares, self.closed_loop.value_types
        )

    def interval(self, level: float) -> Quantiles:
        """Return the median, and the bounds between which the share `level` of the values should fall."""
        with np.errstate(all="ignore"):
            plain = self.plain_interval(level)
            median = plain.median if level == DEFAULT_LEVEL else self.plain_interval(DEFAULT_LEVEL).median
            lower = plain.lower
            upper = plain.upper
            for scenario in self.scenarios:
                other = self.closed_loop.interval_around(scenario, level)
                lower = np.minimum(lower, other.lower)
                upper = np.maximum(upper, other.upper)
            if level < FULL_WIDENING_LEVEL:
                widening = level / FULL_WIDENING_LEVEL
                lower = plain.lower + widening * (lower - self.margin - plain.lower)
                upper = plain.upper + widening * (upper + self.margin - plain.upper)
            else:
                lower = lower - self.margin
                upper = upper + self.margin
        lower = np.minimum(lower.clip(self.closed_loop.floor), median)
        return Quantiles(check_no_overflow(lower), median, check_no_overflow(np.maximum(upper, median)))

    def quantile(self, probability: float) -> Array:
        """Return the values that the series stays below with this probability."""
        if probability == 0.5:
            return self.interval(DEFAULT_LEVEL).median
        interval = self.interval(round(abs(2 * probability - 1), ndigits=14))
        return interval.upper if probability > 0.5 else interval.lower

    def paths(self, count: int, rng: np.random.Generator) -> Array:
        """Return futures that could happen, with the shape (count, steps, outputs).

        Gaussian numbers are drawn that move together as the errors do. Each is then replaced by the quantile
        of its step that has the same probability. This is called a Gaussian copula.
        """
        intervals = [self.interval(2 * gaussian_probability(score) - 1) for score in PATH_SCORES]
        lower_quantiles = [interval.lower for interval in reversed(intervals)]
        upper_quantiles = [interval.upper for interval in intervals]
        quantiles = np.array([*lower_quantiles, intervals[0].median, *upper_quantiles])
        known_scores = np.concatenate([-PATH_SCORES[::-1], [0], PATH_SCORES])

        steps, outputs = self.z.shape
        scores = self.dependence.sample(count, steps, rng)
        paths = np.empty(scores.shape)
        for step, output in np.ndindex(steps, outputs):
            paths[:, step, output] = np.interp(
                scores[:, step, output], known_scores, quantiles[:, step, output]
            )
        return self.closed_loop.value_types.round_counts(paths)


def check_no_overflow(values: Array) -> Array:
    """Return the values of a run, or raise an error if one of them is not finite."""
    is_finite = np.isfinite(values)
    if not is_finite.all():
        first_row = np.argwhere(~is_finite)[0, 0]
        raise DivergenceError(
            f"The run overflows at its step {first_row + 1}. Ask for fewer "
            "steps, or fit with a bounded neuron and transform='none'."
        )
    return values


def mix(closed_loop: Array, direct: Array, direct_shares: Array) -> Array:
    """Return the weighted mean of two predictions. The direct one may cover only the first rows."""
    mixed = closed_loop.copy()
    rows = len(direct)
    mixed[:rows] = (1 - direct_shares) * closed_loop[:rows] + direct_shares * direct
    return mixed


def mix_intervals(
    closed_loop: Quantiles, direct: Quantiles, direct_shares: Array, value_types: ValueTypes
) -> Quantiles:
    """Return the weighted mean of two intervals, with the bounds of small counts made whole again.

    On a special day the direct networks forecast alone. They have seen few such days, and may know those by
    heart. So their interval is made at least as wide as the closed loop's, which held-out errors have sized.
    """
    lower, median, upper = (
        mix(own, other, direct_shares) for own, other in zip(closed_loop, direct, strict=True)
    )
    is_alone = np.zeros(median.shape, dtype=bool)
    is_alone[: len(direct_shares)] = direct_shares == 1
    widest_lower = np.minimum(lower, median - (closed_loop.median - closed_loop.lower))
    widest_upper = np.maximum(upper, median + (closed_loop.upper - closed_loop.median))
    lower = np.where(is_alone, widest_lower, lower)
    upper = np.where(is_alone, widest_upper, upper)
    return value_types.suit(Quantiles(lower, median, upper))
