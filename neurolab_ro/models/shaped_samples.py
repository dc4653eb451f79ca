"""Samples that have a shape, such as images: the shape that a network sees, and which values share a scale.

A filter meets every pixel of a channel with the same weights, so all those pixels must be in the same units.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.core.layer import Layer
from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.layers.shapes import Reshape
from neurolab_ro.utils.types import Indices, Shape

IMAGE_AXES = 3
"""An image has the axes (channels, height, width)."""


def network_input_shape(shape: Shape, hidden: Sequence[HiddenLayer]) -> Shape:
    """Return the shape of a sample as the network sees it. A grey image or a signal gains its one channel."""
    first = next(_each_layer(hidden), None)
    if isinstance(first, Reshape):
        return shape
    is_image_for_dense_layers = len(shape) == 2 and not isinstance(first, EquationLayer)
    lacks_channels = len(shape) == _sliding_axes(hidden) or is_image_for_dense_layers
    return (1, *shape) if lacks_channels else shape


def scale_groups(shape: Shape, hidden: Sequence[HiddenLayer]) -> Indices | None:
    """Number the values of a sample, so that those which share a scale are equal. None means that none do.

    An image or a signal has a scale for each channel. A table of tokens has one for each feature.
    """
    shape = network_input_shape(shape, hidden)
    first = next(_each_layer(hidden), None)
    if isinstance(first, Reshape) and math.prod(first.shape) == math.prod(shape):
        shape = first.shape
    if len(shape) == 1:
        return None
    has_channels = len(shape) >= IMAGE_AXES or _sliding_axes(hidden) > 0
    return np.indices(shape)[0 if has_channels else -1].ravel()


def _sliding_axes(hidden: Sequence[HiddenLayer]) -> int:
    """Return the number of axes along which the first convolution or pooling slides. Without one, 0."""
    for layer in _each_layer(hidden):
        axes = getattr(layer, "axes", None)
        if isinstance(axes, int):
            return axes
    return 0


def _each_layer(hidden: Sequence[HiddenLayer]) -> Iterator[Layer]:
    """Yield the layers in order, including those within a `Residual` or a `Parallel`."""
    for entry in hidden:
        if isinstance(entry, Parallel):
            for branch in entry.branches:
                yield from _each_layer(branch)
        else:
            yield entry
