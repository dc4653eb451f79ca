"""Layers for a sample that is a row of tokens, such as the characters of a line of text.

Such a sample has the shape (tokens, width): each token is a vector.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.core.neuron import Neuron, check_is_neuron
from neurolab_ro.layers.initializers import variance_preserving
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_integer

FIRST_SPREAD = 0.5
"""The standard deviation of a new embedding's numbers. A token's and its position's add up to less than 1."""


def check_tokens(layer: EquationLayer, input_shape: Shape) -> None:
    """Refuse an input that is not a row of tokens."""
    if len(input_shape) != 2:
        raise InputError(
            f"{type(layer).__name__} needs inputs of the shape (tokens, width), but gets {input_shape}. Put "
            "layers.Embedding before it, or give the network that shape."
        )


@dataclass(frozen=True)
class Embedding(EquationLayer):
    """Replaces each input, which is the number of a token, by that token's learned vector of `size` numbers.

        y[t] = E[x[t]]

    The table E is `weights`. It has a row for each of the tokens in the `vocabulary`, which are numbered from
    0. This is a linear layer on one-hot inputs, without all their zeros.

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Embedding(vocabulary=3, size=2)])
    >>> net.layers[0].weights = [[0, 0], [1, 10], [2, 20]]
    >>> net([[2, 1]])
    array([[[ 2., 20.],
            [ 1., 10.]]])
    """

    vocabulary: int
    size: int

    def __post_init__(self) -> None:
        check_integer("vocabulary", self.vocabulary)
        check_integer("A layer's size", self.size)

    def equations(self, x: Array, weights: Array) -> Array:
        return weights[x.astype(int)]

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        return {"weights": (self.vocabulary, self.size)}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        return {"weights": rng.normal(0, FIRST_SPREAD, (self.vocabulary, self.size))}

    def check_inputs(self, name: str, x: Array) -> None:
        """Refuse anything but the numbers of tokens."""
        is_token = (x >= 0) & (x < self.vocabulary) & (x == np.floor(x))
        if not is_token.all():
            row, column = np.argwhere(~is_token)[0]
            raise InputError(
                f"{name} holds {x[row, column]:g} in row {row}, but {self} takes whole numbers from 0 to "
                f"{self.vocabulary - 1}. Number the tokens, and do not scale them."
            )


@dataclass(frozen=True)
class PositionEmbedding(EquationLayer):
    """Adds a learned vector for each position in the row of tokens.

        y[t] = x[t] + P[t]

    P is `weights`. Attention treats all positions alike, so without this it could not tell where a token is.
    """

    def equations(self, x: Array, weights: Array) -> Array:
        return x + weights

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        check_tokens(self, input_shape)
        return {"weights": input_shape}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        return {"weights": rng.normal(0, FIRST_SPREAD, input_shape)}


@dataclass(frozen=True)
class TokenDense(EquationLayer):
    """A dense layer of `size` neurons that takes each token by itself. `Dense` would take all as one row.

        y[t] = f(W·x[t] + b)

    Followed by `Softmax`, it gives the probability of each class at each position.

    >>> from neurolab_ro import Network
    >>> Network((10, 16), [TokenDense(3)]).output_shape
    (10, 3)
    """

    size: int
    neuron: Neuron = linear

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_is_neuron(self.neuron)

    def equations(self, x: Array, weights: Array, bias: Array) -> Any:
        return self.neuron(x @ weights.T + bias)

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        return {"weights": (self.size, input_shape[-1]), "bias": (self.size,)}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        width = input_shape[-1]
        return {"weights": variance_preserving((self.size, width), width, rng), "bias": np.zeros(self.size)}
