"""The options with which the commands read a file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.fixture
def shops(command):
    """A long table of two stores and two items, with a column of labels and one of yes and no."""
    days = pd.date_range("2020-01-01", periods=12).date
    rows = [
        (day, store, item, 100 * store + len(item) + day.day, "rain" if day.day % 2 else "sun", "yes")
        for store in (1, 2)
        for item in ("tea", "coffee")
        for day in days
    ]
    pd.DataFrame(rows, columns=["Date", "Store", "Item", "Sales", "Sky", "Open"]).to_csv(
        "shops.csv", index=False
    )


def test_where_chooses_one_series_of_a_long_table(command, shops):
    assert "Store (1, 2)" in command("describe shops.csv").output
    assert command("describe shops.csv --where Store=2 --where item=Tea").exit_code == 0
    assert pd.read_csv("description/indicators.csv").iloc[:, 1].tolist() == list(range(204, 216))


@pytest.mark.parametrize(
    ("options", "message"), [("--where Store", "as in Store=2"), ("--where Store=1 --where Store=2", "twice")]
)
def test_a_malformed_where_is_explained(command, shops, options, message):
    done = command(f"describe shops.csv {options}")
    assert done.exit_code == 2 and message in done.output


def test_a_target_of_labels_is_refused_by_name(command, shops):
    done = command("forecast shops.csv --where Store=2 --where Item=tea --column Sky")
    assert done.exit_code == 1 and "Sky holds labels such as 'rain'" in done.output


def test_an_input_of_yes_and_no_is_read_as_numbers(command, shops):
    done = command("forecast shops.csv --where Store=2 --where Item=tea --inputs Open")
    assert "Read Sales, Open from shops.csv: 12 rows" in done.output


def test_a_row_of_a_wide_table_is_a_series(command):
    assert command(f"describe {FAULTS / 'years_across.tsv'} --column CC").exit_code == 0
    assert pd.read_csv("description/indicators.csv").iloc[:, 1].tolist() == list(range(4002, 4094, 7))


def test_the_step_that_uneven_dates_suggest_works(command):
    minutes = np.random.default_rng(0).uniform(20, 50, 40).cumsum().round()
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(minutes, "min")
    pd.Series(np.arange(40.0), times, name="y").to_csv("log.csv")
    assert "--resample h." in command("describe log.csv").output
    assert command("describe log.csv --resample h").exit_code == 0
