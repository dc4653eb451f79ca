import numpy as np
import pytest

from neurolab_ro import rules
from tests.playground.opening import open_view


def test_the_forecast_sees_nothing_from_the_origin_on():
    view = open_view("narx")
    view.choose_origin(240, 0)
    rows, forecast = view.forecast()
    view.y[240:] = 0
    np.testing.assert_array_equal(view.forecast()[1], forecast)
    view.y[239] += 1
    assert view.forecast()[1][0] != forecast[0]
    assert rows.tolist() == list(range(240, 260))


def test_the_fit_sees_only_the_training_rows():
    view = open_view("narx", neurons=0)
    forecast = view.forecast()[1]
    series = view.values["series"]().copy()
    series.iloc[200:] = 0
    view.values["series"] = lambda: series
    view.restart()
    np.testing.assert_array_equal(view.forecast()[1], forecast)


def test_each_prediction_is_fed_back_as_if_it_had_been_measured():
    view = open_view("narx", series="laser", horizon=5)
    rows, forecast = view.forecast()
    rms_error = np.linalg.norm(view.y[200:205] - forecast) / np.sqrt(5)
    assert view.status() == f"origin 200 · RMS error {rms_error:.2f}"
    view.y[rows] = forecast
    view.step()
    assert view.forecast()[1][:-1] == pytest.approx(forecast[1:])


def test_the_origin_stays_among_the_test_rows():
    view = open_view("narx", neurons=0)
    view.choose_origin(-5, 0)
    assert view.origin == 200
    view.choose_origin(1e9, 0)
    assert view.frame()[view.forecast_line]["data"]["x"].tolist() == [299]
    view.step()
    assert view.origin == 200


def test_a_students_rule_trains_at_the_sliders_rate():
    view = open_view("narx", rules.Adam(rate=0.5), rate=0.03)
    assert view.model.rule == rules.Adam(rate=0.03)
    assert not view.unused_settings()
