"""The symmetric-recurrent layer: two-state units that feed each other, and how one of them updates."""

from dataclasses import dataclass, field

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer

TIE = 1e-12
"""A net input below this share of its largest possible size is zero, spoiled by rounding."""


def sweep(weights: Array, s: Array, v: Array, order: Indices, allowed: Array) -> int:
    """Give each unit in `order` its turn, keep the net inputs `v` current, and count the flips.

        ΔE = 2·sᵢ·vᵢ

    A unit flips if that changes the energy by less than it is `allowed`: just under zero in a descent,
    and a random amount at a temperature.
    """
    flips = 0
    for turn in range(len(order)):
        i = order[turn]
        if 2 * s[i] * v[i] < allowed[i]:
            s[i] = -s[i]
            change = 2 * s[i]
            for j in range(len(v)):
                v[j] += change * weights[i, j]
            flips += 1
    return flips


@dataclass(frozen=True)
class Symmetric(Layer):
    """A unit of state −1 or +1 for each input, and `hidden` more, each joined to all the others.

        v = W·s + b      wᵢⱼ = wⱼᵢ      wᵢᵢ = 0

    The visible units start at the signs of the inputs, and the hidden ones at −1. Hidden units first, each
    in turn takes the sign of its net input, until none changes or `sweeps` rounds have passed. The output
    is the visible state (Hopfield, 1982). The models add random order, noise and a report on settling.

    >>> from neurolab_ro import Network
    >>> net = Network(3, [Symmetric()])
    >>> net.layers[0].weights = 1
    >>> net([-1, 1, 1])
    array([[1., 1., 1.]])
    """

    hidden: int = 0
    sweeps: int = field(default=100, kw_only=True)

    def __post_init__(self) -> None:
        check_integer("hidden", self.hidden, 0)
        check_integer("sweeps", self.sweeps)

    def layout(self, inputs: int) -> Layout:
        units = check_integer(
            "The number of units",
            check_integer("The number of visible units", inputs) + self.hidden,
            1,
            10_000,
        )
        return Layout(
            outputs=inputs,
            parameters={"weights": (units, units), "bias": (units,)},
            work={"s": units, "v": units, "allowed": units},
            constants={"order": np.roll(np.arange(units), self.hidden)},
            masks={"weights": ~np.eye(units, dtype=bool)},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Zero between visible units. Hidden units start at random, or they would all learn the same."""
        units = inputs + self.hidden
        lower = np.zeros((units, units))
        lower[inputs:] = np.tril(rng.normal(0, units**-0.5, (self.hidden, units)), inputs - 1)
        return {"weights": lower + lower.T, "bias": np.r_[np.zeros(inputs), rng.normal(0, 0.5, self.hidden)]}

    @staticmethod
    def forward(
        weights: Array,
        bias: Array,
        sweeps: int,
        order: Indices,
        x: Array,
        s: Array,
        v: Array,
        allowed: Array,
        y: Array,
    ) -> None:
        for i in range(len(s)):
            s[i] = 1.0 if i < len(x) and x[i] > 0 else -1.0
        for i in range(len(s)):
            total, largest = bias[i], abs(bias[i])
            for j in range(len(s)):
                total += weights[i, j] * s[j]
                largest += abs(weights[i, j])
            v[i], allowed[i] = total, -TIE * largest
        for _ in range(sweeps):
            if not sweep(weights, s, v, order, allowed):
                break
        for i in range(len(y)):
            y[i] = s[i]
