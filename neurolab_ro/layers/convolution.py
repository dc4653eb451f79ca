"""Layers that slide a window along a signal or over an image: convolution and pooling.

A sample has the shape (channels, length) or (channels, height, width), as it does in PyTorch.
"""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.core.neuron import Neuron, check_is_neuron
from neurolab_ro.layers.initializers import variance_preserving
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_integer

SHAPE_NAMES = {1: "(channels, length)", 2: "(channels, height, width)"}


def windows(x: Array, size: Shape, stride: Shape) -> Array:
    """Return every window of x, in the shape (channels, *the windows' positions, *the size of one).

    >>> windows(np.array([[1, 2, 3, 4, 5]]), size=(3,), stride=(2,))
    array([[[1, 2, 3],
            [3, 4, 5]]])
    """
    at_every_position = sliding_window_view(x, size, axis=tuple(range(1, x.ndim)))
    every_stride = [slice(None, None, step) for step in stride]
    return at_every_position[:, *every_stride]


@dataclass(frozen=True)
class _Sliding(EquationLayer):
    """The checks that convolution and pooling share."""

    axes: ClassVar[int] = 0
    """The number of axes along which the window slides."""

    def _for_each_axis(self, name: str, value: Any, least: int = 1) -> Shape:
        """Return a setting that is one number for all axes, or one for each."""
        values = tuple(value) if isinstance(value, tuple | list) else (value,) * self.axes
        if len(values) != self.axes:
            raise InputError(
                f"{name} must be one number, or one for each of the {self.axes} axes, not {value!r}."
            )
        if isinstance(value, list):
            object.__setattr__(self, name, values)  # A description must not change.
        return tuple(check_integer(name, item, least) for item in values)

    def _check_input(self, input_shape: Shape, window: Shape, padding: Shape) -> None:
        if len(input_shape) != self.axes + 1:
            raise InputError(
                f"{type(self).__name__} needs inputs of the shape {SHAPE_NAMES[self.axes]}, but gets "
                f"{input_shape}. Give the network that shape, as Network((1, 28, 28), ...) for images, or "
                "use layers.Reshape."
            )
        for length, size, zeros in zip(input_shape[1:], window, padding, strict=True):
            if size > length + 2 * zeros:
                raise InputError(
                    f"{self} has a window of {window}, but its input has shrunk to {input_shape[1:]}. Use a "
                    "smaller window, padding, or fewer layers that shrink it."
                )


@dataclass(frozen=True)
class _Convolution(_Sliding):
    """The settings and the first weights of `Conv1D` and `Conv2D`."""

    size: int
    kernel: Any
    neuron: Neuron = linear
    stride: Any = field(default=1, kw_only=True)
    padding: Any = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        check_integer("The number of filters", self.size)
        check_is_neuron(self.neuron)
        self._for_each_axis("kernel", self.kernel)
        self._for_each_axis("stride", self.stride)
        self._zeros()

    def _zeros(self) -> Shape:
        """Return how many zeros are added at both ends of each axis."""
        if self.padding != "same":
            return self._for_each_axis("padding", self.padding, least=0)
        kernel = self._for_each_axis("kernel", self.kernel)
        if any(length % 2 == 0 for length in kernel):
            raise InputError(
                f'padding="same" needs a kernel of odd length, not {self.kernel}. Or give a number.'
            )
        return tuple(length // 2 for length in kernel)

    def patches(self, x: Array) -> Array:
        """Return the part of the padded input that the filters see at each position."""
        padded = np.pad(x, [(0, 0), *((zeros, zeros) for zeros in self._zeros())])
        return windows(
            padded, self._for_each_axis("kernel", self.kernel), self._for_each_axis("stride", self.stride)
        )

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        kernel = self._for_each_axis("kernel", self.kernel)
        self._check_input(input_shape, kernel, self._zeros())
        return {"weights": (self.size, input_shape[0], *kernel), "bias": (self.size,)}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        shape = self.shapes(input_shape)["weights"]
        return {"weights": variance_preserving(shape, math.prod(shape[1:]), rng), "bias": np.zeros(self.size)}


@dataclass(frozen=True)
class Conv1D(_Convolution):
    """`size` filters of `kernel` taps, each of which slides along a signal of shape (channels, length).

        v[k, i] = Σ_c Σ_p W[k, c, p] · x[c, s·i + p] + b[k]      y = f(v)

    It is `Conv2D` along one axis, and has the same settings.

    >>> from neurolab_ro import Network
    >>> net = Network((1, 4), [Conv1D(1, kernel=2)])
    >>> net.layers[0].weights = [-1, 1]
    >>> net([[1, 4, 9, 16]])
    array([[[3., 5., 7.]]])
    """

    axes = 1

    def equations(self, x: Array, weights: Array, bias: Array) -> Array:
        v = np.einsum("kcp,cip->ki", weights, self.patches(x)) + bias[:, None]
        return self.neuron(v)


@dataclass(frozen=True)
class Conv2D(_Convolution):
    """`size` filters that slide over an image of shape (channels, height, width) (LeCun et al., 1989).

        v[k, i, j] = Σ_c Σ_p Σ_q W[k, c, p, q] · x[c, s·i + p, s·j + q] + b[k]      y = f(v)

    Filter k is a neuron that sees a patch of `kernel` × `kernel` pixels in every channel c. It has the same
    `weights` W and `bias` b at every position (i, j), so it finds its feature wherever that lies. The output
    is an image with a channel for each filter.

    s is the `stride`, by which the patch moves. `padding` adds so many zeros on every side, and "same" adds
    enough to keep the image's size at a stride of 1. Each of the three may be a pair, for height and width.

    >>> from neurolab_ro import Network
    >>> Network((1, 28, 28), [Conv2D(8, kernel=5)]).output_shape
    (8, 24, 24)
    """

    axes = 2

    def equations(self, x: Array, weights: Array, bias: Array) -> Array:
        v = np.einsum("kcpq,cijpq->kij", weights, self.patches(x)) + bias[:, None, None]
        return self.neuron(v)


@dataclass(frozen=True)
class _Pooling(_Sliding):
    """The settings of the pooling layers. Without a `stride`, the windows lie side by side."""

    size: Any = 2
    stride: Any = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self._for_each_axis("size", self.size)
        self._for_each_axis("stride", 1 if self.stride is None else self.stride)

    def patches(self, x: Array) -> Array:
        """Return every window of the input."""
        size = self._for_each_axis("size", self.size)
        self._check_input(x.shape, size, padding=(0,) * self.axes)
        return windows(x, size, size if self.stride is None else self._for_each_axis("stride", self.stride))


@dataclass(frozen=True)
class MaxPool2D(_Pooling):
    """Keeps the largest number in each window of `size` × `size` pixels, in every channel.

        y[c, i, j] = max over p and q of x[c, s·i + p, s·j + q]

    The image shrinks, and a feature may move a little without changing it. The `stride` s is the window's
    size by default. Rows and columns that do not fill a window are left out.

    >>> from neurolab_ro import Network
    >>> Network((1, 2, 4), [MaxPool2D(2)])([[1, 2, 0, 0], [3, 4, 0, 5]])
    array([[[[4., 5.]]]])
    """

    axes = 2

    def equations(self, x: Array) -> Any:
        return self.patches(x).max(axis=(-2, -1))


@dataclass(frozen=True)
class AveragePool2D(_Pooling):
    """Gives the mean of each window, where `MaxPool2D` gives the largest number."""

    axes = 2

    def equations(self, x: Array) -> Any:
        return self.patches(x).mean(axis=(-2, -1))


@dataclass(frozen=True)
class MaxPool1D(_Pooling):
    """Does what `MaxPool2D` does, along a signal of shape (channels, length)."""

    axes = 1

    def equations(self, x: Array) -> Any:
        return self.patches(x).max(axis=-1)


@dataclass(frozen=True)
class AveragePool1D(_Pooling):
    """Does what `AveragePool2D` does, along a signal of shape (channels, length)."""

    axes = 1

    def equations(self, x: Array) -> Any:
        return self.patches(x).mean(axis=-1)
