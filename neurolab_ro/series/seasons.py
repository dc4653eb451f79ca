"""Finding the length of a season, testing whether it is real, and estimating its shape.

A season of m rows has m *slots*. In monthly data, all the Januaries lie in one slot.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc

from neurolab_ro.series.correlation import autocorrelation
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.time_axis.timeline import LONGEST_SEASON
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_table

FORGETTING_FACTOR = 0.9
"""A season weighs this much against the next one, so that the shape follows a season that slowly changes."""

MAX_FORGETTING_STEPS = 20
"""In a series of more seasons than this, forgetting is slowed: the oldest is discounted only this often."""

TINY = 1e-300
"""This is added to a divisor that may be zero. It is too small to change any other."""

MAX_ROWS_FOR_PERIOD = 20 * LONGEST_SEASON
"""The period is sought in at most this many of the latest rows, which bounds the work."""

MIN_SEASONS = 3
"""A season is proposed only if the series covers it about this many times."""

MIN_ROWS_FOR_PERIOD = 9
"""No period is sought in fewer rows than this, which hold only three seasons of three rows."""

PEAKS_TRIED = 3
"""This many of the highest peaks of an autocorrelation propose a period. More would take longer to try."""

NEGLIGIBLE_DEVIATION = 1e-9
"""If a straight line leaves less than this share of the range, what it leaves is only rounding error."""

VARIANCE_FLOOR = 1e-12
"""This is added to the unexplained share of the variance, so that a perfect fit has a finite logarithm."""


def season_slot(t: Array | Indices, period: float) -> Indices:
    """Return the slot in which each time t lies. A period may be fractional, as a year of 52.18 weeks is."""
    slot_count = round(period)
    slots_per_row = slot_count / period
    rows_into_season = t % period
    return (rows_into_season * slots_per_row).astype(np.intp) % slot_count


def centred_average(y: Array, period: float) -> Array:
    """Return the moving average over one period around each value. It is NaN where that passes an end.

    The series must have no gaps. Unless the period is odd, the two outermost values count only in part: a
    period of 4 has the weights (½, 1, 1, 1, ½)/4.
    """
    half_width = int(np.ceil((period - 1) / 2))
    distances = np.abs(np.arange(-half_width, half_width + 1))
    share_inside_window = (period / 2 + 0.5 - distances).clip(max=1)
    weights = share_inside_window / period
    average = np.full(len(y), np.nan)
    if len(y) >= len(weights):
        average[half_width : len(y) - half_width] = np.convolve(y, weights, "valid")
    return average


def season_p_value(stretches: list[Array], clocks: list[Array], period: float) -> float:
    """Return the chance that a series with no season would differ this much from one slot to another.

    This is the F test of a one-way analysis of variance, on the departures from the moving average:

        F = (variance between the slots' means) / (variance within the slots)

    Each stretch is one series, and its clock gives the time of each of its rows.
    """
    departures = _detrend(stretches, period)
    is_measured = ~np.isnan(departures)
    departures = departures[is_measured]
    slots = season_slot(np.concatenate(clocks), period)[is_measured]
    _, groups, group_sizes = np.unique(slots, return_inverse=True, return_counts=True)
    between_freedom = len(group_sizes) - 1
    within_freedom = len(departures) - len(group_sizes)
    if between_freedom < 1 or within_freedom < 1 or np.ptp(departures) == 0:
        return 1.0
    departures = (departures - departures.mean()) / np.ptp(departures)
    group_means = np.bincount(groups, departures) / group_sizes
    between = group_sizes @ group_means**2 / between_freedom
    within = np.sum((departures - group_means[groups]) ** 2) / within_freedom
    if within == 0:
        return 0.0
    return float(fdtrc(between_freedom, within_freedom, between / within))  # This is the upper tail of F.


def seasonal_shape(stretches: list[Array], clocks: list[Array], period: float) -> Array:
    """Return the mean departure from the moving average in each slot, without what noise would explain.

    Each stretch is one series, and its clock gives the time of each of its rows. Recent seasons weigh more.
    """
    slot_count = round(period)
    departures = _detrend(stretches, period)
    is_measured = ~np.isnan(departures)
    departures = departures[is_measured]
    if len(departures) <= slot_count:
        return np.zeros(slot_count)
    slots = season_slot(np.concatenate(clocks), period)[is_measured]
    rows_ago = np.concatenate([np.arange(len(y))[::-1] for y in stretches])[is_measured]
    seasons_ago = rows_ago / period
    slowing = max(1, seasons_ago.max() / MAX_FORGETTING_STEPS)
    weights = FORGETTING_FACTOR ** (seasons_ago / slowing)

    slot_weights = np.bincount(slots, weights, slot_count) + TINY
    slot_means = np.bincount(slots, weights * departures, slot_count) / slot_weights
    mean_square = np.average((departures - slot_means[slots]) ** 2, weights=weights)
    noise_variance = mean_square / (1 - slot_count / len(departures))  # Each mean uses a degree of freedom.
    # The noise in a harmonic is the sum of the variances of all the slots' means.
    noise_power = noise_variance * np.sum((weights / slot_weights[slots]) ** 2)
    return _shrink_harmonics(slot_means, noise_power)


def _shrink_harmonics(slot_means: Array, noise_power: float) -> Array:
    """Filter the noise out of a seasonal shape, as a Wiener filter does.

    Harmonic k, whose Fourier coefficient is cₖ, keeps the share 1 − noise/|cₖ|² of itself, or nothing if that
    is negative. The whole shape is shrunk as well if its mean power is near that of the noise. A series with
    no season therefore gets almost none.
    """
    harmonics = np.fft.rfft(slot_means - slot_means.mean())
    power = np.abs(harmonics) ** 2 + TINY
    harmonic_gains = 1 - noise_power / np.maximum(power, noise_power)
    noise_share = min(1, noise_power / power[1:].mean())
    overall_gain = 1 - noise_share**2
    return np.fft.irfft(harmonics * harmonic_gains * overall_gain, len(slot_means))


def _detrend(stretches: list[Array], period: float) -> Array:
    """Return each value less the moving average around it, for all the stretches end to end."""
    return np.concatenate([y - centred_average(interpolate_gaps(y), period) for y in stretches])


def find_period(y: ArrayLike) -> int | None:
    """Return the number of rows in the season of a series, or None if it has no season.

    The peaks of the autocorrelation propose lengths, up to a third of the series. Schwarz's Bayesian
    information criterion then chooses among those and no season at all.

    >>> find_period([3, 1, 4, 1, 5, 9, 2] * 6)
    7
    """
    values = check_table("y", y, 1, gaps=True)[:, 0]
    x = interpolate_gaps(values)[-MAX_ROWS_FOR_PERIOD:]
    if len(x) < MIN_ROWS_FOR_PERIOD or np.ptp(x) == 0:
        return None
    x = remove_straight_line(x)
    # Prewhitening takes off what the previous value predicts, so that slow drift is not taken for a season.
    persistence = max(autocorrelation(x, 1)[1], 0)
    prewhitened = x[1:] - persistence * x[:-1]
    if prewhitened.std() < NEGLIGIBLE_DEVIATION:
        return None
    longest = min(len(x) // MIN_SEASONS, LONGEST_SEASON)
    proposed = _propose_periods(x, longest) | _propose_periods(prewhitened, longest)
    best = min([1, *sorted(proposed)], key=lambda period: _information_criterion(prewhitened, period))
    return best if best > 1 else None


def remove_straight_line(x: Array) -> Array:
    """Return what the least-squares line leaves of a series, as a share of the series' range."""
    x = (x - x.mean()) / np.ptp(x)
    t = np.arange(len(x)) - (len(x) - 1) / 2
    slope = (t @ x) / (t @ t)
    return x - slope * t


def _propose_periods(x: Array, longest: int) -> set[int]:
    """Return the lags of the highest peaks of the autocorrelation, and the lags next to those."""
    r = autocorrelation(x, longest + 1)
    lags = np.arange(2, longest + 1)
    is_peak = (r[lags] > r[lags - 1]) & (r[lags] >= r[lags + 1])
    peaks = lags[is_peak]
    highest_first = peaks[np.argsort(-r[peaks])]
    periods = set()
    for lag in highest_first[:PEAKS_TRIED].tolist():
        periods |= {lag - 1, lag, lag + 1}
    return periods


def _information_criterion(prewhitened: Array, period: int) -> float:
    """Return Schwarz's criterion for a model that has one mean for each slot. Lower is better.

        BIC = n·ln(share of the variance that is left) + period·ln(n)

    Here n is the number of rows before prewhitening, which took one away.
    """
    n = len(prewhitened) + 1
    slots = np.arange(len(prewhitened)) % period
    slot_means = np.bincount(slots, prewhitened) / np.bincount(slots)
    residuals = prewhitened - slot_means[slots]
    unexplained_share = residuals.var() / prewhitened.var()
    return n * np.log(unexplained_share + VARIANCE_FLOOR) + period * np.log(n)
