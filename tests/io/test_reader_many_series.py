"""All the series of a long table are read at once."""

from pathlib import Path

import pandas as pd
import pytest

import neurolab_ro as nl

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.fixture
def read(tmp_path):
    def read(text, *columns, **options):
        (tmp_path / "a.csv").write_text(text)
        return nl.read_table(tmp_path / "a.csv", columns, **options)

    return read


def test_each_series_is_what_where_reads():
    table = nl.read_table(FAULTS / "long_stores.csv", by="store")
    assert table["Store"].unique().tolist() == ["1", "2", "3"]
    for store, rows in table.groupby("Store", observed=True):
        alone = nl.read_series(FAULTS / "long_stores.csv", where={"Store": store})
        pd.testing.assert_series_equal(rows["Weekly_Sales"], alone, check_freq=False)


def test_codes_stay_text_and_each_series_is_sorted_or_counted(read):
    table = read("id,year,y\n07,2021,2\n7,2021,4\n07,2020,1\n7,2020,3\n", by="id")
    assert table.to_numpy().tolist() == [["07", 1], ["07", 2], ["7", 3], ["7", 4]]
    assert read("id,y\na,5\nb,7\na,6\nb,9\n", by="id").index.tolist() == [0, 1, 0, 1]
    assert read("id,year,y\na,2020,1\n,2021,2\nb,2020,3\n,2021,4\n", by="id")["id"].tolist() == list("aabb")


def test_two_spellings_of_a_name_are_pointed_out(read):
    table = read("id,year,y\nNorth,2020,1\nNorth,2021,2\nnorth,2022,3\n", by="id")
    assert "'North' and 'north' were read as two series" in table.attrs["description"]


def test_numbers_that_start_again_with_each_series_are_its_times(read):
    rows = [f"{step},{name},{step * step % 7}" for name in "ab" for step in (3, 4, 6, 7)]
    table = read("\n".join(["step,id,y", *rows]), None, by="id")
    assert table.index.tolist() == 2 * [3, 4, 6, 7]


def test_a_further_key_is_asked_for_or_summed(read):
    rows = [f"{shop},{item},{year},{year - 2000}" for shop in "ab" for item in "pq" for year in (2020, 2021)]
    text = "\n".join(["shop,item,year,y", *rows])
    with pytest.raises(nl.InputError, match="--by shop,item"):
        read(text, "y", by="shop")
    assert read(text, "y", by="shop", repeats="sum")["y"].tolist() == [40, 42, 40, 42]


def test_each_series_has_its_own_repeated_hour(read):
    rows = [f"{name},2021-10-31 0{hour}:00,{hour}" for name in "ab" for hour in (2, 3, 3, 4)]
    table = read("\n".join(["meter,time,y", *rows]), by="meter", zone="Europe/Bucharest")
    hours = pd.date_range("2021-10-31 02:00", periods=4, freq="h", tz="Europe/Bucharest")
    assert table.index.tolist() == 2 * hours.tolist()


@pytest.mark.parametrize(
    ("text", "by", "message"),
    [
        ("id,year,y\na,2020,1\na,2021,2\n,2022,3\n", "id", "line 4 has nothing under id"),
        ("id,year,y\na,2020,1\na,2021,2\n", ["id", "ID"], "twice"),
        ("id,2019,2020,2021,2022\na,1,5,3,4\nb,2,3,7,5\n", "id", "times run across"),
    ],
)
def test_what_cannot_be_grouped_is_refused(read, text, by, message):
    with pytest.raises(nl.InputError, match=message):
        read(text, by=by)
