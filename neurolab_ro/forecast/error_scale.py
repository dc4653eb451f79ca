"""How large the errors are expected to be now, given the level of the series and the latest errors.

    scale = level^p · s(t)        s(t + 1) = growth · (memory · s(t) + (1 − memory) · |e(t)| / level^p)

The first factor lets the errors be larger where the series is higher. The second is an exponential average
of the errors' sizes. Each is used only if it makes the past errors clearly more likely.
"""

from dataclasses import dataclass, replace
from itertools import accumulate
from math import isnan
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.utils.types import Array

LEVEL_POWERS = {"none": (0.25, 0.5, 0.75, 1.0), "sqrt": (-0.5, -0.25, 0.25, 0.5), "log": (-1.0, -0.5, -0.25)}
"""With the transform, these give errors in the user's units from constant to proportional to the level."""
MEMORIES = (0.97, 0.9)
"""These average over about the last 30 errors and the last 10."""
PRICE = 3.0
"""The log-likelihood that each added setting must gain, which is about Schwarz's price at 400 rows."""
SMALLEST_SHARE = 0.1
"""No level, and no size of error, counts as less than this share of its mean."""
LARGEST_SURPRISE = 5.0
"""No error counts as more than this many times the average, so that one jump has a bounded influence."""
STEADY_RISE = 1.2
"""The spread is growing only if each third of the errors is this much larger than the third before it."""
NEGATIVE_SHARE = 0.2
"""A series has a level only if its negative predictions sum to less than this share of its total."""
FEWEST_ROWS = 20


class Followed(NamedTuple):
    before_each_row: Array
    """s(t) as it stood before each error was known."""
    after: "ErrorScale"


class _Settings(NamedTuple):
    """The fields of `ErrorScale`, for one output."""

    level_power: float = 0.0
    lowest_level: float = 1.0
    highest_level: float = 1.0
    memory: float = 1.0
    growth: float = 1.0
    smallest: float = 1.0
    recent: float = 1.0


@dataclass(frozen=True, eq=False)
class ErrorScale:
    """Each array has an entry for each output."""

    level_power: Array
    lowest_level: Array
    highest_level: Array
    """The law is not carried beyond the levels at which it was seen."""
    memory: Array
    growth: Array
    smallest: Array
    recent: Array
    """s(t) for the next row."""
    longest_growth: int = 0
    """A growing spread is carried on for at most this many steps: a quarter of the rows that showed it."""

    @classmethod
    def constant(cls, outputs: int) -> Self:
        return cls(*np.array([_Settings()] * outputs).T)

    @classmethod
    def fitted(cls, errors: Array, levels: Array, transform: str) -> Self:
        """Choose the settings from one-step errors in time order. `recent` is s(t) before the first."""
        settings = [_choose(np.abs(errors[:, k]), levels[:, k], transform) for k in range(errors.shape[1])]
        return replace(cls(*np.array(settings).T), longest_growth=len(errors) // 4)

    def by_level(self, levels: Array) -> Array:
        return (levels.clip(self.lowest_level, self.highest_level) / self.lowest_level) ** self.level_power

    def expected(self, ahead: np.ndarray, levels: Array, recent: Array | None = None) -> Array:
        """The scale some steps after an origin at which s(t) was `recent`; by default, the last row."""
        grown = self.growth ** ahead.clip(max=self.longest_growth)[:, None]
        return (self.recent if recent is None else recent) * grown * self.by_level(levels)

    def follow(self, errors: Array, levels: Array) -> Followed:
        """Carry s(t) on through further one-step errors."""
        sizes = np.abs(errors) / self.by_level(levels)
        columns = [
            _average(sizes[:, k], self.recent[k], self.memory[k], self.growth[k], self.smallest[k])
            for k in range(errors.shape[1])
        ]
        table = np.column_stack(columns)
        return Followed(table[:-1], replace(self, recent=table[-1]))


def _average(sizes: Array, first: float, memory: float, growth: float, smallest: float) -> Array:
    """s(t) before each size, and after the last. A gap leaves it as it was."""
    if memory == 1:
        return np.full(len(sizes) + 1, first)

    def step(average: float, size: float) -> float:
        if isnan(size):
            return average
        size = min(size, LARGEST_SURPRISE * average)
        return max(growth * (memory * average + (1 - memory) * size), smallest)

    return np.array(list(accumulate(sizes.tolist(), step, initial=first)))


def _cost(sizes: Array, scale: Array) -> float:
    """Minus the log-likelihood of the errors, under a Laplace law whose width is a multiple of the scale."""
    return float(len(sizes) * np.log(np.mean(sizes / scale)) + np.sum(np.log(scale)))


def _choose(sizes: Array, levels: Array, transform: str) -> _Settings:
    """The settings for one output, from the sizes of its errors."""
    seen = np.isfinite(sizes) & np.isfinite(levels)
    sizes = sizes[seen]
    levels = levels[seen]
    settings = _Settings()
    if len(sizes) < FEWEST_ROWS or not sizes.any():
        return settings

    # Predictions of a series that rests at zero stray a little below it, so a few negative ones are allowed.
    if levels.mean() > 0 and levels.clip(0).mean() < (1 + NEGATIVE_SHARE) * levels.mean():
        lowest = max(levels.min(), SMALLEST_SHARE * levels.mean())
        scales = {power: (levels.clip(lowest) / lowest) ** power for power in LEVEL_POWERS[transform]}
        power = min(scales, key=lambda power: _cost(sizes, scales[power]))
        if _gain(sizes, scales[power]) > PRICE:
            settings = settings._replace(level_power=power, lowest_level=lowest, highest_level=levels.max())
            sizes = sizes / scales[power]

    smallest = SMALLEST_SHARE * sizes.mean()
    first = max(sizes[:FEWEST_ROWS].mean(), smallest)
    early, middle, late = (max(third.mean(), smallest) for third in np.array_split(sizes, 3))
    growths = [1.0]
    if min(middle / early, late / middle) > STEADY_RISE:
        growths.append((late / early) ** (1 / (2 / 3 * len(sizes))))
    best_gain = 0.0
    for memory in MEMORIES:
        for growth in growths:
            scale = _average(sizes, first, memory, growth, smallest)[:-1]
            gain = _gain(sizes, scale) - PRICE * (1 if growth == 1 else 2)
            if gain > best_gain:
                best_gain = gain
                settings = settings._replace(memory=memory, growth=growth, smallest=smallest, recent=first)
    return settings


def _gain(sizes: Array, scale: Array) -> float:
    """The log-likelihood that this scale gains over a constant one.

    It is divided by the dispersion of the sizes, as in a quasi-likelihood test, because a few very large
    errors would otherwise pass for strong evidence.
    """
    relative = sizes / scale
    dispersion = relative.var() / relative.mean() ** 2
    return (_cost(sizes, np.ones(len(sizes))) - _cost(sizes, scale)) / max(dispersion, 0.5)
