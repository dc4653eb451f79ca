"""How far ahead a controller must look, so that its loop with the model itself comes to rest.

Aiming at the first step that the input can reach cancels the plant's zeros, which may ring or be unstable.
Aiming further, with the input held, cancels less and less. In the limit the input is simply set to its final
value, which every stable plant allows. This is extended-horizon control.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from neurolab_ro.control.linear import Linearised
from neurolab_ro.utils.types import Array

LONGEST_HORIZON = 2000
"""A plant that needs more steps than this is sampled far too quickly."""
MOST_GAIN = 20
"""A controller's quick gain may be this many times its steady one. More would amplify a 5% error of the
model beyond its cause."""
LEAST_DAMPING = 0.11
"""The damping ratio of a pole at −0.7. An input that is damped less is seen to ring."""
SLOW_POLE = 0.95
"""A pole that fades by 5% a step is quick enough, even in a loop with a quicker plant."""
SETTLED = 0.05
"""The usual band of a settling time."""
SLOWEST_POLE = 0.99
"""A loop with an unstable plant that fades by less than 1% a step is barely holding it."""
GAIN_SHARES = (0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)
"""An input that meets its limits acts like a lower gain, so the loop must be stable at these too."""


def horizons(shortest: int) -> Iterator[int]:
    """The horizons to try, each a step or a tenth longer than the last."""
    horizon = shortest
    while horizon <= shortest + LONGEST_HORIZON:
        yield horizon
        horizon += 1 + (horizon - shortest) // 10


def settling_time(linear: Linearised) -> int:
    """The number of steps after which a stable plant's step response stays within 5% of its end."""
    error = linear.step_response(LONGEST_HORIZON) - linear.gain
    outside = np.flatnonzero(np.abs(error) > SETTLED * abs(linear.gain))
    return int(outside.max(initial=-1)) + 2


def moves_the_wrong_way(linear: Linearised) -> bool:
    """Whether a stable plant's step response goes clearly against its end at some time."""
    return bool(np.min(linear.step_response(LONGEST_HORIZON) / linear.gain) < -SETTLED / 5)


def inverse_feedback(linear: Linearised, horizon: int) -> Array:
    """K of the law u = −K·x that brings the output to zero `horizon` steps ahead, with the input held."""
    return linear.free_response(horizon)[-1] / linear.step_response(horizon)[-1]


def comes_to_rest(linear: Linearised, feedback: Array) -> bool:
    """Whether the loop of u = −K·x is damped, is not much slower than the plant, and can bear limits."""

    def poles(share: float) -> np.ndarray:
        return np.linalg.eigvals(linear.closed_loop(share * feedback)[:-1, :-1])

    if not np.isfinite(feedback).all():
        return False
    closed = poles(1)
    if not linear.is_stable:
        return bool(_least_damping(closed) >= LEAST_DAMPING and np.abs(closed).max() <= SLOWEST_POLE)
    half_as_fast = np.sqrt(np.abs(linear.poles).max())
    half_as_damped = _least_damping(linear.poles) / 2
    return bool(
        _least_damping(closed) >= min(half_as_damped, LEAST_DAMPING)
        and np.abs(closed).max() <= max(half_as_fast, SLOW_POLE)
        and all(np.abs(poles(share)).max() < 1 for share in GAIN_SHARES)
    )


def _least_damping(poles: np.ndarray) -> float:
    """The lowest damping ratio. It is 1 for a pole that only fades, and negative for one that grows."""
    continuous = np.log(poles[poles != 0].astype(complex))
    return float(np.min(-np.cos(np.angle(continuous)), initial=1))


def shortest_horizon(points: Sequence[Linearised], delay: int, is_exact: bool) -> int | None:
    """The shortest horizon that suits all these operating points, or None if there is none."""

    def suits(linear: Linearised, horizon: int) -> bool:
        if linear.is_stable and not is_exact:
            share_of_gain = linear.step_response(horizon)[-1] / linear.gain
            if share_of_gain < 1 / MOST_GAIN:
                return False
        return comes_to_rest(linear, inverse_feedback(linear, horizon))

    with np.errstate(all="ignore"):  # an unstable plant overflows, and that horizon is then passed over
        for horizon in horizons(delay):
            if all(suits(linear, horizon) for linear in points):
                return horizon
    return None
