"""A student's neuron, layer or rule works in every forecaster and sequence model."""

from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import forecast, layers, models, neurons, plots, rules
from neurolab_ro.forecast.composition import compose, member_network
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.member import Design
from neurolab_ro.forecast.preprocessing import preprocess
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stability import excursion, has_stable_linear_part
from neurolab_ro.forecast.stages import Lags
from neurolab_ro.plots.html_report import report
from tests.student import Leaky, Winner, sine

U = np.random.default_rng(0).uniform(-2, 2, 100).repeat(4)
Y = lfilter([0, 0.4], [1, -0.7], np.tanh(2 * U)) + np.random.default_rng(1).normal(0, 0.01, 400)


class Bend(nl.Layer):
    """A layer with no memory, no neuron and no size: y = tanh(gain·x)."""

    def layout(self, inputs):
        return nl.Layout(inputs, {"gain": (inputs,)})

    @staticmethod
    def forward(gain, x, y):
        for i in range(len(x)):
            y[i] = np.tanh(gain[i] * x[i])

    @staticmethod
    def backward(gain, x, y, d_y, d_gain, d_x):
        for i in range(len(x)):
            d_gain[i] += d_y[i] * (1 - y[i] ** 2) * x[i]
            d_x[i] += d_y[i] * (1 - y[i] ** 2) * gain[i]


@nl.local_rule
def delta(x, e, rate=0.01):
    return rate * e * x


@dataclass(frozen=True)
class SignDescent(nl.GradientRule):
    rate: float = 0.003

    @staticmethod
    def change(g, rate):
        return -rate * np.sign(g)


@dataclass(frozen=True)
class RandomSearch(nl.Rule):
    def epochs(self, task):
        measure, weights, free = self.measure(task, task.data), task.network.parameters, task.free()
        loss = measure()
        while True:
            yield {"loss": loss}
            old = weights.copy()
            weights[free] += task.rng.normal(0, 0.03, free.sum())
            if measure() < loss:
                loss = measure()
            else:
                weights[:] = old


PARTS = [sine, Leaky, Winner, Bend, delta, SignDescent, RandomSearch]
SETTINGS = {
    "neuron": {"neuron": sine, "hidden": 3},
    "layer": {"hidden": [3, Bend()]},
    "layer with memory": {"hidden": Leaky(3)},
    "layer without backward": {"hidden": Winner(4), "rule": delta()},
    "local rule": {"hidden": [Leaky(2), 3], "rule": delta()},
    "gradient rule": {"hidden": Leaky(3), "rule": SignDescent()},
    "rule with epochs": {"hidden": 3, "rule": RandomSearch()},
}
CASES = [("NARX", part) for part in SETTINGS]
CASES += zip(["Elman", "Pipelined", "TDNN", "StateSpace", "FIR", "Jordan", "Elman"], SETTINGS, strict=True)


@pytest.mark.parametrize(("kind", "part"), CASES)
def test_a_forecaster_does_everything_with_it(kind, part, tmp_path):
    unfitted = getattr(forecast, kind)(2, 2, members=1, epochs=15, **SETTINGS[part])
    clone(unfitted).fit(Y[:350], U[:350]).save(tmp_path / "model.npz")
    model = nl.load(tmp_path / "model.npz", parts=PARTS)
    assert repr(model) == repr(unfitted) and model.verdict_.has_skill
    assert np.ptp(model.history_.loss) > 0

    future, loop = model.forecast(50, U[350:]), model.start(Y[:350], U[:350])
    assert (future.lower < future.upper).all() and np.std(future.mean - Y[350:]) < 0.5 * Y.std()
    assert_allclose(model.simulate(U, Y[:350])[350:], future.mean)
    assert_allclose([loop.step(u) for u in U[350:]], future.mean)
    assert_allclose(model.one_step(np.r_[Y[:350], future.mean], U)[350:], future.mean)
    assert ("has a memory" in " ".join(model.summary().split())) == (
        kind in ("Elman", "FIR", "Jordan", "Pipelined") or "Leaky" in repr(model)
    )
    model.update(Y[350:360], U[350:360])
    assert_allclose(model.forecast(40, U[360:]).mean, model.simulate(U, Y[:360])[360:], atol=0.02)


@pytest.fixture(scope="module")
def leaky():
    return nl.NARX(2, 2, [Leaky(3), Bend()], trend="level", members=1).fit(Y, U)


@pytest.fixture(scope="module")
def split():
    model = nl.NARX()
    record = Record.from_data(np.c_[Y, np.roll(Y, 3) ** 2], np.c_[U, U[::-1]])
    return preprocess(model, record, Lags().search(record.inputs)).split


def test_closed_loop_training_changes_the_students_layer_but_not_the_features():
    noisy = Y + np.random.default_rng(2).normal(0, 0.05, 400)  # This biases a one-step fit.
    settings = {"hidden": Leaky(3), "trend": "level", "members": 1, "refit": False}
    before, after = (nl.NARX(1, 1, closed_loop=c, **settings).fit(noisy, U).leader_ for c in (False, True))
    assert after.closed_loop and after.error < before.error and has_stable_linear_part(after)
    assert not np.allclose(after.hidden_layers[0].keep, before.hidden_layers[0].keep)
    assert_array_equal(after.network.layers[2].weights, before.network.layers[2].weights)


def test_the_summary_and_the_pictures_name_the_layers(leaky):
    assert "pass through Leaky(size=3), then Bend()" in " ".join(leaky.summary().split())
    labels = " ".join(text.get_text() for text in plots.architecture(leaky).axes[0].texts)
    assert "Leaky" in labels and "memory" in labels and "bypass" in labels
    assert leaky.plot().axes
    assert "Leaky(size=3)" in report(leaky, leaky.forecast(5, U[:5]))


def test_the_stability_checks_see_a_composed_member():
    model = nl.NARX(1, 1, [layers.Dense(1), Bend()], trend="level", members=1)
    member = model.fit(Y, U).leader_
    split = preprocess(model, model.record_, model.stages().features.search(model.record_.inputs)).split
    assert has_stable_linear_part(member) and excursion(split, member) < 2
    explosive = replace(member, network=deepcopy(member.network))
    explosive.network.layers[-1].weights[0, -1] = 1.5
    assert not has_stable_linear_part(explosive) and excursion(split, explosive) > 20


@pytest.mark.parametrize("method", ["to_numpy", "to_matlab", "to_latex"])
def test_an_export_says_why_it_cannot_write_the_layer(leaky, method):
    with pytest.raises(nl.PartError, match=r"this model has Leaky\(size=3\), Bend\(\)"):
        getattr(leaky, method)()


def test_a_dense_layer_is_the_same_as_its_size_and_neuron():
    by_layer = nl.NARX(hidden=[layers.Dense(3, neurons.relu)]).fit(Y, U)
    assert by_layer.to_numpy() == nl.NARX(hidden=3, neuron=neurons.relu).fit(Y, U).to_numpy()


def test_a_frozen_layer_stays_frozen_and_linear_neurons_stay_hidden():
    frozen = nl.NARX(1, 1, layers.Dense(3, neurons.tanh, frozen=True), members=1).fit(Y, U)
    assert frozen.leader_.hidden_layers[0].frozen
    linear = nl.NARX.classic(3, neuron=neurons.linear).fit(Y, U)
    assert [layer.size for layer in linear.leader_.network.layers[2:]] == [3, 1]


@pytest.mark.parametrize("trend", ["level", "drift"])
@pytest.mark.parametrize("has_linear_part", [True, False])
@pytest.mark.parametrize("hidden", [layers.Dense(3, neurons.tanh), Bend()])
def test_a_member_is_its_linear_part_plus_its_scaled_learner(split, hidden, has_linear_part, trend):
    features = Features(split, Design(trend, (1, 3), ((0, 1), (2,)), (1, 2, 3, 4)), has_linear_part)
    learner, scale = nl.Network(7, [hidden, layers.Dense(2)], bypass=True), np.array([0.3, 2])
    examples = features.examples(features.rows)
    expected = split.scaled.z[features.rows] - examples.d + scale * learner(examples.x)
    for network in compose(features, learner, scale), member_network(features, learner, scale):
        assert_allclose(split.scaled.run(network, Runs.single_steps(features.rows)), expected, atol=1e-12)
        assert_allclose(network.after(1)(features.regressors(features.rows)), expected, atol=1e-12)
    assert len(network.layers) == 4 or isinstance(hidden, Bend)


SEQUENCE_CASES = list(
    zip(["jordan", "tdnn", "statespace", "tdnn", "fir", "elman", "fir"], SETTINGS, strict=True)
)


@pytest.mark.parametrize(("kind", "part"), SEQUENCE_CASES)
def test_a_sequence_mapper_learns_with_it(kind, part, tmp_path):
    model = clone(models.SequenceMapper(kind, **SETTINGS[part])).fit(U, Y)
    model.save(tmp_path / "model.npz")
    assert np.std(nl.load(tmp_path / "model.npz", parts=PARTS).predict(U) - Y) < 0.9 * Y.std()


@pytest.mark.parametrize(("kind", "part"), SEQUENCE_CASES)
def test_a_sequence_classifier_learns_with_it(kind, part, tmp_path):
    labels = np.arange(30) % 2
    sequences = list(np.random.default_rng(0).normal(labels[:, None], 0.5, (30, 12)))
    model = clone(models.SequenceClassifier(kind, **SETTINGS[part])).fit(sequences, labels)
    model.save(tmp_path / "model.npz")
    assert nl.load(tmp_path / "model.npz", parts=PARTS).score(sequences, labels) > 0.85


@pytest.mark.parametrize("hidden", [[], 2.5, Leaky, [3, "tanh"]])
def test_a_wrong_hidden_is_explained(hidden):
    for model in forecast.Elman(hidden=hidden), models.SequenceMapper(hidden=hidden):
        with pytest.raises((nl.InputError, nl.PartError), match="hidden"):
            model.fit(Y, U)


def test_an_empty_list_is_a_linear_narx():
    assert {member.hidden for member in nl.NARX(hidden=[]).fit(Y, U).members_} == {0}
    with pytest.raises(nl.InputError, match="closed form"):
        nl.NARX(hidden=[], rule=rules.Adam()).fit(Y, U)
