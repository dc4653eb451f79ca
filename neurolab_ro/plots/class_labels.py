"""Read class labels as they come, and name the classes in a figure."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.plots.figures import escape_label
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices
from neurolab_ro.utils.validation import check_array

LONGEST_NAME = 28
"""A longer name loses its middle, so that the names leave room for the picture."""


def check_labels(name: str, labels: Any, count: int | None = None) -> np.ndarray:
    """Return one label for each of `count` samples. With a column for each class, the largest is meant."""
    values = np.asarray(labels, dtype=object)
    if values.ndim == 2 and values.shape[1] > 1:
        values = check_array(name, labels).argmax(axis=1).astype(object)
    elif values.ndim == 2:
        values = values[:, 0]
    if values.ndim != 1 or len(values) == 0:
        raise InputError(f"{name} has shape {values.shape}. Give one label for each sample.")
    if count is not None and len(values) != count:
        raise InputError(f"There are {count} samples, and {name} has {len(values)}. Give a label for each.")
    is_missing = pd.isna(values)
    if is_missing.any():
        raise InputError(f"{name} has no label in row {is_missing.argmax()}. Drop such rows.")
    return values


def check_same_kind(true: np.ndarray, predicted: np.ndarray) -> None:
    """Refuse predictions that could never equal the true labels, such as scores in place of classes."""
    if _has_text(true) != _has_text(predicted):
        raise InputError(
            f"The true labels are like {true[0]!r}, and the predicted ones like {predicted[0]!r}. "
            "Give both as names, or both as numbers."
        )
    if _has_fractions(predicted) and set(true).isdisjoint(filter(_is_fraction, predicted)):
        raise InputError("predicted holds scores, and labels are needed. Round them, or compare with 0.5.")


def _has_text(labels: np.ndarray) -> bool:
    return any(isinstance(label, str) for label in set(labels))


def _has_fractions(labels: np.ndarray) -> bool:
    return any(_is_fraction(label) for label in set(labels))


def _is_fraction(label: object) -> bool:
    return isinstance(label, float | np.floating) and not float(label).is_integer()


def sorted_classes(*label_lists: np.ndarray) -> list[Any]:
    """Return the distinct labels in rising order, with numbers before text."""
    distinct = set().union(*label_lists)
    return sorted(distinct, key=lambda label: (isinstance(label, str), label))


def class_numbers(labels: np.ndarray, classes: list[Any]) -> Indices:
    """Return the position of each label among the classes."""
    position_of = {label: position for position, label in enumerate(classes)}
    if len(position_of) < len(classes):
        raise InputError("classes names a class twice. Name each once.")
    try:
        return np.array([position_of[label] for label in labels], dtype=np.intp)
    except KeyError as error:
        raise InputError(f"The label {error} is not among the classes. Name them all in classes=.") from None


def class_name(label: object, longest: int = LONGEST_NAME) -> str:
    """Return a label as a figure shows it: on one line, and with at most `longest` characters."""
    text = " ".join(str(label).split())
    if isinstance(label, float | np.floating):
        text = text.removesuffix(".0")
    if len(text) > longest:
        half = (longest - 1) // 2
        text = f"{text[:half]}…{text[-half:]}"
    return escape_label(text)


def class_names(classes: list[Any]) -> list[str]:
    """Return a name for each class. If two would look alike, every name gets the number of its class."""
    names = [class_name(label) for label in classes]
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]
