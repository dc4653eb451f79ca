"""Turn one column of a table into inputs for a network. Each encoding is learned from the training rows."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.numbers import TRUTH_VALUES
from neurolab_ro.io.reader.cells.words import tidy_label
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import ExtrapolationWarning
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table

MAX_CATEGORIES = 100
"""Only so many of a column's commonest words get an input, which bounds the size of the network."""
MAX_DEVIATIONS = 10
"""A scaled number is cut off at this size, so that one wild value cannot outweigh all the other columns."""
GAP = ""
"""A missing word is a category of its own, with this name."""
SHOWN_CATEGORIES = 5
"""A description lists this many categories."""


@dataclass(frozen=True, eq=False)
class NumberEncoding:
    """A number is standardised, and a gap becomes the `median`.

    If the training rows had gaps, a second input `flags_gaps`, since a gap may itself say something.
    """

    name: str
    scaling: Scaling
    median: float
    flags_gaps: bool

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        """Return the encoding that suits these training values."""
        scaling = Scaling.standard(column.to_numpy()[:, None])
        return cls(str(column.name), scaling, float(column.median()), bool(column.hasnans))

    def encode(self, column: pd.Series) -> Array:
        """Return a row of inputs for each value."""
        values = check_table(self.name, column, gaps=True)
        is_gap = np.isnan(values)
        filled = np.where(is_gap, self.median, values)
        scaled = self.scaling.apply(filled).clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)
        return np.hstack([scaled, is_gap]) if self.flags_gaps else scaled

    def __str__(self) -> str:
        if self.flags_gaps:
            return f"a number, standardised; a gap becomes the median, {self.median:.6g}, and is flagged"
        return "a number, standardised"


@dataclass(frozen=True)
class CategoryEncoding:
    """Each of the `categories` has an input, which is 1 in its rows and 0 in the others (one-hot)."""

    name: str
    categories: list[str]

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        """Return the encoding of the commonest words among these training values."""
        counts = _as_words(column).value_counts(sort=False).sort_values(ascending=False, kind="stable")
        return cls(str(column.name), list(counts.index[:MAX_CATEGORIES]))

    def encode(self, column: pd.Series) -> Array:
        """Return a row of inputs for each value. A word that is not among the categories gives only zeros."""
        words = _as_words(column)
        positions = pd.Index(self.categories).get_indexer(words)
        unknown = words[(positions < 0) & (words != GAP)].unique()
        if len(unknown) > 0:
            warnings.warn(
                f"The model does not know {join_names(unknown[:SHOWN_CATEGORIES])} under {self.name}, so it "
                "classifies those rows by their other columns. Check the spelling.",
                ExtrapolationWarning,
                stacklevel=2,
            )
        is_category = positions[:, None] == np.arange(len(self.categories))
        return is_category.astype(float)

    def __str__(self) -> str:
        count = len(self.categories)
        shown = [category or "(gap)" for category in self.categories[:SHOWN_CATEGORIES]]
        if count > SHOWN_CATEGORIES:
            shown.append("…")
        which = f"its {count} commonest" if count == MAX_CATEGORIES else str(count)
        return f"{which} categories, one-hot: {join_names(shown)}"


Encoding = NumberEncoding | CategoryEncoding


def learn_encoding(column: pd.Series) -> Encoding:
    """Return the encoding for a column of training values, which are floats or text."""
    if column.dtype.kind == "f":
        return NumberEncoding.learn(column)
    return CategoryEncoding.learn(column)


def _as_words(column: pd.Series) -> pd.Series:
    """Return each value as the word by which its category is known. True, TRUE and true are one word."""
    codes, distinct = pd.factorize(column)
    words = [tidy_label(value) for value in distinct]
    words = [word.lower() if word.lower() in TRUTH_VALUES else word for word in words]
    return pd.Series(np.array([*words, GAP], dtype=object)[codes])  # A gap has the code −1.
