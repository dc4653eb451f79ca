"""Draw a model's outputs against their targets, which lie on the line y = x if the model is perfect."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.plots.figures import FIGURE_WIDTH, escape_label, figure_and_axes, panels
from neurolab_ro.plots.geometry import limits_with_margin
from neurolab_ro.plots.style import GREY, NEAR_BLACK, PART_COLOURS, SAMPLE_DOTS, THIN_LINE, Style
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

PANEL_SIDE = 3.8
"""Each panel is a square with sides of so many inches, so that the line y = x is its diagonal."""

PARTS_IN_A_SQUARE = 4
"""This many parts are drawn two by two, which fits a page. Any other number is drawn in one row."""

MAX_VECTOR_DOTS = 1000
"""More dots than this are stored as pixels in an SVG or PDF file, which would otherwise grow with each."""


def regression(targets: Any, outputs: Any, ax: Axes | None = None) -> Figure:
    """Draw the outputs against the targets, with their least-squares line, the line y = x and R.

    R is the correlation of the two. It stays 1 if every output is off by the same amount or factor, so look
    at the line too. Several columns are pooled.

    `targets` and `outputs` may be dicts with the same keys, such as "training", "validation" and "test".
    Each part then gets a panel, and all the panels have one scale.
    """
    pairs = _check_parts(targets, outputs)
    figure, axes = _panel_for_each(len(pairs), ax)
    limits = limits_with_margin(np.hstack(list(pairs.values())))
    for part_ax, (name, (d, y)) in zip(axes, pairs.items(), strict=True):
        dots: Style = SAMPLE_DOTS | {"color": PART_COLOURS.get(name, GREY)}
        part_ax.plot(d, y, "o", rasterized=len(d) > MAX_VECTOR_DOTS, **dots)
        part_ax.plot(limits, limits, ":", color=NEAR_BLACK, linewidth=THIN_LINE, label="y = x")
        finding = _draw_fit(part_ax, d, y)
        title = f"{escape_label(name)}: {finding}" if name != "" else finding
        part_ax.set(xlabel="target", ylabel="output", xlim=limits, ylim=limits)
        part_ax.set_title(title, y=1)  # With no height given, matplotlib would spend time in finding one.
        part_ax.legend(loc="upper left", frameon=False)
        if len(pairs) == PARTS_IN_A_SQUARE:
            part_ax.label_outer()
    return figure


def _panel_for_each(part_count: int, ax: Axes | None) -> tuple[Figure, list[Axes]]:
    """Return a figure, and a square panel for each part."""
    if part_count == 1:
        figure, ax = figure_and_axes(ax, (PANEL_SIDE, PANEL_SIDE))
        return figure, [ax]
    if ax is not None:
        raise InputError("Several parts need a panel each. Leave ax out, or draw one part in each call.")
    if part_count == PARTS_IN_A_SQUARE:
        figure, axes = panels(2, 2, (FIGURE_WIDTH, FIGURE_WIDTH), sharex=True, sharey=True)
    else:
        figure, axes = panels(1, part_count, (PANEL_SIDE * part_count, PANEL_SIDE))
    return figure, list(axes.flat)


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
    # Both are scaled to a range of 1, so that their squares can neither overflow nor vanish.
    scaled_d = d / np.ptp(d)
    scaled_y = y / np.ptp(y)
    r = np.corrcoef(scaled_d, scaled_y)[0, 1]
    slope = r * (scaled_y.std() / scaled_d.std()) * (np.ptp(y) / np.ptp(d))
    intercept = y.mean() - slope * d.mean()

    ends = np.array([d.min(), d.max()])
    sign = "-" if intercept < 0 else "+"
    equation = f"y = {slope:.3g}·x {sign} {abs(intercept):.3g}".replace("-", "−")
    ax.plot(ends, slope * ends + intercept, color=NEAR_BLACK, label=equation)
    return f"R = {r:.4f}"
