"""Each stage can be replaced, and the direct networks' features read only the past."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro.forecast import Forecaster, stages
from neurolab_ro.forecast.direct.history import Examples
from tests.forecast.signals import noise, resonance, seasonal


class Spy(stages.Feature):
    """A feature that adds nothing, and keeps the histories that it is shown."""

    def __init__(self):
        object.__setattr__(self, "histories", [])

    def columns(self, history, examples):
        self.histories.append(history)
        return []


def test_a_preset_is_only_its_stages():
    y = resonance(150)
    preset = nl.NARX(y_lags=2, hidden=3, members=2)
    parts = vars(preset.stages())
    assert_array_equal(Forecaster(**parts).fit(y).forecast(5).mean, preset.fit(y).forecast(5).mean)


def test_an_ensemble_of_ones_own_sets_the_weights():
    class Halving(stages.Ensemble):
        def weights(self, members, split):
            return 0.5 ** np.arange(len(members))

    model = nl.NARX(ensemble=Halving(members=3)).fit(resonance(150))
    assert_allclose([member.weight for member in model.members_], [4 / 7, 2 / 7, 1 / 7])


def test_a_function_of_ones_own_is_applied_and_undone():
    class CubeRoot(stages.Function):
        def forward(self, y):
            return np.cbrt(y)

        def inverse(self, w):
            return w**3

    model = Forecaster(transforms=stages.Transforms(CubeRoot()), features=stages.Lags(1), model=0)
    assert_allclose(model.fit(np.arange(1.0, 41) ** 3).forecast(2).median, [41**3, 42**3], rtol=1e-4)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ensemble": stages.Lags()}, "ensemble must be a stage"),
        ({"y_lags": 3, "features": stages.Lags(2)}, "replaces a whole stage"),
        ({"holidays": "RO"}, "need a series with dates"),
        ({"holidays": "RO", "direct": False}, "Only the direct networks"),
    ],
)
def test_settings_that_cannot_act_are_refused(settings, message):
    with pytest.raises((nl.InputError, nl.PartError), match=message):
        nl.NARX(**settings).fit(resonance(100))


def test_replaced_stages_are_saved(tmp_path):
    model = Forecaster(
        transforms=stages.Transforms(stages.Power(0.3)),
        direct=stages.DirectNetworks([stages.SameSlot(), stages.Levels()], hidden=4),
        ensemble=stages.EqualWeights(2),
        intervals=stages.GaussianIntervals(),
    ).fit(seasonal(120) + noise(120))
    model.save(tmp_path / "model.npz")
    loaded = nl.load(tmp_path / "model.npz")
    assert repr(loaded) == repr(model)
    pd.testing.assert_frame_equal(loaded.forecast(30).to_frame(), model.forecast(30).to_frame())
    assert_array_equal(loaded.forecast(5).paths(10), model.forecast(5).paths(10))


@pytest.mark.parametrize(("frequency", "period"), [("h", [24, 168]), ("D", [7]), ("D", 1)])
def test_no_feature_reads_the_series_from_its_origin_on(frequency, period):
    index = pd.date_range("2020-01-01", periods=1200, freq=frequency)
    u = pd.Series(noise(1200, 1), index)
    spy = Spy()
    direct = stages.DirectNetworks([*stages.DEFAULT_FEATURES, spy], members=1, epochs=1)
    nl.NARX(period=period, direct=direct, holidays="RO").fit(u + resonance(1200), u)
    history = max(spy.histories, key=lambda history: len(history.z))

    origin = 1000
    changed = history.with_other_future(origin)
    rows = origin + np.arange(history.layout.reach)

    def features(history, origin):
        return direct.feature_matrix(Examples(history, np.full(len(rows), origin), rows.clip(origin)))

    assert_array_equal(features(changed, origin), features(history, origin))
    assert not np.array_equal(features(changed, origin + 1), features(history, origin + 1))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda history, examples: history.z[examples.rows], "not known when the forecast is made"),
        (lambda history, examples: examples.rows.astype(str), "arrays of numbers"),
    ],
)
def test_a_faulty_feature_is_refused(column, message):
    class Faulty(stages.Feature):
        def columns(self, history, examples):
            return [column(history, examples)]

    with pytest.raises(nl.PartError, match=message):
        nl.NARX(direct=stages.DirectNetworks([Faulty()])).fit(noise(100))


@pytest.mark.parametrize("rows", [12, 30, 40])
def test_a_series_of_zeros_has_no_error(rows):
    model = nl.NARX().fit(np.zeros(rows))
    assert "inf" not in str(model.summary())
    assert_allclose(model.forecast(3).mean, 0, atol=1e-12)


def test_a_spent_time_budget_still_gives_a_forecast():
    model = nl.NARX(time_budget=1e-6).fit(resonance(400))
    assert model.was_cut_short_
    assert np.isfinite(model.forecast(3).mean).all()
    assert not nl.NARX(time_budget=1e6).fit(resonance(400)).was_cut_short_


def test_six_rows_are_enough():
    forecast = nl.NARX().fit([10, 11, 10, 12, 11, 12]).forecast(2)
    assert np.all((forecast.mean > 9) & (forecast.mean < 15))
    assert np.all(forecast.lower < forecast.upper)
