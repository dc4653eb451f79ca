"""What training lowers. A loss is two functions of one output y and its target d."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_functions import backward_of
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Function


@dataclass(frozen=True, eq=False)
class Loss:
    """A measure of error. A target that is NaN is left out of it.

    The history reports the mean of `value`. Rules descend E = scale·value, and `derivative` is ∂E/∂y.
    """

    value: Function
    derivative: Function
    scale: float
    per_sample: bool
    """Whether the mean is taken over samples. Otherwise it is taken over all target values."""

    def terms(self, data: Data) -> int:
        """Return the number by which the summed value is divided to give the mean."""
        return len(data.d) if self.per_sample else data.count()

    def total(self, y: Array, d: Array) -> float:
        """Return the value, summed over all outputs and their targets."""
        return _sum_loop(self.value)(y.reshape(-1), d.reshape(-1))


def squared_error(y: float, d: float) -> float:
    return (d - y) * (d - y)


def squared_error_derivative(y: float, d: float) -> float:
    """Return the derivative of ½·(d − y)². The half is there to cancel the 2."""
    return y - d


def cross_entropy(y: float, d: float) -> float:
    return -d * math.log(y) if d != 0 else 0.0


def cross_entropy_derivative(y: float, d: float) -> float:
    return -d / y


def cross_entropy_of_log(log_y: float, d: float) -> float:
    return -d * log_y


def cross_entropy_of_log_derivative(log_y: float, d: float) -> float:
    return -d


SQUARED = Loss(squared_error, squared_error_derivative, scale=0.5, per_sample=False)
CROSS_ENTROPY = Loss(cross_entropy, cross_entropy_derivative, scale=1.0, per_sample=True)
CROSS_ENTROPY_OF_LOG = Loss(cross_entropy_of_log, cross_entropy_of_log_derivative, scale=1.0, per_sample=True)
LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}


class AttachedLoss(NamedTuple):
    """A network's plan, and the loss to apply to that plan's output."""

    wiring: Wiring
    loss: Loss


def attach_loss(wiring: Wiring, name: str) -> AttachedLoss:
    """Attach the loss of this name to a network.

    A probability can round to zero, and its logarithm is then lost. So where the last layer keeps a signal
    `log_y`, cross-entropy takes that as the output.
    """
    last = wiring.places[-1]
    if LOSSES[name] is not CROSS_ENTROPY or not last.has("log_y"):
        return AttachedLoss(wiring, LOSSES[name])
    if overrides(last.layer, "backward") and "d_log_y" not in argument_names(backward_of(last.layer)):
        return AttachedLoss(wiring, CROSS_ENTROPY)  # A subclass's own backward expects the gradient for y.
    return AttachedLoss(wiring.tapped(-1, "log_y"), CROSS_ENTROPY_OF_LOG)


@cache
def _sum_loop(value: Function) -> Function:
    def sum_loss(y: Array, d: Array) -> float:
        total = 0.0
        for i in range(len(y)):
            total += 0.0 if math.isnan(d[i]) else value(y[i], d[i])
        return total

    return kernel(sum_loss)
