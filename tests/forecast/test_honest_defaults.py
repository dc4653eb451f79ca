"""Data on which a forecaster is tempted to give a wrong answer with a confident face."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro.series import rmse
from tests.forecast.signals import noise, plant, resonance

FAULTS = Path(__file__).parents[1] / "faults"
SEEDS = range(4)


def words(text):
    return " ".join(text.split())


def holds(forecast, value):
    return bool(np.all((forecast.lower <= value) & (value <= forecast.upper)))


def daily(values):
    return pd.Series(values, pd.date_range("2021-01-04", periods=len(values)))


def coverage(forecasts, truths):
    return np.mean([(f.lower <= y) & (y <= f.upper) for f, y in zip(forecasts, truths, strict=True)])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize(("rows", "change"), [(1, 50), (2, -50), (3, 50), (8, 50)])
def test_the_interval_holds_a_new_level_in_the_last_rows(rows, change, clean, seed):
    y = 100 + 2 * noise(120, seed)
    y[-rows:] += change
    forecast = nl.NARX(clean=clean).fit(y).forecast(6)
    assert holds(forecast, 100 + change)
    assert rows > 3 or holds(forecast, 100)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fall_in_the_last_row_of_a_random_walk_is_believed(seed):
    y = 200 + noise(150, seed).cumsum()
    y[-1] -= 25
    forecast = nl.NARX().fit(y).forecast(3)
    assert holds(forecast, y[-1])
    assert abs(forecast.mean[0] - y[-1]) < abs(forecast.mean[0] - y[-2])
    assert "The last value is far from" in words(repr(forecast))


def test_a_change_that_comes_by_update_is_covered_too():
    y = 100 + 2 * noise(122)
    y[-2:] += 50
    forecast = nl.NARX().fit(y[:120]).update(y[120:]).forecast(4)
    assert holds(forecast, 150) and holds(forecast, 100)


def test_an_ordinary_end_gets_no_wider_interval():
    forecasts = [nl.NARX().fit(100 + 2 * noise(120, seed)).forecast(6) for seed in range(20)]
    assert not any(forecast.notes for forecast in forecasts)
    assert np.mean([f.upper - f.lower for f in forecasts]) == pytest.approx(2 * 1.645 * 2, rel=0.2)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "days", [[40, 110, 200, 270], [10, 50, 90, 130], [170, 200, 230, 290], [265, 275, 285, 295]], ids=str
)
def test_a_rare_input_keeps_its_effect(days, seed):
    u = np.zeros(300)
    u[days] = 1
    model = nl.NARX().fit(100 + 150 * u + 3 * noise(300, seed), u)
    assert model.forecast(3, [1, 0, 0]).mean == pytest.approx([250, 100, 100], abs=10)
    assert model.outliers_.empty


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("begin", [0.6, 0.75, 0.92])
def test_promotions_that_begin_late_are_learned(begin, seed):
    t = np.arange(414)
    promotion = 1.0 * (np.random.default_rng(seed).random(414) < 0.15) * (t >= begin * 400)
    promotion[[390, 402, 409]] = 1
    expected = 105 + 10 * np.sin(2 * np.pi * t / 7) + 80 * promotion
    y = daily(expected + 4 * noise(414, seed + 100))
    forecast = nl.NARX().fit(y[:400], promotion[:400]).forecast(14, promotion[400:])
    assert forecast.mean.to_numpy() == pytest.approx(expected[400:], abs=12)


@pytest.mark.parametrize("seed", SEEDS)
def test_floods_are_kept(seed):
    rng = np.random.default_rng(seed)
    rain = rng.exponential(8, 700) * (rng.random(700) < 0.25)
    flow = 1 + 0.02 * lfilter([1], [1, -0.9], rain) * (1 + rain)
    model = nl.NARX().fit(daily(flow[:600]), rain[:600])
    floods = 50 + np.argsort(flow[50:600])[-10:]
    assert not set(model.outliers_["value"]) & set(flow[floods])
    assert model.one_step(daily(flow), rain).iloc[floods].sum() > 0.8 * flow[floods].sum()
    assert model.forecast(100, rain[600:].clip(max=rain[:600].max())).lower.min() >= 0
    assert "season" not in model.summary().sections["Model"][1]


def spiked_sine(seed=0):
    sine = np.sin(2 * np.pi * np.arange(420) / 25)
    y = sine[:400] + 0.1 * noise(400, seed)
    y[[30, 100, 170, 260, 310, 355, 380]] += 8
    return y, sine[400:]


@pytest.mark.parametrize("settings", [{}, {"clean": True}, {"robust": False}], ids=str)
def test_the_verdict_is_scored_on_the_values_as_given(settings):
    y, _ = spiked_sine()
    model = nl.NARX(refit=False, **settings).fit(y)
    assert model.outliers_["time"].tolist() == [30, 100, 170, 260, 310, 355, 380]
    error = model.verdict_.one_step["network"][0]
    assert error == pytest.approx(rmse(y[340:], model.one_step(y)[340:]), rel=0.03)
    assert error > 1.4


@pytest.mark.parametrize("seed", SEEDS)
def test_spikes_have_a_bounded_influence(seed):
    y, truth = spiked_sine(seed)
    forecast = nl.NARX().fit(y).forecast(20)
    assert rmse(truth, forecast.median) < 0.1
    assert (forecast.upper - forecast.lower).max() < 1


@pytest.mark.parametrize("row", [1, 60, 140, 185, 198])
def test_one_typing_error_of_any_size_changes_little(row):
    y = 100 + resonance(200)
    mistyped = y.copy()
    mistyped[row] *= 1000
    model = nl.NARX().fit(mistyped)
    forecast, expected = model.forecast(12), nl.NARX().fit(y).forecast(12)
    assert model.outliers_["time"].tolist() == [row]
    assert rmse(expected.mean, forecast.mean) < y.std()
    assert (forecast.upper - forecast.lower).mean() < 2 * (expected.upper - expected.lower).mean()
    assert "All were kept" in words(model.summary())


def test_bounding_reads_no_future():
    y, _ = spiked_sine()
    model = nl.NARX(period=1).fit(y)
    changed = np.r_[y[:356], y[356:] + 8]  # the spike at row 355 becomes the start of a new level
    assert np.array_equal(model.one_step(y)[:357], model.one_step(changed)[:357], equal_nan=True)


SKEWED = {
    "sparse demand": (lambda rng, n: (rng.random(n) < 0.2) * (1 + rng.poisson(4, n)), 1.0, 0),
    "counts": (lambda rng, n: rng.poisson(0.3, n), 0.3, 0),
    "rain": (lambda rng, n: (rng.random(n) < 0.3) * rng.gamma(0.8, 8, n), 1.92, 0),
    "lognormal": (lambda rng, n: rng.lognormal(0, 1, n), np.exp(0.5), 1),
    "bulk orders": (lambda rng, n: rng.normal(10, 1, n) + 100 * (rng.random(n) < 0.04), 14.0, 10),
}


@pytest.mark.parametrize("kind", SKEWED)
def test_the_mean_adds_up_and_the_interval_holds(kind):
    draw, mean, median = SKEWED[kind]
    series = [1.0 * draw(np.random.default_rng(seed), 600) for seed in range(8)]
    forecasts = [nl.NARX().fit(y[:500]).forecast(100) for y in series]
    assert [f.mean.mean() for f in forecasts] == pytest.approx([y[:500].mean() for y in series], rel=0.25)
    assert np.mean([f.mean for f in forecasts]) == pytest.approx(mean, rel=0.1)
    assert np.mean([f.median for f in forecasts]) == pytest.approx(median, abs=0.15 * mean)
    assert 0.87 < coverage(forecasts, [y[500:] for y in series]) < 0.99
    assert min(f.lower.min() for f in forecasts) >= 0


@pytest.mark.parametrize("transform", ["none", "sqrt", "log"])
def test_the_mean_is_the_mean_under_every_transform(transform):
    y = np.random.default_rng(0).exponential(5, 1000)
    model = nl.NARX(transform=transform).fit(y)
    assert model.forecast(20).mean.mean() == pytest.approx(y.mean(), rel=0.08)
    assert model.forecast(20).median.mean() == pytest.approx(np.median(y), rel=0.12)
    assert np.nanmean(model.one_step(y)) == pytest.approx(y.mean(), rel=0.05)


def test_rounding_does_not_change_the_floor():
    profit = np.linspace(1000, 30, 60) + 5 * noise(60)
    exact, rounded = (nl.NARX().fit(y) for y in (profit, profit.round()))
    assert exact.forecast(12).mean == pytest.approx(rounded.forecast(12).mean, abs=2)
    assert exact.forecast(12).mean[-1] == 0
    assert "clipped at zero" in words(exact.summary()) and "nonnegative=False" in exact.summary()
    assert nl.NARX(nonnegative=False).fit(profit).forecast(12).mean[-1] == pytest.approx(-167, abs=25)
    assert "clipped" not in nl.NARX().fit(nl.datasets.airline()).summary()


def test_the_floor_holds_with_inputs_and_lifts_when_a_negative_value_comes():
    price = np.random.default_rng(0).uniform(0, 10, 200)
    sales = np.maximum(20 - 3 * price + noise(200, 1), 0)
    model = nl.NARX(hidden=0).fit(sales, price)
    assert model.forecast(3, [9.9] * 3).to_frame().min(axis=None) == 0
    assert model.update([-5.0], [9.9]).forecast(3, [9.9] * 3).mean.max() < 0


def test_a_refit_does_not_spoil_the_effect_of_a_new_law(reference):
    table = pd.read_csv(reference / "seatbelts.csv", index_col=0, parse_dates=True)
    known, future = table[:180], table[180:]
    forecast = nl.NARX().fit(known["front"], known["law"]).forecast(12, future["law"])
    last_year = known["front"][-12:].to_numpy()
    assert rmse(future["front"], forecast.mean) < min(75, 1.25 * rmse(future["front"].to_numpy(), last_year))
    assert coverage([forecast], [future["front"]]) > 0.8


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("begin", [60, 120, 150, 172])
def test_a_step_input_shifts_the_level_and_starts_no_drift(begin, seed):
    t = np.arange(192)
    law = 1.0 * (t >= begin)
    expected = 800 - 200 * law + 80 * np.cos(2 * np.pi * t / 12) + 4 * noise(192, seed).cumsum()
    y = pd.Series(expected + 25 * noise(192, seed + 50), pd.date_range("1970", periods=192, freq="MS"))
    forecast = nl.NARX().fit(y[:180], law[:180]).forecast(12, law[180:])
    assert rmse(expected[180:], forecast.mean) < 60


def test_a_refit_that_collapses_is_not_delivered():
    class Collapsing(nl.forecast.stages.Training):
        def train(self, split, candidates, **context):
            trained = super().train(split, candidates, **context)

            def collapse(split, member):
                new = type(member)(**vars(member) | {"network": deepcopy(member.network)})
                new.network.parameters[:] = 0
                return new

            return trained._replace(retrain=collapse)

    y = resonance(300)
    model = nl.NARX(training=Collapsing(), direct=False).fit(y)
    assert model.forecast(5).mean == pytest.approx(nl.NARX(refit=False, direct=False).fit(y).forecast(5).mean)
    assert "stay as they were judged" in words(model.summary())


def test_the_verdict_says_when_a_linear_model_is_far_better():
    u = noise(600)
    poles = 0.9 * np.exp([0.3j, -0.3j, 1.2j, -1.2j])
    y = lfilter([0, 0, 0, 0, 1], np.poly(poles).real, u) + 0.001 * noise(600, 1)
    verdict = nl.NARX.classic().fit(y, u).verdict_
    assert "A linear ARX model is far better" in verdict.conclusion
    assert f"{verdict.multi_step['network'][0]:.4g}" in verdict.conclusion
    assert verdict.better_baseline == "linear ARX"


def test_the_verdict_says_when_a_naive_forecast_is_better():
    verdict = nl.NARX(trend="level", y_lags=[5], hidden=0).fit(noise(300).cumsum()).verdict_
    assert "repeating the last value is far better: its error is" in verdict.conclusion


def test_an_input_far_outside_its_range_gets_a_warning_and_a_wide_interval():
    table = nl.read_table(FAULTS / "plant_range.csv", ["y", "u"])
    model = nl.NARX().fit(table["y"], table[["u"]])
    with pytest.warns(nl.ExtrapolationWarning, match=r"input u reaches 50.*from -0.99\d* to 0.9"):
        forecast = model.forecast(6, [50] * 6)
    assert (forecast.upper - forecast.lower).min() > 10 * np.ptp(table["y"])
    with pytest.warns(nl.ExtrapolationWarning):
        model.simulate(50 * table["u"], table["y"][:20])
    inside = model.forecast(6, [0.5] * 6)
    assert not inside.notes and (inside.upper - inside.lower).max() < 0.5
    assert "season" not in model.summary().sections["Model"][1]


T = np.arange(162)
SPREADS = {
    "growing": np.exp(3 * T / 162),
    "shrinking": np.exp(-3 * T / 162),
    "lately larger": np.where(T < 125, 1, 4),
    "lately smaller": np.where(T < 100, 4, 1),
}


@pytest.mark.parametrize("kind", SPREADS)
def test_intervals_follow_the_recent_spread(kind):
    series = [SPREADS[kind] * noise(162, seed) for seed in range(40)]
    forecasts = [nl.NARX().fit(y[:150]).forecast(12) for y in series]
    lowest, highest = (0.85, 0.95) if kind == "growing" else (0.82, 0.98)
    assert lowest <= coverage(forecasts, [y[150:] for y in series]) <= highest


def test_intervals_follow_the_level():
    u = 1.0 * (np.random.default_rng(0).random(600) < 0.4)
    y = (20 + 180 * u) * (1 + 0.1 * noise(600, 1))
    forecast = nl.NARX().fit(y, u).forecast(2, [0, 1])
    assert forecast.upper - forecast.lower == pytest.approx(2 * 1.645 * np.array([2, 20]), rel=0.35)


def share_inside(series, steps=12):
    """Return the share of the last values of these series that lie inside their forecasts' intervals."""
    shares = []
    for y in series:
        forecast = nl.NARX().fit(y[:-steps]).forecast(steps)
        shares.append(np.mean((forecast.lower <= y[-steps:]) & (y[-steps:] <= forecast.upper)))
    return np.mean(shares)


def test_intervals_go_on_growing_where_the_noise_has_grown():
    size = np.exp(np.arange(132) / 35)
    assert share_inside([size * noise(132, seed) for seed in range(25)]) == pytest.approx(0.9, abs=0.05)


def test_the_intervals_of_direct_networks_are_checked_on_new_rows():
    season = 5 * np.sin(2 * np.pi * np.arange(412) / 12)
    walks = [100 + season + noise(412, seed).cumsum() for seed in range(100, 160)]
    assert 0.89 < share_inside(walks) < 0.95


def test_a_far_worse_network_is_left_out_of_the_ensemble():
    y, u = plant(300)
    model = nl.NARX(ensemble=nl.forecast.stages.Ensemble(members=100)).fit(y, u)
    assert all(member.hidden for member in model.members_)


def test_intervals_follow_new_rows():
    y = np.where(np.arange(340) < 200, 1, 3) * noise(340)
    model = nl.NARX().fit(y[:300])
    before = model.forecast(1)
    after = model.update(4 * y[300:]).forecast(1)
    assert after.upper - after.lower > 2.5 * (before.upper - before.lower)


def test_series_that_start_in_different_months_share_one_december():
    def sales(start, seed):
        months = pd.date_range(start, periods=60, freq="MS")
        return pd.Series(100 + 60 * (months.month == 12) + 2 * noise(60, seed), months)

    forecast = nl.NARX().fit([sales("2010-01", 0), sales("2011-05", 1), sales("2012-09", 2)]).forecast(12)
    assert forecast.mean.to_numpy() == pytest.approx(100 + 60 * (forecast.time.month == 12), abs=8)


def test_the_days_shape_follows_the_local_clock():
    y = pd.read_csv(FAULTS / "office_dst.csv", index_col=0)["load"]
    y.index = pd.to_datetime(y.index, utc=True).tz_convert("Europe/London")
    forecast = nl.NARX().fit(y).forecast(24).mean
    is_open = (forecast.index.hour >= 8) & (forecast.index.hour < 17)
    assert forecast.to_numpy() == pytest.approx(np.where(is_open, 100, 20), abs=5)


def test_a_shop_is_forecast_in_its_opening_hours():
    forecast = nl.NARX().fit(nl.read_series(FAULTS / "shop_hours.csv")).forecast(3).mean
    assert forecast.index.tolist() == pd.date_range("2023-03-15 07:00", periods=3, freq="h").tolist()
    assert forecast.to_numpy() == pytest.approx([25, 52, 73], abs=5)


@pytest.mark.parametrize("kind", ["TDNN", "FIR", "Jordan", "Elman"])
def test_a_local_rule_trains_the_output_layer(kind):
    y, u = plant(300)
    model = getattr(nl.forecast, kind)(2, 2, rule=nl.rules.LMS(), trend="level", members=1, epochs=30)
    assert rmse(y[10:], model.fit(y, u).one_step(y, u)[10:]) < 0.3 * y.std()


def weekly_sales(seed, promotion_effect):
    """A year of sales and promotions, and the promotions and expected sales of the next week."""
    promotion = 1.0 * (np.random.default_rng(seed).random(371) < 0.1)
    promotion[364:] = [0, 1, 0, 0, 0, 1, 0]
    expected = promotion_effect(100 * np.resize([1, 1, 1, 1, 1.5, 3, 2], 371), promotion)
    y = daily(expected * (1 + 0.02 * noise(371, seed + 100)))[:364]
    return y, promotion[:364], promotion[364:], expected[364:]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("row", [100, 230])
def test_a_typing_error_among_promotions_is_the_only_outlier(row, seed):
    y, u, u_future, expected = weekly_sales(seed, lambda usual, promotion: usual + 100 * promotion)
    y.iloc[row] = 30_000
    model = nl.NARX().fit(y, u)
    assert y.index[row] in set(model.outliers_["time"])
    assert not set(model.outliers_["time"]) & set(y.index[u == 1]) - {y.index[row]}
    assert model.forecast(7, u_future).mean.to_numpy() == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_promotion_may_multiply_the_sales(seed):
    y, u, u_future, expected = weekly_sales(seed, lambda usual, promotion: usual * (1 + promotion))
    assert nl.NARX().fit(y, u).forecast(7, u_future).mean.to_numpy() == pytest.approx(expected, rel=0.08)


@pytest.mark.parametrize("row", [50, 220, 280])
def test_a_stray_input_does_not_hide_the_inputs_effect(row):
    u = noise(300)
    y = 50 + 5 * u + 0.5 * noise(300, 1)
    u[row] = -99
    model = nl.NARX().fit(y, u)
    assert model.forecast(1, [2.0]).mean == pytest.approx(60, abs=1)
    assert "stray values" in words(model.summary())


def test_an_input_whose_effect_could_not_be_learned_is_an_unknown_one():
    u = np.zeros(300)
    u[[270, 280, 290]] = 1
    y = 100 + 120 * np.roll(u, 1) + 3 * noise(300)
    with pytest.warns(nl.ExtrapolationWarning):
        forecast = nl.NARX().fit(y, u).forecast(2, [1, 0])
    assert forecast.lower[1] < 220 < forecast.upper[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_that_come_by_update_can_show_a_new_level_or_more_noise(seed):
    model = nl.NARX().fit(100 + 2 * noise(200, seed))
    shifted = deepcopy(model).update(150 + 2 * noise(30, 9)).forecast(1)
    assert holds(shifted, 150) and shifted.notes
    noisier = deepcopy(model).update(100 + 20 * noise(100, 9)).forecast(1)
    assert noisier.upper - noisier.lower > 45
    same = deepcopy(model).update(100 + 2 * noise(100, 9)).forecast(1)
    assert same.upper - same.lower < 10 and not same.notes


def test_a_gap_does_not_hide_the_newest_change():
    y = 100 + 2 * noise(200)
    y[-2:] = [np.nan, 150]
    assert holds(nl.NARX().fit(y).forecast(1), 150)
    both = np.c_[50 + noise(200, 1), 100 + 0.2 * noise(200, 2).cumsum()]
    both[-2:] += [np.nan, 50]
    forecast = nl.NARX().fit(both).forecast(1)
    assert forecast.lower[0, 1] < both[-1, 1] < forecast.upper[0, 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_an_absurd_last_value_is_covered_and_does_not_throw_the_mean(seed):
    y = 1000 + 10 * noise(200, seed)
    y[-1] = 100_000
    forecast = nl.NARX().fit(y).forecast(3)
    assert forecast.mean == pytest.approx(1000, abs=30) and holds(forecast, 100_000)


def test_two_typing_errors_in_a_row_are_found_without_reading_the_future():
    y = 1000 + 10 * resonance(300)
    y[[100, 101, 270, 271]] *= 10
    model = nl.NARX(period=1).fit(y)
    assert model.outliers_["time"].tolist() == [100, 101, 270, 271]
    assert model.forecast(12).median == pytest.approx(1000, abs=60)
    lasting = np.r_[y[:272], 10 * y[272:]]
    assert np.array_equal(model.one_step(y)[:273], model.one_step(lasting)[:273], equal_nan=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_level_is_followed_beside_an_input(seed):
    u = noise(300, seed)
    y = 100 + 5 * u + 50 * (np.arange(300) >= 280) + noise(300, seed + 10)
    model = nl.NARX().fit(y, u)
    assert model.forecast(5, np.zeros(5)).mean == pytest.approx(150, abs=8)
    assert "The level of the series moved" in model.summary()
