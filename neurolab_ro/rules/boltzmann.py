"""Boltzmann learning makes a network, when left to itself, behave as it does when it is shown the data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Rule, Schedule, Task, check_setting
from neurolab_ro.layers.enumeration import PhaseStatistics, clamped_phase, free_phase
from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.rules.storage import pattern_data
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

EXACT_BY_DEFAULT = 16
"""Up to this many units, the sum over all states costs about as much as sampling, or less."""


class Averages(NamedTuple):
    """The averages of the units' states s in one phase. Unlike an exact sum, sampling gives no log Z."""

    correlations: Array
    """This is ⟨sᵢ·sⱼ⟩, for each pair of units."""
    means: Array
    """This is ⟨sᵢ⟩, for each unit."""


class Gradient(NamedTuple):
    """The gradient of the log-likelihood for the weights and the biases, with a report for the history."""

    weights: Array
    bias: Array
    report: Report


@dataclass(frozen=True)
class BoltzmannLearning(Rule):
    """The network learns by Hebb's rule while it is clamped to the data, and unlearns while it runs free.

        Δwᵢⱼ = η·(⟨sᵢ·sⱼ⟩clamped − ⟨sᵢ·sⱼ⟩free)      Δbᵢ = η·(⟨sᵢ⟩clamped − ⟨sᵢ⟩free)

    sᵢ is the state of unit i, and ⟨⟩ is an average at the temperature T = 1. In the clamped phase the visible
    units are held at the patterns, and in the free phase no unit is held. The difference is the gradient of
    the data's mean log-likelihood (Ackley, Hinton and Sejnowski, 1985). An epoch is one such step.

    η is the `rate`. For n units it is 4/(n·(n + 1)) by default. At that rate an exact step never lowers the
    likelihood, since the curvature is at most the number of weights and biases.

    With `exact`, the averages are sums over all states, for at most 20 units, and the loss is the
    Kullback–Leibler divergence of the network from the data. By default, up to 16 units are exact.

    Otherwise the averages are sampled from `chains` copies of the network. Each copy is annealed from the
    temperature `hottest` to 1 in `sweeps` sweeps, and then watched for as many. The loss is then the mean
    squared difference between the phases. Too few sweeps misjudge how likely the deep valleys of the energy
    are, which biases the step.

    >>> from neurolab_ro import Network, layers, train
    >>> net = Network(2, [layers.Symmetric()])
    >>> _ = train(net, BoltzmannLearning(rate=0.1), [[1, 1], [0, 0]], epochs=1)
    >>> net.layers[0].weights
    array([[0. , 0.1],
           [0.1, 0. ]])
    """

    rate: float | Schedule | None = None
    exact: bool | None = field(default=None, kw_only=True)
    chains: int = field(default=100, kw_only=True)
    sweeps: int = field(default=5, kw_only=True)
    hottest: float = field(default=4.0, kw_only=True)

    supervised = False

    def __post_init__(self) -> None:
        if self.rate is not None:
            check_setting("rate", self.rate, "[0, inf)")
        check_choice("exact", self.exact, [True, False, None])
        check_integer("chains", self.chains)
        check_integer("sweeps", self.sweeps)
        check_number("hottest", self.hottest, "[1, inf)")

    def epochs(self, task: Task) -> Epochs:
        """Take one step up the gradient of the log-likelihood in each epoch."""
        task.free()  # This raises an error if the layer is frozen.
        landscape = EnergyLandscape.from_network(task.network)
        find_gradient = self._gradient_function(landscape, task.data.x, task.rng)
        scheduler = Scheduler(task, self._with_default_rate(landscape.units), ["rate"])
        while True:
            gradient = find_gradient()
            yield gradient.report
            rate = scheduler.take(len(task.data.x), offsets=[0]).item()
            landscape.weights[...] += rate * gradient.weights
            landscape.bias[...] += rate * gradient.bias

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        return pattern_data(network, x, prefix)

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        landscape = EnergyLandscape.from_network(task.network)
        rng = np.random.default_rng(0)  # Measuring must not use up the random numbers of training.
        find_gradient = self._gradient_function(landscape, data.x, rng)
        return lambda: find_gradient().report["loss"]

    def advice(self, task: Task) -> str:
        return "the rate is too high. Lower it."

    def _with_default_rate(self, units: int) -> Rule:
        """Return this rule, with the safe rate for so many units if it has no rate."""
        if self.rate is not None:
            return self
        weights_and_biases = units * (units + 1) / 2
        return self.with_settings(rate=2 / weights_and_biases)

    def _gradient_function(
        self, landscape: EnergyLandscape, x: Array, rng: np.random.Generator
    ) -> Callable[[], Gradient]:
        """Return a function that gives the gradient for the patterns x, at the weights of the moment."""
        is_exact = self.exact
        if is_exact is None:
            is_exact = landscape.units <= EXACT_BY_DEFAULT
        if is_exact:
            patterns, counts = np.unique(x, axis=0, return_counts=True)
            return partial(_exact_gradient, landscape, patterns, counts / len(x))
        if landscape.hidden:  # The hidden units are random, so the clamped phase needs enough chains too.
            copies = math.ceil(self.chains / len(x))
            x = np.tile(x, (copies, 1))
        return partial(self._sampled_gradient, landscape, x, rng)

    def _sampled_gradient(self, landscape: EnergyLandscape, x: Array, rng: np.random.Generator) -> Gradient:
        """Estimate the gradient by Gibbs sampling, with one clamped chain for each row of x."""
        clamped = self._sample_averages(GibbsChains(landscape, x, rng).clamp(True))
        no_patterns = np.empty((self.chains, 0))
        free = self._sample_averages(GibbsChains(landscape, no_patterns, rng))
        weights, bias = _clamped_minus_free(clamped, free)
        squared_difference = float(np.sum(weights**2) + bias @ bias)
        return Gradient(weights, bias, {"loss": squared_difference / weights.size})

    def _sample_averages(self, chains: GibbsChains) -> Averages:
        """Anneal the chains down to T = 1, and then average their states over further sweeps."""
        chains.anneal(np.geomspace(self.hottest, 1, self.sweeps))
        s = chains.states
        units = chains.landscape.units
        products = np.zeros((units, units))
        sums = np.zeros(units)
        for _ in range(self.sweeps):
            chains.sweep(1.0)
            products += s.T @ s
            sums += s.sum(axis=0)
        samples = self.sweeps * len(s)
        return Averages(products / samples, sums / samples)


def _exact_gradient(landscape: EnergyLandscape, patterns: Array, probabilities: Array) -> Gradient:
    """Find the gradient by summing over all states, for distinct patterns with these probabilities."""
    clamped = clamped_phase(landscape, patterns, probabilities)
    free = free_phase(landscape)
    weights, bias = _clamped_minus_free(clamped, free)

    log_likelihood = clamped.log_z - free.log_z  # Z is a phase's partition function, Σ exp(−E).
    entropy = -float(probabilities @ np.log(probabilities))
    divergence = max(-log_likelihood - entropy, 0.0)  # Only rounding could make it negative.
    length = math.sqrt(np.sum(weights**2) / 2 + bias @ bias)  # The matrix holds each weight twice.
    return Gradient(weights, bias, {"loss": divergence, "gradient": length})


def _clamped_minus_free(clamped: Averages | PhaseStatistics, free: Averages | PhaseStatistics) -> Averages:
    """Return the difference of the phases. Its matrix has a zero diagonal, and is exactly symmetric."""
    above_diagonal = np.triu(clamped.correlations - free.correlations, 1)
    return Averages(above_diagonal + above_diagonal.T, clamped.means - free.means)
