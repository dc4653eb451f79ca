import datetime
import pickle
import re
import zoneinfo
from pathlib import Path

import dateutil.tz
import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro.series import Timeline
from neurolab_ro.series.time_axis.timeline import UnevenTimesError

START = "2020-01-01"
WHOLE = {
    "years": (pd.RangeIndex(1990, 2030), []),
    "tenths": (pd.Index([round(0.1 * k, 1) for k in range(40)]), []),
    "month starts": (pd.date_range(START, periods=40, freq="MS"), [12]),
    "month ends": (pd.date_range(START, periods=40, freq="ME"), [12]),
    "last trading days": (pd.date_range(START, periods=40, freq="BME"), [12]),
    "mid-month": (pd.date_range("2020-01-15", periods=40, freq=pd.DateOffset(months=1)), [12]),
    "quarter ends": (pd.date_range(START, periods=40, freq="QE"), [4]),
    "new years": (pd.date_range(START, periods=40, freq="YS"), []),
    "weeks": (pd.date_range(START, periods=40, freq="W"), [52]),
    "four weeks": (pd.date_range(START, periods=40, freq="28D"), []),
    "days over summer time": (pd.date_range("2020-03-10", periods=40, tz="Europe/Bucharest"), [7, 365]),
    "hours over summer time": (
        pd.date_range("2020-03-28", periods=40, freq="h", tz="Europe/Warsaw"),
        [24, 168],
    ),
    "quarters": (pd.period_range("2020Q1", periods=40, freq="Q"), [4]),
    "durations": (pd.timedelta_range(0, periods=40, freq="5s"), []),
}


@pytest.mark.parametrize(("index", "periods"), WHOLE.values(), ids=WHOLE)
def test_an_index_with_gaps_is_continued_before_and_after_saving(index, periods, tmp_path):
    kept = [k for k in range(30) if k not in (3, 11, 12)]
    timeline, rows = Timeline.of(index[kept])
    timeline.save(tmp_path / "line.npz")
    assert list(rows) == kept
    for line in timeline, nl.load(tmp_path / "line.npz"):
        assert list(line.future(10)) == list(index[30:])
        assert list(line.rows(index[[33, 35]])) == [33, 35]
        assert [round(period) for period in line.periods()] == periods


@pytest.mark.parametrize("make_index", [pd.date_range, pd.period_range])
def test_an_empty_index_with_a_frequency_is_refused(make_index):
    with pytest.raises(nl.InputError, match="at least two rows"):
        Timeline.of(make_index(START, periods=0, freq="D"))


def test_holidays_are_not_gaps():
    timeline, rows = Timeline.of(
        pd.bdate_range("2020-12-01", "2021-01-08").drop(["2020-12-25", "2021-01-01"])
    )
    assert list(rows) == list(range(27))
    assert list(timeline.future(1)) == [pd.Timestamp("2021-01-11")]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2, 2], "occurs twice"),
        ([3, 2, 1], "rising order"),
        ([0, 1.0, 2.6, 3.1, 4.5], "uneven"),
        ([1, 2, 900], "uneven"),
    ],
)
def test_a_broken_index_is_named(times, message):
    with pytest.raises(nl.InputError, match=message):
        Timeline.of(pd.Index(times))


def times(freq, days=400, start="2021-01-04", keep=lambda index: slice(None), tz=None):
    """So many days of a frequency, cut down by `keep`, as an index that names no frequency."""
    index = pd.date_range(start, pd.Timestamp(start) + pd.DateOffset(days=days), freq=freq, tz=tz)
    return pd.DatetimeIndex(index[keep(index)], freq=None)


def open_hours(index, first, last):
    return (index.hour >= first) & (index.hour <= last)


def short_saturday(index):
    saturday = (index.day_of_week == 5) & open_hours(index, 9, 12)
    return saturday | ((index.day_of_week < 5) & open_hours(index, 9, 17))


def market(index):
    minutes = 60 * index.hour + index.minute
    return (index.day_of_week < 5) & (minutes >= 570) & (minutes < 960)


def bathing_season(index):
    return (100 * index.month + index.day >= 515) & (100 * index.month + index.day <= 910)


def off_the_weekend(index):
    return pd.DatetimeIndex([pd.offsets.BDay().rollback(time) for time in index])


DECADE = 3652
PATTERNS = {
    "a shop": (times("h", 30, keep=lambda t: open_hours(t, 7, 21)), [15, 105]),
    "a shop over summer time": (
        times("h", 30, "2021-03-10", lambda t: open_hours(t, 7, 21), "Europe/Madrid"),
        [15, 105],
    ),
    "a short Saturday": (times("h", 42, keep=short_saturday), [9, 49]),
    "a lunch break": (times("30min", 14, keep=lambda t: t.hour.isin([9, 10, 11, 14, 15])), [10, 70]),
    "a night shift": (times("h", 20, keep=lambda t: ~open_hours(t, 6, 21)), [8, 56]),
    "market hours": (times("5min", 21, "2021-03-01", market, "America/New_York"), [78, 390]),
    "weekday hours": (times("h", 30, keep=lambda t: t.day_of_week < 5), [24, 120]),
    "three readings": (times("h", 30, keep=lambda t: t.hour.isin([7, 13, 19])), [3, 21]),
    "uneven readings": (times("h", 30, keep=lambda t: t.hour.isin([7, 14, 21])), [3, 21]),
    "every six hours by the clock": (
        times("h", 30, "2021-03-15", lambda t: t.hour % 6 == 0, "Europe/Rome"),
        [4, 28],
    ),
    "Monday to Friday": (times("B", 60), [5, 261]),
    "a six-day week": (times("D", 60, keep=lambda t: t.day_of_week < 6), [6, 313]),
    "Sunday to Thursday": (times("D", 60, keep=lambda t: ~t.day_of_week.isin([4, 5])), [5, 261]),
    "three days a week": (times("D", 120, keep=lambda t: t.day_of_week.isin([0, 2, 4])), [3, 157]),
    "weekends": (times("D", 200, keep=lambda t: t.day_of_week > 4), [2, 104]),
    "fortnights": (times("14D", 700), [26]),
    "the 30th": (times("ME", 1500).map(lambda t: t.replace(day=min(t.day, 30))), [12]),
    "the 29th": (times("ME", 1500).map(lambda t: t.replace(day=min(t.day, 29))), [12]),
    "the 1st and the 15th": (times("SMS", 700), [24]),
    "the 15th and the last": (times("SME", 700), [24]),
    "dekads": (times("D", 700, keep=lambda t: t.day.isin([1, 11, 21])), [36]),
    "eight days from each new year": (times("D", 1800, keep=lambda t: t.day_of_year % 8 == 1), [46]),
    "52 weeks from each new year": (
        times("D", 1800, keep=lambda t: (t.day_of_year % 7 == 1) & (t.day_of_year < 365)),
        [52],
    ),
    "the third Friday": (times("WOM-3FRI", 1500), [12]),
    "the last Thursday": (times(pd.offsets.LastWeekOfMonth(weekday=3), 1500), [12]),
    "quarterly third Fridays": (times("WOM-3FRI", DECADE, keep=lambda t: t.month % 3 == 0), [4]),
    "pay day": (off_the_weekend(times("MS", 1500) + pd.Timedelta(days=24)), [12]),
    "summer months": (times("MS", DECADE, keep=lambda t: t.month.isin([6, 7, 8])), [3]),
    "school months": (times("ME", DECADE, keep=lambda t: ~t.month.isin([7, 8])), [10]),
    "summer days": (times("D", 1400, keep=lambda t: t.month.isin([6, 7, 8])), [7, 92]),
    "a bathing season": (times("D", 1400, keep=bathing_season), [7, 119]),
    "midnight in Santiago": (
        times("D", 60, "2020-08-01").tz_localize("America/Santiago", nonexistent="shift_forward"),
        [7, 365],
    ),
}


@pytest.mark.parametrize(("index", "periods"), PATTERNS.values(), ids=PATTERNS)
@pytest.mark.parametrize("gaps", [[], [5, 16]], ids=["whole", "with gaps"])
def test_the_times_that_occur_are_learned(index, periods, gaps, tmp_path):
    known = 7 * len(index) // 10
    kept = np.delete(np.arange(known), gaps)
    timeline, rows = Timeline.of(index[kept])
    timeline.save(tmp_path / "line.npz")
    are_holidays = periods[0] in (5, 6)
    assert rows.tolist() == (list(range(len(kept))) if are_holidays else kept.tolist())
    timeline.periods()
    for line in pickle.loads(pickle.dumps(timeline)), nl.load(tmp_path / "line.npz"):
        assert list(line.future(len(index) - known)) == list(index[known:])
        assert [round(period) for period in line.periods()] == periods
        assert line.rows(index[-1:]) == rows[-1] + len(index) - known


FREQUENCIES = {
    "Sunday to Thursday": (pd.offsets.CDay(weekmask="Sun Mon Tue Wed Thu"), 5),
    "holidays": (pd.offsets.CDay(holidays=["2021-01-06", "2021-03-02", "2021-03-03"]), 5),
    "a NumPy calendar": (pd.offsets.CDay(calendar=np.busdaycalendar("1111110", ["2021-02-22"])), 6),
    "business hours": ("bh", 8),
    "split hours": (pd.offsets.CustomBusinessHour(start=["08:00", "14:00"], end=["12:00", "17:00"]), 7),
    "semi-monthly": ("SMS", 24),
    "the 20th and the last": (pd.offsets.SemiMonthEnd(day_of_month=20), 24),
    "third Fridays": ("WOM-3FRI", 12),
    "first working days": (pd.offsets.CBMonthBegin(holidays=["2021-02-01", "2024-07-01"]), 12),
    "retail quarters": (pd.offsets.FY5253Quarter(weekday=5, startingMonth=1, variation="nearest"), 4),
    "every second working day": ("2B", None),
    "Easter": (pd.offsets.Easter(), None),
    "ten days": (pd.DateOffset(days=10), 36.525),
}


@pytest.mark.parametrize(("freq", "period"), FREQUENCIES.values(), ids=FREQUENCIES)
@pytest.mark.parametrize("zone", [None, "Asia/Jerusalem"])
def test_an_index_s_own_frequency_continues(freq, period, zone, tmp_path):
    index = pd.date_range("2021-01-03", periods=70, freq=freq, tz=zone)
    timeline, rows = Timeline.of(index[10:40])
    timeline.save(tmp_path / "line.npz")
    assert rows.tolist() == list(range(30))
    for line in timeline, nl.load(tmp_path / "line.npz"):
        assert list(line.future(30)) == list(index[40:])
        assert line.rows(index).tolist() == list(range(-10, 60))
        assert period is None or line.periods()[0] == pytest.approx(period)


@pytest.mark.parametrize(("freq", "rows"), [("min", 5000), ("h", 400), ("D", 800), ("W", 200), ("MS", 72)])
@pytest.mark.parametrize("share", [0.03, 0.25])
def test_gaps_at_random_stay_gaps(freq, rows, share):
    index = pd.date_range("2019-01-01", periods=rows + 50, freq=freq)
    for seed in range(10):
        present = np.random.default_rng(seed).random(rows) > share
        present[[0, -1]] = True
        timeline, found = Timeline.of(index[:rows][present])
        assert found.tolist() == np.flatnonzero(present).tolist()
        assert list(timeline.future(50)) == list(index[rows:])


@pytest.mark.parametrize(("freq", "rows"), [("h", 220), ("D", 500), ("B", 300), ("MS", 60)])
def test_one_long_outage_is_a_gap(freq, rows):
    kept = np.delete(np.arange(rows), np.arange(rows // 2, rows // 2 + rows // 5))
    assert (
        Timeline.of(pd.date_range("2019-01-01", periods=rows, freq=freq)[kept])[1].tolist() == kept.tolist()
    )


def test_one_open_sunday_does_not_open_the_others():
    index = times("D", 96, keep=lambda t: (t.day_of_week < 6) | (t == "2021-02-14"))
    timeline, rows = Timeline.of(index)
    assert rows.tolist() == list(range(len(index)))
    assert index[-1].day_name() == "Saturday" and timeline.future(1)[0].day_name() == "Monday"


@pytest.mark.parametrize(
    ("index", "jitter"),
    [
        (times("s", 1)[:500], "100ms"),
        (times("10min", 5), "20s"),
        (times("D", 100) + pd.Timedelta(hours=8), "40min"),
        (times("h", 30, keep=lambda t: open_hours(t, 7, 21)), "3s"),
        (times("MS", 1500), "1s"),
        (pd.timedelta_range(0, periods=300, freq="100ms"), "5ms"),
    ],
)
def test_a_logger_s_jitter_is_regular(index, jitter):
    late = np.random.default_rng(0).uniform(-1, 1, len(index)) * pd.Timedelta(jitter)
    logged = index + pd.to_timedelta(late)
    kept = np.delete(np.arange(len(index) - 10), [7, 20])
    timeline, rows = Timeline.of(logged[kept])
    assert rows.tolist() == kept.tolist()
    assert list(timeline.future(10)) == list(index[-10:])
    assert timeline.rows(logged).tolist() == list(range(len(index)))


def test_a_logger_that_drifts_is_regular():
    seconds = 60.02 * np.arange(5001) + np.random.default_rng(0).normal(0, 0.05, 5001)
    index = pd.Timestamp("2021-01-01") + pd.to_timedelta(seconds, "s")
    timeline, rows = Timeline.of(index[:-1])
    assert rows.tolist() == list(range(5000))
    assert abs(timeline.future(1)[0] - index[-1]) < pd.Timedelta("1s")


def test_a_date_that_a_holiday_moved_keeps_its_row():
    fridays = times("W-FRI", 400).map(
        lambda t: t - pd.Timedelta(days=int(t.strftime("%m%d") in ("0402", "1224")))
    )
    timeline, rows = Timeline.of(fridays)
    assert rows.tolist() == list(range(len(fridays)))
    assert timeline.future(1)[0] == fridays[-1] + pd.Timedelta(days=7)


@pytest.mark.parametrize("unit", ["s", "min", "h", "D"])
def test_times_at_random_are_refused(unit):
    for seed in range(10):
        steps = np.random.default_rng(seed).integers(1, 30, 60)
        with pytest.raises(UnevenTimesError, match="Resample") as caught:
            Timeline.of(pd.Timestamp("2021-01-01") + pd.to_timedelta(steps.cumsum(), unit))
        assert "unevenly" in caught.value.cause and "Resample" not in caught.value.cause


def test_periods_have_patterns_too():
    days = times("D", 60, keep=lambda t: t.day_of_week < 6).to_period("D")
    assert Timeline.of(days[:40])[0].future(10).equals(days[40:50])


IST = datetime.timezone(datetime.timedelta(hours=5, minutes=30), "IST")
ZONES = [
    dateutil.tz.UTC,
    dateutil.tz.gettz("Europe/London"),
    dateutil.tz.tzoffset("BRT", -10800),
    dateutil.tz.tzlocal(),
    zoneinfo.ZoneInfo("Australia/Lord_Howe"),
    datetime.timezone(
        datetime.timedelta(hours=2), "EET"
    ),  # This is also the name of a zone with summer time.
    datetime.timezone(datetime.timedelta(hours=-3, minutes=-30)),
    IST,
]


@pytest.mark.parametrize("zone", ZONES, ids=str)
def test_any_zone_is_saved(zone, tmp_path):
    index = pd.date_range("2021-01-01", periods=24, freq="MS", tz=zone)
    Timeline.of(index[:12])[0].save(tmp_path / "line.npz")
    future = nl.load(tmp_path / "line.npz").future(12)
    assert [time.isoformat() for time in future] == [time.isoformat() for time in index[12:]]


def thirty_three(freq, tz=None, start="2020-03-01"):
    return pd.date_range(start, periods=33, freq=freq, tz=tz)


OLD_FILES = {
    "dateutil_utc": thirty_three("h", "UTC"),
    "dateutil_london": thirty_three("D", "Europe/London"),
    "dateutil_offset": thirty_three("h", IST),
    "named_hours": thirty_three("h", IST),
    "named_months": thirty_three("MS", IST),
    "named_workdays": thirty_three("B", IST),
    "quarters": pd.period_range("2020Q1", periods=33, freq="Q"),
    "mid_month": thirty_three(pd.DateOffset(months=1), start="2020-03-15"),
    "tenths": pd.Index(np.arange(33) / 10),
    "years": pd.RangeIndex(1990, 2023),
    "durations": pd.timedelta_range(0, periods=33, freq="5s"),
}
"""Each file holds the first 30 of these times, in format version 1."""


@pytest.mark.parametrize("name", OLD_FILES)
def test_files_of_the_first_format_continue(name):
    timeline = nl.load(Path(__file__).parent / "old_times" / f"{name}.npz")
    assert [*timeline.index, *timeline.future(3)] == list(OLD_FILES[name])


def switched(before, after, on):
    """The times of one index until a date, and those of another from then on."""
    return before[before < on].append(after[after >= on])


def on_days(*weekdays):
    return times("D", 361, keep=lambda t: t.day_of_week.isin(weekdays))


def shop(first, last, freq="h"):
    return times(freq, 120, keep=lambda t: open_hours(t, first, last), tz="Europe/Rome")


FIVE_DAYS = on_days(*range(5))
SIX_DAYS = on_days(*range(6))
ADDED = {
    "Saturdays from July": (FIVE_DAYS, SIX_DAYS, "2021-07-01"),
    "the last six Saturdays": (FIVE_DAYS, SIX_DAYS, "2021-11-10"),
    "a later hour": (shop(8, 16), shop(8, 17), "2021-03-20"),
    "a few weekly rows first": (times("W-MON"), times("D"), "2021-02-08"),
}


@pytest.mark.parametrize(("before", "after", "on"), ADDED.values(), ids=ADDED)
def test_times_that_were_added_are_continued(before, after, on):
    timeline, _ = Timeline.of(switched(before, after[:-10], on))
    assert list(timeline.future(10)) == list(after[-10:])


CHANGED = {
    "Saturdays dropped in spring": (SIX_DAYS, FIVE_DAYS, "2021-04-05"),
    "Saturdays dropped in autumn": (SIX_DAYS, FIVE_DAYS, "2021-10-09"),
    "another weekday": (on_days(0), on_days(1), "2021-08-09"),
    "shorter hours long ago": (shop(8, 19), shop(8, 16), "2021-02-01"),
    "shorter hours lately": (shop(8, 19), shop(8, 16), "2021-04-20"),
    "hours that moved": (shop(8, 16), shop(9, 17), "2021-03-15"),
    "longer hours lately": (shop(8, 16), shop(8, 17), "2021-04-20"),
    "a shop's finer step": (shop(8, 16), shop(8, 16, "15min"), "2021-04-30"),
    "months to days": (times("MS", 1500), times("D", 1530), "2025-01-01"),
    "days to months": (times("D"), times("MS", 900), "2022-01-01"),
    "hours to quarters of an hour": (times("h", 9), times("15min", 9), "2021-01-10"),
    "quarters of an hour to hours": (times("15min", 9), times("h", 9), "2021-01-12"),
    "twelve minutes to ten": (times("12min", 3), times("10min", 3), "2021-01-06"),
    "decades to years": (pd.Index(range(1900, 2030, 10)), pd.Index(range(1900, 2030)), 1980),
}


@pytest.mark.parametrize(("before", "after", "on"), CHANGED.values(), ids=CHANGED)
def test_a_change_is_dated_and_the_rows_since_are_continued(before, after, on):
    index = switched(before, after[:-10], on)
    since = re.escape(str(index[index >= on][0]))
    with pytest.raises(nl.InputError, match=f"the rows from {since}.* Use only those rows"):
        Timeline.of(index)
    assert list(Timeline.of(index[index >= on])[0].future(10)) == list(after[-10:])


def test_open_sundays_in_advent_and_a_summer_closure_are_no_change():
    advent = pd.date_range("2021-11-28", periods=4, freq="W")
    index = SIX_DAYS[SIX_DAYS.month != 8].union(advent)
    timeline, _ = Timeline.of(index[index <= "2021-12-24"])
    assert timeline.future(2).day_name().tolist() == ["Saturday", "Monday"]


@pytest.mark.parametrize("index", [SIX_DAYS, on_days(0, 2, 4), shop(8, 16)], ids=["six", "three", "shop"])
def test_gaps_at_random_in_a_pattern_are_no_change(index):
    for seed in range(20):
        present = np.random.default_rng(seed).random(len(index) - 10) > 0.15
        present[-1] = True
        assert list(Timeline.of(index[:-10][present])[0].future(10)) == list(index[-10:])
