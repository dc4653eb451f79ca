"""Using several networks as one. Each runs on its own feedback, and their predictions are averaged."""

import numpy as np

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.utils.types import Array


def predict_ensemble(members: list[Member], series: ScaledSeries, runs: Runs) -> Array:
    """Return the weighted mean of the members' predictions of the scaled series, along the runs."""
    with one_blas_thread():
        weighted_predictions = [member.weight * series.run(member.network, runs) for member in members]
        return np.sum(weighted_predictions, axis=0)
