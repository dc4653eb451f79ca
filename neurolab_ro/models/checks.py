"""Checks on what a model holds, which a user or a file may have changed since it learned."""

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


def check_weights(network: Network) -> Network:
    """The network, provided that all its weights are finite."""
    if not np.isfinite(network.parameters).all():
        raise InputError("The model's weights are not all finite. Set them again, or train a new model.")
    return network


def check_answers(answers: Array) -> Array:
    """A table of answers, provided that they are all finite."""
    if not np.isfinite(answers).all():
        row = np.argwhere(~np.isfinite(answers))[0, 0]
        raise InputError(
            f"The answer for row {row} is not finite: the row is too large, or the model's scaling is not "
            "finite. Check the row, or fit the model again."
        )
    return answers
