"""Running any controller with any plant, and measuring the result."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.control.controller import Controller
from neurolab_ro.control.plants import PlantBase
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RUNAWAY, BAND = 1e6, 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The signals of a closed loop, a row a step. The measures are taken on `y`, the true output."""

    reference: Array
    y: Array
    measured: Array
    u: Array
    dt: float

    @property
    def iae(self) -> float:
        """The integral of the absolute error."""
        return float(np.abs(self.reference - self.y).sum() * self.dt)

    @property
    def effort(self) -> float:
        """The input's total movement, Σ|Δu|."""
        return float(np.abs(np.diff(self.u)).sum())

    def _responses(self) -> list[Array]:
        """After each step of the reference that is held, the error as a share of the step.

        Steps under a fifth of the largest do not count. Nor does the last quarter before the next step, since
        a controller that sees it coming leaves early.
        """
        steps = np.diff(self.reference, prepend=self.y[0])
        starts, errors = np.flatnonzero(steps), self.y - self.reference
        ends = np.r_[starts[1:] - np.diff(starts) // 4, len(steps)]
        large = np.abs(steps) >= 0.2 * np.abs(steps).max()
        return [errors[a:b] / steps[a] for a, b in zip(starts, ends, strict=False) if b - a >= 5 and large[a]]

    @property
    def overshoot(self) -> float:
        """The largest, in per cent of its step. It is NaN if the reference has no steps."""
        return max((100 * max(float(e.max()), 0) for e in self._responses()), default=math.nan)

    @property
    def settling_time(self) -> float:
        """The median time until the error stays within 5% of a step; infinite if most steps never settle."""
        held = [np.abs(e) > BAND for e in self._responses()]
        times = [math.inf if out[-1] else np.flatnonzero(out).max(initial=-1) + 1 for out in held]
        return float(np.median(times) * self.dt) if times else math.nan

    def measures(self) -> pd.Series:
        names = {"IAE": self.iae, "overshoot %": self.overshoot, "settling time": self.settling_time}
        return pd.Series(names | {"effort": self.effort})

    def plot(self) -> "Figure":
        """The output against its reference, above the input."""
        from neurolab_ro.plots.control import closed_loop

        return closed_loop(self)

    def __repr__(self) -> str:
        return ", ".join(f"{name} {value:.4g}" for name, value in self.measures().items())


def simulate(
    plant: PlantBase,
    controller: Controller,
    reference: Any,
    *,
    disturbance: Any = 0.0,
    load: Any = 0.0,
    preview: bool = True,
) -> Run:
    """Close the loop from rest, for as many steps as `reference` has. Row t of it is the wanted y(t).

    `disturbance` is added to the output and `load` to the input; each is a number or has a row for each step.
    Without `preview`, the controller knows only the reference's next value.
    """
    if not isinstance(plant, PlantBase) or not isinstance(controller, Controller):
        raise PartError("simulate takes a plant and then a controller. Wrap a function in control.Plant.")
    wanted, ahead = check_table("reference", reference, 1)[:, 0], controller.preview
    count = check_integer("The number of rows of reference", len(wanted))
    shifts, loads = _each_step("disturbance", disturbance, count), _each_step("load", load, count)
    r = np.pad(wanted[1:] if count > 1 else wanted, (0, ahead), "edge").tolist()
    controller.reset(plant.rest, plant.limits)
    rows: list[float] = []
    y = plant.reset()
    far = RUNAWAY * (max(abs(y), np.abs(wanted).max(), np.abs(shifts).max(), np.abs(loads).max()) or 1)
    advance, step, runs = controller.advance, plant.step, split_rows(count, 2000)
    with Progress("Simulating", len(runs), "piece") as bar:
        for run in bar.over(runs):
            for t in range(run.start, run.stop):
                try:
                    if not -far < y < far:
                        raise DivergenceError(
                            f"y is {y:.3g}. Lower the gains, slow the poles, or lengthen the horizon."
                        )
                    u = advance(r[t : t + ahead] if preview else [r[t]] * ahead, y + shifts[t])
                except DivergenceError as error:
                    raise DivergenceError(
                        f"The loop stopped at step {t}, time {t * plant.dt:g}: {error}"
                    ) from None
                rows += (plant.output, y, u)
                y = step(u, loads[t])
    true, measured, inputs = np.reshape(rows, (count, 3)).T
    return Run(wanted, true + shifts, measured + shifts, inputs, plant.dt)


def _each_step(name: str, values: Any, count: int) -> list[float]:
    if len(column := check_table(name, values, 1)[:, 0]) not in (1, count):
        raise InputError(f"{name} has {len(column)} rows. Give one number, or {count} as the reference has.")
    return np.broadcast_to(column, count).tolist()
