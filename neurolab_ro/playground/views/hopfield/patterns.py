"""The patterns of the view: the letters, the student's own drawings, and the plots that show them.

A pattern is a flat row of units, which are +1 for black and −1 for white. It begins at the top left.
"""

import re
from typing import Any

import numpy as np

from neurolab_ro import datasets
from neurolab_ro.playground.drawing import empty_source, new_plot
from neurolab_ro.playground.view import Frame
from neurolab_ro.plots.style import DARK_RED, NEAR_BLACK
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

LETTERS = "TXLOHZCV"
ROWS = 7
COLUMNS = 5
UNITS = ROWS * COLUMNS
"""The memory stores the first few of these letters, and has a unit for each pixel of a letter."""
UNIT_X = np.arange(UNITS) % COLUMNS + 0.5
UNIT_Y = np.arange(UNITS) // COLUMNS + 0.5
"""These are the centres of the pixels. In the plots, y counts downward from the top."""

SLOTS_ACROSS = 4
SLOTS_DOWN = 3
MAX_DRAWINGS = SLOTS_ACROSS * SLOTS_DOWN - len(LETTERS)
SLOT_WIDTH = COLUMNS + 1
SLOT_HEIGHT = ROWS + 1
"""The stored patterns stand in a grid of slots, with a gap of one pixel between them."""

BOARD_ASPECT = 0.68
SHELF_ASPECT = 0.95
"""With their titles, plots of these shapes have square pixels."""
GRID_COLOUR = "#BBBBBB"
POINTS_PER_MOVE = 20
"""The mouse is reported only now and then. So many points between two reports leave no gap in a stroke."""


def letters(count: int) -> Array:
    """Return the first letters, one in each row."""
    pixels, _ = datasets.characters(LETTERS[:count])
    return 2 * pixels - 1  # The pixels 0 and 1 become −1 and +1.


def parse_drawings(text: str) -> Array:
    """Return the patterns in a text that has 35 digits 0 or 1 for each, with commas between them."""
    entries = text.split(",") if text else []
    if not all(re.fullmatch(f"[01]{{{UNITS}}}", entry) for entry in entries):
        raise InputError(f"Each drawing must be written as {UNITS} digits, which are 0 or 1.")
    if len(entries) > MAX_DRAWINGS:
        raise InputError(f"There is room for {MAX_DRAWINGS} drawings. Press Forget drawings to make room.")
    signs = [1.0 if digit == "1" else -1.0 for digit in "".join(entries)]
    return np.reshape(signs, (-1, UNITS))


def format_drawings(drawings: Array) -> str:
    """Return the text that `parse_drawings` reads."""
    return ",".join("".join(np.where(drawing > 0, "1", "0")) for drawing in drawings)


def unit_at(x: float, y: float) -> int:
    """Return the unit whose pixel is nearest to this point of the board."""
    return _cell_at(x, y, COLUMNS, ROWS)


def units_between(start: tuple[float, float], end: tuple[float, float]) -> list[int]:
    """Return the units on the straight line between two points of the board."""
    return [unit_at(x, y) for x, y in np.linspace(start, end, POINTS_PER_MOVE)]


def slot_at(x: float, y: float) -> int:
    """Return the slot that is nearest to this point of the shelf."""
    return _cell_at(x / SLOT_WIDTH, y / SLOT_HEIGHT, SLOTS_ACROSS, SLOTS_DOWN)


def _cell_at(x: float, y: float, columns: int, rows: int) -> int:
    column = int(np.clip(x, 0, columns - 1))
    row = int(np.clip(y, 0, rows - 1))
    return columns * row + column


class Pixels:
    """A plot of black and white squares, which is so many of them wide and high."""

    def __init__(self, name: str, title: str, aspect: float, width: int, height: int) -> None:
        self.plot = new_plot(title, aspect, axes=False, name=name, x_range=(0, width), y_range=(height, 0))
        self.plot.outline_line_color = None
        self.squares = empty_source("x", "y", "ink")
        style: dict[str, Any] = {"fill_color": NEAR_BLACK, "fill_alpha": "ink", "line_color": GRID_COLOUR}
        self.plot.rect("x", "y", 1, 1, source=self.squares, name=f"{name} pixels", **style)

    def _squares(self, x: np.ndarray, y: np.ndarray, signs: Array) -> Frame:
        ink = (signs > 0).astype(np.uint8)
        return {self.squares: {"data": {"x": x.ravel(), "y": y.ravel(), "ink": ink.ravel()}}}


class Board(Pixels):
    """Shows the state of the memory. The unit that had the last turn has a red frame."""

    def __init__(self) -> None:
        super().__init__("board", "The state: draw a cue here", BOARD_ASPECT, COLUMNS, ROWS)
        self.marker = empty_source("x", "y")
        self.plot.rect("x", "y", 1, 1, source=self.marker, fill_color=None, line_color=DARK_RED, line_width=4)

    def frame(self, state: Array, last_unit: int | None) -> Frame:
        """Return the board for this state."""
        marked = [] if last_unit is None else [last_unit]
        marker = {"x": UNIT_X[marked], "y": UNIT_Y[marked]}
        return self._squares(UNIT_X, UNIT_Y, state) | {self.marker: {"data": marker}}


class Shelf(Pixels):
    """Shows the stored patterns."""

    def __init__(self) -> None:
        width = SLOTS_ACROSS * SLOT_WIDTH
        height = SLOTS_DOWN * SLOT_HEIGHT
        super().__init__("shelf", "The stored patterns: click one", SHELF_ASPECT, width, height)

    def frame(self, patterns: Array) -> Frame:
        """Return the shelf with these patterns in its first slots."""
        rows, columns = np.divmod(np.arange(len(patterns)), SLOTS_ACROSS)
        half_gap = 0.5
        x = np.add.outer(SLOT_WIDTH * columns + half_gap, UNIT_X)
        y = np.add.outer(SLOT_HEIGHT * rows + half_gap, UNIT_Y)
        return self._squares(x, y, patterns)
