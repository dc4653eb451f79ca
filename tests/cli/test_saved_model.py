"""--from gives a saved model the rows that it lacks, and forecasts as `update` does."""

from pathlib import Path
from shutil import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl

SAVED = Path(__file__).parents[1] / "saved"
AGAIN = "forecast new.csv --from model.npz"
INDEXES = {
    "dates": pd.date_range("2018", periods=70, freq="MS", name="month"),
    "numbers": pd.RangeIndex(70, name="t"),
    "none": pd.RangeIndex(70),
}


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    monkeypatch.setattr("neurolab_ro.plots.html_report.report", lambda model, *_: repr(model.summary()))


def history(times="dates"):
    rng = np.random.default_rng(0)
    price = rng.normal(size=70)
    return pd.DataFrame(
        {"sales": 50 + rng.normal(size=70).cumsum() + 3 * price, "price": price}, INDEXES[times]
    )


def save_model(table):
    model = nl.NARX(hidden=0, period=1).fit(table["sales"][:60], table[["price"]][:60])
    model.save("model.npz")
    return model


def write(table, first, past):
    """Write the rows from `first`, with three rows of future inputs after `past`."""
    table = table.copy()
    table.iloc[past:, 0] = np.nan
    table[first : past + 3].to_csv("new.csv", index=table.index.name is not None)


def written():
    return pd.read_csv("forecast/forecast.csv")["forecast"]


@pytest.mark.parametrize("times", INDEXES)
@pytest.mark.parametrize(("first", "past"), [(60, 65), (60, 61), (0, 65), (57, 65), (60, 60), (0, 60)])
def test_new_rows_the_whole_history_or_only_future_inputs(command, times, first, past):
    table = history(times)
    model = save_model(table)
    write(table, first, past)
    assert f"Added {past - 60} new" in command(AGAIN).output
    if past > 60:
        model.update(table["sales"][60:past], table[["price"]][60:past])
    assert_allclose(written(), model.forecast(3, table[["price"]][past : past + 3]).mean)


def test_future_inputs_need_no_column_for_the_series(command):
    table = history()
    model = save_model(table)
    table[["price"]][60:61].to_csv("new.csv")
    command(AGAIN)
    assert_allclose(written(), model.forecast(1, table[["price"]][60:61]).mean)
    table[["price"]][61:63].to_csv("new.csv")
    assert "no row for 2023-01-01" in command(AGAIN).output


@pytest.mark.parametrize("times", ["dates", "none"])
def test_one_folder_is_brought_up_to_date_and_a_repeat_changes_nothing(command, times):
    table = history(times)
    write(table, 0, 60)
    command("forecast new.csv --column sales --inputs price --hidden 0 --backtest 1")
    for first, past in (60, 62), (60, 62), (62, 65):
        write(table, first, past)
        assert command("forecast new.csv --from forecast/model.npz").exit_code == 0
        assert_allclose(nl.load("forecast/model.npz").record_.experiments[0].y[:, 0], table["sales"][:past])
    assert Path("forecast/backtest.csv").exists()


@pytest.mark.parametrize("times", INDEXES)
@pytest.mark.parametrize("column", ["sales", "price"])
def test_a_revised_value_is_named(command, times, column):
    table = history(times)
    save_model(table)
    table.loc[table.index[0], column] = 4.25
    write(table, 0, 65)
    done = command(AGAIN)
    assert done.exit_code == 1 and f"{column} is 4.25" in done.output and not Path("forecast").exists()


@pytest.mark.parametrize(
    "options", ["--hidden 2", "--model narx", "--no-direct", "--backtest 2", "--by price", "--inputs sales"]
)
def test_an_option_that_needs_a_new_fit_is_refused(command, options):
    save_model(history())
    write(history(), 60, 65)
    done = command(f"{AGAIN} {options}")
    assert done.exit_code != 0 and "a new fit" in done.output


def test_a_model_that_the_command_did_not_write_is_not_replaced(command):
    save_model(history())
    write(history(), 60, 65)
    before = Path("model.npz").read_bytes()
    assert "was kept" in command(f"{AGAIN} --out .").output and Path("model.npz").read_bytes() == before


def test_zeros_after_zeros_are_new_rows(command):
    y = pd.Series(np.r_[np.random.default_rng(0).poisson(0.4, 50), np.zeros(10)], name="y")
    nl.NARX(hidden=0).fit(y).save("model.npz")
    y[50:].to_csv("new.csv", index=False)
    assert "Added 10 new" in command(AGAIN).output


@pytest.mark.parametrize("name", ["NARX", "TDNN", "FIR", "Jordan", "Elman", "StateSpace", "Pipelined"])
def test_a_released_forecaster_takes_new_rows(command, name):
    copy(SAVED / f"{name}.npz", "model.npz")
    Path("new.csv").write_text("y\n0.25\n0.5\n")
    command(f"{AGAIN} --steps 2")
    assert_allclose(written(), nl.load("model.npz").update([0.25, 0.5]).forecast(2).mean.ravel())


def test_a_released_forecaster_is_told_the_columns_of_its_unnamed_inputs(command):
    copy(SAVED / "NARX_dropped_values.npz", "model.npz")
    Path("new.csv").write_text("day,y,u\n2021-10-14,52,0.5\n2021-10-15,,0.5\n")
    assert "--inputs" in command(AGAIN).output
    command(f"{AGAIN} --inputs u")
    assert_allclose(written(), nl.load("model.npz").update([52.0], [0.5]).forecast(1, [0.5]).mean)
    Path("new.csv").write_text("day,u\n2021-10-14,0.5\n")
    command(f"{AGAIN} --inputs u")
    assert_allclose(written(), nl.load("model.npz").forecast(1, [0.5]).mean)


@pytest.mark.parametrize("name", ["WindowForecaster", "SplitForecaster", "ClassForecaster"])
def test_a_windowed_forecaster_is_given_the_series_and_then_new_rows(command, name):
    copy(SAVED / f"{name}.npz", "model.npz")
    y = pd.Series(np.sin(np.arange(30)), name="y")
    y[:25].to_csv("new.csv", index=False)
    assert command(AGAIN).exit_code == 0
    y[25:].to_csv("new.csv", index=False)
    command("forecast new.csv --from forecast/model.npz --steps 1")
    assert_allclose(written(), nl.load("model.npz").forecast_after(y, 1))


def test_another_kind_of_model_is_refused(command):
    copy(SAVED / "SOM.npz", "model.npz")
    assert "not a forecaster" in command("forecast --from model.npz").output


def test_several_outputs_are_found_by_their_names(command):
    table = history()
    model = nl.NARX(hidden=0, period=1).fit(table[:60])
    model.save("model.npz")
    table[["price", "sales"]][60:].to_csv("new.csv")
    command(f"{AGAIN} --steps 2")
    expected = model.update(table[60:]).forecast(2).mean["sales"]
    assert_allclose(pd.read_csv("forecast/forecast.csv")["sales forecast"], expected)
