"""Find the inputs that a model can do without, by backward elimination."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.studies.importance import DEFAULT_REPEATS, OneStepScorer, column_importances
from neurolab_ro.forecast.studies.jobs import check_forecaster, is_forecaster, unfitted_copy
from neurolab_ro.forecast.studies.predictors import ErrorFunction, error_function, predicts_classes
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_number, check_random_state, check_table


class Examples(NamedTuple):
    """Inputs and their targets, with one sample a row."""

    x: Array
    d: Any


class Validation(NamedTuple):
    """The inputs of the validation set, and a fitted model's error as a function of them."""

    x: Array
    error: ErrorFunction


def prune_inputs(
    model: Any,
    x: Any,
    d: Any,
    tolerance: float = 0.05,
    validation_fraction: float = 0.3,
    *,
    held_out: float | None = None,
) -> list[Any]:
    """Return the fewest inputs that the model needs: the names of a DataFrame's columns, or else numbers.

    A copy of the model is fitted to the inputs x and the targets d, and its least important input is dropped.
    That is repeated until no input is left. For a forecaster, x is u and d is y.

    - `tolerance` is the share by which the chosen inputs' error may exceed the smallest error of any fit.
    - `validation_fraction` is the share of the rows, at the end of the table or of each class, on which the
      errors are measured. `held_out` is another name for it.
    """
    if held_out is not None:
        validation_fraction = held_out
    tolerance = check_number("tolerance", tolerance, "[0, inf)")
    validation_fraction = check_number("validation_fraction", validation_fraction, "(0, 1)")
    examples = _read_examples(model, x, d)
    classes = examples.d if predicts_classes(model) else np.zeros(len(examples.x))
    is_validation = _flag_last_rows(classes, validation_fraction)

    errors = _eliminate_backward(model, examples, is_validation)
    acceptable_error = min(errors.values()) * (1 + tolerance)
    acceptable_subsets = [columns for columns, error in errors.items() if error <= acceptable_error]
    smallest_subset = min(acceptable_subsets, key=len)
    if isinstance(x, pd.DataFrame):
        return [x.columns[column] for column in smallest_subset]
    return list(smallest_subset)


def _read_examples(model: Any, x: Any, d: Any) -> Examples:
    """Check that the model can be fitted again, and that the data suit it."""
    if is_forecaster(model):
        check_forecaster(model, has_inputs=True)
        if x is None:
            raise InputError("There are no inputs to prune. Call prune_inputs(model, u, y).")
        experiments = Record.from_data(d, x).experiments
        if len(experiments) > 1:
            raise InputError("Pruning holds out the end of one series. Pass one experiment.")
        series = experiments[0]
        return Examples(series.u, pd.DataFrame(series.y, series.index))

    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise PartError(
            f"Pruning fits the model again on fewer inputs, which {model!r} cannot do. Give an estimator "
            "such as models.MLPRegressor(), or a forecaster."
        )
    inputs = check_table("x", x)
    targets = np.asarray(d)
    if targets.ndim == 0 or len(targets) != len(inputs):
        raise InputError(f"x has {len(inputs)} rows, and d has shape {targets.shape}. Give the same rows.")
    return Examples(inputs, targets)


def _flag_last_rows(classes: np.ndarray, fraction: float) -> Flags:
    """Return flags that are set for the last `fraction` of the rows of each class."""
    is_last = np.zeros(len(classes), dtype=bool)
    for label in np.unique(classes):
        rows = np.flatnonzero(classes == label)
        training_count = round(len(rows) * (1 - fraction))
        is_last[rows[training_count:]] = True
    if is_last.all() or not is_last.any():
        raise InputError(
            f"validation_fraction={fraction} does not divide these {len(is_last)} rows in two. "
            "Give more rows."
        )
    return is_last


def _eliminate_backward(model: Any, examples: Examples, is_validation: Flags) -> dict[tuple[int, ...], float]:
    """Drop one input after another, and return the validation error of each set of columns on the way."""
    column_count = examples.x.shape[1]
    remaining_columns = list(range(column_count))
    errors = {}
    rng = check_random_state(0)
    with Progress("Pruning", column_count, "input") as bar:
        for _ in bar.over(range(column_count)):
            validation = _fit_copy(model, examples.x[:, remaining_columns], examples.d, is_validation)
            errors[tuple(remaining_columns)] = validation.error(validation.x)
            importances = column_importances(validation.error, validation.x, DEFAULT_REPEATS, rng)
            del remaining_columns[importances.argmin()]
    return errors


def _fit_copy(model: Any, x: Array, d: Any, is_validation: Flags) -> Validation:
    """Fit a copy of the model to the training rows, and return the means to score it on the others."""
    is_training = ~is_validation
    if not is_forecaster(model):
        estimator = clone(model).fit(x[is_training], d[is_training])
        return Validation(x[is_validation], error_function(estimator, d[is_validation]))

    forecaster = unfitted_copy(model).fit(d[is_training], x[is_training])
    first_validation_row = int(is_validation.argmax())
    start = max(first_validation_row - forecaster.depth_, 0)  # The rows in between fill the lags.
    scorer = OneStepScorer.from_data(forecaster, d.to_numpy()[start:], x[start:], start)
    return Validation(scorer.u, scorer.mean_error)
