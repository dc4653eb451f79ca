"""One contract for every public model: the right result or a clear error, and copies that work."""

import pickle
import warnings
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, is_regressor

import neurolab_ro as nl
from neurolab_ro import control, forecast, layers, models, neurons, rules

SAVED = Path(__file__).with_name("saved")
X = np.round(4 * np.sin(np.arange(120.0).reshape(40, 3) ** 1.5))
SERIES = np.round(20 + 9 * np.sin(np.arange(40) / 2) + X[:, 0] / 2)[:, None]
BITS = 1.0 * (np.sin(np.arange(24.0).reshape(3, 8) ** 2) > 0)


@dataclass
class Case:
    """`learn(model, x)` trains on, and `answer(model, x)` gives numbers."""

    make: Any
    learn: Any
    answer: Any
    x: np.ndarray
    scales: bool = False


def targets(x, real=False):
    return np.resize(X[:, 0] + X[:, 1] if real else X[:, 0] > 0, len(x))


def estimator(kind):
    model = kind()
    small = {"epochs": 3, "random_state": 0, "shape": (2, 2), "memory": 512, "n_clusters": 2, "starts": 1}
    model.set_params(**{name: value for name, value in small.items() if name in model.get_params()})

    def learn(model, x):
        going_on = hasattr(model, "network_") and hasattr(model, "partial_fit")
        return (model.partial_fit if going_on else model.fit)(x, targets(x, is_regressor(model)))

    answer = getattr(kind, "predict", None) or kind.transform
    return Case(
        lambda: deepcopy(model), learn, answer, X, getattr(model, "scale", False) and kind is not models.RBM
    )


def memory(make, sides=1):
    return Case(make, lambda m, x: m.store(*[x] * sides), lambda m, x: deepcopy(m).recall(x), BITS)


def forecaster(make):
    return Case(make, lambda m, y: m.fit(y), lambda m, y: np.nan_to_num(m.one_step(y)), SERIES)


def network():
    return nl.Network(3, [layers.Dense(2, neurons.tanh), layers.Dense(1)], random_state=0)


CASES = {
    name: estimator(getattr(models, name))
    for name in models.__all__
    if issubclass(getattr(models, name), BaseEstimator)
} | {
    "Network": Case(
        network, lambda m, x: nl.train(m, rules.Adam(), x, targets(x), epochs=2), nl.Network.__call__, X
    ),
    "Hopfield": memory(lambda: models.Hopfield(random_state=0)),
    "Boltzmann": memory(lambda: models.Boltzmann(epochs=20, random_state=0)),
    "BSB": memory(models.BSB),
    "Hamming": memory(models.Hamming),
    "BAM": memory(models.BAM, 2),
    "LinearAssociator": memory(models.LinearAssociator, 2),
    "AdaptiveFilter": Case(models.AdaptiveFilter, lambda m, x: m.adapt(x, x), lambda m, x: m(x), SERIES),
    "PipelinedPredictor": Case(
        models.PipelinedPredictor, lambda m, x: m.adapt(x), lambda m, x: m.predict(x), SERIES
    ),
    "SequenceMapper": Case(
        lambda: models.SequenceMapper(epochs=3),
        lambda m, x: m.fit(x, targets(x, True)),
        lambda m, x: m.predict(x),
        X,
        True,
    ),
    "SequenceClassifier": Case(
        lambda: models.SequenceClassifier(epochs=3),
        lambda m, x: m.fit(x, targets(x)),
        lambda m, x: m.predict_proba(x),
        X,
        True,
    ),
    "AssociativeAutomaton": Case(
        lambda: models.AssociativeAutomaton(3, random_state=0),
        lambda m, x: m.learn(lambda _, action: action[0], x, epochs=1),
        lambda m, x: m.network(x),
        X,
    ),
    "NARX": forecaster(nl.NARX),
    **{
        name: forecaster(lambda name=name: getattr(forecast, name)(members=1, epochs=2, trend="level"))
        for name in ("TDNN", "FIR", "Jordan", "Elman", "StateSpace", "Pipelined")
    },
    "WindowForecaster": forecaster(forecast.WindowForecaster),
    "ClassForecaster": forecaster(forecast.ClassForecaster),
    "SplitForecaster": Case(
        lambda: forecast.SplitForecaster(4), lambda m, y: m.fit(y), lambda m, y: m.forecast(y, 3), SERIES
    ),
}
WITHOUT_DATA = {
    "LearningAutomaton": Case(
        lambda: models.LearningAutomaton(2, random_state=0),
        lambda m, _: m.learn(lambda action: action, 9),
        lambda m, _: m.probabilities,
        X,
    ),
    "ActorCritic": Case(
        lambda: models.ActorCritic(162, random_state=0),
        lambda m, _: m.learn(nl.datasets.CartPole(), 2),
        lambda m, _: deepcopy(m).learn(nl.datasets.CartPole(), 2).steps,
        X,
    ),
    "Predictive": Case(
        lambda: control.Predictive(control.PlantModel.linear([0.5], [1])),
        lambda m, _: m.step(1, 0),
        lambda m, _: deepcopy(m).step(1, 0.5),
        X,
    ),
}
ALL = CASES | WITHOUT_DATA


def trained(case, x):
    case.learn(model := case.make(), x)
    return model


def result(case, x):
    return np.ravel(np.asarray(case.answer(trained(case, x), x), dtype=float))


def test_every_public_model_has_a_case():
    assert set(models.__all__) <= set(ALL)


@pytest.mark.parametrize("name", CASES)
def test_the_form_of_an_array_changes_nothing_and_the_array_stays(name):
    case = CASES[name]
    x, locked = case.x.copy(), case.x.copy()
    locked.flags.writeable = False
    expected = result(case, x)
    for form in (
        x.astype(np.float32),
        x.astype(int),
        locked,
        x.repeat(2, 0)[::2],
        x.copy("F"),
        pd.DataFrame(x),
        x.tolist(),
    ):
        assert_allclose(result(case, form), expected, atol=1e-9)
    assert_array_equal(x, case.x)


@pytest.mark.parametrize("name", CASES)
def test_bad_input_gets_an_error_or_a_finite_answer(name):
    case = CASES[name]
    x, model = case.x, trained(case, case.x)
    first = np.arange(len(x))[:, None] == 1
    for bad in np.where(first, np.inf, x), np.full(x.shape, "text"):
        with pytest.raises((ValueError, TypeError)):
            result(case, bad)
    if name != "SequenceClassifier":  # whose rows may have any length
        with pytest.raises(ValueError):
            case.answer(model, np.c_[x, x])
    for odd in np.where(first, np.nan, x), x[:0], x[:1], x[:, :, None, None], 0 * x, 1e-12 * x, 1e12 * x:
        with warnings.catch_warnings(action="ignore", category=nl.NotSettledWarning):
            try:
                assert np.isfinite(result(case, odd)).all()
            except (ValueError, TypeError) as error:
                assert isinstance(error, nl.NeurolabError) or "sklearn" in raised_in(error), repr(error)


def raised_in(error):
    step = error.__traceback__
    while step.tb_next:
        step = step.tb_next
    return step.tb_frame.f_code.co_filename


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.scales])
def test_a_model_that_scales_does_not_care_for_units(name):
    x = X + np.random.default_rng(0).uniform(-0.3, 0.3, X.shape)  # without ties, which rounding would break
    for unit in 1e-12, 1e12:
        assert_allclose(result(CASES[name], unit * x), result(CASES[name], x), atol=1e-4)


@pytest.mark.parametrize("name", ALL)
def test_copies_answer_alike_and_train_on_alike(name, tmp_path):
    case = ALL[name]
    model = trained(case, case.x)
    model.save(tmp_path / "model.npz")
    twins = [nl.load(tmp_path / "model.npz"), pickle.loads(pickle.dumps(model)), deepcopy(model)]
    for _ in range(2):
        for twin in twins:
            assert_array_equal(case.answer(twin, case.x), case.answer(model, case.x))
        for each in model, *twins:
            case.learn(each, case.x)


@pytest.mark.parametrize("name", ALL)
def test_a_file_of_format_version_1_opens_and_answers_as_it_did(name):
    """The files in saved/ are never written again. A new kind of model adds one, and its answer."""
    case, model = ALL[name], nl.load(SAVED / f"{name}.npz")
    with np.load(SAVED / "answers.npz") as answers:
        assert_allclose(case.answer(model, case.x), answers[name], rtol=1e-7, atol=1e-9)
    case.learn(model, case.x)
