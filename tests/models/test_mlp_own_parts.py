"""A student's neuron, layer or rule goes wherever a built-in one does in a multilayer perceptron."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.models import MLPClassifier, MLPRegressor, SOMClassifier
from tests.student import Leaky, Winner, sine


class Gain(nl.Layer):
    def layout(self, inputs):
        return nl.Layout(outputs=inputs, parameters={"gain": (inputs,)})

    @staticmethod
    def forward(gain, x, y):
        for i in range(len(x)):
            y[i] = gain[i] * x[i]

    @staticmethod
    def backward(gain, x, d_y, d_gain, d_x):
        for i in range(len(x)):
            d_gain[i] += d_y[i] * x[i]
            d_x[i] += d_y[i] * gain[i]


@nl.local_rule
def delta(x, e, rate=0.02):
    return rate * e * x


@dataclass(frozen=True)
class SignDescent(GradientRule):
    rate: float = 0.003
    batch_size: int = 16

    @staticmethod
    def change(g, rate):
        return -rate * np.sign(g)


PARTS = [Gain, Winner, sine, delta, SignDescent]
Z = np.random.default_rng(0).uniform(-1, 1, (300, 2))
X = Z * [1000, 0.001] + [5000, 1]
TARGETS = {MLPRegressor: 100 * np.sin(2 * Z[:, 0]) + 30 * Z[:, 1], MLPClassifier: Z[:, 0] > Z[:, 1] ** 2}
SETTINGS = {
    "first layer": {"hidden": [Gain(), 8]},
    "later layer": {"hidden": [8, Gain()]},
    "neuron": {"hidden": 8, "neuron": sine(gain=1.5)},
    "local rule": {"hidden": 30, "rule": delta()},
    "gradient rule": {"hidden": [Gain(), 8], "rule": SignDescent()},
    "no derivative": {"hidden": [layers.Dense(8, neurons.tanh), Winner(60)], "rule": delta()},
    "no bias": {"hidden": [layers.Dense(8, neurons.tanh, bias=False), 8]},
    "frozen": {"hidden": [layers.Dense(20, neurons.tanh, frozen=True), 8]},
}
both_models = pytest.mark.parametrize("kind", TARGETS)
all_settings = pytest.mark.parametrize("settings", SETTINGS.values(), ids=list(SETTINGS))


@both_models
@all_settings
def test_it_is_cloned_fitted_saved_and_trained_on(kind, settings, tmp_path):
    y = TARGETS[kind]
    model = clone(kind(**settings)).fit(X, y)
    assert model.score(X, y) > 0.85
    model.save(tmp_path / "model.npz")
    loaded = nl.load(tmp_path / "model.npz", parts=PARTS)
    assert loaded.get_params() == model.get_params()
    assert_array_equal(loaded.predict(X), model.predict(X))
    before = model.network_.parameters.copy()
    for each in (model, loaded):
        each.partial_fit(X[:100], y[:100])
    assert_array_equal(loaded.network_.parameters, model.network_.parameters)
    assert (model.network_.parameters != before).any()


@both_models
@all_settings
def test_it_learns_from_a_stream_that_begins_with_one_row(kind, settings):
    y = TARGETS[kind]
    model = kind(**settings).partial_fit(X[:1], y[:1], classes=[False, True])
    for _ in range(60):
        model.partial_fit(X, y)
    assert model.score(X, y) > 0.8


@both_models
def test_a_grid_search_chooses_among_layers_and_reaches_the_rule(kind):
    grid = {"hidden": [Gain(), [Gain(), 8]], "rule__rate": [1e-9, 0.003]}
    search = GridSearchCV(kind(rule=SignDescent(), epochs=100), grid, cv=2, error_score="raise")
    assert search.fit(X, TARGETS[kind]).best_params_ == {"hidden": [Gain(), 8], "rule__rate": 0.003}


def test_a_dense_layer_after_another_kind_is_reported_for_the_signals_that_it_sees():
    model = MLPRegressor([Gain(), 4], epochs=5).fit(X, TARGETS[MLPRegressor])
    signal = model.network_.layers[0].gain * (X - X.mean(axis=0)) / X.std(axis=0)
    signal = np.tanh(signal @ model.coefs_[0] + model.intercepts_[0])
    assert_allclose((signal @ model.coefs_[1] + model.intercepts_[1])[:, 0], model.predict(X))


def test_a_first_layer_without_biases_is_reported_in_the_users_units():
    model = MLPRegressor(layers.Dense(4, neurons.tanh, bias=False), epochs=5).fit(X, TARGETS[MLPRegressor])
    signal = np.tanh(X @ model.coefs_[0] + model.intercepts_[0])
    assert_allclose((signal @ model.coefs_[1] + model.intercepts_[1])[:, 0], model.predict(X))


def test_the_weights_of_another_kind_of_layer_are_not_rewritten():
    x = np.column_stack([X, np.ones(len(X))])
    model = MLPRegressor(Winner(5), rule=delta(), epochs=1).fit(x, TARGETS[MLPRegressor])
    weights = model.network_.layers[0].weights.copy()
    assert weights.all()
    model.partial_fit(3 * x, TARGETS[MLPRegressor])
    assert_array_equal(model.network_.layers[0].weights, weights)


@both_models
def test_the_default_rule_says_that_it_needs_a_derivative(kind):
    with pytest.raises(nl.PartError, match="Winner has no backward"):
        kind(Winner(5)).fit(X, TARGETS[kind])


@both_models
@pytest.mark.parametrize("layer", [Leaky(3), layers.Recurrent(3), layers.DelayLine(2)])
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_layer_with_memory_is_sent_to_the_sequence_models(kind, layer, method):
    model = kind([4, layer], rule=rules.Adam())
    with pytest.raises(nl.PartError, match=rf"{type(layer).__name__} has memory.*SequenceMapper"):
        getattr(model, method)(X, TARGETS[kind])
    assert not hasattr(model, "network_")


def test_the_mlp_that_reads_a_map_takes_a_layer_too():
    y = TARGETS[MLPClassifier]
    assert SOMClassifier((5, 5), [Gain(), 8]).fit(X, y).score(X, y) > 0.85
