"""A curve of time through a series, by least squares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from neurolab_ro.series.user_series import check_series, insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice

DEGREES = {"constant": 0, "linear": 1, "quadratic": 2, "cubic": 3, "exponential": 1}


@dataclass(frozen=True, eq=False, repr=False)
class Trend:
    """A function of t, the row number: a + b·t + c·t² + …, or a·bᵗ."""

    shape: str
    polynomial: Any

    def __call__(self, t: ArrayLike) -> Array:
        values = self.polynomial(np.asarray(t, dtype=float))
        return np.exp(values) if self.shape == "exponential" else values

    @property
    def coefficients(self) -> Array:
        """a, b, c, …"""
        found = self.polynomial.convert().coef
        found = np.pad(found, (0, DEGREES[self.shape] + 1 - len(found)))
        return np.exp(found) if self.shape == "exponential" else found

    def __repr__(self) -> str:
        a, *others = self.coefficients
        if self.shape == "exponential":
            return f"{a:.5g}·{others[0]:.6g}^t"
        powers = zip(others, ["t", "t²", "t³"], strict=False)
        return f"{a:.5g}" + "".join(f" {'−' if c < 0 else '+'} {abs(c):.4g}·{t}" for c, t in powers)


def fit_trend(y: Any, shape: str = "linear") -> Trend:
    """The "constant", "linear", "quadratic" or "cubic" curve nearest to y, or "exponential" to its logarithm.

    >>> fit_trend([3, 5, 7]), fit_trend([3, 6, 12], "exponential")
    (3 + 2·t, 3·2^t)
    """
    check_choice("shape", shape, DEGREES)
    degree = DEGREES[shape]
    values = check_series(insert_gaps(y), degree + 1)
    t = np.flatnonzero(~np.isnan(values))
    if shape == "exponential" and values[t].min() <= 0:
        raise InputError("An exponential trend needs positive values. Use a linear one.")
    span = max(t[-1], 1)
    powers = np.ones((degree + 1, len(t)))  # of a time that runs from −1 to 1, so that they stay distinct
    for k in range(degree):
        powers[k + 1] = powers[k] * (t * (2 / span) - 1)
    target = np.log(values[t]) if shape == "exponential" else values[t]
    return Trend(shape, Polynomial(np.linalg.solve(powers @ powers.T, powers @ target), domain=[0, span]))
