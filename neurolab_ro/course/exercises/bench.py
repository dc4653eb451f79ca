"""What exercises are made of. The right result always comes from the library's own parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import train
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Dice:
    """Numbers that are easy to work with by hand."""

    rng: np.random.Generator

    def small(self, *shape: int) -> Any:
        return self.rng.integers(-3, 4, shape or None) * 1.0

    def positive(self, *shape: int) -> Any:
        return self.rng.integers(1, 9, shape or None) * 1.0

    def signs(self, *shape: int) -> Any:
        return self.rng.choice([-1.0, 1.0], shape or None)

    def rate(self) -> float:
        return float(self.rng.choice([0.1, 0.25, 0.5]))


@dataclass(frozen=True)
class ByHand:
    result: Callable[[], Any]
    hint: str


@dataclass(frozen=True)
class Coded:
    """`case(dice, size)` names the arguments of the student's function, in order, and `result` takes them."""

    case: Callable[[Dice, int], dict[str, Any]]
    result: Callable[..., Any]
    hint: str


def built(inputs: int, stack: Sequence[Layer], *parameters: Any) -> Network:
    network = Network(inputs, stack)
    network.parameters = np.concatenate([np.ravel(part) for part in parameters])
    return network


def learned(network: Network, rule: Rule, x: Any, d: Any = None, epochs: int = 1) -> Array:
    train(network, rule, x, d, epochs=epochs, min_grad=0)
    return network.parameters
