"""Turning a series into examples."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.series.user_series import insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table


def windows(y: Any, inputs: int, outputs: int = 1, stride: int = 1) -> tuple[Array, Array]:
    """An input window, and the output window just after it, at every `stride` rows: x and d for a network.

    Each row lists its values oldest first. A pair of windows that holds a gap is left out.

    >>> windows([1, 2, 3, 4, 5], inputs=2, stride=2)
    (array([[1., 2.],
           [3., 4.]]), array([[3.],
           [5.]]))
    """
    values, width = (
        check_table("y", insert_gaps(y), gaps=True),
        check_integer("inputs", inputs) + check_integer("outputs", outputs, 0),
    )
    if len(values) < width:
        raise InputError(f"y has {len(values)} rows, and the two windows need {width}. Use shorter ones.")
    columns = values.shape[1]
    pairs = sliding_window_view(values.ravel(), width * columns)[:: check_integer("stride", stride) * columns]
    if np.isnan(values).any():
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
    return pairs[:, : inputs * columns].copy(), pairs[:, inputs * columns :].copy()
