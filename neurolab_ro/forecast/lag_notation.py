"""Writing lags compactly, as a list or as the terms of an equation."""

from collections.abc import Iterable
from typing import NamedTuple


class _LagRange(NamedTuple):
    """The consecutive lags from `first` to `last`, both included."""

    first: int
    last: int


def format_lags(lags: Iterable[int]) -> str:
    """Return the lags as text, with consecutive ones written as a range.

    >>> format_lags([1, 2, 3, 12])
    '1–3, 12'
    """
    texts = []
    for first, last in _consecutive_ranges(lags):
        texts.append(str(first) if first == last else f"{first}–{last}")
    return ", ".join(texts) if texts else "none"


def format_lagged_terms(name: str, lags: Iterable[int]) -> list[str]:
    """Return the terms of a signal at these lags, with one text for each range of consecutive lags.

    >>> format_lagged_terms("u", [0, 1, 4, 5, 6])
    ['u(t), u(t−1)', 'u(t−4) … u(t−6)']
    """
    texts = []
    for first, last in _consecutive_ranges(lags):
        if last == first:
            texts.append(_term(name, first))
        elif last == first + 1:
            texts.append(f"{_term(name, first)}, {_term(name, last)}")
        else:
            texts.append(f"{_term(name, first)} … {_term(name, last)}")
    return texts


def _term(name: str, lag: int) -> str:
    return f"{name}(t)" if lag == 0 else f"{name}(t−{lag})"


def _consecutive_ranges(lags: Iterable[int]) -> list[_LagRange]:
    """Group the lags into ranges of consecutive numbers, in rising order."""
    ranges: list[_LagRange] = []
    for lag in sorted(set(lags)):
        if ranges and lag == ranges[-1].last + 1:
            ranges[-1] = _LagRange(ranges[-1].first, lag)
        else:
            ranges.append(_LagRange(lag, lag))
    return ranges
