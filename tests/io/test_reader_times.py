"""Times are read right or refused. They are never dropped, and day and month are never swapped."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import neurolab_ro as nl

MONTHS = pd.date_range("2019-01-01", periods=26, freq="MS")
QUARTERS = pd.date_range("2018-07-01", periods=9, freq="QS")
DAYS = pd.date_range("2019-12-20", periods=50)
HOURS = pd.date_range("2020-02-01 20:00", periods=60, freq="h")
WEEKS = pd.date_range("2020-11-02", periods=20, freq="7D")
ROMAN = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]


def newest_first(header, cells):
    """A file whose values count from 0 in time order, so that a lost time column shows."""
    rows = [f"{cell};{value},5" for value, cell in enumerate(cells)]
    return "\n".join([f"{header};V", *reversed(rows)])


def serial(time):
    return (time - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)


def assert_read(series, times):
    assert list(series.index) == list(times)
    assert_array_equal(series, np.arange(len(times)) + 0.5)


@pytest.mark.parametrize("language", ["ro", "pl", "ru", "de", "fr", "es", "cs", "hr", "fi", "el", "lt", "hu"])
@pytest.mark.parametrize("pattern", ["LLLL y", "MMM-yy", "long", "full"])
def test_months_and_days_in_any_language(read, language, pattern):
    if language == "fi" and pattern == "MMM-yy":
        pattern = "y LLLL"
    cells = [format_date(month, pattern, locale=language) for month in MONTHS]
    assert_read(read(newest_first("x", cells)), MONTHS)


@pytest.mark.parametrize("language", ["en", "ro", "pl", "ru", "de", "fr", "es", "it", "cs", "hu", "fi"])
@pytest.mark.parametrize("pattern", ["QQQ y", "y QQQQ"])
def test_quarters_in_any_language(read, language, pattern):
    cells = [format_date(quarter, pattern, locale=language) for quarter in QUARTERS]
    assert_read(read(newest_first("x", cells)), QUARTERS)


@pytest.mark.parametrize(
    ("header", "times", "spell"),
    [
        ("Okres", MONTHS, lambda t: f"{ROMAN[t.month]} {t.year}"),
        ("Okres", MONTHS, lambda t: f"{t.year}-{ROMAN[t.month]}"),
        ("Rok;Miesiąc", MONTHS, lambda t: f"{t.year};{ROMAN[t.month]}"),
        ("Month;Year", MONTHS, lambda t: f"{t:%b};{t.year}"),
        ("Year;Month", MONTHS, lambda t: f"{t.year if t.month == 12 or t == MONTHS[-1] else ''};{t:%B}"),
        ("Month", MONTHS, lambda t: f"{t:%b %Y}{' (p)' * (t.year == 2021)}"),
        ("month", MONTHS, lambda t: f"{serial(t):.0f}"),
        ("x", MONTHS, lambda t: f"{serial(t):.0f}"),
        ("x", MONTHS, lambda t: f"{t:%d/%m/%y}"),
        ("x", MONTHS, lambda t: f"{t:%m.%d.%Y}"),
        ("x", MONTHS, lambda t: f"{t:%y-%b}"),
        ("x", MONTHS, lambda t: f"{t:%m/%y}"),
        ("Month", MONTHS, lambda t: f"{t:%y-%m}"),
        ("Month", MONTHS, lambda t: f"{t:%y%m}"),
        ("x", MONTHS, lambda t: f"{t:%Y %b}" if t.month == 12 or t == MONTHS[-1] else f"{t:%b}"),
        ("x", DAYS[12:], lambda t: f"{t:%y%m%d}"),
        ("x", HOURS, lambda t: f"{t:%d/%m/%Y %Hh}"),
        ("Period", QUARTERS, lambda t: f"{t.year}-{t.quarter}"),
        ("Period", QUARTERS, lambda t: f"{t.year}.{t.quarter}"),
        ("Period", QUARTERS, lambda t: f"{t.year} {ROMAN[t.quarter]}"),
        ("Quarter", QUARTERS, lambda t: f"{t.year}{t.quarter}"),
        ("Quarter", QUARTERS, lambda t: f"{t.year}0{t.quarter}"),
        ("x", QUARTERS, lambda t: f"{t.quarter}Q{t:%y}"),
        ("x", QUARTERS, lambda t: f"Q{t.quarter} '{t:%y}"),
        ("Anul;Trimestrul", QUARTERS, lambda t: f"{t.year};{ROMAN[t.quarter]}"),
        ("x", pd.date_range("2019", periods=6, freq="6MS"), lambda t: f"{t.year}-S{t.month // 6 + 1}"),
        ("x", pd.date_range("1997", periods=6, freq="YS"), lambda t: f"{t.year}/{(t.year + 1) % 100:02}"),
        ("x", WEEKS, lambda t: f"{t:%G-%V}"),
        ("x", WEEKS, lambda t: f"{t:%G%V}"),
        ("x", WEEKS, lambda t: f"KW {t:%V/%G}"),
        ("Year;Week", WEEKS, lambda t: f"{t:%G;%V}"),
        ("Data", DAYS, lambda t: f"{t.day} {ROMAN[t.month]} {t.year}"),
        ("Date", DAYS, lambda t: f"{t:%y%m%d}"),
        ("Date", DAYS, lambda t: f"{t:%d%m%Y}"),
        ("Date", DAYS, lambda t: f"{t:%d%m%y}"),
        ("Date", DAYS, lambda t: f"{t:%Y%j}"),
        ("Date", DAYS, lambda t: f"{t:%y/%m/%d}"),
        ("Date", DAYS, lambda t: f"{t:%d%b%Y}"),
        ("Date", DAYS, lambda t: f"{t:%d/%m/%Y}" if t.day < 13 else f"{t:%d-%m-%Y}"),
        ("Day;Month;Year", DAYS, lambda t: f"{t:%d;%m;%Y}"),
        ("time", DAYS, lambda t: f"{serial(t):.0f}"),
        ("Time", HOURS, lambda t: f"{serial(t):.5f}".replace(".", ",")),
        ("x", HOURS, lambda t: f"{t:%d/%m/%Y %H:%M}"),
        ("x", HOURS, lambda t: f"{t:%H:%M %d.%m.%Y}"),
        ("x", HOURS, lambda t: f"{t:%a %b %d %H:%M:%S %Y}"),
        ("x", HOURS, lambda t: f"{t:%d.%m.%Y %H.%M}"),
        ("x", HOURS, lambda t: f"{t:%Y%m%d%H}"),
        ("x", HOURS, lambda t: f"{t:%Y%m%dT%H%M%S}"),
        ("x", HOURS, lambda t: f"{t:%Y%m%d %H:%M}"),
        ("x", HOURS, lambda t: f"{t:%Y-%m-%d %H}"),
        ("timestamp", HOURS, lambda t: f"{t.timestamp() * 1000:.0f}"),
        ("Time;Date", HOURS, lambda t: f"{t:%H.%M.%S;%d.%m.%Y}"),
        ("Date;Time", HOURS, lambda t: f"{t:%Y%m%d;%H%M}"),
        ("Date;Hour", HOURS, lambda t: f"{t:%Y-%m-%d};{t:%H}:00-{t.hour + 1:02}:00"),
        ("Date;Hour", HOURS, lambda t: f"{t - pd.Timedelta(hours=1):%Y-%m-%d};{t.hour or 24}"),
        ("year;doy;hour", HOURS, lambda t: f"{t:%Y;%j;%H}"),
    ],
)
def test_spellings(read, header, times, spell):
    assert_read(read(newest_first(header, map(spell, times))), times)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    start=st.dates(pd.Timestamp("1995").date(), pd.Timestamp("2015").date()),
    step=st.sampled_from(["D", "B", "7D", "MS", "ME", "QS", "6h"]),
    count=st.integers(6, 40),
    order=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y", "%y-%m-%d", "%d.%m.%y"]),
    zone=st.sampled_from([None, "UTC", "+02:00"]),
)
def test_day_and_month_are_never_swapped(read, start, step, count, order, zone):
    times = pd.date_range(start, periods=count, freq=step) + pd.Timedelta(hours=1)
    layout = f"{order} %H:%M"
    try:
        series = read(newest_first("t", [f"{time:{layout}} {zone or ''}" for time in times]))
    except nl.InputError as refusal:
        assert "day or the month" in str(refusal)
        series = read(newest_first("t", times.strftime(layout)), date_format=layout)
    assert_read(series.tz_localize(None), times)


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        ("Date", ["Smarch 3", "Smarch 4", "Smarch 5"], "line 2 has 'Smarch 5'"),
        ("x", ["winter 2019", "spring 2020", "summer 2020"], "line 2 has 'summer 2020'"),
        ("No;Period", ["3;P1 FY19", "2;P2 FY19", "1;P3 FY19"], "line 2 has 'P3 FY19'"),
        ("Month", ["2020-01", "2020-02", "2020-03", "2020-04", "2020-05?!"], "line 2 has"),
        ("Month", [*MONTHS.strftime("%Y-%m"), "2021-13"], "line 2 has '2021-13'"),
        ("Date", [*MONTHS.strftime("%d/%m/%Y"), "01/13/2021"], "line 2 has '01/13/2021'"),
        ("Date", [*DAYS.strftime("%Y%m%d"), "20200231"], "line 2 has"),
        ("Date", [*DAYS[:9].date, "2009-12-29", *DAYS[10:].date], "line 42 has the time 2009-12-29"),
        ("x", DAYS.strftime("%d/%m"), "a day or a year"),
        ("x", [f"{year}-{part}" for year in (2018, 2019) for part in range(1, 37)], "fits no calendar"),
        ("Month", [f"{month.year}.{month.month}" for month in MONTHS], "go up and down"),
        ("Year", ["2018", "2019", "2020 or so"], "line 2 has '2020 or so' under Year, where a time"),
        ("Year;Month", ["2019;1", ";2", ";12", "2020;1"], "no year under Year"),
        ("Date", ["3001", "3101", "0102", "0202"], "go up and down"),
        ("Date", [f"{t:%Y-%d-%m}" if t.day < 13 else f"{t:%d/%m/%Y}" for t in DAYS], "swapped day and month"),
    ],
)
def test_times_that_cannot_be_trusted_are_refused(read, header, cells, message):
    with pytest.raises(nl.InputError, match=message):
        read(newest_first(header, cells), "V")


@pytest.mark.parametrize("pattern", ["LLLL", "M"])
def test_months_without_years_still_give_the_order(read, pattern):
    series = read(newest_first("Luna", [format_date(month, pattern, locale="ro") for month in MONTHS]))
    assert_read(series, range(len(MONTHS)))


def test_months_that_a_spreadsheet_turned_into_days_ask(read):
    text = newest_first("Date", MONTHS.strftime("%Y-%d-%m"))
    with pytest.raises(nl.InputError, match="day and month were swapped"):
        read(text)
    assert_read(read(text, date_format="%Y-%d-%m"), MONTHS)
    assert set(read(text, date_format="ISO8601").index.month) == {1}


def test_a_date_format_sees_the_dates_as_they_are_written(read):
    assert_read(read(newest_first("x", DAYS.strftime("%d%m%y")), date_format="%d%m%y"), DAYS)
    assert_read(read(newest_first("x", MONTHS.strftime("%Y.%m")), date_format="%Y.%m"), MONTHS)


def test_tables_side_by_side_keep_their_own_times(read):
    text = "Date,A,,Date,B\n2020-01-01,1,,2019-12-20,0.5\n2020-01-02,2,,2019-12-21,1.5\n2020-01-03,3,,,"
    assert_read(read(text, "B"), DAYS[:2])
    assert read(text, "A").index.day.tolist() == [1, 2, 3]


def test_clock_times_without_days_run_on_past_midnight_in_either_order(read):
    series = read(newest_first("Time", HOURS.strftime("%H:%M")))
    assert_read(series, HOURS - HOURS[0].normalize())


def test_columns_that_only_sound_like_parts_of_a_date_stay_values(read):
    assert read("Year,mm\n2001,612\n2002,580\n2003,701").tolist() == [612, 580, 701]
    assert read("Year,Month,Days\n2001,1,21\n2001,2,20\n2001,3,22").tolist() == [21, 20, 22]
    assert read("Date,Hour,mm\n2020-01-01,1,0\n2020-01-01,2,5\n2020-01-01,3,1").tolist() == [0, 5, 1]
    assert read("time (s),y\n44000,1\n44001,5\n44002,2").index.tolist() == [44000, 44001, 44002]


@pytest.mark.parametrize(
    ("name", "first", "step"),
    [("id", 200_001, 1), ("t", 150_000, 500), ("step", 160_000, 1000), ("day", 100_000, 1)],
)
def test_counters_are_not_dates(read, name, first, step):
    counts = range(first, first + 40 * step, step)
    assert_read(read(newest_first(name, counts)), counts)


@pytest.mark.parametrize("name", ["Data", "Sales per day"])
def test_values_in_the_range_of_day_numbers_are_not_dates(read, name):
    series = read(f"Year,{name}\n2000,15000\n2001,23000\n2002,28000")
    assert series.to_dict() == {2000: 15_000, 2001: 23_000, 2002: 28_000}


@pytest.mark.parametrize("zone", ["Europe/London", "America/New_York", "America/Santiago", "Asia/Kolkata"])
def test_offsets_keep_the_local_clock(read, zone):
    times = pd.date_range("2020-03-01", "2020-04-10", freq="7h", tz=zone)
    series = read(newest_first("time", [time.isoformat() for time in times]))
    assert_read(series, times)
    assert_array_equal(series.index.hour, times.hour)


def test_the_hour_that_occurs_twice_is_settled_by_the_zone(read):
    times = pd.date_range("2020-10-24 20:00", periods=12, freq="h", tz="Europe/Bucharest")
    text = newest_first("time", times.strftime("%Y-%m-%d %H:%M"))
    with pytest.raises(nl.InputError, match="clocks were put back"):
        read(text)
    assert_read(read(text, zone="Europe/Bucharest"), times)
    with pytest.raises(nl.InputError, match="no time zone"):
        read(text, zone="Europe/Atlantis")


@pytest.mark.parametrize("step", [1 / 24, 0.0416666666, 0.04166667])
def test_hours_made_by_adding_in_a_spreadsheet(read, step):
    days = np.cumsum([43831.0, *[step] * 19_999])
    series = read("time,y\n" + "".join(f"{day!r},1.5\n" for day in days.tolist()))
    assert_array_equal(series.index, pd.date_range("2020-01-01", periods=20_000, freq="h"))


def test_truly_uneven_times_are_not_rounded(read):
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta([0, 55, 130, 171, 240, 317], "min")
    assert_read(read(newest_first("time", times)), times)
