"""Forecasters whose hidden layers have a memory. Each takes its layers from `layers/architectures.py`."""

from dataclasses import dataclass
from typing import Any

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.member import Design
from neurolab_ro.forecast.stages import Ensemble, Lags, Model, Stages, TrainingWithMemory
from neurolab_ro.layers import architectures
from neurolab_ro.layers.hidden import Hidden, HiddenLayer
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer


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

    def preset_model(self) -> Model:
        """Return the stage that holds this kind of network's layers."""
        raise NotImplementedError

    def preset_stages(self) -> Stages:
        """Return the stages that these settings stand for."""
        return Stages(
            transforms=super().preset_stages().transforms,
            features=Lags(self.y_lags, self.u_lags, self.trend),
            model=self.preset_model(),
            training=TrainingWithMemory(self.rule, self.epochs),
            ensemble=Ensemble(self.members),
        )


@dataclass(eq=False, repr=False)
class TDNN(Temporal):
    """The time-delay network, which is a multilayer perceptron whose only memory is its lags."""

    def preset_model(self) -> Model:
        return Model(architectures.time_delay(self.hidden, self.neuron, taps=None), bypass=self.bypass)


@dataclass(eq=False, repr=False)
class FIR(Temporal):
    """A perceptron whose synapses are filters. The first layer's are the lags, and the others have `taps`."""

    taps: int = 3

    def preset_model(self) -> Model:
        hidden = architectures.fir(self.hidden, self.neuron, self.taps, inputs_are_lags=True)
        output_filter = architectures.tapped_delay_line(self.taps)  # The output neurons filter too.
        return Model([*hidden, output_filter], bypass=self.bypass)


@dataclass(frozen=True)
class JordanModel(Model):
    """Jordan's layers. The trace has a unit for each lagged output, so they depend on the lags."""

    hidden: Hidden = 4
    decay: float = 0.5

    def layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        # The lagged outputs are the last of the features. If there are none, the inputs leave the trace.
        context_units = len(design.y_lags) * outputs if design.y_lags else None
        return architectures.jordan(self.hidden, self.neuron, context_units, self.decay, start="small_random")


@dataclass(eq=False, repr=False)
class Jordan(Temporal):
    """A network whose hidden neurons see a trace of the past outputs, which fades by `decay` at each step."""

    decay: float = 0.5

    def preset_model(self) -> Model:
        return JordanModel(self.hidden, self.neuron, self.bypass, self.decay)


@dataclass(eq=False, repr=False)
class Elman(Temporal):
    """A network whose hidden neurons see their own last outputs.

    >>> import numpy as np
    >>> Elman().fit(np.arange(40) % 4).forecast(4).mean.round(1)
    array([0., 1., 2., 3.])
    """

    def preset_model(self) -> Model:
        return Model(architectures.elman(self.hidden, self.neuron), bypass=self.bypass)


@dataclass(eq=False, repr=False)
class StateSpace(Elman):
    """Elman's network with linear neurons. Its state is s(t) = A·s(t − 1) + B·r(t), for the lags r."""

    hidden: Hidden = 2
    neuron: Neuron = neurons.linear


@dataclass(eq=False, repr=False)
class LSTM(Temporal):
    """A network of `hidden` cells of long short-term memory, whose gates decide what each remembers."""

    def preset_model(self) -> Model:
        _refuse_other_neurons(self)
        return Model(architectures.lstm(self.hidden), bypass=self.bypass)


@dataclass(eq=False, repr=False)
class GRU(Temporal):
    """A network of `hidden` gated recurrent units, which do an LSTM's job with fewer weights."""

    def preset_model(self) -> Model:
        _refuse_other_neurons(self)
        return Model(architectures.gru(self.hidden), bypass=self.bypass)


def _refuse_other_neurons(forecaster: Temporal) -> None:
    if forecaster.neuron != neurons.tanh:
        raise InputError(
            f"The neurons of {type(forecaster).__name__} cells are fixed. Leave neuron out, or use Elman."
        )


@dataclass(frozen=True)
class PipelinedModel(Model):
    """Haykin and Li's layers. Each module reads one lag further back, so they depend on the lags."""

    hidden: Hidden = 2
    modules: int = 3

    def layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        modules = min(check_integer("modules", self.modules), design.count_features(outputs))
        return architectures.pipelined(self.hidden, self.neuron, modules)


@dataclass(eq=False, repr=False)
class Pipelined(Temporal):
    """A chain of up to `modules` recurrent modules along the lags, all of which a linear neuron reads.

    The modules share their weights, and `hidden` is the number of neurons in each. This forecaster is trained
    once, whereas `models.PipelinedPredictor` goes on learning as a signal changes.
    """

    hidden: Hidden = 2
    modules: int = 3

    def preset_model(self) -> Model:
        return PipelinedModel(self.hidden, self.neuron, self.bypass, self.modules)
