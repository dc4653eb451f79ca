"""Rows that count unequally. scikit-learn's checks also hold whole weights to repeated rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

import neurolab_ro as nl
from neurolab_ro import models, rules

RNG = np.random.default_rng(0)
X = RNG.normal(5, 3, (60, 2))
Y = X[:, 0] ** 2 + RNG.normal(size=60)
WEIGHTS = RNG.exponential(size=60) * (X[:, 0] > 2)


@pytest.mark.parametrize("rule", [rules.LevenbergMarquardt(), rules.ScaledConjugateGradient()])
def test_a_linear_model_is_weighted_least_squares(rule):
    model = models.MLPRegressor((), rule=rule).fit(X, Y, sample_weight=WEIGHTS)
    assert_allclose(model.predict(X), LinearRegression().fit(X, Y, WEIGHTS).predict(X), atol=1e-4)


def test_the_scaling_of_a_table_and_of_a_stream_follows_the_weights():
    stream = models.MLPRegressor(2)
    for rows in (slice(20), slice(20, 60)):
        stream.partial_fit(X[rows], Y[rows], sample_weight=WEIGHTS[rows])
    expected = StandardScaler().fit(np.c_[X, Y], sample_weight=WEIGHTS)
    for model in (stream, models.MLPRegressor(2, epochs=1).fit(X, Y, WEIGHTS)):
        assert_allclose(np.r_[model.scaling_.centre, model.target_scaling_.centre], expected.mean_)
        assert_allclose(np.r_[model.scaling_.spread, model.target_scaling_.spread], expected.scale_)


def test_weights_that_sum_to_one_do_not_drown_in_the_weight_decay():
    model = models.MLPClassifier(4, epochs=20)
    plain = model.fit(X, Y > 25).predict_proba(X)
    assert_allclose(model.fit(X, Y > 25, np.full(60, 1 / 60)).predict_proba(X), plain, atol=1e-9)


def test_the_validation_loss_is_weighted():
    x = np.zeros((200, 1))
    is_second = np.arange(200) % 2 == 1
    model = models.MLPClassifier((), early_stopping=True, validation_fraction=0.2)
    model.fit(x, is_second, sample_weight=np.where(is_second, 9, 1))
    assert_allclose(model.predict_proba(x[:1]), [[0.1, 0.9]], atol=0.02)
    assert model.history_.validation_accuracy[-1] == pytest.approx(0.9)


def test_one_row_at_a_time_keeps_its_weight():
    model = models.MLPRegressor((), rule=rules.Backprop(0.01), scale=False)
    for k in range(300):
        model.partial_fit([[0.0]], [k % 2], sample_weight=[3 if k % 2 else 1])
    assert model.predict([[0.0]])[0] == pytest.approx(0.75, abs=0.02)


def test_the_sequence_models_follow_the_heavier_of_two_contradicting_teachers():
    x = RNG.normal(size=40)
    mapper = models.SequenceMapper("statespace", hidden=2).fit([x, x], [x, -x], sample_weight=[3, 1])
    assert_allclose(mapper.predict(x), x / 2, atol=0.2)
    classifier = models.SequenceClassifier(hidden=2).fit([x[:5]] * 2, ["a", "b"], sample_weight=[1, 3])
    assert_allclose(classifier.predict_proba([x[:5]]), [[0.25, 0.75]], atol=0.03)


@pytest.mark.parametrize("kind", [models.MLPRegressor, models.MLPClassifier, models.SequenceMapper])
def test_a_rule_that_would_ignore_the_weights_is_refused(kind):
    model = kind(rule=rules.LMS())
    with pytest.raises(nl.InputError, match="LMS cannot weight"):
        model.fit(X, (Y > 25) * 1, sample_weight=WEIGHTS)
    with pytest.raises(nl.NotFittedError):
        model.predict(X)


@pytest.mark.parametrize("weights", [-WEIGHTS, 0 * WEIGHTS, WEIGHTS[1:], WEIGHTS * np.nan, WEIGHTS * 1e300])
def test_bad_weights_are_named(weights):
    with pytest.raises(nl.InputError, match="sample_weight"):
        models.MLPRegressor().fit(X, Y, weights)
