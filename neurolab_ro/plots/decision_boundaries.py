"""Draw the class that a classifier gives to each point of the plane."""

import math
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurolab_ro.plots.figures import escape_label, figure_and_axes
from neurolab_ro.plots.geometry import Grid, limits_with_margin
from neurolab_ro.plots.style import FOREGROUND, NEAR_BLACK, Style, distinct_colours
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_table

FIGURE_SIZE = (5.0, 4.2)

GRID_SIDE = 250
"""The classifier is asked at this many points along each axis. More give a smoother boundary, more slowly."""

REGION_STYLE: Style = {"origin": "lower", "aspect": "auto", "alpha": 0.2, "interpolation": "none"}
"""The regions are pale, so that samples of the same colour stand out against them."""

SAMPLE_STYLE: Style = {"edgecolor": "white", "linewidth": 0.5, "zorder": FOREGROUND}
MARKERS = "os^Dv"
"""The classes take turns at a circle, a square, a triangle, a diamond and an inverted triangle."""

FEW_SAMPLES = 20
LARGE_MARKER_AREA = 70
SMALL_MARKER_AREA = 22
"""A few samples, such as those of a truth table, get large markers. The areas are in points²."""

LEGEND_ROWS = 15
"""This many entries fit beside the plot, and there is room for two columns of them."""

LEGEND_BESIDE: Style = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0, "frameon": False}

NUMBER_KINDS = "fiub"
"""These are NumPy's codes for floats, signed and unsigned integers, and booleans."""


def decision_boundary(predictor: Any, x: Any, labels: ArrayLike, ax: Axes | None = None) -> Figure:
    """Draw the samples in the colours of their labels, over the class that each point of the plane is given.

    `predictor` is a network, an estimator or a function of rows. A single output stands for the nearest
    label. Among several outputs, the largest names the class. `x` has a row for each sample and two columns.
    `labels` has a label for each sample, or else a column for each class.
    """
    predict = getattr(predictor, "predict", predictor)
    if not callable(predict):
        raise PartError(f"{predictor!r} cannot predict. Give a Network, a fitted estimator or a function.")
    fitted_names = list(getattr(predictor, "feature_names_in_", []))
    x, axis_names = _read_samples(x, fitted_names)
    labels = _read_labels(labels, len(x))

    grid = _grid_around(x)
    points = grid.points()
    if len(fitted_names) == 2:
        points = pd.DataFrame(points, columns=fitted_names)
    outputs = np.asarray(predict(points)).reshape(len(points), -1)
    classes = _all_classes(predictor, labels, output_count=outputs.shape[1])
    regions = grid.as_table(_class_indices(outputs, classes))

    figure, ax = figure_and_axes(ax, FIGURE_SIZE)
    colours = distinct_colours(len(classes))
    _draw_regions(ax, grid, regions, colours)
    _draw_samples(ax, x, labels, classes, colours)
    ax.set(xlabel=axis_names[0], ylabel=axis_names[1])
    return figure


def _read_samples(x: Any, fitted_names: list[str]) -> tuple[Array, list[str]]:
    """Return the samples and the names of the two axes. Named columns are put in the order of the fit."""
    axis_names = ["$x_1$", "$x_2$"]
    if isinstance(x, pd.DataFrame):
        if set(fitted_names) == set(x.columns):
            x = x[fitted_names]
        axis_names = [escape_label(name) for name in x.columns]
    return check_table("x", x, 2), axis_names


def _read_labels(labels: ArrayLike, sample_count: int) -> np.ndarray:
    """Return one label for each sample. With a column for each class, it is the number of the largest."""
    labels = np.asarray(labels)
    is_one_hot = labels.ndim == 2 and labels.shape[1] > 1
    labels = labels.argmax(axis=1) if is_one_hot else labels.ravel()
    if len(labels) != sample_count or sample_count == 0:
        raise InputError(
            f"x has {sample_count} rows, and there are {len(labels)} labels. Give one for each row."
        )
    return labels


def _grid_around(x: Array) -> Grid:
    left, right = limits_with_margin(x[:, 0])
    bottom, top = limits_with_margin(x[:, 1])
    return Grid.from_axes(np.linspace(left, right, GRID_SIDE), np.linspace(bottom, top, GRID_SIDE))


def _all_classes(predictor: Any, labels: np.ndarray, output_count: int) -> np.ndarray:
    """Return the classes in order, including any that the predictor knows and the samples lack."""
    sample_classes = np.unique(labels)
    if output_count == 1:
        fitted_classes = np.asarray(getattr(predictor, "classes_", sample_classes))
        if np.isin(sample_classes, fitted_classes).all():
            return fitted_classes
        return sample_classes
    if output_count == len(sample_classes):
        return sample_classes
    output_numbers = np.arange(output_count)
    if not np.isin(sample_classes, output_numbers).all():
        raise InputError(
            f"There are {output_count} outputs and {len(sample_classes)} different labels, so they cannot be "
            f"paired. Label each row with the number of its output, from 0 to {output_count - 1}."
        )
    return output_numbers


def _class_indices(outputs: np.ndarray, classes: np.ndarray) -> Indices:
    """Return the index of the class that each row of outputs names, or `len(classes)` if it names none."""
    if outputs.shape[1] > 1:
        return outputs.argmax(axis=1)
    no_class = len(classes)

    # Text and integers are labels, which must match a class exactly.
    are_text = outputs.dtype.kind not in NUMBER_KINDS
    are_integers = outputs.dtype.kind == "i" and classes.dtype.kind == "i"
    if are_text or are_integers:
        matches = outputs == classes
        return np.where(matches.any(axis=1), matches.argmax(axis=1), no_class)

    # Any other number stands for the nearest class. Classes that are not numbers count as 0, 1, 2 and so on.
    if classes.dtype.kind in NUMBER_KINDS:
        class_values = classes.astype(float)
    else:
        class_values = np.arange(len(classes), dtype=float)
    thresholds = (class_values[1:] + class_values[:-1]) / 2
    y = outputs[:, 0]
    nearest_class = np.searchsorted(thresholds, y, side="right")
    return np.where(np.isnan(y), no_class, nearest_class)


def _draw_regions(ax: Axes, grid: Grid, regions: Indices, colours: list[str]) -> None:
    """Tint each class's region and draw the boundaries. A point that is in no class stays white."""
    colour_map = ListedColormap([*colours, "white"])
    extent = (grid.horizontal.min(), grid.horizontal.max(), grid.vertical.min(), grid.vertical.max())
    # With these limits, the index k falls in the middle of colour k.
    ax.imshow(regions, extent=extent, cmap=colour_map, vmin=-0.5, vmax=colour_map.N - 0.5, **REGION_STYLE)
    # The first region needs no outline, because its neighbours' outlines surround it.
    for region in np.unique(regions)[1:]:
        is_inside = regions == region
        ax.contour(grid.horizontal, grid.vertical, is_inside, [0.5], colors=NEAR_BLACK, linewidths=1)


def _draw_samples(ax: Axes, x: Array, labels: np.ndarray, classes: np.ndarray, colours: list[str]) -> None:
    """Draw each class's samples with its own colour and marker, and add a legend if it fits."""
    area = LARGE_MARKER_AREA if len(x) < FEW_SAMPLES else SMALL_MARKER_AREA
    for label, colour, marker in zip(classes, colours, cycle(MARKERS), strict=False):
        name = f"{label:g}" if isinstance(label, float | np.floating) else label
        x1, x2 = x[labels == label].T
        ax.scatter(x1, x2, s=area, color=colour, marker=marker, label=escape_label(name), **SAMPLE_STYLE)
    legend_columns = math.ceil(len(classes) / LEGEND_ROWS)
    if legend_columns <= 2:
        ax.legend(fontsize="small", ncols=legend_columns, **LEGEND_BESIDE)
