"""Steepest descent for networks with memory. The three rules find one gradient in three ways.

Adam, Rprop and Levenberg–Marquardt train such networks too: their derivatives also go through time.
"""

import math
from dataclasses import dataclass, field

from neurolab_ro.core.loops.gradient_descent import WeightUpdater
from neurolab_ro.core.loops.rtrl import RealTimeDescent
from neurolab_ro.core.loops.temporal_backprop import temporal_backprop_epochs
from neurolab_ro.core.rule import Epochs, Task
from neurolab_ro.rules.backprop import Backprop
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class _Clipped(Backprop):
    """No weight's gradient counts for more than ±`clip`, so that one explosion cannot undo all learning."""

    clip: float = field(default=math.inf, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("clip", self.clip, "(0, inf]")

    @staticmethod
    def change(g: float, rate: float, momentum: float, clip: float, previous: Array, i: int) -> float:  # type: ignore[override]
        previous[i] = momentum * previous[i] - rate * (clip if g > clip else -clip if g < -clip else g)
        return previous[i]


@dataclass(frozen=True)
class BPTT(_Clipped):
    """Backpropagation through time: unfold the network into a layer for each step (Werbos, 1990).

    With a `batch_size` it is truncated: the weights change after every so many steps, and the state carries
    on, but the gradient goes no further back. Only that many states are then kept.
    `clip` caps each weight's gradient, here and in `RTRL`.
    """

    batch_size: int | None = None


@dataclass(frozen=True)
class RTRL(_Clipped):
    """Real-time recurrent learning: carry the derivative of the state forward (Williams and Zipser, 1989).

        p(t) = ∂s(t)/∂w + ∂s(t)/∂s(t − 1) · p(t − 1)

    The weights change at every step, and no past is stored. For N neurons that all feed each other, a step
    costs N⁴, where one of BPTT costs N².
    """

    batch_size: int = field(default=1, init=False, repr=False)

    def epochs(self, task: Task) -> Epochs:
        return RealTimeDescent(WeightUpdater(task, self)).epochs()


@dataclass(frozen=True)
class TemporalBackprop(Backprop):
    """Wan's (1990) online rule for layers whose synapses are filters: the deltas are filtered backward.

        δ(t) = f′(v(t)) · Σₖ Wₖᵀ·δ_above(t + k)

    That needs later deltas, so each layer learns as many steps late as the filters above it are long. At the
    end of a sequence the waiting deltas are flushed. It suits any network without feedback.
    """

    batch_size: int = field(default=1, init=False, repr=False)

    def epochs(self, task: Task) -> Epochs:
        return temporal_backprop_epochs(WeightUpdater(task, self))
