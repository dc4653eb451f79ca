"""Take a file of examples through every step, from its labels to a trained classifier."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.cli.classification.classifier import (
    Examples,
    build_network,
    train_network,
)
from neurolab_ro.cli.classification.columns import reason_to_drop
from neurolab_ro.cli.classification.labels import UNLABELLED, read_labels, split_rows
from neurolab_ro.datasets.example_files import ExampleFile
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.models.column_encodings import learn_encoding
from neurolab_ro.models.table_classifier import TableClassifier, encode_table
from neurolab_ro.utils.errors import ExtrapolationWarning, InputError


class Request(NamedTuple):
    """These are the command's options. Columns are named as the user typed them."""

    column: str
    inputs: list[str]
    ignore: list[str]
    categories: list[str]
    missing: list[str]
    hidden: int
    seed: int


@dataclass(frozen=True, eq=False)
class Study:
    """A trained `model`, and all that the report says about it. Rows are indexed by their line numbers."""

    request: Request
    model: TableClassifier
    table: pd.DataFrame
    """These are the input columns of every row."""
    dropped: dict[str, str]
    """This gives the reason for each column that was left out."""
    labels: pd.Series
    """This holds the label of each row that has one."""
    parts: pd.Series
    """This names the part of every row."""
    probabilities: pd.DataFrame
    """This has the network's outputs for every row, with a column for each class."""
    predicted: pd.Series

    def lines_of(self, part: str) -> pd.Index:
        """Return the lines of the rows in this part."""
        return self.parts.index[self.parts == part]


def run_study(file: ExampleFile, request: Request) -> Study:
    """Split the rows, learn the encodings and the weights from the training rows, and classify every row."""
    label_name = file.find(request.column)
    label_texts = file.texts(label_name)
    labels = read_labels(label_texts)
    parts = split_rows(labels, request.seed).reindex(label_texts.index, fill_value=UNLABELLED)
    is_training = (parts == "training").to_numpy()
    is_validation = (parts == "validation").to_numpy()

    table, dropped = _choose_inputs(file, request, label_name, is_training)
    encodings = [learn_encoding(column) for _, column in table[is_training].items()]
    # A rare word may well be missing from the training rows, which needs no warning.
    with warnings.catch_warnings(action="ignore", category=ExtrapolationWarning):
        x = encode_table(encodings, table)
    one_hot = pd.get_dummies(labels, dtype=float).reindex(table.index)
    classes = one_hot.columns.to_numpy()
    d = one_hot.to_numpy()

    training = Examples(x[is_training], d[is_training])
    validation = Examples(x[is_validation], d[is_validation])
    network = build_network(training, request.hidden, request.seed)
    history = train_network(network, training, validation, request.seed)

    model = TableClassifier(encodings, network, classes, history, request.missing)
    probabilities = pd.DataFrame(network(x), table.index, classes)
    return Study(request, model, table, dropped, labels, parts, probabilities, probabilities.idxmax(axis=1))


def _choose_inputs(
    file: ExampleFile, request: Request, label_name: str, is_training: np.ndarray
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the table of input columns, and the reason why each other column was left out."""
    asked_for = [file.find(name) for name in request.inputs]
    ignored = [file.find(name) for name in request.ignore]
    categories = [file.find(name) for name in request.categories]
    if label_name in asked_for:
        raise InputError(f"{label_name} holds the labels, so it cannot be an input. Take it out of --inputs.")

    columns = {}
    dropped = {}
    for name in file.names:
        if name == label_name:
            continue
        if name in ignored or (asked_for and name not in asked_for):
            dropped[name] = "the command left it out"
            continue
        column = file.texts(name) if name in categories else file.values(name)
        reason = reason_to_drop(column[is_training], was_asked_for=name in asked_for or name in categories)
        if reason is None:
            columns[name] = column
        else:
            dropped[name] = reason
    if not columns and not dropped:
        raise InputError(f"{label_name} is the only column. Put the inputs in columns beside it.")
    if not columns:
        reasons = join_names((f"{name}: {reason}" for name, reason in dropped.items()), "; ")
        raise InputError(f"No column is left to learn from ({reasons}). Name the inputs with --inputs.")
    return pd.DataFrame(columns), dropped
