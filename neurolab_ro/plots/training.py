"""Draw how the loss fell during training."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab_ro.core.history import History
from neurolab_ro.plots.figures import escape_label, figure_and_axes, use_integer_ticks
from neurolab_ro.plots.style import GREY, marker_for
from neurolab_ro.utils.types import Array

LOG_SCALE_RATIO = 10
"""The scale is logarithmic if the largest loss is more than this many times the smallest."""


def training_curves(history: History | dict[str, History], ax: Axes | None = None) -> Figure:
    """Draw the loss against the epoch, with any validation loss dashed. Epoch 0 is the untrained network.

    `history` is what `train` returned, or a dict of such histories by name.
    """
    figure, ax = figure_and_axes(ax)
    runs = history if isinstance(history, dict) else {"training": history}
    for name, run in runs.items():
        (line,) = ax.plot(_loss_from_start(run), marker=marker_for(run.epochs), label=escape_label(name))
        if run.initial_validation_loss is None:
            continue
        validation_loss = np.append(run.initial_validation_loss, run.validation_loss)
        if len(runs) > 1:
            ax.plot(validation_loss, "--", color=line.get_color())
        else:
            ax.plot(validation_loss, "--", label="validation")
            if run.best_epoch is not None:
                ax.axvline(run.best_epoch, color=GREY, linestyle=":", label=f"kept: epoch {run.best_epoch}")

    losses = np.concatenate([_loss_from_start(run) for run in runs.values()])
    needs_log_scale = losses.min() > 0 and losses.max() > LOG_SCALE_RATIO * losses.min()
    ax.set(xlabel="epoch", ylabel="loss", yscale="log" if needs_log_scale else "linear")
    use_integer_ticks(ax.xaxis)
    ax.legend(frameon=False)
    return figure


def _loss_from_start(history: History) -> Array:
    """Return the loss before training, followed by that of each epoch."""
    return np.append(history.initial_loss, history.loss)
