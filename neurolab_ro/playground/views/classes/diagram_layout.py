"""Where everything stands in the diagram of the network, and what a click at some place has hit.

The diagram is WIDTH by HEIGHT units, measured from its lower left corner. Its first column holds all the
features, used or not. The hidden layers follow, and the output neuron comes last.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from neurolab_ro.playground.views.classes.choices import MAX_NEURONS
from neurolab_ro.utils.types import Array

TILE = 28
GAP = 5
"""A neuron's picture has this many pixels a side, and this many lie between two. A pixel is one unit."""
PITCH = TILE + GAP
TOP = MAX_NEURONS * PITCH
"""The first neuron of each column reaches up to this height."""
HEADING = 44
HEIGHT = TOP + HEADING
WIDTH = 620
LEFT = 80
RIGHT = WIDTH - 30
"""The first and the last column have their centres here, which leaves room for their labels."""
BUTTON_HEIGHT = TOP + 14
BUTTON_OFFSET = 12
BUTTON_SIZE = 19
"""Over each hidden layer, one button stands this far left of the centre, and one this far right."""
LINE_REACH = 3
"""A click picks a line that passes within this distance."""


class Tile(NamedTuple):
    """A feature or a neuron, by its column in the diagram and its row from the top."""

    column: int
    row: int


class LayerButton(NamedTuple):
    """The button that adds a neuron to a hidden layer, or takes one away."""

    layer: int
    change: Literal[-1, 1]


@dataclass(frozen=True)
class DiagramLayout:
    """The places in a diagram whose columns have so many tiles."""

    sizes: tuple[int, ...]

    def x(self, column: int) -> float:
        """Return where the centre of a column is."""
        return LEFT + (RIGHT - LEFT) * column / (len(self.sizes) - 1)

    @staticmethod
    def y(row: int) -> float:
        """Return where the centre of a row is."""
        return TOP - TILE / 2 - PITCH * row

    def tiles(self) -> list[Tile]:
        """Return all the tiles, column by column."""
        return [Tile(column, row) for column, size in enumerate(self.sizes) for row in range(size)]

    def buttons(self) -> dict[LayerButton, float]:
        """Return each button, and where its centre is from the left."""
        places = {}
        for layer in range(len(self.sizes) - 2):
            places[LayerButton(layer, -1)] = self.x(layer + 1) - BUTTON_OFFSET
            places[LayerButton(layer, 1)] = self.x(layer + 1) + BUTTON_OFFSET
        return places

    def line(self, source: Tile, target: Tile) -> tuple[float, float, float, float]:
        """Return the ends x₀, y₀, x₁, y₁ of the line between two tiles."""
        start = self.x(source.column) + TILE / 2
        end = self.x(target.column) - TILE / 2
        return start, self.y(source.row), end, self.y(target.row)

    def hit(self, x: float, y: float) -> Tile | LayerButton | None:
        """Return the tile or the button at this place, if there is one."""
        for tile in self.tiles():
            if max(abs(x - self.x(tile.column)), abs(y - self.y(tile.row))) <= TILE / 2:
                return tile
        for button, centre in self.buttons().items():
            if max(abs(x - centre), abs(y - BUTTON_HEIGHT)) <= BUTTON_OFFSET:
                return button
        return None


def nearest_line(lines: Array, x: float, y: float) -> int | None:
    """Return the row of `lines` that passes nearest to a place, or None if none is within reach."""
    starts = lines[:, :2]
    directions = lines[:, 2:] - starts
    offsets = np.array([x, y]) - starts
    shares = np.sum(offsets * directions, axis=1) / np.sum(directions**2, axis=1)
    distances = np.linalg.norm(offsets - np.clip(shares, 0, 1)[:, None] * directions, axis=1)
    return int(distances.argmin()) if distances.min() <= LINE_REACH else None
