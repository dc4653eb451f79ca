"""Seasons, special days and inputs whose effects are known, because the series are made from them."""

from copy import deepcopy

import holidays
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro.series import rmse
from tests.forecast.signals import cycle_filter, noise, plant

STEPS = 14
NOISE = 3
RADIO_EFFECT = 15
EVE_EFFECT = 60


@pytest.fixture(scope="module")
def shop():
    """Daily sales with a week, an offer and Christmas Eve. Returns the model, the future inputs and truth."""
    days = pd.date_range("2020-01-01", "2023-12-31")
    rng = np.random.default_rng(0)
    u = pd.DataFrame({"offer": rng.choice(["none", "poster", "radio"], len(days), p=[0.4, 0.3, 0.3])}, days)
    u["rain"] = rng.random(len(days))
    u["open late"] = rng.random(len(days)) < 0.3
    truth = 100 + 20 * (days.day_of_week == 5) + RADIO_EFFECT * (u["offer"] == "radio") + 8 * u["open late"]
    truth += EVE_EFFECT * (days.strftime("%m-%d") == "12-24")
    y = truth + NOISE * noise(len(days))
    return nl.NARX(dates=["12-24"]).fit(y[:-STEPS], u[:-STEPS]), u[-STEPS:], truth[-STEPS:]


def test_categories_flags_and_the_week_are_learned_together(shop):
    model, u_future, truth = shop
    errors = (model.forecast(STEPS, u_future).mean - truth).drop("2023-12-24")
    assert model.periods_[0] == 7
    assert np.sqrt(np.mean(errors**2)) < NOISE


def test_a_fixed_date_is_learned(shop):
    model, u_future, truth = shop
    eve = model.forecast(STEPS, u_future).to_frame().loc["2023-12-24"]
    assert eve["forecast"] == pytest.approx(truth["2023-12-24"], abs=EVE_EFFECT / 6)
    assert eve["upper"] - eve["lower"] > 3 * NOISE  # The noise alone needs 3.3 deviations.


@pytest.mark.parametrize("step", ["D", "12h"])
def test_a_day_that_was_seen_only_once_gets_a_wider_interval_and_a_note(step):
    times = pd.date_range("2022-01-01", "2023-12-31", freq=step)
    is_eve = times.strftime("%m-%d") == "12-24"
    truth = pd.Series(100 + 20 * (times.day_of_week == 5) + 150 * is_eve, times)
    y = (truth + NOISE * noise(len(times)))[:"2023-12-20"]
    forecast = nl.NARX(dates=["12-24", "12-22", "2023-12-23"]).fit(y).forecast(STEPS)
    eve = pd.Timestamp("2023-12-24")
    widths = forecast.upper - forecast.lower
    assert forecast.lower[eve] < truth[eve] < forecast.upper[eve]
    assert widths[pd.Timestamp("2023-12-22")] < widths[eve] / 2  # That day was as rare, but had no effect.
    notes = " ".join(forecast.notes)
    assert notes.count("only one special day like 2023-12-24") == 1
    assert "no special day like 2023-12-23" in notes


def test_a_typing_error_on_a_named_day_does_not_decide_its_forecast():
    days = pd.date_range("2019-01-01", "2023-12-20")
    y = pd.Series(100 + EVE_EFFECT * (days.strftime("%m-%d") == "12-24") + NOISE * noise(len(days)), days)
    y["2020-12-24"] *= 1000
    forecast = nl.NARX(dates=["12-24"]).fit(y).forecast(STEPS)
    assert forecast.mean["2023-12-24"] == pytest.approx(100 + EVE_EFFECT, abs=EVE_EFFECT / 4)


def test_dates_do_not_spoil_the_forecast_of_a_delayed_response():
    """The direct networks have a calendar to read here, but cannot follow the response."""
    days = pd.date_range("2020-01-01", periods=600 + STEPS)
    u = pd.Series(noise(len(days), seed=1), days)
    response = pd.Series(lfilter([0, 0, 0, 0, 0, 2], [1, -0.6], u), days)
    y = response + 0.1 * noise(len(days), seed=2)
    forecast = nl.NARX().fit(y[:-STEPS], u[:-STEPS]).forecast(STEPS, u[-STEPS:])
    assert rmse(response[-STEPS:], forecast.mean) < 0.1


def test_a_long_cycle_is_not_measured_as_a_season():
    model = nl.NARX().fit(lfilter([1], cycle_filter(40, 0.98), noise(1000)))
    assert model.cycle_ == pytest.approx(40, abs=4)
    assert model.period_ == 1
    assert "seasonal naive" not in model.verdict_.multi_step
    assert model.verdict_.predictions.naive_period == 1


def test_the_errors_are_correlated_with_a_dropped_input_too(shop):
    model, _, _ = shop
    correlations = model.verdict_.cross_correlation[:, 0, model.dropped_inputs_]
    chance = 1 / np.sqrt(model.verdict_.residuals)
    assert correlations.std() == pytest.approx(chance, rel=0.5)


def test_a_special_day_in_the_last_row_is_no_surprise(shop):
    model, u_future, truth = shop
    updated = deepcopy(model).update(truth[:"2023-12-24"], u_future[:"2023-12-24"])
    forecast = updated.forecast(3, u_future["2023-12-25":][:3])
    assert not any("far from" in note for note in forecast.notes)
    assert (forecast.upper - forecast.lower).max() < EVE_EFFECT / 2
    assert updated.plot().axes  # The added rows' categories are coded, and must not be coded again.


def test_a_useless_input_is_dropped_and_changes_nothing(shop):
    model, u_future, _ = shop
    assert "rain was dropped" in " ".join(str(model.summary()).split())
    assert_allclose(
        model.forecast(STEPS, u_future.assign(rain=50)).mean, model.forecast(STEPS, u_future).mean
    )


def test_the_contribution_of_an_input_is_its_mean_effect(shop):
    """The effect is 15 on three days in ten. Without the input, the level takes up its mean of 4.5."""
    offer = shop[0].contributions_["offer"]
    assert offer.size[0] == pytest.approx(0.3 * (15 - 4.5) + 0.7 * 4.5, rel=0.15)
    assert offer.error_without[0] > offer.error_with[0]


def test_the_components_add_up_and_recover_the_effects(shop):
    model, u_future, _ = shop
    components = model.components(STEPS, u_future)
    assert_allclose(components.table.sum(axis=1), model.forecast(STEPS, u_future).mean)
    assert_allclose(components.table["input offer"], RADIO_EFFECT * (u_future["offer"] == "radio"), atol=4)
    assert_allclose(components.table["trend"], 100 + 20 / 7, atol=2)
    assert len(components.plot().axes) == components.table.shape[1]


def test_a_moving_public_holiday_is_learned():
    """Orthodox Easter Monday fell on 17 April in 2023, and on other dates in the years before."""
    days = pd.date_range("2019-01-01", "2023-04-20")
    calendar = holidays.country_holidays("RO")
    is_closed = np.array([day in calendar for day in days])
    y = pd.Series(100 - 50 * is_closed + 10 * (days.day_of_week < 5) + noise(len(days)), days)[:-10]
    assert nl.NARX(holidays="RO").fit(y).forecast(10).mean["2023-04-17"] == pytest.approx(60, abs=10)
    assert nl.NARX().fit(y).forecast(10).mean["2023-04-17"] > 90


@pytest.mark.parametrize("clean", [False, True])
def test_a_special_day_is_no_outlier_and_is_never_dropped(clean):
    days = pd.date_range("2020-01-01", "2023-12-26")
    y = pd.Series(100 + EVE_EFFECT * (days.strftime("%m-%d") == "12-24") + NOISE * noise(len(days)), days)
    y["2021-05-05"] += EVE_EFFECT
    model = nl.NARX(dates=["12-24"], clean=clean).fit(y[:"2023-12-20"])
    assert model.forecast(6).mean["2023-12-24"] == pytest.approx(100 + EVE_EFFECT, abs=15)
    model.update(y["2023-12-21":])
    assert model.outliers_["time"].tolist() == [pd.Timestamp("2021-05-05")]


@pytest.fixture(scope="module")
def load():
    """Hourly load with a day and a week. Returns the model, the series and the week that follows."""
    hours = pd.date_range("2023-01-02", periods=168 * 11, freq="h")
    truth = pd.Series(50 + 10 * np.sin(2 * np.pi * hours.hour / 24) - 8 * (hours.day_of_week >= 5), hours)
    y = (truth + noise(len(hours)))[:-168]
    return nl.NARX().fit(y), y, truth[-168:]


def test_a_day_and_a_week_are_both_found(load):
    model, _, truth = load
    assert model.periods_ == (24, 168)
    assert rmse(truth, model.forecast(168).mean) < 1


def test_the_export_of_two_seasons_is_the_closed_loop(load):
    model, y, _ = load
    namespace = {}
    exec(model.to_numpy(), namespace)
    start = y.to_numpy()[:400]
    assert_allclose(np.ravel(namespace["simulate"](None, start, 600)), model.simulate(None, start, steps=600))


def test_without_direct_networks_a_forecast_is_a_simulation(load):
    y = load[1].to_numpy()
    model = nl.NARX(direct=False).fit(y)
    assert_allclose(model.forecast(24).mean, model.simulate(None, y, steps=len(y) + 24)[-24:], rtol=1e-3)


def test_each_input_is_read_at_its_own_lags():
    u = pd.DataFrame({"early": noise(300, 1), "late": noise(300, 2)})
    y = 2 * u["early"] - u["late"].shift(3, fill_value=0) + 0.01 * noise(300)
    model = nl.NARX(u_lags={"early": [0], "late": [3]}).fit(y[:-5], u[:-5])
    assert all(member.design.u_lags == ((0,), (3,)) for member in model.members_)
    assert_allclose(model.forecast(5, u[-5:]).mean, y[-5:], atol=0.05)


def test_a_real_dead_time_is_kept():
    y, u = plant(600, dead_time=15)
    assert nl.NARX().fit(y, u).dead_times_[0] == pytest.approx(15, abs=1)
