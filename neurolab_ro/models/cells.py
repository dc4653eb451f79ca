"""Models that look their answer up in a table: the CMAC and the B-spline network."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Schedule
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.layers import cells
from neurolab_ro.models.base import Regressor
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.rules.cells import CellDelta
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer

STREAM_ROWS = 1000
"""A stream's length is not known, so its default grid is one that suits at least so many rows."""
EDGE = 1.05
"""A stream's scaled inputs may lie so far out before the grid is widened."""
HEADROOM = 1.25
"""A new grid is so much wider than the inputs so far, so that it is seldom widened again."""
PROBES = 10_000
"""At so many random points a widened table is taught the answers of the old one."""


class _Table(Regressor, Inspectable):
    """One layer of cells, trained by the delta rule. It answers the mean target where it has seen nothing."""

    rate: float | Schedule | None
    epochs: Any

    def _layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        raise NotImplementedError

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        return self._table(len(x), x.shape[1], d.shape[1])

    def _table(self, rows: int, inputs: int, outputs: int) -> Network:
        return Network(inputs, [self._layer(rows, inputs, outputs)])

    def _start_stream(self, x: Array, d: Array) -> None:
        super()._start_stream(x, d)
        self.network_ = self._table(max(len(x), STREAM_ROWS), x.shape[1], d.shape[1])

    def _follow_stream(self, x: Array) -> None:
        """Widen the grid along each input that has left it, or has only now begun to vary."""
        if self.statistics_ is None or self.scaling_ is None:
            return
        old = self.scaling_
        was_constant = self.statistics_.is_constant()
        self.statistics_ = self.statistics_.including(x)
        has_left = np.abs(old.apply(x)).max(axis=0) > EDGE
        widened = (has_left | was_constant) & ~self.statistics_.is_constant()
        if widened.any():
            needed = self.statistics_.min_max()
            self.scaling_ = Scaling(
                np.where(widened, needed.centre, old.centre),
                np.where(widened, HEADROOM * needed.spread, old.spread),
            )
            self._rescale_inputs(Rescaling.between(old, self.scaling_, was_constant))

    def _rescale_inputs(self, change: Rescaling) -> None:
        """The cells of two grids do not line up, so a new table learns what the old one answers."""
        probes = self.rng_.uniform(-1, 1, (PROBES, self.network_.inputs))
        answers = self.network_(change.to_old(probes))
        table = Network(self.network_.inputs, [self.network_.layers[0].description])
        rule = CellDelta(Exponential(1.0, 0.1, 2 * PROBES))
        train_task(prepare_task(table, rule, probes, answers), rule, epochs=2)
        self.network_.parameters = table.parameters

    def _start_scaling(self, x: Array) -> None:
        super()._start_scaling(x)
        self.target_statistics_ = None  # the delta rule learns alike in any units, so these need not follow

    def _rule(self, x: Array) -> Rule:
        return CellDelta(0.2 if self.rate is None else self.rate)

    def _fit(self, x: Array, d: Array) -> None:
        epochs = (
            int(np.clip(30_000 // len(x), 5, 50))
            if self.epochs is None
            else check_integer("epochs", self.epochs)
        )
        self._start(x, d)
        if self.rate is None:
            self.rule_ = CellDelta(Exponential(0.5, 0.01, epochs * len(x)))
        self._learn(x, d, epochs)

    def _is_online(self) -> bool:
        return True

    def responses(self, X: Any) -> Array:
        """The share of each cell that any of these rows touches, a column each."""
        x = self._inputs(X)
        active, shares = (self.network_.signal(x, 0, name) for name in ("active", "shares"))
        touched, columns = np.unique(active, return_inverse=True)
        table = np.zeros((len(x), len(touched)))
        np.add.at(table, (np.arange(len(x))[:, None], columns.reshape(active.shape)), shares)
        return table


class CMAC(_Table):
    """A regressor made of `layers.CMAC`, which explains `resolution`, `tilings` and `memory`.

    Its memory stays bounded however many inputs there are. By default the resolution grows with the number
    of rows and falls with that of inputs, and the rate falls from 0.5 to 0.01. The grid covers the inputs
    that it has learned from, and `predict` takes those beyond it as its edge.

    >>> x = np.linspace(0, 6, 200)[:, None]
    >>> CMAC().fit(x, np.sin(x[:, 0])).predict([[1.57]]).round(1)
    array([1.])
    """

    def __init__(
        self,
        resolution: int | None = None,
        *,
        tilings: int = 32,
        memory: int = 65_536,
        rate: float | Schedule | None = None,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.resolution, self.tilings, self.memory, self.rate = resolution, tilings, memory, rate
        self.epochs, self.scale, self.shuffle, self.random_state = epochs, scale, shuffle, random_state

    def _layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        usual = max(int(1.2 * rows ** (1 / (inputs + 2))), 1)
        return cells.CMAC(
            outputs, usual if self.resolution is None else self.resolution, self.tilings, self.memory
        )


class BSpline(_Table):
    """A smooth regressor made of `layers.BSpline`, which explains `intervals`, `degree` and `additive`.

    By default it is additive if there are more than four inputs. The other defaults are as in `CMAC`.

    >>> x = np.linspace(0, 6, 200)[:, None]
    >>> BSpline().fit(x, np.sin(x[:, 0])).predict([[1.57]]).round(1)
    array([1.])
    """

    def __init__(
        self,
        intervals: int | None = None,
        *,
        degree: int = 2,
        additive: bool | None = None,
        rate: float | Schedule | None = None,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.intervals, self.degree, self.additive, self.rate = intervals, degree, additive, rate
        self.epochs, self.scale, self.shuffle, self.random_state = epochs, scale, shuffle, random_state

    def _layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        additive = inputs > 4 if self.additive is None else self.additive
        usual = (rows / inputs / 4) ** (1 / 3) if additive else 1.5 * rows ** (1 / (inputs + 2)) - 1
        intervals = max(round(usual), 1) if self.intervals is None else self.intervals
        return cells.BSpline(outputs, intervals, self.degree, additive)
