"""Networks in series, in parallel and in a loop, held to the same parts run one by one in plain Python."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.layers import DelayLine, Dense, Feedback, Identity, Scale, Select, Sum
from tests.student import Leaky, sine

X = np.random.default_rng(0).uniform(-1, 1, (25, 2))
D = np.sin(2 * X[:, :1]) * X[:, 1:]


def mlp(inputs, outputs, seed, neuron=neurons.tanh, bypass=False):
    return nl.Network(inputs, [Dense(3, neuron), Dense(outputs)], bypass=bypass, random_state=seed)


def loop(seed=4):
    return nl.Network(2, [Feedback(2), mlp(4, 1, seed, bypass=True)])


def tangle():
    """Every way to join: a frozen part, two loops of their own, a shortcut, and a loop around all."""
    branches = nl.Parallel(
        [Select([0, 2]), loop(1)],
        [Select([1, 0]), loop(2).frozen(), Scale(0.5, 0.1)],
        nl.Network(3, [Leaky(1)], random_state=3),
        Select([2]),
    )
    return nl.Network(2, [Feedback(1), branches, Sum(4, [0.3, 0.3, 0.3, 0.1])])


def finite_differences(net, x):
    start = net.parameters.copy()
    columns = []
    for step in 1e-6 * np.eye(len(start)):
        net.parameters = start + step
        above = net(x)
        net.parameters = start - step
        columns.append((above - net(x)) / 2e-6)
    net.parameters = start
    return np.stack(columns, axis=-1)


@pytest.mark.parametrize("bypass", [False, True])
def test_a_series_is_one_network_after_another(bypass):
    first, second = mlp(2, 3, 1, bypass=bypass), mlp(3, 1, 2, bypass=bypass)
    joined = nl.Network(2, [first, second])
    assert_allclose(joined(X), second(first(X)))
    assert_allclose(joined.run(X)[0], second(first(X)))


def test_branches_see_the_same_input_and_lie_side_by_side():
    first, second = mlp(2, 3, 1, bypass=True), loop()
    joined = nl.Network(2, [nl.Parallel(first, Identity(), second)])
    assert_allclose(joined(X), np.hstack([first(X), X, second(X)]))


def test_a_loop_feeds_the_outputs_back():
    body = mlp(4, 1, 4, bypass=True)
    y = [0.0, 0.0]
    for x in X:
        y.append(body([*x, y[-1], y[-2]]).item())
    assert_allclose(loop()(X).ravel(), y[2:])


def test_a_part_with_feedback_keeps_its_own_loop():
    after = mlp(1, 2, 5)
    assert_allclose(nl.Network(2, [loop(), after])(X), after(loop()(X)))


def test_a_bypass_may_leave_from_a_part():
    part = mlp(2, 3, 1)
    joined = nl.Network(2, [part, Dense(1)], bypass=True)
    last = joined.layers[-1]
    assert_allclose(joined(X), np.hstack([part(X), X]) @ last.weights.T + last.bias)


def static():
    branches = nl.Parallel(mlp(2, 1, 1, bypass=True), [Select([1, 1]), Scale([2, -1]), mlp(2, 1, 2).frozen()])
    return nl.Network(2, [Dense(2, neurons.tanh), branches, Sum(2)])


@pytest.mark.parametrize("build", [tangle, static])
def test_derivatives_pass_through_every_kind_of_joint(build):
    net = build()
    jacobian = finite_differences(net, X)
    assert_allclose(net.jacobian(X), jacobian, atol=1e-7)
    assert_allclose(net.gradient(X, D), np.einsum("tk,tkw->w", net(X) - D, jacobian), atol=1e-6)


@pytest.mark.parametrize("build", [tangle, static])
def test_a_levenberg_marquardt_step_solves_for_the_free_weights_only(build):
    net = build()
    start, free = net.parameters.copy(), net.wiring.free()
    jacobian, e = finite_differences(net, X)[:, 0, free], (D - net(X))[:, 0]
    nl.train(net, rules.LevenbergMarquardt(mu=10), X, D, epochs=1)
    step = np.linalg.solve(jacobian.T @ jacobian + 10 * np.eye(free.sum()), jacobian.T @ e)
    assert_allclose((net.parameters - start)[free], step, atol=1e-7)
    assert_array_equal(net.parameters[~free], start[~free])


@pytest.mark.parametrize("rule", [rules.RTRL(1e-9), rules.TemporalBackprop(1e-9)], ids=repr)
def test_online_rules_follow_the_gradient_through_branches_with_filters(rule):
    filters = nl.Parallel(layers.FIR(1, 3, neurons.tanh), [DelayLine([0, 2]), mlp(4, 1, 1, bypass=True)])
    net = nl.Network(2, [Dense(2), filters, layers.FIR(1, 2)])
    start, gradient = net.parameters.copy(), net.gradient(X, D)
    nl.train(net, rule, X, D, epochs=1)
    assert_allclose((start - net.parameters) / 1e-9, gradient, atol=1e-5)


@pytest.mark.parametrize(
    "rule", [rules.LevenbergMarquardt(), rules.Backprop(0.05), rules.Adam(0.05)], ids=repr
)
def test_a_controller_learns_through_a_frozen_plant(rule):
    plant = nl.Network(1, [Dense(1)])
    plant.parameters = [2, 1]
    controller = nl.Network(1, [Dense(1)])
    untrained = controller.parameters.copy()
    joined = nl.Network(1, [controller, plant.frozen()])
    nl.train(joined, rule, X[:, 0], X[:, 0], epochs=300)
    assert_allclose(joined.parts[0].parameters, [0.5, -0.5], atol=1e-3)
    assert_array_equal(joined.parts[1].parameters, [2, 1])
    assert_array_equal(controller.parameters, untrained)


def test_a_local_rule_trains_a_readout_behind_a_frozen_loop():
    joined = nl.Network(2, [loop().frozen(), Dense(1, start="zeros")])
    alone = nl.Network(1, [Dense(1, start="zeros")])
    nl.train(joined, rules.LMS(0.1), X, D, epochs=2)
    nl.train(alone, rules.LMS(0.1), loop()(X), D, epochs=2)
    assert_allclose(joined.parameters[-2:], alone.parameters)


def test_a_branch_has_no_targets_of_its_own():
    net = nl.Network(2, [nl.Parallel(Identity(), Dense(1))])
    with pytest.raises(nl.PartError, match="only the last layer has them"):
        nl.train(net, rules.LMS(), X, np.hstack([X, D]))


def test_the_parts_and_layers_of_a_frozen_network_are_frozen():
    whole = nl.Network(2, [mlp(2, 2, 1), mlp(2, 1, 2)]).frozen()
    assert all(layer.frozen for layer in whole.layers)
    with pytest.raises(nl.InputError, match="Nothing here can learn"):
        nl.train(whole.parts[1], rules.Adam(), X, D)


def test_parts_are_views_of_the_whole():
    joined = nl.Network(2, [mlp(2, 2, 1), nl.Parallel(mlp(2, 1, 2), mlp(2, 1, 3))])
    joined.parts[2].parameters = 0
    assert not joined(X)[:, 1].any()
    assert_allclose(joined.parts[1](joined.parts[0](X)), joined(X)[:, :1])


def test_a_network_can_be_cut_between_its_entries():
    net = nl.Network(2, [DelayLine(2), Dense(3, neurons.tanh), Dense(1)], bypass=True)
    assert_allclose(net.after(0)(net.before(1)(X)), net(X))
    with pytest.raises(nl.InputError, match="bypass would lose its source"):
        net.after(1)
    with pytest.raises(nl.InputError, match="no layers there"):
        net.after(-1)


def test_it_is_saved_copied_and_shown_whole(tmp_path):
    net = tangle()
    net.save(tmp_path / "net.npz")
    for other in nl.load(tmp_path / "net.npz", parts=[Leaky]), deepcopy(net), pickle.loads(pickle.dumps(net)):
        assert_array_equal(other(X), net(X))
        assert_array_equal(other.wiring.free(), net.wiring.free())
        assert repr(other) == repr(net)
    assert "Parallel([Select(" in repr(net)
    assert "]).frozen()" in repr(net)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: nl.Network(3, [mlp(2, 1, 0)]), "takes 2 inputs, but what comes before it gives 3"),
        (lambda: nl.Parallel(), "needs its branches"),
        (lambda: nl.Network(2, [nl.Parallel(Dense(1), "tanh")]), "must be a list of layers"),
        (lambda: nl.Network(2, [nl.Parallel(Dense(1), Dense(2)), Sum(2)]), "equal width"),
        (lambda: nl.Network(2, [Select([2])]), "inputs are 0 to 1"),
        (lambda: nl.Network(2, [Scale([1, 2, 3])]), "one for each input"),
        (lambda: nl.Network(1, [nl.Parallel(*[Identity()] * 4), Sum()]), r"Write Sum\(4\)"),
        (lambda: nl.Network(1, [nl.Parallel(Dense(1), Dense(3)), Sum()]), "equal width"),
        (lambda: nl.Network(1, [Dense(3), Sum()]), "equal width"),
        (lambda: nl.Network(2, [mlp(2, 1, 0), mlp(1, 1, 0)], bypass=True), "must end at a layer"),
        (lambda: nl.Network(2, mlp(2, 1, 0).layers), "belong to another network"),
        (
            lambda: nl.Network(1, [Feedback(1), Dense(1), Dense(1)]).before(2),
            "feedback would lose its source",
        ),
        (lambda: mlp(2, 1, 0).after(2), "the limit is 1"),
        (lambda: mlp(2, 1, 0).before(7), "the limit is 2"),
        (lambda: layers.simplify(nl.Parallel(Identity())), "takes a Network"),
        (lambda: Select([]), "columns is empty"),
        (lambda: Sum(2, [1, 2, 3]), "one number for each"),
        (lambda: nl.train(mlp(2, 1, 0).frozen(), rules.Adam(), X, D), "Nothing here can learn"),
    ],
)
def test_parts_that_do_not_fit_are_refused(build, message):
    with pytest.raises(nl.NeurolabError, match=message):
        build()


@given(st.integers(0, 1000), st.booleans(), st.booleans())
def test_a_simplified_network_computes_the_same(seed, bypass, with_line):
    rng = np.random.default_rng(seed)
    branches = [
        [Select(rng.integers(0, 6, 2)), Scale(rng.normal(size=2), 0.3), mlp(2, 1, seed, bypass=bypass)]
    ]
    branches.append([Dense(2), mlp(2, 1, seed + 1).frozen()])
    branches += [[Identity(), Dense(1, bias=False)]] if with_line else []
    joined = [nl.Parallel(*branches), Sum(len(branches), rng.uniform(0, 0.3, len(branches)))]
    net = nl.Network(2, [DelayLine([0, 1]), Feedback(2), *joined], random_state=seed)
    plain = layers.simplify(net)
    assert [type(layer.description) for layer in plain.layers] == [DelayLine, Feedback, Dense, Dense]
    assert bool(plain.wiring.bypass) == (bypass or with_line)
    assert_allclose(plain(X), net(X), atol=1e-10)


def test_linear_layers_simplify_to_one_that_keeps_only_the_real_connections():
    net = nl.Network(2, [Select([1]), Dense(3), Dense(1)])
    plain = layers.simplify(net)
    assert [layer.mask for layer in plain.layers] == [((False, True),)]
    assert_allclose(plain(X), net(X))


@pytest.mark.parametrize(
    "entries",
    [
        [mlp(2, 2, 0), mlp(2, 1, 1)],
        [nl.Parallel(mlp(2, 1, 0), mlp(2, 1, 1, sine))],
        [Leaky(2), Dense(1)],
        [loop(), Dense(1)],
        [DelayLine(2)],
    ],
)
def test_what_cannot_be_simplified_is_left_as_it_is(entries):
    net = nl.Network(2, entries)
    assert layers.simplify(net) is net


def test_a_fully_connected_result_gains_the_missing_connections_at_zero():
    net = nl.Network(2, [Select([1]), mlp(1, 1, 0)])
    plain = layers.simplify(net, fully_connected=True)
    assert plain.wiring.free().sum() == len(mlp(2, 1, 0, bypass=True).parameters)
    assert_allclose(plain(X), net(X))
