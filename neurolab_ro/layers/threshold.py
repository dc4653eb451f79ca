"""The threshold unit of McCulloch and Pitts, which was the first artificial neuron."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_number


@dataclass(frozen=True)
class McCullochPitts(Layer):
    """One unit with fixed weights, which fires when the weighted sum of its inputs reaches a threshold.

        y = 1 if Σᵢ wᵢ·xᵢ ≥ θ, else 0

    w is `weights`, with one for each input, and θ is `threshold`. A negative weight inhibits. The unit is
    designed and not trained, so it has no `backward` (McCulloch and Pitts, 1943).

    >>> from neurolab_ro import Network
    >>> both = Network(2, [McCullochPitts([1, 1], threshold=2)])
    >>> both([[0, 0], [0, 1], [1, 0], [1, 1]]).ravel()
    array([0., 0., 0., 1.])
    """

    weights: Any
    threshold: float

    @staticmethod
    def forward(weights: Array, threshold: float, x: Array, y: Array) -> None:
        """Compare the weighted sum of one sample with the threshold."""
        total = 0.0
        for i in range(len(x)):
            total += weights[i] * x[i]
        y[0] = 1.0 if total >= threshold else 0.0

    def __post_init__(self) -> None:
        weights = check_array("weights", self.weights).ravel()
        object.__setattr__(self, "weights", tuple(weights.tolist()))  # A description must not change.
        object.__setattr__(self, "threshold", check_number("threshold", self.threshold))

    def layout(self, inputs: int) -> Layout:
        """Declare the weights as constants and not as parameters, so that no rule changes them."""
        if inputs != len(self.weights):
            raise InputError(
                f"The unit has {len(self.weights)} weights but {inputs} inputs. Give one for each."
            )
        return Layout(outputs=1, constants={"weights": np.array(self.weights)})
