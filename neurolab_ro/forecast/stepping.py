"""A closed loop that the user advances one step at a time."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.simulation import mean_in_user_units
from neurolab_ro.utils.types import Array


class Simulator:
    """The loop that `model.start` returns. Calling `step` for each row of u gives what `simulate` gives."""

    def __init__(self, model: LearnedState, past: Segment) -> None:
        self.model = copy(model)  # Fitting the model again must not disturb this loop.
        unknown_input = np.full((1, past.u.shape[1]), np.nan)
        segment = past.with_future_inputs(unknown_input)
        series = ScaledSeries.from_segments(model.target_transform_, [segment])
        run = Runs.single_run(past.forecast_origin(), len(segment.y))
        self.loops = [_MemberLoop(member, series, run) for member in model.members_]
        self.next_row = segment.slice_rows(len(past.y))
        """This is the row that is predicted next. Its position says where in the season it lies."""
        self.steps_ahead = run.lengths - 1
        """This says how many rows have been predicted since the last measured one."""

    def step(self, u: Any = None) -> float | Array:
        """Return the next output, given the input of that same time."""
        model = self.model
        inputs = model.record_.read_inputs("u", u, 1, "a step takes one", gaps=False)
        model.input_range_.warn(inputs)
        scaled_inputs = model.target_transform_.inputs.apply(inputs)
        z = np.zeros((1, model.record_.outputs.count))
        for loop in self.loops:
            z += loop.weight * loop.step(scaled_inputs)

        offset = model.target_transform_.offset(replace(self.next_row, u=inputs))
        y = mean_in_user_units(model, z, offset, self.steps_ahead)[0]
        self.next_row = replace(self.next_row, first_row=self.next_row.first_row + 1)
        self.steps_ahead = self.steps_ahead + 1
        return float(y[0]) if model.record_.outputs.flat else y


class _MemberLoop:
    """One member's network with its state. Each step puts a new input into the last row of the run."""

    def __init__(self, member: Member, series: ScaledSeries, run: Runs) -> None:
        network = member.network
        self.weight = member.weight
        self.runner = StepwiseRunner(network.wiring, network.parameters.copy(), series.run_data(network, run))
        self.last_row = run.lengths - 1
        # If the past ends in a gap, the run begins before it, and the network predicts its way across.
        rows_in_gap = np.arange(self.last_row[0])
        if len(rows_in_gap) > 0:
            self.runner.outputs(rows_in_gap)

    def step(self, scaled_inputs: Array) -> Array:
        """Return the network's next output."""
        self.runner.data.x[self.last_row] = scaled_inputs
        z = self.runner.outputs(self.last_row)
        self.runner.samples.sequence_at[:] = -1  # No sequence begins again, so the state carries on.
        return z
