"""Sizing a forecast's interval from the errors that were made on held-out rows.

The error h steps ahead has the standard deviation σ(h), and is taken to be the sum of two parts. The first is
the innovation, which is the unpredictable part of that row itself. It has the variance σ(1)², and it may be
skewed or have heavy tails. The second has accumulated on the way, and has the variance σ(h)² − σ(1)². As a
sum of many innovations, it is close to Gaussian. Both parts are multiplied by the `ErrorScale`.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import stdtrit as student_t_quantile

from neurolab_ro.forecast.error_distribution import empirical_quantiles
from neurolab_ro.forecast.error_scale import LONG_MEMORY, ErrorScale
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, variance_growth
from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.value_types import Quantiles, ValueTypes
from neurolab_ro.utils.types import Array, Flags, Indices

DEFAULT_LEVEL = 0.9
"""An interval is meant to hold this share of the values, unless the user asks for another level."""
GAUSSIAN_MEAN_SIZE = 0.8
"""The mean size of a Gaussian error is √(2/π), or about this many standard deviations."""
MIN_SIGMA = 1e-12
"""σ is at least this, so that it can be divided by even if the fit is exact."""
MIN_DEGREES_OF_FREEDOM = 2
"""With fewer degrees of freedom than this, Student's t would give intervals too wide to be of use."""
RANDOM_WALK_POWER = 0.5
"""The error of a random walk grows as the square root of the number of steps."""
WRONG_SLOPE_POWER = 1
"""The error that comes from a wrong slope grows in proportion to the number of steps."""


@dataclass(frozen=True, eq=False)
class IntervalModel(HasRenamedFields):
    """The distribution of each output's error at each step ahead, in the networks' units."""

    sigma: Array
    """This is σ(h) at a scale of 1, with a row for each step that was measured."""
    growth_power: Array
    """Past the measured steps, σ goes on growing as h to this power."""
    degrees_of_freedom: Array
    """For each step, this is the number of errors that do not overlap. Student's t needs it."""
    innovation_quantiles: tuple[Array | None, ...]
    """For each output, these are evenly spaced quantiles of its one-step errors, or None if Gaussian."""
    scale: ErrorScale

    RENAMED_FIELDS: ClassVar = {
        "power": "growth_power",
        "freedom": "degrees_of_freedom",
        "shapes": "innovation_quantiles",
    }

    @classmethod
    def fit(cls, errors: HeldOutErrors, transform: str | Function) -> Self:
        """Estimate the distribution from the errors of networks that worked under this transform."""
        one_step = errors.single_steps
        first_scale = ErrorScale.fit(one_step.errors, one_step.levels, transform)
        tracked = first_scale.track(one_step.errors, one_step.levels)
        scale = tracked.final_scale
        scale_of_each_row = tracked.size_before_each_row * scale.level_factor(one_step.levels)
        is_held_out = errors.is_held_out[one_step.runs.rows] & ~np.isnan(one_step.errors).any(axis=1)

        sigma = _standard_errors(errors, scale_of_each_row, is_held_out)

        scaled_errors = one_step.errors / scale_of_each_row
        scaled_raw_errors = one_step.raw_errors / scale_of_each_row
        innovation_quantiles = tuple(
            empirical_quantiles(scaled_errors[:, output], scaled_raw_errors[:, output], is_held_out)
            for output in range(scaled_errors.shape[1])
        )
        min_power = RANDOM_WALK_POWER * errors.nonstationary_share
        return cls(
            sigma=sigma,
            growth_power=_late_growth_power(sigma).clip(min_power, WRONG_SLOPE_POWER),
            degrees_of_freedom=_degrees_of_freedom(sigma, int(np.count_nonzero(is_held_out))),
            innovation_quantiles=innovation_quantiles,
            scale=scale,
        )

    def updated(self, errors: Array, levels: Array) -> Self:
        """Return the model with its scale carried on through the one-step errors of new rows.

        A scale that was constant so far need not stay so. It is given a memory, and may rise but not fall.
        """
        # A constant scale has s(t) = 1. A moving one averages the sizes of the errors, so s(t) is multiplied
        # by their mean size. σ is divided by the same, which leaves the interval as it was.
        was_constant = self.scale.memory == 1
        unit = np.where(was_constant, GAUSSIAN_MEAN_SIZE * self.sigma[0], 1)
        moving_scale = replace(
            self.scale,
            memory=np.where(was_constant, LONG_MEMORY, self.scale.memory),
            recent_size=self.scale.recent_size * unit,
            min_size=self.scale.min_size * unit,
        )
        innovation_quantiles = tuple(
            None if quantiles is None else quantiles / unit[output]
            for output, quantiles in enumerate(self.innovation_quantiles)
        )
        scale = moving_scale.track(errors, levels).final_scale
        return replace(self, sigma=self.sigma / unit, innovation_quantiles=innovation_quantiles, scale=scale)

    def next_error(self) -> Array:
        """Return the standard error of the next row, leaving aside how it depends on the level."""
        return self.sigma[0] * self.scale.recent_size

    def sigma_at(self, ahead: Indices) -> Array:
        """Return σ at a scale of 1, for predictions so many steps past their origin, counted from 0."""
        measured_step = ahead.clip(max=len(self.sigma) - 1)
        extrapolation = (ahead + 1) / (measured_step + 1)  # This is 1 for a step that was measured.
        return self.sigma[measured_step] * extrapolation[:, None] ** self.growth_power

    def error_quantiles(
        self, ahead: Indices, levels: Array, coverage: float, size_at_origin: Array | None = None
    ) -> Quantiles:
        """Return the median of the errors, and the bounds that hold the share `coverage` of them.

        The predictions lie `ahead` steps past their origin, counted from 0, and are `levels` in the user's
        units. `size_at_origin` is as in `ErrorScale.predict`.
        """
        measured_step = ahead.clip(max=len(self.sigma) - 1)
        sigma = self.sigma_at(ahead)

        tail = (1 - coverage) / 2
        t_value = student_t_quantile(self.degrees_of_freedom, 1 - tail)[measured_step]
        upper = t_value[:, None] * sigma
        lower = -upper
        median = np.zeros(sigma.shape)
        for output, innovations in enumerate(self.innovation_quantiles):
            if innovations is not None:
                skewed = _skewed_quantiles(
                    innovations, self.sigma[0, output], sigma[:, output], t_value, tail
                )
                lower[:, output] = skewed.lower
                median[:, output] = skewed.median
                upper[:, output] = skewed.upper

        scale = self.scale.predict(ahead, levels, size_at_origin)
        return Quantiles(lower * scale, median.clip(lower, upper) * scale, upper * scale)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. A file of format version 1 has Gaussian errors and a constant scale."""
        outputs = saved["sigma"].shape[1]
        defaults = {"innovation_quantiles": (), "scale": ErrorScale.constant(outputs)}
        return super().from_saved(defaults | saved)


def value_quantiles(
    errors: Quantiles,
    z: Array,
    target_transform: TargetTransform,
    offset: Array,
    floor: Array,
    value_types: ValueTypes,
) -> Quantiles:
    """Add the quantiles of the errors to the predictions z, and return the result in the user's units."""
    lower = target_transform.inverse_transform(z + errors.lower, offset).clip(floor)
    median = target_transform.inverse_transform(z + errors.median, offset).clip(floor)
    upper = target_transform.inverse_transform(z + errors.upper, offset).clip(floor)
    return value_types.suit(Quantiles(lower, median, upper))


def _standard_errors(errors: HeldOutErrors, scale_of_each_row: Array, is_held_out: Flags) -> Array:
    """Return σ(h) at a scale of 1, with a row for each step ahead.

    The squared errors are averaged before they are divided by the scale. Dividing each error by its own scale
    would let one jump after a quiet spell outweigh all the other rows.
    """
    one_step = errors.single_steps
    one_step_variance = np.mean(one_step.errors[is_held_out] ** 2, axis=0)
    variance = one_step_variance + variance_growth(one_step, errors.multi_step)
    mean_squared_scale = np.mean(scale_of_each_row[is_held_out] ** 2, axis=0)
    return np.sqrt(variance / mean_squared_scale).clip(MIN_SIGMA)


def _degrees_of_freedom(sigma: Array, held_out_rows: int) -> Array:
    """Return the number of independent errors at each step ahead.

    An error h steps ahead is the sum of about (σ(h) / σ(1))² innovations, and of no more than h. That many
    neighbouring errors overlap, and count as one.
    """
    steps = np.arange(1, len(sigma) + 1)
    innovations_per_error = (sigma / sigma[0]).mean(axis=1) ** 2
    overlap = np.minimum(innovations_per_error, steps)
    return (held_out_rows / overlap).clip(MIN_DEGREES_OF_FREEDOM)


def _late_growth_power(sigma: Array) -> Array:
    """Return the power of h at which σ(h) grew over the second half of the measured steps."""
    last_step = len(sigma)
    if last_step == 1:
        return np.full(sigma.shape[1], RANDOM_WALK_POWER)
    middle_step = (last_step + 1) // 2
    sigma_ratio = sigma[last_step - 1] / sigma[middle_step - 1]
    return np.log(sigma_ratio) / np.log(last_step / middle_step)


def _skewed_quantiles(
    innovations: Array, one_step_sigma: float, sigma: Array, t_value: Array, tail: float
) -> Quantiles:
    """Return the quantiles of one output's errors at each step, when its innovations are not Gaussian.

    Each side of the interval combines two independent widths, as the root of the sum of their squares. One is
    read from the quantiles in `innovations`, and the other is that of the accumulated, Gaussian part.
    """
    low, middle, high = np.quantile(innovations, [tail, 0.5, 1 - tail], method="weibull")
    smallest_tail_shown = 1 / (len(innovations) + 1)
    if tail < smallest_tail_shown:  # There are too few errors, so Student's t sets the least width.
        student_bound = t_value[0] * sigma[0]
        low = min(low, -student_bound)
        high = max(high, student_bound)

    accumulated_variance = (sigma**2 - one_step_sigma**2).clip(0)
    accumulated_width = t_value * np.sqrt(accumulated_variance)
    innovation_share = (one_step_sigma / sigma) ** 2
    return Quantiles(
        lower=middle - np.hypot(middle - low, accumulated_width),
        median=middle * innovation_share,
        upper=middle + np.hypot(high - middle, accumulated_width),
    )
