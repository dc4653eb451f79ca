"""A closed loop that the user advances one step at a time."""

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster


class Simulator:
    """What `model.start` returns. Calling `step` for each row of u gives what `simulate` gives at once."""

    def __init__(self, model: "Forecaster", past: Stretch) -> None:
        self.model = copy(model)  # so that fitting the model again does not disturb this loop
        stretch = past.continued(np.full((1, past.u.shape[1]), np.nan))
        rows = Rows.of(model.target_transform_, [stretch])
        runs = Runs.one(past.measured_rows(), len(stretch.y))
        self.next_row = stretch.cut(len(past.y))
        self.ahead = runs.lengths - 1
        self.row = runs.lengths - 1
        self.loops = []
        for member in model.members_:
            network = member.network
            loop = Stepwise(network.wiring, network.parameters.copy(), rows.data(network, runs))
            if self.row[0]:  # the past ends in a gap
                loop.outputs(np.arange(self.row[0]))
            self.loops.append((member.weight, loop))

    def step(self, u: Any = None) -> float | Array:
        """The next output, given the input of that same time."""
        model = self.model
        given = model.record_.read_inputs("u", u, 1, "a step takes one", gaps=False)
        model.input_range_.warn(given)
        scaled = model.target_transform_.inputs.apply(given)
        z = np.zeros((1, model.record_.outputs.count))
        for weight, loop in self.loops:
            loop.data.x[self.row] = scaled
            z += weight * loop.outputs(self.row)
            loop.feed[2][:] = -1  # from now on the state carries on
        offset = model.target_transform_.offset(replace(self.next_row, u=given))
        y = model._mean(z, offset, self.ahead)[0]
        self.next_row = replace(self.next_row, first_row=self.next_row.first_row + 1)
        self.ahead = self.ahead + 1
        return float(y[0]) if model.record_.outputs.flat else y
