"""Self-attention, and the transformer block that is built around it (Vaswani et al., 2017).

A sample has the shape (tokens, width). Every matrix has a row for each of its outputs, as in `Dense`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.core.neuron import Neuron, check_is_neuron
from neurolab_ro.layers.initializers import variance_preserving
from neurolab_ro.layers.regularisation import layer_norm
from neurolab_ro.layers.softmax import softmax
from neurolab_ro.layers.tokens import check_tokens
from neurolab_ro.neurons import relu
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_choice, check_integer

WIDENING = 4
"""By default, a block's hidden layer is this many times as wide as a token, as in the first transformer."""


@dataclass(frozen=True)
class SelfAttention(EquationLayer):
    """Lets each token gather what it needs from the others, in several `heads` at once.

        Q = X·W_qᵀ      K = X·W_kᵀ      V = X·W_vᵀ
        A = softmax(Q·Kᵀ / √d)      Y = (A·V)·W_oᵀ

    X has a row for each token. A token's *query* says what it looks for, its *key* what it offers, and its
    *value* what it hands over. Row t of A says how much token t takes from each token, and sums to one. Each
    head does this with its own d = width / heads of the columns. The four matrices are `query`, `key`,
    `value` and `output`.

    If `causal` is true, a token sees only itself and those before it, as it must in order to predict the
    next.

    >>> from neurolab_ro import Network
    >>> Network((10, 16), [SelfAttention(heads=4)]).output_shape
    (10, 16)
    """

    heads: int = 1
    causal: bool = field(default=True, kw_only=True)

    def equations(self, x: Array, query: Array, key: Array, value: Array, output: Array) -> Any:
        return self.attend(x, query, key, value, output)

    def attend(self, x: Array, query: Array, key: Array, value: Array, output: Array) -> Any:
        """Return Y. The heads' results lie side by side before W_o mixes them."""
        gathered = np.einsum("hts,shd->thd", self.attention(x, query, key), self._by_head(x @ value.T))
        return gathered.reshape(x.shape) @ output.T

    def attention(self, x: Array, query: Array, key: Array) -> Any:
        """Return A, in the shape (heads, the token that looks, the token that is looked at)."""
        tokens, width = x.shape
        queries = self._by_head(x @ query.T / math.sqrt(width / self.heads))
        keys = self._by_head(x @ key.T)
        scores = np.einsum("thd,shd->hts", queries, keys)
        if self.causal:
            is_later = np.arange(tokens)[:, None] < np.arange(tokens)
            scores = scores + np.where(is_later, -np.inf, 0)  # The softmax turns −∞ into a weight of 0.
        return softmax(scores)

    def _by_head(self, vectors: Array) -> Array:
        return vectors.reshape(len(vectors), self.heads, -1)

    def attention_for(self, x: Array, parameters: Mapping[str, Array]) -> Any:
        """Return A for one input of this layer, given all its parameters by name."""
        return self.attention(x, parameters["query"], parameters["key"])

    def __post_init__(self) -> None:
        check_integer("heads", self.heads)
        check_choice("causal", self.causal, [True, False])

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        """Ask for four square matrices, provided that the heads can share their columns equally."""
        check_tokens(self, input_shape)
        width = input_shape[-1]
        if width % self.heads:
            raise InputError(
                f"{self.heads} heads cannot share a width of {width} equally. Change one of the two."
            )
        return dict.fromkeys(["query", "key", "value", "output"], (width, width))

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        """Start each gain at 1, each bias at 0, and each matrix at random."""
        values = {}
        for name, shape in self.shapes(input_shape).items():
            if len(shape) == 2:
                values[name] = variance_preserving(shape, shape[1], rng)
            else:
                values[name] = np.ones(shape) if name.endswith("gain") else np.zeros(shape)
        return values


@dataclass(frozen=True)
class TransformerBlock(SelfAttention):
    """Self-attention, and then a small network on each token, each with a shortcut around it.

        X ← X + SelfAttention(LayerNorm(X))
        X ← X + f(LayerNorm(X)·W₁ᵀ + b₁)·W₂ᵀ + b₂

    The first line lets the tokens exchange what they know, and the second works on the result. f is the
    `neuron`, and `hidden` is the number of those, by default four times the width. Normalising before each
    step, as GPT-2 does, lets a stack of blocks train with no warming up of the rate.

    >>> from neurolab_ro import Network, layers
    >>> stack = [layers.Embedding(65, 32), layers.PositionEmbedding(), TransformerBlock(heads=4)]
    >>> Network(16, [*stack, layers.LayerNorm(), layers.TokenDense(65), layers.Softmax()]).output_shape
    (16, 65)
    """

    hidden: int | None = None
    neuron: Neuron = relu

    def equations(  # type: ignore[override]
        self,
        x: Array,
        attention_gain: Array,
        attention_bias: Array,
        query: Array,
        key: Array,
        value: Array,
        output: Array,
        network_gain: Array,
        network_bias: Array,
        hidden_weights: Array,
        hidden_bias: Array,
        output_weights: Array,
        output_bias: Array,
    ) -> Any:
        """Apply the block's two lines to one row of tokens."""
        x = x + self.attend(layer_norm(x, attention_gain, attention_bias), query, key, value, output)
        hidden = self.neuron(layer_norm(x, network_gain, network_bias) @ hidden_weights.T + hidden_bias)
        return x + (hidden @ output_weights.T + output_bias)

    def attention_for(self, x: Array, parameters: Mapping[str, Array]) -> Any:
        normalised = layer_norm(x, parameters["attention_gain"], parameters["attention_bias"])
        return super().attention_for(normalised, parameters)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_is_neuron(self.neuron)
        if self.hidden is not None:
            check_integer("hidden", self.hidden)

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        """Add the two normalisations and the small network to the attention's matrices."""
        attention = super().shapes(input_shape)
        width = input_shape[-1]
        hidden = WIDENING * width if self.hidden is None else self.hidden
        return {
            "attention_gain": (width,),
            "attention_bias": (width,),
            **attention,
            "network_gain": (width,),
            "network_bias": (width,),
            "hidden_weights": (hidden, width),
            "hidden_bias": (hidden,),
            "output_weights": (width, hidden),
            "output_bias": (width,),
        }
