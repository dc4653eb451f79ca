"""Draw receiver operating characteristics, which show how well scores tell a class from the others."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import auc, roc_curve

from neurolab_ro.plots.class_labels import check_labels, class_names, class_numbers, sorted_classes
from neurolab_ro.plots.figures import Size, figure_and_axes
from neurolab_ro.plots.style import GREY, THIN_LINE, distinct_colours
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_table

LEGEND_ROWS = 20
"""A column of the legend holds this many classes, which fill the height of the figure."""

PLOT_SIDE = 4.4
LEGEND_COLUMN_WIDTH = 1.6
LETTER_WIDTH = 0.065
"""These are inches. A column of the legend has this width, and more for each letter of the longest name."""


def roc(true: Any, scores: Any, classes: Sequence[Any] | None = None, ax: Axes | None = None) -> Figure:
    """Draw the true positive rate against the false positive rate, as the threshold on a score falls.

    `scores` has a column for each of `classes`, such as `model.predict_proba(x)` with `model.classes_`. Each
    class gets a curve against all the others. Two classes need only the second one's curve, and so only its
    column. By default, the classes are the true labels in rising order.

    The area under a curve (AUC) is the chance that a sample of the class scores higher than another sample.
    It is 1 for a perfect score and ½ for a guess. A class with no samples has no curve, as the legend says.
    """
    labels = check_labels("true", true)
    present = sorted_classes(labels)
    if len(present) < 2:
        raise InputError(f"Every true label is {present[0]!r}. A curve needs samples of two classes.")
    classes = present if classes is None else list(classes)
    score_table = _check_scores(scores, len(labels), len(classes))
    numbers = class_numbers(labels, classes)

    names = class_names(classes)
    drawn = [1] if len(classes) == 2 else list(range(len(classes)))
    legend_columns = math.ceil(len(drawn) / LEGEND_ROWS)
    figure, ax = figure_and_axes(ax, _figure_size(names, legend_columns))
    for k, colour in zip(drawn, distinct_colours(len(drawn)), strict=True):
        _draw_curve(ax, numbers == k, score_table[:, k], names[k], colour)
    ax.plot([0, 1], [0, 1], ":", color=GREY, linewidth=THIN_LINE)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=legend_columns, fontsize="small", frameon=False)
    return figure


def _check_scores(scores: Any, sample_count: int, class_count: int) -> Array:
    """Return the scores with a row for each sample and a column for each class."""
    table = check_table("scores", scores)
    if class_count == 2 and table.shape[1] == 1:
        table = np.hstack([-table, table])
    if len(table) != sample_count:
        raise InputError(f"There are {sample_count} labels and {len(table)} rows of scores. Give a row each.")
    if table.shape[1] != class_count:
        raise InputError(
            f"scores has {table.shape[1]} column(s), and there are {class_count} classes. Give a column for "
            "each class, and name the class of each column, as in classes=model.classes_."
        )
    return table


def _figure_size(names: list[str], legend_columns: int) -> Size:
    column_width = LEGEND_COLUMN_WIDTH + LETTER_WIDTH * max(map(len, names))
    return PLOT_SIDE + legend_columns * column_width, PLOT_SIDE


def _draw_curve(ax: Axes, is_member: Flags, scores: Array, name: str, colour: str) -> None:
    """Draw the curve of one class against the rest, with its area in the legend."""
    if not is_member.any():
        ax.plot([], [], linestyle="", label=f"{name}: no samples")
        return
    false_positive_rate, true_positive_rate, _ = roc_curve(is_member, scores)
    area = auc(false_positive_rate, true_positive_rate)
    ax.plot(false_positive_rate, true_positive_rate, color=colour, label=f"{name}: AUC {area:.3f}")
