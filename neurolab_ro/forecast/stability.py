"""Checks that keep a network out of the ensemble if it could run away in closed loop.

The stability of the linear part is computed exactly. For hidden layers of any kind there is no such formula,
so the whole network is tried on inputs that it has never seen.
"""

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.forecast.composition import linear_network
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.linear import growth_factor
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.data import Data

STRESS_ROWS = 2000
"""The stress test is made from at most this many rows of inputs. More would find slower growth, at a cost."""
STRESS_GAIN = 1.5
"""The stress test amplifies the inputs by this factor, which takes them beyond the training range."""
MAX_EXCURSION = 2.0
"""A member with a larger excursion than this is taken to be unstable."""
MAX_EXCURSION_OF_WINNER = 20.0
"""A steep plant may really go far, so a member that is clearly the most accurate has this limit instead."""
MAX_EXCURSION_GROWTH = 1.5
"""A member that is already beyond the usual limit may go this many times as far after its refit."""
REFIT_TOLERANCE = 1.2
"""A refitted member's mean square error may be this many times the old one's, since each is an estimate."""
ROUNDING_ERROR = 1e-12
"""The error may also grow by this much, so that an exact fit still passes."""
REFIT_CHECK_ROWS = 5000
"""The one-step errors of a refit are compared on at most this many of the latest rows."""


def has_stable_linear_part(member: Member) -> bool:
    """Return whether the linear part lets no run explode. A member without a linear part passes too."""
    feedback_columns = member.network.outputs * len(member.y_lags)
    feedback_weights = member.linear_weights[:, -feedback_columns:]
    return growth_factor(feedback_weights, member.y_lags) == 1


def excursion(split: TimeSplit, member: Member) -> float:
    """Return the member's peak in the stress test, as a multiple of the peak that could be expected.

    That is the peak of the data, or that of a linear model in the same test if it is larger.
    """
    if not member.hidden:
        return 1.0
    runs = split.training_runs(STRESS_ROWS, member.design.depth)
    data_peak = np.nanmax(np.abs(split.scaled.z))
    linear_peak = _peak_under_stress(split, linear_network(Features(split, member.design)), runs)
    expected_peak = max(data_peak, linear_peak)
    if expected_peak == 0:
        expected_peak = 1
    ratio = _peak_under_stress(split, member.network, runs) / expected_peak
    return float(np.nan_to_num(ratio, nan=np.inf))


def _peak_under_stress(split: TimeSplit, network: Network, runs: Runs) -> float:
    """Return the largest output of one long run, on the inputs amplified, reversed, negated and shuffled."""
    recorded = split.scaled.run_data(network, runs)
    u = recorded.x[:STRESS_ROWS]
    amplified_u = STRESS_GAIN * u
    shuffled_u = np.random.default_rng(0).permutation(amplified_u)
    stress_u = np.vstack([amplified_u, amplified_u[::-1], -u, shuffled_u])
    no_targets = np.empty((len(stress_u), 0))
    one_run = Data(stress_u, no_targets, lengths=np.array([len(stress_u)]), states=recorded.states[:1])
    return np.abs(network.respond(one_run)).max()


def drop_unstable(split: TimeSplit, candidates: list[Member]) -> list[Member]:
    """Return the candidates that pass the stress test, or all of them if none does."""
    excursions = [excursion(split, member) for member in candidates]
    lowest_stable_error = np.inf
    for member, member_excursion in zip(candidates, excursions, strict=True):
        if member_excursion <= MAX_EXCURSION:
            lowest_stable_error = min(lowest_stable_error, member.error)

    stable = []
    for member, member_excursion in zip(candidates, excursions, strict=True):
        is_clear_winner = member.error < lowest_stable_error / 2
        limit = MAX_EXCURSION_OF_WINNER if is_clear_winner else MAX_EXCURSION
        if member_excursion <= limit:
            stable.append(member)
    return stable if stable else candidates


def accept_refit(split: TimeSplit, old: Member, new: Member) -> Member:
    """Return the refitted member, or the old one if the new is clearly less accurate or less stable.

    Single steps are compared as well as whole runs. Over a long run, a member whose hidden neurons have
    collapsed can look as good as any other, since all of them end up predicting the mean.
    """
    if not old.hidden:  # Its weights have a closed form and are kept stable, so more rows only help.
        return new
    depth = old.design.depth
    single_steps = Runs.single_steps(split.example_rows(depth)[-REFIT_CHECK_ROWS:])
    whole_runs = split.training_runs(split.horizon, depth)
    for runs in (single_steps, whole_runs):
        allowed_error = REFIT_TOLERANCE * _mean_square_error(split, old, runs) + ROUNDING_ERROR
        is_accurate = _mean_square_error(split, new, runs) <= allowed_error  # This is false for NaN.
        if not is_accurate:
            return old
    allowed_excursion = max(MAX_EXCURSION, MAX_EXCURSION_GROWTH * excursion(split, old))
    return old if excursion(split, new) > allowed_excursion else new


def _mean_square_error(split: TimeSplit, member: Member, runs: Runs) -> float:
    errors = split.scaled.run(member.network, runs) - split.scaled.z[runs.rows]
    return float(np.nanmean(errors**2))
