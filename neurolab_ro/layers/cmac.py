"""The cerebellar model articulation controller, or CMAC, which looks its output up in overlapping grids."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.core.layer import Layout
from neurolab_ro.layers.cells import (
    MAX_COUNTED_INPUTS,
    Cells,
    add_to_active_cells,
    sum_active_cells,
    to_unit_interval,
)
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

MAX_RESOLUTION = 10_000
MAX_INPUTS = 10_000
"""A finer grid, or more inputs, is refused. Both make the sum from which a cell is found larger."""
HASH_MULTIPLIER = 48_271
HASH_MODULUS = 2**31 - 1
"""The powers of this multiplier, modulo this prime, are as good as random numbers."""


@dataclass(frozen=True)
class CMAC(Cells):
    """A model of the cerebellum: several coarse grids, each shifted against the others (Albus, 1975).

        yⱼ = (1/K) · Σₖ w[cₖ(x), j]

    There are K grids, which are called `tilings`, and `size` outputs. Each grid cuts every input into
    `resolution` parts, and cₖ(x) is the cell of grid k in which x lies. w is the `table` of weights.

    Inputs that are close share most of their cells, and those that are more than one part apart share none.
    If the grids need more than `memory` cells, they are hashed into that many. Distant inputs then sometimes
    share a cell.
    """

    resolution: int = 8
    tilings: int = 16
    memory: int = 65_536

    @staticmethod
    def forward(
        table: Array,
        resolution: int,
        shifts: Array,
        strides: Array,
        x: Array,
        active: Array,
        shares: Array,
        y: Array,
    ) -> None:
        """Find the cell of each grid in which one sample lies, and average those cells' weights.

            cₖ = (k + Σᵢ strideᵢ · ⌊positionᵢ + shiftᵢₖ⌋) mod (the number of cells)

        positionᵢ is xᵢ, rescaled to lie between 0 and `resolution`.
        """
        tilings = len(active)
        for k in range(tilings):
            active[k] = k
            shares[k] = 1 / tilings
        for i in range(len(x)):
            position = to_unit_interval(x[i]) * resolution
            stride = strides[i]
            for k in range(tilings):
                coordinate = np.floor(position + shifts[i, k])
                active[k] += coordinate * stride
        for k in range(tilings):
            active[k] = int(active[k]) % len(table)
        sum_active_cells(table, active, shares, y)

    @staticmethod
    def backward(active: Array, shares: Array, d_y: Array, d_table: Array) -> None:
        """Apply the chain rule, for one sample. Only the active cells have a gradient.

            ∂E/∂w[cₖ, j] = ∂E/∂yⱼ / K

        The output is a staircase, which is flat between its steps, so ∂E/∂x = 0.
        """
        for j in range(len(d_y)):
            add_to_active_cells(d_table, active, shares, j, d_y[j])

    def layout(self, inputs: int) -> Layout:
        """Declare the table, and the shifts and strides by which `forward` finds a cell in it."""
        tilings = check_integer("tilings", self.tilings)
        resolution = check_integer("resolution", self.resolution, 1, MAX_RESOLUTION)
        memory = check_integer("memory", self.memory)
        side = resolution + 1  # A shifted grid needs one more cell to cover the whole range.
        cells_needed = tilings * side ** min(inputs, MAX_COUNTED_INPUTS)
        layout = self._table_layout(min(cells_needed, memory), tilings, "Lower memory or tilings.")
        check_integer("The number of inputs", inputs, 0, MAX_INPUTS)
        if cells_needed <= memory:
            strides = tilings * float(side) ** np.arange(inputs)  # Every cell has a row of its own.
        else:
            strides = _hashing_strides(inputs)
        return replace(layout, constants={"shifts": _grid_shifts(inputs, tilings), "strides": strides})


def _grid_shifts(inputs: int, tilings: int) -> Array:
    """Return how far each grid is shifted along each input, as a fraction of a cell.

    From one grid to the next, the shift grows by 1, 3, 5, … times 1/K along the first, second, third, …
    input. Equal steps would line the grids up along the diagonal.
    """
    odd_numbers = 2 * np.arange(inputs) + 1
    steps = np.outer(odd_numbers, np.arange(tilings))
    return (steps % tilings) / tilings


def _hashing_strides(inputs: int) -> Array:
    """Return a pseudo-random stride for each input. Such strides scatter the cells over a smaller table."""
    return np.array([pow(HASH_MULTIPLIER, i + 2, HASH_MODULUS) for i in range(inputs)], dtype=float)
