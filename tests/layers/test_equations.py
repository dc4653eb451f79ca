"""Each layer computes the equation in its docstring, and its `backward` is the derivative of that."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import BSpline
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax

import neurolab_ro as nl
from neurolab_ro import layers, neurons
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.layers.restricted import sample_units

X = np.random.default_rng(0).uniform(-1, 1, (8, 3))


def randomised(inputs, *stack):
    net = nl.Network(inputs, list(stack), random_state=0)
    net.parameters = np.random.default_rng(1).normal(0, 0.5, len(net.parameters))
    return net


def outputs_step_by_step(net, x):
    """A delay line gives the network a memory, so that no layer runs in blocks."""
    present_only = [layers.DelayLine([0, 1]), layers.Select(range(net.inputs))]
    return nl.Network(net.inputs, [*present_only, net])(x)


def central_differences(net, x, d):
    gradient = np.empty(len(net.parameters))
    for i, value in enumerate(net.parameters.copy()):
        losses = []
        for step in (1e-6, -1e-6):
            net.parameters[i] = value + step
            losses.append(0.5 * np.sum((d - net(x)) ** 2))
        net.parameters[i] = value
        gradient[i] = (losses[0] - losses[1]) / 2e-6
    return gradient


@pytest.mark.parametrize(
    "stack",
    [
        [layers.Radial(3)],
        [layers.Radial(3, normalised=True)],
        [layers.Dense(6), layers.Mixture(2)],
        [layers.CMAC(2, resolution=2, tilings=2, memory=7)],
        [layers.BSpline(1, intervals=2, degree=1)],
        [layers.BSpline(2, intervals=2, degree=3, additive=True)],
        [layers.Cascade(1, neurons.tanh), layers.Select([0, 1, 3]), layers.Affine()],
        [layers.DelayLine([0, 2]), layers.FIR(2, 2, neurons.tanh)],
        [layers.Feedback([1, 2], 2), layers.Context(0.6, units=2), layers.Recurrent(2)],
        [layers.Pipelined(2, 2)],
        [layers.Scale([1, 2, 3], offset=1), layers.Sum(3)],
    ],
    ids=str,
)
def test_the_gradient_matches_finite_differences(stack):
    net = randomised(3, layers.Dense(3), *stack)  # The first layer's gradient tests the others' d_x.
    x = 2 * X  # Some rows then fall outside the grids.
    d = np.random.default_rng(2).normal(size=(len(x), net.outputs))
    assert_allclose(net.gradient(x, d), central_differences(net, x, d), atol=1e-6)


@pytest.mark.parametrize(
    "layer", [layers.Radial(3), layers.Radial(3, normalised=True), layers.Mixture(2), layers.Sum(2)], ids=str
)
def test_many_samples_at_once_give_the_jacobian_of_one_at_a_time(layer):
    net = randomised(3, layers.Dense(4), layer)
    d = np.zeros((len(X), net.outputs))
    blocks = make_runner(net.wiring, net.parameters, net.data(X, d)).jacobian()
    by_output = np.stack([block[:, :-1].copy() for block in blocks], axis=1)
    assert_allclose(by_output.ravel(), net.jacobian(X).ravel(), atol=1e-12)
    assert_allclose(net(X), outputs_step_by_step(net, X), atol=1e-12)


@pytest.mark.parametrize("normalised", [False, True])
def test_radial_neurons_are_gaussians(normalised):
    net = randomised(3, layers.Radial(5, normalised))
    layer = net.layers[0]
    x = np.vstack([X, np.full(3, 100)])
    exponents = -cdist(x, layer.weights, "sqeuclidean") / (2 * np.exp(layer.log_width) ** 2)
    expected = softmax(exponents, axis=1) if normalised else np.exp(exponents)
    assert_allclose(net(x), expected, atol=1e-12)
    assert_allclose(outputs_step_by_step(net, x), expected, atol=1e-12)


def test_a_mixture_weights_its_experts_by_the_softmax_of_their_scores():
    x = np.random.default_rng(0).normal(size=(5, 9))
    x[0, 0] = 1000
    expected = np.einsum("tk,tkj->tj", softmax(x[:, :3], axis=1), x[:, 3:].reshape(5, 3, 2))
    assert_allclose(nl.Network(9, [layers.Mixture(3)])(x), expected)


@pytest.mark.parametrize(("kind", "needed"), [("majority", 3), ("and", 4), ("or", 1)])
def test_each_group_votes_alone_and_a_draw_is_no_majority(kind, needed):
    x = np.array(list(itertools.product([-1, 1], repeat=8)))
    votes = (x > 0).reshape(-1, 2, 4).sum(axis=2)
    assert_array_equal(nl.Network(8, [layers.Vote(kind, 2)])(x), np.where(votes >= needed, 1, -1))


def test_a_maxnet_leaves_only_the_largest_inputs():
    y = nl.Network(3, [layers.Maxnet()])([[3, 6, 0], [5, 1, 5], [-1, -2, -3], [0.99, 0.98, 1]])
    assert_array_equal(y > 0, [[0, 1, 0], [1, 0, 1], [0, 0, 0], [0, 0, 1]])
    assert y[0, 1] == 6 - 3 / 2


def test_a_subclass_with_its_own_arguments_can_still_call_the_inherited_equations():
    class Sharper(layers.Softmax):
        @staticmethod
        def forward(x, y):
            y[:] = np.exp(2 * x) / np.exp(2 * x).sum()

        def equations(self, x):
            return super().equations(2 * x)

    assert_allclose(nl.Network(3, [Sharper()])(X), softmax(2 * X, axis=1))


@pytest.mark.parametrize("additive", [False, True])
@pytest.mark.parametrize("degree", [0, 1, 3])
def test_b_splines_match_scipys(degree, additive):
    net = randomised(2, layers.BSpline(1, intervals=4, degree=degree, additive=additive))
    x = 1.3 * X[:, :2]
    knots = np.arange(-degree, 5 + degree) / 2 - 1
    first, second = (BSpline.design_matrix(column.clip(-1, 1), knots, degree).toarray() for column in x.T)
    if additive:
        basis = np.hstack([first, second]) / 2
    else:
        basis = np.einsum("ta,tb->tab", first, second).reshape(len(x), -1)
    assert_allclose(net(x), basis @ net.layers[0].table, atol=1e-12)


def test_two_inputs_share_fewer_cmac_cells_the_further_apart_they_are():
    net = randomised(1, layers.CMAC(1, resolution=2, tilings=4))
    x = -0.9 + 0.25 * np.arange(6)  # A cell is 1 wide, so each step leaves one cell of the four.
    cells = net.signal(x, 0, "active").astype(int)
    assert [len(set(cells[0]) & set(row)) for row in cells] == [4, 3, 2, 1, 0, 0]
    assert_allclose(net(x), net.layers[0].table[cells].mean(axis=1))


def test_an_fir_layer_and_context_units_are_linear_filters():
    x = X[:, 0]
    fir = randomised(1, layers.FIR(1, taps=3))
    assert_allclose(fir(x).ravel(), lfilter(fir.layers[0].weights[0], 1, x) + fir.layers[0].bias)
    y = nl.Network(3, [layers.Context(0.7, units=1)])(X)
    assert_allclose(y, np.column_stack([X[:, :2], lfilter([1], [1, -0.7], X[:, 2])]))


def test_a_recurrent_layer_starts_with_a_state_that_fades():
    net = nl.Network(3, [layers.Recurrent(4)], random_state=0)
    w, u = np.hsplit(net.layers[0].weights, [3])
    assert_allclose(np.abs(np.linalg.eigvals(u)), 0.8)
    y = np.zeros(4)
    for x, output in zip(X, net(X), strict=True):
        y = np.tanh(w @ x + u @ y + net.layers[0].bias)
        assert_allclose(output, y)


def test_each_pipelined_module_is_fed_by_the_next():
    net = randomised(3, layers.Pipelined(modules=2, size=2, forgetting=0.25))
    w = net.layers[0].weights
    b = net.layers[0].bias
    first = np.zeros(2)
    last = np.zeros(2)
    for x, output in zip(X, net(X), strict=True):
        last = np.tanh(w @ [x[1], x[2], last[0], last[1]] + b)
        first = np.tanh(w @ [x[0], x[1], last[0], first[1]] + b)
        assert_allclose(output, [first[0], 0.5 * last[0]])


def test_a_restricted_unit_is_on_where_the_noise_is_below_its_probability():
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(3, 4))
    bias = rng.normal(size=4)
    noise = rng.random((len(X), 4))
    p, states = np.empty((2, len(X), 4))
    sample_units(X, weights, bias, noise, p, states)
    assert_allclose(p, expit(X @ weights + bias))
    assert_array_equal(states, noise < p)


def search_categories(x, templates, layer):
    """The search as the theory tells it: try the nodes from the highest v down, and reset each that fails."""
    overlaps = np.minimum(x, templates).sum(axis=1)
    v = overlaps / (layer.choice + templates.sum(axis=1))
    has_room = len(templates) < layer.size
    uncommitted_v = layer.uncommitted * x.sum() / (layer.choice + len(x))
    y, reset = np.zeros((2, layer.size))
    for j in np.argsort(-v, kind="stable"):
        if has_room and uncommitted_v > v[j]:
            break
        if overlaps[j] >= layer.vigilance * x.sum():
            y[j] = 1
            break
        reset[j] = 1
    return y, reset


@pytest.mark.parametrize(("size", "uncommitted"), [(4, 1), (6, 1), (6, 0)])
def test_the_resonant_layer_ends_where_the_search_would(size, uncommitted):
    layer = layers.Resonant(size, vigilance=0.75, choice=0.5, uncommitted=uncommitted)
    templates = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 1]])
    net = nl.Network(4, [layer])
    net.layers[0].weights[:4] = templates
    net.layers[0].committed[:4] = 1
    x = np.array(list(itertools.product([0, 1], repeat=4)))[1:]
    y, reset = zip(*(search_categories(row, templates, layer) for row in x), strict=True)
    assert_array_equal(net(x), y)
    assert_array_equal(net.signal(x, 0, "reset"), reset)


def test_an_empty_input_resonates_only_with_an_empty_template():
    net = nl.Network(2, [layers.Resonant(2)])
    net.layers[0].weights = [[1, 0], [0, 0]]
    net.layers[0].committed = 1
    assert_array_equal(net([0, 0]), [[0, 1]])


def test_a_resonant_layer_saved_without_a_share_for_uncommitted_nodes_tries_them_last():
    assert layers.Resonant.from_saved({"size": 2}) == layers.Resonant(2, uncommitted=0)
