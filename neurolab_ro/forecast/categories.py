"""Turning an input that holds categories, such as "sun", "rain" and "snow", into numbers.

The commonest category is the reference. Each of the others gets a column of its own, which is 1 in the rows
that have it and 0 elsewhere. This is called dummy coding.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.utils.errors import InputError

MAX_CATEGORIES = 50
"""A column with more different texts than this is more likely a name or a date than a category."""


@dataclass(frozen=True)
class Categories:
    """The categories of one input, as text. The first is the reference."""

    name: Any
    levels: tuple[str, ...]

    @classmethod
    def find(cls, name: Any, column: pd.Series) -> Self | None:
        """Return the categories of a column, or None if it holds numbers or truth values."""
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        if not is_categorical and not _holds_words(column):
            return None
        counts = column.value_counts(sort=False).rename(index=_as_text).sort_index()
        if len(counts) > MAX_CATEGORIES:
            raise InputError(
                f"The input {name} has {len(counts)} different texts, and at most {MAX_CATEGORIES} can be "
                "categories. Leave it out, group its values, or convert it to numbers."
            )
        commonest_first = counts.sort_values(ascending=False, kind="stable")
        return cls(name, tuple(commonest_first.index))

    @property
    def coded_levels(self) -> tuple[str, ...]:
        """Return the categories that have a column. If there is only the reference, it keeps one."""
        return self.levels[1:] if len(self.levels) > 1 else self.levels

    @property
    def labels(self) -> list[str]:
        """Return the names of the columns, such as "weather=rain"."""
        return [f"{self.name}={level}" for level in self.coded_levels]

    def encode(self, column: pd.Series) -> pd.DataFrame:
        """Return the columns of zeros and ones. A gap is NaN in all of them."""
        is_missing = column.isna().to_numpy()
        texts = np.array([_as_text(value) for value in column], dtype=str)
        is_unknown = ~is_missing & ~np.isin(texts, self.levels)
        if is_unknown.any():
            raise InputError(
                f"The input {self.name} holds {str(texts[is_unknown][0])!r}, and the model knows only "
                f"{', '.join(map(repr, self.levels))}. Correct it, or fit on rows that have this category."
            )
        flags = (texts[:, None] == np.array(self.coded_levels)).astype(float)
        flags[is_missing] = np.nan
        return pd.DataFrame(flags, column.index, self.labels)

    def decode(self, flags: pd.DataFrame) -> pd.Categorical:
        """Return the category of each row of the columns that `encode` gives."""
        values = flags.to_numpy()
        texts = np.where(
            values.max(axis=1) >= 0.5, np.array(self.coded_levels)[values.argmax(axis=1)], self.levels[0]
        )
        is_missing = np.isnan(values).any(axis=1)
        return pd.Categorical(np.where(is_missing, None, texts), self.levels)  # type: ignore[call-overload]


def _as_text(value: Any) -> str:
    """Return a category's name. A whole number has the same name whether it comes as 1 or as 1.0."""
    is_whole_number = isinstance(value, float) and value.is_integer()
    return str(int(value)) if is_whole_number else str(value)


def _holds_words(column: pd.Series) -> bool:
    """Return whether a column holds text, of which at most half could be read as numbers.

    A column of numbers with a stray word in it is a mistake to report, and not a list of categories.
    """
    if column.dtype.kind not in "OTU" or pd.api.types.infer_dtype(column, skipna=True) != "string":
        return False
    texts = column.dropna()
    is_number = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").notna()
    return bool(is_number.mean() <= 0.5)
