"""Place the boxes of a directed graph in columns, so that its edges cross little and pass through no box.

The method is that of Sugiyama, Tagawa and Toda (1981). Each box gets a column. An edge that skips a column
gets an empty slot there. Each column is then sorted by where its neighbours lie. All lengths are in inches.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from neurolab_ro.plots.figures import Size
from neurolab_ro.plots.style import GREY, Style
from neurolab_ro.utils.types import Array

SLOT_GAP = 0.14
"""Two boxes or edges in a column are at least this far apart."""
SWEEPS = 12
"""The columns are sorted, and later aligned, this many times. The library's layers gain nothing from more."""
EDGE_WEIGHT = 4
"""An edge's slot holds its place this many times as firmly as a box does, which keeps long edges straight."""
ARROW: Style = {"arrowstyle": "-|>", "mutation_scale": 8, "color": GREY, "shrinkA": 0, "shrinkB": 0}


class GraphLayout(NamedTuple):
    """The lower left corner of each box, the points of each edge, and the size of the whole.

    An edge's points come in pairs. It runs straight between the two of a pair, and curves to the next pair.
    """

    corners: dict[str, Array]
    edges: list[Array]
    size: Size

    def downward(self, sizes: Mapping[str, Size]) -> "GraphLayout":
        """Return the layout turned to run from top to bottom. `sizes` are the sizes that it was made from."""
        length, breadth = self.size

        def turned(points: Array) -> Array:
            return np.array([breadth, length]) - points[..., ::-1]

        corners = {name: turned(corner + sizes[name]) for name, corner in self.corners.items()}
        return GraphLayout(corners, [turned(edge) for edge in self.edges], (breadth, length))


@dataclass(eq=False)
class _Slot:
    """The room in a column for a box or, if it has no size, for the edges of a box as they pass."""

    column: int
    width: float = 0.0
    height: float = 0.0
    sources: list["_Slot"] = field(default_factory=list)
    targets: list["_Slot"] = field(default_factory=list)
    level: float = 0.0
    """How far its middle is below the top."""


def lay_out(sizes: Mapping[str, Size], sources: Mapping[str, Sequence[str]], gap: float) -> GraphLayout:
    """Lay a graph out from left to right, with `gap` between its columns. Each box follows its sources."""
    boxes = {name: _Slot(column, *sizes[name]) for name, column in _column_numbers(sources).items()}
    columns: list[list[_Slot]] = [[] for _ in range(1 + max(box.column for box in boxes.values()))]
    trails = {name: [box] for name, box in boxes.items()}
    routes = []
    for name in sources:
        columns[boxes[name].column].append(boxes[name])
        for source in sources[name]:
            routes.append(_route(trails[source], boxes[name], columns))
    _untangle(columns)
    _align(columns)

    widths = np.array([max(slot.width for slot in column) for column in columns])
    lefts = np.cumsum(widths + gap) - widths - gap
    bottom = max(box.level + box.height / 2 for column in columns for box in column)
    corners = {}
    for name, box in boxes.items():
        left = lefts[box.column] + (widths[box.column] - box.width) / 2
        corners[name] = np.array([left, bottom - box.level - box.height / 2])
    edges = [_points(route, lefts, widths, bottom) for route in routes]
    return GraphLayout(corners, edges, (lefts[-1] + widths[-1], bottom))


def _column_numbers(sources: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Put each box as late as its targets allow, so that a weight stands beside the step that uses it."""
    earliest: dict[str, int] = {}
    for name in sources:
        earliest[name] = max((earliest[source] + 1 for source in sources[name]), default=0)
    latest: dict[str, int] = {}
    for name in reversed(list(sources)):
        column = latest.setdefault(name, earliest[name])
        for source in sources[name]:
            latest[source] = min(latest.get(source, column), column - 1)
    return latest


def _route(trail: list[_Slot], target: _Slot, columns: list[list[_Slot]]) -> list[_Slot]:
    """Return the slots of an edge. The edges from one box share a `trail`, which grows as they need it."""
    while trail[-1].column < target.column - 1:
        slot = _Slot(trail[-1].column + 1)
        _connect(trail[-1], slot)
        columns[slot.column].append(slot)
        trail.append(slot)
    route = trail[: target.column - trail[0].column]
    _connect(route[-1], target)
    return [*route, target]


def _connect(source: _Slot, target: _Slot) -> None:
    source.targets.append(target)
    target.sources.append(source)


def _untangle(columns: list[list[_Slot]]) -> None:
    """Sort the columns by the mean rank of each slot's neighbours, back and forth. Keep the best order."""
    orders = []
    for sweep in range(SWEEPS):
        is_backward = sweep % 2 == 0
        for column in columns[::-1] if is_backward else columns:
            for rank, slot in enumerate(column):
                slot.level = _mean_level(slot.targets if is_backward else slot.sources, default=rank)
            column.sort(key=lambda slot: slot.level)
            for rank, slot in enumerate(column):
                slot.level = rank
        for column in columns:
            _swap_neighbours(column)
        orders.append((_crossings(columns), [list(column) for column in columns]))
    _, columns[:] = min(orders, key=lambda order: order[0])


def _mean_level(slots: list[_Slot], default: float) -> float:
    return sum(slot.level for slot in slots) / len(slots) if slots else default


def _swap_neighbours(column: list[_Slot]) -> None:
    """Let two slots change places wherever their edges then cross less."""
    for rank in range(len(column) - 1):
        upper, lower = column[rank : rank + 2]
        if _crossings_of(lower, upper) < _crossings_of(upper, lower):
            column[rank : rank + 2] = lower, upper
            lower.level = rank
            upper.level = rank + 1


def _crossings_of(upper: _Slot, lower: _Slot) -> int:
    """Count the crossings between the edges of two slots of a column, if they stand in this order."""
    on_the_left = sum(a.level > b.level for a in upper.sources for b in lower.sources)
    on_the_right = sum(a.level > b.level for a in upper.targets for b in lower.targets)
    return on_the_left + on_the_right


def _crossings(columns: list[list[_Slot]]) -> int:
    return sum(_crossings_of(upper, lower) for column in columns for upper, lower in combinations(column, 2))


def _align(columns: list[list[_Slot]]) -> None:
    """Move each slot as near to the level of its neighbours as the others in its column allow.

    Once the room that the slots above need is subtracted, the levels must only rise. The nearest such levels
    are those of an isotonic regression.
    """
    from scipy.optimize import isotonic_regression  # Every report imports this file, and that import is slow.

    for sweep in range(SWEEPS):
        for column in columns if sweep % 2 else columns[::-1]:
            distances = [(upper.height + lower.height) / 2 + SLOT_GAP for upper, lower in pairwise(column)]
            packed = np.cumsum([0, *distances])
            wishes = [_mean_level(slot.targets + (slot.sources if sweep else []), 0) for slot in column]
            weights = [1 if slot.height else EDGE_WEIGHT for slot in column]
            levels = packed + isotonic_regression(wishes - packed, weights=weights).x
            for slot, level in zip(column, levels, strict=True):
                slot.level = level
    top = min(column[0].level - column[0].height / 2 for column in columns)
    for column in columns:
        for slot in column:
            slot.level -= top


def _points(route: list[_Slot], lefts: Array, widths: Array, bottom: float) -> Array:
    """Return where an edge enters and leaves each column. It starts and ends at the side of a box."""
    points = []
    for slot in route:
        left = lefts[slot.column]
        right = left + widths[slot.column]
        level = slot.level
        if slot is route[0]:
            left = (left + right + slot.width) / 2
        if slot is route[-1]:
            right = (left + right - slot.width) / 2
            level += _entrance(slot, route[-2])
        points += [(left, bottom - level), (right, bottom - level)]
    return np.array(points)


def _entrance(box: _Slot, source: _Slot) -> float:
    """Return how far below a box's middle an edge arrives. Edges arrive in their sources' order."""
    rank = sum(other.level < source.level for other in box.sources)
    return box.height * ((rank + 1) / (len(box.sources) + 1) - 1 / 2)


def draw_edges(ax: Axes, layout: GraphLayout, is_downward: bool = False) -> None:
    """Draw each edge as an arrow, which is straight within the columns and curves between them."""
    along = np.array([0, 1] if is_downward else [1, 0])
    for points in layout.edges:
        vertices = [points[0]]
        codes = [Path.MOVETO]
        for start, end in zip(points[1:-1:2], points[2::2], strict=True):
            half_way = along * (end - start) / 2
            vertices += [start, start + half_way, end - half_way, end]
            codes += [Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4]
        if not np.allclose(points[-1], points[-2]):
            vertices.append(points[-1])
            codes.append(Path.LINETO)
        ax.add_patch(FancyArrowPatch(path=Path(np.array(vertices), codes), **ARROW))
