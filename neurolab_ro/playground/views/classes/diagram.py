"""The diagram of the network: a picture of what each neuron answers, and a line for each weight."""

from typing import Any, NamedTuple

import numpy as np
from bokeh.models import CustomJS, HoverTool
from bokeh.palettes import interp_palette
from bokeh.transform import linear_cmap

from neurolab_ro.playground.drawing import (
    LABEL_SIZE,
    add_pictures,
    empty_source,
    new_plot,
    pixel_centres,
    to_picture,
)
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.classes import diagram_layout as places
from neurolab_ro.playground.views.classes.diagram_layout import TILE, DiagramLayout, Tile, nearest_line
from neurolab_ro.playground.views.classes.learner import Learner
from neurolab_ro.playground.views.classes.problem import FEATURES, PLANE_LIMIT, inputs_at
from neurolab_ro.plots.style import BLUE, DARK_RED, NEAR_BLACK, ORANGE
from neurolab_ro.utils.types import Array

TILE_POINTS = pixel_centres(PLANE_LIMIT, TILE)
FEATURE_OUTPUTS = inputs_at(TILE_POINTS, tuple(FEATURES))
UNUSED_CONTRAST = 0.2
"""The picture of a feature that the network does not use is this pale."""

LINE_COLOURS = interp_palette((BLUE, "#DDDDDD", ORANGE), 33)
THINNEST_LINE = 0.6
THICKEST_LINE = 5
"""A line is as many pixels wide as its weight is large, within these limits."""
BIAS_SIZE = 6
BUTTON_COLOUR = "#E8E8E8"
FRAME_COLOUR = "#BBBBBB"
LABEL_GAP = 4
LABEL_HEIGHT = 13
SCALE_LABELS = "labels.text_font_size = `${Math.round(share * cb_obj.inner_width)}px`"
"""The labels are so many units high. This script keeps them so when the diagram grows or shrinks."""


class Connection(NamedTuple):
    """A line of the diagram. `parameter` is the index of its weight in the network, if it has one."""

    source: Tile
    target: Tile
    parameter: int | None


class Wires:
    """The layout of one network's diagram, and which parameter each of its lines and small squares shows."""

    def __init__(self, learner: Learner, features: tuple[str, ...]) -> None:
        outputs = learner.block_outputs(inputs_at(TILE_POINTS, features))
        sizes = [min(output.shape[1], places.MAX_NEURONS) for output in outputs]
        self.layout = DiagramLayout((len(FEATURES), *sizes))
        self.features = features
        self.connections: list[Connection] = []
        self.biases: dict[Tile, int] = {}

        indices = np.arange(len(learner.network.parameters))
        source_rows = [list(FEATURES).index(name) for name in features]
        first_layer = 0
        for column, (block, size) in enumerate(zip(learner.blocks, sizes, strict=True), start=1):
            place = learner.network.wiring.places[first_layer]
            self._connect(column, source_rows, [place.view(name, indices) for name in place.parameters])
            source_rows = list(range(size))
            first_layer += len(block)
        self.lines = np.array([self.layout.line(line.source, line.target) for line in self.connections])

    def _connect(self, column: int, source_rows: list[int], parameters: list[np.ndarray]) -> None:
        """Add a layer's lines. In a student's layer, the first matrix and vector that fit are shown."""
        size = self.layout.sizes[column]
        weights = next((array for array in parameters if array.shape == (size, len(source_rows))), None)
        bias = next((array for array in parameters if array.shape == (size,)), None)
        for row in range(size):
            target = Tile(column, row)
            for position, source_row in enumerate(source_rows):
                index = None if weights is None else int(weights[row, position])
                self.connections.append(Connection(Tile(column - 1, source_row), target, index))
            if bias is not None:
                self.biases[target] = int(bias[row])

    def parameter_at(self, x: float, y: float) -> int | None:
        """Return the index of the bias or the weight that is drawn at this place, if there is one."""
        for tile, index in self.biases.items():
            bias_x, bias_y = self.bias_place(tile)
            if max(abs(x - bias_x), abs(y - bias_y)) <= BIAS_SIZE / 2:
                return index
        line = nearest_line(self.lines, x, y)
        return None if line is None else self.connections[line].parameter

    def bias_place(self, tile: Tile) -> tuple[float, float]:
        """Return the centre of the small square at a neuron's lower left corner."""
        x = self.layout.x(tile.column) - (TILE + BIAS_SIZE) / 2
        y = self.layout.y(tile.row) - (TILE - BIAS_SIZE) / 2
        return x, y


class Diagram:
    """The plot of the diagram, and the frames for it."""

    def __init__(self) -> None:
        ranges: dict[str, Any] = {"x_range": (0, places.WIDTH), "y_range": (0, places.HEIGHT)}
        self.plot = new_plot(aspect=places.WIDTH / places.HEIGHT, axes=False, name="diagram", **ranges)
        self.plot.update(min_border=0, outline_line_color=None)
        colour = linear_cmap("value", LINE_COLOURS, -1, 1)

        self.lines = empty_source("x0", "y0", "x1", "y1", "value", "width")
        lines = self.plot.segment("x0", "y0", "x1", "y1", source=self.lines, color=colour, line_width="width")
        self.pictures = add_pictures(self.plot)
        self.biases = empty_source("x", "y", "value")
        biases = self.plot.rect("x", "y", BIAS_SIZE, BIAS_SIZE, source=self.biases, color=colour)
        self.boxes = empty_source("x", "y", "size", "edge", "fill", "width")
        box_style: dict[str, Any] = {"line_color": "edge", "fill_color": "fill", "line_width": "width"}
        self.plot.rect("x", "y", "size", "size", source=self.boxes, **box_style)
        self.labels = empty_source("x", "y", "text", "align")
        text_style: dict[str, Any] = {"text_baseline": "middle", "text_font_size": LABEL_SIZE}
        labels = self.plot.text(
            "x", "y", "text", source=self.labels, text_align={"field": "align"}, **text_style
        )
        arguments = {"labels": labels.glyph, "share": LABEL_HEIGHT / places.WIDTH}
        self.plot.js_on_change("inner_width", CustomJS(args=arguments, code=SCALE_LABELS))

        self.plot.add_tools(HoverTool(renderers=[lines], tooltips="weight @value{0.000}", limit=1))
        self.plot.add_tools(HoverTool(renderers=[biases], tooltips="bias @value{0.000}"))

    def frame(self, learner: Learner, wires: Wires, chosen: Tile | None) -> Frame:
        """Return the diagram for the learner's present weights. The `chosen` neuron has a red frame."""
        parameters = learner.network.parameters
        return {
            self.lines: {"data": _lines(wires, parameters)},
            self.biases: {"data": _biases(wires, parameters)},
            self.pictures: {"data": _pictures(learner, wires)},
            self.boxes: {"data": _boxes(wires, chosen)},
            self.labels: {"data": _labels(wires.layout)},
        }


def _lines(wires: Wires, parameters: Array) -> dict[str, Any]:
    weights = np.array(
        [0 if line.parameter is None else parameters[line.parameter] for line in wires.connections]
    )
    widths = np.clip(np.abs(weights), THINNEST_LINE, THICKEST_LINE)
    x0, y0, x1, y1 = wires.lines.T.astype(np.float32, order="C")
    return {"x0": x0, "y0": y0, "x1": x1, "y1": y1, "value": weights, "width": widths}


def _biases(wires: Wires, parameters: Array) -> dict[str, Any]:
    x, y = np.array([wires.bias_place(tile) for tile in wires.biases]).T.copy()
    return {"x": x, "y": y, "value": parameters[list(wires.biases.values())]}


def _pictures(learner: Learner, wires: Wires) -> dict[str, Any]:
    """Return one tall picture for each column, with transparent gaps between its tiles."""
    is_used = np.array([name in wires.features for name in FEATURES])
    features = np.where(is_used, FEATURE_OUTPUTS, UNUSED_CONTRAST * np.clip(FEATURE_OUTPUTS, -1, 1))
    all_outputs = [features, *learner.block_outputs(FEATURE_OUTPUTS[:, is_used])]

    columns: dict[str, Any] = {"image": [], "x": [], "y": [], "width": [], "height": []}
    for column, (outputs, size) in enumerate(zip(all_outputs, wires.layout.sizes, strict=True)):
        tiles = np.full((size, places.PITCH, TILE), np.nan)
        tiles[:, places.GAP :] = outputs.T[:size].reshape(size, TILE, TILE)
        bottom_first = tiles[::-1].reshape(-1, TILE)
        columns["image"].append(to_picture(bottom_first))
        columns["x"].append(wires.layout.x(column) - TILE / 2)
        columns["y"].append(places.TOP - len(bottom_first))
        columns["width"].append(TILE)
        columns["height"].append(len(bottom_first))
    return columns


def _boxes(wires: Wires, chosen: Tile | None) -> dict[str, Any]:
    """Return the frame around each tile, and the face of each button."""
    layout = wires.layout
    rows: list[tuple[Any, ...]] = []
    for tile in layout.tiles():
        is_unused = tile.column == 0 and list(FEATURES)[tile.row] not in wires.features
        edge = FRAME_COLOUR if is_unused else NEAR_BLACK
        edge, width = (DARK_RED, 3) if tile == chosen else (edge, 1)
        rows.append((layout.x(tile.column), layout.y(tile.row), TILE, edge, None, width))
    for x in layout.buttons().values():
        rows.append((x, places.BUTTON_HEIGHT, places.BUTTON_SIZE, FRAME_COLOUR, BUTTON_COLOUR, 1))
    return _as_columns(("x", "y", "size", "edge", "fill", "width"), rows)


def _labels(layout: DiagramLayout) -> dict[str, Any]:
    heading_height = places.HEIGHT - 2 * LABEL_GAP
    last_column = len(layout.sizes) - 1
    rows: list[tuple[Any, ...]] = [
        (layout.x(0), places.BUTTON_HEIGHT, "inputs", "center"),
        (layout.x(last_column), places.BUTTON_HEIGHT, "output", "center"),
    ]
    for row, feature in enumerate(FEATURES.values()):
        rows.append((layout.x(0) - TILE / 2 - LABEL_GAP, layout.y(row), feature.label, "right"))
    for column in range(1, last_column):
        rows.append((layout.x(column), heading_height, f"layer {column - 1}", "center"))
    for button, x in layout.buttons().items():
        rows.append((x, places.BUTTON_HEIGHT, "+" if button.change > 0 else "−", "center"))
    return _as_columns(("x", "y", "text", "align"), rows)


def _as_columns(names: tuple[str, ...], rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    return {name: list(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}
