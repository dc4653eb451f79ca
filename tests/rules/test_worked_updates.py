"""Single updates that can be followed with pencil and paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, rules


@pytest.mark.parametrize(
    ("rule", "x", "label", "expected"),
    [
        (rules.LVQ1(0.5), 4, 0, [2, 10, 20]),
        (rules.LVQ1(0.5), 4, 1, [-2, 10, 20]),
        (rules.LVQ21(0.5), 4, 0, [2, 13, 20]),  # 4/6 is above 0.7/1.3, so x is in the window.
        (rules.LVQ21(0.5), 4, 1, [-2, 7, 20]),
        (rules.LVQ21(0.5), 3, 1, [0, 10, 20]),  # 3/7 is below it.
        (rules.LVQ21(0.5), 14, 1, [0, 10, 20]),
        (rules.LVQ3(0.5, epsilon=0.2), 14, 1, [0, 10.4, 19.4]),
        (rules.LVQ3(0.5, epsilon=0.2), 14, 0, [0, 10, 20]),
    ],
)
def test_lvq(rule, x, label, expected):
    net = nl.Network(1, [layers.Competitive(3), layers.Dense(2, bias=False)])
    net.layers[0].weights = [0, 10, 20]
    net.layers[1].weights = [[1, 0, 0], [0, 1, 1]]
    nl.train(net, rule, [x], [np.eye(2)[label].tolist()], epochs=1)
    assert_allclose(net.layers[0].weights.ravel(), expected)


@pytest.mark.parametrize("rule", [rules.MadalineI(1), rules.MadalineII(1)])
@pytest.mark.parametrize(
    ("v", "target", "expected"),
    [
        ([-3, -0.5, 2], 1, [-3, 1, 2]),
        ([-3, -0.5, -2], 1, [-3, 1, 1]),
        ([2, 2, 2], -1, [-1, -1, 2]),
        ([3, -0.5, 2], 1, [3, -0.5, 2]),
    ],
)
def test_at_rate_one_the_least_confident_adalines_land_on_the_target(rule, v, target, expected):
    net = nl.Network(1, [layers.Dense(3, neurons.signum, start="zeros"), layers.Vote()])
    net.layers[0].bias = v
    nl.train(net, rule, [2], [target], epochs=1)
    assert_allclose(net.signal([2], 0, "v").ravel(), expected)


def test_madaline_refuses_smooth_neurons():
    net = nl.Network(1, [layers.Dense(3, neurons.tanh), layers.Vote()])
    with pytest.raises(nl.PartError, match="signum neurons"):
        nl.train(net, rules.MadalineI(), [2], [1])


def test_a_resonating_template_moves_part_of_the_way_and_a_new_one_copies_the_input():
    net = nl.Network(2, [layers.Resonant(2, vigilance=0.5)])
    history = nl.train(net, rules.Resonance(0.5), [[0.8, 0.6], [0.4, 0.8]], epochs=1)
    assert_allclose(net.layers[0].weights, [[0.6, 0.6], [1, 1]])
    assert history.loss[0] == 0.5
    with pytest.raises(nl.InputError, match="between 0 and 1"):
        nl.train(net, rules.Resonance(), [[2, 0]])


@pytest.mark.parametrize(("target", "expected"), [(100, 0.5), (-100, -0.5), (1, 0.25)])
def test_a_clipped_gradient(target, expected):
    unit = nl.Network(1, [layers.Dense(1, bias=False, start="zeros")])
    nl.train(unit, rules.BPTT(rate=0.25, clip=2), [1], [target], epochs=1)
    assert_array_equal(unit.parameters, [expected])


def test_recursive_least_squares_without_forgetting_is_ridge_regression():
    x, d = np.random.default_rng(0).standard_normal((2, 10, 2))
    net = nl.Network(2, [layers.Dense(2, bias=False, start="zeros")])
    nl.train(net, rules.RecursivePredictionError(forgetting=1, uncertainty=4), x, d, epochs=1)
    assert_allclose(net.layers[0].weights.T, np.linalg.solve(x.T @ x + np.eye(2) / 4, x.T @ d))
    covariance = net.learning["state"]["P"]
    assert_array_equal(covariance, covariance.T)


def test_forgetting_pauses_before_the_covariance_winds_up():
    unit = nl.Network(1, [layers.Dense(1, bias=False, start="zeros")])
    x = np.concatenate([[100], np.zeros(50)])
    nl.train(unit, rules.RecursivePredictionError(forgetting=0.5, uncertainty=1), x, x, epochs=1)
    smallest = 0.5 / (0.5 + 100**2)
    assert_allclose(unit.learning["state"]["P"], 2**7 * smallest)  # 2⁷ is the first power above 100.


def test_the_recursive_method_refuses_too_many_weights():
    with pytest.raises(nl.InputError, match="at most 4,000 weights"):
        nl.train(nl.Network(4000, [layers.Dense(1)]), rules.RecursivePredictionError(), [[0] * 4000], [0])


def test_contrastive_divergence_with_the_mean_field_from_zero_weights():
    net = nl.Network(2, [layers.Restricted(1)])
    net.parameters = 0  # Every probability is then ½, and so is x′.
    nl.train(net, rules.ContrastiveDivergence(rate=1, steps=2, mean_field=True), [[1, 0]], epochs=1)
    assert_allclose(net.layers[0].weights, [[0.25, -0.25]])
    assert_allclose(net.layers[0].visible_bias, [0.5, -0.5])
    assert_allclose(net.layers[0].bias, 0, atol=1e-12)
    with pytest.raises(nl.InputError, match="between 0 and 1"):
        nl.train(net, rules.ContrastiveDivergence(), [[2, 0]])


def test_a_sampled_step_of_boltzmann_learning_is_near_the_exact_one():
    steps = []
    for exact in (True, False):
        net = nl.Network(2, [layers.Symmetric(1)])
        net.layers[0].weights = [[0, 0, 1], [0, 0, -1], [1, -1, 0]]
        before = net.parameters.copy()
        nl.train(net, rules.BoltzmannLearning(1, exact=exact, chains=400), [[1, 1], [1, 0]], epochs=1)
        steps.append(net.parameters - before)
    assert np.abs(steps[0]).max() > 0.5
    assert_allclose(steps[1], steps[0], atol=0.1)


def test_a_students_storage_rule_serves_the_memories():
    class SignStorage(rules.StorageRule):
        def weights(self, x):
            return np.sign(x.T @ x)

    for model in (models.Hopfield(rule=SignStorage()), models.BSB(rule=SignStorage())):
        model.store([1, 1, 1, 0, 0, 0])
        assert_array_equal(model.recall([0, 1, 1, 0, 0, 0]), [1, 1, 1, 0, 0, 0])


def test_storage_needs_a_matrix_and_no_hidden_units():
    with pytest.raises(nl.PartError, match="needs a method weights"):
        nl.train(nl.Network(2, [layers.Symmetric()]), rules.StorageRule(), [1, 0])
    with pytest.raises(nl.PartError, match="cannot train hidden units"):
        nl.train(nl.Network(2, [layers.Symmetric(1)]), rules.HebbianStorage(), [1, 0])


@pytest.mark.parametrize("rule", [rules.Pocket(), rules.WeightPerturbation(size=0)])
def test_a_rule_that_keeps_its_best_weights_takes_up_a_callbacks(rule):
    unit = nl.Network(2, [layers.Dense(1, neurons.step, start="zeros")])

    def solve(network, history):
        if history.epochs == 1:
            network.parameters = [1, 1, -1.5]

    x = [[0, 0], [0, 1], [1, 0], [1, 1]]
    history = nl.train(unit, rule, x, [0, 0, 0, 1], epochs=2, callbacks=[solve])
    assert history.loss[0] > 0 and history.loss[1] == 0
    assert_array_equal(unit.parameters, [1, 1, -1.5])
