"""What lesson 48 and its solutions say in words is what their runs show."""

import numpy as np
import pytest
from scipy.signal import find_peaks, lfilter

from neurolab_ro import control


def test_the_heater_has_the_step_response_of_the_text(lesson):
    y = lesson.heater.respond(np.ones(100))
    assert y[:4] == pytest.approx([0, 0.4, 0.72, 0.976])
    assert y[-1] == pytest.approx(2)


def test_a_plant_is_the_ratio_of_its_two_polynomials(lesson):
    u = np.random.default_rng(0).normal(size=30)
    for a, b in lesson.EXAMPLES.values():
        filtered = lfilter([0, *b], [1, *-np.array(a)], u)
        assert control.LinearPlant(a, b).respond(u) == pytest.approx(filtered)


def test_the_examples_have_the_poles_and_zeros_of_the_text(lesson):
    swinging = lesson.EXAMPLES["complex poles"]
    assert np.sort_complex(lesson.poles_of(swinging[0])) == pytest.approx([0.8 - 0.4j, 0.8 + 0.4j])
    backward = lesson.EXAMPLES["a zero above 1"]
    assert np.roots(backward[1]) == pytest.approx([2])
    assert control.LinearPlant(*backward).respond([1, 1])[1] < 0
    for a, b in [swinging, backward]:
        assert control.LinearPlant(a, b).respond(np.ones(300))[-1] == pytest.approx(2)


def test_the_real_poles_and_the_zero_move_as_the_text_says(lesson):
    assert np.sort(lesson.poles_of([1.3, -0.4])) == pytest.approx([0.5, 0.8])
    y = control.LinearPlant([0.8], [-0.4, 0.8]).respond(2.0 ** np.arange(10))
    assert y[2:] == pytest.approx(0.8 * y[1:-1])


def test_the_complex_pole_has_the_size_the_angle_and_the_period_of_the_text(lesson):
    a, b = lesson.EXAMPLES["complex poles"]
    p = np.sort_complex(lesson.poles_of(a))[1]
    assert p**2 == pytest.approx(0.48 + 0.64j)
    assert abs(p) == pytest.approx(0.894, abs=5e-4)
    assert np.angle(p, deg=True) == pytest.approx(26.6, abs=0.05)
    peaks, _ = find_peaks(control.LinearPlant(a, b).respond(np.ones(60)))
    assert set(np.diff(peaks)) == {13, 14}


def test_a_p_controller_has_the_offset_and_the_bound_of_the_text(lesson):
    y, _ = lesson.run_pid(1.5, 0, 0, r=5, loads=np.full(50, -1))
    assert y[-1] == pytest.approx(3 / 4 * 5 - 2 / 4)
    below, _ = lesson.run_pid(4.4, 0, 0, r=5, loads=np.zeros(300))
    above, _ = lesson.run_pid(4.6, 0, 0, r=5, loads=np.zeros(300))
    assert np.ptp(below[-2:]) < 0.001
    assert np.ptp(above[-2:]) > 1000


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    assert lesson.our_u[:3] == pytest.approx([10, 2.5, 4.5])
    assert lesson.our_y[:4] == pytest.approx([0, 4, 4.2, 5.16])
    assert lesson.our_u[[29, -1]] == pytest.approx([2.5, 3.5], abs=0.005)
    assert lesson.our_y[-1] == pytest.approx(5, abs=0.005)


def test_the_pid_from_scratch_equals_the_librarys(lesson):
    assert lesson.largest_difference < 1e-12


def test_p_leaves_an_offset_i_removes_it_and_d_damps(lesson):
    runs = {name: lesson.run_spring(*gains) for name, gains in lesson.GAINS.items()}
    assert runs["P"].y[[99, -1]] == pytest.approx([0.6, 0.3], abs=0.04)
    for name in ["PI", "PID"]:
        assert runs[name].y[[99, -1]] == pytest.approx([1, 1], abs=0.03)
    assert runs["PID"].y.max() < runs["PI"].y.max() - 0.1
    assert lesson.iae["PID"] < lesson.iae["PI"] < lesson.iae["P"]
    trembling = {name: np.abs(np.diff(run.u[-30:])).mean() for name, run in runs.items()}
    assert trembling["PID"] > 1.5 * trembling["PI"]


def test_windup_keeps_full_power_long_after_the_reference_is_passed(lesson):
    is_too_hot_at_full_power = (lesson.wound_y > 5) & (lesson.wound_u == 3)
    assert is_too_hot_at_full_power.sum() >= 10
    assert lesson.wound_y.max() > 5.8
    assert lesson.guarded_run.u[0] == 3
    assert lesson.guarded_run.y.max() < 5.15


def test_one_tuning_does_not_suit_all_positions(lesson):
    assert 16 < lesson.run_to[0.2].overshoot < 20
    assert lesson.run_to[1.8].settling_time > 2 * lesson.run_to[1.0].settling_time


def test_a_stronger_brake_is_not_better(solution):
    runs = solution.run_by_brake
    assert runs[20].iae >= runs[5].iae
    assert runs[20].effort > 2 * runs[5].effort
    assert runs[60].iae > 2 * runs[5].iae
    assert runs[60].effort > 10 * runs[5].effort


def test_dead_time_makes_the_higher_gain_unstable(solution):
    assert solution.largest_pole[0.5] < 1 < solution.largest_pole[2]
    assert np.ptp(solution.late_runs["kp = 0.5"].y[-10:]) < 0.01
    assert np.ptp(solution.late_runs["kp = 2"].y[-10:]) > 100


def test_only_the_middle_gains_hold_the_unstable_plant(solution):
    moves = solution.last_move
    assert max(moves[0.5], moves[5]) < 0.05
    assert min(moves[0.1], moves[5.5]) > 0.3
