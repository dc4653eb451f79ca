"""The direct networks' part in a forecaster: their trial on the held-out rows, and their forecast."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.error_shape import ErrorShape
from neurolab_ro.forecast.direct.history import Examples
from neurolab_ro.forecast.direct.layout import Layout
from neurolab_ro.forecast.direct.prediction import DirectPrediction
from neurolab_ro.forecast.direct.series import DirectSeries, Units
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stages.direct import DirectNetworks
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags, Indices


@dataclass(frozen=True, eq=False)
class OutputNetworks:
    """The direct networks of one output, with the units that they work in and the shape of their errors."""

    networks: list[Network]
    units: Units
    shape: ErrorShape


@dataclass(frozen=True, eq=False)
class DirectPart:
    """The trained direct networks of every output."""

    stage: DirectNetworks
    layout: Layout
    transform: TargetTransform
    """Its function is applied to the series, and its effects of the inputs are subtracted."""
    outputs: list[OutputNetworks]
    shares: Array
    """This is their share of the forecast, with a row for each step of the reach and a column for each
    output. Later steps have the last row's share. The closed-loop networks have the rest."""

    @classmethod
    def fit(
        cls,
        stage: DirectNetworks,
        series: DirectSeries,
        transform: TargetTransform,
        rows: int,
        members: int,
        rng: np.random.Generator,
        budget: TimeBudget,
    ) -> Self:
        """Train up to `members` networks for each output, on the first `rows` rows of the series."""
        output_count = series.w.shape[1]
        outputs = []
        with Progress("Training direct networks", output_count, "output") as bar:
            for output in bar.over(range(output_count)):
                units = series.fit_units(output, rows)
                is_measured = ~np.isnan(series.w[:, output])
                networks, shape = stage.train(
                    series.history(output, units), is_measured, members, rng, budget
                )
                outputs.append(OutputNetworks(networks, units, shape))
        return cls(
            stage, series.layout, transform, outputs, shares=np.ones((series.layout.reach, output_count))
        )

    def with_widenings(self, widenings: list[float]) -> Self:
        """Return the same networks, with the intervals of each output widened by these factors."""
        outputs = []
        for entry, widening in zip(self.outputs, widenings, strict=True):
            outputs.append(replace(entry, shape=entry.shape.widened(widening)))
        return replace(self, outputs=outputs)

    def shares_by_row(self, ahead: Indices, is_special: Flags) -> Array:
        """Return the networks' share in each row. Only they know of special days, so on those it is 1.

        `ahead` counts the steps from each row's origin, from 0.
        """
        ordinary_shares = self.shares[ahead.clip(max=len(self.shares) - 1)]
        return np.where(is_special[:, None], 1, ordinary_shares)

    def predict(self, series: DirectSeries, runs: Runs, floor: Array) -> DirectPrediction:
        """Return the predictions along runs that are no longer than the reach."""
        predicted = []
        for output, entry in enumerate(self.outputs):
            examples = Examples.along(series.history(output, entry.units), runs)
            predicted.append(self.stage.predict(entry.networks, examples))
        return self._as_prediction(predicted, series.offset[runs.rows], floor)

    @property
    def max_steps(self) -> int:
        """Return the number of steps past which the direct networks have no share in a forecast."""
        return thresholds.MAX_DIRECT_BLOCKS * self.layout.reach

    def forecast(self, series: DirectSeries, origin: int, sigma: Array, floor: Array) -> DirectPrediction:
        """Return the predictions from the origin to the end of the series, one reach at a time.

        Each block takes the medians of those before it for measured values, and so would be too sure of
        itself. Its widths are therefore stretched as `sigma` says, which is the closed loop's error at each
        step.
        """
        series = replace(series, w=series.w.copy(), raw_w=series.raw_w.copy())
        end = len(series.w)
        blocks = []
        for start in range(origin, end, self.layout.reach):
            runs = Runs.single_run(start, min(start + self.layout.reach, end))
            predicted = np.stack(self.predict(series, runs, floor).predicted, axis=1)
            medians = predicted[:, :, 1:2]
            for output, entry in enumerate(self.outputs):
                series.w[runs.rows, output] = entry.units.output.undo(medians[:, output, 0])
            series.raw_w[runs.rows] = series.w[runs.rows]
            stretch = sigma[runs.rows - origin] / sigma[runs.ahead]
            blocks.append(medians + stretch[:, :, None] * (predicted - medians))
        return self._as_prediction(list(np.concatenate(blocks).swapaxes(0, 1)), series.offset[origin:], floor)

    def _as_prediction(self, predicted: list[Array], offset: Array, floor: Array) -> DirectPrediction:
        scalings = [entry.units.output for entry in self.outputs]
        shapes = [entry.shape for entry in self.outputs]
        return DirectPrediction(predicted, scalings, shapes, offset, self.transform.function, floor)
