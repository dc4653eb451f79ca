"""Checks on a model's data, settings and weights.

The weights are checked again at each use, since a user or a damaged file may have changed them.
"""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice


def is_clean_table(values: Any) -> bool:
    """Return whether the values are already a table of finite floats that compiled code can read."""
    if type(values) is not np.ndarray or values.dtype != np.float64:
        return False
    if values.ndim != 2 or values.size == 0 or not values.flags.carray:
        return False
    return bool(np.isfinite(values).all())


def check_flag(name: str, value: Any) -> bool:
    """Return a setting that must be True or False. NumPy's booleans are accepted too."""
    flag = np.asarray(value).tolist()
    check_choice(name, flag, [True, False])
    return flag


def check_weights(network: Network) -> Network:
    """Return the network, provided that all its weights are finite."""
    if not np.isfinite(network.parameters).all():
        raise InputError("The model's weights are not all finite. Set them again, or train a new model.")
    return network


def check_outputs(outputs: Array) -> Array:
    """Return a table of a model's outputs, provided that they are all finite."""
    is_finite = np.isfinite(outputs)
    if not is_finite.all():
        row = np.argwhere(~is_finite)[0, 0]
        raise InputError(
            f"The answer for row {row} is not finite: the row is too large, or the model's scaling is not "
            "finite. Check the row, or fit the model again."
        )
    return outputs
