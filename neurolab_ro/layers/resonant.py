"""The layer of adaptive resonance theory: categories that compete, and must then pass a test."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

ROUNDING = 1e-12
"""Two ratios that differ by less than this are equal."""


@dataclass(frozen=True)
class Resonant(Layer, Saveable):
    """Room for `size` categories, of which those that are `committed` have a template w.

        vⱼ = |x ∧ wⱼ| / (α + |wⱼ|)      matchⱼ = |x ∧ wⱼ| / |x|

    ∧ is the smaller of each pair, |·| the sum, and α is `choice`. Inputs lie between 0 and 1. Categories are
    searched from the highest v down. Each whose match is below `vigilance` is `reset`, and the first that
    passes resonates: its output is 1.

    A node that is not yet committed takes part in the search. Its template is all ones, so for n inputs it
    has v = |x| / (α + n), and it passes any test. When the search reaches one, the input is new and all
    outputs are 0 (Carpenter and Grossberg, 1987). Their bound on its weights allows any smaller v, and
    `uncommitted` is the share that it gets: at 0 it is tried last. A tie goes to the committed category.
    """

    size: int
    vigilance: float = 0.5
    choice: float = 0.001
    uncommitted: float = 1.0

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        object.__setattr__(self, "vigilance", check_number("vigilance", self.vigilance, "[0, 1]"))
        object.__setattr__(self, "choice", check_number("choice", self.choice, "(0, inf)"))
        object.__setattr__(self, "uncommitted", check_number("uncommitted", self.uncommitted, "[0, 1]"))

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without `uncommitted` holds a layer that tried its uncommitted nodes last."""
        return super().from_saved({"uncommitted": 0.0} | saved)

    def layout(self, inputs: int) -> Layout:
        parameters = {"weights": (self.size, inputs), "committed": (self.size,)}
        return Layout(self.size, parameters, work=dict.fromkeys(["v", "match", "reset"], self.size))

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"weights": np.ones(1), "committed": np.zeros(1)}

    @staticmethod
    def forward(
        weights: Array,
        committed: Array,
        vigilance: float,
        choice: float,
        uncommitted: float,
        x: Array,
        v: Array,
        match: Array,
        reset: Array,
        y: Array,
    ) -> None:
        input_sum = 0.0
        for i in range(len(x)):
            input_sum += x[i]
        winner = -1
        best = -math.inf
        first_free = -1
        for j in range(len(y)):
            v[j] = match[j] = y[j] = 0.0
            if committed[j] > 0:
                shared = template_sum = 0.0
                for i in range(len(x)):
                    shared += min(x[i], weights[j, i])
                    template_sum += abs(weights[j, i])
                v[j] = shared / (choice + template_sum)
                match[j] = shared / input_sum if input_sum > 0 else 1.0 * (template_sum == 0)
                if match[j] >= vigilance - ROUNDING and v[j] > best:
                    winner = j
                    best = v[j]
            elif first_free < 0:
                first_free = j
        if first_free >= 0:  # the uncommitted nodes are all alike, so the first stands for them
            v[first_free] = uncommitted * input_sum / (choice + len(x))
            match[first_free] = 1.0
            if v[first_free] > best + ROUNDING:
                winner = len(y)
                best = v[first_free]
        for j in range(len(y)):
            reset[j] = committed[j] > 0 and (v[j] > best or (v[j] == best and j < winner))
        if 0 <= winner < len(y):
            y[winner] = 1.0
