"""The times of forecasts, the place of each row in its season, and inputs that are matched by time."""

import datetime
from copy import deepcopy
from pathlib import Path

import dateutil.tz
import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro import series
from neurolab_ro.forecast.record import Record
from neurolab_ro.series.seasons import season_slot
from tests.forecast.signals import noise, plant

FAULTS = Path(__file__).parents[1] / "faults"


def read(name):
    """A file's only series, with its times still as text."""
    return pd.read_csv(FAULTS / name, index_col=0).iloc[:, 0]


def rising(index):
    return pd.Series(50 + np.arange(len(index)) + 0.1 * noise(len(index)), index)


def fitted(y, u=None):
    """A small model, since the times do not depend on the network."""
    return nl.NARX(y_lags=2, hidden=0, members=1, period=1).fit(y, u)


def dates(*texts):
    return [pd.Timestamp(text) for text in texts]


def slots(y, period, ahead=0):
    """The slot of every row of a series, and of some rows after it."""
    record = Record.from_data(y, None)
    (experiment,) = record.experiments
    clock = record.season_clock(experiment, np.arange(len(experiment.y) + ahead), period)
    assert clock[0] == 0 and clock.min() >= 0
    return pd.Series(season_slot(clock, period), experiment.index.append(experiment.future_index(ahead)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("shop_hours.csv", dates("2023-03-15 07:00", "2023-03-15 08:00", "2023-03-15 09:00")),
        ("monthly_day30.csv", dates("2020-01-30", "2020-02-29", "2020-03-30")),
        ("semi_monthly.csv", dates("2021-04-01", "2021-04-15", "2021-05-01")),
        (
            "office_dst.csv",
            dates("2020-03-31 00:00+01:00", "2020-03-31 01:00+01:00", "2020-03-31 02:00+01:00"),
        ),
    ],
)
def test_the_next_times_of_a_file(name, expected):
    assert list(nl.NARX().fit(read(name)).forecast(3).time) == expected


@pytest.mark.parametrize("freq", [pd.offsets.CDay(weekmask="Sun Mon Tue Wed Thu"), "bh", "SMS", "WOM-3FRI"])
def test_a_frequency_continues_with_no_gaps(freq, tmp_path):
    index = pd.date_range("2021-01-03", periods=52, freq=freq)
    model = fitted(rising(index[:40]))
    model.save(tmp_path / "model.npz")
    for copy in model, nl.load(tmp_path / "model.npz"):
        assert list(copy.forecast(12).time) == list(index[40:])
        assert copy.forecast(1).mean.iloc[0] == pytest.approx(90, abs=1)


MONTHS = pd.date_range("2019-01-01", periods=39, freq="MS")
FORMS = {
    "dates": lambda index: pd.Index(index.date),
    "datetimes": lambda index: pd.Index(index.to_pydatetime(), dtype=object),
    "ISO days": lambda index: index.strftime("%Y-%m-%d"),
    "ISO times": lambda index: index.strftime("%Y-%m-%dT%H:%M:%S"),
    "ISO months": lambda index: index.strftime("%Y-%m"),
    "month names": lambda index: index.strftime("%b %Y"),
    "dotted": lambda index: index.strftime("%d.%m.%Y"),
    "categories": lambda index: pd.CategoricalIndex(index.strftime("%Y-%m-%d")),
    "packed": lambda index: index.strftime("%Y%m").astype(int),
    "Arrow dates": lambda index: pd.Index(index.date, dtype=pd.ArrowDtype(arrow().date32())),
    "Arrow times": lambda index: pd.Index(index, dtype=pd.ArrowDtype(arrow().timestamp("us"))),
}


def arrow():
    return pytest.importorskip("pyarrow")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_dates_in_any_form_are_dates(form, order):
    y = rising(form(MONTHS[:36])).iloc[::order]
    forecast = fitted(y).forecast(3)
    assert list(forecast.time) == list(MONTHS[36:])
    assert forecast.mean.to_numpy() == pytest.approx([86, 87, 88], abs=1)

    parts = series.decompose(y, 12)
    assert list(parts.forecast(3).index) == list(MONTHS[36:])
    assert (y - parts.trend).abs().max() < 0.5 and len(y - parts.trend) == 36
    assert series.describe(y).means["change"].iloc[0] == pytest.approx(1, abs=0.02)
    assert series.smooth(y, 0.5)[y.idxmin()] == y.min()


@pytest.mark.parametrize(
    ("labels", "following"),
    [
        ([f"{2015 + k // 4}Q{k % 4 + 1}" for k in range(20)], "2020-01-01"),
        ([f"Q{k % 4 + 1} {2015 + k // 4}" for k in range(20)], "2020-01-01"),
        ([f"2020-W{week}" for week in range(34, 54)], "2021-01-04"),
        ([str(year) for year in range(2019, 1999, -1)], "2020-01-01"),
        ([f"{day:02}/03/2020" for day in range(1, 21)], "2020-03-21"),
    ],
)
def test_quarters_weeks_and_years_as_text(labels, following):
    assert fitted(rising(labels)).forecast(1).time[0] == pd.Timestamp(following)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (MONTHS.strftime("%d/%m/%Y"), "day or the month first"),
        ([*MONTHS.strftime("%Y-%m-%d"), "Total"], "'Total' cannot be read"),
        ([*MONTHS.strftime("%Y-%m-%d"), "2022-02-30"], "'2022-02-30' cannot be read"),
        (MONTHS.strftime("%d/%m/%y"), "looks like dates"),
        (MONTHS.strftime("%b-%y"), "looks like dates"),
        ([f"luna {month.month}, {month.year}" for month in MONTHS], "looks like dates"),
        ([*MONTHS.date, None], "Row 39 has no time"),
    ],
)
def test_text_that_only_looks_like_dates_is_refused(labels, message):
    for use in fitted, series.describe, series.indicators:
        with pytest.raises(nl.InputError, match=message):
            use(rising(labels))


def test_plain_labels_count_rows():
    assert list(fitted(rising([f"batch {k}" for k in range(30)])).forecast(2).time) == [30, 31]


def test_days_across_a_clock_change_at_midnight():
    days = pd.date_range("2020-07-01", "2020-09-20").tz_localize(
        "America/Santiago", nonexistent="shift_forward"
    )
    for known in 60, 75:
        assert list(fitted(rising(days[:known])).forecast(len(days) - known).time) == list(days[known:])


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("1659-01-01", periods=60, freq="MS", unit="s"),
        pd.period_range("1659-01", periods=60, freq="M"),
        pd.Index([datetime.date(1659 + k // 12, k % 12 + 1, 1) for k in range(60)]),
        pd.Index([f"{1659 + k // 12}-{k % 12 + 1:02}" for k in range(60)]),
    ],
    ids=["dates", "periods", "objects", "text"],
)
def test_months_from_1659(index):
    time = nl.NARX(hidden=0).fit(rising(index)).forecast(2).time
    assert [(each.year, each.month) for each in time] == [(1664, 1), (1664, 2)]


@pytest.mark.parametrize("freq", ["MS", None])
def test_forecasts_reach_to_the_year_9999(freq):
    model = fitted(pd.Series(noise(36), pd.DatetimeIndex(MONTHS[:36].as_unit("ns"), freq=freq)))
    last = model.forecast(5000).time[-1]
    assert (last.year, last.month, last.day) == (2438, 8, 1)
    with pytest.raises(nl.InputError, match="year 9999"):
        model.forecast(100_000)


def test_a_spreadsheet_s_hours_are_hourly():
    serials = np.cumsum([43831, *[1 / 24] * 19_999])
    index = pd.Timestamp("1899-12-30") + pd.to_timedelta(serials, "D")
    expected = pd.date_range("2020-01-01", periods=20_002, freq="h")
    y = pd.Series(noise(20_000), index)
    assert list(fitted(y).forecast(2).time) == list(expected[-2:])
    assert slots(y, 24).tolist() == expected[:-2].hour.tolist()


@pytest.mark.parametrize("zone", [dateutil.tz.UTC, datetime.timezone(datetime.timedelta(hours=3), "MSK")])
def test_a_model_in_any_zone_saves_and_loads(zone, tmp_path):
    index = pd.date_range("2021-01-01", periods=42, freq="h", tz=zone)
    fitted(rising(index[:40])).save(tmp_path / "model.npz")
    loaded = nl.load(tmp_path / "model.npz").forecast(2).time
    assert [time.isoformat() for time in loaded] == [time.isoformat() for time in index[40:]]


@pytest.mark.parametrize(
    ("index", "period"),
    [
        (pd.RangeIndex(300), 7),
        (MONTHS, 12),
        (MONTHS, 5),
        (pd.period_range("2001Q3", periods=30, freq="Q"), 4),
        (pd.date_range("2020-01-05", periods=300, freq="W"), 365.25 / 7),
        (pd.date_range("2020-01-01 05:30", periods=300, freq="h"), 24),
        (pd.date_range("2020-01-01", periods=3000, freq="10min", tz="UTC"), 1008),
        (pd.bdate_range("2020-01-01", periods=300), 10),
    ],
)
def test_the_clock_of_a_plain_series_is_the_row_number(index, period):
    record = Record.from_data(rising(index), None)
    rows = np.arange(len(index) + 20)
    assert record.season_clock(record.experiments[0], rows, period).tolist() == rows.tolist()


@pytest.mark.parametrize("zoned", [True, False], ids=["in its zone", "as text with offsets"])
def test_a_day_follows_the_local_clock(zoned):
    y = read("office_dst.csv")
    if zoned:
        y.index = pd.to_datetime(y.index, utc=True).tz_convert("Europe/London")
    found = slots(y, 24, ahead=24 * 250)
    assert (found == found.index.hour).all()
    found = slots(y, 168, ahead=48)
    assert (found == (found.index.day_of_week + 1) % 7 * 24 + found.index.hour).all()
    assert series.decompose(y, 24).forecast(9).iloc[-1] == pytest.approx(100, abs=3)


@pytest.mark.parametrize("named", [True, False], ids=["as a freq", "learned"])
def test_a_week_follows_the_weekday_across_holidays(named):
    index = pd.bdate_range("2021-01-04", periods=90, freq="C", holidays=["2021-01-18", "2021-04-02"])
    index = index if named else pd.DatetimeIndex(index, freq=None)
    found = slots(rising(index), 5, ahead=7)
    assert len(found) == 97 and (found == found.index.day_of_week).all()
    fridays = pd.Series(10.0 * (index.day_of_week == 4), index)
    assert series.describe(fridays).decomposition.factors == pytest.approx([-2, -2, -2, -2, 8], abs=0.1)


@pytest.mark.parametrize("period", [365, 365.25])
def test_a_year_follows_the_date(period):
    found = slots(rising(pd.date_range("2011-03-05", "2020-06-01")), period, ahead=2000)
    assert (found.groupby([found.index.month, found.index.day]).nunique() == 1).all()
    assert found["2013"].nunique() == 365


def test_a_short_saturday_keeps_the_hours_in_place():
    hours = pd.date_range("2021-01-04", periods=24 * 42, freq="h")
    closing = np.array([17, 17, 17, 17, 17, 12, 0])[hours.day_of_week]
    found = slots(rising(hours[(hours.hour >= 9) & (hours.hour <= closing)]), 9, ahead=60)
    assert (found == found.index.hour - 9).all()


def test_experiments_share_the_season_of_their_dates():
    indexes = [
        pd.date_range("1990-03-01", periods=40, freq="MS"),
        pd.date_range("2015-07-31", periods=50, freq="ME"),
        pd.period_range("2021-11", periods=30, freq="M"),
        pd.date_range("2001-05-01", periods=45, freq="MS"),
    ]
    record = Record.from_data([rising(index) for index in indexes], None)
    assert record.shares_calendar
    for each in record.experiments:
        clock = record.season_clock(each, np.arange(len(each.y)), 12)
        assert clock.min() >= 0 and (season_slot(clock, 12) == (each.index.month - 5) % 12).all()
    assert record.season_clock(record.experiments[0], np.arange(1), 7) == -(11 * 12 + 2) % 7

    days = rising(pd.date_range("2020-01-01", periods=40))
    assert not Record.from_data([days, rising(MONTHS)], None).shares_calendar
    assert not Record.from_data([days, noise(40)], None).shares_calendar


def test_rows_are_located_before_the_start_and_long_after_the_end():
    record = Record.from_data(rising(MONTHS), None)
    for start, row in ("2017-11-01", -14), ("2119-01-01", 1200):
        assert record.find_start_row(np.zeros((3, 1)), pd.date_range(start, periods=3, freq="MS")) == row


HOURS = pd.date_range("2021-03-20", periods=260, freq="h", tz="Europe/Paris")
Y, U = (pd.Series(values, HOURS) for values in plant(260))


@pytest.fixture(scope="module")
def driven():
    return fitted(Y[:200], U[:200])


@pytest.mark.parametrize(
    "given",
    [U, U[200:], U[::-1], U.sample(frac=1, random_state=0), U.tz_convert("Asia/Tokyo"), U.rename(str)],
    ids=["earlier", "longer", "newest first", "shuffled", "another zone", "text"],
)
def test_inputs_are_matched_by_time(driven, given):
    expected = driven.forecast(12, U[200:212].to_numpy()).mean
    pd.testing.assert_series_equal(driven.forecast(12, given).mean, expected)
    pd.testing.assert_series_equal(
        driven.one_step(Y[200:], given), driven.one_step(Y[200:], U[200:].to_numpy())
    )


def test_inputs_are_turned_with_a_newest_first_series(driven):
    expected = driven.forecast(12, U).mean
    backward = U[:200][::-1]
    for u in backward.to_numpy(), backward.tolist(), backward.reset_index(drop=True), U:
        assert fitted(Y[:200][::-1], u).forecast(12, U).mean.to_numpy() == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.forecast(12, U.drop(HOURS[205])), "no row for 2021-03-28 14:00"),
        (lambda m: m.forecast(12, U[201:213]), "no row for 2021-03-28 09:00"),
        (lambda m: m.forecast(12, U.shift(freq="30min")), "no row for 2021-03-28 09:00"),
        (lambda m: m.forecast(12, U.tz_localize(None)), "no time zone"),
        (lambda m: m.forecast(12, pd.concat([U, U[203:204]])), "two rows for 2021-03-28 12:00"),
        (lambda m: m.one_step(Y, U[1:]), "no row for 2021-03-20 00:00"),
        (lambda m: m.one_step(Y[::4], U), "Resample"),
        (lambda m: m.simulate(U.drop(HOURS[50]), Y[:10]), "no row for 2021-03-22 02:00"),
        (lambda m: m.simulate(U[20:], Y[:10]), "no row for 2021-03-20 00:00"),
        (lambda m: deepcopy(m).update(Y[190:], U), "next time is 2021-03-28 09:00"),
        (lambda m: deepcopy(m).update(Y[200:], U[:230]), "no row for 2021-03-29 15:00"),
    ],
)
def test_a_missing_time_is_named(driven, call, message):
    with pytest.raises(nl.InputError, match=message):
        call(driven)


def test_the_first_of_a_month_is_not_the_last_of_the_one_before():
    ends = pd.date_range("2019-01-31", periods=36, freq="ME")
    model = fitted(rising(ends), pd.Series(noise(36, 1), ends))
    u = pd.Series([1.0, 2, 3], pd.date_range("2022-02-01", periods=3, freq="MS"))
    with pytest.raises(nl.InputError, match="no row for 2022-01-31"):
        model.forecast(3, u)
    by_month = u.set_axis(pd.period_range("2022-01", periods=3, freq="M"))
    assert model.forecast(3, by_month).mean.equals(model.forecast(3, u.to_numpy()).mean)


def test_an_update_goes_on_in_the_calendar_that_was_learned():
    y = read("shop_hours.csv")
    model = fitted(y[:140])
    model.update(y[140:141]).update(y[143:])
    assert model.forecast(1).time[0] == pd.Timestamp("2023-03-15 07:00")
    assert np.isnan(model.record_.experiments[0].y).sum() == 2

    model = fitted(rising(pd.bdate_range(end="2020-12-24", periods=40)))
    model.update(pd.Series([90.0, 91], dates("2020-12-28", "2020-12-29")))
    assert model.forecast(1).time[0] == pd.Timestamp("2020-12-30")
    assert not np.isnan(model.record_.experiments[0].y).any()


def test_results_for_a_series_keep_its_labels(driven):
    expected = driven.one_step(Y, U)
    found = driven.one_step(Y.rename(str)[::-1], U.to_numpy()[::-1])
    pd.testing.assert_series_equal(found, expected.rename(str)[::-1])


def test_a_simulation_begins_where_its_first_outputs_do(driven):
    expected = driven.simulate(U[100:].to_numpy(), Y[100:110].to_numpy())
    run = driven.simulate(U[::-1], Y[100:110][::-1])
    assert list(run.index) == list(HOURS[100:]) and run.to_numpy() == pytest.approx(expected)


def sales(is_open_on_saturday):
    """A year of working days at 100, with 130 on the Saturdays that are open."""
    days = pd.date_range("2022-01-03", "2022-12-30")
    days = days[(days.day_of_week < 5) | ((days.day_of_week == 5) & is_open_on_saturday(days))]
    return pd.Series(100 + 30 * (days.day_of_week == 5) + noise(len(days)), days)


@pytest.mark.parametrize("since", ["2022-07-01", "2022-10-01"])
def test_saturdays_that_were_added_have_their_own_level(since):
    forecast = nl.NARX().fit(sales(lambda days: days >= since)).forecast(7).mean
    assert forecast.index[0] == pd.Timestamp("2022-12-31")
    assert forecast.to_numpy() == pytest.approx([130, 100, 100, 100, 100, 100, 130], abs=3)


def test_both_ways_out_of_dropped_saturdays_work():
    y = sales(lambda days: days < "2022-09-01")
    with pytest.raises(nl.InputError, match="rows from 2022-09-05"):
        fitted(y)
    assert fitted(y["2022-09-05":]).forecast(1).time[0] == pd.Timestamp("2023-01-02")
    assert fitted(series.resample(y, "W")).forecast(1).mean.iloc[0] == pytest.approx(100, abs=3)


@pytest.mark.parametrize("rows_a_call", [1, 100])
def test_an_update_notices_dropped_saturdays(rows_a_call):
    y = sales(lambda days: days < "2022-09-01")
    model = fitted(y[:"2022-08-31"])
    later = y["2022-09-01":]
    with pytest.raises(nl.InputError, match=r"rows from 2022-09-05.* Fit a new model"):
        for start in range(0, len(later), rows_a_call):
            model.update(later.iloc[start : start + rows_a_call])


def test_an_update_notices_added_hours_and_a_longer_step():
    hours = pd.date_range("2022-01-03", periods=24 * 40, freq="h")
    y = rising(hours[(hours.hour >= 6) & (hours.hour <= np.where(hours < "2022-02-01", 19, 20))])
    with pytest.raises(nl.InputError, match=r"pattern .* rows from 2022-02-01"):
        fitted(y[:"2022-01-31"]).update(y["2022-02-01":])
    y = rising(hours)
    with pytest.raises(nl.InputError, match=r"step .* rows from 2022-01-11 07:00"):
        fitted(y[:200]).update(y[202:240:3])


def test_an_update_with_a_gap_passes_after_an_earlier_change():
    days = pd.date_range("2022-01-03", periods=300)
    y = rising(days[:35:7].append(days[35:]))
    assert fitted(y[:-5]).update(y[-3:]).forecast(1).time[0] == days[-1] + pd.Timedelta(days=1)
