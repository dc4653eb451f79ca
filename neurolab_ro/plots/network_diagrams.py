"""Draw a network as columns of neurons, with a line for each connection.

The inputs are column 0, and layer k is column k + 1. A column's number is also its horizontal position.
The neurons lie between the heights −0.5 and 0.5.
"""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.core.layer import Layout, Memory
from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.plots.block_diagrams import block_diagram
from neurolab_ro.plots.figures import escape_label, figure_and_axes
from neurolab_ro.plots.style import BLUE, FOREGROUND, GREY, NEAR_BLACK, RED
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Flags

MAX_NEURONS_DRAWN = 16
"""A diagram draws no more of a layer's neurons than this."""

MIN_SLOTS = 3
"""The height is divided among at least this many neurons, so that a pair is not drawn far apart."""

MAX_NODE_AREA = 260
MIN_NODE_AREA = 20
NODE_AREA_SCALE = 9000
"""A node's area, in points², is MIN_NODE_AREA + NODE_AREA_SCALE / slots², and at most MAX_NODE_AREA."""

MIN_LINE_WIDTH = 0.4
EXTRA_LINE_WIDTH = 2.4
LINE_OPACITY = 0.75
"""A zero weight has the least width. The extra width is in proportion to the weight's magnitude."""

BYPASS_RISE = 0.6
ARC_POINTS = 20
"""A bypass connection is an arc of this many points, whose middle is raised over the layers that it skips."""

MEMORY_ARROW_HEIGHT = 0.58
MEMORY_ARROW_OVERHANG = 0.12
MEMORY_LABEL_HEIGHT = 0.8
"""A memory's arrow is above the neurons. It overhangs its columns, so that a loop on one column is open."""

SELF_LOOP_CURVATURE = 1.0
FEEDBACK_CURVATURE = 0.12
"""A short arrow bends much and a long one little, so that both stay under their label."""

COLUMN_LABEL_HEIGHT = -0.62
SIDE_MARGIN = 0.4
VERTICAL_LIMITS = (-0.85, 0.85)
"""The names of the columns are under the neurons, and the axes leave room for all the labels."""


class _Column(NamedTuple):
    """The inputs or one layer, as the diagram shows them."""

    name: object
    size: int
    nodes: Array
    """Each neuron that is drawn has a row here, with its horizontal and vertical position."""


class _Connections(NamedTuple):
    """The connections into a layer. Both tables have a row for each neuron and a column for each input."""

    exists: Flags
    strength: Array
    """This is the weight divided by the network's largest magnitude, or NaN if there is no weight to show."""

    def from_inputs(self, inputs: slice) -> "_Connections":
        """Return the connections that come from some of the inputs."""
        return _Connections(self.exists[:, inputs], self.strength[:, inputs])


def network_diagram(net: Network, ax: Axes | None = None) -> Figure:
    """Draw the layers from left to right. A thick line is a large weight: blue if positive, red if negative.

    Grey lines lead into a layer without a table of weights, and z⁻¹ marks memory. Biases are left out.

    Lines between neurons would misrepresent branches, images, tokens and layers such as dropout or the LSTM.
    A network with any of those gets a block for each layer, with its output's shape and its count of weights.
    """
    if not isinstance(net, Network):
        raise PartError(f"network_diagram draws a Network, not {net!r}.")
    if needs_blocks(net):
        return block_diagram(net, ax)
    figure, ax = figure_and_axes(ax)
    columns = _columns(net)
    _draw_connections(ax, net, columns)
    for k, layer in enumerate(net.layers):
        memory = layout_of(layer).memory
        if memory:
            _draw_memory(ax, memory, column=k + 1, output_column=len(net.layers))
    _draw_nodes(ax, columns)
    ax.set_xlim(-SIDE_MARGIN, len(net.layers) + SIDE_MARGIN)
    ax.set_ylim(*VERTICAL_LIMITS)
    ax.set_axis_off()
    return figure


def layout_of(layer: LayerView) -> Layout:
    """Return what a layer of a network consists of: its number of outputs, parameters, masks and memory."""
    return layer._place.layout


def needs_blocks(net: Network) -> bool:
    """Return whether the network is more than columns of neurons in series."""
    return not _is_one_chain(net) or not all(map(_is_a_column_of_neurons, net.layers))


def _is_a_column_of_neurons(layer: LayerView) -> bool:
    return not isinstance(layer.description, EquationLayer) and len(layout_of(layer).shape or ()) <= 1


def _is_one_chain(net: Network) -> bool:
    """Return whether each layer reads the one before it, and any bypass or loop is the whole network's."""
    wiring = net.wiring
    previous_output = wiring.input
    for k, place in enumerate(wiring.places):
        layer_input = place.signals["x"].where
        ends_bypass = wiring.bypass is not None and k == wiring.bypass.target
        if layer_input != previous_output and not ends_bypass:
            return False
        if place.feeds_back and place.network_output != wiring.output:
            return False
        previous_output = place.signals["y"].where
    return True


def _columns(net: Network) -> list[_Column]:
    """Return a column for the inputs and one for each layer, each centred on the height 0."""
    names: list[object] = ["inputs"]
    sizes = [net.inputs]
    for layer in net.layers:
        names.append(getattr(layer, "neuron", type(layer.description).__name__))
        sizes.append(layout_of(layer).outputs)

    gaps = _slot_count(sizes) - 1
    columns = []
    for position, (name, size) in enumerate(zip(names, sizes, strict=True)):
        drawn = min(size, MAX_NEURONS_DRAWN)
        middle = (drawn - 1) / 2
        heights = (middle - np.arange(drawn)) / gaps
        nodes = np.column_stack([np.full(drawn, position), heights])
        columns.append(_Column(name, size, nodes))
    return columns


def _slot_count(sizes: list[int]) -> int:
    """Return how many neurons the height of the diagram is divided among."""
    return int(np.clip(max(sizes), MIN_SLOTS, MAX_NEURONS_DRAWN))


def _draw_nodes(ax: Axes, columns: list[_Column]) -> None:
    """Draw a square for each input and a circle for each neuron, and name each column."""
    slots = _slot_count([column.size for column in columns])
    area = min(MAX_NODE_AREA, MIN_NODE_AREA + NODE_AREA_SCALE / slots**2)
    for position, column in enumerate(columns):
        marker = "s" if position == 0 else "o"
        x, y = column.nodes.T
        ax.scatter(x, y, s=area, marker=marker, facecolor="white", edgecolor=NEAR_BLACK, zorder=FOREGROUND)
        count = str(column.size)
        if column.size > MAX_NEURONS_DRAWN:
            count = f"{MAX_NEURONS_DRAWN} of {column.size}"
        label = f"{escape_label(column.name)}\n{count}"
        ax.text(position, COLUMN_LABEL_HEIGHT, label, ha="center", va="top", fontsize="small")


def _draw_connections(ax: Axes, net: Network, columns: list[_Column]) -> None:
    """Draw the lines into each layer from the column before it, and the arcs of the bypass."""
    bypass = net.wiring.bypass
    largest_weight = _largest_weight(net)
    for k, layer in enumerate(net.layers):
        source = columns[k]
        target = columns[k + 1]
        connections = _connections_into(layer, largest_weight)
        # A layer's first inputs come from the column before it. Any others come through the bypass.
        direct = connections.from_inputs(slice(0, source.size))
        _draw_lines(ax, source, target, direct, rise=0)
        if bypass is not None and k == bypass.target:
            skipping = connections.from_inputs(slice(source.size, None))
            _draw_lines(ax, columns[bypass.source], target, skipping, rise=BYPASS_RISE)


def _weight_table(layer: LayerView) -> Array | None:
    """Return a layer's weights if it has one for each neuron and input, and otherwise None."""
    weights = np.atleast_2d(getattr(layer, "weights", ()))
    if weights.shape == (layout_of(layer).outputs, layer.inputs):
        return weights
    return None


def _largest_weight(net: Network) -> float:
    """Return the largest magnitude among the weights. If all are zero, return 1, as it is a divisor."""
    largest = 0.0
    for layer in net.layers:
        weights = _weight_table(layer)
        if weights is not None:
            largest = np.abs(weights).max(initial=largest)
    return largest if largest > 0 else 1.0


def _connections_into(layer: LayerView, largest_weight: float) -> _Connections:
    """Return which connections into the layer exist, and how strong they are."""
    layout = layout_of(layer)
    shape = (layout.outputs, layer.inputs)
    exists = layout.masks.get("weights", np.ones(shape, dtype=bool))
    weights = _weight_table(layer)
    if weights is None:
        return _Connections(exists, np.full(exists.shape, np.nan))
    return _Connections(exists, weights / largest_weight)


def _draw_lines(ax: Axes, source: _Column, target: _Column, connections: _Connections, rise: float) -> None:
    """Draw a line for each connection between two columns, with its middle raised by `rise`.

    As t goes from 0 to 1, a line follows (1 − t)·start + t·end, raised by rise·(1 − (2t − 1)²).
    """
    is_drawn = connections.exists[: len(target.nodes), : len(source.nodes)]
    neurons, inputs = np.nonzero(is_drawn)
    point_count = ARC_POINTS if rise > 0 else 2
    t = np.linspace(0, 1, point_count)
    lift = rise * (1 - (2 * t - 1) ** 2)
    lines = []
    for j, i in zip(neurons, inputs, strict=True):
        line = np.outer(1 - t, source.nodes[i]) + np.outer(t, target.nodes[j])
        line[:, 1] += lift
        lines.append(line)

    strength = connections.strength[neurons, inputs]
    colours = np.select([strength > 0, strength < 0], [BLUE, RED], default=GREY)
    widths = MIN_LINE_WIDTH + EXTRA_LINE_WIDTH * np.abs(np.nan_to_num(strength))
    collection = LineCollection(lines, colors=list(colours), linewidths=list(widths), alpha=LINE_OPACITY)
    ax.add_collection(collection)


def _draw_memory(ax: Axes, memory: Memory, column: int, output_column: int) -> None:
    """Draw an arrow over the top, from the signal that is remembered to the column that remembers it."""
    source = output_column if memory.of == "output" else column
    start = (source + MEMORY_ARROW_OVERHANG, MEMORY_ARROW_HEIGHT)
    end = (column - MEMORY_ARROW_OVERHANG, MEMORY_ARROW_HEIGHT)
    curvature = SELF_LOOP_CURVATURE if source == column else FEEDBACK_CURVATURE
    arrow = {"arrowstyle": "->", "connectionstyle": f"arc3,rad={curvature}"}
    ax.annotate("", xy=end, xytext=start, arrowprops=arrow)

    label = "$z^{-1}$"
    if memory.depth > 1:
        label = f"$z^{{-1}} … z^{{-{memory.depth}}}$"
    ax.text((source + column) / 2, MEMORY_LABEL_HEIGHT, label, ha="center", fontsize="small")
