"""Turn a column of labels into classes, and split the rows of each class into three parts."""

import re

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.numbers import is_gap, is_number
from neurolab_ro.plots.confusion import MAX_CLASSES
from neurolab_ro.utils.errors import InputError

PARTS = ("training", "validation", "test")
UNLABELLED = "unlabelled"
"""A row without a label is in no part. It is only classified."""
HELD_OUT_SHARE = 0.15
"""This share of each class is for validation, and as much again is for testing, as in MATLAB's nprtool."""
FEW_CLASSES = 10
"""So few different labels are taken for classes, whatever they look like."""
MIN_ROWS_PER_NUMBER = 5
"""Whole numbers that come less often than this on average are measurements, and not the codes of classes."""
INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,14})(?:[.,]0{1,2})?")
"""This matches 3 and 3.0, but neither the code 007 nor 3,000, whose comma may mark thousands."""


def read_labels(texts: pd.Series) -> pd.Series:
    """Return the labels of the rows that have one. They are integers if all are, and otherwise text."""
    labels = texts.dropna()
    words = [label for label in labels.unique() if not is_gap(label)]
    are_numbers = len(words) > 1 and all(map(is_number, words))
    if are_numbers:  # Among numbers, a mark such as - or x is a gap. Among words, it is one more word.
        labels = labels[labels.isin(words)]
    if are_numbers and all(map(INTEGER.fullmatch, words)):
        labels = labels.str.extract(INTEGER, expand=False).astype(int)
    _refuse_too_many_classes(labels, are_numbers)
    _refuse_too_few_rows(labels)
    return labels


def _refuse_too_many_classes(labels: pd.Series, are_numbers: bool) -> None:
    """Refuse a column of measurements or of names, in which hardly a value comes twice."""
    count = labels.nunique()
    if count <= FEW_CLASSES:
        return
    finding = f"{labels.name} has {count:,} different values in {len(labels):,} rows"
    if are_numbers and (count > MAX_CLASSES or len(labels) < MIN_ROWS_PER_NUMBER * count):
        raise InputError(
            f"{finding}. To predict such a number is regression, not classification. Use "
            "models.MLPRegressor in Python, or group the values into a few classes."
        )
    if count > len(labels) / 2:
        raise InputError(f"{finding}, so it names rows and not classes. Choose another with --column.")
    if count > MAX_CLASSES:
        raise InputError(f"{finding}, and the limit is {MAX_CLASSES} classes. Join the rare ones.")


def _refuse_too_few_rows(labels: pd.Series) -> None:
    """Refuse labels unless two classes have a row for each of the three parts."""
    counts = labels.value_counts()
    if counts.empty:
        raise InputError(f"{labels.name} holds no labels. Choose another column with --column.")
    if len(counts) == 1:
        raise InputError(
            f"Every label under {labels.name} is {counts.index[0]}, and at least two classes are needed. If "
            "an empty cell means the other class, write its name there."
        )
    if counts.iloc[1] < len(PARTS):
        sizes = join_names(f"{label} has {count}" for label, count in counts.items())
        raise InputError(
            f"There are too few rows: {sizes}. At least two classes need {len(PARTS)} rows each, for "
            "training, validation and testing. Give more examples."
        )


def split_rows(labels: pd.Series, seed: int) -> pd.Series:
    """Return the name of each row's part. Every class is split at random in the same proportions.

    A class with fewer than three rows goes wholly into training. scikit-learn's splitters would refuse it.
    """
    rng = np.random.default_rng(seed)
    parts = pd.Series("training", index=labels.index)
    for _, members in labels.groupby(labels, sort=False):
        if len(members) < len(PARTS):
            continue
        lines = rng.permutation(members.index)
        count = max(1, round(HELD_OUT_SHARE * len(lines)))
        parts.loc[lines[:count]] = "test"
        parts.loc[lines[count : 2 * count]] = "validation"
    return parts
