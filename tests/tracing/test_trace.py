from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

X, D = np.random.default_rng(0).normal(size=(2, 5, 2))


@nl.layer_rule(state={"seen": lambda: 0.0})
def averaged(w, x, e, seen):
    seen[0] += 1
    for i in range(len(x)):
        w[0, i] += e[0] * x[i] / seen[0]


def unit():
    return nl.Network(2, [layers.Dense(1, bias=False, start="zeros")])


def mlp():
    return nl.Network(2, [layers.Dense(3, neurons.tanh), layers.Dense(2)], random_state=0)


def by_hand():
    return nl.trace(unit(), averaged(), [[1, 2], [1, 0]], [1, 4])


def test_a_layer_rule_prints_the_table_worked_by_hand():
    assert [line.split() for line in str(by_hand()).replace("[", "").replace("]", "").splitlines()[2:]] == [
        ["0", "0", "0"],
        ["1", "0", "1", "2", "0", "0", "1", "1", "1", "2", "1", "2", "1"],
        ["1", "1", "1", "0", "1", "1", "4", "3", "1.5", "0", "2.5", "2", "2"],
    ]


def test_the_exports_hold_the_same_numbers():
    table = by_hand()
    frame, latex = table.to_frame(), table.to_latex()
    assert " ".join(frame) == "epoch sample x[0] x[1] v y d e Δw[0] Δw[1] w[0] w[1] seen"
    assert frame.iloc[1].tolist() == [1, 1, 1, 0, 1, 1, 4, 3, 1.5, 0, 2.5, 2, 2]
    assert latex.isascii()
    assert r"$\Delta w$" in latex
    assert "2.5 & 2" in latex
    assert table._repr_html_().count("<tr>") == 4


def test_backpropagation_shows_the_textbooks_deltas():
    net = mlp()
    table, (hidden, output) = nl.trace(net, rules.Backprop(rate=0.1), X, D), net.layers
    h = np.tanh(hidden.weights @ X[0] + hidden.bias)
    e = D[0] - output.weights @ h - output.bias
    delta = (1 - h**2) * (e @ output.weights)
    assert_allclose(table["y", 0][0], h)
    assert_allclose(table["δ", 1][0], e)
    assert_allclose(table["δ", 0][0], delta)
    assert_allclose(table["Δw", 0][0], 0.1 * np.outer(delta, X[0]))
    assert table.to_frame()["δ[2]"].isna().tolist() == [False, True] * 5
    with pytest.raises(nl.InputError, match="Choose one"):
        table["δ"]


@pytest.mark.parametrize(
    ("rule", "updates"),
    [
        (rules.Backprop(rules.InverseTime(0.1, 3), momentum=0.5), 10),
        (rules.Backprop(batch_size=2), 6),
        (rules.Backprop(batch_size=None), 2),
        (rules.LevenbergMarquardt(), 2),
    ],
)
@pytest.mark.parametrize("layer", [None, 1])
def test_a_trace_ends_where_training_does_and_changes_nothing(rule, updates, layer):
    net, options = mlp(), {"layer": layer, "shuffle": True, "random_state": 1}
    nl.train(net, rule, X, D, epochs=1, **options)
    before = deepcopy(net)
    table = nl.trace(net, rule, X, D, epochs=2, **options)
    assert_array_equal(net.parameters, before.parameters)
    nl.train(net, rule, X, D, epochs=2, **options)
    assert_allclose(table.network.parameters, net.parameters)
    assert len(table["w", 1]) == updates
    assert_allclose(before.layers[1].weights + table["Δw", 1].sum(axis=0), net.layers[1].weights)


def test_a_long_trace_prints_its_ends_and_an_endless_one_is_refused():
    table = nl.trace(unit(), averaged(), X, D[:, 0], epochs=100)
    assert len(table.to_frame()) == 500
    assert len(str(table).splitlines()) < 70
    assert "60 of 500 rows" in str(table)
    with pytest.raises(nl.InputError, match="Trace fewer"):
        nl.trace(unit(), averaged(), X, D[:, 0], epochs=10**9)


def test_a_diverging_run_is_shown_as_far_as_it_got():
    table = nl.trace(mlp(), rules.Backprop(rate=100), X, D, epochs=50)
    assert 0 < len(table) < 500
    assert "diverged" in str(table)


def test_no_epochs_leave_only_the_start():
    table = nl.trace(mlp(), rules.Backprop(), X, D, epochs=0)
    assert table.to_frame().empty
    assert str(table).split()[:4] == ["epoch", "layer", "w", "b"]


def test_a_recording_follows_one_network_through_several_runs():
    net, recording, seen = mlp(), nl.Recording(every=2), []
    with pytest.raises(nl.InputError, match="empty"):
        recording.network(0)
    for _ in range(2):
        callbacks = [recording, lambda net, _: seen.append(net.parameters.copy())]
        nl.train(net, rules.Backprop(), X, D, epochs=3, callbacks=callbacks)
    assert recording.epochs.tolist() == [0, 2, 4, 6]
    assert_array_equal(recording.parameters, seen[1::2])
    assert_array_equal(recording.network(0).parameters, mlp().parameters)
    with pytest.raises(nl.InputError, match="another network"):
        nl.train(unit(), averaged(), X, D[:, 0], callbacks=[recording])
