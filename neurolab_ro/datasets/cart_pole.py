"""A pole hinged on a cart: the classic test of learning from failure alone."""

import math
from bisect import bisect
from dataclasses import dataclass

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_number

GRAVITY = 9.8
TRACK, TILT = 2.4, math.radians(12)
EDGES = ((-0.8, 0.8), (-0.5, 0.5), np.radians([-6, -1, 0, 1, 6]).tolist(), np.radians([-50, 50]).tolist())
BOXES = math.prod(len(edges) + 1 for edges in EDGES)


@dataclass
class CartPole:
    """Push the cart left (action 0) or right (1), to keep the pole within 12° and the cart within 2.4 m.

    The reward is −1 at failure and 0 before it (Barto, Sutton and Anderson, 1983; here without friction).
    `state` is the position, the speed, the angle and its rate of change, in SI units. With `boxes`, the
    learner sees only which of 162 regions the state is in, as a single 1 among zeros; without, the state.

    >>> cart = CartPole(boxes=False)
    >>> cart.reset()
    array([0., 0., 0., 0.])
    >>> seen, reward, over = cart.step(1)
    >>> seen.round(3), reward, over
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
        """Stand the pole upright in the middle of the track, and return what the learner sees."""
        self.state = (0.0, 0.0, 0.0, 0.0)
        return self._seen()

    def step(self, action: int) -> tuple[Array, float, bool]:
        """Push for one Euler step. Returns what is seen next, the reward, and whether the trial is over."""
        if action not in (0, 1):
            raise InputError(f"action must be 0 (push left) or 1 (push right), not {action!r}.")
        position, speed, angle, spin = self.state
        mass, half, dt = self.cart_mass + self.pole_mass, self.pole_length / 2, self.dt
        sin, cos, share = math.sin(angle), math.cos(angle), self.pole_mass / mass
        push = (self.force if action else -self.force) / mass + share * half * spin * spin * sin
        turning = (GRAVITY * sin - push * cos) / (half * (4 / 3 - share * cos * cos))
        speeding = push - share * half * turning * cos
        self.state = (position + dt * speed, speed + dt * speeding, angle + dt * spin, spin + dt * turning)
        failed = abs(self.state[0]) > TRACK or abs(self.state[2]) > TILT
        return self._seen(), -1.0 if failed else 0.0, failed

    def _seen(self) -> Array:
        if not self.boxes:
            return np.array(self.state)
        seen, box = np.zeros(BOXES), 0
        for edges, value in zip(EDGES, self.state, strict=True):
            box = box * (len(edges) + 1) + bisect(edges, value)
        seen[box] = 1.0
        return seen
