"""The textbook: what a neuron, a layer, a network and a learning rule are, and how training goes.

Begin with `training.py`. The algorithms that change weights are in `loops/`, one in each file.
"""

from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.layer import Layer, Layout, Memory, NeuronLayer
from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.training import train

StepRule = GradientRule
"""Another name for `GradientRule`, which released programs use."""

__all__ = [
    "GradientRule",
    "History",
    "Layer",
    "Layout",
    "Memory",
    "Network",
    "Neuron",
    "NeuronLayer",
    "Parallel",
    "Rule",
    "SampleRule",
    "StepRule",
    "StopReason",
    "Task",
    "layer_rule",
    "local_rule",
    "train",
]
