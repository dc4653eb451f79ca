"""A plant near one operating point, in the forms that linear control theory works with.

A polynomial here is in the delay z⁻¹, and its constant term comes first: [1, −0.5] means 1 − 0.5·z⁻¹.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.signal import lfilter

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

FREQUENCIES = np.union1d(np.geomspace(1e-4, 1, 120), np.linspace(1, np.pi, 30))
"""Designs are checked at these frequencies, in radians a step.

They reach from a time constant of 10,000 steps to the Nyquist frequency.
"""

UNIT_DELAY = np.exp(-1j * FREQUENCIES)
"""This is z⁻¹, the frequency response of a delay of one step, at each of the `FREQUENCIES`."""


def frequency_response(numerator: Array, denominator: Array) -> np.ndarray:
    """Return the ratio of two polynomials at each of the `FREQUENCIES`."""
    return polyval(UNIT_DELAY, numerator) / polyval(UNIT_DELAY, denominator)


def z_minus(matrix: Array) -> np.ndarray:
    """Return the matrix z·I − M at each of the `FREQUENCIES`, which lie along the first axis."""
    return np.eye(len(matrix)) / UNIT_DELAY[:, None, None] - matrix


def polynomial_from_poles(poles: Sequence[complex]) -> Array:
    """Return the polynomial (1 − p₁·z⁻¹)·(1 − p₂·z⁻¹)·…, provided that it is stable and real."""
    if np.ndim(poles) == 1 and (np.abs(poles) < 1).all():
        coefficients = np.atleast_1d(np.poly(poles))
        if not np.iscomplexobj(coefficients):
            return coefficients
    raise InputError(f"poles must lie inside the unit circle, complex ones in pairs, and {poles!r} do not.")


class TransferFunction(NamedTuple):
    """A ratio of polynomials in z, each with its highest power first, and the time step."""

    numerator: Array
    denominator: Array
    dt: float


@dataclass(frozen=True, eq=False)
class Linearised:
    """A linear model of a plant near one operating point.

        y(t) = Σ aₖ·y(t − k) + Σ bₖ·u(t − k) + bias,    for k = 1, 2, …

    As polynomials in the delay, this is A·y = B·u + bias. In state space, it is x(t + 1) = F·x(t) + G·u(t).
    The state x holds the outputs y(t), y(t − 1), …, then the inputs u(t − 1), u(t − 2), …, and last a
    constant offset that is added to each output.
    """

    a: Array
    b: Array
    bias: float

    @property
    def poles(self) -> np.ndarray:
        """The poles are the roots of A."""
        return np.roots(self.denominator)

    @property
    def zeros(self) -> np.ndarray:
        """The zeros are the roots of B."""
        return np.roots(self.b)

    @property
    def is_stable(self) -> bool:
        """The model is stable if all its poles lie inside the unit circle."""
        return bool(np.abs(self.poles).max(initial=0) < 1)

    @property
    def gain(self) -> float:
        """The gain is how far a stable plant's output moves in the end, when its input rises by one."""
        return float(self.b.sum() / self.denominator.sum())

    @property
    def denominator(self) -> Array:
        """This is the polynomial A = 1 − a₁·z⁻¹ − a₂·z⁻² − …"""
        return np.concatenate([[1], -self.a])

    @property
    def numerator(self) -> Array:
        """This is the polynomial B = b₁·z⁻¹ + b₂·z⁻² + …"""
        return np.concatenate([[0], self.b])

    @cached_property
    def response(self) -> np.ndarray:
        """This is the frequency response B/A at each of the `FREQUENCIES`."""
        return frequency_response(self.numerator, self.denominator)

    def step_response(self, steps: int) -> Array:
        """Return the outputs 1, 2, …, `steps` steps after the input has risen by one."""
        return lfilter(self.b, self.denominator, np.ones(steps))

    @cached_property
    def transition(self) -> Array:
        """This is the state transition matrix F."""
        order = len(self.a)
        state_size = order + len(self.b) + 1
        matrix = np.eye(state_size, k=-1)  # Most values only move one place back in time.
        # The first row gives the new output. The oldest input has no effect on it, and the offset is added.
        matrix[0] = np.concatenate([self.a, self.b[1:], [0, 1]])
        matrix[order] = 0  # The newest input comes in through G.
        matrix[-1] = 0
        matrix[-1, -1] = 1  # The offset stays as it is.
        return matrix

    @cached_property
    def input_column(self) -> Array:
        """This is the column G, by which u(t) moves the next output and enters the list of past inputs."""
        column = np.zeros(len(self.transition))
        column[0] = self.b[0]
        column[len(self.a)] = 1
        return column

    def free_response(self, steps: int) -> Array:
        """Return the rows that turn x into the outputs 1, 2, …, `steps` steps ahead, if the input stays 0."""
        rows = [self.transition[0]]
        for _ in range(steps - 1):
            rows.append(rows[-1] @ self.transition)
        return np.array(rows)

    def closed_loop(self, feedback: Array) -> Array:
        """Return the matrix F − G·K of the loop that the law u = −K·x closes, where K is `feedback`."""
        return self.transition - np.outer(self.input_column, feedback)

    def transfer_function(self, dt: float = 1.0) -> TransferFunction:
        """Return the numerator, the denominator and the time step, as python-control's `tf` takes them."""
        order = max(len(self.a), len(self.b))
        a = np.pad(self.a, (0, order - len(self.a)))
        b = np.pad(self.b, (0, order - len(self.b)))
        numerator = np.trim_zeros(b, "f")
        denominator = np.concatenate([[1], -a])
        return TransferFunction(numerator, denominator, dt)
