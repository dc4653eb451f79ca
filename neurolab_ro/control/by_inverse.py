"""Controllers that are, or hold, an inverse model of the plant."""

import math
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro.control.controller import Aiming, ModelBased, Observing, Reference
from neurolab_ro.control.horizons import inverse_feedback
from neurolab_ro.control.inverses import Inverse, feedforward_inverse, generalised_inverse
from neurolab_ro.control.linear import UNIT_DELAY, Linearised
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.pid import PID, robust_pid
from neurolab_ro.control.plants import Limits
from neurolab_ro.control.robustness import quickest_robust, slower_poles
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.validation import check_number

POLE = 0.7
"""The pole of the reference model. It covers nine tenths of a step within seven samples."""
INNER = 0.1
"""The most that the inner loop of `Hierarchical` takes of the way to its own input, by default."""
ADAPTIVE_RATE = 0.05
"""The rate of learning for a quick plant. It averages the noise over some dozens of steps."""


def _integral_rate(lag: float) -> float:
    """A rate at which an integrator does not oscillate around a loop that answers `lag` steps late.

    It would begin to at 1/(e·lag), so a quarter of 1/lag leaves a margin.
    """
    return 1 / (4 * lag)


def _checked(inverse: Inverse | None, makers: str) -> Inverse:
    if not isinstance(inverse, Inverse):
        raise PartError(f"inverse must come from {makers}, and {inverse!r} does not.")
    return inverse


def _ask(inverse: Inverse, wanted: float, ys: list[float], us: list[float]) -> float:
    x = inverse.function.x
    x[:] = [wanted, *ys[: inverse.order], *us][: len(x)]
    return inverse.function.value()


@dataclass(eq=False)
class _Asking(Observing):
    """A controller whose input comes straight from a learned inverse."""

    def _at_limit(
        self,
        model: PlantModel | None,
        inverse: Inverse,
        wanted: float,
        ys: list[float],
        u: float,
        offset: float = 0,
    ) -> float:
        """The inverse's answer u; or a limit, if even that cannot bring `wanted` in time.

        An inverse from examples has learned only outputs that came. Asked for one far beyond, it may answer
        anything. A specialised one has learned the limits in its loop, and is left alone.
        """
        if inverse.penalty is not None:
            return u
        steps = inverse.delay
        if model is None or model.is_linear or not self.drift or steps != model.lookahead:
            return u
        low, high = self.limits_
        if math.isinf(high - low):
            return u
        (at_low, at_high), _ = model.hold(ys, self.us_, self.limits_, steps, offset)
        miss_low = at_low - wanted
        miss_high = at_high - wanted
        if miss_low * miss_high <= 0:
            return u
        return low if abs(miss_low) < abs(miss_high) else high


@dataclass(eq=False)
class DirectInverse(_Asking):
    """The inverse is the controller: it is asked for the reference, and gives the input.

    The reference first passes through a model with one `pole`, so that the plant is asked only for what it
    can do: r ← pole·r + (1 − pole)·reference. A load, or an error of the inverse, would stay as an offset. So
    the share `integral` of each error is added to what the inverse is asked for. By default that share suits
    the lag of the inverse's model. An imitated inverse has no model, and an optimal one is meant to leave an
    offset, so by default these get no integral action.
    """

    inverse: Inverse
    pole: float = POLE
    integral: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        model = _checked(self.inverse, "generalised_inverse, specialised_inverse or imitate").model
        check_number("pole", self.pole, "[0, 1)")
        horizon = max(model.lookahead, self.inverse.delay) if model else self.inverse.delay
        if self.integral is None:
            is_exact = model is not None and not self.inverse.penalty
            self.integral = _integral_rate(horizon + 1 / (1 - self.pole)) if is_exact else 0.0
        check_number("integral", self.integral, "[0, 1]")
        if model:
            self._choose_drift(model, horizon)
        super().__post_init__()

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        if "integral" not in saved["settings"]:  # a controller in an older file had no integral action
            saved["settings"]["integral"] = 0.0
            saved["learned"] |= {"correction_": 0.0, "promised_": []}
        return super().from_saved(saved)

    @property
    def preview(self) -> int:
        return self.inverse.delay

    def _depth(self) -> int:
        return max(self.inverse.order, self.inverse.past_inputs + 1)

    def _known_limits(self) -> Limits:
        return self.inverse.limits

    def _resting_input(self, y: float) -> float:
        return float(self.inverse.function.output.centre[0])

    def _begin(self, y: float) -> None:
        super()._begin(y)
        self.wanted_ = y
        self.correction_ = 0.0
        self.slope_ = 0.0
        self.promised_: list[float] = []

    def _decide(self, r: Reference, y: float) -> float:
        ys, _ = self._observe(self.inverse.model, y)
        self.wanted_ += (1 - self.pole) * (r[-1] - self.wanted_)
        asked = self.wanted_ + self.correction_
        u = _ask(self.inverse, asked, ys, self.us_)
        u = self._at_limit(self.inverse.model, self.inverse, asked, ys, u)
        if self.integral:
            self.promised_.append(self.wanted_)
        if len(self.promised_) > self.inverse.delay:
            error = self.promised_.pop(0) - y
            is_lasting = abs(error) > abs(r[-1] - self.wanted_)  # the reference model has nearly arrived
            if is_lasting:
                self._integrate(error, u)
        return u

    def _integrate(self, error: float, u: float) -> None:
        """Add to the correction, unless that would push the input u further against a limit."""
        # An inverse whose output neuron saturates has no slope there, so its last slope is kept.
        self.slope_ = float(self.inverse.function.linearised()[1][0]) or self.slope_
        change = self.integral * error
        pushed = u + self.slope_ * change
        if abs(pushed - self._clipped(pushed)) <= abs(u - self._clipped(u)):
            self.correction_ += change


@dataclass(eq=False)
class _WithInverse(Aiming):
    inverse: Inverse = None  # type: ignore[assignment]
    pole: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pole is None:
            self.pole = self._default_pole()
        check_number("pole", self.pole, "[0, 1)")
        given = generalised_inverse(self.model) if self.inverse is None else self.inverse
        given = _checked(given, "generalised_inverse or specialised_inverse")
        self.inverse = deepcopy(replace(given, model=None))

    def _default_pole(self) -> float:
        return POLE

    @property
    def preview(self) -> int:
        return max(self.inverse.delay, self.horizon)

    def _depth(self) -> int:
        return max(super()._depth(), self.inverse.order, self.inverse.past_inputs)


@dataclass(eq=False)
class AdaptiveInverse(_Asking, _WithInverse):
    """Direct inverse control that goes on learning: specialised training, online, on a copy of the inverse.

    Each output's error is carried back through the model to the input that caused it, e / (∂y/∂u), and the
    inverse takes the share `rate` of that correction. The later the plant answers, the lower is the default.
    """

    rate: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._choose_drift(self.model, self.horizon)
        if self.rate is None:
            self.rate = min(ADAPTIVE_RATE, _integral_rate(self.horizon))
        check_number("rate", self.rate, "[0, 1]")

    def _begin(self, y: float) -> None:
        super()._begin(y)
        self.wanted_ = y
        self.waiting_: list[tuple[np.ndarray, float, float]] = []

    def _decide(self, r: Reference, y: float) -> float:
        function = self.inverse.function
        ys, offset = self._observe(self.model, y)
        if len(self.waiting_) == self.inverse.delay:
            function.x[:], gain, asked = self.waiting_.pop(0)
            change = (function.x[0] - y) / gain
            function.adapt(self._clipped(self._clipped(asked) + change) - self._clipped(asked), self.rate)
        self.wanted_ += (1 - self.pole) * (r[self.inverse.delay - 1] - self.wanted_)
        u = _ask(self.inverse, self.wanted_, ys, self.us_)
        u = self._at_limit(self.model, self.inverse, self.wanted_, ys, u, offset)
        self.waiting_.append((function.x.copy(), self._toward(y, ys, self._clipped(u))[1], u))
        return u


@dataclass(eq=False)
class InternalModel(_WithInverse):
    """The model runs beside the plant, and only their difference is fed back.

    The inverse is asked for the filtered reference less that difference. Its answer is refined on the model
    by Newton's method, since an exact inverse of the model is what leaves no offset. The plant must be
    stable. The filter's `pole` is by default 0.7, or as much slower as the loop needs to be robust.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.model.narx and not self.model.is_stable:
            raise InputError(
                "An unstable model cannot run beside its plant. Use PolePlacement or Predictive."
            )

    def _default_pole(self) -> float:
        def q(linear: Linearised, pole: float) -> np.ndarray:
            """The filter, times the inverse in its loop with the model."""
            feedback = inverse_feedback(linear, self.horizon)
            loop = np.eye(len(feedback)) / UNIT_DELAY[:, None, None] - linear.closed_loop(feedback)
            states = np.linalg.solve(loop, linear.input_column[None, :, None])[:, :, 0]
            inverse = (1 - states @ feedback) / linear.step_response(self.horizon)[-1]
            return inverse * (1 - pole) / (1 - pole * UNIT_DELAY)

        return quickest_robust(self.model, slower_poles(POLE), q) if self.model.noise else POLE

    def _begin(self, y: float) -> None:
        self.wanted_, self.modelled_ = y, [y] * self._depth()

    def _decide(self, r: Reference, y: float) -> float:
        self.wanted_ += (1 - self.pole) * (r[-1] - (y - self.modelled_[0]) - self.wanted_)
        u = self._clipped(_ask(self.inverse, self.wanted_, self.modelled_, self.us_))
        u = self._solved(self.wanted_, self.modelled_, u)
        following = self.model.predict(self.modelled_, self.us_, np.array([u]))[0]
        self.modelled_ = [float(following[0]), *self.modelled_[:-1]]
        return u


@dataclass(eq=False)
class Feedforward(ModelBased):
    """An inverse that sees only the reference does most of the work, and a copy of `pid` mends what is left.

    `inverse` comes from `feedforward_inverse`. `pole` smooths the reference, as in `DirectInverse`. `pid` is
    by default `robust_pid(model)`.
    """

    pid: PID = None  # type: ignore[assignment]
    inverse: Inverse = None  # type: ignore[assignment]
    pole: float = 0.6

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pid is None:
            self.pid = robust_pid(self.model)
        if not isinstance(self.pid, PID):
            raise PartError(f"pid must be a control.PID, not {self.pid!r}.")
        check_number("pole", self.pole, "[0, 1)")
        given = feedforward_inverse(self.model) if self.inverse is None else self.inverse
        self.inverse = deepcopy(_checked(given, "feedforward_inverse"))
        if self.inverse.past_inputs or self.inverse.order < self.inverse.delay + 1:
            raise PartError("This inverse needs measurements. Make one with feedforward_inverse.")

    @property
    def preview(self) -> int:
        return self.inverse.delay

    def _begin(self, y: float) -> None:
        self.wanted_ = [y] * (self.inverse.order + 1)
        self.pid_ = replace(self.pid, limits=self.limits_)
        self.pid_.slope_ = 0.0
        self.pid_.integral_ = self.us_[0] - _ask(self.inverse, y, self.wanted_, [])

    def _decide(self, r: Reference, y: float) -> float:
        wanted = self.wanted_ = [self.pole * self.wanted_[0] + (1 - self.pole) * r[-1], *self.wanted_[:-1]]
        self.ahead_ = _ask(self.inverse, wanted[0], wanted[1:], [])
        now = self.inverse.delay
        return self.pid_.correct(
            wanted[now] - y, (y - self.ys_[1]) - (wanted[now] - wanted[now + 1]), self.ahead_
        )


@dataclass(eq=False)
class Hierarchical(Observing, Feedforward, Aiming):
    """Three levels that learn together (Kawato, Furukawa and Suzuki, 1987), on copies of both models.

    The outer loop is the PID. The forward model learns from the plant, and closes a faster inner loop with
    the gain `inner` on the output that it foresees. The inverse learns whatever those two still have to add,
    and so takes over from the PID's sum.
    """

    inner: float = None  # type: ignore[assignment]
    rate: float = 0.02

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.inner is None:
            self.inner = self._default_inner()
        check_number("inner", self.inner, "[0, 1]")
        self._choose_drift(self.model, self.horizon)
        check_number("rate", self.rate, "[0, 1]")
        self.model = deepcopy(self.model)

    def _default_horizon(self) -> int:
        return self.model.lookahead

    def _default_inner(self) -> float:
        """The inner loop resists the PID too, so its steady loop gain is kept to a half."""
        points = [linear for linear in self.model.operating_points if linear.is_stable]
        shares = [abs(linear.step_response(self.horizon)[-1] / linear.gain) for linear in points]
        return float(min([INNER, *np.divide(shares, 2)]))

    def _decide(self, r: Reference, y: float) -> float:
        model = self.model
        ys, offset = self._observe(model, y)
        expected = model(self.ys_[1 : model.order + 1], self.us_[: model.reach]) + offset
        model.function.adapt(y - expected, self.rate)  # a load is the observer's to explain, not the model's
        u = self._clipped(super()._decide(r, y))
        u = self._clipped(u + self.inner * (self._toward(self.wanted_[1], ys, u, offset)[0] - u))
        self.inverse.function.adapt(u - self.ahead_, self.rate)
        if self.drift and self.pid.ki:
            # The sum gives up what the inverse has just learned of it, or both would supply that.
            self.pid_.integral_ -= self.rate * self.pid_.integral_
        return u
