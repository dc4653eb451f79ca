import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

import neurolab_ro as nl
from neurolab_ro import datasets, layers, neurons, plots, rules

X, D = datasets.clouds(20, random_state=0)


def unit():
    net = nl.Network(2, [layers.Dense(1, bias=False)])
    net.parameters = [1, 2]
    return net


@pytest.mark.parametrize(
    ("labels", "threshold"), [(D, 0.5), (2 * D - 1, 0.0), (np.eye(2)[D.astype(int)], 0.5)]
)
def test_the_boundary_is_where_the_output_is_halfway_between_the_labels(labels, threshold):
    ax = plots.decision_boundary(unit(), X, labels).axes[0]
    assert_allclose(ax.collections[0].get_paths()[0].vertices @ [1, 2], threshold, atol=0.05)


def test_an_estimator_may_name_its_classes():
    labels = np.array(["$a", "_b"])[D.astype(int)]
    figure = plots.decision_boundary(KNeighborsClassifier(1).fit(X, labels), X, labels)
    figure.draw_without_rendering()
    regions = figure.axes[0].images[0].get_array()
    assert (regions[0, 0], regions[-1, -1]) == (0, 1)


def test_the_error_surface_has_the_true_error_on_its_contours():
    net, path = unit(), np.array([[1, 2], [0, 0.5]])
    ax = plots.error_surface(net, X, D, {"path": path}, weights=(1, 0)).axes[0]
    contours = ax.collections[1]
    w = contours.get_paths()[5].vertices[:, ::-1]
    assert_allclose(((w @ X.T - D) ** 2).mean(axis=1), contours.levels[5], rtol=0.01)
    assert_array_equal(ax.lines[0].get_xydata(), path[:, ::-1])
    assert ax.get_xlabel() == "weights[0, 1]"
    assert_array_equal(net.parameters, [1, 2])


def test_a_hinton_square_has_the_weights_area_and_sign():
    squares = plots.hinton([[4, 0, -1]]).axes[0].collections[0]
    large, small = (path.get_extents().width for path in squares.get_paths())
    assert large == pytest.approx(2 * small)
    assert squares.get_facecolor()[:, 0].tolist() == [1, 0]
    plots.hinton(np.zeros((2, 2)))


def test_a_diagram_has_a_line_for_each_connection():
    net = nl.Network(2, [layers.Dense(2, mask=[[1, 0], [1, 1]]), layers.Dense(1)], bypass=True)
    lines = plots.network_diagram(net).axes[0].collections[:3]
    assert [len(group.get_segments()) for group in lines] == [3, 2, 2]


def test_a_diagram_draws_parts_in_series_and_the_others_as_blocks():
    lines = plots.network_diagram(nl.Network(2, [layers.Dense(2), unit()])).axes[0].collections[:2]
    assert [len(group.get_segments()) for group in lines] == [4, 2]
    with_bypass = nl.Network(2, [layers.Dense(2), layers.Dense(1)], bypass=True)
    with_loop = nl.Network(2, [layers.Feedback([1], 1), layers.Dense(1)])
    for part in (nl.Parallel(unit(), unit()), with_bypass, with_loop):
        ax = plots.network_diagram(nl.Network(2, [part, layers.Dense(1)])).axes[0]
        assert not ax.collections
        assert ax.texts[0].get_text() == "input (2,)"


def test_activations_draw_a_derivative_only_where_there_is_one():
    smooth, hard = plots.activations(neurons.tanh, neurons.step).axes
    v, slope = smooth.lines[-1].get_data()
    assert_allclose(slope, 1 / np.cosh(v) ** 2)
    assert len(hard.lines) == len(smooth.lines) - 1


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_any_run_becomes_a_film(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    net, recording = nl.Network(inputs, [layers.Dense(1)], random_state=0), nl.Recording()
    nl.train(
        net, rules.Backprop(batch_size=None), X[:, [0, 1, 0][:inputs]], D, epochs=9, callbacks=[recording]
    )
    film = plots.animate(recording, frames=2)
    assert list(film.new_frame_seq()) == [0, 9]
    plots.show(film, "film")
    with Image.open("figures/film.gif") as image:
        assert image.n_frames == 2


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plots.decision_boundary(unit(), np.ones((4, 3)), [0, 1, 0, 1]),
        lambda: plots.decision_boundary(unit(), X, D[1:]),
        lambda: plots.error_surface(unit(), X, D, weights=(0, 2)),
        lambda: plots.error_surface(unit(), X, D, {"short": [[1]]}),
        lambda: plots.hinton([[np.nan]]),
        lambda: plots.activations(np.tanh),
        lambda: plots.animate(nl.Recording()),
    ],
)
def test_bad_input_is_explained(draw):
    with pytest.raises(nl.NeurolabError):
        draw()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plots.som_grid(nl.models.SOM()),
        lambda: plots.workings(nl.models.PNN(), X),
        lambda: plots.decision_boundary(nl.models.PNN(), X, D),
        lambda: plots.architecture(nl.NARX()),
        lambda: plots.held_out_run(nl.NARX()),
    ],
)
def test_an_unfitted_model_is_refused(draw):
    with pytest.raises(nl.NotFittedError, match="fitted"):
        draw()
