"""Forecasters whose hidden layers have a memory. Each only names its layers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurolab_ro import layers, neurons
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task, check_supervised_rule
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.ensemble import weighed
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.member import Design, Features, Member
from neurolab_ro.forecast.refit import Retrain
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import VALIDATION, TimeSplit
from neurolab_ro.forecast.training import OPEN_EPOCHS, accept_refit, drop_unstable, has_settled
from neurolab_ro.rules import BayesianRegularisation
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_choice, check_integer

MOST_ROWS, PATIENCE = 5000, 50
DEFAULT_RULE = BayesianRegularisation(weight_decay=1e-4, per_layer=True, warm_up=12)
"""These layers cannot correct the linear part, so they start slowly, and must not be pruned early."""


@dataclass(eq=False, repr=False)
class Temporal(Forecaster):
    """Hidden layers with a memory learn what a stable linear part leaves, or all of it without `bypass`.

    The settings are those of `NARX`, but `hidden` may list several layers. The layers learn in open loop, on
    the measured series. Before a forecast their memory is filled by the rows that lead up to it.
    """

    y_lags: Any = None
    u_lags: Any = None
    hidden: Any = 4
    neuron: Neuron = neurons.tanh
    rule: Rule | None = None
    trend: str | None = None
    bypass: bool = True
    members: int = 4
    epochs: int | None = None

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        """All that comes before the linear output neurons. The last inputs are the outputs `fed_back`."""
        raise NotImplementedError

    def _sizes(self) -> list[int]:
        given = self.hidden if isinstance(self.hidden, Iterable) else [self.hidden]
        if not (sizes := [check_integer("Each size in hidden", size) for size in given]):
            raise InputError("hidden is empty. Give at least one layer's size.")
        return sizes

    def _make_search(self, has_inputs: bool) -> Search:
        check_choice("bypass", self.bypass, [True, False])
        check_integer("members", self.members)
        check_integer("epochs", 1 if self.epochs is None else self.epochs)
        check_supervised_rule(self.rule)
        self._layers(self._sizes(), 1, 1)
        return Search.of(self.y_lags, self.u_lags, self.trend, has_inputs)

    def _train_ensemble(
        self, split: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        learners: dict[Network, tuple[Network, int]] = {}
        is_local = isinstance(self.rule, LocalRule)

        def trained(split: TimeSplit, design: Design, like: Member | None = None) -> Member:
            features = Features(split, design, linear=self.bypass)
            gain = np.sqrt(np.mean(features.examples(features.rows)[1] ** 2, axis=0)).clip(1e-12)
            options: dict[str, Any] = {"epochs": self.epochs or (500 if self.rule else OPEN_EPOCHS)}
            if like:
                learner, options["epochs"] = learners[like.network]
            else:
                fed_back = len(design.y_lags) * features.outputs
                stack = [
                    *self._layers(self._sizes(), len(features.basis), fed_back),
                    layers.Dense(features.outputs),
                ]
                learner = Network(len(features.basis), stack, random_state=rng)
            if self.rule is None:
                options["callbacks"] = [has_settled]
            elif not like:
                held_out = _sequences(features, learner, split.parts == VALIDATION, gain, is_local)
                options |= {"validation": held_out, "patience": PATIENCE}
            data = _sequences(features, learner, split.is_training, gain, is_local)
            # A local rule needs targets for the layer that it trains, and only the output layer has them.
            layer = len(learner.layers) - 1 if is_local else None
            task = Task(learner, data, layer, rng=rng, state=learner.learning.get("state", {}))
            history = train_task(task, self.rule or DEFAULT_RULE, **options)
            network = features.around(learner, gain)
            learners[network] = learner, (history.best_epoch or history.epochs) // 2 + 1
            if like:
                return accept_refit(split, like, replace(like, network=network))
            return Member(network, design, self._sizes()[0], split.score(network), history=history)

        designs = search.best(split)
        plans = designs * -(-self.members // len(designs))
        with Progress("Trying networks", len(plans), "network") as bar:
            pool = [trained(split, design) for design in bar.over(plans)]
        chosen = weighed(drop_unstable(split, pool), len(np.unique(split.validation_runs.rows)), self.members)
        return chosen, lambda split, member: trained(split, member.design, member)


def _sequences(features: Features, learner: Network, among: Flags, gain: Array, is_local: bool) -> Data:
    """Each experiment's latest rows up to the last of those chosen, which alone have targets.

    A local rule learns at every row that it sees, so it is given only the rows that have targets.
    """
    split, age = features.split, features.split.scaled.row_in_experiment
    scored = np.zeros(len(age), dtype=bool)
    scored[split.scaled.example_rows(among, features.design.depth)] = True
    experiments = [
        own for own in np.split(np.arange(len(age)), np.flatnonzero(age == 0)[1:]) if scored[own].any()
    ]
    if not experiments:
        raise InputError(
            f"Too few rows follow {features.design.depth} measured ones. Give more, or shorter lags."
        )
    most = max(MOST_ROWS // len(experiments), 200)
    runs = [own[own <= own[scored[own]][-1]][-most:] for own in experiments]
    if is_local:
        runs = [run[scored[run]] for run in runs]
    x, d = features.examples(rows := np.concatenate(runs))
    states = np.zeros((len(runs), len(learner.wiring.sources)))
    if not states.size:
        return Data.plain(x[scored[rows]], d[scored[rows]] / gain)
    return Data(
        x, np.where(scored[rows, None], d / gain, np.nan), np.array([len(run) for run in runs]), states
    )


@dataclass(eq=False, repr=False)
class TDNN(Temporal):
    """The time-delay network: a multilayer perceptron behind a delay line, which is its only memory."""

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        return [layers.Dense(size, self.neuron) for size in sizes]


@dataclass(eq=False, repr=False)
class FIR(Temporal):
    """A perceptron whose synapses are filters. The first layer's are the lags; the others have `taps`."""

    taps: int = 3

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        later = [layers.FIR(size, self.taps, self.neuron) for size in sizes[1:]]
        first = layers.Dense(sizes[0], self.neuron, start="small_random")
        return [first, *later, layers.DelayLine(range(check_integer("taps", self.taps)))]


@dataclass(eq=False, repr=False)
class Jordan(Temporal):
    """Hidden neurons that see a trace of the past outputs, which fades by `decay` at each step."""

    decay: float = 0.5

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        return [
            layers.Context(self.decay, fed_back or None),
            *(layers.Dense(size, self.neuron, start="small_random") for size in sizes),
        ]


@dataclass(eq=False, repr=False)
class Elman(Temporal):
    """Hidden neurons that see their own last outputs.

    >>> Elman().fit(np.arange(40) % 4).forecast(4).mean.round(1)
    array([0., 1., 2., 3.])
    """

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        return [layers.Recurrent(size, self.neuron) for size in sizes]


@dataclass(eq=False, repr=False)
class StateSpace(Elman):
    """Elman's network with linear neurons: s(t) = A·s(t − 1) + B·r(t), where r holds the lags."""

    hidden: Any = 2
    neuron: Neuron = neurons.linear


@dataclass(eq=False, repr=False)
class Pipelined(Temporal):
    """Up to `modules` recurrent modules with shared weights, along the lags. A linear neuron reads them all.

    Here it is trained once. `models.PipelinedPredictor` learns on as a signal changes.
    """

    hidden: Any = 2
    modules: int = 3

    def _layers(self, sizes: list[int], inputs: int, fed_back: int) -> list[Layer]:
        if len(sizes) > 1:
            raise InputError("A pipelined network has one layer of modules. Give hidden as one number.")
        return [
            layers.Pipelined(min(check_integer("modules", self.modules), inputs), sizes[0], 1.0, self.neuron)
        ]
