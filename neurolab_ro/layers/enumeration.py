"""The Boltzmann distribution of a small symmetric layer, exactly, by a sum over all of its states.

    P(s) = exp(−E(s)/T) / Z

A state is cut into a left and a right part. The energies of all pairs of parts are then one matrix product,
and the 2ⁿ whole states are never written out.
"""

import numpy as np

from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MAX_UNITS = 20
"""The most units, visible and hidden together, that are enumerated: about a million states."""


def all_states(units: int) -> Array:
    """The 2ⁿ rows of −1 and +1, counting upward in binary."""
    return np.where(np.arange(2**units)[:, None] & (1 << np.arange(units)[::-1]), 1.0, -1.0)


def visible_probabilities(landscape: EnergyLandscape, temperature: float = 1.0) -> Array:
    """The probability of each row of `all_states(visible)`, summed over the hidden states."""
    energies = _energies(landscape, *_halves(landscape)).reshape(1, -1)
    with np.errstate(over="ignore"):
        p, _ = _normalised((energies - energies.min()) / temperature)
    return p.reshape(2**landscape.visible, -1).sum(axis=1)


def free_phase(landscape: EnergyLandscape) -> tuple[Array, Array, float]:
    """⟨s·sᵀ⟩, ⟨s⟩ and log Z at T = 1, with every unit free."""
    left, right = _halves(landscape)
    p, log_z = _normalised(_energies(landscape, left, right).reshape(1, -1))
    return *_moments(left, right, p.reshape(len(left), len(right))), float(log_z[0])


def clamped_phase(landscape: EnergyLandscape, patterns: Array, shares: Array) -> tuple[Array, Array, float]:
    """The same three with the visible units held at each pattern, averaged with the given shares."""
    _check_size(landscape)
    hidden = all_states(landscape.hidden)
    p, log_z = _normalised(_energies(landscape, patterns, hidden))
    return *_moments(patterns, hidden, shares[:, None] * p), float(shares @ log_z)


def _check_size(landscape: EnergyLandscape) -> None:
    if landscape.units > MAX_UNITS:
        raise InputError(
            f"Exact enumeration visits 2ⁿ states, so it is limited to {MAX_UNITS} units, and this network "
            f"has {landscape.units}. Use fewer units, or sample instead."
        )


def _halves(landscape: EnergyLandscape) -> tuple[Array, Array]:
    _check_size(landscape)
    return all_states(landscape.units // 2), all_states(landscape.units - landscape.units // 2)


def _energies(landscape: EnergyLandscape, left: Array, right: Array) -> Array:
    """The energy of each left part joined to each right part."""
    w, b, cut = landscape.weights, landscape.bias, left.shape[1]
    within_left = EnergyLandscape(w[:cut, :cut], b[:cut], 0).energy(left)
    within_right = EnergyLandscape(w[cut:, cut:], b[cut:], 0).energy(right)
    return within_left[:, None] + within_right - left @ w[:cut, cut:] @ right.T


def _normalised(energies: Array) -> tuple[Array, Array]:
    """exp(−E)/Z and log Z for each row. Measuring from the lowest energy keeps exp from overflowing."""
    lowest = energies.min(axis=1, keepdims=True)
    factors = np.exp(lowest - energies)
    z = factors.sum(axis=1, keepdims=True)
    return factors / z, (np.log(z) - lowest).ravel()


def _moments(left: Array, right: Array, p: Array) -> tuple[Array, Array]:
    """⟨s·sᵀ⟩ and ⟨s⟩, given the probability of each pair of parts."""
    p_left, p_right, across = p.sum(axis=1), p.sum(axis=0), left.T @ p @ right
    pairs = np.block([[left.T * p_left @ left, across], [across.T, right.T * p_right @ right]])
    return pairs, np.concatenate([p_left @ left, p_right @ right])
