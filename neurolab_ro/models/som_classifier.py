"""A classifier in two stages: a Kohonen map, and a multilayer perceptron that reads the map."""

from typing import Any

from neurolab_ro.layers.hidden import Hidden
from neurolab_ro.models.base import draw_seed
from neurolab_ro.models.competitive import SOM
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.mlp import MLPClassifier
from neurolab_ro.models.radial import median_spacing, radial_network
from neurolab_ro.models.supervised import Classifier
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_random_state


class SOMClassifier(Classifier, Inspectable):
    """A Kohonen map learns from the inputs alone. Then an MLP learns the classes from the map's activity.

    Each prototype of the map becomes the centre of a Gaussian neuron. So the MLP sees how near the input is
    to the winner and to the prototypes around it, which says more than the winner alone.

    - `shape` is the shape of the map, as in `SOM`.
    - `hidden` gives the MLP's hidden layers, as in `MLPClassifier`.
    - `epochs` applies to both stages. By default, each chooses its own.
    - `scale` brings the inputs to the range [−1, 1].
    - `random_state` seeds both stages.

    A fitted model has `map_`, which is the `SOM`, trained on the scaled inputs.
    """

    def __init__(
        self,
        shape: int | tuple[int, ...] = (8, 8),
        hidden: Hidden = 16,
        *,
        epochs: int | None = None,
        scale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.shape = shape
        self.hidden = hidden
        self.epochs = epochs
        self.scale = scale
        self.random_state = random_state

    def _fit(self, x: Array, d: Array) -> None:
        """Train the map, and then train an MLP on the responses of the map."""
        seed = draw_seed(check_random_state(self.random_state))
        self.map_ = SOM(self.shape, epochs=self.epochs, scale=False, random_state=seed).fit(x)
        centres = self.map_.cluster_centers_
        width = median_spacing(centres)
        map_network = radial_network(centres, width, normalised=True)

        mlp = MLPClassifier(self.hidden, epochs=self.epochs, scale=False, random_state=seed)
        mlp.fit(map_network(x), d.argmax(axis=1))

        # Put the two stages in one network, in which the MLP's parameters follow the map's.
        mlp_layers = [layer.description for layer in mlp.network_.layers]
        network = radial_network(centres, width, mlp_layers, normalised=True)
        network.parameters[len(map_network.parameters) :] = mlp.network_.parameters
        self.network_ = network
        self.history_ = mlp.history_

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each of `classes_`, with a row for each row of X."""
        return self._network_outputs(X)
