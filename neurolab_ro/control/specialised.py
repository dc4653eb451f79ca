"""Specialised training: an inverse learns in closed loop, through the plant's model."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.signal import lfilter

from neurolab_ro import neurons
from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.horizons import comes_to_rest, inverse_feedback
from neurolab_ro.control.inverses import Inverse
from neurolab_ro.control.limits import Limits
from neurolab_ro.control.linear import Linearised
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.signals import random_steps
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.training import has_settled
from neurolab_ro.layers import Cascade, Dense, Feedback
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

EPISODES = 25
"""The number of training runs. Together they give some fifteen rows for each weight."""
EPISODE = 60
"""The rows of a run on a quick plant: enough for two to six steps of the reference."""
ROWS_PER_LAG = 4
"""A run is this much longer for each step that the controller must aim ahead, so that it shows its end."""
PROLONGING = 4
STILL = 0.01
"""After four more runs' time, an input at rest moves by less than this share of its standard deviation."""
DISTURBANCE = 0.35
"""The largest in that time, in standard units: about a tenth of the output's range."""
STARTS = 3
"""How many random starts of the hidden layer are trained. The best is kept."""
STRETCHES = 1.5 ** np.arange(10)
"""The horizons to try, as multiples of the model's own. A longer one has less feedback, and so is safer."""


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
    """Train a controller in closed loop with the frozen model, on random references within `span`.

        Σ (r − y)² + penalty·u² + move_penalty·Δu²

    r has passed through the reference model with this `pole`, as in `DirectInverse`. y and u are in standard
    units, so u is measured from its usual value. With a `penalty` this is optimal control. The error reaches
    the controller's weights back through the model, and the controller sees as much noise as the model has.
    Training starts from the inverse of the linearised model, and asks only for what that can bring about.
    If no weights bring the loop to rest, it starts again from an inverse that aims further ahead.
    """
    penalties = np.sqrt(
        [check_number("penalty", penalty, "[0, inf)"), check_number("move_penalty", move_penalty, "[0, inf)")]
    )
    if not penalty:
        model.check_invertible()
    rng = check_random_state(random_state)
    span = tuple(np.nanpercentile(model.experiment()[1], [1, 99])) if span is None else span
    check_number("pole", pole, "[0, 1)")
    check_integer("hidden", hidden)

    for stretch in STRETCHES:
        horizon = math.ceil(stretch * model.lookahead)
        loops = [_closed_loop(model, horizon, hidden, penalties, rng) for _ in range(STARTS)]
        data = _episodes(model, horizon, loops[0][0], span, pole, rng)
        trained = [_train(model, loop, seen, data, span, epochs) for loop, seen in loops]
        safe = [each for each in trained if each is not None]
        if safe:
            best = min(safe, key=lambda each: each.loss)
            lead = _lead(model, horizon)
            return Inverse(best.function, model.order, lead, model.limits, model, float(penalty))
    raise InputError(
        "No trained controller brought this model to rest. Give a narrower span or a lower penalty, or use "
        "PolePlacement."
    )


class _Trained(NamedTuple):
    function: Approximator
    loss: float


def _train(
    model: PlantModel, loop: Network, seen: Array, data: Data, span: Limits, epochs: int
) -> _Trained | None:
    """Train the controller in a loop, and keep its last weights with which that loop comes to rest, if any.

    The loss alone does not ensure that. Beside the error of a large step, a small oscillation costs little.
    """
    first, second = loop.layers[2:4]
    network = Network(
        len(seen), [Dense(first.size, neurons.tanh), Dense(1, second.neuron)], bypass=True, random_state=0
    )
    function = Approximator(network, _seen_scaling(model), _actuator(model))
    trial = _prolonged(data)
    safe = []

    def keep_if_safe(*_: object) -> None:
        own = np.r_[second.weights[0, -first.size :], second.weights[0, seen]]
        network.parameters = np.r_[first.weights[:, seen].ravel(), first.bias, own, second.bias]
        if _comes_to_rest(model, function, span) and _input_stops(loop, trial):
            safe.append((loop.parameters.copy(), network.parameters.copy()))

    keep_if_safe()
    rule = LevenbergMarquardt(10.0, 0.3, 4, weight_decay=1e-6)
    train_task(Task(loop, data), rule, epochs=epochs, callbacks=[keep_if_safe, has_settled])
    if not safe:
        return None
    loop.parameters, network.parameters = safe[-1]
    return _Trained(function, float(np.nansum((loop.respond(data) - data.d) ** 2)))


def _comes_to_rest(model: PlantModel, function: Approximator, span: Limits) -> bool:
    """Whether this controller, linearised at each of the model's rests in `span`, holds the model there."""
    for rest, linear in zip(model.rests, model.operating_points, strict=True):
        if not model.is_linear and not min(span) <= rest.y <= max(span):
            continue
        function.x[: 1 + model.order] = rest.y
        function.x[1 + model.order :] = rest.u
        slopes = function.linearised()[1]
        feedback = -np.r_[slopes[1:], 0, 0]  # it sees neither the oldest input nor the offset
        is_saturated = not slopes[0]  # it then rests a little way off, where `_input_stops` tries it
        if not is_saturated and not comes_to_rest(linear, feedback):
            return False
    return True


def _prolonged(data: Data) -> Data:
    """The same episodes, each followed by its last reference for several times as long.

    A constant disturbance then takes the place of the noise, since training has shown the controller none.
    """
    episodes = []
    disturbances = np.linspace(-DISTURBANCE, DISTURBANCE, EPISODES)
    for x, disturbance in zip(np.split(data.x, EPISODES), disturbances, strict=True):
        held = np.full((PROLONGING * len(x), x.shape[1]), disturbance)
        held[:, 0] = x[-1, 0]
        episodes.append(np.vstack([x, held]))
    x = np.vstack(episodes)
    return Data(x, np.zeros((len(x), data.d.shape[1])), data.lengths * (1 + PROLONGING), data.states)


def _input_stops(loop: Network, trial: Data) -> bool:
    """Whether the input has stopped moving by the end of every episode. This also tries large signals."""
    inputs = loop.respond(trial)[:, 1].reshape(EPISODES, -1)
    return bool(np.ptp(inputs[:, -EPISODE:], axis=1).max() < STILL)


def _lead(model: PlantModel, horizon: int) -> int:
    """How far ahead the controller aims. Its price on moves calms a ringing zero, which saves that step."""
    return model.delay if horizon == model.delay + 1 else horizon


def _actuator(model: PlantModel) -> Scaling:
    """The units of the controller's output neuron, in which the limits are ±1."""
    return Scaling.min_max(
        np.array(model.limits if np.isfinite(model.limits).all() else (-1.0, 1.0))[:, None]
    )


def _linear_inverse(model: PlantModel, horizon: int) -> tuple[Array, float]:
    """The weights and the bias, in the controller's units, of the inverse of the linearised model.

    Training starts from it, because a loop that is stable at the start has a gradient that can be followed.
    """
    linear = _middle(model)
    feedback = inverse_feedback(linear, horizon)
    slopes = np.r_[1 / linear.step_response(horizon)[-1], -feedback[:-2]]
    inputs = _seen_scaling(model)
    actuator = _actuator(model)
    at_centre = slopes @ inputs.centre - feedback[-1] * linear.bias
    return slopes * inputs.spread / actuator.spread[0], float(actuator.apply(np.array([at_centre]))[0])


def _attainable(model: PlantModel, horizon: int, r: Array) -> Array:
    """The next outputs that a controller can bring from rest, when it is asked for r.

    None can remove the plant's dead time or its unstable zeros, so the target keeps them.
    """
    if _lead(model, horizon) == model.delay:
        return np.pad(r, (model.delay - 1, 0))[: len(r)]
    linear = _middle(model)
    loop = linear.closed_loop(inverse_feedback(linear, horizon))[:-1, :-1]
    return lfilter(linear.b / linear.step_response(horizon)[-1], np.poly(loop).real, r)


def _middle(model: PlantModel) -> Linearised:
    return model.operating_points[len(model.operating_points) // 2]


def _seen_scaling(model: PlantModel) -> Scaling:
    """The units of what the controller sees: the reference, the outputs and the past inputs."""
    units = model.function.inputs
    return Scaling(np.r_[units.centre[0], units.centre[:-1]], np.r_[units.spread[0], units.spread[:-1]])


def _closed_loop(
    model: PlantModel, horizon: int, hidden: int, penalties: Array, rng: np.random.Generator
) -> tuple[Network, Array]:
    """One network of controller and model, and the places of what the controller sees.

    Its inputs are r and the noise on each measurement. Its outputs are y, u, and the two penalised terms.
    Each layer hands on all before it, so every signal is a row of `unit`, and is wired by picking that row.
    """
    order, depth, plant = model.order, max(model.order, model.reach), model.function.network
    plant_hidden = plant.layers[0].size if len(plant.layers) > 1 else 0
    ends = np.cumsum([1 + order + 4 * depth, order, hidden, 1, plant_hidden])
    unit, fed = np.eye(ends[-1] + 1), 1 + order + 4 * np.arange(depth)  # the last row stands for a bias
    seen = np.r_[0, ends[0] : ends[1], fed[: model.reach - 1] + 1]
    actuator, (centre, spread) = _actuator(model), (model.centre[1], model.function.inputs.spread[-1])
    u = (actuator.spread[0] * unit[ends[2]] + (actuator.centre[0] - centre) * unit[-1]) / spread
    regressors = np.vstack([unit[fed[:order]], u, unit[fed[: model.reach - 1] + 1]])
    fixed = {1: unit[fed[:order]] + unit[1 : 1 + order]}
    if plant_hidden:
        fixed[4] = plant.layers[0].weights @ regressors + np.outer(plant.layers[0].bias, unit[-1])
    y = (
        plant.layers[-1].weights @ np.vstack([unit[ends[3] : ends[4]], regressors])
        + plant.layers[-1].bias * unit[-1]
    )
    fixed[5 if plant_hidden else 4] = np.vstack(
        [y, u, penalties[0] * u, penalties[1] * (u - unit[fed[0] + 1])]
    )
    sight, limited = np.isin(np.arange(ends[1]), seen), np.isfinite(model.limits).all()
    stack = [
        Feedback(depth, outputs=4),
        Cascade(order, frozen=True),
        Cascade(hidden, neurons.tanh, mask=np.tile(sight, (hidden, 1))),
        Cascade(
            1,
            neurons.symmetric_saturating_linear if limited else neurons.linear,
            mask=[np.r_[sight, np.full(hidden, plant_hidden > 0)]],
        ),
        *([Cascade(plant_hidden, plant.layers[0].neuron, frozen=True)] if plant_hidden else []),
        Dense(4, frozen=True),
    ]
    loop = Network(1 + order, stack, random_state=rng)
    weights = np.zeros(loop.layers[3].inputs)
    weights[seen], bias = _linear_inverse(model, horizon)
    loop.layers[3].weights = weights
    loop.layers[3].bias = bias
    for k, rows in fixed.items():
        loop.layers[k].weights, loop.layers[k].bias = rows[:, : loop.layers[k].inputs], rows[:, -1]
    return loop, seen


def _episodes(
    model: PlantModel, horizon: int, loop: Network, span: Any, pole: float, rng: np.random.Generator
) -> Data:
    """Short runs that each start at rest, in standard units. u has no target."""
    units = model.function.inputs
    length = EPISODE + ROWS_PER_LAG * (_lead(model, horizon) - 1)
    x, d, states = [], [], []
    for _ in range(EPISODES):
        steps = random_steps(length + 1, span, (length // 6, length // 2), rng)
        r = steps[-1] + lfilter([1 - pole], [1, -pole], steps[:-1] - steps[-1])
        r = (r - units.centre[0]) / units.spread[0]
        y = (steps[-1] - units.centre[0]) / units.spread[0]
        u = (model.steady_input(steps[-1]) - units.centre[-1]) / units.spread[-1]
        noise = rng.normal(0, model.noise / units.spread[0], length + model.order)
        seen_noise = noise[np.arange(length)[:, None] + np.arange(model.order)[::-1]]
        x.append(np.c_[r, seen_noise])
        d.append(
            np.c_[y + _attainable(model, horizon, r - y), np.full(length, np.nan), np.zeros((length, 2))]
        )
        states.append(np.resize([y, u, 0, 0], len(loop.wiring.sources)))
    return Data(np.vstack(x), np.vstack(d), np.full(EPISODES, length), np.array(states))
