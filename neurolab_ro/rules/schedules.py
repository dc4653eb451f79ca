"""A schedule is a setting that changes with t, the number of samples presented so far.

Any function of t is a schedule. The three here can also be printed, compared and saved.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class InverseTime:
    """The value stays near `start` at first, and later falls as 1/t.

        η(t) = start / (1 + t/τ)

    τ is `tau`, the number of samples after which the value has halved. Darken and Moody (1990) call this
    "search, then converge".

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
    """The value goes from `start` to `end` in equal steps over so many `samples`, and then stays at `end`.

        η(t) = start + (end − start)·min(t/samples, 1)

    >>> Linear(1, 0, samples=4)(np.array([0, 1, 4, 8]))
    array([1.  , 0.75, 0.  , 0.  ])
    """

    start: float
    end: float
    samples: float

    def __post_init__(self) -> None:
        check_number("start", self.start, "[0, inf)")
        check_number("end", self.end, "[0, inf)")
        check_number("samples", self.samples, "(0, inf)")

    def __call__(self, t: Array) -> Array:
        progress = np.minimum(t / self.samples, 1)
        return self.start + (self.end - self.start) * progress


@dataclass(frozen=True)
class Exponential:
    """The value goes from `start` to `end` by equal factors over so many `samples`, and then stays at `end`.

        η(t) = start·exp(ln(end/start)·min(t/samples, 1))

    >>> Exponential(8, 1, samples=3)(np.array([0, 1, 2, 3, 9]))
    array([8., 4., 2., 1., 1.])
    """

    start: float
    end: float
    samples: float

    def __post_init__(self) -> None:
        for name in ("start", "end", "samples"):
            check_number(name, getattr(self, name), "(0, inf)")

    def __call__(self, t: Array) -> Array:
        progress = np.minimum(t / self.samples, 1)
        return self.start * np.exp(np.log(self.end / self.start) * progress)
