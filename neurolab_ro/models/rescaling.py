"""Scaling that follows a stream, and the changes of weights that keep a network's answers while it does.

The first piece of a stream may be one row, one class or one year, so it cannot show how to scale the rest.
A model therefore keeps statistics of all the rows so far. When they move the scaling, it rewrites its first
and last weights, so that nothing which it has learned is lost.
"""

from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array, Flags

LARGE_WEIGHT = 3.0
"""Between scaled signals, a weight of this size already drives a tanh neuron from one end to the other."""


class ColumnStatistics(NamedTuple):
    """The mean, the standard deviation and the range of each column, over so many rows."""

    rows: int
    mean: Array
    deviation: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, x: Array) -> Self:
        standard = Scaling.standard(x)
        statistics = cls(len(x), standard.centre, standard.spread, x.min(axis=0), x.max(axis=0))
        return statistics._replace(deviation=np.where(statistics.is_constant(), 0.0, standard.spread))

    def including(self, x: Array) -> "ColumnStatistics":
        """The statistics of the rows so far and of these, together."""
        new = ColumnStatistics.of(x)
        rows = self.rows + new.rows
        old_share = self.rows / rows
        new_share = new.rows / rows
        shift = new.mean - self.mean
        # The variance is that within the two groups plus that between them. hypot cannot overflow.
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
        """Which columns have had one value, to within rounding. `Scaling` gives those a spread of its own."""
        return self.high - self.low < self.min_max().spread

    def min_max(self) -> Scaling:
        """The scaling to the range [−1, 1]."""
        return Scaling.min_max(np.vstack([self.low, self.high]))

    def standard(self) -> Scaling:
        """The scaling to mean 0 and standard deviation 1."""
        return Scaling(self.mean, np.where(self.is_constant(), self.min_max().spread, self.deviation))


class Rescaling(NamedTuple):
    """How a scaled value changes when its scaling does: old value = gain · new value + offset."""

    gain: Array
    offset: Array

    @classmethod
    def between(cls, old: Scaling, new: Scaling, was_constant: Flags | bool = False) -> Self:
        """A column that was constant had no spread that meant anything, so its gain is 1."""
        old_spread = np.where(was_constant, new.spread, old.spread)
        return cls(new.spread / old_spread, (new.centre - old.centre) / old_spread)

    def to_new(self, values: Array) -> Array:
        """Values that were scaled in the old way, such as prototypes, scaled in the new way."""
        return (values - self.offset) / self.gain

    def to_old(self, values: Array) -> Array:
        return self.gain * values + self.offset


def rescale_inputs(weights: Array, bias: Array, change: Rescaling) -> None:
    """Rewrite a dense layer in place, so that it gives the same net inputs from the newly scaled inputs.

    A slope that was learned over a tiny range is mostly noise, and stretched over a far wider range it would
    saturate its neuron for good. So no weight grows beyond the layer's largest, or `LARGE_WEIGHT`: such a
    neuron keeps its plane v = 0, and becomes less steep.
    """
    limit = max(LARGE_WEIGHT, np.abs(weights).max())
    bias += weights @ change.offset
    weights *= change.gain
    excess = np.maximum(np.abs(weights).max(axis=1) / limit, 1)
    weights /= excess[:, None]
    bias /= excess


def rescale_outputs(weights: Array, bias: Array, change: Rescaling) -> None:
    """Rewrite a linear layer in place, so that it gives the same answers in the newly scaled units."""
    weights /= change.gain[:, None]
    bias[...] = change.to_new(bias)


class Weights(NamedTuple):
    """A dense layer's weights, a row for each neuron, and its biases."""

    weights: Array
    bias: Array

    def in_units(self, inputs: Scaling | None, outputs: Scaling | None = None) -> "Weights":
        """The same layer for inputs and outputs that are not scaled. The copies cannot be assigned to."""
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
        return Weights(weights, bias)
