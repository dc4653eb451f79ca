"""Draw a table of weights as a Hinton diagram."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurolab_ro.plots.figures import figure_and_axes, use_integer_ticks
from neurolab_ro.plots.style import GREY
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array

LARGEST_HALF_SIDE = 0.46
"""The largest square is a little smaller than its cell, whose side is 1, so that no two squares touch."""

SQUARE_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
"""These are the corners of a square around the origin whose half side is 1."""


def hinton(weights: ArrayLike, ax: Axes | None = None) -> Figure:
    """Draw a square for each weight, with an area in proportion to the weight's magnitude.

    A positive weight is white, and a negative one is black. `weights` has a row for each neuron and a column
    for each input, as `net.layers[0].weights` does.
    """
    w = np.atleast_2d(check_array("weights", weights))
    if w.ndim > 2 or not w.size:
        raise InputError(
            f"weights has shape {w.shape}, but must be a table, as a Dense layer's weights are. Of a stack "
            "of tables, such as an LSTM's, give one, as weights[0]. For a convolution, use plots.filters."
        )
    figure, ax = figure_and_axes(ax)
    ax.add_collection(_squares(w))

    neuron_count, input_count = w.shape
    ax.set_xlim(-0.5, input_count - 0.5)
    ax.set_ylim(neuron_count - 0.5, -0.5)  # The first row is at the top, as in a printed matrix.
    ax.set(xlabel="input", ylabel="neuron", facecolor=GREY, aspect="equal")
    for axis in (ax.xaxis, ax.yaxis):
        use_integer_ticks(axis, nbins="auto", min_n_ticks=1)
    return figure


def _squares(w: Array) -> PolyCollection:
    """Return a square for each weight that is not zero, centred on its column and row."""
    rows, columns = np.nonzero(w)
    values = w[rows, columns]
    relative_areas = np.abs(values) / np.abs(w).max()
    half_sides = LARGEST_HALF_SIDE * np.sqrt(relative_areas)
    centres = np.column_stack([columns, rows])
    # The corners have the shape (squares, 4, 2).
    corners = centres[:, None, :] + half_sides[:, None, None] * SQUARE_CORNERS
    colours = np.where(values > 0, "white", "black")
    return PolyCollection(list(corners), facecolors=list(colours), linewidths=0)
