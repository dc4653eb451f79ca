"""What the models with one competitive layer share: finding the winners, and measuring the distances."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.engine.distances import distance_blocks, nearest_prototypes
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.models.unsupervised import Unsupervised
from neurolab_ro.utils.types import Array, Indices


class Prototypes(Unsupervised):
    """One competitive layer. Each neuron's weights are a prototype, and the nearest one wins a sample.

    Distances are those that the layer sees. With `scale`, they are between standardised inputs.
    """

    def _build_layer(self) -> Competitive:
        """Return the competitive layer that the settings describe."""
        raise NotImplementedError

    def _initial_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        """Return the points at which `count` prototypes start."""
        raise NotImplementedError

    def _build_network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        network = Network(x.shape[1], [self._build_layer()], random_state=0)
        network.layers[0].weights = self._initial_prototypes(x, network.outputs, rng)
        return network

    def _rescale_inputs(self, change: Rescaling) -> None:
        self.network_.layers[0].weights = change.to_new(self._weights)

    @property
    def cluster_centers_(self) -> Array:
        """The prototypes, one a row, in the units of X."""
        return self._unscale_inputs(self._weights.copy())

    def predict(self, X: Any) -> Indices:
        """Return the number of the neuron that wins each row of X."""
        winners, _ = nearest_prototypes(self._weights, self._network_inputs(X))
        return winners

    def transform(self, X: Any) -> Array:
        """Return the distance from each row of X to each prototype."""
        x = self._network_inputs(X)
        distances = np.empty((len(x), self._n_features_out))
        start = 0
        for squared_distances in distance_blocks(self._weights, x):
            stop = start + len(squared_distances)
            np.sqrt(squared_distances, out=distances[start:stop])
            start = stop
        return distances

    def quantization_error(self, X: Any) -> float:
        """Return the mean distance from a row of X to its winner."""
        _, squared_distances = nearest_prototypes(self._weights, self._network_inputs(X))
        return float(np.sqrt(squared_distances).mean())

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the mean squared distance from a row of X to its winner, so that higher is better."""
        _, squared_distances = nearest_prototypes(self._weights, self._network_inputs(X))
        return -float(squared_distances.mean())
