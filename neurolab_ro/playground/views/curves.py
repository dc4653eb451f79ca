"""A plot of figures that are noted after every step of a run, such as an error or an energy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurolab_ro.playground.drawing import doubled_end, empty_source, new_plot
from neurolab_ro.playground.view import Frame
from neurolab_ro.plots.style import NEAR_BLACK
from neurolab_ro.utils.types import Array

DETAILED_STEPS = 300
MAX_LATER_STEPS = 200
"""A long run shows each of its first steps and only some of the later ones, so that its frames stay fast."""
OVERSHOOT = 10
"""A curve is cut off this many heights of the plot beyond its edge, as a browser cannot draw huge numbers."""


def shown_steps(count: int) -> list[int]:
    """Return which of so many steps are drawn. The first and the last are always among them."""
    stride = count // MAX_LATER_STEPS + 1
    last = count - 1
    return [*range(min(last, DETAILED_STEPS)), *range(DETAILED_STEPS, last, stride), last]


class Curves:
    """Shows curves that begin at 0 on the horizontal axis. That axis doubles whenever they reach its end."""

    def __init__(self, title: str, aspect: float, first_end: float, **options: Any) -> None:
        self.plot = new_plot(title, aspect, x_range=(0, first_end), y_range=(0, 1), **options)
        self.plot.yaxis.ticker.desired_num_ticks = 4  # More would crowd a plot that is not high.
        self.first_end = first_end
        self.lines = empty_source("x", "y", "colour")
        self.plot.multi_line("x", "y", source=self.lines, color="colour", line_width=2)
        self.ends = empty_source("x", "y", "colour")
        self.plot.scatter("x", "y", source=self.ends, color="colour", size=7)

    def frame(
        self,
        curves: Sequence[Sequence[float]],
        limits: tuple[float, float],
        colours: Sequence[str] = (NEAR_BLACK,),
        spacing: int = 1,
    ) -> Frame:
        """Return the curves, on a vertical axis with these limits. Their values are `spacing` apart."""
        x = [spacing * np.array(shown_steps(len(curve)), dtype=np.float32) for curve in curves]
        y = [_shown_values(curve, *limits) for curve in curves]
        last_x = [float(line[-1]) for line in x]
        last_y = [float(line[-1]) for line in y]
        return {
            self.lines: {"data": {"x": x, "y": y, "colour": list(colours)}},
            self.ends: {"data": {"x": last_x, "y": last_y, "colour": list(colours)}},
            self.plot.x_range: {"end": doubled_end(self.first_end, max(last_x))},
            self.plot.y_range: {"start": limits[0], "end": limits[1]},
        }


def _shown_values(curve: Sequence[float], low: float, high: float) -> Array:
    values = np.array([curve[step] for step in shown_steps(len(curve))])
    margin = OVERSHOOT * (high - low)
    return np.clip(values, low - margin, high + margin)
