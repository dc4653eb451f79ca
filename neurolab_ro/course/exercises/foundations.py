"""Lessons 1 to 12: neurons and their learning rules."""

from typing import Any

import numpy as np

from neurolab_ro import layers, models, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.course.exercises.bench import ByHand, Coded, built, learned
from neurolab_ro.layers import Dense
from neurolab_ro.utils.types import Array


def _rewarded(p: Any, action: int, rate: float, times: int = 1) -> Array:
    """An automaton that is not penalised changes only when that action comes up."""
    player, rewards = models.LearningAutomaton(len(p), rate, random_state=0), [1] * times
    player.probabilities = p
    return player.learn(lambda taken: rewards.pop() if taken == action and rewards else 0, 200)[-1]


def _hidden_deltas(v: Array, w: Array, e: Array) -> Array:
    """With an input of 0, a neuron's net input is its bias, and δ is minus that bias's gradient."""
    net = built(1, [Dense(len(v), neurons.tanh), Dense(2)], 0 * v, v, w, 0 * e)
    return -net.gradient([0], net([0]) + e)[len(v) : 2 * len(v)]


ALL: dict[str, ByHand | Coded] = {
    "01.1": ByHand(
        lambda: built(3, [Dense(1, neurons.step(threshold=1))], [1, 1, -1], 0)(
            [[1, 0, 0], [1, 0, 1], [1, 1, 1]]
        ),
        "A sum that just reaches the threshold fires.",
    ),
    "01.2": Coded(
        lambda dice, n: {"w": dice.signs(n), "x": (dice.signs(n) + 1) / 2, "threshold": dice.small()},
        lambda w, x, threshold: built(len(w), [Dense(1, neurons.step)], w, -threshold)([x]),
        "Compare the weighted sum with the threshold. What if they are equal?",
    ),
    "02.1": ByHand(lambda: neurons.sigmoid(slope=3).derivative(0), "The derivative is a·y·(1 − y)."),
    "02.2": Coded(
        lambda dice, n: {"v": dice.small(n)},
        lambda v: neurons.tanh.derivative(v),
        "y·(1 − y) belongs to the sigmoid. Differentiate sinh v / cosh v.",
    ),
    "03.1": ByHand(
        lambda: len(Network(3, [Dense(4), Dense(2)]).parameters),
        "Every neuron has a bias as well as a weight for each input.",
    ),
    "03.2": Coded(
        lambda dice, n: {"x": dice.small(n), "w": dice.small(2, n), "b": dice.small(2), "c": dice.small(2)},
        lambda x, w, b, c: built(len(x), [Dense(2, neurons.relu), Dense(1)], w, b, c, 0)([x]),
        "The bias is added before the activation.",
    ),
    "04.1": ByHand(
        lambda: learned(built(2, [Dense(1, neurons.step)], [1, -1, 0]), rules.Perceptron(), [[1, 2]], [1]),
        "Find y first. The bias learns as a weight whose input is 1.",
    ),
    "04.2": Coded(
        lambda dice, n: {
            "w": dice.small(n),
            "b": dice.small(),
            "x": dice.small(n),
            "d": (dice.signs() + 1) / 2,
        },
        lambda w, b, x, d: learned(
            built(len(w), [Dense(1, neurons.step)], w, b), rules.Perceptron(), [x], [d]
        ),
        "The error compares d with the step's output, which is 1 when v ≥ 0.",
    ),
    "05.1": ByHand(
        lambda: learned(built(2, [Dense(1, bias=False)], [0, 0]), rules.LMS(0.5), [[1, 0], [1, 1]], [2, 0]),
        "The second sample meets the weights that the first one left.",
    ),
    "05.2": Coded(
        lambda dice, n: {"w": dice.small(n), "x": dice.small(n), "d": dice.small(), "rate": dice.rate()},
        lambda w, x, d, rate: learned(built(len(w), [Dense(1, bias=False)], w), rules.LMS(rate), [x], [d]),
        "Check the sign: the step must bring w·x nearer to d.",
    ),
    "06.1": ByHand(
        lambda: learned(built(2, [Dense(1, bias=False)], [0, 1]), rules.Oja(0.1), [[1, 2]]),
        "Oja's rule takes y·w from x before it multiplies.",
    ),
    "06.2": Coded(
        lambda dice, n: {"w": dice.small(n), "x": dice.small(n), "rate": dice.rate()},
        lambda w, x, rate: learned(built(len(w), [Dense(1, bias=False)], w), rules.Oja(rate), [x]),
        "The decay is y²·w, not y·w.",
    ),
    "07.1": ByHand(
        lambda: learned(built(1, [layers.Competitive(2)], [0, 10]), rules.Competitive(0.5), [4, 8]),
        "Only the nearest prototype moves.",
    ),
    "07.2": Coded(
        lambda dice, n: {"w": dice.small(3, n), "x": dice.small(n), "rate": dice.rate()},
        lambda w, x, rate: learned(built(len(x), [layers.Competitive(3)], w), rules.Competitive(rate), [x]),
        "Find the row nearest to x, and move only that row.",
    ),
    "08.1": ByHand(
        lambda: models.Hopfield().store([1, -1, 1, -1]).energy([1, -1, 1, -1]),
        "No unit feeds itself, so the sum has 12 terms.",
    ),
    "08.2": Coded(
        lambda dice, n: {"patterns": dice.signs(n, n + 1)},
        lambda patterns: models.Hopfield().store(patterns).weights,
        "The diagonal must be zero.",
    ),
    "09.1": ByHand(
        lambda: _rewarded([0.5, 0.5], 0, 0.4, times=2)[0],
        "Each reward closes the share α of the gap that is left.",
    ),
    "09.2": Coded(
        lambda dice, n: {
            "p": np.full(n + 1, 1 / (n + 1)),
            "action": int(dice.rng.integers(n + 1)),
            "rate": dice.rate(),
        },
        lambda p, action, rate: _rewarded(p, action, rate),
        "The probabilities must still sum to one.",
    ),
    "10.1": ByHand(
        lambda: learned(built(1, [Dense(1, bias=False)] * 2, [1, 2]), rules.Backprop(0.1), [1], [4]),
        "The error goes back through the second weight as it was before the update.",
    ),
    "10.2": Coded(
        lambda dice, n: {"v": dice.small(n) / 2, "w": dice.small(2, n), "e": dice.small(2)},
        lambda v, w, e: _hidden_deltas(v, w, e),
        "Gather the errors through the weights, and multiply by each neuron's slope.",
    ),
    "11.1": ByHand(
        lambda: learned(built(1, [Dense(1, bias=False)], 0), rules.LevenbergMarquardt(mu=5), [1, 2], [2, 4]),
        "Here J is the column of inputs. Add μ to JᵀJ.",
    ),
    "11.2": Coded(
        lambda dice, n: {
            "jacobian": dice.positive(n + 1, n),
            "e": dice.positive(n + 1),
            "mu": dice.positive(),
        },
        lambda jacobian, e, mu: learned(
            built(jacobian.shape[1], [Dense(1, bias=False)], 0 * jacobian[0]),
            rules.LevenbergMarquardt(mu),
            jacobian,
            e,
        ),
        "μ is added to the diagonal only.",
    ),
    "12.1": ByHand(
        lambda: learned(built(1, [Dense(1, bias=False)], 2), rules.Backprop(0.1, weight_decay=0.5), [1], [2]),
        "The decay adds λ·w to the gradient, even where there is no error.",
    ),
    "12.2": Coded(
        lambda dice, n: {"x": dice.small(n + 2, n), "d": dice.small(n + 2), "decay": dice.rate()},
        lambda x, d, decay: learned(
            Network(x.shape[1], [Dense(1, bias=False)], random_state=0),
            rules.LevenbergMarquardt(weight_decay=decay),
            x,
            d,
            9,
        ),
        "Set the gradient to zero. The mean divides XᵀX and Xᵀd by the number of rows.",
    ),
}
