import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import neurolab_ro as nl
from neurolab_ro import rules
from neurolab_ro.models import MLPClassifier, MLPRegressor

IRIS = datasets.load_iris(return_X_y=True)
DIABETES = datasets.load_diabetes(return_X_y=True, scaled=False)


def held_out_score(model, x, y):
    x, x_test, y, y_test = train_test_split(x, y, random_state=0)
    return model.fit(x, y).score(x_test, y_test)


@parametrize_with_checks([MLPClassifier(8, epochs=15), MLPRegressor(3, epochs=8)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast_cancer"])
def test_the_default_classifier_learns_unscaled_data(name):
    data = getattr(datasets, f"load_{name}")(return_X_y=True)
    assert held_out_score(MLPClassifier(random_state=0), *data) > 0.94


@pytest.mark.parametrize(("rows", "rule"), [(300, rules.BayesianRegularisation), (3000, rules.Adam)])
def test_the_default_regressor_learns_small_and_large_problems(rows, rule):
    x, y = datasets.make_friedman1(rows, noise=0.5, random_state=0)
    model = MLPRegressor(random_state=0)
    assert held_out_score(model, 1e4 * x + 1e6, 1e-5 * y) > 0.9
    assert isinstance(model.rule_, rule)


def test_the_default_regressor_does_not_fit_noise():
    ours, linear = (cross_val_score(m, *DIABETES) for m in (MLPRegressor(random_state=0), LinearRegression()))
    assert ours.mean() > linear.mean() - 0.05


@pytest.mark.parametrize("kind", [rules.Rprop, rules.ScaledConjugateGradient, rules.LevenbergMarquardt])
def test_a_whole_batch_rule_fits_but_takes_no_stream(kind):
    x = np.linspace(0, 60, 80)[:, None]
    assert held_out_score(MLPRegressor(hidden=(10,), rule=kind(), random_state=0), x, np.sin(x / 10)) > 0.99
    assert held_out_score(model := MLPClassifier(5, rule=kind(), random_state=0), *IRIS) > 0.9
    assert not hasattr(model, "partial_fit")


@nl.local_rule
def own_lms(x, e, rate=0.01):
    return rate * e * x


@pytest.mark.parametrize("rule", [rules.LMS(), rules.NormalisedLMS(), own_lms()])
@pytest.mark.parametrize("early_stopping", [False, True])
def test_a_local_rule_trains_the_output_layer(rule, early_stopping):
    x = np.linspace(2000, 2020, 200)[:, None]
    regressor = MLPRegressor(rule=rule, early_stopping=early_stopping)
    assert held_out_score(regressor, x, np.sin((x[:, 0] - 2010) / 4)) > 0.95  # a line reaches 0.75
    classifier = MLPClassifier(rule=rule, early_stopping=early_stopping)
    assert held_out_score(classifier, *datasets.load_wine(return_X_y=True)) > 0.9
    hidden, output = classifier.network_.layers[:2]
    hidden_before, output_before = hidden.weights.copy(), output.weights.copy()
    classifier.partial_fit(*datasets.load_wine(return_X_y=True))
    assert_allclose(hidden.weights, hidden_before, rtol=0.1)  # only their scaling has moved
    assert (output.weights != output_before).all()


def test_the_weights_in_the_users_units_give_the_predictions():
    x, y = DIABETES
    model = MLPRegressor((4, 3), epochs=5).fit(x, y)
    signal = x
    for weights, bias in zip(model.coefs_[:-1], model.intercepts_[:-1], strict=True):
        signal = np.tanh(signal @ weights + bias)
    assert_allclose((signal @ model.coefs_[-1] + model.intercepts_[-1])[:, 0], model.predict(x))


def test_a_column_that_was_constant_has_no_say():
    x, y = IRIS
    model = MLPClassifier(epochs=20).fit(np.c_[x, np.zeros(150)], y)
    assert_allclose(*(model.predict_proba(np.c_[x, np.full(150, value)]) for value in (0, 1000)))


@pytest.mark.parametrize("rule", [None, rules.Backprop(batch_size=16)])
def test_a_grid_search_reaches_the_rule(rule):
    pipeline = make_pipeline(MLPClassifier(5, rule=rule, epochs=20, random_state=0))
    search = GridSearchCV(pipeline, {"mlpclassifier__rule__rate": [1e-7, 0.1]}, cv=2).fit(*IRIS)
    assert search.best_estimator_[0].rule_.rate == 0.1
    assert search.best_estimator_[0].rule_.loss == "cross_entropy"
    assert pipeline[0].rule == rule


def test_probabilities_match_the_frequencies():
    x, y = np.repeat([[0], [1]], 100, axis=0), np.r_[np.arange(100) < 20, np.arange(100) < 70]
    model = MLPClassifier(random_state=0).fit(x, y)
    assert_allclose(model.predict_proba([[0], [1]]), [[0.8, 0.2], [0.3, 0.7]], atol=0.02)


def test_early_stopping_prevents_overfitting():
    def score(early_stopping):
        model.set_params(early_stopping=early_stopping)
        return held_out_score(model, *DIABETES)

    model = MLPRegressor(20, rule=rules.Rprop(), patience=5, random_state=0)
    assert score(False) + 0.2 < score(True)
    assert model.history_.epochs == model.history_.best_epoch + 5


def test_the_validation_rows_keep_the_shares_of_the_classes():
    model, d = MLPClassifier(epochs=0, validation_fraction=0.2).fit(*IRIS), np.eye(3)[IRIS[1]][40:]
    assert d[model._choose_validation_rows(d)].sum(axis=0).tolist() == [2, 10, 10]


def test_a_stream_follows_a_whole_batch_fit_online():
    model = MLPRegressor(3, epochs=5, random_state=0).fit(*DIABETES)
    assert isinstance(model.partial_fit(*DIABETES).rule_, rules.Adam)
    assert model.set_params(rule__rate=0.5).partial_fit(*DIABETES).rule_.rate == 0.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": (3, 0)}, "hidden"),
        ({"hidden": 2.5}, "hidden"),
        ({"neuron": "relu"}, "not a neuron"),
        ({"rule": "adam"}, "rules.Adam"),
        ({"rule": rules.Adam}, "with its settings"),
        ({"rule": rules.Oja()}, "supervised rule"),
        ({"epochs": -1}, "epochs"),
        ({"early_stopping": True, "validation_fraction": 0.999}, "all 150 samples"),
    ],
)
def test_a_bad_setting_is_explained(settings, message):
    with pytest.raises(nl.NeurolabError, match=message):
        MLPClassifier(**settings).fit(*IRIS)
