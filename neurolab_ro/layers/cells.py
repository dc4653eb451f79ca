"""Tables of weights, of which an input touches only a few: the CMAC and the B-spline network.

    y = Σ bₖ(x)·w[cₖ(x)]

The `active` cells cₖ and their `shares` bₖ depend on where x lies in the cube [−1, 1]ⁿ. An input beyond the
cube counts as the nearest point on it.
"""

from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer

MAX_CELLS, MAX_ACTIVE = 4_000_000, 5000


def _inside(x: float) -> float:
    """Where x lies between 0 and 1. NaN, which must not become an index, gives 0."""
    return min((x + 1) / 2, 1.0) if x > -1 else 0.0


def _look_up(table: Array, active: Array, shares: Array, y: Array) -> None:
    for j in range(len(y)):
        total = 0.0
        for k in range(len(active)):
            total += shares[k] * table[int(active[k]), j]
        y[j] = total


def add_to_active_cells(table: Array, active: Array, shares: Array, j: int, amount: float) -> None:
    """Add an amount to column j of the active cells, to each by its share."""
    for k in range(len(active)):
        table[int(active[k]), j] += shares[k] * amount


@dataclass(frozen=True)
class Cells(Layer):
    """A `table` with a row for each cell and a column for each of `size` outputs. It starts at zero."""

    size: int = 1

    def _layout(self, cells: int, active: int, advice: str, **work: int) -> Layout:
        if cells > MAX_CELLS or active > MAX_ACTIVE:
            raise InputError(
                f"This {type(self).__name__} would have over {MAX_CELLS:,} cells, or over {MAX_ACTIVE:,} "
                f"active at once. {advice}"
            )
        table = {"table": (cells, check_integer("A layer's size", self.size))}
        return Layout(self.size, table, work={"active": active, "shares": active, **work})

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"table": np.zeros(1)}


@dataclass(frozen=True)
class CMAC(Cells):
    """Albus's (1975) model of the cerebellum: several coarse grids, each shifted a little against the others.

    Each of the `tilings` cuts every input into `resolution` parts, and has one active cell. Near inputs share
    most of their cells, and those more than one part apart share none. If the grids need more than `memory`
    cells, they are hashed into that many, and distant inputs then share a cell now and then.
    """

    resolution: int = 8
    tilings: int = 16
    memory: int = 65_536

    def layout(self, inputs: int) -> Layout:
        tilings = check_integer("tilings", self.tilings)
        side = check_integer("resolution", self.resolution, 1, 10_000) + 1
        needed = tilings * side ** min(inputs, 64)
        layout = self._layout(
            min(needed, check_integer("memory", self.memory)), tilings, "Lower memory or tilings."
        )
        i, k = np.arange(check_integer("The number of inputs", inputs, 0, 10_000)), np.arange(tilings)
        if needed <= self.memory:
            strides = tilings * float(side) ** i
        else:  # the powers of 48271 modulo a prime are as good as random
            strides = np.array([pow(48_271, power + 2, 2**31 - 1) for power in range(inputs)], dtype=float)
        shifts = np.outer(2 * i + 1, k) % tilings / tilings  # unlike for each input, not along the diagonal
        return replace(layout, constants={"shifts": shifts, "strides": strides})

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
        for k in range(len(active)):
            active[k], shares[k] = k, 1 / len(active)
        for i in range(len(x)):
            place, stride = _inside(x[i]) * resolution, strides[i]
            for k in range(len(active)):
                active[k] += np.floor(place + shifts[i, k]) * stride
        for k in range(len(active)):
            active[k] = int(active[k]) % len(table)
        _look_up(table, active, shares, y)

    @staticmethod
    def backward(active: Array, shares: Array, d_y: Array, d_table: Array) -> None:
        """The output is a staircase, so its gradient for x is zero."""
        for j in range(len(d_y)):
            add_to_active_cells(d_table, active, shares, j, d_y[j])


@dataclass(frozen=True)
class BSpline(Cells):
    """Smooth bumps on an even grid, with `intervals` parts along each input (Brown and Harris, 1994).

    A bump is a product of one B-spline of each input, so (intervals + degree)ⁿ cells are needed. If
    `additive`, the output is a sum of one curve for each input, which needs few cells but has no
    interactions. The shares always sum to one.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [BSpline(intervals=2, degree=1)])
    >>> net.parameters = [0, 10, 30]
    >>> net([-0.5, 0.5]).ravel()
    array([ 5., 20.])
    """

    intervals: int = 8
    degree: int = 2
    additive: bool = False

    def layout(self, inputs: int) -> Layout:
        check_choice("additive", self.additive, [True, False])
        order = check_integer("degree", self.degree, 0) + 1
        side = check_integer("intervals", self.intervals) + order - 1
        power = min(check_integer("The number of inputs", inputs), 64)  # enough to be refused
        cells, active = (inputs * side, inputs * order) if self.additive else (side**power, order**power)
        advice = "Use fewer inputs or intervals, a lower degree, or additive=True."
        return self._layout(cells, active, advice, splines=inputs * order, slopes=inputs * order)

    @staticmethod
    def forward(
        table: Array,
        intervals: int,
        degree: int,
        additive: bool,
        x: Array,
        splines: Array,
        slopes: Array,
        active: Array,
        shares: Array,
        y: Array,
    ) -> None:
        order, side, count = degree + 1, intervals + degree, 1
        active[0], shares[0] = 0.0, 1.0
        for i in range(len(x)):
            own, place = splines[i * order : (i + 1) * order], _inside(x[i]) * intervals
            first = min(int(place), intervals - 1)
            _cox_de_boor(place - first, own, slopes[i * order : (i + 1) * order])
            if additive:
                for r in range(order):
                    active[i * order + r], shares[i * order + r] = i * side + first + r, own[r] / len(x)
                continue
            for k in range(count - 1, -1, -1):  # each product so far branches into `order` new ones
                cell, share = active[k], shares[k]
                for r in range(order):
                    active[k * order + r], shares[k * order + r] = cell * side + first + r, share * own[r]
            count *= order
        _look_up(table, active, shares, y)

    @staticmethod
    def backward(
        table: Array,
        intervals: int,
        degree: int,
        additive: bool,
        x: Array,
        splines: Array,
        slopes: Array,
        active: Array,
        shares: Array,
        d_y: Array,
        d_table: Array,
        d_x: Array,
        needs_d_x: bool,
    ) -> None:
        order = degree + 1
        for j in range(len(d_y)):
            add_to_active_cells(d_table, active, shares, j, d_y[j])
        for k in range(len(active) if needs_d_x else 0):
            pull = 0.0
            for j in range(len(d_y)):
                pull += d_y[j] * table[int(active[k]), j] * intervals / 2
            if additive:
                d_x[k // order] += pull * slopes[k] / len(x) * (abs(x[k // order]) <= 1)
                continue
            for i in range(len(x)):
                product, digits = pull, k
                for other in range(len(x) - 1, -1, -1):
                    product *= (slopes if other == i else splines)[other * order + digits % order]
                    digits //= order
                d_x[i] += product * (abs(x[i]) <= 1)


def _cox_de_boor(t: float, values: Array, slopes: Array) -> None:
    """The B-splines on whole-number knots that are not zero at t, between 0 and 1, and their derivatives."""
    values[0], slopes[0] = 1.0, 0.0
    for degree in range(1, len(values)):
        for r in range(degree, -1, -1):
            left, right = values[r - 1] if r else 0.0, values[r] if r < degree else 0.0
            values[r] = ((t + degree - r) * left + (1 - t + r) * right) / degree
            slopes[r] = left - right
