"""L1 regularisation, as a step that follows each epoch of any rule."""

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.utils.validation import check_number


class L1Shrinkage:
    """A callback of `train`. After each epoch, it moves every weight toward zero, but never past it.

        w ← sign(w)·max(|w| − a, 0)

    a is the `amount`. Weights that the rule does not push back become exactly zero, which `weight_decay`
    never achieves. After a step of batch gradient descent at the rate η, this is the proximal step for the
    penalty (a/η)·Σ|w|. As with `weight_decay`, the biases count as weights, and frozen weights stay.

    >>> from neurolab_ro import layers, rules, train
    >>> net = Network(2, [layers.Dense(1, start="zeros", bias=False)])
    >>> _ = train(net, rules.LMS(rate=0.5), [[2, 0.1]], [1], epochs=1, callbacks=[L1Shrinkage(0.25)])
    >>> net.parameters
    array([0.75, 0.  ])
    """

    def __init__(self, amount: float) -> None:
        self.amount = check_number("amount", amount, "[0, inf)")

    def __repr__(self) -> str:
        return f"L1Shrinkage({self.amount})"

    def before_training(self, task: Task, history: History) -> None:
        """Note which weights may learn in this run."""
        self._is_free = task.free()

    def __call__(self, network: Network, history: History) -> None:
        w = network.parameters[self._is_free]
        network.parameters[self._is_free] = np.sign(w) * np.maximum(np.abs(w) - self.amount, 0)
