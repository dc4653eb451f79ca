"""Rules that write patterns into a symmetric layer in one step, as resting states of a Hopfield network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Rule, Task
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.layers.patterns import Patterns
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class PatternRule(Rule):
    """A rule for a network of one symmetric layer, whose inputs are two-state patterns in either coding."""

    supervised = False

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        signs = Patterns.checked(f"{prefix}x", x, EnergyLandscape.from_network(network).visible).signs
        return Data.plain(signs, np.empty((len(signs), 0)))


@dataclass(frozen=True)
class StorageRule(PatternRule):
    """A rule given by a method `weights`. It takes one epoch, replaces the weights and leaves the biases.

    The loss is the share of the patterns' bits that their net input does not hold in place.
    """

    def weights(self, x: Array) -> Array:
        """The symmetric matrix for the patterns in the rows of x. Its diagonal will be cleared."""
        raise PartError(f"{type(self).__name__} needs a method weights(self, x) that returns a matrix.")

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        landscape = EnergyLandscape.from_network(task.network)
        return lambda: float(np.mean(2 * data.x * landscape.net_input(data.x) <= landscape.tie_tolerance()))

    def epochs(self, task: Task) -> Epochs:
        task.free()
        if EnergyLandscape.from_network(task.network).hidden:
            raise PartError(f"{type(self).__name__} cannot train hidden units. Use rules.BoltzmannLearning.")
        loss = self.measure(task, task.data)
        yield {"loss": loss()}
        task.network.layers[0].weights = self.weights(task.data.x)
        EnergyLandscape.from_network(
            task.network
        )  # clears the diagonal, and refuses a matrix that is not symmetric
        yield {"loss": loss()}
        return StopReason.FINISHED


@dataclass(frozen=True)
class HebbianStorage(StorageRule):
    """Join two units by how often they agree in the patterns.

        wᵢⱼ = (1/n)·Σ xᵢ·xⱼ      wᵢᵢ = 0

    n units hold about 0.14·n random patterns, and far fewer that resemble each other (Hopfield, 1982).

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(4, [layers.Symmetric()])
    >>> _ = train(net, HebbianStorage(), [1, 1, -1, -1])
    >>> net.layers[0].weights[0]
    array([ 0.  ,  0.25, -0.25, -0.25])
    """

    def weights(self, x: Array) -> Array:
        return self.associate(x, x)

    def associate(self, x: Array, d: Array) -> Array:
        """The matrix that takes each row of x to that of d, exactly if the rows of x are orthogonal."""
        return d.T @ x / x.shape[1]


@dataclass(frozen=True)
class PseudoInverseStorage(StorageRule):
    """Project onto the space that the patterns span, so that W·x = x for each, however alike they are.

        W = X⁺·X      wᵢᵢ = 0

    Every pattern is a resting state, but its basin shrinks to nothing as their number passes about n/2
    (Personnaz, Guyon and Dreyfus, 1985; Kanter and Sompolinsky, 1987).

    >>> PseudoInverseStorage().weights(np.array([[1, 1, 1], [1, 1, -1]]))[0].round(9)
    array([0.5, 0.5, 0. ])
    """

    def weights(self, x: Array) -> Array:
        projection = self.associate(x, x)
        projection[np.abs(projection) < 1e-12] = 0  # or rounding alone would drive a unit that has no links
        return (projection + projection.T) / 2

    def associate(self, x: Array, d: Array) -> Array:
        """The matrix that takes each row of x to that of d, exactly if the rows of x are independent."""
        return np.linalg.lstsq(x, d, 1e-10)[0].T.astype(float)
