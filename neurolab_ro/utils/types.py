"""Short names for the types that appear in most signatures."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

Function = Callable[..., Any]

Settings = tuple[float, ...]
"""The values of a neuron's settings, in the order in which its functions take them."""

Seed = int | np.random.Generator | np.random.RandomState | None
"""What a `random_state` argument may be."""

FilePath = str | os.PathLike[str]

Shape = tuple[int, ...]
"""The length of each axis of an array."""
