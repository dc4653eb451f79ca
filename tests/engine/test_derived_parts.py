"""Neurons, layers and losses that are given by their equations work in every host, and never go stale."""

import math
import pickle
from copy import deepcopy
from math import exp

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules, testing

X = np.sin(np.arange(24.0) ** 2).reshape(8, 3)
D = np.cos(np.arange(16.0) ** 2).reshape(8, 2)
NET_INPUTS = np.array([-1000, -400, -30, -2.3, -0.7, -0.1, 0.2, 0.6, 1.4, 2.9, 30, 400, 1000])
STEP = 1e-6
GAIN = 1.0
GAINS = np.ones(2)


def logistic(v):
    return 1 / (1 + exp(-v))


@nl.neuron
def swish(v, beta=1.0):
    return v / (1 + np.exp(-beta * v))


@nl.neuron
def mixture(v, leak=0.1):
    if v > 1:
        return math.log(v) + neurons.tanh(v)
    if -1 < v < 0:
        return leak * v
    return swish(v) + logistic(max(v, -30.0))


def compounds(v):
    y = v
    y *= 2
    y += v
    return y


FUNCTIONS = [
    swish.function,
    mixture.function,
    compounds,
    lambda v: v * np.tanh(np.log(1 + np.exp(v))),
    lambda v: v if v > 0 else np.exp(v) - 1,
    lambda v: max(v, 0.0) ** 0.3,
    lambda v: 1 / v if abs(v) > 1 else v,
    lambda v: v * ((v > 0) + (v > 1) - (v < -1)),
    lambda v: float(v) + int(v / 7) * v,
    lambda v: 0.5 * v * (1 + math.erf(v / math.sqrt(2))),
    lambda v: np.logaddexp(0, v),
    lambda v: min(max(v, -1), 1) + v % 3.5,
]


def slope_on_the_tape(neuron, v):
    network = nl.Network(1, [nl.layer(v=len(v), start={"v": v})(lambda x, v: neuron(v))()])
    return network([[0]])[0], network.gradient([[0]], network([[0]]) - 1)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_derivative_is_the_slope_of_the_compiled_function(function):
    neuron = nl.neuron(function)
    measured = (neuron(NET_INPUTS + STEP) - neuron(NET_INPUTS - STEP)) / (2 * STEP)
    assert_allclose(neuron.derivative(NET_INPUTS), measured, rtol=1e-5, atol=1e-8)
    y, slopes = slope_on_the_tape(neuron, NET_INPUTS)
    assert_allclose(y, neuron(NET_INPUTS), rtol=1e-12, atol=1e-15)
    assert_allclose(slopes, measured, rtol=1e-5, atol=1e-8)


def test_a_logarithm_keeps_its_base():
    y, slopes = slope_on_the_tape(nl.neuron(lambda v: math.log(v, 2)), np.array([8.0]))
    assert_allclose([y[0], slopes[0]], [3, 1 / (8 * math.log(2))])


def test_check_neuron_checks_a_derived_derivative():
    assert "has the right derivative" in testing.check_neuron(swish(beta=2), examples=40)


@nl.neuron(derivative=lambda v, y, beta: beta * y + (1 - beta * y) / (1 + np.exp(-beta * v)))
def swish_by_hand(v, beta=1.0):
    return v / (1 + np.exp(-beta * v))


@nl.local_rule
def delta(x, e, slope):
    return 0.1 * e * slope * x


@pytest.mark.parametrize(
    ("layer", "rule"),
    [
        (layers.Dense, rules.Backprop(batch_size=1)),
        (layers.Dense, rules.Adam(batch_size=None)),
        (layers.Dense, rules.LevenbergMarquardt()),
        (layers.Dense, delta()),
        (layers.Recurrent, rules.Adam(batch_size=None)),
        (layers.Recurrent, rules.RTRL()),
    ],
)
def test_a_derived_derivative_trains_as_a_written_one_does(layer, rule):
    networks = [nl.Network(3, [layer(2, neuron(beta=1.5))]) for neuron in (swish, swish_by_hand)]
    start = networks[0].parameters.copy()
    for network in networks:
        nl.train(network, rule, X, D, epochs=2)
    assert_allclose(networks[0].parameters, networks[1].parameters, rtol=1e-8)
    assert not np.allclose(networks[0].parameters, start)


def amplified(value):
    return GAIN * GAINS[0] * value


@nl.neuron
def amplifier(v):
    return amplified(v)


@nl.layer(W=(2, "inputs"))
def amplifying(x, W):
    return amplified(W @ x)


@nl.loss
def amplified_error(y, d):
    return (amplified(y) - d) ** 2 / 2


@pytest.mark.parametrize("batch_size", [1, None])
@pytest.mark.parametrize(
    ("layer", "loss"),
    [
        (layers.Dense(2, amplifier, bias=False), "squared"),
        (layers.Dense(2, bias=False), amplified_error),
        (amplifying(), "squared"),
        (nl.layer(W=(2, "inputs"))(lambda x, W: amplifier(W @ x))(), "squared"),
    ],
)
def test_a_changed_variable_is_never_stale(layer, loss, batch_size, monkeypatch):
    network = nl.Network(3, [layer])
    for gain, gains in [(1.0, 1.0), (2.0, 1.0), (2.0, 3.0)]:
        monkeypatch.setitem(globals(), "GAIN", gain)
        GAINS[:] = gains
        network.parameters = 0.5
        nl.train(
            network, rules.Backprop(0.01, batch_size=batch_size, loss=loss), X[[1, 1]], D[[1, 1]], epochs=1
        )
        w = np.full((2, 3), 0.5)
        for _ in range(2 if batch_size else 1):
            w -= 0.01 * np.outer(amplified(amplified(w @ X[1]) - D[1]), X[1])
        assert_allclose(network.parameters, w.ravel())


@nl.layer(W=("size", "inputs"), state=["c"])
def leaky(x, c, W, keep=0.5):
    c = keep * c + W @ x
    return swish(c), c


def local_layer():
    shift = np.arange(2.0)

    @nl.layer(W=("size", "inputs"), start={"W": lambda shape, rng: rng.normal(size=shape)})
    def shifted(x, h, W, keep=0.5):
        return neurons.tanh(W @ x + keep * h + shift)

    return shifted


@pytest.mark.parametrize("keep", [0.25, [0.1, 0.2], np.array([0.1, 0.2])], ids=repr)
@pytest.mark.parametrize("kind", [leaky, local_layer()])
def test_copies_of_a_decorated_layer_answer_alike(kind, keep, tmp_path):
    network = nl.Network(3, [kind(size=2, keep=keep)])
    nl.train(network, rules.Adam(), X, D, epochs=2)
    network.save(tmp_path / "model.npz")
    loaded = nl.load(tmp_path / "model.npz", parts=[kind])
    for twin in (loaded, deepcopy(network), pickle.loads(pickle.dumps(network))):
        assert type(twin.layers[0].description) is kind
        assert_array_equal(twin(X), network(X))


def test_a_layer_from_inside_a_function_is_unpickled_in_another_process(python, tmp_path):
    network = nl.Network(3, [local_layer()(size=2)])
    (tmp_path / "model.pickle").write_bytes(pickle.dumps(network))
    printed = python("import pickle; print(pickle.load(open('model.pickle', 'rb'))([[1, 2, 3]]))")
    assert printed.strip() == str(network([[1, 2, 3]]))
