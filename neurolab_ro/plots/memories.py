"""Pictures of associative memories: the energy during a run, and patterns as images."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neurolab_ro.models.trajectory import Trajectory
from neurolab_ro.plots.display import GREY, RED, canvas, literal, panels
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_integer

MAX_IMAGES = 400


def energy(run: Trajectory | Mapping[str, Trajectory], ax: Axes | None = None) -> Figure:
    """The energy after each unit's turn, for one result of a memory's `follow` or for several by name.

    The temperature of the first run that has any is drawn too, on an axis of its own.
    """
    runs = run if isinstance(run, Mapping) else {"": run}
    if not runs or not all(isinstance(each, Trajectory) for each in runs.values()):
        raise InputError("energy draws what memory.follow(cue) returns, or a dict of such runs by name.")
    figure, ax = canvas(ax)
    for name, each in runs.items():
        label = literal(name) + ("" if each.settled else " (not settled)")
        last = [len(each.energy) - 1]
        ax.plot(each.energy, "o-", drawstyle="steps-post", markevery=last, linewidth=1.2, label=label)
    ax.set(xlabel="updates of single units", ylabel="energy")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, loc="upper right")
    if heated := [each.temperature for each in runs.values() if each.temperature.any()]:
        side = ax.twinx()
        side.plot(np.arange(len(heated[0])) + 1, heated[0], "--", color=RED, linewidth=1)
        side.set_ylabel("temperature (dashed)", color=RED)
        side.set_ylim(bottom=0)
        side.spines["top"].set_visible(False)
    return figure


def settling(weights: Array, paths: Mapping[str, Array]) -> Figure:
    """A memory's weights, and the activity of each named layer, which has a row for each step of a recall."""
    figure, (first, *axes) = panels(1, 1 + len(paths))
    for ax, (name, values) in zip([first, *axes], {"weights": weights, **paths}.items(), strict=True):
        image = ax.imshow(values, aspect="auto", interpolation="nearest", **_colours([values]))
        ax.set(
            title=name, xlabel="input" if ax is first else "unit", ylabel="unit" if ax is first else "step"
        )
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        figure.colorbar(image, ax=ax)
    return figure


def patterns(
    rows: Any,
    shape: tuple[int, int] | None = None,
    *,
    titles: Sequence[Any] = (),
    columns: int = 10,
) -> Figure:
    """A grid of flat patterns as images of `shape`, which is square by default.

    `rows` is a table, wrapped after `columns` images, or a dict of tables, each a named line of the grid.
    Two-state patterns are black where they are on, and a 0 among ±1 is grey. Other signed values, such as
    weights, are red above zero and blue below. `titles` go over the images, in order.
    """
    if isinstance(rows, Mapping):
        names, lines = list(rows), [_images(values, shape) for values in rows.values()]
    else:
        images, columns = _images(rows, shape), check_integer("columns", columns)
        names, lines = [], [images[k : k + columns] for k in range(0, len(images), columns)]
    if not 0 < (count := sum(map(len, lines))) <= MAX_IMAGES:
        raise InputError(f"A grid shows 1 to {MAX_IMAGES} patterns, not {count}. Pass a slice of them.")
    width, (high, wide) = max(map(len, lines)), lines[0].shape[1:]
    cell = min(1.2, 9 / width)
    size = (cell * width + 1.2 * bool(names), cell * np.clip(high / wide, 0.3, 2) * len(lines) + 0.4)
    figure, grid = panels(len(lines), width, size, squeeze=False, subplot_kw={"xticks": [], "yticks": []})
    colours, drawn = _colours([image for line in lines for image in line]), []
    for axes, line in zip(grid, lines, strict=True):
        for ax, image in zip(axes, line, strict=False):
            ax.imshow(image, **colours)
            ax.spines[:].set(visible=True, color=GREY)
            drawn.append(ax)
        for ax in axes[len(line) :]:
            ax.set_axis_off()
    for ax, name in zip(grid[:, 0], names, strict=False):
        ax.set_ylabel(literal(name), rotation=0, ha="right", va="center")
    for ax, title in zip(drawn, titles, strict=False):
        ax.set_title(literal(title), fontsize="medium")
    return figure


def _images(values: Any, shape: tuple[int, int] | None) -> Array:
    flat = np.atleast_2d(check_array("patterns", values))
    if flat.ndim != 2 or not flat.size:
        raise InputError(f"The patterns have shape {flat.shape}. Give a table with one flat pattern a row.")
    sides = (math.isqrt(flat.shape[1]),) * 2 if shape is None else shape
    if np.shape(sides) != (2,) or math.prod(check_integer("shape", side) for side in sides) != flat.shape[1]:
        raise InputError(
            f"A pattern has {flat.shape[1]} values. Pass shape=(height, width) with that product."
        )
    return flat.reshape(-1, *sides)


def _colours(images: list[Array]) -> dict[str, Any]:
    """One scale for all the images. Both 0 and −1 are white, unless one image has both: then 0 is grey."""
    values = np.concatenate([image.ravel() for image in images])
    largest = float(np.abs(values).max()) or 1.0
    if values.min() >= 0 or np.isin(values, (-1, 0, 1)).all():
        three_states = any((image == 0).any() and (image == -1).any() for image in images)
        return {"cmap": "Greys", "vmin": -1 if three_states else 0, "vmax": largest}
    return {"cmap": "RdBu_r", "vmin": -largest, "vmax": largest}
