"""A student's neuron, layer or rule goes wherever a built-in one does.

Each part is the student's own version of a built-in one, and so must give the same model. A stand-in that a
host silently ignored would pass that too, so each host must also give another answer than with its defaults.
"""

import re
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import control, forecast, layers, losses, models, neurons, rules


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


@nl.neuron(active=(-2, 2))
def plain_logistic(v):
    return 1 / (1 + np.exp(-v))


@nl.neuron(derivative=lambda v, y: 1 - y * y, active=(-1, 1))
def own_tanh(v):
    return np.tanh(v)


@nl.layer(weights=("size", "inputs"), bias=("size",))
def logistic_equations(x, weights, bias):
    return 1 / (1 + np.exp(-(weights @ x + bias)))


@nl.layer(W=("size", "inputs"), U=("size", "size"), b=("size",))
def elman_equations(x, h, W, U, b):
    return np.tanh(W @ x + U @ h + b)


class DenseTwin(logistic_equations):
    """The student's equations, starting from the weights of the built-in layer."""

    def initial_for(self, input_shape, rng):
        return layers.Dense(self.size, neurons.sigmoid).initial(input_shape[0], rng)


class RecurrentTwin(elman_equations):
    def initial_for(self, input_shape, rng):
        first = layers.Recurrent(self.size, own_tanh).initial(input_shape[0], rng)
        W, U = np.hsplit(first["weights"], [input_shape[0]])
        return {"W": W, "U": U, "b": first["bias"]}


@nl.loss
def own_huber(y, d, delta=0.3):
    clipped = np.clip(d - y, -delta, delta)
    return clipped * (d - y - clipped / 2)


@nl.gradient_rule(state=["previous"])
def heavy_ball(g, previous, rate=0.02, momentum=0.5):
    change = momentum * previous - rate * g
    return change, change


OWN = [logistic, Logistic, correction, Descent, Delegating]
OWN += [plain_logistic, DenseTwin, RecurrentTwin, own_huber, heavy_ball]
ADAM = rules.Adam(0.01)

PARTS = {
    # NARX folds a lone Dense layer into its linear part, and trains it otherwise. An Identity stops that.
    "neuron": ({"neuron": logistic}, {"neuron": neurons.sigmoid}),
    "layer": ({"hidden": [Logistic(3)]}, {"hidden": [layers.Dense(3, neurons.sigmoid), layers.Identity()]}),
    "local rule": ({"rule": correction(0.01)}, {"rule": rules.Perceptron(0.01)}),
    "gradient rule": ({"rule": Descent(0.01)}, {"rule": rules.Backprop(0.01)}),
    "rule with epochs": ({"rule": Delegating()}, {"rule": rules.RecursivePredictionError()}),
    "neuron without a derivative": ({"neuron": plain_logistic}, {"neuron": neurons.sigmoid}),
    "equations": (
        {"hidden": [DenseTwin(3)]},
        {"hidden": [layers.Dense(3, neurons.sigmoid), layers.Identity()]},
    ),
    "loss": (
        {"rule": ADAM.with_settings(loss=own_huber)},
        {"rule": ADAM.with_settings(loss=losses.huber(delta=0.3))},
    ),
    "decorated rule": ({"rule": heavy_ball()}, {"rule": rules.Backprop(0.02, 0.5, batch_size=32)}),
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
    return fitter(kind, Y, U, y_lags=2, u_lags=[1], members=1), forecasts


def forecasts(model):
    """Return the answers of all the ways to run a forecaster, after checking that they agree."""
    mean = model.forecast(10, U[:10]).mean
    simulator = model.start(Y, U)
    assert_allclose([simulator.step(u) for u in U[:10]], mean, atol=1e-9)
    return np.concatenate([mean, model.simulate(U[:20], Y[:5]), model.one_step(Y, U)[-10:]])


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
WITHOUT_MEMORY = ["MLPRegressor", "MLPClassifier", "identify"]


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


@pytest.mark.parametrize("host", [host for host in HOSTS if host not in WITHOUT_MEMORY])
def test_equations_with_a_state_do_what_the_built_in_layer_does(host, tmp_path):
    # Bayesian regularisation has a penalty for each array, and the student has two where the library has one.
    # The sequence classifier spreads the biases of layers that have a tanh `neuron`, so the twin has none.
    fit, answer = HOSTS[host]
    model = fit(hidden=RecurrentTwin(3), rule=ADAM)
    assert_allclose(answer(model), answer(fit(hidden=layers.Recurrent(3, own_tanh), rule=ADAM)), atol=1e-5)
    assert not np.allclose(answer(model), answer(fit(hidden=DenseTwin(3), rule=ADAM)), atol=1e-4)
    model.save(tmp_path / "model.npz")
    assert_array_equal(answer(nl.load(tmp_path / "model.npz", parts=OWN)), answer(model))


@pytest.mark.parametrize("host", WITHOUT_MEMORY)
@pytest.mark.parametrize("layer", [RecurrentTwin(2), layers.GRU(2)], ids=["own", "GRU"])
def test_a_host_of_unrelated_rows_refuses_a_state(host, layer):
    with pytest.raises(nl.PartError, match="has memory"):
        HOSTS[host][0](hidden=layer)


def deep(dropout):
    return [4, layers.LayerNorm(), nl.Residual(layers.Dense(4, neurons.tanh), layers.Dropout(dropout))]


@pytest.mark.parametrize("host", [host for host in HOSTS if host not in ("FIR", "Jordan", "identify")])
def test_dropout_is_on_in_training_and_off_in_the_answers(host, tmp_path):
    fit, answer = HOSTS[host]
    model = fit(hidden=deep(0.3))
    assert not np.allclose(answer(model), answer(fit(hidden=deep(1e-9))), atol=1e-4)
    model.save(tmp_path / "model.npz")
    assert_array_equal(answer(nl.load(tmp_path / "model.npz")), answer(model))
    with pytest.raises(nl.PartError, match="random in training"):
        fit(hidden=deep(0.3), rule=rules.LevenbergMarquardt())


@pytest.mark.parametrize("layer", [layers.LSTM(3), layers.GRU(3)], ids=["LSTM", "GRU"])
@pytest.mark.parametrize("kind", [nl.NARX, forecast.Elman])
def test_a_gated_layer_learns_the_plant(kind, layer):
    model = kind(y_lags=2, u_lags=[1], hidden=layer, members=1).fit(Y[:250], U[:250])
    linear = nl.NARX(y_lags=2, u_lags=[1], hidden=0).fit(Y[:250], U[:250])
    error, linear_error = (np.std(each.forecast(50, U[250:]).mean - Y[250:]) for each in (model, linear))
    assert error < linear_error / 3
    assert "has a memory" in " ".join(model.summary().split())


def test_narx_names_the_layers_that_it_cannot_export():
    model = HOSTS["NARX"][0](hidden=deep(0.3))
    residual = "Residual(Dense(4, tanh), Dropout(rate=0.3))"
    assert residual in " ".join(model.summary().split())
    for export in (model.to_numpy, model.to_matlab, model.to_latex):
        with pytest.raises(nl.PartError, match=re.escape(residual)):
            export()


@pytest.mark.parametrize("host", ["NARX", "Elman", "identify"])
def test_a_forecaster_refuses_a_loss_whose_meaning_it_would_lose(host):
    with pytest.raises(nl.InputError, match="would not give that quantile"):
        HOSTS[host][0](rule=rules.Adam(loss=losses.quantile(level=0.9)))
    with pytest.raises(nl.InputError, match="loss for classes"):
        HOSTS[host][0](rule=rules.Adam(loss="binary_cross_entropy"))
