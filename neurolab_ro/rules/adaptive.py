"""Gradient rules that give each weight a step size of its own.

In each `change`, g is the gradient ∂E/∂w of one weight, and i is that weight's index in the running arrays.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.loops.gradient_epochs import Sequences
from neurolab_ro.core.rule import Schedule, check_setting
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number

__all__ = ["Adam", "AdamW", "RMSprop", "Rprop", "Sequences"]


@dataclass(frozen=True)
class Rprop(GradientRule):
    """Resilient backpropagation uses only the gradient's sign, and lengthens the step while that sign holds.

        Δw = −s·sign g      s ← η⁺·s if g has kept its sign, and η⁻·s if it has changed

    Each weight's step s starts at `step`, and stays between `min_step` and `max_step`. η⁺ is `increase`, and
    η⁻ is `decrease` (Riedmiller and Braun, 1993). A weight whose gradient has changed sign has jumped over a
    minimum, and rests for one epoch (iRprop⁻ of Igel and Hüsken, 2000). Every update uses all the rows.
    `GradientRule` explains `loss` and `weight_decay`.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, Rprop(step=0.1), [2], [4], epochs=2)
    >>> net.parameters
    array([0.22, 0.22])
    """

    step: float = 0.01
    increase: float = 1.2
    decrease: float = 0.5
    min_step: float = 1e-9
    max_step: float = 50.0

    running = ("steps", "previous")
    """`steps` holds each weight's s, and `previous` the sign that its last update followed."""

    @staticmethod
    def change(
        g: float,
        step: float,
        increase: float,
        decrease: float,
        min_step: float,
        max_step: float,
        steps: Array,
        previous: Array,
        i: int,
    ) -> float:
        """Adapt the step of weight i, and return its Δw."""
        sign = np.sign(g)
        if steps[i] == 0:  # This is the first update.
            steps[i] = step
        elif sign * previous[i] > 0:
            steps[i] = min(increase * steps[i], max_step)
        elif sign * previous[i] < 0:
            steps[i] = max(decrease * steps[i], min_step)
            sign = 0.0  # The weight rests.
        previous[i] = sign
        return -steps[i] * sign

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("increase", self.increase, "[1, inf)")
        check_number("decrease", self.decrease, "(0, 1]")
        min_step = check_number("min_step", self.min_step, "(0, inf)")
        max_step = check_number("max_step", self.max_step, f"[{min_step}, inf)")
        check_number("step", self.step, f"[{min_step}, {max_step}]")


@dataclass(frozen=True)
class RMSprop(GradientRule):
    """RMSprop divides each weight's gradient by its recent size, the root of its mean square.

        s ← ρ·s + (1 − ρ)·g²      Δw = −η·g / (√s + ε)

    It carries Rprop's idea over to mini-batches, where the sign of a single gradient is too noisy to follow
    (Tieleman and Hinton, 2012). η is the `rate`, ρ the `decay`, and ε is `epsilon`, which prevents a division
    by zero. `GradientRule` explains `batch_size`, `loss` and `weight_decay`.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, RMSprop(rate=0.1, decay=0.75), [200], [4], epochs=1)
    >>> net.parameters
    array([0.2, 0.2])
    """

    rate: float | Schedule = 0.001
    decay: float = 0.9
    epsilon: float = 1e-8
    batch_size: int | Sequences | None = 32

    running = ("square",)
    """`square` holds each weight's s."""

    @staticmethod
    def change(g: float, rate: float, decay: float, epsilon: float, square: Array, i: int) -> float:
        """Bring the mean square of weight i up to date, and return its Δw."""
        square[i] = decay * square[i] + (1 - decay) * g * g
        return -rate * g / (math.sqrt(square[i]) + epsilon)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting("rate", self.rate, "[0, inf)")
        check_number("decay", self.decay, "[0, 1)")
        check_number("epsilon", self.epsilon, "(0, inf)")


@dataclass(frozen=True)
class Adam(GradientRule):
    """Adam steps against the gradient's recent mean m, in units of its recent size √s.

        m ← β₁·m + (1 − β₁)·g      s ← β₂·s + (1 − β₂)·g²
        m̂ = m / (1 − β₁ⁿ)          ŝ = s / (1 − β₂ⁿ)
        Δw = −η·m̂ / (√ŝ + ε)

    Both averages start at zero, and the second line corrects that bias in update number n. A weight then
    moves by about η at most, whatever the size of its gradient (Kingma and Ba, 2015).

    η is the `rate`. β₁ and β₂ are `beta1` and `beta2`: the nearer to 1, the longer an average remembers. ε is
    `epsilon`, which prevents a division by zero. `batch_size` is the number of rows for each update, or None
    for all rows. `GradientRule` explains `loss` and `weight_decay`.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, Adam(rate=0.1), [200], [4], epochs=1)
    >>> net.parameters
    array([0.1, 0.1])
    """

    rate: float | Schedule = 0.001
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    batch_size: int | Sequences | None = 32

    running = ("mean", "square")
    """`mean` holds each weight's m, and `square` its s."""

    @staticmethod
    def change(
        g: float,
        rate: float,
        beta1: float,
        beta2: float,
        epsilon: float,
        n: float,
        mean: Array,
        square: Array,
        i: int,
    ) -> float:
        """Bring the two averages of weight i up to date, and return its Δw."""
        mean[i] = beta1 * mean[i] + (1 - beta1) * g
        square[i] = beta2 * square[i] + (1 - beta2) * g * g

        # The two corrections are the same for every weight. Moving them from m and s into η and ε gives the
        # same Δw, and lets the compiler work them out once for the whole update.
        root_correction = math.sqrt(1 - beta2**n)
        corrected_rate = rate * root_correction / (1 - beta1**n)
        corrected_epsilon = epsilon * root_correction
        return -corrected_rate * (mean[i] / (math.sqrt(square[i]) + corrected_epsilon))

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting("rate", self.rate, "[0, inf)")
        check_number("beta1", self.beta1, "[0, 1)")
        check_number("beta2", self.beta2, "[0, 1)")
        check_number("epsilon", self.epsilon, "(0, inf)")


adam_change = Adam.change
"""Compiled code can call a function only by a plain name."""


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam, with a weight decay that is kept apart from the gradient (Loshchilov and Hutter, 2019).

        Δw = Adam's Δw − η·λ·w

    λ is `weight_decay`. In `Adam`, the decay λ·w is added to g, and is then divided by √s with it. Weights
    with large gradients thus hardly decay at all. Here every weight shrinks by the same share.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.Dense(1, bias=False)])
    >>> net.parameters = 10
    >>> _ = train(net, AdamW(rate=0.1, weight_decay=0.5), [1], [0], epochs=1)
    >>> net.parameters
    array([9.4])
    """

    weight_decay: float = field(default=0.01, kw_only=True)

    @property
    def penalty(self) -> float:
        """Nothing is added to the loss, since `change` itself applies the decay."""
        return 0.0

    @staticmethod
    def change(  # type: ignore[override]
        g: float,
        w: float,
        rate: float,
        beta1: float,
        beta2: float,
        epsilon: float,
        weight_decay: float,
        n: float,
        mean: Array,
        square: Array,
        i: int,
    ) -> float:
        """Return Adam's Δw for weight i, less the decay."""
        return adam_change(g, rate, beta1, beta2, epsilon, n, mean, square, i) - rate * weight_decay * w
