import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, neurons
from neurolab_ro.layers.hidden import hidden_layers

RELU = layers.Dense(4, neurons.relu)


def tanh_layer(size):
    return layers.Dense(size, neurons.tanh)


@pytest.mark.parametrize(
    ("hidden", "expected"),
    [
        (3, [tanh_layer(3)]),
        (RELU, [RELU]),
        ((), []),
        (np.array([3, 2]), [tanh_layer(3), tanh_layer(2)]),
        ([RELU, 8], [RELU, tanh_layer(8)]),
    ],
)
def test_sizes_become_layers_and_layers_stay(hidden, expected):
    assert hidden_layers(hidden, tanh_layer) == expected


@pytest.mark.parametrize("hidden", [0, 2.5, "ten", [3, None], [[3]], True])
def test_anything_else_is_refused(hidden):
    with pytest.raises(nl.InputError, match="Each size in hidden"):
        hidden_layers(hidden, tanh_layer)


def test_a_class_in_place_of_a_layer_is_named():
    with pytest.raises(nl.PartError, match=r"Call it, as Dense\("):
        hidden_layers([layers.Dense, 3], tanh_layer)


def test_simplify_keeps_the_shape_of_the_inputs_and_the_type():
    net = nl.Network((1, 4), [layers.MaxPool1D(2), layers.Dense(2), layers.Dense(1)], dtype="float32")
    plain = layers.simplify(net)
    assert (len(plain.layers), plain.dtype) == (2, net.dtype)
    assert plain([[1, 2, 4, 3]]) == pytest.approx(net([[1, 2, 4, 3]]), rel=1e-5)
