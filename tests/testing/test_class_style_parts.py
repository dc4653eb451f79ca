"""The checks work on rules and layers that a student writes as subclasses."""

from dataclasses import dataclass

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, neurons, testing


@dataclass(frozen=True)
class Widrow(nl.SampleRule):
    rate: float = 0.1

    @staticmethod
    def update(weights, x, e, rate):
        for j in range(len(e)):
            for i in range(len(x)):
                weights[j, i] += rate * e[j] * x[i]


@dataclass(frozen=True)
class Centring(nl.SampleRule):
    supervised = False

    @staticmethod
    def update(bias, y):
        for j in range(len(y)):
            bias[j] -= 0.1 * y[j]


@dataclass(frozen=True)
class Momentum(nl.GradientRule):
    rate: float = 0.02
    running = ("velocity",)

    @staticmethod
    def change(g, i, velocity, rate):
        velocity[i] = 0.5 * velocity[i] - rate * g
        return velocity[i]


class Rebinding(nl.SampleRule):
    @staticmethod
    def update(w, e):
        w = w + e[0]


class Idle(nl.GradientRule):
    @staticmethod
    def change(g):
        return 0.0 * g


class Uphill(nl.GradientRule):
    @staticmethod
    def change(g):
        return 0.01 * g


class Unfinished(nl.SampleRule):
    pass


class UnfinishedDescent(nl.GradientRule):
    pass


class UpdateWithSelf(nl.SampleRule):
    def update(self, w): ...


class ChangeWithSelf(nl.GradientRule):
    def change(self, g): ...


class UnknownName(nl.SampleRule):
    @staticmethod
    def update(w, speed): ...


@pytest.mark.parametrize(
    ("rule", "laws"),
    [
        (Widrow(), [testing.reduces_error, testing.rests_when_right]),
        (Centring(), []),
        (Momentum(), [testing.reduces_error, testing.rests_when_right]),
    ],
    ids=["supervised", "unsupervised", "gradient"],
)
def test_a_right_rule_passes(rule, laws):
    assert testing.check_rule(rule, laws, examples=10)[-1] == "learns"


def test_a_rule_is_checked_on_a_composed_network():
    features = nl.Network(4, [layers.Dense(2, neurons.tanh)]).frozen()
    composed = [features, nl.Parallel(layers.Dense(2), layers.Identity()), layers.Sum(2)]
    assert testing.check_rule(Widrow(), [testing.reduces_error], layers=composed, examples=10)[-1] == "learns"


@pytest.mark.parametrize(
    ("rule", "message"),
    [(Rebinding(), "update must make the change in place"), (Idle(), "change must return the change")],
)
def test_a_rule_that_learns_nothing_is_told_how_its_own_kind_does(rule, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_rule(rule, examples=5)


def test_a_rule_that_climbs_the_gradient_fails():
    with pytest.raises(testing.CheckFailed, match='"reduces error"'):
        testing.check_rule(Uphill(), [testing.reduces_error], layers=[layers.Dense(1)], inputs=1)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Unfinished(), "^Unfinished needs a static method update"),
        (UnfinishedDescent(), "^UnfinishedDescent needs a static method change"),
        (UpdateWithSelf(), "^UpdateWithSelf.update must be a @staticmethod"),
        (ChangeWithSelf(), "^change must be a @staticmethod"),
        (UnknownName(), "UnknownName names 'speed'"),
    ],
)
def test_a_malformed_rule_is_blamed_and_not_the_network(rule, message):
    with pytest.raises(nl.PartError, match=message):
        testing.check_rule(rule)


@dataclass(frozen=True)
class Elementwise(nl.NeuronLayer):
    neuron: nl.Neuron

    def layout(self, inputs):
        return nl.Layout(inputs, {"gain": (inputs,)}, work={"v": inputs})

    @staticmethod
    def forward(gain, activation, neuron_settings, x, v, y):
        for i in range(len(x)):
            v[i] = gain[i] * x[i]
            y[i] = activation(v[i], *neuron_settings)

    @staticmethod
    def backward(gain, derivative, neuron_settings, x, v, y, d_y, d_gain, d_x):
        for i in range(len(x)):
            d_v = d_y[i] * derivative(v[i], y[i], *neuron_settings)
            d_gain[i] += d_v * x[i]
            d_x[i] += d_v * gain[i]


@nl.neuron(derivative=lambda v, y, frequency: frequency * np.cos(frequency * v))
def wave(v, frequency=1.0):
    return np.sin(frequency * v)


@nl.neuron(derivative=lambda v, y: 1 - y)
def wrong_tanh(v):
    return np.tanh(v)


@pytest.mark.parametrize("neuron", [neurons.tanh, wave(frequency=3)], ids=repr)
def test_a_layer_of_neurons_passes(neuron):
    assert "has the right gradients" in testing.check_layer(Elementwise(neuron), examples=10)


def test_a_layer_of_neurons_fails_with_a_wrong_derivative():
    with pytest.raises(testing.CheckFailed, match="finite differences give"):
        testing.check_layer(Elementwise(wrong_tanh), inputs=1)


@pytest.mark.parametrize("layer", [Elementwise(neurons.step), layers.Dense(1, neurons.step)], ids=repr)
def test_without_a_derivative_only_the_forward_laws_apply(layer):
    laws = testing.check_layer(layer, examples=5)
    assert "fills its output" in laws
    assert "has the right gradients" not in laws
