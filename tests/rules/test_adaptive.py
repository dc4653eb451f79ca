import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from tests.rules.test_backprop import D, X, by_hand


def network():
    return nl.Network(3, [layers.Dense(4, neurons.tanh), layers.Dense(2)], random_state=0)


@given(st.sampled_from([20, None]), st.floats(0, 0.95), st.floats(0.5, 0.999), st.sampled_from([0, 0.1]))
def test_adam_matches_the_papers_algorithm(batch, beta1, beta2, decay):
    net, rate = network(), rules.InverseTime(0.05, 100)
    w, m, s, n = net.parameters.copy(), 0, 0, 0
    for epoch in range(3):
        for start in range(0, 50, batch or 50):
            rows, n = slice(start, start + (batch or 50)), n + 1
            g = by_hand(w, X[rows], D[rows])[1] + decay * w
            m, s = beta1 * m + (1 - beta1) * g, beta2 * s + (1 - beta2) * g**2
            w = w - rate(50 * epoch + start) * m / (1 - beta1**n) / (np.sqrt(s / (1 - beta2**n)) + 1e-3)
    for epochs in (1, 2):
        nl.train(net, rules.Adam(rate, beta1, beta2, 1e-3, batch, weight_decay=decay), X, D, epochs=epochs)
    assert_allclose(net.parameters, w, atol=1e-11)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_adam_on_cross_entropy_follows_scikit_learns_path():
    labels = X.argmax(axis=1)
    options = {"activation": "tanh", "alpha": 0, "batch_size": 20, "shuffle": False, "epsilon": 1e-30}
    peer = MLPClassifier(hidden_layer_sizes=(4,), max_iter=1, warm_start=True, random_state=0, **options)

    def parameters():
        return np.concatenate(
            [np.r_[w.T.flat, b] for w, b in zip(peer.coefs_, peer.intercepts_, strict=True)]
        )

    peer.fit(X, labels)
    net = nl.Network(3, [layers.Dense(4, neurons.tanh), layers.Dense(3), layers.Softmax()])
    net.parameters = parameters()
    peer.set_params(max_iter=5).fit(X, labels)  # from the same weights, with a new optimiser
    rule = rules.Adam(epsilon=1e-30, batch_size=20, loss="cross_entropy")
    assert_allclose(nl.train(net, rule, X, np.eye(3)[labels], epochs=5).loss, peer.loss_curve_[1:])
    assert_allclose(net.parameters, parameters(), atol=1e-12)


@given(st.floats(1.1, 1.5), st.floats(0.2, 0.8), st.sampled_from([0, 0.1]))
@pytest.mark.compiled
def test_rprop_matches_a_naive_twin(increase, decrease, decay):
    net = network()
    w, step, previous = net.parameters.copy(), 0.03, 0
    for _ in range(20):
        g = by_hand(w, X, D)[1] + decay * w
        step = np.clip(
            step * np.select([g * previous > 0, g * previous < 0], [increase, decrease], 1), 0.01, 0.06
        )
        previous = np.where(g * previous < 0, 0, g)
        w = w - step * np.sign(previous)
    nl.train(net, rules.Rprop(0.03, increase, decrease, 0.01, 0.06, weight_decay=decay), X, D, epochs=20)
    assert_allclose(net.parameters, w, atol=1e-12)


@pytest.mark.parametrize(
    "rule",
    [
        rules.Backprop(0.1, 0.5, None, weight_decay=0.3),
        rules.Rprop(weight_decay=0.3),
        rules.Adam(0.01, batch_size=None, weight_decay=0.3),
        rules.ScaledConjugateGradient(weight_decay=0.3),
        rules.LevenbergMarquardt(weight_decay=0.3),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_weight_decay_is_ridge_regression_for_every_rule(rule):
    net, a = nl.Network(3, [layers.Dense(2)], random_state=0), np.c_[X, np.ones(50)]
    nl.train(net, rule, X, D)
    ridge = np.linalg.solve(a.T @ a / 50 + 0.3 * np.eye(4), a.T @ D / 50)
    assert_allclose(np.c_[net.layers[0].weights, net.layers[0].bias], ridge.T, atol=1e-5)


@pytest.mark.parametrize("kind", [rules.Rprop, rules.Adam, rules.ScaledConjugateGradient])
def test_a_frozen_layer_does_not_decay(kind):
    net = nl.Network(3, [layers.Dense(4, neurons.tanh, frozen=True), layers.Dense(2)], random_state=0)
    before = net.parameters.copy()
    nl.train(net, kind(weight_decay=0.1), X, D, epochs=3)
    assert (net.parameters != before).tolist() == [False] * 16 + [True] * 10


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (rules.Adam, "beta1", 1),
        (rules.Adam, "epsilon", 0),
        (rules.Adam, "batch_size", 0),
        (rules.Rprop, "step", 100),
        (rules.Rprop, "decrease", 2),
        (rules.Rprop, "weight_decay", -1),
        (rules.ScaledConjugateGradient, "damping", 0),
    ],
)
def test_a_bad_setting_is_named(kind, name, value):
    with pytest.raises(nl.InputError, match=name):
        kind(**{name: value})
