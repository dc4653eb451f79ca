"""Trying the direct networks on the held-out rows, which gives them their share and their intervals."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.error_shape import error_ratios
from neurolab_ro.forecast.direct.layout import Layout
from neurolab_ro.forecast.direct.part import DirectPart
from neurolab_ro.forecast.direct.prediction import DirectPrediction
from neurolab_ro.forecast.direct.series import DirectSeries
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stages.ensemble import direct_is_far_worse
from neurolab_ro.forecast.stages.sequence import Stages
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array, Indices


@dataclass(frozen=True, eq=False)
class DirectTrial:
    """Direct networks that know only the training rows, and their predictions along the held-out runs."""

    stages: Stages
    part: DirectPart
    record: Record
    series: DirectSeries
    split: TimeSplit
    runs: tuple[Runs, ...]
    """These are the closed loop's runs on the validation rows and on the test rows, cut off at the reach."""
    predictions: tuple[DirectPrediction, ...]

    @classmethod
    def run(
        cls,
        stages: Stages,
        layout: Layout,
        record: Record,
        split: TimeSplit,
        errors: HeldOutErrors,
        floor: Array,
        rng: np.random.Generator,
        budget: TimeBudget,
    ) -> Self:
        """Train on the training rows, and predict the same held-out runs as the closed loop did."""
        stage = stages.direct
        assert stage is not None
        series = lay_out_for_trial(layout, record, split)
        training_rows = int(np.count_nonzero(split.is_training))
        members = min(stage.members, thresholds.TRIAL_MEMBERS)
        part = DirectPart.fit(stage, series, split.target_transform, training_rows, members, rng, budget)
        runs = tuple(result.runs.cut_off(layout.reach) for result in errors.multi_step)
        predictions = tuple(part.predict(series, entry, floor) for entry in runs)
        return cls(stages, part, record, series, split, runs, predictions)

    def calibrated(self, errors: HeldOutErrors) -> DirectPart | None:
        """Return the networks with the share and the widths that these runs show, or None if useless."""
        part_count = len(errors.multi_step)
        rows = np.concatenate([runs.rows for runs in self.runs[:part_count]])
        ahead = np.concatenate([runs.ahead for runs in self.runs[:part_count]])
        direct = np.concatenate([prediction.quantile(0.5) for prediction in self.predictions[:part_count]])
        closed_loop = np.concatenate(
            [result.levels[result.runs.ahead < self.part.layout.reach] for result in errors.multi_step]
        )
        is_ordinary = ~self.series.is_special[rows]

        shares = []
        widenings = []
        for output, entry in enumerate(self.part.outputs):
            actual = self.split.raw_y[rows, output]
            is_scored = is_ordinary & ~np.isnan(self.split.y[rows, output])
            closed_loop_errors = (actual - closed_loop[:, output])[is_scored]
            direct_errors = (actual - direct[:, output])[is_scored]
            shares.append(self._share_at_each_step(closed_loop_errors, direct_errors, ahead[is_scored]))
            predicted = np.concatenate(
                [prediction.predicted[output] for prediction in self.predictions[:part_count]]
            )
            actual_z = entry.units.output.apply(self.series.raw_w[rows, output])
            widenings.append(self.stages.intervals.direct_widening(error_ratios(predicted, actual_z)))
        min_share = thresholds.MIN_DIRECT_SHARE if self.are_favoured else thresholds.MIN_UNFAVOURED_SHARE
        if not self.part.stage.always and np.max(shares) < min_share:
            return None
        return replace(self.part.with_widenings(widenings), shares=np.column_stack(shares))

    @property
    def are_favoured(self) -> bool:
        """Return whether the direct networks have a season, a calendar or an input to read."""
        return self.part.layout.has_calendar or self.split.has_inputs

    def _share_at_each_step(self, closed_loop_errors: Array, direct_errors: Array, ahead: Indices) -> Array:
        """Return the direct networks' share at each step of their reach.

        One share suits most steps. But the first steps of a smooth series are much easier than the rest, and
        the closed loop may do far better on them. They then get the lower share that they call for.
        """
        share_from = self.stages.ensemble.direct_share
        reach = self.part.layout.reach
        full_share = share_from(closed_loop_errors, direct_errors, self.are_favoured)
        first_steps = [steps for steps in thresholds.FIRST_STEPS if steps < reach]
        first_shares = np.full(len(first_steps), full_share)
        for position, steps in enumerate(first_steps):
            closed_loop = closed_loop_errors[ahead < steps]
            direct = direct_errors[ahead < steps]
            if not direct_is_far_worse(closed_loop, direct):
                break
            first_shares[position] = min(share_from(closed_loop, direct, self.are_favoured), full_share)
        return np.interp(np.arange(reach) + 1, [*first_steps, reach], [*first_shares, full_share])

    def refitted(
        self, judged: DirectPart, transform: TargetTransform, rng: np.random.Generator, budget: TimeBudget
    ) -> DirectPart:
        """Return new networks trained on all rows, with the share and the widths of the judged ones."""
        segment = self.split.segments[-1]
        segment = segment.as_known_at(segment.forecast_origin())
        series = DirectSeries.create(judged.layout, self.record, segment, transform)
        part = DirectPart.fit(
            judged.stage, series, transform, len(series.w), judged.stage.members, rng, budget
        )
        widenings = [entry.shape.widening for entry in judged.outputs]
        return replace(part.with_widenings(widenings), shares=judged.shares)


def lay_out_for_trial(layout: Layout, record: Record, split: TimeSplit) -> DirectSeries:
    """Return the series with each outlier as it looked when it was newest, so that no run sees its future."""
    segment = split.segments[-1]
    segment = segment.with_outputs(segment.y_when_newest)
    return DirectSeries.create(layout, record, segment, split.target_transform)
