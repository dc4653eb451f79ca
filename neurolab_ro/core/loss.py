"""What training lowers. A loss is two functions of one output y and its target d."""

import math
from dataclasses import dataclass
from functools import cache

from neurolab_ro.core.layer import BACKWARD, backward_of
from neurolab_ro.engine.compilation import argument_names, kernel
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Function


@dataclass(frozen=True)
class Loss:
    """`value` is what a history reports; `slope` is the derivative of what the rule descends."""

    value: Function
    slope: Function
    per_sample: bool

    def terms(self, data: Data) -> int:
        """What the summed value is divided by: the number of samples, or of target values."""
        return len(data.d) if self.per_sample else data.count()

    def total(self, y: Array, d: Array) -> float:
        """The summed value. A NaN target counts for nothing."""
        return _total(self.value)(y.reshape(-1), d.reshape(-1))


def _square(y: float, d: float) -> float:
    return (d - y) * (d - y)


def _slope_of_half_square(y: float, d: float) -> float:
    return y - d


def _surprise(y: float, d: float) -> float:
    return -d * math.log(y) if d != 0 else 0.0


def _slope_of_surprise(y: float, d: float) -> float:
    return -d / y


def _surprise_from_log(log_y: float, d: float) -> float:
    return -d * log_y


def _slope_from_log(log_y: float, d: float) -> float:
    return -d


SQUARED = Loss(_square, _slope_of_half_square, per_sample=False)
CROSS_ENTROPY = Loss(_surprise, _slope_of_surprise, per_sample=True)
LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}
_CROSS_ENTROPY_FROM_LOG = Loss(_surprise_from_log, _slope_from_log, per_sample=True)


def scoring(wiring: Wiring, name: str) -> tuple[Wiring, Loss]:
    """The wiring to run, and the loss to apply to its output, for the loss of this name.

    A probability can round to zero, and its logarithm is then lost. So where the last layer keeps a signal
    `log_y`, cross-entropy takes that as the output.
    """
    last = wiring.places[-1]
    if LOSSES[name] is not CROSS_ENTROPY or not last.has("log_y"):
        return wiring, LOSSES[name]
    if overrides(last.layer, *BACKWARD) and "d_log_y" not in argument_names(backward_of(last.layer)):
        return wiring, LOSSES[name]  # a subclass's own backward expects the gradient for y
    return wiring.tapped(-1, "log_y"), _CROSS_ENTROPY_FROM_LOG


@cache
def _total(value: Function) -> Function:
    def total(y: Array, d: Array) -> float:
        result = 0.0
        for i in range(len(y)):
            result += value(y[i], d[i]) if d[i] == d[i] else 0.0
        return result

    return kernel(total)
