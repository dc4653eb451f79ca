"""Open loop, closed loop and forecast are one model, on one time axis."""

import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro import neurons, rules
from neurolab_ro.series import rmse
from tests.forecast.signals import plant, resonance, seasonal

Y, U = plant(400)


@pytest.fixture(scope="module")
def driven():
    return nl.NARX().fit(Y[:300], U[:300])


@pytest.fixture(scope="module")
def monthly():
    return nl.NARX().fit(nl.datasets.airline()[:120])


def test_the_three_ways_to_predict_agree(driven):
    forecast, run = driven.forecast(100, U[300:]).mean, driven.simulate(U, Y[:300])
    assert np.array_equal(run[:300], Y[:300]) and run[300:] == pytest.approx(forecast)
    assert driven.one_step(Y, U)[300] == pytest.approx(forecast[0])
    loop = driven.start(Y[:300], U[:300])
    assert [loop.step(u) for u in U[300:]] == pytest.approx(forecast)


def test_they_agree_on_a_season_too(monthly):
    y, forecast = nl.datasets.airline(), monthly.forecast(24).mean
    pd.testing.assert_series_equal(
        monthly.simulate(None, y[60:120], steps=84)[60:], forecast, check_freq=False
    )
    assert monthly.one_step(y).iloc[120] == pytest.approx(forecast.iloc[0])
    loop = monthly.start(y.to_numpy()[55:120])
    assert [loop.step() for _ in range(24)] == pytest.approx(forecast.to_numpy())


def test_one_step_is_aligned_and_reads_no_future(driven):
    predicted, changed = driven.one_step(Y, U), np.r_[Y[:350], Y[350:] + 1]
    assert np.isnan(predicted).tolist() == [row < driven.depth_ for row in range(400)]
    assert np.array_equal(driven.one_step(changed, U)[:351], predicted[:351], equal_nan=True)


def test_update_moves_the_origin(driven, monthly):
    updated = deepcopy(driven).update(Y[300:350], U[300:350])
    assert updated.forecast(50, U[350:]).mean == pytest.approx(driven.simulate(U, Y[:350])[350:])
    y = nl.datasets.airline()
    assert deepcopy(monthly).update(y[120:130]).forecast(2).time.tolist() == y.index[130:132].tolist()
    with pytest.raises(nl.InputError, match="next time is 1959-01"):
        monthly.update(y[100:])


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020-01-31", periods=43, freq="ME"),
        pd.date_range("2020-03-28", periods=43, freq="h", tz="Europe/Bucharest"),
        pd.bdate_range("2021-01-04", periods=43),
        pd.period_range("2001Q1", periods=43, freq="Q"),
        pd.RangeIndex(1900, 2115, 5),
    ],
    ids=lambda index: str(index.dtype),
)
def test_results_carry_the_index_on_and_so_does_a_saved_model(index, tmp_path):
    model = nl.NARX().fit(pd.Series(resonance(40), index[:40], name="level"))
    forecast = model.forecast(3)
    assert forecast.mean.index.tolist() == index[40:].tolist() and forecast.mean.name == "level"
    model.save(tmp_path / "model.npz")
    pd.testing.assert_frame_equal(nl.load(tmp_path / "model.npz").forecast(3).to_frame(), forecast.to_frame())


def test_copies_predict_and_summarise_identically(driven, tmp_path):
    driven.save(tmp_path / "model.npz")
    for copy in nl.load(tmp_path / "model.npz"), pickle.loads(pickle.dumps(driven)), deepcopy(driven):
        assert np.array_equal(copy.simulate(U, Y[:20]), driven.simulate(U, Y[:20]))
        assert copy.summary() == driven.summary()


def test_several_outputs_inputs_and_experiments():
    def experiment(seed):
        (a, u), (b, v) = plant(200, seed), plant(200, seed + 50)
        return pd.DataFrame({"sum": a + b, "first": a}), pd.DataFrame({"u": u, "v": v})

    ys, us = zip(*map(experiment, range(3)), strict=True)
    model, (y, u) = nl.NARX(hidden=6).fit(ys, us), experiment(3)
    run = model.simulate(u[["v", "u"]], y[:20])
    assert list(run) == ["sum", "first"] and ((run - y).std() < 0.1 * y.std()).all()
    assert model.forecast(4, u[:4]).to_frame().shape == (4, 6)
    assert "3 experiments" in model.summary()


def test_gaps_are_handled_and_counted():
    y = seasonal(132)
    gapped = pd.Series(y[:120], pd.date_range("2000", periods=120, freq="MS"))
    gapped.iloc[[0, 30, 31, 32, 119]] = np.nan
    model = nl.NARX().fit(gapped.drop(gapped.index[70]))
    assert model.forecast(12).mean.to_numpy() == pytest.approx(y[120:], rel=0.04)
    assert "Missing values: 6" in " ".join(model.summary().split())


def test_what_the_user_sets_is_kept():
    model = nl.NARX(y_lags=[1, 3], u_lags=[0, 2], hidden=4, neuron=neurons.sigmoid).fit(Y, U)
    assert {(m.y_lags, m.u_lags, m.hidden) for m in model.members_} == {((1, 3), (0, 2), 4)}
    assert "y(t) = f(y(t−1), y(t−3), u(t), u(t−2))" in model.summary()


def test_the_classic_network_is_the_textbook_formula():
    model = nl.NARX.classic(hidden=5).fit(Y, U)
    (member,), known = model.members_, slice(0, 280)
    hidden, output = member.network.layers[2:]
    y, u = (2 * (v - v[known].min()) / np.ptp(v[known]) - 1 for v in (Y, U))
    taps = np.column_stack([u[1:-1], u[:-2], y[1:-1], y[:-2]])
    z = np.tanh(taps @ hidden.weights.T + hidden.bias) @ output.weights[0] + output.bias
    assert model.one_step(Y, U)[2:] == pytest.approx((z + 1) / 2 * np.ptp(Y[known]) + Y[known].min())
    assert model.rows_.tolist() == [280, 60, 60] and rmse(Y[2:], model.one_step(Y, U)[2:]) < 0.05


@pytest.mark.parametrize("rule", [rules.Backprop(), rules.Rprop(), rules.LMS()], ids=repr)
def test_any_supervised_rule_trains_it(rule):
    model = nl.NARX(2, 2, 6, rule=rule, bypass=False, trend="level", members=1, epochs=200).fit(Y, U)
    assert rmse(Y[2:], model.one_step(Y, U)[2:]) < 0.3 * Y.std()


def test_closed_loop_training_sees_through_measurement_noise():
    (y, u), (truth, fresh) = plant(800, disturbance=0.15), plant(400, seed=1, disturbance=0)
    opened, closed = (nl.NARX(2, 2, 3, closed_loop=closing).fit(y, u) for closing in (False, True))
    assert any(member.closed_loop for member in closed.members_)
    errors = [rmse(truth, model.simulate(fresh, truth[:5])) for model in (opened, closed)]
    assert errors[1] < 0.7 * errors[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.forecast(12), "Give 12 rows"),
        (lambda m: m.forecast(12, U[:8]), "8 rows, but 12 steps"),
        (lambda m: m.forecast(0, U[:0]), "steps must be"),
        (lambda m: m.forecast(2, U[:2], level=90), "level must be"),
        (lambda m: m.forecast(2, [1, np.nan]), "NaN in row 1"),
        (lambda m: m.simulate(U, Y[:1]), "lags need"),
        (lambda m: m.one_step(Y, U[1:]), "399 rows"),
        (lambda m: nl.NARX().forecast(3), "not been fitted"),
        (lambda m: nl.NARX().fit(Y[:5]), "at least 6"),
        (lambda m: nl.NARX().fit(np.r_[Y, np.inf]), "infinity in row 400"),
        (lambda m: nl.NARX().fit(["a"] * 20), "real numbers"),
        (lambda m: nl.NARX().fit(np.full(50, np.nan)), "no value"),
        (lambda m: nl.NARX(y_lags=300).fit(Y), "lags up to 300"),
        (lambda m: nl.NARX(hidden=5000, y_lags=2).fit(Y), "at most 4,000 weights"),
        (lambda m: nl.NARX(neuron=neurons.step).fit(Y), "derivative"),
        (lambda m: nl.NARX(rule=rules.Oja()).fit(Y), "supervised"),
        (lambda m: nl.NARX().fit(pd.Series(Y, np.arange(400.0) ** 1.5)), "unevenly"),
    ],
)
def test_bad_input_names_its_cause(driven, call, message):
    with pytest.raises(nl.NeurolabError, match=message):
        call(driven)
