"""How wide a forecast's interval is, from the errors made on held-out rows.

The error h steps ahead is taken to be the sum of two parts. The first is the innovation of that row itself,
with the variance σ(1)². It may be skewed or have heavy tails. The second has built up on the way, with the
variance σ(h)² − σ(1)². As a sum of many innovations, it is close to Gaussian. Both follow the `ErrorScale`.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from neurolab_ro.forecast.error_scale import MEMORIES, ErrorScale
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, variance_growth
from neurolab_ro.forecast.support import Support
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.utils.types import Array, Flags, Indices

NOT_GAUSSIAN = 13.8
"""Jarque and Bera's statistic passes this for one in a thousand large Gaussian samples."""
FEWEST_FOR_A_SHAPE = 20
MOST_IN_A_SHAPE = 999
MEAN_SIZE = 0.8
"""The mean size of a Gaussian error, in standard deviations."""
LATEST_ROWS = 10
HEADROOM = 1.3
"""The next error is not expected to be over this many times those of the latest rows, or of all held out."""
NEARLY_ZERO = 0.1
"""If zeros are common, a lower bound under this share of the width or of a usual value becomes zero."""


class Quantiles(NamedTuple):
    lower: Array
    median: Array
    upper: Array


@dataclass(frozen=True, eq=False)
class IntervalModel:
    """The distribution of the errors of each treated output, at each step ahead."""

    sigma: Array
    """The standard error σ(h) at a scale of 1, with a row for each step that was measured."""
    power: Array
    """Past the measured steps, σ goes on growing as h to this power."""
    freedom: Array
    """For each step, the number of errors that do not overlap: the degrees of freedom of Student's t."""
    shapes: tuple[Array | None, ...] = ()
    """For each output whose one-step errors are not Gaussian, their evenly spaced quantiles."""
    scale: ErrorScale = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.scale is None:  # in a file of format version 1
            object.__setattr__(self, "scale", ErrorScale.constant(self.sigma.shape[1]))

    @classmethod
    def measured(cls, errors: HeldOutErrors, transform: str) -> Self:
        single = errors.single_steps
        scale = ErrorScale.fitted(single.errors, single.levels, transform)
        recent, scale = scale.follow(single.errors, single.levels)
        first_scale = recent * scale.by_level(single.levels)
        held_out = errors.held_out[single.runs.rows] & ~np.isnan(single.errors).any(axis=1)

        # The variances are summed before they are divided by the scale. Dividing each error by its own scale
        # would let one jump after a calm spell outweigh all the other rows.
        runs = [each.runs for each in errors.runs]
        growth = variance_growth(single, single.errors, runs, [each.errors for each in errors.runs])
        variance = np.mean(single.errors[held_out] ** 2, axis=0) + growth
        sigma = np.sqrt(variance / np.mean(first_scale[held_out] ** 2, axis=0)).clip(1e-12)

        # After a jump the scale lags behind the errors, which makes σ too large once it has caught up.
        sizes = (single.errors / scale.by_level(single.levels))[held_out]
        shown = np.sqrt(np.maximum(np.mean(sizes**2, axis=0), np.mean(sizes[-LATEST_ROWS:] ** 2, axis=0)))
        sigma *= (HEADROOM * shown / (sigma[0] * scale.recent)).clip(1e-3, 1)

        steps = np.arange(1, len(sigma) + 1)
        overlap = (sigma / sigma[0]).mean(axis=1) ** 2
        freedom = (np.count_nonzero(held_out) / np.minimum(overlap, steps)).clip(2)
        first = single.errors / first_scale
        as_given = single.errors_as_given / first_scale
        shapes = tuple(_shape(own, given, held_out) for own, given in zip(first.T, as_given.T, strict=True))
        # A random walk's error grows as the square root of h, and a wrong slope's as h itself.
        power = _last_power(sigma).clip(0.5 * errors.wandering_share, 1)
        return cls(sigma, power, freedom, shapes, scale)

    def updated(self, errors: Array, levels: Array) -> Self:
        """With the recent spread carried on through the one-step errors of new rows.

        A spread that was constant so far need not stay so. From now on it may rise, but not fall.
        """
        was_constant = self.scale.memory == 1
        unit = np.where(was_constant, MEAN_SIZE * self.sigma[0], 1)  # s(t) averages the sizes of the errors
        scale = replace(
            self.scale,
            memory=np.where(was_constant, MEMORIES[0], self.scale.memory),
            recent=self.scale.recent * unit,
            smallest=self.scale.smallest * unit,
        )
        shapes = tuple(None if shape is None else shape / unit[k] for k, shape in enumerate(self.shapes))
        return replace(self, sigma=self.sigma / unit, shapes=shapes, scale=scale.follow(errors, levels).after)

    def next_error(self) -> Array:
        """The standard error of the next row, leaving aside how it depends on the level."""
        return self.sigma[0] * self.scale.recent

    def quantiles(
        self, ahead: Indices, levels: Array, level: float, recent: Array | None = None
    ) -> Quantiles:
        """The quantiles of the errors at these steps, counted from 0, where the predictions are `levels`."""
        measured = ahead.clip(max=len(self.sigma) - 1)
        beyond = ((ahead + 1) / (measured + 1))[:, None] ** self.power
        sigma = self.sigma[measured] * beyond
        tail = (1 - level) / 2
        student = stdtrit(self.freedom, 1 - tail)[measured]
        upper = student[:, None] * sigma
        lower = -upper
        median = np.zeros(sigma.shape)
        for k, shape in enumerate(self.shapes):
            if shape is None:
                continue
            low, middle, high = np.quantile(shape, [tail, 0.5, 1 - tail], method="weibull")
            if tail < 1 / (len(shape) + 1):  # the errors are too few to show so distant a tail
                low = min(low, lower[0, k])
                high = max(high, upper[0, k])
            built_up = student * np.sqrt((sigma[:, k] ** 2 - self.sigma[0, k] ** 2).clip(0))
            median[:, k] = middle * (self.sigma[0, k] / sigma[:, k]) ** 2
            lower[:, k] = middle - np.hypot(middle - low, built_up)
            upper[:, k] = middle + np.hypot(high - middle, built_up)
        scale = self.scale.expected(ahead, levels, recent)
        return Quantiles(lower * scale, median.clip(lower, upper) * scale, upper * scale)


def in_units(
    errors: Quantiles, z: Array, treatment: TargetTransform, offset: Array, floor: Array, support: Support
) -> Quantiles:
    """The quantiles of the values themselves, around the predictions z."""
    lower, median, upper = (treatment.inverse_transform(z + error, offset).clip(floor) for error in errors)
    is_nearly_zero = (lower > 0) & (lower < NEARLY_ZERO * np.maximum(upper - lower, support.usual_positive))
    lower = np.where(support.is_often_zero & is_nearly_zero, 0, lower)
    return Quantiles(*(np.where(support.is_count, each.round(), each) for each in (lower, median, upper)))


def _last_power(sigma: Array) -> Array:
    """The power of the step at which σ grew over the second half of the measured steps."""
    steps = len(sigma)
    if steps == 1:
        return np.full(sigma.shape[1], 0.5)
    half = (steps - 1) // 2
    return np.log(sigma[-1] / sigma[half]) / np.log(steps / (half + 1))


def _shape(errors: Array, errors_as_given: Array, held_out: Flags) -> Array | None:
    """Evenly spaced quantiles of one output's one-step errors, or None if the errors may be Gaussian.

    Every row helps to show the shape. Errors on training rows are too small, so the shape is then widened
    to the size of the held-out ones.
    """
    seen = ~np.isnan(errors_as_given)
    sample = errors_as_given[seen] - np.nanmean(errors)
    if len(sample) < FEWEST_FOR_A_SHAPE or not _jarque_bera(sample) > NOT_GAUSSIAN:
        return None
    sizes = np.abs(errors_as_given[seen])
    sizes = sizes.clip(max=np.quantile(sizes, 0.95))
    widening = max(sizes[held_out[seen]].mean() / sizes.mean(), 1) if sizes.any() else 1
    count = min(len(sample), MOST_IN_A_SHAPE)
    shape = np.quantile(sample, np.arange(1, count + 1) / (count + 1), method="weibull")
    middle = np.median(shape)
    return middle + widening * (shape - middle)


def _jarque_bera(sample: Array) -> float:
    """A measure of how far a sample's skewness and kurtosis lie from a Gaussian's, which are 0 and 3."""
    z = (sample - sample.mean()) / sample.std()
    return float(len(z) / 6 * (np.mean(z**3) ** 2 + (np.mean(z**4) - 3) ** 2 / 4))
