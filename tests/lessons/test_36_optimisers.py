"""What lesson 36 and its solutions say in words is what their runs show."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import neurolab_ro as nl
from neurolab_ro import layers, rules
from tests.lessons.running import run_lesson


@pytest.fixture(scope="module")
def mini_batch_figure():
    """The figure at which the slider of the batch size starts."""
    lesson = run_lesson("36_optimisers").variables
    return lesson.on_mini_batches(batch_size=32)


def changes_of(optimiser, gradients, **settings):
    """Return the changes of one weight that is given these gradients in turn."""
    weights = [0.0]
    for steps in range(1, len(gradients) + 1):
        remaining = iter(gradients)
        w = optimiser(
            lambda w, remaining=remaining: np.array([next(remaining)], float), np.zeros(1), steps, **settings
        )
        weights.append(w[0])
    return np.diff(weights)


def curves_in(figure, panel):
    """Return the curves of Rprop and of Adam in one panel of a figure of mini-batches."""
    return [line.get_ydata() for line in figure.axes[panel].lines]


def race_curves(lesson):
    lines = lesson.race_figure.axes[0].lines
    return {line.get_label().partition(",")[0]: line.get_ydata() for line in lines}


def test_the_examples_for_one_weight_have_the_numbers_of_the_text(lesson):
    rprop = changes_of(lesson.rprop, [4, 0.3, -2, -50, -1], first_step=0.1)
    assert rprop == pytest.approx([-0.1, -0.12, 0, 0.06, 0.072])
    assert changes_of(lesson.rmsprop, [4, -2], rate=0.1) == pytest.approx([-0.316, 0.147], abs=5e-4)
    assert changes_of(lesson.adam, [4, -2], rate=0.1) == pytest.approx([-0.1, -0.027], abs=5e-4)


def test_the_example_of_conjugate_gradients_has_the_numbers_of_the_text(lesson):
    start = np.array([4.0, 1.0])
    p = -lesson.valley_gradient(start)
    assert lesson.line_search(lesson.valley_loss, start, p) == pytest.approx(0.4, abs=1e-4)
    w = start + 0.4 * p
    new_p = lesson.next_direction(p, -p, lesson.valley_gradient(w))
    assert new_p == pytest.approx([-3.84, 0.96])
    assert p @ lesson.H @ new_p == pytest.approx(0, abs=1e-12)
    assert lesson.line_search(lesson.valley_loss, w, new_p) == pytest.approx(0.625, abs=1e-4)


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_line_searches_on_a_linear_neuron_follow_the_library_to_least_squares(lesson, steps):
    x = lesson.x[:, :3]
    d = lesson.d
    ours = lesson.conjugate_gradients(
        lambda w: 0.5 * np.mean((d - x @ w) ** 2), lambda w: x.T @ (x @ w - d) / len(x), np.zeros(3), steps
    )
    net = nl.Network(3, [layers.Dense(1, bias=False, start="zeros")])
    nl.train(net, rules.ScaledConjugateGradient(), x, d, epochs=steps)
    assert ours == pytest.approx(net.parameters, abs=1e-4)
    if steps == 3:
        assert ours == pytest.approx(np.linalg.lstsq(x, d, rcond=None)[0], abs=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("start", [[4.0, 1.0], [0.0, 0.0]])
def test_conjugate_gradients_stay_at_the_minimum(lesson, start):
    for method in [lesson.conjugate_gradients, lesson.scaled_conjugate_gradient]:
        w = method(lesson.valley_loss, lesson.valley_gradient, np.array(start), steps=100)
        assert w == pytest.approx([0, 0], abs=1e-9)


def test_a_long_run_ends_at_about_the_librarys_loss(lesson):
    steps = 200
    ours = lesson.scaled_conjugate_gradient(lesson.loss, lesson.gradient, lesson.first_w, steps)
    net = lesson.small_network(lesson.first_w)
    nl.train(net, rules.ScaledConjugateGradient(), lesson.x, lesson.d, epochs=steps)
    assert lesson.loss(ours) == pytest.approx(lesson.loss(net.parameters), rel=0.1)


def test_the_gradient_is_that_of_the_loss(lesson):
    measured = approx_fprime(lesson.first_w, lesson.loss)
    assert lesson.gradient(lesson.first_w) == pytest.approx(measured, abs=1e-6)


def test_every_optimiser_from_scratch_equals_the_librarys(lesson):
    assert len(lesson.differences) == 5
    assert max(lesson.differences.values()) < 1e-7


def test_our_damping_equals_the_librarys_through_rejected_steps(lesson):
    steps = 8
    rejections = 0
    for seed in range(5):
        tried = []
        start = np.random.default_rng(seed).uniform(-3, 3, lesson.PARAMETERS)

        def counted_loss(w, tried=tried):
            tried.append(w)
            return lesson.loss(w)

        ours = lesson.scaled_conjugate_gradient(counted_loss, lesson.gradient, start, steps)
        rejections += len(tried) - 2 * steps
        net = lesson.small_network(start)
        nl.train(net, rules.ScaledConjugateGradient(), lesson.x, lesson.d, epochs=steps)
        assert ours == pytest.approx(net.parameters, abs=1e-5)
    assert rejections > 0


def test_the_race_ends_in_the_order_of_the_text(lesson):
    curves = race_curves(lesson)
    last = {name: curve[-1] for name, curve in curves.items()}
    assert curves["RMSprop"].min() < last["plain descent"]
    assert (np.diff(curves["RMSprop"]) > 0).sum() > 10
    for name in ["momentum", "Adam"]:
        assert last["scaled conjugate gradient"] < last[name] < last["plain descent"] / 10
        assert curves["scaled conjugate gradient"][9] > curves[name][19]  # Both have had 20 gradients.
    assert last["Rprop"] < 1e-8
    assert (curves["Adam"][:15] < curves["Rprop"][:15]).all()
    assert curves["Rprop"][30] < curves["Adam"][30]


def test_the_winner_of_the_race_reads_new_digits_no_better_than_plain_descent(lesson):
    accuracies = lesson.race_accuracies
    assert all(0.84 < accuracy < 0.95 for accuracy in accuracies.values())
    assert accuracies["Rprop"] < accuracies["plain descent"] + 0.005


def test_rprop_freezes_on_mini_batches(mini_batch_figure):
    rprop, adam = curves_in(mini_batch_figure, 0)
    assert rprop[0] < adam[0]
    assert rprop[-1] > 0.9 * rprop[4]
    assert adam[-1] < rprop[-1] / 3
    rprop_movement, adam_movement = curves_in(mini_batch_figure, 1)
    assert rprop_movement[3] < 1e-6
    assert adam_movement[-1] > 1e-3


def test_a_faint_gradient_changes_nothing(solution):
    for name in ["Rprop", "RMSprop", "Adam"]:
        ordinary = solution.last_losses[name, "ordinary"]
        assert solution.last_losses[name, "faint"] == pytest.approx(ordinary, abs=1e-3)


def test_the_line_search_costs_much_and_gains_little(solution):
    assert solution.reached["line search"] == pytest.approx(solution.reached["scaled"], abs=0.005)
    assert solution.call_counts["line search"] > 10 * solution.call_counts["scaled"]


def test_rprop_keeps_moving_only_on_full_batches(solution, mini_batch_figure):
    rprop_on_32, _ = curves_in(mini_batch_figure, 0)
    rprop_on_100, adam_on_100 = curves_in(solution.figures_by_size[100], 0)
    rprop_on_all, adam_on_all = curves_in(solution.figures_by_size[1200], 0)
    assert adam_on_100[-1] < rprop_on_100[-1] < rprop_on_32[-1]
    assert adam_on_100[-1] < rprop_on_all[-1] < 0.7 * adam_on_all[-1]
    movement_on_100, _ = curves_in(solution.figures_by_size[100], 1)
    movement_on_all, _ = curves_in(solution.figures_by_size[1200], 1)
    assert movement_on_100[-1] < movement_on_100[0] / 100
    assert movement_on_all[-1] > movement_on_all[0] / 2
