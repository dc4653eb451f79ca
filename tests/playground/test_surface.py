import numpy as np
import pytest

from neurolab_ro import rules
from neurolab_ro.playground.views.curves import DETAILED_STEPS, MAX_LATER_STEPS, shown_steps
from neurolab_ro.utils.errors import InputError
from tests.playground.opening import open_view


def run(view, steps):
    for _ in range(steps):
        view.step()
    return view


@pytest.mark.parametrize("neuron", ["perceptron", "ADALINE"])
def test_the_paths_are_those_of_the_textbooks_equations(neuron):
    view = run(open_view("surface", neuron=neuron, classes="overlapping", start="1,-3"), 48)
    perceptron = [np.array([1.0, -3.0])]
    adaline = [np.array([1.0, -3.0])]
    for x, d in 2 * list(zip(view.problem.x, view.problem.d, strict=True)):
        perceptron.append(perceptron[-1] + 0.1 * (d - np.sign(perceptron[-1] @ x)) * x)
        adaline.append(adaline[-1] + 0.1 * (d - adaline[-1] @ x) * x)
    np.testing.assert_allclose(view.paths["perceptron"].points, perceptron)
    np.testing.assert_allclose(view.paths["ADALINE"].points, adaline)


@pytest.mark.parametrize("start", ["-4,-4", "4,-4", "0,0"])
def test_the_perceptron_comes_to_rest_only_on_separable_classes(start):
    separable = run(open_view("surface", start=start, rate=1), 240).paths["perceptron"]
    assert not any(separable.errors[-24:])
    overlapping = run(open_view("surface", start=start, rate=1, classes="overlapping"), 240)
    assert np.ptp(overlapping.paths["perceptron"].points[-24:], axis=0).any()


def test_the_bowl_is_whitest_at_the_least_squares_solution():
    view = open_view("surface", neuron="ADALINE")
    solution = np.linalg.lstsq(view.problem.x, view.problem.d)[0]
    rows, columns = np.nonzero(view.picture == view.picture.min())
    centre = (np.array([columns.mean(), rows.mean()]) + 0.5) / len(view.picture) * 8 - 4
    np.testing.assert_allclose(centre, solution, atol=0.02)


def test_the_decision_line_has_no_net_input_and_its_stroke_a_positive_one():
    view = open_view("surface", start="3,-1")
    lines = view.frame()[view.samples_plot.lines]["data"]
    net_inputs = 3 * lines["x"][0] - lines["y"][0]
    assert np.sign(net_inputs.round(4)).tolist() == [0, 0, 1, 0, 0]


def test_on_the_tanh_neuron_momentum_adds_to_the_step_and_levenberg_marquardt_arrives():
    view = run(open_view("surface", neuron="tanh", momentum=0.5), 30)
    plain = np.diff(view.paths["gradient descent"].points, axis=0)
    with_momentum = np.diff(view.paths["with momentum"].points, axis=0)
    np.testing.assert_allclose(with_momentum[1], plain[1] + 0.5 * plain[0])
    np.testing.assert_allclose(view.paths["Levenberg–Marquardt"].points[-1], [1.5, -1], atol=1e-6)


@pytest.mark.parametrize(
    ("rule", "twin"),
    [(rules.Perceptron, "perceptron"), (rules.Delta, "ADALINE")],  # On a linear neuron, Delta is LMS.
)
def test_a_students_rule_gets_a_neuron_that_suits_it_and_the_sliders_rate(rule, twin):
    view = run(open_view("surface", rule, rate=0.03), 30)
    np.testing.assert_allclose(view.paths["your rule"].points, view.paths[twin].points)


def test_a_rule_that_diverges_is_named_and_the_others_go_on():
    view = open_view("surface", rate=3, classes="overlapping")
    with pytest.raises(InputError, match="diverged: ADALINE"):
        run(view, 100)
    run(view, 5)
    assert len(view.paths["perceptron"].points) == view.step_count + 1
    assert "ADALINE has diverged" in view.status()
    assert np.isfinite(view.frame()[view.surface_plot.lines]["data"]["x"][1]).all()


def test_a_click_is_clipped_and_a_bad_start_is_refused():
    view = run(open_view("surface"), 3)
    view.choose_start(1e9, -1.234)
    assert np.array(view.paths["ADALINE"].points).tolist() == [[4, -1.23]]
    for text in "1", "nan,0", "0,5", "a,b":
        with pytest.raises(InputError, match="two weights"):
            view.assign("start", text)


@pytest.mark.parametrize("count", [1, 2, DETAILED_STEPS + 1, 100_000])
def test_a_long_run_is_thinned_but_keeps_both_ends(count):
    steps = shown_steps(count)
    assert (steps[0], steps[-1]) == (0, count - 1)
    assert steps == sorted(set(steps))
    assert len(steps) <= DETAILED_STEPS + MAX_LATER_STEPS + 1
