import shutil
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent

import neurolab_ro as nl
from neurolab_ro.playground import VIEWS


def click(toy, ax, point, button=1):
    for name in "button_press_event", "button_release_event":
        MouseEvent(name, toy.figure.canvas, *ax.transData.transform(point), button)._process()


def opened(view, rule=None):
    toy = VIEWS[view](rule)
    toy.figure.canvas.draw()
    return toy


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_moves_when_run_and_survives_its_controls(view):
    toy = opened(view)
    before = np.array(toy.figure.canvas.buffer_rgba())[:, 250:]
    click(toy, toy.controls["run/stop"].ax, (0.5, 0.5))
    for _ in range(40):
        toy.tick()
    assert toy.running and (np.array(toy.figure.canvas.buffer_rgba())[:, 250:] != before).any()
    for control in toy.controls.values():
        control.drawon = False
        if hasattr(control, "set_val"):
            control.set_val(0)
        elif hasattr(control, "labels"):
            control.set_active(len(control.labels) - 1)
        toy.tick()
    assert toy.running, toy.status.get_text()


def test_a_students_rule_learns_the_points_that_were_clicked():
    @nl.local_rule
    def mine(x, e, rate):
        return rate * e * x

    toy = opened("classes", mine)
    toy.controls["data"].set_active(4)
    click(toy, toy.plane, (1, 1))
    click(toy, toy.plane, (-1, -1), button=3)
    for _ in range(60):
        toy.step()
    assert toy.d.tolist() == [1, -1] and toy.losses[-1][0] < 0.1


def test_a_drawn_pattern_is_recalled():
    toy = opened("hopfield")
    toy.state = toy.stored[0].copy()
    click(toy, toy.board, (0, 4))
    assert toy.state[20] == 1 != toy.stored[0, 20]
    for _ in range(35):
        toy.step()
    assert (toy.state == toy.stored[0]).all()


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_clock_runs_in_a_real_window():
    pytest.importorskip("tkinter")
    code = (
        "import matplotlib; matplotlib.use('TkAgg'); import neurolab_ro as nl\n"
        "toy = nl.plots.playground(block=False); toy.toggle()\n"
        "while len(toy.losses) < 5: toy.figure.canvas.start_event_loop(0.1)\n"
        "print(toy.status.get_text())"
    )
    said = subprocess.check_output(["xvfb-run", "-a", sys.executable, "-c", code], text=True, timeout=120)
    assert "test loss" in said
