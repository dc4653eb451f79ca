"""A copy of a trained network and of some of its rows, in which to look for the cause of a poor fit."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import binary_cross_entropy, cross_entropy, find_loss, squared
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array

SAMPLE_ROWS = 500
"""So many rows are enough to show each cause, and few enough to copy at the end of every run."""
CLEAR_IMPROVEMENT = 0.95
"""A loss is clearly better than another if it is below this share of the other."""
MIN_EPOCHS_TO_STALL = 10
"""A run of fewer epochs is too short to be called stalled."""

_MAGNITUDES = np.geomspace(1e-3, 1e6, 500)
TRIAL_NET_INPUTS = np.concatenate([-_MAGNITUDES[::-1], [0.0], _MAGNITUDES])
"""A neuron is tried at these net inputs, in rising order, to find its range and its steepest slope."""


class LayerOfNeurons(NamedTuple):
    """A layer with a built-in `forward`, whose outputs are y = f(v). `position` is in `network.layers`."""

    position: int
    place: Place
    neuron: Neuron


@dataclass
class Evidence:
    """A network as training left it, with a sample of its rows. It shares no array with the user."""

    wiring: Wiring
    parameters: Array
    data: Data
    history: History
    trained_layer: int | None
    """The only layer that learned, if the user chose one."""
    loss: Loss = squared

    def in_double_precision(self) -> Self:
        """Return the evidence with its rows as float64, in which the causes are looked for."""
        data = replace(self.data, x=np.asarray(self.data.x, float), d=np.asarray(self.data.d, float))
        return replace(self, data=data)

    @property
    def is_judged_by_squares(self) -> bool:
        """Whether the plain squared error tells how well the run did what it was asked to do.

        It does not if the rows have weights, or if the loss ignores outliers or aims at a quantile.
        """
        aims_at_the_mean = self.loss in (squared, cross_entropy, binary_cross_entropy)
        return aims_at_the_mean and len(self.data.sample_weights) == 0

    def signal(self, layer: int, name: str) -> Array:
        """Return one of a layer's signals, such as "v", with a row for each row of the sample."""
        return self._outputs_of(self.wiring.tapped(layer, name))

    def _outputs_of(self, wiring: Wiring) -> Array:
        without_targets = replace(self.data, d=np.empty((len(self.data.x), 0)))
        return make_runner(wiring, self.parameters, without_targets).outputs()

    @cached_property
    def mean_squared_error(self) -> float:
        """The network's mean squared error on the sample."""
        e = self.data.d - self._outputs_of(self.wiring)
        return float(np.nanmean(e**2))

    @cached_property
    def target_variance(self) -> float:
        """The mean squared error that always answering with the mean target would give."""
        return float(np.nanvar(self.data.d, axis=0).mean())

    @cached_property
    def has_stalled(self) -> bool:
        """Whether the run ended in a minimum, or its second half was not clearly better than its first."""
        if self.history.stop_reason in (StopReason.MIN_GRAD, StopReason.MU_MAX):
            return True
        losses = self.history.loss
        if len(losses) < MIN_EPOCHS_TO_STALL:
            return False
        half = len(losses) // 2
        earlier_best = losses[:half].min()
        gain = earlier_best - losses[half:].min()
        return bool(gain < (1 - CLEAR_IMPROVEMENT) * abs(earlier_best))  # A user's loss may be negative.

    @cached_property
    def neuron_layers(self) -> dict[int, LayerOfNeurons]:
        """The layers of neurons, by position. Nothing is known about a layer with a user's `forward`."""
        layers = {}
        for position, place in enumerate(self.wiring.places):
            neuron = getattr(place.layer, "neuron", None)
            has_a_v_for_each_output = place.layout.work.get("v") == place.layout.outputs
            if (
                isinstance(neuron, Neuron)
                and has_a_v_for_each_output
                and not overrides(place.layer, "forward")
            ):
                layers[position] = LayerOfNeurons(position, place, neuron)
        return layers

    @cached_property
    def learning_layers(self) -> list[LayerOfNeurons]:
        """The layers of neurons whose weights the run was free to change."""
        layers = []
        for layer in self.neuron_layers.values():
            is_chosen = self.trained_layer in (None, layer.position)
            if is_chosen and not layer.place.frozen:
                layers.append(layer)
        return layers

    @property
    def output_layer(self) -> int | None:
        """The position of the layer that gives the whole output, or None if several branches share that."""
        last = len(self.wiring.places) - 1
        return last if self.wiring.gives_output(last) else None

    def is_hidden(self, position: int) -> bool:
        """Tell whether this layer's outputs flow into a later layer that has weights.

        The position alone does not tell, since the next layer may lie on another branch of a `Parallel`.
        """
        is_downstream = np.zeros(self.wiring.signal_count, dtype=bool)
        is_downstream[self.wiring.places[position].signals["y"].where] = True
        for place in self.wiring.places[position + 1 :]:
            if is_downstream[place.signals["x"].where].any():
                if place.parameters:
                    return True
                is_downstream[place.signals["y"].where] = True
        return False


def collect_evidence(task: Task, rule: Rule, history: History) -> Evidence:
    """Copy what a diagnosis needs, so that the diagnosis can wait until someone reads the advice."""
    network = task.network
    loss = find_loss(rule.loss) if isinstance(rule, GradientRule) else squared
    sample = task.data.sample(SAMPLE_ROWS)
    return Evidence(network.wiring, network.parameters.astype(float), sample, copy(history), task.layer, loss)
