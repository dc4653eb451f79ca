"""MAPE, MASE and R² agree with scikit-learn or with sums done by hand, and refuse to divide by zero."""

import numpy as np
import pytest
from sklearn import metrics

import neurolab_ro as nl
from neurolab_ro import series


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_they_agree_with_scikit_learn_in_any_unit_and_skip_gaps(unit):
    a, f = np.random.default_rng(0).normal(size=(2, 30))
    actual = np.append(a, [np.nan, 1]) * unit
    forecast = np.append(f, [1, np.nan]) * unit
    assert series.mape(actual, forecast) == pytest.approx(100 * metrics.mean_absolute_percentage_error(a, f))
    assert series.r2(actual, forecast) == pytest.approx(metrics.r2_score(a, f))
    assert series.rmse(actual, forecast) / unit == pytest.approx(metrics.mean_squared_error(a, f) ** 0.5)


def test_mase_divides_by_the_change_over_one_period():
    training = [1, 10, 3, 14, np.nan, 20]  # Over two rows it changes by 2, 4 and 6.
    assert series.mase([5, 5], [4, 8], training, period=2) == 2 / 4
    assert series.mase([5, 5], [4, 8], training) == 2 / 9


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: series.mape([0, 1], [1, 1]), "is zero"),
        (lambda: series.r2([0.1, 0.1, 0.1], [1, 2, 3]), "all equal"),
        (lambda: series.r2(np.eye(3), np.eye(3)), "one series"),
        (lambda: series.mase([1], [2], [3, 4, 3, 4], period=2), "MASE is undefined"),
        (lambda: series.mase([1], [2], [3, 4], period=12), "MASE is undefined"),
        (lambda: series.mase([1], [2], np.eye(3)), "one series"),
        (lambda: series.mase([1], [2], [3, 4], period=0), "period"),
    ],
)
def test_an_undefined_measure_is_an_error_that_says_why(call, words):
    with pytest.raises(nl.InputError, match=words):
        call()
