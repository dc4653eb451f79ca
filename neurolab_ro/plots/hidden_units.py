"""How a classic model works: its answers, beside the hidden units that give them."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.base import is_regressor
from sklearn.utils.validation import check_is_fitted

from neurolab_ro.plots.display import BLUE, GREY, INK, panels
from neurolab_ro.plots.landscapes import decision_boundary
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

MOST_CURVES, MOST_POINTS = 40, 2000


def workings(model: Any, x: Any, y: Any = None) -> Figure:
    """For one input, the model's curve and each hidden unit's. For more, its answers and its units' regions.

    More than two inputs are shown in the plane of their first two principal components.
    """
    x, model_inputs = check_table("X", x), getattr(model, "n_features_in_", None)
    check_is_fitted(model)
    if x.shape[1] != model_inputs or (y is not None and len(y) != len(x)):
        raise InputError(f"X must have {model_inputs} column(s), and y a row for each of its rows.")
    figure, (left, right) = panels(1, 2, size=(9.5, 4))
    every = len(x) // MOST_POINTS + 1
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        answers = model.predict(x[::every]) if y is None else np.asarray(y)[::every]
        (_along_a_line if x.shape[1] == 1 else _over_a_plane)(model, x[::every], answers, left, right)
    left.set_title(type(model).__name__)
    return figure


def _along_a_line(model: Any, x: Array, y: np.ndarray, left: Axes, right: Axes) -> None:
    line = np.linspace(x.min(), x.max(), 400)[:, None]
    left.plot(x, y if is_regressor(model) else y.astype(str), ".", color=GREY)
    left.plot(
        line, model.predict(line) if is_regressor(model) else model.predict(line).astype(str), color=BLUE
    )
    responses = model.responses(line)
    right.plot(line, responses[:, :: responses.shape[1] // MOST_CURVES + 1], linewidth=1)
    left.set(xlabel="x", ylabel="y")
    right.set(xlabel="x", ylabel="response", title="hidden units")


def _over_a_plane(model: Any, x: Array, y: np.ndarray, left: Axes, right: Axes) -> None:
    centre, axes, spread = np.zeros(2), np.eye(2), np.ones(2)
    if x.shape[1] > 2:
        centre, spread = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
        axes = np.linalg.eigh(np.cov((x - centre) / spread, rowvar=False, ddof=0))[1].T[:-3:-1]

    def flat(rows: Array) -> Array:
        return (rows - centre) / spread @ axes.T

    def lifted(points: Array) -> Array:
        return points @ axes * spread + centre

    points, room = flat(x), 0.1 * np.ptp(flat(x), axis=0) + 1e-9
    across, up = np.meshgrid(*np.linspace(points.min(axis=0) - room, points.max(axis=0) + room, 90).T)
    grid = lifted(np.c_[across.ravel(), up.ravel()])
    if is_regressor(model):
        surface = model.predict(grid).reshape(*across.shape, -1)[..., 0]
        mesh = left.pcolormesh(across, up, surface)
        dots: dict[str, Any] = {"s": 14, "norm": mesh.norm, "edgecolors": "white", "lw": 0.4}
        left.scatter(points[:, 0], points[:, 1], c=y.reshape(len(y), -1)[:, 0], **dots)
        left.figure.colorbar(mesh, ax=left, label="y")
    else:
        decision_boundary(lambda rows: model.predict(lifted(rows)), points, y, left)
    responses = model.responses(grid)
    if signed := responses.min() < 0:  # voters have sides, not homes
        regions = np.unique(responses, axis=0, return_inverse=True)[1].ravel()
    else:
        regions = np.where(responses.any(axis=1), responses.argmax(axis=1), np.nan)
    right.pcolormesh(
        across, up, regions.reshape(across.shape) % 20, cmap="tab20", alpha=0.45, vmin=0, vmax=20
    )
    right.plot(*points.T, ".", color=GREY, markersize=3)
    for name in "centres_", "prototypes_":
        if hasattr(model, name):
            right.plot(*flat(getattr(model, name)).T, "o", color=INK, markeredgecolor="white")
    for low, high in getattr(model, "boxes_", ()) if x.shape[1] == 2 else ():
        right.add_patch(Rectangle(low, *(high - low), fill=False, edgecolor=INK))
    right.set_title("regions of equal votes" if signed else "the most active hidden unit")
    names = ["$x_1$", "$x_2$"] if x.shape[1] == 2 else ["component 1", "component 2"]
    for ax in left, right:
        ax.set(xlabel=names[0], ylabel=names[1])
