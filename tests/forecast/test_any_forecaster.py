"""Backtests, rankings and combinations take every kind of forecaster, on data as users have it."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression

import neurolab_ro as nl
from neurolab_ro import forecast
from neurolab_ro.forecast import ClassForecaster, SplitForecaster, WindowForecaster

T = np.arange(120)
MONTHS = pd.date_range("2010", periods=120, freq="MS")
SALES = pd.Series(5000 + 20.0 * T + 300 * np.sin(T * np.pi / 6), MONTHS, name="sales")
NOISE = np.random.default_rng(0).normal(size=(600, 3))


@pytest.mark.parametrize("model", [WindowForecaster(12), WindowForecaster.linear(3), SplitForecaster(12)])
def test_a_plain_forecaster_is_backtested_on_a_dated_trend_with_gaps(model):
    result = model.backtest(SALES.drop(MONTHS[[50, 98, 103]]), steps=6, origins=[100, 110])
    assert result.table["time"].tolist() == [*MONTHS[100:106], *MONTHS[110:116]]
    assert result.rmse < 10
    assert result.errors()["seasonal naive"] == pytest.approx(12 * 20, rel=0.01)
    assert "no intervals" in repr(result) and "1 of the 12" in repr(result) and "%" not in repr(result)


@pytest.mark.parametrize("index", [MONTHS, pd.Index(MONTHS.date), MONTHS.astype(str)])
def test_dates_of_any_kind_may_come_newest_first(index):
    y = SALES.set_axis(index)[::-1]
    model = WindowForecaster(12)
    expected = model.fit(SALES).forecast(SALES, 3)
    assert_allclose(model.fit(y).forecast(y, 3), expected)
    assert forecast.forecast_many(model, [y], 3)[0].time.tolist() == expected.index.tolist()
    assert model.backtest(y, origins=2).rmse == pytest.approx(model.backtest(SALES, origins=2).rmse)
    growth = forecast.double_forecast(y, lambda sales: sales.diff(12), 3, model)
    assert_allclose(growth, 12 * 20, rtol=0.05)
    assert_allclose(forecast.combine([y.to_numpy(), y]), SALES)
    assert_allclose(forecast.inverse_error_weights(y.to_numpy(), [y + 1, y + 2]), [0.8, 0.2])


def test_the_backtest_of_a_window_is_a_fresh_fit_and_ranks_settings():
    spots = nl.datasets.sunspots().to_numpy()
    result = forecast.backtest(WindowForecaster(), spots, steps=5, origins=[200])
    assert_allclose(result.table["forecast"], WindowForecaster().fit(spots[:200]).forecast(spots[:200], 5))
    table = forecast.sweep(WindowForecaster.linear(1), {"inputs": [1, 9]}, spots, steps=5)
    assert table["inputs"].tolist() == [9, 1]


def test_many_series_and_a_derived_one_are_forecast_by_windows():
    many = forecast.forecast_many(WindowForecaster(12), {"a": SALES[:-3], "b": 1e-9 * T}, 3)
    pd.testing.assert_series_equal(many["a"].mean, SALES[-3:], rtol=0.002, check_freq=False)
    assert_allclose(many["b"].mean, [120e-9, 121e-9, 122e-9], rtol=1e-4)
    both = forecast.double_forecast(np.c_[T, 2 * T], np.add, 2, WindowForecaster())
    assert_allclose(both, [[360] * 3, [363] * 3], rtol=1e-4)


def test_what_cannot_be_backtested_is_told_what_to_do():
    with pytest.raises(nl.InputError, match="one_step"):
        ClassForecaster().backtest(SALES, steps=3)
    with pytest.raises(nl.InputError, match="no inputs"):
        WindowForecaster().backtest(SALES, T)
    with pytest.raises(nl.PartError, match="WindowForecaster"):
        forecast.backtest(LinearRegression(), SALES)
    with pytest.raises(nl.InputError, match="nothing can be scored"):
        WindowForecaster().backtest(SALES.mask(T > 100), steps=3, origins=[110])


def test_a_backtest_keeps_its_baselines_and_scores_the_values_as_given():
    y = SALES + 10 * NOISE[:120, 0]
    y.iloc[101] += 5000
    result = nl.NARX(hidden=0, period=1, clean=True).backtest(y, steps=3, origins=[100, 110])
    rows = np.r_[100:103, 110:113]
    assert_allclose(result.table["truth"], y.iloc[rows])
    assert result.rmse > 1900
    assert result.errors()["seasonal naive"] == pytest.approx(np.mean(y.diff(12).iloc[rows] ** 2) ** 0.5)


def test_a_backtest_passes_a_skipped_date_and_reports_each_output():
    u = pd.Series(NOISE[:120, 0], pd.date_range("2020", periods=120))
    y = pd.DataFrame({"small": 2 * u, "large": 1000 * NOISE[:120, 1]})
    kept = T != 111
    result = nl.NARX(1, [0], 0).backtest(y[kept], u[kept], steps=4, origins=[110])
    assert result.by_output()["forecast"]["small"] < 0.1
    assert "RMSE of small" in repr(result) and "90% intervals" in repr(result)


@pytest.mark.parametrize("model", [nl.NARX(1, [0, 1], 0), forecast.TDNN(members=1, epochs=5)])
def test_a_forecasters_inputs_are_ranked(model):
    u = pd.DataFrame(NOISE, columns=["idle", "strong", "weak"])
    y = 100 + 3 * u["strong"].shift(fill_value=0) + u["weak"] + 0.1 * NOISE[::-1, 0]
    model.fit(y[:300], u[:300])
    ranks = forecast.rank_inputs(model, u[300:][["weak", "idle", "strong"]], y[300:])
    assert ranks.index.tolist() == ["strong", "weak", "idle"]
    assert_allclose(ranks, [2 * 3**2, 2, 0], rtol=0.25, atol=0.05)
    days = pd.date_range("2020", periods=300)
    turned = forecast.rank_inputs(model, u[300:].set_axis(days)[::-1], y[300:].set_axis(days)[::-1])
    assert_allclose(turned, ranks)
    with pytest.raises(nl.InputError, match="inputs come first"):
        forecast.rank_inputs(model, y, u)


def test_a_forecasters_inputs_are_pruned():
    u = pd.DataFrame(NOISE, columns=["idle", "strong", "weak"])
    y = 3 * u["strong"] + u["weak"] + 0.1 * NOISE[::-1, 0]
    assert forecast.prune_inputs(nl.NARX(1, [0], 0), u, y) == ["strong", "weak"]


@pytest.mark.parametrize("model", [nl.NARX(3, hidden=0, period=1, trend="level"), WindowForecaster.linear(3)])
def test_without_inputs_the_lags_are_ranked(model):
    y = NOISE[:, 0].copy()
    for t in range(2, len(y)):
        y[t] += 0.8 * y[t - 2]
    ranks = forecast.rank_inputs(model.fit(y), y)
    assert ranks.index[0] == "y(t−2)"
    assert_allclose(ranks, [2 * 0.8**2 * y.var(), 0, 0], rtol=0.2, atol=0.1)


def test_seasonal_and_class_forecasters_are_ranked_and_windows_give_rules():
    y = (SALES + 10 * NOISE[:120, 0]).to_numpy()
    for model in nl.NARX(hidden=0, period=12), SplitForecaster(12), ClassForecaster():
        ranks = forecast.rank_inputs(model.fit(y), y[24:], repeats=1)
        assert ranks.notna().all() and ranks.iloc[0] > 0
    x = nl.series.windows(y, 4)[0]
    assert forecast.extract_rules(WindowForecaster().fit(y), x).fidelity > 0.8
    with pytest.raises(nl.PartError, match="windows"):
        forecast.extract_rules(nl.NARX(), x)


def test_one_step_of_a_split_is_its_forecast_from_each_row():
    y = (SALES + 10 * NOISE[:120, 0]).to_numpy()
    model = SplitForecaster(12).fit(y)
    predicted = model.one_step(y)
    assert np.isnan(predicted).sum() == model.depth_
    assert_allclose(predicted[[60, 119]], [model.forecast(y[:row], 1)[0] for row in (60, 119)])


def test_columns_are_matched_by_name_and_rules_show_enough_digits():
    x = pd.DataFrame({"year": 2020 + NOISE[:, 0] / 10, "other": NOISE[:, 1]})
    model = LinearRegression().fit(x, 50 * x["year"])
    turned = x[["other", "year"]]
    assert forecast.rank_inputs(model, turned, 50 * x["year"]).index[0] == "year"
    rules = forecast.extract_rules(model, x, most=4)
    assert len({line.partition(" then ")[2] for line in rules.lines}) == 4
    assert_allclose(rules.predict(turned), rules.predict(x))


def test_pruning_judges_every_class_of_a_sorted_table():
    x, labels = load_iris(return_X_y=True)
    order = np.argsort(labels == 0, kind="stable")[20:-10]  # The last rows are all of one unseen class.
    x = np.c_[NOISE[:150, 0], x[:, 3]]
    assert forecast.prune_inputs(LogisticRegression(), x[order], labels[order], held_out=0.34) == [1]
    with pytest.raises(nl.PartError, match="MLPRegressor"):
        forecast.prune_inputs(nl.Network(2, [nl.layers.Dense(1)]), x, labels)


def test_weights_match_the_actual_values_by_time():
    forecasts = [SALES[-4:] + 1, SALES[-4:] + 2]
    for actual in SALES, SALES[-4:][::-1]:
        assert_allclose(forecast.inverse_error_weights(actual, forecasts), [0.8, 0.2])
    with pytest.raises(nl.InputError, match="begin at 2019-09"):
        forecast.inverse_error_weights(SALES[:4], forecasts)
    with pytest.raises(nl.InputError, match="These are models"):
        forecast.combine([WindowForecaster(), nl.NARX()])


def quotes(seed):
    close = 50 * np.exp(np.random.default_rng(seed).normal(0, 0.02, 130).cumsum())
    prices = close[:, None] * [1, 1.01, 0.99, 1]
    return pd.DataFrame(prices, pd.bdate_range("2020", periods=130), ["open", "high", "low", "close"])


INDEXES = {
    "one zone": lambda days, _: days.tz_localize("America/New_York"),
    "two exchanges": lambda days, k: (days + pd.Timedelta(hours=16 + k)).tz_localize(
        ["Asia/Tokyo", "CET"][k]
    ),
    "aware and naive": lambda days, k: days if k else days.tz_localize("UTC"),
    "dates": lambda days, _: pd.Index(days.date),
    "text": lambda days, _: days.strftime("%Y-%m-%d"),
    "text with offsets": lambda days, _: days.tz_localize("America/New_York").astype(str),
    "periods": lambda days, _: days.to_period("D"),
}


@pytest.mark.parametrize("kind", INDEXES)
def test_a_stock_study_takes_any_dates_newest_first(kind):
    plain = {k: quotes(k) for k in (0, 1)}
    expected = forecast.stock_study(plain, "2020-06-01", "2020-06-19").returns
    assert len(expected) == 15
    shares = {k: each.set_axis(INDEXES[kind](each.index, k))[::-1] for k, each in plain.items()}
    for start in "2020-06", shares[0].index[21]:
        assert_allclose(forecast.stock_study(shares, start, date(2020, 6, 19)).returns, expected)


def test_a_stock_study_names_a_date_that_it_cannot_read():
    with pytest.raises(nl.InputError, match="start must be a date"):
        forecast.stock_study({"a": quotes(0)}, "soon")
    with pytest.raises(nl.InputError, match="dates as its index"):
        forecast.stock_study({"a": quotes(0).reset_index()}, "2020-06")
