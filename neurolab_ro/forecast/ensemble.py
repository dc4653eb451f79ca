"""Using several networks as one. Each runs on its own feedback, and their predictions are averaged."""

from dataclasses import replace

import numpy as np

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.stability import drop_unstable
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import DivergenceError
from neurolab_ro.utils.types import Array

ROWS_PER_EXPONENT = 10
MIN_EXPONENT = 2
MAX_EXPONENT = 4
"""The exponent of a member's merit is the number of validation rows over the first, within these limits."""
MIN_MERIT = 0.05
"""A candidate with less merit than this would hardly change the forecast, and is left out."""


def choose_ensemble(split: TimeSplit, candidates: list[Member], max_members: int) -> list[Member]:
    """Return the best of the stable candidates, with weights that sum to 1.

        merit = (the lowest validation error / this member's)ᵖ

    Few validation rows are weak evidence, so the exponent p is then small and the weights are more even.
    A clear winner takes all the weight.
    """
    finite = [member for member in drop_unstable(split, candidates) if member.error < np.inf]
    if not finite:
        raise DivergenceError(
            "Every network ran away on the validation rows. Use a bounded neuron, such as tanh."
        )
    ranked = sorted(finite, key=lambda member: member.error)[:max_members]
    errors = np.array([member.error for member in ranked])
    validation_rows = len(np.unique(split.validation_runs.rows))
    exponent = np.clip(validation_rows / ROWS_PER_EXPONENT, MIN_EXPONENT, MAX_EXPONENT)
    merits = (errors[0] / errors) ** exponent

    merits = merits[merits >= MIN_MERIT]
    chosen = ranked[: len(merits)]
    weights = _share_within_trends(merits, [member.design.trend for member in chosen])
    return [replace(member, weight=float(weight)) for member, weight in zip(chosen, weights, strict=True)]


def _share_within_trends(merits: Array, trends: list[str]) -> Array:
    """Return weights that sum to 1, where the members of each trend share the merit of the best of them.

    A trend then gains nothing from the mere number of its members.
    """
    weights = np.empty(len(merits))
    for trend in set(trends):
        has_trend = np.array(trends) == trend
        trend_merits = merits[has_trend]
        weights[has_trend] = trend_merits * trend_merits.max() / trend_merits.sum()
    return weights / weights.sum()


def predict_ensemble(members: list[Member], series: ScaledSeries, runs: Runs) -> Array:
    """Return the weighted mean of the members' predictions of the scaled series, along the runs."""
    with one_blas_thread():
        weighted_predictions = [member.weight * series.run(member.network, runs) for member in members]
        return np.sum(weighted_predictions, axis=0)
