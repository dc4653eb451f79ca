"""Inputs that make a plant show what it can do. Each has `rows` values within `limits`."""

import numpy as np
from scipy import signal

from neurolab_ro.control.plants import Limits, checked_limits
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state


def _within(unit: Array, limits: Limits) -> Array:
    low, high = checked_limits(limits)
    if not np.isfinite(high - low):
        raise InputError("A signal needs finite limits, and this plant has none. Choose some, as (-1, 1).")
    return np.interp(unit, [-1, 1], [low, high])


def prbs(rows: int, limits: Limits = (-1, 1), hold: int = 1) -> Array:
    """A pseudo-random binary sequence, each bit held for `hold` rows. Two levels hide nonlinearity."""
    bits = -(-check_integer("rows", rows) // check_integer("hold", hold))
    sequence = signal.max_len_seq(max(bits.bit_length(), 2), length=bits)[0]
    return _within(2.0 * sequence.repeat(hold)[:rows] - 1, limits)


def random_steps(
    rows: int, limits: Limits = (-1, 1), hold: int | tuple[int, int] = (1, 20), random_state: Seed = 0
) -> Array:
    """Random levels, each held for `hold` rows, or for a random number of rows between two."""
    shortest, longest = (check_integer("hold", each) for each in np.sort(np.broadcast_to(hold, 2)))
    rng, count = check_random_state(random_state), check_integer("rows", rows) // shortest + 1
    ends = rng.integers(shortest, longest + 1, count).cumsum()
    return _within(rng.uniform(-1, 1, count)[np.searchsorted(ends, np.arange(rows), "right")], limits)


def chirp(rows: int, limits: Limits = (-1, 1), band: tuple[float, float] = (0.001, 0.2)) -> Array:
    """A sine whose frequency sweeps through `band`, in cycles a row."""
    first, last = (check_number("Each end of band", end, "(0, 0.5]") for end in band)
    return _within(
        signal.chirp(np.arange(check_integer("rows", rows)), first, rows, last, "logarithmic", -90), limits
    )


def multisine(
    rows: int, limits: Limits = (-1, 1), band: tuple[float, float] = (0.0, 0.2), random_state: Seed = 0
) -> Array:
    """Equal sines at random phases, at each frequency in `band` that has whole cycles in the rows."""
    first, last = (check_number("Each end of band", end, "[0, 0.5]") for end in band)
    frequencies = np.fft.rfftfreq(check_integer("rows", rows, 2))
    present = (frequencies > 0) & (frequencies >= first) & (frequencies <= last)
    check_integer("The number of frequencies in band", present.sum())
    wave = np.fft.irfft(
        present * np.exp(2j * np.pi * check_random_state(random_state).random(len(present))), rows
    )
    return _within(wave / np.abs(wave).max(), limits)
