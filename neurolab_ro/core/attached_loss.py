"""Joining a loss to a network, at the signal from which it is computed most exactly."""

from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import (
    binary_cross_entropy,
    binary_cross_entropy_of_logit,
    cross_entropy,
    cross_entropy_of_log,
    find_loss,
)
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_functions import backward_of
from neurolab_ro.engine.overriding import is_library_code, overrides
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError


class AttachedLoss(NamedTuple):
    """A network's plan, and the loss to apply to that plan's output."""

    wiring: Wiring
    loss: Loss


def attach_loss(wiring: Wiring, chosen: Any, data: Data) -> AttachedLoss:
    """Attach a loss to a network.

    A probability can round to 0 or 1, and its logarithm is then lost. So both cross-entropies take an earlier
    signal of the last layer as the output, if they can: `log_y` of a softmax, or `v` of a sigmoid.
    """
    loss = find_loss(chosen)
    last = wiring.places[-1]
    if loss == cross_entropy and last.has("log_y") and _takes_a_gradient_for_log_y(last.layer):
        return AttachedLoss(wiring.tapped(-1, "log_y"), cross_entropy_of_log)
    if loss == binary_cross_entropy and _ends_in_a_sigmoid(wiring):
        return AttachedLoss(wiring.tapped(-1, "v"), binary_cross_entropy_of_logit)
    if not loss.is_built_in and data.count() < data.d.size:
        _check_gaps(loss, wiring, data)
    return AttachedLoss(wiring, loss)


def _takes_a_gradient_for_log_y(layer: Layer) -> bool:
    """A subclass's own `backward` may expect the gradient for y alone."""
    return not overrides(layer, "backward") or "d_log_y" in argument_names(backward_of(layer))


def _ends_in_a_sigmoid(wiring: Wiring) -> bool:
    """Tell whether each of the network's outputs is the plain logistic function of the last layer's v."""
    last = wiring.places[-1]
    neuron = getattr(last.layer, "neuron", None)
    if (
        neuron is None
        or not wiring.gives_output(-1)
        or overrides(last.layer, "forward", "backward", "equations")
    ):
        return False
    is_sigmoid = (
        neuron.name == "sigmoid" and is_library_code(neuron.function.__code__) and neuron.values == (1,)
    )
    return is_sigmoid and last.layout.work.get("v") == wiring.outputs


def _check_gaps(loss: Loss, wiring: Wiring, data: Data) -> None:
    """Refuse to leave out only some of a row's targets, if the loss is one number for all of them."""
    is_missing = np.isnan(data.d)
    symbol = leaf("input", wiring.output_shape)
    if (is_missing.any(axis=1) != is_missing.all(axis=1)).any() and loss.terms_of(symbol, symbol).size == 1:
        raise InputError(
            f"{loss.name} gives one number for a whole row, so it cannot leave out some of that row's "
            "targets. Let it return a term for each output, without np.sum."
        )
