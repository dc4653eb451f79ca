"""The plants and the controllers that the view "control" offers."""

from copy import deepcopy
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from neurolab_ro import control

if TYPE_CHECKING:
    from neurolab_ro.control.plants import PlantBase

EXPERIMENT_STEPS = 1000
"""A model is identified from an experiment of this length, which takes less than a second."""
PLANT_ORDER = 2
"""Every plant here has two states."""


class Process(NamedTuple):
    """A plant of the library by its name, and what the page needs to know about it."""

    plant_name: str
    noise: float
    output_label: str
    input_label: str
    setpoints: tuple[float, float]
    """The setpoint stays between these, which the plant can reach when it has no load."""
    first_setpoint: float

    def new_plant(self) -> "PlantBase":
        """Return the plant, at rest."""
        return getattr(control, self.plant_name)(noise=self.noise)


PROCESSES = {
    "spring": Process("Spring", 0.005, "position of the mass", "force", (-1.8, 1.8), 1),
    "water tanks": Process("CascadedTanks", 0.02, "level of the lower tank", "pump's flow", (1, 10), 7),
    "reactor": Process("StirredTank", 0.0001, "concentration, mol/l", "coolant, l/min", (0.07, 0.12), 0.085),
}

NEURAL_CONTROLLERS = {
    "neural: predictive": "Predictive",
    "neural: internal model": "InternalModel",
    "neural: minimum variance": "MinimumVariance",
}
"""Each has this name in `neurolab_ro.control`. They are quick to design, for they train only the model."""


def design_controller(class_name: str, process: Process) -> "control.Controller":
    """Return a controller of this class for the process, with a model of its own."""
    return getattr(control, class_name)(deepcopy(_identify(process)))


@cache
def _identify(process: Process) -> "control.PlantModel":
    """Return a neural model of the plant, from an experiment with random steps. All tabs share the work."""
    plant = process.new_plant()
    u = control.random_steps(EXPERIMENT_STEPS, plant.limits)
    return control.identify(u=u, y=plant.respond(u), order=PLANT_ORDER, delay=1)
