"""What all controllers share: a step that keeps to the limits, and a memory of the latest signals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from neurolab_ro.control.horizons import inverse_feedback
from neurolab_ro.control.migration import stored_horizon
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.observer import Observer, robust_drift
from neurolab_ro.control.plants import UNLIMITED, Limits, checked_limits
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.validation import check_array, check_integer, check_number

Reference = Sequence[float]
HALVINGS = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
MOST_DRIFT = 1.0
"""An offset that wanders as much as the noise is followed within two or three steps."""


@dataclass(eq=False)
class Controller(Model):
    """Turns a reference and a measurement into an input within `limits`, by default its model's.

    A subclass gives `_decide`. `ys_` has the measurements up to now and `us_` the inputs before now, newest
    first.
    """

    limits: Limits | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self.reset()

    @property
    def preview(self) -> int:
        """How many coming values of the reference it can use."""
        return 1

    def _depth(self) -> int:
        return 2

    def _known_limits(self) -> Limits:
        return UNLIMITED

    def _resting_input(self, y: float) -> float:
        return 0.0

    def _begin(self, y: float) -> None:
        """Set any further state, given the first measurement."""

    def _decide(self, r: Reference, y: float) -> float:
        raise NotImplementedError

    def reset(self, rest: float | None = None, limits: Limits = UNLIMITED) -> None:
        """Forget the past, but nothing learned. The input has been `rest`; `limits` are the plant's."""
        own = self._known_limits() if self.limits is None else checked_limits(self.limits)
        self.limits_ = checked_limits((max(own[0], limits[0]), min(own[1], limits[1])))
        self.rest_ = None if rest is None else check_number("rest", rest)
        self.ys_: list[float] = []
        self.us_: list[float] = []

    def step(self, reference: Any, y: float) -> float:
        """The input to apply now, given the measurement y(t) and the wanted y(t + 1).

        `reference` may go on with y(t + 2) and later values. Its last is taken to stay.
        """
        r = (
            [reference]
            if isinstance(reference, float)
            else check_array("reference", reference).ravel()[: self.preview].tolist()
        )
        if not r or not math.isfinite(r[0]):
            raise InputError("reference must hold at least one number, and only finite ones.")
        return self.advance(r + r[-1:] * (self.preview - len(r)), check_number("y", y))

    def advance(self, r: Reference, y: float) -> float:
        """`step`, for a reference of `preview` values and a measurement that are already checked."""
        ys, us = self.ys_, self.us_
        if not ys:
            ys += [y] * self._depth()
            us += [self._clipped(self._resting_input(y) if self.rest_ is None else self.rest_)] * len(ys)
            self._begin(y)
        ys.insert(0, y)
        del ys[-1]
        u = self._decide(r, y)
        if not math.isfinite(u):
            raise DivergenceError(
                f"The input of {type(self).__name__} is no longer finite: the loop is unstable."
            )
        us.insert(0, u := self._clipped(u))
        del us[-1]
        return u

    def _clipped(self, u: float) -> float:
        low, high = self.limits_
        return low if u < low else high if u > high else u


@dataclass(eq=False)
class ModelBased(Controller):
    """A controller that works from a `PlantModel`. A fitted NARX is turned into one."""

    model: PlantModel

    def __post_init__(self) -> None:
        self.model = self.model if isinstance(self.model, PlantModel) else PlantModel.of(self.model)
        super().__post_init__()

    def _depth(self) -> int:
        return self.model.order + self.model.reach + 2

    def _known_limits(self) -> Limits:
        return self.model.limits

    def _resting_input(self, y: float) -> float:
        return self.model.steady_input(y)

    def _usable(self, gain: float) -> float:
        units = self.model.function.inputs.spread
        if abs(gain) < 1e-5 * units[0] / units[-1]:
            raise DivergenceError(
                f"g, the effect of the input on the output, is near zero ({gain:.2g}) at y = "
                f"{self.ys_[0]:.4g}, "
                "so no input can be found. Check the model's delay, or use Predictive."
            )
        return gain


@dataclass(eq=False)
class Aiming(ModelBased):
    """A controller that aims at the reference `horizon` steps ahead, by default the model's `lookahead`."""

    horizon: int = field(default=None, kw_only=True)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.horizon is None:
            self.horizon = self._default_horizon()
        check_integer("horizon", self.horizon, self.model.delay)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        settings = saved["settings"]
        if "horizon" not in settings:
            settings["horizon"] = stored_horizon(settings["model"])
        return super().from_saved(saved)

    def _default_horizon(self) -> int:
        self.model.check_invertible()
        return self.model.lookahead

    @property
    def preview(self) -> int:
        return self.horizon

    def _toward(self, wanted: float, ys: Sequence[float], u: float, offset: float = 0) -> tuple[float, float]:
        """One step of Newton's method from u toward the input that brings `wanted`; and the gain there."""
        (y,), (gain,) = self.model.hold(ys, self.us_, [u], self.horizon, offset)
        return u + (wanted - y) / self._usable(gain), gain

    def _solved(self, wanted: float, ys: Sequence[float], u: float, offset: float = 0) -> float:
        """That input, within the limits. A step that overshoots is halved until it helps."""

        def miss(u: float) -> float:
            (y,), _ = self.model.hold(ys, self.us_, [u], self.horizon, offset)
            return abs(wanted - y)

        least = miss(u)
        for _ in range(3):
            step = self._clipped(self._toward(wanted, ys, u, offset)[0]) - u
            for share in HALVINGS:
                if (missed := miss(u + share * step)) < least:
                    u, least = u + share * step, missed
                    break
            else:
                break
        return u


@dataclass(eq=False)
class Observing(Controller):
    """A controller whose law acts on an `Observer`'s estimates, in place of the bare measurements.

    `drift` is the observer's. By default it is the highest that keeps the loop robust and the input calm.
    With `drift=0` the law is the bare one of the textbooks.
    """

    drift: float = field(default=None, kw_only=True)  # type: ignore[assignment]

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        saved["settings"].setdefault("drift", 0.0)  # a controller in an older file had no observer
        return super().from_saved(saved)

    def _choose_drift(self, model: PlantModel, horizon: int) -> None:
        if self.drift is None:
            self.drift = robust_drift(model, lambda linear: inverse_feedback(linear, horizon), MOST_DRIFT)
        check_number("drift", self.drift, "[0, inf)")

    def _believes(self) -> bool:
        """Whether the observer takes the measurements as they are."""
        return False

    def _begin(self, y: float) -> None:
        super()._begin(y)
        self.observer_: Observer | None = None

    def _observe(self, model: PlantModel | None, y: float) -> tuple[list[float], float]:
        """Take in a measurement. Returns the estimates of the latest outputs, and of the offset."""
        if model is None or not self.drift:
            return self.ys_, 0.0
        if self.observer_ is None:
            self.observer_ = Observer.at_rest(model, y, self.us_[0], self.drift, self._believes())
        self.observer_.update(model, self.us_, y)
        return self.observer_.outputs + self.ys_[model.order :], self.observer_.offset
