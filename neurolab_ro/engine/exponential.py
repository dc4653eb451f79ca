"""exp, tanh and the logistic function without branches or library calls, so that loops over them vectorise.

With t = k·ln 2 + r and |r| ≤ ½·ln 2, Padé's approximant of order (6, 6) gives, to within rounding,

    eᵗ = 2ᵏ·(q + p) / (q − p)

where q is even in r and p is odd. Each of the three functions is then a single division.
"""

import math

import numpy as np

from neurolab_ro.engine.compilation import as_written

LN2 = math.log(2)
LIMIT = 708.0  # 2ᵏ stays a normal float


@as_written
def _pade(t: float) -> tuple[float, float, float]:
    """2ᵏ, q and p. NaN comes out as the largest t does, so each caller puts it back."""
    t = t if t < LIMIT else LIMIT
    t = t if t > -LIMIT else -LIMIT
    exponent = np.int32(t * (1 / LN2) + 1023.5)  # k + 1023, as a float64 stores it
    r = t - (float(exponent) - 1023.0) * LN2
    r2 = r * r
    q = 1.0 + r2 * (5 / 44 + r2 * (1 / 792 + r2 * (1 / 665280)))
    p = r * (1 / 2 + r2 * (1 / 66 + r2 * (1 / 15840)))
    return np.int64(np.int64(exponent) << 52).view(np.float64), q, p


@as_written
def fast_exp(t: float) -> float:
    """eᵗ, with t held between −708 and 708: never zero and never infinite."""
    power, q, p = _pade(t)
    return power * ((q + p) / (q - p)) if t == t else t


@as_written
def fast_tanh(v: float) -> float:
    """(e²ᵛ − 1) / (e²ᵛ + 1)"""
    power, q, p = _pade(2 * abs(v))
    y = ((power - 1) * q + (power + 1) * p) / ((power + 1) * q + (power - 1) * p)
    return math.copysign(y, v) if v == v else v


@as_written
def fast_logistic(v: float) -> float:
    """1 / (1 + e⁻ᵛ)"""
    power, q, p = _pade(-v)
    return (q - p) / ((q - p) + power * (q + p)) if v == v else v
