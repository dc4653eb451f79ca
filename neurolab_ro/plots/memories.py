"""Draw associative memories: the energy during a run, the activity during a recall, and the patterns."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.models.trajectory import Trajectory
from neurolab_ro.plots.figures import Size, escape_label, figure_and_axes, panels, use_integer_ticks
from neurolab_ro.plots.style import GREY, MEDIUM_LINE, RED, Style, signed_colours
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_integer

ENERGY_TICK_INTERVALS = 6
TABLE_TICK_INTERVALS = 5
"""The ticks divide an axis into at most this many intervals, which leaves room for long numbers."""

MAX_IMAGES = 400
"""Each image has axes of its own, so a larger grid would be slow to draw."""

MAX_IMAGE_WIDTH = 1.2
MAX_GRID_WIDTH = 9
NAME_WIDTH = 1.2
TITLE_HEIGHT = 0.4
"""These are inches. The images shrink to fit the grid's width, and names and titles get room of their own."""

ASPECT_LIMITS = (0.3, 2)
"""A line of the grid is at least and at most this high, in widths of an image, whatever the images' shape."""


def energy(run: Trajectory | Mapping[str, Trajectory], ax: Axes | None = None) -> Figure:
    """Draw a memory's energy after each update of a unit, with a dot at the end of the run.

    `run` is the result of a memory's `follow`, or a dict of such runs by name. The temperature of the first
    run that has any is drawn too, on an axis of its own.
    """
    runs = run if isinstance(run, Mapping) else {"": run}
    if not runs or not all(isinstance(trajectory, Trajectory) for trajectory in runs.values()):
        raise InputError("energy draws what memory.follow(cue) returns, or a dict of such runs by name.")
    figure, ax = figure_and_axes(ax)
    for name, trajectory in runs.items():
        _draw_energy(ax, trajectory, name)
    ax.set(xlabel="updates of single units", ylabel="energy")
    use_integer_ticks(ax.xaxis, nbins=ENERGY_TICK_INTERVALS)
    _, legend_labels = ax.get_legend_handles_labels()
    if legend_labels:
        ax.legend(frameon=False, loc="upper right")
    for trajectory in runs.values():
        if trajectory.temperature.any():
            _draw_temperature(ax, trajectory.temperature)
            break
    return figure


def _draw_energy(ax: Axes, trajectory: Trajectory, name: str) -> None:
    label = escape_label(name)
    if not trajectory.settled:
        label += " (not settled)"
    last = len(trajectory.energy) - 1
    ax.plot(
        trajectory.energy, "o-", drawstyle="steps-post", markevery=[last], linewidth=MEDIUM_LINE, label=label
    )


def _draw_temperature(energy_ax: Axes, temperature: Array) -> None:
    """Draw the temperature of each update against a second vertical axis, on the right."""
    ax = energy_ax.twinx()
    updates = np.arange(1, len(temperature) + 1)
    ax.plot(updates, temperature, "--", color=RED, linewidth=1)
    ax.set_ylabel("temperature (dashed)", color=RED)
    ax.set_ylim(bottom=0)
    ax.spines["top"].set_visible(False)


def settling(weights: Array, paths: Mapping[str, Array]) -> Figure:
    """Draw a memory's weights, and beside them the activity of its layers during a recall.

    `paths` maps the name of each layer to a table with a row for each step and a column for each unit.
    """
    figure, (weights_ax, *layer_axes) = panels(1, 1 + len(paths))
    _draw_table(weights_ax, weights)
    weights_ax.set(title="weights", xlabel="input", ylabel="unit")
    for ax, (name, activity) in zip(layer_axes, paths.items(), strict=True):
        _draw_table(ax, activity)
        ax.set(title=name, xlabel="unit", ylabel="step")
    return figure


def _draw_table(ax: Axes, table: Array) -> None:
    """Draw a table of numbers as an image, with its colour scale beside it."""
    image = ax.imshow(table, aspect="auto", interpolation="nearest", **_colour_scale([table]))
    for axis in (ax.xaxis, ax.yaxis):
        use_integer_ticks(axis, nbins=TABLE_TICK_INTERVALS, min_n_ticks=1)
    ax.figure.colorbar(image, ax=ax)


def patterns(
    rows: Any,
    shape: tuple[int, int] | None = None,
    *,
    titles: Sequence[Any] = (),
    columns: int = 10,
) -> Figure:
    """Draw flat patterns as a grid of images. `shape` is an image's height and width, equal by default.

    `rows` is a table with one pattern a row, and a line of the grid holds `columns` of them. It may also be a
    dict of tables, each of which becomes one named line. `titles` go over the images, in order.

    Two-state patterns are black where they are on, and a 0 among ±1 is grey. Other signed values, such as
    weights, are red above zero and blue below.
    """
    line_names = list(rows) if isinstance(rows, Mapping) else []
    lines = _lines_of_images(rows, shape, columns)
    images = [image for line in lines for image in line]
    if not 0 < len(images) <= MAX_IMAGES:
        raise InputError(f"A grid shows 1 to {MAX_IMAGES} patterns, not {len(images)}. Pass a slice of them.")

    column_count = max(len(line) for line in lines)
    size = _grid_size(len(lines), column_count, images[0], has_names=bool(line_names))
    no_ticks: Style = {"xticks": [], "yticks": []}
    figure, axes = panels(len(lines), column_count, size, squeeze=False, subplot_kw=no_ticks)
    image_axes = []
    for line_axes, line in zip(axes, lines, strict=True):
        image_axes.extend(line_axes[: len(line)])
        for unused_ax in line_axes[len(line) :]:
            unused_ax.set_axis_off()

    colour_scale = _colour_scale(images)
    for ax, image in zip(image_axes, images, strict=True):
        ax.imshow(image, **colour_scale)
        ax.spines[:].set(visible=True, color=GREY)
    for ax, name in zip(axes[:, 0], line_names, strict=False):
        ax.set_ylabel(escape_label(name), rotation=0, ha="right", va="center")
    for ax, title in zip(image_axes, titles, strict=False):
        ax.set_title(escape_label(title), fontsize="medium")
    return figure


def _lines_of_images(rows: Any, shape: tuple[int, int] | None, columns: int) -> list[Array]:
    """Return the images of each line of the grid."""
    if isinstance(rows, Mapping):
        return [_as_images(table, shape) for table in rows.values()]
    images = _as_images(rows, shape)
    columns = check_integer("columns", columns)
    return [images[start : start + columns] for start in range(0, len(images), columns)]


def _as_images(values: Any, shape: tuple[int, int] | None) -> Array:
    """Return a table of flat patterns as an array with the shape (patterns, height, width)."""
    table = np.atleast_2d(check_array("patterns", values))
    if table.ndim != 2 or not table.size:
        raise InputError(f"The patterns have shape {table.shape}. Give a table with one flat pattern a row.")
    pixel_count = table.shape[1]
    if shape is None:
        side = math.isqrt(pixel_count)
        shape = (side, side)
    if np.shape(shape) == (2,):
        height = check_integer("shape", shape[0])
        width = check_integer("shape", shape[1])
        if height * width == pixel_count:
            return table.reshape(-1, height, width)
    raise InputError(f"A pattern has {pixel_count} values. Pass shape=(height, width) with that product.")


def _grid_size(line_count: int, column_count: int, image: Array, has_names: bool) -> Size:
    """Return the size of a figure that holds a grid of images like this one."""
    pixel_rows, pixel_columns = image.shape
    image_width = min(MAX_IMAGE_WIDTH, MAX_GRID_WIDTH / column_count)
    image_height = image_width * np.clip(pixel_rows / pixel_columns, *ASPECT_LIMITS)
    width = image_width * column_count
    if has_names:
        width += NAME_WIDTH
    return width, image_height * line_count + TITLE_HEIGHT


def _colour_scale(images: list[Array]) -> Style:
    """Return one colour scale for all the images.

    Two-state patterns and values that are never negative are shades of grey. Both 0 and −1 are white, unless
    one image has both, and then 0 is grey. Other values run from blue through white to red.
    """
    values = np.concatenate([image.ravel() for image in images])
    largest = float(np.abs(values).max())
    if largest == 0:
        largest = 1.0
    are_states = np.isin(values, (-1, 0, 1)).all()
    if values.min() < 0 and not are_states:
        return signed_colours(values)
    has_three_states = any(0 in image and -1 in image for image in images)
    return {"cmap": "Greys", "vmin": -1 if has_three_states else 0, "vmax": largest}
