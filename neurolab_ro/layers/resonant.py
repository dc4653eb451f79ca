"""The layer of adaptive resonance theory, whose categories compete and must then pass a test of vigilance."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

TIE_TOLERANCE = 1e-12
"""Two ratios that differ by less than this count as equal, since rounding can explain the difference."""
NO_NODE = -1
"""This stands for the index of a node until one is found."""


@dataclass(frozen=True)
class Resonant(Layer, Saveable):
    """`size` nodes, each of which can learn one category of inputs (Carpenter and Grossberg, 1987).

        vⱼ = |x ∧ wⱼ| / (α + |wⱼ|)      matchⱼ = |x ∧ wⱼ| / |x|

    A node that is `committed` to a category has a template wⱼ, which is row j of `weights`. The inputs x lie
    between 0 and 1. ∧ takes the smaller number of each pair, |·| is the sum, and α is `choice`.

    The categories are searched from the highest v down. Each one whose `match` is below `vigilance` is
    `reset`. The first one that passes this test resonates, and its output is 1.

    A node that is not yet committed takes part in the search. Its template is all ones, so it passes any
    test, and for n inputs it has v = |x| / (α + n). When the search reaches such a node, the input is new and
    all the outputs are 0. The theory allows this node any smaller v too, and `uncommitted` is the fraction
    that it gets: at 0, it is tried last. A tie goes to the committed category.

    The layer learns by a rule of its own, so it has no `backward`.
    """

    size: int
    vigilance: float = 0.5
    choice: float = 0.001
    uncommitted: float = 1.0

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
        """Find the category that resonates with one sample, if there is one.

        The search would end at the node with the highest v among those that pass the test. One loop finds
        that node directly, and the categories that the search would have tried before it are marked as reset.
        """
        input_sum = 0.0
        for i in range(len(x)):
            input_sum += x[i]

        winner = NO_NODE
        winner_v = -math.inf
        first_uncommitted = NO_NODE
        for j in range(len(y)):
            v[j] = 0.0
            match[j] = 0.0
            y[j] = 0.0
            if committed[j] > 0:
                v[j], match[j] = _choice_and_match(x, input_sum, weights[j], choice)
                if match[j] >= vigilance - TIE_TOLERANCE and v[j] > winner_v:
                    winner = j
                    winner_v = v[j]
            elif first_uncommitted == NO_NODE:
                first_uncommitted = j

        if first_uncommitted != NO_NODE:  # The uncommitted nodes are all alike, so the first stands for them.
            v[first_uncommitted] = uncommitted * input_sum / (choice + len(x))
            match[first_uncommitted] = 1.0
            if v[first_uncommitted] > winner_v + TIE_TOLERANCE:
                winner = NO_NODE
                winner_v = v[first_uncommitted]

        for j in range(len(y)):
            goes_first_in_a_tie = winner == NO_NODE or j < winner
            is_before_winner = v[j] > winner_v or (v[j] == winner_v and goes_first_in_a_tie)
            reset[j] = 1.0 if committed[j] > 0 and is_before_winner else 0.0
        if winner != NO_NODE:
            y[winner] = 1.0

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        object.__setattr__(self, "vigilance", check_number("vigilance", self.vigilance, "[0, 1]"))
        object.__setattr__(self, "choice", check_number("choice", self.choice, "(0, inf)"))
        object.__setattr__(self, "uncommitted", check_number("uncommitted", self.uncommitted, "[0, 1]"))

    def layout(self, inputs: int) -> Layout:
        """Declare a template for each node, and a flag that is 1 once the node is committed."""
        return Layout(
            outputs=self.size,
            parameters={"weights": (self.size, inputs), "committed": (self.size,)},
            work={"v": self.size, "match": self.size, "reset": self.size},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start with templates of all ones, and with no node committed. One number fills a whole array."""
        return {"weights": np.ones(1), "committed": np.zeros(1)}

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the layer. A file without `uncommitted` holds one that tried its uncommitted nodes last."""
        return super().from_saved({"uncommitted": 0.0} | saved)


def _choice_and_match(x: Array, input_sum: float, template: Array, choice: float) -> tuple[float, float]:
    """Return v and the match of one category. An input of all zeros matches only a template of all zeros."""
    overlap = 0.0
    template_sum = 0.0
    for i in range(len(x)):
        overlap += min(x[i], template[i])
        template_sum += abs(template[i])
    v = overlap / (choice + template_sum)
    if input_sum > 0:
        return v, overlap / input_sum
    return v, 1.0 if template_sum == 0 else 0.0
