"""The runs on which a controller is trained in closed loop, and those that test whether it comes to rest."""

import numpy as np
from scipy.signal import lfilter

from neurolab_ro.control.controller_loop import (
    LOOP_OUTPUTS,
    U_COLUMN,
    Y_COLUMN,
    standard_units,
    steady_state,
)
from neurolab_ro.control.horizons import inverse_feedback
from neurolab_ro.control.limits import Limits
from neurolab_ro.control.linear import Linearised
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.signals import random_steps
from neurolab_ro.core.network import Network
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array

EPISODES = 25
"""A controller is trained on this many runs. Together they give some fifteen rows for each weight."""

EPISODE_ROWS = 60
"""A run on a quick plant has this many rows, which is enough for several steps of the reference."""

MAX_REFERENCE_STEPS = 6
"""The reference takes between two and this many steps in a run."""

ROWS_PER_LAG = 4
"""A run is this much longer for each step that the controller must aim ahead, so that it shows its end."""

SETTLING_RUNS = 4
"""In the test, the last reference of a run is held for this many times the length of the run."""

MAX_DISTURBANCE = 0.35
"""The test's largest disturbance is this many standard units, or about a tenth of the output's range."""

MAX_MOVEMENT = 0.01
"""At the end of the test, an input at rest moves by less than this share of its standard deviation."""


def controller_lead(model: PlantModel, horizon: int) -> int:
    """Return how many steps ahead a controller aims, if it starts as the inverse for this horizon.

    One step beyond the delay only damps a ringing zero. The penalty on moves does that, and saves the step.
    """
    return model.delay if horizon == model.delay + 1 else horizon


def middle_operating_point(model: PlantModel) -> Linearised:
    """Return the model linearised in the middle of its range."""
    return model.operating_points[len(model.operating_points) // 2]


def training_episodes(
    model: PlantModel, horizon: int, span: Limits, pole: float, rng: np.random.Generator
) -> Data:
    """Return short runs for `closed_loop`, in standard units. Each follows random steps from rest."""
    units = standard_units(model)
    rows = EPISODE_ROWS + ROWS_PER_LAG * (controller_lead(model, horizon) - 1)
    step_lengths = (rows // MAX_REFERENCE_STEPS, rows // 2)
    inputs = []
    targets = []
    states = []
    for _ in range(EPISODES):
        steps = random_steps(rows + 1, span, step_lengths, rng)
        start = steps[-1]  # The last level is not followed. It serves as a random place to start from.
        smoothed_steps = start + lfilter([1 - pole], [1, -pole], steps[:-1] - start)
        r = units.y.apply(smoothed_steps)
        first_y = units.y.apply(start).item()
        first_u = units.u.apply(np.array(model.steady_input(start))).item()

        inputs.append(np.column_stack([r, _measurement_noise(model, rows, rng)]))
        d = np.zeros((rows, LOOP_OUTPUTS))
        d[:, Y_COLUMN] = first_y + _attainable_outputs(model, horizon, r - first_y)
        d[:, U_COLUMN] = np.nan  # The input has no target.
        targets.append(d)
        states.append(steady_state(model, first_y, first_u))
    return Data(np.vstack(inputs), np.vstack(targets), np.full(EPISODES, rows), np.array(states))


def _measurement_noise(model: PlantModel, rows: int, rng: np.random.Generator) -> Array:
    """Return the noise on y(t), y(t − 1), … for each step. A measurement keeps its noise as it ages."""
    deviation = model.noise / standard_units(model).y.spread[0]
    noise = rng.normal(0, deviation, rows + model.order)
    newest_first = np.arange(model.order)[::-1]
    return noise[np.arange(rows)[:, None] + newest_first]


def _attainable_outputs(model: PlantModel, horizon: int, r: Array) -> Array:
    """Return the next outputs that a controller can bring from rest, when it is asked for r.

    No controller can remove the plant's dead time or its unstable zeros, so the target keeps them.
    """
    if controller_lead(model, horizon) == model.delay:
        delayed_r = np.pad(r, (model.delay - 1, 0))
        return delayed_r[: len(r)]
    # The target is the response of the linearised model, in a loop with its inverse for this horizon.
    linear = middle_operating_point(model)
    loop_matrix = linear.closed_loop(inverse_feedback(linear, horizon))
    without_offset = loop_matrix[:-1, :-1]
    numerator = linear.b / linear.step_response(horizon)[-1]
    denominator = np.poly(without_offset).real
    return lfilter(numerator, denominator, r)


def settling_episodes(training: Data) -> Data:
    """Return the training runs, each followed by its last reference for several times as long.

    A constant disturbance then takes the place of the noise, since training has shown the controller none.
    """
    episodes = []
    disturbances = np.linspace(-MAX_DISTURBANCE, MAX_DISTURBANCE, EPISODES)
    for x, disturbance in zip(training.split(training.x), disturbances, strict=True):
        extension = np.full((SETTLING_RUNS * len(x), x.shape[1]), disturbance)
        extension[:, 0] = x[-1, 0]  # The first column is the reference.
        episodes.append(np.vstack([x, extension]))
    x = np.vstack(episodes)
    no_targets = np.empty((len(x), 0))
    return Data(x, no_targets, training.lengths * (1 + SETTLING_RUNS), training.states)


def input_settles(loop: Network, settling: Data) -> bool:
    """Tell whether the input has stopped moving by the end of every one of the `settling_episodes`."""
    u = loop.respond(settling)[:, U_COLUMN]
    u_by_episode = u.reshape(EPISODES, -1)
    movements = np.ptp(u_by_episode[:, -EPISODE_ROWS:], axis=1)
    return bool(movements.max() < MAX_MOVEMENT)
