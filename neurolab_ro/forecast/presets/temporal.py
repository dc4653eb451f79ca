"""Forecasters whose hidden layers have a memory. Each takes its layers from `layers/architectures.py`."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast.ensemble import choose_ensemble
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.member import Design, Member
from neurolab_ro.forecast.refit import Retrain
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.forecast.training import OpenLoopTrainer, TrainingPolicy, check_forecasting_rule
from neurolab_ro.layers import architectures
from neurolab_ro.layers.hidden import Hidden, HiddenLayer
from neurolab_ro.rules import BayesianRegularisation
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_choice, check_integer

POLICY = TrainingPolicy(
    default_rule=BayesianRegularisation(weight_decay=1e-4, per_layer=True, warm_up=12),
    user_rule_epochs=500,
    patience=50,
    stops_bayesian_rule_early=True,
    refit_epoch_divisor=2,
    shuffle=False,
    latest_rows=5000,
    always_scales_targets=True,
    corrects_linear_part=False,
)
"""These layers cannot correct the linear part, so they start slowly, and must not be pruned early."""

SMALLEST_DESIGN = Design("level", y_lags=(1,), u_lags=())
"""The layers are built once for this design before any work is done, which checks their settings."""


@dataclass(eq=False, repr=False)
class Temporal(Forecaster):
    """A forecaster in which hidden layers with a memory learn what a stable linear part leaves.

    The layers learn in open loop, on the measured series. Before a forecast, their memory is filled by the
    rows that lead up to it.

    `hidden` is a number of neurons, a layer, or a list of numbers and layers. A number stands for the usual
    layer of this kind of network, made of `neuron`. Without `bypass` there is no linear part, and the layers
    learn everything. `members` networks or more are trained, and at most that many are kept. `NARX` explains
    the other settings.
    """

    y_lags: Any = None
    u_lags: Any = None
    hidden: Hidden = 4
    neuron: Neuron = neurons.tanh
    rule: Rule | None = None
    trend: str | None = None
    bypass: bool = True
    members: int = 4
    epochs: int | None = None

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        """Return the layers between the design's features and the linear output neurons."""
        raise NotImplementedError

    def _make_search(self, has_inputs: bool) -> Search:
        check_choice("bypass", self.bypass, [True, False])
        check_integer("members", self.members)
        if self.epochs is not None:
            check_integer("epochs", self.epochs)
        check_forecasting_rule(self.rule)
        self._hidden_layers(SMALLEST_DESIGN, outputs=1)
        return Search.from_settings(self.y_lags, self.u_lags, self.trend, has_inputs)

    def _train_ensemble(
        self, split: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        trainer = OpenLoopTrainer(POLICY, self.rule, self.bypass, self.epochs, rng)
        best_designs = search.best_designs(split)
        starts = math.ceil(self.members / len(best_designs))
        designs = best_designs * starts
        trained = []
        with Progress("Trying networks", len(designs), "network") as bar:
            for design in bar.over(designs):
                hidden = self._hidden_layers(design, outputs=split.y.shape[1])
                trained.append(trainer.train(split, design, hidden))
        return choose_ensemble(split, trained, self.members), trainer.retrain


@dataclass(eq=False, repr=False)
class TDNN(Temporal):
    """The time-delay network, which is a multilayer perceptron whose only memory is its lags."""

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        return architectures.time_delay(self.hidden, self.neuron, taps=None)


@dataclass(eq=False, repr=False)
class FIR(Temporal):
    """A perceptron whose synapses are filters. The first layer's are the lags, and the others have `taps`."""

    taps: int = 3

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        hidden = architectures.fir(self.hidden, self.neuron, self.taps, inputs_are_lags=True)
        return [*hidden, architectures.tapped_delay_line(self.taps)]  # The output neurons filter too.


@dataclass(eq=False, repr=False)
class Jordan(Temporal):
    """A network whose hidden neurons see a trace of the past outputs, which fades by `decay` at each step."""

    decay: float = 0.5

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        # The lagged outputs are the last of the features. If there are none, the inputs leave the trace.
        context_units = len(design.y_lags) * outputs if design.y_lags else None
        return architectures.jordan(self.hidden, self.neuron, context_units, self.decay, start="small_random")


@dataclass(eq=False, repr=False)
class Elman(Temporal):
    """A network whose hidden neurons see their own last outputs.

    >>> Elman().fit(np.arange(40) % 4).forecast(4).mean.round(1)
    array([0., 1., 2., 3.])
    """

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        return architectures.elman(self.hidden, self.neuron)


@dataclass(eq=False, repr=False)
class StateSpace(Elman):
    """Elman's network with linear neurons. Its state is s(t) = A·s(t − 1) + B·r(t), for the lags r."""

    hidden: Hidden = 2
    neuron: Neuron = neurons.linear


@dataclass(eq=False, repr=False)
class Pipelined(Temporal):
    """A chain of up to `modules` recurrent modules along the lags, all of which a linear neuron reads.

    The modules share their weights, and `hidden` is the number of neurons in each. This forecaster is trained
    once, whereas `models.PipelinedPredictor` goes on learning as a signal changes.
    """

    hidden: Hidden = 2
    modules: int = 3

    def _hidden_layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        # Each module reads one lag further back, so there cannot be more modules than features.
        modules = min(check_integer("modules", self.modules), design.count_features(outputs))
        return architectures.pipelined(self.hidden, self.neuron, modules)
