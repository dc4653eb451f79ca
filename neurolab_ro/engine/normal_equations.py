"""The linear algebra of a Levenberg–Marquardt step: forming JᵀJ and Jᵀe, and solving with them."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtri

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.gram import Gram
from neurolab_ro.utils.types import Array


class NormalEquations:
    """JᵀJ, Jᵀe and eᵀe for some weights. All three lie in the one product [J | e]ᵀ[J | e].

    LAPACK's options are given by position, which is faster. In each call the first says "lower triangle".
    """

    def __init__(self, weights: int) -> None:
        self._gram = Gram(weights + 1)
        self._products = self._gram.products
        self._factor = np.zeros((weights, weights), order="F")
        self.right_side = self._products[-1, :-1]
        """Jᵀe, as a view that `form` keeps up to date."""

    def form(self, blocks: Iterable[Array]) -> None:
        """Sum the products over blocks of rows of [J | e]."""
        self._products.fill(0)
        for block in blocks:
            self._gram.add(block)

    @property
    def squared_error(self) -> float:
        return float(self._products[-1, -1])

    @property
    def largest_curvature(self) -> float:
        """The largest number on the diagonal of JᵀJ."""
        return self._products.diagonal()[:-1].max()

    def solve(self, penalty: Array, mu: float, right_side: Array) -> Array | None:
        """Solve (JᵀJ + penalty + μI)·Δw = right_side. Return None if rounding leaves no solution."""
        if not self._factorise(penalty, mu):
            return None
        solution, _ = dpotrs(self._factor, right_side, True)
        return solution

    def inverse_diagonal(self, penalty: Array, mu: float) -> Array | None:
        """Return the diagonal of (JᵀJ + penalty + μI)⁻¹, or None if rounding leaves no inverse."""
        if not self._factorise(penalty, mu):
            return None
        inverse_factor, _ = dtrtri(self._factor, True, False, True)
        return np.einsum("ij,ij->j", inverse_factor, inverse_factor)

    def _factorise(self, penalty: Array, mu: float) -> bool:
        """Find Cholesky's factor in place. Return False if the matrix is not positive definite."""
        _copy_damped(self._products.T, penalty, mu, self._factor.T)
        _, status = dpotrf(self._factor, True, False, True)
        return status == 0


@kernel
def _copy_damped(products: Array, penalty: Array, mu: float, damped: Array) -> None:
    """Copy one triangle of JᵀJ, and add the penalty and μ to its diagonal."""
    for i in range(len(damped)):
        source = products[i, i:]
        target = damped[i, i:]
        for j in range(len(target)):
            target[j] = source[j]
        damped[i, i] += penalty[i] + mu
