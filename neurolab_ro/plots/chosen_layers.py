"""Find the layer that a plot is to show, in a network or in a fitted model."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.tracing.layer_trace import check_one_sample
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.model import raise_not_fitted
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


class ChosenLayer(NamedTuple):
    """A layer, by its position in `network.layers`. `source` is the network, or the model that has it."""

    source: Any
    network: Network
    position: int

    @classmethod
    def find(cls, source: Any, layer: int | None, suits: Callable[[LayerView], bool], wanted: str) -> Self:
        """Return the layer at this position, or else the first that `suits`. `wanted` names those."""
        if hasattr(source, "__sklearn_is_fitted__") and not source.__sklearn_is_fitted__():
            raise_not_fitted(source)
        network = getattr(source, "network_", source)
        if not isinstance(network, Network):
            raise PartError(f"Give a Network, or a fitted model that has a network_, not {source!r}.")
        count = len(network.layers)
        suitable = [position for position, view in enumerate(network.layers) if suits(view)]
        if not suitable:
            raise InputError(f"This plot shows {wanted}, and {network} has none.")
        position = suitable[0] if layer is None else check_integer("layer", layer, -count, count - 1) % count
        if position not in suitable:
            raise InputError(
                f"This plot shows {wanted}, but layer {position} is {network.layers[position]}. Choose layer "
                f"among {suitable}."
            )
        return cls(source, network, position)

    @property
    def view(self) -> LayerView:
        return self.network.layers[self.position]

    @property
    def title(self) -> str:
        return f"layer {self.position}, {type(self.view.description).__name__}"

    def signal(self, x: Any, name: str) -> Array:
        """Return the layer's "x" or "y" for one sample of the source's inputs, which a model first scales."""
        row = check_one_sample("x", x, self.network.input_shape).reshape(1, -1)
        scaling = getattr(self.source, "scaling_", None)
        if scaling is not None:
            row = scaling.apply(row)
        sample: Array = self.network.signal(row, self.position, name)[0]
        return sample
