"""Models that look their output up in a table of cells: the CMAC and the B-spline network."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Schedule
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.layers import bspline, cells, cmac
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.models.supervised import Regressor
from neurolab_ro.rules.cells import CellDelta
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer

FIRST_RATE = 0.5
"""By default, a fit starts at this rate. A high rate fills the empty table quickly."""
LAST_RATE = 0.01
"""By default, a fit ends at this rate. At a low rate, each cell averages the noise of many samples."""
STREAM_RATE = 0.2
"""A stream has no known end to slow down for, so by default it keeps this rate."""
DEFAULT_SAMPLES = 30_000
"""By default, a fit has as many epochs as show it about this many samples, within the next two limits."""
MIN_EPOCHS = 5
"""By default, a fit has at least this many epochs, however many rows there are."""
MAX_EPOCHS = 50
"""By default, a fit has at most this many epochs, however few rows there are."""

STREAM_ROWS = 1000
"""A stream's length is not known, so its default grid is one that suits at least so many rows."""
GRID_EDGE = 1.05
"""The grid covers [−1, 1]. A stream's scaled inputs may lie this far out before it is widened."""
GRID_HEADROOM = 1.25
"""A widened grid is this much wider than the inputs so far, so that it is seldom widened again."""
COPY_POINTS = 10_000
"""A widened table learns the outputs of the old one at this many random points."""
COPY_EPOCHS = 2
"""The widened table passes over those points this many times."""
COPY_LAST_RATE = 0.1
"""The rate of those passes falls from 1 to this. It can stay high, since the old outputs have no noise."""

CMAC_RESOLUTION_FACTOR = 1.2
"""This multiplies `_grid_growth` to give a CMAC's default resolution. A finer grid needs more rows."""
SPLINE_INTERVALS_FACTOR = 1.5
"""This multiplies `_grid_growth` to give one more than a B-spline network's default number of intervals."""
MAX_INTERACTING_INPUTS = 4
"""With more inputs, a B-spline network is additive by default, since a full grid grows exponentially."""
ADDITIVE_ROWS_DIVISOR = 4
"""An additive network's default intervals are ∛(rows per input / this). A larger value smooths more."""


def _grid_growth(rows: float, inputs: int) -> float:
    """Return rows^(1 / (inputs + 2)), to which the default number of cells along each input is proportional.

    The best number of bins in a histogram grows in the same way.
    """
    return rows ** (1 / (inputs + 2))


class _CellRegressor(Regressor, Inspectable):
    """One layer of cells, trained by the delta rule. Where it has seen nothing, it gives the mean target."""

    rate: float | Schedule | None

    def _build_layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        """Return the layer of cells, with a grid that suits so many rows unless the settings fix it."""
        raise NotImplementedError

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        rows, inputs = x.shape
        return Network(inputs, [self._build_layer(rows, inputs, d.shape[1])])

    def _choose_rule(self, x: Array) -> Rule:
        return CellDelta(STREAM_RATE if self.rate is None else self.rate)

    def _fit(self, x: Array, d: Array) -> None:
        if self.epochs is None:
            epochs = int(np.clip(DEFAULT_SAMPLES // len(x), MIN_EPOCHS, MAX_EPOCHS))
        else:
            epochs = check_integer("epochs", self.epochs)
        self._initialise(x, d)
        if self.rate is None:
            self.rule_ = CellDelta(Exponential(FIRST_RATE, LAST_RATE, epochs * len(x)))
        self._train(x, d, epochs)

    def _is_online(self) -> bool:
        return True

    def _initialise_stream(self, x: Array, d: Array) -> None:
        super()._initialise_stream(x, d)
        rows, inputs = x.shape
        layer = self._build_layer(max(rows, STREAM_ROWS), inputs, d.shape[1])
        self.network_ = Network(inputs, [layer])

    def _fit_scaling(self, x: Array) -> None:
        super()._fit_scaling(x)
        # The delta rule learns alike in any units, so the targets' scaling need not follow a stream.
        self.target_statistics_ = None

    def _update_scaling(self, x: Array) -> None:
        """Widen the grid along each input that has left it, or that has only just begun to vary."""
        if self.statistics_ is None or self.scaling_ is None:
            return
        old_scaling = self.scaling_
        was_constant = self.statistics_.is_constant()
        self.statistics_ = self.statistics_.including(x)
        has_left_grid = np.abs(old_scaling.apply(x)).max(axis=0) > GRID_EDGE
        needs_widening = (has_left_grid | was_constant) & ~self.statistics_.is_constant()
        if not needs_widening.any():
            return

        tight_scaling = self.statistics_.min_max()
        centre = np.where(needs_widening, tight_scaling.centre, old_scaling.centre)
        spread = np.where(needs_widening, GRID_HEADROOM * tight_scaling.spread, old_scaling.spread)
        self.scaling_ = Scaling(centre, spread)
        self._rescale_inputs(Rescaling.between(old_scaling, self.scaling_, was_constant))

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Train a new table to give the outputs of the old one, since the cells of two grids do not align."""
        inputs = self.network_.inputs
        points = self.rng_.uniform(-1, 1, (COPY_POINTS, inputs))
        old_outputs = self.network_(change.to_old(points))
        new_network = Network(inputs, [self.network_.layers[0].description])
        rule = CellDelta(Exponential(1.0, COPY_LAST_RATE, COPY_EPOCHS * COPY_POINTS))
        task = prepare_task(new_network, rule, points, old_outputs)
        train_task(task, rule, epochs=COPY_EPOCHS)
        self.network_.parameters = new_network.parameters

    def responses(self, X: Any) -> Array:
        """Return each cell's share in the output for each row of X.

        There is a column for each cell that any of these rows touches.
        """
        x = self._network_inputs(X)
        active_cells = self.network_.signal(x, 0, "active")
        shares = self.network_.signal(x, 0, "shares")
        touched_cells, columns = np.unique(active_cells, return_inverse=True)
        columns = columns.reshape(active_cells.shape)
        rows = np.arange(len(x))[:, None]
        responses = np.zeros((len(x), len(touched_cells)))
        np.add.at(responses, (rows, columns), shares)  # A cell that is active twice in a row adds both.
        return responses


class CMAC(_CellRegressor):
    """A regressor made of `layers.CMAC`, whose memory stays bounded however many inputs there are.

    - `tilings` is the number of grids, each shifted a little against the others.
    - `resolution` is the number of parts into which a grid cuts each input. The default grows with the number
      of rows, and falls with the number of inputs.
    - `memory` is the most cells. If the grids need more, they are hashed into that many.
    - `rate` is the delta rule's. By default it falls from 0.5 to 0.01 in `fit`, and is 0.2 in a stream.
    - `epochs` is by default enough for 30,000 samples, but between 5 and 50.
    - `scale` makes the grid cover the inputs that the model has learned from. Otherwise it covers [−1, 1].
      `predict` treats an input beyond the grid as if it lay on the edge.
    - `shuffle` presents the rows in a new order in each epoch, and `random_state` seeds that order.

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
        self.resolution = resolution
        self.tilings = tilings
        self.memory = memory
        self.rate = rate
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _build_layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        resolution = self.resolution
        if resolution is None:
            resolution = max(int(CMAC_RESOLUTION_FACTOR * _grid_growth(rows, inputs)), 1)
        return cmac.CMAC(outputs, resolution, self.tilings, self.memory)


class BSpline(_CellRegressor):
    """A smooth regressor made of `layers.BSpline`.

    - `intervals` is the number of parts into which the grid cuts each input. The default grows with the
      number of rows, and falls with the number of inputs.
    - `degree` is that of the polynomial pieces. Degree 1 gives straight lines, and more gives smooth curves.
    - `additive` makes the output a sum of one curve for each input, which needs few cells but allows no
      interactions. By default it is on if there are more than four inputs.

    The other settings are those of `CMAC`.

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
        self.intervals = intervals
        self.degree = degree
        self.additive = additive
        self.rate = rate
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _build_layer(self, rows: int, inputs: int, outputs: int) -> cells.Cells:
        additive = self.additive
        if additive is None:
            additive = inputs > MAX_INTERACTING_INPUTS
        intervals = self.intervals
        if intervals is None:
            intervals = _default_intervals(rows, inputs, additive)
        return bspline.BSpline(outputs, intervals, self.degree, additive)


def _default_intervals(rows: int, inputs: int, additive: bool) -> int:
    """Return the number of intervals along each input of a B-spline network that suits so many rows."""
    if additive:
        # Each curve has only one input, and the curves share the rows.
        intervals = _grid_growth(rows / inputs / ADDITIVE_ROWS_DIVISOR, inputs=1)
    else:
        intervals = SPLINE_INTERVALS_FACTOR * _grid_growth(rows, inputs) - 1
    return max(round(intervals), 1)
