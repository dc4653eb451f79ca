"""A plant near one operating point, in the forms that linear control theory works with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.signal import lfilter

from neurolab_ro.utils.types import Array

FREQUENCIES = np.union1d(np.geomspace(1e-4, 1, 120), np.linspace(1, np.pi, 30))
"""In radians a step. They reach from a time constant of 10,000 steps to the Nyquist frequency."""
UNIT_DELAY = np.exp(-1j * FREQUENCIES)
"""The frequency response of a delay of one step."""


def frequency_response(numerator: Array, denominator: Array) -> np.ndarray:
    """The ratio of two polynomials in the delay, at each of the `FREQUENCIES`."""
    return polyval(UNIT_DELAY, numerator) / polyval(UNIT_DELAY, denominator)


@dataclass(frozen=True, eq=False)
class Linearised:
    """y(t) = Σ aₖ·y(t − k) + Σ bₖ·u(t − k) + bias, for k = 1, 2, …, near one operating point.

    As polynomials in the delay, A·y = B·u + bias. In state space, x(t + 1) = F·x(t) + G·u(t), where x holds
    the outputs up to now, the inputs before now, and last a constant offset that adds to the bias.
    """

    a: Array
    b: Array
    bias: float

    @property
    def poles(self) -> np.ndarray:
        return np.roots(self.denominator)

    @property
    def zeros(self) -> np.ndarray:
        return np.roots(self.b)

    @property
    def is_stable(self) -> bool:
        return bool(np.abs(self.poles).max(initial=0) < 1)

    @property
    def gain(self) -> float:
        """How far a stable plant's output moves in the end, when its input rises by one."""
        return float(self.b.sum() / self.denominator.sum())

    @property
    def denominator(self) -> Array:
        """A, as a polynomial in the delay."""
        return np.concatenate([[1], -self.a])

    @property
    def numerator(self) -> Array:
        """B, as a polynomial in the delay."""
        return np.concatenate([[0], self.b])

    @cached_property
    def response(self) -> np.ndarray:
        """B/A at each of the `FREQUENCIES`."""
        return frequency_response(self.numerator, self.denominator)

    def step_response(self, steps: int) -> Array:
        """The outputs 1, 2, …, `steps` steps after the input has risen by one."""
        return lfilter(self.b, self.denominator, np.ones(steps))

    @cached_property
    def transition(self) -> Array:
        """The matrix F."""
        order = len(self.a)
        matrix = np.eye(order + len(self.b) + 1, k=-1)
        matrix[0] = np.r_[self.a, self.b[1:], 0, 1]
        matrix[order] = 0
        matrix[-1] = 0
        matrix[-1, -1] = 1
        return matrix

    @cached_property
    def input_column(self) -> Array:
        """The column G."""
        column = np.zeros(len(self.transition))
        column[0] = self.b[0]
        column[len(self.a)] = 1
        return column

    def free_response(self, steps: int) -> Array:
        """The rows that turn x into the outputs 1, 2, …, `steps` steps ahead, if the input is 0 from now."""
        rows = [self.transition[0]]
        for _ in range(steps - 1):
            rows.append(rows[-1] @ self.transition)
        return np.array(rows)

    def closed_loop(self, feedback: Array) -> Array:
        """The matrix F − G·K of the loop that the law u = −K·x closes, where K is `feedback`."""
        return self.transition - np.outer(self.input_column, feedback)

    def transfer_function(self, dt: float = 1.0) -> tuple[Array, Array, float]:
        """The numerator, the denominator and the time step: `control.tf(*…)` takes them as they are."""
        order = max(len(self.a), len(self.b))
        numerator, denominator = (np.pad(c, (0, order - len(c))) for c in (self.b, self.a))
        return np.trim_zeros(numerator, "f"), np.r_[1, -denominator], dt
