"""The base classes of the controllers that work from a model of the plant.

`ModelBased` holds the model. `HorizonBased` finds the input that brings a target some steps ahead.
`ObserverBased` filters the measurements before the control law sees them.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from neurolab_ro.control.controllers.base import Controller
from neurolab_ro.control.controllers.migration import horizon_of_older_file
from neurolab_ro.control.horizons import inverse_feedback
from neurolab_ro.control.limits import Limits
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.observer import Observer, robust_drift
from neurolab_ro.utils.errors import DivergenceError
from neurolab_ro.utils.validation import check_integer, check_number

STEP_FRACTIONS = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
"""A backtracking line search tries these fractions of a step in turn, and takes the first that helps."""

NEWTON_ITERATIONS = 3
"""One iteration is exact on a linear model. More come closer on a curved one, and each takes time."""

MIN_GAIN = 1e-5
"""A smaller effect of the input on the output, in standard units, counts as none, so no law divides by it."""

MAX_DRIFT = 1.0
"""An observer with this drift follows a change of the offset within two or three steps."""


class Estimate(NamedTuple):
    """What a control law takes the plant's present state to be."""

    outputs: list[float]
    """These are y(t), y(t − 1) and so on."""
    offset: float
    """This constant disturbance is added to each of the model's predictions."""


@dataclass(eq=False)
class ModelBased(Controller):
    """A controller that works from a `PlantModel`. A fitted NARX may be given, and is turned into one."""

    model: PlantModel

    def __post_init__(self) -> None:
        if not isinstance(self.model, PlantModel):
            self.model = PlantModel.of(self.model)
        super().__post_init__()

    def _history_length(self) -> int:
        return self.model.order + self.model.reach + 2

    def _default_limits(self) -> Limits:
        return self.model.limits

    def _resting_input(self, y: float) -> float:
        return self.model.steady_input(y)

    def _check_gain(self, gain: float) -> None:
        """Stop the loop if the input has next to no effect on the output."""
        spreads = self.model.function.inputs.spread
        output_spread = spreads[0]
        input_spread = spreads[-1]
        if abs(gain) < MIN_GAIN * output_spread / input_spread:
            raise DivergenceError(
                f"g, the effect of the input on the output, is near zero ({gain:.2g}) at "
                f"y = {self.ys_[0]:.4g}, so no input can be found. "
                "Check the model's delay, or use Predictive."
            )


@dataclass(eq=False)
class HorizonBased(ModelBased):
    """A controller that aims at the reference `horizon` steps ahead, by default the model's `lookahead`."""

    horizon: int = field(default=None, kw_only=True)  # type: ignore[assignment]

    def _complete_settings(self) -> None:
        super()._complete_settings()
        if self.horizon is None:
            self.horizon = self._default_horizon()
        check_integer("horizon", self.horizon, self.model.delay)

    def _default_horizon(self) -> int:
        self.model.check_invertible()
        return self.model.lookahead

    @property
    def preview(self) -> int:
        return self.horizon

    def _predict_at_horizon(self, ys: list[float], u: float, offset: float = 0.0) -> tuple[float, float]:
        """Return the model's output y at the horizon if u is held until then, and the gain ∂y/∂u.

        The prediction starts from the latest outputs `ys`, and `offset` is added to it at every step.
        """
        rollout = self.model.rollout(ys, self.us_, self.horizon, offset, moves=1)
        y = rollout.run(u)
        return y, rollout.gain()

    def _newton_step(self, target: float, ys: list[float], u: float, offset: float = 0.0) -> float:
        """Return u after one step of Newton's method toward the input that brings the output to `target`."""
        y, gain = self._predict_at_horizon(ys, u, offset)
        self._check_gain(gain)
        return u + (target - y) / gain

    def _solve_for_input(self, target: float, ys: list[float], u: float, offset: float = 0.0) -> float:
        """Return the input within the limits that brings the output nearest to `target` at the horizon.

        This is Newton's method, starting from u. A step that overshoots is halved until it helps.
        """
        rollout = self.model.rollout(ys, self.us_, self.horizon, offset)
        distance = abs(target - rollout.run(u))
        for _ in range(NEWTON_ITERATIONS):
            step = self._clip(self._newton_step(target, ys, u, offset)) - u
            for fraction in STEP_FRACTIONS:
                candidate = u + fraction * step
                candidate_distance = abs(target - rollout.run(candidate))
                if candidate_distance < distance:
                    break
            else:
                return u  # No fraction of the step helps.
            u = candidate
            distance = candidate_distance
        return u

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        settings = saved["settings"]
        if "horizon" not in settings:
            settings["horizon"] = horizon_of_older_file(settings["model"])
        return super().from_saved(saved)


@dataclass(eq=False)
class ObserverBased(Controller):
    """A controller whose law acts on an `Observer`'s estimates, in place of the raw measurements.

    `drift` sets the observer's speed. By default it is the highest that keeps the loop robust and the input's
    jitter small. With `drift=0` there is no observer, and the law is the plain one of the textbooks.
    """

    drift: float = field(default=None, kw_only=True)  # type: ignore[assignment]

    def _complete_drift(self, model: PlantModel, horizon: int) -> None:
        """Check `drift`, or choose it for a law that inverts the model at this horizon."""
        if self.drift is None:
            self.drift = robust_drift(model, lambda linear: inverse_feedback(linear, horizon), MAX_DRIFT)
        check_number("drift", self.drift, "[0, inf)")

    def _trusts_measurements(self) -> bool:
        """Return whether the observer takes the measurements as exact, and estimates only the offset."""
        return False

    def _start(self, y: float) -> None:
        super()._start(y)
        self.observer_: Observer | None = None

    def _observe(self, model: PlantModel | None, y: float) -> Estimate:
        """Give the observer the new measurement, and return its estimate of the plant's state."""
        if model is None or not self.drift:
            return Estimate(self.ys_, 0.0)
        if self.observer_ is None:
            self.observer_ = Observer.at_rest(model, y, self.us_[0], self.drift, self._trusts_measurements())
        self.observer_.update(model, self.us_, y)
        older_measurements = self.ys_[model.order :]
        return Estimate(self.observer_.outputs + older_measurements, self.observer_.offset)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        saved["settings"].setdefault("drift", 0.0)  # A controller in an older file had no observer.
        return super().from_saved(saved)
