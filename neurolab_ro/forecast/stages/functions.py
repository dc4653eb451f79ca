"""The functions that may be applied to a series before it is modelled, each with its inverse."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class Function:
    """A rising function w = g(y), and its inverse. This one changes nothing, and a subclass may.

    The inverse must accept any number, since a network may predict any.
    """

    def forward(self, y: Array) -> Array:
        """Return w for the values y. A gap is NaN in both."""
        return y

    def inverse(self, w: Array) -> Array:
        """Return the values y that give w."""
        return w


@dataclass(frozen=True)
class SquareRoot(Function):
    """The square root, which steadies a variance that grows with the level. It keeps the sign."""

    def forward(self, y: Array) -> Array:
        return np.sign(y) * np.sqrt(np.abs(y))

    def inverse(self, w: Array) -> Array:
        return w * np.abs(w)


@dataclass(frozen=True)
class Logarithm(Function):
    """The natural logarithm, which turns factors into sums."""

    def forward(self, y: Array) -> Array:
        return np.log(y)

    def inverse(self, w: Array) -> Array:
        return np.exp(w)


@dataclass(frozen=True)
class Power(Function):
    """The power w = yᵖ, which keeps the sign. It is Box and Cox's transform (1964), apart from its scale.

    >>> Power(0.5).forward(np.array([9.0]))
    array([3.])
    """

    power: float

    def __post_init__(self) -> None:
        check_number("power", self.power, "(0, inf)")

    def forward(self, y: Array) -> Array:
        return np.sign(y) * np.abs(y) ** self.power

    def inverse(self, w: Array) -> Array:
        return np.sign(w) * np.abs(w) ** (1 / self.power)


NAMED_FUNCTIONS = {"none": Function(), "sqrt": SquareRoot(), "log": Logarithm()}


def find_function(transform: str | Function) -> Function:
    """Return the function that the setting `transform` stands for."""
    return NAMED_FUNCTIONS[transform] if isinstance(transform, str) else transform
