"""The rates at which LMS is stable, and what to tell a user whose rate was too high."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.runner import layer_inputs
from neurolab_ro.core.rule import Task
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

GAUSSIAN_KURTOSIS = 3
"""A Gaussian input has E[x⁴] = 3·E[x²]². The spread of the weights depends on that fourth moment."""


class RateBounds(NamedTuple):
    """Three limits on the rate of LMS. R is the inputs' correlation matrix, which is the mean of x·xᵀ."""

    textbook: float
    """This is 2/λmax(R). Below it the mean of the weights converges, but their spread may still explode."""
    safe: float
    """This is 2/(3·tr R). Below it the mean squared error converges too, for independent Gaussian inputs."""
    certain: float
    """This is 2/max|x|². Below it no step enlarges its own sample's error, whatever the inputs are."""


def rate_bounds(x: ArrayLike, bias: bool = True) -> RateBounds:
    """Return the limits on the rate of LMS for the inputs `x`, which have a row for each sample.

    With `bias`, the neuron has one more input, which is always 1.

    >>> rate_bounds([[2, 0], [0, 2]], bias=False)
    RateBounds(textbook=1.0, safe=0.16666666666666666, certain=0.5)
    """
    rows = check_table("x", x)
    if not len(rows):
        raise InputError("x has no rows. Give at least one sample.")
    if bias:
        rows = np.column_stack([rows, np.ones(len(rows))])
    scale = float(np.abs(rows).max(initial=0))
    if scale == 0:
        return RateBounds(math.inf, math.inf, math.inf)

    # The inputs are scaled down so that their squares cannot overflow, and each limit is then scaled back.
    rows = rows / scale
    powers = np.square(rows).sum(axis=1)
    trace = float(powers.mean())
    scaled_bounds = RateBounds(
        textbook=2 / _largest_eigenvalue(rows),
        safe=2 / (GAUSSIAN_KURTOSIS * trace),
        certain=2 / float(powers.max()),
    )
    return RateBounds(*[bound / scale / scale for bound in scaled_bounds])


def _largest_eigenvalue(x: Array) -> float:
    """Return λmax(R) for these rows. XᵀX and XXᵀ have the same largest eigenvalue, so the smaller is used."""
    samples, inputs = x.shape
    product = x @ x.T if samples <= inputs else x.T @ x
    return float(np.linalg.eigvalsh(product)[-1]) / samples


def rate_advice(rule: Any, task: Task) -> str:
    """Return the message for a run of LMS that diverged. It names the limit that the rate has passed."""
    network = task.network
    k = rule.choose_layer(task)
    bias = getattr(network.layers[k], "bias", ())
    x = layer_inputs(network.wiring, network.parameters, task.data, k)
    bounds = rate_bounds(x, bias=np.size(bias) > 0)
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
