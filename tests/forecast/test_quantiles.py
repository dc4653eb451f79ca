"""Quantiles, paths and totals agree with each other, and with the theory of processes that have one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.stats import norm

import neurolab_ro as nl
from tests.forecast.signals import noise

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


def test_the_plot_shows_every_level(forecast):
    labels = forecast.plot().axes[0].get_legend_handles_labels()[1]
    assert {"80% interval", "95% interval"} <= set(labels)
