"""A pole hinged on a cart is the classic test of learning from failure alone."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_number

GRAVITY = 9.8
"""This is the acceleration of gravity, in m/s²."""
ROD_INERTIA = 4 / 3
"""A uniform rod of mass m and half-length l has the moment of inertia (4/3)·m·l² about its end."""
MAX_POSITION = 2.4
MAX_ANGLE = math.radians(12)
"""A trial fails when the cart is further than this from the middle, in metres, or the pole leans further."""

POSITION_EDGES = [-0.8, 0.8]
VELOCITY_EDGES = [-0.5, 0.5]
ANGLE_EDGES = [math.radians(degrees) for degrees in (-6, -1, 0, 1, 6)]
ANGULAR_VELOCITY_EDGES = [math.radians(degrees) for degrees in (-50, 50)]
"""These edges cut the four variables of the state into 3, 3, 6 and 3 intervals."""
POSITION_INTERVALS = len(POSITION_EDGES) + 1
VELOCITY_INTERVALS = len(VELOCITY_EDGES) + 1
ANGLE_INTERVALS = len(ANGLE_EDGES) + 1
ANGULAR_VELOCITY_INTERVALS = len(ANGULAR_VELOCITY_EDGES) + 1
BOX_COUNT = POSITION_INTERVALS * VELOCITY_INTERVALS * ANGLE_INTERVALS * ANGULAR_VELOCITY_INTERVALS
"""A box is one interval of each variable, so there are 162 boxes."""


class CartState(NamedTuple):
    """This is the state of the cart and the pole, in metres, radians and seconds."""

    position: float
    velocity: float
    angle: float
    angular_velocity: float


@dataclass
class CartPole:
    """Push the cart left (action 0) or right (1), to keep the pole within 12° and the cart within 2.4 m.

    The reward is −1 at failure and 0 before it. The motion is that of Barto, Sutton and Anderson (1983),
    without friction:

        a  = F/M + (m/M)·l·ω²·sin θ
        θ″ = (g·sin θ − a·cos θ) / (l·(4/3 − (m/M)·cos²θ))
        x″ = a − (m/M)·l·θ″·cos θ

    Here x is the cart's position, θ is the pole's angle from upright, and ω is θ′. F is the `force`, in
    newtons. m is the `pole_mass`, and M is that plus the `cart_mass`, in kilograms. l is half of the
    `pole_length`, in metres. Each step lasts `dt` seconds.

    `state` holds x, x′, θ and ω. With `boxes`, the learner observes only which of 162 regions the state is
    in, as a single 1 among zeros. Without, it observes the state itself.

    >>> cart = CartPole(boxes=False)
    >>> cart.reset()
    array([0., 0., 0., 0.])
    >>> observation, reward, is_over = cart.step(1)
    >>> observation.round(3), reward, is_over
    (array([ 0.   ,  0.195,  0.   , -0.293]), 0.0, False)
    """

    boxes: bool = True
    force: float = 10.0
    cart_mass: float = 1.0
    pole_mass: float = 0.1
    pole_length: float = 1.0
    dt: float = 0.02

    def __post_init__(self) -> None:
        check_choice("boxes", self.boxes, [True, False])
        for name in ("force", "cart_mass", "pole_mass", "pole_length", "dt"):
            check_number(name, getattr(self, name), "(0, inf)")
        self.reset()

    def reset(self) -> Array:
        """Stand the pole upright in the middle of the track, and return what the learner observes."""
        self.state = CartState(0.0, 0.0, 0.0, 0.0)
        return self._observe()

    def step(self, action: int) -> tuple[Array, float, bool]:
        """Push the cart for `dt` seconds, and move it by one step of Euler's method.

        Return what the learner observes next, the reward, and whether the trial is over.
        """
        if action not in (0, 1):
            raise InputError(f"action must be 0 (push left) or 1 (push right), not {action!r}.")
        position, velocity, angle, angular_velocity = self.state
        force = self.force if action == 1 else -self.force
        total_mass = self.cart_mass + self.pole_mass
        mass_ratio = self.pole_mass / total_mass
        half_length = self.pole_length / 2
        sin = math.sin(angle)
        cos = math.cos(angle)

        centrifugal_term = mass_ratio * half_length * angular_velocity * angular_velocity * sin
        a = force / total_mass + centrifugal_term
        effective_length = half_length * (ROD_INERTIA - mass_ratio * cos * cos)
        angular_acceleration = (GRAVITY * sin - a * cos) / effective_length
        acceleration = a - mass_ratio * half_length * angular_acceleration * cos

        position += self.dt * velocity
        velocity += self.dt * acceleration
        angle += self.dt * angular_velocity
        angular_velocity += self.dt * angular_acceleration
        self.state = CartState(position, velocity, angle, angular_velocity)

        has_failed = abs(position) > MAX_POSITION or abs(angle) > MAX_ANGLE
        reward = -1.0 if has_failed else 0.0
        return self._observe(), reward, has_failed

    def _observe(self) -> Array:
        """Return the state itself, or a vector with a 1 for the box that the state is in."""
        if not self.boxes:
            return np.array(self.state)
        # The four intervals are the digits of the box's number, each in a base of its own.
        position, velocity, angle, angular_velocity = self.state
        box = bisect(POSITION_EDGES, position)
        box = box * VELOCITY_INTERVALS + bisect(VELOCITY_EDGES, velocity)
        box = box * ANGLE_INTERVALS + bisect(ANGLE_EDGES, angle)
        box = box * ANGULAR_VELOCITY_INTERVALS + bisect(ANGULAR_VELOCITY_EDGES, angular_velocity)
        observation = np.zeros(BOX_COUNT)
        observation[box] = 1.0
        return observation
