"""A series in the form in which the networks see it, and running a network over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import cached_kernel
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.linear import feed_back
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.series.gaps import forward_fill, interpolate_gaps
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Flags, Indices

GRID_POINTS_PER_UNIT = 2**30
"""Rounded values lie on a grid whose step is about 10⁻⁹. A power of two divides without a rounding error."""
LAYERS_OF_A_LINEAR_NETWORK = 3
"""A member without hidden neurons has a delay line, the feedback, and its linear output neurons."""
ROWS_PER_CHUNK = 20_000
"""The layers' states are recorded for this many rows at a time, which limits the memory that they take."""


@dataclass(frozen=True, eq=False)
class ScaledSeries:
    """The transformed and scaled outputs z and the scaled inputs u, with all experiments end to end.

    A gap is NaN in `z`, so that it is never a target. Where it is needed as a lag, it is interpolated along
    a straight line. No run starts right after a gap, so an interpolated lag never depends on a value that the
    run is meant to predict.
    """

    z: Array
    interpolated_z: Array
    """This is z with its gaps interpolated. The lags are read from it."""
    z_when_newest: Array
    """This is each row as it is read by a run that starts right after it. `Segment` explains why."""
    z_one_row_later: Array
    """This is each row as it is read by a run that starts one row later than that."""
    u: Array
    offset: Array
    """This is what the target transform subtracted from each row before scaling it, such as the season."""
    row_in_experiment: Indices
    """This is the number of each row within its own experiment, counted from 0."""

    @classmethod
    def from_segments(
        cls, target_transform: TargetTransform, segments: Sequence[Segment], rounded: bool = False
    ) -> Self:
        """Transform and scale segments that are in the user's units.

        `rounded` puts the values on a fine grid. The same data in other units then gives the same scaled
        values, so that rounding errors cannot send training down another path.
        """
        offsets = [target_transform.offset(segment) for segment in segments]

        def transform_each(tables: list[Array]) -> list[Array]:
            return [target_transform.transform(y, offset) for y, offset in zip(tables, offsets, strict=True)]

        z_tables = transform_each([segment.y for segment in segments])
        interpolated_z = _stack([interpolate_gaps(z) for z in z_tables], rounded)

        z_when_newest = interpolated_z
        z_one_row_later = interpolated_z
        if any(segment.y_when_newest is not segment.y for segment in segments):
            newest_tables = transform_each([segment.y_when_newest for segment in segments])
            later_tables = transform_each([segment.y_one_row_later for segment in segments])
            z_when_newest = _stack(newest_tables, rounded)
            z_one_row_later = _stack([interpolate_gaps(z) for z in later_tables], rounded)

        u_tables = [_scale_inputs(target_transform, segment.u) for segment in segments]
        return cls(
            z=_stack(z_tables, rounded),
            interpolated_z=interpolated_z,
            z_when_newest=z_when_newest,
            z_one_row_later=z_one_row_later,
            u=_stack(u_tables, rounded),
            offset=offsets[0] if len(offsets) == 1 else np.vstack(offsets),
            row_in_experiment=np.concatenate([np.arange(len(z)) for z in z_tables]),
        )

    @cached_property
    def is_measured(self) -> Flags:
        """Return which rows have a value for every output."""
        return ~np.isnan(self.z.sum(axis=1))

    @cached_property
    def can_start(self) -> Flags:
        """Return the rows at which a run can start, which follow a measured row of the same experiment."""
        follows_measured_row = np.concatenate([[False], self.is_measured[:-1]])
        return follows_measured_row & (self.row_in_experiment > 0)

    def lag_matrix(self, values: Array, lags: Sequence[int], rows: Indices) -> Array:
        """Return a matrix that holds values[t − k] for each lag k, with a row for each t in `rows`.

        A lag that reaches back before an experiment began reads the first row of that experiment.
        """
        lagged_values = np.empty((len(rows), len(lags) * values.shape[1]))
        values = np.ascontiguousarray(values)
        lag_array = np.array(lags, dtype=np.intp)
        cached_kernel(_gather_lags)(
            values, lag_array, np.ascontiguousarray(rows), self.row_in_experiment, lagged_values
        )
        return lagged_values

    def example_rows(self, among: Flags, depth: int) -> Indices:
        """Return those of the flagged rows that a network with lags up to `depth` can learn one step ahead.

        Such a row is measured, and so are most of the `depth` rows before it.
        """
        has_full_lags = self.row_in_experiment >= depth
        rows = np.flatnonzero(among & self.is_measured & self.can_start & has_full_lags)
        gaps_before = np.concatenate([[0], np.cumsum(~self.is_measured)])
        gaps_in_lags = gaps_before[rows] - gaps_before[rows - depth]
        return rows[gaps_in_lags <= thresholds.MAX_GAP_SHARE * depth]

    def run(self, network: Network, runs: Runs) -> Array:
        """Return the network's closed-loop predictions along the runs."""
        layers = network.layers
        if len(layers) == LAYERS_OF_A_LINEAR_NETWORK:
            delay_line, feedback, output_layer = layers
            return self.run_linear(
                output_layer.weights, output_layer.bias, delay_line.lags, feedback.lags, runs
            )
        return network.respond(self.run_data(network, runs))

    def run_linear(
        self, weights: Array, bias: Array, u_lags: Sequence[int], y_lags: Sequence[int], runs: Runs
    ) -> Array:
        """Return the closed-loop predictions of z = A·r + b, where r holds the lags of u and then those of z.

        A network of one linear layer gives the same, but takes longer to set up than a short run takes.
        """
        first_y_column = len(u_lags) * self.u.shape[1]
        z = np.full((len(runs.rows), len(bias)), bias)
        if first_y_column > 0:
            z += self.lag_matrix(self.u, u_lags, runs.rows) @ weights[:, :first_y_column].T
        feedback = np.ascontiguousarray(weights[:, first_y_column:])
        past = self.past_outputs(runs.origins, y_lags[-1])
        cached_kernel(feed_back)(z, feedback, np.array(y_lags), past, runs.lengths)
        return z

    def run_data(self, network: Network, runs: Runs) -> Data:
        """Return the inputs and the targets along the runs, and the network's state at each origin.

        The first layer of the network must be a delay line for u, and the second the feedback of z. Their
        state is the measured past: u(t − 1), u(t − 2), … and then z(t − 1), z(t − 2), …, for the origin t.
        """
        input_delays = _stored_lags(network, layer_number=0)
        output_delays = _stored_lags(network, layer_number=1)
        states = [
            self.lag_matrix(self.u, input_delays, runs.origins),
            self.past_outputs(runs.origins, len(output_delays)),
        ]
        delay_state_size = sum(state.shape[1] for state in states)
        later_layers_have_memory = network.state_size > delay_state_size
        if later_layers_have_memory:
            states.append(self._later_layer_states(network, runs.origins))
        return Data(self.u[runs.rows], self.z[runs.rows], runs.lengths, np.hstack(states))

    def past_outputs(self, origins: Indices, depth: int) -> Array:
        """Return z(t − 1), …, z(t − depth) for each origin t, as a run that starts there reads them."""
        outputs = self.z.shape[1]
        past = self.lag_matrix(self.interpolated_z, range(1, depth + 1), origins)
        if self.z_when_newest is not self.interpolated_z:
            past[:, :outputs] = self.z_when_newest[origins - 1]
            if depth > 1:
                past[:, outputs : 2 * outputs] = self.lag_matrix(self.z_one_row_later, [2], origins)
        return past

    def _later_layer_states(self, network: Network, origins: Indices) -> Array:
        """Return the state of the layers after the two delay layers, at each origin.

        Those layers are run in open loop over the measured rows, and their state is recorded on the way.
        """
        delay_line, feedback = network.layers[:2]
        open_loop = network.after(1)
        state = np.zeros(open_loop.state_size)
        states_at_origins = np.empty((len(origins), len(state)))

        rows_needed = int(origins.max(initial=-1)) + 1
        for chunk in split_rows(rows_needed, ROWS_PER_CHUNK):
            rows = np.arange(chunk.start, chunk.stop)
            lagged_u = self.lag_matrix(self.u, delay_line.lags, rows)
            lagged_z = self.lag_matrix(self.interpolated_z, feedback.lags, rows)
            sequences = self._as_sequences(np.hstack([lagged_u, lagged_z]), rows, state)

            stepper = StepwiseRunner(open_loop.wiring, open_loop.parameters, sequences)
            recorded_states = np.empty((len(rows), len(state)))
            stepper.outputs(states=recorded_states)
            is_in_chunk = (origins >= chunk.start) & (origins < chunk.stop)
            states_at_origins[is_in_chunk] = recorded_states[origins[is_in_chunk] - chunk.start]
            state = stepper.state
        return states_at_origins

    def _as_sequences(self, x: Array, rows: Indices, state: Array) -> Data:
        """Cut x into one sequence for each experiment that these rows touch.

        The first sequence carries on from `state`, and every new experiment starts from zeros.
        """
        experiment_starts = np.flatnonzero(self.row_in_experiment[rows] == 0)
        lengths = np.diff(experiment_starts, prepend=0, append=len(rows))
        first_states = np.zeros((len(lengths), len(state)))
        first_states[0] = state
        no_targets = np.empty((len(x), 0))
        return Data(x, no_targets, lengths, first_states)


def _gather_lags(values: Array, lags: Indices, rows: Indices, row_in_experiment: Indices, out: Array) -> None:
    """Fill each row of `out` with the rows of `values` that lie these lags before one of `rows`."""
    columns = values.shape[1]
    for j in range(columns):
        for i in range(len(rows)):
            t = rows[i]
            longest_lag = row_in_experiment[t]
            for k in range(len(lags)):
                out[i, k * columns + j] = values[t - min(lags[k], longest_lag), j]


def _stored_lags(network: Network, layer_number: int) -> range:
    """Return the lags that a delay layer keeps in its state, which are all those up to its longest."""
    layer = network.wiring.places[layer_number].layer
    return range(1, layer.lags[-1] + 1)  # type: ignore[attr-defined]


def _scale_inputs(target_transform: TargetTransform, u: Array) -> Array:
    """Return the scaled inputs, with each gap filled by the last value before it."""
    filled_u = forward_fill(target_transform.inputs.apply(u))
    # An input that is missing from the start takes its training mean, which is 0 once it is scaled.
    return np.nan_to_num(filled_u)


def _stack(tables: list[Array], rounded: bool) -> Array:
    """Return the tables end to end, with their values put on the grid if `rounded` is set."""
    values = np.vstack(tables)
    if rounded:
        return np.round(values * GRID_POINTS_PER_UNIT) / GRID_POINTS_PER_UNIT
    return values
