"""A NARX network as a block diagram, in open and in closed loop."""

from textwrap import fill, shorten
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from neurolab_ro.plots.display import BLUE, GREEN, INK, ORANGE, RED, canvas, literal

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster

Point = tuple[float, float]


def architecture(model: "Forecaster", closed: bool = False, ax: Axes | None = None) -> Figure:
    """A model's leading network. In open loop its delay line holds measured outputs; if `closed`, its own."""
    from neurolab_ro.forecast.lag_notation import format_lags

    figure, ax = canvas(ax, size=(7, 2.7))
    member, record = model.leader_, model.record_
    y, u = (
        _names(columns.labels(symbol)) for columns, symbol in ((record.outputs, "y"), (record.inputs, "u"))
    )
    lines = [(1.0, member.u_lags, u), (-0.2, member.y_lags, y)] if u else [(0.4, member.y_lags, y)]
    for height, lags, name in lines:
        _box(ax, (2.4, height), f"delay line\n{shorten(format_lags(lags), 16, placeholder=' …')}", ORANGE)
        _arrow(ax, [(3.3, height), (3.7, height), (3.7, 0.4), (4.3, 0.4) if member.hidden else (6.8, 0.4)])
        if not closed or height == 1:
            ax.text(0.8, height, name if height == 1 else f"measured\n{name}", ha="right", va="center")
            _arrow(ax, [(0.9, height), (1.5, height)])
    if member.hidden:
        layer = next(view for view in member.network.layers if hasattr(view, "neuron") and not view.frozen)
        memory = any(place.layout.memory for place in member.network.wiring.places[2:])
        neuron = fill(layer.neuron.name.replace("_", " ") + ", with memory" * memory, 14)
        _box(ax, (5.2, 0.4), f"{member.hidden} hidden\n{literal(neuron)}", BLUE)
        _arrow(ax, [(6.1, 0.4), (6.8, 0.4)])
    if member.network.wiring.bypass:
        _arrow(ax, [(3.95, 0.4), (3.95, 1.35), (7.7, 1.35), (7.7, 0.85)])
        ax.text(5.8, 1.42, "linear bypass", ha="center", va="bottom", size=9)
    _box(ax, (7.7, 0.4), f"{record.outputs.count} output\nlinear", GREEN)
    _arrow(ax, [(8.6, 0.4), (9.5, 0.4)])
    ax.text(9.6, 0.4, f"predicted\n{y}", va="center")
    if closed:
        fed = lines[-1][0]
        _arrow(ax, [(9, 0.4), (9, -1), (1, -1), (1, fed), (1.5, fed)], RED)
        ax.text(5.2, -0.93, "feedback", color=RED, ha="center", va="bottom", size=9)
    ax.set_title("Closed loop (parallel)" if closed else "Open loop (series-parallel)")
    ax.set(xlim=(-1, 11.3), ylim=(-1.2, 1.9))
    ax.axis("off")
    return figure


def _names(labels: list[str]) -> str:
    text = ", ".join(labels)
    return literal(fill(text, 12, max_lines=2, placeholder="…")) if text else ""


def _box(ax: Axes, centre: Point, text: str, colour: str) -> None:
    corner = (centre[0] - 0.8, centre[1] - 0.35)
    ax.add_patch(
        FancyBboxPatch(corner, 1.6, 0.7, boxstyle="round,pad=0.1", facecolor=(colour, 0.2), edgecolor=colour)
    )
    ax.text(*centre, text, ha="center", va="center", size=9)


def _arrow(ax: Axes, points: list[Point], colour: str = INK) -> None:
    ax.plot(*zip(*points[:-1], strict=True), color=colour, linewidth=1)
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1}
    ax.annotate("", points[-1], points[-2], arrowprops=style)
