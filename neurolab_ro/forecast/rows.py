"""A series as the networks see it, and closed-loop runs over it.

Everything that a forecaster predicts is a run: from some origin, with the measured past as the state, the
network is fed its own outputs. One step ahead, a forecast and a simulation differ only in their lengths.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.series.gaps import forward_fill, interpolate_gaps
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Flags, Indices

GRID = 2**30


@dataclass(frozen=True, eq=False)
class Rows:
    """Treated outputs `z` and inputs `u`, with experiments end to end. `age` counts rows within each.

    A gap is NaN in `z`, so that it is never a target. As a lag it is bridged by a straight line. No run
    starts right after a gap, so a bridge never holds a value from the origin or beyond.
    """

    z: Array
    lagged: Array
    newest: Array
    """Each row as it is read by a run that starts right after it. See `Stretch.newest`."""
    second_newest: Array
    u: Array
    offset: Array
    """What the treatment took from each row before scaling it, such as the season."""
    age: Indices

    @classmethod
    def of(cls, treatment: TargetTransform, stretches: Sequence[Stretch], rounded: bool = False) -> Self:
        """From stretches in the user's units.

        `rounded` puts the values on a grid of 10⁻⁹, so that a change of units cannot send training down
        another path.
        """
        offsets = [treatment.offset(stretch) for stretch in stretches]

        def treated(name: str) -> list[Array]:
            tables = (getattr(stretch, name) for stretch in stretches)
            return [treatment.transform(y, offset) for y, offset in zip(tables, offsets, strict=True)]

        def on_grid(tables: list[Array]) -> Array:
            values = np.vstack(tables)
            return np.round(values * GRID) / GRID if rounded else values

        zs = treated("y")
        lagged = on_grid([interpolate_gaps(z) for z in zs])
        newest = second_newest = lagged
        if any(stretch.newest is not stretch.y for stretch in stretches):
            newest = on_grid(treated("newest"))
            second_newest = on_grid([interpolate_gaps(z) for z in treated("second_newest")])
        # An input that is missing from the start takes its training mean, which is 0 once it is scaled.
        us = [np.nan_to_num(forward_fill(treatment.inputs.apply(stretch.u))) for stretch in stretches]
        return cls(
            z=on_grid(zs),
            lagged=lagged,
            newest=newest,
            second_newest=second_newest,
            u=on_grid(us),
            offset=offsets[0] if len(offsets) == 1 else np.vstack(offsets),
            age=np.concatenate([np.arange(len(z)) for z in zs]),
        )

    @cached_property
    def seen(self) -> Flags:
        return ~np.isnan(self.z.sum(axis=1))

    @cached_property
    def can_start(self) -> Flags:
        """Which rows follow a measured one."""
        return np.r_[False, self.seen[:-1]] & (self.age > 0)

    def past(self, values: Array, lags: Sequence[int], rows: Indices) -> Array:
        """What a delay line holds at each of the rows. Before its first row, a series stood still."""
        back = np.minimum(np.array(lags, dtype=np.intp), self.age[rows, None])
        return values.take(rows[:, None] - back, axis=0).reshape(len(rows), len(lags) * values.shape[1])

    def examples(self, among: Flags, depth: int) -> Indices:
        """The rows that can be learned one step ahead: measured, as are most of the `depth` before."""
        rows = np.flatnonzero(among & self.seen & self.can_start & (self.age >= depth))
        gaps = np.r_[0, np.cumsum(~self.seen)]
        return rows[gaps[rows] - gaps[rows - depth] <= depth // 4]

    def data(self, network: Network, runs: Runs) -> Data:
        """The runs, for a network that begins with a delay line for u and the feedback of z."""
        line, feedback = (range(1, place.layer.lags[-1] + 1) for place in network.wiring.places[:2])  # type: ignore[attr-defined]
        known = [
            self.past(self.u, line, runs.origins),
            self.newest[runs.origins - 1],
            self.past(self.second_newest, feedback[1:2], runs.origins),
            self.past(self.lagged, feedback[2:], runs.origins),
        ]
        if len(network.wiring.sources) > sum(part.shape[1] for part in known):
            known.append(self._warmed(network, runs.origins))
        return Data(self.u[runs.rows], self.z[runs.rows], runs.lengths, np.hstack(known))

    def _warmed(self, network: Network, origins: Indices) -> Array:
        """The state of the layers after those two at each origin, having seen the measured rows before it."""
        line, feedback, *rest = (view.description for view in network.layers)
        inner = Network(network.layers[2].inputs, rest, bypass=bool(network.wiring.bypass), random_state=0)
        states, state = (
            np.empty((len(origins), len(inner.wiring.sources))),
            np.zeros(len(inner.wiring.sources)),
        )
        for piece in split_rows(int(origins.max(initial=-1)) + 1, 20_000):
            rows = np.arange(piece.start, piece.stop)
            x = np.hstack([self.past(self.u, line.lags, rows), self.past(self.lagged, feedback.lags, rows)])
            lengths = np.diff(np.r_[0, np.flatnonzero(self.age[rows] == 0), len(rows)])
            first = np.vstack([state, np.zeros((len(lengths) - 1, len(state)))])
            steps = Stepwise(inner.wiring, network.parameters, Data(x, x[:, :0].copy(), lengths, first))
            tape, here = np.empty((len(rows), len(state))), (origins >= piece.start) & (origins < piece.stop)
            steps.outputs(tape=tape)
            states[here], state = tape[origins[here] - piece.start], steps.state
        return states

    def run(self, network: Network, runs: Runs) -> Array:
        return network.respond(self.data(network, runs))
