"""Describing one-step errors that are not Gaussian by their own quantiles."""

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.utils.types import Array, Flags

GAUSSIAN_KURTOSIS = 3
SKEWNESS_VARIANCE = 6
KURTOSIS_VARIANCE = 24
"""In n Gaussian values, the sample's skewness has the variance 6/n, and its kurtosis the variance 24/n."""
MIN_ERRORS_FOR_QUANTILES = 20
"""Fewer errors than this do not show the shape of their distribution, so they are taken to be Gaussian."""
MAX_QUANTILES = 999
"""At most this many quantiles are kept, which is one at every 0.1%."""
WINSORISING_QUANTILE = 0.95
"""When mean sizes are compared, larger errors are cut down to this quantile, so that a few do not decide."""


def empirical_quantiles(errors: Array, raw_errors: Array, is_held_out: Flags) -> Array | None:
    """Return evenly spaced quantiles of one output's one-step errors, or None if they may be Gaussian.

    `raw_errors` are measured against the values as given, and `errors` against those that the networks
    learned from. Every row helps to show the shape. Errors on training rows are too small, so the quantiles
    are then widened to the size of the errors on the held-out rows.
    """
    is_measured = ~np.isnan(raw_errors)
    sample = raw_errors[is_measured] - np.nanmean(errors)
    if len(sample) < MIN_ERRORS_FOR_QUANTILES or not _is_clearly_not_gaussian(sample):
        return None

    count = min(len(sample), MAX_QUANTILES)
    probabilities = np.arange(1, count + 1) / (count + 1)
    # The k-th smallest of n errors stands at the probability k / (n + 1), which is Weibull's rule.
    quantiles = np.interp(probabilities, np.arange(1, len(sample) + 1) / (len(sample) + 1), np.sort(sample))
    median = np.median(quantiles)
    widening = _held_out_size_ratio(raw_errors[is_measured], is_held_out[is_measured])
    return median + widening * (quantiles - median)


def _held_out_size_ratio(errors: Array, is_held_out: Flags) -> float:
    """Return the mean size of the held-out errors as a multiple of that of all errors, and at least 1."""
    sizes = np.abs(errors)
    sizes = sizes.clip(max=np.quantile(sizes, WINSORISING_QUANTILE))
    if not sizes.any():
        return 1.0
    return max(sizes[is_held_out].mean() / sizes.mean(), 1.0)


def _is_clearly_not_gaussian(sample: Array) -> bool:
    """Apply Jarque and Bera's test, which asks how far the skewness S and the kurtosis K are from 0 and 3.

    The statistic for n values is n·(S² / 6 + (K − 3)² / 24).
    """
    z = (sample - sample.mean()) / sample.std()
    skewness = np.mean(z**3)
    excess_kurtosis = np.mean(z**4) - GAUSSIAN_KURTOSIS
    statistic = len(z) * (skewness**2 / SKEWNESS_VARIANCE + excess_kurtosis**2 / KURTOSIS_VARIANCE)
    return bool(statistic > thresholds.JARQUE_BERA_LIMIT)
