"""The learning rule of adaptive resonance theory."""

from dataclasses import dataclass

from neurolab_ro.core.loops.sample_by_sample import SampleLoss, SampleRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.engine.responses import LayerSignals
from neurolab_ro.layers.resonant import Resonant
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


def _found_no_category(x: Array, layer: LayerSignals) -> float:
    """Return 1 if no committed category resonated with the sample, and otherwise 0."""
    for j in range(len(layer.y)):
        if layer.y[j] != 0:
            return 0.0
    return 1.0


@dataclass(frozen=True)
class Resonance(SampleRule):
    """The category that resonates keeps only what it shares with the input.

        w ← η·(x ∧ w) + (1 − η)·w

    If the search ends at an uncommitted node, the input becomes its template. Templates only shrink, so
    learning must end. The loss is the share of samples for which no committed category resonated.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(3, [layers.Resonant(2, vigilance=0.5)])
    >>> _ = train(net, Resonance(), [[1, 1, 0], [1, 0, 0], [0, 1, 1]], epochs=1)
    >>> net.layers[0].weights
    array([[1., 0., 0.],
           [0., 1., 1.]])
    """

    rate: float | Schedule = 1.0

    supervised = False
    traced = ("match", "reset")

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "(0, 1]")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Resonant], "layers.Resonant")

    def data(self, network: Network, x: object, d: object, prefix: str = "") -> Data:
        data = network.data(x, d, prefix)
        if len(network.layers) == 1 and (data.x.min() < 0 or data.x.max() > 1):
            raise InputError(f"Resonance needs {prefix}x between 0 and 1. Scale it, or use models.FuzzyART.")
        return data

    def unsupervised_loss(self, inputs: int) -> SampleLoss:
        return SampleLoss(_found_no_category, terms=1)

    @staticmethod
    def update(weights: Array, committed: Array, x: Array, y: Array, rate: float) -> None:
        for j in range(len(y)):
            if y[j] > 0 or committed[j] <= 0:  # the committed ones come first
                share = rate if y[j] > 0 else 1.0
                for i in range(len(x)):
                    if x[i] < weights[j, i]:
                        weights[j, i] = share * x[i] + (1 - share) * weights[j, i]
                committed[j] = 1.0
                return
