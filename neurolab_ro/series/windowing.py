"""Turning a series into training examples with a sliding window."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.series.user_series import insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table


def windows(y: Any, inputs: int, outputs: int = 1, stride: int = 1) -> tuple[Array, Array]:
    """Cut a series into the inputs x and the targets d of a network.

    Each row of x holds `inputs` successive values, and the same row of d holds the `outputs` values that
    follow them. Both list the oldest value first. A new example begins every `stride` rows, and an example
    that holds a gap is left out.

    >>> windows([1, 2, 3, 4, 5], inputs=2, stride=2)
    (array([[1., 2.],
           [3., 4.]]), array([[3.],
           [5.]]))
    """
    values = check_table("y", insert_gaps(y), gaps=True)
    inputs = check_integer("inputs", inputs)
    width = inputs + check_integer("outputs", outputs, 0)
    if len(values) < width:
        raise InputError(f"y has {len(values)} rows, and the two windows need {width}. Use shorter ones.")
    stride = check_integer("stride", stride)

    # The table is read row by row as one long array, in which each row of y takes `columns` places.
    columns = values.shape[1]
    every_window = sliding_window_view(values.ravel(), width * columns)
    examples = every_window[:: stride * columns]
    if np.isnan(values).any():
        examples = examples[~np.isnan(examples).any(axis=1)]
    x = examples[:, : inputs * columns].copy()
    d = examples[:, inputs * columns :].copy()
    return x, d
