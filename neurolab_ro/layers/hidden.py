"""Turns a model's `hidden` setting into a list of layers."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.layer import Layer
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.validation import check_integer

HiddenLayer: TypeAlias = Layer | Parallel
"""A `Residual` or a `Parallel` may stand wherever a hidden layer does."""
Hidden: TypeAlias = int | HiddenLayer | Iterable[int | HiddenLayer]
"""What `hidden` may be: a number of neurons, a layer, or a list that mixes the two."""


def hidden_layers(hidden: Hidden, make_layer: Callable[[int], Layer]) -> list[HiddenLayer]:
    """Return the layers that `hidden` describes, in order from the inputs to the outputs.

    A layer is used as it is. A number stands for the model's usual layer of that many neurons, which
    `make_layer(size)` builds. An empty list gives no layers.

    >>> from neurolab_ro import layers, neurons
    >>> hidden_layers([layers.Dense(4, neurons.relu), 8], lambda size: layers.Dense(size, neurons.tanh))
    [Dense(4, relu), Dense(8, tanh)]
    """
    entries = hidden if isinstance(hidden, Iterable) and not isinstance(hidden, str) else [hidden]
    layers: list[HiddenLayer] = []
    for entry in entries:
        if isinstance(entry, HiddenLayer):
            layers.append(entry)
        elif isinstance(entry, type) and issubclass(entry, Layer):
            name = entry.__name__
            raise PartError(f"hidden holds the class {name}, but needs a layer. Call it, as {name}(...).")
        else:
            size = check_integer("Each size in hidden", entry)
            layers.append(make_layer(size))
    return layers
