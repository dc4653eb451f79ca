"""The exercises of lessons 10 to 12, on backpropagation, Levenberg–Marquardt and weight decay."""

import numpy as np

from neurolab_ro import neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.exercise_types import ExerciseCollection
from neurolab_ro.course.exercises.reference_networks import (
    linear_neuron,
    network_with,
    parameters_after_training,
)
from neurolab_ro.layers import Dense
from neurolab_ro.utils.types import Array

RIDGE_EPOCHS = 9
"""Levenberg–Marquardt gets this many steps for a linear problem. One is too few, since it is damped."""

exercises = ExerciseCollection()


@exercises.by_hand("10.1", hint="The error goes back through the second weight as it was before the update.")
def chain_after_one_sample() -> Array:
    """Return the weights of two linear neurons in a chain after one step of backpropagation."""
    weights = [1, 2]
    chain = network_with(1, [Dense(1, bias=False), Dense(1, bias=False)], weights)
    return parameters_after_training(chain, rules.Backprop(rate=0.1), x=[1], d=[4])


@exercises.in_code(
    "10.2",
    case=lambda draw, n: {"v": draw.integers(n) / 2, "w": draw.integers(2, n), "e": draw.integers(2)},
    hint="Gather the errors through the weights, and multiply by each neuron's slope.",
)
def hidden_deltas(v: Array, w: Array, e: Array) -> Array:
    """Return δ = −∂E/∂v of tanh neurons that feed linear outputs with the weights w and the errors e.

    With an input of 0, a neuron's net input v is its bias. Its δ is then minus the gradient of that bias.
    """
    hidden_count = len(v)
    input_weights = np.zeros(hidden_count)
    output_biases = np.zeros(len(e))
    stack = [Dense(hidden_count, neurons.tanh), Dense(len(e))]
    network = network_with(1, stack, input_weights, v, w, output_biases)

    x = [0]
    d = network(x) + e
    gradient = network.gradient(x, d)
    hidden_bias_gradient = gradient[hidden_count : 2 * hidden_count]  # The input weights come before these.
    return -hidden_bias_gradient


@exercises.by_hand("11.1", hint="Here J is the column of inputs. Add μ to JᵀJ.")
def weight_after_damped_step() -> Array:
    """Return the weight of y = w·x after one step of Levenberg–Marquardt from w = 0."""
    return parameters_after_training(linear_neuron([0]), rules.LevenbergMarquardt(mu=5), x=[1, 2], d=[2, 4])


@exercises.in_code(
    "11.2",
    case=lambda draw, n: {
        "jacobian": draw.positives(n + 1, n),
        "e": draw.positives(n + 1),
        "mu": draw.positives(),
    },
    hint="μ is added to the diagonal only.",
)
def damped_step(jacobian: Array, e: Array, mu: float) -> Array:
    """Return the Δw that solves (JᵀJ + μI)·Δw = Jᵀe.

    A linear neuron's Jacobian is its table of inputs. If it starts from zero weights, its errors are its
    targets, and its weights after one step are the step itself.
    """
    neuron = linear_neuron(np.zeros(jacobian.shape[1]))
    return parameters_after_training(neuron, rules.LevenbergMarquardt(mu), x=jacobian, d=e)


@exercises.by_hand("12.1", hint="The decay adds λ·w to the gradient, even where there is no error.")
def weight_after_decay() -> Array:
    """Return the weight of a neuron that already fits its sample, after one step with weight decay."""
    rule = rules.Backprop(rate=0.1, weight_decay=0.5)
    return parameters_after_training(linear_neuron([2]), rule, x=[1], d=[2])


@exercises.in_code(
    "12.2",
    case=lambda draw, n: {"x": draw.integers(n + 2, n), "d": draw.integers(n + 2), "decay": draw.rate()},
    hint="Set the gradient to zero. The mean divides XᵀX and Xᵀd by the number of rows.",
)
def ridge(x: Array, d: Array, decay: float) -> Array:
    """Return the weights that minimise the mean of e² plus decay·Σw²."""
    neuron = Network(x.shape[1], [Dense(1, bias=False)], random_state=0)
    rule = rules.LevenbergMarquardt(weight_decay=decay)
    return parameters_after_training(neuron, rule, x, d, epochs=RIDGE_EPOCHS)
