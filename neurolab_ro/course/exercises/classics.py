"""The exercises of lessons 20 to 23, on the classic networks."""

import numpy as np

from neurolab_ro import layers, models, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.exercise_types import ExerciseCollection
from neurolab_ro.course.exercises.reference_networks import (
    network_with,
    parameters_after_training,
)
from neurolab_ro.layers import Dense
from neurolab_ro.utils.types import Array

exercises = ExerciseCollection()


@exercises.by_hand("20.1", hint="Add the crosstalk of the first pair to the second's own answer.")
def response_with_crosstalk() -> Array:
    """Return a linear associator's answer to the second of two keys that are not orthogonal."""
    keys = [[1, 1, 1, 1], [1, 1, 1, -1]]
    answers = [[1], [-1]]
    memory = models.LinearAssociator().store(keys, answers)
    return memory.respond(keys[1])


@exercises.in_code(
    "20.2",
    case=lambda draw, n: {"patterns": draw.signs(2, n), "cue": draw.signs(n)},
    hint="A dot product is the agreements less the disagreements.",
)
def agreements(patterns: Array, cue: Array) -> Array:
    """Return in how many places each pattern agrees with the cue. A Hamming network starts from these."""
    states = models.Hamming().store(patterns).follow(cue)
    return states[0]


@exercises.by_hand("21.1", hint="Only the winner moves, even when its class is wrong.")
def prototypes_after_lvq() -> Array:
    """Return the prototypes of the classes A and B after LVQ1 has seen an A that lies nearer to B."""
    prototypes = [0, 10]
    class_of_each_prototype = np.eye(2)
    stack = [layers.Competitive(2), Dense(2, bias=False)]
    network = network_with(1, stack, prototypes, class_of_each_prototype)
    class_a = [1, 0]
    parameters = parameters_after_training(network, rules.LVQ1(rate=0.5), x=[6], d=[class_a])
    return parameters[: len(prototypes)]


@exercises.in_code(
    "21.2",
    case=lambda draw, n: {"x": draw.positives(n) / 10, "w": draw.positives(n) / 10},
    hint="The match is a share of the input, not of the template.",
)
def match(x: Array, w: Array) -> Array:
    """Return the match between the input x and the template w, which ART compares with the vigilance."""
    is_committed = 1
    network = network_with(len(x), [layers.Resonant(1)], w, is_committed)
    return network.signal([x], 0, "match")


@exercises.by_hand("22.1", hint="A triangle is 1 at its centre and falls to 0 at its neighbours' centres.")
def spline_outputs() -> Array:
    """Return the answers at two points of a network of triangles that stand at −1, 0 and 1."""
    heights = [2, 0, 8]
    network = network_with(1, [layers.BSpline(1, intervals=2, degree=1)], heights)
    return network([-0.5, 0.25])


@exercises.in_code(
    "22.2",
    case=lambda draw, n: {
        "x": draw.integers(),
        "centres": draw.integers(n),
        "targets": draw.integers(n),
        "width": draw.positives(),
    },
    hint="Divide by the sum of the bumps.",
)
def grnn(x: float, centres: Array, targets: Array, width: float) -> Array:
    """Return the answer at x of a general regression neural network with one input."""
    network = models.GRNN(width, scale=False).fit(centres.reshape(-1, 1), targets)
    return network.predict([[x]])


@exercises.by_hand("23.1", hint="The shares are the exponentials of the scores, divided by their sum.")
def mixture_output() -> Array:
    """Return the answer of a mixture of two experts."""
    gate_scores = [0, np.log(3)]
    expert_answers = [4, 8]
    x = [*gate_scores, *expert_answers]
    network = Network(len(x), [layers.Mixture(2)])
    return network(x)


@exercises.in_code(
    "23.2",
    case=lambda draw, n: {"w": draw.integers(3, n), "x": draw.integers(n)},
    hint="Each neuron has one vote, however sure it is.",
)
def majority(w: Array, x: Array) -> Array:
    """Return ±1, the majority vote of signum neurons whose weights are the rows of w."""
    network = network_with(len(x), [Dense(len(w), neurons.signum, bias=False), layers.Vote()], w)
    return network([x])
