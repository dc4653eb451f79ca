"""What the networks of Gaussian neurons share: building one, and measuring how far apart its centres lie."""

from collections.abc import Iterable

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.engine.distances import distance_blocks
from neurolab_ro.layers.radial import Radial
from neurolab_ro.utils.types import Array

SPACING_ROWS = 200
"""The spacing is estimated from at most this many rows, so that its cost grows only linearly with a table."""


def radial_network(
    centres: Array, width: float, later_layers: Iterable[Layer] = (), normalised: bool = False
) -> Network:
    """Return a network that has a Gaussian neuron of this width on each centre, and then the later layers."""
    layers = [Radial(len(centres), normalised), *later_layers]
    network = Network(centres.shape[1], layers, random_state=0)
    network.layers[0].weights = centres
    network.layers[0].log_width = np.log(width)
    return network


def radial_responses(centres: Array, width: float, x: Array) -> Array:
    """Return exp(−|x − c|² / 2·width²), with a row for each row of x and a column for each centre c."""
    network = radial_network(centres, width)
    return network(x)


def median_spacing(x: Array) -> float:
    """Return the median distance from a row to the nearest row that differs from it, or 1 if none does."""
    stride = len(x) // SPACING_ROWS + 1
    nearest_by_block = []
    for squared_distances in distance_blocks(x, x[::stride]):
        to_different_rows = np.where(squared_distances > 0, squared_distances, np.inf)
        nearest_by_block.append(to_different_rows.min(axis=1))
    squared_spacings = np.concatenate(nearest_by_block)
    if not np.isfinite(squared_spacings).all():
        return 1.0
    return float(np.sqrt(np.median(squared_spacings)))
