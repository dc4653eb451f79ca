"""The plots of the view "digit": the pad, the filters and their maps, the probabilities and the accuracy."""

import math
from typing import Any

import numpy as np
from bokeh.models import FixedTicker, NumeralTickFormatter
from bokeh.plotting import figure

from neurolab_ro.playground.drawing import (
    GREYS,
    LABEL_SIZE,
    add_pictures,
    empty_source,
    new_plot,
    one_picture,
    to_picture,
)
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.digit.reader import CLASSES, EPOCHS, FIRST_FILTERS, DigitReader
from neurolab_ro.playground.views.digit.sketch import SIDE, Sketch
from neurolab_ro.plots.style import BLUE, GREY, NEAR_BLACK, ORANGE
from neurolab_ro.utils.types import Array

INK_WIDTH = 18
"""A stroke on the pad is this many pixels of the screen wide."""
BAR_WIDTH = 0.8
TILE_SIZE = 0.92
HEADING_HEIGHT = 0.42
"""The filters and the maps stand in cells of 1 by 1, and each group has a heading of this height."""
LAYER_HEADINGS = (
    "The first layer's 8 filters (blue is negative, orange positive)",
    "Their feature maps, dark where a filter finds its shape",
    "The 16 feature maps of the second convolution",
)
TILE_ROWS = (1, 1, 2)
"""Each of those headings has so many rows of tiles under it."""
FIRST_CONVOLUTION = 0
SECOND_CONVOLUTION = 2
"""These are positions among the network's layers."""


class Square:
    """A square plot with no axes, which can show a picture of a digit."""

    def __init__(self, title: str, name: str) -> None:
        self.plot = new_plot(title, axes=False, name=name, x_range=(0, SIDE), y_range=(0, SIDE))
        self.plot.outline_line_color = GREY
        self.pixels = add_pictures(self.plot, GREYS)

    def show(self, picture: Array) -> Frame:
        """Return the frame that shows this picture, whose first row is the top one."""
        return {self.pixels: one_picture(to_picture(picture[::-1], 0, 1), 0, 0, SIDE, SIDE)}


class Pad(Square):
    """The square in which the student draws."""

    def __init__(self) -> None:
        super().__init__("Draw one digit here", "pad")
        self.ink = empty_source("xs", "ys")
        pen: dict[str, Any] = {"line_width": INK_WIDTH, "line_cap": "round", "line_join": "round"}
        self.plot.multi_line("xs", "ys", source=self.ink, color=NEAR_BLACK, **pen)
        self.dots = empty_source("x", "y")  # A line of one point would not show.
        self.plot.scatter("x", "y", source=self.dots, size=INK_WIDTH, color=NEAR_BLACK, line_color=None)

    def show_strokes(self, sketch: Sketch) -> Frame:
        """Return the frame that shows these strokes."""
        strokes = [np.array(stroke, dtype=np.float32) for stroke in sketch.strokes]
        lines = {"xs": [stroke[:, 0] for stroke in strokes], "ys": [stroke[:, 1] for stroke in strokes]}
        starts = np.array([stroke[0] for stroke in strokes]).reshape(-1, 2)
        return {self.ink: {"data": lines}, self.dots: {"data": {"x": starts[:, 0], "y": starts[:, 1]}}}


class LayerPictures:
    """Shows the filters of the first layer, and the feature maps of both convolutions."""

    def __init__(self) -> None:
        group_heights = np.array(TILE_ROWS) + HEADING_HEIGHT
        height = group_heights.sum()
        self.tops = group_heights - np.cumsum(group_heights) - HEADING_HEIGHT
        ranges: dict[str, Any] = {"x_range": (0, FIRST_FILTERS), "y_range": (-height, 0)}
        self.plot = new_plot(aspect=FIRST_FILTERS / height, axes=False, name="layers", **ranges)
        self.plot.update(min_border=2, outline_line_color=None)
        self.sources = [
            add_pictures(self.plot),
            add_pictures(self.plot, GREYS),
            add_pictures(self.plot, GREYS),
        ]
        self.plot.text(0, self.tops, list(LAYER_HEADINGS), text_font_size=LABEL_SIZE, y_offset=-2)
        for top, rows in zip(self.tops, TILE_ROWS, strict=True):
            x, y = _corners(top, rows * FIRST_FILTERS)
            self.plot.block(x, y, TILE_SIZE, TILE_SIZE, fill_color=None, line_color=GREY)

    def frame(self, reader: DigitReader, picture: Array) -> Frame:
        """Return the reader's filters, and its maps for this picture. Each group has its own scale."""
        groups = [
            _scaled_tiles(reader.filters(), low=-1),
            _scaled_tiles(reader.feature_maps(picture, FIRST_CONVOLUTION), low=0),
            _scaled_tiles(reader.feature_maps(picture, SECOND_CONVOLUTION), low=0),
        ]
        frame: Frame = {}
        for source, top, tiles in zip(self.sources, self.tops, groups, strict=True):
            x, y = _corners(top, len(tiles))
            sizes = np.full(len(tiles), TILE_SIZE)
            frame[source] = {"data": {"image": list(tiles), "x": x, "y": y, "width": sizes, "height": sizes}}
        return frame


def _corners(top: float, count: int) -> tuple[Array, Array]:
    """Return the lower left corners of so many tiles, which fill the rows under `top`."""
    rows, columns = np.divmod(np.arange(count), FIRST_FILTERS)
    return columns.astype(float), top - rows - TILE_SIZE


def _scaled_tiles(tiles: Array, low: float) -> np.ndarray:
    """Return the tiles as pictures. The scale ends at their largest value, but a blank pad stays pale."""
    largest = np.abs(tiles).max() if low < 0 else max(tiles.max(), 1)
    return to_picture(tiles[:, ::-1] / largest, low, 1)


def _use_percentages(plot: figure) -> None:
    plot.yaxis.ticker = FixedTicker(ticks=[0, 1 / 2, 1])
    plot.yaxis.formatter = NumeralTickFormatter(format="0%")


class Probabilities:
    """Shows the network's ten outputs as bars. The highest is orange."""

    def __init__(self, aspect: float) -> None:
        ranges: dict[str, Any] = {"x_range": (-BAR_WIDTH, CLASSES - 1 + BAR_WIDTH), "y_range": (0, 1)}
        self.plot = new_plot("Probability of each digit", aspect, name="probabilities", **ranges)
        self.plot.xaxis.ticker = FixedTicker(ticks=list(range(CLASSES)))
        _use_percentages(self.plot)
        self.bars = empty_source("digit", "probability", "colour")
        self.plot.vbar("digit", BAR_WIDTH, "probability", source=self.bars, color="colour")

    def frame(self, probabilities: Array) -> Frame:
        """Return the bars of these probabilities."""
        colours = [BLUE] * CLASSES
        colours[probabilities.argmax()] = ORANGE if probabilities.any() else BLUE
        columns = {"digit": np.arange(CLASSES, dtype=float), "probability": probabilities, "colour": colours}
        return {self.bars: {"data": columns}}


class AccuracyCurve:
    """Shows the share of the held-out pictures that are read correctly, as training goes on."""

    def __init__(self, aspect: float) -> None:
        ranges: dict[str, Any] = {"x_range": (0, EPOCHS), "y_range": (0, 1)}
        self.plot = new_plot("Held-out accuracy", aspect, x_axis_label="epoch", **ranges)
        _use_percentages(self.plot)
        self.curve = empty_source("epoch", "accuracy")
        self.plot.line("epoch", "accuracy", source=self.curve, color=NEAR_BLACK, line_width=2)

    def frame(self, reader: DigitReader) -> Frame:
        """Return the reader's curve."""
        epochs, accuracies = np.array(list(reader.accuracies.items())).T
        return {
            self.curve: {"data": {"epoch": epochs, "accuracy": accuracies}},
            self.plot.x_range: {"end": max(EPOCHS, math.ceil(reader.epochs))},
        }
