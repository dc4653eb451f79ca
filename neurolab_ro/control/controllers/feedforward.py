"""Feedforward control: an inverse model supplies most of the input, and a PID corrects what is left."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.inverse_based import check_inverse, evaluate_inverse
from neurolab_ro.control.controllers.model_based import ModelBased
from neurolab_ro.control.controllers.pid import PID, robust_pid
from neurolab_ro.control.inverses import Inverse, feedforward_inverse
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.validation import check_number


@dataclass(eq=False)
class Feedforward(ModelBased):
    """An inverse that sees only the reference does most of the work, and a PID corrects what is left.

        u = inverse(targets) + pid(target − y)

    The targets are the reference, smoothed by a filter with this `pole`, as in `DirectInverse`. `inverse`
    must come from `feedforward_inverse`, and is by default made from `model`. `pid` is by default
    `robust_pid(model)`. The controller works on copies of both, and keeps the input within `limits`.
    """

    pid: PID = None  # type: ignore[assignment]
    inverse: Inverse = None  # type: ignore[assignment]
    pole: float = 0.6

    def _complete_settings(self) -> None:
        super()._complete_settings()
        if self.pid is None:
            self.pid = robust_pid(self.model)
        if not isinstance(self.pid, PID):
            raise PartError(f"pid must be a control.PID, not {self.pid!r}.")
        check_number("pole", self.pole, "[0, 1)")
        if self.inverse is None:
            self.inverse = feedforward_inverse(self.model)
        check_inverse(self.inverse, "feedforward_inverse")
        if self.inverse.past_inputs or self.inverse.order < self.inverse.delay + 1:
            raise PartError("This inverse needs measurements. Make one with feedforward_inverse.")
        self.inverse = deepcopy(self.inverse)

    @property
    def preview(self) -> int:
        return self.inverse.delay

    def _start(self, y: float) -> None:
        # The first target lies `inverse.delay` steps ahead, and each of the others is one step earlier.
        self.targets_ = [y] * (self.inverse.order + 1)
        self.pid_ = replace(self.pid, limits=self.limits_)
        self.pid_.slope_ = 0.0
        # The PID's sum starts at what the inverse lacks of the resting input, so the input does not jump.
        self.pid_.integral_ = self.us_[0] - evaluate_inverse(self.inverse, y, self.targets_, [])

    def _decide(self, r: Reference, y: float) -> float:
        newest_target = self.pole * self.targets_[0] + (1 - self.pole) * r[-1]
        self.targets_.pop()
        self.feedforward_ = evaluate_inverse(self.inverse, newest_target, self.targets_, [])
        self.targets_.insert(0, newest_target)

        present_target = self.targets_[self.inverse.delay]
        previous_target = self.targets_[self.inverse.delay + 1]
        # The derivative action resists only the part of the output's movement that was not planned.
        unplanned_change = (y - self.ys_[1]) - (present_target - previous_target)
        return self.pid_.correct(present_target - y, unplanned_change, self.feedforward_)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        state = saved["learned"]
        if "wanted_" in state:  # Older files have the targets under this name.
            state["targets_"] = state.pop("wanted_")
        return super().from_saved(saved)
