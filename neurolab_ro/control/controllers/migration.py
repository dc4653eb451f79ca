"""What is needed to open the controllers in files from earlier releases."""

import numpy as np

from neurolab_ro.control.model import PlantModel

STATE_NAMES = {
    "wanted_": "target_",
    "promised_": "pending_targets_",
    "waiting_": "pending_decisions_",
    "modelled_": "model_outputs_",
    "ahead_": "feedforward_",
    "cuts_": "clipping_errors_",
}
"""Each key is a name in older files, and its value is the attribute that it stands for."""

RINGING_RADIUS = 1.3
RINGING_REAL_PART = -0.7
"""Older controllers took a zero to ring if it lay within that radius, and to the left of that real part."""

EXPERIMENT_ROWS = 200
ROW_STRIDE = 7
"""They looked for such a zero at every seventh row of an experiment of 200 rows."""


def horizon_of_older_file(model: PlantModel) -> int:
    """Return the horizon of a controller whose file does not name one.

    Such a controller aimed at the model's delay, or a step beyond if the model had noise and a ringing zero.
    """
    zero = _typical_largest_zero(model)
    is_ringing = zero.real < RINGING_REAL_PART and abs(zero) < RINGING_RADIUS
    if model.noise and is_ringing:
        return model.delay + 1
    return model.delay


def _typical_largest_zero(model: PlantModel) -> complex:
    """Return the median, by size, of the model's largest zero along an experiment."""
    u, y = model.experiment(EXPERIMENT_ROWS)
    largest_zeros = []
    for t in range(max(model.order, model.reach), EXPERIMENT_ROWS, ROW_STRIDE):
        ys = y[t::-1][: model.order]
        us = u[t::-1][: model.reach]
        if np.isfinite(ys).all():
            zeros = model.linearise(ys, us).zeros
            largest_zeros.append(max(zeros, key=abs, default=0))
    largest_zeros.sort(key=abs)
    return largest_zeros[len(largest_zeros) // 2]
