"""Feedback linearisation: the input cancels the plant's nonlinearity, and leaves chosen linear dynamics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.controllers.base import Reference
from neurolab_ro.control.controllers.model_based import HorizonBased, ObserverBased
from neurolab_ro.control.inverses import LINEAR, backward_examples
from neurolab_ro.control.linear import polynomial_from_poles
from neurolab_ro.control.model import PlantModel
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.training import has_settled
from neurolab_ro.layers import Affine, Dense
from neurolab_ro.neurons import tanh
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

MAX_MISFIT = 0.15
"""A plant is refused if the error of the form f + g·u is above this share of the input's effect."""

MAX_EPOCHS = 100
"""The training of f and g ends here, unless its loss has settled sooner."""

WEIGHT_DECAY = 1e-8
"""The examples come from the model and have no noise, so they need hardly any regularisation."""


@dataclass(eq=False)
class FeedbackLinearisation(ObserverBased, HorizonBased):
    """The input cancels the plant's nonlinearity, and puts linear dynamics with these `poles` in its place.

    The output at the `horizon` is written as y = f(past) + g(past)·u + d, and the control law is

        u = (w − f − d) / g

    w is the output that the linear dynamics would have at that time. `affine` holds f and g, and is by
    default `affine_model(model)`. The disturbance d is the prediction of the `model` and its `Observer`, less
    f + g·u, so no offset stays. `drift` is the observer's speed, and 0 turns it off.
    `limits` bound the input.
    """

    poles: Sequence[complex] = (0.6, 0.6)
    affine: Approximator = None  # type: ignore[assignment]

    def _complete_settings(self) -> None:
        self.dynamics_ = polynomial_from_poles(self.poles)
        super()._complete_settings()
        self._complete_drift(self.model, self.horizon)
        if self.affine is None:
            if self.horizon != self.model.lookahead:
                raise InputError(
                    f"affine_model looks {self.model.lookahead} steps ahead. For another horizon, give your "
                    "own affine, or use MinimumVariance."
                )
            self.affine = affine_model(self.model)

    def _history_length(self) -> int:
        return max(super()._history_length(), len(self.poles))

    def _decide(self, r: Reference, y: float) -> float:
        """Find f, g and d at the last input, and solve w = f + g·u + d for the next one."""
        model = self.model
        last_u = self.us_[0]
        ys, offset = self._observe(model, y)
        predictions, _ = model.predict(ys, self.us_, np.full(self.horizon, last_u), offset)
        w = self._linear_target(r[-1], predictions, ys)

        self.affine.x[:] = [last_u, *ys[: model.order], *self.us_[: model.reach - 1]]
        affine_prediction, slopes = self.affine.linearised()
        g = float(slopes[0])
        self._check_gain(g)
        f = affine_prediction - g * last_u
        d = predictions[-1] - affine_prediction if self.drift else 0.0
        return float(w - f - d) / g

    def _linear_target(self, r: float, predictions: Array, ys: list[float]) -> float:
        """Return the output w that the linear dynamics P would have at the horizon h.

        w = P(1)·r − p₁·y(t + h − 1) − p₂·y(t + h − 2) − …
        """
        predictions_before_horizon = predictions[:-1]
        outputs_newest_first = np.concatenate([predictions_before_horizon[::-1], ys])
        return self.dynamics_.sum() * r - self.dynamics_[1:] @ outputs_newest_first[: len(self.poles)]


def affine_model(model: PlantModel, hidden: int = 4) -> Approximator:
    """Learn the model's coming output in the form y = f(past) + g(past)·u(t).

    f and g are separate networks, with `hidden` neurons each. The result's inputs are u(t), then the latest
    outputs, and then the earlier inputs.
    """
    # An inverse's examples are (coming y, past) → u(t). Exchanging y and u gives (u(t), past) → coming y.
    inverse_arguments, u = backward_examples(model)
    x = np.column_stack([u, inverse_arguments[:, 1:]])
    d = inverse_arguments[:, :1]
    if model.is_linear:
        return Approximator.fitted(LINEAR, x, d[:, 0])

    input_scaling = Scaling.standard(x)
    output_scaling = Scaling.standard(d)
    data = Data.plain(input_scaling.apply(x), output_scaling.apply(d))
    network = _affine_network(x.shape[1], check_integer("hidden", hidden))
    rule = LevenbergMarquardt(weight_decay=WEIGHT_DECAY)
    train_task(Task(network, data), rule, epochs=MAX_EPOCHS, callbacks=[has_settled])
    _check_fit(network, data.x, data.d)
    return Approximator(network, input_scaling, output_scaling)


def _affine_network(inputs: int, hidden: int) -> Network:
    """Return an untrained network for f + g·u, where u is the first input and the others are the past."""
    is_u = np.arange(inputs) == 0
    is_past = ~is_u
    hidden_mask = np.tile(is_past, (2 * hidden, 1))
    hidden_layer = Dense(2 * hidden, tanh, mask=hidden_mask, start="small_random")

    # The second layer has a neuron for each of f, g and u. It sees the hidden neurons, and then the inputs.
    first_half = np.arange(2 * hidden) < hidden
    f_mask = np.concatenate([first_half, is_past])
    g_mask = np.concatenate([~first_half, np.zeros(inputs)])
    u_mask = np.concatenate([np.zeros(2 * hidden), is_u])
    terms_mask = np.array([f_mask, g_mask, u_mask])
    terms_layer = Dense(len(terms_mask), mask=terms_mask)

    network = Network(inputs, [hidden_layer, terms_layer, Affine()], bypass=True, random_state=0)
    network.layers[1].weights[-1, 2 * hidden] = 1  # The last neuron starts with a weight of 1 on u.
    return network


def _check_fit(network: Network, x: Array, d: Array) -> None:
    """Refuse a plant on which the trained network's error is large beside the effect of the input."""
    x_with_mean_input = x.copy()
    x_with_mean_input[:, 0] = 0  # The examples are in standard units.
    y = network(x)
    effect_of_input = y - network(x_with_mean_input)
    misfit = np.std(y - d) / np.std(effect_of_input)
    if misfit > MAX_MISFIT:
        raise InputError(
            f"This plant's output is not f + g·u: that form misses {misfit:.0%} of the input's effect. "
            "Use InternalModel or Predictive, which need no such form."
        )
