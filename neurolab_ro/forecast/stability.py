"""Checks that keep a network out of the ensemble if it could run away in closed loop.

The stability of the linear part is computed exactly. For hidden layers of any kind there is no such formula,
so the whole network is tried on inputs that it has never seen.
"""

from itertools import compress

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.network import Network
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.composition import linear_network
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.linear import growth_factor
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.data import Data

STRESS_ROWS = 2000
"""The stress test is made from at most this many rows of inputs. More would find slower growth, at a cost."""


def has_stable_linear_part(member: Member) -> bool:
    """Return whether the linear part lets no run explode. A member without a linear part passes too."""
    feedback_columns = member.network.outputs * len(member.y_lags)
    feedback_weights = member.linear_weights[:, -feedback_columns:]
    return growth_factor(feedback_weights, member.y_lags) == 1


def excursion(split: TimeSplit, member: Member) -> float:
    """Return the member's peak in the stress test, as a multiple of the peak that could be expected.

    That is the peak of the data, or that of a linear model in the same test if it is larger.
    """
    if not member.hidden or (_has_tanh_neurons(member) and not split.has_inputs):
        return 1.0  # Its linear part is stable, the rest is bounded, and nothing new can drive it.
    runs = split.training_runs(STRESS_ROWS, member.design.depth)
    data_peak = np.nanmax(np.abs(split.scaled.z))
    linear_peak = _peak_under_stress(split, linear_network(Features(split, member.design)), runs)
    expected_peak = max(data_peak, linear_peak)
    if expected_peak == 0:
        expected_peak = 1
    ratio = _peak_under_stress(split, member.network, runs) / expected_peak
    return float(np.nan_to_num(ratio, nan=np.inf))


def _has_tanh_neurons(member: Member) -> bool:
    """Return whether the member has one plain layer of tanh neurons, whose outputs are bounded."""
    return not member.is_composed and member.hidden_layers[0].neuron == neurons.tanh


def _peak_under_stress(split: TimeSplit, network: Network, runs: Runs) -> float:
    """Return the largest output of one long run, on the inputs amplified, reversed, negated and shuffled."""
    recorded = split.scaled.run_data(network, runs)
    u = recorded.x[:STRESS_ROWS]
    amplified_u = thresholds.STRESS_GAIN * u
    shuffled_u = np.random.default_rng(0).permutation(amplified_u)
    stress_u = np.vstack([amplified_u, amplified_u[::-1], -u, shuffled_u])
    no_targets = np.empty((len(stress_u), 0))
    one_run = Data(stress_u, no_targets, lengths=np.array([len(stress_u)]), states=recorded.states[:1])
    return np.abs(network.respond(one_run)).max()


def drop_unstable(split: TimeSplit, candidates: list[Member]) -> list[Member]:
    """Return the candidates that pass the stress test, or all of them if none does."""
    excursions = np.array([excursion(split, member) for member in candidates])
    errors = np.array([member.error for member in candidates])
    lowest_stable_error = errors[excursions <= thresholds.MAX_EXCURSION].min(initial=np.inf)
    is_clear_winner = thresholds.WINNING_MARGIN * errors < lowest_stable_error
    limits = np.where(is_clear_winner, thresholds.MAX_EXCURSION_OF_WINNER, thresholds.MAX_EXCURSION)
    stable = list(compress(candidates, excursions <= limits))
    return stable if stable else candidates


def accept_refit(split: TimeSplit, old: Member, new: Member) -> Member:
    """Return the refitted member, or the old one if the new fails the stress test and does worse in it."""
    new_excursion = excursion(split, new)
    is_stable = new_excursion <= thresholds.MAX_EXCURSION or new_excursion <= excursion(split, old)
    return new if is_stable else old


def mean_square_error(split: TimeSplit, member: Member, runs: Runs) -> float:
    """Return the member's mean square error along the runs, on the scaled series."""
    errors = split.scaled.run(member.network, runs) - split.scaled.z[runs.rows]
    return float(np.nanmean(errors**2))
