"""Draw the statistics of a time series."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.plots.correlations import correlogram
from neurolab_ro.plots.figures import escape_label, figure_and_axes, legend_above, panels
from neurolab_ro.plots.style import BLUE, MEDIUM_LINE, NEAR_BLACK, ORANGE, RED, THIN_LINE, Style
from neurolab_ro.plots.time_axes import set_time_axis

if TYPE_CHECKING:
    from neurolab_ro.forecast import StockStudy
    from neurolab_ro.series import Decomposition, Description

COMPONENTS_SIZE = (7, 6)

OVERVIEW_LAYOUT: Style = {"size": (9, 5.5), "width_ratios": [3, 2]}
"""The two panels against time are on the left, and are wider than the correlograms on the right."""

COMPONENT_LINE: Style = {"color": BLUE, "linewidth": 0.9}
LEVEL_LINE: Style = {"color": NEAR_BLACK, "linewidth": 0.9}


def components(parts: "Decomposition") -> Figure:
    """Draw a series with its trend and moving average, and below them its cycle, season and residual.

    `parts` is the result of `series.decompose`. A series with no season has no panel for it.
    """
    table = parts.to_frame()
    has_season = len(parts.factors) > 1
    names = ["cycle", "season", "residual"] if has_season else ["cycle", "residual"]
    heights = [2] + [1 for _ in names]
    figure, axes = panels(len(heights), size=COMPONENTS_SIZE, sharex=True, height_ratios=heights)
    series_ax, *component_axes = axes
    t = set_time_axis(component_axes[-1], table.index)

    series_ax.plot(t, table["series"], color=NEAR_BLACK, linewidth=THIN_LINE, label="series")
    series_ax.plot(t, parts.average, color=ORANGE, label="moving average")
    series_ax.plot(t, table["trend"], "--", color=RED, label=f"{parts.shape} trend")
    series_name = getattr(parts.y, "name", None) or "y"
    series_ax.set_ylabel(escape_label(series_name))
    legend_above(series_ax)

    for ax, name in zip(component_axes, names, strict=True):
        ax.plot(t, table[name], **COMPONENT_LINE)
        ax.set_ylabel(name)
    return figure


def overview(found: "Description") -> Figure:
    """Draw a series with its outliers, its change from row to row, and its two kinds of autocorrelation.

    `found` is the result of `series.describe`.
    """
    figure, axes = panels(2, 2, **OVERVIEW_LAYOUT)
    level_ax, autocorrelation_ax = axes[0]
    change_ax, partial_ax = axes[1]
    table = found.indicators

    t = set_time_axis(level_ax, table.index)
    level_ax.plot(t, table["level"], **LEVEL_LINE)
    if len(found.outliers) > 0:
        is_outlier = table.index.isin(found.outliers.index)
        level_ax.plot(t[is_outlier], found.outliers, "x", color=RED, label="aberrant")
        legend_above(level_ax)
    level_ax.set_ylabel(escape_label(found.outliers.name or "y"))

    set_time_axis(change_ax, table.index)
    change_ax.plot(t, table["chained", "change"], linewidth=THIN_LINE)
    change_ax.set_ylabel("change from the row before")

    measured_rows = table["level"].count()
    correlogram(found.autocorrelation, measured_rows, autocorrelation_ax)
    autocorrelation_ax.set_ylabel("autocorrelation")
    correlogram(found.partial_autocorrelation, measured_rows, partial_ax)
    partial_ax.set_ylabel("partial autocorrelation")
    return figure


def summed_returns(study: "StockStudy", ax: Axes | None = None) -> Figure:
    """Draw the running total of each trading method's daily returns, in percent.

    `study` is the result of `forecast.stock_study`. Its "best" and "worst" need hindsight, and are left out.
    """
    figure, ax = figure_and_axes(ax)
    returns = study.returns.drop(columns=["best", "worst"])
    percentages = 100 * returns.cumsum()
    t = set_time_axis(ax, percentages.index)
    ax.plot(t, percentages.to_numpy(), label=list(percentages.columns), linewidth=MEDIUM_LINE)
    ax.set_ylabel("summed return, %")
    legend_above(ax)
    return figure
