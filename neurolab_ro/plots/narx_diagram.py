"""Draw a NARX network as a block diagram, in open or in closed loop.

From left to right, the blocks are the delay lines, the hidden layer and the output layer. The constants
below are positions and lengths in the coordinates of the axes.
"""

from textwrap import fill, shorten
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.forecast.lag_notation import format_lags
from neurolab_ro.plots.figures import escape_label, figure_and_axes
from neurolab_ro.plots.network_diagrams import layout_of
from neurolab_ro.plots.style import BLUE, GREEN, NEAR_BLACK, ORANGE, RED

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster
    from neurolab_ro.forecast.member import Member

FIGURE_SIZE = (7, 2.7)
X_LIMITS = (-1, 11.3)
Y_LIMITS = (-1.2, 1.9)

SOURCE_X = 0.9
FEEDBACK_RETURN_X = 1.0
DELAY_X = 2.4
JUNCTION_X = 3.7
BYPASS_START_X = 3.95
HIDDEN_X = 5.2
BYPASS_LABEL_X = 5.8
OUTPUT_X = 7.7
FEEDBACK_START_X = 9.0
PREDICTION_X = 9.5
"""These are the horizontal positions, from left to right. That of a box is its centre."""

BYPASS_Y = 1.35
UPPER_DELAY_Y = 1.0
MAIN_Y = 0.4
LOWER_DELAY_Y = -0.2
FEEDBACK_Y = -1.0
"""These are the heights, from the top down. The layers are on the main line, and so is a lone delay line."""

BOX_HALF_WIDTH = 0.9
BOX_HALF_HEIGHT = 0.45
BOX_ROUNDING = 0.1
BOX_OPACITY = 0.2
"""A box is a tinted rectangle with rounded corners."""

GAP_BESIDE_ARROW = 0.1
GAP_ABOVE_ARROW = 0.07
FONT_SIZE = 9
"""A label stands a little away from its arrow."""

SIGNAL_NAME_WIDTH = 12
NEURON_NAME_WIDTH = 14
LAG_LIST_WIDTH = 16
"""A line of each kind of text has room for this many characters."""

Point = tuple[float, float]


def architecture(model: "Forecaster", closed: bool = False, ax: Axes | None = None) -> Figure:
    """Draw the leading network of a fitted forecaster as a block diagram.

    In open loop, the delay line of y holds measured outputs. If `closed`, it holds the network's own.
    """
    member = model.leader_
    output_names = _wrap_names(model.record_.outputs.labels("y"))
    input_names = _wrap_names(model.record_.inputs.labels("u"))
    figure, ax = figure_and_axes(ax, FIGURE_SIZE)

    first_layer_x = HIDDEN_X if member.hidden else OUTPUT_X
    if input_names:
        _draw_delay_line(ax, UPPER_DELAY_Y, format_lags(member.u_lags), first_layer_x)
        _draw_source(ax, UPPER_DELAY_Y, input_names)
    y_delay_height = LOWER_DELAY_Y if input_names else MAIN_Y
    _draw_delay_line(ax, y_delay_height, format_lags(member.y_lags), first_layer_x)
    if not closed:
        _draw_source(ax, y_delay_height, f"measured\n{output_names}")

    if member.hidden:
        _draw_hidden_layer(ax, member)
    if member.network.wiring.bypass:
        _draw_bypass(ax)
    _draw_output_layer(ax, model.record_.outputs.count, output_names)
    if closed:
        _draw_feedback(ax, y_delay_height)

    ax.set_title("Closed loop (parallel)" if closed else "Open loop (series-parallel)")
    ax.set(xlim=X_LIMITS, ylim=Y_LIMITS)
    ax.set_axis_off()
    return figure


def _wrap_names(names: list[str]) -> str:
    """Return the names of some signals on at most two short lines. With no names, the text is empty."""
    text = fill(", ".join(names), SIGNAL_NAME_WIDTH, max_lines=2, placeholder="…")
    return escape_label(text)


def _draw_source(ax: Axes, height: float, name: str) -> None:
    """Draw a signal's name, with an arrow into its delay line."""
    ax.text(SOURCE_X - GAP_BESIDE_ARROW, height, name, ha="right", va="center")
    _draw_arrow(ax, [(SOURCE_X, height), (DELAY_X - BOX_HALF_WIDTH, height)])


def _draw_delay_line(ax: Axes, height: float, lags: str, first_layer_x: float) -> None:
    """Draw a delay line, with an arrow that joins the main line and enters the first layer."""
    short_lags = shorten(lags, LAG_LIST_WIDTH, placeholder=" …")
    _draw_box(ax, DELAY_X, height, f"delay line\n{short_lags}", ORANGE)
    route = [
        (DELAY_X + BOX_HALF_WIDTH, height),
        (JUNCTION_X, height),
        (JUNCTION_X, MAIN_Y),
        (first_layer_x - BOX_HALF_WIDTH, MAIN_Y),
    ]
    _draw_arrow(ax, route)


def _draw_hidden_layer(ax: Axes, member: "Member") -> None:
    """Draw the first hidden layer that has weights, and an arrow into the output layer.

    The layer is named by its neuron, or by its class if it has none.
    """
    layers_with_weights = [layer for layer in member.hidden_layers if layout_of(layer).parameters]
    layer = layers_with_weights[0] if layers_with_weights else member.hidden_layers[0]
    description = type(layer.description).__name__
    if isinstance(getattr(layer, "neuron", None), Neuron):
        description = layer.neuron.name.replace("_", " ")
    if len(layers_with_weights) > 1:
        description += f" + {len(layers_with_weights) - 1} more"
    if member.has_memory:
        description += ", with memory"
    description = escape_label(fill(description, NEURON_NAME_WIDTH))
    _draw_box(ax, HIDDEN_X, MAIN_Y, f"{member.hidden} hidden\n{description}", BLUE)
    _draw_arrow(ax, [(HIDDEN_X + BOX_HALF_WIDTH, MAIN_Y), (OUTPUT_X - BOX_HALF_WIDTH, MAIN_Y)])


def _draw_bypass(ax: Axes) -> None:
    """Draw an arrow that passes over the hidden layer and enters the output layer from above."""
    route = [
        (BYPASS_START_X, MAIN_Y),
        (BYPASS_START_X, BYPASS_Y),
        (OUTPUT_X, BYPASS_Y),
        (OUTPUT_X, MAIN_Y + BOX_HALF_HEIGHT),
    ]
    _draw_arrow(ax, route)
    label_height = BYPASS_Y + GAP_ABOVE_ARROW
    ax.text(BYPASS_LABEL_X, label_height, "linear bypass", ha="center", va="bottom", size=FONT_SIZE)


def _draw_output_layer(ax: Axes, output_count: int, output_names: str) -> None:
    _draw_box(ax, OUTPUT_X, MAIN_Y, f"{output_count} output\nlinear", GREEN)
    _draw_arrow(ax, [(OUTPUT_X + BOX_HALF_WIDTH, MAIN_Y), (PREDICTION_X, MAIN_Y)])
    ax.text(PREDICTION_X + GAP_BESIDE_ARROW, MAIN_Y, f"predicted\n{output_names}", va="center")


def _draw_feedback(ax: Axes, delay_line_height: float) -> None:
    """Draw an arrow from the prediction, under the network, and back into the delay line of y."""
    route = [
        (FEEDBACK_START_X, MAIN_Y),
        (FEEDBACK_START_X, FEEDBACK_Y),
        (FEEDBACK_RETURN_X, FEEDBACK_Y),
        (FEEDBACK_RETURN_X, delay_line_height),
        (DELAY_X - BOX_HALF_WIDTH, delay_line_height),
    ]
    _draw_arrow(ax, route, RED)
    label_height = FEEDBACK_Y + GAP_ABOVE_ARROW
    ax.text(HIDDEN_X, label_height, "feedback", color=RED, ha="center", va="bottom", size=FONT_SIZE)


def _draw_box(ax: Axes, x: float, y: float, text: str, colour: str) -> None:
    """Draw a box that is centred on (x, y), with the text inside it."""
    # matplotlib adds the rounding around the rectangle that it is given.
    half_width = BOX_HALF_WIDTH - BOX_ROUNDING
    half_height = BOX_HALF_HEIGHT - BOX_ROUNDING
    box = FancyBboxPatch(
        (x - half_width, y - half_height),
        width=2 * half_width,
        height=2 * half_height,
        boxstyle=f"round,pad={BOX_ROUNDING}",
        facecolor=(colour, BOX_OPACITY),
        edgecolor=colour,
    )
    ax.add_patch(box)
    ax.text(x, y, text, ha="center", va="center", size=FONT_SIZE)


def _draw_arrow(ax: Axes, route: list[Point], colour: str = NEAR_BLACK) -> None:
    """Draw a line through the points of the route. Its last segment is an arrow."""
    x, y = zip(*route[:-1], strict=True)
    ax.plot(x, y, color=colour, linewidth=1)
    arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1}
    ax.annotate("", xy=route[-1], xytext=route[-2], arrowprops=arrow)
