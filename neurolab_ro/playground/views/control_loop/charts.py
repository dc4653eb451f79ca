"""The two scrolling plots of the view "control": the output with its setpoint, and the input."""

from typing import Any

import numpy as np
from bokeh.plotting import figure

from neurolab_ro.playground.drawing import LABEL_SIZE, empty_source, new_plot
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.control_loop.live_loop import KEPT_STEPS, LiveLoop, Sample
from neurolab_ro.playground.views.control_loop.processes import Process
from neurolab_ro.plots.style import BLUE, DARK_RED, GREEN, ORANGE

OUTPUT_ASPECT = 4.8
INPUT_ASPECT = 7
OUTPUT_MARGIN = 0.25
INPUT_MARGIN = 0.08
"""An axis reaches this share beyond the range of the setpoint or the input, so that an overshoot shows."""
HANDLE_PLACE = 7
"""The setpoint's handle stands this many steps to the right of the present."""
HANDLE_SIZE = 20
AXIS_WIDTH = 75
"""Both plots leave this many pixels for the axis, so that their steps stand one above the other."""


class Charts:
    """The plots, and the frames for them."""

    def __init__(self) -> None:
        self.signals = empty_source("step", *Sample._fields)
        self.output_plot = _new_chart("Output (blue) and setpoint (orange)", OUTPUT_ASPECT, "output")
        self.output_plot.line("step", "setpoint", source=self.signals, color=ORANGE, line_width=2)
        self.output_plot.line("step", "output", source=self.signals, color=BLUE, line_width=3)
        self.handle = empty_source("setpoint")
        self.output_plot.scatter(HANDLE_PLACE, "setpoint", source=self.handle, color=ORANGE, size=HANDLE_SIZE)
        self.output_plot.text(
            HANDLE_PLACE,
            "setpoint",
            {"value": "drag me"},
            source=self.handle,
            text_align="center",
            text_font_size=LABEL_SIZE,
            y_offset=-HANDLE_SIZE / 2,
        )

        self.input_plot = _new_chart("Control signal (green) and its limits (red)", INPUT_ASPECT, "input")
        self.input_plot.xaxis.axis_label = "time in steps, where 0 is now"
        self.limits = empty_source("limit")
        self.input_plot.hspan("limit", source=self.limits, color=DARK_RED, line_dash="dashed")
        self.input_plot.step("step", "input", source=self.signals, color=GREEN, line_width=2, mode="after")

    def frame(self, process: Process, loop: LiveLoop, setpoint: float, limits: tuple[float, float]) -> Frame:
        """Return the latest steps of the loop."""
        table = np.array(loop.samples, dtype=np.float32).reshape(-1, len(Sample._fields))
        columns = dict(zip(Sample._fields, table.T.copy(), strict=True))
        columns["step"] = np.arange(1 - len(table), 1, dtype=np.float32)
        curves: Frame = {
            self.signals: {"data": columns},
            self.handle: {"data": {"setpoint": [setpoint]}},
            self.limits: {"data": {"limit": list(limits)}},
        }
        return (
            curves
            | _vertical_axis(self.output_plot, process.output_label, process.setpoints, OUTPUT_MARGIN)
            | _vertical_axis(self.input_plot, process.input_label, loop.plant.limits, INPUT_MARGIN)
        )


def _new_chart(title: str, aspect: float, name: str) -> figure:
    ranges: dict[str, Any] = {"x_range": (-KEPT_STEPS, 2 * HANDLE_PLACE), "y_range": (0, 1)}
    return new_plot(title, aspect, name=name, y_axis_label=" ", min_border_left=AXIS_WIDTH, **ranges)


def _vertical_axis(plot: figure, label: str, span: tuple[float, float], margin: float) -> Frame:
    low, high = span
    room = margin * (high - low)
    return {plot.yaxis[0]: {"axis_label": label}, plot.y_range: {"start": low - room, "end": high + room}}
