"""Frames a second of each view of the playground, in a real window.

xvfb-run python tests/benchmarks/playground.py
"""

from time import perf_counter

import matplotlib.pyplot as plt

import neurolab_ro as nl
from neurolab_ro.playground import VIEWS

for view in VIEWS:
    window, frames = nl.plots.playground(view, block=False), []
    window.step()
    window.timer.add_callback(lambda frames=frames: frames.append(perf_counter()))
    window.toggle()
    window.figure.canvas.start_event_loop(4)
    print(f"{view}: {(len(frames) - 1) / (frames[-1] - frames[0]):.0f} frames a second")
    plt.close()
