import shutil
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent

import neurolab_ro as nl
from neurolab_ro.playground import VIEWS


def click(window, ax, point, button=1):
    for name in "button_press_event", "button_release_event":
        MouseEvent(name, window.figure.canvas, *ax.transData.transform(point), button)._process()


def opened(view, rule=None):
    window = VIEWS[view](rule)
    window.figure.canvas.draw()
    return window


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_moves_when_run_and_survives_its_controls(view):
    window = opened(view)
    before = np.array(window.figure.canvas.buffer_rgba())[:, 250:]
    click(window, window.controls["run/stop"].ax, (0.5, 0.5))
    for _ in range(40):
        window.tick()
    assert window.running and (np.array(window.figure.canvas.buffer_rgba())[:, 250:] != before).any()
    for control in window.controls.values():
        control.drawon = False
        if hasattr(control, "set_val"):
            control.set_val(0)
        elif hasattr(control, "labels"):
            control.set_active(len(control.labels) - 1)
        window.tick()
    assert window.running, window.status.get_text()


def test_a_students_rule_learns_the_points_that_were_clicked():
    @nl.local_rule
    def mine(x, e, rate):
        return rate * e * x

    window = opened("classes", mine)
    window.controls["data"].set_active(4)
    click(window, window.plane, (1, 1))
    click(window, window.plane, (-1, -1), button=3)
    for _ in range(60):
        window.step()
    assert window.d.tolist() == [1, -1] and window.losses[-1][0] < 0.1


def test_a_second_view_is_not_disturbed_by_the_controls_of_the_first():
    first = opened("classes")
    second = opened("surface")
    click(second, second.controls["run/stop"].ax, (0.5, 0.5))
    assert second.running and not first.running


def test_a_drawn_pattern_is_recalled():
    window = opened("hopfield")
    window.state = window.stored[0].copy()
    click(window, window.board, (0, 4))
    assert window.state[20] == 1 != window.stored[0, 20]
    for _ in range(35):
        window.step()
    assert (window.state == window.stored[0]).all()


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_clock_runs_in_a_real_window():
    pytest.importorskip("tkinter")
    code = (
        "import matplotlib; matplotlib.use('TkAgg'); import neurolab_ro as nl\n"
        "window = nl.plots.playground(block=False); window.toggle()\n"
        "while len(window.losses) < 5: window.figure.canvas.start_event_loop(0.1)\n"
        "print(window.status.get_text())"
    )
    said = subprocess.check_output(["xvfb-run", "-a", sys.executable, "-c", code], text=True, timeout=120)
    assert "test loss" in said
