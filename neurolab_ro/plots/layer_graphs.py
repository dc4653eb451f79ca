"""Draw a layer's equations as a graph, with the value and the gradient of every array.

One unit of the axes is an inch, so each box can be sized to fit its text.
"""

import textwrap
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Patch
from numpy.typing import ArrayLike

from neurolab_ro.plots.figures import Size, escape_label, panels
from neurolab_ro.plots.graph_layout import draw_edges, lay_out
from neurolab_ro.plots.style import BLUE, GREEN, GREY, NEAR_BLACK, ORANGE, PURPLE, Style, signed_colours, tint
from neurolab_ro.tracing.layer_table import LayerTrace, Step, as_lines, as_matrix, is_small
from neurolab_ro.tracing.layer_trace import trace_layer
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MAX_BOXES = 120
"""More boxes than this make a figure too large to read."""

TEXT: Style = {
    "family": "DejaVu Sans Mono",
    "fontsize": 8,
    "va": "center",
    "ha": "center",
    "parse_math": False,
}
CHARACTER_WIDTH = 0.07
LINE_HEIGHT = 0.15
"""A character of that font takes so many inches."""
TITLE_CHARACTERS = 22
"""A longer equation is wrapped."""

PADDING = 0.06
COLUMN_GAP = 0.36
MARGIN = 0.15
HEADING_HEIGHT = 0.6
MIN_FIGURE_WIDTH = 7.0
HEAT_MAP_WIDTH = 0.9
HEAT_MAP_GAP = 0.03
HEAT_MAP_LINES = 4
"""These are inches, but for the height of a heat map, which is that of so many lines."""

BOX_STYLES: dict[str, Style] = {
    "input": {"facecolor": tint(BLUE), "edgecolor": BLUE},
    "parameter": {"facecolor": tint(ORANGE), "edgecolor": ORANGE},
    "state": {"facecolor": tint(GREEN), "edgecolor": GREEN},
    "target": {"facecolor": tint(PURPLE), "edgecolor": PURPLE},
    "constant": {"facecolor": tint(GREY), "edgecolor": GREY, "linestyle": "--"},
    "computed": {"facecolor": "white", "edgecolor": GREY},
    "result": {"facecolor": "white", "edgecolor": NEAR_BLACK, "linewidth": 1.8},
}
SHAPE_COLOUR = "#555555"
GRADIENT_COLOUR = "#A83A00"
"""These are darker than `GREY` and `RED`, since small text needs more contrast than a line does."""


class _Line(NamedTuple):
    """A line of a box: some text, or else a heat map."""

    text: str = ""
    colour: str = NEAR_BLACK
    weight: str = "normal"
    heat_map: Array | None = None

    @property
    def size(self) -> Size:
        if self.heat_map is not None:
            return HEAT_MAP_WIDTH, HEAT_MAP_LINES * LINE_HEIGHT
        return len(self.text) * CHARACTER_WIDTH, LINE_HEIGHT


def layer_graph(part: Any, x: ArrayLike | None = None, d: ArrayLike | None = None, **options: Any) -> Figure:
    """Draw a layer's equations from left to right, with each array's value in black and its gradient in red.

    The arguments are those of `nl.trace_layer`, which gives the same numbers as a table. `part` is a network,
    a bare layer, a neuron, a loss, or that table itself. `x` is one sample, and `d` holds its targets.
    A large array is drawn as a heat map above its range, in which red is positive and blue is negative.
    """
    if isinstance(part, LayerTrace) != (x is None):
        raise InputError(
            "Give a layer or a network with one sample x, or else only a table from trace_layer."
        )
    table = part if x is None else trace_layer(part, x, d, **options)
    if len(table) > MAX_BOXES:
        raise InputError(
            f"{table.title} has {len(table)} steps, and at most {MAX_BOXES} can be drawn. Print the table "
            "that nl.trace_layer returns instead."
        )
    contents = {step.name: _contents(step) for step in table}
    sizes = {name: _box_size(lines) for name, lines in contents.items()}
    layout = lay_out(sizes, {step.name: step.operands for step in table}, COLUMN_GAP)

    figure, ax = _figure_in_inches(layout.size)
    draw_edges(ax, layout)
    for step in table:
        _draw_box(ax, layout.corners[step.name], contents[step.name], BOX_STYLES[step.kind])
    _draw_heading(ax, table)
    return figure


def _contents(step: Step) -> list[_Line]:
    """Return the lines of a step's box: its equation, its shape, its value and its gradient."""
    if step.kind == "constant" and step.formula:
        return [_Line(step.formula, weight="bold")]
    wrapped = textwrap.wrap(step.equation, TITLE_CHARACTERS, break_long_words=False)
    lines = [_Line(text, weight="bold") for text in wrapped]
    if not step.formula:
        lines.append(_Line(f"{step.kind} {step.value.shape}", SHAPE_COLOUR))
    elif step.value.shape:
        lines.append(_Line(f"shape {step.value.shape}", SHAPE_COLOUR))
    lines += _array_lines(step.value, NEAR_BLACK)
    if step.gradient is not None:
        lines.append(_Line(f"∂E/∂{step.name}", GRADIENT_COLOUR, "bold"))
        lines += _array_lines(step.gradient, GRADIENT_COLOUR)
    return lines


def _array_lines(array: Array, colour: str) -> list[_Line]:
    lines = [_Line(text, colour) for text in as_lines(array)]
    if is_small(array) or array.min() == array.max():
        return lines
    return [_Line(heat_map=_as_picture(array)), *lines]


def _as_picture(array: Array) -> Array:
    """Return an array as one matrix. The matrices of a stack, such as an image's channels, form a grid."""
    if array.ndim <= 2:
        return as_matrix(array)
    height, width = array.shape[-2:]
    matrices = array.reshape(-1, height, width)
    divisors = [number for number in range(1, len(matrices) + 1) if len(matrices) % number == 0]
    rows = max(number for number in divisors if number**2 <= len(matrices))
    return matrices.reshape(rows, -1, height, width).swapaxes(1, 2).reshape(rows * height, -1)


def _box_size(lines: list[_Line]) -> Size:
    widths, heights = zip(*(line.size for line in lines), strict=True)
    return max(widths) + 2 * PADDING, sum(heights) + 2 * PADDING


def _figure_in_inches(size: Size) -> tuple[Figure, Axes]:
    """Return a figure for a graph of this size and its heading. The axes fill it, and count inches."""
    width = max(size[0] + 2 * MARGIN, MIN_FIGURE_WIDTH)
    height = size[1] + 2 * MARGIN + HEADING_HEIGHT
    figure, ax = panels(size=(width, height))
    figure.set_layout_engine("none")
    ax.set_position((0, 0, 1, 1))
    ax.set(xlim=(-MARGIN, width - MARGIN), ylim=(-MARGIN, height - MARGIN))
    ax.set_axis_off()
    return figure, ax


def _draw_box(ax: Axes, corner: Array, lines: list[_Line], style: Style) -> None:
    """Draw a box from its lower left corner, and fill it with its lines from the top."""
    width, height = _box_size(lines)
    left, bottom = corner
    ax.add_patch(
        FancyBboxPatch((left, bottom), width, height, f"round,pad=0,rounding_size={PADDING}", **style)
    )
    middle = left + width / 2
    top = bottom + height - PADDING
    for line in lines:
        line_width, line_height = line.size
        if line.heat_map is None:
            ax.text(middle, top - line_height / 2, line.text, color=line.colour, weight=line.weight, **TEXT)
        else:
            extent = (middle - line_width / 2, middle + line_width / 2, top - line_height + HEAT_MAP_GAP, top)
            ax.imshow(line.heat_map, extent=extent, aspect="auto", zorder=2, **signed_colours(line.heat_map))
        top -= line_height


def _draw_heading(ax: Axes, table: LayerTrace) -> None:
    """Name the layer, and say what the colours mean."""
    kinds = {step.kind for step in table}
    handles = [Patch(label=kind, **style) for kind, style in BOX_STYLES.items() if kind in kinds]
    ax.legend(
        handles=handles,
        title=escape_label(table.title),
        loc="upper left",
        alignment="left",
        ncols=len(handles),
        frameon=False,
        fontsize="small",
    )
