"""Backpropagation, which is steepest descent with momentum.

`core/loops/gradient_descent.py` finds the gradient of every weight, and then calls `change` for each.
"""

from dataclasses import dataclass

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.loops.gradient_epochs import Sequences
from neurolab_ro.core.rule import Schedule, check_setting
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Backprop(GradientRule):
    """Each weight steps against its gradient, and repeats a share of its last step.

        Δw = α·Δw_previous − η·g

    η is the `rate` and α the `momentum`. g is the gradient ∂E/∂w of the error E = ½Σe², as a mean over the
    batch (Rumelhart, Hinton and Williams, 1986). `batch_size` is 1 for online learning, a larger number for
    mini-batches, or None for all rows. `GradientRule` explains `loss` and `weight_decay`.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, Backprop(rate=0.25), [2], [4], epochs=1)
    >>> net.parameters
    array([2., 1.])
    """

    rate: float | Schedule = 0.01
    momentum: float | Schedule = 0.0
    batch_size: int | Sequences | None = 1

    running = ("previous",)
    """`previous` holds each weight's last Δw."""

    @staticmethod
    def change(g: float, rate: float, momentum: float, previous: Array, i: int) -> float:
        """Return Δw for weight i, whose gradient is g, and remember it for the next update."""
        delta_w = momentum * previous[i] - rate * g
        previous[i] = delta_w
        return delta_w

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting("rate", self.rate, "[0, inf)")
        check_setting("momentum", self.momentum, "[0, 1)")
