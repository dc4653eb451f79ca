"""A training run as a film."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.core.network import Network
from neurolab_ro.plots.anatomy import network_diagram
from neurolab_ro.plots.display import BLUE, GREY, RED, close_if_inline, panels
from neurolab_ro.plots.landscapes import decision_boundary
from neurolab_ro.tracing.recording import Recording
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer

Drawing = Callable[[Network, Axes], object]


class _Film(FuncAnimation):
    """An animation that plays when it ends a notebook's cell, with no still picture beside it."""

    figure: Figure

    def _repr_html_(self) -> str:
        close_if_inline(self.figure)
        return self.to_jshtml()


def animate(recording: Recording, draw: Drawing | None = None, frames: int = 20) -> FuncAnimation:
    """The network as it learns, beside its loss, in at most `frames` pictures. Play it with `plots.show`.

    `draw(network, ax)` draws one picture. By default that is the fitted curve for one input; for two, the
    decision boundary or, without a teacher, the weights among the samples; and otherwise the diagram.
    """
    if not isinstance(recording, Recording):
        raise InputError("animate takes a Recording: pass nl.Recording() to train, as callbacks=[recording].")
    epochs, loss = recording.epochs, recording.loss
    picture = draw or _drawing_for(recording.network(0), recording.data)
    # Most of the change comes early, so that is where most of the frames are.
    rows = np.arange(len(epochs))
    if len(rows) > check_integer("frames", frames, 2):
        later = np.rint((len(rows) - frames) * np.linspace(0, 1, frames) ** 2).astype(int)
        rows = rows[:frames] + later
    figure, (ax, curve) = panels(1, 2, size=(8.0, 3.6), width_ratios=(3, 2))
    curve.plot(epochs, loss, color=BLUE)
    curve.set(xlabel="epoch", ylabel="loss", yscale="log" if (loss > 0).all() else "linear")
    (now,) = curve.plot([], [], "o", color=RED)

    def frame(row: int) -> list[Axes]:
        ax.clear()
        picture(recording.network(row), ax)
        now.set_data([epochs[row]], [loss[row]])
        curve.set_title(f"epoch {epochs[row]}")
        return [ax, curve]

    frame(rows[-1])
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # laid out once, so that the axes keep still
    film = _Film(figure, frame, rows.tolist(), init_func=list, interval=250)
    film.figure = figure
    return film


def _drawing_for(net: Network, data: Data) -> Drawing:
    if data.d.size and data.states.size:
        return partial(_response, data, np.arange(len(data.x)), "time")
    if data.d.size and net.inputs == 1:
        return partial(_response, data, data.x[:, 0], "x")
    if net.inputs == 2 and data.d.size and len(np.unique(data.d)) == 2:
        return lambda net, ax: decision_boundary(net, data.x, data.d, ax)
    if net.inputs == 2 and not data.d.size and np.shape(getattr(net.layers[0], "weights", ()))[1:] == (2,):
        return partial(_weights_among_samples, data)
    return network_diagram


def _response(data: Data, along: np.ndarray, name: str, net: Network, ax: Axes) -> None:
    order, room = np.argsort(along), 0.2 * np.ptp(data.d) or 1.0
    ax.plot(along, data.d, ".", color=GREY)
    ax.plot(along[order], net.respond(data)[order], color=BLUE)
    ax.set(xlabel=name, ylabel="target and output", ylim=(data.d.min() - room, data.d.max() + room))


def _weights_among_samples(data: Data, net: Network, ax: Axes) -> None:
    ax.plot(*data.x.T, ".", color=GREY, markersize=3)
    ax.plot(*net.layers[0].weights.T, "o", color=RED, markeredgecolor="white", markersize=9)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
