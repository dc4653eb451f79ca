"""From an experiment to a model: choosing the order, estimating, and checking what is left."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.control.model import CHANCE, PlantModel
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.rules.recursive import RecursivePredictionError
from neurolab_ro.series.correlation import autocorrelation, cross_correlation
from neurolab_ro.series.measures import rmse
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ORDERS = (1, 2, 3, 4)
GAIN = 0.75
"""A higher order must bring the held-out error down to this share."""


def identify(
    *,
    u: Any,
    y: Any,
    order: int | None = None,
    delay: int | None = None,
    hidden: int = 5,
    method: str = "lm",
    random_state: Seed = 0,
) -> PlantModel:
    """A NARX model of the plant that answered u with y. It sees `order` outputs and as many inputs.

    `method` is "lm", for Levenberg–Marquardt in open and then in closed loop, or "recursive", for the
    prediction-error method. The `delay` is found from correlations. The order is the lowest that no higher
    one clearly beats, on held-out runs of 150 steps.
    """
    check_choice("method", method, ["lm", "recursive"])
    if np.ptp(np.nan_to_num(check_table("u", u, 1, gaps=True))) == 0:
        raise InputError("u never changes, so it shows nothing of the plant. Use control.random_steps.")
    swings = [
        np.ptp(np.nan_to_num(part))
        for part in np.array_split(check_table("y", y, 1, gaps=True), 2)
        if len(part)
    ]
    if not max(swings) or swings[-1] > 1000 * swings[0]:
        raise InputError(
            "y stands still or runs away. An unstable plant needs a controller during its experiment."
        )
    settings: dict[str, Any] = {
        "trend": "level",
        "period": 1,
        "horizon": 150,
        "transform": "none",
        "nonnegative": False,
        "clean": False,
    }
    settings |= {"random_state": random_state, "members": 4}
    delay = (
        max(NARX(hidden=0, **settings).fit(y, u).dead_times_[0], 1)
        if delay is None
        else check_integer("delay", delay)
    )
    if method == "recursive":
        settings |= {"rule": RecursivePredictionError(), "epochs": 30}
    orders = ORDERS if order is None else [check_integer("order", order)]
    with Progress("Trying orders", len(orders), "order") as bar:
        fits = [NARX(n, range(delay, delay + n), hidden, **settings).fit(y, u) for n in bar.over(orders)]
    errors = [min(member.error for member in fit.members_) for fit in fits]
    return PlantModel.of(
        next(fit for fit, error in zip(fits, errors, strict=True) if GAIN * error <= min(errors) + 1e-6)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """A model on an experiment that it has not seen. Correlations are of its one-step errors, from lag 0."""

    y: Array
    simulated: Array
    one_step_error: float
    simulation_error: float
    autocorrelation: Array
    cross_correlation: Array

    def _is_chance(self, correlations: Array) -> bool:
        return bool(np.abs(correlations).max() < CHANCE / np.sqrt(len(self.y)))

    @property
    def is_white(self) -> bool:
        """Whether the errors are unrelated to their own past. Measurement noise alone can spoil this."""
        return self._is_chance(self.autocorrelation[1:])

    @property
    def has_learned_the_input(self) -> bool:
        """Whether the errors are unrelated to the inputs."""
        return self._is_chance(self.cross_correlation)

    def plot(self) -> "Figure":
        from neurolab_ro.plots.control import validation

        return validation(self)

    def __repr__(self) -> str:
        return (
            f"The RMS error is {self.one_step_error:.3g} one step ahead and {self.simulation_error:.3g} in "
            f"simulation. The one-step errors are {'' if self.is_white else 'not '}white, and "
            f"{'unrelated' if self.has_learned_the_input else 'related'} to the input."
        )


def validate(model: PlantModel, *, u: Any, y: Any, lags: int = 20) -> Validation:
    """Check a model against another experiment, by its errors and their correlations."""
    u, y, depth = check_table("u", u, 1)[:, 0], check_table("y", y, 1)[:, 0], max(model.order, model.reach)
    if len(u) != len(y) or len(y) <= depth + check_integer("lags", lags):
        raise InputError(f"u and y need the same rows, and more than {depth + lags} of them.")
    errors = model.one_step_errors(u, y)
    run = model.predict(y[:depth][::-1].tolist(), u[: depth - 1][::-1].tolist(), u[depth - 1 : -1])[0]
    correlations = autocorrelation(errors, lags), cross_correlation(errors, u[depth:], lags)
    return Validation(y[depth:], run, rmse(errors, 0 * errors), rmse(y[depth:], run), *correlations)
