"""Adaptive inverse control: the inverse goes on learning while it controls the plant."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.inverse_based import InverseAsLaw, ModelAndInverse, safe_integral_rate
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

MAX_DEFAULT_RATE = 0.05
"""This is the learning rate for a quick plant. It averages the noise over some dozens of steps."""


class Decision(NamedTuple):
    """One use of the inverse, which is remembered until its effect shows in the plant's output."""

    arguments: Array
    """These are what the inverse was given. The first is the target."""
    gain: float
    """This is the model's ∂y/∂u at that time."""
    u: float
    """This is the input that was asked for, before the limits were applied."""


@dataclass(eq=False)
class AdaptiveInverse(InverseAsLaw, ModelAndInverse):
    """Direct inverse control that goes on learning. It is specialised training, done online.

    Each error of the output is carried back through the `model` to the input that caused it:

        Δu = (target − y) / (∂y/∂u)

    The inverse then learns the share `rate` of that change. The later the plant responds, the lower is the
    default rate. The controller trains its own copy of `inverse`, by default `generalised_inverse(model)`.

    `pole` smooths the reference, as in `DirectInverse`. The gain ∂y/∂u is taken `horizon` steps ahead.
    `drift` is the speed of the `Observer`, and 0 turns it off. `limits` bound the input.
    """

    rate: float = None  # type: ignore[assignment]

    def _complete_settings(self) -> None:
        super()._complete_settings()
        self._complete_drift(self.model, self.horizon)
        if self.rate is None:
            self.rate = min(MAX_DEFAULT_RATE, safe_integral_rate(self.horizon))
        check_number("rate", self.rate, "[0, 1]")

    def _start(self, y: float) -> None:
        super()._start(y)
        self.target_ = y
        self.pending_decisions_: list[Decision] = []

    def _decide(self, r: Reference, y: float) -> float:
        inverse = self.inverse
        estimate = self._observe(self.model, y)
        if len(self.pending_decisions_) == inverse.delay:
            self._learn(self.pending_decisions_.pop(0), y)

        self.target_ += (1 - self.pole) * (r[inverse.delay - 1] - self.target_)
        u = self._input_from_inverse(inverse, self.model, self.target_, estimate.outputs, estimate.offset)

        _, gain = self._predict_at_horizon(estimate.outputs, self._clip(u))
        self._check_gain(gain)
        self.pending_decisions_.append(Decision(inverse.function.x.copy(), gain, u))
        return u

    def _learn(self, decision: Decision, y: float) -> None:
        """Train the inverse on an earlier decision, whose result is the measurement y."""
        target = decision.arguments[0]
        applied_u = self._clip(decision.u)
        better_u = self._clip(applied_u + (target - y) / decision.gain)
        function = self.inverse.function
        function.x[:] = decision.arguments
        function.adapt(better_u - applied_u, self.rate)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        controller = super().from_saved(saved)
        if hasattr(controller, "pending_decisions_"):  # A file holds them as plain tuples.
            controller.pending_decisions_ = [Decision(*fields) for fields in controller.pending_decisions_]
        return controller
