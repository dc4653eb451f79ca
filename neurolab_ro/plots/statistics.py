"""The statistics of a time series."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.plots.display import BLUE, INK, ORANGE, RED, canvas, literal, panels
from neurolab_ro.plots.forecasts import correlogram, legend_above, time_axis

if TYPE_CHECKING:
    from neurolab_ro.forecast import StockStudy
    from neurolab_ro.series import Decomposition, Description


def components(parts: "Decomposition") -> Figure:
    """A series with its trend and moving average, and below them its cycle, season and residual."""
    table = parts.to_frame()
    names = ["cycle", *["season"] * (len(parts.factors) > 1), "residual"]
    figure, (top, *axes) = panels(
        1 + len(names), size=(7, 6), sharex=True, height_ratios=[2] + [1] * len(names)
    )
    t = time_axis(axes[-1], table.index)
    top.plot(t, table["series"], color=INK, linewidth=0.8, label="series")
    top.plot(t, parts.average, color=ORANGE, label="moving average")
    top.plot(t, table["trend"], "--", color=RED, label=f"{parts.shape} trend")
    top.set_ylabel(literal(getattr(parts.y, "name", None) or "y"))
    legend_above(top)
    for ax, name in zip(axes, names, strict=True):
        ax.plot(t, table[name], color=BLUE, linewidth=0.9)
        ax.set_ylabel(name)
    return figure


def overview(found: "Description") -> Figure:
    """A series with its aberrant values, its change from row to row, and its two kinds of correlation."""
    figure, ((level, plain), (change, partial)) = panels(2, 2, size=(9, 5.5), width_ratios=[3, 2])
    table = found.indicators
    t = time_axis(level, table.index)
    level.plot(t, table["level"], color=INK, linewidth=0.9)
    if len(found.outliers):
        level.plot(
            t[table.index.isin(found.outliers.index)], found.outliers, "x", color=RED, label="aberrant"
        )
        legend_above(level)
    level.set_ylabel(literal(found.outliers.name or "y"))
    change.plot(time_axis(change, table.index), table["chained", "change"], linewidth=0.8)
    change.set_ylabel("change from the row before")
    for ax, name in (plain, "autocorrelation"), (partial, "partial_autocorrelation"):
        correlogram(getattr(found, name), table["level"].count(), ax)
        ax.set_ylabel(name.replace("_", " "))
    return figure


def summed_returns(study: "StockStudy", ax: Axes | None = None) -> Figure:
    """The running total of each method's daily returns, without the two that need hindsight."""
    figure, ax = canvas(ax)
    totals = 100 * study.returns.drop(columns=["best", "worst"]).cumsum()
    ax.plot(time_axis(ax, totals.index), totals.to_numpy(), label=list(totals), linewidth=1.2)
    ax.set_ylabel("summed return, %")
    legend_above(ax)
    return figure
