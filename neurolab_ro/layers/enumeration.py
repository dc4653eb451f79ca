"""The Boltzmann distribution of a small symmetric layer, computed exactly by a sum over all its states.

    P(s) = exp(−E(s)/T) / Z      Z = Σₛ exp(−E(s)/T)

E(s) is the energy of the state s, T is the temperature, and Z is called the partition function. ⟨·⟩ is a mean
over this distribution.

Each state is cut into a left and a right part. The energies of all the states then form a table, with a row
for each left part and a column for each right part, and the 2ⁿ whole states need never be written out.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MAX_UNITS = 20
"""At most this many units, visible and hidden together, are enumerated. They have about a million states."""


class PhaseStatistics(NamedTuple):
    """What Boltzmann learning measures in each of its two phases."""

    correlations: Array
    """This holds ⟨sᵢ·sⱼ⟩ for each pair of units."""
    means: Array
    """This holds ⟨sᵢ⟩ for each unit."""
    log_z: float
    """This is the logarithm of the partition function."""


def all_states(units: int) -> Array:
    """Return the 2ⁿ states of n units as rows of −1 and +1, counting upward in binary.

    >>> all_states(2).tolist()
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
    """
    numbers = np.arange(2**units)
    place_values = 2 ** np.arange(units)[::-1]
    bits = numbers[:, None] & place_values
    return np.where(bits, 1.0, -1.0)


def visible_probabilities(landscape: EnergyLandscape, temperature: float = 1.0) -> Array:
    """Return the probability of each row of `all_states(visible)`, summed over the hidden states."""
    left, right = _all_halves(landscape)
    energies = _energy_table(landscape, left, right).reshape(1, -1)
    with np.errstate(over="ignore"):  # At a tiny temperature, a quotient may be infinite. Its P is then 0.
        scaled_energies = (energies - energies.min()) / temperature
        p, _ = _probabilities_and_log_z(scaled_energies)
    return p.reshape(2**landscape.visible, -1).sum(axis=1)


def free_phase(landscape: EnergyLandscape) -> PhaseStatistics:
    """Return the statistics at T = 1 when every unit is free."""
    left, right = _all_halves(landscape)
    energies = _energy_table(landscape, left, right)
    p, log_z = _probabilities_and_log_z(energies.reshape(1, -1))  # All the states form one distribution.
    correlations, means = _correlations_and_means(left, right, p.reshape(energies.shape))
    return PhaseStatistics(correlations, means, float(log_z[0]))


def clamped_phase(landscape: EnergyLandscape, patterns: Array, frequencies: Array) -> PhaseStatistics:
    """Return the statistics at T = 1 when the visible units are held at each of the patterns in turn.

    They are averaged over the patterns, weighted by the `frequencies`, which sum to one.
    """
    _check_size(landscape)
    hidden_states = all_states(landscape.hidden)
    energies = _energy_table(landscape, patterns, hidden_states)
    p_given_pattern, log_z = _probabilities_and_log_z(energies)
    p = frequencies[:, None] * p_given_pattern
    correlations, means = _correlations_and_means(patterns, hidden_states, p)
    return PhaseStatistics(correlations, means, float(frequencies @ log_z))


def _check_size(landscape: EnergyLandscape) -> None:
    if landscape.units > MAX_UNITS:
        raise InputError(
            f"Exact enumeration visits 2ⁿ states, so it is limited to {MAX_UNITS} units, and this network "
            f"has {landscape.units}. Use fewer units, or sample instead."
        )


def _all_halves(landscape: EnergyLandscape) -> tuple[Array, Array]:
    """Return all the states of the first half of the units, and all those of the second half."""
    _check_size(landscape)
    left_units = landscape.units // 2
    return all_states(left_units), all_states(landscape.units - left_units)


def _energy_table(landscape: EnergyLandscape, left: Array, right: Array) -> Array:
    """Return the energy of each left part joined to each right part.

    It is the sum of each part's own energy and the energy of the connections between the two.
    """
    w = landscape.weights
    b = landscape.bias
    cut = left.shape[1]
    within_left = EnergyLandscape(w[:cut, :cut], b[:cut], visible=0).energy(left)
    within_right = EnergyLandscape(w[cut:, cut:], b[cut:], visible=0).energy(right)
    return within_left[:, None] + within_right - left @ w[:cut, cut:] @ right.T


def _probabilities_and_log_z(energies: Array) -> tuple[Array, Array]:
    """Return exp(−E)/Z and log Z for each row. Measuring from the row's lowest energy prevents overflow."""
    lowest = energies.min(axis=1, keepdims=True)
    boltzmann_factors = np.exp(lowest - energies)
    totals = boltzmann_factors.sum(axis=1, keepdims=True)
    log_z = np.log(totals) - lowest
    return boltzmann_factors / totals, log_z.ravel()


def _correlations_and_means(left: Array, right: Array, p: Array) -> tuple[Array, Array]:
    """Return ⟨s·sᵀ⟩ and ⟨s⟩, given the probability p of each left part joined to each right part."""
    p_left = p.sum(axis=1)
    p_right = p.sum(axis=0)
    within_left = (left.T * p_left) @ left
    within_right = (right.T * p_right) @ right
    between = left.T @ p @ right
    correlations = np.block([[within_left, between], [between.T, within_right]])
    means = np.concatenate([p_left @ left, p_right @ right])
    return correlations, means
