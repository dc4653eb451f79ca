"""The plot of the plane, with a network's output as its background."""

from typing import Any

from bokeh.transform import linear_cmap

from neurolab_ro.playground.drawing import (
    DOT_COLOURS,
    add_pictures,
    empty_source,
    new_plot,
    one_picture,
    pixel_centres,
    to_picture,
)
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.classes.problem import PLANE_LIMIT, Problem
from neurolab_ro.plots.style import DARK_RED
from neurolab_ro.utils.types import Array

GRID_SIDE = 100
"""In every frame, the network is asked at this many values of each input."""
GRID_POINTS = pixel_centres(PLANE_LIMIT, GRID_SIDE)
PLANE_TICKS = [-2, 0, 2]
"""The browser measures every label again in each frame, so the axes have few."""
BACKGROUND_ALPHA = 0.55
"""The output is paler than the samples, so that they can be seen on it."""
DOT_SIZE = 6
RING_SIZE = 18


class Plane:
    """Shows an output over the plane, and the samples on it. Those of the test set have a black edge."""

    def __init__(self, name: str, title_colour: str) -> None:
        limits = (-PLANE_LIMIT, PLANE_LIMIT)
        self.plot = new_plot(" ", name=name, x_range=limits, y_range=limits)
        self.plot.axis.ticker = PLANE_TICKS
        self.title: Any = self.plot.title
        self.title.text_color = title_colour
        self.background = add_pictures(self.plot, alpha=BACKGROUND_ALPHA)
        self.training_dots = self._add_dots(edge="white")
        self.test_dots = self._add_dots(edge="black")
        self.ring = empty_source("x", "y")
        self.plot.scatter(
            "x", "y", source=self.ring, size=RING_SIZE, fill_color=None, line_color=DARK_RED, line_width=3
        )

    def _add_dots(self, edge: str) -> Any:
        source = empty_source("x", "y", "d")
        colour = linear_cmap("d", DOT_COLOURS, -1, 1)
        self.plot.scatter(
            "x", "y", source=source, size=DOT_SIZE, fill_color=colour, line_color=edge, line_width=0.7
        )
        return source

    def frame(self, title: str, outputs: Array, problem: Problem, shows_test: bool, row: int | None) -> Frame:
        """Return the plane for the outputs at `GRID_POINTS`. The training sample in `row` gets a ring."""
        picture = to_picture(outputs.reshape(GRID_SIDE, GRID_SIDE))
        test_count = len(problem.test.d) if shows_test else 0
        ringed = problem.training.points[[] if row is None else [row]]
        return {
            self.title: {"text": title},
            self.background: one_picture(
                picture, -PLANE_LIMIT, -PLANE_LIMIT, 2 * PLANE_LIMIT, 2 * PLANE_LIMIT
            ),
            self.training_dots: _dots(problem.training.points, problem.training.d),
            self.test_dots: _dots(problem.test.points[:test_count], problem.test.d[:test_count]),
            self.ring: {"data": {"x": ringed[:, 0], "y": ringed[:, 1]}},
        }


def _dots(points: Array, d: Array) -> dict[str, Any]:
    return {"data": {"x": points[:, 0], "y": points[:, 1], "d": d}}
