"""A trace and a recording are right for networks made of parts, and for rules written as classes."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import neurons, rules
from neurolab_ro.layers import Dense, Feedback, Identity, Scale, Select, Sum

X, D = np.random.default_rng(0).normal(size=(2, 4, 2))


@dataclass(frozen=True)
class Nudge(nl.SampleRule):
    rate: float = 0.1

    @staticmethod
    def update(bias, e, rate):
        bias += rate * e.sum()


@dataclass(frozen=True)
class LooksAgain(nl.SampleRule):
    @staticmethod
    def update(bias, e, forward, forward_arrays):
        bias += e
        forward(forward_arrays)


def part(seed):
    return nl.Network(2, [Dense(2, neurons.tanh)], random_state=seed)


@pytest.mark.parametrize("second", [Dense(1), Dense(2)], ids=["one output each", "unequal branches"])
def test_the_error_is_the_networks_when_a_parallel_ends_it(second):
    net = nl.Network(2, [nl.Parallel(Dense(1, neurons.tanh), second)])
    d = np.hstack([D, D])[:, : net.outputs]
    table = nl.trace(net, rules.Backprop(rate=0.1), X, d)
    y = net(X)[0]
    assert_allclose(table["output"][0], y)
    assert_allclose(table["e"][0], d[0] - y)
    assert_allclose(table["y", 1][0], y[1:])
    assert_allclose(table["δ", 0][0], (1 - y[0] ** 2) * (d[0, 0] - y[0]))
    assert_allclose(table["δ", 1], table["e"][:, 1:])
    assert "output[1]" in table.to_frame()
    assert table.to_latex().isascii()


def test_layers_are_numbered_as_in_the_network_and_frozen_ones_show_no_change():
    net = nl.Network(2, [Select([1, 0]), nl.Parallel(part(1), Identity()), Sum(2), part(2).frozen()])
    table = nl.trace(net, rules.Backprop(rate=0.1), X, D)
    assert table["layer"][:5].tolist() == list(range(len(net.layers)))
    for layer in range(len(net.layers)):
        assert_allclose(table["y", layer][0], net.signal(X, layer, "y")[0])
    assert "output" not in table.columns
    assert [row["layer"] for row in table.start] == [1]
    assert {row["layer"] for row in table.rows if "Δw" in row} == {1}
    through_frozen = table["δ", 4][0] @ net.layers[4].weights
    assert_allclose(table["δ", 1][0], (1 - table["y", 1][0] ** 2) * through_frozen)
    assert_allclose(table["Δw"][0], 0.1 * np.outer(table["δ", 1][0], X[0, ::-1]))


def test_a_sample_rule_on_one_branch_shows_its_layer_and_the_networks_error():
    net = nl.Network(2, [nl.Parallel(part(1).frozen(), Dense(2)), Sum(2), Scale(3)])
    table = nl.trace(net, Nudge(), X, D)
    assert table["layer"].tolist() == [1] * len(X)
    assert_allclose(table["y"][0], net.signal(X, 1, "y")[0])
    assert_allclose(table["output"][0], net(X)[0])
    assert_allclose(table["Δb"][:, 0], 0.1 * table["e"].sum(axis=1))
    nl.train(net, Nudge(), X, D, epochs=1)
    assert_allclose(table.network.parameters, net.parameters)


def test_a_local_rule_behind_a_frozen_part_shows_what_its_layer_receives():
    net = nl.Network(2, [part(1).frozen(), Dense(2)])
    table = nl.trace(net, rules.LMS(rate=0.1), X, D)
    assert_allclose(table["x", 1], part(1)(X))
    assert_allclose(table["e"], D - table["y"])


@pytest.mark.parametrize("first", [Identity(), Feedback(1, outputs=2)], ids=["static", "in a loop"])
def test_a_rule_that_runs_the_network_again_shows_the_signals_from_before_its_update(first):
    net = nl.Network(2, [first, Dense(2)])
    table = nl.trace(net, LooksAgain(), X, D)
    assert_allclose(table["y"][0], net(X)[0])
    assert_allclose(table["e"], table["Δb"])


def test_a_recording_keeps_the_whole_composition():
    net = nl.Network(2, [nl.Parallel(part(1).frozen(), part(2)), Sum(2)])
    first_outputs = net(X)
    recording = nl.Recording()
    nl.train(net, rules.Backprop(), X, D, epochs=3, callbacks=[recording])
    assert_array_equal(recording.network(0)(X), first_outputs)
    assert_array_equal(recording.network(-1)(X), net(X))
    assert_array_equal(recording.network(2).parts[0].parameters, part(1).parameters)
    assert_array_equal(recording.network(0).parts[1].parameters, part(2).parameters)
    thawed = nl.Network(2, [nl.Parallel(part(1), part(2)), Sum(2)])
    with pytest.raises(nl.InputError, match="another network"):
        nl.train(thawed, rules.Backprop(), X, D, callbacks=[recording])


@nl.layer(W=("size", "inputs"))
def squashed(x, W):
    return np.tanh(W @ x)


def test_a_layer_of_equations_shows_the_gradient_for_its_output():
    net = nl.Network(2, [squashed(size=1), nl.layers.Dense(1, bias=False)])
    net.parameters = [0.5, -0.1, 2]
    table = nl.trace(net, rules.Backprop(0.1, loss="absolute"), [[1, 2]], [5])
    slope = 1 - np.tanh(0.3) ** 2
    np.testing.assert_allclose(np.ravel(table["δy", 0]), [2])
    np.testing.assert_allclose(np.ravel(table["ΔW", 0]), 0.1 * 2 * slope * np.array([1, 2]))
    assert r"\delta_y" in table.to_latex()
