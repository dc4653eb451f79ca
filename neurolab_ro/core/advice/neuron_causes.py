"""The causes of a poor fit that lie in the neurons: their range, their symmetry, and their flat regions."""

from typing import NamedTuple

import numpy as np

from neurolab_ro.core.advice.evidence import TRIAL_NET_INPUTS, Evidence, LayerOfNeurons
from neurolab_ro.core.losses import binary_cross_entropy
from neurolab_ro.utils.types import Array

POOR_FIT = 0.1
"""Saturated or dead neurons are blamed only above this share of the targets' variance, since a network that
fits well may have some too."""
FLAT_SLOPE = 0.01
"""A neuron is saturated where its slope is below this share of its steepest. For tanh that is |v| > 3."""
SATURATED_SHARE = 0.8
"""A layer counts as saturated if at least this share of its neurons' responses are."""
LARGE_INPUT = 10.0
"""The first weights suit inputs between −1 and 1, and saturate the neurons for inputs beyond this."""
UNBOUNDED_OUTPUT = 1000.0
"""A neuron whose output passes this at the trial net inputs is taken to have no limit on that side."""
LIMIT_DECIMALS = 6
"""The limits of a neuron's output are rounded to so many decimals, so that 0.9999999 is reported as 1."""
EQUALITY_TOLERANCE = 1e-6
"""Two neurons count as identical if their numbers differ by less than this share."""


class OutputRange(NamedTuple):
    """The values that an output layer can give. A threshold neuron gives only `low` and `high` themselves."""

    name: str
    low: float
    high: float
    is_threshold: bool

    def nearest_to(self, targets: Array) -> Array:
        """Return, for each target, the nearest value that the layer can give."""
        if self.is_threshold:
            middle = (self.low + self.high) / 2
            return np.where(targets < middle, self.low, self.high)
        return targets.clip(self.low, self.high)

    def __str__(self) -> str:
        if self.is_threshold:
            return f"only {self.low:g} and {self.high:g}"
        return f"only values between {self.low:.3g} and {self.high:.3g}"


def unreachable_targets(evidence: Evidence) -> str | None:
    """Give advice if more than half of the error comes from targets that the output layer cannot give."""
    output_range = _output_range(evidence)
    if output_range is None:
        return None
    targets = evidence.data.d[~np.isnan(evidence.data.d)]
    unavoidable_error = np.mean((targets - output_range.nearest_to(targets)) ** 2)
    is_cause = unavoidable_error > evidence.mean_squared_error / 2
    if not is_cause:
        return None
    return (
        f"The targets run from {targets.min():.4g} to {targets.max():.4g}, outside the range of the "
        f"{output_range.name} output, which gives {output_range}. Scale the targets to that range, or use a "
        "linear output neuron."
    )


def _output_range(evidence: Evidence) -> OutputRange | None:
    """Return the values that the network's output can take, or None if they are not known."""
    position = evidence.output_layer
    if position is None:
        return None
    if evidence.wiring.places[position].layer.gives_probabilities:
        return OutputRange("softmax", low=0.0, high=1.0, is_threshold=False)
    if position not in evidence.neuron_layers:
        return None
    neuron = evidence.neuron_layers[position].neuron
    outputs = np.unique(neuron(TRIAL_NET_INPUTS))
    low = round(float(outputs[0]), LIMIT_DECIMALS)
    high = round(float(outputs[-1]), LIMIT_DECIMALS)
    if len(outputs) == 2:
        return OutputRange(neuron.name, low, high, is_threshold=True)
    if low <= -UNBOUNDED_OUTPUT:
        low = -np.inf
    if high >= UNBOUNDED_OUTPUT:
        high = np.inf
    return OutputRange(neuron.name, low, high, is_threshold=False)


def identical_neurons(evidence: Evidence) -> str | None:
    """Give advice if a hidden layer's neurons are all alike. They get equal gradients, and so stay alike."""
    for layer in evidence.learning_layers:
        if not evidence.is_hidden(layer.position) or "weights" not in layer.place.parameters:
            continue
        # Equal net inputs alone prove nothing, since an earlier part may hand this layer only zeros.
        v = evidence.signal(layer.position, "v")
        weights = layer.place.view("weights", evidence.parameters)
        if _are_alike(v.T) and _are_alike(weights):
            return (
                f"The hidden neurons of layer {layer.position} all have the same weights, as happens when "
                "they start at zero, and so they all learn the same or nothing. Start from random weights."
            )
    return None


def _are_alike(row_per_neuron: Array) -> bool:
    """Tell whether the neurons' rows are all equal. A single neuron counts only if its row is all zeros."""
    if len(row_per_neuron) == 1:
        return not row_per_neuron.any()
    return bool(np.allclose(row_per_neuron, row_per_neuron[0], rtol=EQUALITY_TOLERANCE, atol=0))


def saturated_neurons(evidence: Evidence) -> str | None:
    """Give advice if a layer's neurons sit on the flat ends of their curve, where no gradient passes."""
    if evidence.mean_squared_error < POOR_FIT * evidence.target_variance:
        return None
    largest_input = np.abs(evidence.data.x).max(initial=0)
    for layer in evidence.learning_layers:
        if not _is_saturated(evidence, layer):
            continue
        finding = (
            f"The {layer.neuron.name} neurons of layer {layer.position} are saturated, so they hardly learn"
        )
        # Large inputs are to blame only if they arrive at this layer. An earlier one may scale or drop them.
        largest_layer_input = np.abs(evidence.signal(layer.position, "x")).max(initial=0)
        if largest_input > LARGE_INPUT and largest_layer_input > LARGE_INPUT:
            return (
                f"{finding}: the inputs reach {largest_input:.4g}. Scale the inputs to about −1 to 1, and "
                "start anew."
            )
        if evidence.has_stalled:
            return f"{finding}. Start anew with scaled inputs, small weights and a lower rate."
    return None


def _is_saturated(evidence: Evidence, layer: LayerOfNeurons) -> bool:
    """Tell whether the layer has smooth S-shaped neurons, and most of their responses are on a flat end."""
    if layer.neuron.active is None or not layer.neuron.has_derivative:
        return False
    if evidence.loss == binary_cross_entropy and layer.position == evidence.output_layer:
        return False  # This loss cancels a sigmoid output's slope, so that learns even where it is flat.
    steepest_slope = np.abs(layer.neuron.derivative(TRIAL_NET_INPUTS)).max()
    slopes = np.abs(layer.neuron.derivative(evidence.signal(layer.position, "v")))
    is_flat = slopes < FLAT_SLOPE * steepest_slope
    return bool(is_flat.mean() >= SATURATED_SHARE)


def dead_neurons(evidence: Evidence) -> str | None:
    """Give advice if neurons such as relu are off for every row. They get no gradient, and never recover."""
    if evidence.mean_squared_error < POOR_FIT * evidence.target_variance:
        return None
    for layer in evidence.learning_layers:
        if layer.neuron.active is not None or not layer.neuron.has_derivative:
            continue
        slopes = layer.neuron.derivative(evidence.signal(layer.position, "v"))
        size = slopes.shape[1]
        is_alive = slopes.any(axis=0)
        dead_count = np.count_nonzero(~is_alive)
        if dead_count == size or (evidence.has_stalled and dead_count >= size / 2):
            return (
                f"In layer {layer.position}, {dead_count} of the {size} {layer.neuron.name} neurons are "
                "dead: their slope is 0 for every sample, so they cannot learn. Start anew with scaled "
                "inputs, a lower rate or more neurons, or use tanh."
            )
    return None
