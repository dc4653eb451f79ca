"""Backpropagation: steepest descent, with momentum."""

from dataclasses import dataclass

from neurolab_ro.core.loops.gradient_descent import GradientRule
from neurolab_ro.core.rule import Schedule, check_setting
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Backprop(GradientRule):
    """Step against the gradient, and keep a share of the last step.

        Δw = α·Δw_previous − η·g

    η is the rate, α the momentum, and g the batch mean of the gradient of ½Σe² (Rumelhart, Hinton and
    Williams, 1986). `batch_size` is 1 for online learning, a number for mini-batches, or None for all rows.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, Backprop(rate=0.25), [2], [4], epochs=1)
    >>> net.parameters
    array([2., 1.])
    """

    rate: float | Schedule = 0.01
    momentum: float | Schedule = 0.0
    batch_size: int | None = 1

    running = ("previous",)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting("rate", self.rate, "[0, inf)")
        check_setting("momentum", self.momentum, "[0, 1)")

    @staticmethod
    def change(g: float, rate: float, momentum: float, previous: Array, i: int) -> float:
        previous[i] = momentum * previous[i] - rate * g
        return previous[i]
