"""Sizes are checked before compiled code sees them, and older files give their old answers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import control, layers

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def model():
    return control.PlantModel.linear([1.5, -0.7], [0.15, 0.05])


@pytest.mark.parametrize("order", [-3, 0, 1, 3, 4, 10_000_000])
def test_a_changed_order_is_refused_in_use_and_in_a_file(model, order, tmp_path):
    controller = control.Predictive(model)
    controller.step(1.0, 0.0)
    model.order = order
    for use in (
        lambda: model.predict([0.0] * 4, [0.0] * 4, np.ones(50), moves=5),
        lambda: controller.step(1.0, 0.0),
        lambda: replace(model),
    ):
        with pytest.raises(nl.InputError, match="order"):
            use()
    model.save(tmp_path / "model.npz")
    with pytest.raises(nl.ModelFileError, match="order"):
        nl.load(tmp_path / "model.npz")


def test_a_model_works_with_its_present_function(model):
    model.predict([0, 0], [0, 0], np.ones(3))
    model.function = control.PlantModel.linear([0, 0], [2, 0]).function
    assert_allclose(model.predict([0, 0], [0, 0], np.ones(3))[0], 2)
    model.function = control.PlantModel.linear([0.5], [1]).function
    with pytest.raises(nl.InputError, match="2 inputs"):
        model.predict([0, 0], [0, 0], np.ones(3))


@pytest.mark.parametrize(
    ("ys", "us", "plan", "moves"),
    [([0], [0], [1], 0), ([0, 0], [], [1], 0), ([0, 0], [0], [[1, 1]], 0), ([0, 0], [0], [1], -1)],
)
def test_predict_refuses_wrong_sizes(model, ys, us, plan, moves):
    with pytest.raises(nl.InputError):
        model.predict(ys, us, plan, moves=moves)


def test_held_inputs_follow_the_step_response_of_the_present_function(model):
    rollout = model.rollout([0, 0], [0], steps=2, moves=1)
    for u, output in (1, 0.425), (-2, -0.85):
        assert_allclose([rollout.run(u), rollout.gain()], [output, 0.425])
    model.function = control.PlantModel.linear([0, 0], [2, 0]).function
    rollout = model.rollout([0, 0], [0], steps=2, offset=1, moves=1)
    assert_allclose([rollout.run(1), rollout.run(-2)], [3, -3])
    with pytest.raises(nl.InputError, match="steps"):
        model.rollout([0, 0], [0], steps=0)


@pytest.mark.filterwarnings("ignore")
def test_a_narx_whose_input_never_moved_in_training_is_refused():
    u = np.r_[np.zeros(290), np.ones(10)]
    y = control.LinearPlant([0.8], [0.5], noise=0.1).respond(u)
    narx = nl.NARX(1, [1], 0, trend="level", period=1, transform="none", split=(0.6, 0.2, 0.2)).fit(y, u)
    with pytest.raises(nl.InputError, match="never moved"):
        control.PlantModel.of(narx)


@pytest.mark.parametrize("network", [nl.Network(3, [layers.Dense(1)]), nl.Network(4, [layers.Dense(2)])])
def test_an_approximator_refuses_a_network_of_another_size(model, network):
    with pytest.raises(nl.NeurolabError):
        replace(model.function, network=network)


def test_an_inverse_refuses_an_order_that_its_network_lacks(model):
    with pytest.raises(nl.InputError, match="order"):
        replace(control.generalised_inverse(model), order=9)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda controller: setattr(controller, "n2", 500),
        lambda controller: setattr(controller, "plan_", np.zeros(2)),
        lambda controller: setattr(controller, "moves_", np.eye(40)),
        lambda controller: setattr(controller.observer_, "state", np.zeros(40)),
        lambda controller: setattr(controller.observer_, "covariance", np.zeros((1, 1))),
    ],
)
def test_a_running_state_of_the_wrong_size_is_refused(model, spoil, tmp_path):
    controller = control.Predictive(model)
    controller.step(1.0, 0.0)
    spoil(controller)
    controller.save(tmp_path / "controller.npz")
    with pytest.raises(nl.InputError, match=r"[Rr]eset"):
        nl.load(tmp_path / "controller.npz").step(1.0, 0.0)


with np.load(RELEASED / "answers.npz") as archive:
    ANSWERS = dict(archive)


@pytest.mark.parametrize("name", ANSWERS)
def test_an_older_file_goes_on_and_starts_again_as_it_did(name):
    """These files are never written again."""
    controller = nl.load(RELEASED / f"{name}.npz")
    going_on = [controller.step(0.5, y) for y in (0.4, 0.45, 0.5, 0.52, 0.5)]
    run = control.simulate(control.Spring(noise=0.01), controller, np.repeat([0.5, -0.3], 20))
    assert_allclose(np.r_[going_on, run.u], ANSWERS[name], atol=1e-5)
