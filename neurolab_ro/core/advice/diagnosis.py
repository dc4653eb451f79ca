"""Finds out why a trained network still fits badly, where more epochs of the same rule would not help.

Each cause is a function of the `Evidence`. It returns advice if it can show that the cause is present, and
otherwise None. Where a network is built in a way that a cause does not understand, the cause stays silent.
"""

from contextlib import suppress

import numpy as np

from neurolab_ro.core.advice import linear_causes, neuron_causes
from neurolab_ro.core.advice.evidence import Evidence
from neurolab_ro.utils.errors import NeurolabError

GOOD_FIT = 0.01
"""A mean squared error below this share of the targets' variance needs no explanation."""

CAUSES = (
    neuron_causes.unreachable_targets,
    neuron_causes.identical_neurons,
    neuron_causes.saturated_neurons,
    neuron_causes.dead_neurons,
    linear_causes.missing_bias,
    linear_causes.linear_network,
    linear_causes.inseparable_classes,
)
"""The causes are tried in this order."""
CAUSES_FOR_ANY_LOSS = (
    neuron_causes.identical_neurons,
    neuron_causes.saturated_neurons,
    neuron_causes.dead_neurons,
)
"""These stop a neuron from learning, whatever the loss. The others are shown by comparing squared errors."""


def diagnose(evidence: Evidence) -> str | None:
    """Return the advice for the first cause of a poor fit that the evidence shows, or None."""
    if evidence.data.count() == 0:
        return None
    # A user's neuron may refuse the net inputs that are tried here, and the history must still print.
    with np.errstate(all="ignore"), suppress(NeurolabError):
        needs_explaining = evidence.mean_squared_error > GOOD_FIT * evidence.target_variance
        if not needs_explaining:
            return None
        for cause in CAUSES if evidence.is_judged_by_squares else CAUSES_FOR_ANY_LOSS:
            advice = cause(evidence)
            if advice is not None:
                return advice
    return None
