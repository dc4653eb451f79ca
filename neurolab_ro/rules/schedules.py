"""Settings that change with t, the number of samples presented so far.

Any function of t is a schedule. These can also be printed, compared and saved.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class InverseTime:
    """Search, then converge: half of `start` at t = τ, and then falling as 1/t (Darken and Moody, 1990).

        η(t) = start / (1 + t/τ)

    >>> InverseTime(0.1, tau=100)(100)
    0.05
    """

    start: float
    tau: float

    def __post_init__(self) -> None:
        check_number("start", self.start, "[0, inf)")
        check_number("tau", self.tau, "(0, inf)")

    def __call__(self, t: Array) -> Array:
        return self.start / (1 + t / self.tau)


@dataclass(frozen=True)
class Linear:
    """From `start` to `end` in equal steps over `samples`, and then `end`."""

    start: float
    end: float
    samples: float

    def __post_init__(self) -> None:
        check_number("start", self.start, "[0, inf)")
        check_number("end", self.end, "[0, inf)")
        check_number("samples", self.samples, "(0, inf)")

    def __call__(self, t: Array) -> Array:
        return self.start + (self.end - self.start) * np.minimum(t / self.samples, 1)


@dataclass(frozen=True)
class Exponential:
    """From `start` to `end` by a constant factor over `samples`, and then `end`."""

    start: float
    end: float
    samples: float

    def __post_init__(self) -> None:
        for name in ("start", "end", "samples"):
            check_number(name, getattr(self, name), "(0, inf)")

    def __call__(self, t: Array) -> Array:
        return self.start * np.exp(np.log(self.end / self.start) * np.minimum(t / self.samples, 1))
