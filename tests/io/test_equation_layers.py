"""Networks of the layers that are given by equations come back from a file, and train on as before."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules

RNG = np.random.default_rng(0)


@nl.layer(gain=("inputs",), state=["total"])
def integrator(x, total, gain, leak=0.5):
    total = leak * total + gain * x
    return np.tanh(total), total


@nl.loss
def quartic(y, d, factor=1.0):
    return factor * (y - d) ** 4


@nl.gradient_rule(state=["s"])
def adagrad(g, s, rate=0.01):
    s = s + g * g
    return -rate * g / np.sqrt(s + 1e-8), s


IMAGES = RNG.normal(size=(12, 2, 6, 6))
SIGNALS = RNG.normal(size=(12, 2, 9))
SEQUENCES = list(RNG.normal(size=(4, 3, 2)))
CASES = {
    "images": (
        IMAGES,
        [
            nl.Residual(layers.Conv2D(2, 3, neurons.relu, padding="same")),
            layers.MaxPool2D(2),
            layers.Conv2D(2, (1, 2), stride=(1, 1)),
            layers.AveragePool2D(2),
            layers.Flatten(),
            layers.Dropout(0.2),
        ],
        rules.AdamW(batch_size=4, loss=losses.huber(delta=0.3)),
    ),
    "signals": (
        SIGNALS,
        [layers.Conv1D(2, 2), layers.MaxPool1D(2), layers.AveragePool1D(2), layers.Reshape((4,))],
        rules.RMSprop(batch_size=4, loss=losses.quantile(level=[0.1, 0.9])),
    ),
    "tokens": (
        RNG.integers(5, size=(12, 3)),
        [
            layers.Embedding(5, 4),
            layers.PositionEmbedding(),
            layers.SelfAttention(heads=2),
            layers.TransformerBlock(heads=2),
            layers.LayerNorm(),
            layers.TokenDense(2),
        ],
        rules.Adam(batch_size=4, loss="absolute"),
    ),
    "sequences": (
        SEQUENCES,
        [layers.LSTM(3, memory=5), layers.GRU(2), integrator(leak=0.3)],
        adagrad(batch_size=rules.Sequences(2), loss=quartic(factor=2)),
    ),
}


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("case", CASES)
def test_a_loaded_network_answers_and_resumes_as_the_saved_one(case, dtype, tmp_path):
    x, hidden, rule = CASES[case]
    is_sequences = isinstance(x, list)
    d = np.random.default_rng(1).normal(size=(12, 2))
    net = nl.Network(2 if is_sequences else x.shape[1:], [*hidden, layers.Dense(2)], dtype=dtype)
    nl.train(net, rule, x, d, epochs=2, shuffle=True)
    net.save(tmp_path / "net.npz")
    loaded = nl.load(tmp_path / "net.npz", parts=[integrator])
    assert (repr(loaded), loaded.dtype) == (repr(net), net.dtype)
    assert_array_equal(loaded(x), net(x))

    restarted = nl.load(tmp_path / "net.npz", parts=[integrator])
    restarted.learning = {}
    for each in (net, loaded, restarted):
        nl.train(each, rule, x, d, epochs=2, shuffle=True)
    assert_array_equal(loaded.parameters, net.parameters)
    assert (restarted.parameters != net.parameters).any()


@pytest.mark.parametrize("case", CASES)
def test_a_rule_keeps_its_loss_and_its_batches(case, tmp_path):
    rule = CASES[case][2]
    nl.models.SequenceMapper(rule=rule).save(tmp_path / "model.npz")
    assert nl.load(tmp_path / "model.npz", parts=[adagrad, quartic]).rule == rule
