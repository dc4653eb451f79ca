"""Direct inverse control: an inverse model of the plant is the controller."""

from dataclasses import dataclass
from typing import Any, Self

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.inverse_based import (
    REFERENCE_POLE,
    InverseAsLaw,
    check_inverse,
    safe_integral_rate,
)
from neurolab_ro.control.inverses import Inverse
from neurolab_ro.control.limits import Limits
from neurolab_ro.utils.validation import check_number


@dataclass(eq=False)
class DirectInverse(InverseAsLaw):
    """The `inverse` is the controller: it is given the output that is wanted, and it returns the input.

        target ← pole·target + (1 − pole)·r
        u = inverse(target + correction, past outputs, past inputs)

    The first line is the reference model. It smooths the reference r, so that the plant is asked only for
    what it can do. A higher `pole` gives a slower response.

    A load, or an error of the inverse, would leave an offset. The share `integral` of each error is therefore
    added to the correction. By default that share suits the lag of the inverse's model. An imitated inverse
    has no model, and an optimal one is meant to leave an offset, so by default these get no integral action.

    `drift` is the speed of the `Observer` that filters the measurements, and 0 turns it off. `limits` bound
    the input, and are by default the inverse's.
    """

    inverse: Inverse
    pole: float = REFERENCE_POLE
    integral: float = None  # type: ignore[assignment]

    def _complete_settings(self) -> None:
        super()._complete_settings()
        check_inverse(self.inverse, "generalised_inverse, specialised_inverse or imitate")
        check_number("pole", self.pole, "[0, 1)")
        if self.integral is None:
            self.integral = self._default_integral()
        check_number("integral", self.integral, "[0, 1]")
        model = self.inverse.model
        if model is not None:
            self._complete_drift(model, horizon=max(model.lookahead, self.inverse.delay))

    def _default_integral(self) -> float:
        model = self.inverse.model
        if model is None or self.inverse.penalty:
            return 0.0
        horizon = max(model.lookahead, self.inverse.delay)
        reference_lag = 1 / (1 - self.pole)
        return safe_integral_rate(horizon + reference_lag)

    @property
    def preview(self) -> int:
        return self.inverse.delay

    def _history_length(self) -> int:
        return max(self.inverse.order, self.inverse.past_inputs + 1)

    def _default_limits(self) -> Limits:
        return self.inverse.limits

    def _resting_input(self, y: float) -> float:
        return float(self.inverse.function.output.centre[0])

    def _start(self, y: float) -> None:
        super()._start(y)
        self.target_ = y
        self.correction_ = 0.0
        self.slope_ = 0.0  # This is ∂u/∂target of the inverse.
        self.pending_targets_: list[float] = []  # The plant has not yet had the time to reach these.

    def _decide(self, r: Reference, y: float) -> float:
        """Move the target on, ask the inverse for it, and add any lasting error to the correction."""
        inverse = self.inverse
        ys = self.ys_
        if self.drift:  # The observer's offset is not used, since the correction does its work.
            ys = self._observe(inverse.model, y).outputs

        self.target_ += (1 - self.pole) * (r[-1] - self.target_)
        u = self._input_from_inverse(inverse, inverse.model, self.target_ + self.correction_, ys)

        if self.integral:
            self.pending_targets_.append(self.target_)
        if len(self.pending_targets_) > inverse.delay:
            error = self.pending_targets_.pop(0) - y
            # An error counts as an offset only once the reference model has nearly arrived.
            distance_to_go = abs(r[-1] - self.target_)
            if abs(error) > distance_to_go:
                self._integrate(error, u)
        return u

    def _integrate(self, error: float, u: float) -> None:
        """Add to the correction, unless that would push the input u further past a limit (anti-windup)."""
        _, slopes = self.inverse.function.linearised()
        if slopes[0] != 0:  # A saturated output neuron has no slope, and the last slope is then kept.
            self.slope_ = float(slopes[0])
        change = self.integral * error
        next_u = u + self.slope_ * change
        excess = abs(u - self._clip(u))
        next_excess = abs(next_u - self._clip(next_u))
        if next_excess <= excess:
            self.correction_ += change

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the controller. One from an older file had no integral action."""
        if "integral" not in saved["settings"]:
            saved["settings"]["integral"] = 0.0
            saved["learned"]["correction_"] = 0.0
            saved["learned"]["pending_targets_"] = []
        return super().from_saved(saved)
