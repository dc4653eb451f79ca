"""The view that forecasts an uploaded file."""

import tempfile
from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.io import savemat

from neurolab_ro.cli.forecast import forecast
from neurolab_ro.playground.views.own_forecast.menus import reword
from neurolab_ro.playground.views.own_forecast.outcome import Outcome
from neurolab_ro.utils.errors import InputError
from tests.playground.opening import open_view

ROWS = 40
VALUES = (20 + 5 * np.sin(np.arange(ROWS)) + np.random.default_rng(0).normal(size=ROWS)).round(1)
DAYS = pd.date_range("2024-01-01", periods=ROWS)


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def choose(view, name, text):
    view.assign(name, text)
    view.restart()


@pytest.fixture
def view(tmp_path, monkeypatch):
    """Opens the view, and checks afterwards that it has left no file behind."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield open_view("forecast")
    assert not list(folder.iterdir())


def test_two_tabs_at_once_get_the_commands_own_files_without_pyplot(view, tmp_path, monkeypatch):
    content = csv(day=DAYS, other=VALUES[::-1], **{"<b>$$x$$": VALUES})
    (tmp_path / "shop.csv").write_bytes(content)
    options = ["--column", "<b>$$x$$", "--steps", "6", "--out", str(tmp_path)]
    assert CliRunner().invoke(forecast, [str(tmp_path / "shop.csv"), *options]).exit_code == 0

    tabs = [view, open_view("forecast")]
    for tab in tabs:
        tab.assign("steps", "6")
        with pytest.raises(InputError, match="Choose with the menu Column"):
            tab.receive("shop.csv", content)
        assert tab.declared["column"].options == ["(automatic)", "other", "<b>$$x$$"]
        choose(tab, "column", "<b>$$x$$")
    monkeypatch.delattr(plt, "figure")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda tab: tab.step(), tabs))
    for tab in tabs:
        assert tab.outcome.csv == (tmp_path / "forecast.csv").read_bytes()
        assert tab.outcome.report == (tmp_path / "report.html").read_bytes()


def test_the_fan_shows_the_forecast_and_a_fit_is_kept_for_a_second_use(view):
    view.receive("years.csv", csv(year=range(1980, 2020), harvest=VALUES))
    first = view.outcome
    choose(view, "steps", "3")
    frame = view.frame()
    shown = frame[view.fan.future]["data"]
    assert list(shown["time"]) == [2019, 2020, 2021, 2022]
    np.testing.assert_allclose(shown["upper"], [VALUES[-1], *view.outcome.forecast.upper])
    assert frame[view.fan.number_box]["visible"]
    choose(view, "steps", "(automatic)")
    assert view.outcome is first


def test_the_report_is_drawn_even_if_an_error_has_stopped_the_run(view, monkeypatch):
    monkeypatch.setattr(Outcome, "draw_report", lambda outcome: setattr(outcome, "report", b"page"))
    assert view.frame()[view.report_download.button]["disabled"]
    view.running = False
    assert not view.frame()[view.report_download.button]["disabled"]


def test_the_suffix_of_a_name_tells_the_format_and_the_rest_never_reaches_the_disk(view, tmp_path):
    savemat(tmp_path / "a.mat", {"level": VALUES})
    view.receive("../" + "long" * 100 + ".MAT", (tmp_path / "a.mat").read_bytes())
    np.testing.assert_allclose(view.outcome.forecast.past["level"], VALUES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.csv", b""),
        ("binary.csv", bytes(range(256)) * 9),
        ("broken.xlsx", b"PK\x03\x04 and no more"),
        ("broken.mat", b"no matrix"),
        ("words.txt", b"one\ntwo\nthree\n"),
        ("short.csv", b"year,sales\n2001,5\n2002,9\n2003,4\n"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(view, name, content):
    before = (view.status(), view.outcome, view.source, dict(view.texts))
    with pytest.raises(InputError, match=name) as refusal:
        view.receive(name, content)
    assert "upload" not in str(refusal.value)
    assert "=" not in str(refusal.value)
    assert (view.status(), view.outcome, view.source, view.texts) == before


UNEVEN = np.cumsum(np.random.default_rng(0).uniform(1, 3, ROWS)).round(2)
FIRST_DAYS = [f"{month:02}/{day:02}/2024" for month in (1, 2) for day in range(1, 13)]


@pytest.mark.parametrize(
    ("content", "advice", "name", "text"),
    [
        (csv(day=DAYS.repeat(2)[:ROWS], sales=VALUES), "“mean” in the menu Repeated times", "repeats", "sum"),
        (csv(time=UNEVEN, sales=VALUES), "“average” in the menu Uneven times", "resample", "average"),
        (csv(time=UNEVEN, sales=VALUES), "in the menu Time column", "time", "(none: count the rows)"),
        (csv(age=range(ROWS), sales=VALUES), "“yes” in the menu Times are ages", "ages", "yes"),
        (csv(sales=VALUES).replace(b"\n", b"\n\n", 2), "“gap” in the menu Empty lines", "blanks", "gap"),
        (csv(day=FIRST_DAYS[:12], sales=VALUES[:12]), "in the menu Order in dates", "day_first", "day first"),
    ],
    ids=["repeats", "resample", "time", "ages", "blanks", "day_first"],
)
def test_a_doubt_names_the_menu_that_settles_it(view, content, advice, name, text):
    with pytest.raises(InputError, match=advice) as refusal:
        view.receive("shop.csv", content)
    assert "(--" not in str(refusal.value)
    assert "airline" in view.status()
    view.assign("column", "sales")
    choose(view, name, text)
    assert "sales from shop.csv" in view.status()


def test_decimal_commas_are_not_taken_for_two_columns(view):
    content = "\n".join(map(str, VALUES)).replace(".", ",").encode()
    with pytest.raises(InputError, match="“comma” in the menu Decimal mark"):
        view.receive("shop.csv", content)
    choose(view, "decimal", "comma")
    np.testing.assert_allclose(view.outcome.forecast.past.iloc[:, 0], VALUES)


def test_advice_that_no_menu_can_follow_points_to_the_command():
    message = "To keep those rows, pass where={'Shop (old)': 2} (--where \"Shop (old)=2\")."
    assert (
        reword(message)
        == 'To keep those rows, use --where "Shop (old)=2" in the command neurolab-ro forecast.'
    )
