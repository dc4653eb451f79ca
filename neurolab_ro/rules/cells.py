"""The delta rule for a table of cells."""

from dataclasses import dataclass

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.layers.cells import Cells, add_to_active_cells
from neurolab_ro.rules.updates import squared_length
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class CellDelta(SampleRule):
    """The active cells of a CMAC or a B-spline layer share the error, and no other cell changes.

        Δwₖ = η·(d − y)·bₖ / Σb²

    wₖ is the weight of active cell k, and bₖ is that cell's share in the output y. d is the target, and η the
    `rate`. This is normalised LMS with the shares as its inputs, so at η = 1 the output for this sample
    becomes exactly its target.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.CMAC(resolution=4, tilings=4)])
    >>> _ = train(net, CellDelta(rate=1), [0], [8], epochs=1)
    >>> net([0, 0.25, 0.5]).ravel()
    array([8., 4., 0.])
    """

    rate: float | Schedule = 0.5

    traced = ("active", "shares")

    @staticmethod
    def update(table: Array, active: Array, shares: Array, y: Array, d: Array, rate: float) -> None:
        """Change the rows of the `table` that `active` lists. The table has a column for each output."""
        power = squared_length(shares)
        for j in range(len(y)):
            step = rate * (d[j] - y[j]) / power
            add_to_active_cells(table, active, shares, j, step)

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, 2)")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Cells], "layers.CMAC or layers.BSpline")
