"""The conventions that all the estimators share: one not-fitted error, and one word for one setting."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier

import neurolab_ro as nl
from neurolab_ro import models
from neurolab_ro.models.base import Estimator

X = np.random.default_rng(0).random((40, 2))
LABELS = (X[:, 0] > 0.5).astype(int)
ALL_MODELS = [getattr(models, name) for name in models.__all__]
ESTIMATORS = [kind for kind in ALL_MODELS if issubclass(kind, Estimator)]
NEED_NO_FIT = ("fit", "partial_fit", "set_", "get_params", "get_metadata", "save", "to_saved", "from_saved")


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_method_of_an_unfitted_estimator_raises_the_one_error(kind):
    names = [name for name in dir(kind) if not name.startswith(("_", *NEED_NO_FIT))]
    methods = [getattr(kind(), name) for name in names if inspect.isfunction(getattr(kind, name))]
    assert methods
    for method in methods:
        parameters = inspect.signature(method).parameters
        arguments = [value for name, value in {"X": X, "y": LABELS}.items() if name in parameters]
        with pytest.raises(nl.NotFittedError, match=f"This {kind.__name__} has not been fitted"):
            method(*arguments)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_learned_attribute_raises_it_before_a_fit_and_after_a_refused_one(kind):
    model = kind()
    if "epochs" in model.get_params():
        model.set_params(epochs=1)
    model.fit(X, LABELS if is_classifier(model) else X[:, 0])
    learned = {name for name in dir(model) if name.endswith("_") and not name.startswith("_")}
    assert "network_" in learned
    with pytest.raises(ValueError, match="NaN"):
        model.fit(X * np.nan, LABELS)
    for unfitted in (kind(), model):
        for name in learned - {"began_with_fit_"}:
            with pytest.raises(nl.NotFittedError):
                getattr(unfitted, name)


def test_a_misspelled_attribute_of_a_fitted_model_is_not_blamed_on_fitting():
    with pytest.raises(AttributeError, match="no attribute 'centers_'"):
        _ = models.RBFRegressor().fit(X, LABELS).centers_


@pytest.mark.parametrize(
    ("kind", "other_name"),
    [(models.Madaline, "units"), (models.RBFRegressor, "size"), (models.RBFClassifier, "size")],
)
def test_hidden_is_the_word_and_the_other_name_means_the_same(kind, other_name):
    model = clone(kind(**{other_name: 5})).fit(X, LABELS)
    assert model.get_params() == kind(hidden=5).get_params()
    assert other_name not in model.get_params()
    assert model.responses(X).shape == (len(X), 5)
    assert_array_equal(model.predict(X), kind(hidden=5).fit(X, LABELS).predict(X))
    assert getattr(model.set_params(**{other_name: 7}), other_name) == model.hidden == 7
    with pytest.raises(nl.InputError, match="Give only hidden"):
        kind(hidden=5, **{other_name: 5})
