"""How much a series says about its own later values, or about another's."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import irfft, next_fast_len, rfft

from neurolab_ro.series.time_axis.dates import in_time_order_together
from neurolab_ro.series.user_series import insert_gaps_if_regular
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table


def autocorrelation(y: ArrayLike, lags: int) -> Array:
    """r(k) = Σ (yₜ − ȳ)(yₜ₋ₖ − ȳ) / Σ (yₜ − ȳ)², for k = 0 … lags. A gap adds nothing to either sum.

    >>> autocorrelation([1, -1, 1, -1], 2).round(9)
    array([ 1.  , -0.75,  0.5 ])
    """
    unit = _unit("y", y)
    return _products(unit, unit, lags)


def partial_autocorrelation(y: ArrayLike, lags: int) -> Array:
    """For k = 0 … lags, the weight of lag k in the best linear predictor of order k (Durbin and Levinson).

    It is what lag k adds to the nearer ones, so it falls to chance after an autoregression's order.
    """
    r, weights = autocorrelation(y, lags), np.zeros(lags)
    partial, unexplained = r.copy(), r[0]
    for k in range(lags if r[0] else 0):
        partial[k + 1] = weights[k] = (r[k + 1] - weights[:k] @ r[k:0:-1]) / unexplained
        weights[:k] -= weights[k] * weights[:k][::-1]
        unexplained *= 1 - weights[k] ** 2
    return partial


def cross_correlation(y: ArrayLike, u: ArrayLike, lags: int) -> Array:
    """The correlation of y(t) with u(t − k), for k = 0 … lags. It is zero if either series is constant."""
    y, u = in_time_order_together(y, u)
    later = _unit("y", y)
    earlier = _unit("u", u)
    if len(later) != len(earlier):
        raise InputError(f"y has {len(later)} rows and u has {len(earlier)}. Give the same rows of both.")
    return _products(later, earlier, lags)


def _unit(name: str, values: ArrayLike) -> Array:
    """The deviations from the mean, as a vector of length one."""
    x = check_table(name, insert_gaps_if_regular(values), 1, gaps=True)[:, 0]
    seen = ~np.isnan(x)
    if not seen.any():
        raise InputError(f"{name} has no values.")
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    if low == high:
        return np.zeros(len(x))
    deviations = (x - x.mean() if seen.all() else np.where(seen, x - x[seen].mean(), 0)) / (high - low)
    return deviations / np.sqrt(deviations @ deviations)


def _products(later: Array, earlier: Array, lags: int) -> Array:
    n = len(later)
    if check_integer("lags", lags, 0) >= n:
        raise InputError(f"{n} values have lags up to {n - 1}, not {lags}. Ask for fewer.")
    if n < 300:
        return np.correlate(later, earlier, "full")[n - 1 : n + lags]
    if lags < 50:
        return np.array([later[k:] @ earlier[: n - k] for k in range(lags + 1)])
    size = next_fast_len(n + lags, real=True)
    spectrum = rfft(later, size)
    return irfft(spectrum * (spectrum if earlier is later else rfft(earlier, size)).conj(), size)[: lags + 1]
