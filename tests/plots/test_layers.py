"""The pictures of a layer's graph, of filters, of attention and of losses, and the block diagram."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from numpy.testing import assert_allclose
from scipy.signal import correlate2d
from scipy.special import softmax

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules
from neurolab_ro.plots.graph_layout import lay_out

IMAGE = np.random.default_rng(0).normal(size=(1, 6, 6))


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def images(figure):
    return np.array([ax.images[0].get_array() for ax in figure.axes if ax.images])


@pytest.mark.parametrize(
    ("layer", "x"),
    [
        (layers.GRU(2), [1, 2]),
        (layers.Conv2D(2, 3, padding=1), IMAGE),
        (layers.TransformerBlock(heads=2), IMAGE[0]),
    ],
    ids=["gru", "convolution", "transformer"],
)
def test_a_graph_has_its_text_inside_its_boxes_and_its_arrows_outside(layer, x):
    table = nl.trace_layer(layer, x)
    ax = plots.layer_graph(table).axes[0]
    boxes = [patch.get_window_extent() for patch in ax.patches if isinstance(patch, FancyBboxPatch)]
    arrows = [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]
    assert len(boxes) == len(table)
    assert len(arrows) == sum(len(step.operands) for step in table)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    for arrow in arrows:
        curves = [curve(np.linspace(0, 1, 30)) for curve, _ in arrow.get_path().iter_bezier()]
        points = ax.transData.transform(np.vstack(curves))
        for box in boxes:
            assert not ((points > box.min + 2) & (points < box.max - 2)).all(axis=1).any()
    for text in ax.texts:
        assert any(box.count_contains(text.get_window_extent().corners()) == 4 for box in boxes)


def test_a_graph_shows_the_values_and_the_gradients():
    net = nl.Network(2, [layers.Dense(1, bias=False)])
    net.parameters = [3, -1]
    shown = texts(plots.layer_graph(net, [1, 2], [5]))
    start = shown.index("weights")
    assert shown[start : start + 5] == ["weights", "parameter (1, 2)", "3  −1", "∂E/∂weights", "−4  −8"]


def test_edges_that_need_not_cross_do_not():
    sources = {"a": [], "b": [], "c": [], "p": ["c"], "q": ["a"], "r": ["b"], "z": ["p", "q", "r"]}
    corners = lay_out(dict.fromkeys(sources, (1, 1)), sources, 0.3).corners
    assert (
        np.argsort([corners[n][1] for n in "cab"]).tolist()
        == np.argsort([corners[n][1] for n in "pqr"]).tolist()
    )


def convolutional():
    return nl.Network(
        (1, 6, 6), [layers.Conv2D(2, 3), layers.Conv2D(3, 2), layers.Dropout(), layers.Dense(2)]
    )


def test_filters_are_the_weights_with_a_line_for_each_channel():
    net = convolutional()
    assert_allclose(images(plots.filters(net)), net.layers[0].weights[:, 0])
    assert_allclose(images(plots.filters(net, 1)), net.layers[1].weights.swapaxes(0, 1).reshape(6, 2, 2))
    assert_allclose(images(plots.filters(net, -1))[1], net.layers[3].weights[1, :9].reshape(3, 3))
    assert "the first 1 of 2 filters" in plots.filters(net, limit=1).get_suptitle()
    flat = nl.Network(6, [layers.Dense(1)])
    assert_allclose(images(plots.filters(flat, shape=(2, 3))), flat.layers[0].weights.reshape(1, 2, 3))


def test_filters_and_maps_of_a_signal_are_curves():
    net = nl.Network((2, 6), [layers.Conv1D(3, 2)])
    assert_allclose(plots.filters(net).axes[2].lines[1].get_ydata(), net.layers[0].weights[2, 1])
    x = IMAGE[:, :2]
    assert_allclose(plots.feature_maps(net, x).axes[2].lines[0].get_ydata(), net(x)[0, 2])


def test_a_feature_map_is_the_image_correlated_with_the_filter():
    net = convolutional()
    expected = [correlate2d(IMAGE[0], kernel[0], "valid") for kernel in net.layers[0].weights]
    assert_allclose(images(plots.feature_maps(net, IMAGE[0])), expected)


def test_a_model_scales_the_sample_first():
    x = np.random.default_rng(0).normal(50, 10, size=(20, 4))
    model = models.MLPRegressor([layers.Reshape((1, 2, 2))], rule=rules.Adam(), epochs=1)
    with pytest.raises(nl.NotFittedError):
        plots.feature_maps(model, x[0])
    model.fit(x, x[:, 0])
    assert_allclose(images(plots.feature_maps(model, x[0])).ravel(), (x[0] - x.mean()) / x.std())


def test_attention_shows_each_heads_weights_under_the_tokens_names():
    net = nl.Network(3, [layers.Embedding(5, 4), layers.SelfAttention(heads=2, causal=False)])
    vectors = net.layers[0].weights[[4, 0, 2]]
    queries = np.hsplit(vectors @ net.layers[1].query.T, 2)
    keys = np.hsplit(vectors @ net.layers[1].key.T, 2)
    figure = plots.attention(net, [4, 0, 2], tokens="a $")
    figure.draw_without_rendering()
    expected = [softmax(q @ k.T / np.sqrt(2), axis=1) for q, k in zip(queries, keys, strict=True)]
    assert_allclose(images(figure), expected)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["a", "␣", r"\$"]
    by_number = plots.attention(net, [4, 0, 2]).axes[0]
    assert [label.get_text() for label in by_number.get_xticklabels()] == ["4", "0", "2"]


def test_a_block_diagram_has_shapes_weights_and_an_arrow_for_the_shortcut():
    net = nl.Network((1, 6, 6), [nl.Residual(layers.Conv2D(1, 3, padding=1)), layers.Dense(2)])
    figure = plots.network_diagram(net)
    assert [text.splitlines()[-1] for text in texts(figure)] == [
        "input (1, 6, 6)",
        "→ (1, 6, 6), 10 weights",
        "→ (1, 6, 6)",
        "→ (2,), 74 weights",
        "84 weights in all",
    ]
    assert sum(isinstance(patch, FancyArrowPatch) for patch in figure.axes[0].patches) == 5


def test_a_block_diagram_shrinks_to_fit_the_axes_that_it_is_given():
    figure, ax = plots.panels(size=(2, 2))
    plots.network_diagram(convolutional(), ax)
    figure.draw_without_rendering()
    assert not any(
        a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(ax.texts, 2)
    )


def test_losses_are_drawn_with_their_slopes():
    losses, slopes = plots.loss_functions("huber", nl.loss(lambda y, d: np.log(np.cosh(y - d)))).axes
    error, values = losses.lines[1].get_data()
    assert_allclose(values, np.log(np.cosh(error)))
    assert_allclose(slopes.lines[0].get_ydata(), np.clip(error, -1, 1))
    assert_allclose(slopes.lines[1].get_ydata(), np.tanh(error))
    y, slope = plots.loss_functions("binary_cross_entropy").axes[1].lines[0].get_data()
    assert_allclose(slope, -1 / y)


def test_the_derivative_that_was_found_for_a_neuron_is_drawn():
    v, slope = plots.activations(nl.neuron(lambda v: np.sin(v))).axes[0].lines[-1].get_data()
    assert_allclose(slope, np.cos(v))


def test_a_run_in_float32_with_dropout_has_its_error_surface_and_its_film(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    net = nl.Network((1, 4), [layers.Conv1D(1, 2), layers.Dropout(), layers.Dense(1)], dtype="float32")
    x = IMAGE[0, :, None, :4]
    d = IMAGE[0, :, 4:5]
    recording = nl.Recording()
    nl.train(net, rules.Adam(), x, d, epochs=2, callbacks=[recording])
    film = plots.animate(recording, frames=2)
    plots.show(film, "film")
    assert_allclose(film.figure.axes[0].images[0].get_array(), net.layers[0].weights[0])

    ax = plots.error_surface(net, x, d).axes[0]
    assert ax.get_ylabel() == "layers[0].weights[0, 0, 1]"
    contours = ax.collections[1]
    net.parameters[:2] = contours.get_paths()[8].vertices[0]
    assert_allclose(np.mean((net(x) - d) ** 2), contours.levels[8], rtol=0.01)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.layer_graph(layers.Dense(1)), "one sample"),
        (lambda: plots.filters(convolutional(), 2), r"among \[0, 1, 3\]"),
        (lambda: plots.filters(nl.Network(3, [layers.Dense(1)])), "shape="),
        (lambda: plots.filters(convolutional(), shape=(3, 3)), "for a Dense"),
        (lambda: plots.filters(np.ones((3, 3))), "Give a Network"),
        (lambda: plots.feature_maps(convolutional(), np.ones((2, 1, 6, 6))), "one sample"),
        (lambda: plots.attention(convolutional(), IMAGE), "has none"),
        (
            lambda: plots.attention(nl.Network((6, 6), [layers.SelfAttention()]), IMAGE, tokens="ab"),
            "6 tokens",
        ),
        (lambda: plots.hinton(convolutional().layers[0].weights), "plots.filters"),
        (lambda: plots.loss_functions(), "one or more"),
        (lambda: plots.loss_functions(neurons.tanh), "@nl.loss"),
        (lambda: plots.loss_functions(nl.losses.quantile(level=[0.1, 0.9])), "each of"),
    ],
)
def test_bad_input_is_explained(draw, message):
    with pytest.raises(nl.NeurolabError, match=message):
        draw()
