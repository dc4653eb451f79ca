"""What a network is made of: its neurons, its connections and its weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.plots.display import BLUE, GREY, INK, ORANGE, RED, canvas, literal, panels
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_number

MOST_DRAWN = 16
"""A diagram draws no more of a layer's neurons than this."""


def activations(*neurons: Neuron, reach: float = 4.0, ax: Axes | None = None) -> Figure:
    """Each neuron's output for net inputs within ±`reach`, with its derivative dashed.

    Each has a panel of its own, unless `ax` is given for all of them.
    """
    if not neurons or not all(isinstance(neuron, Neuron) for neuron in neurons):
        raise PartError("Give one or more neurons, as activations(neurons.tanh, neurons.relu).")
    v = check_number("reach", reach, "(0, inf)") * np.linspace(-1, 1, 801)
    if ax is not None:
        for neuron in neurons:
            (line,) = ax.plot(v, neuron(v), label=literal(neuron))
            if neuron.slope:
                ax.plot(v, neuron.derivative(v), "--", color=line.get_color(), linewidth=1)
        ax.set(xlabel="net input v", ylabel="f(v), and f′(v) dashed")
        ax.legend(frameon=False)
        return canvas(ax)[0]
    rows = -(-len(neurons) // 4)
    columns = -(-len(neurons) // rows)
    figure, grid = panels(rows, columns, size=(0.6 + 2.7 * columns, 0.3 + 2.4 * rows), squeeze=False)
    for panel, neuron in zip(grid.flat, neurons, strict=False):
        panel.axhline(0, color=GREY, linewidth=0.5)
        panel.axvline(0, color=GREY, linewidth=0.5)
        panel.plot(v, neuron(v), color=BLUE, linewidth=2, label="f(v)")
        if neuron.slope:
            panel.plot(v, neuron.derivative(v), "--", color=ORANGE, label="f′(v)")
        panel.set_title(literal(neuron), fontsize="medium")
        panel.set_xlabel("v")
        panel.legend(frameon=False, fontsize="small")
    for panel in grid.flat[len(neurons) :]:
        panel.remove()
    return figure


def hinton(weights: ArrayLike, ax: Axes | None = None) -> Figure:
    """A square for each weight, with its size as the area: white if positive, black if negative."""
    w = np.atleast_2d(check_array("weights", weights))
    if w.ndim > 2 or not w.size:
        raise InputError(f"weights has shape {w.shape}, but must be a table, as net.layers[0].weights.")
    figure, ax = canvas(ax)
    rows, columns = np.nonzero(w)
    halves = 0.46 * np.sqrt(np.abs(w[rows, columns]) / np.abs(w).max())
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    squares = np.column_stack([columns, rows])[:, None] + halves[:, None, None] * corners
    colours = np.where(w[rows, columns] > 0, "white", "black")
    ax.add_collection(PolyCollection(list(squares), facecolors=list(colours), linewidths=0))
    ax.set(xlim=(-0.5, w.shape[1] - 0.5), ylim=(len(w) - 0.5, -0.5), xlabel="input", ylabel="neuron")
    ax.set(facecolor=GREY, aspect="equal")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return figure


def network_diagram(net: Network, ax: Axes | None = None) -> Figure:
    """The layers from left to right. A thick line is a large weight: blue if positive, red if negative.

    Grey lines lead into a layer without a table of weights, and z⁻¹ marks memory. Biases are left out.
    """
    if not isinstance(net, Network):
        raise PartError(f"network_diagram draws a Network, not {net!r}.")
    figure, ax = canvas(ax)
    sizes = [net.inputs, *(place.layout.outputs for place in net.wiring.places)]
    tallest = min(max(*sizes, 3), MOST_DRAWN)
    nodes = [_column(k, min(size, MOST_DRAWN), tallest) for k, size in enumerate(sizes)]
    tables = [_weights(layer, size) for layer, size in zip(net.layers, sizes[1:], strict=True)]
    largest = max([np.abs(w).max(initial=0) for w in tables if w is not None], default=0) or 1.0
    for k, (place, w) in enumerate(zip(net.wiring.places, tables, strict=True)):
        present = place.layout.masks.get("weights", np.ones((sizes[k + 1], place.inputs), dtype=bool))
        strength = np.where(present, np.nan if w is None else w / largest, np.inf)
        _connect(ax, nodes[k], nodes[k + 1], strength[:, : sizes[k]], bow=0)
        if net.wiring.bypass and k == net.wiring.bypass[1]:
            _connect(ax, nodes[net.wiring.bypass[0]], nodes[k + 1], strength[:, sizes[k] :], bow=0.6)
        if memory := place.layout.memory:
            _loop(ax, len(sizes) - 1 if place.feeds_back else k + 1, k + 1, memory.depth)
    names = ["inputs", *(getattr(layer, "neuron", type(layer.description).__name__) for layer in net.layers)]
    for k, (column, name, size) in enumerate(zip(nodes, names, sizes, strict=True)):
        style: dict[str, Any] = {"marker": "o" if k else "s", "s": min(260, 9000 / tallest**2 + 20)}
        ax.scatter(*column.T, facecolor="white", edgecolor=INK, zorder=3, **style)
        count = f"{MOST_DRAWN} of {size}" if size > MOST_DRAWN else size
        ax.text(k, -0.62, f"{literal(name)}\n{count}", ha="center", va="top", fontsize="small")
    ax.set(xlim=(-0.4, len(sizes) - 0.6), ylim=(-0.85, 0.85))
    ax.set_axis_off()
    return figure


def _column(k: int, size: int, tallest: int) -> Array:
    return np.column_stack([np.full(size, k), ((size - 1) / 2 - np.arange(size)) / (tallest - 1)])


def _weights(layer: LayerView, outputs: int) -> Array | None:
    """A layer's weights, if it has one for each neuron and input."""
    w = np.atleast_2d(getattr(layer, "weights", ()))
    return w if w.shape == (outputs, layer.inputs) else None


def _connect(ax: Axes, sources: Array, targets: Array, strength: Array, bow: float) -> None:
    """A line for each strength in [−1, 1]: grey where it is NaN, and none where it is infinite."""
    j, i = np.nonzero(~np.isinf(strength[: len(targets), : len(sources)]))
    t, w = np.linspace(0, 1, 20 if bow else 2)[:, None], strength[j, i]
    lines = sources[i, None] * (1 - t) + targets[j, None] * t + t * (1 - t) * [0, 4 * bow]
    colours = np.select([w > 0, w < 0], [BLUE, RED], GREY)
    widths = 0.4 + 2.4 * np.abs(np.nan_to_num(w))
    ax.add_collection(LineCollection(list(lines), colors=list(colours), linewidths=list(widths), alpha=0.75))


def _loop(ax: Axes, source: int, target: int, depth: int) -> None:
    """An arrow over the top, from what is remembered to the layer that remembers it."""
    ends = (source + 0.12, 0.58), (target - 0.12, 0.58)
    bend = 1.0 if source == target else 0.12
    ax.annotate("", ends[1], ends[0], arrowprops={"arrowstyle": "->", "connectionstyle": f"arc3,rad={bend}"})
    label = "$z^{-1}$" if depth <= 1 else f"$z^{{-1}} … z^{{-{depth}}}$"
    ax.text((source + target) / 2, 0.8, label, ha="center", fontsize="small")
