"""Each rule against its equation in matrix form, and against what theory says that it learns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, rules

seeds, sizes = st.integers(0, 10_000), st.integers(1, 5)


def linear(inputs, outputs, seed=0, bias=False):
    return nl.Network(inputs, [layers.Dense(outputs, bias=bias)], random_state=seed)


def cloud(seed, deviations):
    """Centred rows whose principal components are exactly the rows of the returned rotation."""
    rng, size = np.random.default_rng(seed), len(deviations)
    z = rng.standard_normal((200, size))
    z = np.linalg.qr(z - z.mean(axis=0)).Q * np.sqrt(200)
    axes = np.linalg.qr(rng.standard_normal((size, size))).Q
    return z * deviations @ axes, axes


def assert_same_axes(weights, axes, atol):
    assert_allclose(abs(weights @ axes.T), np.eye(len(weights), len(axes)), atol=atol)


def normalised_sanger(w, x, y, d):
    residues = x - (y * w).cumsum(axis=0)
    before = np.square(residues + y * w).sum(axis=1, keepdims=True)
    return 0.1 / np.maximum(0.1 * y**2, 0.2 * before) * y * residues


EQUATIONS = {
    rules.Hebb(0.1): lambda w, x, y, d: 0.1 * y @ x,
    rules.SignalHebb(0.1, gain=2): lambda w, x, y, d: 0.1 * np.tanh(2 * y) @ np.tanh(2 * x),
    rules.HebbWithDecay(0.1, decay=0.3): lambda w, x, y, d: 0.1 * y @ x - 0.3 * w,
    rules.AntiHebb(0.1): lambda w, x, y, d: -0.1 * y @ x,
    rules.Oja(0.1): lambda w, x, y, d: 0.1 * (y @ x - np.diag(y.ravel() ** 2) @ w),
    rules.Sanger(0.1): lambda w, x, y, d: 0.1 * (y @ x - np.tril(y @ y.T) @ w),
    rules.NormalisedSanger(0.1): normalised_sanger,
    rules.Instar(0.1): lambda w, x, y, d: 0.1 * (y @ x - np.diag(y.ravel()) @ w),
    rules.Outstar(0.1): lambda w, x, y, d: 0.1 * (d.T @ x - w @ np.diag(x.ravel())),
}


@pytest.mark.parametrize("rule", EQUATIONS, ids=lambda rule: type(rule).__name__)
@given(seeds, sizes, sizes, st.booleans())
def test_a_step_follows_the_equation_with_the_bias_as_one_more_weight(rule, seed, inputs, outputs, bias):
    rng, net = np.random.default_rng(seed), linear(inputs, outputs, seed, bias)
    x, d = rng.standard_normal((1, inputs)), rng.standard_normal((1, outputs))

    def weights():
        return np.hstack([net.layers[0].weights, net.layers[0].bias.reshape(outputs, -1)])

    w, extended = weights(), np.hstack([x, np.ones((1, int(bias)))])
    nl.train(net, rule, x, d if rule.supervised else None, epochs=1)
    assert_allclose(weights() - w, EQUATIONS[rule](w, extended, w @ extended.T, d), atol=1e-12)


@pytest.mark.compiled
@given(seeds, st.integers(2, 6))
def test_oja_finds_the_first_principal_component_at_unit_length(seed, inputs):
    (x, axes), net = cloud(seed, 0.7 ** np.arange(inputs)), linear(inputs, 1, seed)
    nl.train(net, rules.Oja(rules.Exponential(0.02, 2e-4, 8000)), x, epochs=50, shuffle=True, random_state=0)
    assert_same_axes(net.layers[0].weights, axes, atol=0.02)


@pytest.mark.compiled
@given(seeds, st.integers(1, 3), st.integers(0, 3))
def test_sanger_finds_the_principal_components_in_order(seed, outputs, spare):
    (x, axes), net = cloud(seed, 0.7 ** np.arange(outputs + spare)), linear(outputs + spare, outputs, seed)
    rule = rules.Sanger(rules.Exponential(0.03, 2e-4, 16_000))
    nl.train(net, rule, x, epochs=100, shuffle=True, random_state=0)
    assert_same_axes(net.layers[0].weights, axes, atol=0.03)


@pytest.mark.compiled
@given(seeds, st.integers(-50, 50))
def test_normalised_sanger_finds_weak_components_at_any_scale(seed, power):
    (x, axes), net = cloud(seed, 10.0**power * np.array([100, 10, 1, 0.1])), linear(4, 3, seed)
    nl.train(net, rules.NormalisedSanger(rules.InverseTime(0.1, 200)), x, epochs=50)
    assert_same_axes(net.layers[0].weights, axes, atol=0.02)


def test_anti_hebb_leaves_only_the_part_of_the_weights_that_no_input_touches():
    x, net = np.array([[1.0, 2, 0, 1], [0, 1, 1, -1]]), linear(4, 2)
    expected = net.layers[0].weights @ (np.eye(4) - np.linalg.pinv(x) @ x)
    nl.train(net, rules.AntiHebb(0.1), x, epochs=200)
    assert_allclose(net.layers[0].weights, expected, atol=1e-9)


def test_an_outstar_recalls_the_pattern_of_each_input():
    patterns, net = np.array([[1.0, -2, 3], [0, 5, 1]]), linear(2, 3)
    nl.train(net, rules.Outstar(0.5), np.eye(2), patterns, epochs=60)
    assert_allclose(net(np.eye(2)), patterns, atol=1e-9)


@pytest.mark.parametrize(("rule", "advice"), [(rules.Hebb(1), "Oja"), (rules.Sanger(1), "Lower the rate")])
def test_divergence_names_a_way_out(rule, advice):
    with pytest.raises(nl.DivergenceError, match=advice):
        nl.train(linear(2, 1), rule, [[30, 40]])
