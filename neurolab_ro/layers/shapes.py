"""Layers without weights that only change the shape of a sample."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


@dataclass(frozen=True)
class Flatten(EquationLayer):
    """Lays a sample of any shape out as one row.

    `Dense` does so by itself, but a layer of your own may not.
    """

    def equations(self, x: Array) -> Array:
        return x.reshape(-1)


@dataclass(frozen=True)
class Reshape(EquationLayer):
    """Gives the numbers of a sample another `shape`, row by row.

    >>> from neurolab_ro import Network
    >>> Network(64, [Reshape((1, 8, 8))]).output_shape
    (1, 8, 8)
    """

    shape: Any

    def __post_init__(self) -> None:
        lengths = tuple(check_integer("Each length in shape", length) for length in np.ravel(self.shape))
        object.__setattr__(self, "shape", lengths)

    def equations(self, x: Array) -> Array:
        if math.prod(self.shape) != x.size:
            raise InputError(
                f"{self} holds {math.prod(self.shape)} numbers, but it gets {x.size}. Make the two equal."
            )
        return x.reshape(self.shape)
