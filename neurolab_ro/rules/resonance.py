"""The learning rule of adaptive resonance theory (ART). The search for a category is in `layers.Resonant`."""

from dataclasses import dataclass

from neurolab_ro.core.loops.sample_by_sample import SampleLoss, SampleRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.engine.responses import LayerSignals
from neurolab_ro.layers.resonant import Resonant
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Resonance(SampleRule):
    """The category that resonates keeps only what it shares with the input.

        w ← η·(x ∧ w) + (1 − η)·w

    w is the category's template, x is the input, ∧ takes the smaller of each pair, and η is the `rate`. If
    the search ends at an uncommitted node, the input becomes that node's template. Templates only shrink, so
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

    @staticmethod
    def update(weights: Array, committed: Array, x: Array, y: Array, rate: float) -> None:
        """Change the category that resonates or, if none does, the first uncommitted node.

        The committed categories come first in the layer, so the loop meets one that resonates first.
        """
        for j in range(len(y)):
            resonates = y[j] > 0
            if resonates or committed[j] <= 0:
                # An uncommitted template is all ones, so a rate of 1 turns it into the input.
                _shrink_template(weights, j, x, rate if resonates else 1.0)
                committed[j] = 1.0
                return

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "(0, 1]")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Resonant], "layers.Resonant")

    def data(self, network: Network, x: object, d: object, prefix: str = "") -> Data:
        """Return the checked inputs. If no layer comes before the categories, they must lie in [0, 1]."""
        data = network.data(x, d, prefix)
        if len(network.layers) == 1 and (data.x.min() < 0 or data.x.max() > 1):
            raise InputError(f"Resonance needs {prefix}x between 0 and 1. Scale it, or use models.FuzzyART.")
        return data

    def unsupervised_loss(self, inputs: int) -> SampleLoss:
        return SampleLoss(_found_no_category, terms=1)


def _shrink_template(w: Array, j: int, x: Array, rate: float) -> None:
    """Set wⱼ ← η·(x ∧ wⱼ) + (1 − η)·wⱼ. That changes only the weights which are larger than their input."""
    for i in range(len(x)):
        if x[i] < w[j, i]:
            w[j, i] = rate * x[i] + (1 - rate) * w[j, i]


def _found_no_category(x: Array, layer: LayerSignals) -> float:
    """Return 1 if no committed category resonated with the sample, and otherwise 0."""
    for j in range(len(layer.y)):
        if layer.y[j] != 0:
            return 0.0
    return 1.0
