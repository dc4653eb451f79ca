"""Draw forecasts, and how well a forecaster does."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.plots.figures import escape_label, figure_and_axes, legend_above, use_integer_ticks
from neurolab_ro.plots.style import (
    GREEN,
    MEASURED_LINE,
    MEDIUM_LINE,
    RED,
    Style,
    marker_for,
)
from neurolab_ro.plots.time_axes import set_time_axis
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

PAST_ROWS_PER_STEP = 5
MIN_PAST_ROWS = 60
"""A forecast is drawn after a past several times as long, in which the trend and season can be seen."""

MIN_KNOWN_ROWS = 30
"""A run on the test rows is drawn after as many known rows as it has steps, and at least this many."""

MAX_DOTTED_STEPS = 40
"""A forecast of fewer steps than this has a dot at each."""

INTERVAL_BAND: Style = {"color": RED, "alpha": 0.15, "linewidth": 0}


def forecast_fan(forecast: "Forecast", truth: Any = None, output: int = 0, ax: Axes | None = None) -> Figure:
    """Draw the recent past of a series, and its forecast with the interval.

    `truth` holds the values that really came, for all the steps or for the first few. If the series has
    several columns, `output` says which one is drawn.
    """
    figure, ax = figure_and_axes(ax)
    steps = len(forecast)
    past_rows = max(PAST_ROWS_PER_STEP * steps, MIN_PAST_ROWS)
    past = forecast.past.iloc[-past_rows:, output]
    ax.plot(set_time_axis(ax, past.index), past.to_numpy(), label="measured", **MEASURED_LINE)

    # The forecast's curves begin at the last measured value, so that no gap opens before them.
    def from_last_measurement(values: Any) -> Array:
        column = np.asarray(values).reshape(steps, -1)[:, output]
        return np.append(past.iloc[-1], column)

    t = set_time_axis(ax, past.index[-1:].append(forecast.time))
    mean = from_last_measurement(forecast.mean)
    marker = marker_for(steps, MAX_DOTTED_STEPS)
    ax.plot(t, mean, color=RED, marker=marker, markevery=slice(1, None), label="forecast")
    for rank, level in enumerate(sorted(forecast.levels)):
        lower, upper = (from_last_measurement(bound) for bound in forecast.interval(level))
        if not np.isnan(lower[1:]).all():
            band = INTERVAL_BAND | {"alpha": INTERVAL_BAND["alpha"] / (rank + 1)}  # A wider band is paler.
            ax.fill_between(t, lower, upper, label=f"{100 * level:g}% interval", **band)
    if truth is not None:
        true_values = _read_truth(truth, forecast)[:, output]
        ax.plot(t[1 : len(true_values) + 1], true_values, color=GREEN, marker=marker, label="truth")
    ax.set_ylabel(escape_label(past.name))
    legend_above(ax)
    return figure


def _read_truth(truth: Any, forecast: "Forecast") -> Array:
    """Return the true values as a table, after checking that they do not outlast the forecast."""
    table = check_table("truth", truth, forecast.past.shape[1], gaps=True)
    if len(table) > len(forecast):
        raise InputError(
            f"truth has {len(table)} rows, but the forecast has {len(forecast)}. Give only those rows."
        )
    return table


def held_out_run(model: "Forecaster", output: int = 0, ax: Axes | None = None) -> Figure:
    """Draw a closed-loop forecast against the truth, on test rows that the networks had not yet seen.

    `model` is a fitted forecaster, and `output` is the column of y.
    """
    experiment = model.record_.experiments[-1]
    origin = model.verdict_.example_row
    forecast = model.verdict_.example[:, output]
    start = max(origin - max(len(forecast), MIN_KNOWN_ROWS), 0)
    end = origin + len(forecast)

    figure, ax = figure_and_axes(ax)
    t = set_time_axis(ax, experiment.index[start:end])
    y = experiment.y[start:end, output]
    # All three curves share the last known row, so that no gap opens between them.
    known_count = origin - start
    last_known = max(known_count - 1, 0)
    joined_forecast = np.concatenate([y[last_known:known_count], forecast])
    marker = marker_for(len(forecast), MAX_DOTTED_STEPS)
    ax.plot(t[: last_known + 1], y[: last_known + 1], label="known", **MEASURED_LINE)
    ax.plot(t[last_known:], y[last_known:], color=GREEN, marker=marker, label="truth")
    ax.plot(t[last_known:], joined_forecast, color=RED, marker=marker, label="forecast")
    ax.set_ylabel(_output_name(model, output))
    legend_above(ax)
    return figure


def _output_name(model: "Forecaster", output: int) -> str:
    return escape_label(model.record_.outputs.labels("y")[output])


def error_growth(errors: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Draw how the RMS error grows with the number of steps ahead.

    `errors` has a column for each method, and the steps ahead as its index. The first column is drawn bold.
    """
    figure, ax = figure_and_axes(ax)
    marker = marker_for(len(errors))
    for k, (name, column) in enumerate(errors.items()):
        width = 2 * MEDIUM_LINE if k == 0 else MEDIUM_LINE
        ax.plot(column, linewidth=width, marker=marker, label=escape_label(name))
    ax.set(xlabel="steps ahead", ylabel="RMS error", ylim=(0, None))
    use_integer_ticks(ax.xaxis)
    legend_above(ax)
    return figure
