"""Noticing inputs that lie far outside those that the networks learned from."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.forecast.refit import Delivered
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import ExtrapolationWarning
from neurolab_ro.utils.types import Array

FAR = 0.25
"""An input is far outside its range when it passes an end by this share of the range's width."""


@dataclass(frozen=True, eq=False)
class InputRange:
    """The lowest and the highest value that each input took in the rows that the networks learned from."""

    names: list[str]
    lowest: Array
    highest: Array

    @classmethod
    def of(cls, names: list[str], u: Array) -> Self:
        return cls(names, np.fmin.reduce(u), np.fmax.reduce(u))

    @classmethod
    def learned(cls, names: list[str], study: TimeSplit, delivered: Delivered) -> Self:
        """The range over the rows that the delivered networks could learn from."""
        u = np.concatenate([stretch.u for stretch in study.stretches])
        if not u.size:
            return cls.of(names, u)
        depth = max(member.design.depth for member in delivered.members)
        was_trained_on = study.training | delivered.is_refitted
        rows = was_trained_on & (study.rows.age >= depth)
        # An input that began too late to be learned is known only as far as an effect was found for it.
        effects = delivered.treatment.effects
        is_unlearned = np.isinf(study.treatment.inputs.spread) & (effects is None or ~effects.any(axis=1))
        return cls.of(names, np.where(is_unlearned, study.treatment.inputs.centre, u[rows]))

    def excess(self, u: Array) -> Array:
        """How far each value lies outside its range, in widths of that range, or 0 if it is not far outside.

        An input that never moved has no width, and any other value of it counts as one width.
        """
        outside = np.nan_to_num(np.maximum(self.lowest - u, u - self.highest)).clip(0)
        width = self.highest - self.lowest
        excess = np.where(width > 0, outside / np.where(width > 0, width, 1), outside > 0)
        return np.where(excess > FAR, excess, 0)

    def warn(self, u: Array) -> list[str]:
        """Give a warning for each input that goes far outside its range, and return their texts."""
        excess = self.excess(u)
        messages = []
        for k in np.flatnonzero(excess.any(axis=0)):
            furthest = u[excess[:, k].argmax(), k]
            messages.append(
                f"The input {self.names[k]} reaches {furthest:.4g}, far outside the range from "
                f"{self.lowest[k]:.4g} to {self.highest[k]:.4g} that the model was fitted on. What the "
                "series does there is unknown. Check the input's units, or fit on data with such values."
            )
            warnings.warn(messages[-1], ExtrapolationWarning, stacklevel=3)
        return messages
