"""Draw a confusion matrix, which shows the classes that a classifier takes for one another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from neurolab_ro.plots.class_labels import (
    check_labels,
    check_same_kind,
    class_names,
    class_numbers,
    sorted_classes,
)
from neurolab_ro.plots.figures import Size, figure_and_axes
from neurolab_ro.plots.style import BLUE, NEAR_BLACK, RED
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

MAX_CLASSES = 100
"""With more classes, the cells would be too small to read."""

MATRIX_SIDE = 3.4
MIN_CELL_SIDE = 0.3
LETTER_WIDTH = 0.08
TITLES_SIDE = 1.2
"""These are inches. The matrix grows once its cells are at their smallest, and names get their own room."""

FONT_SIZE = 10
CELL_FONT_SHARE = 1.25
POINTS_PER_INCH = 72
"""A cell's font is at most this share of the cell's side for each character, so that the text fits."""

UPRIGHT_LETTERS = 36
"""The names under the columns are turned if, at the length of the longest, they have more letters in all."""

MARGIN_COLOUR = "#EEEEEE"
MIN_TINT = 0.12
MAX_TINT = 0.7
"""A single mistake is still visible, and black text can still be read on a full cell."""


def confusion_matrix(
    true: Any, predicted: Any, classes: Sequence[Any] | None = None, ax: Axes | None = None
) -> Figure:
    """Draw how many samples of each true class, in the rows, were given each class, in the columns.

    Right answers are blue and mistakes are red, the darker the larger their share of the row. The last column
    is the recall: the share of a class that was found. The last row is the precision: the share of an answer
    that was right. The corner is the accuracy, and a dash stands for a share of nothing.

    Labels may be text, numbers, booleans or categories, or a table with a column for each class. `classes`
    gives their order, which by default is that of the categories, or else rising.
    """
    true_labels = check_labels("true", true)
    predicted_labels = check_labels("predicted", predicted, len(true_labels))
    check_same_kind(true_labels, predicted_labels)
    if classes is None:
        classes = _default_classes(true, sorted_classes(true_labels, predicted_labels))
    classes = list(classes)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"There are {len(classes):,} classes, and a confusion matrix shows at most {MAX_CLASSES}. Join "
            "rare classes or, if the labels are measurements, use plots.regression."
        )
    counts = np.zeros((len(classes), len(classes)), dtype=np.intp)
    np.add.at(counts, (class_numbers(true_labels, classes), class_numbers(predicted_labels, classes)), 1)

    names = class_names(classes)
    figure, ax = figure_and_axes(ax, _figure_size(names))
    ax.imshow(_cell_colours(counts), aspect="auto", interpolation="none")
    _label_axes(ax, names)
    _write_cells(ax, counts)
    return figure


def _default_classes(true: Any, present: list[Any]) -> list[Any]:
    """Return the classes that are `present`, in the order of the categories if the true labels have any."""
    dtype = getattr(true, "dtype", None)
    if not isinstance(dtype, pd.CategoricalDtype):
        return present
    known = [label for label in dtype.categories if label in present]
    return known + [label for label in present if label not in known]


def _are_turned(names: list[str]) -> bool:
    """Return whether the names are too long to stand side by side under the columns."""
    longest = max(map(len, names))
    return longest > 2 and longest * (len(names) + 1) > UPRIGHT_LETTERS


def _figure_size(names: list[str]) -> Size:
    side = max(MATRIX_SIDE, MIN_CELL_SIDE * (len(names) + 1)) + TITLES_SIDE
    name_room = LETTER_WIDTH * max(map(len, names))
    height = side + name_room if _are_turned(names) else side
    return side + name_room, height


def _cell_colours(counts: Indices) -> np.ndarray:
    """Return the red, green, blue and opacity of each cell, with a grey last row and last column."""
    class_count = len(counts)
    row_shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    tints = np.where(counts > 0, MIN_TINT + (MAX_TINT - MIN_TINT) * row_shares, 0)
    is_right = np.eye(class_count, dtype=bool)
    hues = np.where(is_right[:, :, None], to_rgb(BLUE), to_rgb(RED))
    colours = np.tile([*to_rgb(MARGIN_COLOUR), 1], (class_count + 1, class_count + 1, 1))
    colours[:class_count, :class_count] = np.dstack([hues, tints])
    return colours


def _label_axes(ax: Axes, names: list[str]) -> None:
    """Name the rows and the columns, and rule the cells."""
    positions = np.arange(len(names) + 1)
    ax.set_xticks(positions, [*names, "recall"], rotation="vertical" if _are_turned(names) else None)
    ax.set_yticks(positions, [*names, "precision"])
    if _are_turned([*names[1:], "recall"]):  # This word may be too long where the names are not.
        ax.get_xticklabels()[-1].set(rotation="vertical")
    ax.set(xlabel="predicted class", ylabel="true class")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    borders = positions[1:] - 1 / 2
    ax.hlines(borders, *ax.get_xlim(), color=MARGIN_COLOUR, linewidth=1)
    ax.vlines(borders, *ax.get_ylim(), color=MARGIN_COLOUR, linewidth=1)


def _write_cells(ax: Axes, counts: Indices) -> None:
    """Write each count that is not zero, and the recalls, the precisions and the accuracy."""
    last = len(counts)
    right = np.diag(counts)
    texts = {(row, column): str(counts[row, column]) for row, column in np.argwhere(counts)}
    for k in range(last):
        texts[k, last] = _percentage(right[k], counts[k].sum())
        texts[last, k] = _percentage(right[k], counts[:, k].sum())
    texts[last, last] = _percentage(right.sum(), counts.sum())
    ax.set_title(f"accuracy {right.sum() / counts.sum():.1%}: {right.sum():,} of {counts.sum():,}")

    cell_points = POINTS_PER_INCH * min(ax.bbox.size) / ax.figure.dpi / (last + 1)
    for (row, column), text in texts.items():
        font_size = min(FONT_SIZE, CELL_FONT_SHARE * cell_points / len(text))
        ax.text(column, row, text, ha="center", va="center", size=font_size, c=NEAR_BLACK, in_layout=False)


def _percentage(part: int, whole: int) -> str:
    """Return a share in whole per cent. It is never rounded up to 100%, which says that all were right."""
    if whole == 0:
        return "–"
    text = f"{part / whole:.0%}"
    return ">99%" if text == "100%" and part < whole else text
