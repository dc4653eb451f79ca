"""What the main view computes: one learner, or two that race from the same first weights."""

from typing import Any

from neurolab_ro.playground.parts import Part
from neurolab_ro.playground.views.classes.choices import DENSE, NEURONS, RuleChoice
from neurolab_ro.playground.views.classes.learner import Learner, Method, hidden_block
from neurolab_ro.playground.views.classes.problem import Problem
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.utils.errors import InputError

RATE_SETTINGS = {"rule": "rate", "rival": "rival_rate"}
"""Each learner has one setting for its rule and one for its rate. They share all the others."""


class Race:
    """Trains by the view's settings. `values` is the view's own dictionary, so changes count at once."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self.problem = self._make_problem()
        self.learners: dict[str, Learner] = {}
        for name in RATE_SETTINGS:
            if values[name] is not None:
                blocks = self._blocks(values[name])
                self.learners[name] = Learner(len(values["features"]), blocks, values["seed"])
        if "rival" in self.learners:
            self.learners["rival"].network.parameters = self.learners["rule"].network.parameters
        self.last_row: int | None = None
        self.table: Trace | None = None
        """After a single sample, these hold its row and the first learner's trace. An epoch clears them."""
        self.measure()

    def _make_problem(self) -> Problem:
        names = ("data", "noise", "test", "seed", "features", "points")
        return Problem(*(self.values[name] for name in names))

    def _blocks(self, choice: RuleChoice) -> list[list[Part]]:
        """Return the hidden layers and the output neuron, which is tanh for classes and otherwise linear."""
        hidden_neuron = choice.hidden_neuron or self.values["neuron"]
        blocks = [hidden_block(self.values["layer"], size, hidden_neuron) for size in self.values["hidden"]]
        usual_output = NEURONS["tanh" if self.problem.data_set.has_classes else "linear"]
        output_layer = DENSE.with_settings(size=1, neuron=choice.output_neuron or usual_output)
        return [*blocks, [output_layer]]

    def method(self, name: str, one_sample: bool = False) -> Method:
        """Return how the learner of this name is to learn now."""
        choice = self.values[name]
        settings = dict(choice.settings)
        settings["rate"] = self.values[RATE_SETTINGS[name]]
        settings["batch_size"] = 1 if one_sample else self.values["batch"]
        if self.values["penalty"] == "L2":
            settings["weight_decay"] = self.values["strength"]
        shrinkage = self.values["strength"] if self.values["penalty"] == "L1" else 0
        layer = -1 if choice.trains_output_only else None
        return Method(choice.rule.with_settings(**settings), layer, shrinkage)

    def train(self) -> None:
        """Give each learner the epochs of one step."""
        self._require_samples()
        self.table = None
        self.last_row = None
        for name, learner in self.learners.items():
            learner.train(self.method(name), self.problem.training, self.values["speed"])
            learner.measure(self.problem)

    def learn_one_sample(self) -> None:
        """Let each learner learn from the next row of the training set."""
        self._require_samples()
        row = 0 if self.last_row is None else (self.last_row + 1) % len(self.problem.training.x)
        tables = []
        for name, learner in self.learners.items():
            method = self.method(name, one_sample=True)
            tables.append(learner.learn_one_sample(method, self.problem.training, row))
        self.last_row = row
        self.table = tables[0]
        self.measure()

    def _require_samples(self) -> None:
        if not len(self.problem.training.x):
            raise InputError("There is nothing to learn yet. Click in the plane to add some points.")

    def take_new_points(self) -> None:
        """Add the points that were drawn since to the training set. The learners keep their weights."""
        self.problem = self._make_problem()
        self.measure()

    def edit(self, index: int, value: float) -> None:
        """Set one parameter of the first learner, which is the one in the diagram."""
        self.learners["rule"].edit(index, value)
        self.measure()

    def measure(self) -> None:
        """Note every learner's losses."""
        for learner in self.learners.values():
            learner.measure(self.problem)
