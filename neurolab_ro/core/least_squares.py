"""The Levenberg–Marquardt solver, for any problem that gives residuals and a Jacobian.

It has three pieces: the normal equations, a damped step, and the decision to accept that step or not.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtri

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.gram import Gram
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_array, check_number

MIN_MU = 1e-20


class Problem(Protocol):
    """Minimise Σe², where e = d − y(w), over `count` residuals."""

    count: int

    def squared_error(self, w: Array) -> float:
        """Σe² at w."""

    def blocks(self, w: Array) -> Iterable[Array]:
        """[J | e] at w, where J = dy/dw, some rows at a time."""


@dataclass(frozen=True)
class Damping:
    """How μ starts, falls after a good step, rises after a bad one, and where the solver gives up."""

    mu: float = 0.001
    mu_decrease: float = 0.1
    mu_increase: float = 10.0
    mu_max: float = 1e10

    def __post_init__(self) -> None:
        check_number("mu_decrease", self.mu_decrease, "(0, 1]")
        check_number("mu_increase", self.mu_increase, "[1.01, inf)")
        check_number("mu_max", self.mu_max, f"[{check_number('mu', self.mu, '(0, inf)')}, inf)")


class Solver:
    """Minimises Σe² + Σλw² from `w`, one accepted step at a time. λ is `penalty`, one value a weight.

    (JᵀJ + λ + μI)·Δw = Jᵀe − λw
    """

    def __init__(self, problem: Problem, w: Array, damping: Damping, penalty: float | Array = 0.0) -> None:
        self.problem, self.damping, self.mu = problem, damping, damping.mu
        self.penalty = np.zeros(len(w)) + penalty
        self._factor = np.zeros((len(w), len(w)), order="F")
        self._gram = Gram(len(w) + 1)
        self._products = self._gram.products
        self.move_to(w)

    def move_to(self, w: Array) -> None:
        """Form the normal equations at w. One product [J | e]ᵀ[J | e] holds JᵀJ, Jᵀe and eᵀe."""
        self._products.fill(0)
        for block in self.problem.blocks(w):
            self._gram.add(block)
        self.w, self.squared_error = w, float(self._products[-1, -1])

    def downhill(self) -> Array:
        """Jᵀe − λw, which is minus half the objective's gradient."""
        return self._products[-1, :-1] - self.penalty * self.w

    def gradient_norm(self) -> float:
        """The length of the gradient of the objective divided by the number of residuals."""
        downhill = self.downhill()
        return 2 * math.sqrt(downhill.dot(downhill)) / self.problem.count

    def step(self) -> bool:
        """Raise μ until a step lowers the objective, and take it. False if μ passes its limit first."""
        downhill, objective = self.downhill(), self.squared_error + self._cost(self.w)
        while self.mu <= self.damping.mu_max:
            if self._factorise(self.mu):
                trial = self.w + dpotrs(self._factor, downhill, True)[0]
                if self.problem.squared_error(trial) + self._cost(trial) < objective:  # false for NaN
                    self.mu = max(self.mu * self.damping.mu_decrease, MIN_MU)
                    self.move_to(trial)
                    return True
            self.mu *= self.damping.mu_increase
        return False

    def weigh_evidence(self, groups: Indices) -> float:
        """Set each group's penalty to the value that the data supports (MacKay, 1992), and return γ.

            γ = Σ (1 − λ·[(JᵀJ + λ)⁻¹]ᵢᵢ)      λ ← (γ / Σw²) · Σe² / (n − γ)

        γ is the effective number of parameters: those that the data, not the penalty, determines.
        """
        jitter = 1e-14 * self._products.diagonal()[:-1].max() + MIN_MU
        if not self._factorise(jitter):
            return float(len(self.w))
        inverse = dtrtri(self._factor, True, False, True)[0]
        determined = (1 - (self.penalty + jitter) * np.einsum("ij,ij->j", inverse, inverse)).clip(0)
        gamma = float(determined.sum())
        noise = self.squared_error / max(self.problem.count - gamma, 1.0)
        precision = np.bincount(groups, determined) / (np.bincount(groups, self.w**2) + 1e-300)
        self.penalty = (noise * precision).clip(MIN_MU, 1e12)[groups]
        return gamma

    def _cost(self, w: Array) -> float:
        return float(self.penalty.dot(w * w))

    def _factorise(self, mu: float) -> bool:
        """Cholesky's factor of JᵀJ + λ + μI; False if rounding has left that matrix indefinite."""
        _damp(self._products.T, self.penalty, mu, self._factor.T)
        return dpotrf(self._factor, True, False, True)[1] == 0


@kernel
def _damp(products: Array, penalty: Array, mu: float, damped: Array) -> None:
    for i in range(len(damped)):
        source, target = products[i, i:], damped[i, i:]
        for j in range(len(target)):
            target[j] = source[j]
        damped[i, i] += penalty[i] + mu


@dataclass
class _Curve:
    model: Callable[[Array], ArrayLike]
    jacobian: Callable[[Array], ArrayLike]
    d: Array
    count: int

    def squared_error(self, w: Array) -> float:
        return float(np.sum((self.d - np.asarray(self.model(w))) ** 2))

    def blocks(self, w: Array) -> Iterator[Array]:
        jacobian, e = (
            check_array("The Jacobian", self.jacobian(w)),
            self.d - check_array("The model", self.model(w)),
        )
        if jacobian.shape != (self.count, len(w)) or e.shape != (self.count,):
            raise InputError(
                f"The model must give shape {(self.count,)}, its Jacobian {(self.count, len(w))}."
            )
        yield np.column_stack([jacobian, e])


def least_squares(
    model: Callable[[Array], ArrayLike],
    jacobian: Callable[[Array], ArrayLike],
    d: ArrayLike,
    start: ArrayLike,
    *,
    epochs: int = 1000,
    min_grad: float = 1e-7,
) -> Solver:
    """Fit any `model(w)` to the values `d` with the solver that trains networks. The result is its `w`.

    >>> t = np.arange(4.0)
    >>> fit = least_squares(lambda w: w**t, lambda w: (t * w ** (t - 1))[:, None], [1, 2, 4, 8], [1.0])
    >>> fit.w.round(6)
    array([2.])
    """
    d = check_array("d", d).reshape(-1)
    with np.errstate(all="ignore"):
        solver = Solver(
            _Curve(model, jacobian, d, len(d)), check_array("start", start).reshape(-1), Damping()
        )
        for _ in range(epochs):
            if solver.gradient_norm() < min_grad or not solver.step():
                break
    return solver
