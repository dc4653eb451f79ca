"""Why a trained network still fits badly, where more epochs of the same rule would not help.

Each cause is a function that looks at the network on a sample of its rows, and gives a sentence or None.
"""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.overriding import is_library_class, overrides
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import NeurolabError
from neurolab_ro.utils.types import Array

SAMPLE_ROWS = 500
"""Enough rows to show each cause, and few enough to copy at the end of every run."""
GOOD_FIT = 0.01
"""A squared error below this share of the targets' variance needs no explanation."""
POOR_FIT = 0.1
"""Above this share, the state of the hidden neurons is suspect. A good fit may have dead ones too."""
NO_FIT = 0.4
"""Above this share, a classifier has hardly learned, and its classes may need a curved boundary."""
PROGRESS = 0.95
"""A run has stalled unless its second half brought the loss below this share of the first half's best."""
FEWEST_EPOCHS = 10
"""A shorter run cannot be said to have stalled."""
FLAT_SLOPE = 0.01
"""A neuron is saturated where its slope is below this share of its steepest. For tanh that is |v| > 3."""
MOSTLY = 0.8
"""The share of a layer's responses that must be saturated for the layer to be."""
ROUNDING = 1e-12
"""A fall in a neuron's output of less than this is only rounding."""
LARGE_INPUT = 10.0
"""The first weights suit inputs between −1 and 1, and saturate the neurons for inputs beyond this."""

_MAGNITUDES = np.geomspace(1e-3, 1e6, 500)
NET_INPUTS = np.r_[-_MAGNITUDES, 0.0, _MAGNITUDES]
"""The net inputs at which a neuron is tried, to find its range and its steepest slope."""
UNBOUNDED = 1000.0
"""A neuron whose output passes this at those net inputs is taken to have no limit on that side."""


class LayerOfNeurons(NamedTuple):
    """A built-in layer whose outputs are its neuron applied to its net inputs."""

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
    layer: int | None
    """The only layer that learned, if the user chose one."""

    def signal(self, layer: int, name: str) -> Array:
        return make_runner(self.wiring.tapped(layer, name), self.parameters, self.inputs).outputs()

    @cached_property
    def inputs(self) -> Data:
        return replace(self.data, d=self.data.d[:, :0].copy())

    @cached_property
    def error(self) -> float:
        """The mean squared error on the sample."""
        return float(
            np.nanmean((self.data.d - make_runner(self.wiring, self.parameters, self.inputs).outputs()) ** 2)
        )

    @cached_property
    def variance(self) -> float:
        """The error of always answering with the mean target."""
        return float(np.nanvar(self.data.d, axis=0).mean())

    @cached_property
    def has_stalled(self) -> bool:
        if self.history.stop_reason in (StopReason.MIN_GRAD, StopReason.MU_MAX):
            return True
        losses = self.history.loss
        half = len(losses) // 2
        return len(losses) >= FEWEST_EPOCHS and losses[half:].min() > PROGRESS * losses[:half].min()

    @cached_property
    def neuron_layers(self) -> list[LayerOfNeurons]:
        found = []
        for position, place in enumerate(self.wiring.places):
            neuron = getattr(place.layer, "neuron", None)
            one_v_each = place.layout.work.get("v") == place.layout.outputs
            if isinstance(neuron, Neuron) and one_v_each and not overrides(place.layer, "forward"):
                found.append(LayerOfNeurons(position, place, neuron))
        return found

    @cached_property
    def learning_layers(self) -> list[LayerOfNeurons]:
        unfrozen = [each for each in self.neuron_layers if not each.place.frozen]
        return [each for each in unfrozen if self.layer in (None, each.position)]

    def is_hidden(self, layer: LayerOfNeurons) -> bool:
        return any(place.parameters for place in self.wiring.places[layer.position + 1 :])


def gather(wiring: Wiring, parameters: Array, data: Data, history: History, layer: int | None) -> Evidence:
    """Copy what a diagnosis needs, so that it can wait until someone asks for it."""
    return Evidence(wiring, parameters.copy(), data.sample(SAMPLE_ROWS), copy(history), layer)


def diagnose(evidence: Evidence) -> str | None:
    """The first cause of a poor fit that the evidence shows."""
    if not evidence.data.count():
        return None
    # A user's neuron may refuse the net inputs that are tried here, and the history must still print.
    with np.errstate(all="ignore"), suppress(NeurolabError):
        if not evidence.error > GOOD_FIT * evidence.variance:
            return None
        for cause in CAUSES:
            if sentence := cause(evidence):
                return sentence
    return None


def unreachable_targets(evidence: Evidence) -> str | None:
    """Most of the error is in targets that the output neuron cannot give."""
    last = len(evidence.wiring.places) - 1
    if not evidence.wiring.gives_output(last):
        return None
    if evidence.wiring.places[last].layer.gives_probabilities:
        name = "softmax"
        outputs = np.array([0.0, 0.5, 1.0])
    elif evidence.neuron_layers and evidence.neuron_layers[-1].position == last:
        name = evidence.neuron_layers[-1].neuron.name
        outputs = np.unique(evidence.neuron_layers[-1].neuron(NET_INPUTS))
    else:
        return None
    targets = evidence.data.d[~np.isnan(evidence.data.d)]
    low = round(float(outputs[0]), 6)
    high = round(float(outputs[-1]), 6)
    nearest: Array
    if len(outputs) == 2:
        nearest = np.where(targets < outputs.mean(), low, high)
        reach = f"only {low:g} and {high:g}"
    else:
        low = -np.inf if low <= -UNBOUNDED else low
        high = np.inf if high >= UNBOUNDED else high
        nearest = targets.clip(low, high)
        reach = f"only values between {low:.3g} and {high:.3g}"
    if not np.mean((targets - nearest) ** 2) > evidence.error / 2:
        return None
    return (
        f"The targets run from {targets.min():.4g} to {targets.max():.4g}, outside the range of the {name} "
        f"output, which gives {reach}. Scale the targets to that range, or use a linear output neuron."
    )


def identical_neurons(evidence: Evidence) -> str | None:
    """Hidden neurons that start alike get the same gradient, and so stay alike."""
    for layer in filter(evidence.is_hidden, evidence.learning_layers):
        v = evidence.signal(layer.position, "v")
        alike = v.shape[1] > 1 and np.allclose(v, v[:, :1], rtol=1e-6, atol=0)
        if alike or not v.any():
            return (
                f"The hidden neurons of layer {layer.position} all have the same weights, as happens when "
                "they start at zero, and so they all learn the same or nothing. Start from random weights."
            )
    return None


def saturated_neurons(evidence: Evidence) -> str | None:
    """Almost no gradient passes a neuron that sits on the flat end of its curve."""
    if evidence.error < POOR_FIT * evidence.variance:
        return None
    largest = np.abs(evidence.data.x).max(initial=0)
    for layer in evidence.learning_layers:
        if layer.neuron.active is None or layer.neuron.slope is None:
            continue
        steepest = np.abs(layer.neuron.derivative(NET_INPUTS)).max()
        slopes = np.abs(layer.neuron.derivative(evidence.signal(layer.position, "v")))
        if np.mean(slopes < FLAT_SLOPE * steepest) < MOSTLY:
            continue
        state = (
            f"The {layer.neuron.name} neurons of layer {layer.position} are saturated, so they hardly learn"
        )
        if largest > LARGE_INPUT:
            return (
                f"{state}: the inputs reach {largest:.4g}. Scale the inputs to about −1 to 1, and start anew."
            )
        if evidence.has_stalled:
            return f"{state}. Start anew with scaled inputs, small weights and a lower rate."
    return None


def dead_neurons(evidence: Evidence) -> str | None:
    """A relu that is off for every row gets no gradient, and never comes back."""
    if evidence.error < POOR_FIT * evidence.variance:
        return None
    for layer in evidence.learning_layers:
        if layer.neuron.active is not None or layer.neuron.slope is None:
            continue
        slopes = layer.neuron.derivative(evidence.signal(layer.position, "v"))
        dead = np.count_nonzero(~slopes.any(axis=0))
        size = slopes.shape[1]
        if dead == size or (evidence.has_stalled and dead >= size / 2):
            return (
                f"In layer {layer.position}, {dead} of the {size} {layer.neuron.name} neurons are dead: "
                "their slope is 0 for every sample, so they cannot learn. Start anew with scaled inputs, a "
                "lower rate or more neurons, or use tanh."
            )
    return None


def linear_network(evidence: Evidence) -> str | None:
    """A stack of linear layers is one linear map, and no such map fits much better."""
    if not _is_linear(evidence, len(evidence.wiring.places)):
        return None
    least = _least_error(_with_ones(evidence.data.x), evidence.data.d)
    if least < (0.5 if evidence.has_stalled else PROGRESS) * evidence.error:
        return None
    return (
        "All the layers are linear, so the network is one linear map however many it has, and no linear map "
        "fits much better. If the relation is curved, use a hidden layer of nonlinear neurons, such as tanh."
    )


def inseparable_classes(evidence: Evidence) -> str | None:
    """Without a nonlinear hidden layer the boundary between two classes is a plane."""
    if not _is_stalled_plane(evidence) or evidence.error < NO_FIT * evidence.variance:
        return None
    if _separates_classes(evidence, _with_ones(evidence.data.x)):
        return None
    return (
        "The classes are not linearly separable, and a network without a nonlinear hidden layer can only cut "
        "them apart by a plane. Use a hidden layer of nonlinear neurons, such as tanh, with a gradient rule."
    )


def missing_bias(evidence: Evidence) -> str | None:
    """Without a bias, a linear map or a boundary between classes must pass through the origin."""
    places = evidence.wiring.places
    if any(place.view("bias", evidence.parameters).size for place in places if "bias" in place.parameters):
        return None
    x = evidence.data.x
    largest = np.abs(x).max(axis=0)
    without_bias = x / np.where(largest > 0, largest, 1)
    with_bias = _with_ones(x)
    if _is_linear(evidence, len(places)):
        d = evidence.data.d
        attainable = _least_error(without_bias, d)
        is_cause = attainable > evidence.error / 2 and _least_error(with_bias, d) < attainable / 2
    elif _is_stalled_plane(evidence):
        is_cause = _separates_classes(evidence, with_bias) and not _separates_classes(evidence, without_bias)
    else:
        return None
    if not is_cause:
        return None
    return (
        "No layer has a bias, so the network's line or plane must pass through the origin, and these targets "
        "need one that does not. Make the layers with bias=True."
    )


def _least_error(design: Array, d: Array) -> float:
    """The mean squared error of the best linear map."""
    residuals = d - design @ np.linalg.lstsq(design, d)[0]
    return float(np.mean(residuals**2))


def _is_stalled_plane(evidence: Evidence) -> bool:
    """Whether the network is a classifier that can only draw planes, and has stopped improving."""
    places = evidence.wiring.places
    deciding = len(places) - 1
    if not (places[deciding].layer.gives_probabilities or _is_plain(evidence, deciding)):
        return False
    return _is_linear(evidence, deciding) and evidence.has_stalled and len(np.unique(evidence.data.d)) == 2


def _separates_classes(evidence: Evidence, design: Array) -> bool:
    """Whether planes in the columns of `design` can put every row on the side of its class."""
    sides = np.where(evidence.data.d == evidence.data.d.max(), 1.0, -1.0)
    if evidence.wiring.places[-1].layer.gives_probabilities:  # a softmax has a plane for each pair of classes
        sides = np.column_stack([(one - other) / 2 for one, other in combinations(sides.T, 2)])
    return all(_is_separable(design[side != 0], side[side != 0]) for side in sides.T if side.any())


def _is_plain(evidence: Evidence, position: int) -> bool:
    """Whether a layer is a built-in one that applies a monotonic neuron to weighted sums of its inputs."""
    for layer in evidence.neuron_layers:
        if layer.position == position and is_library_class(type(layer.place.layer)):
            return bool((np.diff(layer.neuron(np.sort(NET_INPUTS))) >= -ROUNDING).all())
    return False


def _is_linear(evidence: Evidence, depth: int) -> bool:
    """Whether the first `depth` layers are all linear, in a network without memory."""
    linear = [
        layer
        for layer in evidence.neuron_layers
        if layer.position < depth and np.array_equal(layer.neuron(NET_INPUTS), NET_INPUTS)
    ]
    return len(linear) == depth and not len(evidence.wiring.sources)


def _with_ones(x: Array) -> Array:
    """The inputs, standardised, and the bias's column of ones."""
    spread = x.std(axis=0)
    return np.column_stack([(x - x.mean(axis=0)) / np.where(spread > 0, spread, 1), np.ones(len(x))])


def _is_separable(design: Array, side: Array) -> bool:
    """Whether some w gives side·(design·w) ≥ 1 in every row, which is a linear programme."""
    from scipy.optimize import linprog

    infeasible = 2
    constraints = -side[:, None] * design
    answer = linprog(np.zeros(design.shape[1]), constraints, -np.ones(len(side)), bounds=(None, None))
    return answer.status != infeasible


CAUSES = (
    unreachable_targets,
    identical_neurons,
    saturated_neurons,
    dead_neurons,
    missing_bias,
    linear_network,
    inseparable_classes,
)
