"""Derivatives against finite differences."""

from collections.abc import Callable

import numpy as np

from neurolab_ro.utils.types import Array

STEP = 1e-6


def disagreement(
    value: Callable[[Array], float], gradient: Callable[[Array], Array], point: Array
) -> tuple[int, float, float] | None:
    """An index at which `gradient` is wrong, with what it gives and what is measured; or None.

    On a corner or a jump there is no slope to measure, so a mismatch counts only if it recurs nearby.
    """

    def compare(at: Array) -> tuple[Array, Array, Array]:
        nudges = STEP * np.eye(len(at))
        measured = np.array([value(at + nudge) - value(at - nudge) for nudge in nudges]) / (2 * STEP)
        claimed = gradient(at)
        return claimed, measured, ~np.isclose(claimed, measured, rtol=1e-4, atol=1e-7 * (1 + abs(value(at))))

    claimed, measured, wrong = compare(point)
    if wrong.any():
        nearby = point + np.random.default_rng(0).uniform(0.005, 0.02, len(point))
        wrong = wrong * (compare(nearby)[2] | ~np.isfinite(claimed))
    return next(((int(i), claimed[i], measured[i]) for i in np.flatnonzero(wrong)), None)
