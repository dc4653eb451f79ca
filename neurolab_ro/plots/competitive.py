"""Competitive layers: their prototypes among the data, and a map seen from above.

Each function takes a fitted `models.SOM` or `models.Competitive`, or a Network that begins with a
`layers.Competitive`.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neurolab_ro.engine.distances import nearest_prototypes
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.plots.display import BLUE, COLOURS, GREY, INK, RED, canvas, distinct_colours, literal
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_table

MARKERS = "os^Dv<>P"


def prototypes(source: Any, x: Any, ax: Axes | None = None) -> Figure:
    """The rows of x, each in the colour of its winner, and the prototypes. A dead one is a red cross.

    More than two inputs are shown in the plane of their first two principal components.
    """
    seen = _Seen.of(source, x)
    figure, ax = canvas(ax, (5.2, 4.6))
    points, centres = seen.flattened(ax)
    winners = seen.winners()
    alive = np.isin(np.arange(len(centres)), winners)
    palette = [colour for colour in distinct_colours(len(centres) + 1) if colour != RED]
    _dots(ax, points, s=9, c=np.take(palette, winners), alpha=0.55, linewidths=0)
    _dots(ax, centres[alive], s=70, c=INK, edgecolors="white", label="prototype")
    if not alive.all():
        _dots(ax, centres[~alive], s=70, c=RED, marker="X", edgecolors="white", label="never wins")
        ax.legend(frameon=False)
    return figure


def som_grid(source: Any, x: Any = None, ax: Axes | None = None) -> Figure:
    """The prototypes among the rows of x, with a line between neighbours on the map. A twist shows at once.

    More than two inputs are shown in the plane of their first two principal components.
    """
    seen = _Seen.of(source, x)
    figure, ax = canvas(ax, (5.2, 4.6))
    points, centres = seen.flattened(ax)
    _dots(ax, points, s=5, c=GREY, alpha=0.4, linewidths=0)
    ax.add_collection(LineCollection(list(centres[seen.layer.neighbours]), colors=BLUE, linewidths=1))
    _dots(ax, centres, s=12, c=INK, zorder=3)
    return figure


def u_matrix(source: Any, x: Any = None, labels: Any = None, ax: Axes | None = None) -> Figure:
    """A cell for each neuron, dark where its prototype is far from its neighbours' (Ultsch and Siemon, 1990).

    Clusters are pale valleys between dark ridges. Given x, each neuron that wins a row is marked; given
    `labels` too, with the label that is commonest among its rows.
    """
    seen = _Seen.of(source, x)
    layer, names = seen.layer, np.zeros(len(seen.x)) if labels is None else np.asarray(labels)
    if names.shape != (len(seen.x),):
        raise InputError(f"x has {len(seen.x)} rows, but labels has shape {names.shape}. Give one a row.")
    figure, ax = canvas(ax, (6.4, 2.4 if layer.topology == "line" else 4.8))
    corners, heights = layer.positions[:, None] + _cell(layer.topology), layer.u_matrix(seen.weights)
    cells = PolyCollection(list(corners), array=heights.ravel(), cmap="Greys", edgecolors="0.8", lw=0.4)
    ax.add_collection(cells)
    side = "bottom" if layer.topology == "line" else "right"
    figure.colorbar(cells, ax=ax, location=side, shrink=0.8, label="distance to neighbours")
    if len(seen.x):
        _mark(ax, layer.positions, seen.winners(), names)
    if labels is not None:
        ax.legend(frameon=False, ncols=5, loc="upper center", bbox_to_anchor=(0.5, 0), handletextpad=0)
    ax.margins(0.01)
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.set_axis_off()
    return figure


def _dots(ax: Axes, points: Array, **style: Any) -> None:
    ax.scatter(points[:, 0], points[:, 1], **style)


def _cell(topology: str) -> Array:
    """The corners of the square or the hexagon around a neuron at the origin."""
    sides = 6 if topology == "hexagonal" else 4
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles)]) * 0.5 / np.cos(np.pi / sides)


def _mark(ax: Axes, positions: Array, winners: Indices, labels: np.ndarray) -> None:
    names, codes = np.unique(labels, return_inverse=True)
    if len(names) > len(COLOURS) * len(MARKERS):
        raise InputError(f"labels has {len(names)} different values, too many to tell apart. Group them.")
    votes = np.zeros((len(positions), len(names)))
    np.add.at(votes, (winners, codes), 1)
    for k, name in enumerate(names):
        marked = positions[votes.any(axis=1) & (votes.argmax(axis=1) == k)]
        style: Any = {"c": COLOURS[k % len(COLOURS)], "marker": MARKERS[k % len(MARKERS)]}
        _dots(ax, marked, s=36, edgecolors="white", linewidths=0.5, label=literal(name), **style)


@dataclass(frozen=True)
class _Seen:
    """A competitive layer, with its prototypes and some rows on the scale that it sees."""

    layer: Competitive
    weights: Array
    x: Array
    scaling: Scaling
    names: Any

    @classmethod
    def of(cls, source: Any, x: Any) -> Self:
        network = getattr(source, "network_", source)
        first: Any = getattr(network, "layers", [None])[0]
        if not isinstance(getattr(first, "description", None), Competitive):
            raise InputError(
                f"{source!r} has no prototypes to draw. Give a fitted SOM or Competitive model, "
                "or a Network that begins with layers.Competitive."
            )
        scaling = getattr(source, "scaling_", None) or Scaling.none(first.weights)
        rows = first.weights[:0] if x is None else scaling.apply(check_table("x", x, network.inputs))
        names = getattr(x, "columns", getattr(source, "feature_names_in_", ["x₁", "x₂"]))
        return cls(first.description, first.weights, rows, scaling, names)

    def winners(self) -> Indices:
        return nearest_prototypes(self.weights, self.x)[0] if len(self.x) else np.empty(0, dtype=np.intp)

    def flattened(self, ax: Axes) -> tuple[Array, Array]:
        """The rows and the prototypes as points in a plane, whose axes get their names."""
        both = np.vstack([self.x, self.weights])
        if both.shape[1] > 2:
            both -= both.mean(axis=0)
            both = both @ np.linalg.eigh(both.T @ both).eigenvectors[:, :-3:-1]
            ax.set(xlabel="principal component 1", ylabel="principal component 2")
        elif both.shape[1] == 2:
            both = self.scaling.undo(both)
            ax.set(xlabel=literal(self.names[0]), ylabel=literal(self.names[1]))
        else:
            both = np.column_stack([self.scaling.undo(both), np.r_[self.winners(), : self.layer.size]])
            ax.set(xlabel=literal(self.names[0]), ylabel="neuron")
            ax.yaxis.set_major_locator(MaxNLocator(integer=True))
        return both[: len(self.x)], both[len(self.x) :]
