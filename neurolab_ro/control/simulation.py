"""Running any controller in a closed loop with any plant, and measuring the result."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.control.controllers.base import Controller
from neurolab_ro.control.horizons import SETTLING_BAND
from neurolab_ro.control.plants import PlantBase
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RUNAWAY_FACTOR = 1e6
"""A loop has diverged when its output is this many times larger than any signal that it was given."""

STEPS_PER_PIECE = 2000
"""The progress bar moves after each piece of this many steps, so that it costs a single step nothing."""

MIN_STEP_SHARE = 0.2
"""A step of the reference is measured only if it has at least this share of the size of the largest."""

MIN_STEP_ROWS = 5
"""A step is measured only if this many of its rows count. A smoothly moving reference thus has no steps."""

ANTICIPATION_SHARE = 0.25
"""This last share of the rows before the next step does not count. A controller that sees it leaves early."""

PER_CENT = 100


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The signals of a closed loop, with a row for each step of length `dt`.

    `reference` is the wanted output, `y` is the true output, `measured` is what the controller saw of it, and
    `u` is the input. The measures are taken on the true output.
    """

    reference: Array
    y: Array
    measured: Array
    u: Array
    dt: float

    @property
    def iae(self) -> float:
        """This is the integral of the absolute error, Σ|r − y|·dt."""
        return float(np.abs(self.reference - self.y).sum() * self.dt)

    @property
    def effort(self) -> float:
        """This is the input's total movement, Σ|Δu|."""
        return float(np.abs(np.diff(self.u)).sum())

    @property
    def overshoot(self) -> float:
        """This is the largest overshoot, in per cent of its step. It is NaN if the reference has no steps."""
        peaks = [float(errors.max()) for errors in self._step_errors()]
        if not peaks:
            return math.nan
        return PER_CENT * max(*peaks, 0)

    @property
    def settling_time(self) -> float:
        """This is the median time until the error stays within 5% of a step.

        It is infinite if most steps never settle, and NaN if the reference has no steps.
        """
        settling_rows = [_rows_until_settled(errors) for errors in self._step_errors()]
        if not settling_rows:
            return math.nan
        return float(np.median(settling_rows) * self.dt)

    def _step_errors(self) -> list[Array]:
        """Return the errors y − r after each large and lasting step of r, as shares of that step."""
        changes = np.diff(self.reference, prepend=self.y[0])
        smallest_step = MIN_STEP_SHARE * np.abs(changes).max()
        errors = self.y - self.reference

        starts = np.flatnonzero(changes)
        anticipated_rows = (ANTICIPATION_SHARE * np.diff(starts)).astype(int)
        ends = np.append(starts[1:] - anticipated_rows, len(changes))

        step_errors = []
        for start, end in zip(starts, ends, strict=False):  # With no step, there is an end but no start.
            if end - start >= MIN_STEP_ROWS and abs(changes[start]) >= smallest_step:
                step_errors.append(errors[start:end] / changes[start])
        return step_errors

    def measures(self) -> pd.Series:
        """Return the four measures by name."""
        return pd.Series(
            {
                "IAE": self.iae,
                "overshoot %": self.overshoot,
                "settling time": self.settling_time,
                "effort": self.effort,
            }
        )

    def plot(self) -> "Figure":
        """Draw the output and its reference, with the input below them."""
        from neurolab_ro.plots.control import closed_loop

        return closed_loop(self)

    def __repr__(self) -> str:
        return ", ".join(f"{name} {value:.4g}" for name, value in self.measures().items())


def _rows_until_settled(relative_errors: Array) -> float:
    """Return the number of rows before the errors stay within the band, or infinity if they never do."""
    is_outside = np.abs(relative_errors) > SETTLING_BAND
    if is_outside[-1]:
        return math.inf
    last_row_outside = np.flatnonzero(is_outside).max(initial=-1)
    return int(last_row_outside) + 1


def simulate(
    plant: PlantBase,
    controller: Controller,
    reference: Any,
    *,
    disturbance: Any = 0.0,
    load: Any = 0.0,
    preview: bool = True,
) -> Run:
    """Run the closed loop from rest, for as many steps as `reference` has. Row t of it is the wanted y(t).

    `disturbance` is added to the output, and `load` to the input. Each is a number or has a row for each
    step. Without `preview`, the controller knows only the reference's next value.
    """
    if not isinstance(plant, PlantBase) or not isinstance(controller, Controller):
        raise PartError("simulate takes a plant and then a controller. Wrap a function in control.Plant.")
    r = check_table("reference", reference, 1)[:, 0]
    steps = check_integer("The number of rows of reference", len(r))
    disturbances = _one_value_per_step("disturbance", disturbance, steps)
    loads = _one_value_per_step("load", load, steps)
    window = controller.preview
    next_references = _next_references(r, window)

    controller.reset(plant.rest, plant.limits)
    y = plant.reset()
    runaway = _runaway_bound(y, r, disturbances, loads)
    outputs = []
    measurements = []
    inputs = []
    pieces = split_rows(steps, STEPS_PER_PIECE)
    with Progress("Simulating", len(pieces), "piece") as bar:
        for piece in bar.over(pieces):
            for t in range(piece.start, piece.stop):
                if not abs(y) < runaway:  # This form also catches NaN.
                    advice = "Lower the gains, slow the poles, or lengthen the horizon."
                    raise _stopped_error(t, plant.dt, f"y is {y:.3g}. {advice}")
                coming = next_references[t : t + window] if preview else [next_references[t]] * window
                measurement = y + disturbances[t]
                try:
                    u = controller.advance(coming, measurement)
                except DivergenceError as error:
                    raise _stopped_error(t, plant.dt, str(error)) from None
                outputs.append(plant.output + disturbances[t])
                measurements.append(measurement)
                inputs.append(u)
                y = plant.step(u, loads[t])
    return Run(r, np.array(outputs), np.array(measurements), np.array(inputs, dtype=float), plant.dt)


def _one_value_per_step(name: str, values: Any, steps: int) -> list[float]:
    """Return a signal as a list with a value for each step. A single number is repeated."""
    column = check_table(name, values, 1)[:, 0]
    if len(column) not in (1, steps):
        raise InputError(f"{name} has {len(column)} rows. Give one number, or {steps} as the reference has.")
    return np.broadcast_to(column, steps).tolist()


def _next_references(r: Array, window: int) -> list[float]:
    """Return r(1), r(2) and so on. The last value is repeated, so that every step has a full window."""
    extended = np.pad(r, (0, window), mode="edge")
    return extended[1:].tolist()


def _runaway_bound(*signals: Any) -> float:
    """Return the size of output at which a loop that was given these signals counts as diverged."""
    largest = max(float(np.abs(signal).max()) for signal in signals)
    if largest == 0:
        return RUNAWAY_FACTOR
    return RUNAWAY_FACTOR * largest


def _stopped_error(t: int, dt: float, cause: str) -> DivergenceError:
    return DivergenceError(f"The loop stopped at step {t}, time {t * dt:g}: {cause}")
