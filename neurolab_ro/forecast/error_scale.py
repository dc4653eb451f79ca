"""Estimating how large the next errors will be, from the level of the series and from the latest errors.

    scale(t) = level(t)^p · s(t)
    s(t + 1) = growth · (memory · s(t) + (1 − memory) · |e(t)| / level(t)^p)

e(t) is the one-step error, and the level is the prediction in the user's units. The first factor lets the
errors be larger where the series is higher. The second, s(t), is an exponential moving average of the sizes
of the errors. Each factor is used only if it makes the past errors clearly more likely.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neurolab_ro.engine.compilation import cached_kernel
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.utils.types import Array, Indices

LEVEL_POWERS = {"none": (0.25, 0.5, 0.75, 1.0), "sqrt": (-0.5, -0.25, 0.25, 0.5), "log": (-1.0, -0.5, -0.25)}
"""These are the powers p that are tried under each transform.

In the user's units, they give errors that range from constant to proportional to the level.
"""
OTHER_LEVEL_POWERS = (-1.0, -0.5, -0.25, 0.25, 0.5, 1.0)
"""These are tried under a function of the user's own."""
LONG_MEMORY = 0.97
"""With this memory, s(t) averages over about the last 30 errors."""
SHORT_MEMORY = 0.9
"""With this memory, s(t) averages over about the last 10 errors."""
MIN_SHARE_OF_MEAN = 0.1
"""No level, and no average size of the errors, counts as less than this share of its mean."""
MAX_ERROR_RATIO = 5.0
"""No error counts as more than this many times the average, so that one jump has a bounded influence."""
GROWTH_BLOCKS = 3
"""To see whether the errors grow, they are cut into an early, a middle and a late block."""
GROWTH_HORIZON_SHARE = 0.25
"""Growth is extrapolated over at most this share of the number of rows that showed it."""
MAX_NEGATIVE_SHARE = 0.2
"""A series has a level only if its negative predictions sum to less than this share of its total."""
MIN_ERRORS = 20
"""With fewer errors than this, the scale is constant. The mean of this many first errors starts s(t)."""
MIN_DISPERSION = 0.5
"""A gain in likelihood is divided by at least this, so that very even errors can at most double it."""


class TrackedScale(NamedTuple):
    """The course of s(t) through some errors."""

    size_before_each_row: Array
    """This is s(t) as it stood before each error was known."""
    final_scale: "ErrorScale"
    """This is the scale after the last error."""


class _Parameters(NamedTuple):
    """The fields of `ErrorScale` for one output, in the same order. The defaults give a scale of 1."""

    level_power: float = 0.0
    lowest_level: float = 1.0
    highest_level: float = 1.0
    memory: float = 1.0
    growth: float = 1.0
    min_size: float = 1.0
    recent_size: float = 1.0


@dataclass(frozen=True, eq=False)
class ErrorScale(HasRenamedFields):
    """The parameters of the equations above. Each array has an entry for each output."""

    level_power: Array
    """This is the power p."""
    lowest_level: Array
    highest_level: Array
    """Levels are clipped to these two, so that the power law is not used beyond the levels that showed it."""
    memory: Array
    growth: Array
    min_size: Array
    """s(t) never falls below this."""
    recent_size: Array
    """This is s(t) for the next row."""
    max_growth_steps: int = 0
    """The growth of the errors is extrapolated for at most this many steps."""

    RENAMED_FIELDS: ClassVar = {
        "smallest": "min_size",
        "recent": "recent_size",
        "longest_growth": "max_growth_steps",
    }

    @classmethod
    def constant(cls, outputs: int) -> Self:
        """Return a scale that is always 1, for this many outputs."""
        return cls._from_parameters([_Parameters() for _ in range(outputs)])

    @classmethod
    def fit(cls, errors: Array, levels: Array, transform: str | Function) -> Self:
        """Choose the parameters from one-step errors in time order. s(t) is left as it was at their start."""
        parameters = []
        for output in range(errors.shape[1]):
            sizes = np.abs(errors[:, output])
            parameters.append(_fit_one_output(sizes, levels[:, output], transform))
        max_growth_steps = int(GROWTH_HORIZON_SHARE * len(errors))
        return replace(cls._from_parameters(parameters), max_growth_steps=max_growth_steps)

    @classmethod
    def _from_parameters(cls, parameters: list[_Parameters]) -> Self:
        table = np.array(parameters)  # It has a row for each output, and a column for each field.
        return cls(*table.T)

    def level_factor(self, levels: Array) -> Array:
        """Return the factor level^p, with each level measured as a multiple of the lowest one."""
        relative_levels = levels.clip(self.lowest_level, self.highest_level) / self.lowest_level
        return relative_levels**self.level_power

    def predict(self, ahead: Indices, levels: Array, size_at_origin: Array | None = None) -> Array:
        """Return the scale of predictions that have these levels, and lie so many steps past their origin.

        `size_at_origin` is s(t) at that origin. By default the origin is the end of the series.
        """
        if size_at_origin is None:
            size_at_origin = self.recent_size
        growth_steps = ahead.clip(max=self.max_growth_steps)
        total_growth = self.growth ** growth_steps[:, None]
        return size_at_origin * total_growth * self.level_factor(levels)

    def track(self, errors: Array, levels: Array) -> TrackedScale:
        """Carry s(t) on through further one-step errors."""
        sizes = np.abs(errors) / self.level_factor(levels)
        columns = []
        for k in range(errors.shape[1]):
            column = _moving_average(
                sizes[:, k], self.recent_size[k], self.memory[k], self.growth[k], self.min_size[k]
            )
            columns.append(column)
        averages = np.column_stack(columns)
        return TrackedScale(averages[:-1], replace(self, recent_size=averages[-1]))


def _moving_average(
    sizes: Array, first_average: float, memory: float, growth: float, min_size: float
) -> Array:
    """Return s(t) before each size, and once more after the last. A gap leaves s(t) as it was."""
    averages = np.full(len(sizes) + 1, float(first_average))
    if memory < 1:
        cached_kernel(_follow_sizes)(np.ascontiguousarray(sizes), memory, growth, min_size, averages)
    return averages


def _follow_sizes(sizes: Array, memory: float, growth: float, min_size: float, averages: Array) -> None:
    """Fill each of the averages after the first from the one before it."""
    for t in range(len(sizes)):
        average = averages[t]
        if not np.isnan(sizes[t]):
            limited_size = min(sizes[t], MAX_ERROR_RATIO * average)
            average = max(growth * (memory * average + (1 - memory) * limited_size), min_size)
        averages[t + 1] = average


def _fit_one_output(sizes: Array, levels: Array, transform: str | Function) -> _Parameters:
    """Choose the parameters for one output from the sizes |e(t)| of its errors: first p, and then s(t)."""
    is_measured = np.isfinite(sizes) & np.isfinite(levels)
    sizes = sizes[is_measured]
    levels = levels[is_measured]
    parameters = _Parameters()
    if len(sizes) < MIN_ERRORS or not sizes.any():
        return parameters

    if _is_mostly_positive(levels):
        lowest_level = max(levels.min(), MIN_SHARE_OF_MEAN * levels.mean())
        relative_levels = levels.clip(lowest_level) / lowest_level
        powers = LEVEL_POWERS[transform] if isinstance(transform, str) else OTHER_LEVEL_POWERS
        factors = {power: relative_levels**power for power in powers}
        power = min(factors, key=lambda power: _negative_log_likelihood(sizes, factors[power]))
        if _likelihood_gain(sizes, factors[power]) > thresholds.PENALTY_PER_PARAMETER:
            parameters = _Parameters(level_power=power, lowest_level=lowest_level, highest_level=levels.max())
            sizes = sizes / factors[power]
    return _with_best_moving_average(parameters, sizes)


def _is_mostly_positive(levels: Array) -> bool:
    """Return whether the predictions are positive, apart from a few.

    Those of a series that rests at zero stray a little below it, so a few negative ones are allowed.
    """
    mean_level = levels.mean()
    mean_positive_part = levels.clip(0).mean()
    return bool(mean_level > 0 and mean_positive_part < (1 + MAX_NEGATIVE_SHARE) * mean_level)


def _with_best_moving_average(parameters: _Parameters, sizes: Array) -> _Parameters:
    """Return the parameters with the memory and growth that gain most, or unchanged if none gains."""
    min_size = MIN_SHARE_OF_MEAN * sizes.mean()
    first_average = max(sizes[:MIN_ERRORS].mean(), min_size)
    growths = _growths_to_try(sizes, min_size)
    best_gain = 0.0
    for memory in (LONG_MEMORY, SHORT_MEMORY):
        for growth in growths:
            averages = _moving_average(sizes, first_average, memory, growth, min_size)[:-1]
            added_parameters = 1 if growth == 1 else 2
            gain = _likelihood_gain(sizes, averages) - thresholds.PENALTY_PER_PARAMETER * added_parameters
            if gain > best_gain:
                best_gain = gain
                parameters = parameters._replace(
                    memory=memory, growth=growth, min_size=min_size, recent_size=first_average
                )
    return parameters


def _growths_to_try(sizes: Array, min_size: float) -> list[float]:
    """Return 1, which means no growth, and also the growth per row if the errors rise steadily."""
    blocks = np.array_split(sizes, GROWTH_BLOCKS)
    early, middle, late = (max(block.mean(), min_size) for block in blocks)
    if min(middle / early, late / middle) > thresholds.MIN_BLOCK_GROWTH:
        rows_from_early_to_late = (GROWTH_BLOCKS - 1) / GROWTH_BLOCKS * len(sizes)
        return [1.0, (late / early) ** (1 / rows_from_early_to_late)]
    return [1.0]


def _negative_log_likelihood(sizes: Array, scale: Array) -> float:
    """Return minus the log-likelihood of the errors, apart from a constant.

    The errors are taken to follow a Laplace distribution of width b·scale(t). The most likely b is the mean
    of |e(t)| / scale(t), and with it the result is n·log b + Σ log scale(t).
    """
    b = np.mean(sizes / scale)
    return float(len(sizes) * np.log(b) + np.sum(np.log(scale)))


def _likelihood_gain(sizes: Array, scale: Array) -> float:
    """Return the log-likelihood that this scale gains over a constant one.

    It is divided by the dispersion of the sizes, as in a quasi-likelihood test, because a few very large
    errors would otherwise pass for strong evidence.
    """
    constant_scale = np.ones(len(sizes))
    gain = _negative_log_likelihood(sizes, constant_scale) - _negative_log_likelihood(sizes, scale)
    relative_sizes = sizes / scale
    dispersion = relative_sizes.var() / relative_sizes.mean() ** 2
    return gain / max(dispersion, MIN_DISPERSION)
