"""What a subclass inherits never stands in for a function that it overrides."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules, testing

X = np.random.default_rng(0).uniform(-1, 1, (40, 2))
D = X[:, :1] - 2 * X[:, 1:]


class Doubled(layers.Dense):
    """y = 2·W·x, with no backward function of its own."""

    @staticmethod
    def forward(weights, x, y):
        for j in range(len(y)):
            y[j] = 0.0
            for i in range(len(x)):
                y[j] += 2 * weights[j, i] * x[i]


class DoubledBothWays(Doubled):
    @staticmethod
    def backward(weights, x, d_y, d_weights, d_x):
        for j in range(len(d_y)):
            for i in range(len(x)):
                d_weights[j, i] += 2 * d_y[j] * x[i]
                d_x[i] += 2 * d_y[j] * weights[j, i]


def network(kind):
    net = nl.Network(2, [kind(1, bias=False)])
    net.parameters = [0.5, 0.25]
    return net


def test_its_own_forward_runs_in_batches_and_step_by_step():
    net = network(Doubled)
    expected = X @ [[1.0], [0.5]]
    assert_allclose(net(X), expected)
    assert_allclose(net.run(X)[0], expected)
    assert "Doubled(1" in repr(net)


def test_its_own_forward_runs_under_a_local_rule_and_in_a_trace():
    table = nl.trace(network(Doubled), rules.LMS(rate=0.1), [[1, 2]], [5])
    assert_allclose(table["y"], [[2]])
    assert_allclose(table["Δw"], [[[0.3, 0.6]]])


def test_its_own_backward_gives_every_derivative():
    net = network(DoubledBothWays)
    assert_allclose(net.jacobian(X)[:, 0], 2 * X)
    assert_allclose(net.gradient(X, D), 2 * X.T @ (net(X) - D)[:, 0])
    assert "has the right gradients" in testing.check_layer(DoubledBothWays(2), examples=5)


@pytest.mark.parametrize(
    "rule", [rules.LevenbergMarquardt(), rules.Backprop(0.1), rules.Backprop(0.3, batch_size=None)], ids=repr
)
def test_gradient_rules_train_through_both(rule):
    net = network(DoubledBothWays)
    nl.train(net, rule, X, D, epochs=100)
    assert_allclose(net.parameters, [0.5, -1], atol=1e-5)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda net: nl.train(net, rules.Backprop(), X, D),
        lambda net: nl.train(net, rules.LevenbergMarquardt(), X, D),
        lambda net: nl.trace(net, rules.Adam(), X, D),
        lambda net: net.jacobian(X),
        lambda net: net.gradient(X, D),
    ],
)
def test_an_inherited_backward_is_not_taken_for_the_derivative_of_a_new_forward(attempt):
    with pytest.raises(nl.PartError, match="Doubled has no backward function for its own forward"):
        attempt(network(Doubled))


def test_nor_is_the_slope_of_the_inherited_neuron():
    with pytest.raises(nl.PartError, match="has its own forward"):
        nl.train(network(Doubled), rules.Delta(), X, D)


def test_the_check_asks_for_a_backward_unless_the_layer_says_that_it_has_none():
    class ForwardOnly(Doubled):
        backward = None

    with pytest.raises(testing.CheckFailed, match="written for another"):
        testing.check_layer(Doubled(1), examples=3)
    assert testing.check_layer(ForwardOnly(1), examples=3) == ["fills its output", "only reads its input"]


def test_a_backward_alone_replaces_the_batched_one():
    class Stubborn(layers.Dense):
        @staticmethod
        def backward(d_weights):
            d_weights[0, 0] += 1.0

    assert_array_equal(network(Stubborn).gradient(X, D), [len(X), 0])


def test_cross_entropy_reads_the_probabilities_of_a_softmax_subclass():
    class Squares(layers.Softmax):
        @staticmethod
        def forward(x, y):
            for k in range(2):
                y[k] = x[k] ** 2 / (x[0] ** 2 + x[1] ** 2)

        @staticmethod
        def backward(x, y, d_y, d_x):
            for k in range(2):
                d_x[k] += 2 * x[k] * (d_y[k] - d_y[0] * y[0] - d_y[1] * y[1]) / (x[0] ** 2 + x[1] ** 2)

    net = nl.Network(2, [layers.Dense(2), Squares()], random_state=0)
    expected = -np.log(net(X)[:, 0]).mean()
    rule = rules.Backprop(loss="cross_entropy", batch_size=None)
    history = nl.train(net, rule, X, np.tile([1, 0], (len(X), 1)), epochs=0)
    assert_allclose(history.initial_loss, expected)


@pytest.mark.parametrize(
    ("parent", "setting", "smaller"),
    [
        (layers.DelayLine, [1, 50], {"memory": nl.Memory("x", depth=1)}),
        (layers.DelayLine, [0, 1], {"outputs": 1}),
        (layers.Dense, 3, {"parameters": {"weights": (1, 1), "bias": (3,)}}),
    ],
)
@pytest.mark.compiled
def test_a_layout_too_small_for_the_inherited_forward_is_an_error(parent, setting, smaller):
    class Cramped(parent):
        def layout(self, inputs):
            return replace(super().layout(inputs), **smaller)

        def initial(self, inputs, rng):
            return {}

    with pytest.raises(nl.PartError, match=r"out of bounds.*layout"):
        nl.Network(2, [Cramped(setting)])(X)


def test_a_layout_that_is_large_enough_still_runs():
    class Roomy(layers.DelayLine):
        def layout(self, inputs):
            return replace(super().layout(inputs), memory=nl.Memory("x", depth=9))

    assert_array_equal(nl.Network(1, [Roomy(1)])([1, 2, 3]).ravel(), [0, 1, 2])


@pytest.mark.parametrize("supervised", [False, True])
def test_a_rule_does_not_read_distances_that_a_new_forward_leaves_unfilled(supervised):
    class First(layers.Competitive):
        @staticmethod
        def forward(y):
            y[0] = 1.0

    net = nl.Network(2, [First(2), layers.Dense(1, frozen=True)])
    rule = rules.LVQ1() if supervised else rules.Competitive()
    with pytest.raises(nl.PartError, match="reads v, which the forward function of First does not fill"):
        nl.train(net, rule, X, D if supervised else None)


def test_a_rules_own_update_replaces_the_one_that_its_parent_builds():
    class Counting(rules.MadalineII):
        @staticmethod
        def update(bias):
            bias[0] += 1.0

    net = nl.Network(2, [layers.Dense(1, neurons.signum, start="zeros")])
    nl.train(net, Counting(), X, np.sign(D), epochs=1)
    assert_array_equal(net.parameters, [0, 0, len(X)])


def test_a_subclass_of_an_unsupervised_rule_cannot_read_targets_that_it_never_gets():
    class Taught(rules.Hebb):
        @staticmethod
        def function(x, d, rate):
            return rate * d * x

    with pytest.raises(nl.PartError, match="reads the target"):
        nl.train(network(layers.Dense), Taught(), X)


def test_a_neurons_method_that_would_be_ignored_is_refused():
    class Steeper(nl.Neuron):
        def derivative(self, v):
            return 2 * super().derivative(v)

    with pytest.raises(nl.PartError, match=r"Steeper\.derivative would be ignored"):
        Steeper(neurons.tanh.function, neurons.tanh.slope, (), None)
