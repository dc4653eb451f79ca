"""Files that are easy to misread, each with its right values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.mark.parametrize(
    ("file", "options", "start", "step", "rows"),
    [
        ("zone_dmy.csv", {}, "2023-01-01 06:00Z", "D", 365),
        ("zone_dmy.csv", {"day_first": True}, "2023-01-01 06:00Z", "D", 365),
        ("quarters.csv", {}, "2019-01-01", "QS", 16),
        ("weeks.csv", {}, "2019-01-07", "7D", 160),
        ("yymmdd.csv", {}, "2020-01-01", "D", 40),
        ("ru_newest_first.csv", {}, "2019-01-01", "MS", 48),
    ],
)
def test_rows_that_count_from_zero_come_in_order(file, options, start, step, rows):
    series = nl.read_series(FAULTS / file, **options)
    assert_array_equal(series, np.arange(rows))
    assert list(series.index) == list(pd.date_range(start, periods=rows, freq=step))


@pytest.mark.parametrize(
    ("file", "options", "start", "step", "rows", "ends"),
    [
        ("ins_quarters.csv", {}, "2015-01-01", "QS", 20, [5000, 4753]),
        ("year_dayofyear.dat", {"column": "Vol"}, "2013-01-01", "D", 400, [20, 23.99]),
        ("sensor_dotted_clock.csv", {"column": "T"}, "2011-05-13", "h", 336, [14.2, 15.1]),
        ("gas_two_line_header.txt", {"column": "average"}, "2001-03-01", "MS", 36, [500, 506]),
        ("months_across.csv", {}, "2008-01-01", "MS", 164, [0, 0.33]),
        ("long_stores.csv", {"where": {"Store": 2}}, "2015-01-02", "7D", 20, [2000, 2190]),
        ("thousands.csv", {"decimal": ","}, "2020-01-01", "D", 30, [950, 1037]),
        ("utf8_minus.csv", {"column": "Temp"}, "2021-01-01", "D", 30, [-2.2, 8.4]),
        ("volume_suffix.csv", {"column": "Vol."}, "2022-03-10", "D", 20, [30_250, 49_250]),
        ("numbers.xlsx", {"decimal": ","}, "2020-01-01", "D", 30, [100, 1.375]),
    ],
)
def test_dated_files(file, options, start, step, rows, ends):
    series = nl.read_series(FAULTS / file, **options)
    assert list(series.index) == list(pd.date_range(start, periods=rows, freq=step))
    assert_allclose(series.iloc[[0, -1]], ends)


def test_a_sensor_s_code_is_a_gap_unless_the_user_says_otherwise():
    series = nl.read_series(FAULTS / "sensor_dotted_clock.csv", "T")
    assert series.isna().sum() == 12 and series.min() > 0
    assert "-200 was read as a gap" in series.attrs["description"]
    assert (nl.read_series(FAULTS / "sensor_dotted_clock.csv", "T", missing="none") == -200).sum() == 12


def test_years_across():
    table = nl.read_table(FAULTS / "years_across.tsv")
    assert table.index.tolist() == list(range(2008, 2022))
    assert table["NR,CC"].tolist() == list(range(4002, 4094, 7))
    assert table.loc[2021, "NR,AA"] == 2091 and np.isnan(table.loc[2012, "NR,BB"])
    assert nl.read_series(FAULTS / "years_across.tsv", "NR,CC").equals(table["NR,CC"])


def test_a_long_table_asks_for_one_of_its_series():
    with pytest.raises(nl.InputError, match=r"each Store \(1, 2, 3\).*--where Store=1") as refusal:
        nl.read_series(FAULTS / "long_stores.csv", "Weekly_Sales")
    assert "mean" not in str(refusal.value)


def test_provisional_years_stay_and_totals_go():
    provisional = nl.read_series(FAULTS / "provisional.csv")
    assert provisional.to_dict() == {2000 + year: 100.5 + year for year in range(20)}
    months = nl.read_series(FAULTS / "subtotals.csv")
    assert months.tolist() == 3 * list(range(100, 112))
    assert "Skipped 3 row(s) of totals" in months.attrs["description"]


def test_thousands_points_ask():
    with pytest.raises(nl.InputError, match="If it means 1001, pass decimal=','"):
        nl.read_series(FAULTS / "thousands.csv")


def test_short_rows_of_aligned_columns():
    series = nl.read_series(FAULTS / "core_short_rows.txt", "Temperature", "Age")
    assert (len(series), series.iloc[0], series.iloc[-1], series.index[0]) == (37, 1.5, 1.25, 7.9)


def test_less_than_one():
    series = nl.read_series(FAULTS / "search_less_than_one.csv")
    assert series.iloc[:4].tolist() == [0, 0, 0.5, 0.5] and series.iloc[-1] == 28


def test_labels_are_kept_as_categories_and_refused_as_a_series():
    table = nl.read_table(FAULTS / "utf8_minus.csv")
    assert table.columns.tolist() == ["Store", "Sales", "Temp", "Promo"]
    assert table["Store"].cat.categories.tolist() == ["North"]
    assert table["Temp"].iloc[:3].tolist() == [-2.2, -5.8, 8.7]
    with pytest.raises(nl.InputError, match="Store holds labels such as 'North'"):
        nl.read_series(FAULTS / "utf8_minus.csv", "Store")


def test_one_large_sale_that_looks_like_a_code_is_not_dropped_without_asking(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("year,sales\n2001,5.5\n2002,99.99\n2003,7.25\n2004,6\n")
    with pytest.raises(nl.InputError, match=r"99\.99 occurs once"):
        nl.read_series(path)
    assert nl.read_series(path, missing="none").tolist() == [5.5, 99.99, 7.25, 6]
    assert nl.read_series(path, missing="99.99").isna().tolist() == [False, True, False, False]
