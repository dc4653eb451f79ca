"""One time step of an actor and its critic: find the critic's target, and let each rule learn.

Read `step_loop` first. The rest of the file scales the inputs, so that the same rates suit any size of input.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.loops.stream import Sample, SampleFunctions, Stream
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.vectors import copy
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function

LARGEST_TD_ERROR = 1e50
"""A TD error beyond this means that the critic has diverged. It is reached long before an overflow."""


class ScaledNeuron(NamedTuple):
    """The actor or the critic while it learns. It sees each input divided by that input's divisor."""

    sample: Sample
    divisors: Array
    eligibility: Array
    """The rule's eligibility trace, with a number for each input. It is empty if the rule has none."""


class Inputs(NamedTuple):
    """The present input in the user's units, and how large the inputs have been so far."""

    x: Array
    peaks: Array
    """The largest size of each input."""
    peak_power: Array
    """One number, the largest |x|² after each input was divided by its peak. It is at least 1."""


@cache
def step_loop(actor_functions: SampleFunctions, critic_functions: SampleFunctions) -> Function:
    """Return the compiled step for an actor and a critic that respond and learn by these functions."""
    actor_responds, actor_learns = actor_functions
    critic_responds, critic_learns = critic_functions

    def step(
        actor: ScaledNeuron,
        critic: ScaledNeuron,
        reinforcement: Array,
        inputs: Inputs,
        discount: float,
        scale: bool,
        action: int,
        reward: float,
        next_x: Array,
        is_over: bool,
    ) -> float:
        """Learn from one action. Return the probability of action 1 at the next step, or NaN on a failure."""
        if not _is_finite(next_x):
            return math.nan
        if scale:
            _update_peaks(inputs, next_x)
            _rescale(actor, inputs.peaks, 1.0)
            _rescale(critic, inputs.peaks, math.sqrt(inputs.peak_power[0]))

        # The critic's target is d = r + γ·p(x′). No reward is to come once the trial is over.
        target = reward
        if not is_over:
            _present(critic, next_x)
            critic_responds(critic.sample)
            target += discount * critic.sample.layer.y[0]

        # The critic learns, and its error d − p(x) is the TD error.
        _present(critic, inputs.x)
        critic.sample.d[0] = target
        critic_learns(critic.sample)
        td_error = critic.sample.layer.e[0]
        if not abs(td_error) < LARGEST_TD_ERROR:
            return math.nan

        # The actor learns from the action that it took, with the TD error as its reinforcement.
        _present(actor, inputs.x)
        actor.sample.d[0] = action
        reinforcement[0] = td_error
        actor_learns(actor.sample)

        # Time moves on, and the actor looks at its new input.
        copy(next_x, inputs.x)
        _present(actor, inputs.x)
        actor_responds(actor.sample)
        return actor.sample.layer.y[0]

    return kernel(step)


@cache
def response_loop(respond: Function) -> Function:
    """Return the compiled function that gives a neuron's output for an input, and learns nothing."""

    def output(neuron: ScaledNeuron, x: Array) -> float:
        _present(neuron, x)
        respond(neuron.sample)
        return neuron.sample.layer.y[0]

    return kernel(output)


def scaled_neuron(stream: Stream) -> ScaledNeuron:
    """Return the arrays with which a stream's neuron learns from scaled inputs."""
    inputs = stream.network.inputs
    eligibility = stream.state.get("eligibility", np.empty(0))
    if eligibility.size not in (0, inputs):
        raise PartError(
            "A rule's eligibility needs a number for each weight. Start it as lambda w: np.zeros(w.shape)."
        )
    return ScaledNeuron(stream.sample, np.ones(inputs), eligibility.reshape(-1))


def begin_trial(neuron: ScaledNeuron, weights: Array) -> None:
    """Give the neuron these weights, which are in the user's units, and clear its eligibility trace."""
    neuron.sample.layer.w[0] = weights
    neuron.divisors[:] = 1.0
    neuron.eligibility[:] = 0.0


def end_trial(neuron: ScaledNeuron, weights: Array) -> None:
    """Write the neuron's weights into `weights` in the user's units, unless they have overflowed."""
    learned = neuron.sample.layer.w[0] / neuron.divisors
    if np.isfinite(learned).all():
        weights[:] = learned


def _is_finite(x: Array) -> bool:
    total = 0.0
    for i in range(len(x)):
        total += abs(x[i])
    return math.isfinite(total)


def _present(neuron: ScaledNeuron, x: Array) -> None:
    """Scale x, and make it the neuron's input."""
    for i in range(len(x)):
        neuron.sample.x[i] = x[i] / neuron.divisors[i]


def _update_peaks(inputs: Inputs, next_x: Array) -> None:
    """Raise the peaks to cover both x and the next input, and raise the peak power to cover x."""
    x, peaks, peak_power = inputs
    power = 0.0
    for i in range(len(x)):
        peaks[i] = max(peaks[i], abs(x[i]), abs(next_x[i]))
        if peaks[i] > 0:
            power += (x[i] / peaks[i]) ** 2
    peak_power[0] = max(peak_power[0], power, 1.0)


def _rescale(neuron: ScaledNeuron, peaks: Array, factor: float) -> None:
    """Make each divisor `factor` times its input's peak, without changing what the neuron has learned.

    When a divisor grows, the scaled input shrinks. Its weight must then grow to give the same output, and
    its trace, which is a mean of past inputs, must shrink.
    """
    for i in range(len(peaks)):
        divisor = factor * peaks[i]
        if divisor > 0 and divisor != neuron.divisors[i]:
            growth = divisor / neuron.divisors[i]
            neuron.divisors[i] = divisor
            neuron.sample.layer.w[0, i] *= growth
            if len(neuron.eligibility):
                neuron.eligibility[i] /= growth
