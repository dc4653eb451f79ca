"""Ask any trained model for its answers in the same way, be it an estimator, a Network or a function."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier

from neurolab_ro.forecast.studies.jobs import forecasts_classes
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_table

ErrorFunction = Callable[[Array], float]
"""Such a function takes a table of inputs, and returns a model's error on them."""


class NamedInputs(NamedTuple):
    """A table of inputs with a name for each column."""

    values: Array
    names: list[Any]


def select_columns(x: Any, names: Any) -> Any:
    """Return a DataFrame's columns in the order of `names`. Without names or columns, return x as it is."""
    if names is None or not isinstance(x, pd.DataFrame):
        return x
    for name in names:
        if name not in x:
            raise InputError(f"x has no column {name!r}. Give the columns {list(names)}.")
    return x[list(names)]


def read_inputs(model: Any, x: Any) -> NamedInputs:
    """Return the columns of x in the order that the model takes. Unnamed ones are called x0, x1, …"""
    x = select_columns(x, getattr(model, "feature_names_in_", None))
    values = check_table("x", x)
    if isinstance(x, pd.DataFrame):
        return NamedInputs(values, list(x.columns))
    return NamedInputs(values, [f"x{column}" for column in range(values.shape[1])])


def predicts_classes(model: Any) -> bool:
    """Return whether the model's answers are classes, and not values."""
    if isinstance(model, BaseEstimator):
        return is_classifier(model)
    return forecasts_classes(model)


def predict(model: Any, x: Array) -> np.ndarray:
    """Return the model's answer to each row of x."""
    if hasattr(model, "feature_names_in_"):
        # An estimator that was fitted to named columns warns if it is later given an array without names.
        return model.predict(pd.DataFrame(x, columns=model.feature_names_in_))
    function = getattr(model, "predict", model)
    if isinstance(model, type) or not callable(function):
        raise PartError(f"{model!r} cannot predict. Give a fitted estimator, a Network or a function.")
    return np.asarray(function(x))


def error_function(model: Any, d: Any) -> ErrorFunction:
    """Return the model's error on the targets d, as a function of the inputs.

    The error is the share of wrong classes for a classifier, and otherwise the mean squared error.
    """
    is_classification = predicts_classes(model)
    targets = np.asarray(d) if is_classification else check_array("d", d)

    def error(x: Array) -> float:
        answers = predict(model, x)
        if targets.size != answers.size:
            raise InputError(
                f"The model gives {answers.size} answers, and d has {targets.size}. Give one for each."
            )
        desired = targets.reshape(answers.shape)
        if is_classification:
            return float(np.mean(answers != desired))
        return float(np.mean((answers - desired) ** 2))

    return error
