"""The plot of each learner's training loss and test loss."""

import numpy as np

from neurolab_ro.playground.drawing import doubled_end, empty_source, new_plot
from neurolab_ro.playground.view import Frame
from neurolab_ro.playground.views.classes.learner import Learner
from neurolab_ro.plots.style import GREEN, NEAR_BLACK

SMALLEST_LOSS = 1e-6
LARGEST_LOSS = 1e6
FIRST_EPOCHS = 100
"""The axes of the losses stay within these limits, and have room for so many epochs at first."""
EPOCH_TICKS = 3
LEARNER_COLOURS = (NEAR_BLACK, GREEN)


class LossPlot:
    """Shows each learner's training loss as a solid line, and its test loss as a dashed one."""

    def __init__(self, aspect: float) -> None:
        title = "Loss: training ─ test ┄"
        self.plot = new_plot(
            title, aspect, name="losses", y_axis_type="log", x_range=(0, FIRST_EPOCHS), y_range=(0.1, 1)
        )
        self.plot.xaxis.axis_label = "epoch"
        self.plot.xaxis.ticker.desired_num_ticks = EPOCH_TICKS
        self.curves = []
        for colour in LEARNER_COLOURS:
            source = empty_source("epoch", "training", "test")
            self.plot.line("epoch", "training", source=source, color=colour, line_width=2)
            self.plot.line("epoch", "test", source=source, color=colour, line_width=2, line_dash="dashed")
            self.curves.append(source)

    def frame(self, learners: list[Learner]) -> Frame:
        """Return the curves of one learner, or of two in a race."""
        frame: Frame = {source: {"data": {"epoch": [], "training": [], "test": []}} for source in self.curves}
        for source, learner in zip(self.curves, learners, strict=False):
            epoch, training, test = np.array(learner.losses).T
            columns = {
                "epoch": epoch,
                "training": np.maximum(training, SMALLEST_LOSS),
                "test": np.maximum(test, SMALLEST_LOSS),
            }
            frame[source] = {"data": columns}
        return frame | self._ranges(learners)

    def _ranges(self, learners: list[Learner]) -> Frame:
        """Return ranges that hold the curves. They grow by jumps, because measuring new axes is slow."""
        epochs, *losses = np.array([losses for learner in learners for losses in learner.losses]).T
        known_losses = np.clip(np.array(losses)[np.isfinite(losses)], SMALLEST_LOSS, LARGEST_LOSS)
        lowest = 10 ** np.floor(np.log10(known_losses.min(initial=0.1)))
        highest = 2 ** np.ceil(np.log2(known_losses.max(initial=2)))
        return {
            self.plot.x_range: {"end": doubled_end(FIRST_EPOCHS, epochs.max())},
            self.plot.y_range: {"start": lowest, "end": highest},
        }
