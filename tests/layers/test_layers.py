import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons


@given(st.sets(st.integers(0, 9), min_size=1), st.integers(1, 3), st.integers(1, 12))
def test_a_delay_line_shifts_its_input(lags, width, rows):
    x, line = np.arange(1.0, 1 + rows * width).reshape(rows, width), layers.DelayLine(lags)
    expected = np.hstack([np.vstack([np.zeros((lag, width)), x])[:rows] for lag in sorted(lags)])
    assert_array_equal(nl.Network(width, [line])(x), expected)
    assert_array_equal(line.taps(x), expected)


@given(st.integers(2, 30), st.integers(1, 6))
def test_nguyen_widrow_gives_each_neuron_the_papers_length(size, inputs):
    layer = nl.Network(inputs, [layers.Dense(size, neurons.tanh)], random_state=0).layers[0]
    length = 0.7 * size ** (1 / inputs)
    assert_allclose(np.linalg.norm(layer.weights, axis=1), length)
    assert_allclose(np.abs(layer.bias).max(), length)


def test_nguyen_widrow_rescales_its_weights_to_the_neurons_active_range():
    def start(neuron):
        return nl.Network(2, [layers.Dense(3, neuron)], random_state=0).layers[0]

    for_tanh = start(neurons.tanh)
    assert_allclose(start(neurons.sigmoid(slope=4)).weights, for_tanh.weights / 2)
    assert_allclose(start(neurons.sigmoid(slope=0)).weights, 2 * for_tanh.weights)
    assert_allclose(start(neurons.saturating_linear).bias, for_tanh.bias / 2 + 0.5)


def test_small_random_starts_are_small_and_repeatable():
    one, same, other = (
        nl.Network(100, [layers.Dense(5)], random_state=seed).parameters for seed in (1, 1, 2)
    )
    assert 0.04 < np.abs(one).max() <= 0.05
    assert_array_equal(one, same)
    assert (one != other).all()


def test_a_mcculloch_pitts_unit_can_be_inhibited():
    unit = nl.Network(2, [layers.McCullochPitts([1, -1], threshold=1)])
    assert_array_equal(unit([[0, 0], [0, 1], [1, 0], [1, 1]]).ravel(), [0, 0, 1, 0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: layers.Dense(0), "at least 1"),
        (lambda: layers.Dense(2, np.tanh), "not a neuron"),
        (lambda: layers.Dense(2, mask=np.ones((2, 2))), r"mask has shape \(2, 2\)"),
        (lambda: layers.DelayLine([-1]), "at least 0"),
        (lambda: layers.Feedback([0]), "at least 1"),
        (lambda: layers.Feedback(1), "feeds back 1 outputs"),
        (lambda: layers.McCullochPitts([1], 1), "1 weights but 3 inputs"),
        (lambda: layers.Dense(1, mask=[[0, 2, 1]]), "table of 0 and 1"),
        (lambda: layers.DelayLine([]), "lags is empty"),
        (lambda: layers.Context(units=4), "4 units but only 3 inputs"),
        (lambda: layers.Pipelined(modules=4), "at least as many inputs"),
        (lambda: layers.Vote(groups=2), "do not make 2 equal groups"),
        (lambda: layers.Mixture(3), "3 experts need"),
        (lambda: layers.BSpline(intervals=200), "additive=True"),
        (lambda: layers.CMAC(tilings=6000), "Lower memory or tilings"),
        (lambda: nl.Network(3, [layers.Dense(2), layers.Affine()]), "f, g and u, not 2"),
        (lambda: layers.Select([]), "columns is empty"),
        (lambda: layers.Select([3]), "names column 3"),
        (lambda: layers.Scale([1, 2]), "one for each input"),
        (lambda: layers.Sum(2), "cannot cut 3 inputs"),
        (lambda: layers.Sum(3, shares=[1]), "each of the 3 branches"),
    ],
)
def test_a_layer_that_cannot_be_is_named(make, message):
    with pytest.raises(nl.NeurolabError, match=message):
        nl.Network(3, [make()])
