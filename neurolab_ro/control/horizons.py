"""How far ahead a controller must aim, so that its loop with the model comes to rest.

Aiming at the first step that the input can reach cancels the plant's zeros, which may ring or be unstable.
Aiming further ahead, with the input held, cancels less and less. In the limit the input is simply set to its
final value, which every stable plant allows. This is extended-horizon control.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from neurolab_ro.control.linear import Linearised
from neurolab_ro.utils.types import Array

MAX_HORIZON = 2000
"""A plant that needs more steps than this is sampled far too quickly."""

HORIZONS_PER_STRIDE = 10
"""The search for a horizon lengthens its stride by one step for every ten steps that it has gone."""

MAX_GAIN_RATIO = 20
"""A controller's gain at high frequencies may be this many times its steady gain.

With more, an error of 5% in the model would come back round the loop larger than it started.
"""

MIN_DAMPING = 0.11
"""This is the damping ratio of a pole at −0.7. An input that is damped less is seen to ring."""

FAST_ENOUGH_POLE = 0.95
"""A pole that decays by 5% a step is quick enough, even in a loop with a quicker plant."""

SLOWEST_STABILISING_POLE = 0.99
"""A loop that decays by less than 1% a step is barely holding an unstable plant."""

SETTLING_BAND = 0.05
"""A response has settled once it stays within this share of its step. It is the usual band."""

MAX_UNDERSHOOT = 0.01
"""A step response moves the wrong way if it goes against its final value by more than this share of it."""

GAIN_REDUCTIONS = (0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)
"""An input that meets its limits acts like a lower gain, so the loop must be stable at these shares too."""


def candidate_horizons(shortest: int) -> Iterator[int]:
    """Yield the horizons to try. They grow by a step at first, and later by about a tenth."""
    horizon = shortest
    while horizon <= shortest + MAX_HORIZON:
        yield horizon
        horizon += 1 + (horizon - shortest) // HORIZONS_PER_STRIDE


def settling_time(linear: Linearised) -> int:
    """Return the number of steps after which a stable plant's step response stays within 5% of its end."""
    errors = linear.step_response(MAX_HORIZON) - linear.gain
    is_outside = np.abs(errors) > SETTLING_BAND * abs(linear.gain)
    steps_outside = np.flatnonzero(is_outside) + 1  # The response begins at step 1.
    return int(steps_outside.max(initial=0)) + 1


def has_inverse_response(linear: Linearised) -> bool:
    """Return whether a stable plant's step response clearly moves the wrong way at some time."""
    relative_response = linear.step_response(MAX_HORIZON) / linear.gain
    return bool(relative_response.min() < -MAX_UNDERSHOOT)


def inverse_feedback(linear: Linearised, horizon: int) -> Array:
    """Return K of the law u = −K·x that brings the output to zero `horizon` steps ahead, with u held."""
    return linear.free_response(horizon)[-1] / linear.step_response(horizon)[-1]


def comes_to_rest(linear: Linearised, feedback: Array) -> bool:
    """Return whether the loop of u = −K·x is damped, is not much slower than the plant, and bears limits."""
    if not np.isfinite(feedback).all():
        return False
    poles = _closed_loop_poles(linear, feedback)
    damping = _lowest_damping(poles)
    slowest_pole = np.abs(poles).max()
    if not linear.is_stable:
        return bool(damping >= MIN_DAMPING and slowest_pole <= SLOWEST_STABILISING_POLE)

    # The loop may also be half as damped as the plant itself, and half as fast.
    half_as_damped = _lowest_damping(linear.poles) / 2
    half_as_fast = np.sqrt(np.abs(linear.poles).max())
    is_damped = damping >= min(half_as_damped, MIN_DAMPING)
    is_fast_enough = slowest_pole <= max(half_as_fast, FAST_ENOUGH_POLE)
    return bool(is_damped and is_fast_enough and _is_stable_at_lower_gains(linear, feedback))


def _is_stable_at_lower_gains(linear: Linearised, feedback: Array) -> bool:
    for share in GAIN_REDUCTIONS:
        poles = _closed_loop_poles(linear, share * feedback)
        if np.abs(poles).max() >= 1:
            return False
    return True


def _closed_loop_poles(linear: Linearised, feedback: Array) -> np.ndarray:
    """Return the loop's poles. The constant offset is left out, since no feedback can move its pole."""
    without_offset = linear.closed_loop(feedback)[:-1, :-1]
    return np.linalg.eigvals(without_offset)


def _lowest_damping(poles: np.ndarray) -> float:
    """Return the lowest damping ratio. It is 1 for a pole that only decays, and negative if one grows."""
    nonzero_poles = poles[poles != 0].astype(complex)
    continuous_poles = np.log(nonzero_poles)
    damping_ratios = -np.cos(np.angle(continuous_poles))
    return float(damping_ratios.min(initial=1))


def shortest_horizon(points: Sequence[Linearised], delay: int, is_exact: bool) -> int | None:
    """Return the shortest horizon that suits all these operating points, or None if there is none.

    Unless the model `is_exact`, its step response must also have come far enough to be divided by.
    """

    def suits(linear: Linearised, horizon: int) -> bool:
        if linear.is_stable and not is_exact:
            share_of_gain = linear.step_response(horizon)[-1] / linear.gain
            if share_of_gain < 1 / MAX_GAIN_RATIO:
                return False
        return comes_to_rest(linear, inverse_feedback(linear, horizon))

    with np.errstate(all="ignore"):  # An unstable plant overflows, and that horizon is then passed over.
        for horizon in candidate_horizons(delay):
            if all(suits(linear, horizon) for linear in points):
                return horizon
    return None
