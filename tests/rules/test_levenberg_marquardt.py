import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import BayesianRidge

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules


def problem(seed, rows=40, hidden=4, outputs=2):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (rows, 2))
    d = np.sin(3 * x[:, :outputs]) + 0.2 * rng.normal(size=(rows, outputs))
    return nl.Network(2, [layers.Dense(hidden, neurons.tanh), layers.Dense(outputs)], random_state=seed), x, d


@pytest.mark.compiled
@given(st.integers(0, 1000), st.sampled_from([40, 1100]))
def test_epochs_follow_the_books_algorithm(seed, rows):
    (net, x, d), (twin, _, _), mu, mus = problem(seed, rows), problem(seed, rows), 0.001, []
    for _ in range(3):
        w, j, e = twin.parameters.copy(), twin.jacobian(x).reshape(d.size, -1), (d - twin(x)).ravel()
        while True:
            twin.parameters = w + np.linalg.solve(j.T @ j + mu * np.eye(len(w)), j.T @ e)
            if np.sum((d - twin(x)) ** 2) < e @ e:
                break
            mu *= 10
        mus.append(mu := mu * 0.1)
    assert_allclose(nl.train(net, rules.LevenbergMarquardt(), x, d, epochs=3).mu, mus)
    assert_allclose(net.parameters, twin.parameters, rtol=1e-5, atol=1e-6)


@given(st.integers(0, 1000), st.sampled_from([0, 0.01]))
def test_an_accepted_step_lowers_the_objective(seed, decay):
    net, x, d = problem(seed)
    values = []

    def record(net, history=None):
        values.append(np.sum((d - net(x)) ** 2) / len(x) + decay * np.sum(net.parameters**2))

    record(net)
    nl.train(net, rules.LevenbergMarquardt(weight_decay=decay), x, d, epochs=10, callbacks=[record])
    assert len(values) > 1
    assert (np.diff(values) < 0).all()


def test_on_a_linear_neuron_bayesian_regularisation_is_bayesian_ridge():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 8))
    d = x @ rng.normal(size=8) * 0.3 + rng.normal(size=30)
    net = nl.Network(8, [layers.Dense(1, bias=False)], random_state=0)
    history = nl.train(net, rules.BayesianRegularisation(), x, d)
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0).fit(
        x, d
    )
    assert_allclose(net.parameters, peer.coef_, rtol=1e-4)
    assert_allclose(history.effective_parameters[-1], 8 - peer.lambda_ * np.trace(peer.sigma_), rtol=1e-4)


@pytest.mark.compiled
@given(st.integers(0, 1000))
def test_an_oversized_network_uses_few_of_its_weights(seed):
    net, x, d = problem(seed, rows=80, hidden=25, outputs=1)
    history = nl.train(net, rules.BayesianRegularisation(), x, d, epochs=100)
    assert history.effective_parameters[-1] < len(net.parameters) / 2
    assert np.mean((net(x)[:, 0] - np.sin(3 * x[:, 0])) ** 2) < 0.04  # what fitting the noise would leave
