"""The plots, colours and boxes that the views share."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, Div, LinearColorMapper, Pane, UIElement
from bokeh.palettes import interp_palette
from bokeh.plotting import figure

from neurolab_ro.plots.geometry import Grid
from neurolab_ro.plots.style import BLUE, ORANGE
from neurolab_ro.utils.types import Array

LEVELS = 255
"""A picture is sent with one byte a pixel. The byte 0 is transparent, and the others are this many levels."""
TRANSPARENT = "#00000000"
SIGNED_COLOURS = (BLUE, "#FFFFFF", ORANGE)
"""Negative values are blue and positive ones orange, in every view."""
DOT_COLOURS = interp_palette(SIGNED_COLOURS, 33)
"""A sample takes one of these colours, by its target between −1 and +1."""
GREYS = ("#FFFFFF", "#000000")
LABEL_SIZE = "13px"
LARGE_LABELS = """
    @media (min-width: 1700px) {
        :host {
            --bk-text-font-size: 17px;
            --bk-major-label-text-font-size: 17px;
            --bk-axis-label-text-font-size: 17px;
            --bk-label-text-font-size: 17px;
        }
    }
"""
"""On a wide screen, titles, ticks, axis labels and legends grow with the rest of the page's text."""


def new_plot(title: str | None = None, aspect: float = 1, axes: bool = True, **options: Any) -> figure:
    """Return an empty plot that fills the width of its place, and is `aspect` times as wide as it is high.

    Give it fixed ranges, and change them seldom. Each change makes Bokeh measure the axes again.
    """
    plot = figure(title=title, tools="", toolbar_location=None, **options)
    plot.sizing_mode = "stretch_width"
    plot.height = None
    plot.styles = {"aspect-ratio": str(aspect), "width": "100%"}
    plot.stylesheets = [LARGE_LABELS]
    plot.axis.minor_tick_line_color = None
    plot.grid.visible = False
    plot.axis.visible = axes
    plot.axis.axis_label_text_font_style = "normal"
    plot.axis.major_label_text_font_size = LABEL_SIZE
    return plot


def doubled_end(first_end: float, reached: float) -> float:
    """Return the end of an axis that doubles whenever a curve reaches it, and so changes seldom."""
    doublings = np.ceil(np.log2(max(reached / first_end, 1)))
    return first_end * 2**doublings


def empty_source(*columns: str) -> ColumnDataSource:
    """Return a source of data that has these columns and no rows."""
    return ColumnDataSource({name: [] for name in columns})


def side_by_side(*children: UIElement) -> Pane:
    """Return a row of boxes or controls, which wraps where the window is too narrow."""
    styles = {"display": "flex", "flex-wrap": "wrap", "align-items": "center", "font-size": "inherit"}
    return Pane(elements=list(children), styles=styles)


def box(*children: UIElement, share: float = 1) -> Pane:
    """Return these things one under another, in a box that takes `share` parts of the width of its row.

    It is a Pane, which the browser lays out. In a Row or a Column, Bokeh would measure every plot on the page
    again whenever a text changes, and that takes longer than drawing a frame.
    """
    styles = {
        "flex": f"{share} 1 0",
        "min-width": "200px",
        "align-self": "flex-start",
        "font-size": "inherit",
    }
    return Pane(elements=list(children), styles=styles)


def plain_text(name: str, text: str = "", **styles: str) -> Div:
    """Return a paragraph that shows its text letter for letter, and never reads it as HTML."""
    css = {key.replace("_", "-"): value for key, value in styles.items()}
    css = {"white-space": "pre-wrap", "font-size": "inherit"} | css
    return Div(name=name, text=text, render_as_text=True, disable_math=True, styles=css)


def add_pictures(
    plot: figure, colours: tuple[str, ...] = SIGNED_COLOURS, alpha: float = 1
) -> ColumnDataSource:
    """Let the plot show pictures, and return their source.

    A row of the source has an `image` from `to_picture`, its lower left corner `x`, `y`, and its `width`
    and `height`. The first row of an image is drawn at the bottom.
    """
    source = empty_source("image", "x", "y", "width", "height")
    palette = [TRANSPARENT, *interp_palette(colours, LEVELS)]
    mapper = LinearColorMapper(palette=palette, low=0, high=LEVELS + 1)
    plot.image("image", "x", "y", "width", "height", source=source, color_mapper=mapper, global_alpha=alpha)
    return source


def pixel_centres(limit: float, side: int) -> Array:
    """Return the centres of the pixels in a square picture from −limit to limit, row by row from below."""
    centres = limit * ((2 * np.arange(side) + 1) / side - 1)
    return Grid.from_axes(centres, centres).points()


def to_picture(values: Array, low: float = -1, high: float = 1) -> np.ndarray:
    """Return a table of values as a picture, whose colours run from `low` to `high`. NaN is transparent."""
    shares = np.clip((values - low) / (high - low), 0, 1)
    levels = 1 + np.round(shares * (LEVELS - 1))
    return np.nan_to_num(levels).astype(np.uint8)


def one_picture(picture: np.ndarray, x: float, y: float, width: float, height: float) -> dict[str, Any]:
    """Return the frame's entry for a source from `add_pictures` that shows a single picture."""
    return {"data": {"image": [picture], "x": [x], "y": [y], "width": [width], "height": [height]}}
