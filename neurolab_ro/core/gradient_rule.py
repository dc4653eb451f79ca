"""The contract for a rule that follows the gradient, and the decorator that makes one from a function."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from neurolab_ro.core.loops.gradient_epochs import LossMeasure, Sequences, gradient_epochs
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import binary_cross_entropy, cross_entropy, find_loss
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Rule, Task, arithmetic_advice, check_setting
from neurolab_ro.core.targets import (
    check_binary,
    check_gives_probabilities,
    check_probabilities,
    one_hot_if_labels,
)
from neurolab_ro.engine.rule_classes import make_gradient_rule_class
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Function
from neurolab_ro.utils.validation import check_integer, check_number


@dataclass(frozen=True)
class GradientRule(Rule):
    """A rule that follows the gradient. A subclass gives a static method `change`, which returns one Δw.

    `change` names any of these:

    - `g`, the weight's gradient, as a mean over the batch, and `w`, the weight;
    - the rule's own fields, each of which may be a schedule;
    - `n`, the number of this update, from 1;
    - the arrays that `running` lists, and `i`, the weight's index in them.

    The gradient is that of the `loss`, plus ½·weight_decay·Σw² over weights and biases. The loss is ½Σe² by
    default. It may be any of `nl.losses`, or its name, or one of your own from `@nl.loss`.

    A field `batch_size` sets the rows for each update. If it is None or missing, every update uses all rows.
    In a network with memory, the gradient goes back in time only to the first row of the batch. To update
    after every 16 whole sequences, however long they are, pass `batch_size=rules.Sequences(16)`.

    >>> import numpy as np
    >>> from neurolab_ro import layers, train
    >>> @dataclass(frozen=True)
    ... class SignDescent(GradientRule):
    ...     rate: float = 0.25
    ...     @staticmethod
    ...     def change(g, rate):
    ...         return -rate * np.sign(g)
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, SignDescent(), [2], [4], epochs=3)
    >>> net.parameters
    array([0.75, 0.75])
    """

    loss: str | Loss = field(default="squared", kw_only=True)
    weight_decay: float = field(default=0.0, kw_only=True)

    running: ClassVar[tuple[str, ...]] = ()
    """The names of the arrays that `change` keeps up to date. Each has a value a weight, at first 0."""
    change: ClassVar[Any] = None
    takes_sample_weights: ClassVar[bool] = True
    takes_noise: ClassVar[bool] = True

    def __post_init__(self) -> None:
        find_loss(self.loss)
        check_number("weight_decay", self.weight_decay, "[0, inf)")
        batch_size = getattr(self, "batch_size", None)
        if batch_size is not None and not isinstance(batch_size, Sequences):
            check_integer("batch_size", batch_size)

    @property
    def penalty(self) -> float:
        """The factor of ½·Σw² in what is descended."""
        return float(self.weight_decay)

    def epochs(self, task: Task) -> Epochs:
        """Run one of the loops of `loops/gradient_descent.py`, by the size of a batch."""
        return gradient_epochs(task, self)

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        """Return the checked data. A cross-entropy needs probabilities, both as outputs and as targets."""
        loss = find_loss(self.loss)
        if loss == cross_entropy:
            check_gives_probabilities(network, x, prefix)
            d = one_hot_if_labels(network, x, d, prefix)
        data = network.data(x, d, prefix, network.dtype)
        if loss == cross_entropy:
            check_probabilities(network, data, prefix)
        if loss == binary_cross_entropy:
            check_binary(network, data, prefix)
        return data

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        return LossMeasure(task, self, data)

    def advice(self, task: Task) -> str:
        change = getattr(type(self), "function", None) or type(self).change
        return super().advice(task) + ("" if change is None else arithmetic_advice(change))


@dataclass(frozen=True)
class _DecoratedRule(GradientRule):
    """The base of the classes that `@gradient_rule` makes."""

    function: ClassVar[Any] = None
    numeric: ClassVar[tuple[str, ...]] = ()
    """The settings that the function names."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.numeric:
            check_setting(name, getattr(self, name), "[0, inf)" if name == "rate" else "(-inf, inf)")


def gradient_rule(function: Function | None = None, /, *, state: Iterable[str] = ()) -> Any:
    """Turn a function that returns the change of one weight into a class of rule, for networks of any depth.

    The function names any of `g`, the weight's gradient; `w`, the weight; and `n`, the number of this update,
    from 1. `state` lists further numbers that each weight keeps from one update to the next, starting from 0.
    The function then returns the change, followed by the new value of each.

    Its other arguments are settings, each a number or a schedule. The rule also takes `batch_size`, which is
    32 by default, and `loss` and `weight_decay`, as `GradientRule` explains.

    >>> from neurolab_ro import layers, train
    >>> @gradient_rule(state=["previous"])
    ... def heavy_ball(g, previous, rate=0.1, momentum=0.5):
    ...     change = momentum * previous - rate * g
    ...     return change, change
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> _ = train(net, heavy_ball(), [2], [4], epochs=2)
    >>> net.parameters
    array([1.6, 0.8])
    """
    names = (state,) if isinstance(state, str) else tuple(state)

    def decorate(function: Function) -> type:
        return make_gradient_rule_class(_DecoratedRule, function, names)

    return decorate if function is None else decorate(function)
