"""The plot of the plane, with a network's output as its background, and the plot of the losses."""

from typing import Any

import numpy as np
from bokeh.palettes import interp_palette
from bokeh.transform import linear_cmap

from neurolab_ro.playground.drawing import (
    SIGNED_COLOURS,
    add_pictures,
    empty_source,
    new_plot,
    one_picture,
    to_picture,
)
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.classes.learner import Learner
from neurolab_ro.playground.views.classes.problem import PLANE_LIMIT, Problem
from neurolab_ro.plots.style import DARK_RED, GREEN, NEAR_BLACK
from neurolab_ro.utils.types import Array

GRID_SIDE = 100
"""In every frame, the network is asked at this many values of each input."""
PLANE_TICKS = [-2, 0, 2]
"""The browser measures every label again in each frame, so the axes have few."""
BACKGROUND_ALPHA = 0.55
"""The output is paler than the samples, so that they can be seen on it."""
DOT_COLOURS = interp_palette(SIGNED_COLOURS, 33)
DOT_SIZE = 6
RING_SIZE = 18

SMALLEST_LOSS = 1e-6
LARGEST_LOSS = 1e6
FIRST_EPOCHS = 100
"""The axes of the losses stay within these limits, and have room for so many epochs at first."""
EPOCH_TICKS = 3
LEARNER_COLOURS = (NEAR_BLACK, GREEN)


def grid_points(side: int) -> Array:
    """Return the centres of the pixels in a picture of the plane, row by row from the bottom."""
    centres = PLANE_LIMIT * ((2 * np.arange(side) + 1) / side - 1)
    x1, x2 = np.meshgrid(centres, centres)
    return np.column_stack([x1.ravel(), x2.ravel()])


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
        """Return the plane for the outputs at `grid_points`. The training sample in `row` gets a ring."""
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


class LossPlot:
    """Shows each learner's training loss as a solid line, and its test loss as a dashed one."""

    def __init__(self, aspect: float) -> None:
        title = "Loss: training ─ test ┄"
        self.plot = new_plot(
            title, aspect, name="losses", y_axis_type="log", x_range=(0, FIRST_EPOCHS), y_range=(0.1, 1)
        )
        self.plot.xaxis.axis_label = "epoch"
        self.plot.xaxis.ticker.desired_num_ticks = EPOCH_TICKS
        self.curves = []
        for colour in LEARNER_COLOURS:
            source = empty_source("epoch", "training", "test")
            self.plot.line("epoch", "training", source=source, color=colour, line_width=2)
            self.plot.line("epoch", "test", source=source, color=colour, line_width=2, line_dash="dashed")
            self.curves.append(source)

    def frame(self, learners: list[Learner]) -> Frame:
        """Return the curves of one learner, or of two in a race."""
        frame: Frame = {source: {"data": {"epoch": [], "training": [], "test": []}} for source in self.curves}
        for source, learner in zip(self.curves, learners, strict=False):
            epoch, training, test = np.array(learner.losses).T
            columns = {
                "epoch": epoch,
                "training": np.maximum(training, SMALLEST_LOSS),
                "test": np.maximum(test, SMALLEST_LOSS),
            }
            frame[source] = {"data": columns}
        return frame | self._ranges(learners)

    def _ranges(self, learners: list[Learner]) -> Frame:
        """Return ranges that hold the curves. They grow by jumps, because measuring new axes is slow."""
        epochs, *losses = np.array([losses for learner in learners for losses in learner.losses]).T
        doublings = np.ceil(np.log2(max(epochs.max() / FIRST_EPOCHS, 1)))
        known_losses = np.clip(np.array(losses)[np.isfinite(losses)], SMALLEST_LOSS, LARGEST_LOSS)
        lowest = 10 ** np.floor(np.log10(known_losses.min(initial=0.1)))
        highest = 2 ** np.ceil(np.log2(known_losses.max(initial=2)))
        return {
            self.plot.x_range: {"end": FIRST_EPOCHS * 2**doublings},
            self.plot.y_range: {"start": lowest, "end": highest},
        }
