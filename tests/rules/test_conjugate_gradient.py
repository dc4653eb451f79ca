import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse.linalg import cg

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from tests.rules.test_backprop import D, X, by_hand

RULE = rules.ScaledConjugateGradient()


def network(seed=0):
    return nl.Network(3, [layers.Dense(4, neurons.tanh), layers.Dense(2)], random_state=seed)


@given(st.integers(1, 6), st.integers(0, 1000))
def test_on_a_quadratic_it_takes_the_steps_of_linear_conjugate_gradients(steps, seed):
    rng = np.random.default_rng(seed)
    x, d = rng.normal(size=(40, 6)) * rng.uniform(1, 3, 6), rng.normal(size=40)
    net = nl.Network(6, [layers.Dense(1, bias=False, start="zeros")])
    nl.train(net, rules.ScaledConjugateGradient(damping=1e-15), x, d, epochs=steps)
    assert_allclose(net.parameters, cg(x.T @ x, x.T @ d, maxiter=steps, rtol=1e-14)[0], atol=1e-6)


def moller(w, steps):
    """The algorithm as the paper lists it, with r = −g, which recomputes δ after a rejected step."""

    def error(w):
        squares, g = by_hand(w, X, D)
        return squares.sum() / 100, g

    p = r = -error(w)[1]
    damping = 5e-7
    while steps:
        sigma, p2 = 5e-5 / np.linalg.norm(p), p @ p
        delta = p @ (error(w + sigma * p)[1] + r) / sigma + damping * p2
        if delta <= 0:
            damping, delta = 2 * (damping - delta / p2), -delta + damping * p2
        mu = p @ r
        comparison = 2 * delta * (error(w)[0] - error(w + mu / delta * p)[0]) / mu**2
        if comparison >= 0:
            w, steps = w + mu / delta * p, steps - 1
            r, old = -error(w)[1], r
            p = r + (r @ r - r @ old) / mu * p
            p = p if p @ r > 0 else r
        if comparison >= 0.75:
            damping /= 4
        if comparison < 0.25:
            damping += delta * (1 - max(comparison, -10)) / p2
    return w


@given(st.integers(0, 1000), st.sampled_from([1, 4]))
def test_it_matches_the_papers_algorithm(seed, size):
    net = network(seed)
    net.parameters *= size
    expected = moller(net.parameters.copy(), 10)
    nl.train(net, RULE, X, D, epochs=10)
    assert_allclose(net.parameters, expected, atol=1e-4)


@pytest.mark.compiled
@given(st.integers(0, 1000))
def test_every_epoch_lowers_the_error_and_a_second_train_continues(seed):
    whole, parts = network(seed), network(seed)
    history = nl.train(whole, RULE, X, D, epochs=30)
    assert (np.diff([history.initial_loss, *history.loss]) < 0).all()
    for epochs in (12, 18):
        nl.train(parts, RULE, X, D, epochs=epochs)
    assert_allclose(parts.parameters, whole.parameters)


def test_it_stops_by_itself_at_a_minimum():
    for d in (D, 0 * D):
        net = nl.Network(3, [layers.Dense(2, start="zeros")])
        assert nl.train(net, RULE, X, d, min_grad=0).stop_reason == "mu_max"
        assert_allclose(net.gradient(X, d), 0, atol=1e-5)


def test_it_goes_on_from_weights_that_a_callback_set():
    net, fresh = network(), network(1)

    def replace(net, history):
        if history.epochs == 1:
            net.parameters = fresh.parameters

    history = nl.train(net, RULE, X, D, epochs=2, callbacks=[replace])
    assert_allclose(history.loss[1], nl.train(fresh, RULE, X, D, epochs=1).loss[0], rtol=1e-3)
