"""Several networks as one: each runs on its own feedback, and their paths are averaged."""

from dataclasses import replace

import numpy as np

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.utils.errors import DivergenceError
from neurolab_ro.utils.types import Array


def weighed(candidates: list[Member], rows: int, most: int) -> list[Member]:
    """The best candidates, with weights that fall with their error over so many validation rows.

    Few rows are weak evidence, so the weights are then nearly equal; a clear winner takes all. Members
    that treat the trend alike share the weight of the best of them, so that their number is no argument.
    """
    ranked = sorted(
        (member for member in candidates if member.error < np.inf), key=lambda member: member.error
    )
    if not ranked:
        raise DivergenceError(
            "Every network ran away on the validation rows. Use a bounded neuron, such as tanh."
        )
    merits = np.array([ranked[0].error / member.error for member in ranked[:most]]) ** np.clip(
        rows / 10, 2, 4
    )
    merits = merits[merits >= 0.05]
    trends = np.array([member.design.trend for member in ranked[: len(merits)]])
    alike = (trends[:, None] == trends) * merits
    weights = merits * alike.max(axis=1) / alike.sum(axis=1)
    return [
        replace(member, weight=float(w)) for member, w in zip(ranked, weights / weights.sum(), strict=False)
    ]


def paths(members: list[Member], rows: ScaledSeries, runs: Runs) -> Array:
    """The ensemble's predictions along the runs, in treated units."""
    with one_blas_thread():
        return np.sum([member.weight * rows.run(member.network, runs) for member in members], axis=0)
