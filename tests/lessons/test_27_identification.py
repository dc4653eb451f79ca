"""What lesson 27 and its solutions say in words is what their runs show."""

import numpy as np
import pytest

from neurolab_ro import control


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    x, d = lesson.make_samples([3, 1, 4], [1, 2, 2, 3], order=1)
    assert (x.T @ x).tolist() == [[9, 13], [13, 26]]
    assert (x.T @ d).tolist() == [12, 20]
    assert lesson.example_weights == pytest.approx([0.8, 0.369], abs=5e-4)
    assert x @ [0.8, 0.4] == pytest.approx([2, 2, 3.2])


def test_least_squares_from_scratch_equals_the_librarys_estimate(lesson):
    assert lesson.our_weights == pytest.approx([0.8, 0.4])
    assert lesson.library_weights == pytest.approx(lesson.our_weights, abs=1e-6)


def test_least_squares_finds_a_plant_of_order_two(lesson):
    u = control.random_steps(100)
    y = control.LinearPlant([1.5, -0.7], [0.3, -0.1]).respond(u)
    assert lesson.fit_arx(u, y, order=2) == pytest.approx([1.5, -0.7, 0.3, -0.1])


def test_recursive_least_squares_ends_at_the_normal_equations_solution(lesson, solution):
    u = np.array([3.0, 1, 4, 0])
    y = np.array([1.0, 2, 2, 3])
    assert solution.estimate_recursively(u, y, 1e-7) == pytest.approx(lesson.example_weights, abs=1e-5)


def test_the_simulation_is_as_good_as_the_noise_allows(lesson):
    assert 0.009 < lesson.good_simulation < 0.014
    assert lesson.good_one_step > 1.3 * lesson.good_simulation


def test_the_errors_are_unrelated_to_the_input_but_not_white(lesson):
    assert lesson.validation.has_learned_the_input
    assert lesson.validation.autocorrelation[1] < -0.4
    assert np.abs(lesson.validation.autocorrelation[3:]).max() < 0.2


def test_the_linearised_model_agrees_with_the_physics(lesson):
    for position, gain in lesson.gain_at.items():
        stiffness = 1 + 3 * position**2
        assert gain == pytest.approx(1 / stiffness, rel=0.06)
        assert lesson.period_at[position] == pytest.approx(2 * np.pi / np.sqrt(stiffness - 1 / 4), rel=0.06)


def test_the_three_failures_are_twenty_times_worse_in_simulation(lesson):
    for name, models in lesson.poor_models.items():
        one_step, simulation = lesson.median_errors(models)
        assert simulation > 20 * lesson.good_simulation
        if name != "order 1":
            assert one_step < simulation / 2.5


def test_the_timid_model_is_good_for_small_forces(lesson):
    u, y = lesson.spring_experiment(300, force=1, seed=lesson.VALIDATION_SEED)
    assert control.validate(lesson.first_models["timid experiment"], u=u, y=y).simulation_error < 0.03


def test_the_timid_model_never_saw_a_large_position_and_swings_too_far(lesson):
    for seed in lesson.SEEDS:
        _, y = lesson.spring_experiment(lesson.TRAINING_ROWS, force=1, seed=seed)
        assert np.abs(y).max() < 1
    shown = slice(lesson.SHOWN_STEPS)
    simulated = lesson.first_models["timid experiment"].simulate(lesson.new_u[shown], y_start=0)
    assert np.ptp(simulated) > 1.1 * np.ptp(lesson.new_y[shown])
    assert simulated.argmin() > lesson.new_y[shown].argmin()


def test_the_size_of_the_experiment_can_be_drawn(lesson):
    assert len(lesson.draw_experiment_size(force=3).axes) == 3


def test_a_binary_input_leaves_the_middle_unknown(lesson, solution):
    assert solution.binary_simulation > 3 * lesson.good_simulation
    assert solution.force_error[2] < 0.1
    assert max(solution.force_error[0.5], solution.force_error[1]) > 3 * solution.force_error[2]


def test_the_recursive_method_predicts_as_well_but_simulates_worse(lesson, solution):
    assert solution.recursive_one_step == pytest.approx(lesson.good_one_step, rel=0.15)
    assert 1.4 < solution.recursive_simulation / lesson.good_simulation < 3


def test_noise_biases_least_squares_but_not_training_in_simulation(solution):
    assert max(solution.least_squares_a.values()) < 0.72
    assert solution.identified.a[0] == pytest.approx(0.8, abs=0.025)
