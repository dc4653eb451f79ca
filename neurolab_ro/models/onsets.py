"""Detects onsets, which are the moments at which a filter's input grows far louder than it has ever been.

Weights that a filter learned from a quiet input may be fitted to noise. So at each onset, the filter asks
whether they have been of any use.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array

ONSET_RATIO = 4.0
"""A sample that is this many times as large as that of the last onset is a new onset."""
USELESS_ERROR_SHARE = 0.9
"""A filter that leaves more than this share of the target's energy has cancelled no more than by chance."""


class Onsets(NamedTuple):
    """The size of the input at the last onset, and the sums of d² and of e² since then."""

    level: float = 0.0
    target_energy: float = 0.0
    error_energy: float = 0.0

    def is_onset(self, sample: Array) -> bool:
        """Return whether this sample is loud enough to be a new onset."""
        return bool(np.abs(sample).max() > ONSET_RATIO * self.level)

    def rows_before_next(self, x: Array) -> int:
        """Return how many rows of x come before the next onset. If there is none, that is all of them."""
        is_loud = np.abs(x).ravel() > ONSET_RATIO * self.level
        first_loud = int(is_loud.argmax())
        if not is_loud[first_loud]:
            return len(x)
        return first_loud // x.shape[1]  # This turns a position in the flattened table into a row.

    def including(self, d: Array, y: Array) -> "Onsets":
        """Return the same record, with these further targets d and outputs y added to its sums."""
        errors = d - y
        target_energy = self.target_energy + float(np.vdot(d, d))
        error_energy = self.error_energy + float(np.vdot(errors, errors))
        return Onsets(self.level, target_energy, error_energy)

    def has_cancelled_nothing(self) -> bool:
        """Return whether the errors since the last onset have been about as large as the targets."""
        return self.error_energy > USELESS_ERROR_SHARE * self.target_energy
