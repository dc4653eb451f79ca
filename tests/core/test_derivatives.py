"""Gradients and Jacobians against finite differences, and each engine against the other.

Every distinct stack compiles, so the compiled run draws sizes, lags and masks over a few stacks. The last
test repeats this file without the compiler, where the stacks themselves are drawn at random.
"""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, neurons
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.losses import squared
from neurolab_ro.engine import layer_binding
from neurolab_ro.engine.blockwise import BlockwiseRunner
from tests.student import Leaky, sine

INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT") == "1"
sizes = st.integers(1, 4)
STATIC = [("tanh", "linear"), ("sigmoid", "sine", "linear")]
DYNAMIC = [("delay", "feedback", "tanh", "linear"), ("leaky", "delay", "linear")]
NEURONS = {"tanh": neurons.tanh, "linear": neurons.linear, "sigmoid": neurons.sigmoid(slope=2), "sine": sine}


def stacks(fixed, kinds):
    if not INTERPRETED:
        return st.sampled_from(fixed)
    return st.tuples(st.lists(st.sampled_from(kinds), max_size=4), st.sampled_from(list(NEURONS))).map(
        lambda parts: (*parts[0], parts[1])
    )


static = stacks(STATIC, list(NEURONS))
dynamic = stacks(DYNAMIC, [*NEURONS, "delay", "feedback", "leaky"])


@st.composite
def problems(draw, stacks):
    """A network, with one or two sequences of inputs and targets."""
    kinds, inputs, outputs = draw(stacks), draw(sizes), draw(st.integers(1, 3))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))

    def make(k, kind):
        if kind == "delay":
            return layers.DelayLine(draw(st.sets(st.integers(0, 3), min_size=1, max_size=2)))
        if kind == "feedback":
            return layers.Feedback(draw(st.sets(st.integers(1, 3), min_size=1)), outputs)
        size = outputs if k == len(kinds) - 1 else draw(sizes)
        return Leaky(size) if kind == "leaky" else layers.Dense(size, NEURONS[kind], bias=draw(st.booleans()))

    stack = [make(k, kind) for k, kind in enumerate(kinds)]
    bypass = sum(kind not in ("delay", "feedback") for kind in kinds) > 1 and draw(st.booleans())
    if draw(st.booleans()):
        shape = nl.Network(inputs, stack, bypass=bypass).layers[-1].weights.shape
        stack[-1] = replace(stack[-1], mask=rng.random(shape) < 0.7)
    net = nl.Network(inputs, stack, bypass=bypass)
    net.parameters = rng.uniform(-0.7, 0.7, len(net.parameters))
    lengths = draw(st.lists(st.integers(1, 7), min_size=1, max_size=2))
    return net, *([rng.normal(size=(n, width)) for n in lengths] for width in (inputs, outputs))


def finite_jacobian(net, x):
    w, columns = net.parameters.copy(), []
    for nudge in 1e-6 * np.eye(len(w)):
        net.parameters = w + nudge
        above = np.concatenate(net(x))
        net.parameters = w - nudge
        columns.append((above - np.concatenate(net(x))) / 2e-6)
    net.parameters = w
    return np.stack(columns, axis=-1)


@given(problems(static | dynamic))
def test_the_jacobian_and_the_gradient_match_finite_differences(problem):
    net, x, d = problem
    expected, e = finite_jacobian(net, x), np.concatenate(d) - np.concatenate(net(x))
    assert_allclose(net.jacobian(x), expected, rtol=1e-5, atol=1e-7)
    assert_allclose(net.gradient(x, d), -np.einsum("tk,tkw->w", e, expected), rtol=1e-5, atol=1e-6)


@given(problems(static))
def test_batched_kernels_match_the_functions_of_one_sample(problem):
    net, x, d = problem
    slow, fast = (
        engine(net.wiring, net.parameters, net.data(x, d)) for engine in (StepwiseRunner, BlockwiseRunner)
    )
    assert_allclose(fast.outputs(), slow.outputs(), atol=1e-13)
    assert_allclose(fast.loss(squared), slow.loss(squared))
    assert_allclose(fast.gradient(squared)[1], slow.gradient(squared)[1], atol=1e-12)
    products = [sum(block.T @ block for block in engine.jacobian()) for engine in (slow, fast)]
    assert_allclose(*products, atol=1e-12)


@given(problems(dynamic))
def test_returning_to_python_midway_changes_nothing(problem):
    net, x, d = problem
    whole, usual = (net.gradient(x, d), net.jacobian(x)), layer_binding.WORK_PER_CALL
    layer_binding.WORK_PER_CALL = 1
    try:
        assert_allclose(net.gradient(x, d), whole[0], atol=1e-13)
        assert_allclose(net.jacobian(x), whole[1], atol=1e-13)
    finally:
        layer_binding.WORK_PER_CALL = usual


@given(problems(dynamic), st.data())
def test_a_stream_in_pieces_equals_the_whole_and_ignores_the_future(problem, data):
    net, x, _ = problem
    x = np.concatenate([*x, *x])
    cut = data.draw(st.integers(1, len(x) - 1))
    first, state = net.run(x[:cut])
    assert_allclose(np.vstack([first, net.run(x[cut:], state)[0]]), net(x), atol=1e-13)


if not INTERPRETED:

    def test_any_stack_without_the_compiler():
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
        done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True)
        assert done.returncode == 0, done.stdout.decode()
