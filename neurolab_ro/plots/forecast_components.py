"""Draw the components of a forecast."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from neurolab_ro.plots.figures import escape_label, legend_above, panels
from neurolab_ro.plots.forecasts import MAX_DOTTED_STEPS
from neurolab_ro.plots.responses import ZERO_LINE
from neurolab_ro.plots.style import BLUE, GREY, RED, marker_for
from neurolab_ro.plots.time_axes import set_time_axis

if TYPE_CHECKING:
    from neurolab_ro.forecast import Components

FIGURE_WIDTH = 7
MAIN_PANEL_HEIGHT = 2.2
PANEL_HEIGHT = 1.15
MAX_PANELS = 10
"""If a forecast has more components than this beside its trend, only the largest are drawn."""


def forecast_components(components: "Components") -> Figure:
    """Draw a forecast with its trend, and below it each of the other components.

    Those share one scale, so that a component which hardly matters looks as small as it is.
    """
    table = components.table
    trend = table.iloc[:, 0]
    others = table.iloc[:, 1:]
    largest = others.abs().max().nlargest(MAX_PANELS).index
    others = others.loc[:, others.columns.isin(largest)]

    heights = [MAIN_PANEL_HEIGHT] + [PANEL_HEIGHT] * others.shape[1]
    figure, axes = panels(
        len(heights), size=(FIGURE_WIDTH, sum(heights)), sharex=True, height_ratios=heights, squeeze=False
    )
    main_ax, *other_axes = axes[:, 0]
    t = set_time_axis(axes[-1, 0], table.index)
    marker = marker_for(len(table), MAX_DOTTED_STEPS)
    main_ax.plot(t, table.sum(axis=1), color=RED, marker=marker, label="forecast")
    main_ax.plot(t, trend, color=GREY, linestyle="--", label="trend")
    main_ax.set_ylabel(escape_label(components.name))
    legend_above(main_ax)

    for ax, (name, column) in zip(other_axes, others.items(), strict=True):
        ax.sharey(other_axes[0])
        ax.axhline(0, **ZERO_LINE)
        ax.plot(t, column, color=BLUE, marker=marker)
        ax.set_title(escape_label(name), loc="left", fontsize="medium")
    return figure
