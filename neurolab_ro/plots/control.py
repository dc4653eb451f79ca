"""Closed loops, and the check of a plant model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from neurolab_ro.plots.display import BLUE, GREY, INK, literal, panels
from neurolab_ro.plots.forecasts import correlogram, legend_above

if TYPE_CHECKING:
    from neurolab_ro.control import Run, Validation


def closed_loop(runs: "Run | Mapping[str, Run]") -> Figure:
    """The output against its reference, above the input, for one run or for several by name."""
    named = runs if isinstance(runs, Mapping) else {"output": runs}
    figure, (top, bottom) = panels(2, size=(8, 5), sharex=True, height_ratios=[2, 1])
    for k, (name, run) in enumerate(named.items()):
        t = run.dt * np.arange(len(run.y))
        if not k:
            top.step(t, run.reference, "--", where="post", color=INK, linewidth=1, label="reference")
        top.plot(t, run.y, linewidth=1.2, label=literal(name))
        bottom.step(t, run.u, where="post", linewidth=0.8)
    top.set_ylabel("y")
    bottom.set(xlabel="time", ylabel="u")
    legend_above(top)
    return figure


def validation(checked: "Validation") -> Figure:
    """A model's simulation against the measurements, above the correlations of its one-step errors."""
    figure, _ = panels(size=(8, 5))
    figure.clear()
    axes = figure.subplot_mosaic("AA;BC")
    axes["A"].plot(checked.y[:500], ".", color=GREY, markersize=3, label="measured")
    axes["A"].plot(checked.simulated[:500], color=BLUE, linewidth=1, label="simulated")
    axes["A"].set(xlabel="step", ylabel="y")
    legend_above(axes["A"])
    correlogram(checked.autocorrelation, len(checked.y), axes["B"])
    correlogram(checked.cross_correlation, len(checked.y), axes["C"], first=0)
    axes["B"].set_title("errors with their own past")
    axes["C"].set_title("errors with earlier inputs")
    return figure
