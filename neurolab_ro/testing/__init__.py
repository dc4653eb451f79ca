"""Checks for your own neurons, rules, layers and losses, and the Hypothesis strategies behind them.

A *law* is something that must be true of a part in every case, such as "the output is finite". A check tries
its laws on many small cases. If one breaks, the check reports the simplest case that it can find.
"""

from neurolab_ro.testing.counterexamples import CheckFailed
from neurolab_ro.testing.layer_checks import check_layer
from neurolab_ro.testing.loss_checks import check_loss, is_never_negative, is_smallest_at_the_target
from neurolab_ro.testing.neuron_checks import check_neuron, never_decreases
from neurolab_ro.testing.rule_checks import check_rule
from neurolab_ro.testing.rule_laws import (
    Trial,
    keeps_weights_bounded,
    reduces_error,
    rests_when_right,
)
from neurolab_ro.testing.strategies import Separable, arrays, networks, patterns, separable_sets, series

__all__ = [
    "CheckFailed",
    "Separable",
    "Trial",
    "arrays",
    "check_layer",
    "check_loss",
    "check_neuron",
    "check_rule",
    "is_never_negative",
    "is_smallest_at_the_target",
    "keeps_weights_bounded",
    "networks",
    "never_decreases",
    "patterns",
    "reduces_error",
    "rests_when_right",
    "separable_sets",
    "series",
]
