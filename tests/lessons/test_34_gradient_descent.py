"""What lesson 34 and its solutions say in words is what their runs show."""

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import rules
from tests.lessons.running import run_lesson


@pytest.fixture(scope="module")
def curves():
    """The four learning curves of the experiment's starting figure."""
    lesson = run_lesson("34_gradient_descent").variables
    figure = lesson.compare_batches(rate=0.02, batch_size=32)
    return [line.get_ydata() for line in figure.axes[0].lines]


def path_in(figure):
    """Return the two weights after each step, as a figure of the valley shows them."""
    return max((line.get_xydata() for line in figure.axes[0].lines), key=len)


def last_excess(lesson, figure):
    return lesson.excess_loss(np.append(path_in(figure)[-1], 0), lesson.pair_x)


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    x = lesson.example_x
    d = lesson.example_d
    for batch_size, expected in [(2, [0.66, -0.18]), (1, [0.808, -0.148])]:
        w, b = lesson.descend_one_epoch(np.array([0.5]), -0.2, x, d, 0.1, batch_size)
        assert [w[0], b] == pytest.approx(expected)
    losses = [0.5 * np.mean((d - w * x[:, 0] - b) ** 2) for w, b in [(0.5, -0.2), (0.66, -0.18)]]
    assert losses == pytest.approx([0.52, 0.29], abs=0.005)


@pytest.mark.parametrize(("momentum", "path"), [(0.5, [1.2, 0.32, -0.248]), (0, [1.2, 0.72, 0.432])])
def test_the_example_of_momentum_has_the_numbers_of_the_text(momentum, path):
    net = nl.Network(1, [nl.layers.Dense(1, bias=False)])
    net.parameters = 2
    for expected in path:
        nl.train(net, rules.Backprop(0.1, momentum, batch_size=None), [2], [0], epochs=1)
        assert net.parameters[0] == pytest.approx(expected)


def test_the_code_from_scratch_equals_the_librarys(lesson):
    assert lesson.largest_difference < 1e-13
    assert lesson.momentum_difference < 1e-13
    assert {"reduces error", "rests when right"} <= set(lesson.laws_kept)


def test_the_curvatures_are_those_of_the_librarys_gradient(lesson):
    net = lesson.new_neuron(lesson.INPUTS)
    at_zero = net.gradient(lesson.x, lesson.d)
    hessian = []
    for unit in np.eye(lesson.INPUTS + 1):
        net.parameters = unit
        hessian.append((net.gradient(lesson.x, lesson.d) - at_zero) / len(lesson.x))
    assert lesson.curvatures(lesson.x) == pytest.approx(np.linalg.eigvalsh(hessian))


def test_small_batches_start_fast_and_a_schedule_removes_their_noise(curves):
    batch, mini_batch, online, scheduled = curves
    assert (np.diff(batch) < 0).all()
    assert 0.5 < online[0] / batch[-1] < 2
    assert 0.5 < np.median(online[-20:]) / online[0] < 2
    assert (np.diff(online) > 0).sum() > 10
    assert 6 < np.median(online[-20:]) / mini_batch[-1] < 20
    assert scheduled[0] < online[0]
    assert scheduled[-1] < online[-1] / 6


def test_online_learning_diverges_at_a_rate_that_suits_batch_descent(lesson):
    assert lesson.learning_curve(rules.Backprop(0.3, batch_size=None))[-1] < 0.002
    with pytest.raises(nl.DivergenceError):
        lesson.learning_curve(rules.Backprop(0.3, batch_size=1))


def test_what_the_mini_batches_leave_lies_along_the_floor_of_the_valley(lesson):
    net = lesson.new_neuron(lesson.INPUTS)
    rule = rules.Backprop(0.02, batch_size=32)
    nl.train(net, rule, lesson.x, lesson.d, epochs=lesson.EPOCHS, shuffle=True, random_state=0)
    table = lesson.with_ones(lesson.x)
    curvatures, directions = np.linalg.eigh(table.T @ table / len(table))
    distance = net.parameters - np.linalg.lstsq(table, lesson.d)[0]
    excess_by_direction = 0.5 * curvatures * (distance @ directions) ** 2
    assert excess_by_direction[0] > 0.7 * excess_by_direction.sum()


def test_the_valley_has_the_curvatures_of_the_text(lesson):
    assert np.corrcoef(lesson.pair_x.T)[0, 1] == pytest.approx(0.9, abs=0.005)
    smallest, _, largest = lesson.curvatures(lesson.pair_x)
    assert [smallest, largest] == pytest.approx([0.1, 1.9], abs=0.005)
    assert round(largest / smallest) == 18


def test_plain_descent_zigzags_and_momentum_ends_thousands_of_times_lower(lesson):
    steps_across = np.diff(path_in(lesson.plain_figure).sum(axis=1))
    assert (steps_across[1:] * steps_across[:-1] < 0).all()
    momentum_figure = lesson.cross_valley(rate=1.0, momentum=0.5)
    assert last_excess(lesson, lesson.plain_figure) > 2000 * last_excess(lesson, momentum_figure)


def test_standardising_widens_the_valley(lesson):
    mean_squares = np.mean(lesson.raw_x**2, axis=0)
    assert mean_squares[4] > 10_000 * mean_squares[1]
    for inputs, condition_number in [(lesson.raw_x, 50e6), (lesson.x, 500)]:
        curvatures = lesson.curvatures(inputs)
        assert curvatures.max() / curvatures.min() == pytest.approx(condition_number, rel=0.1)
    assert lesson.excess_after(lesson.raw_x, 1000) > 10 * lesson.excess_after(lesson.x, 10)


def test_batch_descent_is_good_below_the_limit_and_diverges_above_it(solution, curves):
    _, mini_batch, _, _ = curves
    assert solution.limit == pytest.approx(0.5, abs=0.01)
    for share in [0.5, 0.9]:
        assert 0.5 < solution.excess_by_share[share] / mini_batch[-1] < 2
    assert solution.excess_by_share[1.05] > 100


def test_sorted_samples_mislead_online_learning(solution):
    assert solution.excess_by_shuffle[False] > 10 * solution.excess_by_shuffle[True]
    assert solution.bias_by_shuffle[False] == pytest.approx(1, abs=0.3)
    assert abs(solution.bias_by_shuffle[True]) < 0.2


def test_more_momentum_is_not_always_better(lesson, solution):
    excess = {momentum: last_excess(lesson, figure) for momentum, figure in solution.valley_figures.items()}
    assert min(excess, key=excess.get) == 0.5
    assert excess[0.95] > last_excess(lesson, lesson.plain_figure)
