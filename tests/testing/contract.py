"""Every exported neuron, rule, layer and loss keeps the laws. CI runs this compiled and interpreted."""

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules, testing


def exported(package):
    return [getattr(package, name) for name in package.__all__]


def subclasses(package, base):
    return [part for part in exported(package) if isinstance(part, type) and base in part.__mro__[1:]]


ABSTRACT = {rules.StorageRule}
OWN_DOMAIN = {rules.Resonance}
"""These refuse negative inputs; their models' tests hold their laws."""
ARGUMENTS = {
    layers.Select: ([0, 0],),
    layers.Competitive: (3,),
    layers.Dense: (2, neurons.tanh),
    layers.DelayLine: ([0, 2],),
    layers.Feedback: ([1, 3], 2),
    layers.McCullochPitts: ([1, -1], 0.5),
    layers.Restricted: (2,),
    layers.Radial: (3,),
    layers.Cascade: (2, neurons.tanh),
    layers.FIR: (2, 3, neurons.tanh),
    layers.Recurrent: (2,),
    layers.Pipelined: (2, 2),
    layers.Resonant: (2,),
    layers.Mixture: (1,),
    layers.CMAC: (2, 3, 4),
    layers.BSpline: (2, 3, 3),
    layers.Conv1D: (2, 2, neurons.tanh),
    layers.Conv2D: (2, 2, neurons.tanh),
    layers.Embedding: (4, 2),
    layers.GRU: (2,),
    layers.LSTM: (2,),
    layers.Reshape: ((2, 2),),
    layers.TokenDense: (2, neurons.tanh),
}
"""For each part that has settings without defaults."""


def is_traced_as_it_trains(trial):
    table = nl.trace(trial.network, trial.rule, trial.x, trial.d, epochs=2, random_state=0)
    assert np.allclose(table.network.parameters, trial.after(2).weights, atol=1e-6), table
    assert table.to_latex().isascii() and str(table)
    assert len(table.to_frame()) == len(table)


@pytest.mark.parametrize("neuron", [n for n in exported(neurons) if isinstance(n, nl.Neuron)], ids=repr)
def test_a_neuron(neuron):
    testing.check_neuron(neuron, examples=60)


@pytest.mark.parametrize(
    "rule", [rule for rule in subclasses(rules, nl.Rule) if rule not in ABSTRACT | OWN_DOMAIN]
)
def test_a_rule(rule):
    testing.check_rule(rule(*ARGUMENTS.get(rule, ())), [is_traced_as_it_trains], examples=10)


@pytest.mark.parametrize("layer", subclasses(layers, nl.Layer))
def test_a_layer(layer):
    testing.check_layer(layer(*ARGUMENTS.get(layer, ())), examples=15)


LOSSES = [loss for loss in exported(losses) if isinstance(loss, nl.Loss)] + [
    losses.quantile(level=[0.1, 0.9])
]


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_a_loss(loss):
    testing.check_loss(loss, [testing.is_smallest_at_the_target, testing.is_never_negative], examples=20)


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_a_rule_gets_a_network_that_suits_its_loss(loss):
    testing.check_rule(rules.Backprop(rate=0.001, loss=loss), [testing.reduces_error], examples=5)
