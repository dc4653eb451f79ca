"""Every forecaster goes into everything that takes a forecaster, by the same calls."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.exceptions
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import forecast
from neurolab_ro.forecast import ClassForecaster, SplitForecaster, WindowForecaster

T = np.arange(84)
MONTHS = pd.date_range("2010", periods=84, freq="MS")
WHOLE = pd.Series(50 + 5 * np.sin(T * np.pi / 3) + np.random.default_rng(0).normal(size=84), MONTHS, name="y")
Y = WHOLE[:80]
FORECASTERS = {
    "NARX": nl.NARX(2, hidden=0),
    **{
        name: getattr(forecast, name)(members=1, epochs=2, trend="level")
        for name in ("TDNN", "FIR", "Jordan", "Elman", "StateSpace", "Pipelined", "LSTM", "GRU")
    },
    "Forecaster": forecast.Forecaster(features=forecast.stages.Lags(2), model=0),
    "WindowForecaster": WindowForecaster(),
    "SplitForecaster": SplitForecaster(6),
    "ClassForecaster": ClassForecaster(),
}


def direct(model, steps):
    return clone(model).fit(Y).forecast(steps)


def settings(model, steps, folder):
    fitted = clone(model).fit(Y)
    twin = clone(fitted).set_params(random_state=7)
    assert twin.get_params(deep=False) == model.get_params(deep=False) | {"random_state": 7}
    assert not hasattr(twin, "record_")


def not_fitted(model, steps, folder):
    for call in lambda: model.forecast(steps), lambda: model.one_step(Y), model.plot:
        with pytest.raises(nl.NotFittedError, match=r"fit\(y\)") as raised:
            call()
        assert isinstance(raised.value, sklearn.exceptions.NotFittedError)


def pandas_and_arrays(model, steps, folder):
    future = model.fit(Y, None).forecast(steps=steps, u_future=None, level=0.8)
    assert isinstance(future, forecast.Forecast) and future.level == 0.8
    assert future.mean.index.equals(MONTHS[80 : 80 + steps]) and future.mean.name == "y"
    assert model.one_step(Y, None).index.equals(Y.index)
    plain = model.fit(Y.to_numpy()).forecast(steps)
    assert type(plain.mean) is np.ndarray and plain.mean.shape == (steps,) and plain.time[0] == 80
    assert_allclose(model.one_step(WHOLE.to_numpy())[80], plain.mean[0], rtol=1e-3)
    assert model.fit(Y.to_frame()).forecast(steps).mean.columns.tolist() == ["y"]


def backtest(model, steps, folder):
    result = model.backtest(WHOLE, steps=steps, origins=[80])
    assert_allclose(result.table["forecast"], direct(model, steps).mean)


def sweep(model, steps, folder):
    table = forecast.sweep(model, {"random_state": [0]}, WHOLE, steps=steps, origins=[80])
    truth = model.classes(WHOLE) if steps == 1 else WHOLE
    errors = (direct(model, steps).mean - truth).dropna()
    assert table.iloc[0, 1] == pytest.approx(np.sqrt(np.mean(errors**2)))


def forecast_many(model, steps, folder):
    assert_allclose(forecast.forecast_many(model, {"a": Y}, steps)["a"].mean, direct(model, steps).mean)


def combine(model, steps, folder):
    future = direct(model, steps)
    pd.testing.assert_series_equal(forecast.combine([future, future.mean + 2]), future.mean + 1)


def double_forecast(model, steps, folder):
    both = forecast.double_forecast(Y, lambda y: 2 * y, steps, model)
    assert_allclose(both["forecast, then derive"], 2 * direct(model, steps).mean)


def plot_of_forecast(model, steps, folder):
    future = direct(model, steps)
    line = future.plot().axes[0].lines[1]
    assert_allclose(line.get_ydata()[1:], future.mean)


def plot_of_model(model, steps, folder):
    line = model.fit(Y).plot().axes[0].lines[1]
    if hasattr(model, "verdict_"):
        # The figure shows the networks as they were judged, when the mean's correction knew no test rows.
        judged = clone(model).set_params(refit=False).fit(Y)
        assert_allclose(line.get_ydata(), judged.one_step(Y), rtol=1e-3)
    else:
        assert_allclose(line.get_ydata(), model.one_step(Y))


def save_and_load(model, steps, folder):
    model.fit(Y).save(folder / "model.npz")
    loaded = nl.load(folder / "model.npz")
    pd.testing.assert_frame_equal(loaded.forecast(steps).to_frame(), model.forecast(steps).to_frame())


CONSUMERS = [
    settings,
    not_fitted,
    pandas_and_arrays,
    backtest,
    sweep,
    forecast_many,
    combine,
    double_forecast,
    plot_of_forecast,
    plot_of_model,
    save_and_load,
]
REFUSED_FOR_CLASSES = {combine: "not a class", double_forecast: "only their classes", plot_of_model: "scale"}


@pytest.mark.parametrize("consumer", CONSUMERS)
@pytest.mark.parametrize("name", FORECASTERS)
def test_every_forecaster_works_in_every_consumer(name, consumer, tmp_path):
    model = clone(FORECASTERS[name])
    if name != "ClassForecaster":
        consumer(model, 3, tmp_path)
    elif consumer in REFUSED_FOR_CLASSES:
        with pytest.raises(nl.InputError, match=REFUSED_FOR_CLASSES[consumer]):
            consumer(model, 1, tmp_path)
    else:
        consumer(model, 1, tmp_path)


def test_every_public_forecaster_is_in_the_table():
    public = {name for name in forecast.__all__ if hasattr(getattr(forecast, name), "one_step")}
    assert public == set(FORECASTERS)


def test_a_backtest_of_classes_counts_the_wrong_ones():
    model = ClassForecaster(2, edges=[47, 53], of="level")
    y = WHOLE.mask(T == 83)
    result = model.backtest(y, origins=range(72, 84))
    classes = model.classes(y).to_numpy()
    assert_array_equal(result.table["truth"], classes[72:])
    assert result.error_rate == pytest.approx(np.mean(result.table["forecast"][:-1] != classes[72:83]))
    assert result.errors()["persistence"] == pytest.approx(np.mean(classes[71:82] != classes[72:83]))
    assert result.table["most frequent"][0] == pd.Series(classes[:72]).mode()[0]
    assert repr(result).startswith("Error rate over 11 origins")
    for call in result.plot, lambda: result.rmse:
        with pytest.raises(nl.InputError, match="Classes are"):
            call()
    assert_array_equal(model.fit(Y).forecast(1).past["y"], classes[:80])


def test_the_other_names_and_the_call_with_a_series_work():
    model = WindowForecaster.linear(inputs=3, outputs=2).fit(Y)
    assert (model.y_lags, model.horizon, model.inputs, model.outputs) == (3, 2, 3, 2)
    for values in model.forecast(Y, 5), model.forecast(Y, steps=5), model.forecast(y=Y, steps=5):
        pd.testing.assert_series_equal(values, model.forecast(5).mean)
    assert SplitForecaster(6, inputs=2).y_lags == 2
    rises = ClassForecaster(inputs=3).fit(Y)
    assert rises.forecast(Y) == rises.forecast(1).mean.iloc[0]


def test_a_sweep_reaches_the_regressor_and_leaves_it_unchanged():
    model = WindowForecaster(regressor=nl.models.MLPRegressor(2, random_state=0))
    table = forecast.sweep(model, {"regressor__hidden": [1, 3]}, Y, steps=2, origins=1)
    assert table["rmse"].nunique() == 2 and model.regressor.hidden == 2


def test_a_windowed_forecaster_says_what_it_lacks():
    model = WindowForecaster()
    with pytest.raises(nl.InputError, match="takes no inputs"):
        model.fit(Y, Y)
    with pytest.raises(nl.InputError, match="one series"):
        model.fit(np.c_[Y, Y])
    with pytest.raises(nl.InputError, match="no verdict"):
        nl.plots.report(model.fit(Y), model.forecast(2))
    with pytest.raises(nl.InputError, match="saved without its series"):
        nl.load(Path(__file__).parents[1] / "saved" / "WindowForecaster.npz").forecast(2)


def test_a_windowed_forecaster_does_not_use_old_weights_with_new_settings():
    model = nl.forecast.SplitForecaster(12).fit(nl.datasets.airline())
    with pytest.raises(nl.NotFittedError):
        model.set_params(period=6).forecast(3)
