"""The plot of a series' recent past, its forecast and the interval around that."""

from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.playground.drawing import box, empty_source, new_plot
from neurolab_ro.playground.view import Frame
from neurolab_ro.plots.style import DARK_RED, NEAR_BLACK

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast

ASPECT = 2.45
BAND_ALPHA = 0.2
TITLE = "Measured values (black), and the forecast with its 90% interval (red)"
"""No name from the user's file goes into the plot, where Bokeh would take $$ for the start of a formula."""


class Fan:
    """Bokeh cannot change the kind of an axis, so there is one plot for dates and one for numbers."""

    def __init__(self, share: float) -> None:
        self.past = empty_source("time", "value")
        self.future = empty_source("time", "mean", "lower", "upper")
        self.date_box = box(self._new_plot("dated fan", "datetime"), share=share)
        self.number_box = box(self._new_plot("numbered fan", "linear"), share=share)
        self.number_box.visible = False

    def _new_plot(self, name: str, axis_type: str) -> Any:
        plot = new_plot(
            TITLE, ASPECT, name=name, x_axis_type=axis_type, x_axis_label="time", y_axis_label="value"
        )
        plot.varea("time", "lower", "upper", source=self.future, color=DARK_RED, alpha=BAND_ALPHA)
        plot.line("time", "value", source=self.past, color=NEAR_BLACK, line_width=1.5)
        plot.line("time", "mean", source=self.future, color=DARK_RED, line_width=2)
        return plot

    def frame(self, forecast: "Forecast") -> Frame:
        """Return the fan of this forecast, with as much of the past as the report shows."""
        from neurolab_ro.plots.forecasts import MIN_PAST_ROWS, PAST_ROWS_PER_STEP
        from neurolab_ro.plots.time_axes import time_positions

        past_rows = max(PAST_ROWS_PER_STEP * len(forecast), MIN_PAST_ROWS)
        past = forecast.past.iloc[-past_rows:, 0]
        past_times = time_positions(past.index).to_numpy()
        # The forecast's curves begin at the last measured value, so that no gap opens before them.
        future = {"time": np.append(past_times[-1], time_positions(forecast.time))}
        for name in ("mean", "lower", "upper"):
            future[name] = np.append(past.iloc[-1], getattr(forecast, name))
        has_dates = past_times.dtype.kind == "M"
        return {
            self.past: {"data": {"time": past_times, "value": past.to_numpy(dtype=float)}},
            self.future: {"data": future},
            self.date_box: {"visible": has_dates},
            self.number_box: {"visible": not has_dates},
        }
