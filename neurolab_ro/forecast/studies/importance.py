"""Permutation importance: how much an error rises when an input or a lag is shuffled (Breiman, 2001)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.forecast.refitting import PlainForecaster
from neurolab_ro.series.time_axis.dates import index_of
from neurolab_ro.series.user_series import check_series, insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

Score = Callable[[Array], float]
"""A model's error as a function of its inputs."""


def shuffle_columns(score: Score, x: Array, repeats: int, rng: np.random.Generator) -> Array:
    """The mean rise in the error when each column of x is shuffled among the rows."""
    base = score(x)
    rises = np.zeros(x.shape[1])
    for column in np.repeat(np.arange(x.shape[1]), repeats):
        shuffled = x.copy()
        shuffled[:, column] = _shuffled(x[:, column], rng)
        rises[column] += (score(shuffled) - base) / repeats
    return rises


def shuffle_lags(one_step: "OneStep", repeats: int, rng: np.random.Generator) -> Array:
    """The mean rise in the error when the value 1, 2, … rows earlier is replaced by that of a random row.

    A prediction sees `depth` rows. So if every depth-th row is replaced, each prediction has exactly one
    wrong lag, and `depth` such runs give every lag of every row.
    """
    y = one_step.y
    depth = one_step.model.depth_
    base = one_step.losses(y, one_step.u)
    scored = np.flatnonzero(~np.isnan(base))
    rises = np.zeros(depth)
    for first in np.repeat(np.arange(depth), repeats):
        changed = y.copy()
        changed[first::depth] = np.column_stack([_shuffled(column, rng) for column in y.T])[first::depth]
        extra = one_step.losses(changed, one_step.u) - base
        wrong_lag = (scored - first - 1) % depth
        rises += np.bincount(wrong_lag, extra[scored], depth)
    return rises / (repeats * len(scored))


def _shuffled(column: Array, rng: np.random.Generator) -> Array:
    """The values in a random order, with any gaps where they were."""
    shuffled = column.copy()
    measured = ~np.isnan(column)
    shuffled[measured] = rng.permutation(column[measured])
    return shuffled


@dataclass(frozen=True, eq=False)
class OneStep:
    """A fitted forecaster with a stretch of outputs y and inputs u, on which it predicts one step ahead."""

    model: Any
    y: Array
    u: Array
    names: list[str]
    """The names of the inputs."""
    start: int | None

    @classmethod
    def of(cls, model: Any, y: Any, u: Any, start: int | None) -> Self:
        if isinstance(model, PlainForecaster):
            if u is not None:
                raise InputError(f"A {type(model).__name__} has no inputs. Call rank_inputs(model, y).")
            values = check_series(insert_gaps(y))[:, None]
            return cls(model, values, values[:, :0], [], None)
        record = model.record_
        if (u is None) == bool(record.inputs.count):
            state, arguments = ("has", "u, y") if u is None else ("has no", "y")
            raise InputError(f"This model {state} inputs. Call rank_inputs(model, {arguments}).")
        try:
            given = record.read_experiment(y, u)
        except InputError as error:
            raise InputError(f"{error} Here the inputs come first, and then the series.") from None
        if start is None:  # Shuffled values could no longer tell where they begin.
            start = record.find_start_row(given.y, None if index_of(y) is None else given.index)
        return cls(model, given.y, given.u, record.inputs.labels("u"), start)

    def losses(self, y: Array, u: Array) -> Array:
        """Each row's error when it is predicted from this y and u; NaN where it cannot be scored."""
        plain = isinstance(self.model, PlainForecaster)
        if not plain:
            predicted = self.model.one_step(y, u if self.names else None, start=self.start)
            losses = np.mean((predicted.reshape(y.shape) - self.y) ** 2, axis=1)
        elif self.model.forecasts_classes:
            losses = np.sign(np.abs(self.model.one_step(y) - self.model.classes(self.y)))
        else:
            losses = (self.model.one_step(y) - self.y[:, 0]) ** 2
        if np.isnan(losses).all():
            raise InputError(
                f"No row of y can be predicted, because the lags need {self.model.depth_}. Give more rows."
            )
        return losses

    def error(self, u: Array) -> float:
        """The mean error with these inputs."""
        return float(np.nanmean(self.losses(self.y, u)))
