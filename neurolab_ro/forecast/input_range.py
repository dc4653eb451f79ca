"""Noticing inputs that lie far outside those that the networks learned from."""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.refit import FinalEnsemble
from neurolab_ro.forecast.segment import stack_inputs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import ExtrapolationWarning
from neurolab_ro.utils.types import Array

CALLER_OF_THE_CALLER = 3
"""A warning points this many calls up the stack, at the line that called the method which ran the check."""


@dataclass(frozen=True, eq=False)
class InputRange:
    """The lowest and the highest value that each input took in the rows that the networks learned from."""

    names: list[str]
    lowest: Array
    highest: Array

    @classmethod
    def from_inputs(cls, names: list[str], u: Array) -> Self:
        """Return the range of each column of u, with gaps ignored."""
        return cls(names, lowest=np.fmin.reduce(u), highest=np.fmax.reduce(u))

    @classmethod
    def from_training_rows(cls, names: list[str], split: TimeSplit, ensemble: FinalEnsemble) -> Self:
        """Return the range over the rows that the final networks could learn from."""
        u = stack_inputs(split.segments)
        if u.size == 0:
            return cls.from_inputs(names, u)
        depth = max(member.design.depth for member in ensemble.members)
        was_trained_on = split.scaled.row_in_experiment >= depth
        if not ensemble.is_refitted:
            was_trained_on &= split.is_training

        # An input that moved too late for the networks, and for which no effect was found, is known only at
        # the one value that it had in the training rows.
        target_transform = ensemble.target_transform
        is_unlearned = target_transform.is_constant_input & ~target_transform.has_effect
        learned_u = np.where(is_unlearned, target_transform.inputs.centre, u[was_trained_on])
        return cls.from_inputs(names, learned_u)

    def without_limits_on(self, inputs: list[int]) -> Self:
        """Return the same ranges, except that these inputs may take any value, since nothing reads them."""
        is_free = np.isin(np.arange(len(self.names)), inputs)
        return replace(
            self,
            lowest=np.where(is_free, -np.inf, self.lowest),
            highest=np.where(is_free, np.inf, self.highest),
        )

    def excess(self, u: Array) -> Array:
        """Return how far each value lies outside its range, in widths of that range, or 0 if it is not far.

        An input that never moved has no width, and any other value of it counts as one width.
        """
        signed_distance = np.maximum(self.lowest - u, u - self.highest)  # This is negative inside the range.
        distance = np.nan_to_num(signed_distance).clip(0)
        width = self.highest - self.lowest
        has_width = width > 0
        safe_width = np.where(has_width, width, 1)
        excess = np.where(has_width, distance / safe_width, np.sign(distance))
        return np.where(excess > thresholds.FAR_OUTSIDE, excess, 0)

    def warn(self, u: Array) -> list[str]:
        """Give a warning for each input that goes far outside its range, and return their texts."""
        excess = self.excess(u)
        messages = []
        for k in np.flatnonzero(excess.any(axis=0)):
            furthest_value = u[excess[:, k].argmax(), k]
            message = (
                f"The input {self.names[k]} reaches {furthest_value:.4g}, far outside the range from "
                f"{self.lowest[k]:.4g} to {self.highest[k]:.4g} that the model was fitted on. What the "
                "series does there is unknown. Check the input's units, or fit on data with such values."
            )
            warnings.warn(message, ExtrapolationWarning, stacklevel=CALLER_OF_THE_CALLER)
            messages.append(message)
        return messages
