import tracemalloc
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import dlsim

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.layers import architectures

rngs = st.integers(0, 1000).map(np.random.default_rng)
FILTERS = [layers.FIR(3, 4, neurons.tanh), layers.FIR(2, 3, neurons.tanh), layers.FIR(2, 2)]
STACKS = {
    "fully recurrent": [layers.Recurrent(2)],
    "jordan": [layers.Feedback(1, 2), *architectures.jordan(3, neurons.tanh, 2), layers.Dense(2)],
    "pipelined": [layers.Pipelined(2, 2)],
    "fir": FILTERS,
}


def case(rng, stack):
    """Two sequences, with targets on only some neurons at each step."""
    net = nl.Network(3, stack, random_state=rng)
    x = [rng.normal(size=(rng.integers(1, 12), 3)) for _ in range(2)]
    d = rng.normal(size=(sum(map(len, x)), 2))
    where = rng.random(d.shape) < 0.7
    where[-1, 0] = True
    return net, x, d, where


def finite_differences(net, x, d, where):
    def error(step):
        other = deepcopy(net)
        other.parameters += step
        return np.sum(where * (np.vstack(other(x)) - d) ** 2) / 2

    return [(error(step) - error(-step)) / 2e-6 for step in 1e-6 * np.eye(len(net.parameters))]


@settings(max_examples=3)
@given(rngs)
@pytest.mark.parametrize("name", STACKS)
def test_all_ways_give_one_gradient(name, rng):
    net, x, d, where = case(rng, STACKS[name])
    expected = finite_differences(net, x, d, where)
    for rule, steps in (rules.BPTT, len(d)), (rules.TemporalBackprop if name == "fir" else rules.RTRL, 1):
        copy = deepcopy(net)  # with so low a rate, the weights are as good as frozen
        nl.train(copy, rule(rate=1e-8), x, d, where=where, epochs=1, min_grad=0)
        assert_allclose((net.parameters - copy.parameters) * steps / 1e-8, expected, atol=1e-4, rtol=1e-4)


@given(rngs, st.sampled_from(list(STACKS)), st.integers(1, 9))
def test_pieces_equal_the_whole_and_nothing_depends_on_the_future(rng, name, cut):
    net, x = nl.Network(3, STACKS[name], random_state=rng), rng.normal(size=(10, 3))
    first, state = net.run(x[:cut])
    assert_array_equal(np.vstack([first, net.run(x[cut:], state)[0]]), net(x))


def test_the_linear_case_is_a_state_space_model():
    net, u = (
        nl.Network(1, [*architectures.elman(3, neurons.linear), layers.Dense(1)], random_state=0),
        np.arange(9.0),
    )
    net.layers[0].bias = net.layers[1].bias = 0
    (b, a), c = np.hsplit(net.layers[0].weights, [1]), net.layers[1].weights
    assert_allclose(net(u), dlsim((a, b, c @ a, c @ b, 1), u)[1], atol=1e-12)


@pytest.mark.compiled
@pytest.mark.parametrize("rule", [rules.BPTT(batch_size=20), rules.RTRL()], ids=["truncated", "RTRL"])
def test_memory_does_not_grow_with_the_sequence(rule):
    def peak(rows):
        net, x = nl.Network(1, STACKS["fully recurrent"], random_state=0), np.ones((rows, 1))
        d = np.zeros((rows, 2))
        tracemalloc.start()
        nl.train(net, rule, x, d, epochs=1, progress=False)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(100)
    assert peak(200_000) < 1.1 * peak(50_000)


def test_exploding_gradients_and_wrong_networks_stop_clearly():
    net, x = nl.Network(1, [layers.Recurrent(2, neurons.linear)], random_state=0), np.ones(200)
    with pytest.raises(nl.DivergenceError, match="exploded"):
        nl.train(net, rules.BPTT(rate=5), x, np.ones((200, 2)))
    with pytest.raises(nl.PartError, match="no feedback"):
        nl.train(net, rules.TemporalBackprop(), x, np.ones((200, 2)))
