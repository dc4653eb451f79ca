"""The exercises of lessons 24 to 29, on networks with memory and on control."""

from typing import Any

import numpy as np
from scipy import optimize

from neurolab_ro import control, layers, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import ExerciseCollection
from neurolab_ro.course.exercises.reference_networks import (
    linear_neuron,
    network_with,
    parameters_after_training,
)
from neurolab_ro.utils.types import Array

SETTLING_STEPS = 99
"""A plant runs for this many steps to settle. With a pole at 0.8, less than 10⁻⁹ of the way is then left."""
ESTIMATION_EPOCHS = 20
"""Levenberg–Marquardt gets this many steps for a linear problem. One is too few, since it is damped."""
INPUT_LIMIT = 99
"""An input is sought between minus this and plus this. The answer to every case that is drawn lies inside."""

exercises = ExerciseCollection()


def _fir_neuron(taps: Any) -> Network:
    """Return a linear neuron with no bias, whose synapse has these weights for the lags 0, 1, …"""
    bias = 0
    return network_with(1, [layers.FIR(1, len(taps))], taps, bias)


def _recurrent_neuron(w: float, u: float, neuron: Any) -> Network:
    """Return the network h(t) = f(w·x(t) + u·h(t − 1)). Its parameters are w, u and a bias of zero."""
    bias = 0
    return network_with(1, [layers.Recurrent(1, neuron)], w, u, bias)


@exercises.by_hand(
    "24.1", hint="The first tap multiplies the present input. Before the first, all inputs are 0."
)
def fir_outputs() -> Array:
    """Return the outputs of a synapse of three taps for four inputs."""
    neuron = _fir_neuron(taps=[1, 2, -1])
    return neuron([1, 0, 2, 1])


@exercises.in_code(
    "24.2",
    case=lambda draw, n: {"w": draw.integers(2), "above": draw.integers(n + 1)},
    hint="Deltas come from later steps, not from earlier ones.",
)
def filtered_deltas(w: Array, above: Array) -> Array:
    """Return Σₖ wₖ·δ(t + k) for each step of the deltas `above`. It is the filter run backward in time."""
    reversed_outputs = _fir_neuron(w)(above[::-1])
    return reversed_outputs[::-1]


@exercises.by_hand("25.1", hint="The loop carries the last output, not the last input.")
def recurrent_outputs() -> Array:
    """Return the outputs of a linear recurrent neuron for three inputs."""
    neuron = _recurrent_neuron(w=2, u=0.5, neuron=neurons.linear)
    return neuron([1, 1, 0])


@exercises.in_code(
    "25.2",
    case=lambda draw, n: {"w": draw.rate(), "u": draw.integers(), "x": draw.integers(n)},
    hint="Start from h = 0, and keep each output for the next step.",
)
def elman(w: float, u: float, x: Array) -> Array:
    """Return h(t) = tanh(w·x(t) + u·h(t − 1)) for each of the inputs."""
    neuron = _recurrent_neuron(w, u, neurons.tanh)
    return neuron(x)


@exercises.by_hand("26.1", hint="p has a loop of its own, with the same factor as h.")
def input_weight_sensitivity() -> Array:
    """Return ∂h(t)/∂w of a linear recurrent neuron for three inputs."""
    neuron = _recurrent_neuron(w=1, u=0.5, neuron=neurons.linear)
    jacobian = neuron.jacobian([2, 0, 1])  # Its axes are the step, the output and the parameter.
    return jacobian[:, 0, 0]


@exercises.in_code(
    "26.2",
    case=lambda draw, n: {"w": draw.positives(), "u": draw.rate(), "x": draw.integers(n + 1)},
    hint="u multiplies h(t − 1), which itself depends on u.",
)
def loop_sensitivity(w: float, u: float, x: Array) -> Array:
    """Return ∂h(t)/∂u at each step, for h(t) = w·x(t) + u·h(t − 1)."""
    jacobian = _recurrent_neuron(w, u, neurons.linear).jacobian(x)
    return jacobian[:, 0, 1]  # u is the second parameter.


@exercises.by_hand("27.1", hint="When it has settled, y(t + 1) = y(t).")
def steady_state() -> float:
    """Return the level at which a first-order plant settles when its input stays at 1."""
    plant = control.LinearPlant([0.8], [0.1])
    y = plant.respond(np.ones(SETTLING_STEPS))
    return y[-1]


def _draw_experiment(draw: EasyNumbers, n: int) -> dict[str, Any]:
    """Return random inputs u, and the outputs y with which a random first-order plant answers them."""
    u = draw.positives(n + 2)
    a = draw.rate()
    b = draw.positives()
    return {"u": u, "y": control.LinearPlant([a], [b]).respond(u)}


@exercises.in_code("27.2", case=_draw_experiment, hint="Row t of y and of u together explain row t + 1 of y.")
def estimate(u: Array, y: Array) -> Array:
    """Return the a and b of y(t + 1) = a·y(t) + b·u(t), by least squares."""
    x = np.column_stack([y[:-1], u[:-1]])
    d = y[1:]
    neuron = linear_neuron([0, 0])
    return parameters_after_training(neuron, rules.LevenbergMarquardt(), x, d, epochs=ESTIMATION_EPOCHS)


@exercises.by_hand("28.1", hint="Part of the next output comes from the present one, with no input at all.")
def deadbeat_input() -> Any:
    """Return the input that takes a first-order plant from y = 1 to the reference in one step."""
    model = control.PlantModel.linear([0.8], [0.5])
    reference = 2
    return control.MinimumVariance(model).step(reference, y=1)


@exercises.in_code(
    "28.2",
    case=lambda draw, n: {
        "r": draw.integers(),
        "y": draw.integers(),
        "before": draw.integers(),
        "a": draw.rate(),
        "b": draw.positives(2),
    },
    hint="The last input still acts on the next output.",
)
def inverse_input(r: float, y: float, before: float, a: float, b: Array) -> float:
    """Return the u(t) for which a·y(t) + b₀·u(t) + b₁·u(t − 1) equals r. `before` is u(t − 1)."""
    model = control.PlantModel.linear([a], list(b))

    def tracking_error(u: float) -> Any:
        return model(y, [u, before]) - r

    return optimize.brentq(tracking_error, -INPUT_LIMIT, INPUT_LIMIT)


@exercises.by_hand("29.1", hint="The step response is 1 and then 1.5. The penalty joins the denominator.")
def first_predictive_input() -> Any:
    """Return the first input that a predictive controller gives to a plant at rest."""
    model = control.PlantModel.linear([0.5], [1])
    controller = control.Predictive(model, n2=2, nu=1, move_penalty=0.75)
    reference = 4
    return controller.step(reference, y=0)


@exercises.in_code(
    "29.2",
    case=lambda draw, n: {
        "response": draw.positives(n),
        "gap": draw.integers(n),
        "penalty": draw.positives(),
    },
    hint="Set the derivative of both terms to zero.",
)
def best_move(response: Array, gap: Array, penalty: float) -> float:
    """Return the Δu that minimises Σ(gap − response·Δu)² + penalty·Δu²."""

    def cost(move: float) -> float:
        tracking_errors = gap - response * move
        return np.sum(tracking_errors**2) + penalty * move**2

    return optimize.minimize_scalar(cost).x
