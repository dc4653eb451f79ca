"""What the controllers that use an inverse model of the plant have in common."""

import math
from copy import deepcopy
from dataclasses import dataclass, replace

from neurolab_ro.control.controllers.model_based import HorizonBased, ObserverBased
from neurolab_ro.control.inverses import Inverse, generalised_inverse
from neurolab_ro.control.model import PlantModel
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.validation import check_number

REFERENCE_POLE = 0.7
"""A reference model with this pole covers nine tenths of a step within seven samples."""

LAGS_PER_INTEGRAL_TIME = 4
"""An integrator begins to oscillate when its time is e = 2.72 times the loop's lag, so 4 leaves a margin."""


def safe_integral_rate(lag: float) -> float:
    """Return a rate at which an integrator does not oscillate in a loop that is `lag` steps late."""
    return 1 / (LAGS_PER_INTEGRAL_TIME * lag)


def check_inverse(inverse: object, sources: str) -> None:
    """Refuse anything but an `Inverse`. `sources` names the functions that make a suitable one."""
    if not isinstance(inverse, Inverse):
        raise PartError(f"inverse must come from {sources}, and {inverse!r} does not.")


def evaluate_inverse(inverse: Inverse, target: float, ys: list[float], us: list[float]) -> float:
    """Return the input that the inverse gives for this target, after the outputs `ys` and the inputs `us`.

    The arguments stay in `inverse.function.x`, so a later step of learning works at the same point.
    """
    function = inverse.function
    arguments = [target, *ys[: inverse.order], *us]
    function.x[:] = arguments[: len(function.x)]
    return function.value()


@dataclass(eq=False)
class InverseAsLaw(ObserverBased):
    """A controller whose input comes straight from a learned inverse."""

    def _input_from_inverse(
        self, inverse: Inverse, model: PlantModel | None, target: float, ys: list[float], offset: float = 0.0
    ) -> float:
        """Return the inverse's input for `target`, or a limit if no input can bring the target in time.

        An inverse that learned from examples knows only the outputs that occurred in them. If it is asked for
        one far beyond those, it may give any input. The model is therefore asked what the limits can bring.
        """
        u = evaluate_inverse(inverse, target, ys, self.us_)
        if model is None or not self.drift or not self._may_extrapolate_badly(inverse, model):
            return u

        low, high = self.limits_
        rollout = model.rollout(ys, self.us_, inverse.delay, offset)
        error_at_low = rollout.run(low) - target
        error_at_high = rollout.run(high) - target
        target_is_between = error_at_low * error_at_high <= 0
        if target_is_between:
            return u
        return low if abs(error_at_low) < abs(error_at_high) else high

    def _may_extrapolate_badly(self, inverse: Inverse, model: PlantModel) -> bool:
        """Return whether the inverse is a nonlinear one from examples, which the model can check."""
        is_specialised = inverse.penalty is not None
        if is_specialised:  # It has met the limits in its training loop.
            return False
        if model.is_linear or inverse.delay != model.lookahead:
            return False
        low, high = self.limits_
        return math.isfinite(high - low)


@dataclass(eq=False)
class ModelAndInverse(HorizonBased):
    """A controller that holds a model, a copy of an `inverse`, and a reference model with one `pole`."""

    inverse: Inverse = None  # type: ignore[assignment]
    pole: float = None  # type: ignore[assignment]

    def _complete_settings(self) -> None:
        super()._complete_settings()
        if self.pole is None:
            self.pole = self._default_pole()
        check_number("pole", self.pole, "[0, 1)")
        if self.inverse is None:
            self.inverse = generalised_inverse(self.model)
        check_inverse(self.inverse, "generalised_inverse or specialised_inverse")
        # The controller has the model already, so the copy goes without one.
        self.inverse = deepcopy(replace(self.inverse, model=None))

    def _default_pole(self) -> float:
        return REFERENCE_POLE

    @property
    def preview(self) -> int:
        return max(self.inverse.delay, self.horizon)

    def _history_length(self) -> int:
        return max(super()._history_length(), self.inverse.order, self.inverse.past_inputs)
