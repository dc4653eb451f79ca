"""Putting the verdict into plain words."""

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.evaluation.comparison import NAIVE_METHODS, NETWORK, Comparison

METHOD_DESCRIPTIONS = {
    "persistence": "repeating the last value",
    "mean": "the mean",
    "seasonal naive": "repeating last season",
    "linear AR": "a linear AR model",
    "linear ARX": "a linear ARX model",
}
LIKE_PERSISTENCE = 0.25
"""A prediction only repeats the last value if its mean square distance from that value is small.

The limit is this share of the mean squared change of the series.
"""
MAX_SHOWN_GAIN = 0.99
"""A larger gain is shown as 99%, since "100% lower" would claim that there is no error at all."""


def write_conclusion(one_step: Comparison, multi_step: Comparison, has_direct_networks: bool) -> str:
    """Return a few sentences on the errors one step ahead, and over the whole horizon."""
    has_skill = one_step.has_skill or multi_step.has_skill
    one_step_opening = "One step ahead"
    if has_direct_networks:
        one_step_opening += ", with the closed-loop networks alone"
    sentences = [_headline(one_step, multi_step), _describe_best_naive(one_step, one_step_opening)]
    if multi_step.steps > 1:
        sentences.append(_describe_best_naive(multi_step, f"Over {multi_step.steps} steps"))
    if not has_skill and _only_repeats_last_value(one_step):
        sentences.append(
            "Its one-step prediction is little more than the series shifted by one step, which looks "
            "close in a plot and tells nothing: that is all that a random walk allows."
        )

    linear_method = next(method for method in multi_step.errors if method not in (NETWORK, *NAIVE_METHODS))
    if multi_step.beats_networks(linear_method):
        clause = _describe_better_baseline(multi_step, linear_method)
        sentences.append(f"{clause[0].upper()}{clause[1:]}.")
    elif has_skill and multi_step.error_ratio(linear_method) > thresholds.CLEAR_GAIN:
        sentences.append(f"A {linear_method} model does as well.")
    return " ".join(sentences)


def _headline(one_step: Comparison, multi_step: Comparison) -> str:
    """Return the first sentence, which says whether the model has skill."""
    if one_step.has_skill or multi_step.has_skill:
        if multi_step.better_baseline() is not None:
            return "The model has some skill, but a simpler method did better on the test rows."
        return "The model has skill."
    one_step_ratio = one_step.error_ratio(one_step.best_naive)
    multi_step_ratio = multi_step.error_ratio(multi_step.best_naive)
    if min(one_step_ratio, multi_step_ratio) < thresholds.CLEAR_GAIN:
        return "The test rows show no skill beyond doubt."
    return "The model has no skill."


def _describe_best_naive(comparison: Comparison, opening: str) -> str:
    """Return a sentence that compares the networks with the best naive forecast."""
    method = comparison.best_naive
    if comparison.beats_networks(method):
        return f"{opening}, {_describe_better_baseline(comparison, method)}."

    description = METHOD_DESCRIPTIONS[method]
    ratio = comparison.error_ratio(method)
    if ratio >= thresholds.CLEAR_GAIN:
        return f"{opening}, the error is about the same as that of {description}."
    caveat = "" if comparison.has_skill else ", but on so few rows that could be luck"
    return f"{opening}, the error is {_format_gain(1 - ratio)} below that of {description}{caveat}."


def _describe_better_baseline(comparison: Comparison, method: str) -> str:
    """Return a clause which says that this baseline is better than the networks, and by how much."""
    ratio = comparison.error_ratio(method)
    degree = "far better" if ratio > thresholds.FAR_BETTER else "better"
    clause = f"{METHOD_DESCRIPTIONS[method]} is {degree}: its error is {_format_gain(1 - 1 / ratio)} lower"
    rms_errors = comparison.rms_errors()
    has_one_output = len(rms_errors[method]) == 1
    if has_one_output:
        clause += f", {rms_errors[method][0]:.4g} against {rms_errors[NETWORK][0]:.4g}"
    return clause


def _format_gain(share: float) -> str:
    """Return a share as a percentage that never rounds up to 100%."""
    return f"{min(share, MAX_SHOWN_GAIN):.0%}"


def _only_repeats_last_value(one_step: Comparison) -> bool:
    """Return whether the networks' one-step predictions stay close to the last measured value."""
    changes = one_step.errors["persistence"]
    distances_from_last_value = one_step.errors[NETWORK] - changes
    return bool(np.mean(distances_from_last_value**2) < LIKE_PERSISTENCE * np.mean(changes**2))
