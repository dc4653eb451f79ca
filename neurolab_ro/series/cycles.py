"""Finding a cycle, such as that of the sunspots.

A season keeps its phase for ever, so its shape can be subtracted. A cycle has a typical length, but its phase
drifts, so that only the latest values say where it stands.
"""

import math

import numpy as np
from scipy.special import fdtrc

from neurolab_ro.series.correlation import autocorrelation
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.seasons import MAX_ROWS_FOR_PERIOD, NEGLIGIBLE_DEVIATION, TINY, remove_straight_line
from neurolab_ro.series.time_axis.timeline import LONGEST_SEASON
from neurolab_ro.utils.types import Array

MIN_CYCLES = 8
"""The series must cover this many cycles. A random walk often seems to swing a few times."""
MIN_CYCLE_LENGTH = 4
"""A shorter cycle lies within the lags that are always tried, and leaves no higher frequencies to compare."""
MIN_CORRELATION = 0.2
"""Values that lie one cycle apart must be at least this well correlated, or the cycle is of little use."""
BAND_RATIO = 1.2
"""The cycle's band of frequencies reaches this factor below and above its own frequency."""
NEIGHBOUR_RATIO = 3
"""The neighbouring bands reach on to this factor below and above it."""
SIGNIFICANCE = 0.01
"""The spectral peak must have a p-value below this."""


def find_cycle(y: Array) -> int | None:
    """Return the typical number of rows in a cycle of the series, or None if it shows no cycle.

    The first swing of the autocorrelation, from below zero back to a peak, proposes the length. It is
    accepted if the spectrum has a peak there.
    """
    x = interpolate_gaps(y)[-MAX_ROWS_FOR_PERIOD:]
    longest = min(len(x) // MIN_CYCLES, LONGEST_SEASON)
    if longest < MIN_CYCLE_LENGTH or not np.ptp(x) > 0:
        return None
    x = remove_straight_line(x)
    if x.std() < NEGLIGIBLE_DEVIATION:
        return None
    r = autocorrelation(x, longest + 1)
    first_negative_lag = int(np.argmax(r < 0))
    # A wave first crosses zero after a quarter of its length. Twice that length is allowed, for a slow start.
    last_lag = min(2 * 4 * first_negative_lag, longest + 1)
    length = first_negative_lag + int(np.argmax(r[first_negative_lag : last_lag + 1]))
    if not MIN_CYCLE_LENGTH <= length <= longest or r[length] < MIN_CORRELATION:
        return None
    return _length_at_spectral_peak(x, length)


def _length_at_spectral_peak(x: Array, length: int) -> int | None:
    """Return the mean length in the band around `length`, or None unless that band exceeds both neighbours.

    The spectrum of a random walk, or of any noise that merely persists, never rises with the frequency. Each
    value of the periodogram has two degrees of freedom, so the ratio of two bands' means follows F.
    """
    power = np.abs(np.fft.rfft(x)) ** 2
    centre = len(x) / length
    band_start = math.ceil(centre / BAND_RATIO)
    band_end = math.ceil(centre * BAND_RATIO)
    band = power[band_start:band_end]
    below = power[math.ceil(centre / NEIGHBOUR_RATIO) : band_start]
    above = power[band_end : math.ceil(centre * NEIGHBOUR_RATIO)]
    for neighbour in (below, above):
        ratio = band.mean() / (neighbour.mean() + TINY)
        p_value = fdtrc(2 * len(band), 2 * len(neighbour), ratio)  # This is the upper tail of F.
        if p_value >= SIGNIFICANCE:
            return None
    mean_frequency = np.average(np.arange(band_start, band_end), weights=band)
    return round(len(x) / float(mean_frequency))
