"""The targets of a classifier: class numbers become rows of probabilities, and those are checked."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.engine.layer_functions import has_only_equations
from neurolab_ro.utils.data import Data, is_several
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array

PROBABILITY_TOLERANCE = 1e-5
"""Targets count as probabilities if each row's sum is this near to 1, which allows for float32."""
TRIAL_ROWS = 64
"""The outputs for so many rows are enough to show that a network does not give probabilities."""
EXTREME_NET_INPUTS = (-30.0, 30.0)
"""A neuron whose outputs are probabilities keeps them between 0 and 1 even here."""


def one_hot_if_labels(network: Network, x: Any, d: Any, prefix: str) -> Any:
    """Return the targets with a 1 in the place of each class, if they were given as the classes' numbers."""
    if d is None:
        return d
    classes = network.output_shape[-1]
    if is_several(d):
        if all(np.shape(sequence)[-1:] == (classes,) and np.ndim(sequence) > 1 for sequence in d):
            return d
        are_labels = is_several(x) and [len(sequence) for sequence in d] == [len(sequence) for sequence in x]
        return [_one_hot(network, np.asarray(sequence), prefix) for sequence in d] if are_labels else d
    try:
        labels = np.asarray(d)
    except ValueError:  # The rows differ in length, which is explained when they are checked.
        return d
    # If the last axis could hold the classes, it does, unless that would leave too few rows.
    could_be_rows = labels.shape[-1:] in ((classes,), (network.outputs,)) and labels.dtype.kind in "fiub"
    if could_be_rows and labels.size >= network.outputs * _fewest_target_rows(network, x):
        return d
    if labels.shape[-1:] == (1,) and labels.ndim > len(network.output_shape):
        labels = labels[..., 0]
    return _one_hot(network, labels, prefix)


def _fewest_target_rows(network: Network, x: Any) -> int:
    """Return the fewest rows of targets that fit: one for each row or, with memory, for each sequence."""
    if isinstance(x, np.ndarray) and not network.state_size:  # A large array is not checked twice.
        return x.size // max(network.inputs, 1)
    inputs = network.data(x, None, "", network.dtype)
    has_sequences = network.state_size > 0 and len(inputs.lengths) > 1
    return len(inputs.lengths) if has_sequences else len(inputs.x)


def _one_hot(network: Network, labels: Any, prefix: str) -> Any:
    classes = network.output_shape[-1]
    is_class = (
        np.isin(labels, np.arange(classes)) if labels.dtype.kind in "fiub" else np.zeros(labels.shape, bool)
    )
    if not is_class.all():
        raise InputError(
            f"{prefix}d holds {labels[~is_class].tolist()[0]!r}. For cross-entropy it must hold rows of "
            f"{classes} probabilities, as [0, 1, 0], or the classes' numbers, from 0 to {classes - 1}. "
            "np.unique(labels, return_inverse=True) numbers any labels, and models.MLPClassifier takes them "
            "as they are."
        )
    return (labels[..., None] == np.arange(classes)).astype(network.dtype)


def check_gives_probabilities(network: Network, x: Any, prefix: str) -> None:
    """Refuse a network for the cross-entropy unless it ends in a softmax, or in equations that act as one."""
    last = network.layers[-1].description
    if network.wiring.gives_output(-1) and last.gives_probabilities:
        return
    if has_only_equations(last) and network.output_shape[-1] > 1:
        outputs = network.respond(network.data(x, None, prefix, network.dtype).sample(TRIAL_ROWS))
        if _are_probabilities(outputs.reshape(-1, network.output_shape[-1])):
            return
    raise PartError(
        "Cross-entropy compares probabilities. End the network with layers.Softmax(). For one sigmoid "
        "output, "
        'use loss="binary_cross_entropy".'
    )


def _are_probabilities(rows: Array) -> bool:
    sums = rows @ np.ones(rows.shape[1], rows.dtype)
    return not (rows < 0).any() and not (np.abs(sums - 1) > PROBABILITY_TOLERANCE).any()


def check_probabilities(network: Network, data: Data, prefix: str) -> None:
    """Refuse targets for the cross-entropy unless they are positive and sum to one over the classes."""
    if not _are_probabilities(data.d.reshape(-1, network.output_shape[-1])):
        raise InputError(f"For cross-entropy each row of {prefix}d must be probabilities, as [0, 1, 0].")


def check_binary(network: Network, data: Data, prefix: str) -> None:
    """Refuse targets and outputs for the binary cross-entropy unless they lie between 0 and 1."""
    if (data.d < 0).any() or (data.d > 1).any():
        raise InputError(
            f"For binary cross-entropy {prefix}d must lie between 0 and 1. Give 1 for one class and 0 for "
            "the other."
        )
    last = network.layers[-1].description
    neuron = getattr(last, "neuron", None)
    if neuron is None or not network.wiring.gives_output(-1):
        outputs = network.respond(data.sample(TRIAL_ROWS))
    else:
        outputs = neuron(EXTREME_NET_INPUTS)
    if (outputs < 0).any() or (outputs > 1).any():
        raise PartError(
            "Binary cross-entropy compares probabilities. End the network with layers.Dense(1, "
            "neurons.sigmoid)."
        )
