"""Draw a forecaster's one-step errors on the training, validation and test rows, part by part.

The predictions are those of the verdict, made before the networks trained on the validation and test rows.
"""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.plots.figures import escape_label, figure_and_axes, legend_above, use_integer_ticks
from neurolab_ro.plots.geometry import limits_with_margin
from neurolab_ro.plots.regression_lines import regression
from neurolab_ro.plots.style import NEAR_BLACK, PART_COLOURS, THIN_LINE
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster

DEFAULT_BINS = 20
"""MATLAB's ploterrhist has this many bins too."""

ROUNDING_ERROR = 1e-9
"""Errors that differ by less than this share of their size are equal, and so share one bin."""


def regression_by_part(model: "Forecaster", output: int = 0) -> Figure:
    """Draw the one-step predictions against the actual values, with R, for each part and for all together.

    `model` is a fitted forecaster, and `output` is the column of y. `regression` explains the panels.
    """
    scored = model.verdict_.kept_predictions().by_part(output)
    targets = {name: part.actual for name, part in scored.items()}
    outputs = {name: part.forecast for name, part in scored.items()}
    targets["all"] = np.concatenate(list(targets.values()))
    outputs["all"] = np.concatenate(list(outputs.values()))
    figure = regression(targets, outputs)
    figure.suptitle(escape_label(model.record_.outputs.labels("y")[output]))
    return figure


def error_histogram(
    model: "Forecaster", output: int = 0, bins: int = DEFAULT_BINS, ax: Axes | None = None
) -> Figure:
    """Draw a histogram of the one-step errors, in which the three parts are stacked.

    An error is the actual value minus the prediction. `output` is the column of y.
    """
    bins = check_integer("bins", bins)
    scored = model.verdict_.kept_predictions().by_part(output)
    errors = {name: part.actual - part.forecast for name, part in scored.items()}
    all_errors = np.concatenate(list(errors.values()))
    if np.ptp(all_errors) > ROUNDING_ERROR * np.abs(all_errors).max():
        edges = np.histogram_bin_edges(all_errors, bins)
    else:
        edges = np.linspace(*limits_with_margin(np.append(all_errors, 0)), bins + 1)

    figure, ax = figure_and_axes(ax)
    bottom = np.zeros(bins)
    for name, part_errors in errors.items():
        counts, _ = np.histogram(part_errors, edges)
        ax.stairs(bottom + counts, edges, baseline=bottom, fill=True, color=PART_COLOURS[name], label=name)
        bottom = bottom + counts
    ax.axvline(0, color=NEAR_BLACK, linewidth=THIN_LINE, label="zero error")
    output_name = escape_label(model.record_.outputs.labels("y")[output])
    ax.set(xlabel=f"error of {output_name} (actual − predicted)", ylabel="rows")
    use_integer_ticks(ax.yaxis)
    legend_above(ax)
    return figure
