"""How a training run went."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neurolab_ro.core.history import History
from neurolab_ro.plots.display import GREY, canvas, literal


def training_curves(history: History | dict[str, History], ax: Axes | None = None) -> Figure:
    """The loss against the epoch, for one run or for several by name, with any validation loss dashed."""
    figure, ax = canvas(ax)
    runs = history if isinstance(history, dict) else {"training": history}
    for name, run in runs.items():
        marker = "." if run.epochs < 30 else ""
        (line,) = ax.plot(np.r_[run.initial_loss, run.loss], marker=marker, label=literal(name))
        if run.initial_validation_loss is not None:
            curve = np.r_[run.initial_validation_loss, run.validation_loss]
            style = {"color": line.get_color()} if len(runs) > 1 else {"label": "validation"}
            ax.plot(curve, "--", **style)
            if run.best_epoch is not None and len(runs) == 1:
                ax.axvline(run.best_epoch, color=GREY, linestyle=":", label=f"kept: epoch {run.best_epoch}")
    losses = np.concatenate([np.r_[run.initial_loss, run.loss] for run in runs.values()])
    wide = 0 < 10 * losses.min() < losses.max()
    ax.set(xlabel="epoch", ylabel="loss", yscale="log" if wide else "linear")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return figure
