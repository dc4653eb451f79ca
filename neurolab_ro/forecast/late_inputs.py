"""Estimating the effect of an input that first moves after the training rows.

The networks cannot have learned such an input, and there are too few rows left to choose and judge new ones.
So it gets the plainest effect: it shifts the outputs at once, by some amount for each unit of the input.

Subtracting a trial shift from the series changes the one-step errors in a certain pattern. The effect is the
multiple of that pattern which best explains the errors. This is Box and Tiao's intervention analysis (1975).
"""

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.evaluation.held_out import RunErrors
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.segment import stack_inputs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array


def estimate_late_input_effects(
    split: TimeSplit, members: list[Member], single_steps: RunErrors
) -> Array | None:
    """Return what one unit of each input adds to each transformed output, or None if no input adds anything.

    The table has a row for each input. The inputs that the networks have learned keep the effects they had.
    """
    target_transform = split.target_transform
    u = stack_inputs(split.segments)
    largest_move = np.fmax.reduce(np.abs(u - target_transform.inputs.centre))
    late_inputs = np.flatnonzero(target_transform.is_constant_input & (largest_move > 0))
    if len(late_inputs) == 0:
        return target_transform.effects

    effects = target_transform.effects_or_zeros()
    for output, errors in enumerate(single_steps.raw_errors.T):
        # Each trial is sized so that the input's largest move shifts the scaled output by 1.
        trial_sizes = target_transform.outputs.spread[output] / largest_move[late_inputs]
        patterns = []
        for late_input, trial_size in zip(late_inputs, trial_sizes, strict=True):
            trial_effects = target_transform.effects_or_zeros()
            trial_effects[late_input, output] = trial_size
            trial = RunErrors.measure(single_steps.runs, split.with_input_effects(trial_effects), members)
            patterns.append(errors - trial.raw_errors[:, output])
        multiples = _significant_coefficients(np.column_stack(patterns), errors)
        effects[late_inputs, output] = multiples * trial_sizes
    return effects if effects.any() else None


def _significant_coefficients(x: Array, d: Array) -> Array:
    """Return the least-squares solution w of x·w ≈ d, with 0 for each entry that chance could explain.

    The solution is w = (xᵀx)⁻¹·xᵀd, and its covariance is (xᵀx)⁻¹ times the variance of the residuals.
    """
    is_measured = ~np.isnan(d)
    x = x[is_measured]
    d = d[is_measured]
    inverse = np.linalg.pinv(x.T @ x)
    w = inverse @ x.T @ d
    residual_variance = np.mean((d - x @ w) ** 2)
    standard_errors = np.sqrt(np.diag(inverse) * residual_variance)
    return np.where(np.abs(w) > thresholds.MIN_LATE_EFFECT_T * standard_errors, w, 0)
