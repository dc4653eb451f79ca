"""Describing which rows a forecaster predicts, and from which starting points.

Everything that a forecaster predicts is a run. A run starts at a row called its origin, knows the measured
rows before it, and from there feeds the network its own outputs. A one-step prediction, a forecast and a
simulation differ only in the length of their runs.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neurolab_ro.utils.types import Indices


@dataclass(frozen=True, eq=False)
class Runs:
    """A set of runs. Run k predicts `lengths[k]` rows, of which the first is `origins[k]`.

    The predictions of all runs are stored end to end, and `rows` and `ahead` have an entry for each.

    >>> runs = Runs(origins=np.array([10, 20]), lengths=np.array([3, 2]))
    >>> runs.rows.tolist(), runs.ahead.tolist()
    ([10, 11, 12, 20, 21], [0, 1, 2, 0, 1])
    """

    origins: Indices
    lengths: Indices

    @classmethod
    def single_steps(cls, rows: Indices) -> Self:
        """Return a run of one step for each of these rows."""
        return cls(rows, np.ones_like(rows))

    @classmethod
    def single_run(cls, origin: int, end: int) -> Self:
        """Return one run over the rows from `origin` up to, but not including, `end`."""
        return cls(np.array([origin]), np.array([end - origin]))

    def cut_off(self, steps: int) -> Self:
        """Return the same runs, with none longer than `steps`."""
        return type(self)(self.origins, self.lengths.clip(max=steps))

    @cached_property
    def ahead(self) -> Indices:
        """Return how many steps each prediction lies past the origin of its run, counted from 0."""
        positions = np.arange(self.lengths.sum())
        first_positions = self.lengths.cumsum() - self.lengths
        return positions - np.repeat(first_positions, self.lengths)

    @cached_property
    def rows(self) -> Indices:
        """Return the row of the series that each prediction is for."""
        return self.origin_rows + self.ahead

    @property
    def origin_rows(self) -> Indices:
        """Return the origin of the run that each prediction belongs to."""
        return np.repeat(self.origins, self.lengths)
