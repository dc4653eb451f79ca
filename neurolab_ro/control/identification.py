"""From an experiment to a model: choosing the order, estimating the weights, and checking the errors."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.control.from_narx import check_suits_control
from neurolab_ro.control.model import PlantModel, could_be_chance
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.layers.hidden import Hidden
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
"""These orders are tried if none is given. Each costs one more fit."""

ERROR_RATIO = 0.75
"""A higher order is preferred only if it brings the held-out error down to this share of a lower one's."""

NEGLIGIBLE_ERROR = 1e-6
"""An error below this share of the output's range counts as none, so rounding never decides the order."""

VALIDATION_STEPS = 150
"""Models are compared on simulated runs of this length, since a controller needs more than one good step."""

MEMBERS = 4
"""The model is the weighted mean of up to this many networks. More would slow every step of a controller."""

RECURSIVE_EPOCHS = 30
"""The recursive method passes over the experiment at most this many times."""

MAX_GROWTH = 1000
"""An output has run away if its range in the second half is this many times its range in the first."""


def identify(
    *,
    u: Any,
    y: Any,
    order: int | None = None,
    delay: int | None = None,
    hidden: Hidden = 5,
    neuron: Neuron = neurons.tanh,
    rule: Rule | None = None,
    method: str = "lm",
    random_state: Seed = 0,
) -> PlantModel:
    """Return a NARX model of the plant that answered the input `u` with the output `y`.

    - `order` is the number of past outputs that the model sees, and also of past inputs. By default it is the
      lowest that no higher one clearly beats, on held-out runs of 150 steps.
    - `delay` is the number of steps until an input shows. By default it is found from correlations.
    - `hidden` is the number of hidden neurons, where 0 gives a linear model. It may also be a layer without
      memory, or a list of numbers and such layers.
    - `neuron` is the neuron of each hidden layer that is given as a number.
    - `method` is "lm", for Levenberg–Marquardt in open and then in closed loop, or "recursive", for the
      prediction-error method.
    - `rule` is any supervised rule, which then trains the model in open loop in place of the `method`.
    - `random_state` fixes the first weights.
    """
    training = _training_settings(method, rule)
    _check_experiment(u, y)
    # A plant is modelled as it is, with no season, trend or transform, and no value is taken for an outlier.
    settings: dict[str, Any] = {
        "trend": "level",
        "period": 1,
        "transform": "none",
        "nonnegative": False,
        "clean": False,
        "horizon": VALIDATION_STEPS,
        "members": MEMBERS,
        "random_state": random_state,
    }
    if delay is None:
        linear_fit = NARX(hidden=0, **settings).fit(y, u)
        delay = max(linear_fit.dead_times_[0], 1)  # An input cannot act at once.
    delay = check_integer("delay", delay)

    orders = ORDERS if order is None else [check_integer("order", order)]
    fits = []
    with Progress("Trying orders", len(orders), "order") as bar:
        for lags in bar.over(orders):
            u_lags = range(delay, delay + lags)
            narx = NARX(y_lags=lags, u_lags=u_lags, hidden=hidden, neuron=neuron, **training, **settings)
            fits.append(narx.fit(y, u))
            check_suits_control(narx)  # A layer with memory is refused before the other orders are tried.
    return PlantModel.of(_simplest_good_fit(fits))


def _training_settings(method: str, rule: Rule | None) -> dict[str, Any]:
    """Return the settings by which a NARX trains with this method or this rule."""
    check_choice("method", method, ["lm", "recursive"])
    if method == "lm":
        return {"rule": rule}
    if rule is not None:
        raise InputError('method="recursive" has a rule of its own, so your rule would be unused. Drop one.')
    return {"rule": RecursivePredictionError(), "epochs": RECURSIVE_EPOCHS}


def _check_experiment(u: Any, y: Any) -> None:
    """Refuse an experiment whose input or output stands still, or whose output runs away."""
    u = np.nan_to_num(check_table("u", u, 1, gaps=True))
    if np.ptp(u) == 0:
        raise InputError("u never changes, so it shows nothing of the plant. Use control.random_steps.")
    y = np.nan_to_num(check_table("y", y, 1, gaps=True))
    ranges = [np.ptp(half) for half in np.array_split(y, 2) if len(half)]
    if max(ranges) == 0 or ranges[-1] > MAX_GROWTH * ranges[0]:
        raise InputError(
            "y stands still or runs away. An unstable plant needs a controller during its experiment."
        )


def _simplest_good_fit(fits: list[NARX]) -> NARX:
    """Return the first of the fits, which rise in order, whose held-out error no other clearly beats."""
    errors = []
    for fit in fits:
        errors.append(min(member.error for member in fit.members_))
    is_good = ERROR_RATIO * np.array(errors) <= min(errors) + NEGLIGIBLE_ERROR
    return fits[np.flatnonzero(is_good)[0]]


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """How well a model does on an experiment that it has not seen.

    - `y` is the measured output, and `simulated` is the model's answer to the inputs alone.
    - `one_step_error` and `simulation_error` are the RMS errors one step ahead and in that simulation.
    - `autocorrelation` is that of the one-step errors, and `cross_correlation` is their correlation with the
      input. Both begin at lag 0.
    """

    y: Array
    simulated: Array
    one_step_error: float
    simulation_error: float
    autocorrelation: Array
    cross_correlation: Array

    @property
    def is_white(self) -> bool:
        """The errors are white if unrelated to their own past. Measurement noise alone can spoil that."""
        return could_be_chance(self.autocorrelation[1:], len(self.y))

    @property
    def has_learned_the_input(self) -> bool:
        """This is true if the errors are unrelated to the inputs."""
        return could_be_chance(self.cross_correlation, len(self.y))

    def plot(self) -> "Figure":
        """Draw the simulation against the measurements, and the two correlations."""
        from neurolab_ro.plots.control import validation

        return validation(self)

    def __repr__(self) -> str:
        whiteness = "white" if self.is_white else "not white"
        relation = "unrelated" if self.has_learned_the_input else "related"
        return (
            f"The RMS error is {self.one_step_error:.3g} one step ahead and {self.simulation_error:.3g} in "
            f"simulation. The one-step errors are {whiteness}, and {relation} to the input."
        )


def validate(model: PlantModel, *, u: Any, y: Any, lags: int = 20) -> Validation:
    """Check a model on another experiment `u` and `y`, by its errors and their correlations up to `lags`."""
    u = check_table("u", u, 1)[:, 0]
    y = check_table("y", y, 1)[:, 0]
    check_integer("lags", lags)
    start = max(model.order, model.reach)  # The rows before this one only fill the model's past.
    if len(u) != len(y) or len(y) <= start + lags:
        raise InputError(f"u and y need the same rows, and more than {start + lags} of them.")

    errors = model.one_step_errors(u, y)
    # The simulation begins with u(start − 1), which brings y(start).
    ys = y[:start][::-1].tolist()
    us = u[: start - 1][::-1].tolist()
    simulated = model.predict(ys, us, plan=u[start - 1 : -1]).outputs
    return Validation(
        y=y[start:],
        simulated=simulated,
        one_step_error=rmse(errors, np.zeros(len(errors))),
        simulation_error=rmse(y[start:], simulated),
        autocorrelation=autocorrelation(errors, lags),
        cross_correlation=cross_correlation(errors, u[start:], lags),
    )
