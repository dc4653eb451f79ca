import numpy as np
import pytest
from sklearn.linear_model import Lasso

import neurolab_ro as nl
from neurolab_ro import layers, rules


def test_with_batch_descent_it_finds_the_lassos_weights():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 5))
    d = x @ [2, -1, 0, 0, 0.02] + rng.normal(0, 0.1, 60)
    rate, penalty = 0.1, 0.2
    net = nl.Network(5, [layers.Dense(1, bias=False)])
    shrinkage = rules.L1Shrinkage(rate * penalty)
    nl.train(net, rules.Backprop(rate, batch_size=None), x, d, epochs=500, callbacks=[shrinkage])
    expected = Lasso(penalty, fit_intercept=False, tol=1e-12).fit(x, d).coef_
    assert net.parameters == pytest.approx(expected, abs=1e-8)
    assert np.count_nonzero(net.parameters) == 2


def test_it_leaves_the_layers_that_do_not_learn():
    net = nl.Network(2, [layers.Dense(2), layers.Dense(1)])
    hidden = net.layers[0].weights.copy()
    nl.train(net, rules.LMS(0.01), [[1, 2]], [1], epochs=1, layer=1, callbacks=[rules.L1Shrinkage(100)])
    assert np.array_equal(net.layers[0].weights, hidden)
    assert not net.layers[1].weights.any()
