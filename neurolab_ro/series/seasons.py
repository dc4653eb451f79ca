"""Finding a season's length and its shape."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc

from neurolab_ro.series.correlation import autocorrelation
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_table

LONGEST = 400
MEMORY = 0.9
"""The weight of a cycle against the next, so that the shape follows a season that slowly changes."""


def season_slot(t: Array | Indices, period: float) -> Indices:
    """Where in the season row t lies. A period may be fractional, as the 52.18 weeks of a year."""
    slots = round(period)
    return (t % period * (slots / period)).astype(np.intp) % slots


def centred_average(y: Array, period: float) -> Array:
    """The mean over one period around each value of a series without gaps; NaN where that passes an end."""
    reach = int(np.ceil((period - 1) / 2))
    weights = (period / 2 + 0.5 - np.abs(np.arange(-reach, reach + 1))).clip(max=1) / period
    average = np.full(len(y), np.nan)
    if len(y) >= len(weights):
        average[reach : len(y) - reach] = np.convolve(y, weights, "valid")
    return average


def _departures(stretches: list[Array], period: float) -> Array:
    """Each value less the moving average around it, for all the stretches end to end."""
    return np.concatenate(
        [y - centred_average(interpolate_gaps(y[:, None])[:, 0], period) for y in stretches]
    )


def season_p_value(stretches: list[Array], clocks: list[Array], period: float) -> float:
    """The chance that a series with no season would differ this much from one slot to another.

    This is the F test of a one-way analysis of variance, on the departures from the moving average. Each
    stretch is one series, and its clock gives the time of each of its rows.
    """
    departure = _departures(stretches, period)
    seen = ~np.isnan(departure)
    departure = departure[seen]
    where = np.unique(season_slot(np.concatenate(clocks), period)[seen], return_inverse=True)[1]
    counts = np.bincount(where)
    between_freedom = len(counts) - 1
    within_freedom = len(departure) - len(counts)
    if between_freedom < 1 or within_freedom < 1 or np.ptp(departure) == 0:
        return 1.0
    departure = (departure - departure.mean()) / np.ptp(departure)
    means = np.bincount(where, departure) / counts
    between = counts @ means**2 / between_freedom
    within = np.sum((departure - means[where]) ** 2) / within_freedom
    return float(fdtrc(between_freedom, within_freedom, between / within)) if within else 0.0


def seasonal_shape(stretches: list[Array], clocks: list[Array], period: float) -> Array:
    """The departure from the moving average in each slot of the season, rid of what noise would explain.

    Each stretch is one series, and its clock gives the time of each of its rows. Harmonic k of the slots'
    means keeps the share 1 − noise/|cₖ|² of itself, so a series with no season gets almost none.
    """
    slots = round(period)
    departure = _departures(stretches, period)
    where = season_slot(np.concatenate(clocks), period)
    cycles_ago = np.concatenate([np.arange(len(y))[::-1] / period for y in stretches])
    seen = ~np.isnan(departure)
    departure, where, cycles_ago = departure[seen], where[seen], cycles_ago[seen]
    if len(departure) <= slots:
        return np.zeros(slots)
    weights = MEMORY ** (cycles_ago / max(1, cycles_ago.max() / 20))
    totals = np.bincount(where, weights, slots) + 1e-300
    means = np.bincount(where, weights * departure, slots) / totals
    scatter = np.average((departure - means[where]) ** 2, weights=weights) / (1 - slots / len(departure))
    noise = scatter * np.sum((weights / totals[where]) ** 2)
    harmonics = np.fft.rfft(means - means.mean())
    power = np.abs(harmonics) ** 2 + 1e-300
    overall = 1 - min(1, noise / power[1:].mean()) ** 2
    return np.fft.irfft(harmonics * (1 - noise / power.clip(noise)) * overall, slots)


def find_period(y: ArrayLike) -> int | None:
    """The length of the season, if a fixed one explains enough to pay for its means, by Schwarz's criterion.

    The peaks of the autocorrelation propose lengths, up to a third of the series.

    >>> find_period([3, 1, 4, 1, 5, 9, 2] * 6)
    7
    """
    x = interpolate_gaps(check_table("y", y, 1, gaps=True))[-20 * LONGEST :, 0]
    n, t = len(x), np.arange(len(x)) - (len(x) - 1) / 2
    if n < 9 or np.ptp(x) == 0:
        return None
    x = (x - x.mean()) / np.ptp(x)
    x = x - t * (t @ x) / (t @ t)
    surprise = x[1:] - max(autocorrelation(x, 1)[1], 0) * x[:-1]
    if surprise.std() < 1e-9:
        return None
    proposed = set()
    for r in (autocorrelation(values, min(n // 3, LONGEST) + 1) for values in (x, surprise)):
        peaks = 2 + np.flatnonzero((r[2:-1] > r[1:-2]) & (r[2:-1] >= r[3:]))
        proposed |= {int(m) + shift for m in peaks[np.argsort(-r[peaks])[:3]] for shift in (-1, 0, 1)}

    def criterion(period: int) -> float:
        where = np.arange(n - 1) % period
        rest = surprise - (np.bincount(where, surprise) / np.bincount(where))[where]
        return n * np.log(rest.var() / surprise.var() + 1e-12) + period * np.log(n)

    best = min([1, *sorted(proposed)], key=criterion)
    return best if best > 1 else None
