"""Patterns of units that are on or off, as the associative memories store them.

A user may write a pattern in the binary coding, with 0 and 1, or in the bipolar coding, with −1 and +1. The
mathematics always uses the bipolar one, and an answer goes back in the coding that the user chose.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.engine.bipolar import fill_signs
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array


@dataclass(frozen=True, eq=False)
class Patterns:
    """Some patterns in the bipolar coding, with a note of how the user wrote them.

    >>> cue = Patterns.checked("cue", [1, 0, 0])
    >>> cue.signs
    array([[ 1., -1., -1.]])
    >>> cue.to_user_coding(-cue.signs)
    array([0., 1., 1.])
    """

    signs: Array
    """Each row is one pattern of −1 and +1."""
    off: float
    """The user writes this, 0 or −1, for a unit that is off."""
    single: bool = False
    """This is true if the user gave one flat pattern, and not a table."""

    @classmethod
    def checked(cls, name: str, values: Any, units: int | None = None, off: float = -1.0) -> Self:
        """Check and read one flat pattern, or a table with one in each row.

        `name` is what an error message calls the values, and `units` is the length that a pattern must have.
        Values that are all ones do not show their coding, and `off` is then assumed.
        """
        array = check_array(name, values)
        _check_shape(name, array, units)
        signs = np.empty(np.atleast_2d(array).shape)
        counts = fill_signs(array.reshape(-1), signs.reshape(-1))
        if sum(counts) < array.size:
            other_values = array[~np.isin(array, (-1, 0, 1))]
            raise InputError(
                f"{name} holds {other_values[0]:g}, but a pattern is made of 0 and 1, "
                "or of −1 and +1. Apply a threshold first, as in x > 0.5."
            )
        if counts.zeros and counts.minus_ones:
            raise InputError(f"{name} holds both 0 and −1. Write it with 0 and 1, or with −1 and +1.")
        if counts.zeros:
            off = 0.0
        elif counts.minus_ones:
            off = -1.0
        return cls(signs, off, single=array.ndim == 1)

    def to_user_coding(self, signs: Array) -> Array:
        """Return bipolar rows, one for each of these patterns, in the user's coding and shape."""
        return self.unwrap(from_bipolar(signs, self.off))

    def unwrap(self, results: np.ndarray) -> Any:
        """Return the results, one for each pattern, or the only one if the user gave a flat pattern."""
        return results[0] if self.single else results


def from_bipolar(signs: Array, off: float) -> Array:
    """Return the signs with `off`, which is 0 or −1, in place of each −1."""
    return np.maximum(signs, off)


def _check_shape(name: str, array: Array, units: int | None) -> None:
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(
            f"{name} has shape {array.shape}, but must be one flat pattern or a table with one a row. "
            "Flatten images with reshape(count, -1)."
        )
    if units is not None and array.shape[-1] != units:
        raise InputError(f"{name} has {array.shape[-1]} values a pattern, but there are {units} units.")
