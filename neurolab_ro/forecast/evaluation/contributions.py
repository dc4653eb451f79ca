"""Measuring what each input, and the special days, contribute to the forecasts of the held-out rows.

The forecasts are made again with one input held at its usual value, which is its median in the training rows.
The networks are not retrained, so this shows what they use, and not what they could learn without it.
"""

from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.forecast.direct.part import DirectPart
from neurolab_ro.forecast.direct.series import DirectSeries
from neurolab_ro.forecast.direct.trial import DirectTrial, lay_out_for_trial
from neurolab_ro.forecast.distribution import mix
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array

SPECIAL_DAYS = "special days"
MAX_CONTRIBUTION_PREDICTIONS = 3000
"""Each contribution is measured on about this many predictions, which keeps it quick."""


@dataclass(frozen=True, eq=False)
class Contribution:
    """What one input does for the forecasts. Each array has an entry for each output."""

    size: Array
    """This is the mean distance by which it moves a forecast, in the user's units."""
    error_without: Array
    error_with: Array
    """These are the mean absolute errors when it is held at its usual value, and when it is not."""


def measure_contributions(
    groups: dict[str, list[int]],
    split: TimeSplit,
    members: list[Member],
    errors: HeldOutErrors,
    trial: DirectTrial | None,
    direct: DirectPart | None,
    floor: Array,
) -> dict[str, Contribution]:
    """Return the contribution of each input that the networks read. `groups` gives the columns of each."""
    is_read = ~split.target_transform.is_constant_input
    groups = {name: columns for name, columns in groups.items() if is_read[columns].any()}
    has_special_days = direct is not None and bool(direct.layout.special_days)
    if not groups and not has_special_days:
        return {}
    runs = _sample_runs(errors, split.horizon if direct is None else direct.layout.reach)

    def forecasts(changed_split: TimeSplit, series: DirectSeries | None) -> Array:
        z = predict_ensemble(members, changed_split.scaled, runs)
        closed_loop = changed_split.to_user_units(z, runs).clip(floor)
        if trial is None or direct is None or series is None:
            return closed_loop
        medians = direct.predict(series, runs, floor).quantile(0.5)
        return mix(closed_loop, medians, direct.shares_by_row(runs.ahead, series.is_special[runs.rows]))

    series = None if trial is None else trial.series
    without = {}
    for name, columns in groups.items():
        usual_split = _with_usual_inputs(split, columns)
        usual_series = (
            None if trial is None else lay_out_for_trial(trial.part.layout, trial.record, usual_split)
        )
        without[name] = forecasts(usual_split, usual_series)
    if has_special_days and series is not None:
        without[SPECIAL_DAYS] = forecasts(split, series.without_special_days())

    full = forecasts(split, series)
    actual = split.raw_y[runs.rows]
    error_with = np.nanmean(np.abs(actual - full), axis=0)
    return {
        name: Contribution(
            np.mean(np.abs(full - other), axis=0), np.nanmean(np.abs(actual - other), axis=0), error_with
        )
        for name, other in without.items()
    }


def _sample_runs(errors: HeldOutErrors, steps: int) -> Runs:
    """Return some of the runs on the validation and test rows, cut off after so many steps."""
    origins = np.concatenate([result.runs.origins for result in errors.multi_step])
    lengths = np.concatenate([result.runs.lengths for result in errors.multi_step]).clip(max=steps)
    stride = int(lengths.sum() // MAX_CONTRIBUTION_PREDICTIONS) + 1
    return Runs(origins[::stride], lengths[::stride])


def _with_usual_inputs(split: TimeSplit, columns: list[int]) -> TimeSplit:
    training_u = np.concatenate([segment.u for segment in split.segments])[split.is_training]
    segments = []
    for segment in split.segments:
        u = segment.u.copy()
        u[:, columns] = np.nanmedian(training_u[:, columns], axis=0)
        segments.append(replace(segment, u=u))
    return replace(split, segments=segments)
