"""Excitation signals make a plant show what it can do. Each has `rows` values within `limits`."""

import math

import numpy as np
from scipy import signal

from neurolab_ro.control.limits import Limits, check_limits
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

SINE_PHASE = -90
"""SciPy's chirp is a cosine. This phase, in degrees, makes it a sine, which starts between the limits."""


def prbs(rows: int, limits: Limits = (-1, 1), hold: int = 1) -> Array:
    """Return a pseudo-random binary sequence, in which each bit is held for `hold` rows.

    It takes only the two `limits` as values, so it cannot reveal a nonlinearity between them.
    """
    bit_count = math.ceil(check_integer("rows", rows) / check_integer("hold", hold))
    register_length = max(bit_count.bit_length(), 2)  # A shift register of n bits repeats after 2ⁿ − 1.
    bits, _ = signal.max_len_seq(register_length, length=bit_count)
    held_bits = bits.repeat(hold)[:rows]
    return _scale_to_limits(2.0 * held_bits - 1, limits)


def random_steps(
    rows: int, limits: Limits = (-1, 1), hold: int | tuple[int, int] = (1, 20), random_state: Seed = 0
) -> Array:
    """Return steps between random levels, which are drawn uniformly within `limits`.

    Each level is held for `hold` rows. If `hold` is a pair, a number between the two is drawn for each level.
    """
    hold_range = np.sort(np.broadcast_to(hold, 2))
    shortest = check_integer("hold", hold_range[0])
    longest = check_integer("hold", hold_range[1])
    rng = check_random_state(random_state)
    level_count = check_integer("rows", rows) // shortest + 1  # These suffice even if all are short.

    durations = rng.integers(shortest, longest + 1, level_count)
    levels = rng.uniform(-1, 1, level_count)
    level_of_each_row = np.searchsorted(durations.cumsum(), np.arange(rows), side="right")
    return _scale_to_limits(levels[level_of_each_row], limits)


def chirp(rows: int, limits: Limits = (-1, 1), band: tuple[float, float] = (0.001, 0.2)) -> Array:
    """Return a sine whose frequency sweeps logarithmically through `band`, which is in cycles a row."""
    first_frequency, last_frequency = _check_band(band, "(0, 0.5]")
    times = np.arange(check_integer("rows", rows))
    wave = signal.chirp(times, first_frequency, rows, last_frequency, method="logarithmic", phi=SINE_PHASE)
    return _scale_to_limits(wave, limits)


def multisine(
    rows: int, limits: Limits = (-1, 1), band: tuple[float, float] = (0.0, 0.2), random_state: Seed = 0
) -> Array:
    """Return a sum of equal sines at random phases.

    There is one sine for each frequency in `band`, in cycles a row, that fits whole cycles into the rows.
    """
    lowest, highest = _check_band(band, "[0, 0.5]")
    frequencies = np.fft.rfftfreq(check_integer("rows", rows, 2))
    is_in_band = (frequencies > 0) & (frequencies >= lowest) & (frequencies <= highest)
    check_integer("The number of frequencies in band", is_in_band.sum())

    phases = 2 * np.pi * check_random_state(random_state).random(len(frequencies))
    spectrum = np.where(is_in_band, np.exp(1j * phases), 0)
    wave = np.fft.irfft(spectrum, rows)
    return _scale_to_limits(wave / np.abs(wave).max(), limits)


def _check_band(band: tuple[float, float], interval: str) -> list[float]:
    return [check_number("Each end of band", end, interval) for end in band]


def _scale_to_limits(values: Array, limits: Limits) -> Array:
    """Map values from the range [−1, 1] onto the range of the limits."""
    low, high = check_limits(limits)
    if not np.isfinite(high - low):
        raise InputError("A signal needs finite limits, and this plant has none. Choose some, as (-1, 1).")
    return np.interp(values, [-1, 1], [low, high])
