"""Fitting a trend, which is a smooth curve of time, to a series by least squares."""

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
"""Each shape is a polynomial of this degree. An exponential trend is a straight line in the logarithm."""


@dataclass(frozen=True, eq=False, repr=False)
class Trend:
    """A function of the row number t, which is either a + b·t + c·t² + … or a·bᵗ. Call it to evaluate it.

    `shape` is the name of the curve. For an exponential trend, `polynomial` gives the logarithm.
    """

    shape: str
    polynomial: Any

    def __call__(self, t: ArrayLike) -> Array:
        values = self.polynomial(np.asarray(t, dtype=float))
        return np.exp(values) if self.shape == "exponential" else values

    @property
    def coefficients(self) -> Array:
        """Return a, b, c, … of the formula."""
        coefficients = self.polynomial.convert().coef
        dropped_zeros = DEGREES[self.shape] + 1 - len(coefficients)  # NumPy drops any zeros at the end.
        coefficients = np.pad(coefficients, (0, dropped_zeros))
        return np.exp(coefficients) if self.shape == "exponential" else coefficients

    def __repr__(self) -> str:
        constant, *others = self.coefficients
        if self.shape == "exponential":
            return f"{constant:.5g}·{others[0]:.6g}^t"
        formula = f"{constant:.5g}"
        for coefficient, power in zip(others, ["t", "t²", "t³"], strict=False):
            sign = "−" if coefficient < 0 else "+"
            formula += f" {sign} {abs(coefficient):.4g}·{power}"
        return formula


def fit_trend(y: Any, shape: str = "linear") -> Trend:
    """Fit a trend to a series by least squares, leaving out its gaps.

    `shape` is "constant", "linear", "quadratic", "cubic" or "exponential". The last is fitted to the
    logarithm of the series, so it needs positive values.

    >>> fit_trend([3, 5, 7]), fit_trend([3, 6, 12], "exponential")
    (3 + 2·t, 3·2^t)
    """
    check_choice("shape", shape, DEGREES)
    degree = DEGREES[shape]
    values = check_series(insert_gaps(y), degree + 1)
    t = np.flatnonzero(~np.isnan(values))
    targets = values[t]
    if shape == "exponential":
        if targets.min() <= 0:
            raise InputError("An exponential trend needs positive values. Use a linear one.")
        targets = np.log(targets)

    # Time is rescaled to run from −1 to 1, which keeps the normal equations well conditioned.
    last_row = max(t[-1], 1)
    scaled_t = t * (2 / last_row) - 1
    powers = np.ones((degree + 1, len(t)))
    for k in range(degree):
        powers[k + 1] = powers[k] * scaled_t
    coefficients = np.linalg.solve(powers @ powers.T, powers @ targets)
    return Trend(shape, Polynomial(coefficients, domain=[0, last_row]))
