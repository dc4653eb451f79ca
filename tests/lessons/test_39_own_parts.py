"""What lesson 39 and its solutions say in words is what their runs show."""

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers, testing


def test_the_worked_example_has_the_numbers_of_the_text(lesson):
    net = nl.Network(1, [lesson.gated(size=1), layers.Dense(1, lesson.swish(beta=2.0), bias=False)])
    net.parameters = lesson.START
    first = nl.trace_layer(net, [2.0], [1.0], loss=lesson.asymmetric)
    assert first["gate"].value == pytest.approx(0.690, abs=5e-4)
    assert first["y"].value == pytest.approx(1.035, abs=5e-4)
    assert first["y"].gradient == pytest.approx(-0.569, abs=5e-4)
    v = 0.3 * first["y"].value
    y = lesson.swish(v, beta=2.0)
    slope = lesson.swish(beta=2.0).derivative(v)
    y_bar = -3 * (1 - y)
    found = np.concatenate([v, y, slope, y_bar, y_bar * slope])
    assert found == pytest.approx([0.310, 0.202, 0.792, -2.394, -1.895], abs=6e-4)
    assert lesson.asymmetric(y, [1.0]) == pytest.approx(0.955, abs=5e-4)
    gradient = lesson.gradient_by_hand(lesson.START, 2.0, 1.0)
    assert gradient == pytest.approx([-0.785, -0.392, -0.365, -0.182, -1.962], abs=5e-4)
    assert lesson.by_hand[-1] == pytest.approx(0.56)


def test_the_steps_from_scratch_equal_the_librarys(lesson):
    assert lesson.largest_difference < 1e-13


def test_the_gates_start_mostly_open(lesson):
    assert nl.Network(3, [lesson.gated(size=2)]).layers[0].c == pytest.approx([1, 1])


def test_the_best_constant_counts_higher_targets_three_times(lesson, solution):
    targets = np.array([100.0, 200.0])
    candidates = np.arange(100.0, 201.0)
    losses = [lesson.asymmetric([y, y], targets, price=3) for y in candidates]
    assert candidates[np.argmin(losses)] == 175
    assert solution.fit_constant(targets, 3, 0.1, 0.5, 10, 500) == pytest.approx(175)


def test_the_layer_rule_skips_the_broken_sample(lesson):
    assert np.ravel(lesson.steps["Δw"]) == pytest.approx([0.4, 0.8, 0, 0])


def test_a_higher_price_leaves_fewer_predictions_too_low(lesson):
    assert (lesson.patients.target.min(), lesson.patients.target.max()) == (25, 346)
    shares_too_low, _ = lesson.compare_prices(lesson.DOCTORS_PRICE)
    shares = dict(zip(lesson.PRICES, shares_too_low, strict=True))
    assert (np.diff(shares_too_low) < 0).all()
    assert shares[1] == pytest.approx(0.5, abs=0.05)
    assert shares[4] == pytest.approx(0.25, abs=0.05)


def test_the_doctors_loss_is_lowest_near_her_own_price(lesson):
    _, doctors_losses = lesson.compare_prices(lesson.DOCTORS_PRICE)
    losses = dict(zip(lesson.PRICES, doctors_losses, strict=True))
    assert min(losses, key=losses.get) in (4, 8)
    assert losses[4] / losses[1] == pytest.approx(0.75, abs=0.05)
    assert losses[1] == pytest.approx(4000, abs=250)
    assert losses[16] > 1.1 * losses[4]


def test_a_saved_model_needs_its_parts_and_knows_them_only_by_name(lesson):
    assert "files hold no code" in lesson.refusal
    assert lesson.change_after_loading == 0
    assert lesson.change_after_editing > 10


def test_the_highway_function_also_works_as_a_layer(solution):
    square = ("inputs", "inputs")
    layer = nl.layer(W=square, b=("inputs",), U=square, c=("inputs",))(solution.highway)
    testing.check_layer(layer(), examples=5)


def test_simpler_models_do_as_well_with_the_same_loss(solution):
    losses = solution.median_losses
    assert max(losses.values()) < 1.1 * min(losses.values())
    assert losses["a linear neuron"] <= losses["our model"]


def test_the_betas_are_learned(solution):
    assert 0.005 < np.abs(solution.learned_betas - 1).max() < 0.3


def test_the_general_laws_miss_the_forgotten_state(solution):
    assert "learns" in solution.laws_kept
    assert solution.last_weight == pytest.approx(0.5)
