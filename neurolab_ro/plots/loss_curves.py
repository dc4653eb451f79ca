"""Draw losses with their slopes."""

import numpy as np
from matplotlib.figure import Figure

from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import find_loss
from neurolab_ro.plots.figures import escape_label, panels
from neurolab_ro.plots.style import GREY
from neurolab_ro.tracing.layer_trace import trace_layer
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

FIGURE_SIZE = (8.0, 3.4)
CURVE_POINTS = 200
"""The number is even, so that no point falls on the corner that some losses have at an error of 0."""
SMALLEST_PROBABILITY = 0.05
"""The curve of a cross-entropy begins here. Its slope is then −20, and a steeper one would dwarf the rest."""


def loss_functions(*losses: Loss | str, reach: float = 3.0) -> Figure:
    """Draw each loss E of one output y, as the rules descend it, and beside it the slope ∂E/∂y.

    They are drawn against the error y − d, from −`reach` to `reach`, with the target d = 0. If one of them is
    a cross-entropy, all are drawn against the probability y that is given to the right answer, d = 1.
    """
    if not losses:
        raise InputError('Give one or more losses, as loss_functions("squared", nl.losses.huber(delta=2)).')
    found = [find_loss(loss) for loss in losses]
    reach = check_number("reach", reach, "(0, inf)")
    is_of_classes = any(loss.right_answers for loss in found)
    if is_of_classes:
        y = np.linspace(SMALLEST_PROBABILITY, 1, CURVE_POINTS, endpoint=False)
        axis_name = "output y, for the target d = 1"
    else:
        y = np.linspace(-reach, reach, CURVE_POINTS)
        axis_name = "error y − d"
    curves = [_curve(loss, y, d=float(is_of_classes)) for loss in found]

    figure, (loss_ax, slope_ax) = panels(1, 2, FIGURE_SIZE)
    for loss, (values, slopes) in zip(found, curves, strict=True):
        loss_ax.plot(y, values, label=escape_label(loss))
        slope_ax.plot(y, slopes)
    slope_ax.axhline(0, color=GREY, linewidth=0.5)
    loss_ax.set(xlabel=axis_name, ylabel="loss E")
    slope_ax.set(xlabel=axis_name, ylabel="slope ∂E/∂y")
    loss_ax.legend(frameon=False)
    return figure


def _curve(loss: Loss, outputs: Array, d: float) -> tuple[list[float], list[float]]:
    """Return E and ∂E/∂y for each output. Each is a sample by itself, since a loss may mix outputs."""
    if any(isinstance(value, tuple) for value in loss.values):
        raise InputError(f"{loss} has a setting for each of several outputs. Give a loss for each of them.")
    values = []
    slopes = []
    for y in outputs:
        table = trace_layer(loss, [y], [d])
        gradient = next((step.gradient for step in table if step.name == "y"), None)
        values.append(table["E"].value.item())
        slopes.append(0.0 if gradient is None else gradient.item())
    return values, slopes
