"""Draw a network as a block for each layer, from top to bottom, with arrows for the signals between them."""

import textwrap
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from neurolab_ro.core.layer import Identity
from neurolab_ro.core.network import Network
from neurolab_ro.engine.place import Place
from neurolab_ro.plots.figures import Size, escape_label, figure_and_axes
from neurolab_ro.plots.graph_layout import draw_edges, lay_out
from neurolab_ro.plots.style import BLUE, GREY, ORANGE, tint
from neurolab_ro.utils.types import Shape

FONT_SIZE = 9
CHARACTER_WIDTH = 0.072
LINE_HEIGHT = 0.17
"""At that size, an average character takes no more than so many inches."""
LINE_CHARACTERS = 48
"""A longer description is wrapped."""
PADDING = 0.08
ROW_GAP = 0.26
MARGIN = 0.1
"""These are inches."""


class _Block(NamedTuple):
    """A box's lines of text, its colour, and the names of the boxes from which it takes its input."""

    lines: list[str]
    colour: str
    sources: list[str]

    @property
    def size(self) -> Size:
        width = CHARACTER_WIDTH * max(map(len, self.lines))
        return width + 2 * PADDING, LINE_HEIGHT * len(self.lines) + PADDING


def block_diagram(net: Network, ax: Axes | None) -> Figure:
    """Draw each layer with its position in `net.layers`, its output's shape and its number of weights."""
    blocks = _blocks(net)
    on_their_sides = {name: block.size[::-1] for name, block in blocks.items()}
    sources = {name: block.sources for name, block in blocks.items()}
    layout = lay_out(on_their_sides, sources, ROW_GAP).downward(on_their_sides)
    width = layout.size[0] + 2 * MARGIN
    height = layout.size[1] + 2 * MARGIN
    shrinkage = 1.0 if ax is None else _shrinkage(ax, (width, height))

    figure, ax = figure_and_axes(ax, (width, height))
    draw_edges(ax, layout, is_downward=True)
    for name, block in blocks.items():
        left, bottom = layout.corners[name]
        box = Rectangle((left, bottom), *block.size, facecolor=tint(block.colour), edgecolor=block.colour)
        ax.add_patch(box)
        text = escape_label("\n".join(block.lines))
        x, y = box.get_center()
        ax.text(x, y, text, ha="center", va="center", fontsize=FONT_SIZE * shrinkage)
    ax.set(xlim=(-MARGIN, width - MARGIN), ylim=(-MARGIN, height - MARGIN))
    ax.set_axis_off()
    return figure


def _shrinkage(ax: Axes, size: Size) -> float:
    """Return the factor by which a diagram of this size must shrink to fit the axes."""
    room = ax.get_window_extent().transformed(ax.figure.dpi_scale_trans.inverted())
    return min(1.0, room.width / size[0], room.height / size[1])


def _blocks(net: Network) -> dict[str, _Block]:
    """Return the input, the layers and the output. A shortcut gets no block, and so is just an arrow."""
    blocks = {"input": _Block([f"input {net.input_shape}"], BLUE, [])}
    signals = [(net.wiring.input, ["input"])]
    for position, place in enumerate(net.wiring.places):
        sources = _writers(signals, place.signals["x"].where)
        if type(place.layer) is not Identity:
            name = f"layer {position}"
            blocks[name] = _Block(_describe(net, position), ORANGE if place.parameters else GREY, sources)
            sources = [name]
        signals.append((place.signals["y"].where, sources))
    lines = [f"output {net.output_shape}", f"{_weights(net.wiring.exists.sum())} in all"]
    blocks["output"] = _Block(lines, BLUE, _writers(signals, net.wiring.output))
    return blocks


def _writers(signals: list[tuple[slice, list[str]]], read: slice) -> list[str]:
    """Return the blocks whose outputs lie within this run of the network's signals."""
    within = [names for where, names in signals if read.start <= where.start < read.stop]
    return list(dict.fromkeys(name for names in within for name in names))


def _describe(net: Network, position: int) -> list[str]:
    """Return the lines of a layer's block: what it is, what it gives, and what it remembers."""
    place = net.wiring.places[position]
    facts = [f"→ {_output_shape(place)}"]
    if place.parameters:
        count = sum(net.wiring.exists[span.where].sum() for span in place.parameters.values())
        facts.append(_weights(count) + (", frozen" if place.frozen else ""))
    lines = [*textwrap.wrap(f"{position}: {place.layer!r}", LINE_CHARACTERS, max_lines=2), ", ".join(facts)]
    if place.feeds_back:
        signals = [(other.signals["y"].where, [str(k)]) for k, other in enumerate(net.wiring.places)]
        lines.append(
            f"z⁻¹: remembers the output of layer {' and '.join(_writers(signals, place.remembered))}"
        )
    elif place.layout.memory and place.layout.memory.depth:
        lines.append("z⁻¹: has memory")
    return lines


def _output_shape(place: Place) -> Shape:
    return place.layout.shape or (place.layout.outputs,)


def _weights(count: int) -> str:
    return "1 weight" if count == 1 else f"{count:,} weights"
