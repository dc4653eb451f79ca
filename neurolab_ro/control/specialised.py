"""Specialised training: an inverse learns in closed loop, through the plant's model.

`controller_loop` builds the loop, and `episodes` makes the runs on which it is trained and tested.
"""

import math
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.controller_loop import Penalties, closed_loop, controller_function
from neurolab_ro.control.episodes import (
    controller_lead,
    input_settles,
    middle_operating_point,
    settling_episodes,
    training_episodes,
)
from neurolab_ro.control.horizons import comes_to_rest, inverse_feedback
from neurolab_ro.control.inverses import Inverse
from neurolab_ro.control.limits import Limits
from neurolab_ro.control.model import PlantModel
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.training import has_settled
from neurolab_ro.layers import Dense
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

STARTS = 3
"""This many random starts of the hidden layer are trained, and the best is kept."""

HORIZON_FACTORS = 1.5 ** np.arange(10)
"""These multiples of the model's own horizon are tried. A longer one has less feedback, and so is safer."""

SPAN_PERCENTILES = (1, 99)
"""By default the references lie between these percentiles of the model's outputs, away from extremes."""

RULE = LevenbergMarquardt(mu=10.0, mu_decrease=0.3, mu_increase=4, weight_decay=1e-6)
"""The damping starts high and changes gently, which keeps the first steps short and near the stable start."""


class _TrainedController(NamedTuple):
    """A controller whose loop comes to rest, and its cost on the training runs."""

    function: Approximator
    loss: float


def specialised_inverse(
    model: PlantModel,
    span: Limits | None = None,
    *,
    pole: float = 0.7,
    penalty: float = 0.0,
    move_penalty: float = 0.01,
    hidden: int = 6,
    epochs: int = 100,
    random_state: Seed = 0,
) -> Inverse:
    """Train a controller in closed loop with the frozen `model`, on random references within `span`.

        Σ (r − y)² + penalty·u² + move_penalty·Δu²

    r has passed through the reference model with this `pole`, as in `DirectInverse`. y and u are in standard
    units, so u is measured from its usual value. With a `penalty` this is optimal control. The error reaches
    the controller's weights back through the model, and the controller sees as much noise as the model has.

    The controller has `hidden` tanh neurons and a bypass, or is a single neuron if the model is linear. It
    starts as the inverse of the linearised model, is asked only for what that can bring about, and trains for
    at most `epochs` epochs. If no weights bring the loop to rest, it starts again and aims further ahead.
    `random_state` fixes the references, the noise and the first weights.
    """
    penalties = Penalties(
        input=check_number("penalty", penalty, "[0, inf)"),
        move=check_number("move_penalty", move_penalty, "[0, inf)"),
    )
    if penalty == 0:
        model.check_invertible()
    rng = check_random_state(random_state)
    if span is None:
        span = tuple(np.nanpercentile(model.experiment().y, SPAN_PERCENTILES))
    check_number("pole", pole, "[0, 1)")
    check_integer("hidden", hidden)
    starts = 1 if model.is_linear else STARTS  # A single neuron's start is not random.

    for factor in HORIZON_FACTORS:
        horizon = math.ceil(factor * model.lookahead)
        episodes = training_episodes(model, horizon, span, pole, rng)
        candidates = []
        for _ in range(starts):
            loop = closed_loop(model, _initial_controller(model, horizon, hidden, rng), penalties)
            trained = _train(model, loop, episodes, span, epochs)
            if trained is not None:
                candidates.append(trained)
        if candidates:
            best = min(candidates, key=lambda candidate: candidate.loss)
            lead = controller_lead(model, horizon)
            return Inverse(best.function, model.order, lead, model.limits, model, penalties.input)
    raise InputError(
        "No trained controller brought this model to rest. Give a narrower span or a lower penalty, or use "
        "PolePlacement."
    )


def _initial_controller(
    model: PlantModel, horizon: int, hidden: int, rng: np.random.Generator
) -> Approximator:
    """Return a controller that computes the inverse of the linearised model, until its hidden layer learns.

    Training starts from there, because only a stable loop has a gradient that can be followed.
    """
    inputs = model.order + model.reach
    is_limited = np.isfinite(model.limits).all()
    output_neuron = neurons.symmetric_saturating_linear if is_limited else neurons.linear
    output_layer = Dense(1, output_neuron, start="zeros")
    if model.is_linear:
        network = Network(inputs, [output_layer])
    else:
        hidden_layer = Dense(hidden, neurons.tanh, start="small_random")
        network = Network(inputs, [hidden_layer, output_layer], bypass=True, random_state=rng)
    controller = controller_function(model, network)

    # The linear law is u = r/s − K·x, where s is the step response at the horizon. The last two entries of
    # the state x are the oldest input, which has no effect, and the offset, which is the linear model's bias.
    linear = middle_operating_point(model)
    feedback = inverse_feedback(linear, horizon)
    slopes = np.append(1 / linear.step_response(horizon)[-1], -feedback[:-2])
    u_at_centre = slopes @ controller.inputs.centre - feedback[-1] * linear.bias

    # The output neuron's last weights are those that come straight from the inputs.
    network.layers[-1].weights[0, -inputs:] = slopes * controller.inputs.spread / controller.output.spread[0]
    network.layers[-1].bias = controller.output.apply(u_at_centre)
    return controller


def _train(
    model: PlantModel, loop: Network, episodes: Data, span: Limits, epochs: int
) -> _TrainedController | None:
    """Train the controller in a loop, and keep its last weights with which that loop comes to rest, if any.

    The loss alone does not ensure that. Beside the error of a large step, a small oscillation costs little.
    """
    controller = controller_function(model, loop.parts[0])  # Its weights are a view of the loop's.
    settling = settling_episodes(episodes)
    safe_weights = []

    def keep_if_safe(*_: object) -> None:
        # The first test is for small signals, and the second also tries large ones.
        if _is_stable_at_equilibria(model, controller, span) and input_settles(loop, settling):
            safe_weights.append(loop.parameters.copy())

    keep_if_safe()
    train_task(Task(loop, episodes), RULE, epochs=epochs, callbacks=[keep_if_safe, has_settled])
    if not safe_weights:
        return None
    loop.parameters = safe_weights[-1]
    errors = episodes.d - loop.respond(episodes)
    return _TrainedController(deepcopy(controller), float(np.nansum(errors**2)))


def _is_stable_at_equilibria(model: PlantModel, controller: Approximator, span: Limits) -> bool:
    """Tell whether the controller, linearised at each equilibrium within `span`, holds the model there."""
    for equilibrium, linear in zip(model.equilibria, model.operating_points, strict=True):
        is_in_span = min(span) <= equilibrium.y <= max(span)
        if not is_in_span and not model.is_linear:
            continue
        controller.x[: 1 + model.order] = equilibrium.y
        controller.x[1 + model.order :] = equilibrium.u
        _, slopes = controller.linearised()
        is_saturated = slopes[0] == 0
        if is_saturated:  # The loop then rests a little way off, where `input_settles` tries it.
            continue
        feedback = -np.append(
            slopes[1:], [0, 0]
        )  # The controller sees neither the oldest input nor the offset.
        if not comes_to_rest(linear, feedback):
            return False
    return True
