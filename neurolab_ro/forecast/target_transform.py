"""Converting a series from the user's units to the networks' units, and back.

There are three steps: a function such as the logarithm is applied, the seasons and the plain effects of the
inputs are subtracted, and the result is scaled.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neurolab_ro.forecast.input_effects import estimate_effects
from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.forecast.segment import Segment, stack_inputs, stack_outputs
from neurolab_ro.forecast.stages.functions import Function, find_function
from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.series.seasons import season_slot, seasonal_shape
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags

SCALINGS = {"standard": Scaling.standard, "range": Scaling.min_max}
MIN_SPREAD_SHARE = 0.01
"""The spread without the season counts as at least this share of the spread with it.

In a purely seasonal series only rounding errors are left, and they must not be scaled up to unit size.
"""


class Recipe(NamedTuple):
    """The choices from which a `TargetTransform` is fitted. By default the series is only scaled."""

    function: str | Function = "none"
    periods: tuple[float, ...] = ()
    """These seasons are subtracted, one after another."""
    immediate_inputs: tuple[int, ...] = ()
    """The immediate effect of the inputs with these numbers is subtracted too."""
    scaling: str = "standard"


@dataclass(frozen=True, eq=False)
class Season:
    """The shape of a season of `period` rows. It has a row for each slot, and a column for each output."""

    period: float
    shape: Array


@dataclass(frozen=True, eq=False)
class TargetTransform(HasRenamedFields):
    """Converts the outputs y to the values z that the closed-loop networks predict.

        z(t) = (g(y(t)) − offset(t) − centre) / spread

    g is a function such as the square root. The offset is the sum of the seasons and of the immediate effects
    of the inputs. The centre and the spread are those of `outputs`.
    """

    kind: str | Function
    """This is the function g, or its name: "none", "sqrt" or "log"."""
    seasons: tuple[Season, ...]
    outputs: Scaling
    inputs: Scaling
    effects: Array | None = None
    """This is what one unit of each input adds to each transformed output, with a row for each input."""
    by_calendar: bool = False
    """This says whether the seasons follow the dates and the local clock. Otherwise they count rows."""

    RENAMED_FIELDS: ClassVar = {"transform": "kind"}

    @classmethod
    def fit(cls, segments: list[Segment], recipe: Recipe) -> Self:
        """Learn the effects, the seasons and the scaling from these segments, and return the transform."""
        y = stack_outputs(segments)
        u = stack_inputs(segments)
        _check_no_empty_column("y", y)
        _check_no_empty_column("u", u)

        fit_scaling = SCALINGS[recipe.scaling]
        w = _apply_function(recipe.function, y)
        output_scaling = fit_scaling(w)
        input_scaling = _hide_constant_inputs(fit_scaling(u), u)
        target_transform = cls(recipe.function, (), output_scaling, input_scaling, by_calendar=True)
        if not recipe.periods and not recipe.immediate_inputs:
            return target_transform

        # The networks see only what the offset leaves, so the scaling is fitted again on that.
        target_transform = target_transform._with_offset_of(segments, recipe.periods, recipe.immediate_inputs)
        offset = np.concatenate([target_transform.offset(segment) for segment in segments])
        adjusted_scaling = fit_scaling(w - offset)
        spread = adjusted_scaling.spread.clip(MIN_SPREAD_SHARE * output_scaling.spread, output_scaling.spread)
        return replace(target_transform, outputs=Scaling(adjusted_scaling.centre, spread))

    def refitted(self, segments: list[Segment]) -> Self:
        """Return the transform with the same scaling, but with its offset estimated from these segments."""
        immediate_inputs = np.flatnonzero(self.has_effect & ~self.is_constant_input)
        return self._with_offset_of(segments, self.periods, tuple(immediate_inputs))

    def _with_offset_of(
        self, segments: list[Segment], periods: tuple[float, ...], immediate_inputs: tuple[int, ...]
    ) -> Self:
        """Estimate the effects of these inputs, and then each season from what is left."""
        result = replace(self, seasons=())
        if immediate_inputs:
            w_tables = [_apply_function(self.kind, segment.y) for segment in segments]
            u_tables = [self._centred_inputs(segment.u)[:, immediate_inputs] for segment in segments]
            effects = self.effects_or_zeros()
            effects[list(immediate_inputs)] = estimate_effects(w_tables, u_tables, periods)
            result = replace(result, effects=effects)

        for period in periods:
            z_tables = [result.transform(segment.y, result.offset(segment)) for segment in segments]
            times = [segment.season_times(period) for segment in segments]
            shapes = []
            for output in range(len(self.outputs.spread)):
                shapes.append(seasonal_shape([z[:, output] for z in z_tables], times, period))
            season = Season(period, np.column_stack(shapes) * self.outputs.spread)
            result = replace(result, seasons=(*result.seasons, season))
        return result

    @property
    def function(self) -> Function:
        """Return the function g."""
        return find_function(self.kind)

    @property
    def periods(self) -> tuple[float, ...]:
        """Return the number of rows in each season that is subtracted."""
        return tuple(season.period for season in self.seasons)

    def transform(self, y: Array, offset: Array | float) -> Array:
        """Return z for the outputs y, whose rows have these offsets."""
        return self.outputs.apply(_apply_function(self.kind, y) - offset)

    def inverse_transform(self, z: Array, offset: Array | float) -> Array:
        """Return the outputs y in the user's units for z, whose rows have these offsets."""
        return self.function.inverse(self.outputs.undo(z) + offset)

    def offset(self, segment: Segment) -> Array:
        """Return what is subtracted from g(y) in each row of the segment, before it is scaled."""
        offset = self.effect_of_inputs(segment.u)
        for season in self.seasons:
            times = segment.season_times(season.period, self.by_calendar)
            offset += season.shape[season_slot(times, season.period)]
        return offset

    def effect_of_inputs(self, u: Array) -> Array:
        """Return what these inputs add to g(y) at once, with a row for each of theirs."""
        if self.effects is None:
            return np.zeros((len(u), len(self.outputs.spread)))
        return self._centred_inputs(u) @ self.effects

    def check(self, y: Array) -> None:
        """Raise an error if y holds a value that the function g cannot take."""
        _apply_function(self.kind, y)

    @property
    def is_constant_input(self) -> Flags:
        """Return which inputs were dropped, or never moved in the training rows. No network sees those."""
        return np.isinf(self.inputs.spread)

    @property
    def has_effect(self) -> Flags:
        """Return which inputs have an effect that is part of the offset."""
        return np.count_nonzero(self.effects_or_zeros(), axis=1) > 0

    def effects_or_zeros(self) -> Array:
        """Return a copy of the table of effects, which is all zeros if no input has one."""
        if self.effects is None:
            return np.zeros((len(self.inputs.spread), len(self.outputs.spread)))
        return self.effects.copy()

    def _centred_inputs(self, u: Array) -> Array:
        return np.nan_to_num(forward_fill(u) - self.inputs.centre)

    @classmethod
    def from_saved(cls, saved: dict) -> Self:
        """Rebuild the transform. A file may hold a single `period` and `season` in the place of `seasons`."""
        fields = dict(saved)
        if "period" in fields:
            season = Season(fields.pop("period"), fields.pop("season"))
            fields["seasons"] = (season,) if season.period > 1 else ()
        return super().from_saved(fields)


def _apply_function(transform: str | Function, y: Array) -> Array:
    """Return g(y), or raise an error if y holds a value that g cannot take."""
    if isinstance(transform, str):
        if transform == "log" and (y <= 0).any():
            raise InputError(
                f"This model works on logarithms, and y holds {y[y <= 0][0]:g}. "
                "Fit again on all the data, or with transform='none'."
            )
        return find_function(transform).forward(y)

    with np.errstate(all="ignore"):
        w = transform.forward(y)
    is_refused = ~np.isnan(y) & ~np.isfinite(w)
    if is_refused.any():
        raise InputError(
            f"y holds {y[is_refused][0]:g}, which {transform} cannot take. Use another transform."
        )
    return w


def _check_no_empty_column(name: str, values: Array) -> None:
    if np.isnan(values).all(axis=0).any():
        raise InputError(f"A column of {name} has no value in the training rows. Drop it or those rows.")


def _hide_constant_inputs(scaling: Scaling, u: Array) -> Scaling:
    """Give each input that never moves an infinite spread, which scales every value of it to 0."""
    is_constant = np.fmin.reduce(u) == np.fmax.reduce(u)  # These are the extremes, with gaps ignored.
    return Scaling(scaling.centre, np.where(is_constant, np.inf, scaling.spread))
