"""The verdict in plain words."""

import numpy as np

from neurolab_ro.forecast.evaluation.comparison import CLEAR_GAIN, NAIVE, NETWORK, Comparison

NAMES = {
    "persistence": "repeating the last value",
    "mean": "the mean",
    "seasonal naive": "repeating last season",
    "linear AR": "a linear AR model",
    "linear ARX": "a linear ARX model",
}
FAR_BETTER = 2.0
"""A baseline is far better when the networks' error is above this multiple of its own."""
LIKE_PERSISTENCE = 0.25
"""A prediction only repeats the last value if it departs from it by under this share of its mean square."""


def conclusion(one: Comparison, many: Comparison) -> str:
    """A few sentences on the errors one step ahead, and over the whole horizon."""
    has_skill = one.has_skill or many.has_skill
    sentences = [_headline(one, many), _against_the_naive_rival(one)]
    if many.steps > 1:
        sentences.append(_against_the_naive_rival(many))
    if not has_skill and _only_repeats(one):
        sentences.append(
            "Its one-step prediction is little more than the series shifted by one step, which looks "
            "close in a plot and tells nothing: that is all that a random walk allows."
        )
    linear = next(name for name in many.errors if name not in (NETWORK, *NAIVE))
    if many.is_better(linear):
        sentence = _is_better(many, linear)
        sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
    elif has_skill and many.ratio(linear) > CLEAR_GAIN:
        sentences.append(f"A {linear} model does as well.")
    return " ".join(sentences)


def _headline(one: Comparison, many: Comparison) -> str:
    if one.has_skill or many.has_skill:
        if many.better_baseline():
            return "The model has some skill, but a simpler method did better on the test rows."
        return "The model has skill."
    if min(one.ratio(one.rival), many.ratio(many.rival)) < CLEAR_GAIN:
        return "The test rows show no skill beyond doubt."
    return "The model has no skill."


def _against_the_naive_rival(errors: Comparison) -> str:
    span = "One step ahead" if errors.steps == 1 else f"Over {errors.steps} steps"
    rival = NAMES[errors.rival]
    ratio = errors.ratio(errors.rival)
    if errors.is_better(errors.rival):
        return f"{span}, {_is_better(errors, errors.rival)}."
    if ratio >= CLEAR_GAIN:
        return f"{span}, the error is about the same as that of {rival}."
    doubt = "" if errors.has_skill else ", but on so few rows that could be luck"
    return f"{span}, the error is {_percent(1 - ratio)} below that of {rival}{doubt}."


def _is_better(errors: Comparison, name: str) -> str:
    """That a baseline is better, and by how much."""
    ratio = errors.ratio(name)
    how = "far better" if ratio > FAR_BETTER else "better"
    text = f"{NAMES[name]} is {how}: its error is {_percent(1 - 1 / ratio)} lower"
    rms = errors.rms()
    if len(rms[name]) == 1:
        text += f", {rms[name][0]:.4g} against {rms[NETWORK][0]:.4g}"
    return text


def _percent(share: float) -> str:
    """A share as a percentage that never rounds up to all."""
    return f"{min(share, 0.99):.0%}"


def _only_repeats(one: Comparison) -> bool:
    departure = np.mean((one.errors[NETWORK] - one.errors["persistence"]) ** 2)
    return bool(departure < LIKE_PERSISTENCE * np.mean(one.errors["persistence"] ** 2))
