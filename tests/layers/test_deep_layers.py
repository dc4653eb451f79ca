"""The layers of deep networks, each held to a twin that is written with plain loops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import correlate
from scipy.special import expit, softmax
from scipy.stats import zscore

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

RNG = np.random.default_rng(0)


def randomised(inputs, *stack):
    net = nl.Network(inputs, stack)
    net.parameters = np.random.default_rng(1).normal(0, 0.5, len(net.parameters))
    return net


@pytest.mark.parametrize(("stride", "padding", "zeros"), [(1, 0, 0), (2, [1, 1], 1), (1, "same", 1)])
@pytest.mark.parametrize(("kind", "shape"), [(layers.Conv1D, (2, 7)), (layers.Conv2D, (2, 5, 4))])
def test_a_convolution_is_scipys_correlation(kind, shape, stride, padding, zeros):
    padding = padding[: len(shape) - 1] if isinstance(padding, list) else padding
    net = randomised(shape, kind(2, 3, neurons.tanh, stride=stride, padding=padding))
    x = RNG.normal(size=shape)
    padded = np.pad(x, [(0, 0)] + [(zeros, zeros)] * (x.ndim - 1))
    for y, weights, bias in zip(net(x)[0], net.layers[0].weights, net.layers[0].bias, strict=True):
        v = correlate(padded, weights, "valid")[0][(slice(None, None, stride),) * (x.ndim - 1)] + bias
        assert_allclose(y, np.tanh(v))


@pytest.mark.parametrize(
    ("flat", "square", "pool"),
    [(layers.MaxPool1D, layers.MaxPool2D, np.max), (layers.AveragePool1D, layers.AveragePool2D, np.mean)],
)
def test_pooling_leaves_out_what_fills_no_window(flat, square, pool):
    x = RNG.normal(size=(3, 2, 5, 4))
    assert_allclose(
        nl.Network((2, 5, 4), [square(2)])(x), pool(x[:, :, :4].reshape(3, 2, 2, 2, 2, 2), axis=(3, 5))
    )
    assert_allclose(
        nl.Network((2, 5), [flat(2)])(x[..., 0]), pool(x[:, :, :4, 0].reshape(3, 2, 2, 2), axis=3)
    )


def test_an_lstm_follows_its_equations_and_carries_its_state_on():
    net = randomised(2, layers.LSTM(3))
    layer, x = net.layers[0], RNG.normal(size=(6, 2))
    h, c, expected = np.zeros(3), np.zeros(3), []
    for row in x:
        v = [layer.weights[k] @ row + layer.recurrent_weights[k] @ h + layer.bias[k] for k in range(4)]
        c = expit(v[1]) * c + expit(v[0]) * np.tanh(v[2])
        h = expit(v[3]) * np.tanh(c)
        expected.append(h)
    first, state = net.run(x[:2])
    rest, state = net.run(x[2:], state)
    assert_allclose(np.vstack([first, rest]), expected)
    assert_allclose(state, np.r_[h, c])


def test_a_gru_follows_its_equations():
    net = randomised(2, layers.GRU(3))
    layer, x, h = net.layers[0], RNG.normal(size=(6, 2)), np.zeros(3)
    for row, y in zip(x, net(x), strict=True):
        w, u = layer.weights @ row + layer.bias, layer.recurrent_weights @ h
        z = expit(w[1] + u[1])
        h = z * h + (1 - z) * np.tanh(w[2] + expit(w[0] + u[0]) * (u[2] + layer.recurrent_bias))
        assert_allclose(y, h)


def attention_by_loops(x, layer):
    q, k, v = x @ layer.query.T, x @ layer.key.T, x @ layer.value.T
    gathered = np.zeros(x.shape)
    for head in np.split(np.arange(x.shape[1]), layer.heads):
        for t in range(len(x)):
            seen = slice(t + 1 if layer.causal else None)
            gathered[t, head] = softmax(k[seen, head] @ q[t, head] / np.sqrt(len(head))) @ v[seen, head]
    return gathered @ layer.output.T


@pytest.mark.parametrize("causal", [True, False])
def test_attention_and_the_transformer_block_follow_their_equations(causal):
    x = RNG.normal(size=(3, 4))
    net = randomised((3, 4), layers.SelfAttention(2, causal=causal))
    assert_allclose(net(x)[0], attention_by_loops(x, net.layers[0]))

    net = randomised((3, 4), layers.TransformerBlock(2, hidden=5, causal=causal))
    block = net.layers[0]
    middle = x + attention_by_loops(block.attention_gain * zscore(x, axis=1) + block.attention_bias, block)
    z = block.network_gain * zscore(middle, axis=1) + block.network_bias
    hidden = np.maximum(z @ block.hidden_weights.T + block.hidden_bias, 0)
    assert_allclose(net(x)[0], middle + hidden @ block.output_weights.T + block.output_bias, atol=1e-3)


def test_a_causal_transformer_never_sees_a_later_token():
    stack = [
        layers.Embedding(5, 4),
        layers.PositionEmbedding(),
        layers.TransformerBlock(2),
        layers.LayerNorm(),
    ]
    y = randomised(4, *stack, layers.TokenDense(5), layers.Softmax())([[1, 2, 3, 4], [1, 2, 0, 0]])
    assert_array_equal(y[0, :2], y[1, :2])
    assert not np.allclose(y[0, 2], y[1, 2])
    assert_allclose(y.sum(axis=-1), 1)


def test_an_embedding_is_a_linear_layer_on_one_hot_inputs():
    tokens, d = RNG.integers(4, size=9), RNG.normal(size=(9, 3))
    net, twin = (
        randomised(1, layers.Embedding(4, 3), layers.Flatten()),
        randomised(4, layers.Dense(3, bias=False)),
    )
    twin.layers[0].weights = net.layers[0].weights.T
    assert_allclose(net(tokens), twin(np.eye(4)[tokens]))
    assert_allclose(
        net.gradient(tokens, d).reshape(4, 3), twin.gradient(np.eye(4)[tokens], d).reshape(3, 4).T
    )


def test_a_residual_connection_adds_its_input_and_keeps_its_shape():
    inner = randomised((2, 5), layers.Conv1D(2, 3, neurons.tanh, padding="same"))
    net = nl.Network(10, [layers.Reshape([2, 5]), nl.Residual(inner), layers.MaxPool1D(5)])
    x = RNG.normal(size=(4, 2, 5))
    assert_allclose(net(x.reshape(4, 10))[..., 0], (x + inner(x)).max(axis=-1))
    assert "Residual(Network((2, 5), [Conv1D(" in repr(net)


def dropped_inputs(stack, rule, rows, **options):
    """Train a linear neuron on inputs of 1 at a tiny rate.

    Its weights then hold the mean input that each saw.
    """
    net = nl.Network(40, [*stack, layers.Dense(1, start="zeros", bias=False)])
    nl.train(net, rule, np.ones((rows, 40)), np.ones(rows), epochs=1, **options)
    updates = 1 if rule.batch_size is None else rows / rule.batch_size
    return net.layers[-1].weights[0] / rule.rate / updates


class Copy(layers.Identity):
    """This has no equations, so the network runs sample by sample."""

    forward = staticmethod(layers.Identity.forward)
    backward = staticmethod(layers.Identity.backward)


@pytest.mark.parametrize("before", [[], [Copy()]], ids=["tape", "hand-written"])
@pytest.mark.parametrize("batch_size", [1, 10, None])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(before, batch_size):
    stack, rule = [*before, layers.Dropout(0.75)], rules.Backprop(1e-9, batch_size=batch_size)
    seen = dropped_inputs(stack, rule, 50)
    assert_allclose(seen * 50 / 4, np.round(seen * 50 / 4), atol=1e-3)
    assert abs(seen.mean() - 1) < 4 * np.sqrt(3 / 2000)
    assert 0.6 < seen.std() / np.sqrt(3 / 50) < 1.4
    assert_array_equal(seen, dropped_inputs(stack, rule, 50))
    assert not np.allclose(seen, dropped_inputs(stack, rule, 50, random_state=1))


def test_dropout_is_off_for_validation_for_the_final_loss_and_when_frozen():
    x, d = RNG.normal(size=(20, 3)), RNG.normal(size=(20, 1))
    net = randomised(3, layers.Dropout(0.5), layers.Dense(1))
    history = nl.train(net, rules.Adam(0, batch_size=5), x, d, epochs=2, validation=(x, d))
    true_loss = np.mean((net(x) - d) ** 2)
    assert_allclose([history.initial_loss, history.final_loss, *history.validation_loss], true_loss)
    assert len({*history.loss.round(9), true_loss.round(9)}) == 3
    assert_allclose(dropped_inputs([layers.Dropout(0.5, frozen=True)], rules.Backprop(1e-9), 3), 1)


@pytest.mark.parametrize(
    "rule",
    [rules.LevenbergMarquardt(), rules.ScaledConjugateGradient(), rules.LMS()],
    ids=lambda r: type(r).__name__,
)
def test_a_rule_that_would_ignore_dropout_refuses_it(rule):
    with pytest.raises(nl.PartError, match=r"Dropout.*random in training"):
        nl.train(randomised(2, layers.Dropout(), layers.Dense(1)), rule, [[1, 2]], [1])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: nl.Network(784, [layers.Conv2D(2, 3)]), r"\(channels, height, width\), but gets \(784,\)"),
        (lambda: nl.Network((1, 4, 4), [layers.Conv2D(2, 3), layers.MaxPool2D(3)]), r"shrunk to \(2, 2\)"),
        (lambda: layers.Conv2D(2, 4, padding="same"), "odd length"),
        (lambda: layers.Conv2D(2, (3, 3, 3)), "one for each of the 2 axes"),
        (lambda: nl.Network((3, 4), [layers.SelfAttention(3)]), "3 heads cannot share a width of 4"),
        (lambda: nl.Network(4, [layers.TransformerBlock()]), r"\(tokens, width\)"),
        (lambda: nl.Network(5, [layers.Embedding(3, 2), layers.LSTM(2)]), "one time step in each row"),
        (lambda: nl.Network(2, [layers.Embedding(3, 2)])([[0, 3]]), "holds 3 in row 0.*from 0 to 2"),
        (lambda: nl.Network(2, [layers.Embedding(3, 2)])([[0, 0.5]]), "whole numbers"),
        (lambda: nl.Network(5, [layers.Reshape((2, 3))]), "holds 6 numbers, but it gets 5"),
        (lambda: nl.Network(1, [layers.LayerNorm()]), "always its bias"),
        (lambda: nl.Network(2, [nl.Residual(layers.Dense(3))]), "Make the two equal"),
        (lambda: nl.Network((3, 4, 5), [layers.Flatten()])(np.ones((2, 4, 5, 3))), "np.moveaxis"),
        (lambda: layers.Dropout(1), "rate of dropout"),
    ],
)
def test_what_does_not_fit_is_explained(build, message):
    with pytest.raises(nl.InputError, match=message):
        build()
