"""Training the chosen networks further on all rows, and keeping the result only if it is no worse."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.evaluation.column_statistics import largest_magnitude
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors
from neurolab_ro.forecast.late_inputs import estimate_late_input_effects
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.time_split import TEST, VALIDATION, TimeSplit
from neurolab_ro.series.outlier_fitting import MIN_TYPICAL_ERROR
from neurolab_ro.series.outlier_signatures import robust_deviation
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array

Retrain = Callable[[TimeSplit, Member], Member]
"""Such a function trains a member further on the training rows of a split, and returns the result."""

ROUNDING_ERROR = 1e-6
"""The error may also grow by this share of the series' largest value, so that an exact fit still passes."""


class FinalEnsemble(NamedTuple):
    """The networks that the forecaster keeps, and the transform under which they work."""

    target_transform: TargetTransform
    members: list[Member]
    is_refitted: bool


def refit(split: TimeSplit, members: list[Member], retrain: Retrain, errors: HeldOutErrors) -> FinalEnsemble:
    """Return the members trained further on all rows, or as they are if that makes the ensemble worse.

    The new ensemble has seen the held-out rows, so it ought to do at least as well on them as the old one.
    That is checked one step ahead, and along whole runs.
    """
    effects = estimate_late_input_effects(split, members, errors.single_steps)
    full_split = split.with_input_effects(effects).with_all_rows_for_training()
    with Progress("Training on all rows", len(members), "network") as bar:
        new_members = [retrain(full_split, member) for member in bar.over(members)]

    single_steps = [errors.single_steps.select_rows(errors.is_held_out)]
    for old_results in (single_steps, errors.multi_step):
        if not _is_no_worse(full_split, new_members, old_results):
            return FinalEnsemble(split.target_transform, members, is_refitted=False)
    return FinalEnsemble(full_split.target_transform, new_members, is_refitted=True)


def final_trends(split: TimeSplit, search: Search, errors: HeldOutErrors) -> tuple[str, ...]:
    """Return the trends that suit the series, once the test rows are known too.

    If the level has moved in the test rows, a network that returns to the old level is of no use, however
    well it did on the validation rows.
    """
    trend_is_open = len(search.trends) > 1
    if trend_is_open and _level_has_shifted(split, errors.single_steps):
        return tuple(trend for trend in search.trends if trend != "level")
    return search.suited_to(split, errors.is_included).trends


def _level_has_shifted(split: TimeSplit, single_steps: RunErrors) -> bool:
    """Return whether the networks missed all the last rows of some output by far, and on the same side."""
    validation_errors = single_steps.select_rows(split.parts == VALIDATION).errors
    validation_errors = validation_errors[~np.isnan(validation_errors).any(axis=1)]
    deviation = np.array([robust_deviation(column) for column in validation_errors.T])
    limit = thresholds.LEVEL_SHIFT_THRESHOLD * deviation.clip(MIN_TYPICAL_ERROR)

    latest_errors = single_steps.select_rows(split.parts == TEST).errors[-thresholds.LEVEL_SHIFT_ROWS :]
    rows_far_above = np.count_nonzero(latest_errors > limit, axis=0)
    rows_far_below = np.count_nonzero(latest_errors < -limit, axis=0)
    has_shifted = (rows_far_above == thresholds.LEVEL_SHIFT_ROWS) | (
        rows_far_below == thresholds.LEVEL_SHIFT_ROWS
    )
    return bool(has_shifted.any())


def _is_no_worse(full_split: TimeSplit, new_members: list[Member], old_results: Sequence[RunErrors]) -> bool:
    """Return whether the new members predict the same runs about as well as the old ones, or better."""
    new_predictions = []
    for result in old_results:
        z = predict_ensemble(new_members, full_split.scaled, result.runs)
        new_predictions.append(full_split.to_user_units(z, result.runs))
    old_predictions = [result.levels for result in old_results]

    truth = np.concatenate([full_split.y[result.runs.rows] for result in old_results])
    unit = largest_magnitude(full_split.y)
    old_error = _relative_rms_error(np.concatenate(old_predictions), truth, unit)
    new_error = _relative_rms_error(np.concatenate(new_predictions), truth, unit)
    return bool((new_error <= thresholds.MAX_REFIT_ERROR_RATIO * old_error + ROUNDING_ERROR).all())


def _relative_rms_error(predictions: Array, truth: Array, unit: Array) -> Array:
    """Return the RMS error of each output, as a multiple of its unit. Gaps are left out."""
    relative_errors = (predictions - truth) / unit
    return np.sqrt(np.nanmean(relative_errors**2, axis=0))
