"""Training the chosen networks on with all rows, without spoiling what was judged."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast.ensemble import paths
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.time_split import TEST, VALIDATION, TimeSplit
from neurolab_ro.series.outlier_fitting import MIN_TYPICAL_ERROR
from neurolab_ro.series.outlier_signatures import robust_deviation
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array

Retrain = Callable[[TimeSplit, Member], Member]

TOLERANCE = 1.2
"""The refitted ensemble's error on the held-out rows may be this many times that of the judged one."""
ROUNDING = 1e-6
SIGNIFICANT = 3.0
"""A late input's effect, or an error that shows a new level, must be this many standard errors from zero."""
LATEST_ROWS = 5


class Delivered(NamedTuple):
    treatment: TargetTransform
    members: list[Member]
    is_refitted: bool


def refit(study: TimeSplit, members: list[Member], retrain: Retrain, errors: HeldOutErrors) -> Delivered:
    """The members trained on with all rows, unless that makes the ensemble worse.

    The new ensemble has seen the held-out rows, so it ought to do at least as well on them as the old one.
    """
    effects = late_effects(study, members, errors.single_steps)
    whole = replace(study, treatment=replace(study.treatment, effects=effects)).whole()
    with Progress("Training on all rows", len(members), "network") as bar:
        refitted = [retrain(whole, member) for member in bar.over(members)]

    for judged in [errors.single_steps.among(errors.held_out)], errors.runs:
        before = _error(study, [each.runs for each in judged], [each.levels for each in judged])
        levels = [whole.in_units(paths(refitted, whole.rows, each.runs), each.runs) for each in judged]
        after = _error(study, [each.runs for each in judged], levels)
        if not (after <= TOLERANCE * before + ROUNDING).all():
            return Delivered(study.treatment, members, is_refitted=False)
    return Delivered(whole.treatment, refitted, is_refitted=True)


def trends_to_deliver(study: TimeSplit, search: Search, errors: HeldOutErrors) -> tuple[str, ...]:
    """The trends that suit the series, now that the test rows are known too.

    If the networks have missed the last rows far and on one side, the level has moved in the test rows. A
    network that returns to the old level is then of no use, however well it did on validation.
    """
    single_steps = errors.single_steps
    earlier = single_steps.among(study.parts == VALIDATION).errors
    latest = single_steps.among(study.parts == TEST).errors[-LATEST_ROWS:]
    earlier = earlier[~np.isnan(earlier).any(axis=1)]
    deviation = np.array([robust_deviation(column) for column in earlier.T]).clip(MIN_TYPICAL_ERROR)
    rows_far_above = np.count_nonzero(latest > SIGNIFICANT * deviation, axis=0)
    rows_far_below = np.count_nonzero(latest < -SIGNIFICANT * deviation, axis=0)
    has_moved = np.maximum(rows_far_above, rows_far_below) == LATEST_ROWS
    if len(search.trends) > 1 and has_moved.any():
        return tuple(trend for trend in search.trends if trend != "level")
    return search.suited_to(study, errors.known).trends


def late_effects(study: TimeSplit, members: list[Member], single_steps: RunErrors) -> Array | None:
    """The effect of each input that never moved in the training rows, or None if none shows one.

    The networks cannot have learned such an input, and there are too few rows left to choose and judge new
    ones. So it gets the plainest effect: it shifts the outputs at once, by an amount per unit. Taking a trial
    shift out of the series changes the one-step errors in a certain pattern. The effect is the multiple of
    that pattern that best explains the errors. This is Box and Tiao's intervention analysis (1975).
    """
    treatment = study.treatment
    u = np.concatenate([stretch.u for stretch in study.stretches])
    movement = np.fmax.reduce(np.abs(u - treatment.inputs.centre))
    late = np.flatnonzero(np.isinf(treatment.inputs.spread) & (movement > 0))
    if not len(late):
        return None
    effects = np.zeros((u.shape[1], study.y.shape[1]))
    for output, errors in enumerate(single_steps.errors_as_given.T):
        trial_sizes = treatment.outputs.spread[output] / movement[late]
        patterns = []
        for column, size in zip(late, trial_sizes, strict=True):
            trial = np.zeros_like(effects)
            trial[column, output] = size
            shifted = replace(study, treatment=replace(treatment, effects=trial))
            patterns.append(
                errors - RunErrors.along(single_steps.runs, shifted, members).errors_as_given[:, output]
            )
        effects[late, output] = _significant_coefficients(np.column_stack(patterns), errors) * trial_sizes
    return effects if effects.any() else None


def _significant_coefficients(x: Array, d: Array) -> Array:
    """The least-squares coefficients of the columns of x, with zero for any that chance could explain."""
    seen = ~np.isnan(d)
    x = x[seen]
    d = d[seen]
    inverse = np.linalg.pinv(x.T @ x)
    coefficients = inverse @ x.T @ d
    standard_errors = np.sqrt(np.diag(inverse) * np.mean((d - x @ coefficients) ** 2))
    return np.where(np.abs(coefficients) > SIGNIFICANT * standard_errors, coefficients, 0)


def _error(study: TimeSplit, runs: list[Runs], predictions: list[Array]) -> Array:
    """The RMS error of each output along the runs, as a share of that output's largest value."""
    truth = np.concatenate([study.y[each.rows] for each in runs])
    largest = np.nanmax(np.abs(study.y), axis=0).clip(1e-300)
    return np.sqrt(np.nanmean(((np.concatenate(predictions) - truth) / largest) ** 2, axis=0))
