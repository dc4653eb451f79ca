"""A Maxnet on many samples at a time. Every signal here has one column for each sample."""

from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.engine.compilation import jitable, kernel
from neurolab_ro.engine.overriding import is_library_class
from neurolab_ro.utils.types import Array, Function


class MaxnetBlocks:
    """The batched method of a Maxnet, which calls its `forward` for each column."""

    def forward_block(self, sweeps: int, x: Array, y: Array) -> None:
        _maxnet_loop(_built_in(self, "forward"))(sweeps, x, np.empty(len(y)), y)


@cache
def _maxnet_loop(forward: Function) -> Function:
    def forward_columns(sweeps: int, x: Array, column: Array, y: Array) -> None:
        for t in range(x.shape[1]):
            forward(sweeps, x[:, t], column)  # The many sweeps run on a contiguous array.
            for j in range(len(y)):
                y[j, t] = column[j]

    return kernel(forward_columns)


def _built_in(layer: Any, name: str) -> Function:
    """Return the library's own function of a layer. One in a user's subclass may take other arguments."""
    library_class = next(filter(is_library_class, type(layer).__mro__))
    return jitable(getattr(library_class, name))
