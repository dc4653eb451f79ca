"""Draw a model's outputs against their targets, which lie on the line y = x if the model is perfect."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import linregress

from neurolab_ro.plots.figures import escape_label, figure_and_axes, panels
from neurolab_ro.plots.geometry import limits_with_margin
from neurolab_ro.plots.style import BLUE, NEAR_BLACK, SAMPLE_DOTS, THIN_LINE
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

PANEL_SIDE = 3.8
"""Each panel is a square with sides of so many inches, so that the line y = x is its diagonal."""


def regression(targets: Any, outputs: Any, ax: Axes | None = None) -> Figure:
    """Draw the outputs against the targets, with their least-squares line, the line y = x and R.

    R is the correlation of the two. It stays 1 if every output is off by the same amount or factor, so look
    at the line too. Several columns are pooled.

    `targets` and `outputs` may be dicts with the same keys, such as "training", "validation" and "test".
    Each part then gets a panel, and all the panels have one scale.
    """
    pairs = _check_parts(targets, outputs)
    if len(pairs) == 1:
        figure, only_ax = figure_and_axes(ax, (PANEL_SIDE, PANEL_SIDE))
        axes = [only_ax]
    elif ax is None:
        figure, axes = panels(1, len(pairs), (PANEL_SIDE * len(pairs), PANEL_SIDE))
    else:
        raise InputError("Several parts need a panel each. Leave ax out, or draw one part in each call.")

    limits = limits_with_margin(np.hstack(list(pairs.values())))
    for part_ax, (name, (d, y)) in zip(axes, pairs.items(), strict=True):
        part_ax.plot(d, y, "o", **SAMPLE_DOTS)
        part_ax.plot(limits, limits, ":", color=NEAR_BLACK, linewidth=THIN_LINE, label="y = x")
        finding = _draw_fit(part_ax, d, y)
        title = f"{escape_label(name)}: {finding}" if name != "" else finding
        part_ax.set(xlabel="target", ylabel="output", xlim=limits, ylim=limits, title=title)
        part_ax.legend(loc="upper left", frameon=False)
    return figure


def _check_parts(targets: Any, outputs: Any) -> dict[Any, Array]:
    """Return each part by its name, as an array with a row of targets and a row of outputs."""
    target_parts = targets if isinstance(targets, Mapping) else {"": targets}
    output_parts = outputs if isinstance(outputs, Mapping) else {"": outputs}
    if not target_parts or target_parts.keys() != output_parts.keys():
        raise InputError("targets and outputs must be two arrays, or two dicts that name the same parts.")
    pairs = {}
    for name in target_parts:
        d = check_table(f"{name} targets".strip(), target_parts[name])
        y = check_table(f"{name} outputs".strip(), output_parts[name])
        if d.shape != y.shape or d.size == 0:
            raise InputError(
                f"The targets have shape {d.shape}, and the outputs {y.shape}. Give one output for each "
                "target, and at least one."
            )
        pairs[name] = np.array([d.ravel(), y.ravel()])
    return pairs


def _draw_fit(ax: Axes, d: Array, y: Array) -> str:
    """Draw the least-squares line, and return the words that give R or say why there is none."""
    if np.ptp(d) == 0:
        return "constant targets, no R"
    if np.ptp(y) == 0:
        return "constant outputs, no R"
    fit = linregress(d, y)
    ends = np.array([d.min(), d.max()])
    sign = "-" if fit.intercept < 0 else "+"
    equation = f"y = {fit.slope:.3g}·x {sign} {abs(fit.intercept):.3g}".replace("-", "−")
    ax.plot(ends, fit.slope * ends + fit.intercept, color=BLUE, label=equation)
    return f"R = {fit.rvalue:.4f}"
