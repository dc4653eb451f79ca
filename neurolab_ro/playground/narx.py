"""The view "narx": a fitted network forecasts a series in closed loop, from an origin that moves."""

from typing import Any

import numpy as np

from neurolab_ro import datasets
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.playground.rates import with_rate
from neurolab_ro.playground.view import FULL_BOX, Click, View
from neurolab_ro.plots.style import GREY, NEAR_BLACK, RED, Style

SERIES = {"sunspots": datasets.sunspots, "laser": datasets.laser, "oxygen": datasets.oxygen}
LAG_COUNTS = range(1, 16)
HIDDEN_COUNTS = range(13)
HORIZONS = [1, 2, 5, 10, 20, 30, 50]
INITIAL_LAGS = 4
INITIAL_HIDDEN = 3
INITIAL_HORIZON = 20
"""These are what the controls offer, and where the sliders start."""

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

OWN_RULE_RATE = 0.01
"""This view has no slider for the rate, so a student's rule gets this one unless it brings its own."""

PLOT: Style = {"xlim": (100, TOTAL_ROWS), "ylim": (-3, 5), "xlabel": "row", "ylabel": "standard deviations"}
TRAINING_SHADE: Style = {"color": GREY, "alpha": 0.15}


class NARXView(View):
    """Shows a standardised series, and a forecast of it that begins at the row `origin`."""

    help_text = (
        "The network learns from the grey rows. Click to the right of them, or press run, to move the origin."
    )

    def build(self) -> None:
        """Add the controls, and a plot in which the training rows are shaded."""
        self.series_choice = self.panel.add_choice("series", list(SERIES), self.reset)
        self.lags = self.panel.add_slider("lags", LAG_COUNTS, INITIAL_LAGS, self.reset)
        self.hidden = self.panel.add_slider("neurons", HIDDEN_COUNTS, INITIAL_HIDDEN, self.reset)
        self.horizon = self.panel.add_slider("horizon", HORIZONS, INITIAL_HORIZON)
        ax = self.add_axes(FULL_BOX, **PLOT)
        ax.axvspan(0, TRAINING_ROWS, **TRAINING_SHADE)
        self.series_line = self.add_animated_line(ax, color=NEAR_BLACK, linewidth=1, label="series")
        self.forecast_line = self.add_animated_line(ax, ".-", color=RED, label="closed-loop forecast")
        ax.legend(loc="upper left", ncols=2)

    def reset(self) -> None:
        """Standardise the chosen series by its training rows, and fit a new model to those rows."""
        load_series = SERIES[self.series_choice.value_selected]
        y = load_series().to_numpy()[:TOTAL_ROWS]
        training_values = y[:TRAINING_ROWS]
        self.y = (y - training_values.mean()) / training_values.std()
        self.origin = TRAINING_ROWS

        rule = None  # NARX then chooses its own rule. With no hidden neurons, it needs none.
        if self.rule and self.hidden.value > 0:
            rule = with_rate(self.rule, getattr(self.rule, "rate", OWN_RULE_RATE))
        model = NARX(self.lags.value, hidden=self.hidden.value, rule=rule, **PLAIN_NARX)
        self.model = model.fit(self.y[:TRAINING_ROWS])

    def on_click(self, click: Click) -> None:
        """Move the origin to the row that was clicked, but not into the training rows."""
        self.origin = int(np.clip(click.x, TRAINING_ROWS, TOTAL_ROWS - 1))

    def step(self) -> None:
        """Move the origin one row on. After the last row, it returns to the end of the training rows."""
        self.origin += 1
        if self.origin == TOTAL_ROWS:
            self.origin = TRAINING_ROWS

    def update_plots(self) -> str:
        """Forecast from the origin, draw the result, and report its error."""
        end = min(self.origin + self.horizon.value, TOTAL_ROWS)
        forecast_rows = np.arange(self.origin, end)
        y_start = self.y[self.origin - START_ROWS : self.origin]
        simulation = self.model.simulate(None, y_start, steps=START_ROWS + len(forecast_rows))
        forecast = simulation[START_ROWS:]  # A simulation begins with the rows that it was given.
        self.series_line.set_data(range(TOTAL_ROWS), self.y)
        self.forecast_line.set_data(forecast_rows, forecast)
        errors = self.y[forecast_rows] - forecast
        rms_error = np.sqrt(np.mean(errors**2))
        return f"origin {self.origin}   RMS error {rms_error:.2f}"
