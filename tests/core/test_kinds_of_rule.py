"""Each kind of rule, written as a student would, beside the same updates in plain NumPy."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (40, 2))
D = RNG.uniform(-1, 1, (40, 1))


@dataclass(frozen=True)
class Steepest(nl.GradientRule):
    rate: float = 0.1
    batch_size: int | None = None

    @staticmethod
    def change(g, rate):
        return -rate * g


@pytest.mark.parametrize(
    ("hidden", "batch_size"),
    [(3, 1), (3, 7), (3, None), (200, 16)],
    ids=["online", "small", "whole", "blocks"],
)
def test_every_size_of_batch_descends_the_mean_gradient(hidden, batch_size):
    net, twin = (nl.Network(2, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)]) for _ in range(2))
    rule = Steepest(lambda t: 0.01 / (1 + t), batch_size, weight_decay=0.1)
    nl.train(net, rule, X, D, epochs=1)
    size = batch_size or len(X)
    for start in range(0, len(X), size):
        x, d = X[start : start + size], D[start : start + size]
        twin.parameters -= 0.01 / (1 + start) * (twin.gradient(x, d) / len(x) + 0.1 * twin.parameters)
    assert_allclose(net.parameters, twin.parameters, atol=1e-12)


@dataclass(frozen=True)
class Chase(nl.SampleRule):
    """Moves the first layer's biases by the error of the whole network."""

    rate: float = 0.1

    @staticmethod
    def update(bias, e, rate):
        for j in range(len(bias)):
            bias[j] += rate * e[0]


@pytest.mark.parametrize("front", [layers.Identity(), layers.Feedback(1)], ids=repr)
def test_a_sample_rule_sees_the_answer_of_the_whole_network(front):
    net, twin = (nl.Network(2, [front, layers.Dense(2, neurons.tanh), layers.Dense(1)]) for _ in range(2))
    nl.train(net, Chase(), X, D, epochs=1, layer=1)
    state = None
    for x, d in zip(X, D, strict=True):
        y, state = twin.run([x], state)
        twin.layers[1].bias += 0.1 * (d - y).item()
    assert_allclose(net.parameters, twin.parameters)


def test_real_time_learning_of_a_stream_in_pieces_is_that_of_the_whole():
    signal = np.sin(np.arange(60) / 3)
    whole, in_pieces = nl.models.PipelinedPredictor(2), nl.models.PipelinedPredictor(2)
    expected = whole.adapt(signal)
    assert_allclose(np.concatenate([in_pieces.adapt(signal[:17]), in_pieces.adapt(signal[17:])]), expected)


@pytest.mark.parametrize("rule", [Steepest(), rules.LevenbergMarquardt(mu=1, mu_decrease=1)], ids=repr)
def test_a_batch_rule_goes_on_from_weights_that_a_callback_has_set(rule):
    net, fresh = (nl.Network(2, [layers.Dense(1, start="zeros")]) for _ in range(2))

    def reset_once(network, history):
        if history.epochs == 1:
            network.parameters = 0

    nl.train(net, rule, X, D, epochs=2, callbacks=[reset_once])
    nl.train(fresh, rule, X, D, epochs=1)
    assert_allclose(net.parameters, fresh.parameters)


@pytest.mark.parametrize(
    ("kind", "message"),
    [(nl.Rule, "method epochs"), (nl.SampleRule, "method update"), (nl.GradientRule, "method change")],
)
def test_a_rule_that_lacks_its_one_method_is_told_which(kind, message):
    class Unfinished(kind):
        pass

    with pytest.raises(nl.PartError, match=f"Unfinished needs a .*{message}"):
        nl.train(nl.Network(2, [layers.Dense(1)]), Unfinished(), X, D)


def test_a_setting_is_changed_in_a_new_rule():
    rule = Steepest()
    assert rule.with_settings(rate=0.5) == Steepest(0.5)
    assert rule.rate == 0.1
    with pytest.raises(nl.InputError, match="no setting 'speed'"):
        rule.with_settings(speed=1)


@dataclass(frozen=True)
class Elementwise(nl.NeuronLayer):
    neuron: nl.Neuron

    def layout(self, inputs):
        return nl.Layout(inputs)

    @staticmethod
    def forward(activation, neuron_settings, x, y):
        for i in range(len(x)):
            y[i] = activation(x[i], *neuron_settings)


def test_a_students_layer_can_call_any_neuron():
    assert_allclose(nl.Network(2, [Elementwise(neurons.sigmoid(slope=3))])(X), 1 / (1 + np.exp(-3 * X)))
    assert_array_equal(nl.Network(2, [Elementwise(neurons.step)])(X), X >= 0)


def test_a_sample_rule_is_not_given_the_error_of_another_branch():
    net = nl.Network(2, [nl.Parallel(layers.Dense(1), layers.Dense(1))])
    with pytest.raises(nl.PartError, match="gives only some of them"):
        nl.train(net, Chase(), X, np.hstack([D, -D]), layer=1)


def test_epochs_of_your_own_cannot_change_frozen_weights():
    class Careless(nl.Rule):
        def epochs(self, task):
            while True:
                yield {"loss": 1.0}
                task.network.parameters += 1

    net = nl.Network(2, [layers.Dense(2, frozen=True), layers.Dense(1)])
    frozen = net.layers[0].weights.copy()
    with pytest.raises(nl.PartError, match=r"task\.free\(\)"):
        nl.train(net, Careless(), X, D)
    assert_array_equal(net.layers[0].weights, frozen)


def returns_text(self, task):
    yield {"loss": 1.0}
    return "done"


@pytest.mark.parametrize(
    ("epochs", "message"),
    [
        (lambda self, task: {"loss": 1.0}, "must be a generator"),
        (lambda self, task: (yield 1.0), "must yield a dictionary"),
        (lambda self, task: (yield {"error": 1.0}), "must yield a dictionary"),
        (returns_text, "member of nl.StopReason"),
    ],
)
def test_a_slip_in_epochs_of_your_own_is_explained(epochs, message):
    rule = type("Mine", (nl.Rule,), {"epochs": epochs})()
    with pytest.raises(nl.PartError, match=message):
        nl.train(nl.Network(2, [layers.Dense(1)]), rule, X, D)


def test_epochs_of_your_own_may_simply_end():
    rule = type("Once", (nl.Rule,), {"epochs": lambda self, task: (yield {"loss": 1.0})})()
    assert nl.train(nl.Network(2, [layers.Dense(1)]), rule, X, D).stop_reason == "finished"


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"rate": 0.1, "change": staticmethod(lambda g, rate: -rate * g)}, "needs @dataclass"),
        ({"change": lambda self, g: -g}, "@staticmethod"),
        ({"running": "speed", "change": staticmethod(lambda g: -g)}, "with the comma"),
        pytest.param({"change": staticmethod(lambda g: None)}, "returns nothing", marks=pytest.mark.compiled),
    ],
)
def test_a_slip_in_a_gradient_rule_is_explained(members, message):
    rule = type("Mine", (nl.GradientRule,), members)()
    with pytest.raises(nl.PartError, match=message):
        nl.train(nl.Network(2, [layers.Dense(1)]), rule, X, D)


def rebinds(x, y):
    y = 2 * x  # noqa: F841


def ignores_the_settings(activation, x, y):
    y[0] = activation(x[0])


@pytest.mark.parametrize(
    ("forward", "neuron", "message"),
    [
        (rebinds, neurons.tanh, "fill y in place"),
        (ignores_the_settings, neurons.sigmoid(slope=5), "ignore its neuron's settings"),
        (ignores_the_settings, np.tanh, "is not a neuron"),
        pytest.param(lambda x, y: 2 * x, neurons.tanh, "returns an array", marks=pytest.mark.compiled),
    ],
)
def test_a_slip_in_a_layer_is_explained(forward, neuron, message):
    layer = type("Mine", (Elementwise,), {"forward": staticmethod(forward)})(neuron)
    with pytest.raises(nl.PartError, match=message):
        nl.Network(2, [layer])(X)
