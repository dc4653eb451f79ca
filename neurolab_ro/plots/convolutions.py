"""Draw what a convolutional network has learned: its filters, and what each of them finds in one sample."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from neurolab_ro.core.network import LayerView
from neurolab_ro.layers.convolution import Conv1D, Conv2D
from neurolab_ro.layers.dense import Dense
from neurolab_ro.plots.chosen_layers import ChosenLayer
from neurolab_ro.plots.figures import escape_label, panels, use_integer_ticks
from neurolab_ro.plots.memories import patterns
from neurolab_ro.plots.network_diagrams import layout_of
from neurolab_ro.plots.style import GREY, MEDIUM_LINE, marker_for
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_integer

MAX_CHANNELS = 8
"""Only so many of a filter's input channels are drawn."""
MAX_FILTERS_IN_A_LINE = 16
"""Filters that have several channels are drawn side by side, and so many fit."""
IMAGE_COLUMNS = 10
CURVE_COLUMNS = 4
"""A line of the grid holds so many images, or so many panels of curves."""

IMAGE_AXES = 3
"""An image has the axes (channels, height, width), and a signal has only (channels, length)."""
CURVE_PANEL_WIDTH = 2.2
CURVE_PANEL_HEIGHT = 1.6
HEADING_HEIGHT = 0.5
SCALE_WIDTH = 0.9
MIN_WIDTH = 5.0
"""These are inches. A figure grows by the room for its heading and for its colour scale."""


def filters(net: Any, layer: int | None = None, *, shape: Shape | None = None, limit: int = 32) -> Figure:
    """Draw the weights of a layer's first `limit` filters. `net` is a network or a fitted model.

    `layer` is a position in `net.layers`, by default the first that can be drawn. A `Conv2D` filter is an
    image for each input channel, and a `Conv1D` filter is a curve for each. A neuron of a `Dense` layer is
    drawn as a filter that covers its whole input. If that input is a flat row, `shape` gives the image's
    height and width, which are equal by default.
    """
    chosen = ChosenLayer.find(net, layer, _has_filters, "a Conv1D, Conv2D or Dense layer")
    weights = chosen.view.weights
    unit = "filter"
    if isinstance(chosen.view.description, Dense):
        weights = weights.reshape(len(weights), *_shape_of_inputs(chosen, shape))
        unit = "neuron"
    elif shape is not None:
        raise InputError(
            "shape is for a Dense layer. A convolution's filters have their own, so leave it out."
        )
    limit = check_integer("limit", limit)
    if weights[0].ndim == IMAGE_AXES and weights.shape[1] > 1:
        limit = min(limit, MAX_FILTERS_IN_A_LINE)
    shown = weights[:limit, :MAX_CHANNELS]
    heading = f"The weights of {chosen.title}: {_count(len(shown), len(weights), unit)}"
    if weights.shape[1] > 1:
        heading += f", {_count(shown.shape[1], weights.shape[1], 'input channel')}"
    return _draw_grid(shown, heading, "weight")


def feature_maps(net: Any, x: Any, layer: int | None = None, *, limit: int = 32) -> Figure:
    """Draw the first `limit` channels of a layer's output for one image or signal `x`, on one scale.

    `net` is a network or a fitted model. `layer` is a position in `net.layers`, by default that of the first
    convolution. It may be any layer whose output has channels, such as a pooling layer.
    """
    wanted = "a layer whose outputs are images or signals in channels"
    chosen = ChosenLayer.find(net, layer, _has_channels, wanted)
    if layer is None and any(map(_is_convolution, chosen.network.layers)):
        chosen = ChosenLayer.find(net, None, _is_convolution, wanted)
    maps = chosen.signal(x, "y")
    shown = maps[: check_integer("limit", limit), None]
    heading = f"The output of {chosen.title}: {_count(len(shown), len(maps), 'channel')}"
    return _draw_grid(shown, heading, "output")


def _is_convolution(layer: LayerView) -> bool:
    return isinstance(layer.description, Conv1D | Conv2D)


def _has_filters(layer: LayerView) -> bool:
    return _is_convolution(layer) or isinstance(layer.description, Dense)


def _has_channels(layer: LayerView) -> bool:
    return len(layout_of(layer).shape or ()) in (2, IMAGE_AXES)


def _count(shown: int, total: int, unit: str) -> str:
    if shown < total:
        return f"the first {shown} of {total} {unit}s"
    return f"{total} {unit}{'s' if total > 1 else ''}"


def _shape_of_inputs(chosen: ChosenLayer, shape: Any) -> Shape:
    """Return the shape (channels, height, width) of the image that a dense layer sees as a flat row."""
    inputs = chosen.view.inputs
    if shape is None:
        shape = _shape_before_flattening(chosen)
    lengths = tuple(check_integer("Each length in shape", length) for length in np.ravel(shape))
    if lengths == (inputs,):
        lengths = (math.isqrt(inputs),) * 2
    if len(lengths) not in (2, IMAGE_AXES) or math.prod(lengths) != inputs:
        raise InputError(
            f"Layer {chosen.position} has {inputs} inputs. If they are an image, pass shape=(height, width) "
            "with that product. Otherwise, plots.hinton draws its weights."
        )
    return lengths if len(lengths) == IMAGE_AXES else (1, *lengths)


def _shape_before_flattening(chosen: ChosenLayer) -> Shape:
    """Return the last shape that a layer's inputs had, looking back through layers such as dropout."""
    inputs = chosen.view.inputs
    for earlier in reversed(chosen.network.layers[: chosen.position]):
        layout = layout_of(earlier)
        if layout.outputs == inputs and layout.shape and len(layout.shape) > 1:
            return layout.shape
        if layout.parameters or earlier.inputs != inputs:
            return (inputs,)
    return chosen.network.input_shape if chosen.network.inputs == inputs else (inputs,)


def _draw_grid(stacks: Array, heading: str, quantity: str) -> Figure:
    """Draw numbered images or signals, each of which has one or more channels."""
    is_image = stacks[0].ndim == IMAGE_AXES
    figure = _draw_images(stacks, quantity) if is_image else _draw_curves(stacks, quantity)
    width, height = figure.get_size_inches()
    figure.set_size_inches(max(width + SCALE_WIDTH, MIN_WIDTH), height + HEADING_HEIGHT)
    figure.suptitle(escape_label(heading), fontsize="medium", wrap=True)
    return figure


def _draw_images(stacks: Array, quantity: str) -> Figure:
    """Draw a grid of images. With several channels, each channel has a line of the grid."""
    count, channels, height, width = stacks.shape
    flat = stacks.reshape(count, channels, -1)
    rows = flat[:, 0] if channels == 1 else {f"channel {c}": flat[:, c] for c in range(channels)}
    lines = math.ceil(count / IMAGE_COLUMNS)
    figure = patterns(rows, (height, width), titles=range(count), columns=math.ceil(count / lines))
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label=quantity)
    return figure


def _draw_curves(stacks: Array, quantity: str) -> Figure:
    """Draw a panel for each signal, with a curve for each of its channels."""
    count, channels, length = stacks.shape
    columns = min(count, CURVE_COLUMNS)
    rows = math.ceil(count / columns)
    size = (CURVE_PANEL_WIDTH * columns, CURVE_PANEL_HEIGHT * rows + HEADING_HEIGHT)
    figure, axes = panels(rows, columns, size, squeeze=False, sharey=True)
    for number, (ax, curves) in enumerate(zip(axes.flat, stacks, strict=False)):
        lines = ax.plot(curves.T, marker=marker_for(length), linewidth=MEDIUM_LINE)
        ax.axhline(0, color=GREY, linewidth=0.5)
        ax.set_title(str(number), fontsize="medium")
        use_integer_ticks(ax.xaxis, nbins="auto", min_n_ticks=1)
    for unused_ax in axes.flat[count:]:
        unused_ax.remove()
    if channels > 1:
        figure.legend(lines, map(str, range(channels)), title="channel", loc="outside right", frameon=False)
    figure.supxlabel("position", fontsize="medium")
    figure.supylabel(quantity, fontsize="medium")
    return figure
