"""From the user's units to the network's, and back: a transform, the season, and scaling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.saved_names import with_current_names
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.series.seasons import season_slot, seasonal_shape
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array


class Transform(NamedTuple):
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]


TRANSFORMS = {
    "none": Transform(lambda y: y, lambda w: w),
    "sqrt": Transform(lambda y: np.sign(y) * np.sqrt(np.abs(y)), lambda w: w * np.abs(w)),
    "log": Transform(np.log, np.exp),
}
SCALINGS = {"standard": Scaling.standard, "range": Scaling.min_max}
SMALLEST_SPREAD = 0.01
"""As a share of the spread with the season. It keeps rounding errors from being scaled up to unit size."""


@dataclass(frozen=True, eq=False)
class TargetTransform(Saveable):
    """z(t) = (g(y(t)) − offset(t) − centre) / spread, where g is the transform.

    The offset is the season, plus the effect of any input that the networks had no chance to learn.
    """

    kind: str
    period: float
    season: Array
    """A row for each slot of the period; with no season, a single row of zeros."""
    outputs: Scaling
    inputs: Scaling
    effects: Array | None = None
    """What one unit of each input adds to each transformed output, with a row for each input."""
    by_calendar: bool = False
    """Whether the season follows the dates and the local clock. Otherwise it counts rows."""

    @classmethod
    def fitted(cls, stretches: Sequence[Stretch], transform: str, period: float, scaling: str) -> Self:
        """Learn the season and the scaling from these stretches."""
        y = np.concatenate([stretch.y for stretch in stretches])
        u = np.concatenate([stretch.u for stretch in stretches])
        for name, values in ("y", y), ("u", u):
            if np.isnan(values).all(axis=0).any():
                raise InputError(
                    f"A column of {name} has no value in the training rows. Drop it or those rows."
                )
        scale = SCALINGS[scaling]
        transformed = TRANSFORMS[transform].forward(y)
        with_season = scale(transformed)
        no_season = np.zeros((1, y.shape[1]))
        # An infinite spread scales an input to 0, which hides one that never moved from the networks.
        inputs = scale(u)
        never_moved = np.fmin.reduce(u) == np.fmax.reduce(u)
        inputs = Scaling(inputs.centre, np.where(never_moved, np.inf, inputs.spread))
        treatment = cls(transform, period, no_season, with_season, inputs, by_calendar=True)
        if period == 1:
            return treatment
        treatment = treatment.with_season_of(stretches)
        rest = scale(transformed - np.concatenate([treatment.offset(stretch) for stretch in stretches]))
        spread = rest.spread.clip(SMALLEST_SPREAD * with_season.spread, with_season.spread)
        return replace(treatment, outputs=Scaling(rest.centre, spread))

    def with_season_of(self, stretches: Sequence[Stretch]) -> Self:
        """The same treatment, with the season's shape taken from these stretches."""
        if self.period == 1:
            return self
        scaled = [self.transform(stretch.y, self._effect(stretch.u)) for stretch in stretches]
        clocks = [stretch.times(self.period) for stretch in stretches]
        shapes = [
            seasonal_shape([values[:, k] for values in scaled], clocks, self.period)
            for k in range(self.season.shape[1])
        ]
        return replace(self, season=np.column_stack(shapes) * self.outputs.spread)

    def offset(self, stretch: Stretch) -> Array:
        """What is taken from each transformed row of the stretch before it is scaled."""
        if self.period == 1:
            season = np.broadcast_to(self.season, stretch.y.shape)
        else:
            season = self.season[season_slot(stretch.times(self.period, self.by_calendar), self.period)]
        return season if self.effects is None else season + self._effect(stretch.u)

    def _effect(self, u: Array) -> Array | float:
        if self.effects is None:
            return 0.0
        return np.nan_to_num(forward_fill(u) - self.inputs.centre) @ self.effects

    def check(self, y: Array) -> None:
        """Refuse values that the transform cannot take."""
        if self.kind == "log" and (y <= 0).any():
            raise InputError(
                f"This model works on logarithms, and y holds {y[y <= 0][0]:g}. "
                "Fit again on all the data, or with transform='none'."
            )

    def transform(self, y: Array, offset: Array | float) -> Array:
        self.check(y)
        return self.outputs.apply(TRANSFORMS[self.kind].forward(y) - offset)

    def inverse_transform(self, z: Array, offset: Array | float) -> Array:
        return TRANSFORMS[self.kind].inverse(self.outputs.undo(z) + offset)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        return cls(**with_current_names(saved, {"transform": "kind"}))
