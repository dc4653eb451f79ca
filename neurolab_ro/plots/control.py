"""Draw the runs of a control loop, and the validation of a plant model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from neurolab_ro.plots.correlations import correlogram
from neurolab_ro.plots.figures import escape_label, legend_above, panels
from neurolab_ro.plots.style import BLUE, MEDIUM_LINE, NEAR_BLACK, SAMPLE_DOTS, THIN_LINE

if TYPE_CHECKING:
    from neurolab_ro.control import Run, Validation

FIGURE_SIZE = (8, 5)

MAX_STEPS_DRAWN = 500
"""A validation shows only its first steps, so that the measurements can be told apart."""


def closed_loop(runs: "Run | Mapping[str, Run]") -> Figure:
    """Draw the plant's output y against its reference, and below them the plant's input u.

    `runs` is one result of `control.simulate`, or a dict of them by name. The reference is the first run's.
    """
    runs_by_name = runs if isinstance(runs, Mapping) else {"output": runs}
    figure, (output_ax, input_ax) = panels(2, size=FIGURE_SIZE, sharex=True, height_ratios=[2, 1])
    for k, (name, run) in enumerate(runs_by_name.items()):
        t = run.dt * np.arange(len(run.y))
        if k == 0:
            output_ax.step(
                t, run.reference, "--", where="post", color=NEAR_BLACK, linewidth=1, label="reference"
            )
        output_ax.plot(t, run.y, linewidth=MEDIUM_LINE, label=escape_label(name))
        input_ax.step(t, run.u, where="post", linewidth=THIN_LINE)
    output_ax.set_ylabel("y")
    input_ax.set(xlabel="time", ylabel="u")
    legend_above(output_ax)
    return figure


def validation(checked: "Validation") -> Figure:
    """Draw a model's simulation against the measurements, above the correlations of its one-step errors.

    `checked` is the result of `control.validate`.
    """
    figure, _ = panels(size=FIGURE_SIZE)
    figure.clear()  # The single panel makes way for one wide panel over two narrow ones.
    axes = figure.subplot_mosaic([["simulation", "simulation"], ["autocorrelation", "cross-correlation"]])

    simulation_ax = axes["simulation"]
    simulation_ax.plot(checked.y[:MAX_STEPS_DRAWN], ".", label="measured", **SAMPLE_DOTS)
    simulation_ax.plot(checked.simulated[:MAX_STEPS_DRAWN], color=BLUE, linewidth=1, label="simulated")
    simulation_ax.set(xlabel="step", ylabel="y")
    legend_above(simulation_ax)

    correlogram(checked.autocorrelation, len(checked.y), axes["autocorrelation"])
    axes["autocorrelation"].set_title("errors with their own past")
    correlogram(checked.cross_correlation, len(checked.y), axes["cross-correlation"], first=0)
    axes["cross-correlation"].set_title("errors with earlier inputs")
    return figure
