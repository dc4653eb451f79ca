"""The path of one rule over the error surface."""

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import train
from neurolab_ro.playground.views.surface.problems import Problem
from neurolab_ro.utils.errors import DivergenceError

LARGEST_WEIGHT = 1000
"""A rule has diverged when a weight passes this. `train` cannot tell, as it sees only one step at a time."""


class Path:
    """A neuron that one rule trains, with its weights and its error at the start and after every step."""

    def __init__(self, problem: Problem, rule: Rule, start: tuple[float, float]) -> None:
        self.problem = problem
        input_count = problem.x[0].size
        self.network = Network(input_count, [problem.layer(rule)])
        self.network.parameters = start
        self.points = [self.network.parameters.copy()]
        self.errors = [float(problem.error(self.points[0]))]
        self.has_diverged = False

    def extend(self, rule: Rule, rows: slice) -> None:
        """Learn once from these rows. If the rule diverges, the path ends where it was."""
        try:
            train(self.network, rule, self.problem.x[rows], self.problem.d[rows], epochs=1, progress=False)
        except DivergenceError:
            self.has_diverged = True
        weights = self.network.parameters.copy()
        if np.abs(weights).max() > LARGEST_WEIGHT:
            self.has_diverged = True
        if not self.has_diverged:
            self.points.append(weights)
            self.errors.append(float(self.problem.error(weights)))
