"""The defaults stay accurate on the bundled data. Each limit is about a tenth above today's error."""

import numpy as np
import pytest

import neurolab_ro as nl

CASES = {
    "airline": (12, [108, 120, 132], 33),
    "sunspots": (11, range(221, 299, 21), 30),
    "oxygen": (11, range(602, 856, 44), 0.39),
    "co2": (24, [2212, 2236, 2260], 0.44),
}
"""Each data set has its steps, its origins, and the limit on the RMSE."""


@pytest.mark.parametrize("name", CASES)
def test_the_default_forecast_is_accurate(name):
    steps, origins, limit = CASES[name]
    y = getattr(nl.datasets, name)()
    assert nl.NARX().backtest(y, steps=steps, origins=origins).rmse < limit


def test_chaos_that_keeps_its_phase_for_a_while_still_gets_the_larger_networks():
    y = nl.datasets.laser().to_numpy(float)
    model = nl.NARX().fit(y[450:1450])
    actual = y[1450:1500]
    assert (model.periods_, model.cycle_, model.horizon_) == ((), 8, 24)
    assert np.mean((model.forecast(50).mean - actual) ** 2) < 0.35 * actual.var()
