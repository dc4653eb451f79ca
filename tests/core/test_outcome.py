"""A history ends with the trained network's loss, and with advice that is true."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

IRIS, SPECIES = load_iris(return_X_y=True)
ONE_HOT = np.eye(3)[SPECIES]
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
AND = np.array([0.0, 0, 0, 1])
XOR = np.array([0.0, 1, 1, 0])
T = np.linspace(-1, 1, 40)
ONLINE = rules.Backprop(rate=0.1, loss="cross_entropy")


def classifier():
    return nl.Network(4, [layers.Dense(8, neurons.tanh), layers.Dense(3), layers.Softmax()], random_state=0)


def cross_entropy(net):
    return -np.log(net(IRIS)[np.arange(len(IRIS)), SPECIES]).mean()


def mlp(inputs, hidden=neurons.tanh, output=neurons.linear, **options):
    stack = [layers.Dense(4, hidden, **options), layers.Dense(1, output, **options)]
    return nl.Network(inputs, stack, random_state=0)


@pytest.mark.compiled
def test_on_sorted_rows_the_history_ends_with_the_true_loss_and_says_to_shuffle():
    net = classifier()
    history = nl.train(net, ONLINE, IRIS, ONE_HOT, epochs=100)
    assert history.loss[-1] < 0.2
    assert history.final_loss == pytest.approx(cross_entropy(net))
    assert history.final_loss > 1.0
    assert f"to {history.final_loss:.4g} in 100 epochs" in repr(history)
    assert "shuffle=True" in history.advice
    assert "train again" not in repr(history)


@pytest.mark.compiled
def test_following_that_advice_works():
    history = nl.train(
        classifier(), rules.Backprop(0.01, loss="cross_entropy"), IRIS, ONE_HOT, epochs=50, shuffle=True
    )
    assert history.final_loss < 0.3
    assert "shuffle" not in history.advice


def test_the_running_loss_alone_does_not_reach_the_goal():
    history = nl.train(classifier(), ONLINE, IRIS, ONE_HOT, epochs=20, goal=0.3)
    assert history.loss.min() < 0.3
    assert history.stop_reason == "epochs"


@pytest.mark.compiled
def test_a_goal_that_is_reached_holds_for_the_trained_network():
    net = classifier()
    history = nl.train(net, ONLINE, IRIS, ONE_HOT, goal=0.3, shuffle=True, random_state=0)
    assert history.stop_reason == "goal"
    assert cross_entropy(net) <= 0.3


@pytest.mark.parametrize(
    ("stack", "rule"),
    [
        ([layers.Dense(1)], rules.LMS(0.2)),
        ([layers.Dense(1)], rules.NormalisedLMS()),
        ([layers.Dense(1)], rules.Adam(0.1, batch_size=8)),
        ([layers.Dense(1)], rules.RecursivePredictionError()),
        ([layers.Dense(1)], rules.LevenbergMarquardt()),
        ([layers.BSpline()], rules.CellDelta()),
        ([layers.Recurrent(2), layers.Dense(1)], rules.RTRL(0.1)),
    ],
    ids=lambda value: type(value).__name__,
)
@pytest.mark.parametrize("validation", [None, (T, -(T**2))], ids=["last weights", "best weights"])
def test_every_rule_reports_the_loss_of_the_weights_that_are_kept(stack, rule, validation):
    net = nl.Network(1, stack, random_state=0)
    history = nl.train(net, rule, T, T**2, epochs=3, validation=validation)
    assert_allclose(history.final_loss, np.mean((net(T)[:, 0] - T**2) ** 2))


def test_so_does_a_rule_without_a_teacher():
    net = nl.Network(4, [layers.Dense(1, bias=False)], random_state=0)
    history = nl.train(net, rules.Oja(0.001), IRIS, epochs=1)
    assert_allclose(history.final_loss, np.mean((IRIS - net(IRIS) @ net.layers[0].weights) ** 2))


@nl.layer_rule
def rebinding(w, x, e):
    w = w + e[0] * x


@nl.local_rule
def idle(x, e):
    return 0.0 * e * x


def dead_network():
    net = mlp(1, neurons.relu)
    net.layers[0].bias = -5
    return net


def single(inputs, neuron=neurons.linear, bias=True):
    return nl.Network(inputs, [layers.Dense(1, neuron, bias=bias, start="zeros")])


BACKPROP = rules.Backprop(0.1)
LM = rules.LevenbergMarquardt()
MISTAKES = {
    "a rule that returns 0": (single(1), idle(), T, T, "changed no weight"),
    "a rule that rebinds w": (single(1), rebinding(), T, T, "changed no weight.*in place"),
    "a rate of 0": (mlp(1), rules.Backprop(0), T, T, "changed no weight.*rate is 0"),
    "Hebb from zero": (single(1), rules.Hebb(), T, None, "changed no weight.*all zero"),
    "linear layers": (mlp(2, neurons.linear), BACKPROP, CORNERS, XOR, "All the layers are linear"),
    "linear layers, LM": (mlp(1, neurons.linear), LM, T, T**2, "All the layers are linear"),
    "linear hidden layer": (
        mlp(2, neurons.linear, neurons.sigmoid),
        BACKPROP,
        CORNERS,
        XOR,
        "not linearly sep",
    ),
    "a perceptron on XOR": (single(2, neurons.step), rules.Perceptron(), CORNERS, XOR, "not linearly sep"),
    "AND without a bias": (
        single(2, neurons.step, bias=False),
        rules.Perceptron(),
        CORNERS,
        AND,
        "bias=True",
    ),
    "XOR without a bias": (
        single(2, neurons.step, bias=False),
        rules.Perceptron(),
        CORNERS,
        XOR,
        "not linearly sep",
    ),
    "a threshold without a bias": (
        single(1, neurons.sigmoid, bias=False),
        rules.Delta(),
        T + 2,
        T > 0,
        "bias=True",
    ),
    "an intercept without a bias": (single(1, bias=False), rules.LMS(), T, 2 * T + 5, "bias=True"),
    "linear layers without a bias": (mlp(1, neurons.linear, bias=False), LM, T, 2 * T + 5, "bias=True"),
    "large targets": (
        mlp(1, output=neurons.sigmoid),
        BACKPROP,
        T,
        9 * T,
        "-9 to 9, outside.*between 0 and 1",
    ),
    "0 and 1 for signum": (single(1, neurons.signum), rules.Perceptron(), T, T > 0, "only -1 and 1"),
    "zero weights": (mlp(2, start="zeros"), BACKPROP, CORNERS, XOR, "start at zero"),
    "equal weights": (mlp(2, neurons.sigmoid, start="zeros"), BACKPROP, CORNERS, XOR, "start at zero"),
    "dead relus": (dead_network(), BACKPROP, T, T**2, "4 of the 4 relu neurons are dead"),
    "years as inputs": (mlp(1), LM, 2000 + 10 * T, T**2, "saturated.*Scale the inputs"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_advice_names_the_cause_where_more_epochs_would_not_help(name):
    net, rule, x, d, cause = MISTAKES[name]
    history = nl.train(net, rule, x, d, epochs=200)
    assert re.search(cause, history.advice), history
    assert history.advice in repr(history)
    assert "train again" not in repr(history).lower()
    assert ("changed no weight" in history.advice) == ("changed no weight" in cause)


@pytest.mark.parametrize(
    ("net", "rule", "x", "d"),
    [
        (mlp(1), rules.Backprop(0.001), T, np.sin(3 * T)),
        (mlp(1, neurons.relu), rules.Adam(), T, T**2),
        (mlp(1, neurons.linear), rules.Backprop(0.0001), T, 3 * T),
        (single(1, neurons.sigmoid), rules.Delta(0.0001), T, T > 0),
        (single(1, neurons.sigmoid, bias=False), rules.Delta(0.0001), T, T > 0),
        (single(1, bias=False), rules.LMS(0.0001), T, 3 * T + 0.1),
    ],
)
def test_a_run_that_is_only_slow_is_told_to_go_on(net, rule, x, d):
    history = nl.train(net, rule, x, d, epochs=20)
    assert history.advice == "If the loss was still falling, train again to continue."


def test_the_advice_is_about_the_run_whatever_happens_afterwards(tmp_path):
    net, d = mlp(2, neurons.linear), XOR.copy()
    history = nl.train(net, LM, CORNERS, d)
    net.parameters = 9
    d[:] = 0
    history.save(tmp_path / "history.npz")
    for each in history, pickle.loads(pickle.dumps(history)), nl.load(tmp_path / "history.npz"):
        assert "All the layers are linear" in each.advice
        assert each.final_loss == pytest.approx(0.25)


def test_a_history_from_an_older_file_prints_its_last_loss():
    history = nl.load(Path(__file__).parents[1] / "saved" / "MLPRegressor.npz").history_
    assert history.final_loss is None
    assert f"to {history.loss[-1]:.4g}" in repr(history)


@pytest.mark.parametrize(
    "labels",
    [SPECIES, SPECIES[:, None] + 1.0, list(np.array(["a", "b", "c"])[SPECIES])],
    ids=["0-2", "1-3", "text"],
)
def test_class_labels_for_a_softmax_are_named_and_the_advice_works(labels):
    with pytest.raises(
        nl.InputError, match=r"class label.*one-hot.*np\.c_\[labels\] == np\.unique\(labels\)"
    ):
        nl.train(classifier(), rules.Backprop(), IRIS, labels)
    history = nl.train(net := classifier(), ONLINE, IRIS, np.c_[labels] == np.unique(labels), epochs=0)
    assert history.final_loss == pytest.approx(cross_entropy(net))
