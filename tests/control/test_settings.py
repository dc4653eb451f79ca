"""Every controller and plant follows scikit-learn's conventions for settings."""

import pickle
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import control
from neurolab_ro.control.plants import PlantBase

REFERENCE = np.repeat([0.5, -0.3], 15)
EXACT = control.PlantModel.linear([0.8], [0.5])


def exported(base):
    values = [getattr(control, name) for name in control.__all__]
    return [kind for kind in values if isinstance(kind, type) and issubclass(kind, base) and kind is not base]


@cache
def identified():
    u = control.random_steps(400, (-3, 3))
    return control.identify(u=u, y=control.Spring(noise=0.01).respond(u), order=2, hidden=0)


def build(kind):
    if kind is control.Plant:
        return kind(lambda y, u: 0.5 * y + u, noise=0.1, limits=[-1, 1])
    if issubclass(kind, PlantBase):
        return kind(noise=0.1, random_state=3)
    if kind is control.PID:
        return kind(2, 0.3, limits=(-1, 1))
    if kind is control.DirectInverse:
        return kind(control.generalised_inverse(identified()), pole=0.5)
    return kind(identified(), limits=(-2, 2))


def behaviour(part):
    if isinstance(part, PlantBase):
        return part.respond(part.rest + REFERENCE)
    return control.simulate(control.Spring(noise=0.01), part, REFERENCE, load=0.2).u


@pytest.mark.parametrize("kind", exported(control.Controller) + exported(PlantBase))
def test_a_clone_behaves_as_the_original_did_before_it_ran_or_learned(kind):
    original = build(kind)
    first_run = behaviour(original)
    twin = clone(original)
    assert type(twin) is kind and twin.get_params().keys() == original.get_params().keys()
    assert not getattr(twin, "ys_", [])
    assert_array_equal(behaviour(twin), first_run)


@pytest.mark.parametrize("kind", [control.AdaptiveInverse, control.Hierarchical])
def test_set_params_forgets_what_was_learned(kind):
    controller = build(kind)
    first_run = behaviour(controller)
    assert not np.array_equal(behaviour(controller), first_run)
    assert_array_equal(behaviour(controller.set_params()), first_run)


def test_set_params_chooses_the_defaults_again():
    late = control.PlantModel.linear([0.8], [0.5], delay=6)
    controller = control.Predictive(EXACT).set_params(model=late)
    assert controller.get_params()["n2"] is None
    assert controller.n2 == control.Predictive(late).n2 != control.Predictive(EXACT).n2


def test_set_params_reaches_a_part_and_takes_effect():
    controller = control.Feedforward(EXACT, control.PID(1, 0.1)).set_params(pid__kp=0.3, pole=0.2)
    expected = control.Feedforward(EXACT, control.PID(0.3, 0.1), pole=0.2)
    assert_array_equal(behaviour(controller), behaviour(expected))


def test_a_refused_setting_leaves_the_controller_as_it_was():
    controller = control.PolePlacement(EXACT, poles=(0.5, 0.5))
    with pytest.raises(nl.InputError, match="unit circle"):
        controller.set_params(poles=(2, 2))
    assert controller.poles == (0.5, 0.5)


def test_a_setting_that_was_assigned_is_reported():
    controller = control.PolePlacement(EXACT)
    controller.poles = np.array([0.1, 0.2])
    assert_array_equal(clone(controller).poles, [0.1, 0.2])


def test_a_controller_that_was_given_a_narx_can_be_cloned():
    controller = control.Predictive(identified().narx)
    assert_array_equal(behaviour(clone(controller)), behaviour(controller))


@pytest.mark.parametrize("n2", [None, 10])
def test_a_clone_of_a_stored_predictive_controller_has_its_law(n2, tmp_path):
    controller = control.Predictive(EXACT, n2=n2)
    controller.save(tmp_path / "controller.npz")
    for stored in nl.load(tmp_path / "controller.npz"), pickle.loads(pickle.dumps(controller)):
        assert_array_equal(behaviour(clone(stored)), behaviour(controller))


@pytest.mark.parametrize("kind", [control.Predictive, control.MinimumVariance])
def test_penalty_is_another_name_for_move_penalty(kind):
    controller = kind(EXACT, penalty=0.5)
    assert controller.penalty == controller.get_params()["move_penalty"] == 0.5
    assert controller.set_params(penalty=2).move_penalty == 2
