"""Gradient rules that give each weight a step size of its own."""

import math
from dataclasses import dataclass

from neurolab_ro.core.loops.gradient_descent import GradientRule
from neurolab_ro.core.rule import Schedule, check_setting
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class Rprop(GradientRule):
    """Resilient backpropagation: use only the gradient's sign, and lengthen the step while that sign holds.

        Δw = −s·sign g      s ← η⁺·s if g has kept its sign, η⁻·s if it has changed

    Each weight's step s starts at `step` and stays between `min_step` and `max_step`; η⁺ is `increase` and
    η⁻ is `decrease` (Riedmiller and Braun, 1993). A weight whose gradient has changed sign has jumped over a
    minimum, and rests for one epoch (iRprop⁻ of Igel and Hüsken, 2000). Every update uses all the rows.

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

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("increase", self.increase, "[1, inf)")
        check_number("decrease", self.decrease, "(0, 1]")
        least = check_number("min_step", self.min_step, "(0, inf)")
        most = check_number("max_step", self.max_step, f"[{least}, inf)")
        check_number("step", self.step, f"[{least}, {most}]")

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
        sign = 1.0 if g > 0 else -1.0 if g < 0 else g
        if steps[i] == 0:
            steps[i] = step
        elif sign * previous[i] > 0:
            steps[i] = min(increase * steps[i], max_step)
        elif sign * previous[i] < 0:
            steps[i], sign = max(decrease * steps[i], min_step), 0.0
        previous[i] = sign
        return -steps[i] * sign


@dataclass(frozen=True)
class Adam(GradientRule):
    """Step against the gradient's recent mean, in units of its recent size.

        m ← β₁·m + (1 − β₁)·g      s ← β₂·s + (1 − β₂)·g²      Δw = −η·m̂ / (√ŝ + ε)

    Both averages start at zero, so update n corrects them: m̂ = m / (1 − β₁ⁿ) and ŝ = s / (1 − β₂ⁿ). A weight
    then moves by about η at most, whatever the size of its gradient (Kingma and Ba, 2015).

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
    batch_size: int | None = 32

    running = ("mean", "square")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting("rate", self.rate, "[0, inf)")
        check_number("beta1", self.beta1, "[0, 1)")
        check_number("beta2", self.beta2, "[0, 1)")
        check_number("epsilon", self.epsilon, "(0, inf)")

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
        mean[i] = beta1 * mean[i] + (1 - beta1) * g
        square[i] = beta2 * square[i] + (1 - beta2) * g * g
        root = math.sqrt(1 - beta2**n)  # the corrections are grouped so that they are computed once an update
        return -rate * root / (1 - beta1**n) * (mean[i] / (math.sqrt(square[i]) + epsilon * root))
