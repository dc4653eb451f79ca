"""What lesson 14 and its solutions say in words is what their runs show."""

import numpy as np
import pytest

from neurolab_ro import series
from tests.lessons.running import run_lesson


@pytest.fixture(scope="module")
def quadratic():
    """The errors of both models with the trend at which the slider starts."""
    lesson = run_lesson("14_decomposition").variables
    _, test_rmse, yearly_r = lesson.compare_models("quadratic")
    return {"rmse": test_rmse, "r": yearly_r}


def forecast_errors(lesson, model, trend):
    parts = series.decompose(lesson.known, period=12, model=model, trend=trend)
    return lesson.last_year.to_numpy() - parts.forecast(12).to_numpy()


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    assert lesson.centred_average(lesson.sales, 2)[1:-1] == pytest.approx([9, 11, 12, 14])
    assert lesson.our_season == pytest.approx([-4, 4])
    assert lesson.our_forecast == pytest.approx([15.2, 25.26], abs=0.005)
    assert lesson.sales_parts.adjusted == pytest.approx([8, 8, 12, 12, 12, 20])
    assert lesson.sales_parts.residual[1:-1] == pytest.approx([-1, 1, 0, -2])
    assert lesson.sales_parts.curve.coefficients == pytest.approx([6.857, 2.057], abs=5e-4)
    assert lesson.small_r == pytest.approx([1, 4 / 24, -11 / 24])


@pytest.mark.parametrize("m", [2, 5, 12])
def test_the_decomposition_from_scratch_equals_the_librarys(lesson, m):
    y = lesson.known.to_numpy()[:-1]
    season, forecast = lesson.decompose_and_forecast(y, m, steps=7)
    parts = series.decompose(y, period=m)
    assert season == pytest.approx(parts.factors)
    assert forecast == pytest.approx(parts.forecast(7))


@pytest.mark.parametrize("season", [[3, -1, -2], [4, -1, 2, -5]])
def test_a_line_and_a_season_are_recovered_exactly(lesson, season):
    y = 5 + 0.7 * np.arange(20) + np.resize(season, 20)
    found, forecast = lesson.decompose_and_forecast(y[:14], len(season), steps=6)
    assert found == pytest.approx(season)
    assert forecast == pytest.approx(y[14:])


def test_the_fall_from_july_to_november_is_all_season(lesson):
    dates = ["1959-07-01", "1959-11-01"]
    assert lesson.known.loc[dates].tolist() == [548, 362]
    assert lesson.parts.season.loc[dates].tolist() == pytest.approx([1.22, 0.80], abs=0.005)
    assert lesson.parts.adjusted.loc[dates].tolist() == pytest.approx([450, 450], abs=3)


def test_the_cycle_and_the_residual_are_small(lesson):
    cycle = lesson.parts.cycle.dropna()
    assert np.abs(cycle - 1).max() < 0.06
    assert all(cycle.loc[year].min() < 0.98 for year in ["1950", "1954", "1958"])
    assert np.mean(np.abs(lesson.parts.residual.dropna() - 1) < 0.05) > 0.8


def test_about_one_bar_in_twenty_of_white_noise_leaves_the_band():
    noise = np.random.default_rng(0).normal(size=(200, 1000))
    r = np.array([series.autocorrelation(row, lags=20)[1:] for row in noise])
    assert np.mean(np.abs(r) > 1.96 / np.sqrt(1000)) == pytest.approx(0.05, abs=0.015)


def test_the_moving_average_makes_the_first_bars_of_a_residual_slightly_negative():
    noise = np.random.default_rng(0).normal(size=12_000)
    residual = series.decompose(noise, period=12).residual[6:-6]
    assert series.autocorrelation(residual, lags=5)[1:] == pytest.approx(-0.12, abs=0.06)


def test_the_mixed_model_has_the_parts_of_the_text(lesson):
    mixed = series.decompose(lesson.known, period=12, model="mixed", trend="quadratic")
    y = lesson.known.to_numpy()
    average = lesson.centred_average(y, 12)
    season = lesson.parts.season.to_numpy()
    trend = lesson.parts.trend.to_numpy()
    assert mixed.cycle.to_numpy() == pytest.approx(average - trend, nan_ok=True)
    assert mixed.residual.to_numpy() == pytest.approx(y - average * season, nan_ok=True)


def test_the_additive_model_misses_the_growing_season(lesson, quadratic):
    errors = forecast_errors(lesson, "additive", "quadratic")
    assert (errors[[5, 6, 7]] > 0).all()
    assert (errors[[0, 1, 11]] < 0).all()
    assert quadratic["r"]["additive"] == pytest.approx(0.62, abs=0.005)


def test_the_multiplicative_model_halves_the_error_but_leaves_a_pattern(lesson, quadratic):
    assert quadratic["rmse"]["multiplicative"] / quadratic["rmse"]["additive"] == pytest.approx(0.5, abs=0.06)
    assert quadratic["rmse"]["additive"] < lesson.baseline_rmse
    residual = lesson.parts.residual.dropna()
    assert series.autocorrelation(residual, lags=1)[1] > 2 * 1.96 / np.sqrt(len(residual))


def test_a_wrong_trend_spoils_the_forecast_and_not_the_correlogram(lesson, solution, quadratic):
    assert forecast_errors(lesson, "multiplicative", "linear").mean() > 20
    assert forecast_errors(lesson, "multiplicative", "exponential").mean() < -20
    for trend, rmse in solution.rmse_by_trend.items():
        assert rmse["multiplicative"] > 1.5 * quadratic["rmse"]["multiplicative"]
        assert solution.r_by_trend[trend] == pytest.approx(quadratic["r"])


def test_the_sunspots_wave_stays_in_the_residual(solution):
    assert solution.residual.std() > solution.sunspot_parts.season.std()
    assert solution.residual_r[10:12].min() > 0.4


def test_differencing_removes_the_autocorrelation_of_a_walk(solution):
    assert solution.walk_r[1] > 0.95
    assert solution.walk_r[20] > 0.5
    assert np.mean(np.abs(solution.differences_r[1:]) < 1.96 / np.sqrt(499)) >= 0.9
