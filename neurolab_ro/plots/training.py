"""Draw how the loss fell, and the accuracy rose, during training."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from neurolab_ro.core.history import History
from neurolab_ro.plots.figures import escape_label, figure_and_axes, panels, use_integer_ticks
from neurolab_ro.plots.style import GREY, marker_for
from neurolab_ro.utils.types import Array

LOG_SCALE_RATIO = 10
"""The scale is logarithmic if the largest loss is more than this many times the smallest."""

TWO_PANELS_SIZE = (8.0, 3.6)
"""The figure has this size in inches when the accuracy stands beside the loss."""


def training_curves(history: History | dict[str, History], ax: Axes | None = None) -> Figure:
    """Draw the loss against the epoch, with any validation loss dashed. Epoch 0 is the untrained network.

    `history` is what `train` returned, or a dict of such histories by name. If it recorded the accuracy, that
    gets a second panel. With `ax` there is only one panel, which shows the loss.
    """
    runs = history if isinstance(history, dict) else {"training": history}
    has_accuracy = any(run.records.keys() & {"accuracy", "validation_accuracy"} for run in runs.values())
    if has_accuracy and ax is None:
        figure, (loss_ax, accuracy_ax) = panels(1, 2, TWO_PANELS_SIZE, sharex=True)
        _draw_losses(loss_ax, runs)
        _draw_accuracies(accuracy_ax, runs)
    else:
        figure, loss_ax = figure_and_axes(ax)
        _draw_losses(loss_ax, runs)
    return figure


def _draw_losses(ax: Axes, runs: dict[str, History]) -> None:
    """Draw the losses from epoch 0 on, and the legend."""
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


def _draw_accuracies(ax: Axes, runs: dict[str, History]) -> None:
    """Draw the accuracies from epoch 1 on. Lines come in the order of the losses, to get their colours."""
    for run in runs.values():
        accuracy = run.records.get("accuracy", [])
        (line,) = ax.plot(_epoch_numbers(accuracy), accuracy, marker=marker_for(run.epochs))
        validation = run.records.get("validation_accuracy", [])
        if validation:
            colour = line.get_color() if len(runs) > 1 else None
            ax.plot(_epoch_numbers(validation), validation, "--", color=colour)
        if len(runs) == 1 and run.best_epoch is not None:
            ax.axvline(run.best_epoch, color=GREY, linestyle=":")
    ax.set(xlabel="epoch", ylabel="accuracy")
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))


def _epoch_numbers(record: list[float]) -> range:
    return range(1, len(record) + 1)


def _loss_from_start(history: History) -> Array:
    """Return the loss before training, followed by that of each epoch."""
    return np.append(history.initial_loss, history.loss)
