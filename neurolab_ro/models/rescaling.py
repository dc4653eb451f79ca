"""A scaling that follows a stream, and the changes of weights that keep a network's outputs meanwhile.

The first piece of a stream may be one row, one class or one year, so it cannot show how to scale the rest.
A model therefore keeps statistics of all the rows so far. When they move the scaling, the model rewrites its
first and last weights, so that nothing which it has learned is lost.
"""

from copy import deepcopy
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array, Flags, Indices

LARGE_WEIGHT = 3.0
"""Between scaled signals, a weight of this size already drives a tanh neuron from one end to the other."""


class ColumnStatistics(NamedTuple):
    """The number of rows in a table, and the mean, standard deviation and range of each of its columns.

    If the rows have weights, `rows` is the sum of those.
    """

    rows: float
    mean: Array
    deviation: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, x: Array, sample_weight: Array | None = None) -> Self:
        """Return the statistics of the table x, in which each row counts as often as its weight says."""
        if sample_weight is not None:
            counts = sample_weight > 0
            return cls._of_weighted_rows(x[counts], sample_weight[counts])
        standard = Scaling.standard(x)
        statistics = cls(len(x), standard.centre, standard.spread, x.min(axis=0), x.max(axis=0))
        # A scaling never has a spread of zero, but the standard deviation of a constant column is zero.
        deviation = np.where(statistics.is_constant(), 0.0, standard.spread)
        return statistics._replace(deviation=deviation)

    @classmethod
    def _of_weighted_rows(cls, x: Array, sample_weight: Array) -> Self:
        # The columns are first brought to [−1, 1], so that their squares neither overflow nor vanish.
        to_unit_range = Scaling.min_max(x)
        z = to_unit_range.apply(x)
        mean = np.average(z, axis=0, weights=sample_weight)
        variance = np.average((z - mean) ** 2, axis=0, weights=sample_weight)
        deviation = to_unit_range.spread * np.sqrt(variance)
        return cls(
            float(sample_weight.sum()), to_unit_range.undo(mean), deviation, x.min(axis=0), x.max(axis=0)
        )

    def pooled(self, groups: Indices) -> "ColumnStatistics":
        """Give each column the statistics of all the values in its group, such as a channel of an image."""
        pooled = deepcopy(self)
        for group in np.unique(groups):
            columns = groups == group
            means = ColumnStatistics.of(self.mean[columns, None])
            within = np.hypot.reduce(self.deviation[columns]) / np.sqrt(np.count_nonzero(columns))
            pooled.mean[columns] = means.mean
            pooled.deviation[columns] = np.hypot(within, means.deviation)
            pooled.low[columns] = self.low[columns].min()
            pooled.high[columns] = self.high[columns].max()
        return pooled

    def including(self, x: Array) -> "ColumnStatistics":
        """Return the statistics of the rows so far together with the rows of x."""
        return self.joined(ColumnStatistics.of(x))

    def joined(self, new: "ColumnStatistics") -> "ColumnStatistics":
        """Return the statistics of the rows so far together with some new rows."""
        rows = self.rows + new.rows
        old_share = self.rows / rows
        new_share = new.rows / rows
        shift = new.mean - self.mean
        # The variance is the variance within the two groups plus the variance between them.
        # np.hypot(a, b) is √(a² + b²), computed so that the squares cannot overflow.
        within = np.hypot(np.sqrt(old_share) * self.deviation, np.sqrt(new_share) * new.deviation)
        between = np.sqrt(old_share * new_share) * shift
        return ColumnStatistics(
            rows=rows,
            mean=self.mean + new_share * shift,
            deviation=np.hypot(within, between),
            low=np.minimum(self.low, new.low),
            high=np.maximum(self.high, new.high),
        )

    def is_constant(self) -> Flags:
        """Return which columns have had only one value, to within rounding.

        The min-max spread of a column that varies is half its range. A constant column gets a stand-in
        spread, which is larger than its range.
        """
        return self.high - self.low < self.min_max().spread

    def min_max(self) -> Scaling:
        """Return the scaling that takes each column to the range [−1, 1]."""
        return Scaling.min_max(np.vstack([self.low, self.high]))

    def standard(self) -> Scaling:
        """Return the scaling that gives each column mean 0 and standard deviation 1."""
        spread = np.where(self.is_constant(), self.min_max().spread, self.deviation)
        return Scaling(self.mean, spread)


class Rescaling(NamedTuple):
    """How a scaled value changes when its scaling does: old value = gain · new value + offset."""

    gain: Array
    offset: Array

    @classmethod
    def between(cls, old: Scaling, new: Scaling, was_constant: Flags | bool = False) -> Self:
        """Return the change from the old scaling to the new one.

        The old spread of a column that was constant is only a stand-in, so that column gets a gain of 1.
        """
        old_spread = np.where(was_constant, new.spread, old.spread)
        gain = new.spread / old_spread
        offset = (new.centre - old.centre) / old_spread
        return cls(gain, offset)

    def to_new(self, values: Array) -> Array:
        """Convert values, such as prototypes, from the old scaling to the new one."""
        return (values - self.offset) / self.gain

    def to_old(self, values: Array) -> Array:
        """Convert values from the new scaling to the old one."""
        return self.gain * values + self.offset


def rescale_inputs(weights: Array, bias: Array, change: Rescaling, limit_growth: bool = True) -> None:
    """Rewrite a dense layer in place, so that it gives the same net inputs from the newly scaled inputs.

        W·(gain·x + offset) + b = (W·gain)·x + (W·offset + b)

    A slope that was learned over a tiny range is mostly noise. Stretched over a far wider range, it would
    saturate its neuron for good. So with `limit_growth`, no weight grows beyond both the layer's largest and
    `LARGE_WEIGHT`. A neuron that would pass that limit keeps its plane v = 0, but becomes less steep.
    """
    limit = max(LARGE_WEIGHT, np.abs(weights).max())
    bias += weights @ change.offset
    weights *= change.gain
    if limit_growth:
        largest_of_neuron = np.abs(weights).max(axis=1)
        excess = np.maximum(largest_of_neuron / limit, 1)
        weights /= excess[:, None]
        bias /= excess


def rescale_outputs(weights: Array, bias: Array, change: Rescaling) -> None:
    """Rewrite a linear layer in place, so that it gives the same outputs in the newly scaled units."""
    weights /= change.gain[:, None]
    bias[...] = change.to_new(bias)


class DenseWeights(NamedTuple):
    """A dense layer's weights, with a row for each neuron, and its biases."""

    weights: Array
    bias: Array

    def unscaled(self, inputs: Scaling | None, outputs: Scaling | None = None) -> "DenseWeights":
        """Return the same layer for inputs and outputs in the user's units, given their scalings.

        The arrays are copies. They are read-only, because assigning to them would not change the model.
        """
        weights = self.weights.copy()
        bias = self.bias.copy()
        if inputs is not None:
            weights /= inputs.spread
            bias -= weights @ inputs.centre
        if outputs is not None:
            weights *= outputs.spread[:, None]
            bias = outputs.undo(bias)
        weights.flags.writeable = False
        bias.flags.writeable = False
        return DenseWeights(weights, bias)
