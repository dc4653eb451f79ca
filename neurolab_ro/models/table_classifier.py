"""A network that classifies the rows of a table, together with the encodings of the table's columns."""

import os
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.datasets.example_files import ExampleFile
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.models.column_encodings import CategoryEncoding, Encoding
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array, FilePath


@dataclass(frozen=True, eq=False, repr=False)
class TableClassifier(Saveable):
    """The model that `neurolab-ro classify` saves. It takes rows as they stand in a table.

    The `network` has an output for each of `classes_`. Its inputs come from the `encodings`, one for each
    column. `missing` holds the user's own marks for gaps.
    """

    encodings: list[Encoding]
    network: Network
    classes_: np.ndarray
    history_: History
    missing: list[str]

    def predict(self, rows: pd.DataFrame | FilePath, **reading_options: Any) -> np.ndarray:
        """Return the class of each row of a DataFrame or a file. Columns are found by their names.

        For a file, the options `decimal`, `missing`, `encoding` and `sheet` are those of `nl.read_table`.
        """
        probabilities = self.predict_proba(rows, **reading_options)
        return self.classes_[probabilities.argmax(axis=1)]

    def predict_proba(self, rows: pd.DataFrame | FilePath, **reading_options: Any) -> Array:
        """Return the probability of each of `classes_` for each row. The arguments are those of `predict`."""
        if isinstance(rows, str | os.PathLike):
            rows = self._read(rows, reading_options)
        return self.network(encode_table(self.encodings, rows))

    def _read(self, path: FilePath, reading_options: dict[str, Any]) -> pd.DataFrame:
        """Read each input column of a file as numbers or as text, whichever it was in training."""
        names = [encoding.name for encoding in self.encodings]
        text_names = [encoding.name for encoding in self.encodings if isinstance(encoding, CategoryEncoding)]
        options = {"missing": self.missing, **reading_options}
        file = ExampleFile(path, names[0], text_names, **options)
        columns = {}
        for name in names:
            name_in_file = file.find(name)
            columns[name] = file.texts(name_in_file) if name in text_names else file.numbers(name_in_file)
        for note in file.notes():  # A skipped line shifts the answers, so the user has to know of it.
            warnings.warn(f"{file.path.name}: {note}", stacklevel=2)
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        names = join_names(encoding.name for encoding in self.encodings)
        return f"<TableClassifier from {names} to {join_names(self.classes_)}>"


def encode_table(encodings: list[Encoding], table: pd.DataFrame) -> Array:
    """Return the network's inputs for each row of a table."""
    names = join_names(encoding.name for encoding in encodings)
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError(f"Give a file, or a pandas DataFrame with at least one row of {names}.")
    table = table.rename(columns=lambda name: " ".join(str(name).split()))
    for encoding in encodings:
        if list(table.columns).count(encoding.name) != 1:
            raise InputError(f"The table needs one column called {encoding.name}. The model reads {names}.")
    return np.hstack([encoding.encode(table[encoding.name]) for encoding in encodings])
