"""A closed loop that the user advances one step at a time."""

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.simulation import mean_in_user_units
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster


class Simulator:
    """What `model.start` returns. Calling `step` for each row of u gives what `simulate` gives at once."""

    def __init__(self, model: "Forecaster", past: Segment) -> None:
        self.model = copy(model)  # so that fitting the model again does not disturb this loop
        segment = past.with_future_inputs(np.full((1, past.u.shape[1]), np.nan))
        rows = ScaledSeries.from_segments(model.target_transform_, [segment])
        runs = Runs.single_run(past.forecast_origin(), len(segment.y))
        self.next_row = segment.slice_rows(len(past.y))
        self.ahead = runs.lengths - 1
        self.row = runs.lengths - 1
        self.loops = []
        for member in model.members_:
            network = member.network
            loop = StepwiseRunner(network.wiring, network.parameters.copy(), rows.run_data(network, runs))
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
            loop.samples.sequence_at[:] = -1  # from now on the state carries on
        offset = model.target_transform_.offset(replace(self.next_row, u=given))
        y = mean_in_user_units(model, z, offset, self.ahead)[0]
        self.next_row = replace(self.next_row, first_row=self.next_row.first_row + 1)
        self.ahead = self.ahead + 1
        return float(y[0]) if model.record_.outputs.flat else y
