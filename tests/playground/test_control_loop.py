"""The view of a running control loop."""

import numpy as np
import pytest

from neurolab_ro import control
from neurolab_ro.playground.views.control_loop.processes import (
    NEURAL_CONTROLLERS,
    PROCESSES,
    design_controller,
)
from tests.playground.opening import open_view

TANKS = "water tanks"


def run(view, steps):
    for _ in range(steps):
        view.step()
    return view.frame()[view.charts.signals]["data"]


@pytest.mark.parametrize("name", ["PID", *NEURAL_CONTROLLERS])
def test_the_live_loop_equals_simulate(name):
    view = open_view("control", plant=TANKS, controller=name, limits=75)
    setpoints = np.repeat([7.0, 2.0, 5.0], 30)
    loads = np.repeat([0, 10], 45)
    for setpoint, load in zip(setpoints, loads, strict=True):
        view.move_setpoint(0, setpoint)
        view.assign("load", str(load))
        shown = run(view, 1)

    if name == "PID":
        controller = control.PID(**view.gains())
    else:
        controller = design_controller(NEURAL_CONTROLLERS[name], PROCESSES[TANKS])
    plant = control.CascadedTanks(noise=0.02, limits=(0.5, 3.5))
    reference = [4, *setpoints]  # The controller is always given the next row of the reference.
    expected = control.simulate(plant, controller, reference, load=[*(0.04 * loads), 0], preview=False)
    np.testing.assert_allclose(shown["output"], expected.y[:-1], rtol=1e-6)
    np.testing.assert_allclose(shown["input"], expected.u[:-1], rtol=1e-6)


@pytest.mark.parametrize("plant", PROCESSES)
def test_the_default_gains_reach_both_ends_of_every_plants_range(plant):
    view = open_view("control", plant=plant)
    low, high = PROCESSES[plant].setpoints
    for height, end in [(1e9, high), (-1e9, low)]:
        view.move_setpoint(0, height)
        view.move_setpoint(0, np.nan)
        np.testing.assert_allclose(run(view, 120)["output"][-10:], end, atol=0.02 * (high - low))


def test_a_load_leaves_an_error_until_there_is_integral_action():
    view = open_view("control", plant=TANKS, ki=0, load=-10)
    assert run(view, 100)["output"][-1] < 6
    view.assign("ki", "0.1")
    assert run(view, 100)["output"][-1] == pytest.approx(7, abs=0.05)


def test_another_controller_takes_over_without_a_bump():
    view = open_view("control", plant=TANKS)
    run(view, 100)
    view.assign("controller", "neural: predictive")
    np.testing.assert_allclose(run(view, 30)["output"][-31:], 7, atol=0.1)
    assert view.unused_settings() == {"kp", "ki", "kd"}


@pytest.mark.parametrize("plant", PROCESSES)
def test_an_unstable_loop_swings_within_its_limits_and_goes_on(plant):
    view = open_view("control", plant=plant, kp=10, ki=1, kd=0, speed=5, limits=75)
    shown = run(view, 60)
    assert np.isfinite(shown["output"]).all()
    low, high = view.limits()
    assert np.ptp(shown["input"]) > (high - low) / 2
    np.testing.assert_allclose(shown["input"], shown["input"].clip(low, high), rtol=1e-6)
