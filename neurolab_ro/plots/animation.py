"""Show a training run as an animation."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.core.network import Network
from neurolab_ro.plots.decision_boundaries import decision_boundary
from neurolab_ro.plots.figures import close_if_inline, panels
from neurolab_ro.plots.geometry import limits_with_margin
from neurolab_ro.plots.network_diagrams import layout_of, needs_blocks, network_diagram
from neurolab_ro.plots.style import BLUE, GREY, RED, SAMPLE_DOTS, Style, signed_colours
from neurolab_ro.tracing.recording import Recording
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer

DrawNetwork = Callable[[Network, Axes], object]
"""A function of this type draws a network on the given axes."""

LAYOUT: Style = {"size": (8.0, 3.6), "width_ratios": (3, 2)}
"""The network is on the left, and its loss is in a narrower panel on the right."""

FRAME_MILLISECONDS = 250
"""Each picture stays on the screen for this long."""

WEIGHT_DOTS: Style = {"color": RED, "markeredgecolor": "white", "markersize": 9}


class _NotebookAnimation(FuncAnimation):
    """An animation that plays when it ends a notebook's cell, with no still picture beside it."""

    figure: Figure

    def _repr_html_(self) -> str:
        close_if_inline(self.figure)
        return self.to_jshtml()


def animate(recording: Recording, draw: DrawNetwork | None = None, frames: int = 20) -> FuncAnimation:
    """Show the network as it learns, beside its loss, in at most `frames` pictures. `plots.show` plays it.

    `recording` is the `nl.Recording` that was given to `train`. `draw(network, ax)` draws one picture.
    By default, a network with one input is shown by its fitted curve. One with two inputs is shown by its
    decision boundary or, if it has no targets, by its weights among the samples. Others get their diagram
    or, if that shows no weights, a heat map of their first array of them.
    """
    if not isinstance(recording, Recording):
        raise InputError("animate takes a Recording: pass nl.Recording() to train, as callbacks=[recording].")
    epochs = recording.epochs
    loss = recording.loss
    draw_network = draw or _default_drawing(recording.network(0), recording.data)
    rows = _rows_to_show(len(epochs), check_integer("frames", frames, 2))

    figure, (network_ax, loss_ax) = panels(1, 2, **LAYOUT)
    loss_ax.plot(epochs, loss, color=BLUE)
    loss_ax.set(xlabel="epoch", ylabel="loss", yscale="log" if (loss > 0).all() else "linear")
    (epoch_marker,) = loss_ax.plot([], [], "o", color=RED)

    def draw_frame(row: int) -> list[Axes]:
        network_ax.clear()
        draw_network(recording.network(row), network_ax)
        epoch_marker.set_data([epochs[row]], [loss[row]])
        loss_ax.set_title(f"epoch {epochs[row]}")
        return [network_ax, loss_ax]

    # The figure is laid out once, for the last frame, so that the axes keep still.
    draw_frame(rows[-1])
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    animation = _NotebookAnimation(
        figure, draw_frame, frames=rows, init_func=lambda: [], interval=FRAME_MILLISECONDS
    )
    animation.figure = figure
    return animation


def _rows_to_show(row_count: int, frames: int) -> list[int]:
    """Choose the rows of a recording that become frames. The first and the last are always among them.

    Most of the change comes early in training, so the number of rows skipped grows with the square of time.

    >>> _rows_to_show(101, frames=5)
    [0, 7, 26, 57, 100]
    """
    if row_count <= frames:
        return list(range(row_count))
    progress = np.linspace(0, 1, frames)
    skipped_so_far = np.rint((row_count - frames) * progress**2).astype(int)
    return (np.arange(frames) + skipped_so_far).tolist()


def _default_drawing(net: Network, data: Data) -> DrawNetwork:
    """Choose the picture that suits this network and its training data."""
    has_targets = data.d.size > 0
    has_memory = data.states.size > 0
    if has_targets and has_memory:
        return partial(_draw_response, data, np.arange(len(data.x)), "time")
    if has_targets and net.inputs == 1:
        return partial(_draw_response, data, data.x[:, 0], "x")
    if has_targets and net.inputs == 2 and len(np.unique(data.d)) == 2:
        return partial(_draw_boundary, data)
    first_weights = getattr(net.layers[0], "weights", ())
    weights_are_points = np.ndim(first_weights) == 2 and np.shape(first_weights)[1] == 2
    if not has_targets and net.inputs == 2 and weights_are_points:
        return partial(_draw_weights_among_samples, data)
    return _draw_first_weights if needs_blocks(net) and net.parameters.size else network_diagram


def _draw_response(data: Data, positions: np.ndarray, axis_name: str, net: Network, ax: Axes) -> None:
    """Draw the targets as dots and the outputs as a curve, with each sample at its horizontal position."""
    order = np.argsort(positions)
    outputs = net.respond(data)
    ax.plot(positions, data.d, ".", color=GREY)
    ax.plot(positions[order], outputs[order], color=BLUE)
    ax.set(xlabel=axis_name, ylabel="target and output", ylim=limits_with_margin(data.d))


def _draw_boundary(data: Data, net: Network, ax: Axes) -> None:
    decision_boundary(net, data.x, data.d, ax)


def _draw_first_weights(net: Network, ax: Axes) -> None:
    """Draw the network's first array of weights, with a row for each neuron or filter."""
    for position, layer in enumerate(net.layers):
        for name in layout_of(layer).parameters:
            weights = np.atleast_2d(getattr(layer, name))
            if weights.size:
                ax.imshow(weights.reshape(len(weights), -1), aspect="auto", **signed_colours(weights))
                ax.set(title=f"layers[{position}].{name}", xticks=[], yticks=[])
                return


def _draw_weights_among_samples(data: Data, net: Network, ax: Axes) -> None:
    weights = net.layers[0].weights
    ax.plot(data.x[:, 0], data.x[:, 1], ".", **SAMPLE_DOTS)
    ax.plot(weights[:, 0], weights[:, 1], "o", **WEIGHT_DOTS)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
