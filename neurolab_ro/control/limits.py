"""The limits of an actuator: the lowest and the highest input that a plant can be given."""

import math
from typing import Any

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_number

Limits = tuple[float, float]
"""Users write limits as a plain pair, (lowest, highest)."""

UNLIMITED: Limits = (-math.inf, math.inf)


def check_limits(limits: Any) -> Limits:
    """Return the limits as two floats, provided that the first is below the second."""
    if np.shape(limits) == (2,):
        low = check_number("limits", limits[0], "[-inf, inf)")
        high = check_number("limits", limits[1], "(-inf, inf]")
        if low < high:
            return low, high
    raise InputError(f"limits must be (lowest, highest), not {limits!r}.")
