"""Closed-loop runs over a series."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neurolab_ro.utils.types import Indices


@dataclass(frozen=True, eq=False)
class Runs:
    """Run k predicts `lengths[k]` rows, of which the first is `origins[k]`."""

    origins: Indices
    lengths: Indices

    @classmethod
    def single_steps(cls, rows: Indices) -> Self:
        """A run of one step for each of these rows."""
        return cls(rows, np.ones_like(rows))

    @classmethod
    def one(cls, origin: int, end: int) -> Self:
        """One run, over the rows from `origin` up to `end`."""
        return cls(np.array([origin]), np.array([end - origin]))

    @cached_property
    def ahead(self) -> Indices:
        """For each prediction, how many steps past its origin it lies, from 0."""
        return np.arange(self.lengths.sum()) - np.repeat(self.lengths.cumsum() - self.lengths, self.lengths)

    @cached_property
    def rows(self) -> Indices:
        """For each prediction, its row."""
        return np.repeat(self.origins, self.lengths) + self.ahead
