"""Things to control. Each takes an input u(t), and one step later has the output y(t + 1)."""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from operator import mul
from typing import Any, ClassVar

import numpy as np

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array, Function, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_integer,
    check_number,
    check_random_state,
    check_table,
)

Limits = tuple[float, float]
UNLIMITED: Limits = (-math.inf, math.inf)


def checked_limits(limits: Any) -> Limits:
    if np.shape(limits) != (2,) or not check_number("limits", limits[0], "[-inf, inf)") < check_number(
        "limits", limits[1], "(-inf, inf]"
    ):
        raise InputError(f"limits must be (lowest, highest), not {limits!r}.")
    return float(limits[0]), float(limits[1])


@dataclass(kw_only=True, eq=False)
class PlantBase:
    """The input starts at `rest` and is held within `limits`. Each measurement has Gaussian `noise`."""

    noise: float = 0.0
    limits: Limits = UNLIMITED
    rest: float = 0.0
    dt: float = 1.0
    random_state: Seed = 0

    def __post_init__(self) -> None:
        check_number("noise", self.noise, "[0, inf)")
        check_number("dt", self.dt, "(0, inf)")
        self.limits, self.rest = checked_limits(self.limits), check_number("rest", self.rest)
        self.reset()

    def _begin(self) -> float:
        """Go to the first state, and return its output."""
        raise NotImplementedError

    def _advance(self, u: float) -> float:
        raise NotImplementedError

    def reset(self) -> float:
        """Start again, with the same noise if `random_state` is a number. Returns the first measurement."""
        self._rng = check_random_state(self.random_state)
        self._draws: list[float] = []
        self.output = self._begin()
        """The true output, without the noise of measuring."""
        return self.output + self.noise * self._draw()

    def _draw(self) -> float:
        if not self._draws:
            self._draws = self._rng.standard_normal(1024).tolist()
        return self._draws.pop()

    def step(self, u: float, load: float = 0.0) -> float:
        """Apply u, and a disturbance `load` on top of it, for one step. Returns the next measurement."""
        if not math.isfinite(u):
            raise InputError(f"The plant's input must be a finite number, not {u}.")
        low, high = self.limits
        self.output = self._advance((low if u < low else high if u > high else u) + load)
        return self.output + self.noise * self._draw()

    def respond(self, u: Any) -> Array:
        """An experiment from rest. Row t of the result is measured just as row t of u is applied."""
        y = np.array([self.reset(), *map(self.step, check_table("u", u, 1)[:-1, 0].tolist())])
        if not np.isfinite(y).all():
            raise DivergenceError(
                f"The plant ran away at step {np.isfinite(y).argmin()}. Use smaller inputs."
            )
        return y


@dataclass(eq=False)
class Plant(PlantBase):
    """Any Python `function(state, u)` that returns the next state. The output is the state's first number.

    >>> Plant(lambda y, u: 0.5 * y + u, 0.0).respond([1, 1, 1])
    array([0. , 1. , 1.5])
    """

    function: Callable[[Any, float], Any]
    state: Any = 0.0

    def _begin(self) -> float:
        self._state = deepcopy(self.state)
        return float(check_array("state", self._state).flat[0])

    def _advance(self, u: float) -> float:
        try:
            self._state = self.function(self._state, u)
        except OverflowError:
            return math.inf
        if self._state is None:
            raise InputError("The plant's function must return the next state.")
        return float(np.ravel(self._state)[0])


@dataclass(eq=False)
class LinearPlant(PlantBase):
    """y(t) = a₁·y(t − 1) + a₂·y(t − 2) + … + b₁·u(t − delay) + b₂·u(t − delay − 1) + … + e(t)

    e is white, with the standard deviation `process_noise`.
    """

    a: Sequence[float] = (1.5, -0.7)
    b: Sequence[float] = (0.15, 0.05)
    delay: int = 1
    process_noise: float = 0.0

    def _begin(self) -> float:
        check_number("process_noise", self.process_noise, "[0, inf)")
        self._a = check_array("a", self.a).ravel().tolist()
        self._b = [0.0] * (check_integer("delay", self.delay) - 1) + check_array("b", self.b).ravel().tolist()
        self._ys, self._us = [0.0] * len(self._a), [0.0] * len(self._b)
        return 0.0

    def _advance(self, u: float) -> float:
        self._us = [u, *self._us[:-1]]
        y = sum(map(mul, self._a, self._ys)) + sum(map(mul, self._b, self._us))
        y += self.process_noise and self.process_noise * self._draw()
        self._ys = [y, *self._ys[:-1]]
        return y


@dataclass(eq=False, kw_only=True)
class _Continuous(PlantBase):
    """Two differential equations, `rates(output, other, u)`, integrated by Runge and Kutta's method."""

    start: ClassVar[tuple[float, float]]
    rates: ClassVar[Function]
    longest_step: ClassVar[float]

    def _begin(self) -> float:
        self._output, self._other = self.start
        self._pieces, self._integrate = math.ceil(self.dt / self.longest_step), _integrating(type(self).rates)
        return self._output

    def _advance(self, u: float) -> float:
        self._output, self._other = self._integrate(
            self._output, self._other, u, self.dt / self._pieces, self._pieces
        )
        return self._output


@cache
def _integrating(rates: Function) -> Function:
    def integrate(y: float, z: float, u: float, h: float, pieces: int) -> tuple[float, float]:
        for _ in range(pieces):
            y1, z1 = rates(y, z, u)
            y2, z2 = rates(y + h / 2 * y1, z + h / 2 * z1, u)
            y3, z3 = rates(y + h / 2 * y2, z + h / 2 * z2, u)
            y4, z4 = rates(y + h * y3, z + h * z3, u)
            y, z = y + h / 6 * (y1 + 2 * y2 + 2 * y3 + y4), z + h / 6 * (z1 + 2 * z2 + 2 * z3 + z4)
        return y, z

    return kernel(integrate)


@dataclass(eq=False, kw_only=True)
class Spring(_Continuous):
    """The position of a mass on a damper and a spring that stiffens: y″ + y′ + y + y³ = u."""

    limits: Limits = (-10.0, 10.0)
    dt: float = 0.2

    start, longest_step = (0.0, 0.0), 0.1

    @staticmethod
    def rates(y: float, speed: float, u: float) -> tuple[float, float]:
        return speed, u - speed - y - y**3


@dataclass(eq=False, kw_only=True)
class StirredTank(_Continuous):
    """A reactor that gives off heat. The flow of coolant, in l/min, sets the concentration, in mol/l.

    Time is in minutes. Toward 0.12 mol/l the gain rises and the tank rings (Morningred and others, 1992).
    """

    limits: Limits = (90.0, 110.0)
    rest: float = 103.41
    dt: float = 0.1

    start, longest_step = (0.1, 438.54), 0.025

    @staticmethod
    def rates(concentration: float, kelvins: float, flow: float) -> tuple[float, float]:
        reaction = 7.2e10 * concentration * np.exp(-1e4 / kelvins)
        cooling = 0.01 * flow * (1 - np.exp(-700 / flow))
        return 1 - concentration - reaction, (1 + cooling) * (350 - kelvins) + 200 * reaction


@dataclass(eq=False, kw_only=True)
class CascadedTanks(_Continuous):
    """A pump fills a tank that drains into a second, whose level is the output. Outflow goes as √level."""

    limits: Limits = (0.0, 4.0)
    rest: float = 2.0
    dt: float = 2.0

    start, longest_step = (4.0, 4.0), 1.0

    @staticmethod
    def rates(lower: float, upper: float, pump: float) -> tuple[float, float]:
        between = np.sqrt(max(upper, 0.0))
        return 0.5 * (between - np.sqrt(max(lower, 0.0))), 0.5 * (pump - between)
