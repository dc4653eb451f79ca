"""The history's advice names only causes that are true of a network made of parts."""

from dataclasses import dataclass

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.layers import Dense, Identity, Scale, Select, Sum

T = np.linspace(-1, 1, 40)[:, None]
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR = np.array([[0.0], [1], [1], [0]])
LM = rules.LevenbergMarquardt()


def advice(entries, x, d, rule=LM, weights=None):
    net = nl.Network(x.shape[1], entries, random_state=0)
    if weights is not None:
        net.parameters = weights
    return nl.train(net, rule, x, d, epochs=30).advice


def frozen(layer, weights):
    part = nl.Network(1, [layer])
    part.parameters = weights
    return part.frozen()


def test_a_layer_is_hidden_by_what_it_feeds_and_not_by_its_position():
    twins = Dense(2, neurons.tanh, start="zeros")
    side_by_side = [nl.Parallel(twins, Dense(1))]
    assert "hidden neurons" not in advice(side_by_side, T, np.hstack([T**2, T**2, T]))
    feeding = [nl.Parallel([twins, Scale(2)], Identity()), Dense(1, start="zeros")]
    assert "hidden neurons of layer 0" in advice(feeding, T, T**2)


def test_neurons_that_receive_only_zeros_are_not_said_to_have_the_same_weights():
    entries = [frozen(Dense(1), 0), Dense(3, neurons.tanh, bias=False), Dense(1)]
    assert "same weights" not in advice(entries, T, T)


def test_linear_parts_and_their_connections_are_one_linear_map():
    entries = [Scale(2, offset=1), nl.Parallel(nl.Network(1, [Dense(1)]), Identity()), Sum(2)]
    assert "All the layers are linear" in advice(entries, T, T**2)


@pytest.mark.parametrize(
    "entries",
    [
        [nl.Parallel(frozen(Dense(1, neurons.tanh), [1, 0]), Dense(1)), Sum(2)],
        [frozen(Dense(1, neurons.tanh), [1, 0]), Dense(1)],
        [nl.Network(1, [layers.Feedback(1), Dense(1, start="zeros")]).frozen(), Dense(1)],
    ],
    ids=["a nonlinear branch", "a frozen nonlinear part", "a part with memory"],
)
def test_a_network_with_any_other_part_is_not_called_linear(entries):
    assert "layers are linear" not in advice(entries, T, T**2)


def test_an_offset_serves_as_a_bias():
    assert "bias=True" in advice([Scale(2), Dense(1, bias=False)], T, 2 * T + 5)
    assert "bias" not in advice([Scale(2, offset=1), Dense(1, bias=False)], T, 2 * T + 5)


def test_classes_are_called_inseparable_only_if_no_branch_is_nonlinear():
    output = Dense(1, neurons.sigmoid)
    assert "not linearly separable" in advice([Select([1, 0]), output], CORNERS, XOR)
    nonlinear = nl.Network(2, [Dense(1, neurons.tanh, start="zeros")]).frozen()
    assert "separable" not in advice([nl.Parallel(nonlinear, Identity()), output], CORNERS, XOR)


def test_a_softmax_on_one_branch_does_not_speak_for_the_whole_output():
    entries = [nl.Parallel(Dense(1), [Dense(2), layers.Softmax()])]
    assert "softmax" not in advice(entries, T, np.hstack([9 * T**2, T > 0, T <= 0]))


def test_a_later_scale_widens_the_range_of_the_output():
    assert "outside the range" not in advice(
        [Dense(1, neurons.sigmoid), Scale(20, -10)], T, 9 * np.cos(9 * T)
    )


@pytest.mark.parametrize(
    ("first", "is_blamed"),
    [(Select([0]), True), (Select([1]), False), (nl.Network(2, [Select([0]), Scale(0.001)]), False)],
    ids=["passed on", "dropped", "scaled"],
)
def test_large_inputs_are_blamed_only_if_they_reach_the_saturated_layer(first, is_blamed):
    x = np.hstack([2000 + T, T])
    text = advice([first, Dense(1, neurons.tanh), Dense(1)], x, T**2, weights=[1, 30, 1, 0])
    assert "saturated" in text
    assert ("inputs reach" in text) == is_blamed


def test_the_neurons_of_a_frozen_part_are_not_said_to_be_unable_to_learn():
    dead = nl.Network(1, [Dense(1, neurons.relu)])
    dead.parameters = [1, -5]
    assert "In layer 1, 1 of the 1 relu" in advice([Identity(), dead, Dense(1)], T, T**2)
    assert "dead" not in advice([Identity(), dead.frozen(), Dense(1)], T, T**2)


def test_hebbian_learning_from_zero_is_explained_behind_a_frozen_part():
    entries = [frozen(Dense(1), [1, 0]), Dense(1, start="zeros")]
    assert "all zero" in advice(entries, T, None, rules.Hebb())


def test_a_sample_rule_that_rebinds_its_weights_is_told_to_change_them_in_place():
    @dataclass(frozen=True)
    class Rebinding(nl.SampleRule):
        @staticmethod
        def update(w, x, e):
            w = w + e[0] * x

    assert "update must change w in place" in advice([Dense(1)], T, T, Rebinding())
