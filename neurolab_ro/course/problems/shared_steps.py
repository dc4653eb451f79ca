"""Calculations that the worked answers of several topics have in common."""

from typing import Any

import numpy as np

from neurolab_ro.course.problems.drawing import Working, require


def softmax_steps(work: Working, scores: Any, symbol: str) -> Any:
    """Write down the softmax of the scores, and return its shares. `symbol` is their letter."""
    exponentials = work.steps("n_#", np.exp(scores))
    total = work.step("S", exponentials.sum())
    return work.steps(f"{symbol}_#", exponentials / total)


def cramer_steps(work: Working, matrix: Any, right_side: Any, symbols: tuple[str, str]) -> Any:
    """Write down the solution of two equations with a symmetric matrix, and return both unknowns."""
    (first, mixed), (_, second) = matrix
    work.say(r"Cramer's rule solves the two equations. It divides by their determinant $\det$.")
    determinant = work.step(r"\det", first * second - mixed**2)
    require(determinant.value >= 1)  # Dividing by less would enlarge the errors of rounding.
    unknown_1 = work.step(symbols[0], (right_side[0] * second - mixed * right_side[1]) / determinant)
    unknown_2 = work.step(symbols[1], (first * right_side[1] - mixed * right_side[0]) / determinant)
    return np.array([unknown_1, unknown_2])


def normal_equation_steps(work: Working, rows: Any, targets: Any, damping: Any = None) -> tuple[Any, Any]:
    """Write down R = XᵀX + damping·I and c = Xᵀd for a table X of two columns, and return both."""
    products = rows.T @ rows
    diagonal = products.diagonal() if damping is None else products.diagonal() + damping
    first, second = work.steps("R_{##}", diagonal)
    mixed = work.step("R_{12} = R_{21}", products[0, 1])
    right_side = work.steps("c_#", rows.T @ targets)
    return [[first, mixed], [mixed, second]], right_side
