"""The layer of Hopfield networks and Boltzmann machines: two-state units that all feed each other."""

from dataclasses import dataclass, field

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer

TIE_TOLERANCE = 1e-12
"""A sum below this fraction of its largest possible size counts as zero, since rounding can explain it."""
MAX_SYMMETRIC_UNITS = 10_000
"""The weights of this many units already take 800 MB, so a larger layer is refused."""
HIDDEN_BIAS_DEVIATION = 0.5
"""The first biases of the hidden units are drawn from a normal distribution with this standard deviation."""


@dataclass(frozen=True)
class Symmetric(Layer):
    """A visible unit for each input, and `hidden` more, each connected to all the others (Hopfield, 1982).

        v = W·s + b      wᵢⱼ = wⱼᵢ      wᵢᵢ = 0

    s holds the state of each unit, which is −1 or +1, and v holds the net inputs. W is `weights`, and b is
    `bias`. The visible units start at the signs of the inputs, and the hidden ones at −1. Each unit in turn,
    beginning with the hidden ones, then takes the sign of its net input. One turn for every unit is a sweep.

    The layer stops when a sweep changes nothing, or after `sweeps` of them, and its output is the visible
    state. The models that use it add a random order, noise, and a warning if the state does not settle.
    The output moves in jumps, so the layer has no `backward`.

    >>> from neurolab_ro import Network
    >>> net = Network(3, [Symmetric()])
    >>> net.layers[0].weights = 1
    >>> net([-1, 1, 1])
    array([[1., 1., 1.]])
    """

    hidden: int = 0
    sweeps: int = field(default=100, kw_only=True)

    @staticmethod
    def forward(
        weights: Array,
        bias: Array,
        sweeps: int,
        order: Indices,
        x: Array,
        s: Array,
        v: Array,
        flip_threshold: Array,
        y: Array,
    ) -> None:
        """Start the units from one sample, and let them settle."""
        for i in range(len(x)):
            s[i] = 1.0 if x[i] > 0 else -1.0
        for i in range(len(x), len(s)):
            s[i] = -1.0
        for i in range(len(s)):
            net_input = bias[i]
            largest_possible = abs(bias[i])
            for j in range(len(s)):
                net_input += weights[i, j] * s[j]
                largest_possible += abs(weights[i, j])
            v[i] = net_input
            # A flip must lower the energy by more than rounding could, so a tie leaves the unit as it is.
            flip_threshold[i] = -TIE_TOLERANCE * largest_possible
        for _ in range(sweeps):
            flips = sweep(weights, s, v, order, flip_threshold)
            if flips == 0:
                break
        for i in range(len(y)):
            y[i] = s[i]

    def __post_init__(self) -> None:
        check_integer("hidden", self.hidden, 0)
        check_integer("sweeps", self.sweeps)

    def layout(self, inputs: int) -> Layout:
        """Declare a square matrix of weights without a diagonal. The visible units come first in it."""
        visible = check_integer("The number of visible units", inputs)
        units = check_integer("The number of units", visible + self.hidden, 1, MAX_SYMMETRIC_UNITS)
        hidden_units_first = np.roll(np.arange(units), self.hidden)
        return Layout(
            outputs=inputs,
            parameters={"weights": (units, units), "bias": (units,)},
            work={"s": units, "v": units, "flip_threshold": units},
            constants={"order": hidden_units_first},
            masks={"weights": ~np.eye(units, dtype=bool)},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start at zero among the visible units. Hidden units start at random, or they would learn alike."""
        units = inputs + self.hidden
        random_weights = np.zeros((units, units))
        random_weights[inputs:] = rng.normal(0, units**-0.5, (self.hidden, units))
        below_diagonal = np.tril(random_weights, -1)
        bias = np.zeros(units)
        bias[inputs:] = rng.normal(0, HIDDEN_BIAS_DEVIATION, self.hidden)
        return {"weights": below_diagonal + below_diagonal.T, "bias": bias}


def sweep(weights: Array, s: Array, v: Array, order: Indices, flip_threshold: Array) -> int:
    """Give each unit in `order` its turn to flip, and return the number of flips.

        ΔE = 2·sᵢ·vᵢ

    ΔE is the change of energy that a flip of unit i would cause. The unit flips if ΔE is below its
    `flip_threshold`, which is just under zero in a descent, and random at a temperature above zero.
    The states `s` change in place, and the net inputs `v` are kept up to date with them.
    """
    flips = 0
    for turn in range(len(order)):
        i = order[turn]
        energy_change = 2 * s[i] * v[i]
        if energy_change < flip_threshold[i]:
            s[i] = -s[i]
            state_change = 2 * s[i]
            for j in range(len(v)):
                v[j] += state_change * weights[i, j]
            flips += 1
    return flips
