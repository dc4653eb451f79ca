"""Remembering the form in which a user gave y or u, so that results can be given back in the same form."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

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

    @classmethod
    def from_values(cls, name: str, values: Any) -> Self:
        """Describe the columns of the user's values. Error messages call the values by `name`."""
        if values is None:
            return cls(count=0, names=None, flat=False)
        table = check_table(name, values, gaps=True)
        return cls(count=table.shape[1], names=_column_names(values), flat=np.ndim(values) < 2)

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
        if isinstance(values, pd.DataFrame):
            values = self._select_by_name(name, values)
        return check_table(name, values, self.count, gaps)

    def wrap_output(self, values: Array, index: pd.Index | None) -> Any:
        """Return a table in the form in which these columns came.

        The result is a pandas object if there is an index, and it has one dimension if the columns had.
        """
        if index is None:
            return values[:, 0] if self.flat else values
        if self.flat:
            name = self.names[0] if self.names else None
            return pd.Series(values[:, 0], index, name=name)
        return pd.DataFrame(values, index, self.names)

    def _select_by_name(self, name: str, frame: pd.DataFrame) -> pd.DataFrame:
        """Return these columns of the frame in their fitted order. Columns without names stay as they are."""
        if not self.names or not all(isinstance(label, str) for label in self.names):
            return frame
        with_text_labels = frame.rename(columns=str)
        for label in self.names:
            if label not in with_text_labels:
                raise InputError(f"{name} has no column {label!r}. The model was fitted on {self.names}.")
        if list(with_text_labels.columns) == self.names:
            return frame
        return with_text_labels[self.names]


def _column_names(values: Any) -> list[Any] | None:
    """Return the labels of a pandas object's columns, as whole numbers, None or text, which can be saved."""
    if index_of(values) is None:
        return None
    labels = values.columns if isinstance(values, pd.DataFrame) else [getattr(values, "name", None)]
    return [label if isinstance(label, int | None) else str(label) for label in labels]
