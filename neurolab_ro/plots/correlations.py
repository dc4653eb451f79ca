"""Draw correlations against the lag, with the band within which they may be chance."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurolab_ro.plots.figures import FIGURE_WIDTH, escape_label, figure_and_axes, panels, use_integer_ticks
from neurolab_ro.plots.style import BLUE, GREY, Style

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster

NORMAL_QUANTILE = 1.96
"""A normal variable is within this many standard deviations of its mean 95% of the time."""

CHANCE_BAND: Style = {"color": GREY, "alpha": 0.2, "linewidth": 0}

PANEL_HEIGHT = 1.8
MARGIN_HEIGHT = 0.6
"""A stack of correlograms has this many inches for each, and a margin for the labels under the last."""


def correlogram(r: ArrayLike, rows: int, ax: Axes | None = None, first: int = 1) -> Figure:
    """Draw a bar for each correlation in `r`, which begins at lag 0. The bars begin at the lag `first`.

    `rows` is the number of samples from which the correlations were estimated. Those of white noise have a
    standard deviation of about 1/√rows, so 95% of them stay in the grey band, which is ±1.96/√rows.
    """
    figure, ax = figure_and_axes(ax)
    r = np.asarray(r)
    band = NORMAL_QUANTILE / np.sqrt(rows)
    ax.axhspan(-band, band, **CHANCE_BAND)
    lags = np.arange(first, len(r))
    ax.bar(lags, r[first:], width=0.5, color=BLUE)
    ax.set_xlabel("lag")
    use_integer_ticks(ax.xaxis)
    return figure


def residual_correlations(model: "Forecaster", output: int = 0) -> Figure:
    """Draw how a fitted forecaster's one-step test errors correlate with their own past and with each input.

    A bar far outside the band is a pattern that the model has not learned. `output` is the column of y.
    """
    verdict = model.verdict_
    input_names = model.record_.inputs.labels("u")
    panel_count = 1 + len(input_names)
    height = MARGIN_HEIGHT + PANEL_HEIGHT * panel_count
    figure, axes = panels(panel_count, size=(FIGURE_WIDTH, height), squeeze=False, sharex=True)
    error_ax, *input_axes = axes[:, 0]

    correlogram(verdict.autocorrelation[:, output], verdict.residuals, error_ax)
    error_ax.set_ylabel("correlation with\nthe errors")
    cross_correlations = verdict.cross_correlation[:, output].T  # There is a row for each input.
    for ax, name, r in zip(input_axes, input_names, cross_correlations, strict=False):
        correlogram(r, verdict.residuals, ax, first=0)
        ax.set_ylabel(f"correlation with\n{escape_label(name)}")
    for ax in axes.flat:
        ax.label_outer()
    return figure
