"""The view "narx": a fitted network forecasts a series in closed loop, from an origin that moves."""

from typing import Any

import numpy as np
from bokeh.models import BoxAnnotation, UIElement

from neurolab_ro import datasets
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.playground.drawing import LABEL_SIZE, box, empty_source, new_plot, side_by_side
from neurolab_ro.playground.settings import RATES, Setting, menu, slider
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.plots.style import BLUE, GREY, NEAR_BLACK, RED
from neurolab_ro.utils.types import Array

SERIES = {"sunspots": datasets.sunspots, "laser": datasets.laser, "oxygen": datasets.oxygen}
LAG_COUNTS = range(1, 16)
HIDDEN_COUNTS = range(13)
HORIZONS = (1, 2, 5, 10, 20, 30, 50)

TOTAL_ROWS = 300
TRAINING_ROWS = 200
"""The view uses the start of each series. The model is fitted to the first rows, and forecasts the others."""
START_ROWS = 20
"""A forecast begins from this many measured rows, which is more than the longest lag needs."""

PLAIN_NARX: dict[str, Any] = {
    "trend": "level",
    "period": 1,
    "clean": False,
    "closed_loop": False,
    "members": 1,
}
"""These settings leave a single network, which is trained in open loop with no trend or season removed."""

FIRST_SHOWN_ROW = 100
VALUE_LIMITS = (-3, 5.5)
ASPECT = 3
"""The plot shows these rows and values, and leaves room for its legend above the highest peak."""
LEGEND_SPACING = 16
LARGEST_DRAWN = 100
"""A forecast that runs away is cut off here, far outside the plot, as a browser cannot draw huge numbers."""


class NARXView(View):
    """Shows a standardised series, and a forecast of it that begins at the row `origin`."""

    help_text = (
        "The network has learned from the grey rows to predict each value from the few before it, which are "
        "its lags. From the origin on it sees no more of the series, and is fed its own predictions: this is "
        "the closed loop, in which errors build up. Click to the right of the grey rows, or press Run, to "
        "move the origin. With no hidden neurons, the model is linear."
    )
    supervised = True

    def settings(self) -> list[Setting]:
        all_rules = self.own_parts.rules(supervised=True) | {"Bayesian regularisation": None}
        return [
            menu("series", "Series", SERIES),
            slider("lags", "Lags", LAG_COUNTS, 4),
            slider("neurons", "Hidden neurons", HIDDEN_COUNTS, 3),
            slider("horizon", "Rows to forecast", HORIZONS, 20, restarts=False),
            menu("rule", "Rule", all_rules),
            slider("rate", "Rate", RATES, 0.01),
        ]

    def unused_settings(self) -> set[str]:
        if self.values["neurons"] == 0:
            return {"rule", "rate"}
        has_rate = self.values["rule"] and self.values["rule"].has_setting("rate")
        return set() if has_rate else {"rate"}

    def build(self) -> UIElement:
        plot = new_plot(
            "A closed-loop forecast of rows that the network has never seen",
            ASPECT,
            name="forecast",
            x_range=(FIRST_SHOWN_ROW, TOTAL_ROWS),
            y_range=VALUE_LIMITS,
            x_axis_label="row",
            y_axis_label="standard deviations from the mean",
        )
        plot.add_layout(BoxAnnotation(right=TRAINING_ROWS - 0.5, fill_color=GREY, fill_alpha=0.15))
        self.series_line = empty_source("x", "y")
        plot.line("x", "y", source=self.series_line, color=NEAR_BLACK, legend_label="series")
        self.origin_line = empty_source("x")
        plot.vspan("x", source=self.origin_line, color=GREY, line_dash="dashed", legend_label="origin")
        self.lag_dots = empty_source("x", "y")
        plot.scatter("x", "y", source=self.lag_dots, color=BLUE, size=8, legend_label="the first lags")
        self.forecast_line = empty_source("x", "y")
        forecast_style: dict[str, Any] = {"color": RED, "legend_label": "forecast"}
        plot.line("x", "y", source=self.forecast_line, line_width=2, **forecast_style)
        plot.scatter("x", "y", source=self.forecast_line, name="predictions", size=6, **forecast_style)
        plot.legend.update(location="top_left", orientation="horizontal", spacing=LEGEND_SPACING)
        plot.legend.label_text_font_size = LABEL_SIZE
        self.on_click(plot, self.choose_origin)
        return side_by_side(box(plot))

    def reset(self) -> None:
        """Standardise the chosen series by its training rows, and fit a new model to those rows."""
        self.progress = "Fitting the network…"
        y = self.values["series"]().to_numpy()[:TOTAL_ROWS]
        training_values = y[:TRAINING_ROWS]
        self.y = (y - training_values.mean()) / training_values.std()
        self.origin = TRAINING_ROWS

        rule = None  # NARX then uses Bayesian regularisation. With no hidden neurons, it needs no rule.
        if self.values["rule"] and self.values["neurons"] > 0:
            rule = self.values["rule"].with_settings(rate=self.values["rate"]).value
        model = NARX(self.values["lags"], hidden=self.values["neurons"], rule=rule, **PLAIN_NARX)
        self.model = model.fit(self.y[:TRAINING_ROWS])

    def choose_origin(self, row: float, _value: float) -> None:
        """Move the origin to the row that was clicked, but not into the training rows."""
        self.origin = round(np.clip(row, TRAINING_ROWS, TOTAL_ROWS - 1))

    def step(self) -> None:
        """Move the origin one row on. After the last row, it returns to the end of the training rows."""
        self.origin += 1
        if self.origin == TOTAL_ROWS:
            self.origin = TRAINING_ROWS

    def forecast(self) -> tuple[np.ndarray, Array]:
        """Return the rows from the origin to the horizon, and the forecast of each."""
        rows = np.arange(self.origin, min(self.origin + self.values["horizon"], TOTAL_ROWS))
        y_start = self.y[self.origin - START_ROWS : self.origin]
        simulation = self.model.simulate(None, y_start, steps=START_ROWS + len(rows))
        return rows, simulation[START_ROWS:]  # A simulation begins with the rows that it was given.

    def frame(self) -> Frame:
        rows, forecast = self.forecast()
        lag_rows = np.arange(self.origin - self.values["lags"], self.origin)
        return {
            self.series_line: {"data": {"x": np.arange(TOTAL_ROWS), "y": self.y}},
            self.origin_line: {"data": {"x": [self.origin - 0.5]}},
            self.lag_dots: {"data": {"x": lag_rows, "y": self.y[lag_rows]}},
            self.forecast_line: {"data": {"x": rows, "y": np.clip(forecast, -LARGEST_DRAWN, LARGEST_DRAWN)}},
        }

    def status(self) -> str:
        rows, forecast = self.forecast()
        rms_error = np.sqrt(np.mean((self.y[rows] - forecast) ** 2))
        return f"origin {self.origin} · RMS error {rms_error:.2f}"
