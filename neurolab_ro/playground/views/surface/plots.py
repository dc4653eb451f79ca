"""The plot of the samples with each rule's line, and that of the error surface with each rule's path."""

from typing import Any

import numpy as np
from bokeh.plotting import figure
from bokeh.transform import linear_cmap

from neurolab_ro.playground.drawing import (
    DOT_COLOURS,
    LABEL_SIZE,
    add_pictures,
    empty_source,
    new_plot,
    one_picture,
    pixel_centres,
    to_picture,
)
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.curves import shown_steps
from neurolab_ro.playground.views.surface.path import Path
from neurolab_ro.playground.views.surface.problems import Problem
from neurolab_ro.plots.style import DARK_RED, GREEN, NEAR_BLACK
from neurolab_ro.utils.types import Array

RULE_COLOURS = (DARK_RED, GREEN, "#5E3C99", NEAR_BLACK)
"""None of these is blue or orange, which are the colours of the classes."""

WEIGHT_LIMIT = 4
GRID_SIDE = 240
"""The error is computed for this many values of each weight, from −4 to 4."""
SHADES = ("#FFFFFF", "#808080")
BANDS = 16
"""The surface is drawn in bands of grey, whose edges are its contours."""
KEY_MARGIN = 0.4
KEY_SPACING = 0.55
"""The names of the rules stand so far from the corner of the surface, and from each other."""


def surface_picture(problem: Problem) -> np.ndarray:
    """Return the error at each pair of weights as a picture, which is white where the error is lowest."""
    errors = problem.error(pixel_centres(WEIGHT_LIMIT, GRID_SIDE)).reshape(GRID_SIDE, GRID_SIDE)
    heights = np.sqrt(errors - errors.min())  # The square root puts more of the contours near the minimum.
    return to_picture(np.floor(BANDS * heights / heights.max()), 0, BANDS)


class SamplesPlot:
    """Shows the samples, with a ring around the one that was learned last, and a line for each rule."""

    def __init__(self) -> None:
        self.plot = new_plot(" ", name="samples", x_range=(-1, 1), y_range=(-1, 1))
        self.lines = empty_source("x", "y", "colour")
        self.plot.multi_line("x", "y", source=self.lines, color="colour", line_width=2.5)
        self.dots = empty_source("x", "y", "d")
        colour = linear_cmap("d", DOT_COLOURS, -1, 1)
        self.plot.scatter("x", "y", source=self.dots, size=10, fill_color=colour, line_color=NEAR_BLACK)
        self.ring = empty_source("x", "y")
        self.plot.scatter("x", "y", source=self.ring, size=22, fill_color=None, line_color=NEAR_BLACK)

    def frame(self, problem: Problem, paths: list[Path], last_rows: slice) -> Frame:
        """Return the plot for the weights at which the paths end. `last_rows` were learned last."""
        dots = problem.dots()
        ringed = dots[last_rows] if len(dots[last_rows]) == 1 else dots[:0]
        x_limits, y_limits = problem.samples_limits
        return _words(self.plot, problem.samples_title, problem.samples_labels) | {
            self.plot.x_range: {"start": x_limits[0], "end": x_limits[1]},
            self.plot.y_range: {"start": y_limits[0], "end": y_limits[1]},
            self.lines: _coloured_lines([problem.line(path.points[-1]) for path in paths]),
            self.dots: {"data": {"x": dots[:, 0], "y": dots[:, 1], "d": problem.d}},
            self.ring: {"data": {"x": ringed[:, 0], "y": ringed[:, 1]}},
        }


class SurfacePlot:
    """Shows the error over the two weights, each rule's path, and the rules' names in their colours."""

    def __init__(self) -> None:
        limits = (-WEIGHT_LIMIT, WEIGHT_LIMIT)
        self.plot = new_plot(" ", name="surface", x_range=limits, y_range=limits)
        self.background = add_pictures(self.plot, SHADES)
        self.key = empty_source("y", "name", "colour")
        key_style: dict[str, Any] = {"text_font_size": LABEL_SIZE, "background_fill_color": "white"}
        key_style |= {"text_font_style": "bold", "text_baseline": "middle", "padding": 3}
        left = KEY_MARGIN / 2 - WEIGHT_LIMIT
        self.plot.text(left, "y", "name", source=self.key, text_color="colour", **key_style)
        self.lines = empty_source("x", "y", "colour")
        self.plot.multi_line("x", "y", source=self.lines, color="colour", line_width=2)
        self.ends = empty_source("x", "y", "colour")
        self.plot.scatter("x", "y", source=self.ends, size=11, fill_color="colour", line_color="white")
        self.start = empty_source("x", "y")
        self.plot.scatter("x", "y", source=self.start, marker="x", size=14, color=NEAR_BLACK, line_width=2)

    def frame(self, problem: Problem, picture: np.ndarray, paths: dict[str, Path]) -> Frame:
        """Return the paths, by the names of their rules, over a picture from `surface_picture`."""
        lines = [_shown_points(path) for path in paths.values()]
        colours = list(RULE_COLOURS[: len(paths)])
        ends = np.array([line[-1] for line in lines])
        start = lines[0][:1]
        key_heights = KEY_MARGIN - WEIGHT_LIMIT + KEY_SPACING * np.arange(len(paths))[::-1]
        side = 2 * WEIGHT_LIMIT
        return _words(self.plot, f"The {problem.error_name}: white is lowest", problem.weight_names) | {
            self.background: one_picture(picture, -WEIGHT_LIMIT, -WEIGHT_LIMIT, side, side),
            self.key: {"data": {"y": key_heights, "name": list(paths), "colour": colours}},
            self.lines: _coloured_lines(lines),
            self.ends: {"data": {"x": ends[:, 0], "y": ends[:, 1], "colour": colours}},
            self.start: {"data": {"x": start[:, 0], "y": start[:, 1]}},
        }


def _shown_points(path: Path) -> Array:
    return np.array([path.points[step] for step in shown_steps(len(path.points))])


def _coloured_lines(lines: list[Array]) -> dict[str, Any]:
    x = [line[:, 0].astype(np.float32) for line in lines]
    y = [line[:, 1].astype(np.float32) for line in lines]
    return {"data": {"x": x, "y": y, "colour": list(RULE_COLOURS[: len(lines)])}}


def _words(plot: figure, title: str, labels: tuple[str, str]) -> Frame:
    heading: Any = plot.title
    return {
        heading: {"text": title},
        plot.below[0]: {"axis_label": labels[0]},
        plot.left[0]: {"axis_label": labels[1]},
    }
