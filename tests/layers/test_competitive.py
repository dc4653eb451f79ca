import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import neurolab_ro as nl
from neurolab_ro import layers, rules
from neurolab_ro.engine.distances import nearest_prototypes


@given(st.integers(0, 1000), st.integers(1, 40), st.integers(1, 20))
def test_the_nearest_wins_and_a_tie_goes_to_the_first(seed, size, inputs):
    rng, net = np.random.default_rng(seed), nl.Network(inputs, [layers.Competitive(size)])
    w, x = 1e9 + rng.integers(3, size=(size, inputs)), 1e9 + rng.integers(3, size=(30, inputs))
    net.layers[0].weights, squares = w, cdist(x, w, "sqeuclidean")
    assert_array_equal(net(x), np.eye(size)[squares.argmin(axis=1)])
    assert_array_equal(nearest_prototypes(w, x), (squares.argmin(axis=1), squares.min(axis=1)))


@pytest.mark.parametrize(("shape", "topology", "most", "pairs"), [
    (5, "line", 2, 4), ((4, 5), "grid", 4, 31), ((4, 5), "hexagonal", 6, 43),
])  # fmt: skip
def test_each_topology_has_its_neighbours_one_apart(shape, topology, most, pairs):
    layer = layers.Competitive(shape, topology)
    assert (np.bincount(layer.neighbours.ravel()).max(), len(layer.neighbours)) == (most, pairs)
    assert_allclose(layer.u_matrix(3 * layer.positions), np.full(shape, 3.0))


def test_the_u_matrix_rises_at_a_gap():
    assert_allclose(layers.Competitive(4).u_matrix(np.array([[0.0], [1], [9], [11]])), [1, 4.5, 5, 2])


@pytest.mark.parametrize(
    "settings", [(0,), (2.5,), ((2, 2, 2),), ((2, 2), "line"), (4, "hexagonal"), (4, "ring")]
)
def test_a_bad_shape_is_refused(settings):
    with pytest.raises(nl.InputError):
        layers.Competitive(*settings)


def test_an_overflow_or_a_wrong_width_is_an_error_and_not_a_winner():
    with pytest.raises(nl.DivergenceError):
        nl.Network(1, [layers.Competitive(2)])([1e200])
    with pytest.raises(nl.InputError, match="overflows"):
        nearest_prototypes(np.zeros((2, 1)), np.array([[1e200]]))
    with pytest.raises(nl.InputError, match="width"):
        nearest_prototypes(np.zeros((2, 1)), np.zeros((2, 3)))


def test_backpropagation_trains_the_layer_after_it():
    net = nl.Network(1, [layers.Competitive(2), layers.Dense(1, bias=False)], random_state=0)
    net.layers[0].weights = [0, 10]
    nl.train(net, rules.Backprop(0.5), [1, 9], [3, 7], epochs=50)
    assert_allclose(net.parameters, [0, 10, 3, 7])
