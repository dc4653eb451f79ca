import joblib
import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro.forecast import forecast_many, sweep
from tests.forecast.signals import plant, resonance

Y = resonance(120)


def test_a_backtest_is_a_fresh_fit_at_each_origin():
    result = nl.NARX().backtest(Y, steps=4, origins=[80, 110])
    forecasts = np.concatenate([nl.NARX().fit(Y[:origin]).forecast(4).mean for origin in (80, 110)])
    truth = np.r_[Y[80:84], Y[110:114]]
    assert np.array_equal(result.table["forecast"], forecasts)
    assert result.rmse == pytest.approx(np.sqrt(np.mean((truth - forecasts) ** 2)))
    assert result.table["persistence"].tolist() == [Y[79]] * 4 + [Y[109]] * 4
    assert result.plot().axes[0].get_xlabel() == "steps ahead"


def test_a_backtest_passes_the_future_inputs():
    errors = nl.NARX(2, 2, 3).backtest(*plant(200), steps=10, origins=2).errors()
    assert errors["forecast"] < 0.2 * errors["persistence"]


def test_a_sweep_puts_the_right_order_first():
    table = sweep(nl.NARX(hidden=0), {"y_lags": [1, 2]}, Y, steps=2, origins=12)
    assert table["y_lags"].tolist() == [2, 1]


def test_a_dask_cluster_gives_the_same_results():
    from dask.distributed import Client

    def results(**options):
        with pytest.warns(nl.forecast.FailedSeriesWarning):
            many = forecast_many(nl.NARX(), {"a": Y, "short": Y[:3], "b": Y[::-1]}, 3, **options)
        return [nl.NARX().backtest(Y, steps=3, origins=3, **options).table, many.to_frame(), many.summary()]

    alone = results()
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, joblib.parallel_config(backend="dask"):
        for ours, theirs in zip(alone, results(n_jobs=-1), strict=True):
            pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
