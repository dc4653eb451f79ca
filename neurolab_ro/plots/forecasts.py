"""Forecasts, and how well a forecaster does."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from neurolab_ro.plots.display import BLUE, GREEN, GREY, INK, ORANGE, RED, canvas, literal, panels
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_table

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

MOST_POINTS = 5000
COMPACT = {"borderaxespad": 0.2, "columnspacing": 1.0, "handlelength": 1.2, "handletextpad": 0.4}
"""The spacing of a legend in which five names must fit on one line."""


def time_axis(ax: Axes, index: pd.Index) -> Any:
    """Label the axis for this index, and return the index as matplotlib takes it."""
    ax.set_xlabel(literal(index.name or ("row" if index.dtype.kind == "i" else "time")))
    if isinstance(index, pd.PeriodIndex | pd.DatetimeIndex):
        ax.xaxis.set_major_locator(locator := AutoDateLocator())
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        return index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index.tz_localize(None)
    return index.total_seconds() if isinstance(index, pd.TimedeltaIndex) else index


def legend_above(ax: Axes) -> None:
    ax.legend(frameon=False, ncols=5, loc="lower left", bbox_to_anchor=(0, 1), **COMPACT)


def forecast_fan(forecast: "Forecast", truth: Any = None, output: int = 0, ax: Axes | None = None) -> Figure:
    """The recent past of one output, its forecast with the interval, and the true values if given."""
    figure, ax = canvas(ax)
    past, steps = forecast.past.iloc[-max(5 * len(forecast), 60) :, output], len(forecast)
    mean, lower, upper = (
        np.asarray(values).reshape(steps, -1)[:, output]
        for values in (forecast.mean, forecast.lower, forecast.upper)
    )
    ax.plot(time_axis(ax, past.index), past.to_numpy(), color=INK, linewidth=1, label="measured")
    t, marker = time_axis(ax, past.index[-1:].append(forecast.time)), "." if steps < 40 else ""
    joined = [np.r_[past.iloc[-1], values] for values in (mean, lower, upper)]
    ax.plot(t, joined[0], color=RED, marker=marker, markevery=slice(1, None), label="forecast")
    if not np.isnan(lower).all():
        label = f"{100 * forecast.level:g}% interval"
        ax.fill_between(t, *joined[1:], color=RED, alpha=0.15, linewidth=0, label=label)
    if truth is not None:
        came = check_table("truth", truth, forecast.past.shape[1], gaps=True)[:, output]
        if len(came) > steps:
            raise InputError(f"truth has {len(came)} rows, but the forecast {steps}. Give only those rows.")
        ax.plot(t[1 : len(came) + 1], came, color=GREEN, marker=marker, label="truth")
    ax.set_ylabel(literal(past.name))
    legend_above(ax)
    return figure


def response(model: "Forecaster", output: int = 0) -> Figure:
    """The fitted series, or its end if long, with its prediction one step ahead and the error below."""
    figure, (top, bottom) = panels(2, 1, size=(7, 4.6), sharex=True, height_ratios=[2, 1])
    last = model.record_.experiments[-1]
    begin = max(len(last.y) - MOST_POINTS, 0)
    y = last.y[begin:, output]
    outliers = model.outlier_flags_[-1][begin:, output]
    predicted = model.one_step(last.y[begin:], last.u[begin:], start=begin).reshape(len(y), -1)[:, output]
    t = time_axis(bottom, last.index[begin:])
    top.plot(t, y, color=INK, linewidth=1, label="measured")
    top.plot(t, predicted, color=ORANGE, linewidth=0.9, label="one step ahead")
    if outliers.any():
        label = "outlier, dropped" if model.clean else "outlier"
        top.plot(t[outliers], y[outliers], "x", color=RED, label=label)
    bottom.axhline(0, color=GREY, linewidth=0.6)
    bottom.plot(t, y - predicted, color=BLUE, linewidth=0.8)
    top.set_ylabel(literal(model.record_.outputs.labels("y")[output]))
    bottom.set_ylabel("error")
    legend_above(top)
    return figure


def held_out_run(model: "Forecaster", output: int = 0, ax: Axes | None = None) -> Figure:
    """A closed-loop forecast against the truth, on test rows that the networks had not yet seen."""
    figure, ax = canvas(ax)
    last, origin, run = model.record_.experiments[-1], model.verdict_.example_row, model.verdict_.example
    begin, end = max(origin - max(len(run), 30), 0), origin + len(run)
    t, y = time_axis(ax, last.index[begin:end]), last.y[begin:end, output]
    known, marker = max(origin - begin - 1, 0), "." if len(run) < 40 else ""
    ax.plot(t[: known + 1], y[: known + 1], color=INK, linewidth=1, label="known")
    ax.plot(t[known:], y[known:], color=GREEN, marker=marker, label="truth")
    ax.plot(
        t[known:],
        np.r_[y[known : origin - begin], run[:, output]],
        color=RED,
        marker=marker,
        label="forecast",
    )
    ax.set_ylabel(literal(model.record_.outputs.labels("y")[output]))
    legend_above(ax)
    return figure


def error_growth(errors: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each column's RMS error against the steps ahead in the index. The first column is drawn boldest."""
    figure, ax = canvas(ax)
    for k, (name, column) in enumerate(errors.items()):
        ax.plot(
            column, linewidth=1.2 if k else 2.4, marker="." if len(column) < 30 else "", label=literal(name)
        )
    ax.set(xlabel="steps ahead", ylabel="RMS error", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    legend_above(ax)
    return figure


def correlogram(r: ArrayLike, rows: int, ax: Axes | None = None, first: int = 1) -> Figure:
    """Correlations at lags 0, 1, …, from lag `first` on. Over so many rows, chance stays in the band."""
    figure, ax = canvas(ax)
    r, band = np.asarray(r), 1.96 / np.sqrt(rows)
    ax.axhspan(-band, band, color=GREY, alpha=0.2, linewidth=0)
    ax.bar(np.arange(first, len(r)), r[first:], 0.5, color=BLUE)
    ax.set_xlabel("lag")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def residual_correlations(model: "Forecaster", output: int = 0) -> Figure:
    """The one-step test errors against their own past and against each input's. Chance stays in the band."""
    verdict, inputs = model.verdict_, model.record_.inputs.labels("u")
    figure, grid = panels(
        1 + len(inputs), size=(7, 0.6 + 1.8 * (1 + len(inputs))), squeeze=False, sharex=True
    )
    curves = [verdict.autocorrelation[:, output], *verdict.cross_correlation[:, output].T]
    for k, (ax, name, curve) in enumerate(zip(grid[:, 0], ["the errors", *inputs], curves, strict=False)):
        correlogram(curve, verdict.residuals, ax, first=0 if k else 1)
        ax.set_ylabel(f"correlation with\n{literal(name)}")
        ax.label_outer()
    return figure
