"""The exercises of lessons 1 to 9, on neurons and their learning rules."""

from typing import Any

import numpy as np

from neurolab_ro import layers, models, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import ExerciseCollection
from neurolab_ro.course.exercises.reference_networks import (
    linear_neuron,
    network_with,
    parameters_after_training,
)
from neurolab_ro.layers import Dense
from neurolab_ro.utils.types import Array

AUTOMATON_TRIALS = 200
"""An automaton acts this many times, so that the action to be rewarded is all but sure to come up."""

exercises = ExerciseCollection()


@exercises.by_hand("01.1", hint="A sum that just reaches the threshold fires.")
def threshold_outputs() -> Array:
    """Return what a threshold neuron answers to three inputs."""
    weights = [1, 1, -1]
    bias = 0
    neuron = network_with(len(weights), [Dense(1, neurons.step(threshold=1))], weights, bias)
    return neuron([[1, 0, 0], [1, 0, 1], [1, 1, 1]])


@exercises.in_code(
    "01.2",
    case=lambda draw, n: {"w": draw.signs(n), "x": draw.bits(n), "threshold": draw.integers()},
    hint="Compare the weighted sum with the threshold. What if they are equal?",
)
def fires(w: Array, x: Array, threshold: float) -> Array:
    """Return 1 if the neuron fires, and 0 if not. A threshold is the same as a bias of the opposite sign."""
    neuron = network_with(len(w), [Dense(1, neurons.step)], w, -threshold)
    return neuron([x])


@exercises.by_hand("02.1", hint="The derivative is a·y·(1 − y).")
def sigmoid_slope_at_zero() -> Any:
    """Return the derivative of a steep sigmoid at v = 0."""
    return neurons.sigmoid(slope=3).derivative(0)


@exercises.in_code(
    "02.2",
    case=lambda draw, n: {"v": draw.integers(n)},
    hint="y·(1 − y) belongs to the sigmoid. Differentiate sinh v / cosh v.",
)
def tanh_slope(v: Array) -> Any:
    """Return the derivative of tanh at each net input."""
    return neurons.tanh.derivative(v)


@exercises.by_hand("03.1", hint="Every neuron has a bias as well as a weight for each input.")
def parameter_count() -> int:
    """Return the number of weights and biases in a network of 3 inputs, 4 hidden neurons and 2 outputs."""
    network = Network(3, [Dense(4), Dense(2)])
    return len(network.parameters)


@exercises.in_code(
    "03.2",
    case=lambda draw, n: {
        "x": draw.integers(n),
        "w": draw.integers(2, n),
        "b": draw.integers(2),
        "c": draw.integers(2),
    },
    hint="The bias is added before the activation.",
)
def forward(x: Array, w: Array, b: Array, c: Array) -> Array:
    """Return the output of two relu neurons (w, b) that feed a linear neuron with the weights c."""
    output_bias = 0
    network = network_with(len(x), [Dense(2, neurons.relu), Dense(1)], w, b, c, output_bias)
    return network([x])


@exercises.by_hand("04.1", hint="Find y first. The bias learns as a weight whose input is 1.")
def perceptron_after_one_sample() -> Array:
    """Return a perceptron's weights and bias after a sample that it gets wrong."""
    return perceptron_step(w=[1, -1], b=0, x=[1, 2], d=1)


@exercises.in_code(
    "04.2",
    case=lambda draw, n: {
        "w": draw.integers(n),
        "b": draw.integers(),
        "x": draw.integers(n),
        "d": draw.bits(),
    },
    hint="The error compares d with the step's output, which is 1 when v ≥ 0.",
)
def perceptron_step(w: Any, b: float, x: Any, d: float) -> Array:
    """Return the weights and the bias after one step of the perceptron rule."""
    perceptron = network_with(len(w), [Dense(1, neurons.step)], w, b)
    return parameters_after_training(perceptron, rules.Perceptron(), [x], [d])


@exercises.by_hand("05.1", hint="The second sample meets the weights that the first one left.")
def lms_after_two_samples() -> Array:
    """Return the weights after two steps of LMS from zero."""
    x = [[1, 0], [1, 1]]
    d = [2, 0]
    return parameters_after_training(linear_neuron([0, 0]), rules.LMS(rate=0.5), x, d)


@exercises.in_code(
    "05.2",
    case=lambda draw, n: {
        "w": draw.integers(n),
        "x": draw.integers(n),
        "d": draw.integers(),
        "rate": draw.rate(),
    },
    hint="Check the sign: the step must bring w·x nearer to d.",
)
def lms_step(w: Array, x: Array, d: float, rate: float) -> Array:
    """Return the weights after one step of LMS."""
    return parameters_after_training(linear_neuron(w), rules.LMS(rate), [x], [d])


@exercises.by_hand("06.1", hint="Oja's rule takes y·w from x before it multiplies.")
def oja_after_one_sample() -> Array:
    """Return the weights of one particular neuron after one step of Oja's rule."""
    return oja_step(w=[0, 1], x=[1, 2], rate=0.1)


@exercises.in_code(
    "06.2",
    case=lambda draw, n: {"w": draw.integers(n), "x": draw.integers(n), "rate": draw.rate()},
    hint="The decay is y²·w, not y·w.",
)
def oja_step(w: Any, x: Any, rate: float) -> Array:
    """Return the weights after one step of Oja's rule."""
    return parameters_after_training(linear_neuron(w), rules.Oja(rate), [x])


@exercises.by_hand("07.1", hint="Only the nearest prototype moves.")
def prototypes_after_two_samples() -> Array:
    """Return two prototypes on a line after two steps of competitive learning."""
    prototypes = [0, 10]
    network = network_with(1, [layers.Competitive(len(prototypes))], prototypes)
    return parameters_after_training(network, rules.Competitive(rate=0.5), x=[4, 8])


@exercises.in_code(
    "07.2",
    case=lambda draw, n: {"w": draw.integers(3, n), "x": draw.integers(n), "rate": draw.rate()},
    hint="Find the row nearest to x, and move only that row.",
)
def compete(w: Array, x: Array, rate: float) -> Array:
    """Return all the prototypes, which are the rows of w, after one sample."""
    network = network_with(len(x), [layers.Competitive(len(w))], w)
    return parameters_after_training(network, rules.Competitive(rate), [x])


@exercises.by_hand("08.1", hint="No unit feeds itself, so the sum has 12 terms.")
def energy_of_stored_pattern() -> Any:
    """Return the energy of the only pattern that a Hopfield network has stored."""
    pattern = [1, -1, 1, -1]
    return models.Hopfield().store(pattern).energy(pattern)


@exercises.in_code(
    "08.2",
    case=lambda draw, n: {"patterns": draw.signs(n, n + 1)},
    hint="The diagonal must be zero.",
)
def hebbian_weights(patterns: Array) -> Array:
    """Return the weights of a Hopfield network that has stored the patterns."""
    return models.Hopfield().store(patterns).weights


@exercises.by_hand("09.1", hint="Each reward closes the share α of the gap that is left.")
def probability_after_two_rewards() -> float:
    """Return the probability of one of two equally likely actions after it has been rewarded twice."""
    probabilities = after_reward(p=[0.5, 0.5], action=0, rate=0.4, reward_count=2)
    return probabilities[0]


def _draw_automaton_case(draw: EasyNumbers, n: int) -> dict[str, Any]:
    """Return equal probabilities for n + 1 actions, one of those actions, and a rate."""
    action_count = n + 1
    p = np.full(action_count, 1 / action_count)
    action = int(draw.rng.integers(action_count))
    return {"p": p, "action": action, "rate": draw.rate()}


@exercises.in_code("09.2", case=_draw_automaton_case, hint="The probabilities must still sum to one.")
def after_reward(p: Any, action: int, rate: float, reward_count: int = 1) -> Array:
    """Return the probabilities of all actions after one action has been rewarded `reward_count` times.

    The automaton chooses its own actions. It learns nothing when it gets no reward, so it is left to act many
    times, and is rewarded only at the first occurrences of that action.
    """
    rewards_left = reward_count

    def environment(chosen_action: int) -> int:
        nonlocal rewards_left
        if chosen_action != action or rewards_left == 0:
            return 0
        rewards_left -= 1
        return 1

    automaton = models.LearningAutomaton(len(p), rate, random_state=0)
    automaton.probabilities = p
    probabilities_by_trial = automaton.learn(environment, AUTOMATON_TRIALS)
    return probabilities_by_trial[-1]
