"""Draw a forecaster's one-step response to the series that it was fitted to."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.forecast.evaluation.measure_table import check_output
from neurolab_ro.forecast.evaluation.part_predictions import PartPredictions
from neurolab_ro.forecast.time_split import PART_NAMES
from neurolab_ro.plots.figures import escape_label, legend_above, panels
from neurolab_ro.plots.style import (
    GREY,
    MEASURED_LINE,
    NEAR_BLACK,
    ORANGE,
    PART_COLOURS,
    RED,
    THIN_LINE,
    Style,
    tint,
)
from neurolab_ro.plots.time_axes import set_time_axis
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster

MAX_PREDICTED_ROWS = 5000
"""A figure predicts at most this many last rows afresh. More would take longer and show no more detail."""

RESPONSE_SIZE = (7, 4.6)

ONE_STEP_LINE: Style = {"color": ORANGE, "linewidth": 0.9}
ZERO_LINE: Style = {"color": GREY, "linewidth": 0.6}


def response(model: "Forecaster", output: int = 0) -> Figure:
    """Draw the fitted series with its prediction one step ahead, and below them the error.

    The training, validation and test parts are shaded, and their predictions are those of the verdict. Rows
    that `update` added stay white. A model that keeps no such predictions gets those of its present weights,
    on the end of the series and with no shading. Of several experiments the last is drawn. `output` is the
    column of y.
    """
    output = check_output(output, model.record_.outputs.count)
    experiment = model.record_.experiments[-1]
    judged = model.verdict_.predictions if hasattr(model, "verdict_") else None
    if judged is None:
        start = max(len(experiment.y) - MAX_PREDICTED_ROWS, 0)
        predictions = _present_predictions(model)
    else:
        start = 0
        predictions = _judged_predictions(model, judged)
    y = experiment.y[start:, output]
    predicted = predictions[start:, output]

    figure, (series_ax, error_ax) = panels(2, size=RESPONSE_SIZE, sharex=True, height_ratios=[2, 1])
    t = set_time_axis(error_ax, experiment.index[start:])
    series_ax.plot(t, y, label="measured", **MEASURED_LINE)
    series_ax.plot(t, predicted, label="one step ahead", **ONE_STEP_LINE)
    is_outlier = model.outlier_flags_[-1][start:, output]
    if is_outlier.any():
        label = "outlier, dropped" if model.record_.experiments[-1].dropped.any() else "outlier"
        series_ax.plot(t[is_outlier], y[is_outlier], "x", color=RED, label=label)
    series_ax.set_ylabel(escape_label(model.record_.outputs.labels("y")[output]))
    legend_above(series_ax)

    error_ax.axhline(0, **ZERO_LINE)
    error_ax.plot(t, y - predicted, color=NEAR_BLACK, linewidth=THIN_LINE)
    error_ax.set_ylabel("error")
    if judged is not None:
        _shade_parts(series_ax, t, judged)
        _shade_parts(error_ax, t, judged)
        legend_above(error_ax)
    return figure


def _present_predictions(model: "Forecaster") -> Array:
    """Return a table like the last experiment's y, whose last rows are predicted by the present weights."""
    experiment = model.record_.experiments[-1]
    start = max(len(experiment.y) - MAX_PREDICTED_ROWS, 0)
    predictions = np.full(experiment.y.shape, np.nan)
    u = model.record_.inputs.wrap_output(experiment.u[start:], None)  # This restores any categories.
    last_rows = model.one_step(experiment.y[start:], u, start=start)
    predictions[start:] = last_rows.reshape(predictions[start:].shape)
    return predictions


def _judged_predictions(model: "Forecaster", judged: PartPredictions) -> Array:
    """Return a table like the last experiment's y, with the verdict's predictions and NaN where it has none.

    The rows that were added after the fit trained nothing, so the present weights may predict them.
    """
    predictions = np.full(model.record_.experiments[-1].y.shape, np.nan)
    rows = judged.rows - sum(model.record_.lengths[:-1])
    is_in_last_experiment = rows >= 0
    predictions[rows[is_in_last_experiment]] = judged.predicted[is_in_last_experiment]
    if model.added_rows_ > 0:
        predictions[-model.added_rows_ :] = _present_predictions(model)[-model.added_rows_ :]
    return predictions


def _shade_parts(ax: Axes, t: pd.Index, judged: PartPredictions) -> None:
    """Tint the background of each part, from the row before its first to its last."""
    ends = judged.last_part_sizes.cumsum()
    for name, size, end in zip(PART_NAMES, judged.last_part_sizes, ends, strict=True):
        if size > 0:
            left = t[max(end - size - 1, 0)]
            right = t[end - 1]
            ax.axvspan(left, right, color=tint(PART_COLOURS[name]), linewidth=0, zorder=0, label=name)
