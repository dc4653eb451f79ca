"""Boltzmann learning: make the network, left to itself, behave as it does when it is shown the data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.rule import Epochs, Report, Schedule, Task, check_setting
from neurolab_ro.layers.enumeration import clamped_phase, free_phase
from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.rules.storage import PatternRule
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

EXACT_BY_DEFAULT = 16
"""Up to this many units, the sum over all states costs about as much as sampling, or less."""

Gradient = Callable[[], tuple[Array, Array, Report]]


@dataclass(frozen=True)
class BoltzmannLearning(PatternRule):
    """Hebbian learning while the visible units are clamped to the data, and unlearning while all run free.

        Δwᵢⱼ = η·(⟨sᵢ·sⱼ⟩clamped − ⟨sᵢ·sⱼ⟩free)      Δbᵢ = η·(⟨sᵢ⟩clamped − ⟨sᵢ⟩free)

    This is the gradient of the data's mean log-likelihood at T = 1 (Ackley, Hinton and Sejnowski, 1985).
    An epoch is one such step. η is `rate`. For n units it is 4/(n·(n + 1)) by default, at which an exact
    step never lowers the likelihood: the curvature is at most the number of weights and biases.

    With `exact`, the averages are sums over all states, for at most 20 units, and the loss is the
    Kullback–Leibler divergence of the network from the data. Otherwise `chains` copies of the network are
    annealed from the temperature `hottest` to 1 in `sweeps` sweeps and then watched for as many, and the
    loss is the mean squared difference between the phases. Few sweeps misjudge the shares of deep valleys,
    which biases the step. By default up to 16 units are exact.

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

    def __post_init__(self) -> None:
        if self.rate is not None:
            check_setting("rate", self.rate, "[0, inf)")
        check_choice("exact", self.exact, [True, False, None])
        check_integer("chains", self.chains)
        check_integer("sweeps", self.sweeps)
        check_number("hottest", self.hottest, "[1, inf)")

    def epochs(self, task: Task) -> Epochs:
        task.free()
        landscape, gradient = EnergyLandscape.from_network(task.network), self._gradient(task, task.data)
        safe = 4 / (landscape.units * (landscape.units + 1))
        clock = Scheduler(task, self.with_settings(rate=safe) if self.rate is None else self, ["rate"])
        while True:
            pairs, means, report = gradient()
            yield report
            rate = clock.take(len(task.data.x), [0])[0, 0]
            landscape.weights[...] += rate * pairs
            landscape.bias[...] += rate * means

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        gradient = self._gradient(replace(task, rng=np.random.default_rng(0)), data)
        return lambda: gradient()[2]["loss"]

    def advice(self, task: Task) -> str:
        return "the rate is too high. Lower it."

    def _gradient(self, task: Task, data: Data) -> Gradient:
        """A function that gives clamped minus free, for pairs and for units, at the current weights."""
        landscape = EnergyLandscape.from_network(task.network)
        if landscape.units <= EXACT_BY_DEFAULT if self.exact is None else self.exact:
            return _enumerated(landscape, data.x)
        shown = np.tile(data.x, (-(-self.chains // len(data.x)) if landscape.hidden else 1, 1))

        def sampled() -> tuple[Array, Array, Report]:
            clamped = self._watch(GibbsChains(landscape, shown, task.rng).clamp(True))
            free = self._watch(GibbsChains(landscape, np.empty((self.chains, 0)), task.rng))
            pairs, means = _difference(clamped[0], free[0]), clamped[1] - free[1]
            return pairs, means, {"loss": float(np.sum(pairs**2) + means @ means) / pairs.size}

        return sampled

    def _watch(self, chains: GibbsChains) -> tuple[Array, Array]:
        """⟨s·sᵀ⟩ and ⟨s⟩ at T = 1, after annealing."""
        chains.anneal(np.geomspace(self.hottest, 1, self.sweeps))
        s, units = chains.states, chains.landscape.units
        pairs, means = np.zeros((units, units)), np.zeros(units)
        for _ in range(self.sweeps):
            chains.sweep(1.0)
            pairs += s.T @ s
            means += s.sum(axis=0)
        return pairs / (self.sweeps * len(s)), means / (self.sweeps * len(s))


def _enumerated(landscape: EnergyLandscape, x: Array) -> Gradient:
    patterns, counts = np.unique(x, axis=0, return_counts=True)
    shares = counts / len(x)
    entropy = -float(shares @ np.log(shares))

    def gradient() -> tuple[Array, Array, Report]:
        clamped, free = clamped_phase(landscape, patterns, shares), free_phase(landscape)
        pairs, means = _difference(clamped[0], free[0]), clamped[1] - free[1]
        log_likelihood, norm = clamped[2] - free[2], float(np.sqrt(np.sum(pairs**2) / 2 + means @ means))
        return pairs, means, {"loss": max(-log_likelihood - entropy, 0.0), "gradient": norm}

    return gradient


def _difference(clamped: Array, free: Array) -> Array:
    """clamped − free, with a zero diagonal and symmetric to the last bit."""
    upper = np.triu(clamped - free, 1)
    return upper + upper.T
