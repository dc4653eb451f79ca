"""Draw activation functions with their derivatives."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.plots.figures import escape_label, figure_and_axes, panels
from neurolab_ro.plots.style import BLUE, GREY, ORANGE
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

CURVE_POINTS = 801
"""With this many points a step looks vertical. The number is odd, so that v = 0 is one of them."""

MAX_COLUMNS = 4
"""More panels than this are wrapped onto further rows."""

PANEL_WIDTH = 2.7
PANEL_HEIGHT = 2.4
MARGIN_WIDTH = 0.6
MARGIN_HEIGHT = 0.3
"""The figure has this many inches for each panel, and a margin for the labels."""


def activations(*neurons: Neuron, reach: float = 4.0, ax: Axes | None = None) -> Figure:
    """Draw each neuron's output f(v) for net inputs v from −`reach` to `reach`, with its derivative dashed.

    Each neuron has a panel of its own, unless `ax` is given for all of them.
    """
    if not neurons or not all(isinstance(neuron, Neuron) for neuron in neurons):
        raise PartError("Give one or more neurons, as activations(neurons.tanh, neurons.relu).")
    reach = check_number("reach", reach, "(0, inf)")
    v = reach * np.linspace(-1, 1, CURVE_POINTS)
    if ax is None:
        return _draw_in_grid(neurons, v)
    return _draw_together(neurons, v, ax)


def _draw_together(neurons: tuple[Neuron, ...], v: Array, ax: Axes) -> Figure:
    """Draw all the neurons on the same axes, each in its own colour."""
    figure, ax = figure_and_axes(ax)
    for neuron in neurons:
        (line,) = ax.plot(v, neuron(v), label=escape_label(neuron))
        if neuron.has_derivative:
            ax.plot(v, neuron.derivative(v), "--", color=line.get_color(), linewidth=1)
    ax.set(xlabel="net input v", ylabel="f(v), and f′(v) dashed")
    ax.legend(frameon=False)
    return figure


def _draw_in_grid(neurons: tuple[Neuron, ...], v: Array) -> Figure:
    """Draw each neuron in a panel of its own, in rows that are as even as possible."""
    rows = math.ceil(len(neurons) / MAX_COLUMNS)
    columns = math.ceil(len(neurons) / rows)
    width = MARGIN_WIDTH + PANEL_WIDTH * columns
    height = MARGIN_HEIGHT + PANEL_HEIGHT * rows
    figure, axes = panels(rows, columns, size=(width, height), squeeze=False)
    for ax, neuron in zip(axes.flat, neurons, strict=False):
        _draw_panel(ax, neuron, v)
    for unused_ax in axes.flat[len(neurons) :]:
        unused_ax.remove()
    return figure


def _draw_panel(ax: Axes, neuron: Neuron, v: Array) -> None:
    ax.axhline(0, color=GREY, linewidth=0.5)
    ax.axvline(0, color=GREY, linewidth=0.5)
    ax.plot(v, neuron(v), color=BLUE, linewidth=2, label="f(v)")
    if neuron.has_derivative:
        ax.plot(v, neuron.derivative(v), "--", color=ORANGE, label="f′(v)")
    ax.set_title(escape_label(neuron), fontsize="medium")
    ax.set_xlabel("v")
    ax.legend(frameon=False, fontsize="small")
