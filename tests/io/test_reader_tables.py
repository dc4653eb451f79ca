"""Cells, rows and workbooks: each value is what the file means, and what is skipped is reported."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import neurolab_ro as nl

DAYS = pd.date_range("2020-01-01", periods=30)
NOISE = np.round(20 + 3 * np.sin(np.arange(30.0)), 1)


def daily(cells, header="Date;V"):
    return "\n".join([header, *(f"{day:%Y-%m-%d};{cell}" for day, cell in zip(DAYS, cells, strict=False))])


@pytest.fixture
def book(tmp_path):
    """Saves rows as a workbook, after `prepare` has had its way with the sheet."""

    def saving(rows, prepare=lambda sheet: None):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        prepare(workbook.active)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return saving


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5 e", "2,5p", "3,5*", "4,5 (r)", "5,5 [note 2]", "6,5²", "7,5 1)"], np.arange(7) + 1.5),
        (["1", ": c", "[x]", "x", "***", "#REF!", "…", "2"], [1, *[np.nan] * 6, 2]),
        (["950", "1.2K", "3M", "0.5B", "-1.5k"], [950, 1200, 3e6, 5e8, -1500]),
        (["<0,1", "0,3", "< 0,1"], [0.05, 0.3, 0.05]),
        (["5 kWh", "6,5 kWh"], [5, 6.5]),
        (["yes", "No", "", "YES"], [1, 0, np.nan, 1]),
    ],
)
def test_cells(read, cells, values):
    assert_allclose(read(daily(cells, "Date;V;n").replace("\n2020", ";1\n2020") + ";1", "V"), values)


@pytest.mark.parametrize(
    "cells", [["5 kg", "500 g", "6 kg"], ["900000", "1.2m", "800000"], ["5", ">100", "7"]]
)
def test_cells_that_would_be_guesses_are_refused(read, cells):
    with pytest.raises(nl.InputError, match="where a number belongs"):
        read(daily(cells))


@pytest.mark.parametrize("code", [-200, -127, -888, -999, 9999.9, -32768])
def test_an_instrument_s_code_is_a_gap(read, code):
    values = NOISE.copy()
    values[10:14] = code
    assert_array_equal(read(daily(values)), np.where(values == code, np.nan, values))


def test_rare_values_are_not_taken_for_codes(read):
    values = NOISE.copy()
    values[[3, 20]] = [-200, 1000]
    assert_array_equal(read(daily(values)), values)
    values[[10, 17]] = -200
    with pytest.raises(nl.InputError, match="-200 occurs 3 times"):
        read(daily(values))
    assert_array_equal(read(daily(values), missing="none"), values)
    assert read(daily(values), missing="-200").isna().sum() == 3


@pytest.mark.parametrize(
    ("text", "values", "note"),
    [
        ("Month,V\n2019-12,1\nTotal 2019,9\n2020-01,2\n2020-02,3\n2020 total,5", [1, 2, 3], "totals"),
        ("Rok;Miesiąc;V\n2019;12;1\n2019;Razem;9\n2020;1;2\n2020;2;3", [1, 2, 3], "totals"),
        ("Shop,Date,V\nA,2020-01-01,1\nSubtotal,,9\nA,2020-01-02,2", [1, 2], "totals"),
        ("Year,V\n2017,1\n2018,2\nИтого,3\n2019,4\n2020,6", [1, 2, 4, 6], "totals"),
        ("Month,V\nFeb,2\nMar,3\nQ1,6\nApr,4\nMay,5", [2, 3, 4, 5], "longer periods"),
        ("Month,V\n2020,\nNov,1\nDec,2\n2021,\nJan,3\nFeb,4", [1, 2, 3, 4], "longer periods"),
        ("Shop,2019,2020,2021\nNorth,5,3,4\nTotal,5,3,4", [5, 3, 4], "totals"),
        ("Item,V\na,1\nb,5\nc,2\nTotal,8", [1, 5, 2], "totals"),
        ("V\n4\n1\n5\n2\n6\n3\n21", [4, 1, 5, 2, 6, 3], "sum of the others"),
        ("Date,V\n2020-01-01,1\n2020-01-02,2\n,3\nSource: us", [1, 2], "Skipped 2 line(s) after"),
        ("Date,V\nyesterday,7\n2020-01-01,1\n2020-01-02,2", [1, 2], "'yesterday,7'"),
        ("Date,V\n2020-01-01,1\n#2020-01-02,2\n2020-01-03,3", [1, 3], "comments"),
    ],
)
def test_no_row_vanishes_unreported(read, text, values, note):
    series = read(text)
    assert_array_equal(series, values)
    assert note in series.attrs["description"]


@pytest.mark.parametrize(
    ("text", "column", "values"),
    [
        ('A report\n""\nV\nNA\n5\n3', "V", [np.nan, 5, 3]),
        ("2021,2020,2019,Country\n3,2,1,Romania\n6,5,4,Poland", "Poland", [4, 5, 6]),
        ("Q4,Q3,Q2,Q1,Year\n4,3,2,1,2020.0\n8,7,6,5,2021.0", None, range(1, 9)),
        ("Quarter,2019,2020,2021\n1,1,5,9\n2,2,6,10\n3,3,7,11\n4,4,8,", None, range(1, 12)),
        ("Shop,Jan,Feb,Mar,Apr\nNorth,5,3,4,1\nSouth,6,7,8,9", "North", [5, 3, 4, 1]),
        ("Country  2019  2020  2021\nNew Zealand  5  3  4\nPeru  6  7  8", "New Zealand", [5, 3, 4]),
        ("Day,V\nMon,5\nTue,3\nWed,4", "V", [5, 3, 4]),
        ("Month,2019,2020\nJan,1,5\nFeb,2,6\nMar,3,7", None, [1, 2, 3, 5, 6, 7]),
        ("Date,a,y\n1,2,3\n2020-01-01,5,6\n2020-01-02,3,4", "y", [6, 4]),
        ("Line,2019,2020,2021\nK1,1,2,3\nK2,4,5,6\nK3,7,8,9\nK4,1,1,1", "K2", [4, 5, 6]),
        ("x\n5\n3\n4", "x", [5, 3, 4]),
        ("name,x\na,5\nb,3", "x", [5, 3]),
        ("y\n0\n98\n99\n97\n99\n98\n97", "y", [0, 98, 99, 97, 99, 98, 97]),
        ("y\n0\n1\n0\n1\n1\n3", "y", [0, 1, 0, 1, 1, 3]),
        ("y,Plan\n5,Annual\n3,Monthly\n4,Monthly", "y", [5, 3, 4]),
        ("V\n-\n5\n3\n4", "V", [5, 3, 4]),
        ("u,y\n-,-\n5,1\n3,7\n4,2", "y", [1, 7, 2]),
        ("u,y\nkg,-\n5,1\n3,7\n4,2", "y", [1, 7, 2]),
        ("u,y\n5,1\n,\n4,2", "y", [1, np.nan, 2]),
        ("Name,u,y\nA,1,2\nnorth,50,10\nsouth,30,70\neast,40,20", "y", [10, 70, 20]),
        ("t,u,y\n1,2,3\n2,5,1\n3,4,7", "y", [3, 1, 7]),
        ("Column1,Column2\nDate,y\n2020-01-01,5\n2020-01-02,3", "y", [5, 3]),
        ("Date,EUR,,USD,\n,bid,ask,bid,ask\n2020-01-01,1,2,3,4\n2020-01-02,5,6,7,8", "USD ask", [4, 8]),
        ("Date,2019,2020,2021\n2020-01-01,1,2,3\n2020-01-02,5,6,7", "2020", [2, 6]),
        ("Shop,a,b,c\nNorth,1990,1995,2001\nSouth,5,6,7", "b", [1995, 6]),
        (
            "Date         Net sales   Cost\n1 Mar 2021   1 200,5     3\n2 Mar 2021   900,5       4",
            "Net sales",
            [1200.5, 900.5],
        ),
        (
            "year   a     b     c\n2001   1.5   2.5   3.5\n2002   1.5         4.5\n2003   1.5   6.5   5.5",
            "b",
            [2.5, np.nan, 6.5],
        ),
        ('Date,Note,y\n2020-01-01,"two\nlines",5\n2020-01-02,5" of rain,3\n2020-01-03,,4', "y", [5, 3, 4]),
    ],
)
def test_layouts(read, text, column, values):
    assert_array_equal(read(text, column), values)


@pytest.mark.parametrize("label", ["−", "µ°±²", "Brașov", "№ ㎡ ✅", "Ã©"])
def test_valid_utf8_is_read_as_utf8(tmp_path, label):
    (tmp_path / "a.csv").write_text(daily([f"{label}a{label};−1"] * 30, "Date;Name;V"), encoding="utf-8")
    table = nl.read_table(tmp_path / "a.csv")
    assert set(table["Name"]) == {f"{label}a{label}"} and set(table["V"]) == {-1}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Месяц", "Продажи", "янв.20", "фев.20"]),
        ("cp1250", ["Miesiąc", "Sprzedaż", "styczeń 2020", "luty 2020"]),
    ],
)
def test_code_pages(read, encoding, names):
    series = read("{};{}\n{};1\n{};2".format(*names), saved_as=encoding)
    assert series.name == names[1] and series.index.month.tolist() == [1, 2]


@pytest.mark.parametrize("cells", [["0", "a", "0", "b"], ["x", "", "x", ""], ["None", "Fair", "None", "NA"]])
def test_labels_that_look_like_numbers_or_gaps_stay_labels(tmp_path, cells):
    (tmp_path / "a.csv").write_text(daily([f"{cell};5" for cell in cells], "Date;Holiday;V"))
    assert nl.read_table(tmp_path / "a.csv")["Holiday"].astype(object).fillna("").tolist() == cells


@pytest.mark.parametrize(
    "cells", [["950;1", "45.031;2", "99.000;3"], ["950;1.5", "990;2.5", "1.031;3.5", "1.045;4.5"]]
)
def test_points_that_may_part_thousands_ask(read, cells):
    text = daily(cells, "Date;V;W").replace(";", ",")
    with pytest.raises(nl.InputError, match="decimals or thousands"):
        read(text, "V")
    assert read(text, "V", decimal=",").tolist() == [
        int(cell.split(";")[0].replace(".", "")) for cell in cells
    ]


def test_a_long_table_with_two_keys(read):
    rows = [
        f"{day:%Y-%m-%d},{store},{item},{100 * store + 10 * len(item) + day.day}"
        for day in DAYS[:4]
        for store in (1, 2)
        for item in ("tea", "Total")
    ]
    text = "\n".join(["Date,Store,Item,Sales", *rows])
    with pytest.raises(nl.InputError, match=r"each Item \(tea, Total\) and Store \(1, 2\)"):
        read(text)
    with pytest.raises(nl.InputError, match="--where Item=tea"):
        read(text, "tea")
    with pytest.raises(nl.InputError, match=r"no row has '3' under Store\. It holds 1, 2"):
        read(text, where={"Store": 3})
    assert read(text, where={"store": "2", "Item": "total"}).tolist() == [251, 252, 253, 254]
    assert read(text, where={"Item": "tea"}, repeats="sum").tolist() == [362, 364, 366, 368]


def test_typed_cells_stay_typed(book):
    path = book([["Date", "V"], *zip(DAYS.date, [1.375, "4,21", 2.125, 1000], strict=False)])
    for options in {}, {"decimal": ","}:
        assert nl.read_series(path, **options).tolist() == [1.375, 4.21, 2.125, 1000]
    wide = book([["Country", 2019, 2020, 2021], ["Romania", 1.375, "4,21", 2.125], ["Poland", 1, 2, 3]])
    assert nl.read_series(wide, "Romania", decimal=",").to_dict() == {2019: 1.375, 2020: 4.21, 2021: 2.125}


@pytest.mark.parametrize(
    ("cells", "message"), [([1500, "1.375"], "decimals or thousands"), ([0.05, "4%"], "'4%'")]
)
def test_a_text_that_may_be_on_another_scale_than_the_typed_cells_asks(book, cells, message):
    with pytest.raises(nl.InputError, match=message):
        nl.read_series(book([["Date", "V"], *zip(DAYS.date, cells, strict=False)]))


def test_a_hidden_sheet_is_read_only_by_name(book):
    def add_hidden(sheet):
        hidden = sheet.parent.create_sheet("old")
        hidden.sheet_state = "hidden"
        for day in DAYS.date:
            hidden.append([day, 9])

    path = book([["Date", "V"], *zip(DAYS.date, [1, 2, 3], strict=False)], add_hidden)
    assert nl.read_series(path).tolist() == [1, 2, 3]
    assert nl.read_series(path, sheet="old").tolist() == [9] * 30


@pytest.mark.parametrize("cells", [list(DAYS.date[:3]), [42369, 42370, 42371]])
def test_the_1904_calendar(book, cells):
    rows = [["Date", "V"], *zip(cells, [5, 3, 4], strict=True)]
    path = book(rows, lambda sheet: setattr(sheet.parent, "epoch", CALENDAR_MAC_1904))
    assert list(nl.read_series(path).index) == list(DAYS[:3])


@pytest.mark.parametrize("cells", [[1, "=B2+1", 3], [1, 2, "=B3+1"], ["=1", "=2", "=3"]])
def test_formulas_without_stored_values_ask(book, cells):
    path = book([["Date", "V", "W"], *zip(DAYS.date, cells, [7, 8, 9], strict=False)])
    with pytest.raises(nl.InputError, match="formula under V whose value is not stored"):
        nl.read_series(path, "V")
    assert nl.read_series(path, "W").tolist() == [7, 8, 9]


def test_merged_cells(book):
    def merge(sheet):
        for cells in "A1:E1", "A2:A3", "B2:C2", "D2:E2":
            sheet.merge_cells(cells)

    rows = [["Rates"], ["Date", "EUR", None, "USD"], [None, "bid", "ask", "bid", "ask"]]
    table = nl.read_table(book([*rows, *([day, 1.5, 2.5, 3.5, 4.5] for day in DAYS.date)], merge))
    assert table.iloc[0].to_dict() == {"EUR bid": 1.5, "EUR ask": 2.5, "USD bid": 3.5, "USD ask": 4.5}


def test_typed_hours_that_drift_are_hourly(book):
    start = datetime.datetime(2020, 1, 1)
    times = [start + hour * datetime.timedelta(hours=1, milliseconds=-4) for hour in range(500)]
    series = nl.read_series(book([["time", "V"], *([time, 1.5] for time in times)]))
    assert series.index.equals(pd.date_range(start, periods=500, freq="h"))


@pytest.mark.parametrize("file", ["mac_dates.xls", "open_document.ods"])
def test_other_workbooks(request, file):
    table = nl.read_table(request.path.parents[1] / "faults" / file, decimal=",")
    assert list(table.index) == list(DAYS[:3])
    assert table["V"].tolist() == [1.375, 4.21, 100]
