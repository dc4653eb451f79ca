"""Two-state patterns. Users write them with 0 and 1 or with −1 and +1; the mathematics uses −1 and +1."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array


@dataclass(frozen=True, eq=False)
class Patterns:
    """Checked patterns as rows of −1 and +1, and how the user wrote them.

    >>> given = Patterns.checked("cue", [1, 0, 0])
    >>> given.signs, given.to_user_coding(-given.signs)
    (array([[ 1., -1., -1.]]), array([0., 1., 1.]))
    """

    signs: Array
    off: float
    """What the user writes for a unit that is off: 0 or −1."""
    single: bool = False
    """Whether it was one flat pattern."""

    @classmethod
    def checked(cls, name: str, values: Any, units: int | None = None, off: float = -1.0) -> Self:
        """One pattern, or one a row. `off` is the coding to assume if they hold only ones."""
        array = check_array(name, values)
        if array.ndim not in (1, 2) or not array.size:
            raise InputError(
                f"{name} has shape {array.shape}, but must be one flat pattern or a table with one a row. "
                "Flatten images with reshape(count, -1)."
            )
        if units is not None and array.shape[-1] != units:
            raise InputError(f"{name} has {array.shape[-1]} values a pattern, but there are {units} units.")
        signs = np.empty((array.size // array.shape[-1], array.shape[-1]))
        zeros, negatives, ones = _read(array.reshape(-1), signs.reshape(-1))
        if zeros + negatives + ones < array.size:
            raise InputError(
                f"{name} holds {array[~np.isin(array, (-1, 0, 1))][0]:g}, but a pattern is made of 0 and 1, "
                "or of −1 and +1. Apply a threshold first, as in x > 0.5."
            )
        if zeros and negatives:
            raise InputError(f"{name} holds both 0 and −1. Write it with 0 and 1, or with −1 and +1.")
        return cls(signs, 0.0 if zeros else -1.0 if negatives else off, array.ndim == 1)

    def to_user_coding(self, signs: Array) -> Array:
        """Rows of −1 and +1, one for each of these patterns, in the user's coding and shape."""
        return self.unwrap(from_bipolar(signs, self.off))

    def unwrap(self, results: np.ndarray) -> Any:
        """One result for each pattern, or the only one for a flat pattern."""
        return results[0] if self.single else results


@kernel
def _read(values: Array, signs: Array) -> tuple[int, int, int]:
    """Fill `signs`, and count the values that are 0, −1 and 1."""
    zeros = negatives = ones = 0
    for i in range(len(values)):
        value = values[i]
        zeros, negatives, ones = zeros + (value == 0), negatives + (value == -1), ones + (value == 1)
        signs[i] = 1.0 if value == 1 else -1.0
    return zeros, negatives, ones


def from_bipolar(signs: Array, off: float) -> Array:
    """−1 and +1 written as `off` and 1."""
    return np.maximum(signs, off)
