import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

seeds, sizes = st.integers(0, 999), st.integers(1, 8)


def unit(inputs, **options):
    return nl.Network(inputs, [layers.Dense(1, start="zeros", **options)])


def gaussian(seed, inputs, rows):
    """Correlated inputs, noisy targets, the inputs' true R, and Wiener's solution."""
    rng = np.random.default_rng(seed)
    mixing = rng.uniform(1, 2, (inputs, 1)) * np.linalg.qr(rng.standard_normal((inputs, inputs)))[0]
    x, wiener = rng.standard_normal((rows, inputs)) @ mixing, rng.standard_normal(inputs)
    return x, x @ wiener + 0.3 * rng.standard_normal(rows), mixing.T @ mixing, wiener


@pytest.mark.compiled
@given(seeds, sizes, st.floats(0.1, 0.95))
def test_below_the_safe_rate_the_averaged_weights_approach_wieners(seed, inputs, share):
    x, d, R, wiener = gaussian(seed, inputs, 10_000)
    net, rule, path = unit(inputs, bias=False), rules.LMS(share * 2 / (3 * np.trace(R))), []
    for rows in np.split(np.arange(len(x)), 100):
        nl.train(net, rule, x[rows], d[rows], epochs=1)
        path.append(net.parameters.copy())
    assert_allclose(np.mean(path[20:], axis=0), wiener, atol=0.06)


@given(seeds, sizes, st.floats(15, 100))
def test_far_above_the_safe_rate_it_diverges(seed, inputs, times):
    x, d, R, _ = gaussian(seed, inputs, 2000)
    with pytest.raises(nl.DivergenceError, match=r"LMS diverged in epoch 1: rate .* above the safe limit"):
        nl.train(unit(inputs, bias=False), rules.LMS(times * 2 / (3 * np.trace(R))), x, d)


@given(seeds)
@pytest.mark.compiled
def test_the_textbooks_bound_is_not_enough(seed):
    x, d, R, _ = gaussian(seed, 16, 2000)
    with pytest.raises(nl.DivergenceError):
        nl.train(unit(16, bias=False), rules.LMS(0.5 * 2 / np.linalg.eigvalsh(R)[-1]), x, d)


@given(seeds, sizes, st.integers(1, 12), st.booleans())
def test_the_bounds_follow_their_definitions(seed, inputs, rows, bias):
    x = gaussian(seed, inputs, rows)[0]
    full = np.c_[x, np.ones(rows)] if bias else x
    R = full.T @ full / rows
    expected = 2 / np.array([np.linalg.eigvalsh(R)[-1], 3 * np.trace(R), max(row @ row for row in full)])
    assert_allclose(rules.rate_bounds(x, bias), expected)


def test_the_message_gives_the_limit_that_was_broken():
    with pytest.raises(nl.DivergenceError, match=r"rate 1 is above the safe limit 0\.13 for these inputs"):
        nl.train(unit(1), rules.LMS(1), [2, -2], [1, 3])
    with pytest.raises(nl.DivergenceError, match=r"Keep it below 0\.13"):
        nl.train(unit(1), rules.LMS(lambda t: 1 + t), [2, -2], [1, 3])
    spike = np.r_[np.zeros(99), 10]
    with pytest.raises(nl.DivergenceError, match=r"limit 0\.02 for the largest"):
        nl.train(unit(1, bias=False), rules.LMS(0.5), spike, spike)


def test_lms_takes_its_error_before_the_activation():
    net = unit(1, neuron=neurons.step)  # it answers 1, which is right, and learns all the same
    nl.train(net, rules.LMS(0.25), [2], [1], epochs=1)
    assert_allclose(net.parameters, [0.5, 0.25])


@given(seeds, sizes, st.floats(0, 1.99), st.floats(-3, 9), st.booleans())
def test_normalised_lms_removes_its_share_of_the_error_at_any_scale(seed, inputs, rate, power, bias):
    rng = np.random.default_rng(seed)
    x, d = rng.uniform(1, 2, (1, inputs)) * 10**power, rng.standard_normal((1, 2))
    net = nl.Network(inputs, [layers.Dense(2, bias=bias)], random_state=seed)
    before = d - net(x)
    nl.train(net, rules.NormalisedLMS(rate), x, d, epochs=1)
    assert_allclose(d - net(x), (1 - rate) * before, atol=1e-5 * abs(before).max())


def test_normalised_lms_survives_silence():
    nl.train(net := unit(2, bias=False), rules.NormalisedLMS(epsilon=0), [[0, 0]], [1], epochs=1)
    assert not net.parameters.any()


@pytest.mark.parametrize("scale", [1, 1e3, 1e5])
@pytest.mark.parametrize("rule", [rules.NormalisedLMS(), rules.RecursivePredictionError(0.99)])
def test_the_weights_stay_while_the_input_is_silent_and_the_target_is_not(rule, scale):
    rng = np.random.default_rng(0)
    x = scale * rng.standard_normal((20_000, 3))
    x[2000:] *= 1e-4
    d = x @ [0.5, -0.3, 0.1] + 0.02 * scale * rng.standard_normal(len(x))
    nl.train(net := unit(3, bias=False), rule, x, d, epochs=1)
    assert_allclose(net.parameters, [0.5, -0.3, 0.1], atol=0.03)


def test_with_an_epsilon_of_ones_own_normalised_lms_is_the_textbooks():
    x, d, _, _ = gaussian(0, 3, 200)
    x[100:] *= 1e-3
    w = np.zeros(3)
    for row, target in zip(x, d, strict=True):
        w += 0.5 * (target - w @ row) * row / (1e-9 + row @ row)
    nl.train(net := unit(3, bias=False), rules.NormalisedLMS(0.5, 1e-9), x, d, epochs=1)
    assert_allclose(net.parameters, w)


@given(seeds, sizes)
def test_the_delta_rule_descends_the_gradient_by_finite_differences(seed, inputs):
    x, d = np.random.default_rng(seed).uniform(-1, 1, (2, 1, inputs))
    net = nl.Network(inputs, [layers.Dense(inputs, neurons.sigmoid(slope=2))], random_state=seed)
    start = net.parameters.copy()

    def error(w):
        net.parameters = w
        return np.sum((d - net(x)) ** 2) / 2

    gradient = [(error(start + h) - error(start - h)) / 2e-6 for h in 1e-6 * np.eye(len(start))]
    net.parameters = start
    nl.train(net, rules.Delta(0.5), x, d, epochs=1)
    assert_allclose(start - net.parameters, 0.5 * np.array(gradient), atol=1e-8)
