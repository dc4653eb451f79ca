"""The moments at which a filter's input grows far louder than it has ever been."""

from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array

JUMP = 4.0
"""A sample so many times as large as that of the last onset is a new onset."""
USELESS = 0.9
"""A filter that leaves more than this share of the target's energy has cancelled no more than by chance."""


class Onsets(NamedTuple):
    """The input's size at the last onset, and the sums of d² and e² since then."""

    level: float = 0.0
    target_energy: float = 0.0
    error_energy: float = 0.0

    def is_onset(self, sample: Array) -> bool:
        return bool(np.abs(sample).max() > JUMP * self.level)

    def rows_before_next(self, x: Array) -> int:
        """How many rows of x come before the next onset; all of them if there is none."""
        is_loud = np.abs(x).ravel() > JUMP * self.level
        first = int(is_loud.argmax())
        return first // x.shape[1] if is_loud[first] else len(x)

    def including(self, d: Array, y: Array) -> "Onsets":
        """The same, after these further targets and outputs."""
        errors = d - y
        target_energy = self.target_energy + float(np.vdot(d, d))
        error_energy = self.error_energy + float(np.vdot(errors, errors))
        return Onsets(self.level, target_energy, error_energy)

    def has_cancelled_nothing(self) -> bool:
        return self.error_energy > USELESS * self.target_energy
