"""Internal model control: the model runs beside the plant, and only their difference is fed back."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.inverse_based import REFERENCE_POLE, ModelAndInverse, evaluate_inverse
from neurolab_ro.control.horizons import inverse_feedback
from neurolab_ro.control.linear import UNIT_DELAY, Linearised, z_minus
from neurolab_ro.control.robustness import candidate_poles, first_robust_setting
from neurolab_ro.utils.errors import InputError


@dataclass(eq=False)
class InternalModel(ModelAndInverse):
    """The `model` runs beside the plant, and only their difference d is fed back. The plant must be stable.

        d = y − y_model
        target ← pole·target + (1 − pole)·(r − d)
        u = inverse(target, past outputs of the model, past inputs)

    The inverse's answer is refined on the model by Newton's method, since only an exact inverse of the model
    leaves no offset. `inverse` is by default `generalised_inverse(model)`.

    The filter's `pole` is by default 0.7, or as much slower as the loop needs to be robust. The input aims at
    the target `horizon` steps ahead, and stays within `limits`.
    """

    def _complete_settings(self) -> None:
        super()._complete_settings()
        if not self.model.narx and not self.model.is_stable:
            raise InputError(
                "An unstable model cannot run beside its plant. Use PolePlacement or Predictive."
            )

    def _default_pole(self) -> float:
        if not self.model.noise:
            return REFERENCE_POLE
        return first_robust_setting(self.model, candidate_poles(REFERENCE_POLE), self._control_sensitivity)

    def _control_sensitivity(self, linear: Linearised, pole: float) -> np.ndarray:
        """Return Q at each frequency. It is the filter times the inverse in its loop with the model.

        The inverse is u = v − K·x, where v is the target divided by the step response at the horizon. The
        model's state is then x = (z·I − (F − G·K))⁻¹·G·v.
        """
        feedback = inverse_feedback(linear, self.horizon)
        loop_matrices = z_minus(linear.closed_loop(feedback))
        input_column = linear.input_column.reshape(1, -1, 1)
        state_response = np.linalg.solve(loop_matrices, input_column)[:, :, 0]
        gain_at_horizon = linear.step_response(self.horizon)[-1]
        inverse_response = (1 - state_response @ feedback) / gain_at_horizon
        filter_response = (1 - pole) / (1 - pole * UNIT_DELAY)
        return filter_response * inverse_response

    def _start(self, y: float) -> None:
        self.target_ = y
        self.model_outputs_ = [y] * self._history_length()

    def _decide(self, r: Reference, y: float) -> float:
        model_outputs = self.model_outputs_
        disturbance = y - model_outputs[0]
        self.target_ += (1 - self.pole) * (r[-1] - disturbance - self.target_)

        first_guess = self._clip(evaluate_inverse(self.inverse, self.target_, model_outputs, self.us_))
        u = self._solve_for_input(self.target_, model_outputs, first_guess)

        predictions, _ = self.model.predict(model_outputs, self.us_, np.array([u]))
        self.model_outputs_ = [float(predictions[0]), *model_outputs[:-1]]
        return u
