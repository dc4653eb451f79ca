"""Outputs and gradients equal PyTorch's to 1e-10. These tests skip where it is not installed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules

torch = pytest.importorskip("torch")
nn = torch.nn
functional = torch.nn.functional
pytestmark = pytest.mark.compiled


@nl.layer(shift=("size",))
def shifted(x, shift):
    """The gradient for `shift` is that for the next layer's input, summed over the samples."""
    return x + shift.reshape(x.shape)


def compare(input_shape, layer, peer, samples):
    """`peer` takes x and the layer's parameters. `samples` holds the leading axes of x."""
    rng = np.random.default_rng(0)
    net = nl.Network(input_shape, [shifted(size=int(np.prod(input_shape))), layer])
    net.parameters = rng.normal(0, 0.4, len(net.parameters))
    x = rng.normal(size=(*samples, *input_shape))
    d = rng.normal(size=(*samples, *net.output_shape))

    w = torch.tensor(net.parameters, requires_grad=True)
    first, second = net.wiring.places
    parameters = {name: w[span.where].reshape(span.shape) for name, span in second.parameters.items()}
    y = peer(torch.tensor(x) + w[first.parameters["shift"].where].reshape(input_shape), **parameters)
    (0.5 * ((y - torch.tensor(d)) ** 2).sum()).backward()
    assert_allclose(net(x), y.detach(), rtol=0, atol=1e-10)
    assert_allclose(net.gradient(x, d), w.grad, rtol=0, atol=1e-10)


@pytest.fixture(params=[1, 19], ids=["one sample", "a batch"])
def rows(request):
    return request.param


@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 1), ((1, 3), (2, 0)), (1, "same")])
def test_conv2d(rows, stride, padding):
    def peer(x, weights, bias):
        return functional.conv2d(x, weights, bias, stride, padding).relu()

    compare((3, 9, 11), layers.Conv2D(4, (3, 5), neurons.relu, stride=stride, padding=padding), peer, [rows])


@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (3, 2), (1, "same")])
def test_conv1d(rows, stride, padding):
    def peer(x, weights, bias):
        return functional.conv1d(x, weights, bias, stride, padding)

    compare((2, 40), layers.Conv1D(9, 5, stride=stride, padding=padding), peer, [rows])


@pytest.mark.parametrize("stride", [None, 2])
@pytest.mark.parametrize(
    ("kind", "peer", "shape"),
    [
        (layers.MaxPool1D, "max_pool1d", (2, 11)),
        (layers.MaxPool2D, "max_pool2d", (2, 7, 10)),
        (layers.AveragePool1D, "avg_pool1d", (2, 11)),
        (layers.AveragePool2D, "avg_pool2d", (2, 7, 10)),
    ],
)
def test_pooling(rows, kind, peer, shape, stride):
    compare(shape, kind(3, stride=stride), lambda x: getattr(functional, peer)(x, 3, stride), [rows])


@pytest.mark.parametrize("kind", ["LSTM", "GRU"])
def test_gated_layers(rows, kind):
    module = getattr(nn, kind)(3, 9, batch_first=True).double()

    def peer(x, weights, recurrent_weights, bias, recurrent_bias=None):
        second_bias = 0 * bias.ravel() if recurrent_bias is None else functional.pad(recurrent_bias, (18, 0))
        parameters = {
            "weight_ih_l0": weights.flatten(0, 1),
            "weight_hh_l0": recurrent_weights.flatten(0, 1),
            "bias_ih_l0": bias.ravel(),
            "bias_hh_l0": second_bias,
        }
        return torch.func.functional_call(module, parameters, x)[0]

    compare((3,), getattr(layers, kind)(9), peer, [rows, 25])


def test_layer_norm(rows):
    compare(
        (4, 6), layers.LayerNorm(), lambda x, gain, bias: functional.layer_norm(x, [6], gain, bias), [rows]
    )


def mask(causal):
    return torch.ones(7, 7, dtype=bool).triu(1) if causal else None


@pytest.mark.parametrize("causal", [True, False])
@pytest.mark.parametrize("heads", [1, 3])
def test_attention(rows, heads, causal):
    module = nn.MultiheadAttention(12, heads, bias=False, batch_first=True).double()

    def peer(x, query, key, value, output):
        parameters = {"in_proj_weight": torch.cat([query, key, value]), "out_proj.weight": output}
        return torch.func.functional_call(module, parameters, (x, x, x), {"attn_mask": mask(causal)})[0]

    compare((7, 12), layers.SelfAttention(heads, causal=causal), peer, [rows])


def test_a_transformer_block(rows):
    module = nn.TransformerEncoderLayer(12, 3, 20, dropout=0, batch_first=True, norm_first=True).double()

    def peer(x, **p):
        parameters = {
            "self_attn.in_proj_weight": torch.cat([p["query"], p["key"], p["value"]]),
            "self_attn.in_proj_bias": torch.zeros(36).double(),
            "self_attn.out_proj.weight": p["output"],
            "self_attn.out_proj.bias": torch.zeros(12).double(),
            "linear1.weight": p["hidden_weights"],
            "linear1.bias": p["hidden_bias"],
            "linear2.weight": p["output_weights"],
            "linear2.bias": p["output_bias"],
            "norm1.weight": p["attention_gain"],
            "norm1.bias": p["attention_bias"],
            "norm2.weight": p["network_gain"],
            "norm2.bias": p["network_bias"],
        }
        return torch.func.functional_call(module, parameters, (x, mask(True)))

    compare((7, 12), layers.TransformerBlock(3, hidden=20), peer, [rows])


@pytest.mark.parametrize(
    ("rule", "optimiser", "settings"),
    [
        (rules.RMSprop(0.01, 0.8, batch_size=8), "RMSprop", {"alpha": 0.8}),
        (rules.Adam(0.01, batch_size=8, weight_decay=0.1), "Adam", {"weight_decay": 0.1}),
        (rules.AdamW(0.01, batch_size=8, weight_decay=0.1), "AdamW", {"weight_decay": 0.1}),
    ],
)
def test_optimisers_with_hubers_loss(rule, optimiser, settings):
    rng = np.random.default_rng(0)
    x, d = rng.normal(size=(30, 3)), rng.normal(size=(30, 1))
    net = nl.Network(3, [layers.Dense(1)])
    w = torch.tensor(net.parameters, requires_grad=True)
    peer = getattr(torch.optim, optimiser)([w], 0.01, **settings)
    for _ in range(3):
        for inputs, targets in zip(torch.tensor(x).split(8), torch.tensor(d[:, 0]).split(8), strict=True):
            peer.zero_grad()
            functional.huber_loss(inputs @ w[:3] + w[3], targets, delta=0.5).backward()
            peer.step()
    nl.train(net, rule.with_settings(loss=losses.huber(delta=0.5)), x, d, epochs=3)
    assert_allclose(net.parameters, w.detach(), rtol=0, atol=1e-10)
