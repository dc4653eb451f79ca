"""The exponential, tanh and the logistic function, written so that a compiled loop over them vectorises.

The versions in the C library would be called for one number at a time. These are plain arithmetic, which the
processor does for several numbers at once. Write t = k·ln 2 + r, with a whole number k and |r| ≤ ½·ln 2.
Padé's approximant of order (6, 6) then gives, to within rounding,

    eᵗ = 2ᵏ·(q + p) / (q − p)

where the polynomial q holds the even powers of r, and p the odd ones. Each function needs one division.
"""

import math
from typing import NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import as_written

LN2 = math.log(2)
LARGEST_EXPONENT = 708.0
"""t is clipped to plus or minus this, so that 2ᵏ is a normal float: neither infinite nor subnormal."""
NEGLIGIBLE_EXPONENT = -200.0
"""Products of exponentials below this one can be subnormal numbers, on which processors are very slow."""
EXPONENT_BIAS = 1023.0
"""A float64 stores the k of 2ᵏ with this added."""
FRACTION_BITS = 52
"""A float64 stores its exponent to the left of this many bits."""
Q2 = 5 / 44
Q4 = 1 / 792
Q6 = 1 / 665280
"""These are the coefficients of q = 1 + Q2·r² + Q4·r⁴ + Q6·r⁶."""
P1 = 1 / 2
P3 = 1 / 66
P5 = 1 / 15840
"""These are the coefficients of p = P1·r + P3·r³ + P5·r⁵."""


class _PadeTerms(NamedTuple):
    """The terms of eᵗ = power·(q + p) / (q − p), where `power` is 2ᵏ."""

    power: float
    q: float
    p: float


@as_written
def _pade_terms(t: float) -> _PadeTerms:
    """Return the terms of eᵗ. NaN is treated as the largest t, so each caller must restore it."""
    t = t if t < LARGEST_EXPONENT else LARGEST_EXPONENT
    t = t if t > -LARGEST_EXPONENT else -LARGEST_EXPONENT
    biased_k = np.int32(t * (1 / LN2) + (EXPONENT_BIAS + 0.5))  # Adding a half rounds to the nearest.
    k = float(biased_k) - EXPONENT_BIAS
    r = t - k * LN2
    r2 = r * r
    q = 1.0 + r2 * (Q2 + r2 * (Q4 + r2 * Q6))
    p = r * (P1 + r2 * (P3 + r2 * P5))
    bits_of_power = np.int64(np.int64(biased_k) << FRACTION_BITS)
    return _PadeTerms(bits_of_power.view(np.float64), q, p)


@as_written
def fast_exp(t: float) -> float:
    """Return eᵗ. Since t is clipped to ±708, the result is never zero and never infinite."""
    power, q, p = _pade_terms(t)
    is_number = t == t  # Only NaN differs from itself.
    return power * ((q + p) / (q - p)) if is_number else t


@as_written
def fast_tanh(v: float) -> float:
    """Return tanh v = (e²ᵛ − 1) / (e²ᵛ + 1). It is computed for |v|, and so is exactly odd."""
    power, q, p = _pade_terms(2 * abs(v))
    numerator = (power - 1) * q + (power + 1) * p
    denominator = (power + 1) * q + (power - 1) * p
    magnitude = numerator / denominator
    is_number = v == v
    return math.copysign(magnitude, v) if is_number else v


@as_written
def fast_logistic(v: float) -> float:
    """Return 1 / (1 + e⁻ᵛ)."""
    power, q, p = _pade_terms(-v)
    is_number = v == v
    return (q - p) / ((q - p) + power * (q + p)) if is_number else v


def exp_or_zero(t: float) -> float:
    """Return eᵗ, or zero if that is negligibly small."""
    return 0.0 if t < NEGLIGIBLE_EXPONENT else fast_exp(t)


def positive_exp(t: float) -> float:
    """Return eᵗ, but never less than the smallest exponential that is not negligible."""
    return fast_exp(NEGLIGIBLE_EXPONENT if t < NEGLIGIBLE_EXPONENT else t)
