"""The network forecasters follow the conventions of every model, without needing scikit-learn to forecast."""

import subprocess
import sys

import numpy as np
import pytest
import sklearn.exceptions
from numpy.testing import assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import forecast, neurons, rules
from tests.forecast.signals import resonance

Y = resonance(60)
KINDS = ["NARX", "TDNN", "FIR", "Jordan", "Elman", "StateSpace", "Pipelined"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_clone_has_the_same_settings(kind):
    model = getattr(forecast, kind)(
        y_lags=[1, 3], neuron=neurons.relu, rule=rules.Adam(rate=0.02), split=(0.5, 0.3, 0.2), random_state=4
    )
    copy = clone(model)
    assert type(copy) is type(model)
    assert copy.get_params() == model.get_params()
    assert copy.get_params()["split"] == (0.5, 0.3, 0.2)


def test_a_clone_is_unfitted_and_fits_to_the_same_forecast():
    model = nl.NARX(hidden=2, members=1).fit(Y)
    copy = clone(model)
    assert not hasattr(copy, "members_")
    assert_array_equal(copy.fit(Y).forecast(3).mean, model.forecast(3).mean)


def test_set_params_changes_the_next_fit_and_reaches_into_the_rule():
    model = nl.NARX(hidden=0).set_params(y_lags=[2], horizon=5).fit(Y)
    assert model.depth_ == 2 and model.horizon_ == 5
    assert nl.NARX(rule=rules.Adam(rate=0.02)).set_params(rule__rate=0.5).rule.rate == 0.5


@pytest.mark.parametrize(
    "use",
    [
        lambda model: model.forecast(3),
        lambda model: model.one_step(Y),
        lambda model: model.simulate(None, Y, steps=70),
        lambda model: model.start(Y),
        lambda model: model.update(Y),
        lambda model: model.summary(),
        lambda model: model.to_numpy(),
        lambda model: model.verdict_,
        lambda model: model.outliers_,
        lambda model: model.history_,
    ],
)
def test_use_before_fit_raises_the_one_not_fitted_error(use):
    with pytest.raises(nl.NotFittedError, match=r"This NARX has not been fitted. Call fit\(y\)") as caught:
        use(nl.NARX())
    assert isinstance(caught.value, sklearn.exceptions.NotFittedError)


def test_a_fit_that_fails_leaves_the_model_unfitted():
    model = nl.NARX()
    with pytest.raises(nl.InputError, match="too few measured rows"):
        model.fit(np.append(Y, np.full(20, np.nan)))
    with pytest.raises(nl.NotFittedError):
        model.forecast(1)


def test_fitting_and_forecasting_do_not_import_scikit_learn():
    program = (
        "import sys, neurolab_ro as nl\n"
        "model = nl.NARX().fit(nl.datasets.airline())\n"
        "model.forecast(3), model.summary(), model.set_params(**model.get_params(deep=False))\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
