"""A callback that keeps the weights of every epoch, for paths and animations."""

from copy import deepcopy

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


class Recording:
    """Pass one in `callbacks`, and it keeps the weights as they change. A second `train` adds to it.

    `every=10` keeps only every tenth epoch, which saves memory in a long run.

    >>> from neurolab_ro import layers, rules, train
    >>> net, recording = Network(1, [layers.Dense(1, bias=False, start="zeros")]), Recording()
    >>> _ = train(net, rules.Backprop(rate=0.5), [1], [8], epochs=3, callbacks=[recording])
    >>> recording.parameters.ravel(), recording.path.ravel()
    (array([4., 6., 7.]), array([0., 4., 6., 7.]))
    """

    def __init__(self, every: int = 1) -> None:
        self.every = check_integer("every", every)
        self._frames: list[tuple[int, float, Array]] = []
        self._epoch = 0

    def before_training(self, task: Task, history: History) -> None:
        if not self._frames:
            self._network = deepcopy(task.network)
            self._frames.append((0, history.initial_loss, task.network.parameters.copy()))
        elif repr(task.network) != repr(self._network):
            raise InputError(f"This recording is of {self._network}. Make a new one for another network.")
        self.data: Data = task.data
        """The samples of the latest run."""

    def __call__(self, network: Network, history: History) -> None:
        self._epoch += 1
        if self._epoch % self.every == 0:
            self._frames.append((self._epoch, history.records["loss"][-1], network.parameters.copy()))

    @property
    def path(self) -> Array:
        """The weights at the start and after each epoch, a row each."""
        return self._column(2)

    @property
    def parameters(self) -> Array:
        """The weights after each epoch: `path` without the start."""
        return self.path[1:]

    @property
    def epochs(self) -> Array:
        """The epoch of each row of `path`."""
        return self._column(0)

    @property
    def loss(self) -> Array:
        """The history's loss for each row of `path`."""
        return self._column(1)

    def network(self, row: int) -> Network:
        """A copy of the network with the weights in one row of `path`."""
        self._require_a_run()
        network = deepcopy(self._network)
        network.parameters = self._frames[row][2]
        return network

    def _column(self, k: int) -> Array:
        self._require_a_run()
        return np.array([frame[k] for frame in self._frames])

    def _require_a_run(self) -> None:
        if not self._frames:
            raise InputError("The recording is empty. First pass it to train, as callbacks=[recording].")
