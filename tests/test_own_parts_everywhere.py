"""A student's neuron, layer or rule goes wherever a built-in one does.

Each part is the student's own version of a built-in one, and so must give the same model. A stand-in that a
host silently ignored would pass that too, so each host must also give another answer than with its defaults.
"""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import control, forecast, layers, models, neurons, rules


@nl.neuron(derivative=lambda v, y: y * (1 - y), active=(-2, 2))
def logistic(v):
    return 1 / (1 + np.exp(-v))


@dataclass(frozen=True)
class Logistic(nl.Layer):
    """A dense layer of logistic neurons, from nothing but the contract."""

    size: int

    def layout(self, inputs):
        return nl.Layout(self.size, {"weights": (self.size, inputs), "bias": (self.size,)})

    def initial(self, inputs, rng):
        return layers.Dense(self.size, neurons.sigmoid).initial(inputs, rng)

    @staticmethod
    def forward(weights, bias, x, y):
        for j in range(len(y)):
            v = bias[j]
            for i in range(len(x)):
                v += weights[j, i] * x[i]
            y[j] = 1 / (1 + np.exp(-v))

    @staticmethod
    def backward(weights, x, y, d_y, d_weights, d_bias, d_x):
        for j in range(len(y)):
            delta = d_y[j] * y[j] * (1 - y[j])
            d_bias[j] += delta
            for i in range(len(x)):
                d_weights[j, i] += delta * x[i]
                d_x[i] += delta * weights[j, i]


@nl.local_rule
def correction(x, e, rate):
    return rate * e * x


@dataclass(frozen=True)
class Descent(nl.GradientRule):
    rate: float
    batch_size: int = 1

    @staticmethod
    def change(g, rate):
        return -rate * g


@dataclass(frozen=True)
class Delegating(nl.Rule):
    """A rule that runs its own epochs."""

    def epochs(self, task):
        return (yield from rules.RecursivePredictionError().epochs(task))


OWN = [logistic, Logistic, correction, Descent, Delegating]
PARTS = {
    # NARX folds a lone Dense layer into its linear part, and trains it otherwise. An Identity stops that.
    "neuron": ({"neuron": logistic}, {"neuron": neurons.sigmoid}),
    "layer": ({"hidden": [Logistic(3)]}, {"hidden": [layers.Dense(3, neurons.sigmoid), layers.Identity()]}),
    "local rule": ({"rule": correction(0.01)}, {"rule": rules.Perceptron(0.01)}),
    "gradient rule": ({"rule": Descent(0.01)}, {"rule": rules.Backprop(0.01)}),
    "rule with epochs": ({"rule": Delegating()}, {"rule": rules.RecursivePredictionError()}),
}

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (80, 2))
U = control.random_steps(300, (-1, 1), (2, 6))
Y = np.zeros(300)
for t in range(1, 300):
    Y[t] = 0.5 * Y[t - 1] + np.tanh(3 * U[t - 1]) + 0.5 * U[t - 1] ** 2 + RNG.normal(0, 0.02)
SEQUENCES = [RNG.normal(k % 2, 1, (8, 1)) for k in range(12)]


def fitter(kind, *data, **fixed):
    def fit(**settings):
        return clone(kind(**{"hidden": 3, "epochs": 5, "random_state": 0} | fixed | settings)).fit(*data)

    return fit


def forecaster(kind):
    fit = fitter(kind, Y, U, y_lags=2, u_lags=[1], members=1)
    return fit, lambda model: model.forecast(10, U[:10]).mean


HOSTS = {
    "MLPRegressor": (fitter(models.MLPRegressor, X, np.sin(3 * X[:, 0])), lambda model: model.predict(X)),
    "MLPClassifier": (
        fitter(models.MLPClassifier, X, X[:, 0] > X[:, 1]),
        lambda model: model.predict_proba(X),
    ),
    "NARX": forecaster(nl.NARX),
    **{name: forecaster(getattr(forecast, name)) for name in ("TDNN", "FIR", "Jordan", "Elman")},
    "SequenceMapper": (fitter(models.SequenceMapper, U, Y), lambda model: model.predict(U)),
    "SequenceClassifier": (
        fitter(models.SequenceClassifier, SEQUENCES, np.arange(12) % 2),
        lambda model: model.predict_proba(SEQUENCES),
    ),
    "identify": (
        lambda **settings: control.identify(u=U, y=Y, order=1, delay=1, **{"hidden": 3} | settings),
        lambda model: model.simulate(U),
    ),
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("host", HOSTS)
def test_a_students_part_does_what_the_built_in_one_does(host, part, tmp_path):
    fit, answer = HOSTS[host]
    own, built_in = PARTS[part]
    model = fit(**own)
    assert_allclose(answer(model), answer(fit(**built_in)), atol=1e-5)
    assert not np.allclose(answer(model), answer(fit()), atol=1e-4)

    model.save(tmp_path / "model.npz")
    assert_array_equal(answer(nl.load(tmp_path / "model.npz", parts=OWN)), answer(model))
