"""The Madaline rules train signum neurons that have no targets of their own, by minimal disturbance.

When the network is wrong, they change the neurons that are nearest to changing anyway. Those are the least
confident ones, whose net input v is nearest to zero. Each takes a step of normalised LMS toward the answer t
that it did not give (Widrow and Lehr, 1990):

    Δw = η·(t − v)·x / |x|²

η is the `rate`, and x is the input, which includes the bias's input of 1.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.layers.committees import Vote
from neurolab_ro.layers.dense import Dense
from neurolab_ro.neurons import signum
from neurolab_ro.rules.updates import add_input, input_power
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Flags, Function, Indices

MAX_CANDIDATES = 6
"""Rule II tries every subset of so many of the least confident neurons. One more would double the trials."""


def _opposite_answer(v: float) -> float:
    """Return the answer that a signum neuron does not give at the net input v."""
    return -1.0 if v >= 0 else 1.0


def _step_toward_reversal(weights: Array, bias: Array, j: int, x: Array, v: float, rate: float) -> None:
    """Change neuron j, whose net input is v, by Δw = η·(t − v)·x / |x|²."""
    t = _opposite_answer(v)
    add_input(weights, bias, j, x, rate * (t - v) / input_power(x, bias))


def _check_adalines(rule: SampleRule, task: Task, k: int) -> None:
    """Refuse to train layer k unless it is a layer of Adalines that may learn."""
    place = task.network.wiring.places[k]
    layer = place.layer
    name = type(rule).__name__
    if not (isinstance(layer, Dense) and layer.neuron == signum and layer.bias):
        raise PartError(f"{name} trains a Dense layer of signum neurons with biases, not {layer}.")
    if place.frozen:
        raise PartError(f"{name} cannot train layer {k}, which is frozen. Choose another with layer=.")


@dataclass(frozen=True)
class MadalineI(SampleRule):
    """Madaline Rule I changes just enough of the neurons that voted wrongly to turn a fixed vote.

        Δw = η·(t − v)·x / |x|²

    It takes the least confident neurons, whose net input v is nearest to zero. t is the vote that they should
    have given, and η is the `rate`. The network must end in a `layers.Dense` of signum neurons and a
    `layers.Vote` (Widrow and Lehr, 1990).
    """

    rate: float | Schedule = 0.5

    @staticmethod
    def update(
        weights: Array,
        bias: Array,
        x: Array,
        v: Array,
        y: Array,
        d: Array,
        voters: int,
        needed: int,
        rate: float,
    ) -> None:
        """Correct each output k. It has `voters` neurons, and is +1 if at least `needed` of them say +1."""
        for k in range(len(d)):
            first = k * voters
            stop = first + voters
            positive_votes = 0
            for j in range(first, stop):
                if y[j] > 0:
                    positive_votes += 1

            if d[k] > 0:
                target = 1.0
                votes_to_turn = needed - positive_votes
            else:
                target = -1.0
                votes_to_turn = positive_votes - (needed - 1)
            if votes_to_turn <= 0:  # The output is already correct.
                continue

            for j in range(first, stop):
                if y[j] != target and _confidence_rank(v, y, j, first, stop) < votes_to_turn:
                    _step_toward_reversal(weights, bias, j, x, v[j], rate)

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, 2)")

    def choose_layer(self, task: Task) -> int:
        k = self.ending(task, [Dense, Vote], "layers.Dense and layers.Vote")
        _check_adalines(self, task, k)
        return k

    def provide(self, task: Task) -> dict[str, Any]:
        """Give `update` the numbers `voters` and `needed`, from the vote that follows the neurons."""
        vote = task.network.wiring.places[self.choose_layer(task) + 1]
        return dict(vote.layout.constants)


def _confidence_rank(v: Array, y: Array, j: int, first: int, stop: int) -> int:
    """Count the neurons from `first` up to `stop` that voted as neuron j did, but with less confidence."""
    rank = 0
    for other in range(first, stop):
        # Pairs are compared by their first entries, and then by their second. So the index breaks a tie.
        if y[other] == y[j] and (abs(v[other]), other) < (abs(v[j]), j):
            rank += 1
    return rank


@dataclass(frozen=True)
class MadalineII(SampleRule):
    """Madaline Rule II reverses neurons on trial, and adapts the first set of them that lowers the error.

        Δw = η·(t − v)·x / |x|²

    v is a neuron's net input, t is its reversed answer, and η is the `rate`. Single neurons are tried first,
    beginning with the one whose v is nearest to zero. Then come pairs, and so on (Widrow and Lehr, 1990).

    The rule trains the first layer that has weights, or the one that `layer=` names. That must be a
    `layers.Dense` of signum neurons, and any layers may follow it.
    """

    rate: float | Schedule = 0.5

    @staticmethod
    def update(
        weights: Array,
        bias: Array,
        x: Array,
        v: Array,
        output: Array,
        d: Array,
        forward: Function,
        forward_arrays: Any,
        subsets: Flags,
        candidates: Indices,
        true_bias: Array,
        reversing_bias: Array,
        rate: float,
    ) -> None:
        """Try the subsets in turn. A trial reverses a neuron by giving it another bias for the moment."""
        error_before = _squared_error(output, d)
        if error_before == 0:
            return
        _find_least_confident(v, candidates)
        for rank, j in enumerate(candidates):
            reversed_v = -v[j] + _opposite_answer(v[j])  # The second term reverses it even where v = 0.
            true_bias[rank] = bias[j]
            reversing_bias[rank] = bias[j] + (reversed_v - v[j])

        helpful_trial = -1  # None has helped yet.
        for trial in range(len(subsets)):
            for rank, j in enumerate(candidates):
                bias[j] = reversing_bias[rank] if subsets[trial, rank] else true_bias[rank]
            forward(forward_arrays)
            if _squared_error(output, d) < error_before:
                helpful_trial = trial
                break

        # The true biases are put back, and one more forward pass restores v and the output.
        for rank, j in enumerate(candidates):
            bias[j] = true_bias[rank]
        forward(forward_arrays)
        if helpful_trial >= 0:
            for rank, j in enumerate(candidates):
                if subsets[helpful_trial, rank]:
                    _step_toward_reversal(weights, bias, j, x, v[j], rate)

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, 2)")

    def choose_layer(self, task: Task) -> int:
        k = task.network.wiring.first_backward if task.layer is None else task.layer
        _check_adalines(self, task, k)
        return k

    def provide(self, task: Task) -> dict[str, Any]:
        """Give `update` the subsets to try, and room for the candidate neurons and their two biases."""
        layer = task.network.layers[self.choose_layer(task)]
        count = min(layer.size, MAX_CANDIDATES)
        return {
            "subsets": _subsets(count),
            "candidates": np.zeros(count, dtype=np.intp),
            "true_bias": np.zeros(count),
            "reversing_bias": np.zeros(count),
        }


def _subsets(count: int) -> Flags:
    """Return a row of flags for each subset of so many things, with the smaller subsets first.

    The binary digits of the numbers from 1 to 2ⁿ − 1 list all subsets that are not empty.

    >>> _subsets(2).tolist()
    [[True, False], [False, True], [True, True]]
    """
    numbers = np.array(sorted(range(1, 2**count), key=int.bit_count))
    digit_values = 2 ** np.arange(count)
    return (numbers[:, np.newaxis] & digit_values) != 0


def _squared_error(output: Array, d: Array) -> float:
    """Return Σ(d − output)² for one sample."""
    total = 0.0
    for k in range(len(d)):
        total += (d[k] - output[k]) ** 2
    return total


def _find_least_confident(v: Array, candidates: Indices) -> None:
    """Fill `candidates` with the neurons that have the smallest |v|, in rising order.

    This is a selection sort of the pairs (|vⱼ|, j). Each round finds the smallest pair above the last one.
    """
    previous = (-math.inf, 0)
    for rank in range(len(candidates)):
        smallest = (math.inf, 0)
        for j in range(len(v)):
            pair = (abs(v[j]), j)
            if previous < pair < smallest:
                smallest = pair
        _, neuron = smallest
        candidates[rank] = neuron
        previous = smallest
