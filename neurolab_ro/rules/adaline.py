"""Widrow and Hoff's least mean squares, its relatives, and the rates at which they are stable."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.core.loops.runner import layer_inputs
from neurolab_ro.core.rule import Task
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

QUIET = 0.03
"""An input with less than this share of its loud power is quiet. So is an error, beside the loud target."""
CAUTION = 10.0
"""The floor is lower once the recent error power is under QUIET/CAUTION of the target's loud power."""
SMOOTHING = 0.01
"""Recent powers are means over about a hundred samples."""
RISE = 3.0
"""While one spike passes along all the inputs of a delay line, the loud power grows by at most e to this."""


class RateBounds(NamedTuple):
    """Three limits on the rate of LMS, where R is the mean of x·xᵀ."""

    textbook: float
    """2/λmax(R). Below it the mean of the weights converges, though their spread may still explode."""
    safe: float
    """2/(3·tr R). Below it the mean squared error converges too, for independent Gaussian inputs."""
    certain: float
    """2/max|x|². Below it no step enlarges its own sample's error, whatever the inputs' distribution."""


def rate_bounds(x: ArrayLike, bias: bool = True) -> RateBounds:
    """The limits on the rate of LMS for these inputs, a row a sample. A bias counts as one more input, 1.

    >>> rate_bounds([[2, 0], [0, 2]], bias=False)
    RateBounds(textbook=1.0, safe=0.16666666666666666, certain=0.5)
    """
    rows = check_table("x", x)
    if not len(rows):
        raise InputError("x has no rows. Give at least one sample.")
    rows = np.column_stack([rows, np.ones(len(rows))]) if bias else rows
    if not (size := float(np.abs(rows).max(initial=0))):
        return RateBounds(math.inf, math.inf, math.inf)
    rows = rows / size  # so that the squares cannot overflow
    powers, wide = np.square(rows).sum(axis=1), min(rows, rows.T, key=len)
    limits = (np.linalg.eigvalsh(wide @ wide.T)[-1] / len(rows), 3 * powers.mean(), powers.max())
    return RateBounds(*(2 / float(limit) / size / size for limit in limits))


def _rate_advice(rule: Any, task: Task) -> str:
    k = rule.choose_layer(task)
    has_bias = np.size(getattr(task.network.layers[k], "bias", ())) > 0
    bounds = rate_bounds(layer_inputs(task.network.wiring, task.network.parameters, task.data, k), has_bias)
    if callable(rule.rate):
        limit = min(bounds.safe, bounds.certain)
        return f"the schedule's rate is too high for these inputs. Keep it below {limit:.2g}, or scale them."
    for limit, inputs in ((bounds.safe, "these inputs"), (bounds.certain, "the largest of these inputs")):
        if rule.rate > limit:
            return (
                f"rate {rule.rate:g} is above the safe limit {limit:.2g} for {inputs}. "
                "Lower it, or scale the inputs."
            )
    return f"rate {rule.rate:g} is too high for this neuron and these targets. Lower it, or scale the data."


@local_rule(advice=_rate_advice)
def LMS(x: float, v: float, d: float, rate: float = 0.01) -> float:
    """Least mean squares: steepest descent on the squared error of one sample at a time.

        Δw = η·(d − v)·x

    The error is taken at the net input v, before any activation (Widrow and Hoff, 1960). The weights end up
    wandering around Wiener's solution R⁻¹p, more closely the lower the rate; see `rate_bounds`.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(2, [layers.Dense(1, start="zeros")])
    >>> _ = train(unit, LMS(rate=0.1), [[1, 2]], [5], epochs=1)
    >>> unit.parameters
    array([0.5, 1. , 0.5])
    """
    return rate * (d - v) * x


def _louder(loud_power: float, power: float, x: Array) -> float:
    """The input's loud power, after a sample with more. One spike alone can raise it only slowly."""
    largest = 0.0
    for i in range(len(x)):
        largest = max(largest, x[i] * x[i])
    if loud_power == 0:
        return power
    return min(power, max(power - largest, loud_power * (1 + RISE / len(x))))


def _quiet_share(error_power: float, loud_target: float) -> float:
    """The floor, as a share of the input's loud power. Small errors cannot throw the weights."""
    if CAUTION * error_power >= QUIET * loud_target:
        return QUIET
    return CAUTION * error_power / loud_target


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
    """α-LMS: each step removes the share α of its sample's error, whatever the size of the input.

        Δw = α·(d − v)·x / (ε + |x|²)

    It is stable for any rate α below 2 (Widrow and Lehr, 1990). |x|² includes the bias's 1.

    Where the input falls silent and the target does not, dividing by |x|² would throw the weights. ε prevents
    that, but must suit the signal's size. So with ε = 0, the default, the rule sets a floor of its own: it
    never divides by less than 3% of the |x|² that the input has when it is loud. The floor falls with the
    error, so a signal that has only become softer is still followed.

    >>> from neurolab_ro import Network, layers, train
    >>> unit = Network(2, [layers.Dense(1, start="zeros")])
    >>> _ = train(unit, NormalisedLMS(rate=0.5), [[100, 200]], [8], epochs=1)
    >>> unit([100, 200]).round(9)
    array([[4.]])
    """
    power = 1.0 if len(b) else 0.0
    for i in range(len(x)):
        power += x[i] * x[i]
    if power > loud_input[0]:
        loud_input[0] = _louder(loud_input[0], power, x)
    # A sample counts in the loud powers as far as it is loud, so that silence, however long, changes nothing.
    weight = SMOOTHING * min(power / loud_input[0], 1.0) ** 2 if power else 0.0
    is_accurate = True
    for j in range(len(v)):
        error = d[j] - v[j]
        loud_target[j] += weight * (d[j] * d[j] - loud_target[j])
        recent_error[j] += SMOOTHING * (error * error - recent_error[j])
        is_accurate &= recent_error[j] < QUIET * loud_target[j]
        if epsilon > 0:
            divisor = epsilon + power
        else:
            share = _quiet_share(max(recent_error[j], error * error), loud_target[j])
            divisor = max(power, share * loud_input[0])
        step = rate * error / divisor if divisor else 0.0
        for i in range(len(x)):
            w[j, i] += step * x[i]
        if len(b):
            b[j] += step
    if is_accurate and power < loud_input[0]:  # an input that fades into the target's noise is not followed
        loud_input[0] += weight * (power - loud_input[0])


@local_rule(advice=_rate_advice)
def Delta(x: float, e: float, slope: float, rate: float = 0.1) -> float:
    """LMS for a smooth neuron: the error is taken after the activation, and weighted by its slope.

        Δw = η·(d − y)·f′(v)·x

    This is backpropagation for a single layer (Rumelhart, Hinton and Williams, 1986).

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> unit = Network(1, [layers.Dense(1, neurons.sigmoid, start="zeros")])
    >>> _ = train(unit, Delta(rate=1), [2], [1], epochs=1)
    >>> unit.parameters
    array([0.25 , 0.125])
    """
    return rate * e * slope * x
