"""The advice stays true for other losses, weighted rows, equation layers and single precision."""

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (200, 1))
XOR = ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
KEEP_TRAINING = "If the loss was still falling, train again to continue."


def line():
    return nl.Network(1, [layers.Dense(1, start="zeros")])


def test_outliers_that_the_loss_ignores_are_not_taken_for_a_curve():
    d = 2 * X[:, 0] + np.where(np.arange(200) % 20 == 0, 100, 0)
    history = nl.train(line(), rules.Adam(0.01, loss=losses.huber), X, d, epochs=5)
    assert history.advice == KEEP_TRAINING


def test_rows_without_weight_are_not_taken_for_a_curve():
    is_kept = np.arange(200) % 20 > 0
    d = np.where(is_kept, 2 * X[:, 0], 100)
    history = nl.train(line(), rules.Adam(0.01), X, d, sample_weight=1.0 * is_kept, epochs=5)
    assert history.advice == KEEP_TRAINING


@nl.loss
def below_zero(y, d):
    return (y - d) ** 2 - 5


@pytest.mark.compiled
def test_a_negative_loss_is_not_called_misleading():
    history = nl.train(line(), rules.Backprop(0.001, loss=below_zero), X, X, epochs=40)
    assert history.advice == KEEP_TRAINING


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_logistic_regression_on_xor_is_told_the_cause(dtype):
    net = nl.Network(2, [layers.Dense(1, neurons.sigmoid)], dtype=dtype)
    history = nl.train(net, rules.Rprop(loss="binary_cross_entropy"), *XOR, epochs=100)
    assert "not linearly separable" in history.advice


@pytest.mark.parametrize(("loss", "is_blamed"), [("squared", True), ("binary_cross_entropy", False)])
def test_a_flat_sigmoid_output_is_blamed_only_if_the_loss_feels_it(loss, is_blamed):
    net = nl.Network(1, [layers.Dense(1, neurons.sigmoid)])
    net.parameters = [-1, 0]
    history = nl.train(net, rules.Adam(1e-4, loss=loss), 100 * X, 1.0 * (X > 0), epochs=2)
    assert ("saturated" in history.advice) == is_blamed


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_dead_neurons_are_found_behind_a_convolution(dtype):
    hidden = [layers.Conv1D(2, 2), layers.LayerNorm(), layers.Dropout(0.1), layers.Dense(3, neurons.relu)]
    net = nl.Network((1, 4), [*hidden, nl.Residual(layers.Dense(3)), layers.Dense(1)], dtype=dtype)
    net.layers[3].bias = -100
    x = RNG.normal(size=(40, 1, 4))
    history = nl.train(net, rules.Adam(loss="absolute"), x, x[:, 0, 0], epochs=3)
    assert "In layer 3, 3 of the 3 relu neurons are dead" in history.advice
