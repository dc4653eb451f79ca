"""Read the values of options that hold lists of numbers or lags."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

MAX_LAG = 100_000
"""A longer lag is surely a slip, and a range up to it might not fit in memory."""
LAG_RANGE = re.compile(r"(?P<first>[0-9]{1,9})(\s*[-–]\s*(?P<last>[0-9]{1,9}))?")
"""This matches one lag, such as 12, or a range, such as 1-3."""

Lags = int | list[int]
"""As in Python, the number 3 means the lags 1, 2 and 3, and a list is exact."""


class InputLags(NamedTuple):
    """The lags of the input that has this name, or of all inputs if the name is None."""

    name: str | None
    lags: Lags


class NumberList(click.ParamType):
    """Numbers with commas between them, each of which must lie in a range."""

    name = "numbers"

    def __init__(self, number_type: click.ParamType) -> None:
        self.number_type = number_type

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[float]:
        """Return the numbers as a list."""
        return [self.number_type.convert(text, param, ctx) for text in value.split(",")]


def one_or_list(lists: Sequence[list[float]]) -> float | list[float]:
    """Return the distinct numbers of an option that may be repeated. A single one is not put in a list."""
    distinct = list(dict.fromkeys(number for numbers in lists for number in numbers))
    return distinct[0] if len(distinct) == 1 else distinct


def parse_lags(text: str) -> Lags:
    """Return the lags in an option's text. A number alone is a count, and anything else is an exact list.

    >>> parse_lags("3"), parse_lags("1-3,12"), parse_lags("12,")
    (3, [1, 2, 3, 12], [12])
    """
    lags: set[int] = set()
    for part in text.strip().removesuffix(",").split(","):
        match = LAG_RANGE.fullmatch(part.strip())
        if match is None:
            raise click.BadParameter(f"{text!r} gives no lags. Write them as 3, or 1,2,12, or 1-3,12.")
        first = int(match["first"])
        last = int(match["last"] or first)
        if not first <= last <= MAX_LAG:
            raise click.BadParameter(f"In {part}, the lags must rise, and end at {MAX_LAG:,} or before.")
        lags.update(range(first, last + 1))
    is_count = text.strip().isdecimal()
    return int(text) if is_count else sorted(lags)


def parse_input_lags(text: str) -> InputLags:
    """Return the lags in a text such as "rain=1,2", or in one such as "2", which names no input."""
    name, equals_sign, lags_text = text.rpartition("=")
    return InputLags(name if equals_sign else None, parse_lags(lags_text))
