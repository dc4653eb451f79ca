"""The estimators with other losses, with images and tokens, and in single precision."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules
from neurolab_ro.models import MLPClassifier, MLPRegressor, SequenceMapper

DIGITS = datasets.load_digits()
IRIS = datasets.load_iris(return_X_y=True)
PATIENTS, PROGRESS = datasets.load_diabetes(return_X_y=True, scaled=False)
CONVOLUTION = [layers.Conv2D(8, 3, neurons.relu), layers.MaxPool2D(2)]


def test_logistic_regression_equals_scikit_learns():
    labels = np.where(PROGRESS > 140, "worse", "better")
    expected = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(PATIENTS, labels)
    exact = MLPClassifier((), loss="binary_cross_entropy", rule=rules.ScaledConjugateGradient())
    exact.fit(PATIENTS, labels)
    assert_allclose(exact.coefs_[0].T, expected.coef_, atol=1e-3)
    assert_allclose(exact.predict_proba(PATIENTS), expected.predict_proba(PATIENTS), atol=1e-4)
    assert_array_equal(exact.predict(PATIENTS), expected.predict(PATIENTS))

    penalised = LogisticRegression(C=1 / 0.3).fit(scale(PATIENTS), labels).predict_proba(scale(PATIENTS))
    for loss in ("binary_cross_entropy", None):
        default = MLPClassifier((), loss=loss).fit(PATIENTS, labels)
        assert np.abs(default.predict_proba(PATIENTS) - penalised).mean() < 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"loss": "binary_cross_entropy"}, "two classes apart"),
        ({"loss": "huber", "rule": rules.Adam(loss="absolute")}, "only one"),
        ({"loss": "cross_entropy", "rule": rules.LevenbergMarquardt()}, "cannot minimise"),
        ({"loss": "hinge"}, "loss"),
        ({"dtype": "float16"}, "dtype"),
    ],
)
def test_a_loss_or_a_type_that_cannot_be_used_is_explained(settings, message):
    with pytest.raises(nl.InputError, match=message):
        MLPClassifier(**settings).fit(*IRIS)


@pytest.mark.parametrize("level", [0.1, 0.9])
def test_a_quantile_loss_gives_that_quantile_in_the_users_units(level):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 2, 3000)
    y = 5000 + 300 * x * rng.exponential(size=3000)
    loss = losses.quantile(level=level)
    regressor = MLPRegressor(3, loss=loss).fit(x[:1500, None], y[:1500])
    mapper = SequenceMapper(hidden=3, rule=rules.Adam(0.003, loss=loss), epochs=40).fit(x[:1500], y[:1500])
    for predicted in (regressor.predict(x[1500:, None]), mapper.predict(x[1500:])):
        assert np.mean(y[1500:] < predicted) == pytest.approx(level, abs=0.04)


@pytest.mark.parametrize("rule", [None, rules.LevenbergMarquardt(), rules.LMS(), rules.Adam(loss="huber")])
def test_the_history_has_the_accuracy_with_any_rule(rule):
    model = MLPClassifier(6, rule=rule, epochs=30).fit(*IRIS)
    assert len(model.history_.accuracy) == model.history_.epochs
    assert model.history_.accuracy[-1] == pytest.approx(model.score(*IRIS), abs=0.03)


def test_images_may_come_in_any_of_three_forms(tmp_path):
    forms = [
        (CONVOLUTION, DIGITS.images),
        (CONVOLUTION, DIGITS.images[:, None]),
        ([layers.Reshape((1, 8, 8)), *CONVOLUTION], DIGITS.data),
    ]
    answers = []
    for hidden, x in forms:
        MLPClassifier(hidden, epochs=6, dtype=np.float32).fit(x[:1500], DIGITS.target[:1500]).save(
            tmp_path / "m.npz"
        )
        model = nl.load(tmp_path / "m.npz")
        assert model.network_.dtype == np.float32
        assert model.score(x[1500:], DIGITS.target[1500:]) > 0.85
        answers.append(model.partial_fit(x[:50], DIGITS.target[:50]).predict_proba(x[1500:]))
    assert_allclose(answers[0], answers[1], atol=1e-4)
    assert_allclose(answers[0], answers[2], atol=1e-4)
    with pytest.raises(nl.InputError, match=r"shape \(4, 16\)"):
        MLPClassifier(epochs=1).fit(DIGITS.images, DIGITS.target).predict(DIGITS.data.reshape(-1, 4, 16))


@pytest.mark.parametrize(
    ("shape", "layer"), [((2, 4, 3), layers.Conv2D(2, 2)), ((2, 12), layers.Conv1D(2, 2))], ids=["2D", "1D"]
)
def test_each_channel_has_one_scale_in_a_table_and_in_a_stream(shape, layer):
    channels = np.random.default_rng(0).normal([[1], [500]], [[2], [30]], (40, 2, 12)) + np.arange(12)
    x = channels.reshape(40, *shape)
    y = np.arange(40) % 2
    stream = MLPClassifier(layer).partial_fit(x[:10], y[:10]).partial_fit(x[10:].tolist(), y[10:])
    for model in (stream, MLPClassifier(layer, epochs=1).fit(x, y)):
        assert_allclose(model.scaling_.centre, channels.mean(axis=(0, 2)).repeat(12))
        assert_allclose(model.scaling_.spread, channels.std(axis=(0, 2)).repeat(12))


def test_tokens_are_not_scaled():
    tokens = np.random.default_rng(0).integers(5, size=(300, 3))
    labels = tokens[:, 1] % 2
    model = MLPClassifier(layers.Embedding(5, 4), epochs=20).fit(tokens[:200], labels[:200])
    assert model.score(tokens[200:], labels[200:]) == 1


def test_a_wide_layer_gets_a_lower_rate_and_a_small_table_keeps_the_full_one():
    def first_rate(columns):
        return MLPClassifier(epochs=0).fit(np.eye(4, columns), [0, 1, 0, 1]).rule_.rate.start

    assert first_rate(4) == first_rate(64) == pytest.approx(10 * first_rate(640))


def test_single_precision_agrees_with_double_under_levenberg_marquardt():
    single, double = (
        MLPRegressor(2, epochs=5, dtype=kind).fit(PATIENTS, PROGRESS) for kind in ("float32", float)
    )
    assert single.network_.dtype == np.float32
    assert_allclose(single.predict(PATIENTS), double.predict(PATIENTS), rtol=1e-3)


def test_an_lstm_maps_a_series_to_its_delayed_self():
    x = np.random.default_rng(0).normal(size=300)
    d = np.r_[0, 0, x[:-2]]
    model = SequenceMapper(hidden=layers.LSTM(6), epochs=25).fit(x[:200], d[:200])
    assert np.std((model.predict(x) - d)[200:]) < 0.2
