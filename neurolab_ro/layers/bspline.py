"""The B-spline network, which builds a smooth function from polynomial bumps on a grid."""

from dataclasses import dataclass, replace

from neurolab_ro.core.layer import Layout
from neurolab_ro.layers.cells import (
    MAX_COUNTED_INPUTS,
    Cells,
    add_to_active_cells,
    sum_active_cells,
    to_unit_interval,
)
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class BSpline(Cells):
    """A weighted sum of smooth bumps, which stand on an even grid (Brown and Harris, 1994).

        yⱼ = Σₖ bₖ(x)·w[k, j]      bₖ(x) = Πᵢ Bₖᵢ(xᵢ)

    w is the `table` of weights, and there are `size` outputs. The grid cuts each of the n inputs into
    `intervals` parts. A B-spline B is a bump along one input, made of polynomials of the given `degree`. At
    any point, only degree + 1 of an input's B-splines are not zero, and that number is called their order.

    A basis function bₖ is a product of one B-spline of each input, so (intervals + degree)ⁿ cells are needed.
    If `additive` is true, each bₖ is a single B-spline divided by n. The output is then a sum of one curve
    for each input, which needs few cells but lets no inputs interact. Either way, the bₖ sum to one.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [BSpline(intervals=2, degree=1)])
    >>> net.parameters = [0, 10, 30]
    >>> net([-0.5, 0.5]).ravel()
    array([ 5., 20.])
    """

    intervals: int = 8
    degree: int = 2
    additive: bool = False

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
        """Find the basis functions that are not zero at one sample, and sum their weighted values.

        `splines` and `slopes` receive the values and derivatives of the B-splines, `order` for each input.
        `active` and `shares` receive the numbers k and the values bₖ of the basis functions.
        """
        order = degree + 1
        side = intervals + degree  # Each input has this many B-splines.
        products = 1  # The products are built up input by input, from a single one that equals 1.
        active[0] = 0.0
        shares[0] = 1.0
        for i in range(len(x)):
            position = to_unit_interval(x[i]) * intervals
            interval = min(int(position), intervals - 1)
            start = i * order
            values = splines[start : start + order]
            _cox_de_boor(position - interval, values, slopes[start : start + order])
            if additive:
                for r in range(order):
                    active[start + r] = i * side + interval + r
                    shares[start + r] = values[r] / len(x)
            else:
                _multiply_products(products, values, interval, side, active, shares)
                products *= order
        sum_active_cells(table, active, shares, y)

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
        """Apply the chain rule, for one sample.

            ∂E/∂w[k, j] = ∂E/∂yⱼ · bₖ
            ∂E/∂bₖ = Σⱼ ∂E/∂yⱼ · w[k, j]      ∂E/∂xᵢ = Σₖ ∂E/∂bₖ · ∂bₖ/∂xᵢ

        An input outside [−1, 1] is clipped, so its gradient is zero.
        """
        for j in range(len(d_y)):
            add_to_active_cells(d_table, active, shares, j, d_y[j])
        if not needs_d_x:
            return
        order = degree + 1
        intervals_per_unit = intervals / 2  # The slopes are per interval, and x has a range of 2.
        for k in range(len(active)):
            d_share = 0.0
            for j in range(len(d_y)):
                d_share += d_y[j] * table[int(active[k]), j]
            if additive:
                i = k // order
                if abs(x[i]) <= 1:
                    d_x[i] += d_share * intervals_per_unit * slopes[k] / len(x)
            else:
                for i in range(len(x)):
                    if abs(x[i]) <= 1:
                        slope = _slope_of_product(k, i, len(x), order, splines, slopes)
                        d_x[i] += d_share * intervals_per_unit * slope

    def layout(self, inputs: int) -> Layout:
        """Declare the table, and room for the values and slopes of each input's B-splines."""
        check_choice("additive", self.additive, [True, False])
        degree = check_integer("degree", self.degree, 0)
        intervals = check_integer("intervals", self.intervals)
        inputs = check_integer("The number of inputs", inputs)
        order = degree + 1
        side = intervals + degree
        if self.additive:
            cells = inputs * side
            active_cells = inputs * order
        else:
            dimensions = min(inputs, MAX_COUNTED_INPUTS)
            cells = side**dimensions
            active_cells = order**dimensions
        advice = "Use fewer inputs or intervals, a lower degree, or additive=True."
        layout = self._table_layout(cells, active_cells, advice)
        return replace(layout, work={**layout.work, "splines": inputs * order, "slopes": inputs * order})


def _cox_de_boor(t: float, values: Array, slopes: Array) -> None:
    """Fill in the values and derivatives of the B-splines that are not zero at t, which is between 0 and 1.

    The knots are the whole numbers. The recursion of Cox and de Boor blends two neighbours of degree d − 1
    into a B-spline of degree d:

        B[d, r] = ((t + d − r)·B[d − 1, r − 1] + (1 − t + r)·B[d − 1, r]) / d
        B′[d, r] = B[d − 1, r − 1] − B[d − 1, r]
    """
    values[0] = 1.0
    slopes[0] = 0.0
    for degree in range(1, len(values)):
        for r in range(degree, -1, -1):  # Going backward, no value is overwritten before it is used.
            left = values[r - 1] if r > 0 else 0.0
            right = values[r] if r < degree else 0.0
            values[r] = ((t + degree - r) * left + (1 - t + r) * right) / degree
            slopes[r] = left - right


def _multiply_products(
    products: int, values: Array, interval: int, side: int, active: Array, shares: Array
) -> None:
    """Multiply each of the first `products` shares by each of the B-spline `values` of one more input.

    Each product is thus replaced by `order` new ones. A cell's number has one digit in base `side` for each
    input, and this input's digit is appended to it.
    """
    order = len(values)
    for k in range(products - 1, -1, -1):  # Going backward, no product is overwritten before it is used.
        cell = active[k]
        share = shares[k]
        for r in range(order):
            active[k * order + r] = cell * side + interval + r
            shares[k * order + r] = share * values[r]


def _slope_of_product(k: int, i: int, inputs: int, order: int, splines: Array, slopes: Array) -> float:
    """Return the derivative of the k-th active product along input i: that input's factor becomes its slope.

    Written in base `order`, k has a digit for each input, which says which of its B-splines is the factor.
    """
    product = 1.0
    digits = k
    for other in range(inputs - 1, -1, -1):
        factor = other * order + digits % order
        product *= slopes[factor] if other == i else splines[factor]
        digits //= order
    return product
