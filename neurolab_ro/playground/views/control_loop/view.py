"""The view "control": its settings, and how they reach the running loop."""

import math

import numpy as np
from bokeh.models import UIElement

from neurolab_ro import control
from neurolab_ro.playground.drawing import box, side_by_side
from neurolab_ro.playground.settings import Setting, menu, slider
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.playground.views.control_loop.charts import Charts
from neurolab_ro.playground.views.control_loop.live_loop import LiveLoop
from neurolab_ro.playground.views.control_loop.processes import (
    NEURAL_CONTROLLERS,
    PROCESSES,
    Process,
    design_controller,
)

GAINS = ("kp", "ki", "kd")
PROPORTIONAL_GAINS = (0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10)
INTEGRAL_GAINS = (0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.3, 0.5, 1)
DERIVATIVE_GAINS = (0, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20)
"""A gain of 1 turns an error as large as the setpoint's range into the input's whole range.

In these units, the same sliders suit every plant.
"""
LOAD_PERCENTS = range(-20, 25, 5)
LIMIT_PERCENTS = (10, 25, 50, 75, 100)
STEPS_PER_FRAME = (1, 2, 5)
PER_CENT = 100


class ControlView(View):
    """Shows a plant under feedback control, whose setpoint follows the mouse."""

    help_text = (
        "The controller sets the control signal so that the plant's output follows the setpoint. Drag in the "
        "upper plot to move the setpoint. A load is a disturbance that the controller is not told of. Raise "
        "the PID's gains until the loop swings, or set I to 0, press Reset, and see an error remain. A "
        "neural controller has no gains to tune: it uses a network that has learned how the plant responds."
    )

    def settings(self) -> list[Setting]:
        return [
            menu("plant", "Plant", PROCESSES),
            menu("controller", "Controller", {"PID": None} | NEURAL_CONTROLLERS, restarts=False),
            slider("kp", "Proportional, P", PROPORTIONAL_GAINS, 0.5, restarts=False),
            slider("ki", "Integral, I", INTEGRAL_GAINS, 0.1, restarts=False),
            slider("kd", "Derivative, D", DERIVATIVE_GAINS, 1, restarts=False),
            slider("load", "Load, %", LOAD_PERCENTS, 0, restarts=False),
            slider("limits", "Input limits, %", LIMIT_PERCENTS, PER_CENT, restarts=False),
            slider("speed", "Speed", STEPS_PER_FRAME, 1, restarts=False),
        ]

    def unused_settings(self) -> set[str]:
        return set() if self.values["controller"] is None else set(GAINS)

    def build(self) -> UIElement:
        self.charts = Charts()
        self.on_drag(self.charts.output_plot, self.move_setpoint, self.move_setpoint)
        return side_by_side(box(self.charts.output_plot, self.charts.input_plot))

    def reset(self) -> None:
        self.process: Process = self.values["plant"]
        self.loop = LiveLoop(self.process.new_plant())
        self.setpoint = float(self.process.first_setpoint)
        self._in_charge: tuple[str, str] | None = None
        """These are the texts of the controller and the limits that the loop has at present."""
        self._follow_settings()
        self.running = True

    def move_setpoint(self, _step: float, height: float) -> None:
        """Put the setpoint at the height of the mouse, or as near to it as the plant can go."""
        if math.isfinite(height):
            self.setpoint = float(np.clip(height, *self.process.setpoints))

    def step(self) -> None:
        self._follow_settings()
        load = self.values["load"] / PER_CENT * float(np.ptp(self.loop.plant.limits))
        for _ in range(self.values["speed"]):
            self.loop.step(self.setpoint, load)

    def _follow_settings(self) -> None:
        """Give the loop the chosen controller, limits and gains. The plant goes on from where it is."""
        chosen = (self.texts["controller"], self.texts["limits"])
        if chosen != self._in_charge:
            self.loop.hand_over(self._new_controller(), self.limits())
            self._in_charge = chosen
        if self.values["controller"] is None:
            for name, gain in self.gains().items():
                setattr(self.loop.controller, name, gain)  # The PID keeps its integral, so nothing jumps.

    def _new_controller(self) -> "control.Controller":
        if self.values["controller"] is None:
            return control.PID()
        self.progress = "A network is learning the plant from an experiment…"
        return design_controller(self.values["controller"], self.process)

    def gains(self) -> dict[str, float]:
        """Return the PID's gains in the plant's own units, as `control.PID` takes them."""
        unit = float(np.ptp(self.loop.plant.limits) / np.ptp(self.process.setpoints))
        return {name: unit * self.values[name] for name in GAINS}

    def limits(self) -> tuple[float, float]:
        """Return the limits of the input. They close in on the input at which the plant rests."""
        share = self.values["limits"] / PER_CENT
        rest = self.loop.plant.rest
        low, high = self.loop.plant.limits
        return rest + share * (low - rest), rest + share * (high - rest)

    def frame(self) -> Frame:
        return self.charts.frame(self.process, self.loop, self.setpoint, self.limits())

    def status(self) -> str:
        words = [
            f"step {self.loop.steps}",
            f"setpoint {self.setpoint:.3f}",
            f"output {self.loop.plant.output:.3f}",
        ]
        if self.values["controller"] is None:
            gains = ", ".join(f"{name}={gain:.4g}" for name, gain in self.gains().items())
            words.append(f"in the plant's own units, this is PID({gains})")
        return " · ".join(words)
