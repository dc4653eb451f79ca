import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, rules

seeds, sizes = st.integers(0, 10_000), st.integers(1, 9)
sheets = st.builds(layers.Competitive, sizes) | st.builds(
    layers.Competitive, st.tuples(sizes, sizes), st.sampled_from(["grid", "hexagonal"])
)


def problem(layer, inputs, seed, rows=1):
    net = nl.Network(inputs, [layer], random_state=seed)
    return net, net.layers[0].weights.copy(), np.random.default_rng(seed + 1).normal(0, 0.2, (rows, inputs))


@pytest.mark.parametrize("make", [rules.Competitive, lambda rate: rules.Kohonen(rate, radius=0)])
@given(seeds, sheets, sizes, st.floats(0.01, 1))
def test_the_winner_moves_toward_its_input_and_no_other_unit_moves(make, seed, layer, inputs, rate):
    net, before, x = problem(layer, inputs, seed)
    winner = np.linalg.norm(x - before, axis=1).argmin()
    nl.train(net, make(rate), x, epochs=1)
    after = net.layers[0].weights
    assert_allclose(x[0] - after[winner], (1 - rate) * (x[0] - before[winner]), atol=1e-12)
    assert_array_equal(np.delete(after, winner, axis=0), np.delete(before, winner, axis=0))


@given(seeds, sizes, sizes, st.floats(0, 1))
def test_the_conscience_matches_a_naive_twin(seed, size, inputs, conscience):
    net, w, x = problem(layers.Competitive(size), inputs, seed, rows=40)
    frequency = np.full(size, 1 / size)
    for row in x:
        k = np.argmin((1 + conscience * (size * frequency - 1)) * np.square(row - w).sum(axis=1))
        w[k] += 0.2 * (row - w[k])
        frequency += (np.eye(size)[k] - frequency) / (3 * size)
    nl.train(net, rules.Competitive(0.2, conscience, memory=3), x, epochs=1)
    assert_allclose(net.layers[0].weights, w, atol=1e-12)


@pytest.mark.compiled
@given(seeds, st.integers(-6, 6))
def test_a_conscience_revives_dead_units_at_any_scale(seed, power):
    x = (np.random.default_rng(seed).random((200, 2)) + 5) * 10.0**power

    def alive(conscience):
        net, start, _ = problem(layers.Competitive(5), 2, seed)
        net.layers[0].weights = start * 10.0**power
        nl.train(net, rules.Competitive(conscience=conscience), x, epochs=15)
        return net(x).any(axis=0).sum()

    assert (alive(0), alive(1)) == (1, 5)


@given(seeds, sheets, sizes)
def test_kohonen_with_schedules_matches_a_naive_twin(seed, layer, inputs):
    net, w, x = problem(layer, inputs, seed, rows=20)
    rate, radius = rules.Linear(0.5, 0.1, 20), rules.Exponential(2.9, 0.3, 20)
    for t, row in enumerate(x):
        winner = np.linalg.norm(row - w, axis=1).argmin()
        r = np.linalg.norm(layer.positions - layer.positions[winner], axis=1) / radius(t)
        w += rate(t) * (np.exp(-(r**2) / 2) * (r <= 3))[:, None] * (row - w)
    nl.train(net, rules.Kohonen(rate, radius), x, epochs=1)
    assert_allclose(net.layers[0].weights, w, atol=1e-12)


@given(seeds, st.floats(0.4, 3))
def test_an_ordered_line_stays_ordered(seed, radius):
    net, start, x = problem(layers.Competitive(9), 1, seed, rows=200)
    net.layers[0].weights = np.sort(start, axis=0)
    nl.train(net, rules.Kohonen(0.3, radius), x, epochs=1)
    assert (np.diff(net.parameters) > 0).all()


@pytest.mark.parametrize("rule", [rules.Competitive(), rules.Kohonen()])
def test_a_layer_without_distances_is_refused(rule):
    with pytest.raises(nl.PartError, match=r"layers\.Competitive"):
        nl.train(nl.Network(1, [layers.Dense(2)]), rule, [1, 2])
