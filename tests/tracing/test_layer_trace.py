"""`trace_layer` against plain NumPy, finite differences, and the gradients that training uses."""

import cProfile
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, neurons


@nl.layer(W=("size", "inputs"), U=("size", "size"), b=("size",))
def elman(x, h, W, U, b):
    v = W @ x + U @ h + b
    return np.tanh(v)


def slopes(function, at, step=1e-6):
    at = np.asarray(at, dtype=float)
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + e) - function(at - e)) / (2 * step) for e in nudges], at.shape)


def test_every_number_of_a_small_layer_is_what_the_book_gives():
    net = nl.Network(2, [elman(size=2)])
    W, U, b = net.layers[0].W, net.layers[0].U, net.layers[0].b
    x, h, d = np.array([[1, 2], [0.5, -0.5], [1, 0]])
    v = W @ x + U @ h + b
    y = np.tanh(v)
    delta = (y - d) * (1 - y**2)
    expected = {
        "x": (x, W.T @ delta),
        "W": (W, np.outer(delta, x)),
        "U": (U, np.outer(delta, h)),
        "b": (b, delta),
        "h": (h, U.T @ delta),
        "t1 = W·x": (W @ x, delta),
        "t2 = U·h": (U @ h, delta),
        "t3 = t1 + t2": (W @ x + U @ h, delta),
        "v = t3 + b": (v, delta),
        "y = tanh(v)": (y, y - d),
        "E = ½·Σ (d − y)²": (np.sum((d - y) ** 2) / 2, 1),
    }
    table = nl.trace_layer(net, x, d, state=h)
    assert {step.equation for step in table} == {*expected, "d"}
    for step in table:
        if step.name != "d":
            assert_allclose(step.value, expected[step.equation][0])
            assert_allclose(step.gradient, expected[step.equation][1])
    assert [table[name].kind for name in "xWhdvy"] == [
        "input",
        "parameter",
        "state",
        "target",
        "computed",
        "result",
    ]
    assert table["d"].gradient is None
    assert "v = t3 + b" in repr(table)


@nl.layer(W=(3, "inputs"))
def overlapping(x, W, nudges):
    nudges = dict(nudges)
    whole = W @ x + np.array(nudges.get("whole", 0))
    head = (whole[:2] + np.array(nudges["head"])) if "head" in nudges else whole[:2]
    tail = (whole[1:] + np.array(nudges["tail"])) if "tail" in nudges else whole[1:]
    turned = (W.T + np.array(nudges["turned"])) if "turned" in nudges else W.T
    return np.sin(head) * tail + turned @ whole


@pytest.mark.parametrize("name", ["whole", "head", "tail", "turned"])
def test_views_that_overlap_each_have_a_gradient_of_their_own(name):
    net = nl.Network(2, [overlapping(nudges=())])
    x = np.array([0.7, -1.2])

    def error(nudge):
        return overlapping.equations(x, net.layers[0].W, {name: nudge}).sum()

    table = nl.trace_layer(net, x)
    assert_allclose(table[name].gradient, slopes(error, 0 * table[name].value), atol=1e-7)
    assert [table[view].formula for view in ("head", "tail", "turned")] == ["whole[0:2]", "whole[1:3]", "Wᵀ"]
    assert_allclose(table["tail"].value, table["whole"].value[1:])


NETWORKS = {
    "bypass": lambda: nl.Network(3, [layers.Dense(2, neurons.tanh), layers.Dense(2)], bypass=True),
    "gated": lambda: nl.Network(2, [layers.LSTM(2), layers.GRU(3), layers.Dropout(), layers.Dense(1)]),
    "loop": lambda: nl.Network(2, [layers.Feedback([1, 2], 1), layers.Dense(1, neurons.sigmoid)]),
    "residual": lambda: nl.Network(2, [nl.Residual(layers.Dense(2, neurons.tanh)), layers.Dense(1)]),
    "images": lambda: nl.Network(
        (2, 5, 5), [layers.Conv2D(2, 3, neurons.tanh, padding=1), layers.MaxPool2D(2), layers.Dense(2)]
    ),
    "tokens": lambda: nl.Network((3, 4), [layers.TransformerBlock(heads=2), layers.Softmax()]),
}


@pytest.mark.parametrize("abridged", [True, False])
@pytest.mark.parametrize("name", NETWORKS)
def test_each_layer_of_a_network_has_its_signals_and_its_share_of_the_gradient(name, abridged):
    net = NETWORKS[name]()
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1, *net.input_shape))
    d = rng.normal(size=(1, *net.output_shape))
    gradient = net.gradient(x, d)
    for k, place in enumerate(net.wiring.places):
        table = nl.trace_layer(net, x[0], d[0], layer=k, abridged=abridged)
        assert_allclose(table["y"].value.ravel(), net.signal(x, k, "y").ravel(), atol=1e-12)
        assert_allclose(table["E"].value, np.sum((net(x) - d) ** 2) / 2)
        for parameter in place.parameters:
            assert_allclose(table[parameter].gradient, place.view(parameter, gradient), atol=1e-12)


def test_a_later_time_step_starts_from_the_state_that_run_gives():
    net = nl.Network(2, [layers.LSTM(2)])
    x = np.random.default_rng(0).normal(size=(4, 2))
    _, state = net.run(x[:3])
    table = nl.trace_layer(net, x[3], state=state)
    assert_allclose(np.append(table["y"].value, table["next_c"].value), net.run(x)[1])
    by_state = slopes(lambda nudged: net.run(x[3:], nudged)[0].sum(), state)
    assert_allclose(np.append(table["h"].gradient, table["c"].gradient), by_state, atol=1e-8)
    assert table["v_forget"].formula.endswith("[1]")


def test_a_neuron_and_a_loss_are_followed_step_by_step():
    swish = nl.neuron(lambda v: v / (1 + np.exp(-v)))
    table = nl.trace_layer(swish, 1.5)
    assert [step.formula for step in table if step.operands] == ["−v", "exp(t1)", "1 + t2", "v / t3"]
    assert_allclose(table["v"].gradient, slopes(lambda v: v / (1 + np.exp(-v)), 1.5))
    table = nl.trace_layer(nl.losses.huber, [1, 3], [0.5, 0])
    assert_allclose(table["E"].value, 0.125 + 2.5)
    assert_allclose(table["y"].gradient, [0.5, 1])


def test_parameters_may_have_the_names_of_the_targets_and_the_loss():
    clashing = nl.layer(E=(2,), d=(2,), t1=(2,))(lambda x, E, d, t1: (E * x + d) * t1)
    table = nl.trace_layer(clashing(), [1, 2], [0, 0])
    assert len({step.name for step in table}) == len(table)
    assert table["E_2"].formula == "½·Σ (d_2 − y)²"


def test_an_abridged_formula_keeps_its_brackets():
    bracketed = nl.layer(a=(2,))(lambda x, a: (x - (a - 1)) / (x * a) ** 2)
    assert nl.trace_layer(bracketed(), [1, 2], abridged=True)["y"].formula == "(x − (a − 1)) / (x ⊙ a)²"


def test_a_profiler_is_left_alone_and_none_is_left_behind():
    before = sys.getprofile()
    nl.trace_layer(elman(size=2), [1, 2])
    assert sys.getprofile() is before
    with cProfile.Profile():
        running = sys.getprofile()
        nl.trace_layer(elman(size=2), [1, 2])
        assert sys.getprofile() is running


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((nl.Network(2, [layers.Dense(1)]), np.ones((3, 2))), {}, "one sample"),
        ((layers.Dense(1), [1, 2], [1, 2]), {}, "one sample"),
        ((layers.Dense(1), [1, np.nan]), {}, "NaN"),
        ((layers.Dense(1), []), {}, "empty"),
        ((layers.Dense(1), [1, 2]), {"layer": 1}, "layer"),
        ((layers.GRU(2), [1]), {"state": [1]}, "state"),
        ((layers.Dense(1, neurons.step), [1]), {}, "no derivative"),
        ((layers.Competitive(2), [1]), {}, "no equations"),
        ((layers.Embedding(3, 2), [7]), {}, "whole numbers"),
        ((nl.losses.huber, [1]), {}, "targets"),
        ((neurons.tanh, 1, 1), {}, "no targets"),
        ((np.tanh, [1]), {}, "Give a Network"),
    ],
)
def test_bad_input_is_explained(arguments, options, message):
    with pytest.raises(nl.NeurolabError, match=message):
        nl.trace_layer(*arguments, **options)
