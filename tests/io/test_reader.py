"""A file as people save it reads as the clean one does, or its message names the cause."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat

import neurolab_ro as nl

DAYS = pd.bdate_range("2020-01-08", periods=12)
MONTHS = pd.date_range("1949-10", periods=16, freq="MS")
VALUES = np.round(1000 * np.sin(np.arange(16.0)) + 700, 2)


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    separator=st.sampled_from([",", ";", "\t", "|", "    "]),
    marks=st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\xa0")]),
    date=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%Y%m%d", "%m/%d/%Y", "%d/%m/%y", "%d-%b-%Y"]),
    above=st.sampled_from(["", "Cursul valutar 2020\n\n", "# exported\n# 12 rows\n"]),
    header=st.sampled_from([[], [("Dată", "Preţ")], [("Dată", "Preţ"), ("", "[lei]")]]),
    below=st.sampled_from(["", "\n", "\n\nSursa: BNR, 2020\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
    order=st.sampled_from([1, -1]),
)
def test_every_way_of_saving_gives_the_same_series(
    read, separator, marks, date, above, header, below, ending, encoding, order
):
    def cell(value):
        text = f"{value:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
        return f'"{text}"' if separator in text else text

    rows = [(day.strftime(date), cell(value)) for day, value in zip(DAYS, VALUES, strict=False)][::order]
    series = read(above + ending.join(map(separator.join, header + rows)) + below, saved_as=encoding)
    assert_array_equal(series.index, DAYS)
    assert_allclose(series, VALUES[:12])


def test_aligned_columns_are_not_split_at_their_decimal_commas(read):
    series = read("".join(f"{day:02}-Jan-2020    {700 + day},25\n" for day in range(1, 13)))
    assert_allclose(series, np.arange(701, 713) + 0.25)


@pytest.mark.parametrize(
    "date",
    ["%Y-%m", "%YM%m", "%m/%Y", "%b-%y", "%B %Y", "%Y%m", "%d/%m/%Y", "%Y,%m", "%m.%Y", "%Y.%m", "%Y,%B"],
)
def test_months(read, date):
    header = "year,month,y\n" if "," in date else ""
    series = read(header + "".join(f"{m.strftime(date)},{v}\n" for m, v in zip(MONTHS, VALUES, strict=True)))
    assert_array_equal(series.index, MONTHS)


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        (["2020Q4", "2021Q1"], ["2020-10-01", "2021-01-01"]),
        (["Q4 2020", "Q1 2021"], ["2020-10-01", "2021-01-01"]),
        (["Luna ianuarie 2020", "Luna mai 2020"], ["2020-01-01", "2020-05-01"]),
        (["15 października 2020", "3 grudnia 2020"], ["2020-10-15", "2020-12-03"]),
        (["Jan 5, 2020", "Feb 15, 2020"], ["2020-01-05", "2020-02-15"]),
        (["2020-W02", "2020-W03"], ["2020-01-06", "2020-01-13"]),
        (["1/13/2020 12:30 AM", "1/13/2020 1:30 PM"], ["2020-01-13 00:30", "2020-01-13 13:30"]),
        (["13.01.2020;09:30", "13.01.2020;10:30"], ["2020-01-13 09:30", "2020-01-13 10:30"]),
        (["2020-03-06 00:00:00-05:00", "2020-03-09 00:00:00-04:00"], ["2020-03-06", "2020-03-09"]),
        (["2020-10-25T02:30+02:00", "2020-10-25T02:30+01:00"], ["2020-10-25 00:30Z", "2020-10-25 01:30Z"]),
    ],
)
def test_other_times(read, cells, times):
    assert list(read("".join(f"{cell};1\n" for cell in cells)).index) == list(map(pd.Timestamp, times))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5,3,8,1,9,2", [5, 3, 8, 1, 9, 2]),
        ("1\n\n2\n\n3", [1, 2, 3]),
        ("temp\n1,5\n2,25\n-3", [1.5, 2.25, -3]),
        ("1949,112\n1950,118\n1951,99", [112, 118, 99]),
        (",0\n0,5.5\n1,6.5\n2,1", [5.5, 6.5, 1]),
        ("# t y\n0.0 1e-3\n0.5 2e3\n1.0 5", [0.001, 2000, 5]),
        ('y\n1\n""\n#N/A\n# a remark\n-999\n..\n2', [1, *[np.nan] * 4, 2]),
        (",date,y\n0,2015-01-01,7\n1,2015-01-02,5\n2,2015-01-03,6", [7, 5, 6]),
        ("Month,2022\nJanuary,7\nFebruary,5\nMarch,6\nTotal,18", [7, 5, 6]),
        ("PM2.5\n7\n5", [7, 5]),
        ("23:00,7\n23:30,5\n00:00,6", [7, 5, 6]),
        ("Dec-37,7\nJan-38,5\nFeb-38,6", [7, 5, 6]),
        ("year,quarter,y\n2001,3,7\n,4,5\n2002,1,6\n,2,1", [7, 5, 6, 1]),
        ("updated,month,y\n2024-05-05,2001-02,7\n2024-05-05,2001-01,5", [5, 7]),
        ("Perioade, Valoare\nAnul 1961, 7\nAnul 1960, 5", [5, 7]),
        ("y\n-999\n-1200\n300", [-999, -1200, 300]),
        ("\ufeffyear,y\n2000,$5\n2001,(3.5)\n2002,−1\nTotal,0.5", [5, -3.5, -1]),
    ],
)
def test_values(read, text, values):
    assert_array_equal(read(text), values)


@pytest.mark.parametrize(
    ("text", "message", "options", "values"),
    [
        ("a,b\n5,1\n2,7\n3,2", "several columns of numbers: a, b", {"column": " B"}, [1, 7, 2]),
        ("1\n2\n\n3", "line 3 is empty", {"blanks": "gap"}, [1, 2, np.nan, 3]),
        ("1\n2\n\n3", "line 3 is empty", {"blanks": "skip"}, [1, 2, 3]),
        ("3,51\n3,62\n2,9", "one number", {"decimal": ","}, [3.51, 3.62, 2.9]),
        ("t;y\n1;1,234\n2;5,678", "decimals or thousands", {"decimal": "."}, [1234, 5678]),
        ("t;y\n1;1.234\n2;987", "decimals or thousands", {"decimal": ","}, [1234, 987]),
        ("01/02/2020,1\n02/01/2020,2", "day or the month", {"day_first": True}, [2, 1]),
        ("2020-01,1\n2020-01,3\n2020-02,5", "2020-01-01 occurs more", {"repeats": "mean"}, [2, 5]),
        ("y\n1\n2\noops\n4", "line 4 has 'oops'", {"missing": "oops"}, [1, 2, np.nan, 4]),
        ("2020-01-30,1\n2020-01-31,2\n2020-01-32,3", "line 3 has '2020-01-32'", {"time": "none"}, [1, 2, 3]),
    ],
)
def test_what_is_unclear_is_refused_and_an_option_settles_it(read, text, message, options, values):
    with pytest.raises(nl.InputError, match=message):
        read(text)
    assert_array_equal(read(text, **options), values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column of numbers"),
        ("date,y\nJan 01,1\nJan 02,2\nJan 03,3", "a day or a year"),
        ("date,y\n19-Dec,1\n18-Dec,2\n17-Dec,3", "line 2 has '19-Dec'"),
        ("date,y\n30.01,1\n31.01,2\n01.02,3", "go up and down"),
        ("t,y\n1,1\n2,2\n3,3,5\n4,4", "line 4 has more"),
        ("t,y\n1,1\n2,2\n3,3,5,6\n4,4", "line 4 has too many"),
        ("t u y\n1 1 1\n2 2\n3 3 3\n4 4 4", "line 3 has too few"),
        ("t,y\n1,1\n2,inf\n3,3", "line 3 has 'inf'"),
        ("year,y\n2001,1\n,2\n2003,3", "line 3 has no time"),
    ],
)
def test_a_bad_line_is_named(read, text, message):
    with pytest.raises(nl.InputError, match=message):
        read(text, "y")


def test_a_bad_cell_deep_in_a_long_file(read):
    lines = [f"{k};{k % 7}" for k in range(300_000)]
    lines[0], lines[280_000] = "0;0,5", "280000;1 000,5"
    assert read("\n".join(lines)).loc[[0, 280_000]].tolist() == [0.5, 1000.5]
    lines[41_000] = "41000;1,5x"
    with pytest.raises(nl.InputError, match="line 41001"):
        read("\n".join(lines))


@pytest.mark.parametrize(("name", "encoding"), [("Zamknięcie", "cp1250"), ("Закрытие", "cp1251")])
def test_names_match_without_case_or_diacritics(read, name, encoding):
    text = f"Data;Otwarcie;{name}\n2020-01-02;1;2\n2020-01-03;3;4"
    assert read(text, name.upper().replace("Ę", "E"), saved_as=encoding, encoding=encoding).tolist() == [2, 4]


def test_workbooks_and_matlab_files(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"about": ["rates"]}).to_excel(book, sheet_name="notes")
        pd.Series(VALUES, MONTHS, name="y").to_excel(book, sheet_name="data", startrow=2, startcol=1)
    series = nl.read_series(tmp_path / "a.xlsx")
    assert_array_equal(series.index, MONTHS)
    assert_allclose(series, VALUES)
    savemat(tmp_path / "a.mat", {"T": VALUES[:9].astype(object), "X": np.c_[VALUES, -VALUES].T, "n": "text"})
    assert_array_equal(nl.read_series(tmp_path / "a.mat", "t"), VALUES[:9])
    assert_array_equal(nl.read_table(tmp_path / "a.mat", ["X2", "X1"]), np.c_[-VALUES, VALUES])
    for name in "a.xlsx", "a.mat":
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:150])
        with pytest.raises(nl.InputError, match=name):
            nl.read_series(tmp_path / name)


def test_the_size_limit(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(nl.InputError, match="limit is 200 MB"):
        nl.read_series(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    ("file", "names", "rows", "ends", "times"),
    [
        ("nbp_archiwum_tab_a_2019.csv", ["1EUR"], 241, [4.3016, 4.2747], ["2019-01-02", "2019-12-13"]),
        ("datamarket_airline.csv", [], 144, [112, 432], ["1949-01-01", "1960-12-01"]),
        ("stooq_pkn_d.csv", ["Zamkniecie"], 1249, [28.342, 41.866], ["2010-01-04", "2014-12-30"]),
        ("noaa_v19-30.txt", ["d18Oforams-b", "yrBP"], 543, [3.51, 4.68], ["0.0", "340300.0"]),
        ("matlab_cell_wolfer_sunspot.mat", ["T"], 100, [101, 74], ["0", "99"]),
    ],
)
def test_published_files(reference, file, names, rows, ends, times):
    series = nl.read_series(reference / "files" / file, *names)
    assert (len(series), series.iloc[[0, -1]].tolist()) == (rows, ends)
    assert series.index[[0, -1]].astype(str).tolist() == times
