import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax

import neurolab_ro as nl
from neurolab_ro import layers, rules
from neurolab_ro.core.loops.runner import make_runner


def problem(seed, classes, size=1.0):
    """Softmax regression with weights of the given size, 40 inputs, and soft targets."""
    rng = np.random.default_rng(seed)
    net = nl.Network(3, [layers.Dense(classes), layers.Softmax()])
    net.parameters = size * rng.normal(size=len(net.parameters))
    return net, rng.normal(size=(40, 3)), rng.dirichlet(np.full(classes, 0.1), 40)


def scores(net, x):
    return x @ net.layers[0].weights.T + net.layers[0].bias


@given(
    st.integers(0, 1000), st.integers(2, 12), st.sampled_from([1, 30, 1e4]), st.sampled_from([1, 20, None])
)
def test_cross_entropy_and_its_gradient_are_exact_however_saturated(seed, classes, size, batch):
    net, x, d = problem(seed, classes, size)
    x, d, before = x[: batch or 40], d[: batch or 40], net.parameters.copy()
    x, d, v = np.vstack([x, x]), np.vstack([d, d]), scores(net, x)
    assert_allclose(net(x)[: len(v)], softmax(v, axis=1), atol=1e-11)
    rate = rules.Linear(1, 0, 1)  # one update, and then none
    history = nl.train(net, rules.Backprop(rate, batch_size=batch, loss="cross_entropy"), x, d, epochs=1)
    x, d = x[: len(v)], d[: len(v)]
    e = d - softmax(v, axis=1)
    assert_allclose(history.initial_loss, -(d * log_softmax(v, axis=1)).sum(axis=1).mean(), atol=1e-12)
    assert_allclose(net.parameters - before, np.r_[(e.T @ x).flat, e.sum(axis=0)] / len(x), atol=1e-10)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_the_squared_errors_derivatives_match_finite_differences(seed, classes):
    net, x, d = problem(seed, classes)
    gradient = net.gradient(x, d)
    blocks = make_runner(net.wiring, net.parameters, net.data(x, d)).jacobian()
    assert_allclose(-sum(block[:, :-1].T @ block[:, -1] for block in blocks), gradient, atol=1e-12)

    def error(w):
        net.parameters = w
        return 0.5 * np.sum((d - softmax(scores(net, x), axis=1)) ** 2)

    assert_allclose(gradient, approx_fprime(net.parameters.copy(), error), atol=1e-5)


@pytest.mark.parametrize("kind", [rules.Rprop, rules.ScaledConjugateGradient])
def test_training_recovers_from_being_sure_and_wrong(kind):
    net, x, _ = problem(0, 3)
    net.layers[0].weights = -5000 * np.eye(3)
    history = nl.train(net, kind(loss="cross_entropy"), x, np.eye(3)[x.argmax(axis=1)])
    assert history.initial_loss > 5000
    assert (net(x).argmax(axis=1) == x.argmax(axis=1)).all()


def test_misuse_is_explained():
    net, x, d = problem(0, 3)
    with pytest.raises(nl.InputError, match="a neuron for each class"):
        nl.Network(3, [layers.Dense(1), layers.Softmax()])
    with pytest.raises(nl.InputError, match="must be probabilities"):
        nl.train(net, rules.Adam(loss="cross_entropy"), x, 2 * d - 1)
    with pytest.raises(nl.PartError, match="Softmax"):
        nl.train(net.before(1), rules.Adam(loss="cross_entropy"), x, d)
