"""Minimum-variance control: each input is the one for which the model predicts the reference."""

from dataclasses import dataclass

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.model_based import HorizonBased, ObserverBased
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.validation import check_number

SLOW_DRIFT = 0.025
"""An offset that takes up this share of each error adds about half that share to the output's variance."""


@also_called(penalty="move_penalty")
@dataclass(eq=False)
class MinimumVariance(ObserverBased, HorizonBased):
    """The controller applies the input u* for which the `model` predicts the reference at the `horizon`.

    The only error that is left is the noise that arrives in the meantime. At a delay of one step, that is one
    step's noise. By default the horizon is the shortest that is safe.

    `move_penalty`, also called `penalty`, is a cost on Δu², as a share of the squared gain. It makes the
    input smoother:

        Δu = (u* − u(t − 1)) / (1 + move_penalty)

    An `Observer` treats a lasting error of the model as a disturbance, so no offset stays. `drift` is its
    speed, and 0 turns it off. `limits` bound the input.
    """

    move_penalty: float = 0.0

    def _complete_settings(self) -> None:
        check_number("move_penalty", self.move_penalty, "[0, inf)")
        super()._complete_settings()
        if self.drift is None and self._trusts_measurements():
            self.drift = SLOW_DRIFT
        self._complete_drift(self.model, self.horizon)

    def _trusts_measurements(self) -> bool:
        """White errors come from noise inside the plant, which must be counteracted and not filtered out."""
        return self.model.has_white_errors

    def _default_horizon(self) -> int:
        """With a penalty the law is not an inverse, so it may serve a model that has no stable inverse."""
        if self.move_penalty:
            return self.model.lookahead
        return super()._default_horizon()

    def _decide(self, r: Reference, y: float) -> float:
        estimate = self._observe(self.model, y)
        last_u = self.us_[0]
        ideal_u = self._solve_for_input(r[-1], estimate.outputs, last_u, estimate.offset)
        return last_u + (ideal_u - last_u) / (1 + self.move_penalty)
