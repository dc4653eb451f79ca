"""Many series: each is forecast as it would be alone, and one that fails stops no other."""

import pickle
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro.forecast import FailedSeriesWarning, WindowForecaster, forecast_many
from neurolab_ro.plots.sparklines import HEIGHT, WIDTH, sparkline
from tests.forecast.signals import resonance

Y = resonance(120)
MONTHS = pd.date_range("2018", periods=63, freq="MS", name="month")
LINEAR = nl.NARX(hidden=0, period=1, transform="none")


def shop(gain, start=0):
    """Sales that follow the price with this gain. The last three rows have only the price."""
    price = np.random.default_rng(gain).normal(size=len(MONTHS))
    table = pd.DataFrame({"sales": 100 + gain * price, "price": price}, MONTHS)[start:]
    expected = table["sales"].iloc[-3:].copy()
    table.iloc[-3:, 0] = np.nan
    return table, expected


def test_a_failure_is_reported_once_and_stops_no_other():
    class Fragile(WindowForecaster):
        def fit(self, y, u=None):
            if len(y) == 77:
                raise ZeroDivisionError("a bug")
            return super().fit(y, u)

    series = {"short": Y[:2], "good": Y, "bug": Y[:77]}
    with pytest.warns(FailedSeriesWarning, match=r"2 of 3 series failed.*'short'") as caught:
        many = forecast_many(Fragile(), series, 2)
    assert len(caught) == 1 and list(many) == ["good"]
    assert many.failures["bug"] == "ZeroDivisionError: a bug"
    summary = many.summary()
    assert summary.index.tolist() == list(series) and (summary["failure"] != "").tolist() == [
        True,
        False,
        True,
    ]
    assert "1 of 3 series" in repr(many) and "a bug" in many.report()


def test_a_bad_setting_is_one_error_and_starts_no_worker(monkeypatch):
    monkeypatch.delattr("joblib.Parallel")
    with pytest.raises(nl.InputError, match=r"No series could be forecast.*trend"):
        forecast_many(nl.NARX(trend="up"), [Y] * 30, 2, n_jobs=2)
    with pytest.raises(nl.PartError):
        forecast_many(nl.NARX(neuron="tanh"), [Y] * 30, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"steps": 0}, "steps"),
        ({"steps": 10**9}, "limit"),
        ({"level": [0.8, 95]}, "level"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"u": Y}, "both u and u_future"),
        ({"u": {"A": Y}, "u_future": {"A": Y[:2]}}, "no entry for the series 'a'"),
        ({"u": Y, "u_future": Y[:2], "steps": 3}, "2 rows, but 3 steps"),
        ({"inputs": "price"}, "by="),
        ({"by": "shop"}, "DataFrame"),
    ],
)
def test_a_mistake_in_the_call_is_found_before_any_fit(monkeypatch, arguments, message):
    monkeypatch.setattr(nl.NARX, "fit", lambda *_: pytest.fail("A model was fitted."))
    with pytest.raises(nl.InputError, match=message):
        forecast_many(nl.NARX(), {"a": Y}, **arguments)


def test_each_series_gets_its_own_inputs_or_the_shared_ones():
    price = shop(1)[0][["price"]]
    series = {"up": 50 + 2 * price["price"][:60], "late": 50 - 3 * price["price"][10:60]}
    shared = forecast_many(LINEAR, series, 3, u=price, u_future=price)
    assert_allclose(shared["late"].mean, 50 - 3 * price["price"][60:], atol=0.01)
    own = forecast_many(LINEAR, series, u={"up": price[:60]}, u_future={"up": price[60:]})
    assert_allclose(own["up"].mean, 50 + 2 * price["price"][60:], atol=0.01)
    assert_allclose(own["late"].mean, LINEAR.fit(series["late"]).forecast(12).mean)


@pytest.mark.parametrize("times", ["index", "column", "text"])
def test_a_shuffled_long_table_with_gaps_and_future_inputs(times):
    first, first_expected = shop(2)
    second, second_expected = shop(5, start=12)
    parts = {("north", 1): first, ("north", 2): second.drop(MONTHS[30]), ("south", 1): first[:-3]}
    table = pd.concat(parts, names=["shop", "item"]).reset_index(["shop", "item"])
    table = table.sample(frac=1, random_state=0)
    if times != "index":
        table = table.reset_index()
    time = None
    if times == "text":
        table["month"] = table["month"].dt.strftime("%b %Y")
        time = "month"
    with pytest.warns(FailedSeriesWarning):
        many = forecast_many(LINEAR, table, by=["shop", "item"], time=time, inputs="price")
    assert "future values" in many.failures["south", 1]
    frame = many.to_frame().sort_values(["item", "time"])
    assert frame.columns.tolist() == ["shop", "item", "time", "forecast", "lower", "upper"]
    assert frame["time"].tolist() == 2 * MONTHS[-3:].tolist()
    assert_allclose(frame["forecast"], [*first_expected, *second_expected], atol=0.01)
    assert many.summary().loc[("north", 2), "rows"] == 48


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"by": "store"}, "one column 'store'"),
        ({"by": "shop"}, "time="),
        ({"by": "shop", "time": "none"}, "column="),
        ({"by": "shop", "time": "t", "column": "note"}, "must hold numbers"),
        ({"by": "shop", "time": "t", "column": "t"}, "named twice"),
        ({"by": "note", "time": "t"}, "Row 1 has no note"),
    ],
)
def test_a_long_table_that_leaves_something_open_is_refused(arguments, message):
    table = pd.DataFrame({"shop": "a", "t": [1, 2], "y": [3.0, 4.0], "note": ["x", None]})
    with pytest.raises(nl.InputError, match=message):
        forecast_many(LINEAR, table, 2, **arguments)


def test_the_summary_agrees_with_a_model_fitted_alone_and_survives_pickling():
    many = pickle.loads(pickle.dumps(forecast_many(LINEAR, {("a", 1): Y, "two": np.c_[Y, -Y]}, 2)))
    verdict = LINEAR.fit(Y).verdict_
    errors = verdict.errors().iloc[:, 1]
    row = many.summary().iloc[0]
    assert row["rmse"] == errors["network"] and row["has_skill"] == verdict.has_skill
    assert row["naive_rmse"] == errors.filter(["persistence", "mean", "seasonal naive"]).min()
    assert many.verdicts["a", 1].conclusion == verdict.conclusion
    assert many.to_frame()["output"].tolist() == ["y", "y", "y1", "y1", "y2", "y2"]


def test_names_stay_text_and_the_report_stays_small():
    name = "<script>$x_$"
    many = forecast_many(LINEAR, {name: Y}, 12)
    figure = many.plot()
    figure.canvas.draw()
    plt.close(figure)
    with pytest.raises(nl.InputError, match="no forecast of 'other'"):
        many.plot("other")
    for copy in range(999):
        many.names.append(copy)
        many[copy] = many[name]
        many.verdicts[copy] = many.verdicts[name]
    page = many.report("<i>")
    assert "<script" not in page and "<i>" not in page and "http" not in page
    assert page.count("<svg>") == 1000 and len(page) < 1_200_000


def test_a_sparkline_fills_its_picture_and_skips_gaps():
    y = np.arange(30.0)
    y[10] = np.nan
    paths = sparkline(WindowForecaster.linear(2).fit(y).forecast(5))
    assert paths.past.startswith(f"M0,{HEIGHT - 1} ") and paths.forecast.endswith(f" {WIDTH},1")
    assert paths.past.count("M") == 2 and len(re.findall(",", paths.past)) == 29
