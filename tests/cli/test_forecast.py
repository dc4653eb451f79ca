import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl


def test_the_bundled_series_gives_three_files_that_agree(command, tmp_path):
    assert "The model has skill" in command("forecast --steps 5").output
    table = pd.read_csv("forecast/forecast.csv")
    assert table.columns.tolist() == ["time", "forecast", "lower", "upper"]
    assert table["time"].tolist() == [3, 6, 9, 12, 15]
    assert_allclose(nl.load("forecast/model.npz").forecast(5).mean, table["forecast"])
    page = (tmp_path / "forecast" / "report.html").read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml") == 9 and "http" not in page


def test_last_rows_without_a_target_are_the_future_inputs_and_names_stay_text(command, tmp_path):
    u = np.random.default_rng(0).normal(size=63)
    y = np.r_[0, 2 * u[:-1]]
    pd.DataFrame({"<b>$y_$": np.r_[y[:60], [np.nan] * 3], "u": u}).to_csv("plant.csv", index=False)
    assert "4 here, and the file has 3" in command("forecast plant.csv --inputs u --steps 4").output
    assert "Read <b>$y_$, u from plant.csv" in command("forecast plant.csv --inputs U --hidden 0").output
    assert_allclose(pd.read_csv("forecast/forecast.csv")["forecast"], y[60:], atol=1e-3)
    assert "<b>$" not in (tmp_path / "forecast" / "report.html").read_text(encoding="utf-8")


def test_the_input_is_never_overwritten(command, tmp_path):
    (tmp_path / "forecast.csv").write_text("1\n2\n3")
    done = command("forecast forecast.csv --out .")
    assert done.exit_code == 1 and "would overwrite" in done.output
    assert (tmp_path / "forecast.csv").read_text() == "1\n2\n3"


def test_ages_and_uneven_steps_are_settled_by_options(command):
    age = np.random.default_rng(0).uniform(0.5, 1.5, 90).cumsum()
    pd.Series(100 - age + age[0], pd.Index(age - age[0], name="Age (ka)"), name="y").to_csv("core.csv")
    assert "--ages" in command("forecast core.csv").output
    assert "--resample 1.4" in command("forecast core.csv --ages").output
    assert command("forecast core.csv --ages --resample 2 --steps 5").exit_code == 0
    last = pd.read_csv("forecast/forecast.csv").iloc[-1]
    assert last["time"] == 10 and last["forecast"] == pytest.approx(109, abs=2)


def test_outliers_are_dropped_only_when_asked(command):
    pd.Series(np.arange(40.0), name="y").to_csv("line.csv", index=False)
    for flag, clean in ("", False), ("--clean", True):
        command(f"forecast line.csv --hidden 0 {flag}")
        assert nl.load("forecast/model.npz").clean is clean


def test_help_and_import_load_nothing_heavy(python):
    code = "import sys, neurolab_ro.cli; print({'numpy', 'numba', 'pandas'} & set(sys.modules))"
    assert python(code) == "set()\n"


def test_outliers_are_listed_on_the_terminal_and_at_the_top_of_the_report(command, tmp_path):
    y = 50 + np.random.default_rng(0).normal(size=100)
    y[40] = 777
    pd.Series(y, pd.date_range("2020", periods=100, name="day"), name="level").to_csv("level.csv")
    printed = " ".join(command("forecast level.csv").output.split())
    assert "All were kept" in printed and "2020-02-10 777" in printed
    page = (tmp_path / "forecast" / "report.html").read_text(encoding="utf-8")
    assert page.index("2020-02-10") < page.index("<h2>")
    assert "were dropped" in " ".join(command("forecast level.csv --clean").output.split())


def test_a_forecast_that_is_clipped_at_zero_says_so_and_can_be_freed(command):
    pd.Series(np.linspace(100, 3, 40), name="profit").to_csv("profit.csv", index=False)
    assert "clipped at zero" in command("forecast profit.csv").output
    assert "clipped" not in command("forecast profit.csv --allow-negative").output
    assert pd.read_csv("forecast/forecast.csv")["forecast"].iloc[-1] < -20
