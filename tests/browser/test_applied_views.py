"""The views of digits, control and forecasts, used with the mouse and with real files."""

import io

import numpy as np
import pandas as pd

from neurolab_ro.playground.page.transfers import MAX_UPLOAD_BYTES
from tests.playground.pen_strokes import strokes

MARKUP = "<img src=x onerror=alert(1)>$$x$$"


def test_a_small_digit_drawn_in_a_corner_is_read(open_view):
    screen = open_view("digit")
    screen.drag("pad", strokes(7, size=10, corner=(2, 16))[0].tolist())
    screen.wait_for_text("status", r"accuracy 9\d.*reads 7")
    screen.press("Clear")
    screen.wait_for_text("status", r"accuracy [\d.]+%$")
    screen.press("Example")
    screen.wait_for_text("status", r"reads (\d).*the right answer is \1")


def test_the_output_follows_a_dragged_setpoint(open_view):
    screen = open_view("control", plant="water tanks", speed="5")
    screen.wait_for_text("status", r"output (6\.9|7\.0)")
    screen.drag("output", [(5, 7), (5, -1)])
    screen.wait_for_text("status", r"setpoint 1\.000 · output (0\.9|1\.0)")
    screen.choose("controller", "neural: predictive")
    screen.wait_until("kp", "view.model.disabled")
    screen.click("output", -50, 12)
    screen.wait_for_text("status", r"setpoint 10\.000 · output (9\.9|10\.0)\d+$")


def test_an_uploaded_file_is_forecast_and_bad_ones_change_nothing(open_view, tmp_path):
    screen = open_view("forecast", steps="3")
    table = pd.DataFrame(
        {"year": range(1980, 2020), "first": np.sin(range(40)), MARKUP: 50 + np.cos(range(40))}
    )
    screen.upload(
        {"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    )
    screen.wait_for_text("message", "^<img.*Choose with the menu Column")
    screen.choose("column", MARKUP)
    screen.wait_for_text("status", "of <img")

    path = tmp_path / "bad.csv"
    for content, cause in [
        (b"", "no column of numbers"),
        (b"1" * (MAX_UPLOAD_BYTES + 9), "larger than 5 MB"),
    ]:
        path.write_bytes(content)
        screen.upload(path)
        screen.wait_for_text("message", f"bad.csv.*{cause}")

    forecast = pd.read_csv(io.BytesIO(screen.download("Save forecast.csv")), index_col="time")["forecast"]
    assert list(forecast.index) == [2020, 2021, 2022]
    np.testing.assert_allclose(forecast, 50 + np.cos([40, 41, 42]), atol=0.1)
    report = screen.download("Save report.html").decode()
    assert "&lt;img src=x" in report
    assert "<img src=x" not in report
    assert MARKUP in screen.element("status").evaluate("element => element.shadowRoot.textContent")
    assert screen.page.locator("img[src=x]").count() == 0
