"""Tuning a PID by trials on the plant itself."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import differential_evolution

from neurolab_ro.control.loop import simulate
from neurolab_ro.control.pid import PID
from neurolab_ro.control.plants import PlantBase
from neurolab_ro.control.robustness import MOST_JITTER
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state, check_table

NUDGE = 0.05
"""A test step, and a test load, as a share of the input's range. The plant is nearly linear over it."""
HOLD = 600
"""How long the settling trial holds each level: many times the lag of a plant that is sampled sensibly."""
MOST_OFFSET = 0.002
"""The error that may stay at the end of that time, as a share of the reference's range."""
LOWEST_GAINS = np.array([-2, -3.5, -2])
HIGHEST_GAINS = np.array([2, 1, 2.5])
"""The decimal logarithms of kp, ki and kd that are searched, each times the plant's gain."""
MOST_SMOOTHING = 0.9
"""The derivative is then averaged over ten steps."""
FAILED = 1e100
"""A cost above the IAE of any loop that works."""


class _Gains(NamedTuple):
    """How far the output moves for each unit of a step of the input: soon after it, and in the end."""

    early: float
    steady: float


def tune_pid(
    plant: PlantBase,
    reference: Any,
    *,
    lead: int = 9,
    jitter: float = MOST_JITTER,
    generations: int = 30,
    random_state: Seed = 0,
) -> PID:
    """The PID with the least IAE on this plant and reference that also settles, by differential evolution.

    The IAE alone does not ensure that: it may be least for an input that jumps between its limits. If so,
    the search is repeated among the PIDs that come to rest under a load, and only if it finds none does the
    first stay. An input at rest has a standard deviation of at most the share `jitter` of its range.

    The PID may look up to `lead` further steps ahead in the reference, as the predictive controller does.
    """
    check_integer("lead", lead, 0)
    check_integer("generations", generations)
    check_number("jitter", jitter, "(0, inf)")
    wanted = check_table("reference", reference, 1)[:, 0]
    gains = _step_test(plant)
    rng = check_random_state(random_state)

    def search(cost: Callable[[PID], float], lowest: Array) -> PID:
        def controller(genes: Array) -> PID:
            kp, ki, kd = 10 ** genes[:3] / gains.early
            return PID(kp, ki, kd, float(genes[3]), round(genes[4]))

        bounds = [*zip(lowest, HIGHEST_GAINS, strict=True), (0, MOST_SMOOTHING), (-0.49, lead + 0.49)]
        with Progress("Tuning", generations, "generation") as bar, np.errstate(all="ignore"):
            best = differential_evolution(
                lambda genes: cost(controller(genes)),
                bounds,
                maxiter=generations,
                callback=lambda *_, **__: bar.advance(),
                popsize=6,
                tol=1e-3,
                polish=False,
                seed=rng,
            )
        return controller(best.x)

    def iae(pid: PID) -> float:
        try:
            return simulate(plant, pid, wanted).iae
        except DivergenceError:
            return FAILED**2

    def unrest(pid: PID) -> float:
        return _unrest(plant, pid, wanted, gains.steady, jitter)

    def iae_if_settled(pid: PID) -> float:
        excess = unrest(pid)
        return iae(pid) if excess <= 1 else FAILED * excess

    quickest = search(iae, LOWEST_GAINS)
    if unrest(quickest) <= 1:
        return quickest
    # A slow plant has a far higher gain in the end than early on, and so may need far lower gains.
    slowness = max(abs(gains.steady / gains.early), 1)
    calm = search(iae_if_settled, LOWEST_GAINS - np.log10(slowness))
    return calm if unrest(calm) <= 1 else quickest


def _step_test(plant: PlantBase) -> _Gains:
    low, high = plant.limits
    nudge = NUDGE * (high - low) if math.isfinite(high - low) else 1.0
    if plant.rest >= high:
        nudge = -nudge
    moved = plant.respond(np.full(300, plant.rest + nudge)) - plant.respond(np.full(300, plant.rest))
    steady = moved[-50:].mean()
    if not steady:
        raise InputError("The plant does not answer a step within 300 samples. Sample it more slowly.")
    early = np.abs(moved[1:30]).mean() or np.abs(moved).mean()
    return _Gains(early * np.sign(steady) / nudge, steady / nudge)  # at first a plant may move the wrong way


def _unrest(plant: PlantBase, pid: PID, reference: Array, gain: float, jitter: float) -> float:
    """Hold each end of the reference's range under a load. Above 1, too much jitter or offset stays."""
    span = np.ptp(np.r_[reference, plant.reset()])
    if not span:
        return 0.0
    low, high = plant.limits
    input_range = high - low if math.isfinite(high - low) else span / abs(gain)
    levels = np.repeat([reference.min(), reference.max()], HOLD)
    try:
        run = simulate(plant, pid, levels, load=NUDGE * input_range, preview=False)
    except DivergenceError:
        return FAILED
    shares = []
    for end in HOLD, 2 * HOLD:
        last = slice(end - HOLD // 4, end - 1)
        u = run.u[last]
        error = run.y[last] - levels[last]
        shares.append(u.std() / (jitter * input_range))
        is_within_reach = low < np.median(u) < high
        if is_within_reach:
            shares.append(abs(error.mean()) / (MOST_OFFSET * span + error.std() / 2))
    return float(max(shares))
