"""Plants are the things to control. Each takes an input u(t), and one step later has the output y(t + 1).

This file has the plants in discrete time. Those with differential equations are in `continuous_plants.py`.
"""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from operator import mul
from typing import Any

import numpy as np

from neurolab_ro.control.limits import UNLIMITED, Limits, check_limits
from neurolab_ro.control.settings import CompletesSettings
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_integer,
    check_number,
    check_random_state,
    check_table,
)

NOISE_BLOCK_SIZE = 1024
"""Random numbers are drawn this many at a time, since a call to NumPy for each one would be slow."""


@dataclass(kw_only=True, eq=False)
class PlantBase(CompletesSettings):
    """What all plants share. A subclass gives its dynamics as `_start` and `_advance`.

    Each measurement has Gaussian noise with the standard deviation `noise`, drawn from `random_state`. The
    input is clipped to `limits`, and is taken to have been `rest` before the start. One step lasts for the
    time `dt`. The attribute `output` holds the true output, without the noise of measuring it.
    """

    noise: float = 0.0
    limits: Limits = UNLIMITED
    rest: float = 0.0
    dt: float = 1.0
    random_state: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.reset()

    def _complete_settings(self) -> None:
        check_number("noise", self.noise, "[0, inf)")
        check_number("dt", self.dt, "(0, inf)")
        self.limits = check_limits(self.limits)
        self.rest = check_number("rest", self.rest)

    def _start(self) -> float:
        """Go to the first state, and return its output."""
        raise NotImplementedError

    def _advance(self, u: float) -> float:
        """Apply u for one step, and return the true output that follows."""
        raise NotImplementedError

    def reset(self) -> float:
        """Start again, and return the first measurement. The noise repeats if `random_state` is a number."""
        self._rng = check_random_state(self.random_state)
        self._unused_noise: list[float] = []
        self.output = self._start()
        return self.output + self.noise * self._standard_normal()

    def _standard_normal(self) -> float:
        if not self._unused_noise:
            self._unused_noise = self._rng.standard_normal(NOISE_BLOCK_SIZE).tolist()
        return self._unused_noise.pop()

    def step(self, u: float, load: float = 0.0) -> float:
        """Apply u for one step, with the disturbance `load` added to it. Return the next measurement."""
        if not math.isfinite(u):
            raise InputError(f"The plant's input must be a finite number, not {u}.")
        low, high = self.limits
        if u < low:
            u = low
        elif u > high:
            u = high
        self.output = self._advance(u + load)
        return self.output + self.noise * self._standard_normal()

    def respond(self, u: Any) -> Array:
        """Run an experiment from rest. Row t of the result is measured just as row t of u is applied."""
        measurements = [self.reset()]
        inputs = check_table("u", u, 1)[:, 0].tolist()
        for value in inputs[:-1]:  # The effect of the last input would come after the last row.
            measurements.append(self.step(value))
        y = np.array(measurements)
        is_finite = np.isfinite(y)
        if not is_finite.all():
            raise DivergenceError(f"The plant ran away at step {is_finite.argmin()}. Use smaller inputs.")
        return y


@dataclass(eq=False)
class Plant(PlantBase):
    """A plant that is given by any Python `function(state, u)` that returns the next state.

    It starts at `state`, and its output is the state's first number. Like every plant, it also takes the
    measurement's `noise` and its `random_state`, the input's `limits` and value at `rest`, and the step `dt`.

    >>> Plant(lambda y, u: 0.5 * y + u, 0.0).respond([1, 1, 1])
    array([0. , 1. , 1.5])
    """

    function: Callable[[Any, float], Any]
    state: Any = 0.0

    def _start(self) -> float:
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
    """A plant that follows a linear difference equation, with the coefficients `a` and `b`.

        y(t) = a₁·y(t − 1) + a₂·y(t − 2) + … + b₁·u(t − delay) + b₂·u(t − delay − 1) + … + e(t)

    e is white noise with the standard deviation `process_noise`. Like every plant, it also takes the
    measurement's `noise` and its `random_state`, the input's `limits` and value at `rest`, and the step `dt`.
    """

    a: Sequence[float] = (1.5, -0.7)
    b: Sequence[float] = (0.15, 0.05)
    delay: int = 1
    process_noise: float = 0.0

    def _start(self) -> float:
        check_number("process_noise", self.process_noise, "[0, inf)")
        self._a = check_array("a", self.a).ravel().tolist()
        dead_time = [0.0] * (check_integer("delay", self.delay) - 1)
        self._b = dead_time + check_array("b", self.b).ravel().tolist()
        self._ys = [0.0] * len(self._a)
        self._us = [0.0] * len(self._b)
        return 0.0

    def _advance(self, u: float) -> float:
        self._us = [u, *self._us[:-1]]
        output_terms = map(mul, self._a, self._ys)  # These are a₁·y(t − 1), a₂·y(t − 2) and so on.
        input_terms = map(mul, self._b, self._us)
        y = sum(output_terms) + sum(input_terms)
        if self.process_noise:
            y += self.process_noise * self._standard_normal()
        self._ys = [y, *self._ys[:-1]]
        return y
