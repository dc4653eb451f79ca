"""A callback that keeps the weights of every epoch, from which paths and animations are drawn."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


class Snapshot(NamedTuple):
    """The loss and a copy of the weights after one epoch. Epoch 0 is the start."""

    epoch: int
    loss: float
    parameters: Array


class Recording:
    """Keeps a network's weights as they change. Pass it to `train` in `callbacks`. A second run adds to it.

    `every=10` keeps only every tenth epoch, which saves memory in a long run. The weights are laid out as in
    `network.parameters`, so those of frozen parts are among them.

    >>> from neurolab_ro import layers, rules, train
    >>> net = Network(1, [layers.Dense(1, bias=False, start="zeros")])
    >>> recording = Recording()
    >>> _ = train(net, rules.Backprop(rate=0.5), [1], [8], epochs=3, callbacks=[recording])
    >>> recording.parameters.ravel(), recording.path.ravel()
    (array([4., 6., 7.]), array([0., 4., 6., 7.]))
    """

    def __init__(self, every: int = 1) -> None:
        self.every = check_integer("every", every)
        self._snapshots: list[Snapshot] = []
        self._epoch = 0

    def before_training(self, task: Task, history: History) -> None:
        """Keep the first weights. In a later run, check that the network is built as the first one was."""
        if not self._snapshots:
            self._network = deepcopy(task.network)
            self._snapshots.append(Snapshot(0, history.initial_loss, task.network.parameters.copy()))
        elif repr(task.network) != repr(self._network):
            raise InputError(f"This recording is of {self._network}. Make a new one for another network.")
        self.data: Data = task.data
        """The samples of the latest run."""

    def __call__(self, network: Network, history: History) -> None:
        """Count the epoch that has just ended, and keep its weights if it is their turn."""
        self._epoch += 1
        if self._epoch % self.every == 0:
            loss = history.records["loss"][-1]
            self._snapshots.append(Snapshot(self._epoch, loss, network.parameters.copy()))

    @property
    def path(self) -> Array:
        """The weights, with a row for the start and a row for each epoch that was kept."""
        return np.array([snapshot.parameters for snapshot in self._checked_snapshots()])

    @property
    def parameters(self) -> Array:
        """The weights after each epoch that was kept. This is `path` without its first row."""
        return self.path[1:]

    @property
    def epochs(self) -> Array:
        """The epoch of each row of `path`."""
        return np.array([snapshot.epoch for snapshot in self._checked_snapshots()])

    @property
    def loss(self) -> Array:
        """The history's loss for each row of `path`."""
        return np.array([snapshot.loss for snapshot in self._checked_snapshots()])

    def network(self, row: int) -> Network:
        """Return a copy of the network with the weights in one row of `path`."""
        snapshot = self._checked_snapshots()[row]
        network = deepcopy(self._network)
        network.parameters = snapshot.parameters
        return network

    def _checked_snapshots(self) -> list[Snapshot]:
        """Return the snapshots, or explain that there are none yet."""
        if not self._snapshots:
            raise InputError("The recording is empty. First pass it to train, as callbacks=[recording].")
        return self._snapshots
