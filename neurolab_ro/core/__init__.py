"""The parts' contracts, the network that joins them, training, and the model file."""

from neurolab_ro.core.decorators import layer_rule, local_rule
from neurolab_ro.core.descent import GradientRule, StepRule
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.layer import Layer, Layout, Memory
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.sample_rules import SampleRule
from neurolab_ro.core.training import train

__all__ = [
    "GradientRule",
    "History",
    "Layer",
    "Layout",
    "Memory",
    "Network",
    "Neuron",
    "Rule",
    "SampleRule",
    "StepRule",
    "StopReason",
    "Task",
    "layer_rule",
    "local_rule",
    "train",
]
