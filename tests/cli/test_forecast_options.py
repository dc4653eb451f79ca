"""The command's options reach the model, and its inputs may be categories."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl

FAULTS = Path(__file__).parents[1] / "faults"


class Reached(Exception):
    pass


@pytest.fixture
def fit_of(command, monkeypatch):
    """Runs the command as far as the fit, and returns the kind of model, its settings and its inputs."""
    table = pd.DataFrame({"y": [*np.sqrt(range(30)), np.nan], "Rain": np.sin(range(31)), "promo": "no"})
    table["sky"] = np.resize(["sun", "fog", "hail"], 31)
    table.to_csv("a.csv", index=False)

    def stand_in(kind):
        class Model:
            def __init__(self, **settings):
                self.settings = settings

            def fit(self, y, u):
                raise Reached(kind, self.settings, u)

        return Model

    for kind in "NARX", "LSTM", "GRU":
        monkeypatch.setitem(vars(nl.forecast), kind, stand_in(kind))

    def fit_of(options):
        with pytest.raises(Reached) as caught:
            command(f"forecast a.csv --column y {options}")
        return caught.value.args

    return fit_of


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        ("--y-lags 3 --seed 0", {"y_lags": 3, "random_state": 0}),
        ("--y-lags 1-3,12", {"y_lags": [1, 2, 3, 12]}),
        ("--y-lags 12,", {"y_lags": [12]}),
        ("--transform log --trend drift", {"transform": "log", "trend": "drift"}),
        ("--period 12", {"period": 12}),
        ("--period 24,168 --period 8766", {"period": [24, 168, 8766]}),
        (
            "--holidays ES-MD --dates 12-24,2024-03-08",
            {"holidays": "ES-MD", "dates": ["12-24", "2024-03-08"]},
        ),
        ("--no-direct --time-budget 2.5", {"direct": False, "time_budget": 2.5}),
        ("--direct", {"direct": True}),
        ("--inputs rain --u-lags 0-2", {"horizon": 1, "u_lags": [0, 1, 2]}),
        ("--inputs rain,promo --u-lags rain=1,2", {"horizon": 1, "u_lags": {"Rain": [1, 2]}}),
        (
            "--inputs rain,promo --u-lags promo=0 --u-lags 2",
            {"horizon": 1, "u_lags": {"Rain": 2, "promo": [0]}},
        ),
    ],
)
def test_only_the_given_options_become_settings(fit_of, options, settings):
    assert fit_of(options)[1] == settings


def test_the_gated_models_can_be_named(fit_of):
    assert [fit_of(f"--model {name}")[0] for name in ("lstm", "gru")] == ["LSTM", "GRU"]


def test_text_inputs_reach_the_model_as_categories(fit_of):
    u = fit_of("--inputs sky,promo")[2]
    assert u["sky"].dtype == "category" and u["sky"].tolist()[:2] == ["sun", "fog"]
    assert u["promo"].eq(0).all()


@pytest.mark.parametrize(
    ("options", "level"), [("", 0.9), ("--level 0.8,0.95 --level 0.5", [0.8, 0.95, 0.5])]
)
def test_the_levels_reach_the_forecast(command, monkeypatch, options, level):
    def forecast(model, steps, u_future, level):
        raise Reached(level)

    monkeypatch.setattr(nl.NARX, "fit", lambda *_: None)
    monkeypatch.setattr(nl.NARX, "forecast", forecast)
    with pytest.raises(Reached) as caught:
        command(f"forecast --steps 2 {options}")
    assert caught.value.args == (level,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--y-lags 3-1", "must rise"),
        ("--y-lags 1-999999999", "must rise"),
        ("--y-lags one", "gives no lags"),
        ("--level 0.8,95", "not in the range"),
        ("--u-lags 2", "--inputs"),
        ("--inputs rain --u-lags snow=2", "the inputs are Rain"),
        ("--inputs rain --u-lags 1 --u-lags 2", "twice"),
        ("--by sky --backtest 2", "--where"),
    ],
)
def test_a_malformed_option_is_explained(command, fit_of, options, message):
    done = command(f"forecast a.csv --column y {options}")
    assert done.exit_code == 2 and message in done.output


@pytest.mark.parametrize(
    "cells",
    [
        [*np.arange(199) / 8, "oops"],
        ["oops", 1, *[0] * 198],
        ["oops", *[0] * 199],
        ["oops", "oops", 3.5, "oops", 4.5] * 40,
    ],
)
def test_a_stray_word_does_not_turn_numbers_into_categories(command, cells):
    pd.DataFrame({"y": np.sqrt(range(200)), "u": cells}).to_csv("a.csv", index=False)
    done = command("forecast a.csv --column y --inputs u")
    assert done.exit_code == 1 and "'oops'" in done.output and "--missing" in done.output


def test_a_backtest_is_the_librarys_and_does_not_outlive_its_model(command):
    y = pd.Series(np.random.default_rng(0).normal(size=60).cumsum(), name="=y")
    y.to_csv("a.csv", index=False)
    line = "forecast a.csv --hidden 0 --steps 2 --y-lags 1,3"
    assert "over 3 origins" in command(f"{line} --backtest 3").output
    table = pd.read_csv("forecast/backtest.csv")
    expected = nl.NARX(hidden=0, horizon=2, y_lags=[1, 3]).backtest(y, origins=3).table
    assert_allclose(table["forecast"], expected["forecast"])
    assert set(table["output"]) == {"'=y"}
    assert "Removed" in command(line).output and not Path("forecast/backtest.csv").exists()
    Path("forecast/backtest.csv").write_text("mine")
    assert command(line).exit_code == 0 and Path("forecast/backtest.csv").read_text() == "mine"


def test_every_store_is_forecast_and_one_that_fails_is_named(command):
    shutil.copy(FAULTS / "long_stores.csv", "a.csv")
    assert "--by Store" in command("forecast a.csv").output
    with Path("a.csv").open("a") as file:
        file.write("=1+<b>,02-01-2015,5\n")
    done = command("forecast a.csv --by store --steps 2")
    assert done.exit_code == 0 and "No forecast for =1+<b>" in done.output
    table = pd.read_csv("forecast/forecast.csv")
    assert table["Store"].tolist() == [1, 1, 2, 2, 3, 3] and table["time"][0] == "2015-05-22"
    assert_allclose(table["forecast"], [1200, 1210, 2200, 2210, 3200, 3210], rtol=0.002)
    verdicts = pd.read_csv("forecast/verdicts.csv", index_col="Store")
    assert verdicts["failure"].dropna().index.tolist() == ["'=1+<b>"]
    assert "=1+&lt;b&gt;" in Path("forecast/report.html").read_text(encoding="utf-8")


def test_series_of_two_keys_have_their_own_starts_gaps_and_future_inputs(command):
    days = pd.date_range("2024-01-01", periods=70, name="day")
    price = np.random.default_rng(0).normal(size=70)
    parts = {}
    for item, gain in ("tea", 2), ("rice", -4):
        parts["north", item] = pd.DataFrame({"y": 50 + gain * price, "price": price}, days)
    parts["north", "tea"].iloc[-3:, 0] = np.nan
    parts["north", "rice"].iloc[-2:, 0] = np.nan
    parts["north", "rice"] = parts["north", "rice"].drop(days[[0, 1, 2, 30]])
    pd.concat(parts, names=["shop", "item"]).sort_index(level="day").to_csv("a.csv")
    assert command("forecast a.csv --by shop,item --inputs price --hidden 0 --transform none").exit_code == 0
    table = pd.read_csv("forecast/forecast.csv")
    assert table["item"].tolist() == 3 * ["tea"] + 2 * ["rice"]
    assert_allclose(table["forecast"], 50 + np.r_[2 * price[-3:], -4 * price[-2:]], atol=0.02)


def test_each_series_is_resampled_apart(command):
    rows = [(name, t, level + t) for name, level in (("a", 0), ("b", 500)) for t in range(1, 41)]
    pd.DataFrame(rows, columns=["id", "t", "y"]).to_csv("a.csv", index=False)
    command("forecast a.csv --by id --resample 2 --steps 1")
    table = pd.read_csv("forecast/forecast.csv")
    assert table["time"].tolist() == [42, 42] and table["forecast"].tolist() == pytest.approx(
        [41.5, 541.5], abs=0.1
    )


def test_the_command_forecasts_as_the_library_does_with_the_same_settings(command):
    days = pd.date_range("2022-01-01", periods=400, name="day")
    values = 50 + 10 * (days.day_of_week == 5) + np.random.default_rng(0).normal(size=400)
    y = pd.Series(values, days, name="sales")
    y.to_csv("sales.csv")
    options = "--period 7 --holidays RO --dates 02-14 --transform log --y-lags 2 --seed 3 --level 0.8,0.95"
    assert command(f"forecast sales.csv --steps 14 {options}").exit_code == 0

    model = nl.NARX(2, horizon=14, period=7, holidays="RO", dates=["02-14"], transform="log", random_state=3)
    expected = model.fit(y).forecast(14, level=[0.8, 0.95]).to_frame()
    assert_allclose(pd.read_csv("forecast/forecast.csv")[expected.columns], expected, rtol=1e-4)
