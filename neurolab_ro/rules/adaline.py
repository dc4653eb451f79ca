"""Widrow and Hoff's least mean squares (LMS), and its relatives: the delta rule and normalised LMS."""

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.rules.stability import rate_advice
from neurolab_ro.rules.updates import add_input, input_power
from neurolab_ro.utils.types import Array


@local_rule(advice=rate_advice)
def LMS(x: float, v: float, d: float, rate: float = 0.01) -> float:
    """Least mean squares is steepest descent on the squared error of one sample at a time.

        Δw = η·(d − v)·x

    η is the `rate`, x the weight's input and d the target. The error is taken at the net input v, before any
    activation (Widrow and Hoff, 1960). The weights end up wandering around the least-squares solution, and
    the lower the rate, the closer they stay to it. `rate_bounds` gives the rates that are stable.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(2, [layers.Dense(1, start="zeros")])
    >>> _ = train(unit, LMS(rate=0.1), [[1, 2]], [5], epochs=1)
    >>> unit.parameters
    array([0.5, 1. , 0.5])
    """
    return rate * (d - v) * x


@local_rule(advice=rate_advice)
def Delta(x: float, e: float, slope: float, rate: float = 0.1) -> float:
    """The delta rule is LMS for a smooth neuron. It takes the error after the activation.

        Δw = η·e·f′(v)·x

    η is the `rate`, e = d − y is the error, f′(v) is the `slope` of the activation at the net input v, and x
    is the weight's input. This is backpropagation for a single layer (Rumelhart, Hinton and Williams, 1986).

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> unit = Network(1, [layers.Dense(1, neurons.sigmoid, start="zeros")])
    >>> _ = train(unit, Delta(rate=1), [2], [1], epochs=1)
    >>> unit.parameters
    array([0.25 , 0.125])
    """
    return rate * e * slope * x


@layer_rule(
    state={
        "loud_input": lambda: 0.0,
        "loud_target": lambda w: np.zeros(len(w)),
        "recent_error": lambda w: np.zeros(len(w)),
    },
    untraced=["loud_input", "loud_target", "recent_error"],
    limits={"rate": "[0, 2)", "epsilon": "[0, inf)"},
)
def NormalisedLMS(
    w: Array,
    b: Array,
    x: Array,
    v: Array,
    d: Array,
    loud_input: Array,
    loud_target: Array,
    recent_error: Array,
    rate: float = 0.1,
    epsilon: float = 0.0,
) -> None:
    """In normalised LMS, or α-LMS, a step removes the share α of its sample's error, for any size of input.

        Δw = α·(d − v)·x / (ε + |x|²)

    α is the `rate`, and the rule is stable for any α below 2 (Widrow and Lehr, 1990). d is the target, v the
    net input, and |x|² the input's power, which includes the bias's input of 1.

    Where the input falls silent and the target does not, dividing by |x|² would make a huge step. ε, which is
    `epsilon`, prevents that, but must suit the signal's size. So with ε = 0, the default, the rule sets a
    floor of its own: it never divides by less than 3% of the power that the input has when it is loud. The
    floor falls with the error, so a signal that has only become softer is still followed.

    For that floor the rule keeps three powers. `loud_input` is the usual |x|² while the input is loud,
    `loud_target` is each neuron's mean d² at those times, and `recent_error` is its recent mean (d − v)².

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(2, [layers.Dense(1, start="zeros")])
    >>> _ = train(unit, NormalisedLMS(rate=0.5), [[100, 200]], [8], epochs=1)
    >>> unit([100, 200]).round(9)
    array([[4.]])
    """
    power = input_power(x, b)
    if power > loud_input[0]:
        loud_input[0] = _raised_loud_power(loud_input[0], power, x)
    loud_smoothing = _loud_smoothing(power, loud_input[0])

    errors_are_small = True
    for j in range(len(v)):
        error = d[j] - v[j]
        loud_target[j] += loud_smoothing * (d[j] * d[j] - loud_target[j])
        recent_error[j] += SMOOTHING * (error * error - recent_error[j])
        if recent_error[j] >= QUIET_SHARE * loud_target[j]:
            errors_are_small = False

        if epsilon > 0:
            divisor = epsilon + power
        else:
            error_power = max(recent_error[j], error * error)
            divisor = max(power, _floor_share(error_power, loud_target[j]) * loud_input[0])
        if divisor != 0:
            add_input(w, b, j, x, rate * error / divisor)

    # The loud power follows a softer input down, unless that input is fading into the target's noise.
    if errors_are_small and power < loud_input[0]:
        loud_input[0] += loud_smoothing * (power - loud_input[0])


# The rest of this file serves only the floor under the divisor of NormalisedLMS.

QUIET_SHARE = 0.03
"""An input is quiet below this share of its loud power, and an error is small below this share of the
target's loud power. It is also the highest that the floor can be."""
FLOOR_PER_ERROR = 10.0
"""Under a very small error, the floor's share is this many times the error's share of the target's power."""
SMOOTHING = 0.01
"""Each sample has this weight in a running mean, which therefore covers about a hundred samples."""
SPIKE_GROWTH = 3.0
"""While one spike passes along all the inputs of a delay line, the loud power grows by at most exp(this)."""


def _raised_loud_power(loud_power: float, power: float, x: Array) -> float:
    """Return the input's loud power after a sample that exceeds it. A lone spike raises it only slowly."""
    if loud_power == 0:
        return power
    largest_square = 0.0
    for i in range(len(x)):
        largest_square = max(largest_square, x[i] * x[i])
    power_without_spike = power - largest_square
    slowly_raised = loud_power * (1 + SPIKE_GROWTH / len(x))
    return min(power, max(power_without_spike, slowly_raised))


def _loud_smoothing(power: float, loud_power: float) -> float:
    """Return this sample's weight in the loud powers. Silence has none, so that a pause changes nothing."""
    if power == 0:
        return 0.0
    loudness = min(power / loud_power, 1.0)
    return SMOOTHING * loudness**2


def _floor_share(error_power: float, loud_target: float) -> float:
    """Return the floor as a share of the input's loud power. Small errors make small steps, and lower it."""
    if FLOOR_PER_ERROR * error_power >= QUIET_SHARE * loud_target:
        return QUIET_SHARE
    return FLOOR_PER_ERROR * error_power / loud_target
