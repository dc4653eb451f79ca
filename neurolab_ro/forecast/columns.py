"""Remembering the form in which a user gave y or u, so that results can be given back in the same form."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.categories import Categories
from neurolab_ro.series.time_axis.dates import index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table


@dataclass(frozen=True)
class Columns:
    """A description of the columns of y or of u."""

    count: int
    names: list[Any] | None
    """These are the labels of the columns, or None if the values did not come as a pandas object."""
    flat: bool
    """This says whether the values came with one dimension, as a Series or a plain list does."""
    given_names: list[Any] | None = None
    """If any input holds categories, these are the user's columns, and `names` are those after the coding."""
    categories: tuple[Categories, ...] = ()

    @classmethod
    def from_values(cls, name: str, values: Any) -> Self:
        """Describe the columns of the user's values. Error messages call the values by `name`."""
        if values is None:
            return cls(count=0, names=None, flat=False)
        table = check_table(name, values, gaps=True)
        return cls(count=table.shape[1], names=_column_names(values), flat=np.ndim(values) < 2)

    @classmethod
    def from_inputs(cls, experiments: list[Any]) -> Self:
        """Describe the inputs of these experiments. A column of a pandas object may hold categories."""
        first = experiments[0]
        if not all(isinstance(u, pd.Series | pd.DataFrame) for u in experiments):
            return cls.from_values("u", first)
        frame = pd.concat([_as_frame(u) for u in experiments], ignore_index=True)
        found = [Categories.find(name, column) for name, column in frame.items()]
        categories = tuple(entry for entry in found if entry is not None)
        if not categories:
            return cls.from_values("u", first)
        given = cls(count=0, names=None, flat=False, given_names=list(frame.columns), categories=categories)
        coded = cls.from_values("u", given._encode("u", first))
        return replace(given, count=coded.count, names=coded.names)

    def groups(self) -> dict[str, list[int]]:
        """Return the numbers of the columns that each of the user's inputs has become, by its label."""
        labels = self.labels("u")
        source = {label: str(entry.name) for entry in self.categories for label in entry.labels}
        groups: dict[str, list[int]] = {}
        for k, label in enumerate(labels):
            groups.setdefault(source.get(label, label), []).append(k)
        return groups

    def labels(self, symbol: str) -> list[str]:
        """Return a label for each column. A column with no name gets the symbol, numbered if need be.

        >>> Columns(count=2, names=["rain", 1], flat=False).labels("u")
        ['rain', 'u2']
        """
        labels = []
        for k in range(self.count):
            if self.names and isinstance(self.names[k], str):
                labels.append(self.names[k])
            elif self.count == 1:
                labels.append(symbol)
            else:
                labels.append(f"{symbol}{k + 1}")
        return labels

    def read(self, name: str, values: Any, gaps: bool = True) -> Array:
        """Check further values of these columns, and return them as a table. `gaps` allows NaN."""
        if self.categories:
            values = self._encode(name, values)
        elif isinstance(values, pd.DataFrame):
            values = _select_by_name(name, values, self.names)
        return check_table(name, values, self.count, gaps)

    def wrap_output(self, values: Array, index: pd.Index | None) -> Any:
        """Return a table in the form in which these columns came.

        The result is a pandas object if there is an index, and it has one dimension if the columns had.
        """
        if self.categories:
            return self._decode(pd.DataFrame(values, index, self.names))
        if index is None:
            return values[:, 0] if self.flat else values
        if self.flat:
            name = self.names[0] if self.names else None
            return pd.Series(values[:, 0], index, name=name)
        return pd.DataFrame(values, index, self.names)

    def _encode(self, name: str, values: Any) -> pd.DataFrame:
        """Return the inputs with each column of categories replaced by its columns of zeros and ones."""
        given_names = self.given_names or []
        if isinstance(values, dict):
            values = pd.DataFrame({label: np.atleast_1d(column) for label, column in values.items()})
        if not isinstance(values, pd.DataFrame):
            cells = np.array(values, dtype=object)
            if cells.size % len(given_names) != 0 or cells.shape[1:] not in [(), (len(given_names),)]:
                raise InputError(f"{name} has shape {cells.shape}, but needs the columns {given_names}.")
            values = pd.DataFrame(cells.reshape(-1, len(given_names)), columns=given_names).infer_objects()

        frame = _select_by_name(name, _as_frame(values), given_names)
        categories = {entry.name: entry for entry in self.categories}
        pieces = []
        for label, column in frame.items():
            pieces.append(categories[label].encode(column) if label in categories else column)
        return pd.concat(pieces, axis=1)

    def _decode(self, coded: pd.DataFrame) -> pd.DataFrame:
        """Return the inputs as the user gave them, with their categories."""
        decoded = coded.assign(**{entry.name: entry.decode(coded[entry.labels]) for entry in self.categories})
        return decoded[self.given_names]


def _as_frame(values: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """Return a pandas object as a frame whose columns are labelled by text."""
    if isinstance(values, pd.Series):
        values = values.to_frame("u" if values.name is None else values.name)
    return values.rename(columns=str)


def _select_by_name(name: str, frame: pd.DataFrame, names: list[Any] | None) -> pd.DataFrame:
    """Return these columns of the frame in their fitted order. Columns without names stay as they are."""
    if not names or not all(isinstance(label, str) for label in names):
        return frame
    with_text_labels = frame.rename(columns=str)
    for label in names:
        if label not in with_text_labels:
            raise InputError(f"{name} has no column {label!r}. The model was fitted on {names}.")
    if list(with_text_labels.columns) == names:
        return frame
    return with_text_labels[names]


def _column_names(values: Any) -> list[Any] | None:
    """Return the labels of a pandas object's columns, as whole numbers, None or text, which can be saved."""
    if index_of(values) is None:
        return None
    labels = values.columns if isinstance(values, pd.DataFrame) else [getattr(values, "name", None)]
    return [label if isinstance(label, int | None) else str(label) for label in labels]
