"""Splitting the rows in time order into training, validation and test parts, and scoring on validation."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import Segment, stack_inputs, stack_outputs
from neurolab_ro.forecast.target_transform import Recipe, TargetTransform
from neurolab_ro.utils.types import Array, Flags, Indices

TRAINING = 0
VALIDATION = 1
TEST = 2
PART_NAMES = ("training", "validation", "test")

MAX_VALIDATION_RUN = 5_000
"""No validation run is longer than this, which limits the cost of scoring a network."""
MAX_VALIDATION_PREDICTIONS = 20_000
"""All the validation runs together make at most this many predictions, for the same reason."""
LONG_VALIDATION_PART = 50
"""If one run covers a whole validation part of more rows than this, two runs per experiment are made."""
MIN_VALIDATION_ERROR = 1e-7
"""Smaller errors count as this one, so that networks with an exact fit tie, and no error is zero."""


def assign_parts(lengths: list[int], shares: tuple[float, ...], leading_rows: int = 0) -> Indices:
    """Return the part that each row belongs to. Every experiment is cut in the same shares, in time order.

    The first `leading_rows` rows are all for training, and the shares then apply to the rows after them.

    >>> assign_parts([10], (0.6, 0.2, 0.2)).tolist()
    [0, 0, 0, 0, 0, 0, 1, 1, 2, 2]
    """
    cumulative_shares = np.cumsum(shares)[:2]
    parts = []
    for length in lengths:
        boundaries = leading_rows + np.round((length - leading_rows) * cumulative_shares)
        # The part of a row is the number of boundaries that it has passed.
        parts.append(np.searchsorted(boundaries, np.arange(length), "right"))
    return np.concatenate(parts)


def count_rows_before(part: int, lengths: list[int], parts: Indices) -> list[int]:
    """Return, for experiments of these lengths, how many rows of each come before this part of it."""
    ends = np.cumsum(lengths)
    parts_by_experiment = np.split(parts, ends[:-1])
    return [int(np.count_nonzero(experiment_parts < part)) for experiment_parts in parts_by_experiment]


def segments_before(part: int, segments: list[Segment], parts: Indices) -> list[Segment]:
    """Return each segment cut off at the row where this part of it begins."""
    lengths = [len(segment.y) for segment in segments]
    counts = count_rows_before(part, lengths, parts)
    return [segment.slice_rows(0, count) for segment, count in zip(segments, counts, strict=True)]


def moving_inputs(segments: list[Segment], parts: Indices) -> Flags:
    """Return which inputs move in the training rows. The networks see only those."""
    u = stack_inputs(segments)[parts == TRAINING]
    return np.fmin.reduce(u) < np.fmax.reduce(u)  # These are the extremes, with gaps ignored.


def has_moving_input(segments: list[Segment], parts: Indices) -> bool:
    """Return whether any input moves in the training rows."""
    return bool(moving_inputs(segments, parts).any())


class _WeightedTargets(NamedTuple):
    """The true values along the validation runs, and the factor by which each one's error is multiplied."""

    values: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class TimeSplit:
    """The data on which networks are trained and chosen, with the part that each row belongs to."""

    segments: list[Segment]
    """There is one segment for each experiment. Row numbers count through all of them, end to end."""
    parts: Indices
    """This holds TRAINING, VALIDATION or TEST for each row."""
    horizon: int
    """This is the number of steps ahead over which a network is scored."""
    recipe: Recipe
    target_transform: TargetTransform
    max_training_rows: int = field(default_factory=lambda: thresholds.MAX_SEARCH_ROWS)
    """One network trains on at most this many rows. If there are more, a sample is taken from all."""

    @classmethod
    def create(cls, segments: list[Segment], parts: Indices, horizon: int, recipe: Recipe) -> Self:
        """Return a split whose target transform is fitted on the training rows alone."""
        training_segments = segments_before(VALIDATION, segments, parts)
        target_transform = TargetTransform.fit(training_segments, recipe)
        return cls(segments, parts, horizon, recipe, target_transform)

    def with_all_rows_for_training(self) -> Self:
        """Return the split for the last fit, in which every row trains the networks and shapes the season."""
        return replace(
            self,
            parts=np.full_like(self.parts, TRAINING),
            target_transform=self.target_transform.refitted(self.segments),
            max_training_rows=max(self.max_training_rows, thresholds.MAX_FINAL_ROWS),
        )

    def with_input_effects(self, effects: Array | None) -> Self:
        """Return the same split, with these effects of the inputs subtracted from the outputs."""
        return replace(self, target_transform=replace(self.target_transform, effects=effects))

    # The data

    @cached_property
    def scaled(self) -> ScaledSeries:
        """Return the series on which networks are trained and chosen. Its outliers are known in hindsight."""
        segments = [segment.with_outputs(segment.y) for segment in self.segments]
        return ScaledSeries.from_segments(self.target_transform, segments, rounded=True)

    @cached_property
    def scaled_without_hindsight(self) -> ScaledSeries:
        """Return the series for the verdict, in which a run cannot yet know that its last row is wrong."""
        if all(segment.has_only_one_version() for segment in self.segments):
            return self.scaled
        segments = [replace(segment, u=segment.raw_u) for segment in self.segments]
        return ScaledSeries.from_segments(self.target_transform, segments, rounded=True)

    @cached_property
    def y(self) -> Array:
        """Return the outputs that the networks learn from, in the user's units."""
        return stack_outputs(self.segments)

    @cached_property
    def raw_y(self) -> Array:
        """Return the outputs as the user gave them, with every outlier."""
        return np.concatenate([segment.raw_y for segment in self.segments])

    @cached_property
    def is_training(self) -> Flags:
        """Return which rows belong to the training part."""
        return self.parts == TRAINING

    @property
    def has_inputs(self) -> bool:
        """Return whether the networks see any input."""
        return not self.target_transform.is_constant_input.all()

    @cached_property
    def training_size(self) -> int:
        """Return the number of measured rows that there are to train on."""
        return int(np.count_nonzero(self.is_training & self.scaled.is_measured))

    # The rows and the runs to train and to score on

    def example_rows(self, depth: int) -> Indices:
        """Return the training rows that a network with lags up to `depth` learns one step ahead."""
        if depth not in self._example_rows_by_depth:
            rows = self.scaled.example_rows(self.is_training, depth)
            if len(rows) > self.max_training_rows:
                # The sample is random, since a fixed stride could fall in step with a season.
                sample = np.random.default_rng(0).choice(rows, self.max_training_rows, replace=False)
                rows = np.sort(sample)
            self._example_rows_by_depth[depth] = rows
        return self._example_rows_by_depth[depth]

    @cached_property
    def _example_rows_by_depth(self) -> dict[int, Indices]:
        """Return the cache of `example_rows`, which starts empty."""
        return {}

    @cached_property
    def level_weights(self) -> dict[tuple[str, tuple[int, ...]], dict[int, float]]:
        """Return the cache of the smoothed level's weights by trend and lags, which `Features` fills."""
        return {}

    def runs_in(self, part: int, horizon: int, max_runs: int, latest_rows: int | None = None) -> Runs:
        """Return up to `max_runs` runs of up to `horizon` steps, which all stay within the part.

        Their origins are spread evenly over the part, or over its `latest_rows` last rows if that is given.
        """
        rows_left = self._rows_left(self.parts == part)
        origins = np.flatnonzero((rows_left > 0) & self.scaled.can_start)
        if latest_rows is not None:
            origins = origins[-latest_rows:]
        stride = max(math.ceil(len(origins) / max_runs), 1)
        origins = origins[::stride]
        return Runs(origins, rows_left[origins].clip(max=horizon))

    def training_runs(self, length: int, depth: int) -> Runs:
        """Return the training rows after the first `depth`, cut into consecutive runs of about `length`."""
        row_in_experiment = self.scaled.row_in_experiment
        candidates = np.flatnonzero(self.is_training & self.scaled.can_start & (row_in_experiment >= depth))

        # Each experiment is cut into blocks of `length` rows, and a run starts at the first candidate of
        # each block. Adding the experiment's first row keeps the block numbers of experiments apart.
        experiment_start = candidates - row_in_experiment[candidates]
        block_in_experiment = (row_in_experiment[candidates] - depth) // length
        block = experiment_start + block_in_experiment
        is_first_in_block = np.concatenate([[True], np.diff(block) > 0])
        origins = candidates[is_first_in_block]

        # A run ends where the next one starts, or where the training rows of its experiment end.
        rows_to_next_origin = np.diff(origins, append=len(self.parts))
        rows_left = self._rows_left(self.is_training)[origins]
        lengths = np.minimum(rows_left, rows_to_next_origin).clip(max=self.max_training_rows)
        stride = math.ceil(lengths.sum() / self.max_training_rows)
        return Runs(origins[::stride], lengths[::stride])

    @cached_property
    def validation_runs(self) -> Runs:
        """Return enough runs to predict each validation row several times, unless the rows are very many."""
        row_count = max(int(np.count_nonzero(self.parts == VALIDATION)), 1)
        length = min(self.horizon, row_count, MAX_VALIDATION_RUN)
        if length == row_count and row_count > LONG_VALIDATION_PART:
            max_runs = 2 * len(self.segments)
        else:
            predictions = min(
                thresholds.PREDICTIONS_PER_VALIDATION_ROW * row_count, MAX_VALIDATION_PREDICTIONS
            )
            max_runs = predictions // length
        return self.runs_in(VALIDATION, length, max_runs)

    def _rows_left(self, is_in_part: Flags) -> Indices:
        """Return, for each row, the length of the longest run from it that stays in its part and experiment.

        That length is 0 for the rows outside the part.
        """
        rows = np.arange(len(is_in_part))
        ends_a_run = ~is_in_part | (self.scaled.row_in_experiment == 0)
        stops = np.append(np.flatnonzero(ends_a_run), len(rows))
        next_stop = stops[np.searchsorted(stops, rows, "right")]
        return np.where(is_in_part, next_stop - rows, 0)

    # Scores on the validation runs

    def score(self, network: Network) -> float:
        """Run the network along the validation runs, and return its `rms_error`."""
        return self.rms_error(self.scaled.run(network, self.validation_runs))

    def rms_error(self, z: Array) -> float:
        """Return the RMS error of the predictions z along the validation runs.

        The error is taken in the user's units, as a share of each output's range in the training rows.
        """
        targets = self._validation_targets
        errors = self.to_user_units(z, self.validation_runs) - targets.values
        weighted_errors = (errors * targets.weights).ravel()
        error = math.sqrt(weighted_errors @ weighted_errors)
        if not math.isfinite(error):  # The network ran away.
            return np.inf
        return max(error, MIN_VALIDATION_ERROR)

    def absolute_error(self, z: Array) -> float:
        """Return the mean absolute error of the predictions z along the validation runs, on the raw values.

        This compares two ways of handling the outliers fairly. An outlier adds about the same to both errors,
        and it does not swamp their difference as it would in a sum of squares. The error of each output is
        divided by that output's mean absolute deviation from its median.
        """
        errors = self.to_user_units(z, self.validation_runs) - self.raw_y[self.validation_runs.rows]
        training_y = self.raw_y[self.is_training]
        deviations = np.abs(training_y - np.nanmedian(training_y, axis=0))
        mean_deviation = np.nanmean(deviations, axis=0)
        unit = np.where(mean_deviation > 0, mean_deviation, 1)
        return float(np.nanmean(np.abs(errors) / unit))

    def to_user_units(self, z: Array, runs: Runs) -> Array:
        """Return the predictions z along these runs, converted back to the user's units."""
        return self.target_transform.inverse_transform(z, self.scaled.offset[runs.rows])

    @cached_property
    def _validation_targets(self) -> _WeightedTargets:
        """Return the validation values, with weights that turn the length of the errors into their RMS."""
        training_y = self.y[self.is_training]
        output_range = np.fmax.reduce(training_y) - np.fmin.reduce(training_y)
        unit = np.where(output_range > 0, output_range, 1)

        values = self.y[self.validation_runs.rows]
        is_measured = ~np.isnan(values)
        count = max(is_measured.sum(), 1)
        weights = np.where(is_measured, 1 / unit / np.sqrt(count), 0.0)
        return _WeightedTargets(np.nan_to_num(values), weights)
