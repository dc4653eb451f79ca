"""Series and plants with known laws."""

import numpy as np
from scipy.signal import lfilter


def noise(rows, seed=0):
    return np.random.default_rng(seed).standard_normal(rows)


def resonance(rows, seed=0):
    """An AR(2) process whose innovations have unit variance."""
    return lfilter([1], [1, -1.5, 0.8], noise(rows, seed))


def cycle_filter(length, damping):
    """The denominator of an AR(2) process that swings with about this length."""
    return [1, -2 * damping * np.cos(2 * np.pi / length), damping**2]


def plant(rows, seed=0, dead_time=1, disturbance=0.01):
    """A second-order lag behind a saturating valve, driven by random steps. Returns y and u."""
    u = np.random.default_rng(seed).uniform(-2, 2, rows).repeat(5)[:rows]
    y = lfilter([0] * dead_time + [0.3], [1, -1.1, 0.4], np.tanh(u))
    return y + disturbance * noise(rows, seed + 1000), u


def seasonal(rows):
    """A season of 12 rows that grows with a rising level."""
    t = np.arange(rows)
    return (100 + 2 * t) * (1 + 0.2 * np.sin(2 * np.pi * t / 12) + 0.1 * (t % 12 == 5))
