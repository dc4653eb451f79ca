"""A network in training, with a record of all that was done to it, from which its script is written."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neurolab_ro import rules
from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.parts import Part
from neurolab_ro.playground.views.classes.choices import DENSE
from neurolab_ro.playground.views.classes.problem import Problem, Samples
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.errors import DivergenceError, PartError
from neurolab_ro.utils.types import Array

CURVE_RESOLUTION = 0.02
"""A long run keeps its losses only at epochs that differ by this share, so that its frames stay fast."""


def hidden_block(layer: Part, size: int, neuron: Part) -> list[Part]:
    """Return what stands for one column of the diagram. A layer that has no size follows a dense one."""
    if layer.has_setting("size"):
        return [layer.with_settings(size=size, neuron=neuron)]
    return [DENSE.with_settings(size=size, neuron=neuron), layer.with_settings()]


class Method(NamedTuple):
    """How a network learns: the rule with its settings, the layer that it trains, and any L1 shrinkage."""

    rule: Part
    layer: int | None
    shrinkage: float


@dataclass(frozen=True)
class Epochs:
    """Some epochs in a row by one method, on as many rows as the training set had at the time."""

    method: Method
    rows: int
    count: int
    calls: int = 1
    """`train` was called this many times, each time for `count` epochs."""


@dataclass(frozen=True)
class SingleSamples:
    """One update for each training row from `first` up to `stop`."""

    method: Method
    first: int
    stop: int


@dataclass(frozen=True)
class Edit:
    """A number that the student typed for the entry `index` of the network's parameters."""

    index: int
    value: float


class Losses(NamedTuple):
    """The mean squared errors after an epoch. A set that has no samples has NaN."""

    epoch: int
    training: float
    test: float


class Learner:
    """Trains the network that is made of these blocks of layers. The last block is the output neuron."""

    def __init__(self, input_count: int, blocks: list[list[Part]], seed: int) -> None:
        self.blocks = blocks
        self.seed = seed
        self.network = Network(input_count, [layer.value for layer in self.layers()], random_state=seed)
        if self.network.state_size:
            raise PartError("This layer has memory, and points in the plane have no order. Choose another.")
        self.record: list[Epochs | SingleSamples | Edit] = []
        self.losses: list[Losses] = []
        self.epoch = 0
        self.seconds = 0.0
        self.has_finished = False
        """This is set when the rule stops of its own accord, as at a minimum."""

    def layers(self) -> list[Part]:
        """Return the layers of all the blocks, in order."""
        return [layer for block in self.blocks for layer in block]

    def train(self, method: Method, samples: Samples, epochs: int) -> None:
        """Train for some epochs, from where the last call stopped."""
        if self.has_finished and self._goes_on(method, len(samples.x)):
            return
        weights_before = self.network.parameters.copy()
        learning_before = self.network.learning
        try:
            if not self._goes_on(method, len(samples.x)):
                # A copy takes any wait for the compiler, which would spoil the time of a race.
                self._run(deepcopy(self.network), method, samples, epochs=1)
            history = self._run(self.network, method, samples, epochs)
        except DivergenceError:
            # The page goes back to the last frame, which is where the script ends.
            self.network.parameters = weights_before
            self.network.learning = learning_before
            raise
        self.seconds += history.seconds
        self.epoch += history.epochs
        self.has_finished = history.epochs < epochs
        self._record_epochs(Epochs(method, len(samples.x), epochs))

    def _run(self, network: Network, method: Method, samples: Samples, epochs: int) -> History:
        return train(
            network,
            method.rule.value,
            samples.x,
            samples.d,
            epochs=epochs,
            min_grad=0,
            layer=method.layer,
            shuffle=True,
            random_state=self.seed,
            callbacks=[rules.L1Shrinkage(method.shrinkage)] if method.shrinkage else [],
            progress=False,
        )

    def _goes_on(self, method: Method, rows: int) -> bool:
        """Tell whether the last thing that was done was training by this method, on so many rows."""
        last = self.record[-1] if self.record else None
        return isinstance(last, Epochs) and last.method == method and last.rows == rows

    def _record_epochs(self, epochs: Epochs) -> None:
        """Add a call of `train` to the record, and join it to the one before if a script can.

        Many short calls equal one long call, unless shrinkage moves the weights between them.
        """
        last = self.record[-1] if self._goes_on(epochs.method, epochs.rows) else None
        if isinstance(last, Epochs) and not epochs.method.shrinkage:
            self.record[-1] = replace(last, count=last.count + epochs.count)
        elif isinstance(last, Epochs) and last.count == epochs.count:
            self.record[-1] = replace(last, calls=last.calls + 1)
        else:
            self.record.append(epochs)

    def learn_one_sample(self, method: Method, samples: Samples, row: int) -> Trace:
        """Update the weights on this row alone, and return the table of that update."""
        rows = slice(row, row + 1)
        table = trace(self.network, method.rule.value, samples.x[rows], samples.d[rows], layer=method.layer)
        self.network = table.network
        self.has_finished = False
        last = self.record[-1] if self.record else None
        if isinstance(last, SingleSamples) and (last.method, last.stop) == (method, row):
            self.record[-1] = replace(last, stop=row + 1)
        else:
            self.record.append(SingleSamples(method, row, row + 1))
        return table

    def edit(self, index: int, value: float) -> None:
        """Set one of the network's parameters."""
        self.network.parameters[index] = value
        self.has_finished = False
        self.record.append(Edit(index, value))

    def measure(self, problem: Problem) -> None:
        """Note the losses of the present weights. They replace the last ones if the curve can spare those."""
        is_same_epoch = len(self.losses) >= 1 and self.losses[-1].epoch == self.epoch
        is_crowded = len(self.losses) >= 2 and self.losses[-2].epoch > (1 - CURVE_RESOLUTION) * self.epoch
        if is_same_epoch or is_crowded:
            self.losses.pop()
        self.losses.append(Losses(self.epoch, self._loss(problem.training), self._loss(problem.test)))

    def _loss(self, samples: Samples) -> float:
        if not len(samples.x):
            return np.nan
        return float(np.mean((samples.d - self.outputs(samples.x)) ** 2))

    def outputs(self, x: Array) -> Array:
        """Return the network's one output for each row."""
        return self.network(x)[:, 0]

    def block_outputs(self, x: Array) -> list[Array]:
        """Return the outputs of each block, with a column for each of its neurons."""
        ends = np.cumsum([len(block) for block in self.blocks])
        return [self.network.before(int(end))(x).reshape(len(x), -1) for end in ends]
