"""Quantiles, paths and totals agree with each other, and with the theory of processes that have one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.stats import norm

import neurolab_ro as nl
from tests.forecast.signals import cycle_filter, noise

STEPS = 10


@pytest.fixture(scope="module", params=[True, False], ids=["direct", "closed loop"])
def forecast(request):
    return nl.NARX(direct=request.param).fit(nl.datasets.airline()).forecast(STEPS, level=[0.8, 0.95])


def test_the_bounds_of_each_level_are_quantiles(forecast):
    table = forecast.to_frame()
    for column, probability in {
        "lower_95": 0.025,
        "lower_80": 0.1,
        "upper_80": 0.9,
        "upper_95": 0.975,
    }.items():
        assert_allclose(table[column], forecast.quantile(probability))
    assert_allclose(forecast.quantile(0.5), forecast.median)


def test_the_paths_follow_the_quantiles(forecast):
    paths = forecast.paths(10_000)
    for probability in 0.05, 0.3, 0.5, 0.9:
        assert_allclose(
            (paths < forecast.quantile(probability).to_numpy()).mean(axis=0), probability, atol=0.02
        )


@pytest.mark.parametrize("memory", [0, 0.6, 0.9])
def test_the_interval_of_a_total_is_that_of_an_autoregression(memory):
    """An innovation that comes k steps before the end adds 1 + a + … + aᵏ times itself to the total."""
    y = lfilter([1], [1, -memory], noise(3000))
    total = nl.NARX().fit(y).forecast(STEPS).total(level=0.9).iloc[0]
    deviation = np.linalg.norm(np.cumsum(memory ** np.arange(STEPS)))
    assert total["upper"] - total["lower"] == pytest.approx(2 * norm.ppf(0.95) * deviation, rel=0.15)


@pytest.mark.parametrize(("length", "damping"), [(12, 0.8), (7, 0.9), (20, 0.95)])
def test_the_paths_of_a_cycle_swing_as_its_errors_do(length, damping):
    """The error at each step is a known weighted sum of the innovations up to that step."""
    denominator = cycle_filter(length, damping)
    forecast = nl.NARX().fit(lfilter([1], denominator, noise(3000))).forecast(STEPS)
    weights = lfilter([1], denominator, np.eye(STEPS), axis=0)
    unit_weights = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    assert_allclose(np.corrcoef(forecast.paths(5000).T), unit_weights @ unit_weights.T, atol=0.2)

    total = forecast.total(level=0.9).iloc[0]
    deviation = np.linalg.norm(weights.sum(axis=0))
    assert total["upper"] - total["lower"] == pytest.approx(2 * norm.ppf(0.95) * deviation, rel=0.2)


def test_the_first_step_of_a_smooth_cycle_is_not_spoiled_by_the_direct_networks():
    """The best forecast is the recursion's, and its error has the deviation 1."""
    denominator = cycle_filter(40, 0.98)
    y = lfilter([1], denominator, noise(1000))
    model = nl.NARX(direct=True).fit(y)
    forecast = model.forecast(1)
    assert forecast.mean[0] == pytest.approx(-denominator[1] * y[-1] - denominator[2] * y[-2], abs=1)
    assert forecast.upper[0] - forecast.lower[0] < 2 * 2 * norm.ppf(0.95)
    assert "That share rises from" in " ".join(model.summary().split())


def test_the_plot_shows_every_level(forecast):
    labels = forecast.plot().axes[0].get_legend_handles_labels()[1]
    assert {"80% interval", "95% interval"} <= set(labels)
