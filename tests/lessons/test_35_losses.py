"""What lesson 35 and its solutions say in words is what their runs show."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import approx_fprime

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules


def curves_in(figure, panel):
    """Return the accuracies of the squared loss and of the cross-entropy in one panel."""
    return [line.get_ydata() for line in figure.axes[panel].lines]


def test_the_three_losses_predict_ten_three_and_three_and_a_half_days(lesson):
    answers = np.linspace(0, 40, 401)
    e = np.array([[2], [3], [3], [4], [38]]) - answers
    for loss, best in [(0.5 * e**2, 10), (np.abs(e), 3), (lesson.huber_loss(e, 2), 3.5)]:
        assert answers[loss.mean(axis=0).argmin()] == pytest.approx(best)


def test_the_losses_are_those_of_scipy(lesson):
    e = np.linspace(-4, 4, 17)
    assert lesson.huber_loss(e, 1.5) == pytest.approx(special.huber(1.5, e))
    assert -stats.norm.logpdf(e, scale=3) == pytest.approx(e**2 / 18 + np.log(3 * np.sqrt(2 * np.pi)))
    assert -stats.laplace.logpdf(e) == pytest.approx(np.abs(e) + np.log(2))
    assert lesson.softmax(e + 1000) == pytest.approx(special.softmax(e))


def test_the_logistic_example_has_the_numbers_of_the_text():
    net = nl.Network(1, [layers.Dense(1, neurons.sigmoid)])
    net.parameters = [-0.6, 0.2]
    rule = rules.Backprop(0.5, batch_size=None, loss="binary_cross_entropy")
    history = nl.train(net, rule, [2], [1], epochs=1)
    assert history.initial_loss == pytest.approx(1.313, abs=5e-4)
    assert net.parameters == pytest.approx([0.131, 0.566], abs=5e-4)
    assert special.expit(-10) == pytest.approx(0.000045, abs=5e-7)


def test_the_softmax_example_has_the_numbers_of_the_text(lesson):
    assert lesson.softmax(lesson.W @ lesson.x + lesson.b) == pytest.approx([0.690, 0.254, 0.057], abs=5e-4)
    assert lesson.new_W[:, 0] == pytest.approx([0.662, 0.449, -0.511], abs=5e-4)
    assert lesson.new_b == pytest.approx([0.331, 0.475, 0.494], abs=5e-4)
    assert lesson.softmax(lesson.new_W @ lesson.x + lesson.new_b)[1] == pytest.approx(0.404, abs=5e-4)


def test_the_gradient_of_the_softmax_agrees_with_finite_differences(solution):
    v = np.array([2, 1, -0.5])
    loss, gradient = solution.loss_and_gradient(v, 1)
    assert loss == pytest.approx(1.37, abs=0.005)
    assert gradient == pytest.approx(approx_fprime(v, lambda v: -special.log_softmax(v)[1]), abs=1e-6)


def test_the_code_from_scratch_equals_the_librarys(lesson):
    assert lesson.largest_difference < 1e-13
    assert lesson.huber_difference < 1e-12
    assert {"has the right gradient", "is never negative", "is smallest at the target"} <= set(
        lesson.laws_kept
    )


def test_typing_errors_harm_only_the_squared_loss(lesson):
    assert [lesson.patients.target.min(), lesson.patients.target.max()] == [25, 346]
    clean = {name: lesson.median_test_error(loss, 0) for name, loss in lesson.CANDIDATES.items()}
    spoiled = {name: lesson.median_test_error(loss, 0.05) for name, loss in lesson.CANDIDATES.items()}
    assert list(clean.values()) == pytest.approx([50, 50, 50], abs=4)
    assert 1.35 < spoiled["squared"] / clean["squared"] < 1.65
    for name in ["absolute", "Huber"]:
        assert spoiled[name] == pytest.approx(clean[name], rel=0.04)


def test_the_squared_line_lies_above_most_patients(lesson):
    line = lesson.fit_line("squared", lesson.spoiled_targets)
    assert np.mean(line(lesson.train_mass)[:, 0] > lesson.spoiled_targets) > 0.7


def test_only_the_squared_loss_is_stuck_when_sure_and_wrong(lesson):
    figure = lesson.sure_and_wrong(bias=10)
    for curve in curves_in(figure, 0):
        assert 0.88 < curve[-1] < 0.94
    squared, cross_entropy = curves_in(figure, 1)
    escape = np.argmax(squared > 0.15)
    assert 9 <= escape <= 13
    assert squared[:8] == pytest.approx(0.1, abs=0.005)
    assert squared[-1] > 0.85
    assert cross_entropy[1] > 0.75


def test_the_logistic_regression_errs_where_it_is_unsure(solution):
    assert solution.is_right.mean() > 0.95
    is_wrong = ~solution.is_right
    assert is_wrong[~solution.is_sure].sum() > is_wrong[solution.is_sure].sum()
    assert solution.is_sure.mean() > 0.7


def test_the_lopsided_loss_finds_a_quantile(solution):
    assert solution.share_below == pytest.approx(0.9, abs=0.015)


def test_the_bias_matters_greatly_for_the_squared_loss_alone(solution):
    squared, _ = curves_in(solution.figures_by_bias[5], 1)
    assert squared[1] > 0.3
    squared, cross_entropy = curves_in(solution.figures_by_bias[15], 1)
    assert squared.max() < 0.11
    assert cross_entropy[1] > 0.7
