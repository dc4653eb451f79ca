"""Draw how a classic model works: its predictions, beside the hidden units that give them."""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.base import is_regressor

from neurolab_ro.plots.decision_boundaries import decision_boundary
from neurolab_ro.plots.figures import panels
from neurolab_ro.plots.geometry import Grid, principal_directions
from neurolab_ro.plots.style import BLUE, GREY, NEAR_BLACK, SAMPLE_DOTS, Style
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import raise_not_fitted
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

FIGURE_SIZE = (9.5, 4)

MAX_SAMPLES = 2000
MAX_CURVES = 40
"""If there are more samples or hidden units than this, only every second, third or later one is drawn."""

CURVE_POINTS = 400
GRID_SIDE = 90
"""The model is asked at this many points along a line, or along each side of a plane."""

MARGIN = 0.1
MIN_MARGIN = 1e-9
"""The plane reaches past the samples by this fraction of their range, and is not empty if they are equal."""

TARGET_DOTS: Style = {"s": 14, "edgecolors": "white", "linewidths": 0.4}

REGION_COLOURS = 20
REGION_STYLE: Style = {"cmap": "tab20", "vmin": 0, "vmax": REGION_COLOURS, "alpha": 0.45}
"""The colour map has 20 colours, which further regions use again."""


def workings(model: Any, x: Any, y: Any = None) -> Figure:
    """Draw a fitted model's predictions around the samples `x`, and beside them its hidden units.

    With one input, the model and each hidden unit have a curve. With more, each unit has a region. More than
    two inputs are shown in the plane of their first two principal components. `y` holds the samples'
    targets. Without it, the samples are drawn with the model's own predictions.
    """
    x = check_table("X", x)
    if not hasattr(model, "n_features_in_"):
        raise_not_fitted(model)
    if x.shape[1] != model.n_features_in_ or (y is not None and len(y) != len(x)):
        raise InputError(f"X must have {model.n_features_in_} column(s), and y a row for each of its rows.")
    stride = len(x) // MAX_SAMPLES + 1
    samples = x[::stride]

    figure, (model_ax, units_ax) = panels(1, 2, size=FIGURE_SIZE)
    with warnings.catch_warnings():
        # A model that was fitted to named columns would warn about the plain arrays that it is given here.
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        targets = model.predict(samples) if y is None else np.asarray(y)[::stride]
        if x.shape[1] == 1:
            _draw_along_line(model, samples, targets, model_ax, units_ax)
        else:
            _draw_over_plane(model, samples, targets, model_ax, units_ax)
    model_ax.set_title(type(model).__name__)
    return figure


def _draw_along_line(model: Any, x: Array, y: np.ndarray, model_ax: Axes, units_ax: Axes) -> None:
    """Draw the model's curve among the samples, and the curve of each hidden unit."""
    line = np.linspace(x.min(), x.max(), CURVE_POINTS)[:, None]
    predictions = model.predict(line)
    if not is_regressor(model):
        # matplotlib gives text an axis of categories, which suits classes.
        y = y.astype(str)
        predictions = predictions.astype(str)
    model_ax.plot(x, y, ".", color=GREY)
    model_ax.plot(line, predictions, color=BLUE)
    model_ax.set(xlabel="x", ylabel="y")

    responses = model.responses(line)
    stride = responses.shape[1] // MAX_CURVES + 1
    units_ax.plot(line, responses[:, ::stride], linewidth=1)
    units_ax.set(xlabel="x", ylabel="response", title="hidden units")


class _Plane(NamedTuple):
    """A plane in the space of the inputs. Its two `directions` are columns, in scaled units."""

    centre: Array
    scale: Array
    directions: Array

    @classmethod
    def through(cls, x: Array) -> Self:
        """Return the plane of the two inputs or, if there are more, of their first principal components."""
        if x.shape[1] == 2:
            return cls(centre=np.zeros(2), scale=np.ones(2), directions=np.eye(2))
        centre = x.mean(axis=0)
        ranges = np.ptp(x, axis=0)
        scale = np.where(ranges > 0, ranges, 1)
        covariance = np.cov((x - centre) / scale, rowvar=False, ddof=0)
        return cls(centre, scale, principal_directions(covariance))

    def project(self, x: Array) -> Array:
        """Return the two coordinates in the plane of each row of inputs."""
        return (x - self.centre) / self.scale @ self.directions

    def to_inputs(self, points: Array) -> Array:
        """Return the row of inputs that each point of the plane stands for."""
        return points @ self.directions.T * self.scale + self.centre


def _draw_over_plane(model: Any, x: Array, y: np.ndarray, model_ax: Axes, units_ax: Axes) -> None:
    """Draw the model's predictions over a plane through the samples, and the region of each hidden unit."""
    plane = _Plane.through(x)
    points = plane.project(x)
    grid = _grid_around(points)
    grid_inputs = plane.to_inputs(grid.points())

    if is_regressor(model):
        _draw_regression(model_ax, grid, model.predict(grid_inputs), points, y)
    else:
        decision_boundary(lambda rows: model.predict(plane.to_inputs(rows)), points, y, model_ax)

    _draw_unit_regions(units_ax, grid, model.responses(grid_inputs))
    units_ax.plot(points[:, 0], points[:, 1], ".", **SAMPLE_DOTS)
    _draw_centres(units_ax, model, plane)
    if x.shape[1] == 2:
        _draw_boxes(units_ax, model)

    axis_names = ["$x_1$", "$x_2$"] if x.shape[1] == 2 else ["component 1", "component 2"]
    for ax in (model_ax, units_ax):
        ax.set(xlabel=axis_names[0], ylabel=axis_names[1])


def _grid_around(points: Array) -> Grid:
    margin = MARGIN * np.ptp(points, axis=0) + MIN_MARGIN
    left, bottom = points.min(axis=0) - margin
    right, top = points.max(axis=0) + margin
    return Grid.from_axes(np.linspace(left, right, GRID_SIDE), np.linspace(bottom, top, GRID_SIDE))


def _draw_regression(ax: Axes, grid: Grid, predictions: Array, points: Array, y: Array) -> None:
    """Colour the grid by the predictions and the samples by their targets, on the same scale."""
    surface = grid.as_table(_first_output(predictions))
    mesh = ax.pcolormesh(grid.horizontal, grid.vertical, surface)
    colouring: Style = {"c": _first_output(y), "norm": mesh.norm}
    ax.scatter(points[:, 0], points[:, 1], **colouring, **TARGET_DOTS)
    ax.figure.colorbar(mesh, ax=ax, label="y")


def _first_output(y: Array) -> Array:
    return y.reshape(len(y), -1)[:, 0]


def _draw_unit_regions(ax: Axes, grid: Grid, responses: Array) -> None:
    """Colour each point of the grid by what the hidden units do there."""
    if responses.min() < 0:
        # Units that vote −1 or +1 each divide the plane in two. A region is where all their votes stay equal.
        _, regions = np.unique(responses, axis=0, return_inverse=True)
        ax.set_title("regions of equal votes")
    else:
        # A local unit's region is where it responds most. Where no unit responds, the plane stays blank.
        regions = np.where(responses.any(axis=1), responses.argmax(axis=1), np.nan)
        ax.set_title("the most active hidden unit")
    colour_numbers = grid.as_table(regions) % REGION_COLOURS
    ax.pcolormesh(grid.horizontal, grid.vertical, colour_numbers, **REGION_STYLE)


def _draw_centres(ax: Axes, model: Any, plane: _Plane) -> None:
    """Mark the centres or prototypes of the hidden units, if the model has any."""
    for attribute in ("centres_", "prototypes_"):
        if hasattr(model, attribute):
            centres = plane.project(getattr(model, attribute))
            ax.plot(centres[:, 0], centres[:, 1], "o", color=NEAR_BLACK, markeredgecolor="white")


def _draw_boxes(ax: Axes, model: Any) -> None:
    """Outline the box of each category, if the model has boxes, as fuzzy ART does."""
    for lower_corner, upper_corner in getattr(model, "boxes_", ()):
        width, height = upper_corner - lower_corner
        ax.add_patch(Rectangle(lower_corner, width, height, fill=False, edgecolor=NEAR_BLACK))
