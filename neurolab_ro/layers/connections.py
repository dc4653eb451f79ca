"""Layers without weights that connect the parts of a larger network: they pick, scale and add signals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Identity, Layer, Layout
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_array, check_integer

__all__ = ["Identity", "Scale", "Select", "Sum"]


@dataclass(frozen=True)
class Connection(Layer):
    """y = A·x + c, for a fixed matrix A that is mostly zeros. A subclass gives A and c in `linear_map`."""

    def linear_map(self, inputs: int) -> tuple[Array, Array]:
        """Return A, with a row for each output, and c."""
        raise NotImplementedError

    def layout(self, inputs: int) -> Layout:
        """Give the functions A and c, and a list of the entries of A that are not zero."""
        matrix, shifts = self.linear_map(inputs)
        targets, sources = np.nonzero(matrix)
        constants = {
            "matrix": matrix,
            "shifts": shifts,
            "sources": sources.copy(),
            "targets": targets.copy(),
            "factors": matrix[targets, sources],
        }
        return Layout(outputs=len(matrix), constants=constants)

    def equations(self, matrix: Array, shifts: Array, x: Array) -> Array:
        return matrix @ x + shifts

    @staticmethod
    def forward(
        sources: Indices, targets: Indices, factors: Array, shifts: Array, x: Array, y: Array
    ) -> None:
        """Run through the entries of A that are not zero."""
        for j in range(len(y)):
            y[j] = shifts[j]
        for k in range(len(factors)):
            y[targets[k]] += factors[k] * x[sources[k]]

    @staticmethod
    def backward(sources: Indices, targets: Indices, factors: Array, d_y: Array, d_x: Array) -> None:
        for k in range(len(factors)):
            d_x[sources[k]] += factors[k] * d_y[targets[k]]

    def forward_block(self, matrix: Array, shifts: Array, x: Array, y: Array) -> None:
        y[...] = matrix @ x + shifts[:, None]

    def backward_block(self, matrix: Array, d_y: Array, d_x: Array) -> None:
        d_x += matrix.T @ d_y


@dataclass(frozen=True)
class Select(Connection):
    """Passes on the inputs at these positions, in this order. A position may be named more than once.

    >>> from neurolab_ro import Network
    >>> Network(3, [Select([2, 0])])([[10, 20, 30]])
    array([[30., 10.]])
    """

    columns: Any

    def __post_init__(self) -> None:
        columns = tuple(check_integer("Each of columns", column, 0) for column in np.ravel(self.columns))
        if not columns:
            raise InputError("columns is empty. Give the positions of the inputs to pass on, as [0, 2].")
        object.__setattr__(self, "columns", columns)

    def linear_map(self, inputs: int) -> tuple[Array, Array]:
        """A holds the chosen rows of the identity matrix."""
        if max(self.columns) >= inputs:
            raise InputError(
                f"{self} names column {max(self.columns)}, but its inputs are 0 to {inputs - 1}."
            )
        return np.eye(inputs)[list(self.columns)], np.zeros(len(self.columns))


@dataclass(frozen=True)
class Scale(Connection):
    """y = factor·x + offset, where each of the two is one number, or one for each input.

    >>> from neurolab_ro import Network
    >>> Network(2, [Scale([2, 10], offset=1)])([[3, 4]])
    array([[ 7., 41.]])
    """

    factor: Any = 1.0
    offset: Any = 0.0

    def __post_init__(self) -> None:
        for name in ("factor", "offset"):
            values = check_array(name, getattr(self, name)).ravel()
            object.__setattr__(self, name, tuple(values.tolist()))

    def linear_map(self, inputs: int) -> tuple[Array, Array]:
        """A has the factors on its diagonal, and c holds the offsets."""
        if not {len(self.factor), len(self.offset)} <= {1, inputs}:
            raise InputError(
                f"{self} has {inputs} inputs. Give one factor and one offset, or one for each input."
            )
        return np.eye(inputs) * self.factor, np.zeros(inputs) + self.offset


@dataclass(frozen=True)
class Sum(Connection):
    """Adds the outputs of `branches` branches of a `Parallel`, which must be equally wide.

        y = c₁·x₁ + c₂·x₂ + …

    The c are all 1, unless `shares` gives them.

    >>> from neurolab_ro import Network
    >>> Network(4, [Sum(2, shares=[1, -1])])([[10, 20, 1, 2]])
    array([[ 9., 18.]])
    """

    branches: int = 2
    shares: Any = None

    def __post_init__(self) -> None:
        check_integer("branches", self.branches)
        if self.shares is not None:
            shares = check_array("shares", self.shares)
            if shares.shape != (self.branches,):
                raise InputError(f"shares must hold one number for each of the {self.branches} branches.")
            object.__setattr__(self, "shares", tuple(shares.tolist()))

    def check_branches(self, widths: list[int]) -> None:
        """Refuse to follow a `Parallel` whose branches, of these widths, are not the ones that this adds."""
        if len(widths) != self.branches:
            raise InputError(
                f"{self} adds {self.branches} branches, but the Parallel before it has {len(widths)}. "
                f"Write Sum({len(widths)})."
            )
        if len(set(widths)) > 1:
            raise InputError(f"Sum adds branches of equal width, but those before it have {widths} outputs.")

    def linear_map(self, inputs: int) -> tuple[Array, Array]:
        """A is a row of identity matrices, each multiplied by the share of its branch."""
        outputs, left_over = divmod(inputs, self.branches)
        if left_over or not outputs:
            raise InputError(
                f"{self} cannot cut {inputs} inputs into {self.branches} branches of equal width."
            )
        shares = np.ones(self.branches) if self.shares is None else self.shares
        identity = np.eye(outputs)
        return np.hstack([share * identity for share in shares]), np.zeros(outputs)
