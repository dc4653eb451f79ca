"""Maps of a plane: the classes over two inputs, and the error over two weights."""

import math
from collections.abc import Mapping
from copy import deepcopy
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.loss import SQUARED
from neurolab_ro.core.network import Network
from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.plots.display import GREY, INK, canvas, distinct_colours, literal
from neurolab_ro.tracing.recording import Recording
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_array, check_integer, check_table

LEGEND_ROWS = 15
"""So many entries fit beside a map, and there is room for two columns of them."""


def decision_boundary(predictor: Any, x: Any, labels: ArrayLike, ax: Axes | None = None) -> Figure:
    """The samples in the colours of their labels, over the class that is given to each point of the plane.

    `predictor` is a network, an estimator or a function of rows. One output stands for the nearest label;
    of several outputs, the largest names the class. `labels` may also have a column for each class.
    """
    predict = getattr(predictor, "predict", predictor)
    if not callable(predict):
        raise PartError(f"{predictor!r} cannot predict. Give a Network, a fitted estimator or a function.")
    fitted_names = list(getattr(predictor, "feature_names_in_", []))
    names = ["$x_1$", "$x_2$"]
    if isinstance(x, pd.DataFrame):
        x = x[fitted_names] if set(fitted_names) == set(x.columns) else x
        names = [literal(name) for name in x.columns]
    x = check_table("x", x, 2)
    labels = np.asarray(labels)
    labels = labels.argmax(axis=1) if labels.ndim == 2 and labels.shape[1] > 1 else labels.ravel()
    if len(labels) != len(x) or not len(x):
        raise InputError(f"x has {len(x)} rows, and there are {len(labels)} labels. Give one for each row.")

    across, up = np.meshgrid(*(_around(column, 0.2, 250) for column in x.T))
    points = np.column_stack([across.ravel(), up.ravel()])
    answers = predict(pd.DataFrame(points, columns=fitted_names) if len(fitted_names) == 2 else points)
    answers = np.asarray(answers).reshape(len(points), -1)
    classes = _classes(predictor, labels, answers.shape[1])
    regions = _class_of(answers, classes).reshape(across.shape)
    colours = [*distinct_colours(len(classes)), "white"]  # White is an answer that is none of the classes.

    figure, ax = canvas(ax, size=(5.0, 4.2))
    shades: dict[str, Any] = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(colours) - 0.5}
    extent = across.min(), across.max(), up.min(), up.max()
    ax.imshow(
        regions, extent=extent, origin="lower", aspect="auto", alpha=0.2, interpolation="none", **shades
    )
    for region in np.unique(regions)[1:]:
        ax.contour(across, up, regions == region, [0.5], colors=INK, linewidths=1)
    dots: dict[str, Any] = {"s": 70 if len(x) < 20 else 22, "edgecolor": "white", "lw": 0.5, "zorder": 3}
    for label, colour, marker in zip(classes, colours, cycle("os^Dv"), strict=False):
        name = literal(f"{label:g}" if isinstance(label, float) else label)
        ax.scatter(*x[labels == label].T, color=colour, marker=marker, label=name, **dots)
    ax.set(xlabel=names[0], ylabel=names[1])
    if len(classes) <= 2 * LEGEND_ROWS:
        columns = math.ceil(len(classes) / LEGEND_ROWS)
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        ax.legend(fontsize="small", ncols=columns, frameon=False, **place)
    return figure


def _classes(predictor: Any, labels: np.ndarray, outputs: int) -> np.ndarray:
    """The classes in order, with any that the predictor knows and the samples lack."""
    present = np.unique(labels)
    if outputs == 1:
        known = np.asarray(getattr(predictor, "classes_", present))
        return known if np.isin(present, known).all() else present
    if outputs == len(present):
        return present
    if not np.isin(present, np.arange(outputs)).all():
        raise InputError(
            f"There are {outputs} outputs and {len(present)} different labels, so they cannot be paired. "
            f"Label each row with the number of its output, from 0 to {outputs - 1}."
        )
    return np.arange(outputs)


def _class_of(answers: np.ndarray, classes: np.ndarray) -> Indices:
    """For each row of answers, its index among the classes, or their number if it is none of them."""
    if answers.shape[1] > 1:
        return answers.argmax(axis=1)
    if answers.dtype.kind not in "fiub" or answers.dtype.kind == classes.dtype.kind == "i":
        known = answers == classes
        return np.where(known.any(axis=1), known.argmax(axis=1), len(classes))
    values = classes.astype(float) if classes.dtype.kind in "fiub" else np.arange(len(classes), dtype=float)
    nearest = np.searchsorted((values[1:] + values[:-1]) / 2, answers[:, 0], side="right")
    return np.where(np.isnan(answers[:, 0]), len(classes), nearest)


def error_surface(
    net: Network,
    x: Any,
    d: Any,
    paths: Mapping[str, ArrayLike | Recording] | None = None,
    weights: tuple[int, int] = (0, 1),
    ax: Axes | None = None,
) -> Figure:
    """Contours of the mean squared error over two of `net.parameters`, with the paths that training took.

    A path is a `Recording` or a row of parameters for each step; a ring marks its start. All other weights
    stay as `net` has them, so in a larger network this is a slice, and the paths are shadows on it.
    """
    net, count = deepcopy(net), len(net.parameters)
    pair = [check_integer("Each of weights", k, 0) for k in weights]
    if len(pair) != 2 or len(set(pair)) != 2 or max(pair) >= count:
        raise InputError(f"weights must be two different indices among the network's {count}, not {weights}.")
    if d is None:
        raise InputError("The error is measured against targets. Give d.")
    tracks = {name: _track(name, path, count)[:, pair] for name, path in (paths or {}).items()}
    visited = np.vstack([net.parameters[pair], *tracks.values()])
    reach = np.ptp(visited, axis=0).max() or 4 * max(1.0, np.abs(visited).max())
    middles = (visited.min(axis=0) + visited.max(axis=0)) / 2
    across, up = np.meshgrid(*(middle + reach * np.linspace(-0.8, 0.8, 61) for middle in middles))
    error = _errors(net, x, d, pair, np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    figure, ax = canvas(ax, size=(6.2, 4.6))
    finite = error[np.isfinite(error)]
    if finite.size and np.ptp(finite) > 0:
        # Spaced as squares, the levels of a quadratic bowl are evenly spaced rings.
        levels = np.unique(finite.min() + np.ptp(finite) * np.linspace(0, 1, 17) ** 2)
        filled = ax.contourf(across, up, error, levels, cmap="Greys", alpha=0.55)
        ax.contour(across, up, error, levels[1:], colors=GREY, linewidths=0.5)
        label = "mean squared error" if count == 2 else "mean squared error, other weights fixed"
        figure.colorbar(filled, ax=ax, label=label, format="%.3g")
    for (name, track), colour in zip(tracks.items(), distinct_colours(len(tracks)), strict=True):
        ax.plot(*track.T, ".-" if len(track) < 200 else "-", color=colour, markersize=4, label=literal(name))
        ax.plot(*track[0], "o", color=colour, markerfacecolor="white")
    ax.set(xlabel=_parameter_name(net, pair[0]), ylabel=_parameter_name(net, pair[1]), aspect="equal")
    if tracks:
        ax.legend(fontsize="small")
    return figure


def _track(name: str, path: ArrayLike | Recording, count: int) -> Array:
    track = check_array(f"The path {name!r}", path.path if isinstance(path, Recording) else path)
    if track.ndim != 2 or track.shape[1] != count or not len(track):
        raise InputError(f"The path {name!r} has shape {track.shape}, but (steps, {count}) is needed.")
    return track


def _errors(net: Network, x: Any, d: Any, pair: list[int], points: Array) -> Array:
    data, w, errors = net.data(x, d), net.parameters, np.empty(len(points))
    runner = make_runner(net.wiring, w, data)
    with one_blas_thread(), np.errstate(all="ignore"):
        for n, point in enumerate(points):
            w[pair] = point * net.wiring.exists[pair]
            errors[n] = runner.loss(SQUARED)
    return errors / data.count()


def _parameter_name(net: Network, index: int) -> str:
    """A parameter as one would reach it in code, such as "weights[0, 1]"."""
    k, name, at = next(
        (k, name, np.unravel_index(index - span.start, shape))
        for k, place in enumerate(net.wiring.places)
        for name, (span, shape) in place.parameters.items()
        if span.start <= index < span.stop
    )
    return f"layers[{k}]." * (len(net.layers) > 1) + f"{name}{list(map(int, at))}"


def _around(values: Array, margin: float, points: int) -> Array:
    room = margin * np.ptp(values) or 1.0
    return np.linspace(values.min() - room, values.max() + room, points)
