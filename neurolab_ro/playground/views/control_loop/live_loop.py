"""A closed loop that goes on for ever, and whose setpoint, load and controller may change at any step."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from neurolab_ro.control import Controller
    from neurolab_ro.control.limits import Limits
    from neurolab_ro.control.plants import PlantBase

KEPT_STEPS = 200
"""The page shows this many of the latest steps, which is enough for several changes of the setpoint."""


class Sample(NamedTuple):
    """The signals of one step. `output` is the true one, without the noise of measuring it."""

    setpoint: float
    output: float
    input: float


class LiveLoop:
    """Does what `control.simulate` does without preview, one step at a time."""

    controller: "Controller"

    def __init__(self, plant: "PlantBase") -> None:
        self.plant = plant
        self.measurement = plant.reset()
        self.input = plant.rest
        self.steps = 0
        self.samples: deque[Sample] = deque(maxlen=KEPT_STEPS)

    def hand_over(self, controller: "Controller", limits: "Limits") -> None:
        """Let this controller go on from the present input, within these limits."""
        controller.reset(self.input, limits)
        self.controller = controller

    def step(self, setpoint: float, load: float) -> None:
        """Let the controller answer the latest measurement, and apply its input and the load to the plant."""
        self.input = self.controller.step(setpoint, self.measurement)
        self.samples.append(Sample(setpoint, self.plant.output, self.input))
        self.measurement = self.plant.step(self.input, load)
        self.steps += 1
