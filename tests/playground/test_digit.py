"""The view in which a digit is drawn for a convolutional network."""

import numpy as np
import pytest
from scipy.ndimage import center_of_mass
from scipy.signal import correlate2d

import neurolab_ro as nl
from neurolab_ro.playground.views.digit.reader import DigitReader
from neurolab_ro.playground.views.digit.sketch import MAX_POINTS
from neurolab_ro.utils.errors import InputError
from tests.playground.opening import open_view
from tests.playground.pen_strokes import draw, strokes


@pytest.fixture(scope="module")
def view():
    view = open_view("digit")
    while view.running:
        view.step()
    return view


def bars(view):
    return view.frame()[view.bars.bars]["data"]["probability"]


def test_training_starts_and_stops_by_itself_and_reports_the_held_out_accuracy(view):
    digits = nl.datasets.mnist()
    accuracy = np.mean(view.reader.network(digits.test_images).argmax(axis=1) == digits.test_labels)
    assert accuracy > 0.94
    assert view.status().startswith(f"epoch 8.00 · held-out accuracy {accuracy:.1%}")


def test_training_in_steps_equals_one_call_of_train():
    stepped = DigitReader(0.003)
    whole = DigitReader(0.003)
    for _ in range(3):
        stepped.learn()
    rows = np.random.default_rng(0).permutation(4000)[: stepped.pictures_seen]
    digits = nl.datasets.mnist()
    nl.train(whole.network, whole.rule, digits.train_images[rows], digits.train_labels[rows], epochs=1)
    np.testing.assert_allclose(stepped.network.parameters, whole.network.parameters, atol=1e-5)


def test_small_digits_in_a_corner_are_read_only_if_they_are_scaled_and_centred(view):
    correct = {}
    for treatment in ("left as drawn", "scaled and centred"):
        view.assign("drawing", treatment)
        correct[treatment] = 0
        for digit in range(10):
            draw(view, strokes(digit, size=8, corner=(1, 19)))
            correct[treatment] += bars(view).argmax() == digit
    assert correct["left as drawn"] <= 4
    assert correct["scaled and centred"] >= 8


def test_a_drawing_gets_the_size_and_the_centre_of_the_bundled_digits(view):
    draw(view, strokes(4, size=7, corner=(20, 1)))
    typical_digit = nl.datasets.mnist().train_images[:, 0].mean(axis=0)
    np.testing.assert_allclose(center_of_mass(view.picture()), center_of_mass(typical_digit), atol=0.1)
    assert np.count_nonzero(view.picture().max(axis=1) > 0.5) == pytest.approx(20, abs=1)


def test_the_feature_maps_are_those_of_the_filters_that_are_shown(view):
    view.show_example()
    biases = view.reader.network.layers[0].bias
    maps = view.reader.feature_maps(view.picture(), 0)
    for weights, bias, feature_map in zip(view.reader.filters(), biases, maps, strict=True):
        expected = np.maximum(correlate2d(view.picture(), weights, "valid") + bias, 0)
        np.testing.assert_allclose(feature_map, expected, atol=1e-4)


def test_an_example_is_held_out_and_clear_leaves_no_answer(view):
    view.show_example()
    digits = nl.datasets.mnist()
    np.testing.assert_allclose(view.picture(), digits.test_images[view.example, 0], atol=1e-6)
    assert view.status().endswith(f"the right answer is {digits.test_labels[view.example]}")
    view.clear()
    assert not bars(view).any()
    assert "reads" not in view.status()


@pytest.mark.parametrize("stroke", [[(3, 3)], [(1e300, -1e300), (np.nan, np.inf)]])
def test_a_dot_or_a_stroke_beyond_the_pad_is_read_too(view, stroke):
    draw(view, [stroke])
    assert bars(view).sum() == pytest.approx(1, abs=1e-5)


def test_an_endless_scribble_is_stopped(view):
    with pytest.raises(InputError, match="Press Clear"):
        draw(view, [[(1, 1), (20, 20)] * MAX_POINTS])
    assert bars(view).any()
