"""Converting a series from the user's units to the networks' units, and back.

There are three steps: a function such as the logarithm is applied, the season is subtracted, and the result
is scaled.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.forecast.segment import Segment, stack_inputs, stack_outputs
from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.series.seasons import season_slot, seasonal_shape
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags


class InvertibleFunction(NamedTuple):
    """A function w = g(y), and its inverse."""

    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]


def _identity(y: Array) -> Array:
    return y


def _signed_square_root(y: Array) -> Array:
    return np.sign(y) * np.sqrt(np.abs(y))


def _signed_square(w: Array) -> Array:
    return w * np.abs(w)


TRANSFORMS = {
    "none": InvertibleFunction(_identity, _identity),
    "sqrt": InvertibleFunction(_signed_square_root, _signed_square),
    "log": InvertibleFunction(np.log, np.exp),
}
SCALINGS = {"standard": Scaling.standard, "range": Scaling.min_max}
MIN_SPREAD_SHARE = 0.01
"""The spread without the season counts as at least this share of the spread with it.

In a purely seasonal series only rounding errors are left, and they must not be scaled up to unit size.
"""


@dataclass(frozen=True, eq=False)
class TargetTransform(HasRenamedFields):
    """Converts the outputs y to the values z that the networks predict.

        z(t) = (g(y(t)) − offset(t) − centre) / spread

    g is the identity, the square root or the logarithm. The offset is the season, plus the effect of any
    input that the networks had no chance to learn. The centre and the spread are those of `outputs`.
    """

    kind: str
    """This names the function g: "none", "sqrt" or "log"."""
    period: float
    """This is the number of rows in the season that is subtracted, or 1 if none is."""
    season: Array
    """This has a row for each position in the season. With no season, it is a single row of zeros."""
    outputs: Scaling
    inputs: Scaling
    effects: Array | None = None
    """This is what one unit of each input adds to each transformed output, with a row for each input."""
    by_calendar: bool = False
    """This says whether the season follows the dates and the local clock. Otherwise it counts rows."""

    RENAMED_FIELDS: ClassVar = {"transform": "kind"}

    @classmethod
    def fit(cls, segments: list[Segment], kind: str, period: float, scaling: str) -> Self:
        """Learn the season and the scaling from these segments, and return the transform."""
        y = stack_outputs(segments)
        u = stack_inputs(segments)
        _check_no_empty_column("y", y)
        _check_no_empty_column("u", u)

        fit_scaling = SCALINGS[scaling]
        w = TRANSFORMS[kind].forward(y)
        output_scaling = fit_scaling(w)
        input_scaling = _hide_constant_inputs(fit_scaling(u), u)
        no_season = np.zeros((1, y.shape[1]))
        target_transform = cls(kind, period, no_season, output_scaling, input_scaling, by_calendar=True)
        if period == 1:
            return target_transform

        # The networks see only what the season leaves, so the scaling is fitted again on that.
        target_transform = target_transform.with_season_of(segments)
        season = np.concatenate([target_transform.offset(segment) for segment in segments])
        adjusted_scaling = fit_scaling(w - season)
        spread = adjusted_scaling.spread.clip(MIN_SPREAD_SHARE * output_scaling.spread, output_scaling.spread)
        return replace(target_transform, outputs=Scaling(adjusted_scaling.centre, spread))

    def with_season_of(self, segments: list[Segment]) -> Self:
        """Return the same transform, but with the shape of the season estimated from these segments."""
        if self.period == 1:
            return self
        z_tables = [self.transform(segment.y, self._input_effect(segment.u)) for segment in segments]
        times = [segment.season_times(self.period) for segment in segments]
        shapes = []
        for output in range(self.season.shape[1]):
            columns = [z[:, output] for z in z_tables]
            shapes.append(seasonal_shape(columns, times, self.period))
        return replace(self, season=np.column_stack(shapes) * self.outputs.spread)

    def transform(self, y: Array, offset: Array | float) -> Array:
        """Return z for the outputs y, whose rows have these offsets."""
        self.check(y)
        w = TRANSFORMS[self.kind].forward(y)
        return self.outputs.apply(w - offset)

    def inverse_transform(self, z: Array, offset: Array | float) -> Array:
        """Return the outputs y in the user's units for z, whose rows have these offsets."""
        w = self.outputs.undo(z) + offset
        return TRANSFORMS[self.kind].inverse(w)

    def offset(self, segment: Segment) -> Array:
        """Return what is subtracted from g(y) in each row of the segment, before it is scaled."""
        if self.period == 1:
            season = np.broadcast_to(self.season, segment.y.shape)
        else:
            times = segment.season_times(self.period, self.by_calendar)
            season = self.season[season_slot(times, self.period)]
        if self.effects is None:
            return season
        return season + self._input_effect(segment.u)

    def check(self, y: Array) -> None:
        """Raise an error if y holds a value that the function g cannot take."""
        if self.kind == "log" and (y <= 0).any():
            raise InputError(
                f"This model works on logarithms, and y holds {y[y <= 0][0]:g}. "
                "Fit again on all the data, or with transform='none'."
            )

    @property
    def is_constant_input(self) -> Flags:
        """Return which inputs never moved in the training rows. The networks do not see those."""
        return np.isinf(self.inputs.spread)

    @property
    def has_effect(self) -> Flags:
        """Return which inputs have an effect that is part of the offset."""
        if self.effects is None:
            return np.zeros(len(self.inputs.spread), dtype=bool)
        return np.count_nonzero(self.effects, axis=1) > 0

    def _input_effect(self, u: Array) -> Array | float:
        """Return the part of the offset that is due to the inputs."""
        if self.effects is None:
            return 0.0
        departures = np.nan_to_num(forward_fill(u) - self.inputs.centre)
        return departures @ self.effects


def _check_no_empty_column(name: str, values: Array) -> None:
    if np.isnan(values).all(axis=0).any():
        raise InputError(f"A column of {name} has no value in the training rows. Drop it or those rows.")


def _hide_constant_inputs(scaling: Scaling, u: Array) -> Scaling:
    """Give each input that never moves an infinite spread, which scales every value of it to 0."""
    is_constant = np.fmin.reduce(u) == np.fmax.reduce(u)  # These are the extremes, with gaps ignored.
    return Scaling(scaling.centre, np.where(is_constant, np.inf, scaling.spread))
