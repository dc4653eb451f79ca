"""The energy of a symmetric layer, and its distribution, against sums over every state written out."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax

import neurolab_ro as nl
from neurolab_ro import layers
from neurolab_ro.layers.enumeration import clamped_phase, free_phase, visible_probabilities
from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.landscape import EnergyLandscape, check_symmetric
from neurolab_ro.layers.patterns import Patterns

RNG = np.random.default_rng(0)
UPPER = np.triu(RNG.normal(0, 0.5, (5, 5)), 1)
W = UPPER + UPPER.T
B = RNG.normal(0, 0.5, 5)
LANDSCAPE = EnergyLandscape(W, B, visible=2)
STATES = np.array(list(itertools.product([-1.0, 1.0], repeat=5)))
ENERGIES = np.array([-0.5 * s @ W @ s - B @ s for s in STATES])


def assert_has_moments(statistics, p):
    assert_allclose(statistics.correlations, np.einsum("n,ni,nj->ij", p, STATES, STATES), atol=1e-12)
    assert_allclose(statistics.means, p @ STATES, atol=1e-12)


def test_a_networks_landscape_has_the_textbook_energy():
    net = nl.Network(2, [layers.Symmetric(hidden=3)])
    net.layers[0].weights = W
    net.layers[0].bias = B
    landscape = EnergyLandscape.from_network(net)
    assert (landscape.visible, landscape.hidden) == (2, 3)
    assert_allclose(landscape.energy(STATES), ENERGIES)


def test_annealing_starts_at_twice_the_largest_typical_net_input():
    typical = np.sqrt(np.mean((STATES @ W + B) ** 2, axis=0))
    assert_allclose(LANDSCAPE.starting_temperature(), 2 * typical.max())
    assert EnergyLandscape(0 * W, 0 * B, 2).starting_temperature() == 1


@pytest.mark.parametrize("temperature", [1e-300, 0.5, 3])
def test_the_visible_probabilities_are_boltzmanns(temperature):
    p = softmax((ENERGIES.min() - ENERGIES) / temperature)
    assert_allclose(visible_probabilities(LANDSCAPE, temperature), p.reshape(4, 8).sum(axis=1))


def test_the_free_phase_averages_over_every_state():
    statistics = free_phase(LANDSCAPE)
    assert_has_moments(statistics, softmax(-ENERGIES))
    assert_allclose(statistics.log_z, logsumexp(-ENERGIES))


def test_the_clamped_phase_averages_over_the_hidden_states_of_each_pattern():
    frequencies = np.array([0.1, 0.2, 0.3, 0.4])
    statistics = clamped_phase(LANDSCAPE, STATES[::8, :2], frequencies)
    by_pattern = -ENERGIES.reshape(4, 8)
    assert_has_moments(statistics, (frequencies[:, None] * softmax(by_pattern, axis=1)).ravel())
    assert_allclose(statistics.log_z, frequencies @ logsumexp(by_pattern, axis=1))


def test_gibbs_sampling_reaches_the_boltzmann_distribution():
    chains = GibbsChains(LANDSCAPE, np.empty((2000, 0)), np.random.default_rng(0))
    chains.anneal(np.full(10, 2.0))
    p = softmax(-ENERGIES / 2)
    assert_allclose(chains.states.mean(axis=0), p @ STATES, atol=0.07)
    assert_allclose(LANDSCAPE.energy(chains.states).mean(), p @ ENERGIES, atol=0.1)


def test_a_descent_ends_where_no_flip_lowers_the_energy():
    is_minimum = (STATES * (STATES @ W + B) > 0).all(axis=1)
    chains = GibbsChains(LANDSCAPE, STATES, np.random.default_rng(0))
    assert_array_equal(chains.descend(sweeps=0), is_minimum)
    assert chains.descend(sweeps=20).all()
    assert_array_equal(np.unique(chains.states, axis=0), STATES[is_minimum])
    assert (LANDSCAPE.energy(chains.states) <= ENERGIES + 1e-12).all()


def test_clamped_units_take_no_turn():
    chains = GibbsChains(LANDSCAPE, STATES, np.random.default_rng(0), shuffle=False)
    chains.log = []
    chains.clamp(np.array([False, True])).anneal(np.array([50.0]))
    assert (chains.states != STATES).any(axis=0).tolist() == [True, False, True, True, True]
    [record] = chains.log
    assert (record.temperature, record.order.tolist()) == (50, [0, 2, 3, 4])
    assert_array_equal(record.state, chains.states[0])


def test_the_layer_settles_as_a_chain_does_that_takes_its_units_in_order():
    net = nl.Network(5, [layers.Symmetric()])
    net.layers[0].weights = W
    net.layers[0].bias = B
    chains = GibbsChains(EnergyLandscape.from_network(net), STATES, np.random.default_rng(0), shuffle=False)
    chains.descend(sweeps=20)
    assert_array_equal(net(STATES), chains.states)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check_symmetric(UPPER), "must be symmetric"),
        (lambda: check_symmetric(np.eye(2)), "feed itself"),
        (lambda: check_symmetric(W * np.nan), "must be finite"),
        (lambda: EnergyLandscape(W, B[:4], 2), "do not make a symmetric layer"),
        (lambda: EnergyLandscape.from_network(nl.Network(2, [layers.Dense(2)])), "network of one layer"),
        (lambda: free_phase(EnergyLandscape(np.zeros((21, 21)), np.zeros(21), 21)), "limited to 20 units"),
        (lambda: Patterns.checked("cue", [1, 0.3]), "cue holds 0.3"),
        (lambda: Patterns.checked("cue", [1, 0, -1]), "both 0 and −1"),
        (lambda: Patterns.checked("cue", np.ones((2, 2, 2))), "Flatten images"),
        (lambda: Patterns.checked("cue", [1, 0], units=3), "there are 3 units"),
    ],
)
def test_what_has_no_energy_is_refused(call, message):
    with pytest.raises(nl.NeurolabError, match=message):
        call()


@pytest.mark.parametrize(
    ("values", "assumed_off", "opposite"),
    [([1, 0], -1, [0, 1]), ([[1, -1]], 0, [[-1, 1]]), ([1, 1], 0, [0, 0]), ([1, 1], -1, [-1, -1])],
)
def test_an_answer_has_the_coding_and_shape_of_its_cue(values, assumed_off, opposite):
    cue = Patterns.checked("cue", values, off=assumed_off)
    assert cue.to_user_coding(-cue.signs).tolist() == opposite
