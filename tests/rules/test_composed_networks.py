"""A rule that needs certain layers finds them in a network made of parts, or refuses that network."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

X = np.random.default_rng(0).random((12, 3))
CLASSES = np.eye(2)[(X[:, 0] > X[:, 1]).astype(int)]
SIGNS = 2 * CLASSES[:, :1] - 1


def adalines(size):
    return layers.Dense(size, neurons.signum)


CASES = [
    (rules.LVQ1(), [layers.Competitive(4), layers.Dense(2)], CLASSES),
    (rules.LVQ3(), [layers.Competitive(4), layers.Dense(2)], CLASSES),
    (rules.MadalineI(), [adalines(3), layers.Vote()], SIGNS),
    (rules.MadalineII(), [adalines(3), layers.Vote()], SIGNS),
    (rules.Pocket(), [layers.Dense(2, neurons.step)], CLASSES),
    (rules.CellDelta(), [layers.CMAC(2, 3, 4)], CLASSES),
    (rules.Resonance(), [layers.Resonant(4)], None),
    (rules.Kohonen(), [layers.Competitive(4)], None),
    (rules.ContrastiveDivergence(), [layers.Restricted(2)], None),
    (rules.RecursivePredictionError(), [layers.Dense(2, neurons.tanh), layers.Dense(2)], CLASSES),
    (rules.WeightPerturbation(), [layers.Dense(2)], CLASSES),
]


@pytest.mark.parametrize(("rule", "stack", "d"), CASES, ids=[type(case[0]).__name__ for case in CASES])
def test_a_part_behind_parallel_branches_learns_as_it_does_alone(rule, stack, d):
    shuffler = nl.Network(3, [nl.Parallel(layers.Select([2]), layers.Select([0, 1]))])
    alone = nl.Network(3, stack, random_state=1)
    whole = nl.Network(3, [shuffler, alone])
    before = alone.parameters.copy()
    nl.train(whole, rule, X, d, epochs=2)
    nl.train(alone, rule, X[:, [2, 0, 1]], d, epochs=2)
    assert not np.array_equal(alone.parameters, before)
    assert_allclose(whole.parameters, alone.parameters, atol=1e-12)


@pytest.mark.parametrize(
    ("rule", "entries", "d"),
    [
        (rules.LVQ1(), [nl.Parallel(layers.Identity(), layers.Competitive(4)), layers.Dense(2)], CLASSES),
        (rules.MadalineI(), [nl.Parallel(adalines(2), adalines(1)), layers.Vote()], SIGNS),
        (rules.CellDelta(), [nl.Parallel(layers.CMAC(1), layers.CMAC(1))], CLASSES),
        (rules.Resonance(), [nl.Parallel(layers.Identity(), layers.Resonant(2))], None),
    ],
)
def test_a_layer_that_is_only_one_of_several_branches_is_not_the_networks_ending(rule, entries, d):
    with pytest.raises(nl.PartError, match="trains a network that ends in"):
        nl.train(nl.Network(3, entries), rule, X, d, epochs=1)


def test_the_pocket_refuses_a_branch_in_its_own_name():
    net = nl.Network(3, [nl.Parallel(layers.Select([0]), layers.Dense(1, neurons.step))])
    with pytest.raises(nl.PartError, match="Pocket needs targets for the layer"):
        nl.train(net, rules.Pocket(), X, CLASSES)


def test_lvq_ignores_the_columns_of_a_bypass():
    plain = nl.Network(3, [layers.Competitive(2), layers.Dense(2)])
    bypassed = nl.Network(3, [layers.Competitive(2), layers.Dense(2)], bypass=True)
    plain.layers[1].weights = [[0, 1], [1, 0]]
    bypassed.layers[1].weights = [[0, 1, 9, 9, 9], [1, 0, 0, 0, 0]]
    for net in (plain, bypassed):
        nl.train(net, rules.LVQ1(), X, CLASSES, epochs=1)
    assert_allclose(bypassed.layers[0].weights, plain.layers[0].weights)


def test_rule_two_trains_the_chosen_branch_and_names_a_frozen_one():
    frozen = nl.Network(3, [adalines(1)]).frozen()
    net = nl.Network(3, [nl.Parallel(frozen, adalines(2)), layers.Vote()])
    with pytest.raises(nl.PartError, match="layer 0, which is frozen"):
        nl.train(net, rules.MadalineII(), X, SIGNS)
    before = np.mean(net(X) != SIGNS)
    nl.train(net, rules.MadalineII(), X, SIGNS, layer=1, epochs=30)
    assert np.mean(net(X) != SIGNS) < before
    assert_array_equal(net.parts[0].parameters, frozen.parameters)


def test_contrastive_divergence_learns_from_all_that_a_bypass_brings():
    net = nl.Network(3, [layers.Restricted(2, frozen=True), layers.Restricted(2)], bypass=True)
    alone = nl.Network(5, [layers.Restricted(2)])
    alone.layers[0].weights = net.layers[1].weights
    nl.train(alone, rules.ContrastiveDivergence(), np.hstack([net.before(1)(X), X]), epochs=2)
    nl.train(net, rules.ContrastiveDivergence(), X, epochs=2)
    assert_allclose(net.layers[1].weights, alone.layers[0].weights)


def test_contrastive_divergence_refuses_memory():
    net = nl.Network(3, [layers.DelayLine([0, 1]), layers.Restricted(2)])
    with pytest.raises(nl.PartError, match="no memory"):
        nl.train(net, rules.ContrastiveDivergence(), X)


@pytest.mark.parametrize("rule", [rules.HebbianStorage(), rules.BoltzmannLearning()])
def test_the_rules_for_patterns_refuse_further_layers(rule):
    net = nl.Network(3, [nl.Parallel(layers.Symmetric(), layers.Identity())])
    with pytest.raises(nl.PartError, match="one layer"):
        nl.train(net, rule, X > 0.5)


def penalty_groups(net, d):
    """Return the sets of weights that have ended with the same λ."""
    nl.train(net, rules.BayesianRegularisation(per_layer=True, warm_up=0), X, d, epochs=0)
    penalty = net.learning["state"]["penalty"]
    return sorted(np.flatnonzero(penalty == value).tolist() for value in set(penalty))


def test_the_bypass_of_a_part_has_a_penalty_of_its_own():
    part = nl.Network(3, [layers.Dense(1, neurons.tanh), layers.Dense(1)], bypass=True)
    whole = nl.Network(3, [layers.Dense(3, bias=False), part])
    assert penalty_groups(part, SIGNS) == [[0, 1, 2], [3], [4], [5, 6, 7], [8]]
    assert penalty_groups(whole, SIGNS) == [list(range(9)), [9, 10, 11], [12], [13], [14, 15, 16], [17]]


def test_a_bypass_into_parallel_branches_has_one_penalty():
    branches = nl.Parallel(layers.Dense(1, bias=False), layers.Dense(1, bias=False))
    net = nl.Network(3, [layers.Dense(1, neurons.tanh), branches], bypass=True)
    assert penalty_groups(net, CLASSES) == [[0, 1, 2], [3], [4], [5, 6, 7, 9, 10, 11], [8]]
