"""What the CMAC and the B-spline network share: a table of weights, of which an input touches only a few.

    yⱼ = Σₖ bₖ(x)·w[cₖ(x), j]

w is the `table`, and each of its rows is called a cell. The cₖ are the `active` cells, and the bₖ are their
`shares` of the output, which sum to one. Both depend on where x lies in the cube [−1, 1]ⁿ. An input outside
the cube counts as the nearest point on it. Learning changes only the active cells, so it is local and fast.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

MAX_CELLS = 4_000_000
"""A larger table is refused. One of this size takes 32 MB for each output."""
MAX_ACTIVE = 5000
"""No more cells than this may be active at once, since every sample visits them all."""
MAX_COUNTED_INPUTS = 64
"""A grid has sideⁿ cells. With so many inputs it is far too large, so higher powers need not be computed."""


@dataclass(frozen=True)
class Cells(Layer):
    """A layer whose `table` has a row for each cell, and a column for each of `size` outputs."""

    size: int = 1

    def _table_layout(self, cells: int, active_cells: int, advice: str) -> Layout:
        """Return the layout of a table. If it would be too large, raise an error that gives the advice."""
        if cells > MAX_CELLS or active_cells > MAX_ACTIVE:
            raise InputError(
                f"This {type(self).__name__} would have over {MAX_CELLS:,} cells, or over {MAX_ACTIVE:,} "
                f"active at once. {advice}"
            )
        size = check_integer("A layer's size", self.size)
        return Layout(
            outputs=size,
            parameters={"table": (cells, size)},
            work={"active": active_cells, "shares": active_cells},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start at zero. The one number fills the whole table."""
        return {"table": np.zeros(1)}


def to_unit_interval(x: float) -> float:
    """Map [−1, 1] to [0, 1], and clip what lies outside. NaN gives 0, since it must not become an index."""
    if x > -1:
        return min((x + 1) / 2, 1.0)
    return 0.0


def sum_active_cells(table: Array, active: Array, shares: Array, y: Array) -> None:
    """Set each output to the sum of the active cells' weights, each multiplied by its share."""
    for j in range(len(y)):
        total = 0.0
        for k in range(len(active)):
            cell = int(active[k])  # Like every work array, `active` holds floats.
            total += shares[k] * table[cell, j]
        y[j] = total


def add_to_active_cells(table: Array, active: Array, shares: Array, j: int, amount: float) -> None:
    """Divide an amount among the active cells by their shares, and add it to column j of the table."""
    for k in range(len(active)):
        cell = int(active[k])
        table[cell, j] += shares[k] * amount
