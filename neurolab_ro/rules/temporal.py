"""Steepest descent for networks with memory. The three rules find one gradient in three ways.

Each is `Backprop` with another loop, and the loops are in `core/loops`: `bptt`, `rtrl` and
`temporal_backprop`. Adam, Rprop and Levenberg–Marquardt train such networks too, since their derivatives also
go through time.
"""

import math
from dataclasses import dataclass, field

from neurolab_ro.core.loops.gradient_epochs import Sequences, WeightUpdater
from neurolab_ro.core.loops.rtrl import RealTimeDescent
from neurolab_ro.core.loops.temporal_backprop import temporal_backprop_epochs
from neurolab_ro.core.rule import Epochs, Task
from neurolab_ro.rules.backprop import Backprop
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

backprop_change = Backprop.change
"""Compiled code can call a function only by a plain name."""


@dataclass(frozen=True)
class _ClippedBackprop(Backprop):
    """BPTT and RTRL share this code. It is `Backprop` with each weight's gradient limited to ±`clip`."""

    clip: float = field(default=math.inf, kw_only=True)

    @staticmethod
    def change(g: float, rate: float, momentum: float, clip: float, previous: Array, i: int) -> float:  # type: ignore[override]
        """Clip the gradient g of weight i, and return the Δw of `Backprop` for that."""
        if g > clip:
            g = clip
        elif g < -clip:
            g = -clip
        return backprop_change(g, rate, momentum, previous, i)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("clip", self.clip, "(0, inf]")


@dataclass(frozen=True)
class BPTT(_ClippedBackprop):
    """Backpropagation through time unfolds the network into a layer for each time step (Werbos, 1990).

        Δw = α·Δw_previous − η·g

    η is the `rate`, α is the `momentum`, and the gradient g counts every step at which the weight was used.
    `clip` limits each weight's g to ±`clip`, so that one exploding gradient cannot undo all learning.

    With a `batch_size`, the method is truncated. The weights then change after every so many steps. The state
    carries on, but the gradient goes no further back, so only that many states are stored.
    """

    batch_size: int | Sequences | None = None


@dataclass(frozen=True)
class RTRL(_ClippedBackprop):
    """Real-time recurrent learning carries the derivative of the state forward (Williams and Zipser, 1989).

        p(t) = ∂s(t)/∂w + ∂s(t)/∂s(t − 1) · p(t − 1)

    s(t) is the state at step t, and the sensitivity p(t) is its total derivative with respect to the weights.
    That gives the gradient of each step's error at once, so the weights change at every step, and no past is
    stored. For N neurons that all feed each other, a step costs N⁴ operations, where one of BPTT costs N².

    `rate`, `momentum` and `clip` are as in `BPTT`.
    """

    batch_size: int = field(default=1, init=False, repr=False)

    def epochs(self, task: Task) -> Epochs:
        return RealTimeDescent(WeightUpdater(task, self)).epochs()


@dataclass(frozen=True)
class TemporalBackprop(Backprop):
    """Wan's (1990) online rule is for layers whose synapses are filters. It filters the deltas backward.

        δ(t) = f′(v(t)) · Σₖ Wₖᵀ·δ_above(t + k)

    δ(t) holds a layer's deltas at step t, and f′(v(t)) the slopes of its neurons. Wₖ holds the weights with
    which the layer above reads this one's outputs k steps later, and δ_above holds that layer's deltas.

    The sum needs later deltas, so each layer learns as many steps late as the filters above it are long. The
    deltas that are still waiting at the end of a sequence are used then. The rule suits any network without
    feedback. `rate` and `momentum` are as in `Backprop`.
    """

    batch_size: int = field(default=1, init=False, repr=False)

    takes_noise = False  # A layer learns late, when the random numbers of its step are gone.

    def epochs(self, task: Task) -> Epochs:
        return temporal_backprop_epochs(WeightUpdater(task, self))
