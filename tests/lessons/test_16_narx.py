"""What lesson 16 and its solutions say in words is what their runs show."""

import numpy as np
import pytest
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro import layers
from tests.lessons.running import run_lesson


@pytest.fixture(scope="module")
def noisy_sensor():
    """The errors of both trainings at the noise at which the slider starts."""
    lesson = run_lesson("16_narx").variables
    _, median_errors = lesson.compare_trainings(lesson.NOISE)
    return median_errors


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    assert lesson.our_open == pytest.approx([0.395, 1.601, -0.924], abs=5e-4)
    assert lesson.our_closed == pytest.approx([0.395, 1.390, -1.263], abs=5e-4)
    assert lesson.library_open == pytest.approx(lesson.our_open)
    assert lesson.library_closed == pytest.approx(lesson.our_closed)


@pytest.mark.parametrize("lags", [2, 3])
def test_the_loops_from_scratch_equal_the_layers_on_longer_delay_lines(lesson, lags):
    f = lesson.new_f(2 * lags, hidden=3, seed=1)
    u = lesson.u[:12]
    y = lesson.measured[:12]

    def one_row(x):
        return f(np.array([x])).item()

    assert lesson.run_narx(one_row, lags, u, y) == pytest.approx(f(lesson.regressors(u, y, lags)).ravel())
    assert lesson.run_narx(one_row, lags, u) == pytest.approx(lesson.close_loop(f, lags)(u).ravel())


def test_a_linear_closed_loop_inherits_its_errors_by_the_formula(lesson):
    def f(x):
        return 0.5 * x[0] + 0.9 * x[1]

    open_errors = lesson.measured - lesson.run_narx(f, 1, lesson.u, lesson.measured)
    closed_errors = lesson.measured - lesson.run_narx(f, 1, lesson.u)
    assert closed_errors == pytest.approx(lfilter([1], [1, -0.9], open_errors))


def test_the_derivatives_of_a_closed_loop_follow_the_formula(lesson):
    loop = nl.Network(1, [layers.DelayLine(1), layers.Feedback(1), layers.Dense(1, bias=False)])
    loop.parameters = [0.5, 0.9]
    u = lesson.u[:12]
    direct_effect = lesson.taps(u, 1).ravel()
    assert loop.jacobian(u)[:, 0, 0] == pytest.approx(lfilter([1], [1, -0.9], direct_effect))


def test_with_a_perfect_sensor_only_the_network_simulates_well(lesson):
    linear = lesson.perfect_sensor["linear"]
    network = lesson.perfect_sensor["network"]
    assert linear["open"] == pytest.approx(0.1, abs=0.01)
    assert 3.5 < linear["closed"] / linear["open"] < 4.6
    assert network["open"] < network["closed"] < 0.02
    assert np.abs(lesson.position).max() == pytest.approx(2, abs=0.3)


def test_training_in_closed_loop_removes_two_thirds_of_the_error_and_both_filter(lesson, noisy_sensor):
    in_open_loop, in_closed_loop = noisy_sensor.values()
    assert 0.25 < in_closed_loop / in_open_loop < 0.45
    assert in_open_loop < lesson.error_on_test_rows(lesson.measured)


def test_the_lasers_network_loses_its_lead_in_closed_loop(lesson):
    assert lesson.network_errors[0] < lesson.linear_errors[0] / 4
    assert lesson.network_errors[6] > lesson.linear_errors[6]
    assert lesson.network_errors[-10:].mean() > lesson.mean_error


def test_the_typical_run_on_the_laser_stays_close(lesson):
    assert (lesson.network_typical < lesson.linear_typical / 2).all()
    assert lesson.network_typical[9] < lesson.network_errors[9] / 5


def test_the_forecaster_is_ten_networks_that_are_about_as_good_as_ours(lesson, noisy_sensor):
    assert len(lesson.hidden_sizes) == 10
    ours = noisy_sensor["trained in closed loop"]
    assert np.median(lesson.forecaster_errors) == pytest.approx(ours, abs=0.02)
    assert all(member.linear_weights.any() for member in lesson.machine_model.members_)


def test_the_airline_has_skill_and_a_random_walk_has_none(lesson):
    assert lesson.airline_model.verdict_.has_skill
    assert lesson.last_year.between(lesson.prediction.lower, lesson.prediction.upper).sum() >= 9
    walk = np.cumsum(np.random.default_rng(0).normal(size=400))
    assert not nl.NARX().fit(walk).verdict_.has_skill


def test_the_summary_is_that_of_the_machine(lesson, solution):
    assert "u(t" in solution.summary
    members = lesson.machine_model.members_
    assert sum(member.closed_loop > 0 for member in members) > len(members) / 2
    assert sum(len(member.y_lags) > 2 for member in members) > len(members) / 2


def test_noise_attenuates_the_slope_by_the_formula(solution):
    assert list(solution.slopes.values()) == pytest.approx([0.8, 0.64, 0.4], abs=0.02)


def test_the_forecaster_does_much_better_on_the_laser(lesson, solution):
    assert solution.ensemble_error < lesson.network_errors[9] / 2
    assert solution.ensemble_error < 0.75 * lesson.linear_errors[9]
