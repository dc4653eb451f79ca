"""The Levenberg–Marquardt solver, for any problem that gives residuals and a Jacobian.

Near the present weights w, the outputs are almost linear: y(w + Δw) ≈ y(w) + J·Δw, where J = dy/dw. The step
that best removes the errors e = d − y then solves the normal equations JᵀJ·Δw = Jᵀe. That approximation holds
only for short steps, so a damping μ is added to the diagonal. A large μ gives a short step straight downhill,
and a small μ gives the full Gauss–Newton step.

The solver has three pieces: the normal equations, a damped step, and the decision to accept that step or not.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.engine.normal_equations import NormalEquations
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_array, check_number

MIN_MU = 1e-20
"""μ never falls below this, since multiplying could not raise it again from zero."""
MAX_PENALTY = 1e12
"""A penalty this large already holds its weights at zero."""
JITTER = 1e-14
"""This share of the largest entry of JᵀJ, added to its diagonal, makes up for rounding."""
TINY = 1e-300
"""This is added to a divisor that may be zero."""


class Problem(Protocol):
    """The task of minimising Σe², where e = d − y(w), over `count` residuals."""

    count: float

    def squared_error(self, w: Array) -> float:
        """Return Σe² at w."""

    def blocks(self, w: Array) -> Iterable[Array]:
        """Yield [J | e] at w, some rows at a time. That is J = dy/dw with the errors as one more column."""


@dataclass(frozen=True)
class Damping:
    """How μ starts, falls after a good step, rises after a bad one, and where the solver gives up."""

    mu: float = 0.001
    mu_decrease: float = 0.1
    mu_increase: float = 10.0
    mu_max: float = 1e10

    def __post_init__(self) -> None:
        mu = check_number("mu", self.mu, "(0, inf)")
        check_number("mu_decrease", self.mu_decrease, "(0, 1]")
        check_number("mu_increase", self.mu_increase, "[1.01, inf)")
        check_number("mu_max", self.mu_max, f"[{mu}, inf)")


class Solver:
    """Minimises Σe² + Σλw² from `w`, one accepted step at a time.

        (JᵀJ + λ + μI)·Δw = Jᵀe − λw

    λ is `penalty`, the weight decay, which has one value for each weight and is usually zero.
    """

    def __init__(self, problem: Problem, w: Array, damping: Damping, penalty: float | Array = 0.0) -> None:
        self.problem = problem
        self.damping = damping
        self.mu = damping.mu
        self.penalty = np.zeros(len(w)) + penalty
        self.equations = NormalEquations(len(w))
        self.move_to(w)

    def move_to(self, w: Array) -> None:
        """Take w as the present weights, and form JᵀJ, Jᵀe and Σe² there."""
        self.w = w
        # In NumPy this is J.T @ J, J.T @ e and e @ e, summed over the blocks of rows.
        self.equations.form(self.problem.blocks(w))
        self.squared_error = self.equations.squared_error

    def step(self) -> bool:
        """Raise μ until a step lowers the objective, and take it. Return False if μ grows too large."""
        negative_gradient = self.negative_gradient()
        objective = self.squared_error + self._decay_term(self.w)
        while self.mu <= self.damping.mu_max:
            # In NumPy this is solve(J.T @ J + diag(penalty + mu), negative_gradient), or None if that fails.
            change = self.equations.solve(self.penalty, self.mu, negative_gradient)
            if change is not None:
                trial = self.w + change
                trial_objective = self.problem.squared_error(trial) + self._decay_term(trial)
                if trial_objective < objective:  # This is also false for NaN.
                    self.mu = max(self.mu * self.damping.mu_decrease, MIN_MU)
                    self.move_to(trial)
                    return True
            self.mu *= self.damping.mu_increase
        return False

    def negative_gradient(self) -> Array:
        """Return Jᵀe − λw, the equations' right side. It is minus the gradient of half the objective."""
        return self.equations.right_side - self.penalty * self.w

    def gradient_norm(self) -> float:
        """Return the length of the objective's gradient, divided by the number of residuals."""
        negative_gradient = self.negative_gradient()
        return 2 * math.sqrt(negative_gradient.dot(negative_gradient)) / self.problem.count

    def _decay_term(self, w: Array) -> float:
        return float(self.penalty.dot(w * w))

    def weigh_evidence(self, groups: Indices) -> float:
        """Set each group's penalty to the value that the data supports (MacKay, 1992), and return γ.

            γ = Σ (1 − λ·[(JᵀJ + λ)⁻¹]ᵢᵢ)      λ ← (γ / Σw²) · Σe² / (n − γ)

        γ is the effective number of parameters: those that the data, and not the penalty, determines.
        `groups` gives the number of each weight's group.
        """
        jitter = JITTER * self.equations.largest_curvature + MIN_MU
        variances = self.equations.inverse_diagonal(self.penalty, jitter)
        if variances is None:
            return float(len(self.w))
        determined = np.maximum(1 - (self.penalty + jitter) * variances, 0)
        gamma = float(determined.sum())
        noise_variance = self.squared_error / max(self.problem.count - gamma, 1.0)
        precisions = np.bincount(groups, determined) / (np.bincount(groups, self.w**2) + TINY)
        self.penalty = (noise_variance * precisions).clip(MIN_MU, MAX_PENALTY)[groups]
        return gamma


@dataclass
class _CurveFit:
    """A user's model and its Jacobian, as a `Problem`."""

    model: Callable[[Array], ArrayLike]
    jacobian: Callable[[Array], ArrayLike]
    d: Array
    count: float

    def squared_error(self, w: Array) -> float:
        e = self.d - np.asarray(self.model(w))
        return float(np.sum(e**2))

    def blocks(self, w: Array) -> Iterator[Array]:
        """Yield the whole of [J | e] as one block."""
        jacobian = check_array("The Jacobian", self.jacobian(w))
        e = self.d - check_array("The model", self.model(w))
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
    start = check_array("start", start).reshape(-1)
    with np.errstate(all="ignore"):
        solver = Solver(_CurveFit(model, jacobian, d, len(d)), start, Damping())
        for _ in range(epochs):
            if solver.gradient_norm() < min_grad or not solver.step():
                break
    return solver
