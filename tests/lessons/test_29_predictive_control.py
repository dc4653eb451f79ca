"""What lesson 29 and its solutions say in words is what their runs show."""

import numpy as np
import pytest
from scipy.optimize import minimize

from neurolab_ro import control

ONE_STEP_LATE = 0.0105
"""This is the IAE of an output that follows the test reference perfectly, but one step late."""

INVERSES = ["direct inverse", "internal model", "adaptive inverse"]


def test_the_worked_example_is_the_plan_with_the_least_cost(lesson):
    def predict(moves):
        y = 8
        outputs = []
        for u in 1 + np.cumsum([*moves, 0]):
            y = 0.5 * y + 2 * u
            outputs.append(y)
        return np.array(outputs)

    best = minimize(lambda moves: np.sum((10 - predict(moves)) ** 2) + 2 * moves @ moves, np.zeros(2)).x
    assert lesson.example_moves == pytest.approx(best, abs=1e-5)
    assert best == pytest.approx([1.44, 0.18], abs=0.005)
    assert predict([0, 0]) == pytest.approx([6, 5, 4.5])
    assert predict(best) == pytest.approx([8.9, 9.7, 10.1], abs=0.05)


def test_a_prediction_horizon_may_be_shorter_than_the_control_horizon(lesson):
    moves = lesson.plan_moves(0.5, 2, y=4, previous_u=2, mismatch=0, coming_r=[8, 12], nu=8, price=2)
    assert moves == pytest.approx([1, 2 / 3])


def test_the_loop_from_scratch_equals_the_librarys(lesson):
    assert lesson.largest_difference < 1e-9


def test_a_plan_that_knows_the_limits_starts_sooner(lesson):
    assert lesson.limited_squares < 0.9 * lesson.cut_squares
    assert np.argmax(lesson.limited_run.u > 0.3) == np.argmax(lesson.cut_u > 0.3) - 1
    assert 0 < lesson.cut_y[14] < 2.5 < lesson.limited_run.y[15]
    assert [lesson.cut_y[-1], lesson.limited_run.y[-1]] == pytest.approx([5, 5], abs=0.01)


def test_too_short_a_horizon_goes_the_wrong_way(lesson):
    step_response = control.LinearPlant(lesson.BACKWARD_A, lesson.BACKWARD_B).respond(np.ones(40))
    assert step_response[[1, 2, 3, -1]] == pytest.approx([-0.1, 0.23, 0.46, 1], abs=0.005)
    assert lesson.run_backward_plant(1).y[-1] == pytest.approx(-5, abs=0.01)
    assert lesson.run_backward_plant(10).y[-1] == pytest.approx(1, abs=0.01)


def test_the_predictive_controller_has_the_defaults_of_the_text(lesson):
    for team in lesson.teams:
        controller = team["predictive"]
        assert (controller.n1, controller.n2, controller.nu, controller.preview) == (1, 10, 7, 10)


def test_the_ranks_are_those_of_the_text(lesson):
    ranking = lesson.ranking
    assert set(ranking[:2]) == {"predictive", "minimum variance"}
    assert ranking[2] == "tuned PID"
    assert set(ranking[3:6]) == set(INVERSES)
    assert set(ranking[6:8]) == {"hierarchical", "feedforward"}
    assert set(ranking[8:10]) == {"pole placement", "feedback linearisation"}
    assert ranking[10:] == ["optimal", "robust PID"]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_pids_rank_does_not_depend_on_the_seed_of_its_tuning(lesson, seed):
    iae = lesson.follow(lesson.tuned_pid(seed)).iae
    assert lesson.iae["minimum variance"] < iae < lesson.iae["direct inverse"]


def test_the_lateness_explains_the_errors(lesson):
    assert np.abs(np.diff(lesson.test_reference)).sum() * lesson.test_tank.dt == pytest.approx(ONE_STEP_LATE)
    for name in ["predictive", "minimum variance"]:
        assert lesson.iae[name] == pytest.approx(2 * ONE_STEP_LATE, rel=0.15)
    for name in INVERSES:
        assert lesson.iae[name] == pytest.approx(3.33 * ONE_STEP_LATE, rel=0.06)
        assert lesson.preview_iae[name] == pytest.approx(2.33 * ONE_STEP_LATE, rel=0.15)
    for name in ["pole placement", "feedback linearisation"]:
        assert lesson.iae[name] == pytest.approx(4 * ONE_STEP_LATE, rel=0.08)


@pytest.mark.parametrize(
    ("name", "jump", "fewest_steps", "most_steps"),
    [
        ("feedback linearisation", 0.0005, 3.8, 4.3),
        ("pole placement", 0.0005, 3.3, 3.7),
        ("pole placement", 0.018, 4.5, 7),
    ],
)
def test_the_lateness_after_a_single_jump_is_that_of_the_text(lesson, name, jump, fewest_steps, most_steps):
    reference = np.repeat([0.1, 0.1 + jump], 60)
    run = control.simulate(control.StirredTank(), lesson.teams[0][name], reference, preview=False)
    lateness = (reference - run.y)[55:].sum() / jump
    assert fewest_steps < lateness < most_steps


def test_preview_does_not_help_those_that_read_only_the_next_reference(lesson):
    for name in ["tuned PID", "robust PID", "optimal"]:
        assert lesson.preview_iae[name] == pytest.approx(lesson.iae[name])


def test_preview_halves_the_predictive_controllers_error(lesson):
    assert lesson.preview_iae["predictive"] == pytest.approx(lesson.iae["predictive"] / 2, rel=0.12)
    assert lesson.preview_iae["predictive"] < 0.9 * lesson.preview_iae["minimum variance"]


def test_the_efforts_are_those_of_the_text(lesson):
    effort = lesson.effort
    calmest_first = sorted(effort, key=effort.get)
    assert calmest_first[:2] == ["robust PID", "feedback linearisation"]
    assert {"tuned PID", "feedforward", "hierarchical"} < set(calmest_first[-4:])
    assert effort["minimum variance"] < effort["predictive"]
    assert max(effort[name] for name in INVERSES) < effort["tuned PID"] / 2


def test_the_optimal_controller_is_first_by_its_own_cost(lesson):
    assert lesson.cost_ranking[0] == "optimal"
    assert "predictive" in lesson.cost_ranking[6:]
    y = lesson.shown_runs["optimal"].y
    assert y[55] < 0.117
    assert y[115] > 0.079


def test_neural_controllers_can_beat_the_pid_on_both_measures(solution):
    runs = solution.rival_runs
    pid = runs["tuned PID"]
    for name in ["predictive, 1e-07", "direct inverse, 0.3"]:
        assert runs[name].iae < pid.iae
        assert runs[name].effort < pid.effort
    assert runs["predictive, 1e-06"].iae < 1.02 * pid.iae
    assert runs["predictive, 1e-06"].effort < pid.effort / 2
    assert runs["predictive, 1e-05"].iae > pid.iae


def test_a_load_changes_the_ranking(solution):
    assert set(solution.load_ranking[:4]) == {"hierarchical", "feedforward", "tuned PID", "predictive"}
    assert solution.load_ranking[-2:] == ["robust PID", "optimal"]


def test_a_lead_closes_much_of_the_gap_but_not_all(solution):
    iae = solution.iae_by_lead
    assert solution.predictive_iae < min(iae.values())
    assert iae[2] < (iae[0] + solution.predictive_iae) / 2
    assert iae[6] > iae[0]
