"""What a forecaster does about outliers: it lists them, and it believes, bounds or drops them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.stretch import Clock, Stretch
from neurolab_ro.layers import DelayLine
from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.outlier_fitting import IMPLAUSIBLE_RANGES, MIN_ROWS_FOR_OUTLIERS, fit_outlier_detector
from neurolab_ro.series.outliers import OutlierDetector, Outliers
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array, Flags

LAGS_OF_A_CAUSE = 4
"""An input may explain a value at once, and from just before its dead time until this many rows after it."""
EXTREME_SHARE = 0.03
"""An input's range is taken without this share of its values at each end, which may be the stray ones."""
ABSURD_NEWEST = 10.0
"""A newest value that passes the range of the series by this many widths is always doubted."""


@dataclass(frozen=True, eq=False)
class Screening:
    """An outlier detector for each output, fitted on the training rows, and the use that is made of it."""

    detectors: list[OutlierDetector | None]
    dead_times: tuple[int, ...]
    inputs: Scaling
    bounds: bool = False
    """Whether the networks see each outlier pulled in to the edge of the ordinary values."""
    doubts_newest: bool = False
    """Whether a surprising newest row is bounded too. It is, if the series has had such spikes before."""

    @classmethod
    def fitted(
        cls, experiment: Experiment, known: int, dead_times: tuple[int, ...], periods: Sequence[float]
    ) -> Self:
        """Learn what is ordinary from the first `known` rows of an experiment."""
        inputs = Scaling.min_max(np.nan_to_num(experiment.u[:known]))
        causes = _causes(inputs.apply(experiment.u[:known]), dead_times)
        detectors = [
            fit_outlier_detector(column[:known], causes, periods)
            if len(column) >= MIN_ROWS_FOR_OUTLIERS
            else None
            for column in experiment.y.T
        ]
        return cls(detectors, dead_times, inputs)

    def outliers(self, y: Array, u: Array, hindsight: int = 0) -> Outliers:
        """The outliers of every output. The first `hindsight` rows may be judged by later ones among them."""
        causes = _causes(self.inputs.apply(u), self.dead_times)
        columns = []
        for detector, column in zip(self.detectors, y.T, strict=True):
            if detector is None:
                columns.append(Outliers(np.zeros(len(y), dtype=bool), column, column, column))
            else:
                columns.append(detector.find_with_hindsight(column, causes, hindsight))
        return Outliers(*(np.column_stack(arrays) for arrays in zip(*columns, strict=True)))

    def read(self, experiment: Experiment, clock: Clock, first_row: int = 0, hindsight: int = 0) -> Stretch:
        """The experiment as the networks are to see it."""
        y, u = experiment.trusted()
        stretch = Stretch.as_given(experiment.y, u, clock, first_row).reading(y)
        if not self.bounds:
            return stretch
        outliers = self.outliers(y, u, hindsight)
        if not outliers.found.any() and np.array_equal(outliers.clipped_when_newest, y, equal_nan=True):
            return stretch
        is_doubted = self.doubts_newest | _is_absurd(y, outliers.clipped)
        return replace(
            stretch,
            y=outliers.clipped,
            newest=np.where(is_doubted, outliers.clipped_when_newest, y),
            second_newest=outliers.clipped_one_row_later,
        )

    def found(self, experiment: Experiment, hindsight: int) -> Flags:
        """Which values of the experiment are outliers."""
        return self.outliers(experiment.y, experiment.u, hindsight).found


def without_stray_inputs(y: Array, u: Array, known: int, dead_times: tuple[int, ...]) -> Array:
    """The inputs, with each stray value pulled in to the range of the first `known` rows.

    A stray value lies absurdly far outside that range for a row or two, and the outputs do not follow it out
    of theirs. It is most likely a code for a missing value. Left as it is, it would outweigh all the other
    rows, and teach the networks that the input has no effect.
    """
    if not u.size or known < MIN_ROWS_FOR_OUTLIERS:
        return u
    low, high = np.nanquantile(u[:known], [EXTREME_SHARE, 1 - EXTREME_SHARE], axis=0, method="nearest")
    is_far = (high > low) & (np.abs(u - u.clip(low, high)) > IMPLAUSIBLE_RANGES * (high - low))
    lowest, highest = np.nanquantile(y[:known], [EXTREME_SHARE, 1 - EXTREME_SHARE], axis=0)
    y_leaves = (np.abs(y - y.clip(lowest, highest)) > (highest - lowest) / 2).any(axis=1)
    bounded = u.copy()
    for row, k in np.argwhere(is_far & (is_far.mean(axis=0) <= EXTREME_SHARE)):
        is_brief = np.count_nonzero(is_far[max(row - 2, 0) : row + 3, k]) <= 2
        response = y_leaves[row : row + dead_times[k] + LAGS_OF_A_CAUSE]
        if is_brief and not response.any():
            bounded[row, k] = np.clip(u[row, k], low[k], high[k])
    return bounded


def _is_absurd(y: Array, bounded: Array) -> Flags:
    """Which values lie so far outside the range of those before them that one could wreck a forecast."""
    before = np.vstack([bounded[:1], bounded[:-1]])
    low = np.fmin.accumulate(before)
    high = np.fmax.accumulate(before)
    return np.abs(y - y.clip(low, high)) > ABSURD_NEWEST * (high - low)


def _causes(u: Array, dead_times: tuple[int, ...]) -> Array:
    """For each row, the values of the scaled inputs that could explain its outputs."""
    u = np.nan_to_num(forward_fill(u))
    columns = [np.empty((len(u), 0))]
    for k, dead_time in enumerate(dead_times):
        line = DelayLine(sorted({0, *range(max(dead_time - 1, 0), dead_time + LAGS_OF_A_CAUSE)}))
        columns.append(line.taps(u[:, [k]], before=u[0, k]))
    return np.hstack(columns)
