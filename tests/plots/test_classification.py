import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro import plots


def cells(figure):
    """The texts of a confusion matrix by row and column."""
    return {text.get_position()[::-1]: text.get_text() for text in figure.axes[0].texts}


def row_names(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()][:-1]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_confusion_matrix_has_the_counts_and_shares_of_a_worked_example():
    figure = plots.confusion_matrix(list("aaaabc"), list("aaabbb"))
    counts = {(0, 0): "3", (0, 1): "1", (1, 1): "1", (2, 1): "1"}
    recalls = {(0, 3): "75%", (1, 3): "100%", (2, 3): "0%"}
    precisions = {(3, 0): "100%", (3, 1): "33%", (3, 2): "–"}
    assert cells(figure) == counts | recalls | precisions | {(3, 3): "67%"}


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([10, 9.0], ["9", "10"]),
        (np.array([True, False]), ["False", "True"]),
        (pd.Series(pd.Categorical(["high", "low"], ["low", "unused", "high"])), ["low", "high"]),
        (["$x_$", 1], ["1", r"\$x_\$"]),
        (np.eye(2), ["0", "1"]),
    ],
)
def test_labels_are_taken_as_they_come(labels, names):
    figure = plots.confusion_matrix(labels, labels)
    figure.canvas.draw()
    assert row_names(figure) == names


def test_long_names_are_shortened_but_stay_different():
    labels = [f"{'x' * 30}{k}{'x' * 30}" for k in range(2)]
    first, second = row_names(plots.confusion_matrix(labels, labels))
    assert first != second and len(first) < 35


def test_the_area_is_the_share_of_pairs_in_the_right_order():
    rng = np.random.default_rng(0)
    true = rng.choice(["c", "a"], 60)
    scores = rng.integers(5, size=(60, 3))
    differences = scores[true == "a", 2][:, None] - scores[true != "a", 2]
    area = np.mean(differences > 0) + np.mean(differences == 0) / 2
    names = legend(plots.roc(true, scores, ["c", "b", "a"]).axes[0])
    assert names[1:] == ["b: no samples", f"a: AUC {area:.3f}"]
    assert legend(plots.roc(true == "a", scores[:, 2]).axes[0]) == [f"True: AUC {area:.3f}"]


def test_each_part_of_a_regression_has_its_own_line_and_r():
    d = np.arange(3.0)
    outputs = {"exact": 2 * d - 1, "rough": [0, 2, 1], "flat": [1, 1, 1]}
    axes = plots.regression(dict.fromkeys(outputs, d), outputs).axes
    assert [ax.get_title() for ax in axes] == [
        "exact: R = 1.0000",
        "rough: R = 0.5000",
        "flat: constant outputs, no R",
    ]
    assert legend(axes[0]) == ["y = x", "y = 2·x − 1"]


def test_images_keep_their_shape_and_only_mistakes_get_two_labels():
    pixels = np.random.default_rng(0).random((3, 1, 2, 5))
    figure = plots.images(pixels, [7, 1, 0], [2, 1, 0], limit=2)
    assert [ax.get_title() for ax in figure.axes] == ["7,\nnot 2", "1"]
    assert np.array_equal(figure.axes[1].images[0].get_array(), pixels[1, 0])
    assert figure.get_supxlabel() == "the first 2 of 3"


def test_the_accuracy_gets_a_panel_when_it_was_recorded():
    records = {"loss": [0.5, 0.2], "accuracy": [0.6, 0.9], "validation_accuracy": [0.5, 0.7]}
    _, ax = plots.training_curves(nl.History(1.0, records=records)).axes
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[1, 0.6], [2, 0.9]], [[1, 0.5], [2, 0.7]]]
    assert len(plots.training_curves(nl.History(1.0, records={"loss": [0.5]})).axes) == 1


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plots.confusion_matrix, ([0, 1], [0]), "Give a label for each"),
        (plots.confusion_matrix, ([0, np.nan], [0, 1]), "no label in row 1"),
        (plots.confusion_matrix, (["a", "b"], [0, 1]), "both as names"),
        (plots.confusion_matrix, ([0, 1], [0.2, 0.9]), "holds scores"),
        (plots.confusion_matrix, (range(200), range(200)), "plots.regression"),
        (plots.roc, ([1, 1], [0.2, 0.9]), "two classes"),
        (plots.roc, ([0, 1], np.ones((2, 3))), "classes=model.classes_"),
        (plots.roc, ([0, 5], [0.2, 0.9], [0, 1]), "5 is not among"),
        (plots.regression, ([1, 2], [1]), "one output for each"),
        (plots.regression, ({"test": [1]}, [1]), "same parts"),
        (plots.images, (np.ones((0, 2, 2)),), "no images"),
        (plots.images, (np.ones((1, 3, 2, 2)),), "one channel"),
    ],
)
def test_mistakes_are_explained(plot, arguments, message):
    with pytest.raises(nl.InputError, match=message):
        plot(*arguments)
