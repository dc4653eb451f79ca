"""Make figures and axes in the library's style, and label them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from threading import RLock
from typing import Any, cast

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neurolab_ro.plots.style import COLOURS, EXTRA_COLOURS, Style

Size = tuple[float, float]
"""A size is a width and a height in inches."""

FIGURE_WIDTH = 7.0
FIGURE_HEIGHT = 3.8
"""A figure with one panel has this size."""

PANEL_WIDTH = 3.7
PANEL_HEIGHT = 2.9
LABEL_HEIGHT = 0.5
"""A grid has this much room for each panel, and some more for the labels under its last row."""

LEGEND_ABOVE: Style = {
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "frameon": False,
    "ncols": 5,
    "borderaxespad": 0.2,
    "columnspacing": 1.0,
    "handlelength": 1.2,
    "handletextpad": 0.4,
}
"""A legend above the axes is tightly spaced, so that five names fit on one line."""

_is_off_screen = ContextVar("is_off_screen", default=False)
_off_screen_lock = RLock()


@contextmanager
def off_screen() -> Iterator[None]:
    """Let `panels` make figures that pyplot never learns of, so that no window opens and no cell shows them.

    Any thread may do this. Threads take turns, because matplotlib cannot draw in two of them at once.
    """
    token = _is_off_screen.set(True)
    try:
        with _off_screen_lock:
            yield
    finally:
        _is_off_screen.reset(token)


def panels(rows: int = 1, columns: int = 1, size: Size | None = None, **options: Any) -> Any:
    """Return a new figure and its axes in the library's style. A plot takes one of the axes as `ax`.

    The axes form a grid of `rows` by `columns`. `size` is the figure's width and height in inches, and by
    default it grows with the grid. Other options go to `plt.subplots`, whose result this is.
    """
    if size is None:
        size = _default_size(rows, columns)
    if _is_off_screen.get():
        figure = Figure(figsize=size, layout="constrained")
        FigureCanvasAgg(figure)  # The canvas attaches itself to the figure, and can measure its text.
        axes = figure.subplots(rows, columns, **options)
    else:
        figure, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", **options)
    for ax in figure.axes:
        ax.set_prop_cycle(color=COLOURS + EXTRA_COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
    _display_once(figure)
    return figure, axes


def _default_size(rows: int, columns: int) -> Size:
    if rows == 1 and columns == 1:
        return FIGURE_WIDTH, FIGURE_HEIGHT
    width = max(FIGURE_WIDTH, PANEL_WIDTH * columns)
    height = LABEL_HEIGHT + PANEL_HEIGHT * rows
    return width, height


def figure_and_axes(ax: Axes | None, size: Size | None = None) -> tuple[Figure, Axes]:
    """Return the given axes with their figure. If `ax` is None, make a figure of this size with one panel."""
    if ax is None:
        return panels(size=size)
    if isinstance(ax.figure, Figure):  # It may be a SubFigure, which a notebook does not display.
        _display_once(ax.figure)
    return cast(Figure, ax.figure), ax


def _display_once(figure: Figure) -> None:
    """Keep a notebook from displaying the figure twice: as a cell's value, and as a figure that is open.

    IPython calls an object's `_repr_mimebundle_` whenever it displays it. Ours adds nothing to the picture,
    and closes the figure. Scripts never call it, so `plt.show()` finds the figure open.
    """
    vars(figure)["_repr_mimebundle_"] = partial(close_if_inline, figure)


def close_if_inline(figure: Figure, **_options: Any) -> None:
    """Close a figure that a notebook would draw as an image. One in a window or a widget stays open."""
    if "inline" in plt.get_backend():
        plt.close(figure)


def escape_label(value: object) -> str:
    """Return a user's text in a form that matplotlib shows as it is.

    Otherwise a dollar sign would start a formula, and a leading underscore would hide a legend's entry.
    """
    text = str(value).replace("$", r"\$")
    if text.startswith("_"):
        return f" {text}"
    return text


def legend_above(ax: Axes) -> None:
    """Put the legend above the axes, where it covers no data."""
    ax.legend(**LEGEND_ABOVE)
    # The factor of large values, such as 1e7, moves left, since it would lie under the legend's first entry.
    ax.yaxis.get_offset_text().set_horizontalalignment("right")


def use_integer_ticks(axis: Axis, **options: Any) -> None:
    """Put the ticks of an axis at whole numbers only. The options go to matplotlib's `MaxNLocator`."""
    axis.set_major_locator(MaxNLocator(integer=True, **options))
