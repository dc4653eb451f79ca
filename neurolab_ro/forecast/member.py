"""One network of a forecaster's ensemble, and the description of the lags that it reads.

A member is a stable linear part, plus hidden layers g that learn what the linear part leaves:

    z(t) = A·r(t) + b + g(r(t))        r(t) = [u(t − k) …, z(t − k) …]

Here z is the scaled output and u the scaled input. The lagged values r are called the regressors. The weights
A are the network's bypass. If g is bounded, as it is with tanh neurons, then the closed loop cannot explode
unless the linear part does.

`features.py` fits the linear part, `training.py` trains g, and `composition.py` joins the two.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.utils.types import Array

Lags: TypeAlias = tuple[int, ...]

TRENDS = ("level", "change", "drift")
DELAY_LAYERS = 2
"""Every member begins with two layers that collect the regressors: a `DelayLine` and a `Feedback`."""


@dataclass(frozen=True)
class Design(HasRenamedFields):
    """The lags that a network reads, and the way in which it treats the trend.

    - With the trend "level", it predicts the value itself, and so returns to the range that it knows.
    - With "change", it predicts the departure from a smoothed level, and so can stay at new heights.
    - With "drift", that departure may also have a mean, which carries a trend on.
    """

    trend: str
    y_lags: Lags
    u_lags: tuple[Lags, ...]
    """These are the lags of each input."""
    level_lags: Lags = ()
    """The smoothed level is a weighted mean of the outputs at these lags."""

    RENAMED_FIELDS: ClassVar[dict[str, str]] = {"reach": "level_lags"}

    @cached_property
    def all_u_lags(self) -> Lags:
        """Return the lags at which any input is read. A delay line needs one, so with none this is (0,)."""
        lags: set[int] = set()
        for lags_of_input in self.u_lags:
            lags.update(lags_of_input)
        return tuple(sorted(lags)) if lags else (0,)

    @property
    def size(self) -> int:
        """Return the number of lags, with those of each input counted apart."""
        return self.count_features(outputs=1)

    @property
    def depth(self) -> int:
        """Return how many rows must pass before the lags are filled."""
        return max(*self.y_lags, *self.all_u_lags, 1)

    def count_features(self, outputs: int) -> int:
        """Return how many values the hidden layers receive, for a series with this many outputs."""
        return outputs * len(self.y_lags) + sum(len(lags) for lags in self.u_lags)

    def has_large_linear_part(self, outputs: int) -> bool:
        """Return whether the linear part has too many weights to be trained along with the hidden layers.

        Their number grows as the square of the outputs, so a Levenberg–Marquardt step would grow as the fifth
        power: there is a row of the Jacobian for each output, and each row costs the weights squared.
        """
        return outputs > 1 and outputs * self.count_features(outputs) > thresholds.MAX_TUNED_LINEAR_WEIGHTS


@dataclass(eq=False)
class Member:
    """A closed-loop network, the way it was made, and its share in the ensemble's forecast.

    `network.after(1)` is the network without its two delay layers, which maps r(t) to z(t).
    """

    network: Network
    design: Design
    hidden: int
    """This is the size of the first hidden layer, or 0 if the member is linear."""
    error: float = np.inf
    """This is the RMS error on the validation runs, as a share of the series' range."""
    weight: float = 1.0
    closed_loop: int = 0
    """This is the length of the runs on which it was last trained, or 0 if it trained only in open loop."""
    history: History | None = None

    @property
    def y_lags(self) -> Lags:
        """Return the lags at which the outputs are fed back, which include those of the smoothed level."""
        return self.network.layers[1].lags

    @property
    def u_lags(self) -> Lags:
        """Return the lags of the inputs' delay line."""
        return self.network.layers[0].lags if self.network.inputs else ()

    @property
    def is_composed(self) -> bool:
        """Return whether the network holds its learner as a part. Otherwise it is a plain list of layers."""
        return len(self.network.wiring.parts) > 0

    @property
    def hidden_layers(self) -> tuple[LayerView, ...]:
        """Return the layers between the features and the output neurons."""
        if self.is_composed:
            learner = self.network.parts[0]
            return learner.layers[:-1]
        # In a saved file, a plain network may compute its features in a frozen layer.
        return tuple(layer for layer in self.network.layers[DELAY_LAYERS:-1] if not layer.frozen)

    def describe_hidden_layers(self) -> list[str]:
        """Return each hidden layer of a composed member as text. A `Residual` counts as one layer."""
        entries = self.network.parts[0].wiring.description.entries
        return [repr(entry) for entry in entries[:-1]]

    @property
    def has_memory(self) -> bool:
        """Return whether any layer besides the two delay layers remembers earlier rows."""
        for place in self.network.wiring.places[DELAY_LAYERS:]:
            if place.layout.memory is not None and place.layout.memory.depth > 0:
                return True
        return False

    @property
    def linear_weights(self) -> Array:
        """Return the matrix A of the linear part, with a row for each output. It is zero if there is none."""
        layers = self.network.layers
        regressors = layers[DELAY_LAYERS].inputs
        if self.network.wiring.bypass or not self.hidden:
            return layers[-1].weights[:, -regressors:]
        return np.zeros((self.network.outputs, regressors))
