"""The delta rule for a table of cells."""

from dataclasses import dataclass

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Schedule, Task, check_setting
from neurolab_ro.layers.cells import Cells, add_to_active_cells
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class CellDelta(SampleRule):
    """Share the error among the active cells of a CMAC or a B-spline layer, and touch no other.

        Δwₖ = η·e·bₖ / Σb²

    At η = 1 the output for this sample becomes exactly its target.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(1, [layers.CMAC(resolution=4, tilings=4)])
    >>> _ = train(net, CellDelta(rate=1), [0], [8], epochs=1)
    >>> net([0, 0.25, 0.5]).ravel()
    array([8., 4., 0.])
    """

    rate: float | Schedule = 0.5

    traced = ("active", "shares")

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, 2)")

    def choose_layer(self, task: Task) -> int:
        return self.ending(task, [Cells], "layers.CMAC or layers.BSpline")

    @staticmethod
    def update(table: Array, active: Array, shares: Array, y: Array, d: Array, rate: float) -> None:
        power = 0.0
        for k in range(len(shares)):
            power += shares[k] * shares[k]
        for j in range(len(y)):
            add_to_active_cells(table, active, shares, j, rate * (d[j] - y[j]) / power)
