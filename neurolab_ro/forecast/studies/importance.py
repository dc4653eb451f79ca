"""Permutation importance, which measures how much a trained model relies on each input (Breiman, 2001).

Shuffling one input among the rows keeps its distribution, but breaks its link with the target. The more the
error then rises, the more the model was using that input.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.presets.windowed.base import PointForecaster
from neurolab_ro.forecast.studies.jobs import forecasts_classes, is_forecaster
from neurolab_ro.forecast.studies.predictors import ErrorFunction, error_function, read_inputs
from neurolab_ro.series.time_axis.dates import index_of
from neurolab_ro.series.user_series import check_series, insert_gaps
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state

DEFAULT_REPEATS = 5
"""Each input is shuffled this many times. More repeats give a steadier ranking, and take longer."""


def rank_inputs(
    model: Any,
    x: Any,
    d: Any = None,
    repeats: int = DEFAULT_REPEATS,
    random_state: Seed = 0,
    *,
    start: int | None = None,
) -> pd.Series:
    """Return how much a trained model's error rises when each input is shuffled, the largest rise first.

    The error on the inputs x and the targets d is the mean square, or the share of wrong classes. Use rows
    that the model was not trained on. A rise is the mean of `repeats` shuffles, which `random_state` seeds.

    For a forecaster, call `rank_inputs(model, u, y)`. If it has no inputs, `rank_inputs(model, y)` ranks
    the earlier values of the series. The error is then that of `one_step`, which also explains `start`.
    """
    rng = check_random_state(random_state)
    repeats = check_integer("repeats", repeats)
    # A windowed forecaster that is handed a table of windows is treated as any other estimator is.
    is_given_windows = hasattr(model, "predict") and np.ndim(x) == 2 and d is not None
    if is_forecaster(model) and not is_given_windows:
        if d is None:
            scorer = OneStepScorer.from_data(model, y=x, u=None, start=start)
        else:
            scorer = OneStepScorer.from_data(model, y=d, u=x, start=start)
        if scorer.input_names:
            names = scorer.input_names
            importances = column_importances(scorer.mean_error, scorer.u, repeats, rng)
        else:
            names = [f"y(t−{lag})" for lag in range(1, model.depth_ + 1)]
            importances = lag_importances(scorer, repeats, rng)
    elif d is None:
        raise InputError("The error is measured against targets. Give d, with a row for each row of x.")
    else:
        inputs = read_inputs(model, x)
        names = inputs.names
        importances = column_importances(error_function(model, d), inputs.values, repeats, rng)
    return pd.Series(importances, names, name="rise in error").sort_values(ascending=False, kind="stable")


def column_importances(error: ErrorFunction, x: Array, repeats: int, rng: np.random.Generator) -> Array:
    """Return the mean rise in the error when each column of x is shuffled among the rows."""
    original_error = error(x)
    importances = np.zeros(x.shape[1])
    for column in range(x.shape[1]):
        for _ in range(repeats):
            shuffled = x.copy()
            shuffled[:, column] = _shuffle_around_gaps(x[:, column], rng)
            importances[column] += (error(shuffled) - original_error) / repeats
    return importances


def lag_importances(scorer: "OneStepScorer", repeats: int, rng: np.random.Generator) -> Array:
    """Return the mean rise in the error when the value 1, 2, … rows back is replaced by a random row's.

    A prediction sees the last `depth` rows. So if every depth-th row is replaced, each prediction has exactly
    one wrong lag. Shifting that pattern `depth` times makes every lag of every row wrong once.
    """
    y = scorer.y
    depth = scorer.model.depth_
    original_losses = scorer.losses(y, scorer.u)
    scored_rows = np.flatnonzero(~np.isnan(original_losses))
    total_rises = np.zeros(depth)
    for first_replaced in range(depth):
        # This is 0 for a row whose lag 1 is replaced, 1 for a row whose lag 2 is, and so on.
        wrong_lag = (scored_rows - first_replaced - 1) % depth
        for _ in range(repeats):
            shuffled = np.column_stack([_shuffle_around_gaps(column, rng) for column in y.T])
            corrupted = y.copy()
            corrupted[first_replaced::depth] = shuffled[first_replaced::depth]
            rises = scorer.losses(corrupted, scorer.u) - original_losses
            total_rises += np.bincount(wrong_lag, weights=rises[scored_rows], minlength=depth)
    return total_rises / (repeats * len(scored_rows))


def _shuffle_around_gaps(column: Array, rng: np.random.Generator) -> Array:
    """Return the values in a random order. Any gaps stay where they were."""
    shuffled = column.copy()
    is_measured = ~np.isnan(column)
    shuffled[is_measured] = rng.permutation(column[is_measured])
    return shuffled


@dataclass(frozen=True, eq=False)
class OneStepScorer:
    """Scores a fitted forecaster's one-step predictions of the true outputs `y`, whose inputs are `u`."""

    model: Any
    y: Array
    u: Array
    input_names: list[str]
    start: int | None
    """The first row of y is this row of the series that the model was fitted to, if that is known."""

    @classmethod
    def from_data(cls, model: Any, y: Any, u: Any, start: int | None) -> Self:
        """Check the user's outputs and inputs against what the model was fitted to."""
        if isinstance(model, PointForecaster):
            if u is not None:
                raise InputError(f"A {type(model).__name__} has no inputs. Call rank_inputs(model, y).")
            values = check_series(insert_gaps(y))
            no_inputs = np.empty((len(values), 0))
            return cls(model, values.reshape(-1, 1), no_inputs, input_names=[], start=None)

        record = model.record_
        if record.inputs.count and u is None:
            raise InputError("This model has inputs. Call rank_inputs(model, u, y).")
        if not record.inputs.count and u is not None:
            raise InputError("This model has no inputs. Call rank_inputs(model, y).")
        try:
            experiment = record.read_experiment(y, u)
        except InputError as error:
            raise InputError(f"{error} Here the inputs come first, and then the series.") from None
        if start is None:
            # The start must be found before any shuffling, since it may be found from the values.
            times = None if index_of(y) is None else experiment.index
            start = record.find_start_row(experiment.y, times)
        return cls(model, experiment.y, experiment.u, record.inputs.labels("u"), start)

    def losses(self, y: Array, u: Array) -> Array:
        """Return each true row's loss when it is predicted from this y and u, or NaN if it has none."""
        predicted = self.model.one_step(y, u if self.input_names else None, start=self.start)
        if forecasts_classes(self.model):
            class_distances = np.abs(predicted - self.model.classes(self.y))
            losses = np.sign(class_distances)  # This is 1 for a wrong class, and keeps NaN.
        else:
            errors = predicted.reshape(y.shape) - self.y
            losses = np.mean(errors**2, axis=1)
        if np.isnan(losses).all():
            raise InputError(
                f"No row of y can be predicted, because the lags need {self.model.depth_}. Give more rows."
            )
        return losses

    def mean_error(self, u: Array) -> float:
        """Return the mean loss when the true outputs are predicted with these inputs."""
        return float(np.nanmean(self.losses(self.y, u)))
