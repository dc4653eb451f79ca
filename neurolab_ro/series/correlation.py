"""How strongly a series is correlated with its own earlier values, or with those of another series."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import irfft, next_fast_len, rfft

from neurolab_ro.series.time_axis.dates import in_time_order_together
from neurolab_ro.series.user_series import insert_gaps_if_regular
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table

SHORT_SERIES = 300
"""With fewer rows than this, all the lags are computed directly. This affects only the speed."""

FEW_LAGS = 50
"""With fewer lags than this, each takes one dot product. This too affects only the speed."""


def autocorrelation(y: ArrayLike, lags: int) -> Array:
    """Return the correlation of a series with itself k rows earlier, for k = 0 … `lags`.

        r(k) = Σ (yₜ − ȳ)(yₜ₋ₖ − ȳ) / Σ (yₜ − ȳ)²

    A gap adds nothing to either sum.

    >>> autocorrelation([1, -1, 1, -1], 2).round(9)
    array([ 1.  , -0.75,  0.5 ])
    """
    deviations = _normalised_deviations("y", y)
    return _lagged_products(deviations, deviations, lags)


def partial_autocorrelation(y: ArrayLike, lags: int) -> Array:
    """Return the weight of lag k in the best linear predictor of order k, for k = 0 … `lags`.

    That is what lag k adds to the nearer lags, so it falls to chance beyond the order of an autoregression.
    The Durbin–Levinson recursion gets each predictor from the one before it:

        φₖ = (r(k) − Σⱼ wⱼ·r(k − j)) / v        wⱼ ← wⱼ − φₖ·wₖ₋ⱼ        wₖ ← φₖ        v ← v·(1 − φₖ²)

    Here φₖ is the result, r is the autocorrelation, wⱼ is the weight of lag j for j < k, and v is the share
    of the variance that is still unexplained.
    """
    r = autocorrelation(y, lags)
    if r[0] == 0:  # The series is constant.
        return r
    partial = r.copy()
    weights = np.zeros(lags)
    unexplained = r[0]
    for k in range(1, lags + 1):
        nearer_weights = weights[: k - 1]  # This is a view, so changing it changes `weights`.
        predicted = nearer_weights @ r[k - 1 : 0 : -1]
        phi = (r[k] - predicted) / unexplained
        nearer_weights -= phi * nearer_weights[::-1]
        weights[k - 1] = phi
        unexplained *= 1 - phi**2
        partial[k] = phi
    return partial


def cross_correlation(y: ArrayLike, u: ArrayLike, lags: int) -> Array:
    """Return the correlation of y(t) with u(t − k), for k = 0 … `lags`. It is zero if either is constant."""
    y, u = in_time_order_together(y, u)
    later = _normalised_deviations("y", y)
    earlier = _normalised_deviations("u", u)
    if len(later) != len(earlier):
        raise InputError(f"y has {len(later)} rows and u has {len(earlier)}. Give the same rows of both.")
    return _lagged_products(later, earlier, lags)


def _normalised_deviations(name: str, values: ArrayLike) -> Array:
    """Return the deviations from the mean, as a vector of length one. A gap has the deviation zero."""
    x = check_table(name, insert_gaps_if_regular(values), 1, gaps=True)[:, 0]
    is_measured = ~np.isnan(x)
    if not is_measured.any():
        raise InputError(f"{name} has no values.")
    low = np.fmin.reduce(x)  # fmin and fmax skip gaps.
    high = np.fmax.reduce(x)
    if low == high:
        return np.zeros(len(x))
    deviations = x - x.mean() if is_measured.all() else np.where(is_measured, x - x[is_measured].mean(), 0)
    deviations /= high - low  # This keeps the squares from overflowing or vanishing.
    return deviations / np.sqrt(deviations @ deviations)


def _lagged_products(later: Array, earlier: Array, lags: int) -> Array:
    """Return Σ later(t)·earlier(t − k) for k = 0 … `lags`, by whichever of three methods suits the sizes."""
    n = len(later)
    if check_integer("lags", lags, 0) >= n:
        raise InputError(f"{n} values have lags up to {n - 1}, not {lags}. Ask for fewer.")
    if n < SHORT_SERIES:
        all_lags = np.correlate(later, earlier, "full")  # These run from −(n − 1) to n − 1.
        return all_lags[n - 1 : n + lags]
    if lags < FEW_LAGS:
        return np.array([later[k:] @ earlier[: n - k] for k in range(lags + 1)])
    # A correlation is a product of spectra. Padding with zeros keeps the end from wrapping round.
    size = next_fast_len(n + lags, real=True)
    later_spectrum = rfft(later, size)
    earlier_spectrum = later_spectrum if earlier is later else rfft(earlier, size)
    return irfft(later_spectrum * earlier_spectrum.conj(), size)[: lags + 1]
