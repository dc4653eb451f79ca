"""The rule, the loss and the epochs that a multilayer perceptron uses where the user has chosen none."""

import math
from dataclasses import replace

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import LOSSES, find_loss, squared
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.models.base import MAX_EPOCHS, default_epochs
from neurolab_ro.rules.adaptive import Adam
from neurolab_ro.rules.levenberg_marquardt import LevenbergMarquardt
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.errors import InputError

FIRST_RATE = 0.02
"""The default Adam starts a fit at this rate. A high rate makes quick progress, but leaves noisy weights."""
LAST_RATE = 0.001
"""The default Adam ends a fit at this rate, so that the weights settle."""
STREAM_RATE = 0.01
"""A stream has no known end to slow down for, so its default Adam keeps this rate."""
FULL_RATE_FAN_IN = 64
"""Those rates suit neurons of up to so many inputs, which is the size of the largest default hidden layer.
On validation rows of MNIST, a small convolutional network gets 98% with this limit, and 91% without."""
TOTAL_WEIGHT_DECAY = 0.3
"""The default weight decay is this over the number of rows. It is a fixed prior, which more rows outweigh."""
LEVENBERG_MARQUARDT_EPOCHS = 100
"""Levenberg–Marquardt gets fewer epochs by default than other rules, since each does more and costs more."""


def rate_share(network: Network) -> float:
    """Return the share of the usual rates that suits the neuron with the most inputs.

    Adam moves every weight by about its rate, however small the gradient is. The net input of a neuron with n
    inputs thus moves by up to n times the rate, and a wide layer needs a lower one.
    """
    fan_in = FULL_RATE_FAN_IN
    for place in network.wiring.places:
        for shape in place.layout.parameters.values():
            fan_in = max(fan_in, math.prod(shape[1:]))
    return FULL_RATE_FAN_IN / fan_in


def falling_adam(network: Network, rows: int, epochs: int, repeats: float = 1.0) -> Adam:
    """Return Adam with a rate that falls over the run. Each of the rows stands for `repeats` samples."""
    share = rate_share(network)
    rate = Linear(share * FIRST_RATE, share * LAST_RATE, samples=rows * max(epochs, 1))
    return Adam(rate, weight_decay=TOTAL_WEIGHT_DECAY / (rows * repeats))


def epochs_for(rule: Rule, rows: int) -> int:
    """Return the number of epochs that suits a rule and a number of rows."""
    if is_online_rule(rule):
        return default_epochs(rows)
    if isinstance(rule, LevenbergMarquardt):
        return LEVENBERG_MARQUARDT_EPOCHS
    return MAX_EPOCHS


def is_online_rule(rule: Rule) -> bool:
    """Return whether a rule learns from a few rows at a time, and not from all of them at once."""
    if isinstance(rule, GradientRule | LevenbergMarquardt):
        return getattr(rule, "batch_size", None) is not None
    return True


def chosen_loss(loss: str | Loss | None, rule: Rule | None, default: Loss) -> Loss:
    """Return the model's setting `loss`, or else a loss that was given to its rule, or else the default."""
    rules_loss = find_loss(rule.loss) if isinstance(rule, GradientRule) else squared
    if loss is None:
        return default if rules_loss == squared else rules_loss
    models_loss = find_loss(loss)
    if rules_loss not in (squared, models_loss):
        raise InputError(f"The model's loss is {models_loss}, but its rule's is {rules_loss}. Give only one.")
    if not isinstance(rule, GradientRule | None) and models_loss != squared:
        raise InputError(
            f"{type(rule).__name__} cannot minimise {models_loss}. Use a gradient rule, such as "
            "rules.Adam(), or leave loss out."
        )
    return models_loss


def with_loss(rule: Rule, loss: Loss) -> Rule:
    """Return the rule, set to this loss if it is a gradient rule. The others have a loss of their own."""
    if not isinstance(rule, GradientRule) or find_loss(rule.loss) == loss:
        return rule
    is_known_by_name = LOSSES.get(loss.name) == loss
    return replace(rule, loss=loss.name if is_known_by_name else loss)
