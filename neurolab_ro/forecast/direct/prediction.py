"""What the direct networks predict for some rows, from which any quantile and the mean follow."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast.direct.error_shape import ErrorShape
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.forecast.value_types import Quantiles
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array

VALUES_FOR_MEAN = 20
"""The mean is the average of this many equally likely values."""


@dataclass(frozen=True, eq=False)
class DirectPrediction:
    """The networks' three quantiles for each row. The results are in the user's units, an output a column."""

    predicted: list[Array]
    """For each output, this holds the low quantile, the median and the high quantile of z."""
    scalings: list[Scaling]
    shapes: list[ErrorShape]
    offset: Array
    """This is the immediate effect of the inputs on each row, which the networks do not predict."""
    function: Function
    floor: Array

    def after(self, rows: int) -> Self:
        """Return the prediction without so many first rows."""
        return replace(self, predicted=[table[rows:] for table in self.predicted], offset=self.offset[rows:])

    def quantile(self, probability: float) -> Array:
        """Return the values that the series stays below with this probability."""
        columns = []
        for predicted, scaling, shape in zip(self.predicted, self.scalings, self.shapes, strict=True):
            columns.append(scaling.undo(shape.quantile(predicted, probability)))
        return self.function.inverse(np.column_stack(columns) + self.offset).clip(self.floor)

    def interval(self, level: float) -> Quantiles:
        """Return the median, and the bounds that hold the share `level` of the values."""
        tail = (1 - level) / 2
        return Quantiles(self.quantile(tail), self.quantile(0.5), self.quantile(1 - tail))

    def mean(self) -> Array:
        """Return the mean."""
        columns = []
        for output, predicted in enumerate(self.predicted):
            z = self.shapes[output].equally_likely_values(predicted, VALUES_FOR_MEAN)
            values = self.function.inverse(self.scalings[output].undo(z) + self.offset[:, [output]])
            columns.append(values.clip(self.floor[output]).mean(axis=1))
        return np.column_stack(columns)
