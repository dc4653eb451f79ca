"""Draw a network's error as a function of two of its weights."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.losses import squared
from neurolab_ro.core.network import Network
from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.plots.figures import escape_label, figure_and_axes
from neurolab_ro.plots.geometry import Grid
from neurolab_ro.plots.network_diagrams import layout_of
from neurolab_ro.plots.style import GREY, Style, distinct_colours
from neurolab_ro.tracing.recording import Recording
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_integer

FIGURE_SIZE = (6.2, 4.6)

GRID_SIDE = 61
"""The error is computed at this many values of each weight. Every point costs a pass over the data."""

HALF_WIDTH = 0.8
"""The plot reaches this many spans of the paths to each side of their middle. 0.5 would leave no margin."""

DEFAULT_SPAN = 4
"""If no weight moves, the span is this many times the larger weight's magnitude, or this many times 1."""

CONTOUR_LEVELS = 17
SHADING: Style = {"cmap": "Greys", "alpha": 0.55}
"""The surface is pale grey, so that the coloured paths stand out."""

MAX_DOTTED_STEPS = 200
STEP_DOT_SIZE = 4
"""A path with fewer steps than this has a dot at each. More dots would hide its line."""


def error_surface(
    net: Network,
    x: Any,
    d: Any,
    paths: Mapping[str, ArrayLike | Recording] | None = None,
    weights: tuple[int, int] = (0, 1),
    ax: Axes | None = None,
) -> Figure:
    """Draw contours of the mean squared error over two weights, with the paths that training took.

    The error is that of `net` on the inputs `x` and the targets `d`. `weights` holds two indices into
    `net.parameters`. `paths` maps names to paths, each a `Recording` or a row of parameters for each step.
    A ring marks the start of a path.

    All other weights stay as `net` has them. In a larger network the figure is therefore a slice through the
    surface, and the paths are projected onto that slice.
    """
    net = deepcopy(net)  # The caller's network must keep its weights.
    parameter_count = len(net.parameters)
    indices = _check_indices(weights, parameter_count)
    if d is None:
        raise InputError("The error is measured against targets. Give d.")
    projected_paths = {}
    for name, path in (paths or {}).items():
        projected_paths[name] = _read_path(name, path, parameter_count)[:, indices]

    visited_points = np.vstack([net.parameters[indices], *projected_paths.values()])
    grid = _square_grid_around(visited_points)
    errors = grid.as_table(_mean_squared_errors(net, x, d, indices, grid.points()))

    figure, ax = figure_and_axes(ax, FIGURE_SIZE)
    _draw_contours(ax, grid, errors, is_slice=parameter_count > 2)
    _draw_paths(ax, projected_paths)
    ax.set(xlabel=_parameter_name(net, indices[0]), ylabel=_parameter_name(net, indices[1]), aspect="equal")
    return figure


def _check_indices(weights: tuple[int, int], parameter_count: int) -> list[int]:
    indices = [check_integer("Each of weights", index, 0) for index in weights]
    if len(indices) != 2 or indices[0] == indices[1] or max(indices) >= parameter_count:
        raise InputError(
            f"weights must be two different indices among the network's {parameter_count}, not {weights}."
        )
    return indices


def _read_path(name: str, path: ArrayLike | Recording, parameter_count: int) -> Array:
    """Return a path as a table with a row of all the parameters for each step."""
    if isinstance(path, Recording):
        path = path.path
    steps = check_array(f"The path {name!r}", path)
    if steps.ndim != 2 or steps.shape[1] != parameter_count or len(steps) == 0:
        raise InputError(
            f"The path {name!r} has shape {steps.shape}, but (steps, {parameter_count}) is needed."
        )
    return steps


def _square_grid_around(points: Array) -> Grid:
    """Return a grid that covers the points. It is square, so that directions are not distorted."""
    span = np.ptp(points, axis=0).max()
    if span == 0:
        span = DEFAULT_SPAN * max(1.0, np.abs(points).max())
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    offsets = span * np.linspace(-HALF_WIDTH, HALF_WIDTH, GRID_SIDE)
    return Grid.from_axes(middle[0] + offsets, middle[1] + offsets)


def _mean_squared_errors(net: Network, x: Any, d: Any, indices: list[int], points: Array) -> Array:
    """Return the error with the two weights set to each of the points in turn. This changes the network."""
    data = net.data(x, d)
    parameters = net.parameters
    # The runner is made once, and it reads `parameters` afresh each time that it is asked for the loss.
    runner = make_runner(net.wiring, parameters, data)
    allowed_points = np.where(net.wiring.exists[indices], points, 0)  # A masked weight is always zero.
    summed_errors = np.empty(len(points))
    progress = Progress("Error surface", len(points), "point")
    with one_blas_thread(), np.errstate(all="ignore"), progress:
        for n, point in enumerate(progress.over(allowed_points)):
            parameters[indices] = point
            summed_errors[n] = runner.loss(squared)
    return summed_errors / data.count()


def _draw_contours(ax: Axes, grid: Grid, errors: Array, is_slice: bool) -> None:
    """Draw the shaded contours with their scale. A flat surface has none."""
    finite_errors = errors[np.isfinite(errors)]
    if finite_errors.size == 0 or np.ptp(finite_errors) == 0:
        return
    # When the levels are spaced as squares, those of a quadratic bowl are evenly spaced rings.
    fractions = np.linspace(0, 1, CONTOUR_LEVELS) ** 2
    levels = np.unique(finite_errors.min() + np.ptp(finite_errors) * fractions)
    shading = ax.contourf(grid.horizontal, grid.vertical, errors, levels, **SHADING)
    ax.contour(grid.horizontal, grid.vertical, errors, levels[1:], colors=GREY, linewidths=0.5)
    label = "mean squared error, other weights fixed" if is_slice else "mean squared error"
    ax.figure.colorbar(shading, ax=ax, label=label, format="%.3g")


def _draw_paths(ax: Axes, paths: dict[str, Array]) -> None:
    """Draw each path in its own colour, with a ring at its start."""
    colours = distinct_colours(len(paths))
    for (name, path), colour in zip(paths.items(), colours, strict=True):
        w1, w2 = path.T
        line_format = ".-" if len(path) < MAX_DOTTED_STEPS else "-"
        ax.plot(w1, w2, line_format, color=colour, markersize=STEP_DOT_SIZE, label=escape_label(name))
        ax.plot(w1[0], w2[0], "o", color=colour, markerfacecolor="white")
    if paths:
        ax.legend(fontsize="small")


def _parameter_name(net: Network, index: int) -> str:
    """Return the name by which code reaches `net.parameters[index]`, such as "layers[1].weights[0, 1]"."""
    start = 0  # The vector of parameters holds each layer's arrays, one after another.
    for k, layer in enumerate(net.layers):
        prefix = f"layers[{k}]." if len(net.layers) > 1 else ""
        for name, shape in layout_of(layer).parameters.items():
            end = start + math.prod(shape)
            if index < end:
                position = [int(i) for i in np.unravel_index(index - start, shape)]
                return f"{prefix}{name}{position}"
            start = end
    raise IndexError(f"The network has no parameter {index}.")
