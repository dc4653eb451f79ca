"""Nonlinear plants that follow two differential equations: a spring, a reactor and a pair of tanks."""

import math
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np

from neurolab_ro.control.limits import Limits
from neurolab_ro.control.plants import PlantBase
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.types import Function

RUNGE_KUTTA_WEIGHT_SUM = 6
"""The classical Runge–Kutta method averages four slopes, with the weights 1, 2, 2 and 1."""


@dataclass(eq=False, kw_only=True)
class ContinuousPlant(PlantBase):
    """A plant with two states, the output y and one other, z. The input is constant during each step."""

    start: ClassVar[tuple[float, float]]
    """These are the first values of y and z."""
    rates: ClassVar[Function]
    """`rates(y, z, u)` returns the derivatives of y and z."""
    longest_step: ClassVar[float]
    """A step `dt` is integrated in equal substeps that are no longer than this."""

    def _start(self) -> float:
        self._y, self._z = self.start
        self._substeps = math.ceil(self.dt / self.longest_step)
        self._integrate = _compile_runge_kutta(type(self).rates)
        return self._y

    def _advance(self, u: float) -> float:
        h = self.dt / self._substeps
        self._y, self._z = self._integrate(self._y, self._z, u, h, self._substeps)
        return self._y


@cache
def _compile_runge_kutta(rates: Function) -> Function:
    """Return the classical Runge–Kutta method of the fourth order, compiled for these equations."""

    def integrate(y: float, z: float, u: float, h: float, substeps: int) -> tuple[float, float]:
        half_h = h / 2
        for _ in range(substeps):
            dy1, dz1 = rates(y, z, u)
            dy2, dz2 = rates(y + half_h * dy1, z + half_h * dz1, u)
            dy3, dz3 = rates(y + half_h * dy2, z + half_h * dz2, u)
            dy4, dz4 = rates(y + h * dy3, z + h * dz3, u)
            y += h / RUNGE_KUTTA_WEIGHT_SUM * (dy1 + 2 * dy2 + 2 * dy3 + dy4)
            z += h / RUNGE_KUTTA_WEIGHT_SUM * (dz1 + 2 * dz2 + 2 * dz3 + dz4)
        return y, z

    return kernel(integrate)


@dataclass(eq=False, kw_only=True)
class Spring(ContinuousPlant):
    """A mass on a damper and a spring that stiffens. The input is a force, and the output is the position.

        y″ + y′ + y + y³ = u

    Like every plant, it takes the measurement's `noise` and its `random_state`, the input's `limits` and
    value at `rest`, and the step `dt`.
    """

    limits: Limits = (-10.0, 10.0)
    dt: float = 0.2

    start = (0.0, 0.0)
    longest_step = 0.1

    @staticmethod
    def rates(y: float, speed: float, u: float) -> tuple[float, float]:
        """Return the speed and the acceleration."""
        acceleration = u - speed - y - y**3
        return speed, acceleration


# These constants define the stirred tank. Its contents are replaced once a minute.
FEED_CONCENTRATION = 1
"""The feed brings the reactant in at this concentration, in mol/l."""
INLET_TEMPERATURE = 350
"""The feed and the coolant both come in at this temperature, in kelvins."""
RATE_CONSTANT = 7.2e10
ACTIVATION_TEMPERATURE = 1e4
"""These are k₀, per minute, and E/R, in kelvins, in Arrhenius's law, k = k₀·exp(−E/(R·T))."""
REACTION_HEATING = 200
"""The reaction of 1 mol/l warms the tank by this many kelvins."""
COOLING_PER_LITRE = 0.01
"""A litre of coolant has this share of the heat capacity of the tank's contents."""
HEAT_TRANSFER = 700
"""This is the coil's conductance, as a flow in l/min. A far slower coolant reaches the tank's temperature."""


@dataclass(eq=False, kw_only=True)
class StirredTank(ContinuousPlant):
    """A reactor that gives off heat. The flow of coolant, in l/min, sets the concentration, in mol/l.

    Time is in minutes. Toward 0.12 mol/l the gain rises and the tank rings (Morningred and others, 1992).

    Like every plant, it takes the measurement's `noise` and its `random_state`, the input's `limits` and
    value at `rest`, and the step `dt`.
    """

    limits: Limits = (90.0, 110.0)
    rest: float = 103.41
    dt: float = 0.1

    start = (0.1, 438.54)
    longest_step = 0.025

    @staticmethod
    def rates(concentration: float, kelvins: float, flow: float) -> tuple[float, float]:
        """Return the derivatives of the concentration and of the temperature."""
        reaction = RATE_CONSTANT * concentration * np.exp(-ACTIVATION_TEMPERATURE / kelvins)
        cooling = COOLING_PER_LITRE * flow * (1 - np.exp(-HEAT_TRANSFER / flow))
        concentration_rate = FEED_CONCENTRATION - concentration - reaction
        temperature_rate = (1 + cooling) * (INLET_TEMPERATURE - kelvins) + REACTION_HEATING * reaction
        return concentration_rate, temperature_rate


TANK_AREA = 2.0
"""This is the cross-section of each cascaded tank. A level changes by the net inflow divided by it."""


@dataclass(eq=False, kw_only=True)
class CascadedTanks(ContinuousPlant):
    """A pump fills a tank that drains into a second tank, whose level is the output.

    The flow out of each tank is the square root of its level, as in Torricelli's law.

    Like every plant, it takes the measurement's `noise` and its `random_state`, the input's `limits` and
    value at `rest`, and the step `dt`.
    """

    limits: Limits = (0.0, 4.0)
    rest: float = 2.0
    dt: float = 2.0

    start = (4.0, 4.0)
    longest_step = 1.0

    @staticmethod
    def rates(lower: float, upper: float, pump: float) -> tuple[float, float]:
        """Return the derivatives of the lower and of the upper level."""
        upper_outflow = np.sqrt(max(upper, 0.0))
        lower_outflow = np.sqrt(max(lower, 0.0))
        lower_rate = (upper_outflow - lower_outflow) / TANK_AREA
        upper_rate = (pump - upper_outflow) / TANK_AREA
        return lower_rate, upper_rate
