"""Rows keep their true order and their own series, and marks keep their meaning, or the reader asks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import neurolab_ro as nl

DAYS = pd.date_range("2023-01-01", periods=60)
FROM_APRIL = pd.date_range("2018-04-01", periods=36, freq="MS")
FROM_OCTOBER = pd.date_range("2017-10-01", periods=36, freq="MS")
YEAR_LABELS = [
    (FROM_APRIL, ["2018", "2019", "2020"]),
    (FROM_OCTOBER, ["2018", "2019", "2020"]),
    (FROM_APRIL, ["2018/19", "2019/20", "2020/21"]),
    (FROM_OCTOBER, ["2017-2018", "2018-2019", "2019-2020"]),
]


def lines(header, rows):
    return "\n".join([header, *rows])


def daily(cells, header="Date,V"):
    return lines(header, [f"{day:%Y-%m-%d},{cell}" for day, cell in zip(DAYS, cells, strict=False)])


def assert_counts_along(series, times):
    assert list(series.index) == list(times)
    assert_array_equal(series, np.arange(len(times)))


def years_by_months(months, years):
    values = np.arange(36).reshape(3, 12)
    return pd.DataFrame(values, pd.Index(years, name="Year"), months[:12].strftime("%b"))


@pytest.mark.parametrize(("months", "years"), YEAR_LABELS)
@pytest.mark.parametrize("row", ["{year},{month:%b}", "{year},{month.month}", "{month:%b} {year},"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_year_that_starts_part_way_keeps_its_order(read, months, years, row, order):
    rows = [row.format(year=years[i // 12], month=month) + f",{i}" for i, month in enumerate(months)]
    header = "Period,,V" if row.endswith(",") else "Year,Month,V"
    series = read(lines(header, rows[::order]))
    assert_counts_along(series, months)
    assert ("was taken to start in" in series.attrs["description"]) == years[0].isdecimal()


@pytest.mark.parametrize(("months", "years"), YEAR_LABELS)
def test_such_years_in_a_table_by_months(read, months, years):
    table = years_by_months(months, years)
    assert_counts_along(read(table.to_csv()), months)
    assert_counts_along(read(table[::-1].to_csv()), months)
    assert_counts_along(read(table.T.to_csv(index_label="Month")), months)


def test_one_month_of_split_years_has_its_own_year(read):
    text = years_by_months(*YEAR_LABELS[2]).to_csv()
    assert read(text, "Jan").to_dict() == {FROM_APRIL[i]: i for i in (9, 21, 33)}
    assert read(text, "May").to_dict() == {FROM_APRIL[i]: i for i in (1, 13, 25)}


def test_quarters_of_split_years_are_in_order_with_a_note(read):
    rows = [f"{2018 + i // 4}/{19 + i // 4},Q{i % 4 + 1},{i}" for i in range(12)]
    series = read(lines("Fiscal year,Quarter,V", rows))
    assert_counts_along(series, pd.date_range("2018", periods=12, freq="QS"))
    assert "dated as the calendar year 2018" in series.attrs["description"]


def test_split_years_listed_from_january_are_refused(read):
    rows = [f"{2018 + i // 12}/{19 + i // 12},{i % 12 + 1},{i}" for i in range(24)]
    with pytest.raises(nl.InputError, match="does not show where they start"):
        read(lines("Year,Month,V", rows))


def test_days_of_a_water_year_and_weeks_of_a_season(read):
    days = pd.date_range("2018-10-01", "2020-09-30")
    rows = [f"{day.year + (day.month > 9)},{day.month},{day.day},{i}" for i, day in enumerate(days)]
    assert_counts_along(read(lines("Year,Month,Day,V", rows)), days)
    weeks = pd.date_range("2019-09-30", periods=70, freq="7D")
    seasons = np.where(weeks < "2020-09-28", "2019/20", "2020/21")
    rows = [f"{seasons[i]},{week.week},{i}" for i, week in enumerate(weeks)]
    assert_counts_along(read(lines("Season,Week,V", rows)), weeks)


@pytest.mark.parametrize(("start", "step"), [("00:30", "30min"), ("01:00", "1h"), ("06:00", "1h")])
def test_a_day_that_starts_part_way_is_rolled_over(read, start, step):
    count = pd.Timedelta("1D") // pd.Timedelta(step)
    times = pd.date_range(f"2023-01-01 {start}", periods=3 * count, freq=step)
    for between, header in (",", "Date,Time,V"), (" ", "Time,V"):
        rows = [f"{DAYS[i // count]:%Y-%m-%d}{between}{time:%H:%M},{i}" for i, time in enumerate(times)]
        assert_counts_along(read(lines(header, rows)), times)
    wide = pd.DataFrame(np.arange(3 * count).reshape(3, -1), DAYS[:3], times[:count].strftime("%H:%M"))
    series = read(wide.to_csv(index_label="Date"))
    assert_counts_along(series, times)
    assert "belong to the next day" in series.attrs["description"]


def test_rows_that_were_sorted_as_text_are_not_rolled_over(read):
    hours = pd.DatetimeIndex([day + pd.Timedelta(hours=hour) for day in DAYS[:3] for hour in range(8, 18)])
    rows = sorted(f"{time:%Y-%m-%d},{time.hour}:00,{i}" for i, time in enumerate(hours))
    assert_counts_along(read(lines("Date,Time,V", rows)), hours)
    months = pd.date_range("2020", periods=24, freq="MS")
    rows = sorted(f"{month.year},{month:%b},{i}" for i, month in enumerate(months))
    assert_counts_along(read(lines("Year,Month,V", rows)), months)


@pytest.mark.parametrize(
    ("header", "clock"), [("Date,Time", ",%I:%M"), ("Time", " %I:%M"), ("Date,Hour", ",%I")]
)
def test_am_and_pm_in_a_column_of_their_own(read, header, clock):
    times = pd.date_range("2023-01-13", periods=48, freq="h")
    rows = [time.strftime(f"%m/%d/%Y{clock},%p,{i}") for i, time in enumerate(times)]
    assert_counts_along(read(lines(f"{header},AM/PM,V", rows)), times)


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("notes", [["a", '"Sale', "b", 'TV 32"', "c"], ["a", '"', '"', '"', '"']])
def test_rows_between_stray_quotes_do_not_vanish(read, separator, notes):
    text = daily([f"{note},{i}" for i, note in enumerate(notes)], "Date,Note,V")
    with pytest.raises(nl.InputError, match="line 3 opens a quote"):
        read(text.replace(",", separator))


def test_a_stray_quote_before_a_separator_is_refused_too(read):
    with pytest.raises(nl.InputError, match="line 3 opens a quote"):
        read(daily(["0,a", '1,"big, cheap', "2,b", '3,32"', "4,c"], "Date,V,Note"))


def test_years_marked_fy_and_numbered_hours_that_start_part_way(read):
    rows = [f"FY{2018 + i // 12},{month:%b},{i}" for i, month in enumerate(FROM_OCTOBER)]
    assert_counts_along(read(lines("Year,Month,V", rows)), FROM_OCTOBER)
    times = pd.date_range("2023-01-01 06:00", periods=72, freq="h")
    wide = pd.DataFrame(np.arange(72).reshape(3, -1), DAYS[:3], times[:24].hour)
    assert_counts_along(read(wide.to_csv(index_label="Date")), times)


@pytest.mark.parametrize("note", ['"one\ntwo"', '"a, b\nc, d"', '"sold:\n1,2,3\nin all"'])
def test_a_quoted_cell_may_have_line_breaks(read, note):
    text = daily([f"{note if i == 2 else 'ok'},{i}" for i in range(6)], "Date,Note,V")
    assert_counts_along(read(text), DAYS[:6])


@pytest.mark.parametrize(
    ("name", "labels", "seconds", "level"),
    [
        ("what", ["inside", "outside"], 2, 0),  # each is more even in time
        ("what", ["heat", "pressure"], 30, 1000),  # they take turns, far apart
        ("sensor_id", ["7", "8"], 2, 0),
    ],
)
def test_interleaved_series_are_a_question(read, name, labels, seconds, level):
    rows = [
        f"{DAYS[0] + pd.Timedelta(minutes=i, seconds=k * seconds)},{label},{20 + k * level + i % 3}"
        for i in range(50)
        for k, label in enumerate(labels)
    ]
    text = lines(f"time,{name},value", rows)
    with pytest.raises(nl.InputError, match=f"a series for each {name} .* where="):
        read(text, "value")
    assert_array_equal(read(text, "value", where={name: labels[0]}), 20 + np.arange(50) % 3)
    assert len(read(text, "value", repeats="mean")) == 100


@pytest.mark.parametrize("frequency", ["D", "B"])
def test_labels_beside_one_series_are_no_question(read, frequency):
    days = pd.date_range("2023-01-02", periods=200, freq=frequency)
    at_random = np.random.default_rng(0).choice(["sun", "rain", "snow"], 200)
    every_tenth = np.where(np.arange(200) % 10, "none", "sale")
    for labels in days.day_name(), at_random, every_tenth:
        values = 100 * pd.factorize(labels)[0] + np.arange(200) % 3
        table = pd.DataFrame({"Date": days, "Label": labels, "V": values})
        assert_array_equal(read(table.to_csv(index=False)), values)


@pytest.mark.parametrize(
    ("odd", "others", "advice"),
    [
        ("(116)", range(110, 120), "minus sign"),
        ("5%", [0.04, 0.06] * 5, "fractions"),
        ("3 B", range(10), "flag"),
    ],
)
def test_a_mark_that_puts_a_value_far_from_the_rest_is_a_question(read, odd, others, advice):
    text = daily([*others[:5], odd, *others[5:]])
    with pytest.raises(nl.InputError, match=f"line 7 .* {advice}"):
        read(text)
    assert_array_equal(read(text, missing=odd), [*others[:5], np.nan, *others[5:]])


def test_marks_that_fit_the_rest_are_read(read):
    assert list(read(daily([40, 12, "(9)", 25, 60]))) == [40, 12, -9, 25, 60]
    assert list(read(daily(["5%", 4.5, 6]))) == [5, 4.5, 6]


@pytest.mark.parametrize(("name", "first"), [("Temp", 290.5), ("Sky (K)", 290.5), ("Output (t)", 290_500)])
def test_k_means_kelvins_under_the_name_of_a_temperature(read, name, first):
    series = read(daily(["290.5K", "291.5K", "289.5K"], f"Date,{name}"))
    assert series.iloc[0] == first
    assert ("add (K)" in series.attrs["description"]) == (first > 1000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (daily(f"{980 + 7 * i:,}" for i in range(30)), "If 1,001 is one number"),
        (daily((f"{1980 + i:,},5" for i in range(30)), "Date,Sales,Cost"), "If 1,980 is one number"),
        (lines("Sales", [f"{31500 + 1137 * i:,}" for i in range(20)]), "decimals or thousands"),
        (lines("Sales", [f"{31500 + 1001 * i:,}" for i in range(20)]), "decimals or thousands"),
        (daily(["10.50 CR", "11.50 DR", "12.50 CR"]), "line 2 has '10.50 CR' under V"),
        (daily(["ERR"] * 5 + [1, 2, 3]), "line 2 has 'ERR' under V"),
    ],
)
def test_a_refusal_names_the_real_cause(read, text, message):
    with pytest.raises(nl.InputError, match=message):
        read(text)


def test_the_advice_of_those_refusals_works(read):
    assert list(read(daily(["ERR"] * 5 + [1, 2, 3]), missing="ERR").dropna()) == [1, 2, 3]
    assert list(read("Sales\n31,500\n32,600\n33,700\n", decimal=".")) == [31500, 32600, 33700]


def test_order_numbers_are_no_comments(read):
    rows = [f"#{1001 + i},{day:%Y-%m-%d},{i}" for i, day in enumerate(DAYS)]
    assert_counts_along(read(lines("Order,Date,V", rows)), DAYS)


@pytest.mark.parametrize(("code", "value"), [("1.1", 0), ("1.10", 1), ("01", 2), (1, 3)])
def test_where_tells_codes_apart_as_they_are_written(read, code, value):
    rows = [f"{own},{year},{i}" for i, own in enumerate(["1.1", "1.10", "01", "1"]) for year in (2020, 2021)]
    assert list(read(lines("Code,Year,V", rows), where={"Code": code})) == [value, value]
