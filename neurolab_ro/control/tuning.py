"""Tuning a PID by trials on the plant itself, with no model."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import differential_evolution

from neurolab_ro.control.controllers.pid import PID
from neurolab_ro.control.plants import PlantBase
from neurolab_ro.control.robustness import MAX_JITTER
from neurolab_ro.control.simulation import simulate
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state, check_table

TEST_SIZE = 0.05
"""A test step and a test load have this share of the input's range. The plant is nearly linear over it."""

STEP_TEST_ROWS = 300
"""The step test lasts this long. A plant with a longer dead time is refused."""

EARLY_ROWS = 30
FINAL_ROWS = 50
"""The early gain is averaged over the first 30 rows of that test, and the steady gain over the last 50."""

HOLD_ROWS = 600
"""The settling test holds each level this long, which is many times the lag of a sensibly sampled plant."""

SETTLED_ROWS = HOLD_ROWS // 4
"""The loop must be at rest during the last quarter of that time."""

MAX_OFFSET = 0.002
"""The error that stays at rest may be this share of the reference's range."""

LOWEST_LOG_GAINS = np.array([-2, -3.5, -2])
HIGHEST_LOG_GAINS = np.array([2, 1, 2.5])
"""The decimal logarithms of kp, ki and kd are searched between these, for a plant whose early gain is 1."""

MAX_SMOOTHING = 0.9
"""With this smoothing, the derivative is averaged over about ten steps."""

ROUNDING_MARGIN = 0.49
"""The lead is searched as a real number and rounded. This margin gives the first and last an equal chance."""

POPULATION_PER_PARAMETER = 6
"""The population has this many PIDs for each parameter. More would search better, and take longer."""

COST_TOLERANCE = 1e-3
"""The search ends early when the standard deviation of the population's costs is this share of their mean."""

FAILURE_COST = 1e100
"""This cost is above the IAE of any loop that works."""


class PlantGains(NamedTuple):
    """How far the output moves for each unit of a step of the input, soon after the step and in the end."""

    early: float
    steady: float


def tune_pid(
    plant: PlantBase,
    reference: Any,
    *,
    lead: int = 9,
    jitter: float = MAX_JITTER,
    generations: int = 30,
    random_state: Seed = 0,
) -> PID:
    """Return the PID with the least IAE on this `plant` and `reference`, among those that come to rest.

    The IAE is the integral of the absolute error. It is minimised by differential evolution, for at most
    `generations` generations, with random numbers from `random_state`.

    The least IAE may belong to an input that jumps between its limits. In that case the search is repeated
    among the PIDs that come to rest under a load, and the first result stays only if none is found. An input
    is at rest if its standard deviation is at most the share `jitter` of its range.

    The PID may look up to `lead` further steps ahead in the reference, as the predictive controller does.
    """
    check_integer("lead", lead, 0)
    check_integer("generations", generations)
    check_number("jitter", jitter, "(0, inf)")
    r = check_table("reference", reference, 1)[:, 0]
    gains = _step_test(plant)
    rng = check_random_state(random_state)

    def iae(pid: PID) -> float:
        try:
            return simulate(plant, pid, r).iae
        except DivergenceError:
            return FAILURE_COST**2

    def settling_ratio(pid: PID) -> float:
        return _settling_test(plant, pid, r, gains.steady, jitter)

    def iae_if_settled(pid: PID) -> float:
        ratio = settling_ratio(pid)
        return iae(pid) if ratio <= 1 else FAILURE_COST * ratio

    quickest_pid = _search(iae, _search_bounds(LOWEST_LOG_GAINS, lead), gains.early, generations, rng)
    if settling_ratio(quickest_pid) <= 1:
        return quickest_pid

    # A slow plant has a far higher gain in the end than early on, and so may need far lower gains.
    gain_growth = max(abs(gains.steady / gains.early), 1)
    wider_bounds = _search_bounds(LOWEST_LOG_GAINS - np.log10(gain_growth), lead)
    settling_pid = _search(iae_if_settled, wider_bounds, gains.early, generations, rng)
    return settling_pid if settling_ratio(settling_pid) <= 1 else quickest_pid


def _search_bounds(lowest_log_gains: Array, max_lead: int) -> list[tuple[float, float]]:
    """Return the range of each parameter: the logarithms of kp, ki and kd, the smoothing, and the lead."""
    bounds = list(zip(lowest_log_gains, HIGHEST_LOG_GAINS, strict=True))
    bounds.append((0, MAX_SMOOTHING))
    bounds.append((-ROUNDING_MARGIN, max_lead + ROUNDING_MARGIN))
    return bounds


def _search(
    cost: Callable[[PID], float],
    bounds: list[tuple[float, float]],
    plant_gain: float,
    generations: int,
    rng: np.random.Generator,
) -> PID:
    """Return the PID with the least cost that differential evolution finds within the bounds."""

    def make_pid(parameters: Array) -> PID:
        *log_gains, smoothing, lead = parameters
        kp, ki, kd = np.power(10, log_gains) / plant_gain
        return PID(kp, ki, kd, float(smoothing), round(lead))

    with Progress("Tuning", generations, "generation") as bar, np.errstate(all="ignore"):
        result = differential_evolution(
            lambda parameters: cost(make_pid(parameters)),
            bounds,
            maxiter=generations,
            callback=lambda *_, **__: bar.advance(),
            popsize=POPULATION_PER_PARAMETER,
            tol=COST_TOLERANCE,
            polish=False,
            seed=rng,
        )
    return make_pid(result.x)


def _step_test(plant: PlantBase) -> PlantGains:
    """Measure the plant's gains, by comparing its response to a small step with its response to none."""
    low, high = plant.limits
    step = TEST_SIZE * (high - low) if math.isfinite(high - low) else 1.0
    if plant.rest >= high:
        step = -step
    with_step = plant.respond(np.full(STEP_TEST_ROWS, plant.rest + step))
    without_step = plant.respond(np.full(STEP_TEST_ROWS, plant.rest))
    response = with_step - without_step

    final_change = response[-FINAL_ROWS:].mean()
    if final_change == 0:
        raise InputError(
            f"The plant does not answer a step within {STEP_TEST_ROWS} samples. Sample it more slowly."
        )
    early_size = np.abs(response[1:EARLY_ROWS]).mean()
    if early_size == 0:  # The dead time covers all the early rows.
        early_size = np.abs(response).mean()
    early_change = early_size * np.sign(final_change)  # At first a plant may move the wrong way.
    return PlantGains(early=early_change / step, steady=final_change / step)


def _settling_test(plant: PlantBase, pid: PID, reference: Array, plant_gain: float, jitter: float) -> float:
    """Hold each end of the reference's range under a load, and measure the jitter and the offset that stay.

    Return the largest ratio of either to what is allowed, so the loop has settled if the result is at most 1.
    """
    output_range = np.ptp(np.append(reference, plant.reset()))
    if output_range == 0:
        return 0.0
    low, high = plant.limits
    input_range = high - low if math.isfinite(high - low) else output_range / abs(plant_gain)
    levels = np.repeat([reference.min(), reference.max()], HOLD_ROWS)
    try:
        run = simulate(plant, pid, levels, load=TEST_SIZE * input_range, preview=False)
    except DivergenceError:
        return FAILURE_COST

    ratios = []
    for end in (HOLD_ROWS, 2 * HOLD_ROWS):
        settled = slice(end - SETTLED_ROWS, end - 1)  # The last input already aims at the next level.
        u = run.u[settled]
        errors = run.y[settled] - levels[settled]
        ratios.append(u.std() / (jitter * input_range))
        is_saturated = not low < np.median(u) < high
        if not is_saturated:  # No controller can remove an offset while its input is at a limit.
            allowed_offset = MAX_OFFSET * output_range + errors.std() / 2
            ratios.append(abs(errors.mean()) / allowed_offset)
    return float(max(ratios))
