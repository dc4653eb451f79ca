"""Decide which columns can help a classifier. Only the training rows are looked at."""

import re

import pandas as pd

from neurolab_ro.io.reader.cells.kinds import majority_kind
from neurolab_ro.io.reader.cells.words import mentions

FEW_WORDS = 12
"""So few different words are categories even if they look like dates, as the names of the months do."""
MIN_SHUFFLED_COUNTER = 20
"""By chance, so many whole numbers from a range twice as wide all differ less than once in 100 times."""
SAMPLE_WORDS = 100
"""This many different words show whether a column holds dates."""
DATE_WORDS = "date|datetime|timestamp"
"""Under a name with such a word, a number such as 20200115 is a date."""
IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|index|nr|no|unnamed: 0)\.?$|^id[\W_]|^#$)|[a-z]I[dD]$")
"""This matches names such as ID, customer_id, id_client, PassengerId and "Sample no."."""


def reason_to_drop(column: pd.Series, was_asked_for: bool) -> str | None:
    """Return why a column should not be an input, or None if it should.

    A column that the user has asked for is dropped only if nothing can be learned from it.
    """
    values = column.dropna()
    if values.empty:
        return "it is empty in the training rows"
    if column.nunique(dropna=False) == 1:
        return "it is the same in every training row"
    if was_asked_for:
        return None
    if _holds_dates(values):
        return "it holds dates or times, and new rows will have others"
    if _identifies_rows(values):
        return "it looks like a name or a number for each row"
    return None


def _holds_dates(values: pd.Series) -> bool:
    if values.nunique() <= FEW_WORDS:
        return False
    if values.dtype.kind == "f":
        return mentions(values.name, DATE_WORDS) and _are_whole(values)
    return majority_kind(values.unique()[:SAMPLE_WORDS]) in ("date", "clock")


def _identifies_rows(values: pd.Series) -> bool:
    """Return whether a column tells the rows apart. In a file sorted by class, it gives the class away."""
    mostly_differ = values.nunique() > len(values) / 2
    if values.dtype.kind != "f":
        return values.is_unique or (mostly_differ and values.nunique() > FEW_WORDS)
    if not mostly_differ or not _are_whole(values):
        return False
    if IDENTIFIER_NAME.search(str(values.name)):
        return True
    fills_its_range = values.is_unique and values.max() - values.min() < 2 * len(values)
    follows_the_lines = (values - values.index).nunique() == 1
    return fills_its_range and (follows_the_lines or len(values) >= MIN_SHUFFLED_COUNTER)


def _are_whole(values: pd.Series) -> bool:
    return bool((values % 1 == 0).all())
